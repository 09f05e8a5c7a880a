"""Confusion counts, rates and paired comparisons of rows of the outcomes table."""

from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from rave.study.analysis import statistics
from rave.study.analysis.statistics import Estimate

ANY = "detected"
"""Any violated property, or any finding."""
STRICT = "on_target"
"""Only a finding in the sample's family."""


@dataclass(frozen=True)
class Count:
    """A number that knows which samples it counts, so that the report can open them."""

    samples: tuple[int, ...]
    configuration: str = field(default="", compare=False)
    """Whose result on them is the one of interest."""

    def __int__(self) -> int:
        return len(self.samples)

    def __str__(self) -> str:
        return str(len(self.samples))


@dataclass(frozen=True)
class Counted(Estimate):
    """An estimate that knows which samples it counts."""

    hits: Count = field(default=Count(()))
    relation: str = ""
    """How it follows from them, unless it is their number."""


def counted(estimate: Estimate, hits: Count, relation: str = "") -> Counted:
    return Counted(estimate.value, estimate.low, estimate.high, hits, relation)


def share(rate: Estimate, hits: Count, among: int) -> Counted:
    return counted(rate, hits, f"a share of {among}")


def _together(*counts: Count) -> Count:
    samples = (sample for each in counts for sample in each.samples)
    return Count(tuple(samples), counts[0].configuration)


def count(chosen: "pd.Series[bool] | pd.DataFrame", configuration: str = "") -> Count:
    """The true entries of a mask, or all rows of a frame."""
    index = chosen.index if isinstance(chosen, pd.DataFrame) else chosen.index[chosen.to_numpy()]
    return Count(tuple(index.tolist()), configuration)


def _name(rows: pd.DataFrame) -> str:
    return str(rows.configuration.iloc[0]) if len(rows) else ""


class Score:
    def __init__(self, rows: pd.DataFrame, rule: str = ANY) -> None:
        self._cluster = rows.cluster.to_numpy()
        vulnerable, flagged = rows.vulnerable, rows[rule]
        self._vulnerable, self._flagged = vulnerable.to_numpy(), flagged.to_numpy()
        name = _name(rows)
        self.tp, self.fn = count(vulnerable & flagged, name), count(vulnerable & ~flagged, name)
        self.fp, self.tn = count(~vulnerable & flagged, name), count(~vulnerable & ~flagged, name)

    @cached_property
    def dr(self) -> Counted:
        return self._share(self._flagged, self._vulnerable)

    @cached_property
    def precision(self) -> Counted:
        return self._share(self._vulnerable, self._flagged)

    def _share(self, hits: statistics.Array, among: statistics.Array) -> Counted:
        rate = statistics.rate(hits[among], self._cluster[among])
        return share(rate, self.tp, int(among.sum()))

    @cached_property
    def f1(self) -> Counted:
        value = statistics.f1(self._vulnerable, self._flagged, self._cluster)
        made_of = f"from {self.tp} TP, {self.fp} FP and {self.fn} FN"
        return counted(value, _together(self.tp, self.fp, self.fn), made_of)


class Pair:
    """Two configurations on the samples that both have."""

    def __init__(self, a: pd.DataFrame, b: pd.DataFrame, rule: str = ANY) -> None:
        common = a.index.intersection(b.index)
        a, b = a.loc[common], b.loc[common]
        self.samples = count(a)
        self.cluster, self._vulnerable = a.cluster.to_numpy(), a.vulnerable.to_numpy()
        self._a, self._b = a[rule].to_numpy(), b[rule].to_numpy()
        right_a, right_b = a[rule] == a.vulnerable, b[rule] == b.vulnerable
        self.only_a = count(right_a & ~right_b, _name(b))
        self.only_b = count(right_b & ~right_a, _name(a))
        self.gained = count(a.vulnerable & a[rule] & ~b[rule], _name(a))
        self.lost = count(a.vulnerable & ~a[rule] & b[rule], _name(a))

    @property
    def p(self) -> float:
        """On all samples, so it belongs with `only_a`, `only_b` and `accuracy_gain`."""
        return statistics.mcnemar(int(self.only_a), int(self.only_b))

    @property
    def p_of_flaws(self) -> float:
        """On the vulnerable samples, so it belongs with `gained`, `lost` and `dr_gain`."""
        return statistics.mcnemar(int(self.gained), int(self.lost))

    @property
    def dr_gain(self) -> Counted:
        flawed = self._vulnerable
        gain = statistics.difference(self._a[flawed], self._b[flawed], self.cluster[flawed])
        made_of = f"from {self.gained} gained less {self.lost} lost, of {flawed.sum()} flaws"
        return counted(gain, _together(self.gained, self.lost), made_of)

    @property
    def accuracy_gain(self) -> Counted:
        flawed = self._vulnerable
        gain = statistics.difference(self._a == flawed, self._b == flawed, self.cluster)
        made_of = f"from {self.only_a} only a less {self.only_b} only b, of {self.samples} samples"
        return counted(gain, _together(self.only_b, self.only_a), made_of)
