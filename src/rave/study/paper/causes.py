"""What the run shows about a claim that differs. `shown_by` in config/claims.yaml names these."""

import pandas as pd

from rave.core.verdict import Verdict
from rave.study.analysis import budget
from rave.study.analysis.results import Results
from rave.study.analysis.scoring import Pair, Score, count
from rave.study.config import BASELINE, ROUTED
from rave.study.paper import measures, relabelling
from rave.study.present.prose import Prose, joined, percent, points, say

ASSERTING = "uniform-asserting"
_MISSES = {
    "at a limit of time or memory": relabelling.NO_VERDICT,
    "with a loop cut off": (Verdict.BOUNDED_SAFE,),
    "with all its checks passed": (Verdict.SAFE,),
    "not run": (Verdict.NOT_RUN,),
}


def misses(results: Results, dataset: str, configuration: str, cwe: str = "", **_: str) -> Prose:
    rows = measures.rows_of(results, dataset, configuration, cwe)
    missed = rows[rows.vulnerable & ~rows.detected]
    kinds = [
        say(f"{{:misses {kind}}} {kind}", alike)
        for kind, verdicts in _MISSES.items()
        if int(alike := count(missed.verdict.isin(verdicts), configuration))
    ]
    all_ = count(missed, configuration)
    return say("{} has {:misses} misses: {}.", configuration, all_, joined(kinds, ", "))


def baseline_misses(results: Results, dataset: str, cwe: str = "", **_: str) -> Prose:
    return misses(results, dataset, BASELINE, cwe)


def with_verdict(results: Results, dataset: str, configuration: str = ROUTED, **_: str) -> Prose:
    rows = relabelling.with_verdict(results, dataset, configuration, BASELINE)
    return say(
        "On the {:samples with a verdict} samples where {} has a verdict, {} finds {}.",
        *(count(rows, BASELINE), BASELINE, configuration, percent(Score(rows).dr)),
    )


def computed_tiers(results: Results, dataset: str, configuration: str, **_: str) -> Prose:
    rows = results.scored(dataset, configuration)
    lost = rows.loc[list(Pair(rows, results.scored(dataset, ROUTED)).lost.samples)]
    skipped = lost.verdict == Verdict.NOT_RUN
    return say(
        "Of the flaws that {} finds, these tiers skip {:flaws skipped} and run "
        "{:flaws missed without their flags} without their flags.",
        *(ROUTED, count(skipped, configuration), count(~skipped, configuration)),
    )


def gains_and_losses(
    results: Results, dataset: str, configuration: str, cwe: str = "", **_: str
) -> Prose:
    pair = measures.against_baseline(results, dataset, configuration, cwe)
    return say(
        "Against {}, {} gains {:flaws gained} flaws and loses {:flaws lost}.",
        *(BASELINE, configuration, pair.gained, pair.lost),
    )


def asserting_alarms(results: Results, dataset: str, cwe: str = "", **_: str) -> Prose:
    if (rows := _asserting(results, dataset, cwe)).empty:
        return Prose()
    score = Score(rows)
    return say(
        "{}, which counts them, finds {} and has {:false positives} false positives, "
        "a precision of {}.",
        *(ASSERTING, percent(score.dr), score.fp, percent(score.precision)),
    )


def asserting_finds(results: Results, dataset: str, cwe: str = "", **_: str) -> Prose:
    if (rows := _asserting(results, dataset, cwe)).empty:
        return Prose()
    return say(
        "{}, which counts them, flags {:flaws that rave misses} flaws that {} misses.",
        *(ASSERTING, Pair(rows, results.scored(dataset, ROUTED)).gained, ROUTED),
    )


def asserting_time(results: Results, dataset: str, cwe: str = "", **_: str) -> Prose:
    if (rows := _asserting(results, dataset, cwe)).empty:
        return Prose()
    return Prose(f"With them, {ASSERTING} takes a mean of {rows.cpu_seconds.mean():.1f} s.")


def _asserting(results: Results, dataset: str, cwe: str) -> pd.DataFrame:
    return measures.rows_of(results, dataset, ASSERTING, cwe)


def lead_on_named_classes(results: Results, dataset: str, others: str, **_: str) -> Prose:
    best = measures.best_of(results, dataset, others.split())
    pair = Pair(*(measures.of_named_classes(results, dataset, name) for name in (ROUTED, best)))
    return say("On the classes that the paper names, the lead is {}.", points(pair.dr_gain))


def worst_budget(results: Results, dataset: str, **_: str) -> Prose:
    worst = max(budget.contests(results, dataset), key=lambda each: each.shortfall)
    routed, uniform = worst.routed, worst.uniform
    return Prose(
        f"In {worst.seconds:,.0f} s, {routed.name} finds {routed.found} flaws and "
        f"{uniform.name} {uniform.found}."
    )
