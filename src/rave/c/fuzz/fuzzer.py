"""Coverage-guided fuzzing of one target. Its work is counted in fuel and its seed is fixed."""

import functools
import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from rave.c.frontend.ir import Function
from rave.c.frontend.link import Linked
from rave.c.fuzz import dictionary, nesting, operands, targets
from rave.c.fuzz.alarms import Alarms
from rave.c.fuzz.comparisons import Comparisons
from rave.c.fuzz.corpus import QUANTUM, Corpus, Entry, Frontier
from rave.c.fuzz.executor import (
    FOR_A_CALL,
    FOR_A_CASE,
    FOR_A_MUTANT,
    LONG_RUN,
    LONGEST_MUTANT,
    MICROSECOND,
    Executor,
    fuel_for_mutants,
)
from rave.c.fuzz.mutation import Mutator
from rave.c.fuzz.records import Splicer
from rave.c.fuzz.structure import Structure
from rave.c.fuzz.study import Study
from rave.c.fuzz.targets import Target
from rave.c.fuzz.wasm.layout import State, Word
from rave.c.inputs.case import Case
from rave.c.inputs.material import Material

Item = TypeVar("Item")
_FOR_A_TURN = 60 * MICROSECOND
_MOST_IN_BATCH, _MOST_REPLACEMENTS = 400, 300
_STARTS_FOR_A_SEED, _DEEP_STACK = 12, 4096
_SHARE_OF_RECORDS, _SHARE_OF_STUDY = 0.5, 0.25


class Fuzzer:
    def __init__(
        self, program: Linked, target: Target, risks: Callable[[Function], Sequence[float]]
    ) -> None:
        self.target, self.executor = target, Executor(program, target, self._consider)
        self._box, self._chance = self.executor.sandbox, random.Random(0)
        words = dictionary.of(program, self._box.probes)
        target.prepare(self._chance, words)
        self._keywords = [each for each in words.words if each.isalpha() and len(each) > 1]
        self._marks = [each for each in words.strings if len(each) <= 3 and each in words.words]
        self._mutator = Mutator(self._chance, words)
        self._splicer = Splicer(self._chance, self._mutator)
        self.corpus = Corpus(Frontier(program, self._box.probes, risks))
        self._comparisons = Comparisons(self.executor, self.corpus.frontier, self._chance)
        self._study = Study(self.executor, target, self._chance)
        self.alarms = Alarms(self.executor, target)
        self.last_progress = 0
        """How much fuel was spent by then."""
        self._nesting = 0
        """The fuel that has gone into looking for what nests."""

    @property
    def spent(self) -> int:
        return self.executor.spent

    @property
    def has_input(self) -> bool:
        entries = self.corpus.entries
        return bool(self.target.share_of_structure) or any(each.streams_used for each in entries)

    def texts(self, entry: Entry) -> list[int]:
        return targets.texts_to_change(self.target, entry.case, entry.streams_used)

    def _consider(self, case: Case, is_needed: bool = False) -> None:
        """The latest run was of this case, and did something new."""
        box = self._box
        self.executor.charge(_FOR_A_TURN + box.probes.counters * MICROSECOND // 100)
        self.alarms.note(case)
        if box[Word.STATE] == State.FAULTED and not is_needed:
            return
        entry = Entry(case, box[Word.COST], box[Word.STREAMS_USED], depth=box.depth)
        if box[Word.STATE] != State.TIMED_OUT and box.depth > box[Word.DEPTH_RECORD] * 3 // 2:
            entry.nests, box[Word.DEPTH_RECORD] = box.depth > _DEEP_STACK, box.depth
        self.corpus.add(entry, box.coverage)
        entry.is_sound &= box[Word.STATE] not in (State.FAULTED, State.TIMED_OUT)
        box.set_seen(self.corpus.seen, self.corpus.seen_soundly)
        if entry.blocks:
            self.last_progress = self.spent

    def start(self, material: Material, most_fuel: int) -> None:
        self._mutator.learn(material.words)
        first, *others = self.target.first_cases(material)
        self.executor.run(first)
        if self._box[Word.STATE] == State.TIMED_OUT and not first.calls:
            self.executor.run(first, min(LONG_RUN, most_fuel))
        self._consider(first, is_needed=True)
        for start in range(0, len(others), _MOST_IN_BATCH):
            self.executor.offer(others[start : start + _MOST_IN_BATCH], most_fuel - self.spent)
        self._try_seeds(material.seeds, most_fuel)

    def _try_seeds(self, seeds: Sequence[bytes], most_fuel: int) -> None:
        """In the places that lead to the most risk."""
        entries = [each for each in self.corpus.entries if self.texts(each)] if seeds else []
        entries.sort(key=lambda each: -self.corpus.frontier.beyond(each.blocks))
        for rank, entry in enumerate(entries[:_STARTS_FOR_A_SEED]):
            for index in self.texts(entry)[:2]:
                share = (most_fuel - self.spent) // max(2, _STARTS_FOR_A_SEED // 2 - rank)
                self.executor.offer_texts(entry.case, index, seeds, share, LONGEST_MUTANT)

    def work(self, fuel: int) -> None:
        """Until that much is spent, or there is an alarm."""
        until = self.spent + fuel
        while self.spent < until and not self.alarms.waiting:
            entry, before, progress = self.corpus.take(), self.spent, self.last_progress
            self._take_turn(entry)
            self.corpus.put_back(entry, self.spent - before, self.last_progress > progress)

    # One turn of one entry

    def _take_turn(self, entry: Entry) -> None:
        self.executor.charge(_FOR_A_TURN)
        if entry.features and self._study.spent < _SHARE_OF_STUDY * self.spent:
            self._study.of(entry)
            for learnt in entry.structures.values():
                self._splicer.remember(learnt)
        texts = self.texts(entry)
        for text in () if entry.turns else filter(None, map(entry.case.texts.__getitem__, texts)):
            self._mutator.remember(text)
        if not entry.turns & entry.turns + 1 and entry.turns != 1:  # the first, fourth, eighth
            self._replace_operands(entry, texts)
        elif entry.turns == 2 and entry.blocks and texts:
            self._try_extremes(entry, texts)
        elif entry.turns == 1 and entry.nests and texts and self._nesting < self.spent // 10:
            self._nest_deeper(entry, texts)
        elif not texts or self._chance.random() < self._share_of_structure(entry, texts):
            self._change_structure(entry)
        else:
            self._change_text(entry, texts)

    def _offer_texts(self, entry: Entry, index: int, texts: Sequence[bytes], turns: int) -> None:
        most_fuel = turns * max(QUANTUM, entry.cost)
        self.executor.offer_texts(entry.case, index, texts, most_fuel, fuel_for_mutants(entry.cost))

    def _share_of_structure(self, entry: Entry, texts: list[int]) -> float:
        """Less where the bytes have grown, since that is where its coverage has come from."""
        longest = max(len(entry.case.texts[index]) for index in texts)
        return self.target.share_of_structure / (1 if longest < 12 else 3)

    def _change_structure(self, entry: Entry) -> None:
        for_each = FOR_A_CASE + FOR_A_CALL * len(entry.case.calls)
        count = max(4, QUANTUM // (entry.cost + 2 * for_each))
        others = self._chance.choices(self.corpus.entries, k=count)
        self.executor.charge(for_each * count)
        cases = [self.target.mutant(entry.case, other.case) for other in others]
        self.executor.offer(cases, 4 * QUANTUM, fuel_for_mutants(entry.cost))

    def _change_text(self, entry: Entry, texts: list[int]) -> None:
        chance, all_texts = self._chance, entry.case.texts
        (index,) = chance.choices(texts, [2 + min(len(all_texts[each]), 40) for each in texts])
        count = min(max(4, QUANTUM // (entry.cost + FOR_A_MUTANT)), _MOST_IN_BATCH)
        learnt = self._structure(entry, index)
        mutants = self._splicer.insertions(learnt, count) if entry.turns % 8 == 5 else []
        if not mutants and chance.random() < _SHARE_OF_RECORDS:
            mutants = self._splicer.mutants(learnt, max(4, count // 2))
            self.executor.charge(2 * FOR_A_MUTANT * len(mutants))
        mutants = mutants or self._mutator.mutants(learnt.text, count)
        self._offer_texts(entry, index, mutants, 4)

    def _structure(self, entry: Entry, index: int) -> Structure:
        return entry.structures.get(index) or Structure(entry.case.texts[index])

    def _replace_operands(self, entry: Entry, texts: list[int]) -> None:
        case, fuel = entry.case, fuel_for_mutants(entry.cost)
        for index, learnt in entry.structures.items() if entry.turns in (0, 7) else ():
            case = case.with_text(index, learnt.coloured or learnt.text)
        for index in texts[-1:] if entry.turns in (3, 15, 63) else ():
            case = case.with_text(index, operands.with_room(case.texts[index]))
        self._box[Word.LOGS_TEXTS] = 1
        self.executor.run(case, fuel)
        self._box[Word.LOGS_TEXTS] = 0
        numbers, words = list(self._comparisons.numbers()), list(self._comparisons.texts())
        most = min(_MOST_REPLACEMENTS, max(16, 4 * QUANTUM // entry.cost))
        cases = (self.target.with_number(case, seen, wanted) for seen, wanted, _ in numbers)
        if changed := _some_of_each(cases, most // 4):
            self.executor.offer(changed, 4 * QUANTUM, fuel)
        for index in texts[-3:] if case.calls else texts[:4]:
            text, learnt = case.texts[index], self._structure(entry, index)
            replaced = [operands.with_text(text, *each) for each in words]
            replaced += (operands.with_number(text, *each) for each in numbers)
            replaced += (operands.with_length(learnt, seen, wanted) for seen, wanted, _ in numbers)
            self.executor.charge(3 * MICROSECOND * len(replaced))
            if mutants := _some_of_each(replaced, most):
                self.executor.offer_texts(case, index, mutants, 8 * max(QUANTUM, entry.cost), fuel)

    def _try_extremes(self, entry: Entry, texts: list[int]) -> None:
        for index in texts[-3:] if entry.case.calls else texts[:4]:
            learnt = self._structure(entry, index)
            longer = learnt.replaced(len(learnt.text), len(learnt.text), b"\1\1")
            extremes = [operands.with_edges(each) for each in (learnt.text, longer)]
            extremes += (operands.with_long_words(learnt), operands.with_more(learnt))
            extremes.append(operands.with_endings(learnt.text, self._marks))
            extremes.append(operands.with_other_keywords(learnt.text, self._keywords))
            self._offer_texts(entry, index, _some_of_each(extremes, 2 * _MOST_REPLACEMENTS), 4)

    def _nest_deeper(self, entry: Entry, texts: list[int]) -> None:
        def depth_with(index: int, text: bytes) -> int:
            self.executor.run(entry.case.with_text(index, text))
            return self._box.depth

        before = self.spent
        for index in texts[:2]:
            depth_of = functools.partial(depth_with, index)
            if deep := nesting.pumped(entry.case.texts[index], entry.depth, depth_of):
                self.executor.offer([entry.case.with_text(index, deep)], LONG_RUN, LONG_RUN // 4)
        self._nesting += self.spent - before


def _some_of_each(sources: Iterable[Iterator[Item]], most: int) -> list[Item]:
    """Taken in turns, without repeats."""
    turns = itertools.chain.from_iterable(itertools.zip_longest(*sources))
    return list(dict.fromkeys(itertools.islice((each for each in turns if each is not None), most)))
