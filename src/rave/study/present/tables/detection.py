"""Tables of what each configuration detects."""

import pandas as pd

from rave.core.verdict import Verdict
from rave.study.analysis.results import Results
from rave.study.analysis.scoring import ANY, STRICT, Pair, Score, count
from rave.study.config import BASELINE
from rave.study.present.tables.table import RATES, TOLD, Row, Table

PAPER_NOTE = "The paper's score counts any violation or finding, whatever its CWE."
STRICT_NOTE = "The strict score counts a finding only if its CWE is in the sample's family."
_CONFUSION = ("tp", "fp", "fn", "tn", "dr", "fnr", "precision", "f1")


def scores(rows: pd.DataFrame, rule: str = ANY) -> Row:
    score = Score(rows, rule)
    return {name: getattr(score, name) for name in _CONFUSION if name != "fnr"} | {
        "fnr": 1 - score.dr.value,
        "off_target": count(rows.detected & ~rows.on_target),
        "timeouts": count(rows.verdict == Verdict.TIMEOUT),
        "cpu_seconds": float(rows.cpu_seconds.sum()),
    }


def _described(results: Results, dataset: str, name: str, rows: pd.DataFrame, rule: str) -> Row:
    where = {"dataset": dataset, "configuration": name}
    return {
        **where,
        "origin": results.origin(name),
        "told_label": results.told_label(name),
        **scores(rows, rule),
        "published_dr": results.published("dr", **where),
        "published_f1": results.published("f1", **where),
    }


def metrics(results: Results) -> Table:
    return Table(
        "Detection, by the paper's score",
        f"{PAPER_NOTE} A timeout is a negative. {TOLD} {RATES}",
        (
            "dataset",
            "configuration",
            "origin",
            "told_label",
            *_CONFUSION,
            "published_dr",
            "published_f1",
        ),
        [_described(results, *each, ANY) for each in results.each()],
    )


def metrics_strict(results: Results) -> Table:
    return Table(
        "Detection, by the strict score",
        f"{STRICT_NOTE} Off target are the samples with other findings only. {TOLD} {RATES}",
        ("dataset", "configuration", "origin", "told_label", *_CONFUSION, "off_target"),
        [_described(results, *each, STRICT) for each in results.each()],
    )


def against_baseline(results: Results, dataset: str, name: str, rows: pd.DataFrame) -> Row:
    row = _described(results, dataset, name, rows, ANY)
    pair = Pair(rows, results.scored(dataset, BASELINE))
    if name == BASELINE or not pair.samples.samples:
        return row
    return row | changes(pair)


def changes(pair: Pair) -> Row:
    """All on the vulnerable samples alone, so that they cannot contradict each other."""
    gain, p = pair.dr_gain, pair.p_of_flaws
    return {"dr_gain": gain, "gained": pair.gained, "lost": pair.lost, "p": p}


COMPARED = (
    "dataset",
    "configuration",
    "tp",
    "fp",
    "dr",
    "published_dr",
    "dr_gain",
    "gained",
    "lost",
    "p",
)
AGAINST = (
    f"{PAPER_NOTE} The gain, gained, lost and the unadjusted McNemar p value are all against "
    f"{BASELINE}, on the vulnerable samples alone. A gain can cost false positives, so read FP too."
)


def comparison(results: Results) -> Table:
    return Table(
        f"Each configuration beside {BASELINE}, by the paper's score",
        f"{AGAINST} {TOLD} {RATES}",
        COMPARED,
        [against_baseline(results, *each) for each in results.each()],
    )
