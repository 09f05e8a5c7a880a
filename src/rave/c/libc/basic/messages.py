"""The library's messages for error numbers. A number from outside picks one without a branch."""

import ctypes
import functools
from dataclasses import dataclass
from typing import Any

from rave.c.libc.basic.host import LIBRARY
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.machine import strings, terms
from rave.c.machine.memory import Block, Storage
from rave.c.machine.path import Path
from rave.c.machine.sources import Printed, Run, Source, literal, width
from rave.c.machine.strings import String
from rave.c.machine.terms import Term, Value

_KNOWN = {"strerror": range(134), "gai_strerror": range(-105, 1), "hstrerror": range(-1, 6)}
_UNUSED_NUMBERS = terms.byte_set((41, 58))


@functools.cache
def _text(function: str, number: int) -> bytes:
    real = LIBRARY[function]
    real.restype = ctypes.c_char_p
    return bytes(real(number))


@dataclass(frozen=True, eq=False)
class _Message(Source):
    path: Path
    function: str
    number: Term

    def byte(self, index: Value) -> Any:
        return _text(self.function, self.path.each(self.number))[self.path.each(index)]

    def nonzero(self, index: Value, length: Value) -> Value | None:
        return length

    def state(self) -> tuple[Any, ...]:
        return (self.function, self.number)

    def render(self, index: int, length: int) -> bytes:
        return _text(self.function, self.number.value)[index : index + length]


def _message(path: Path, function: str, number: Value) -> String:
    known = _KNOWN[function]
    if not isinstance(number, Term):
        return String.of(_text(function, number))
    if not known.start <= number < known.stop:
        if function != "strerror":
            return String.of(_text(function, terms.concrete(number)))
        digits = width(number)
        printed = Printed(path, number, str(number.value).encode(), digits)
        return String((literal(b"Unknown error "), Run(printed, 0, digits)))
    lo, hi = terms.bounds(number)
    lengths = [len(_text(function, each)) for each in range(lo, hi + 1)]
    return String((Run(_Message(path, function, number), 0, terms.select(number - lo, lengths)),))


def of_error(path: Path, number: Value) -> String:
    return _message(path, "strerror", number)


def _is_unknown(number: Value) -> bool:
    return not 0 <= number < _KNOWN["strerror"].stop or bool(terms.among(number, _UNUSED_NUMBERS))


def _register(function: str) -> None:
    @primitive(function)
    def message(process: Process, number: Value) -> int:
        string = _message(process.path, function, number)
        block = process.memory.allocate(string.length + 1, Storage.GLOBAL)
        strings.write(process.memory, block.base, string)
        # Nothing can change it, so it is no part of the state either.
        block.storage, block.writable = Storage.CONSTANT, {}
        if function == "strerror" and _is_unknown(number):
            # glibc makes this text for the occasion, and frees it when it makes the next.
            if isinstance(before := process.parts.get(function), Block):
                before.end(process.path.site())
            process.parts[function] = block
        return block.base


for _function in _KNOWN:
    _register(_function)
