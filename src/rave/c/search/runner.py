"""Run a program once, from an entry point, on given input."""

import contextlib
from collections.abc import Hashable, Mapping
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Instruction
from rave.c.frontend.link import Linked
from rave.c.libc.library import Library
from rave.c.libc.state.given import Recipe
from rave.c.libc.state.process import Process, Visited
from rave.c.machine.cycles import CycleWatch
from rave.c.machine.decisions import Prefix
from rave.c.machine.machine import Machine
from rave.c.machine.path import OutOfFuelError, PathEndedError
from rave.c.machine.stack import LongJump
from rave.c.search.entries import Entry

_NO_READ_LIMIT = 2**40


class Runner:
    def __init__(self, program: Linked) -> None:
        self._program, self._library = program, Library()
        self.machine = Machine(program, self._library)
        self.path = self.machine.path
        self.cycles = CycleWatch(self.machine)
        self.machine.when_out_of_fuel(self.cycles)
        self.process: Process

    @property
    def outlines(self) -> list[str]:
        return sorted(self._library.outlines)

    def stop(self) -> None:
        """End the present run at its next loop or call."""
        self.path.fuel = -1

    def run(
        self,
        entry: Entry,
        visited: Visited,
        given: Mapping[Hashable, Any],
        fuel: int,
        read_limit: int,
        recipe: Recipe | None = None,
    ) -> bool:
        """False if it used up its fuel."""
        self.path.start(given, fuel, read_limit, is_replay=bool(recipe))
        self.process = self._library.process = Process(self.machine, visited, recipe)
        self.machine.reset(self.process.state)
        self.cycles.reset()
        try:
            for constructor in self._program.listed("llvm.global_ctors"):
                parameters = constructor.module.function(constructor.name).parameters
                self.machine.function(constructor)(0, *[0] * len(parameters))
            entry.enter(self.process)
        except OutOfFuelError:
            return False
        except PathEndedError:
            if self.path.wrapped_at and not self.path.flaws:
                self._flag_afterwards(Weakness.POINTER_WRAP, self.path.wrapped_at)
        except LongJump as jump:
            self._flag_afterwards(Weakness.DANGLING, jump.site)
        except RecursionError:
            self.path.leave_out("calls that nest too deeply")
        return True

    def replay(self, entry: Entry, recipe: Recipe, fuel: int) -> bool:
        self.path.prefix = Prefix()
        return self.run(entry, Visited(), {}, fuel, _NO_READ_LIMIT, recipe)

    def _flag_afterwards(self, weakness: Weakness, site: Instruction | None) -> None:
        with contextlib.suppress(PathEndedError):
            self.path.flag(weakness, at=site)
