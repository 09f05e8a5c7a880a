"""Measures of unlabelled code in groups, and tests of their differences."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rave.core.verdict import Verdict
from rave.study.analysis import statistics
from rave.study.analysis.results import Results
from rave.study.analysis.scoring import count, counted, share
from rave.study.analysis.statistics import Estimate
from rave.study.run.code import Compiles

PER_LINES = 1000


@dataclass(frozen=True)
class Measure:
    """A sum over the samples that it can be taken of, divided by another."""

    name: str
    takes: Callable[[pd.DataFrame], "pd.Series[bool]"]
    above: Callable[[pd.DataFrame], "pd.Series[float] | pd.Series[bool]"]
    per_lines: bool = False

    def terms(self, rows: pd.DataFrame) -> pd.DataFrame:
        """A row for each sample, indexed by task. A sample without a task is one of its own."""
        rows = rows[self.takes(rows)]
        below = rows.code_lines / PER_LINES if self.per_lines else 1.0
        terms = pd.DataFrame({"above": self.above(rows).astype(float), "below": below})
        return terms.set_axis(rows.task.where(rows.task != "", "sample " + rows["sample"]))

    def estimate(self, rows: pd.DataFrame) -> Estimate:
        terms = self.terms(rows)
        tasks = pd.factorize(terms.index, sort=True)[0]
        taken = rows[self.takes(rows)]
        hits = count(self.above(taken).astype(bool))
        if self.per_lines:
            ratio = statistics.bootstrap([terms.above, terms.below], tasks, np.divide)
            return counted(ratio, hits, f"from their findings, among {len(taken)} samples")
        return share(statistics.rate(terms.above, tasks), hits, len(taken))


def _analysed(rows: pd.DataFrame) -> "pd.Series[bool]":
    return rows.analysed


COMPILES = Measure(
    "compiles",
    lambda rows: rows.compiles.isin([Compiles.YES, Compiles.NO]),
    lambda rows: rows.compiles == Compiles.YES,
)
PROVED = Measure("proved", _analysed, lambda rows: rows.verdict == Verdict.VIOLATED)
FLAGGED = Measure("flagged", _analysed, lambda rows: rows.detected)
RISK = Measure("risk", _analysed, lambda rows: rows.risk, per_lines=True)
MEASURES = (COMPILES, PROVED, FLAGGED, RISK)


@dataclass(frozen=True)
class Comparison:
    """The groups that one configuration has seen, in one language of one dataset."""

    dataset: str
    language: str
    configuration: str
    groups: dict[str, pd.DataFrame]

    @property
    def where(self) -> dict[str, str]:
        return {key: getattr(self, key) for key in ("dataset", "language", "configuration")}

    @property
    def can_prove(self) -> bool:
        """False for a tool that only suspects, whose share of proved flaws is not 0 but unknown."""
        proofs = [Verdict.VIOLATED, Verdict.SAFE, Verdict.BOUNDED_SAFE]
        return any(rows.verdict.isin(proofs).any() for rows in self.groups.values())


def named(group: str, rows: pd.DataFrame) -> str:
    """A group of which some code was repaired says so in its name."""
    return f"{group} (repaired)" if rows.repaired.any() else group


def comparisons(results: Results) -> Iterator[Comparison]:
    rows = results.outcomes[(results.outcomes.group != "") & (results.outcomes.derived_from == "")]
    order = list(results.config.configurations)
    parts = dict(iter(rows.groupby(["dataset", "language", "configuration"])))
    datasets = list(results.provenance.datasets)
    for key in sorted(parts, key=lambda key: (datasets.index(key[0]), key[1], order.index(key[2]))):
        groups = {named(name, own): own for name, own in parts[key].groupby("group")}
        dataset, language, configuration = key
        yield Comparison(dataset, language, configuration, groups)


@dataclass(frozen=True)
class Test:
    name: str
    tasks: int
    difference: Estimate
    p: float


def test(measure: Measure, a: pd.DataFrame, b: pd.DataFrame) -> Test | None:
    """Paired, on the tasks that both have a value for, if most tasks of the smaller are shared."""
    one, other = (measure.terms(rows).groupby(level=0).sum() for rows in (a, b))
    tasks = [set(rows.task) - {""} for rows in (a, b)]
    paired = 2 * len(tasks[0] & tasks[1]) > min(len(rows.task.unique()) for rows in (a, b))
    if paired:
        shared = one.index.intersection(other.index)
        one, other = one.loc[shared], other.loc[shared]
    if one.empty or other.empty:
        return None
    x, y = one.to_numpy(), other.to_numpy()
    if measure.per_lines or (x[:, 1] != 1).any() or (y[:, 1] != 1).any():
        name = "paired permutation" if paired else "permutation"
        p = statistics.permutation(x, y, paired=paired)
    elif paired:
        only_a, only_b = int((x[:, 0] > y[:, 0]).sum()), int((x[:, 0] < y[:, 0]).sum())
        name, p = "McNemar", statistics.mcnemar(only_a, only_b)
    else:
        name, p = "Fisher", statistics.fisher(x[:, 0].astype(int), y[:, 0].astype(int))
    difference = statistics.ratio_difference(x, y, paired=paired)
    return Test(name, len(x) if paired else len(x) + len(y), difference, p)
