"""`printf` and its family."""

import functools
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from rave.c.libc.basic import heap
from rave.c.libc.state.files import Stream
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import UNUSED, primitive, size_t
from rave.c.libc.stdio import streams, writing
from rave.c.libc.stdio.formats import (
    INTEGER_BYTES,
    Arguments,
    ListArguments,
    read_format,
    wide_string,
)
from rave.c.machine import extended, reals, strings, terms, values
from rave.c.machine.content import ENDLESS
from rave.c.machine.sources import Fill, Printed, Run, literal, width
from rave.c.machine.stack import Argument
from rave.c.machine.strings import String
from rave.c.machine.terms import Term, Value
from rave.c.machine.values import POINTER
from rave.c.obligations.weaknesses import Weakness

_CONVERSION = re.compile(
    rb"%(?:(\d+)\$)?([-+ #0'I]*)(\*|\d*)(?:\.(\*|\d*))?(hh|ll|[hlqLjzZt]?)(.?)", re.DOTALL
)
_BASES = {"d": 10, "i": 10, "u": 10, "x": 16, "X": 16, "o": 8, "b": 2, "B": 2}
_MOST_PRECISION = 5000


class Conversion(NamedTuple):
    position: int
    flags: str
    width: bytes
    precision: bytes | None
    modifier: bytes
    letter: str


@functools.lru_cache(4096)
def _parse(text: bytes) -> tuple[bytes | Conversion, ...]:
    parts: list[bytes | Conversion] = []
    end = 0
    for match in _CONVERSION.finditer(text):
        position, flags, least, precision, modifier, letter = match.groups()
        conversion = (int(position or 0), flags.decode(), least, precision, modifier)
        parts += [text[end : match.start()], Conversion(*conversion, letter.decode("latin-1"))]
        end = match.end()
    return tuple(part for part in (*parts, text[end:]) if part)


class _Printer:
    def __init__(self, process: Process, arguments: Arguments, needed: bool) -> None:
        """Unless the text is `needed`, the arguments are only checked."""
        self._process, self._path = process, process.path
        self._arguments, self._needed = arguments, needed
        self._runs: list[Run] = []

    def print(self, text: bytes) -> String:
        parts = _parse(text)
        self._path.fuel -= 40 * len(parts)
        if b"n" in text and any(not isinstance(p, bytes) and p.letter == "n" for p in parts):
            self._needed = True
        for part in parts:
            if isinstance(part, Conversion):
                self._convert(part)
            elif self._needed:
                self._runs.append(literal(part))
        return String(tuple(self._runs))

    def _convert(self, conversion: Conversion) -> None:
        flags = conversion.flags
        least: Value = self._number(conversion.width)
        precision = None if conversion.precision is None else self._number(conversion.precision)
        if precision is not None and precision < 0:
            precision = None
        if self._needed and least < 0:
            least, flags = -least, flags + "-"
        runs = list(self._body(conversion._replace(flags=flags), least, precision))
        if not self._needed:
            return
        missing = -terms.minimum(0, sum(run.length for run in runs) - least) if least else 0
        padding = [Run(Fill(32), 0, missing)] if isinstance(missing, Term) or missing else []
        self._runs += [*runs, *padding] if "-" in flags else [*padding, *runs]

    def _number(self, written: bytes) -> Any:
        return terms.wrap(self._arguments.take(4), 32) if written == b"*" else int(written or 0)

    def _body(self, conversion: Conversion, least: Value, precision: Value | None) -> Iterator[Run]:
        position, _, _, _, modifier, letter = conversion
        take = functools.partial(self._arguments.take, position=position)
        most = ENDLESS if precision is None else precision
        if letter in _BASES:
            size = INTEGER_BYTES.get(modifier, 8)
            number = take(max(size, 4))
            if self._needed:
                yield self._integer(conversion, number, 8 * size, least, precision)
        elif letter and letter in "fFeEgGaA":
            number = take(values.LONG_DOUBLE if modifier == b"L" else values.DOUBLE)
            if self._needed:
                yield self._real(conversion, number, least, precision)
        elif letter == "S" or (letter == "s" and modifier == b"l"):
            yield literal(tuple(wide_string(self._process, take(POINTER), most)))
        elif letter == "s":
            yield from strings.read(
                self._process.memory, take(POINTER), most, exact=self._needed
            ).runs
        elif letter in ("c", "C"):
            byte = take(4) & 255
            yield literal(bytes([byte]) if isinstance(byte, int) else (byte,))
        elif letter == "p":
            yield literal(b"0x7ffd00000010" if terms.concrete(take(8)) else b"(nil)")
        elif letter == "n":
            size, count = INTEGER_BYTES.get(modifier, 8), String(tuple(self._runs)).length
            self._process.memory.store(take(POINTER), size, size, terms.wrap(count, 8 * size))
        elif letter in ("%", "m"):
            yield literal(b"%" if letter == "%" else b"Success")
        else:
            self._path.fail(Weakness.FORMAT_ARGUMENTS)

    def _integer(
        self,
        conversion: Conversion,
        number: Value,
        bits: int,
        least: Value,
        precision: Value | None,
    ) -> Run:
        flags, letter = conversion.flags, conversion.letter
        signed = letter in "di"
        number = terms.wrap(number, bits) if signed else number & (1 << bits) - 1
        digits = 1 if precision is None else self._limited(precision)
        zeros = (
            self._limited(least) if "0" in flags and "-" not in flags and precision is None else 0
        )
        text = _integer_text(terms.concrete(number), letter, flags, digits, zeros)
        if not isinstance(number, Term):
            return literal(text)
        if "#" in flags or not digits:
            length = reals.apply(
                _integer_width, (number, letter, flags, digits, zeros), 0, 70 + digits + zeros
            )
        else:
            sign = 1 if signed and ("+" in flags or " " in flags) else number < 0
            unsigned_width = width(number, _BASES[letter]) - (number < 0)
            length = -terms.minimum(terms.minimum(-unsigned_width, -digits) - sign, -zeros)
        is_plain = _BASES[letter] == 10 and digits and not set(flags) & set("+ #")
        return Run(Printed(self._path, number, text, length if is_plain else None), 0, length)

    def _real(
        self, conversion: Conversion, number: Any, least: Value, precision: Value | None
    ) -> Run:
        flags, letter = conversion.flags, conversion.letter
        digits = -1 if precision is None else self._limited(precision)
        zeros = self._limited(least) if "0" in flags and "-" not in flags else 0
        text = _real_text(terms.concrete(number), letter, flags, digits, zeros)
        if not isinstance(number, Term):
            return literal(text)
        shape = (letter, flags, digits, zeros)
        longest = max(digits, 17) + 9 + zeros
        if letter in "fF":
            largest = min(max(abs(number.lo), abs(number.hi)), 1.7e308)
            longest = max(4, _real_width(-largest if number.lo <= 0 else largest, *shape))
        length = reals.apply(_real_width, (number, *shape), 1, longest)
        return Run(Printed(self._path, number, text), 0, length)

    def _limited(self, count: Value) -> int:
        if count > _MOST_PRECISION:
            self._path.give_up(f"numbers printed with more than {_MOST_PRECISION} digits")
        return self._path.each(count)


def _with_sign(negative: bool, prefix: str, digits: str, flags: str, zeros: int) -> bytes:
    sign = "-" if negative else "+" if "+" in flags else " " if " " in flags else ""
    return (sign + prefix + digits.rjust(zeros - len(sign + prefix), "0")).encode()


def _integer_text(number: int, letter: str, flags: str, least_digits: int, zeros: int) -> bytes:
    digits = format(abs(number), letter if letter in "xXob" else "b" if letter == "B" else "d")
    digits = digits.lstrip("0").zfill(least_digits)
    prefix = ""
    if "#" in flags and letter == "o" and not digits.startswith("0"):
        digits = "0" + digits
    elif "#" in flags and letter in "xXbB" and number:
        prefix = "0" + letter
    return _with_sign(number < 0, prefix, digits, flags if letter in "di" else "", zeros)


def _integer_width(number: int, letter: str, flags: str, digits: int, zeros: int) -> int:
    return len(_integer_text(number, letter, flags, digits, zeros))


def _real_text(number: Any, letter: str, flags: str, precision: int, zeros: int) -> bytes:
    negative = math.copysign(1, extended.to_double(number)) < 0
    if isinstance(number, float) and not math.isfinite(number):
        digits, zeros = str(abs(number)), 0
    elif letter in "aA":
        digits = re.sub(r"\.?0*p", "p", abs(float(number)).hex())
    elif isinstance(number, Fraction) and letter in "fF":
        places = 6 if precision < 0 else precision
        scaled = Decimal(round(abs(number) * 10**places)).as_tuple().digits
        digits = format(Decimal((0, scaled, -places)), "f")
    else:
        shape = f"%{'#' if '#' in flags else ''}.{6 if precision < 0 else precision}{letter}"
        digits = shape % abs(extended.to_double(number))
    return _with_sign(negative, "", digits.upper() if letter.isupper() else digits, flags, zeros)


def _real_width(number: float, letter: str, flags: str, precision: int, zeros: int) -> int:
    return len(_real_text(number, letter, flags, precision, zeros))


def _formatted(process: Process, text: Value, arguments: Arguments, wide: bool = False) -> String:
    return _Printer(process, arguments, True).print(read_format(process, text, wide))


def _to_stream(
    process: Process, stream: Stream | None, text: bytes, arguments: Arguments, counted: bool
) -> Value:
    needed = counted or bool(stream and stream.file.content)
    string = _Printer(process, arguments, needed).print(text)
    return string.length if writing.emit(process, stream, string) else -1


def _register_stream_printers(suffix: str, counted: bool) -> None:
    @primitive("printf" + suffix)
    def _printf(process: Process, text: Value, rest: list[Argument]) -> Value:
        stream, listed = process.descriptors.get(1), Arguments(process, rest)
        return _to_stream(process, stream, read_format(process, text), listed, counted)

    @primitive("fprintf" + suffix)
    def _fprintf(process: Process, pointer: Value, text: Value, rest: list[Argument]) -> Value:
        stream, listed = streams.stream_of(process, pointer), Arguments(process, rest)
        return _to_stream(process, stream, read_format(process, text), listed, counted)

    @primitive("vfprintf" + suffix)
    def _vfprintf(process: Process, pointer: Value, text: Value, va_list: Value) -> Value:
        stream, listed = streams.stream_of(process, pointer), ListArguments(process, va_list)
        return _to_stream(process, stream, read_format(process, text), listed, counted)

    @primitive("wprintf" + suffix)
    def _wprintf(process: Process, text: Value, rest: list[Argument]) -> Value:
        stream, listed = process.descriptors.get(1), Arguments(process, rest)
        return _to_stream(process, stream, read_format(process, text, True), listed, counted)

    @primitive("vfwprintf" + suffix)
    def _vfwprintf(process: Process, pointer: Value, text: Value, va_list: Value) -> Value:
        stream, listed = streams.stream_of(process, pointer), ListArguments(process, va_list)
        return _to_stream(process, stream, read_format(process, text, True), listed, counted)


_register_stream_printers("", counted=True)
_register_stream_printers(UNUSED, counted=False)


def _to_buffer(process: Process, buffer: Value, size: Value, string: String) -> Value:
    size, flaws = size_t(size), len(process.path.flaws)
    if size > 0:
        strings.write(process.memory, buffer, string.prefix(size - 1))
        if len(process.path.flaws) == flaws:
            check_size(process, buffer, size)
    return string.length


@primitive("__rave_check_size")
def check_size(process: Process, buffer: Value, size: Value) -> None:
    if extent := process.memory.extent(buffer, Weakness.WRITE):
        _, offset, _, last = extent
        if not process.path.holds(offset + size <= last, Weakness.WRONG_SIZE):
            process.path.flag(Weakness.WRONG_SIZE, size)


@primitive("sprintf")
def _sprintf(process: Process, buffer: Value, text: Value, rest: list[Argument]) -> Value:
    string = _formatted(process, text, Arguments(process, rest))
    strings.write(process.memory, buffer, string)
    return string.length


@primitive("vsprintf")
def _vsprintf(process: Process, buffer: Value, text: Value, va_list: Value) -> Value:
    string = _formatted(process, text, ListArguments(process, va_list))
    strings.write(process.memory, buffer, string)
    return string.length


@primitive("snprintf")
def _snprintf(
    process: Process, buffer: Value, size: Value, text: Value, rest: list[Argument]
) -> Value:
    return _to_buffer(process, buffer, size, _formatted(process, text, Arguments(process, rest)))


@primitive("vsnprintf")
def _vsnprintf(process: Process, buffer: Value, size: Value, text: Value, va_list: Value) -> Value:
    string = _formatted(process, text, ListArguments(process, va_list))
    return _to_buffer(process, buffer, size, string)


@primitive("__rave_print")
def _print(process: Process, held: Value, text: Value, va_list: Value, wide: Value) -> Value:
    """Into a new block, like a `vasprintf` that does not fail."""
    string = _formatted(process, text, ListArguments(process, va_list), bool(wide))
    block = heap.reserve(process, string.length + 1)
    strings.write(process.memory, block.base, string)
    process.memory.store(held, POINTER, 8, block.base)
    return string.length
