"""Threads. One runs at a time, until it waits, ends or is preempted. Vector clocks show the races.

A race is found whichever of its two accesses comes first. The search tries the orders that take
few preemptions, not all of them, so a program with threads is never `safe`.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from greenlet import greenlet

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Instruction
from rave.c.machine import terms
from rave.c.machine.memory import Block, Memory, Storage
from rave.c.machine.path import PathEndedError
from rave.c.machine.stack import Stack
from rave.c.machine.terms import Value

MAX_THREADS = 300
_MOST_PREEMPTIONS = 2
_MOST_OFFERS, _OFFERS_AT_ONE_PLACE = 40, 2
_LOADS_IN_A_SLICE = 3000
_WATCHED_BYTES = 64
"""Of a longer access, only the start is compared with others."""
Clock = dict[int, int]


@dataclass(eq=False)
class Thread:
    number: int
    runner: greenlet
    clock: Clock
    stack: list[Block] = field(default_factory=list)
    ready: Callable[[], bool] | None = None
    """What it waits for."""
    waits_at: Instruction | None = None
    ended: bool = False
    joined: bool = False
    result: Any = 0
    locals: dict[int, int] = field(default_factory=dict)
    """Its own copies of thread-local variables, by the address of the original."""

    @property
    def can_run(self) -> bool:
        return not self.ready or self.ready()


class ThreadExit(Exception):
    def __init__(self, result: Any) -> None:
        self.result = result


class Threads:
    def __init__(self, memory: Memory, stack: Stack) -> None:
        self._memory, self._stack, self._path = memory, stack, memory.path
        self._stuck_in_any_order: set[Instruction | None] = set()
        self.reset()

    def reset(self) -> None:
        self.current = Thread(0, greenlet.getcurrent(), {0: 1})
        self.all = [self.current]
        self._memory.watch = None
        self._preemptions = self._offers = self._loads = 0
        self._released: dict[Hashable, Clock] = {}
        self._accesses: dict[tuple[int, int], dict[tuple[int, bool], tuple[int, Any]]] = {}

    def start(self, body: Callable[[], Any]) -> Thread:
        self._path.leave_out("other orders in which the threads can run")
        if len(self.all) == MAX_THREADS:
            self._path.give_up(f"more than {MAX_THREADS} threads")

        def run() -> None:
            thread.result = body()
            self._stack.release(0)
            thread.ended = True
            self.wait(lambda: False)

        number = len(self.all)
        runner = greenlet(run, self.all[0].runner)
        thread = Thread(number, runner, {**self.current.clock, number: 1})
        self.current.clock[self.current.number] += 1
        self.all.append(thread)
        self._memory.watch = self._compare
        self._path.fuel -= 1000
        self._path.outer_calls = self._path.stack()
        return thread

    def wait(self, ready: Callable[[], bool]) -> None:
        """Let the others run, and go on once `ready`. Ends the path if no thread can."""
        me = self.current
        me.ready, me.waits_at = ready, self._path.site()
        order = self.all[me.number + 1 :] + self.all[: me.number + 1]
        self._path.fuel -= 100 + 5 * len(order)
        following = next((each for each in order if each.can_run), None)
        if following is None:
            self._flag_stuck()
            raise PathEndedError
        if following is not me:
            me.stack, self._stack.blocks = self._stack.blocks, following.stack
            self.current = following
            following.runner.switch()
        me.ready = None

    def _flag_stuck(self) -> None:
        """Threads that wait whatever their order may be waiting for a signal or another caller."""
        site = next(each.waits_at for each in reversed(self.all) if not each.ended)
        if not self._preemptions:
            self._stuck_in_any_order.add(site)
        elif site not in self._stuck_in_any_order and not self._path.flaws:
            self._path.flag(Weakness.STUCK, at=site)

    def offer_turn(self) -> None:
        """A place where the search may let the next thread run first."""
        path, me = self._path, self.current
        if self._preemptions == _MOST_PREEMPTIONS or self._offers == _MOST_OFFERS:
            return
        if not any(each.can_run for each in self.all if each is not me):
            return
        if path.count(("offer", me.number, path.site())) < _OFFERS_AT_ONE_PLACE:
            self._offers += 1
            if path.happens("preemption"):
                self._preemptions += 1
                path.note(lambda: "is where another thread takes its turn", replayable=False)
                self.pause()

    def pause(self) -> None:
        """Give the others a turn."""
        if len(self.all) > 1:
            self.wait(lambda: True)

    def release(self, what: Hashable) -> None:
        """All that this thread has done comes before what follows a later `acquire`."""
        if len(self.all) == 1:
            return
        clock = self.current.clock
        _merge(self._released.setdefault(what, {}), clock)
        clock[self.current.number] += 1

    def acquire(self, what: Hashable) -> None:
        _merge(self.current.clock, self._released.get(what, {}))

    def join(self, thread: Thread) -> None:
        self.wait(lambda: thread.ended)
        thread.joined = True
        _merge(self.current.clock, thread.clock)

    def _compare(self, block: Block, offset: Value, length: Value, writes: bool) -> None:
        if block.storage in (Storage.CONSTANT, Storage.HANDLE) or block.resource == "library":
            return
        me, site = self.current, self._path.site()
        start, count = terms.concrete(offset), min(terms.concrete(length), _WATCHED_BYTES)
        self._path.fuel -= 40 + 15 * count
        for at in range(start, start + count):
            earlier = self._accesses.setdefault((block.number, at), {})
            for (number, wrote), (time, other) in earlier.items():
                if (writes or wrote) and time > me.clock.get(number, 0):
                    self._flag(block, other)
            if writes:
                earlier.clear()
            earlier[me.number, writes] = (me.clock[me.number], site)

    def count_load(self) -> None:
        """A thread that spins must not use up the work before the others."""
        self._loads += 1
        if not self._loads % _LOADS_IN_A_SLICE and not self._path.flaws:
            if any(each.can_run for each in self.all if each is not self.current):
                self._path.note(lambda: "is where another thread takes its turn", replayable=False)
                self.pause()

    def _flag(self, block: Block, other: Instruction | None) -> None:
        if not self._path.count((block.number, "race")):
            self._path.flag(Weakness.RACE, origin=other)


def _merge(into: Clock, other: Clock) -> None:
    for number, time in other.items():
        into[number] = max(into.get(number, 0), time)
