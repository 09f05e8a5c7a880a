"""The paper's tables of what each configuration detects."""

from collections.abc import Mapping

import pandas as pd

from rave.study.analysis import budget, sweep
from rave.study.analysis.results import Results, by_cwe
from rave.study.analysis.scoring import ANY, STRICT, Pair, count
from rave.study.config import BASELINE, ROUTED, Analyser, Origin
from rave.study.config.model import existing
from rave.study.config.validation import Language
from rave.study.paper import measures
from rave.study.paper.measures import ablated
from rave.study.present.tables.detection import (
    AGAINST,
    COMPARED,
    PAPER_NOTE,
    STRICT_NOTE,
    against_baseline,
    changes,
    scores,
)
from rave.study.present.tables.table import RATES, TOLD, Row, Table

_PER_CWE_TABLES = {"formai": " (its table 6)", "juliet": " (its table 7)"}
_PER_CWE = ("cwe", "configuration", "tp", "fp", "fn", "dr", "dr_gain")
_JULIET = "juliet"
_BESIDE_ROUTED = ("tp", "fp", "dr", "dr_gain", "gained", "lost", "p")
_AGAINST_ROUTED = (
    f"{PAPER_NOTE} The gain, gained, lost and the unadjusted McNemar p value are against {ROUTED}, "
    f"on the vulnerable samples alone. {TOLD} {RATES}"
)


def ablation_results(results: Results) -> Table:
    return Table(
        "Ablation results, by the paper's score (its table 8)",
        f"{AGAINST} {TOLD} {RATES}",
        (*COMPARED, "precision", "f1", "timeouts", "cpu_seconds"),
        [
            against_baseline(results, dataset, name, rows)
            for dataset, name, rows in results.each(Language.C)
            if results.origin(name) is not Origin.BEYOND and dataset in ablated(results)
        ],
    )


def named_classes(results: Results) -> Table:
    lines = []
    every = budget.comparable(results, _JULIET) if _JULIET in sweep.datasets(results) else {}
    for classes, is_named in (("named", True), ("added", False)):
        parts = {
            name: part
            for name, rows in every.items()
            if results.origin(name) is not Origin.SWEEP
            and len(part := rows[rows.cwe.isin(measures.NAMED) == is_named])
        }
        lines += [{"classes": classes} | row for row in _beside_routed(parts)]
    return Table(
        "Juliet's classes that the paper names, and those that we added, by the paper's score",
        f"Its text names {', '.join(measures.NAMED)}. {_AGAINST_ROUTED}",
        ("classes", "configuration", *_BESIDE_ROUTED),
        lines,
    )


def _beside_routed(every: Mapping[str, pd.DataFrame]) -> list[Row]:
    return [
        {"configuration": name, **scores(rows)}
        | ({} if name == ROUTED else changes(Pair(rows, every[ROUTED])))
        for name, rows in every.items()
    ]


def same_limit(results: Results) -> Table:
    lines = []
    for dataset in sweep.datasets(results):
        limit = budget.shortest_limit(results, dataset)
        if limit == results.limit(ROUTED):
            continue
        rows = _beside_routed(budget.at_limit(results, dataset, limit))
        lines += [{"dataset": dataset, "limit_seconds": limit} | row for row in rows]
    return Table(
        f"Each configuration beside {ROUTED} under one time limit, by the paper's score",
        "For datasets on which the limits differ. A configuration with a longer one is replayed: a "
        f"run that took longer is a timeout. {_AGAINST_ROUTED}",
        ("dataset", "limit_seconds", "configuration", *_BESIDE_ROUTED, "timeouts", "cpu_seconds"),
        lines,
    )


def per_cwe(results: Results, dataset: str) -> Table:
    return Table(
        f"{results.config.title(dataset)} per CWE, by the paper's score"
        + _PER_CWE_TABLES.get(dataset, ""),
        f"{PAPER_NOTE} The gain is in points of DR over {BASELINE}. {TOLD} {RATES}",
        (*_PER_CWE, "published_gain", "precision", "timeouts"),
        _per_cwe(results, dataset, ANY),
    )


def per_cwe_strict(results: Results, dataset: str) -> Table:
    return Table(
        f"{results.config.title(dataset)} per CWE, by the strict score",
        f"{STRICT_NOTE} The gain is in points of DR over {BASELINE}. {TOLD} {RATES}",
        (*_PER_CWE, "precision", "off_target"),
        _per_cwe(results, dataset, STRICT),
    )


def _per_cwe(results: Results, dataset: str, rule: str) -> list[Row]:
    lines = []
    for cwe, baseline in by_cwe(results.scored(dataset, BASELINE)):
        for name in results.configurations(dataset):
            rows = results.scored(dataset, name, Language.C)
            if not len(rows := rows[rows.cwe == cwe]):
                continue
            where = {"dataset": dataset, "configuration": name, "cwe": cwe}
            lines.append(
                {
                    **where,
                    **scores(rows, rule),
                    "cwe": cwe or "no class",
                    "dr_gain": None if name == BASELINE else Pair(rows, baseline, rule).dr_gain,
                    "published_gain": results.published("dr_gain", **where),
                }
            )
    return lines


def _names_its_cwe(rows: pd.DataFrame) -> "pd.Series[bool]":
    named = [cwe in found.split() for cwe, found in zip(rows.cwe, rows.found_cwes, strict=True)]
    return pd.Series(named, rows.index, dtype=bool)


def python_results(results: Results, dataset: str) -> Table:
    lines = []
    for name in results.configurations(dataset):
        if not len(rows := results.scored(dataset, name, Language.PYTHON)):
            continue
        rows = rows.assign(own=_names_its_cwe(rows))
        labellings = {"as listed": rows}
        if len(labelled := rows[rows.authors_label != ""]):
            authors = labelled.assign(vulnerable=labelled.authors_label == "True")
            labellings = {"paper's": rows, "authors'": authors}
        rules = {"any finding": ANY, "its family": STRICT, "its own CWE": "own"}
        published = results.published("dr", dataset=dataset, configuration=name)
        lines += [
            {"configuration": name, "labels": labels, "counting": counting, **scores(frame, rule)}
            | {"published_dr": published if frame is rows and rule == ANY else None}
            for labels, frame in labellings.items()
            for counting, rule in rules.items()
        ]
    return Table(
        f"{results.config.title(dataset)}, under each set of labels and way of counting",
        "The paper counts every sample as vulnerable; the dataset's authors do not. Any finding "
        "is the paper's score, and its family the strict score: the sample's CWE with its parents "
        f"and children. {RATES}",
        (
            "configuration",
            "labels",
            "counting",
            "tp",
            "fp",
            "fn",
            "tn",
            "dr",
            "published_dr",
            "precision",
        ),
        lines,
    )


def esbmc_python(results: Results) -> Table:
    lines = []
    for dataset, name, rows in results.each(Language.PYTHON):
        if results.config.configurations[name].tool is Analyser.ESBMC_PYTHON:
            classes = measures.python_failures(rows)
            for kind in (*measures.PYTHON_FAILURES, "violation"):
                published = results.published("python_failure", dataset=dataset, kind=kind)
                lines.append(
                    {"dataset": dataset, "configuration": name, "outcome": kind}
                    | {"samples": count(classes == kind), "published": published}
                )
    return Table(
        "How ESBMC's Python front end fails",
        "It runs on an interpreter with no third-party packages. A success is vacuous because "
        "only code at a module's top level is checked. No output covers crashes and timeouts.",
        ("dataset", "configuration", "outcome", "samples", "published"),
        lines,
    )


def beyond_the_paper(results: Results) -> Table:
    lines = []
    held_out = (
        existing(results.config.held_out, "held_out", "a list of variants").read_text().split()
    )
    for dataset, name, rows in results.each():
        beyond = results.origin(name) is Origin.BEYOND
        if not any(
            results.origin(other) is Origin.BEYOND for other in results.configurations(dataset)
        ):
            continue
        if not beyond and name not in results.config.compare_with:
            continue
        parts = {"all": rows}
        if (rows.authors_label != "").all():
            parts = {"all, authors' labels": rows.assign(vulnerable=rows.authors_label == "True")}
        elif beyond and (aside := rows.variant.isin(held_out)).any():
            parts |= {"development variants": rows[~aside], "held-out variants": rows[aside]}
        lines += [
            {"dataset": dataset, "configuration": name, "told_label": results.told_label(name)}
            | {"samples": part, **scores(frame, STRICT)}
            | {"exact_cwe": count(frame.vulnerable & frame.on_target & _names_its_cwe(frame))}
            for part, frame in parts.items()
        ]
    return Table(
        "Beyond the paper: checking without labels, by the strict score",
        f"{STRICT_NOTE} The label-free tools see copies "
        f"without comments and with neutral names. {RATES}",
        (
            *("dataset", "configuration", "samples", "told_label", "tp", "exact_cwe", "fp", "fn"),
            *("dr", "precision", "off_target", "cpu_seconds"),
        ),
        lines,
    )
