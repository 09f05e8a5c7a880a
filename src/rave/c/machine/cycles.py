"""Whether a run that has used up its steps is going round in a circle."""

import sys
from types import FrameType
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Instruction
from rave.c.frontend.loops import cannot_progress, is_meant_to_end
from rave.c.machine import snapshot
from rave.c.machine.machine import CODE, Machine
from rave.c.machine.path import OutOfFuelError
from rave.c.machine.sites import SITES

_MOST_TURNS = 600


class CycleWatch:
    """It takes the place of `out_of_fuel`, and lets the run go on for a few more turns."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._path = machine, machine.path
        self.reset()

    def reset(self) -> None:
        self._turns = 0
        self.stack: tuple[Instruction, ...] = ()
        """Where the run was when its steps were used up."""
        self._last: tuple[FrameType, int] | None = None
        self._start: tuple[FrameType, int, list[Any], bytes | None, int] | None = None

    def __call__(self) -> None:
        path, frame = self._path, sys._getframe(1)
        self._turns += 1
        self.stack = self.stack or path.stack()
        is_unsure = path.gaps or path.guessed or path.flaws or len(self._machine.threads.all) > 1
        if self._turns > _MOST_TURNS or is_unsure:
            raise OutOfFuelError
        if SITES in frame.f_globals and self._last == (frame, frame.f_lineno):
            head = frame.f_globals[SITES][frame.f_lineno].block.name
            if cannot_progress(frame.f_globals[CODE].function, head):
                path.fail(Weakness.NO_PROGRESS)
        self._last = (frame, frame.f_lineno)
        if self._start is None and SITES in frame.f_globals:
            site = frame.f_globals[SITES][frame.f_lineno]
            if is_meant_to_end(frame.f_globals[CODE].function, site.block.name):
                self._start = (
                    frame,
                    frame.f_lineno,
                    _locals(frame),
                    self._digest(),
                    len(path.events),
                )
        elif self._start:
            first, line, variables, digest, events = self._start
            if len(path.events) > events or digest is None:
                raise OutOfFuelError
            if frame is first and frame.f_lineno == line and _locals(frame) == variables:
                if self._digest() != digest:
                    raise OutOfFuelError
                path.fail(Weakness.ENDLESS)

    def _digest(self) -> bytes | None:
        return snapshot.digest(self._machine, self._machine.outside(), None)


def _locals(frame: FrameType) -> list[Any]:
    """A quick test before the digest. Terms are compared by identity."""
    names = frame.f_globals[CODE].live(frame.f_globals[SITES][frame.f_lineno])
    found = map(frame.f_locals.get, names)
    return [each if isinstance(each, int | float) else id(each) for each in found]
