"""How the time limit of a program is turned into work, and who gets it."""

from dataclasses import dataclass

from rave.c.search.search import STEPS_PER_SECOND

_STEPS_IN_A_SECOND = 35_000_000
"""What the exact engine gets through on a common machine."""
_SHARE_TO_USE = 0.7
"""Of the time limit. The rest is for a slower machine, which then still gives the same result."""
_LEAST_TO_FUZZ = 0.4


@dataclass(frozen=True)
class Shares:
    to_search: float
    """The seconds of the time limit that the exact search may draw on."""
    to_fuzz: float
    """Likewise for the search and the fuzzer together, which gets what the search has left."""

    @property
    def steps(self) -> int:
        return int(self.to_search * STEPS_PER_SECOND)

    def seconds_to_fuzz(self, steps_used: int) -> float:
        seconds = _SHARE_TO_USE * self.to_fuzz - steps_used / _STEPS_IN_A_SECOND
        return seconds if seconds > _LEAST_TO_FUZZ else 0
