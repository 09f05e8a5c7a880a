"""Which findings fail a check."""

from collections.abc import Sequence

from rave.core.errors import RaveError
from rave.core.finding import Finding, Status
from rave.risk.score import Tier

_TIERS = [tier.lower() for tier in Tier]
_WORDS = (*Status, *_TIERS, "hostile-caller", "never")


class Gate:
    def __init__(self, conditions: Sequence[str]) -> None:
        """A finding fails if it meets every word of any one condition."""
        conditions = [conditions] if isinstance(conditions, str) else conditions or [""]
        self._conditions = [
            {word.strip() for word in condition.lower().split(",")} for condition in conditions
        ]
        for word in sorted(set().union(*self._conditions).difference(_WORDS)):
            raise RaveError(
                f"fail-on has no {word!r}. Use {', '.join(_WORDS)}, or several like proved,high."
            )

    def fails(self, finding: Finding, tier: Tier) -> bool:
        statuses: set[str] = {Status.SUSPECTED, finding.status}
        tiers = _TIERS[: _TIERS.index(tier.lower()) + 1]
        return any(
            _meets(words, set(Status), statuses)
            and _meets(words, set(_TIERS), set(tiers))
            and ("hostile-caller" in words or not finding.entry_point)
            and "never" not in words
            for words in self._conditions
        )


def _meets(words: set[str], kind: set[str], reached: set[str]) -> bool:
    """Of several words of one kind, as in `medium,high`, any will do."""
    return words.isdisjoint(kind) or not words.isdisjoint(reached)
