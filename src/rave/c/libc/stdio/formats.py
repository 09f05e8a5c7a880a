"""What `printf` and `scanf` share: their arguments, and the text of their formats."""

from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.basic import sinks
from rave.c.libc.state.process import Process
from rave.c.machine import terms, values
from rave.c.machine.stack import Argument
from rave.c.machine.terms import Value
from rave.c.machine.values import POINTER, REAL

INTEGER_BYTES = {b"": 4, b"h": 2, b"hh": 1}
"""By the length modifier. Every other one means eight."""


class Arguments:
    def __init__(self, process: Process, listed: list[Argument]) -> None:
        self._process, self._listed = process, listed
        self._next = 0
        self.first: Value = listed[0].value if listed else 0

    def take(self, tag: int, position: int = 0) -> Any:
        """An integer of another width than the format says works on x86-64, and is let pass."""
        index = position - 1 if position else self._next
        self._next += 1
        if index >= len(self._listed):
            self._process.path.fail(Weakness.FORMAT_ARGUMENTS)
        own, value, copied = self._listed[index]
        differs = own != tag if (own | tag) & REAL else tag == POINTER and own & values.SIZE != 8
        if differs or copied or isinstance(value, values.Unset):
            self._process.path.fail(Weakness.FORMAT_ARGUMENTS)
        if tag == POINTER or tag & REAL:
            return value
        is_widened = own == 4 and tag == 8  # its register's upper half is clear
        return values.plain(value) & 2**32 - 1 if is_widened else values.plain(value)


class ListArguments(Arguments):
    """Those of a `va_list`."""

    def __init__(self, process: Process, va_list: Value) -> None:
        super().__init__(process, [])
        self._slot = va_list + 8

    def take(self, tag: int, position: int = 0) -> Any:
        memory = self._process.memory
        if position:
            self._process.path.give_up("a format with numbered arguments in a va_list")
        pointer = memory.load(self._slot, POINTER, 8)
        size = 16 if tag == values.LONG_DOUBLE else 8
        pointer += -terms.concrete(pointer) % size
        memory.store(self._slot, POINTER, 8, pointer + size)
        return memory.load(pointer, tag, 1)


def read_format(process: Process, pointer: Value, wide: bool = False) -> bytes:
    if wide:
        characters = wide_string(process, pointer)
        if any(terms.concrete(each) >> 7 for each in characters):
            process.path.leave_out("wide characters beyond ASCII in a format")
        return bytes(process.path.sample(each, "other formats") & 255 for each in characters)
    string = process.string(pointer)
    if string.fixed is not None:
        return string.fixed
    sinks.check_format(process, string)
    process.path.leave_out("other input as a format")
    return string.render()


def wide_string(process: Process, pointer: Value, most: Value = 2**62) -> list[Value]:
    characters: list[Value] = []
    while len(characters) < most:
        character = process.memory.load_in_model(pointer + 4 * len(characters), 4, 4)
        if not character:
            break
        characters.append(character)
        process.path.spend(10)
    return characters
