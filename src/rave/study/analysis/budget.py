"""Flaws found for a total CPU budget, from recorded costs."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rave.core.verdict import Verdict
from rave.study.analysis import cost_order
from rave.study.analysis.results import Results, number
from rave.study.analysis.scoring import STRICT, Count, Score
from rave.study.analysis.statistics import Array
from rave.study.config import BASELINE, ROUTED, Origin
from rave.study.config.validation import Language

ORDERS = 200
BEST = "best possible"
RISK_ORDER = f"{ROUTED}, risk order"
COST_ORDER = f"{ROUTED}, cost-aware order"
RANDOM_ORDER = f"{ROUTED}, random order"
SHARES = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
"""The budgets at which policies meet, as shares of what the baseline takes."""


@dataclass(frozen=True)
class Policy:
    name: str
    configuration: str
    rows: pd.DataFrame
    priority: Array
    """The greatest first. Equal ones come in random order."""


@dataclass(frozen=True)
class Tuned:
    """A policy with the time limit that serves it best, for each of some budgets."""

    policy: Policy
    limits: Array
    found: Array
    """A row for each order."""


@dataclass(frozen=True)
class Entrant:
    name: str
    found: int
    """The mean over the orders, whose fraction is no more than chance."""


@dataclass(frozen=True)
class Contest:
    """`rave` in risk order against the best uniform policy, each at its best limit."""

    seconds: float
    routed: Entrant
    uniform: Entrant

    @property
    def shortfall(self) -> int:
        return max(0, self.uniform.found - self.routed.found)


def comparable(results: Results, dataset: str) -> dict[str, pd.DataFrame]:
    """The rows of all but the label-free configurations, on the samples that all of them have."""
    names = [
        name
        for name in results.configurations(dataset)
        if results.origin(name) is not Origin.BEYOND
    ]
    frames = {
        name: rows for name in names if len(rows := results.scored(dataset, name, Language.C))
    }
    common = min(frames.values(), key=len).index if frames else []
    return {name: rows.loc[common] for name, rows in frames.items()}


def policies(results: Results, dataset: str) -> Iterator[Policy]:
    for name, rows in comparable(results, dataset).items():
        if name == ROUTED:
            yield Policy(RANDOM_ORDER, name, rows, np.zeros(len(rows)))
            worth = cost_order.priority(rows, _risk(results, name, rows))
            yield Policy(COST_ORDER, name, rows, worth)
        if results.told_label(name):
            yield Policy(f"{name}, risk order", name, rows, _risk(results, name, rows))
        else:
            yield Policy(name, name, rows, np.zeros(len(rows)))


def shared_budgets(results: Results, dataset: str) -> Array:
    return np.asarray(np.array(SHARES) * comparable(results, dataset)[BASELINE].cpu_seconds.sum())


def under_limit(rows: pd.DataFrame, seconds: float) -> pd.DataFrame:
    """What a shorter limit would have given: a longer run costs the limit, and finds nothing."""
    in_time = rows.cpu_seconds <= seconds
    return rows.assign(
        verdict=rows.verdict.where(in_time, Verdict.TIMEOUT.value),
        cpu_seconds=rows.cpu_seconds.clip(upper=seconds),
        detected=rows.detected & in_time,
        on_target=rows.on_target & in_time,
    )


def at_limit(results: Results, dataset: str, seconds: int) -> dict[str, pd.DataFrame]:
    """The rows of each configuration that ran with this limit or a longer one. No sweep is one."""
    return {
        # A run that the kernel stopped can show a little more than its limit.
        name: rows if results.limit(name) == seconds else under_limit(rows, seconds)
        for name, rows in comparable(results, dataset).items()
        if results.limit(name) >= seconds and results.origin(name) is not Origin.SWEEP
    }


def shortest_limit(results: Results, dataset: str) -> int:
    return min(map(results.limit, comparable(results, dataset)))


def rivals(results: Results, dataset: str) -> list[str]:
    """The configurations that know nothing of the labels."""
    return [
        name
        for name in comparable(results, dataset)
        if not results.told_label(name) and not results.made_labels(dataset, name)
    ]


def curves(results: Results, dataset: str, budgets: Array) -> dict[str, Array]:
    """For each policy, the flaws found by each budget: a row for each of `ORDERS` seeded orders.

    A policy works through all samples, safe ones too, and a run counts once it is paid in full.
    A flaw counts under the strict score, so that a cut-off loop is not taken for one.
    """
    found = {
        policy.name: _found(policy.rows, _orders(policy.priority), budgets)
        for policy in policies(results, dataset)
    }
    # With hindsight: each flaw by its cheapest successful run, cheapest first, and nothing else.
    runs = pd.concat(comparable(results, dataset).values())
    cheapest = runs[runs.vulnerable & runs.on_target].groupby(level=0).cpu_seconds.min()
    spent = np.sort(cheapest.to_numpy()).cumsum()
    found[BEST] = np.searchsorted(spent, budgets, side="right")[np.newaxis]
    return found


def unlimited(results: Results, dataset: str) -> dict[str, Count]:
    """Where each of `curves` ends."""
    found = {each.name: Score(each.rows, STRICT).tp for each in policies(results, dataset)}
    by_any = {sample for each in found.values() for sample in each.samples}
    return found | {BEST: Count(tuple(sorted(by_any)))}


def tuned(policy: Policy, budgets: Array, longest: int) -> Tuned:
    """Over all limits in whole seconds. Of equally good ones, the shortest."""
    rows, orders = policy.rows, _orders(policy.priority)
    # A limit that admits no further success only makes the failures dearer.
    successes = rows.cpu_seconds[rows.vulnerable & rows.on_target]
    limits = np.unique(np.ceil([1, *successes.clip(1, longest)])).astype(int)
    found = np.array([_found(under_limit(rows, limit), orders, budgets) for limit in limits])
    best = found.mean(axis=1).argmax(axis=0)
    return Tuned(policy, limits[best], found[best, :, np.arange(len(budgets))].T)


def all_tuned(
    results: Results, dataset: str, chosen: Iterable[Policy], budgets: Array
) -> list[Tuned]:
    """No policy gets a limit that another has not been run with."""
    longest = shortest_limit(results, dataset)
    return [tuned(policy, budgets, longest) for policy in chosen]


@functools.lru_cache(maxsize=8)
def tuned_at_shares(results: Results, dataset: str) -> list[Tuned]:
    return all_tuned(results, dataset, policies(results, dataset), shared_budgets(results, dataset))


def contests(results: Results, dataset: str) -> Iterator[Contest]:
    every, others = tuned_at_shares(results, dataset), rivals(results, dataset)
    for place, seconds in enumerate(shared_budgets(results, dataset)):
        entrants = {
            each.policy.name: Entrant(each.policy.configuration, round(each.found[:, place].mean()))
            for each in every
        }
        uniform = (each for each in entrants.values() if each.name in others)
        yield Contest(seconds, entrants[RISK_ORDER], max(uniform, key=lambda each: each.found))


def _risk(results: Results, name: str, rows: pd.DataFrame) -> Array:
    config = results.config
    weights = config.sweeps.get(name, config.baseline_weights)
    scores = {
        cwe: weights.rps(config.risk_table.terms(known)) if (known := number(cwe)) else np.nan
        for cwe in rows.cwe.unique()
    }
    return np.asarray(rows.cwe.map(scores), dtype=float)


def _orders(priority: Array) -> list[Array]:
    unranked, generator = np.isnan(priority), np.random.default_rng(0)
    orders = []
    for _ in range(ORDERS):
        # Only safe samples lack a class. Putting them last would give their label away.
        rank = priority.copy()
        rank[unranked] = generator.choice(
            priority[~unranked] if (~unranked).any() else [0], unranked.sum()
        )
        orders.append(np.lexsort((generator.random(len(priority)), -rank)))
    return orders


def _found(rows: pd.DataFrame, orders: list[Array], budgets: Array) -> Array:
    cost, hit = rows.cpu_seconds.to_numpy(), (rows.vulnerable & rows.on_target).to_numpy()
    found = np.empty((len(orders), len(budgets)))
    for row, order in zip(found, orders, strict=True):
        paid = np.searchsorted(cost[order].cumsum(), budgets + 1e-6, side="right")
        row[:] = np.concatenate([[0], hit[order].cumsum()])[paid]
    return found
