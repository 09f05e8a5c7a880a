"""The audit of the paper's claims."""

import math
from enum import StrEnum
from types import ModuleType
from typing import Any

from rave.core.errors import RaveError
from rave.study.analysis.results import Results
from rave.study.analysis.scoring import Count
from rave.study.analysis.statistics import Estimate
from rave.study.config.claims import Claim
from rave.study.paper import causes, measures
from rave.study.present.prose import joined
from rave.study.present.tables.table import TOLD, Row, Table

_ROUNDING = 0.0005
"""The paper gives rates to a tenth of a point."""


class Agreement(StrEnum):
    AGREES = "agrees"
    DIFFERS = "differs"
    NOT_TESTABLE = "not testable"


def claims(results: Results) -> Table:
    return Table(
        "The claims audit",
        "A claim agrees if the published number, give or take its rounding, lies in our 95% "
        "interval. A count, or a rate on the paper's own samples, must be equal. An upper "
        "bound agrees if our value or interval reaches below it, so no change is no loss. "
        "The rows are not independent: one gap can make many differ, and some that agree are "
        "sizes that we set to match. A claim is not testable if the "
        "paper leaves its subject undefined, or if this run lacks the whole dataset or the "
        f"{results.config.claims_cpu_seconds} s limit. Rates run from 0 to 1, by the paper's "
        "score. The paper's code and samples are not public, so a cause that begins with probably "
        f"is an inference. {TOLD}",
        ("section", "claim", "published", "ours", "status", "why"),
        [_audit(results, claim) for claim in results.claims],
    )


def status(claim: Claim, ours: measures.Value) -> Agreement:
    if claim.published is None:
        return Agreement.NOT_TESTABLE
    if isinstance(ours, Estimate):
        low, high, slack = ours.low, ours.high, _ROUNDING
        if claim.same_samples:
            low = high = ours.value
    else:
        low = high = int(ours) if isinstance(ours, Count) else ours
        slack = 0
    agrees = (
        low < claim.published if claim.below else low - slack <= claim.published <= high + slack
    )
    return Agreement.AGREES if agrees else Agreement.DIFFERS


def _audit(results: Results, claim: Claim) -> Row:
    row: Row = {"section": claim.section, "claim": claim.claim, "published": claim.published}
    if claim.below:
        row["claim"] += " (an upper bound)"
    why, dataset = claim.not_testable, claim.where.get("dataset")
    if not why and dataset:
        configuration = claim.where.get("configuration", "")
        why = results.why_not_comparable(dataset, configuration)
        for name in (*configuration.split(), *claim.where.get("others", "").split()):
            if name not in results.configurations(dataset):
                return row | {"status": Agreement.NOT_TESTABLE, "why": why or f"{name} was not run"}
    if not claim.not_testable and dataset in (None, *results.datasets()):
        row["ours"] = ours = _named(measures, claim.measure, claim)(results, **claim.where)
        value = ours.value if isinstance(ours, Estimate) else ours
        if isinstance(value, float) and math.isnan(value):
            why = why or "undefined here: it would divide by zero"
    standing = Agreement.NOT_TESTABLE if why else status(claim, row["ours"])
    if standing is Agreement.DIFFERS:
        shown = (_named(causes, name, claim)(results, **claim.where) for name in claim.shown_by)
        why = joined([claim.why or "No cause is known.", *shown])
    return row | {"status": standing, "why": why}


def _named(module: ModuleType, name: str, claim: Claim) -> Any:
    if not hasattr(module, name):
        kind = module.__name__.rpartition(".")[2].removesuffix("s")
        raise RaveError(f"The claim {claim.claim!r} names no known {kind}. Correct the file.")
    return getattr(module, name)
