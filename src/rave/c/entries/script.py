"""Calls as the numbers that libc/models/caller.c carries out, in both engines.

The rules of a sensible caller are kept here. It passes only objects that the library has made for
it. One that it has handed over to another is no longer its own, and one that came from another,
such as an iterator, is stale once that one has changed. A finaliser is its last call.
"""

import functools
import struct
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from rave.c.entries import parameters as p
from rave.c.entries.library import Operation
from rave.c.entries.parameters import Extent, Parameter
from rave.c.frontend.link import Symbol
from rave.c.inputs.case import Call

MOST_CALLS, ELEMENTS = 80, 16
_END, _NO_CALL = struct.pack("<q", -1), -2
_KEPT = 20_000
_ELEMENT_BYTES, _OPEN_BYTES, _RESULT_BYTES = 64, 4096, 512


class _Kind(IntEnum):
    """As in caller.c."""

    NUMBER = 0
    BUFFER = 1
    TEXT = 2
    OPEN_BUFFER = 3
    LENGTH = 4
    BUFFER_END = 5
    SPACE = 6
    OBJECT = 7
    UNSET = 8
    ZEROED = 9
    RESULT = 10
    ELEMENT = 11
    CALLBACK = 12
    STREAM = 13
    SOCKET = 14
    RECORD = 15


class Held(NamedTuple):
    """An object that the caller may pass."""

    slot: int
    type: str
    is_lent: bool
    sources: frozenset[int]


class Script(NamedTuple):
    """That of some calls. It is built one call at a time, so that mutants share their start."""

    packed: bytes = b""
    made: tuple[int, ...] = ()
    """The positions of the calls that the rules allow."""
    numbers: tuple[tuple[int, int, int], ...] = ()
    """Each that is chosen: its word, the position of its call, and its index there."""
    held: tuple[Held, ...] = ()
    """At its end."""
    texts: int = 0
    is_over: bool = False

    @property
    def whole(self) -> bytes:
        return self.packed + _END

    @property
    def words(self) -> list[int]:
        return memoryview(self.whole).cast("q").tolist()


class Scripts:
    def __init__(self, operations: Sequence[Operation]) -> None:
        self.operations = {each.name: each for each in operations}
        self.functions = [each.symbol for each in operations if each.symbol]
        self.functions += (each.precondition for each in operations if each.precondition)
        self._indices: dict[Symbol | None, int] = {None: _NO_CALL}
        self._indices |= {symbol: index for index, symbol in enumerate(self.functions)}
        self.of = functools.lru_cache(_KEPT)(self._of)
        self._step = functools.lru_cache(_KEPT)(self._new_step)

    def fits(self, call: Call) -> bool:
        """For a call from an earlier version of the library."""
        operation = self.operations.get(call.operation)
        expected = [isinstance(each, p.Bytes) for each in operation.choices] if operation else None
        return expected == [isinstance(each, bytes) for each in call.values]

    def _of(self, calls: tuple[Call, ...]) -> Script:
        if not calls:
            return Script()
        before, call = self.of(calls[:-1]), calls[-1]
        if before.is_over or len(calls) > MOST_CALLS:
            return before
        shape = tuple(b"" if type(value) is bytes else value for value in call.values)
        step = self._step(call.operation, shape, before.held, len(before.made), before.texts)
        if not step.packed:
            return before._replace(texts=step.texts)
        position, start = len(calls) - 1, len(before.packed) // 8
        numbers = tuple((start + word, position, index) for word, _, index in step.numbers)
        made = (*before.made, position)
        return Script(before.packed + step.packed, made, before.numbers + numbers, *step[3:])

    def _new_step(
        self,
        name: str,
        values: tuple[int | bytes, ...],
        held: tuple[Held, ...],
        slot: int,
        texts: int,
    ) -> Script:
        operation = self.operations[name]
        passed = _objects(operation, values, held)
        if passed is None:
            return Script(texts=texts + values.count(b""))
        function, test = self._indices[operation.symbol], self._indices[operation.precondition]
        writer = _Writer(values, passed, texts)
        writer.words += (function, operation.success.value, len(operation.parameters), test)
        for parameter in operation.parameters:
            writer.write(parameter)
        packed = struct.pack(f"<{len(writer.words)}q", *writer.words)
        after = _held_after(operation, passed, list(held), slot)
        return Script(
            packed, (), tuple(writer.numbers), tuple(after), writer.texts, operation.is_finaliser
        )


def _objects(
    operation: Operation, values: Sequence[int | bytes], held: Sequence[Held]
) -> list[Held] | None:
    """The value of an object counts back from the latest one of its type."""
    passed: list[Held] = []
    for choice, value in zip(operation.choices, values, strict=True) if operation.needs else ():
        if isinstance(choice, p.Object) and isinstance(value, int):
            fitting = [each for each in held if each.type == choice.type and each not in passed]
            if operation.is_finaliser:
                fitting = [each for each in fitting if not each.is_lent]
            if not fitting:
                return None
            passed.append(fitting[-1 - value % len(fitting)])
    return passed


def _held_after(
    operation: Operation, passed: list[Held], held: list[Held], slot: int
) -> list[Held]:
    objects = (each for each in operation.choices if isinstance(each, p.Object))
    changed = [each for each, choice in zip(passed, objects, strict=True) if not choice.is_constant]
    if changed:
        slots = {each.slot for each in changed}
        given_up = [each for each in changed if each is not passed[0]]
        held = [each for each in held if each not in given_up]
        held = [each for each in held if each in passed or slots.isdisjoint(each.sources)]
    if not operation.makes:
        return held
    sources = frozenset(at for each in passed for at in (each.slot, *each.sources))
    return [*held, Held(slot, operation.makes, operation.lends, sources)]


class _Writer:
    """Of the arguments of one call."""

    def __init__(self, values: Sequence[int | bytes], passed: list[Held], texts: int) -> None:
        self._values, self._passed, self.texts = enumerate(values), iter(passed), texts
        self.words: list[int] = []
        self.numbers: list[tuple[int, int, int]] = []

    def write(self, parameter: Parameter) -> None:
        self.words += self._words(parameter)
        for field in parameter.fields if isinstance(parameter, p.Record) else ():
            self.words += (field.offset, field.size)
            self.write(field.content)

    def _words(self, parameter: Parameter) -> tuple[int, int, int]:
        if isinstance(parameter, p.Choice):
            return self._chosen(parameter, *next(self._values))
        match parameter:
            case p.Length(element, is_first):
                return _Kind.LENGTH, self.texts - (not is_first), element
            case p.End(element):
                return _Kind.BUFFER_END, self.texts - 1, element
            case p.Constant(value):
                return _Kind.NUMBER, value, 0
            case p.Space(size, is_sized):
                return (_Kind.BUFFER, -1, size) if is_sized else (_Kind.SPACE, size, 0)
            case p.Fresh(size, is_zeroed):
                return _Kind.ZEROED if is_zeroed else _Kind.UNSET, size, 0
            case p.Result():
                return _Kind.RESULT, 0, _RESULT_BYTES
            case p.Callback(answer, arity, count_at):
                return _Kind.CALLBACK, answer.value + len(p.Answer) * count_at, arity
            case p.Stream(is_socket):
                return _Kind.SOCKET if is_socket else _Kind.STREAM, 0, 0
            case p.Record(size, fields):
                return _Kind.RECORD, size, len(fields)

    def _chosen(self, choice: p.Choice, index: int, value: int | bytes) -> tuple[int, int, int]:
        if isinstance(choice, p.Bytes):
            self.texts += 1
            if choice.extent is Extent.SIZED:
                return _Kind.BUFFER, self.texts - 1, choice.spare
            is_terminated = choice.extent is Extent.TERMINATED
            return _Kind.TEXT if is_terminated else _Kind.OPEN_BUFFER, self.texts - 1, _OPEN_BYTES
        assert isinstance(value, int)
        if isinstance(choice, p.Object):
            return _Kind.OBJECT, next(self._passed).slot, 0
        if isinstance(choice, p.Element):
            return _Kind.ELEMENT, value % ELEMENTS, _ELEMENT_BYTES
        self.numbers.append((len(self.words) + 1, 0, index))
        return _Kind.NUMBER, value, 0
