"""The priority of one finding: its CWE's score, adjusted for what is known about this instance."""

from rave.core.finding import Finding, Need, Status
from rave.risk import table
from rave.risk.score import Tier, Weights

# A failed call is discounted until an unchecked allocation (CWE-476) ranks below the mildest
# flaw that input alone brings about (CWE-369).
_BY_NEED = {
    Need.INPUT: 1.0,
    Need.FAILED_CALL: 0.4,
    Need.HOSTILE_CALLER: 0.3,
    Need.UNKNOWN_ORIGIN: 0.3,
}
_BY_EVIDENCE = {Status.PROVED: 1.0, Status.SUSPECTED: 0.9}
_REMOTE_LIFT = 0.35
"""The share of the way to 1 that a flaw gains if a stranger can reach it."""
_ADVICE = 0.25


def rps(cwe: int) -> float:
    return Weights().rps(table.load().terms(cwe))


def tier(finding: Finding) -> Tier:
    return Weights().tier_of(priority(finding))


def priority(finding: Finding) -> float:
    """From 0 to 1. It equals the CWE's score for a proved flaw that needs only local input."""
    score = rps(finding.cwe) * _BY_NEED[finding.need]
    if finding.remote:
        score += (1 - score) * _REMOTE_LIFT
    score *= _BY_EVIDENCE[finding.status]
    return round(score * _ADVICE if finding.advice else score, 6)
