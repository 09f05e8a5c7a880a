"""The paper's tables that describe the set-up: scores, flags and samples."""

from dataclasses import asdict

from rave.core.cwe import cwe_id
from rave.core.verdict import Verdict
from rave.study.analysis.outcomes import computed_tier
from rave.study.analysis.results import Results, number
from rave.study.analysis.scoring import count
from rave.study.config import ROUTED, Analyser
from rave.study.config.validation import Language
from rave.study.datasets.manifest import read_rows
from rave.study.present.tables.table import TOLD, Row, Table


def cwes(results: Results) -> list[int]:
    """Those of the C samples, and those that the routing names."""
    present = results.outcomes.cwe[results.outcomes.language == Language.C].unique()
    return sorted({*filter(None, map(number, present)), *results.config.routes})


def scores_and_tiers(results: Results) -> Table:
    config, risk = results.config, results.config.risk_table
    weights = config.baseline_weights
    lines = []
    for cwe in cwes(results):
        row: Row = {"cwe": cwe_id(cwe), "rps": weights.rps(risk.terms(cwe))}
        for name in ("severity", "prevalence", "exploitability"):
            term = getattr(risk, name)(cwe)
            row |= {name: term.value, f"{name}_source": term.source}
        row |= {name: computed_tier(config, each, cwe) for name, each in config.sweeps.items()}
        lines.append(
            row | {"formula": weights.tier(risk.terms(cwe)), ROUTED: config.route(cwe).tier}
        )
    return Table(
        "Risk scores and tiers (the paper's table 1)",
        "RPS and the formula's tier are under baseline weights. rave has the tier that we infer "
        "from the paper's text; each sweep has the computed tier, but for a manual override.",
        (
            *("cwe", "severity", "prevalence", "exploitability", "rps", "formula", ROUTED),
            *(*config.sweeps, "severity_source", "prevalence_source", "exploitability_source"),
        ),
        lines,
    )


def cwe_flags(results: Results) -> Table:
    config = results.config
    lines = []
    for name, entry in config.configurations.items():
        if not entry.routed:
            continue
        for cwe in cwes(results):
            route = config.route(cwe)
            flags = config.routed_flags(entry, cwe)
            lines.append(
                {
                    "configuration": name,
                    "cwe": cwe_id(cwe),
                    "tier": route.tier,
                    "basis": route.basis,
                }
                | {"command": f"esbmc {' '.join(flags.arguments())}" if flags else "not run"}
            )
    return Table(
        "ESBMC's flags by CWE (the paper's table 3)",
        f"The basis says whether the paper states a change, or it is ours. {TOLD}",
        ("configuration", "cwe", "tier", "command", "basis"),
        lines,
    )


def ablation_flags(results: Results) -> Table:
    tools = results.provenance.tools
    lines = [
        {"configuration": name, "origin": entry.origin, "esbmc": tools[name][0].version}
        | asdict(entry.flags)
        | {"extra": " ".join(entry.flags.extra), "limit_seconds": results.limit(name)}
        for name, entry in results.config.configurations.items()
        if entry.tool is Analyser.ESBMC and not entry.routed and name in tools
    ]
    return Table(
        "Flags of the uniform configurations (the paper's table 5)",
        f"The limit is on CPU time. Each run has {results.config.limits.memory_mib} MiB. Where no "
        "solver is named, ESBMC takes its default.",
        (
            *("configuration", "origin", "esbmc", "solver", "unwind", "unwinding_assertions"),
            *("bounds_check", "force_malloc_success", "overflow_check", "memory_leak_check"),
            *("extra", "limit_seconds"),
        ),
        lines,
    )


def datasets(results: Results) -> Table:
    samples = results.outcomes[~results.outcomes.index.duplicated()]
    lines = [
        {
            "dataset": dataset,
            "language": " and ".join(results.languages[dataset]),
            "cwes": rows.cwe[rows.cwe != ""].nunique(),
            "samples": count(rows),
            "excluded": count(rows.excluded),
            "kept": count(~rows.excluded),
            "vulnerable": count(~rows.excluded & rows.vulnerable),
            "safe": count(~rows.excluded & ~rows.vulnerable),
            "published_samples": results.published("drawn", dataset=dataset),
            "published_kept": results.published("kept", dataset=dataset),
        }
        for dataset, rows in samples.groupby("dataset", sort=False)
    ]
    return Table("Datasets (the paper's table 4)", "", tuple(lines[0]), lines)


def label_agreement(results: Results) -> Table:
    path = results.config.label_agreement
    about = results.provenance.datasets.get("formai")
    pairs = read_rows(path) if about and about.published else []
    groups = {
        "safe": [pair for pair in pairs if pair["published"] == Verdict.SAFE],
        "vulnerable": [pair for pair in pairs if pair["published"] != Verdict.SAFE],
        "vulnerable, class known": [pair for pair in pairs if pair["published_class"]],
    }
    lines = []
    for label, group in groups.items():
        if not pairs:
            break
        safe, refuted = (
            sum(pair["ours"] == said for pair in group) for said in (Verdict.SAFE, Verdict.VIOLATED)
        )
        same = safe if label == "safe" else refuted
        if label.endswith("known"):
            same = sum(pair["our_class"] == pair["published_class"] for pair in group)
        lines.append(
            {"published_label": label, "programs": len(group), "ours_safe": safe}
            | {"ours_vulnerable": refuted, "no_verdict": len(group) - safe - refuted, "same": same}
            | {"share_of_verdicts": same / (safe + refuted) if safe + refuted else None}
        )
    return Table(
        "Our FormAI labels against the published ones",
        "Programs whose published label (Tihanyi et al.) we have, labelled again with our ESBMC. "
        f"They are not the study's samples; {path} lists them. In the last row, same means the "
        "same class.",
        (
            *("published_label", "programs", "ours_safe", "ours_vulnerable", "no_verdict"),
            *("same", "share_of_verdicts"),
        ),
        lines,
    )
