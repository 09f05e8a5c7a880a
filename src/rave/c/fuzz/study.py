"""Before an entry of the corpus is worked on: make it small and plain, and learn its structure."""

import functools
import random
from collections.abc import Sequence

from rave.c.fuzz import simplifying, structure
from rave.c.fuzz.corpus import QUANTUM, Entry
from rave.c.fuzz.executor import LONGEST_MUTANT, MICROSECOND, Executor, fuel_for_mutants
from rave.c.fuzz.shrinking import Shrinker
from rave.c.fuzz.structure import Structure, Survey
from rave.c.fuzz.targets import Target, texts_to_change
from rave.c.fuzz.wasm.layout import Word
from rave.c.inputs.case import Case

_FEWEST_BYTES, _MOST_BYTES = 24, 150
"""Of one text, in an experiment."""
_TRIES_TO_SHRINK, _MOST_PREFIXES, _MOST_ROUNDS = 10, 48, 4
_FOR_A_BYTE = 8 * MICROSECOND
_PRESENT = bytes([0] + [255] * 255)
"""Turns the coverage of a run into any count of the blocks that it has entered."""


class Study:
    def __init__(self, executor: Executor, target: Target, chance: random.Random) -> None:
        self._executor, self._box = executor, executor.sandbox
        self._target, self._chance = target, chance
        self.spent = 0

    def of(self, entry: Entry) -> None:
        """It keeps the features that it was the first to have."""
        before = self._executor.spent
        if entry.cost < LONGEST_MUTANT:
            shrinker = Shrinker(
                self._target, functools.partial(self._keeps, entry), _TRIES_TO_SHRINK
            )
            entry.case = shrinker.shrunk(entry.case, entry.streams_used, 16)
            texts = texts_to_change(self._target, entry.case, entry.streams_used)
            texts.sort(key=lambda at: len(entry.case.texts[at]))
            if texts and len(entry.case.texts[texts[-1]]) > 1:
                self._of_text(entry, texts[-1])
        entry.features = b""
        self.spent += self._executor.spent - before

    def _keeps(self, entry: Entry, case: Case) -> bool:
        box = self._box
        self._executor.run(case, fuel_for_mutants(entry.cost))
        lost = int.from_bytes(entry.features, "little") & ~int.from_bytes(box.coverage, "little")
        if lost or box.fault:
            return False
        entry.cost, entry.streams_used = box[Word.COST], box[Word.STREAMS_USED]
        entry.depth = box.depth
        return True

    def _survey(self, entry: Entry, index: int, wanted: bytes) -> Survey:
        fuel = fuel_for_mutants(entry.cost)
        return functools.partial(self._executor.survey, entry.case, index, wanted=wanted, fuel=fuel)

    def _survey_of_blocks(self, entry: Entry, index: int) -> Survey:
        self._executor.run(entry.case, fuel_for_mutants(entry.cost))
        return self._survey(entry, index, self._box.coverage.translate(_PRESENT))

    def _of_text(self, entry: Entry, index: int) -> None:
        self._take_first(entry, index, simplifying.without_repeats(entry.case.texts[index]))
        most = min(_MOST_BYTES, 3 * QUANTUM // entry.cost)
        text = entry.case.texts[index]
        if most >= _FEWEST_BYTES:
            self._executor.charge(_FOR_A_BYTE * min(most, len(text)))
            survey = self._survey_of_blocks(entry, index)
            if self._target.is_text(entry.case, index):
                text = simplifying.as_text(text, most, survey)
            plain = simplifying.simplified(text, most, survey, self._chance)
            self._take_first(entry, index, [plain])
        text, count = entry.case.texts[index], min(most, _MOST_PREFIXES)
        ends = range(max(1, len(text) - count), len(text))
        self._take_first(entry, index, [text[:end] for end in ends])
        entry.structures[index] = Structure(entry.case.texts[index])
        for _ in range(_MOST_ROUNDS if most >= _FEWEST_BYTES else 0):
            learnt = self._learn(entry, index, most)
            if not learnt.lengths:
                return
            start, end = max(learnt.lengths, key=lambda each: (each.end, each.start))[2:]
            cuts = sorted({*range(start, end)[: count // 2], *range(start, end)[-count // 2 :]})
            if not self._take_first(entry, index, [learnt.replaced(at, end, b"") for at in cuts]):
                return
            entry.structures[index] = Structure(entry.case.texts[index])

    def _learn(self, entry: Entry, index: int, most: int) -> Structure:
        text, survey = entry.case.texts[index], self._survey_of_blocks(entry, index)
        self._executor.charge(_FOR_A_BYTE * min(most, len(text)))
        entry.structures[index] = structure.learn(text, most, survey, self._chance)
        return entry.structures[index]

    def _take_first(self, entry: Entry, index: int, texts: Sequence[bytes]) -> bool:
        """That of these which keeps the features, if any does."""
        runs = self._survey(entry, index, entry.features)(texts)
        for text, run in zip(texts, runs, strict=True):
            if not run.lost:
                entry.case, entry.cost = entry.case.with_text(index, text), run.cost
                return True
        return False
