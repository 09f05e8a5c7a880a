"""Coverage-guided fuzzing of one target. Its work is counted in fuel and its seed is fixed."""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from rave.c.frontend.ir import Function
from rave.c.frontend.link import Linked
from rave.c.fuzz import dictionary, nesting, operands, sandbox
from rave.c.fuzz.corpus import QUANTUM, Corpus, Entry, Frontier, counters_in
from rave.c.fuzz.mutation import Mutator
from rave.c.fuzz.sandbox import MAX_RECORD_BYTES, WHOLE, Alarm, Sandbox
from rave.c.fuzz.shrinking import Shrinker
from rave.c.fuzz.targets import Target
from rave.c.fuzz.wasm.image import Image
from rave.c.fuzz.wasm.layout import State, Word
from rave.c.inputs.case import STREAMS, Case
from rave.c.inputs.material import Material

Item = TypeVar("Item")
FUEL_PER_SECOND = 4_500_000_000
"""What one core of a common machine gets through. Python's own work is charged at this rate."""
_MICROSECOND = FUEL_PER_SECOND // 10**6
_FOR_A_MUTANT, _FOR_A_CASE, _FOR_A_CALL = 3 * _MICROSECOND, 15 * _MICROSECOND, 8 * _MICROSECOND
_FOR_A_TURN, _FOR_AN_INSTRUCTION = 60 * _MICROSECOND, 30 * _MICROSECOND
_USUAL_RUN, _LONGEST_MUTANT, _LONG_RUN = 2_000_000, 40_000_000, 1_500_000_000
_MOST_IN_BATCH, _MOST_REPLACEMENTS = 400, 300
_MOST_COMPARISONS, _MOST_OLD_COMPARISONS = 24, 8
_TRIES_TO_TRIM, _TRIES_TO_SHRINK = 10, 300
_STARTS_FOR_A_SEED, _DEEP_STACK = 12, 4096


class Fuzzer:
    def __init__(
        self, program: Linked, target: Target, risks: Callable[[Function], Sequence[float]]
    ) -> None:
        image = Image(program, target.start)
        self.target, self.sandbox = target, Sandbox(image)
        self._charge(_FOR_AN_INSTRUCTION * image.instructions)
        self._chance = random.Random(0)
        words = dictionary.of(program, image.probes)
        self._mutator = Mutator(self._chance, words)
        self.corpus = Corpus(Frontier(program, image.probes, risks))
        target.prepare(self._chance, words, image.probes, self.corpus.frontier)
        self.alarms: list[tuple[Alarm, Case]] = []
        """Those that wait for a replay."""
        self.last_progress = 0
        self.obstacles: Counter[int] = Counter()
        """The sites at which runs with new coverage were given up."""
        self._comparisons: dict[int, list[int]] = defaultdict(list)
        for index, comparison in enumerate(image.probes.comparisons):
            self._comparisons[comparison.counter].append(index)
        self._nesting = 0
        """The fuel that has gone into looking for what nests."""
        self._tries: Counter[object] = Counter()

    @property
    def spent(self) -> int:
        return self.sandbox[Word.SPENT]

    @property
    def has_input(self) -> bool:
        cases = self.corpus.entries
        return bool(self.target.share_of_structure) or any(each.streams_used for each in cases)

    def _charge(self, fuel: int) -> None:
        self.sandbox[Word.SPENT] += fuel

    # Running

    def _record(self, case: Case) -> bytes:
        self._charge(_FOR_A_CASE + _FOR_A_CALL * len(case.calls))
        texts = case.texts
        whole = sandbox.record([*texts[:STREAMS], self.target.script(case), *texts[STREAMS:]])
        return whole if len(whole) <= MAX_RECORD_BYTES else self._record(Case())

    def run(self, case: Case, fuel: int = _LONGEST_MUTANT) -> None:
        """Once, for its results in the sandbox."""
        self.sandbox[Word.FUEL_OF_RUN] = fuel
        self.sandbox.run_one(self._record(case))

    def offer(self, cases: Sequence[Case], most_fuel: int, fuel: int = _LONGEST_MUTANT) -> None:
        """Keep those that do something new."""
        self.sandbox[Word.FUEL_OF_RUN] = fuel
        for index in self.sandbox.run(list(map(self._record, cases)), WHOLE, most_fuel):
            self._consider(cases[index])

    def _offer_texts(self, entry: Entry, index: int, texts: Sequence[bytes], most: int) -> None:
        self.sandbox[Word.FUEL_OF_RUN] = _fuel_for_mutants(entry)
        self._charge(_FOR_A_MUTANT * len(texts))
        self.sandbox.load(self._record(entry.case))
        for at in self.sandbox.run(texts, index + (index >= STREAMS), most):
            self._consider(entry.case.with_text(index, texts[at]))

    def _consider(self, case: Case, is_needed: bool = False) -> None:
        """The latest run was of this case, and did something new."""
        box = self.sandbox
        self._charge(_FOR_A_TURN + box.probes.counters * _MICROSECOND // 100)
        for alarm in filter(None, (box.noticed, box.fault)):
            box.set_known(alarm)
            self.alarms.append((alarm, case))
        if box[Word.STATE] == State.FAULTED and not is_needed:
            return
        entry = Entry(case, box[Word.COST], box[Word.STREAMS_USED], depth=box.depth)
        if box[Word.STATE] != State.TIMED_OUT and box.depth > box[Word.DEPTH_RECORD] * 3 // 2:
            entry.nests, box[Word.DEPTH_RECORD] = box.depth > _DEEP_STACK, box.depth
        self.corpus.add(entry, box.coverage)
        box.set_seen(self.corpus.seen)
        if entry.blocks:
            self.last_progress = self.spent
            if box[Word.STATE] == State.GIVEN_UP and box[Word.SITE]:
                self.obstacles[box[Word.SITE]] += 1

    def start(self, material: Material, most_fuel: int) -> None:
        self._mutator.learn(material.words)
        first, *others = self.target.first_cases(material)
        self.run(first)
        if self.sandbox[Word.STATE] == State.TIMED_OUT and not first.calls:
            self.run(first, min(_LONG_RUN, most_fuel))
        self._consider(first, is_needed=True)
        for start in range(0, len(others), _MOST_IN_BATCH):
            self.offer(others[start : start + _MOST_IN_BATCH], most_fuel - self.spent)
        self._try_seeds(material.seeds, most_fuel)

    def _try_seeds(self, seeds: Sequence[bytes], most_fuel: int) -> None:
        """In the places that lead to the most risk."""
        entries = [each for each in self.corpus.entries if self.texts(each)] if seeds else []
        entries.sort(key=lambda each: -self.corpus.frontier.beyond(each.blocks))
        for rank, entry in enumerate(entries[:_STARTS_FOR_A_SEED]):
            for index in self.texts(entry)[:2]:
                share = (most_fuel - self.spent) // max(2, _STARTS_FOR_A_SEED // 2 - rank)
                self._offer_texts(entry, index, seeds, share)

    def work(self, fuel: int) -> None:
        """Until that much is spent, or there is an alarm."""
        until = self.spent + fuel
        while self.spent < until and not self.alarms:
            entry, before, progress = self.corpus.take(), self.spent, self.last_progress
            self._take_turn(entry)
            entry.turns += 1
            entry.spent += self.spent - before
            entry.spent //= 1 + (self.last_progress > progress)
            self.corpus.put_back(entry)

    # One turn of one entry

    def texts(self, entry: Entry) -> list[int]:
        """The indices of those that are worth changing."""
        streams = [at for at in range(STREAMS) if entry.streams_used >> at & 1]
        return [*streams, *self.target.data(entry.case)]

    def _take_turn(self, entry: Entry) -> None:
        self._charge(_FOR_A_TURN)
        chance = self._chance
        if not entry.turns:
            self._trim(entry)
            for text in filter(None, map(entry.case.texts.__getitem__, self.texts(entry))):
                self._mutator.remember(text)
        texts = self.texts(entry)
        if not entry.turns & entry.turns + 1 and entry.turns != 1:  # the first, fourth, eighth
            self._replace_operands(entry, texts)
        elif entry.turns == 1 and entry.nests and texts and self._nesting < self.spent // 10:
            self._nest_deeper(entry, texts)
        elif not texts or chance.random() < self._share_of_structure(entry, texts):
            count = QUANTUM // (
                entry.cost + 2 * _FOR_A_CASE + 2 * _FOR_A_CALL * len(entry.case.calls)
            )
            others = chance.choices(self.corpus.entries, k=max(4, count))
            cases = [self.target.mutant(entry.case, other.case) for other in others]
            self._charge((_FOR_A_CASE + _FOR_A_CALL * len(entry.case.calls)) * len(cases))
            self.offer(cases, 4 * QUANTUM, _fuel_for_mutants(entry))
        else:
            count = min(max(4, QUANTUM // (entry.cost + _FOR_A_MUTANT)), _MOST_IN_BATCH)
            has_streams = entry.streams_used and not entry.case.calls and chance.random() < 0.8
            index = chance.choice(
                [each for each in texts if each < STREAMS] if has_streams else texts
            )
            mutants = self._mutator.mutants(entry.case.texts[index], count)
            self._offer_texts(entry, index, mutants, 4 * max(QUANTUM, entry.cost))

    def _share_of_structure(self, entry: Entry, texts: list[int]) -> float:
        """Less where the bytes have grown, since that is where its coverage has come from."""
        longest = max(len(entry.case.texts[index]) for index in texts)
        return self.target.share_of_structure / (1 if longest < 12 else 3)

    def _trim(self, entry: Entry) -> None:
        features, entry.features = entry.features, 0
        box = self.sandbox

        def keeps(case: Case) -> bool:
            self.run(case, _fuel_for_mutants(entry))
            is_kept = not features & ~int.from_bytes(box.coverage, "little") and not box.fault
            if is_kept:
                entry.cost, entry.streams_used = box[Word.COST], box[Word.STREAMS_USED]
                entry.depth = box.depth
            return is_kept

        if entry.blocks and entry.cost < _LONGEST_MUTANT:
            shrinker = Shrinker(self.target, keeps, _TRIES_TO_TRIM)
            entry.case = shrinker.shrunk(entry.case, self.target_texts(entry.streams_used), 16)

    def target_texts(self, streams_used: int) -> Callable[[Case], list[int]]:
        return lambda case: self.texts(Entry(case, 0, streams_used))

    def _replace_operands(self, entry: Entry, texts: list[int]) -> None:
        box = self.sandbox
        box[Word.LOGS_TEXTS] = 1
        self.run(entry.case, _fuel_for_mutants(entry))
        box[Word.LOGS_TEXTS] = 0
        numbers, words = list(self._numbers_to_try()), list(self._words_to_try())
        most = min(_MOST_REPLACEMENTS, max(16, 4 * QUANTUM // entry.cost))
        cases = (self.target.with_number(entry.case, seen, wanted) for seen, wanted, _ in numbers)
        if changed := _some_of_each(cases, most // 4):
            self.offer(changed, 4 * QUANTUM, _fuel_for_mutants(entry))
        for index in texts[-3:] if entry.case.calls else texts[:4]:
            text = entry.case.texts[index]
            replaced = [operands.with_text(text, *each) for each in words]
            replaced += (operands.with_number(text, *each) for each in numbers)
            if entry.blocks and not entry.turns:
                replaced += (operands.with_edges(text), operands.with_long_words(text))
            self._charge(4 * _MICROSECOND * len(replaced))
            if mutants := _some_of_each(replaced, most):
                self._offer_texts(entry, index, mutants, 8 * max(QUANTUM, entry.cost))

    def _numbers_to_try(self) -> Iterator[tuple[int, int, int]]:
        """Each as what was seen, what is wanted, and the bits of both."""
        probes, entered = self.sandbox.probes, self.corpus.frontier.entered
        counters = counters_in(self.sandbox.coverage)
        made = [index for each in counters for index in self._comparisons.get(each, ())]
        self._charge(len(counters) * _MICROSECOND)
        is_open = {
            i: not all(entered[each] for each in probes.comparisons[i].targets) for i in made
        }
        self._chance.shuffle(made)
        made.sort(key=self._tries.__getitem__)
        chosen = [index for index in made if is_open[index]][:_MOST_COMPARISONS]
        chosen += [index for index in made if not is_open[index]][:_MOST_OLD_COMPARISONS]
        for index in chosen:
            self._tries[index] += 1
            test, _, targets = probes.comparisons[index]
            logged, bits = self.sandbox.operands(index), test.types[0].bits
            if test.op == "switch":
                cases = [
                    (entered[to], v)
                    for to, v in zip(targets, test.args, strict=True)
                    if isinstance(v, int)
                ]
                self._chance.shuffle(cases)
                cases.sort(key=lambda each: each[0])
                yield from ((logged[0], value, bits) for _, value in cases[:12])
                continue
            a, b = (
                arg if isinstance(arg, int) else seen
                for arg, seen in zip(test.args, logged, strict=True)
            )
            for seen, wanted, operand in ((a, b, test.args[0]), (b, a, test.args[1])):
                nearby = (0,) if test.detail in ("eq", "ne") and a != b else (0, 1, -1)
                if isinstance(operand, str):
                    yield from ((seen, wanted + d, bits) for d in nearby if wanted + d != seen)

    def _words_to_try(self) -> Iterator[tuple[bytes, bytes]]:
        pairs = list(dict.fromkeys(self.sandbox.compared_texts()))
        self._charge(3 * _MICROSECOND * len(pairs))
        pairs.sort(
            key=lambda pair: (
                max(map(self._tries.__getitem__, pair)) + sum(map(self._tries.__getitem__, pair))
            )
        )
        for a, b in itertools.islice(
            (pair for pair in pairs if pair[0] != pair[1]), _MOST_COMPARISONS
        ):
            self._tries.update((a, b))
            yield from ((a, b), (b, a))

    def _nest_deeper(self, entry: Entry, texts: list[int]) -> None:
        def depth_with(index: int, text: bytes) -> int:
            self.run(entry.case.with_text(index, text))
            return self.sandbox.depth

        before = self.spent
        for index in texts[:2]:
            if deep := nesting.pumped(
                entry.case.texts[index], entry.depth, lambda t, i=index: depth_with(i, t)
            ):
                self.offer([entry.case.with_text(index, deep)], _LONG_RUN, _LONG_RUN // 4)
        self._nesting += self.spent - before

    # For whoever replays the alarms

    def raises(self, alarm: Alarm, case: Case, fuel: int) -> bool:
        box = self.sandbox
        box.set_known(alarm, False)
        self.run(case, fuel)
        box.set_known(alarm)
        if alarm.is_fatal:
            return box.fault == alarm
        while (noticed := box.noticed) and noticed != alarm:  # it hides those before it
            self.alarms.append((noticed, case))
            box.set_known(noticed)
            box.set_known(alarm, False)
            self.run(case, fuel)
            box.set_known(alarm)
        return noticed == alarm

    def shrunk(self, alarm: Alarm, case: Case) -> Case | None:
        """None if the alarm does not repeat. Afterwards the sandbox has the results of its run."""
        if not self.raises(alarm, case, _LONG_RUN if alarm.is_fatal else _LONGEST_MUTANT):
            return None
        cost, used = self.sandbox[Word.COST], self.sandbox[Word.STREAMS_USED]
        streams = (text if used >> at & 1 else b"" for at, text in enumerate(case.streams))
        case = case._replace(streams=tuple(streams))
        tries = min(_TRIES_TO_SHRINK // (1 if alarm.is_fatal else 5), 10 * QUANTUM // cost)
        shrinker = Shrinker(self.target, lambda each: self.raises(alarm, each, 2 * cost), tries)
        smaller = shrinker.shrunk(case, self.target_texts(used), 1)
        return smaller if not tries or self.raises(alarm, smaller, 2 * cost) else None


def _fuel_for_mutants(entry: Entry) -> int:
    return min(_USUAL_RUN + 6 * entry.cost, _LONGEST_MUTANT)


def _some_of_each(sources: Iterable[Iterator[Item]], most: int) -> list[Item]:
    """Taken in turns, without repeats."""
    turns = itertools.chain.from_iterable(itertools.zip_longest(*sources))
    return list(dict.fromkeys(itertools.islice((each for each in turns if each is not None), most)))
