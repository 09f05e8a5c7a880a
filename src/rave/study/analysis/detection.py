"""A tool's two rates, by sample or by marked line."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rave.study.analysis import statistics
from rave.study.analysis.scoring import Count, count, counted, share
from rave.study.analysis.statistics import Estimate


@dataclass(frozen=True)
class Rate:
    hits: int | Count
    total: int | Count
    estimate: Estimate


def of_marks(rows: pd.DataFrame) -> Rate:
    """The lines of one file are resampled together."""
    within = np.arange(rows.marks.sum()) - np.repeat(rows.marks.cumsum() - rows.marks, rows.marks)
    hits = within.to_numpy() < np.repeat(rows.marks_hit.to_numpy(), rows.marks)
    rate = statistics.rate(hits, np.repeat(rows.cluster.to_numpy(), rows.marks))
    made_of = f"from their {hits.sum()} lines, of {len(hits)}"
    return Rate(int(hits.sum()), len(hits), counted(rate, count(rows.marks_hit > 0), made_of))


def of_samples(rows: pd.DataFrame, flagged: "pd.Series[bool]") -> Rate:
    rate = statistics.rate(flagged.to_numpy(), rows.cluster.to_numpy())
    hits = count(flagged)
    return Rate(hits, count(rows), share(rate, hits, len(rows)))


def is_by_line(rows: pd.DataFrame) -> bool:
    """Where safe samples have marked lines too, a file holds many cases."""
    return bool((rows.marks > 0).all() and not rows.vulnerable.all())


def found_and_false(rows: pd.DataFrame) -> tuple[Rate, Rate]:
    flawed, safe = rows[rows.vulnerable], rows[~rows.vulnerable]
    if is_by_line(rows):
        return of_marks(flawed), of_marks(safe)
    return of_samples(flawed, flawed.on_target), of_samples(safe, safe.on_target)
