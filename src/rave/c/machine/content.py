"""What an object holds: single values, over layers of stretches whose bounds may depend on input.

A line of input is one layer, however long it is, so reading and copying it does not branch.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from rave.c.machine import terms, values
from rave.c.machine.path import Path
from rave.c.machine.sources import Data, Fill, Run, Source, literal
from rave.c.machine.terms import Term, Value
from rave.c.machine.values import PARTLY_SET, SIZE, UNSET, Unset

ENDLESS = 2**62
NOTHING = Fill(UNSET)
ZEROS = Fill(0)
_FEW_BYTES = 128
_LAYER_COST = 20


class Layer(NamedTuple):
    start: Value
    run: Run

    def reach(self) -> tuple[int, int]:
        """It lies between these offsets."""
        lo, hi = terms.bounds(self.start)
        return lo, hi + terms.bounds(self.run.length)[1]

    @property
    def is_fixed(self) -> bool:
        return isinstance(self.start, int) and isinstance(self.run.length, int)


class Content(Source):
    """A copy that is no longer written to serves as the source of a layer."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cells: dict[int, tuple[int, Any]] = {}
        """A tag and a value by offset, which is a multiple of its size. None overlap."""
        self.layers: list[Layer] = []
        """The newest last."""
        self.sizes = 0
        """The sizes that its cells have had, as bits."""
        self.on_read: Callable[[], None] | None = None

    def value(self, offset: int, tag: int) -> Any:
        size = tag & SIZE
        held = self.cells.get(offset)
        if held and held[0] & SIZE == size:
            if held[0] == tag or size == 1:
                return held[1]
            return values.from_integer(tag, values.to_integer(*held))
        if size == 1:
            return self.byte(offset)
        if not self._cells_in(offset, offset + size):
            run = self.find(offset, size)
            if isinstance(run.length, int) and run.length >= size:
                if run.source is ZEROS or run.source is NOTHING:
                    return UNSET if run.source is NOTHING else values.from_integer(tag, 0)
        self.path.fuel -= 30 * size
        return values.from_bytes(tag, [self.byte(offset + index) for index in range(size)])

    def byte(self, index: Value) -> Any:
        run = self.find(index, 1)
        return run.source.byte(run.start)

    def find(self, offset: Value, most: Value) -> Run:
        """The bytes from `offset` on that have one source: at least one, and at most `most`."""
        if self.on_read:
            self.on_read()
        if isinstance(offset, Term) and self._cells_in(offset.lo, terms.bounds(offset)[1] + 1):
            offset = self.path.each(offset)
        if isinstance(offset, int) and (at := self._holder(offset)) is not None:
            tag, value = self.cells[at]
            return Run(Fill(values.byte_of(tag, value, offset - at)), 0, 1)
        self.path.fuel -= 80 + _LAYER_COST * len(self.layers)
        source: Source = NOTHING
        index: Value = 0
        length: Value = ENDLESS
        later = []
        for start, run in reversed(self.layers):
            if offset < start:
                later.append(start)
            elif offset < start + run.length:
                source, index = run.source, offset - start + run.start
                length = run.length - (offset - start)
                break
        if isinstance(most, int) and most == 1:
            length = 1
        else:
            for start in (*later, *self._next_cell(offset)):
                length = start - offset if start - offset < length else length
            length = most if most < length else length
        if isinstance(source, Content):
            return source.find(index, length)
        return Run(source, index, length)

    def _next_cell(self, offset: Value) -> list[int]:
        least = terms.bounds(offset)[0]
        self.path.fuel -= len(self.cells)
        return sorted(at for at in self.cells if at > least)[:1]

    def _holder(self, offset: int) -> int | None:
        size = 1
        while size <= self.sizes:
            held = self.cells.get(offset & -size)
            if held and (offset & -size) + (held[0] & SIZE) > offset:
                return offset & -size
            size *= 2
        return None

    def _cells_in(self, start: int, end: int) -> list[int]:
        cells = self.cells
        if not cells or end <= start:
            return []
        self.path.fuel -= 2 * min(end - start, len(cells))
        if end - start < len(cells):
            inside = [at for at in range(start + 1, end) if at in cells]
        else:
            inside = [at for at in cells if start < at < end]
        first = self._holder(start)
        return inside if first is None else [first, *inside]

    def set(self, offset: int, tag: int, value: Any) -> None:
        size = tag & SIZE
        if isinstance(value, Unset) or offset % size or size & (size - 1):
            self._clear(offset, offset + size)
            if value is UNSET and not self.layers:
                return
            for index in range(size):
                self._set_byte(offset + index, values.byte_of(tag, value, index))
            return
        if self.sizes != size:
            self._clear(offset, offset + size)
            self.sizes |= size
        self.cells[offset] = (tag, value)

    def _set_byte(self, offset: int, byte: Any) -> None:
        self.sizes |= 1
        self.cells[offset] = (PARTLY_SET if isinstance(byte, Unset) else 1, byte)

    def _clear(self, start: int, end: int) -> None:
        """Remove the cells between, and keep what sticks out of them as bytes."""
        for at in self._cells_in(start, end):
            tag, value = self.cells.pop(at)
            if at < start or at + (tag & SIZE) > end:
                for index in range(tag & SIZE):
                    if not start <= at + index < end:
                        self._set_byte(at + index, values.byte_of(tag, value, index))

    def write(self, offset: Value, run: Run) -> None:
        offset, length = terms.settled(offset), terms.settled(run.length)
        layer = Layer(offset, Run(run.source, run.start, length))
        start, end = layer.reach()
        self.path.fuel -= 150 + _LAYER_COST * len(self.layers)
        if isinstance(run.source, Content) and layer.is_fixed and isinstance(run.start, int):
            if (
                run.source.cells
                or run.source.window(run.start, end - start).source is not run.source
            ):
                self.copy(offset, run.source, run.start, length)
                return
        if not layer.is_fixed:
            self.make_way(offset, length)
            self.layers.append(layer)
        elif end > start:
            self._clear(start, end)
            if not self._write_cells(start, end, run):
                self._cover(start, end, layer)

    def make_way(self, offset: Value, length: Value) -> None:
        """For a write whose bounds depend on input: a layer cannot cover cells."""
        if isinstance(offset, Term) or isinstance(length, Term):
            start, end = Layer(offset, Run(NOTHING, 0, length)).reach()
            if self._cells_in(start, end):
                self.collapse(start, end)

    def lay(self, offset: int, run: Run) -> None:
        """The first content of an object that is still empty."""
        self.layers = [Layer(offset, run)]

    def _write_cells(self, start: int, end: int, run: Run) -> bool:
        if isinstance(run.source, Data) and isinstance(run.start, int):
            if end - start > _FEW_BYTES:
                return False
            pieces = run.source.values[run.start : run.start + end - start]
        elif isinstance(run.source, Fill) and end - start < 16 and run.source is not NOTHING:
            pieces = [run.source.value] * (end - start)
        else:
            return False
        self.path.fuel -= 6 * len(pieces)
        self.sizes |= 1
        for at, piece in enumerate(pieces, start):
            self.cells[at] = (1, (piece + 128 & 255) - 128)
        return True

    def _cover(self, start: int, end: int, layer: Layer) -> None:
        kept = []
        for older in self.layers:
            lo, hi = older.reach()
            if lo < start or hi > end:
                kept.append(older)
        source = layer.run.source
        if kept and isinstance(source, Fill) and kept[-1].run.source is source:
            if kept[-1].is_fixed and kept[-1].reach()[1] == start:
                start = kept.pop().reach()[0]
                layer = Layer(start, Run(source, 0, end - start))
        self.layers = [*kept, layer] if kept or source is not NOTHING else []

    def collapse(self, start: int, end: int) -> "Content":
        """Turn what lies between into one layer, so that another can go on top."""
        nested = self.excerpt(start, end)
        self._clear(start, end)
        self._cover(start, end, Layer(start, Run(nested, start, end - start)))
        return nested

    def excerpt(self, start: int, end: int) -> "Content":
        """A copy of at least what lies between, at the same offsets."""
        copy = Content(self.path)
        copy.cells = {at: self.cells[at] for at in self._cells_in(start, end)}
        copy.sizes = self.sizes
        for layer in self.layers:
            lo, hi = layer.reach()
            if layer.is_fixed and lo <= start and end <= hi:
                copy.layers = [layer]
            elif lo < end and start < hi:
                copy.layers.append(layer)
        return copy

    def part(self, start: Value, length: Value) -> Run:
        """As it is now."""
        first, last = terms.bounds(start)
        return Run(self.excerpt(first, last + terms.bounds(length)[1]), start, length)

    def copy(self, offset: Value, source: "Content", start: Value, length: Value) -> None:
        offset, start, length = map(terms.settled, (offset, start, length))
        if not (isinstance(offset, int) and isinstance(start, int) and isinstance(length, int)):
            self.write(offset, source.part(start, length))
            return
        part = source.excerpt(start, start + length)
        cells, part.cells = part.cells, {}
        self.path.fuel -= 12 * len(cells)
        self._clear(offset, offset + length)
        if sum(tag & SIZE for tag, _ in cells.values()) < length or not _within(
            cells, start, length
        ):
            self.write(offset, part.window(start, length))
        for at, (tag, value) in cells.items():
            size = tag & SIZE
            to = at - start + offset
            if at < start or at + size > start + length:
                for index in range(max(0, start - at), min(size, start + length - at)):
                    self._set_byte(to + index, values.byte_of(tag, value, index))
            elif to % size or (size > 1 and part.layers):
                self.set(to, tag, value)
            else:
                self.sizes |= size
                self.cells[to] = (tag, value)

    def window(self, start: int, length: int) -> Run:
        """Its layers as one run, and as directly as can be."""
        if not self.layers:
            return Run(NOTHING, 0, length)
        top = self.layers[-1]
        lo, hi = top.reach()
        if top.is_fixed and lo <= start and start + length <= hi:
            return Run(top.run.source, top.run.start + start - lo, length)
        return Run(self, start, length)

    def candidates(self, offset: Term, most: int) -> range | None:
        """Every value that an offset can have, if they are few and reading them cannot branch."""
        lo, hi = terms.bounds(offset)
        stride = math.gcd(*(factor for factor, _ in offset.parts))
        offsets = range(lo + (offset.constant - lo) % stride, hi + 1, stride)
        plain = all(
            layer.is_fixed and isinstance(layer.run.source, Fill | Data) for layer in self.layers
        )
        return offsets if plain and not offsets[most:] else None

    def set_byte_anywhere(self, offset: Value, byte: Value) -> None:
        self.write(offset, literal(bytes([byte & 255]) if isinstance(byte, int) else (byte,)))

    def nested_contents(self) -> Iterator["Content"]:
        for layer in self.layers:
            if isinstance(layer.run.source, Content):
                yield layer.run.source
                yield from layer.run.source.nested_contents()

    def render(self, index: int, length: int) -> bytes:
        """It follows the values of this run, and decides nothing."""
        text = bytearray(length)
        for start, run in self.layers:
            first = max(terms.concrete(start), index)
            count = min(terms.concrete(start) + terms.concrete(run.length), index + length) - first
            if count > 0:
                inside = terms.concrete(run.start) + first - terms.concrete(start)
                text[first - index : first - index + count] = run.source.render(inside, count)
        for at, (tag, value) in self.cells.items():
            for offset in range(max(at, index), min(at + (tag & SIZE), index + length)):
                byte = values.byte_of(tag, terms.concrete(value), offset - at)
                text[offset - index] = 0 if isinstance(byte, Unset) else byte & 255
        return bytes(text)

    def state(self) -> tuple[Any, ...]:
        if self.on_read:
            return ("stale",)
        return (sorted(self.cells.items()), self.layers)


def _within(cells: dict[int, tuple[int, Any]], start: int, length: int) -> bool:
    last = max(cells, default=start)
    return not cells or (min(cells) >= start and last + (cells[last][0] & SIZE) <= start + length)
