"""What a run finds: its flaws, and the events and failed calls that explain them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Instruction
from rave.c.machine.decisions import Decision
from rave.c.machine.failures import Failure
from rave.c.machine.terms import Value

_MOST_PLACES, _MOST_REPORTS = 12, 301


@dataclass(frozen=True)
class Flaw:
    weakness: Weakness
    stack: tuple[Instruction, ...]
    """Its own instruction, then the calls that led there."""
    value: Any
    origin: Instruction | None
    certain: bool
    needs_caller: bool
    events: int
    """How many events had happened before it."""
    failures: tuple[Failure, ...] = ()
    block: int | None = None
    """The number of the object that it is about, if that is known."""

    @property
    def caller(self) -> Instruction | None:
        return self.stack[1] if len(self.stack) > 1 else None


class Event(NamedTuple):
    """Something that the world outside the program did. It is put in words only if needed."""

    site: Instruction | None
    tell: Callable[[], str]
    replayable: Value
    """Whether the program's input alone brings it about."""
    about: Any
    """If it matters only where a branch depends on this value."""


class FlawLog:
    def __init__(self) -> None:
        self.flaws: list[Flaw] = []
        self.events: list[Event] = []
        self.failures: list[Failure] = []
        self._reported: set[Hashable] = set()
        self._reports = 0

    def report(self, weakness: Weakness, stack: tuple[Instruction, ...], key: Hashable) -> bool:
        """Whether it is new, both for its place and caller and for `key`, if there is one."""
        self._reports += 1
        keys = {(weakness, stack[:2]), key or (weakness, stack[:2])}
        is_new = self._reported.isdisjoint(keys)
        if is_new:
            self._reported |= keys
        return is_new

    def ends_run(self, weakness: Weakness, last: Decision | None) -> bool:
        """Whether other input avoids the latest flaw and gets further, or there are too many."""
        failed_check = last and last.reason is weakness and last.outcome != last.passing
        if failed_check and weakness not in (Weakness.ALLOCATION, Weakness.SLEEP):
            return True
        if weakness is Weakness.UNINITIALISED and self.failures:
            return True
        places = {(flaw.weakness, flaw.stack[:1]) for flaw in self.flaws}
        return len(places) >= _MOST_PLACES or self._reports > _MOST_REPORTS
