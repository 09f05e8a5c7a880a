"""A library as a target: make up sequences of calls, and change them."""

import functools
import operator
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set

from rave.c.entries import parameters as p
from rave.c.entries.library import Operation
from rave.c.entries.script import ELEMENTS, MOST_CALLS, Scripts
from rave.c.fuzz.dictionary import Dictionary
from rave.c.fuzz.wasm.arithmetic import real_bits
from rave.c.fuzz.wasm.image import Start
from rave.c.inputs.case import STREAMS, Call, Case, replaced
from rave.c.inputs.material import Material

LARGEST_PLAIN_NUMBER = 4096
"""A sensible caller passes no count or index beyond this, nor one below zero."""
_PLAIN = (0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 8, 10, 16, 32, 64, 100, 255, 256, 1024)
_REALS = (0.0, 1.0, 0.5, -1.0, 0.1, 2.0, 10.0, 100.0)
_FIRST_TRIES, _MOST_EXAMPLES, _LONGEST_EXAMPLE, _MOST_COUNTED = 4, 200, 16, 3


class Library:
    def __init__(self, scripts: Scripts, wanted: Set[str]) -> None:
        """Other operations than the `wanted` ones only prepare objects for those."""
        self.scripts, self.wanted = scripts, wanted
        self.start = Start("__rave_run_calls", scripts.functions)
        self.share_of_structure = 0.5
        self._operations = list(scripts.operations.values())
        self._makers: dict[str, list[Operation]] = defaultdict(list)
        self._users: dict[str, list[Operation]] = defaultdict(list)
        for operation in self._operations:
            self._makers[operation.makes].append(operation)
            for needed in dict.fromkeys(operation.needs):
                self._users[needed].append(operation)
        self._script = scripts.of
        self._filled: set[tuple[Operation, int]] = set()

    def prepare(self, chance: random.Random, words: Dictionary) -> None:
        self._chance, self._words = chance, words.words or [b"a"]
        self._numbers, self._reads_text = words.numbers or [0], words.reads_text

    def script(self, case: Case) -> bytes:
        return self._script(case.calls).whole

    def first_cases(self, material: Material) -> Iterator[Case]:
        empty = Case((b"a",) * STREAMS)
        for turn in range(_FIRST_TRIES):
            for operation in self._operations:
                if not turn or operation.choices:
                    yield empty._replace(calls=self._with(operation, (), is_plain=not turn))
        known = self.scripts.operations
        shown = (tuple(filter(known.__contains__, names)) for names in material.examples)
        for names in list(dict.fromkeys(each for each in shown if len(each) > 1))[:_MOST_EXAMPLES]:
            calls: tuple[Call, ...] = ()
            for name in names[:_LONGEST_EXAMPLE]:
                calls = calls if known[name].is_finaliser else self._with(known[name], calls, True)
            yield empty._replace(calls=calls)
        yield from (
            case
            for case in material.corpus
            if case.calls and all(map(self.scripts.fits, case.calls))
        )

    def data(self, case: Case) -> list[int]:
        made, operations = self._script(case.calls).made, self.scripts.operations
        texts = (
            position in made and not choice.is_path
            for position, call in enumerate(case.calls)
            for choice in operations[call.operation].choices
            if isinstance(choice, p.Bytes)
        )
        return [index for index, is_data in enumerate(texts, STREAMS) if is_data]

    def is_text(self, case: Case, index: int) -> bool:
        choices = (
            e for call in case.calls for e in self.scripts.operations[call.operation].choices
        )
        passed = [each.is_text for each in choices if isinstance(each, p.Bytes)]
        return passed[index - STREAMS] if index >= STREAMS else self._reads_text

    # Making calls

    def _with(
        self, operation: Operation, calls: tuple[Call, ...], is_plain: bool = False, depth: int = 0
    ) -> tuple[Call, ...]:
        """`calls`, then those that make the objects which it still lacks, and then its own."""
        held = [each.type for each in self._script(calls).held] if operation.needs else []
        for needed in operation.needs:
            if needed in held:
                held.remove(needed)
                continue
            makers = self._makers[needed]
            direct = [each for each in makers if not each.needs] or makers[:1]
            maker = self._chance.choice(
                direct if depth > 1 or self._chance.random() < 0.7 else makers
            )
            calls = self._with(maker, calls, is_plain, depth + 1)
        values = (self._value(each, calls, is_plain) for each in operation.choices)
        return (*calls, Call(operation.name, tuple(values)))

    def _value(self, choice: p.Choice, calls: Sequence[Call], is_plain: bool) -> int | bytes:
        chance = self._chance
        if isinstance(choice, p.Number):
            return self._number(choice) if not is_plain or choice.allowed or choice.is_real else 1
        if isinstance(choice, p.Element):
            return self._element(calls)
        if not isinstance(choice, p.Bytes):
            return int(chance.random() < 0.15)
        kind = chance.random()
        if is_plain or choice.is_path:
            return b"a"
        passed = [each for call in calls for each in call.values if isinstance(each, bytes)]
        if passed and kind < 0.4:
            text = chance.choice(passed)
            return text if kind < 0.25 else text[:-1] + bytes([chance.randrange(97, 101)])
        return (
            chance.choice(self._words)
            if kind < 0.7
            else chance.randbytes(chance.choice(_PLAIN[2:-3]))
        )

    def _element(self, calls: Sequence[Call]) -> int:
        """Often one that a container may hold already."""
        if calls and self._chance.random() < 0.5:
            call = self._chance.choice(calls)
            choices = self.scripts.operations[call.operation].choices
            for choice, value in zip(choices, call.values, strict=True):
                if isinstance(choice, p.Element) and isinstance(value, int):
                    return value
        return self._chance.randrange(ELEMENTS)

    def _number(self, choice: p.Number, before: int = 0) -> int:
        chance, kind = self._chance, self._chance.random()
        if choice.is_real:
            return real_bits(chance.choice(_REALS))
        if choice.allowed and choice.is_bits and kind < 0.15:
            return functools.reduce(operator.or_, choice.allowed)
        if choice.allowed:
            return chance.choice(choice.allowed) ^ (before if choice.is_bits and kind < 0.8 else 0)
        if choice.is_bits and kind < 0.1:
            half = 1 << choice.bits - 1
            number = chance.choice((-1, -2, half, half - 1, half >> 1))
        elif choice.is_bits and kind < 0.85:
            shift, width = chance.randrange(choice.bits), chance.choice((1, 1, 2, 3, 4, 8, 64))
            number = before ^ (chance.getrandbits(width) or 1) << shift * (width < 64)
        elif kind < 0.2:
            number = min(max(0, before + chance.choice((-1, 1))), LARGEST_PLAIN_NUMBER)
        else:
            number = chance.choice(self._numbers) if kind < 0.3 else chance.choice(_PLAIN)
            number = number if is_plain(choice, number) else 1
        return _signed(number, choice.bits)

    # Changing them

    def mutant(self, case: Case, other: Case) -> Case:
        chance, calls = self._chance, case.calls
        kind, at = chance.random(), chance.randrange(len(calls))
        if self.scripts.operations[calls[-1].operation].is_finaliser and kind < 0.4:
            calls = (*self._extended(calls[:-1]), calls[-1])
        elif kind < 0.3:
            calls = self._extended(calls)
        elif kind < 0.4:
            calls = (*self._extended(calls[:at]), *calls[at:])
        elif kind < 0.5:
            calls = (*calls[:at], *self._repeated(calls, at), *calls[at:])
        elif kind < 0.55:
            calls = calls[:at] + calls[at + 1 :] or calls
        elif kind < 0.62:
            calls = calls[: at + 1] + other.calls[chance.randrange(len(other.calls)) :]
        else:
            calls = self._with_other_value(case).calls
        changed = case._replace(calls=calls[:MOST_CALLS])
        return self.mutant(changed, other) if chance.random() < 0.3 else changed

    def _extended(self, calls: tuple[Call, ...]) -> tuple[Call, ...]:
        chance, held = self._chance, self._script(calls).held
        users = self._users[chance.choice(held).type] if held and chance.random() < 0.92 else []
        return self._with(chance.choice(users or self._operations), calls)

    def _repeated(self, calls: tuple[Call, ...], at: int) -> list[Call]:
        """Enough turns to fill a container, each with some values of its own."""
        chance, operation = self._chance, self.scripts.operations[calls[at].operation]
        count = chance.choice((1, 1, 2, 3, 4, 7, 8, 15, 16, 33)) if operation.needs else 1
        are_kept = [
            isinstance(each, p.Object) or chance.random() < 0.3 for each in operation.choices
        ]
        turns = []
        for _ in range(count):
            values = zip(operation.choices, calls[at].values, are_kept, strict=True)
            fresh = (
                old if is_kept else self._value(each, calls, False) for each, old, is_kept in values
            )
            turns.append(Call(operation.name, tuple(fresh)))
        return turns

    def _with_other_value(self, case: Case) -> Case:
        open_calls = [at for at, call in enumerate(case.calls) if call.values]
        if not open_calls:
            return case._replace(calls=self._extended(case.calls))
        at = self._chance.choice((*open_calls, open_calls[-1]))
        call = case.calls[at]
        choices = self.scripts.operations[call.operation].choices
        numbers = [index for index, each in enumerate(choices) if isinstance(each, p.Number)]
        index = self._chance.choice([*numbers * 4, *range(len(choices))])
        choice, before = choices[index], call.values[index]
        if isinstance(choice, p.Number) and isinstance(before, int):
            return case.with_value(at, index, self._number(choice, before))
        return case.with_value(at, index, self._value(choice, case.calls, False))

    def numbers(self, case: Case) -> Iterator[tuple[int, int, p.Number, int]]:
        """Each that is passed: the position of its call, its index there, its kind, its value."""
        for _, position, index in self._script(case.calls).numbers:
            call = case.calls[position]
            choice, value = (
                self.scripts.operations[call.operation].choices[index],
                call.values[index],
            )
            assert isinstance(choice, p.Number) and isinstance(value, int)
            yield position, index, choice, value

    def with_number(self, case: Case, seen: int, wanted: int) -> Iterator[Case]:
        for position, index, choice, value in self.numbers(case):
            if value == seen and is_plain(choice, wanted):
                yield case.with_value(position, index, _signed(wanted, choice.bits))
            elif choice.is_bits and not choice.allowed and 0 <= seen < 256 and 0 <= wanted < 256:
                width = max(seen, wanted).bit_length()
                for shift in range(choice.bits - width + 1):
                    if value >> shift & (1 << width) - 1 == seen:
                        changed = _signed(value ^ (seen ^ wanted) << shift, choice.bits)
                        yield case.with_value(position, index, changed)
        yield from self._with_more_turns(case, seen, wanted)

    def _with_more_turns(self, case: Case, seen: int, wanted: int) -> Iterator[Case]:
        """The number may count the calls of one function, as the size of a container does."""
        *earlier, last = case.calls
        if not 0 <= seen < wanted < MOST_CALLS - len(earlier):
            return
        counts = Counter(call.operation for call in earlier)
        kinds = self.scripts.operations[last.operation].needs[:1]
        users = [each for kind in kinds for each in self._users[kind]]
        fitting = [each for each in users if counts[each.name] == seen and not each.is_finaliser]
        for operation in self._chance.sample(fitting, min(len(fitting), _MOST_COUNTED)):
            *first, again = self._with(operation, tuple(earlier), is_plain=True)
            full = (*first, *[again] * (wanted - seen))
            yield case._replace(calls=(*full, last)[:MOST_CALLS])
            if operation.name == last.operation and (operation, wanted) not in self._filled:
                self._filled.add((operation, wanted))
                for user in users * 2:  # a container that is just full is a case for each
                    yield case._replace(calls=self._with(user, full)[:MOST_CALLS])

    def simpler(self, case: Case) -> Iterator[Case]:
        calls = case.calls
        if len(made := self._script(calls).made) < len(calls) and made:
            yield case._replace(calls=tuple(calls[at] for at in made))
        for at in reversed(range(len(calls))) if len(calls) > 1 else ():
            yield case._replace(calls=calls[:at] + calls[at + 1 :])
            if at and (joined := _joined(calls[at - 1], calls[at])):
                yield case._replace(calls=(*calls[: at - 1], joined, *calls[at + 1 :]))


def _joined(first: Call, second: Call) -> Call | None:
    """One call with the bytes of two, for a function that is fed a stream in pieces."""
    places = [at for at, value in enumerate(first.values) if isinstance(value, bytes)]
    if first.operation != second.operation or len(places) != 1:
        return None
    head, tail = first.values[places[0]], second.values[places[0]]
    assert isinstance(head, bytes) and isinstance(tail, bytes)
    return Call(first.operation, replaced(first.values, places[0], head + tail))


def is_plain(choice: p.Number, number: int) -> bool:
    """Whether a sensible caller could pass it."""
    if choice.is_real or choice.allowed:
        return number in choice.allowed
    return choice.is_bits or 0 <= number <= min(LARGEST_PLAIN_NUMBER, 2 ** (choice.bits - 1) - 1)


def _signed(number: int, bits: int) -> int:
    return (number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)
