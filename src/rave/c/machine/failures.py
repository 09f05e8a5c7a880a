"""A library call that did not do its work, kept so that a later flaw can be traced to it."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import FrameType
from typing import Any

from rave.c.frontend.ir import Instruction
from rave.c.machine import terms, values
from rave.c.machine.sites import MOST_CALLS, SITES


@dataclass(frozen=True)
class Failure:
    stack: tuple[Instruction, ...]
    """The user's call of the library, then the calls that led there."""
    objects: tuple[frozenset[int], ...]
    """For each call of the stack, the objects that the function which it called had at hand."""
    is_ordinary: bool
    """Whether correct runs meet it too, as they do the end of input."""

    @staticmethod
    def here(is_ordinary: bool) -> "Failure":
        stack: list[Instruction] = []
        objects: list[frozenset[int]] = []
        at_hand: set[int] = set()
        frame: FrameType | None = sys._getframe(1)
        while frame and len(stack) < MOST_CALLS:
            if table := frame.f_globals.get(SITES):
                stack.append(table[frame.f_lineno])
                objects.append(frozenset(at_hand))
                at_hand.clear()
            at_hand.update(_objects_in(frame.f_locals))
            frame = frame.f_back
        return Failure(tuple(stack), tuple(objects), is_ordinary)


def _objects_in(variables: Mapping[str, Any]) -> Iterator[int]:
    for value in list(variables.values()):
        yield from targets(value)


def targets(value: Any) -> Iterator[int]:
    """The numbers of the objects that a value, or a sequence of them, points into."""
    if isinstance(value, tuple | list):
        for each in value:
            yield from targets(each)
    elif isinstance(now := terms.concrete(value), int) and now > values.MIDDLE:
        yield values.plain(now) >> values.ZONE_BITS
