"""Tables of what detection costs, and of how it depends on the weights."""

import numpy as np

from rave.core.verdict import Verdict
from rave.study.analysis import budget, sweep
from rave.study.analysis.results import Results
from rave.study.analysis.scoring import STRICT, Score, count
from rave.study.analysis.statistics import Array, Estimate
from rave.study.config import BASELINE
from rave.study.present.tables.detection import STRICT_NOTE
from rave.study.present.tables.table import RATES, TOLD, Row, Table

_BUDGET_SHARES = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0)
_LIMITS = (1, 2, 5, 10, 30)


def verdicts(results: Results) -> Table:
    seen = [verdict.value for verdict in Verdict if (results.outcomes.verdict == verdict).any()]
    return Table(
        "Verdicts and cost",
        "Only safe means that every loop was fully unwound, and it speaks only of the checks that "
        f"the configuration has on. Excluded samples are left out. {TOLD}",
        ("dataset", "configuration", *seen, "cpu_seconds", "median_seconds"),
        [
            {"dataset": dataset, "configuration": name}
            | {verdict: count(rows.verdict == verdict) for verdict in seen}
            | {"cpu_seconds": rows.cpu_seconds.sum(), "median_seconds": rows.cpu_seconds.median()}
            for dataset, name, rows in results.each()
        ],
    )


def budgets(results: Results) -> Table:
    lines = []
    names = [f"at_{share:.0%}" for share in _BUDGET_SHARES]
    for dataset in sweep.datasets(results):
        uniform = budget.comparable(results, dataset)[BASELINE]
        total = uniform.cpu_seconds.sum()
        amounts, unlimited = np.array(_BUDGET_SHARES) * total, budget.unlimited(results, dataset)
        for policy, found in budget.curves(results, dataset, amounts).items():
            lines.append(
                {
                    "dataset": dataset,
                    "policy": policy,
                    "samples": count(uniform),
                    "full_budget_seconds": total,
                }
                | dict(zip(names, _over_orders(found), strict=True))
                | {"unlimited": unlimited[policy]}
            )
    return Table(
        "Flaws found within a budget at each configuration's own time limit, by the strict score",
        "At a long limit, a few timeouts decide the cost. "
        f"Budgets are shares of what {BASELINE} takes for the dataset. Shown is the mean of "
        f"{budget.ORDERS} seeded orders, with the range of 95% of them. The best possible policy "
        f"knows every result beforehand. {TOLD}",
        ("dataset", "policy", "samples", "full_budget_seconds", *names, "unlimited"),
        lines,
    )


def _over_orders(found: Array) -> list[Estimate]:
    low, high = np.percentile(found, [2.5, 97.5], axis=0).round().tolist()
    return list(map(Estimate, found.mean(axis=0).round(1).tolist(), low, high))


def time_limits(results: Results) -> Table:
    lines = []
    for dataset in sweep.datasets(results):
        own = map(results.limit, budget.comparable(results, dataset))
        for limit in sorted({*_LIMITS, *own}):
            for name, rows in budget.at_limit(results, dataset, limit).items():
                score = Score(rows, STRICT)
                lines.append(
                    {"dataset": dataset, "limit_seconds": limit, "configuration": name}
                    | {"tp": score.tp, "dr": score.dr, "cpu_seconds": rows.cpu_seconds.sum()}
                )
    return Table(
        "All samples under shorter time limits, by the strict score",
        "Replayed from the recorded runs: one that took longer than the limit costs the limit, and "
        f"finds nothing. {STRICT_NOTE} {TOLD} {RATES}",
        ("dataset", "limit_seconds", "configuration", "tp", "dr", "cpu_seconds"),
        lines,
    )


def best_limits(results: Results) -> Table:
    lines: list[Row] = []
    for dataset in sweep.datasets(results):
        every = budget.tuned_at_shares(results, dataset)
        estimates = [_over_orders(each.found) for each in every]
        for place, seconds in enumerate(budget.shared_budgets(results, dataset)):
            rows: list[Row] = [
                {"dataset": dataset, "budget_seconds": seconds, "policy": each.policy.name}
                | {"flaws_found": found[place], "best_limit_seconds": int(each.limits[place])}
                for each, found in zip(every, estimates, strict=True)
            ]
            lines += sorted(rows, key=lambda row: -row["flaws_found"].value)
    return Table(
        "Each policy at its best time limit, by the strict score",
        "For each budget, a policy gets the limit in whole seconds under which it finds the most. "
        "That limit is chosen with hindsight, for all alike, up to the shortest that any was run "
        "with. The budgets are "
        f"{', '.join(f'{share:g}' for share in budget.SHARES)} times what {BASELINE} takes. Shown "
        f"is the mean of {budget.ORDERS} seeded orders, with the range of 95% of them. {TOLD}",
        ("dataset", "budget_seconds", "policy", "flaws_found", "best_limit_seconds"),
        lines,
    )


def simplex(results: Results) -> Table:
    lines = []
    for dataset in sweep.datasets(results):
        uniform = results.scored(dataset, BASELINE).query("vulnerable").detected.mean()
        grid = sweep.simplex(results, dataset)
        lines += [
            {"dataset": dataset, "medium_from": medium, "high_from": high}
            | {"least_dr": rows.dr.min(), "median_dr": rows.dr.median(), "most_dr": rows.dr.max()}
            | {"share_above_uniform": (rows.dr > uniform + 1e-9).mean()}
            | {"median_cpu_seconds": rows.cpu_seconds.median()}
            for (medium, high), rows in grid.groupby(["medium_from", "high_from"])
        ]
    return Table(
        "All weights, for each pair of thresholds, by the paper's score",
        f"Each row sums up all weights in steps of {1 / sweep.WEIGHT_STEPS}. {TOLD}",
        (
            *("dataset", "medium_from", "high_from", "least_dr", "median_dr", "most_dr"),
            *("share_above_uniform", "median_cpu_seconds"),
        ),
        lines,
    )
