"""A digest of the whole state of a run, the same for states that can only go on alike.

Objects are numbered by rank and variables by first appearance, and only the conditions that bear
on those variables count. So the second turn of a menu can be seen to be the first again.
"""

import hashlib
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from rave.c.machine.code import Code
from rave.c.machine.machine import CODE, Machine
from rave.c.machine.memory import FIRST_DYNAMIC, Block, Storage
from rave.c.machine.sources import Source
from rave.c.machine.terms import Term, Variable, concrete
from rave.c.machine.values import FIELD_BITS, MIDDLE, ZONE_BITS, Unset

_FIRST_ADDRESS = FIRST_DYNAMIC << ZONE_BITS
_ZONE = 1 << ZONE_BITS
_NEAR = 2**28
_MOST_VALUES = 6000
_VALUE_COST = 30


class _TooLargeError(Exception):
    pass


def frames() -> Iterator[tuple[Code, FrameType]]:
    """The calls that are going on, the innermost first."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if code := frame.f_globals.get(CODE):
            yield code, frame
        frame = frame.f_back


def digest(machine: Machine, world: Any, ignored: Block | None) -> bytes | None:
    """None if the state is too large to be worth it. The content of `ignored` is left out."""
    writer = _Writer(machine)
    try:
        writer.write_all(world, ignored)
    except _TooLargeError:
        return None
    finally:
        machine.path.fuel -= _VALUE_COST * len(writer.words) + 2 * len(machine.path.decisions)
    return hashlib.blake2b(repr(writer.words).encode(), digest_size=16).digest()


class _Writer:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.words: list[Any] = []
        self._ranks: dict[int, int] = {}
        self._seen: dict[int, int] = {}
        self._variables = 0

    def write_all(self, world: Any, ignored: Block | None) -> None:
        machine = self._machine
        blocks = [
            block
            for _, block in sorted(machine.memory.blocks.items())
            if block.alive and block.storage not in (Storage.CONSTANT, Storage.FUNCTION)
        ]
        if len(blocks) + sum(len(block.cells) for block in blocks) > _MOST_VALUES:
            raise _TooLargeError
        self._ranks = {block.number: rank for rank, block in enumerate(blocks)}
        for code, frame in frames():
            site = code.lines[frame.f_lineno].site
            variables = frame.f_locals
            self.words += (id(code), frame.f_lineno, variables["depth"])
            self._write([variables.get(name) for name in (*code.live(site), "rest", "jumped")])
        for block in blocks:
            self.words += (min(block.number, FIRST_DYNAMIC), block.storage.value, id(block.made_at))
            self._write([block.size, block.resource, None if block is ignored else block.state()])
        path = machine.path
        is_doubted = any(not concrete(is_real()) for _, is_real in path.doubts)
        self._write([world, machine.stack.state(), path.guessed, is_doubted, path.excuse])
        self._write_drifting()
        self._write_conditions()

    def _write_drifting(self) -> None:
        """The time is a part of the state once the program holds or has tested an earlier one."""
        path = self._machine.path
        relevant = self._variables
        for decision in path.decisions if path.drifting else ():
            relevant |= decision.test.variables if decision.reason is not None else 0
        for name, parts in sorted(path.drifting.items()):
            if any(isinstance(part, Term) and part.variables & relevant for part in parts):
                self._write((name, parts))

    def _write_conditions(self) -> None:
        left = self._machine.path.decisions
        while related := [each for each in left if each.test.variables & self._variables]:
            left = [each for each in left if not each.test.variables & self._variables]
            self._write([(each.test, each.outcome) for each in related])

    def _write(self, value: Any) -> None:
        words = self.words
        if isinstance(value, int):
            words.append(value if value < _FIRST_ADDRESS else self._address(value))
        elif isinstance(value, tuple | list):
            words.append(f"{len(value)} of")
            if len(words) > 8 * _MOST_VALUES:
                raise _TooLargeError
            for each in value:
                self._write(each)
        elif value is None or isinstance(value, str | bytes | float):
            words.append(value)
        elif isinstance(value, Unset):
            self._write(("unset", value.value, value.mask))
        elif id(value) in self._seen:
            words.append(("again", self._seen[id(value)]))
        else:
            self._seen[id(value)] = len(self._seen)
            self._write(self._parts(value))

    def _parts(self, value: Any) -> Any:
        if isinstance(value, Variable):
            self._variables |= value.variables
            is_guess = bool(value.variables & self._machine.path.symbols.guesses)
            return ("variable", value.low, value.high, hex(value.allowed), is_guess)
        if isinstance(value, Term):
            return (
                ("sum", value.constant, value.parts)
                if value.op == "sum"
                else (value.op, value.args)
            )
        if isinstance(value, Source) or hasattr(value, "state"):
            return (type(value).__name__, value.state())
        return repr(value)

    def _address(self, value: int) -> Any:
        field, address = divmod(value, 1 << FIELD_BITS)
        number, offset = divmod(address, _ZONE)
        memory = self._machine.memory
        if (
            abs(offset - MIDDLE) > _NEAR
            or field >= len(memory.fields)
            or not memory.has_made(number)
        ):
            return value
        if field:
            self._write(memory.fields[field])
        block = memory.blocks.get(number)
        if block and block.storage is Storage.CONSTANT:  # it has no rank, and counts by its content
            self._write(block)
            return ("constant", offset)
        return ("address", self._ranks.get(number, number in memory.blocks and "freed"), offset)
