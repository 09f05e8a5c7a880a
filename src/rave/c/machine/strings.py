"""C strings in memory, read and written as runs so that their length can depend on input."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.machine import terms
from rave.c.machine.content import ENDLESS, Content
from rave.c.machine.memory import Block, Memory
from rave.c.machine.sources import Data, Fill, Run, Text, literal
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import Term, Value
from rave.c.machine.values import Unset

_TERMINATOR = literal(b"\0")


@dataclass(frozen=True)
class String:
    """Without its terminator."""

    runs: tuple[Run, ...]

    @staticmethod
    def of(text: bytes) -> "String":
        return String((literal(text),))

    @staticmethod
    def of_bytes(values: list[Value]) -> "String":
        """From unsigned bytes."""
        if all(isinstance(value, int) for value in values):
            return String.of(bytes(map(terms.concrete, values))) if values else String(())
        return String((literal(tuple(values)),))

    @cached_property
    def length(self) -> Value:
        return sum(run.length for run in self.runs)

    @cached_property
    def fixed(self) -> bytes | None:
        """Its bytes, unless input has a say in them."""
        pieces = []
        for source, start, length in self.runs:
            if isinstance(start, Term) or isinstance(length := terms.settled(length), Term):
                return None
            if isinstance(source, Data) and isinstance(source.values, bytes):
                pieces.append(source.values[start : start + length])
            elif isinstance(source, Fill) and isinstance(terms.settled(source.value), int):
                pieces.append(bytes([terms.concrete(source.value) & 255]) * length)
            elif length:
                return None
        return b"".join(pieces)

    def __iter__(self) -> Iterator[Value]:
        """Signed bytes. Each step is a branch while input decides the length."""
        for source, start, length in self.runs:
            index = 0
            while index < length:
                yield source.byte(start + index)
                index += 1

    def render(self) -> bytes:
        return b"".join(run.render() for run in self.runs)

    def prefix(self, most: Value) -> "String":
        runs: list[Run] = []
        for run in self.runs:
            if run.length > most:
                return String((*runs, Run(run.source, run.start, most)))
            runs.append(run)
            most -= run.length
        return self


def read(memory: Memory, pointer: Value, most: Value = ENDLESS, *, exact: bool = True) -> String:
    """Up to its terminator, or `most` bytes.

    Unless `exact`, it may go on past a zero byte in input. That serves to check a string which is
    only printed, and does not branch.
    """
    extent = memory.extent(pointer, Weakness.READ)
    if extent is None:
        return _garbage(memory)
    block, offset, first, last = extent
    if (text := _read_plain(memory, block, offset, first, last, most)) is not None:
        return text
    if not memory.path.holds(offset >= first, Weakness.READ):
        memory.flag_outside(block, Weakness.READ, offset, first, last)
        return _garbage(memory)
    runs, flaw = _scan(memory, block, offset, last, most, exact=exact, checked=exact)
    if flaw and not exact:
        return read(memory, pointer, most)
    if flaw is Weakness.READ:
        memory.flag_outside(block, flaw, last, first, last)
    elif flaw:
        memory.path.flag(flaw, once_for=(block.number, flaw), block=block.number)
    return _garbage(memory) if flaw else String(runs)


def peek(memory: Memory, pointer: Value, most: int = ENDLESS) -> String | None:
    """The whole string if that is easily had, for a function that may stop before its end."""
    block = memory.block_of(pointer)
    extent = memory.extent(pointer, Weakness.READ) if block and block.alive else None
    if extent is None or memory.watch:
        return None
    block, offset, first, last = extent
    if (text := _read_plain(memory, block, offset, first, last, most)) is not None:
        return text
    if not block.layers or offset < first:
        return None
    runs, flaw = _scan(memory, block, offset, last, most, exact=True, checked=False)
    return None if flaw else String(runs)


def _read_plain(
    memory: Memory, block: Block, offset: Any, first: Any, last: Any, most: Any
) -> String | None:
    if type(offset) is type(first) is type(most) is int and first <= offset:
        text = _plain(block, offset, min(terms.bounds(last)[0], offset + most))
        memory.path.fuel -= 60 + 3 * len(text)
        if len(text) == most or text.endswith(b"\0"):
            if memory.watch:
                memory.watch(block, offset, len(text), False)
            return String.of(text.removesuffix(b"\0"))
    return None


def _plain(block: Block, start: int, end: int) -> bytes:
    """Up to and with a zero, or as far as the bytes are simple to read."""
    cells = block.cells
    if not cells and len(block.layers) == 1 and block.layers[0].is_fixed:
        at, (source, index, length) = block.layers[0]
        if isinstance(source, Data) and isinstance(source.values, bytes) and isinstance(index, int):
            if at == index == 0:
                text = source.values[start : min(end, terms.concrete(length))]
                return text[: text.find(0) + 1] or text
    found = bytearray()
    for at in range(start, end):
        held = cells.get(at)
        if held is None or held[0] != 1 or type(held[1]) is not int:
            break
        found.append(held[1] & 255)
        if not held[1]:
            break
    return bytes(found)


def _scan(
    memory: Memory,
    block: Content,
    offset: Value,
    last: Value,
    most: Value,
    *,
    exact: bool,
    checked: bool,
) -> tuple[tuple[Run, ...], Weakness | None]:
    """Unless `checked`, it gives up at the first byte that it would have to branch on."""

    def is_inside(condition: Value) -> bool:
        source = runs[-1].source if runs else None
        if isinstance(source, Text) and source.origin is Origin.GUESS and not condition:
            memory.path.give_up("operations on values that are not known")
        return memory.path.holds(condition, Weakness.READ) if checked else bool(condition)

    runs: list[Run] = []
    end = offset + most
    limited = not isinstance(most, int) or most < ENDLESS
    while not limited or offset < end:
        if not is_inside(offset < last):
            return (), Weakness.READ
        run = block.find(offset, end - offset if limited else ENDLESS)
        source, start, length = run
        if isinstance(source, Text) and source.origin is Origin.GARBAGE:
            return (run,), None
        is_skipped = not exact and type(source) is Text
        count = length if is_skipped else source.nonzero(start, length)
        if count is None:
            byte = source.byte(start)
            if isinstance(byte, Unset) or (exact and not checked and isinstance(byte, Term)):
                return (), Weakness.UNINITIALISED
            if (exact or isinstance(byte, int)) and byte == 0:
                break
            count = length = 1
            run = literal(bytes([byte & 255])) if isinstance(byte, int) else Run(source, start, 1)
        _extend(runs, run if count is length else Run(source, start, count))
        offset += count
        if not is_inside(offset <= last):
            return (), Weakness.READ
        if count is not length and count != length:
            if not is_inside(offset < last):
                return (), Weakness.READ
            break
        memory.path.spend(40)
    return tuple(runs), None


def _extend(runs: list[Run], run: Run) -> None:
    """A text that lies in several layers is still one run."""
    if runs and runs[-1].source is run.source and isinstance(run.source, Text):
        source, start, length = runs[-1]
        gap = start + length - run.start
        if isinstance(gap, int) and not gap:
            runs[-1] = Run(source, start, length + run.length)
            return
    runs.append(run)


def _garbage(memory: Memory) -> String:
    length = memory.path.fresh("garbage", 0, 2**16, 0, Origin.GARBAGE)
    return String((Run(Text(memory.path, length, origin=Origin.GARBAGE), 0, length),))


def write(
    memory: Memory,
    pointer: Value,
    string: String,
    weakness: Weakness = Weakness.WRITE,
    *,
    terminated: bool = True,
) -> None:
    found = memory.locate(pointer, string.length + terminated, weakness)
    if found is None:
        memory.spoil(pointer)
        return
    block, offset = found
    if string.fixed is not None:
        block.write(offset, literal(string.fixed + b"\0" * terminated))
        return
    block.make_way(offset, string.length + terminated)
    for run in (*string.runs, _TERMINATOR) if terminated else string.runs:
        block.write(offset, run)
        offset += run.length
