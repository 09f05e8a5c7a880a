"""Which findings and programs fail a check."""

from collections.abc import Sequence
from dataclasses import replace

from rave.core.errors import RaveError
from rave.core.finding import Finding, Need, Status
from rave.core.verdict import Verdict
from rave.risk.priority import tier
from rave.risk.score import Tier

_TIERS = [each.lower() for each in Tier]
_ADVICE, _UNPROVED, _NEVER = "advice", "unproved", "never"
_ON_REQUEST = (Need.HOSTILE_CALLER, Need.UNKNOWN_ORIGIN)
"""A finding with such a need fails only a condition that names the need, or `unproved`."""
_WORDS = (*Status, *_TIERS, *_ON_REQUEST, _ADVICE, _UNPROVED, _NEVER)


class Gate:
    def __init__(self, conditions: Sequence[str]) -> None:
        """A finding fails if it meets every word of any one condition."""
        conditions = [conditions] if isinstance(conditions, str) else conditions or [""]
        given = [{word.strip() for word in each.lower().split(",")} for each in conditions]
        for word in sorted(set().union(*given).difference(_WORDS)):
            raise RaveError(
                f"fail-on has no {word!r}. Use {', '.join(_WORDS)}, or several like proved,high."
            )
        self._conditions = [words for words in given if _NEVER not in words]

    def fails(self, finding: Finding) -> bool:
        statuses: set[str] = {Status.SUSPECTED, finding.status}
        is_on_request = finding.need in _ON_REQUEST
        # Whoever counts such a need expects it to be met, so the tier is not lowered for it.
        reached = tier(replace(finding, need=Need.INPUT) if is_on_request else finding)
        tiers = _TIERS[: _TIERS.index(reached.lower()) + 1]
        return any(
            _meets(words, set(Status), statuses)
            and _meets(words, set(_TIERS), set(tiers))
            and (not is_on_request or finding.need in words or _UNPROVED in words)
            and (not finding.advice or _ADVICE in words)
            for words in self._conditions
        )

    def fails_verdict(self, verdict: Verdict) -> bool:
        return verdict is not Verdict.SAFE and any(_UNPROVED in each for each in self._conditions)


def _meets(words: set[str], kind: set[str], reached: set[str]) -> bool:
    """Of several words of one kind, as in `medium,high`, any will do."""
    return words.isdisjoint(kind) or not words.isdisjoint(reached)
