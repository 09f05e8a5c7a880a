"""The inputs that have each done something new, and which of them to work on next."""

import functools
import heapq
import itertools
import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rave.c.frontend.ir import Function
from rave.c.frontend.link import Linked
from rave.c.fuzz.structure import Structure
from rave.c.fuzz.wasm.probes import Probes
from rave.c.inputs.case import Case

QUANTUM = 8_000_000
"""The fuel of one turn."""
_SET = re.compile(rb"[^\0]")
_MOST_AHEAD = 300
_SHARE_OF_RECOUNTS = 0.2


def counters_in(coverage: bytes) -> list[int]:
    return [each.start() for each in _SET.finditer(coverage)]


@dataclass(eq=False)
class Entry:
    case: Case
    cost: int
    """The fuel of one run."""
    streams_used: int
    features: bytes = b""
    """The bits of the coverage that it was the first to have, until it is studied."""
    blocks: list[int] = field(default_factory=list)
    """The counters of those that it was the first to enter."""
    depth: int = 0
    """Of its stack."""
    nests: bool = False
    """Whether it recurses more than any before it."""
    is_sound: bool = False
    """Whether its run has ended with no fault, and has used no value that is not set."""
    spent: int = 0
    turns: int = 0
    is_solved: bool = False
    structures: dict[int, Structure] = field(default_factory=dict)
    """What is known of its texts, by their indices."""


class Frontier:
    """How much risk lies in the code behind a block that no run has entered."""

    def __init__(
        self, program: Linked, probes: Probes, risks: Callable[[Function], Sequence[float]]
    ) -> None:
        self.entered = bytearray(probes.counters)
        self._following: list[list[int]] = [[] for _ in range(probes.counters)]
        self._risks = [0.0] * probes.counters
        self._ahead: dict[int, float] = {}
        self._changes = 0
        firsts = probes.first_counter
        calls: list[tuple[int, int, int]] = []
        for module, name in program.functions:
            if (first := firsts.get(function := module.function(name))) is None:
                continue
            counters = {label: first + at for at, label in enumerate(function.blocks)}
            self._risks[first : first + len(counters)] = risks(function)
            for counter, block in enumerate(function.blocks.values(), first):
                for way, label in zip(probes.ways[block], block.successors, strict=True):
                    self._following[counter].append(way)
                    self._following[way] += [counters[label]] if way != counters[label] else []
                for call in block.instructions:
                    callee = program.resolve(module, call.callee) if call.callee else None
                    if callee and callee.name in callee.module.function_texts:
                        inner = firsts.get(callee.module.function(callee.name))
                        if inner is not None:
                            self._following[counter].append(inner)
                            calls.append((first, inner, counter))
        self.recursive = _in_cycles(calls)
        """The counters of the blocks with a call that can lead back to its own function."""

    def enter(self, counters: Sequence[int]) -> None:
        for counter in counters:
            self.entered[counter] = 1
        self._changes += len(counters)
        if self._changes > len(self._ahead) // 16:
            self._ahead, self._changes = {}, 0

    def beyond(self, counters: Sequence[int]) -> float:
        following = (each for counter in counters for each in self._following[counter])
        return sum(self.behind(each) for each in set(following) if not self.entered[each])

    def behind(self, counter: int) -> float:
        if counter not in self._ahead:
            found, seen = [counter], {counter}
            for each in itertools.islice(found, _MOST_AHEAD):  # grows as blocks are found
                for following in self._following[each]:
                    if following not in seen and not self.entered[following]:
                        seen.add(following)
                        found.append(following)
            self._ahead[counter] = sum(0.2 + self._risks[each] for each in found)
        return self._ahead[counter]


def _in_cycles(calls: Sequence[tuple[int, int, int]]) -> set[int]:
    """Each call is its function, its callee and its block."""
    callees: dict[int, set[int]] = defaultdict(set)
    for caller, callee, _ in calls:
        callees[caller].add(callee)

    @functools.cache
    def reached_from(start: int) -> set[int]:
        reached, new = set[int](), {start}
        while new:
            reached |= new
            new = set().union(*map(callees.__getitem__, new)) - reached
        return reached

    return {counter for caller, callee, counter in calls if caller in reached_from(callee)}


class Corpus:
    """Each entry gets a share of the fuel, so a small and fast one gets more runs.

    Most entries only enter known blocks a new number of times. Together they get a fixed share.
    """

    def __init__(self, frontier: Frontier) -> None:
        self.frontier = frontier
        self.entries: list[Entry] = []
        self.seen = self.seen_soundly = 0
        """The bits of coverage. A sound run is new even where an unsound one has been."""
        self._pioneers: list[tuple[float, int, Entry]] = []
        self._recounts: list[tuple[float, int, Entry]] = []
        self._owed_to_recounts = 0.0
        self._serial = itertools.count(0, -1)

    def add(self, entry: Entry, coverage: bytes) -> None:
        features, is_sound = int.from_bytes(coverage, "little"), coverage[0]
        seen = self.seen_soundly if is_sound else self.seen
        own = (features & ~seen | is_sound).to_bytes(len(coverage), "little")
        self.seen |= features
        self.seen_soundly |= features if is_sound else 0
        new, known = counters_in(own), seen.to_bytes(len(coverage), "little")
        entry.blocks = [each for each in new if each and not known[each]]
        entry.is_sound = bool(is_sound)
        entry.features = own if entry.blocks else b""
        entry.nests |= not self.frontier.recursive.isdisjoint(new)
        self.frontier.enter(entry.blocks)
        self.entries.append(entry)
        self._enqueue(entry)

    def take(self) -> Entry:
        is_owed = self._recounts and (self._owed_to_recounts > 0 or not self._pioneers)
        return heapq.heappop(self._recounts if is_owed else self._pioneers)[2]

    def put_back(self, entry: Entry, fuel: int, has_paid: bool) -> None:
        """After a turn, which has taken that much fuel."""
        entry.turns += 1
        entry.spent = (entry.spent + fuel) // (2 if has_paid else 1)
        self._owed_to_recounts += _SHARE_OF_RECOUNTS * fuel - (0 if _is_pioneer(entry) else fuel)
        self._enqueue(entry)

    def _enqueue(self, entry: Entry) -> None:
        weight = 1 + math.sqrt(self.frontier.beyond(entry.blocks)) / 2
        queue = self._pioneers if _is_pioneer(entry) else self._recounts
        heapq.heappush(queue, ((entry.spent + QUANTUM) / weight, next(self._serial), entry))


def _is_pioneer(entry: Entry) -> bool:
    return bool(entry.blocks) or (entry.nests and entry.turns < 2)
