"""`printf` and its family."""

import errno
import functools
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.basic import heap, messages
from rave.c.libc.basic.text import check_apart
from rave.c.libc.state.process import Process, is_result_ignored
from rave.c.libc.state.registry import UNUSED, primitive, size_t
from rave.c.libc.state.stream import Stream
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

_CONVERSION = re.compile(
    rb"%(?:(\d+)\$)?([-+ #0'I]*)(\*(?:\d+\$)?|\d*)(?:\.(\*(?:\d+\$)?|\d*))?"
    rb"(hh|ll|[hlqLjzZt]?)(.?)",
    re.DOTALL,
)
_BASES = {"d": 10, "i": 10, "u": 10, "x": 16, "X": 16, "o": 8, "b": 2, "B": 2}
_MOST_PRECISION = 5000
_INT_MAX = 2**31 - 1


class Conversion(NamedTuple):
    position: int
    flags: str
    width: bytes
    precision: bytes | None
    modifier: bytes
    letter: str


class _Source(NamedTuple):
    pointer: Value
    length: Value
    most: Value = ENDLESS
    character_bytes: int = 1

    def bytes_read(self) -> Value:
        """With the terminator, unless the precision stops before it."""
        return terms.minimum(self.length + 1, self.most) * self.character_bytes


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
    def __init__(
        self, process: Process, arguments: Arguments, needed: bool, is_wide: bool = False
    ) -> None:
        """Unless the text is `needed`, the arguments are only checked."""
        self._process, self._path = process, process.path
        self._arguments, self._needed, self._is_wide = arguments, needed, is_wide
        self._runs: list[Run] = []
        self.strings: list[_Source] = []
        """Those that it has copied."""
        self._is_valid = True

    def length(self, string: String) -> Value:
        """What the call returns for the text that `print` gave."""
        if not self._is_valid:
            return self._process.refuse(errno.EILSEQ)
        return self._process.refuse(errno.EOVERFLOW) if string.length > _INT_MAX else string.length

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
            if not self._is_valid:
                break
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
        least = 0 if conversion.letter in "%n" else least
        missing = -terms.minimum(0, sum(run.length for run in runs) - least) if least else 0
        padding = [Run(Fill(32), 0, missing)] if isinstance(missing, Term) or missing else []
        self._runs += [*runs, *padding] if "-" in flags else [*padding, *runs]

    def _number(self, written: bytes) -> Any:
        if not written.startswith(b"*"):
            return int(written or 0)
        return terms.wrap(self._arguments.take(4, int(written[1:-1] or 0)), 32)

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
            number = take(values.LONG_DOUBLE if modifier in (b"L", b"ll", b"q") else values.DOUBLE)
            if self._needed:
                yield self._real(conversion, number, least, precision)
        elif letter == "S" or (letter == "s" and modifier == b"l"):
            pointer = take(POINTER)
            characters = wide_string(self._process, pointer, most)
            self.strings.append(_Source(pointer, len(characters), most, 4))
            yield self._narrowed(characters)
        elif letter == "s":
            pointer = take(POINTER)
            string = strings.read(self._process.memory, pointer, most, exact=self._needed)
            if self._is_wide and self._needed:
                self._is_valid = self._is_valid and string.render().isascii()
                if string.fixed is None:
                    self._path.leave_out("bytes beyond ASCII that a wide format converts")
            self.strings.append(_Source(pointer, string.length, most))
            yield from string.runs
        elif letter == "C" or (letter == "c" and modifier == b"l"):
            yield self._narrowed([take(4)])
        elif letter == "c":
            byte = take(4) & 255
            yield literal(bytes([byte]) if isinstance(byte, int) else (byte,))
        elif letter == "p":
            if self._needed and (conversion.flags.strip("-") or precision is not None):
                self._path.approximate("the digits of an address")
            yield from self._pointer(take(8))
        elif letter == "n":
            size, count = INTEGER_BYTES.get(modifier, 8), String(tuple(self._runs)).length
            self._process.memory.store(take(POINTER), size, size, terms.wrap(count, 8 * size))
        elif letter == "m":
            if self._needed and "#" in conversion.flags:
                self._path.approximate("the name of an error")
            yield from self._error().prefix(most).runs if self._needed else ()
        elif letter == "%":
            yield literal(b"%")
        else:
            self._path.fail(Weakness.FORMAT_ARGUMENTS)

    def _narrowed(self, characters: list[Value]) -> Run:
        """In the C locale only ASCII converts."""
        for index, character in enumerate(characters) if self._needed else ():
            if character >> 7:
                if self._is_wide:
                    self._path.approximate("wide characters beyond ASCII in a format's result")
                else:
                    self._is_valid = False
                    return literal(tuple(characters[:index]))
        return literal(tuple(characters))

    def _pointer(self, pointer: Value) -> Iterator[Run]:
        if not self._needed or not pointer:
            yield literal(b"(nil)")
        elif self._process.memory.block_of(pointer):
            self._path.leave_out("the digits of an address")
            yield literal(b"0x7ffd00000010")
        else:
            yield self._integer(Conversion(0, "#", b"", None, b"l", "x"), pointer, 64, 0, None)

    def _error(self) -> String:
        if not self._process.reads_errno:
            self._path.approximate("the error that %m prints")
        return messages.of_error(self._path, self._process.errno().value(0, 4))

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
        form = (letter, flags, digits, zeros)
        return Run(Printed(self._path, number, text, length if is_plain else None, form), 0, length)

    def _real(
        self, conversion: Conversion, number: Any, least: Value, precision: Value | None
    ) -> Run:
        flags, letter = conversion.flags, conversion.letter
        digits = -1 if precision is None else self._limited(precision)
        zeros = self._limited(least) if "0" in flags and "-" not in flags else 0
        is_long = isinstance(number, Fraction) and letter not in "fF"
        if is_long or (letter in "aA" and (digits >= 0 or flags or conversion.modifier == b"L")):
            self._path.approximate("the digits of a rare conversion of a real number")
        text = _real_text(terms.concrete(number), letter, flags, digits, zeros)
        if not isinstance(number, Term):
            return literal(text)
        shape = (letter, flags, digits, zeros)
        longest = max(digits, 17) + 9 + zeros
        if letter in "fF":
            largest = min(max(abs(number.lo), abs(number.hi)), 1.7e308)
            longest = max(4, _real_width(-largest if number.lo <= 0 else largest, *shape))
        length = reals.apply(_real_width, (number, *shape), 1, longest)
        return Run(Printed(self._path, number, text, None, shape), 0, length)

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


def _to_stream(
    process: Process,
    stream: Stream,
    text: Value,
    arguments: Arguments,
    counted: bool,
    is_wide: bool = False,
) -> Value:
    is_checked = counted and not is_result_ignored()
    printer = _Printer(process, arguments, is_checked or bool(stream.file.content), is_wide)
    string = printer.print(read_format(process, text, is_wide))
    return printer.length(string) if writing.emit(process, stream, string, is_checked) else -1


def _register_stream_printers(suffix: str, counted: bool) -> None:
    @primitive("printf" + suffix)
    def _printf(process: Process, text: Value, rest: list[Argument]) -> Value:
        stream, listed = streams.standard(process, 1), Arguments(process, rest)
        return _to_stream(process, stream, text, listed, counted)

    @primitive("fprintf" + suffix)
    def _fprintf(process: Process, pointer: Value, text: Value, rest: list[Argument]) -> Value:
        stream, listed = streams.stream_of(process, pointer), Arguments(process, rest)
        return _to_stream(process, stream, text, listed, counted)

    @primitive("vfprintf" + suffix)
    def _vfprintf(process: Process, pointer: Value, text: Value, va_list: Value) -> Value:
        stream, listed = streams.stream_of(process, pointer), ListArguments(process, va_list)
        return _to_stream(process, stream, text, listed, counted)

    @primitive("wprintf" + suffix)
    def _wprintf(process: Process, text: Value, rest: list[Argument]) -> Value:
        stream, listed = streams.standard(process, 1), Arguments(process, rest)
        return _to_stream(process, stream, text, listed, counted, is_wide=True)

    @primitive("vfwprintf" + suffix)
    def _vfwprintf(process: Process, pointer: Value, text: Value, va_list: Value) -> Value:
        stream, listed = streams.stream_of(process, pointer), ListArguments(process, va_list)
        return _to_stream(process, stream, text, listed, counted, is_wide=True)


_register_stream_printers("", counted=True)
_register_stream_printers(UNUSED, counted=False)


def _to_buffer(
    process: Process, buffer: Value, size: Value | None, text: Value, arguments: Arguments
) -> Value:
    """Without a `size` it writes all."""
    printer = _Printer(process, arguments, needed=True)
    form = read_format(process, text)
    whole = printer.print(form)
    flaws = len(process.path.flaws)
    if size is None or size > 0:
        string = whole if size is None else whole.prefix(size - 1)
        for source in (_Source(text, len(form)), *printer.strings):
            _check_apart(process, buffer, string.length + 1, source)
        strings.write(process.memory, buffer, string)
        if size is not None and len(process.path.flaws) == flaws:
            check_size(process, buffer, size)
    return printer.length(whole)


def _check_apart(process: Process, buffer: Value, written: Value, source: _Source) -> None:
    if process.memory.block_of(buffer) is process.memory.block_of(source.pointer) and source.most:
        check_apart(process, buffer, written, source.pointer, source.bytes_read())


@primitive("__rave_check_size")
def check_size(process: Process, buffer: Value, size: Value) -> None:
    if extent := process.memory.extent(buffer, Weakness.WRITE):
        _, offset, _, last = extent
        if not process.path.holds(offset + size <= last, Weakness.WRONG_SIZE):
            process.path.flag(Weakness.WRONG_SIZE, size)


@primitive("sprintf")
def _sprintf(process: Process, buffer: Value, text: Value, rest: list[Argument]) -> Value:
    return _to_buffer(process, buffer, None, text, Arguments(process, rest))


@primitive("vsprintf")
def _vsprintf(process: Process, buffer: Value, text: Value, va_list: Value) -> Value:
    return _to_buffer(process, buffer, None, text, ListArguments(process, va_list))


@primitive("snprintf")
def _snprintf(
    process: Process, buffer: Value, size: Value, text: Value, rest: list[Argument]
) -> Value:
    return _to_buffer(process, buffer, size_t(size), text, Arguments(process, rest))


@primitive("vsnprintf")
def _vsnprintf(process: Process, buffer: Value, size: Value, text: Value, va_list: Value) -> Value:
    return _to_buffer(process, buffer, size_t(size), text, ListArguments(process, va_list))


@primitive("__rave_print")
def _print(process: Process, held: Value, text: Value, va_list: Value, wide: Value) -> Value:
    """Into a new block, like a `vasprintf` that always has the memory."""
    printer = _Printer(process, ListArguments(process, va_list), True, bool(wide))
    string = printer.print(read_format(process, text, bool(wide)))
    block = heap.reserve(process, string.length + 1)
    strings.write(process.memory, block.base, string)
    process.memory.store(held, POINTER, 8, block.base)
    return printer.length(string)
