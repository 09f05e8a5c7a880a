"""Which path to try next."""

import heapq
import itertools
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from rave.c.frontend.ir import Instruction
from rave.c.machine.decisions import Decision, Prefix
from rave.c.machine.terms import Variable


@dataclass(frozen=True, eq=False)
class Trace:
    """What is kept of a run. It shares the start of its way with the run that it branched from."""

    parent: "Trace | None"
    shared: int
    """How many of the parent's decisions are its own too."""
    own: list[Decision]
    values: list[tuple[Variable, Any]]
    length: int
    """In steps."""
    read_limit: int

    def decisions(self, count: int) -> list[Decision]:
        """The first `count`."""
        parts = []
        trace: Trace | None = self
        while trace and count:
            parts.append(trace.own[: max(0, count - trace.shared)])
            count, trace = min(count, trace.shared), trace.parent
        return [decision for part in reversed(parts) for decision in part]


class Turn(NamedTuple):
    """A way out of a place in the code, whichever path leads there."""

    site: Instruction | None
    reason: Hashable
    outcome: bool


@dataclass(frozen=True, eq=False)
class Task:
    """Go the way of `trace` up to a decision, and the other way there."""

    trace: Trace
    index: int
    turn: Turn
    rank: int
    """Low if it comes early in a run that found something new."""
    effort: int = 1
    """How many times the usual work its query, or its run, may take."""
    long_input: bool = False
    """Whether its input should go on for long, to fill a table or a buffer."""
    resumes: bool = False
    """Instead, go on where the run used up its steps."""

    @property
    def prefix(self) -> Prefix:
        """What its run shares with `trace`."""
        return Prefix(self.index, self.trace.length) if self.resumes else Prefix(self.index + 1)


class Strategy(Protocol):
    def add(self, task: Task) -> None: ...

    def take(self) -> Task | None: ...

    def charge(self, task: Task, steps: int) -> None:
        """Told what a task has cost."""

    def __len__(self) -> int: ...


Weigh = Callable[[Turn], float]


@dataclass
class _Queue:
    tasks: list[tuple[int, int, Task]] = field(default_factory=list)
    spent: int = 0


class ByRisk:
    """Each turn gets a share of the work by its weight, so no loop can starve the rest."""

    _FIRST_COST = 2000

    def __init__(self, weigh: Weigh) -> None:
        self._weigh = weigh
        self._queues: dict[Turn, _Queue] = {}
        self._order: list[tuple[float, int, Turn]] = []
        self._serial = itertools.count()
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def add(self, task: Task) -> None:
        queue = self._queues.setdefault(task.turn, _Queue())
        if not queue.tasks:
            heapq.heappush(self._order, (self._due(task.turn), next(self._serial), task.turn))
        heapq.heappush(queue.tasks, (task.rank, next(self._serial), task))
        self._count += 1

    def take(self) -> Task | None:
        while self._order:
            due, _, turn = self._order[0]
            if (now := self._due(turn)) > due:
                heapq.heapreplace(self._order, (now, next(self._serial), turn))
                continue
            tasks = self._queues[turn].tasks
            if len(tasks) == 1:
                heapq.heappop(self._order)
            self._count -= 1
            return heapq.heappop(tasks)[2]
        return None

    def charge(self, task: Task, steps: int) -> None:
        self._queues[task.turn].spent += steps

    def _due(self, turn: Turn) -> float:
        return (self._queues[turn].spent + self._FIRST_COST) / self._weigh(turn)


class BreadthFirst:
    """In the order in which they were found. It is the baseline to measure against."""

    def __init__(self, weigh: Weigh) -> None:
        self._tasks: deque[Task] = deque()

    def __len__(self) -> int:
        return len(self._tasks)

    def add(self, task: Task) -> None:
        self._tasks.append(task)

    def take(self) -> Task | None:
        return self._tasks.popleft() if self._tasks else None

    def charge(self, task: Task, steps: int) -> None:
        """Cost does not change the order."""
