"""What is fuzzed: a program with its arguments, or a harness. `sequences.py` has libraries."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from rave.c.frontend.link import Linked, Symbol
from rave.c.fuzz.dictionary import Dictionary, constant_text
from rave.c.fuzz.wasm.image import Start
from rave.c.inputs.case import STREAMS, Case
from rave.c.inputs.material import Material

_OPTION = re.compile(rb"--?[A-Za-z0-9][\w-]*=?")
_LETTER = re.compile(rb"([A-Za-z0-9])(:?)")
_OPERANDS = (b"a", b"a", b"b", b"1", b"-")
_MOST_ARGUMENTS, _MOST_FIRST_OPTIONS = 12, 40


class Target(Protocol):
    start: Start
    share_of_structure: float
    """Of the work, how much goes to `mutant` rather than to changing bytes."""

    def prepare(self, chance: random.Random, words: Dictionary) -> None:
        """Once the program is translated."""

    def script(self, case: Case) -> bytes: ...

    def first_cases(self, material: Material) -> Iterator[Case]: ...

    def data(self, case: Case) -> list[int]:
        """The indices of the texts that are worth changing, but for the streams."""

    def is_text(self, case: Case, index: int) -> bool:
        """Whether the code takes that one of its texts for characters."""

    def mutant(self, case: Case, other: Case) -> Case: ...

    def with_number(self, case: Case, seen: int, wanted: int) -> Iterator[Case]:
        """With the other operand of a comparison for a number that the caller passes."""

    def simpler(self, case: Case) -> Iterator[Case]:
        """Each lacks one argument or call."""


def texts_to_change(target: Target, case: Case, streams_used: int) -> list[int]:
    """Their indices. `streams_used` has a bit for each stream that the case's run has asked for."""
    return [*(at for at in range(STREAMS) if streams_used >> at & 1), *target.data(case)]


class Program:
    def __init__(self, program: Linked, entry: Symbol, is_harness: bool) -> None:
        self._program = program
        self.start = Start(f"__rave_run_{'fuzz_target' if is_harness else 'program'}", [entry])
        takes_arguments = not is_harness and entry.module.function(entry.name).parameters
        self.share_of_structure = 0.08 if takes_arguments else 0.0
        self._options: list[tuple[bytes, ...]] = []

    def prepare(self, chance: random.Random, words: Dictionary) -> None:
        self._chance, self._words = chance, words.words or [b"a"]
        self._reads_text = words.reads_text
        for letter, takes_value in _LETTER.findall(b"".join(self._getopt_strings())):
            self._options.append((b"-" + letter, b"1") if takes_value else (b"-" + letter,))
        self._options += ((each,) for each in words.strings if _OPTION.fullmatch(each))

    def _getopt_strings(self) -> Iterator[bytes]:
        for module, name in self._program.functions:
            for call in module.function(name).instructions:
                if "getopt" in call.callee and len(call.args) > 3:
                    yield constant_text(module, call.args[3]) or b""

    def script(self, case: Case) -> bytes:
        return b""

    def first_cases(self, material: Material) -> Iterator[Case]:
        yield Case()
        if self.share_of_structure:
            full = Case((b"a",) * STREAMS)
            yield from (full._replace(arguments=_OPERANDS[1:count]) for count in (2, 3, 4))
            for option in self._options[:_MOST_FIRST_OPTIONS]:
                yield full._replace(arguments=(*option, b"a"))
        yield from (case for case in material.corpus if not case.calls)

    def data(self, case: Case) -> list[int]:
        return list(range(STREAMS, STREAMS + len(case.arguments)))

    def is_text(self, case: Case, index: int) -> bool:
        return index >= STREAMS or self._reads_text

    def mutant(self, case: Case, other: Case) -> Case:
        chance, arguments = self._chance, list(case.arguments)
        at, kind = chance.randint(0, len(arguments)), chance.random()
        if kind < 0.15 or len(arguments) >= _MOST_ARGUMENTS:
            del arguments[at - 1 : at]
        elif kind < 0.3:
            arguments = list(other.arguments)
        elif kind < 0.65:
            arguments[at:at] = self._option()
        elif kind < 0.85:
            arguments.insert(at, chance.choice(_OPERANDS))
        else:
            arguments.insert(at, chance.choice((b"", b"--")) + chance.choice(self._words))
        return case._replace(arguments=tuple(arguments))

    def _option(self) -> Sequence[bytes]:
        if self._options and self._chance.random() < 0.8:
            return self._chance.choice(self._options)
        return (b"-%c" % self._chance.randrange(65, 123),)

    def with_number(self, case: Case, seen: int, wanted: int) -> Iterator[Case]:
        if (
            self.share_of_structure
            and seen == len(case.arguments) + 1
            and 0 < wanted <= _MOST_ARGUMENTS
        ):
            yield case._replace(arguments=(*case.arguments, *[b"1"] * wanted)[: wanted - 1])

    def simpler(self, case: Case) -> Iterator[Case]:
        for at in reversed(range(len(case.arguments))):
            yield case._replace(arguments=case.arguments[:at] + case.arguments[at + 1 :])
