"""Memory: a set of objects. Every access of the program and of the library is checked here."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Instruction
from rave.c.machine import reals, terms, values
from rave.c.machine.content import ENDLESS, ZEROS, Content
from rave.c.machine.path import Path, PathEndedError
from rave.c.machine.sources import Run, Unknown
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import Term, Value
from rave.c.machine.values import FIELD_BITS, MIDDLE, POINTER, REAL, SIZE, ZONE_BITS, Unset

FIRST_DYNAMIC = 2**18
"""Global variables and functions have the numbers below."""
MAX_OBJECT = MIDDLE >> 2
_MAX_NUMBER = 2 ** (63 - ZONE_BITS)
_NEAR_NULL = 2**32
_LARGEST_FIELD_OFFSET = 4096
_NEAR = 15
"""A sanitiser sees an access this close to its object for certain."""
_MOST_READ, _MOST_WRITTEN = 1100, 260
"""An access that input moves over more places than this is followed for each in turn."""
_LARGE_TABLE = 256
_ACCESS_COST = 80


class Storage(Enum):
    STACK = auto()
    HEAP = auto()
    GLOBAL = auto()
    CONSTANT = auto()
    FUNCTION = auto()
    ARGUMENTS = auto()
    """Those of a variadic call."""
    CALLERS = auto()
    """A string or a buffer from an unknown caller, which may be from the heap."""
    HANDLE = auto()
    """A stream or the like, which the library gives out and takes back."""
    FOREIGN = auto()
    """Of unknown size: from an unknown caller, or from a function without a model."""


class Block(Content):
    def __init__(self, path: Path, number: int, size: Value, storage: Storage) -> None:
        super().__init__(path)
        self.number = number
        self.base = (number << ZONE_BITS) + MIDDLE
        self.size, self.storage = size, storage
        self.writable = self.cells if storage is not Storage.CONSTANT else {}
        self.alive = True
        self.made_at: Instruction | None = None
        self.ended_at: Instruction | None = None
        self.resource: Any = None
        """What the library keeps with it."""

    @property
    def is_large_table(self) -> bool:
        is_plain = len(self.layers) == 1 and self.layers[0].run.source is ZEROS
        return is_plain and self.layers[0].is_fixed and terms.bounds(self.size)[0] >= _LARGE_TABLE

    def end(self, site: Instruction | None = None) -> None:
        self.alive, self.ended_at = False, site
        self.cells.clear()
        self.layers = []


class Memory:
    def __init__(self, path: Path, make_global: Callable[[int], Block | None]) -> None:
        self.path = path
        self.blocks: dict[int, Block] = {}
        self._make_global = make_global
        self.watch: Callable[[Block, Value, Value, bool], None] | None = None
        """Told of each access that goes through `locate`."""
        self.reset()

    def reset(self) -> None:
        self.blocks.clear()
        self.fields: list[tuple[Value, int]] = [(0, 0)]
        self._field_numbers: dict[tuple[int | str, int], int] = {}
        self._next = FIRST_DYNAMIC
        self.null_from: Instruction | None = None
        """The call that last failed with a null pointer."""
        self.has_overrun_argument = False
        self._punned = 0
        """The last number, other than zero, that was stored as one and read as a pointer."""

    def allocate(self, size: Value, storage: Storage) -> Block:
        if self._next >= _MAX_NUMBER:
            self.path.give_up("what follows the eight-millionth object")
        self.path.fuel -= 70
        block = self.blocks[self._next] = Block(self.path, self._next, size, storage)
        self._next += 1
        return block

    def has_made(self, number: int) -> bool:
        return FIRST_DYNAMIC <= number < self._next

    def foreign(self, origin: Origin, depth: int = 0) -> Block:
        block = self.allocate(MAX_OBJECT, Storage.FOREIGN)
        block.write(-MAX_OBJECT, Run(self.unknown(origin, depth), 0, MAX_OBJECT))
        self.forget(block, origin, depth)
        return block

    def forget(self, block: Block, origin: Origin, depth: int = 0) -> None:
        block.write(0, Run(self.unknown(origin, depth), 0, ENDLESS))

    def unknown(self, origin: Origin, depth: int = 0) -> Unknown:
        """`depth` is how many pointers were followed to reach it."""
        return Unknown(self.path, origin, lambda _, tag: self.made_up(tag, origin, depth))

    def made_up(self, tag: int, origin: Origin, depth: int = 0) -> Any:
        """Any value of a type. A pointer is null or points to an object of its own."""
        if origin is Origin.GARBAGE:
            return self.garbage(tag)
        if tag == POINTER:
            doubt = Origin.GUESS if origin is Origin.GUESS else Origin.FORGED
            exists = self.path.fresh("pointer", 0, 1, int(depth < 3), doubt)
            return exists * self.foreign(origin, depth + 1).base
        if tag == values.LONG_DOUBLE:
            self.path.give_up("a long double that is not known")
        if tag & REAL:
            number = self.path.fresh("real", -reals.INFINITY, reals.INFINITY, 1.0, origin)
            return reals.single(number) if tag == values.FLOAT else number
        half = 1 << 8 * tag - 1
        return self.path.fresh("number", -half, half - 1, int(origin is not Origin.GUESS), origin)

    def block_of(self, pointer: Value) -> Block | None:
        number = terms.concrete(values.plain(pointer)) >> ZONE_BITS
        return self.blocks.get(number) or self._make_global(number)

    def within_field(self, pointer: Value, size: int) -> Value:
        """The same address, good only for the `size` bytes from there on."""
        start = values.plain(pointer)
        if terms.concrete(start) < MIDDLE:
            return pointer
        key = (start.name if isinstance(start, Term) else start, size)
        if key not in self._field_numbers:
            self._field_numbers[key] = len(self.fields)
            self.fields.append((start, size))
        bounded: Value = start + (self._field_numbers[key] << FIELD_BITS)
        return bounded

    def extent(
        self, pointer: Value, weakness: Weakness
    ) -> tuple[Block, Value, Value, Value] | None:
        """Its object, its offset, and the offsets between which it may be used.

        None if the object has ended, which is a flaw.
        """
        address = values.plain(pointer)
        now = terms.concrete(address)
        block = self.blocks.get(now >> ZONE_BITS) or self._make_global(now >> ZONE_BITS)
        if isinstance(address, Term) and address.variables & self.path.symbols.garbage:
            raise PathEndedError
        if block is None or not block.alive:
            self._flag_missing(block, address)
            return None
        if block.storage is Storage.FUNCTION:
            self.path.fail(Weakness.WILD)
        if weakness is not Weakness.READ and block.storage is Storage.CONSTANT:
            self.path.fail(Weakness.READ_ONLY)
        offset = address - block.base
        is_foreign = block.storage is Storage.FOREIGN
        if is_foreign and isinstance(offset, Term) and offset.variables & self.path.symbols.guesses:
            self.path.leave_out("operations on values that are not known")
            return block, terms.concrete(offset), -MAX_OBJECT, MAX_OBJECT  # any place will do
        field = terms.concrete(pointer) >> FIELD_BITS
        if field > 0:
            start, size = self.fields[field]
            start -= block.base
            if is_foreign or (start >= 0 and start + size <= block.size):
                return block, offset, start, start + size
        return (
            (block, offset, -MAX_OBJECT, MAX_OBJECT)
            if is_foreign
            else (block, offset, 0, block.size)
        )

    def _flag_missing(self, block: Block | None, address: Value) -> None:
        now = terms.concrete(address)
        number = now >> ZONE_BITS
        if isinstance(address, Term) and address.variables & (
            self.path.symbols.guesses | self.path.symbols.forged
        ):
            self.path.give_up("operations on values that are not known")
        if block:
            self.path.flag(Weakness.USE_AFTER_FREE, origin=block.ended_at, once_for=number)
        elif self.has_made(number):
            self.path.flag(Weakness.DANGLING, once_for=number)
        elif self._punned and 0 <= now - self._punned < _LARGEST_FIELD_OFFSET:
            self.path.fail(Weakness.TYPE_CONFUSION)
        elif abs(now) < _NEAR_NULL and (self.null_from or abs(now) < 2**16):
            self.path.fail(Weakness.NULL, origin=self.null_from)
        else:
            self.path.fail(Weakness.WILD)

    def locate(
        self, pointer: Value, length: Value, weakness: Weakness, align: int = 1
    ) -> tuple[Block, Value] | None:
        """The object and offset of an access. None if it is a flaw."""
        path = self.path
        path.fuel -= _ACCESS_COST
        extent = self.extent(pointer, weakness)
        if extent is None:
            return None
        block, offset, first, last = extent
        if _is_unsized(first):
            inside = bool(abs(offset) + length < MAX_OBJECT)
        elif type(offset) is int and type(length) is int and type(first) is type(last) is int:
            inside = first <= offset <= last - length
        else:
            inside = self._is_inside(offset - first, offset + length - last, length, weakness)
        if not inside:
            self.flag_outside(block, weakness, offset, first, last)
            return None
        if align > 1 and block.storage is not Storage.FOREIGN:
            if not path.holds((offset & align - 1) == 0, Weakness.MISALIGNED):
                path.flag(Weakness.MISALIGNED, align, once_for=(block.number, "alignment"))
        if self.watch:
            self.watch(block, offset, length, weakness is not Weakness.READ)
        return block, terms.settled(offset)

    def _is_inside(self, after: Value, beyond: Value, length: Value, weakness: Weakness) -> bool:
        near = max(_NEAR, length) if isinstance(length, int) else _NEAR
        return self.path.holds(beyond <= 0, weakness, beyond <= near) and self.path.holds(
            after >= 0, weakness, after >= -near
        )

    def flag_outside(
        self, block: Block, weakness: Weakness, offset: Value, first: Value, last: Value
    ) -> None:
        self.has_overrun_argument |= block.storage is Storage.CALLERS
        if block.storage is Storage.CALLERS and type(offset) is int and offset < 0:
            # Unless the text is empty, the function is meant to be given a pointer past a header.
            self.path.needs_caller |= terms.concrete(block.size) > 1
        if _is_unsized(first):
            raise PathEndedError  # its size is not known
        offset, first, last = map(terms.concrete, (offset, first, last))
        if block.storage is Storage.ARGUMENTS:
            self.path.fail(Weakness.MISSING_ARGUMENT)
        distance = (offset if offset < first else max(offset, last)) - first
        self.path.flag(weakness, distance, once_for=(block.number, "bounds"))

    def load(self, pointer: Value, tag: int, align: int) -> Any:
        if type(pointer) is int and (block := self.blocks.get(pointer >> ZONE_BITS)):
            held = block.cells.get(pointer - block.base)
            if held and held[0] == tag:
                return held[1]
        return self.checked_load(pointer, tag, align)

    def load_in_model(self, pointer: Value, tag: int, align: int) -> Any:
        """After a flaw it gives zero, which ends a string, so that the model can return."""
        value = (
            self.checked_load(pointer, tag, align) if self.watch else self.load(pointer, tag, align)
        )
        is_garbage = isinstance(value, Term) and value.variables & self.path.symbols.garbage
        return 0 if is_garbage and tag <= SIZE else value

    def checked_load(self, pointer: Value, tag: int, align: int) -> Any:
        value = self.read(pointer, tag, align)
        if not isinstance(value, Unset):
            return value
        block = self.block_of(pointer)
        if block and block.storage is Storage.ARGUMENTS:
            self.path.fail(Weakness.MISSING_ARGUMENT)
        self.path.flag(Weakness.UNINITIALISED, block=block.number if block else None)
        return self.garbage(tag)

    def garbage(self, tag: int) -> Any:
        if tag == values.LONG_DOUBLE:
            raise PathEndedError
        return self.path.garbage_value(8 * (tag & SIZE), bool(tag & REAL))

    def read(self, pointer: Value, tag: int, align: int) -> Any:
        """Like `load`, but for a copy: the value need not be set."""
        found = self.locate(pointer, tag & SIZE, Weakness.READ, align)
        if found is None:
            return self.garbage(tag)
        block, offset = found
        if self.path.is_replay and block.storage is not Storage.CONSTANT:
            offset = terms.concrete(offset)  # the solver only proposes, and so need not be exact
        if isinstance(offset, Term):
            offsets = block.candidates(offset, _MOST_READ) if tag <= SIZE else None
            if offsets:
                entries = [block.value(at, tag) for at in offsets]
                if not any(isinstance(entry, Unset) for entry in entries):
                    return terms.select(terms.quotient(offset - offsets[0], offsets.step), entries)
            elif tag == 1:
                return block.byte(offset)
            offset = self.path.each(offset)
        if tag != 1 and block.layers and offset not in block.cells:
            source, index, _ = block.find(offset, 1)
            if isinstance(source, Unknown):
                return source.value(self.path.each(index), tag)
        value = block.value(offset, tag)
        if tag == POINTER and block.cells.get(offset, (tag,))[0] != tag:
            self._punned = 0 if isinstance(value, Unset) else terms.concrete(value)
        is_untouched = type(value) is int and not value and offset not in block.cells
        if is_untouched and block.is_large_table:
            block.set(offset, tag, value)  # so that the next load is quick
        return value

    def store(self, pointer: Value, tag: int, align: int, value: Any) -> None:
        if type(pointer) is int and (block := self.blocks.get(pointer >> ZONE_BITS)):
            offset = pointer - block.base
            held = block.writable.get(offset)
            if held and held[0] == tag:
                block.cells[offset] = (tag, value)
                return
        self.write(pointer, tag, align, value)

    def write(self, pointer: Value, tag: int, align: int, value: Any) -> None:
        """Like `store`, but the value need not be set."""
        found = self.locate(pointer, tag & SIZE, Weakness.WRITE, align)
        if found is None:
            return
        block, offset = found
        if isinstance(offset, Term) and not isinstance(value, Unset) and tag <= SIZE:
            ends_text = tag == 1 and isinstance(value, int) and not value
            offsets = None if ends_text else block.candidates(offset, _MOST_WRITTEN)
            if offsets and offsets.step >= tag:
                entries = [block.value(at, tag) for at in offsets]
                if not any(isinstance(entry, Unset) for entry in entries):
                    for at, entry in zip(offsets, entries, strict=True):
                        block.set(at, tag, terms.choose(offset == at, value, entry))
                    return
            if tag == 1:
                block.set_byte_anywhere(offset, value)
                return
        block.set(self.path.each(offset), tag, value)

    def put(self, pointer: Value, run: Run, weakness: Weakness = Weakness.WRITE) -> None:
        if found := self.locate(pointer, run.length, weakness):
            found[0].write(found[1], run)
        else:
            self.spoil(pointer)

    def copy(self, target: Value, source: Value, length: Value, may_overlap: bool) -> None:
        if self.path.is_replay:  # which ends at its first fault, and the write is the worse one
            self.locate(target, length, Weakness.WRITE)
        origin = self.locate(source, length, Weakness.READ)
        found = self.locate(target, length, Weakness.WRITE)
        if origin is None or found is None:
            self.spoil(target)
            return
        if origin[0] is found[0] and not may_overlap:
            distance = found[1] - origin[1]
            apart = (distance >= length) | (-distance >= length) | (distance == 0)
            if not self.path.holds(apart, Weakness.OVERLAP):
                self.path.flag(Weakness.OVERLAP)
        found[0].copy(found[1], origin[0], origin[1], length)

    def spoil(self, pointer: Value) -> None:
        """A write was a flaw, and was left out. Nothing that follows from that is reported."""
        block = self.block_of(pointer)
        if block and block.alive:
            self.forget(block, Origin.GARBAGE)


def _is_unsized(first: Value) -> bool:
    """For the first offset of an extent. A field of a foreign object has a size all the same."""
    return type(first) is int and first == -MAX_OBJECT
