"""What a run reads where the solver has not chosen its input."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any

from rave.c.frontend.ir import Instruction
from rave.c.machine import terms


class Inputs:
    def __init__(self, given: Mapping[Hashable, Any], read_limit: int) -> None:
        self.given = given
        """The values that the search has chosen, by the keys of their variables."""
        self.read_limit = read_limit
        """How often one place reads more input than is given, before the input ends."""
        self.limit_reached_at: int | None = None
        """How many decisions the run had made when a place first reached that limit."""
        self.last_read: dict[Hashable, Any] = {}
        """By its kind and place. Reading the same again drives a loop on."""
        self._reads: Counter[Instruction | None] = Counter()

    def count_read(self, site: Instruction | None, scale: int, decisions: int) -> bool:
        """Whether `site` has now used up `scale` times the limit."""
        is_used_up = self._reads[site] >= self.read_limit * scale
        self._reads[site] += 1
        if is_used_up and self.limit_reached_at is None:
            self.limit_reached_at = decisions
        return is_used_up


_PLAIN_FIRST = (*range(97, 123), *range(49, 58), *range(65, 91), 10, *range(32, 127), *range(256))


def plainest(members: int) -> int:
    """The byte of a set that is easiest to read and to type."""
    byte: int = terms.wrap(next(each for each in _PLAIN_FIRST if members >> each & 1), 8)
    return byte
