"""The stack: local objects, variable arguments, and `setjmp`."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from rave.c.checked.weaknesses import Weakness
from rave.c.machine import terms, values
from rave.c.machine.memory import Block, Memory, Storage
from rave.c.machine.operations import UNLIMITED
from rave.c.machine.terms import Value
from rave.c.machine.translate import STACK_BYTES
from rave.c.machine.values import POINTER, ZONE_BITS

_LARGE_FRAME = 2**20
# With these offsets a `va_list` has no argument left in a register, and takes all from memory.
_NO_REGISTERS = (48, 176)


class Argument(NamedTuple):
    """One of those that stand for a `...`."""

    tag: int
    value: Any
    copied: int = 0
    """The size of the structure that it points to, if that is what is passed."""


@dataclass(frozen=True)
class _Landing:
    frame: object
    block: int
    mark: int


class LongJump(Exception):
    def __init__(self, stack: "Stack", landing: _Landing, value: Value) -> None:
        self._stack, self._landing, self._value = stack, landing, value
        self.site = stack.path.site()

    def land(self, frame: object) -> tuple[int, Value]:
        """Where `frame` goes on, and with which value, if the jump is for it."""
        if frame is not self._landing.frame:
            raise self
        self._stack.release(self._landing.mark)
        return self._landing.block, self._value


class Stack:
    def __init__(self, memory: Memory) -> None:
        self._memory, self.path = memory, memory.path
        self.reset()

    def reset(self) -> None:
        self.blocks: list[Block] = []
        """Those of the thread that is running."""
        self._landings: list[_Landing] = []

    def mark(self) -> int:
        return len(self.blocks)

    def push(self, size: Value) -> int:
        block = self._memory.allocate(size, Storage.STACK)
        self.blocks.append(block)
        return block.base

    def enter(self, pointer: int, size: int) -> int:
        return pointer if pointer >> ZONE_BITS in self._memory.blocks else self.push(size)

    def copy(self, pointer: Value, size: int) -> int:
        copy = self.push(size)
        self._memory.copy(copy, pointer, size, may_overlap=False)
        return copy

    def grow(self, size: Value, depth: int) -> int:
        """For `alloca`, and an array of variable length."""
        path = self.path
        if path.is_input(size) and not path.holds(size < UNLIMITED, Weakness.ALLOCATION):
            path.fail(Weakness.ALLOCATION)
        used = depth + sum(terms.bounds(each.size)[0] for each in self.blocks if each.resource)
        path.fuel -= len(self.blocks)
        if not path.holds(size <= STACK_BYTES - used, Weakness.STACK, size >= 2 * STACK_BYTES):
            path.fail(Weakness.STACK)
        pointer = self.push(terms.settled(size))
        self.blocks[-1].resource = "variable size"
        return pointer

    def end(self, pointer: int) -> None:
        if block := self._memory.blocks.pop(pointer >> ZONE_BITS, None):
            if self.blocks and self.blocks[-1] is block:
                self.blocks.pop()

    def release(self, mark: int) -> None:
        for block in self.blocks[mark:]:
            self._memory.blocks.pop(block.number, None)
        del self.blocks[mark:]

    def restore(self, mark: int) -> None:
        """The end of the scope of an array of variable length."""
        for block in reversed(self.blocks[mark:]):
            if block.resource:
                self.end(block.base)

    def overflow(self, frame_size: int) -> None:
        self.path.fail(Weakness.STACK if frame_size > _LARGE_FRAME else Weakness.RECURSION)

    def start_arguments(self, va_list: Value, arguments: list[Argument]) -> None:
        memory = self._memory
        area = memory.allocate(0, Storage.ARGUMENTS)
        self.blocks.append(area)
        for tag, value, copied in arguments:
            size = copied or tag & values.SIZE
            offset = terms.concrete(area.size)
            offset += -offset % 16 if size == 16 and not copied else 0
            area.size = offset + size + -size % 8
            if copied:
                memory.copy(area.base + offset, value, size, may_overlap=False)
            else:
                area.set(offset, tag, value)
        memory.store(va_list, 4, 4, _NO_REGISTERS[0])
        memory.store(va_list + 4, 4, 4, _NO_REGISTERS[1])
        memory.store(va_list + 8, POINTER, 8, area.base)
        memory.store(va_list + 16, POINTER, 8, 0)

    def setjmp(self, buffer: Value, frame: object, block: int) -> int:
        self._landings.append(_Landing(frame, block, self.mark()))
        self._memory.store(buffer, 8, 8, len(self._landings))
        return 0

    def longjmp(self, buffer: Value, value: Value) -> None:
        number = self.path.each(self._memory.load(buffer, 8, 8))
        if not 0 < number <= len(self._landings):
            self.path.fail(Weakness.UNDEFINED)
        raise LongJump(self, self._landings[number - 1], terms.choose(value, value, 1))

    def state(self) -> list[tuple[int, int]]:
        return [(landing.block, landing.mark) for landing in self._landings]
