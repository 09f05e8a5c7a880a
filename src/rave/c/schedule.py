"""How much of the time limit each program gets, and how the search and the fuzzer share it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Self

LINES_PER_LIMIT, MOST_LIMITS = 3000, 8
"""A larger program gets the time limit once for so many lines, and at most so many times."""
_LESSER_SHARE = 0.3
_STEPS_IN_A_SECOND = 35_000_000
"""What the exact engine gets through on a common machine."""
_SHARE_TO_USE = 0.7
"""Of the time limit. The rest is for a slower machine, which then still gives the same result."""
_LEAST_TO_FUZZ = 0.4


class Role(Enum):
    PROGRAM = auto()
    """Or a harness, or a library of one file."""
    TEST = auto()
    """A test or an example. The library that it links is analysed on its own."""
    LIBRARY = auto()
    """The files of one together. They are only fuzzed."""
    PART_OF_LIBRARY = auto()
    """One of those files. It is only searched."""


@dataclass(frozen=True)
class Shares:
    """In seconds of the time limit."""

    to_search: float
    to_fuzz: float
    """For the search and the fuzzer together, which gets what the search has left."""
    limit: float = 0
    """The hard stop."""

    def at_most(self, seconds: float) -> Self:
        return type(self)(min(self.to_search, seconds), min(self.to_fuzz, seconds), self.limit)

    def seconds_to_fuzz(self, steps_used: int) -> float:
        seconds = _SHARE_TO_USE * self.to_fuzz - steps_used / _STEPS_IN_A_SECOND
        return seconds if seconds > _LEAST_TO_FUZZ else 0


def shares(role: Role, lines: int, timeout: float) -> Shares:
    whole = timeout * min(max(1, lines / LINES_PER_LIMIT), MOST_LIMITS)
    lesser = _LESSER_SHARE * timeout
    return {
        Role.PROGRAM: Shares(timeout, whole, whole),
        Role.TEST: Shares(lesser, lesser, timeout),
        Role.LIBRARY: Shares(0, whole, whole),
        Role.PART_OF_LIBRARY: Shares(lesser, 0, timeout),
    }[role]
