"""The table of descriptors.

A descriptor takes the lowest free slot. Its number is that of its slot only in a process that
starts with just the three standard ones, so it is a variable, which costs nothing unless the
program looks at it.
"""

from collections.abc import Callable, Iterator
from typing import Any

from rave.c.frontend.ir import Instruction
from rave.c.libc.state.stream import Stream
from rave.c.machine import terms
from rave.c.machine.path import Path
from rave.c.machine.terms import Term, Value

STANDARD = 3
MOST_DESCRIPTORS = 1024
_MOST_INHERITED = 2**16
_SLOTS_WITH_GAPS = 12


class Descriptors:
    def __init__(self, path: Path, has_read_input: Callable[[], bool], are_plain: bool) -> None:
        """If they `are_plain`, each has its slot's number, which rules out `safe`."""
        self._path, self._has_read_input, self._are_plain = path, has_read_input, are_plain
        self.streams: dict[int, Stream] = {}
        self.closed: dict[int, Instruction | None] = {}
        """The slots that the program has closed and not been given again, and where."""
        self._numbers: dict[int, Value] = {}
        self._gaps = 0

    def get(self, slot: int) -> Stream | None:
        return self.streams.get(slot)

    def __iter__(self) -> Iterator[Stream]:
        return iter(self.streams.values())

    @property
    def has_more_than_standard(self) -> bool:
        return any(slot >= STANDARD for slot in self.streams)

    def add(self, stream: Stream) -> int:
        """Its slot, or -1 if the table is full."""
        free = (each for each in range(MOST_DESCRIPTORS) if each not in self.streams)
        slot = next(free, -1)
        if slot >= 0:
            self.put(slot, stream)
        return slot

    def put(self, slot: int, stream: Stream) -> None:
        self.streams[slot] = stream
        self.closed.pop(slot, None)

    def close(self, slot: int) -> Stream | None:
        stream = self.streams.pop(slot, None)
        if stream and stream.opened_by:
            self.closed[slot] = self._path.site()
        return stream

    def adopt(self, number: Value) -> int:
        """A slot for a descriptor whose number the program or its caller has chosen."""
        for slot, known in self._numbers.items():
            if known is number:
                return slot
        slot = MOST_DESCRIPTORS + len(self._numbers)
        self._numbers[slot] = number
        return slot

    def number(self, slot: int) -> Value:
        """As the program sees it."""
        if slot < STANDARD:
            return slot
        if slot not in self._numbers:
            self._numbers[slot] = self.number(slot - 1) + 1 + self._gap(slot)
            self._tell(self._numbers[slot])
        return self._numbers[slot]

    def _gap(self, slot: int) -> Value:
        if self._are_plain or slot >= _SLOTS_WITH_GAPS:
            self._path.leave_out("other numbers for its descriptors")
            return 0
        # The first can take the place of a standard stream that was closed at the start.
        is_intact = all(each in self.streams for each in range(STANDARD))
        lowest = -STANDARD if slot == STANDARD and is_intact else 0
        gap: Value = self._path.fresh("descriptors passed over", lowest, _MOST_INHERITED, 0)
        self._gaps |= gap.variables if isinstance(gap, Term) else 0
        return gap

    def _tell(self, number: Value) -> None:
        path = self._path
        if isinstance(number, Term):
            is_usual = terms.concrete(number) == number.constant
            path.note(lambda: f"gives descriptor {number.value}", is_usual, about=number)
            path.doubt(number, lambda: (number != 0) | (not self._has_read_input()))

    def slot(self, descriptor: Value) -> int | None:
        """None for a number that the program was never given."""
        for slot, number in self._numbers.items():
            if number is descriptor or (
                type(number) is type(descriptor) is int and number == descriptor
            ):
                return slot
        if descriptor < 0:
            return -1
        is_derived = isinstance(descriptor, Term) and bool(descriptor.variables & self._gaps)
        if not is_derived and descriptor < STANDARD:
            return self._path.each(descriptor)
        for slot, number in self._numbers.items():
            if isinstance(number, Term) and not is_derived:
                self._path.leave_out("other numbers for its descriptors")
                number = number.value
            if descriptor == number:
                return slot
        return self._path.each(descriptor) if descriptor < STANDARD else None

    def state(self) -> Any:
        return (sorted(self.streams.items()), sorted(self.closed), sorted(self._numbers.items()))
