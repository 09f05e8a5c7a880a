"""Our value for each kind of published number. config/claims.yaml names these functions."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from rave.core.verdict import Verdict
from rave.risk.score import Tier
from rave.study.analysis import budget, statistics
from rave.study.analysis.outcomes import computed_tier
from rave.study.analysis.results import Results, by_cwe, number
from rave.study.analysis.scoring import Count, Pair, Score, count, counted
from rave.study.analysis.statistics import Estimate
from rave.study.config import BASELINE, ROUTED, Origin
from rave.study.config.model import sweep_name
from rave.study.config.validation import Language

Value = Estimate | Count | float
"""An estimate has an interval. Anything else must equal the published number."""
PYTHON_FAILURES = ("missing library", "other front-end error", "vacuous success", "no output")
NAMED = tuple(f"CWE-{cwe}" for cwe in (78, 122, 190, 191, 197, 400, 476, 667, 690))
"""Those of its 14 classes of Juliet that the paper's text names."""


def rows_of(results: Results, dataset: str, configuration: str, cwe: str = "") -> pd.DataFrame:
    rows = results.scored(dataset, configuration)
    return rows[rows.cwe == cwe] if cwe else rows


def of_named_classes(results: Results, dataset: str, configuration: str) -> pd.DataFrame:
    rows = results.scored(dataset, configuration)
    return rows[rows.cwe.isin(NAMED)]


def against_baseline(results: Results, dataset: str, configuration: str, cwe: str) -> Pair:
    return Pair(
        rows_of(results, dataset, configuration, cwe), rows_of(results, dataset, BASELINE, cwe)
    )


def _total(values: "pd.Series[int]", rows: pd.DataFrame) -> Estimate:
    whole = statistics.bootstrap([values], rows.cluster, lambda total: total)
    return Estimate(*np.round([whole.value, whole.low, whole.high]).tolist())


def _total_of(chosen: Count, rows: pd.DataFrame) -> Estimate:
    return counted(_total(rows.index.isin(chosen.samples), rows), chosen)


def dr(results: Results, dataset: str, configuration: str, cwe: str = "") -> Value:
    return Score(rows_of(results, dataset, configuration, cwe)).dr


def precision(results: Results, dataset: str, configuration: str, cwe: str = "") -> Value:
    return Score(rows_of(results, dataset, configuration, cwe)).precision


def f1(results: Results, dataset: str, configuration: str) -> Value:
    return Score(rows_of(results, dataset, configuration)).f1


def true_positives(results: Results, dataset: str, configuration: str) -> Value:
    return Score(rows_of(results, dataset, configuration)).tp


def false_positives(results: Results, dataset: str, configuration: str) -> Value:
    return Score(rows_of(results, dataset, configuration)).fp


def false_positives_by_authors(results: Results, dataset: str, configuration: str) -> Value:
    rows = rows_of(results, dataset, configuration)
    return count(rows.detected & (rows.authors_label == "False"))


def dr_gain(results: Results, dataset: str, configuration: str, cwe: str = "") -> Value:
    return against_baseline(results, dataset, configuration, cwe).dr_gain


def p_value(results: Results, dataset: str, configuration: str) -> Value:
    return against_baseline(results, dataset, configuration, "").p


def found_only_by(results: Results, dataset: str, configuration: str, cwe: str = "") -> Value:
    gained = against_baseline(results, dataset, configuration, cwe).gained
    return _total_of(gained, rows_of(results, dataset, configuration, cwe))


def lost_by(results: Results, dataset: str, configuration: str) -> Value:
    lost = against_baseline(results, dataset, configuration, "").lost
    return _total_of(lost, rows_of(results, dataset, configuration))


def false_positives_removed(results: Results, dataset: str, cwe: str = "") -> Value:
    before, after = (rows_of(results, dataset, name, cwe) for name in (BASELINE, ROUTED))
    return _total((before.detected.astype(int) - after.detected) * ~before.vulnerable, before)


def timeouts_avoided(results: Results, dataset: str, cwe: str) -> Value:
    before, after = (rows_of(results, dataset, name, cwe) for name in (BASELINE, ROUTED))
    lost = [(each.verdict == Verdict.TIMEOUT).astype(int) for each in (before, after)]
    return _total(lost[0] - lost[1], before)


def best_of(results: Results, dataset: str, names: Iterable[str]) -> str:
    return max(names, key=lambda name: int(Score(rows_of(results, dataset, name)).tp))


def best_dr(results: Results, dataset: str, configuration: str, others: str) -> Value:
    return dr(results, dataset, best_of(results, dataset, (configuration, *others.split())))


def best_gain(results: Results, dataset: str, configuration: str, others: str) -> Value:
    return dr_gain(results, dataset, best_of(results, dataset, (configuration, *others.split())))


def gain_over(results: Results, dataset: str, configuration: str, others: str) -> Value:
    """Over the best of `others`."""
    best = best_of(results, dataset, others.split())
    return Pair(results.scored(dataset, configuration), results.scored(dataset, best)).dr_gain


def greater_gains(results: Results, dataset: str, configuration: str, than: str) -> Value:
    """How many other CWEs gain more than one of those in `than`."""
    flawed = results.scored(dataset, BASELINE).query("vulnerable")
    gains = {
        cwe: against_baseline(results, dataset, configuration, cwe).dr_gain.value
        for cwe, _ in by_cwe(flawed)
    }
    least = min((gains.pop(cwe) for cwe in than.split() if cwe in gains), default=0)
    return sum(gain > least for gain in gains.values())


def budgets_lost(results: Results, dataset: str, configuration: str) -> Value:
    """`configuration` names a uniform policy without which the contest would be too easy."""
    return sum(each.shortfall > 0 for each in budget.contests(results, dataset))


def classes(results: Results, dataset: str) -> Value:
    return len(set(_all(results, dataset).cwe) - {""})


def drawn(results: Results, dataset: str) -> Value:
    return count(_all(results, dataset))


def kept(results: Results, dataset: str) -> Value:
    return count(~_all(results, dataset).excluded)


def excluded(results: Results, dataset: str, cwe: str) -> Value:
    rows = _all(results, dataset)
    return count(rows.excluded & (rows.cwe == cwe))


def _all(results: Results, dataset: str) -> pd.DataFrame:
    rows = results.outcomes[results.outcomes.dataset == dataset]
    return rows[~rows.index.duplicated()]


def python_failures(rows: pd.DataFrame) -> "pd.Series[str]":
    """How ESBMC's Python front end fared, in the paper's four classes where they fit."""
    missing, other, vacuous, silent = PYTHON_FAILURES
    names = {Verdict.UNSUPPORTED: other, Verdict.NO_FINDING: vacuous, Verdict.VIOLATED: "violation"}
    classes = rows.verdict.map(lambda verdict: names.get(verdict, silent))
    return classes.mask(rows.reason.str.startswith(missing), missing)


def python_failure(results: Results, dataset: str, kind: str) -> Value:
    rows = rows_of(results, dataset, "esbmc-python")
    return count(python_failures(rows) == kind) if len(rows) else Estimate()


def ablated(results: Results) -> list[str]:
    """The C datasets that have more than the two main configurations; failing that, all."""
    names = results.datasets(Language.C)
    return [
        dataset
        for dataset in names
        if sum(
            results.origin(n) in (Origin.PAPER, Origin.OURS)
            for n in results.configurations(dataset)
        )
        > 2
    ] or names


def timed(results: Results, dataset: str) -> pd.DataFrame:
    """The runs of `rave`. Low-tier samples are timed under `uniform`, to show what is saved."""
    rave, uniform = results.scored(dataset, ROUTED), results.scored(dataset, BASELINE)
    low = rave.tier == Tier.LOW
    return pd.concat([rave[~low], uniform.loc[rave.index[low]].assign(tier=Tier.LOW.value)])


def mean_seconds(results: Results, dataset: str, cwe: str) -> Value:
    rows = timed(results, dataset)
    return statistics.mean(rows.cpu_seconds[rows.cwe == cwe], rows.cluster[rows.cwe == cwe])


def median_seconds(results: Results, dataset: str, cwe: str) -> Value:
    rows = timed(results, dataset)
    return float(rows.cpu_seconds[rows.cwe == cwe].median())


def slowest_other_medium(results: Results, dataset: str, but: str) -> Value:
    rows = timed(results, dataset)
    others = by_cwe(rows[(rows.tier == Tier.MEDIUM) & (rows.cwe != but)])
    means = (statistics.mean(group.cpu_seconds, group.cluster) for _, group in others)
    return max(means, key=lambda mean: mean.value, default=Estimate())


def _tiers(results: Results, cwes: str) -> dict[int | None, list[int]]:
    """Each CWE's tier as a rank: the assigned one, then under the paper's four weight sets."""
    config, rank = results.config, list(Tier).index
    sweeps = [
        config.sweeps[sweep_name(name)] for name in ("baseline", "equal", "severity", "exploit")
    ]
    return {
        cwe: [rank(config.route(cwe).tier), *(rank(computed_tier(config, w, cwe)) for w in sweeps)]
        for cwe in map(number, cwes.split())
    }


def stable_cwes(results: Results, cwes: str) -> Value:
    return sum(len(set(tiers[1:])) == 1 for tiers in _tiers(results, cwes).values())


def downward_shifts(results: Results, cwes: str) -> Value:
    return sum(min(tiers[2:]) < tiers[1] for tiers in _tiers(results, cwes).values())


def shifts_under_equal(results: Results, cwes: str) -> Value:
    return sum(tiers[1] != tiers[2] for tiers in _tiers(results, cwes).values())


def risen_above_assigned(results: Results, cwes: str) -> Value:
    return sum(max(tiers[1:3]) > tiers[0] for tiers in _tiers(results, cwes).values())
