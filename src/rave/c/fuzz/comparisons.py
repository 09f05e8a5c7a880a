"""Which of the comparisons that a run has made are worth passing the other way, and with what."""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rave.c.fuzz.corpus import Frontier, counters_in
from rave.c.fuzz.executor import MICROSECOND, Executor

_MOST_OPEN, _MOST_OLD, _MOST_CASES = 24, 8, 12


class Swap(NamedTuple):
    seen: int
    wanted: int
    bits: int


class Comparisons:
    """Those that have had the fewest tries come first."""

    def __init__(self, executor: Executor, frontier: Frontier, chance: random.Random) -> None:
        self._executor, self._box = executor, executor.sandbox
        self._entered, self._chance = frontier.entered, chance
        self._by_counter: dict[int, list[int]] = defaultdict(list)
        for index, comparison in enumerate(self._box.probes.comparisons):
            self._by_counter[comparison.counter].append(index)
        self._tries: Counter[int | bytes] = Counter()

    def numbers(self) -> Iterator[Swap]:
        comparisons, counters = self._box.probes.comparisons, counters_in(self._box.coverage)
        made = [index for each in counters for index in self._by_counter.get(each, ())]
        self._executor.charge(len(counters) * MICROSECOND)
        is_old = {i: all(map(self._entered.__getitem__, comparisons[i].targets)) for i in made}
        self._chance.shuffle(made)
        made.sort(key=self._tries.__getitem__)
        chosen = [index for index in made if not is_old[index]][:_MOST_OPEN]
        for index in chosen + [index for index in made if is_old[index]][:_MOST_OLD]:
            self._tries[index] += 1
            yield from self._swaps(index)

    def _swaps(self, index: int) -> Iterator[Swap]:
        test, _, targets = self._box.probes.comparisons[index]
        logged, bits = self._box.operands(index), test.types[0].bits
        if test.op == "switch":
            ways = zip(targets, test.args, strict=True)
            cases = [(self._entered[to], value) for to, value in ways if isinstance(value, int)]
            self._chance.shuffle(cases)
            cases.sort(key=lambda each: each[0])
            yield from (Swap(logged[0], value, bits) for _, value in cases[:_MOST_CASES])
            return
        operands = zip(test.args, logged, strict=True)
        a, b = (arg if isinstance(arg, int) else seen for arg, seen in operands)
        nearby = (0,) if test.detail in ("eq", "ne") and a != b else (0, 1, -1)
        for seen, wanted, operand in ((a, b, test.args[0]), (b, a, test.args[1])):
            if isinstance(operand, str):
                yield from (Swap(seen, wanted + d, bits) for d in nearby if wanted + d != seen)

    def texts(self) -> Iterator[tuple[bytes, bytes]]:
        """Each as what was seen and what is wanted."""
        pairs, tries = list(dict.fromkeys(self._box.compared_texts())), self._tries
        self._executor.charge(3 * MICROSECOND * len(pairs))
        pairs.sort(key=lambda pair: max(tries[each] for each in pair) + sum(tries[e] for e in pair))
        for a, b in itertools.islice((each for each in pairs if each[0] != each[1]), _MOST_OPEN):
            tries.update((a, b))
            yield from ((a, b), (b, a))
