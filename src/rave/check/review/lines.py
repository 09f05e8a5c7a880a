"""Which lines of a file's new text stand for which of its old one."""

import difflib
import itertools
import operator
from typing import NamedTuple

from rave.check.outline import Outline


class Hunk(NamedTuple):
    old: range
    new: range


class Comparison:
    """Blanks at the ends of lines make no difference."""

    def __init__(self, after: Outline, before: Outline) -> None:
        old, new = ([line.strip() for line in each.lines] for each in (before, after))
        head = _shared(old, new)
        tail = _shared(old[head:][::-1], new[head:][::-1])
        old, new = (each[head : len(each) - tail] for each in (old, new))
        self._hunks = [
            Hunk(range(head + a + 1, head + b + 1), range(head + c + 1, head + d + 1))
            for tag, a, b, c, d in difflib.SequenceMatcher(None, old, new).get_opcodes()
            if tag != "equal"
        ]
        self.edited = {line for _, own in self._hunks for line in own or [own.start]}
        """The new lines, and those that stand where others were taken out."""
        self.inserted = {line for hunk in self._hunks if not hunk.old for line in hunk.new}

    def successors(self, line: int) -> range:
        """The lines that have taken the place of an old one."""
        shift = 0
        for old, new in self._hunks:
            if line in old:
                return new
            if line >= old.stop:
                shift = new.stop - old.stop
        return range(line + shift, line + shift + 1)


def _shared(old: list[str], new: list[str]) -> int:
    """How many lines they start with in common. Comparing only the rest is much faster."""
    return sum(1 for _ in itertools.takewhile(bool, map(operator.eq, old, new)))
