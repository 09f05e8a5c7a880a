"""Numbers in text: for `strtol`, `strtod` and `scanf` alike."""

import errno
import math
import string
from typing import Any, Protocol

from rave.c.libc.state.files import EOF, SPACES
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.machine import reals, strings, terms
from rave.c.machine.path import Path
from rave.c.machine.sources import DIGITS, EXTENDS_A_NUMBER, Printed, Text
from rave.c.machine.strings import String
from rave.c.machine.terms import Term, Value
from rave.c.machine.values import POINTER

_HEX_LETTERS = terms.byte_set(b"abcdefABCDEF")
_IN_A_NAME = terms.byte_set((string.ascii_letters + string.digits + "_").encode())
_SIGNS = terms.byte_set(b"+-")
_MOST_DIGITS = 24
"""Of one number from input, when it is read a character at a time."""


class Reader(Protocol):
    def peek(self) -> Value:
        """The next byte, unsigned, or EOF."""

    def take(self) -> Value: ...


class Cursor:
    """Reads a string in memory, and no further than it has to."""

    def __init__(self, process: Process, pointer: Value) -> None:
        self._process, self._pointer = process, pointer
        self.taken: Value = 0

    def peek(self) -> Value:
        self._process.path.spend(30)
        byte = self._process.memory.load(self._pointer + self.taken, 1, 1)
        return byte & 255 if byte else EOF

    def take(self) -> Value:
        byte = self.peek()
        self.taken += 1
        return byte

    def rest(self) -> String | None:
        return strings.peek(self._process.memory, self._pointer + self.taken)


class Limited:
    """A field of at most so many characters, and a count of those that were of use."""

    def __init__(self, reader: Reader, most: Value) -> None:
        self._reader, self._most = reader, most
        self.taken = self.accepted = 0

    def take_if(self, members: int) -> Value | None:
        if self.taken >= self._most:
            return None
        byte = self._reader.peek()
        if byte == EOF or not terms.among(byte, members):
            return None
        self.taken += 1
        return self._reader.take()

    def accept(self) -> None:
        self.accepted = self.taken


def skip_spaces(reader: Reader) -> int:
    count = 0
    while (byte := reader.peek()) != EOF and terms.among(byte, SPACES):
        reader.take()
        count += 1
    return count


def _either_case(letter: int) -> int:
    return terms.byte_set((letter, letter ^ 32))


def _is_negative(field: Limited) -> bool:
    sign = field.take_if(_SIGNS)
    return sign is not None and bool(sign == ord("-"))


def read_integer(path: Path, field: Limited, base: int) -> Value | None:
    """Exactly, however large. None if there is no digit."""
    negative = _is_negative(field)
    if base in (0, 16) and field.take_if(1 << ord("0")) is not None:
        field.accept()
        base = 16 if field.take_if(_either_case(ord("x"))) is not None else base or 8
    base = base or 10
    digits = terms.byte_set(range(48, 48 + min(base, 10)))
    letters = terms.byte_set(each for at in range(base - 10) for each in (65 + at, 97 + at))
    total: Value = 0
    while (byte := field.take_if(digits | letters)) is not None:
        field.accept()
        digit = terms.choose(byte <= 57, byte - 48, (byte | 32) - 87) if letters else byte - 48
        total = total * base + digit
        if isinstance(total, Term) and field.taken > _MOST_DIGITS:
            path.give_up(f"numbers of more than {_MOST_DIGITS} digits")
    if not field.accepted:
        return None
    return -total if negative else total


def _spell(field: Limited, word: bytes) -> bool:
    return all(field.take_if(_either_case(letter)) is not None for letter in word)


def read_real(path: Path, field: Limited, *, looks_back: bool = True) -> float | None:
    """`strtod` settles for the longest start that is a number. `scanf` cannot go back to it."""
    sign = -1 if _is_negative(field) else 1
    before = field.taken
    for word, value in ((b"inf", math.inf), (b"nan", math.nan)):
        if _spell(field, word):
            field.accept()
            if word == b"inf" and _spell(field, b"inity"):
                field.accept()
            elif word == b"nan" and looks_back and field.take_if(1 << ord("(")) is not None:
                while field.take_if(_IN_A_NAME) is not None:
                    path.spend(30)
                if field.take_if(1 << ord(")")) is not None:
                    field.accept()
            elif field.taken > field.accepted and not looks_back:
                field.take_if(terms.ANY_BYTE)
                return None
            return math.copysign(value, sign)
        if field.taken > before:
            field.take_if(0 if looks_back else terms.ANY_BYTE)
            return None
    text: list[Value] = []

    def take_all(members: int) -> None:
        while (byte := field.take_if(members)) is not None:
            text.append(byte)
            field.accept()
            if isinstance(byte, Term) and field.taken > _MOST_DIGITS:
                path.give_up(f"numbers of more than {_MOST_DIGITS} digits")

    take_all(DIGITS)
    is_hex = len(text) == 1 and text[0] == ord("0") and _spell(field, b"x")
    digits = DIGITS | _HEX_LETTERS if is_hex else DIGITS
    take_all(digits)
    if field.take_if(1 << ord(".")) is not None:
        field.accepted = field.taken if text else field.accepted
        text.append(ord("."))
        take_all(digits)
    if not field.accepted or (is_hex and len(text) == 1 and not looks_back):
        return None
    if is_hex and field.accepted == before + 1:
        return sign * 0.0
    if _spell(field, b"p" if is_hex else b"e"):
        text += [ord("p" if is_hex else "e"), ord("-" if _is_negative(field) else "+"), ord("0")]
        take_all(DIGITS)
    written = bytes(path.sample(each, "other digits of a real number") for each in text).decode()
    try:
        return sign * (float.fromhex(written) if is_hex else float(written))
    except OverflowError:
        return sign * math.inf


def number_at(cursor: Cursor, lo: Any, hi: Any, whole: bool) -> Any:
    """A number for input that has not been looked at, so that parsing it need not branch.

    It is 0 and the cursor stays if the text is no number. None if the text must be parsed.
    """
    rest = cursor.rest()
    if not rest or not rest.runs:
        return None
    source, start, length = rest.runs[0]
    tail = String(rest.runs[1:]).fixed
    if tail is None or (tail and EXTENDS_A_NUMBER >> tail[0] & 1) or not isinstance(start, int):
        return None
    if isinstance(source, Printed) and source.digits is not None and not start:
        if isinstance(lo, int) and length is source.digits:
            cursor.taken += length
            return source.number
    if type(source) is not Text or start:
        return None
    number = source.as_number(length, lo, hi, whole)
    if number is None:
        return None
    cursor.taken += number.span
    return number.value


def is_blank(path: Path, cursor: Cursor) -> bool:
    """Whether input in which `number_at` has found no number holds nothing but spaces."""
    rest = cursor.rest()
    assert rest
    text, _, length = rest.runs[0]
    assert isinstance(text, Text) and text.number
    if (String(rest.runs[1:]).fixed or b"").strip():
        return False
    if length == 0:
        return True
    if not terms.among(text.stop_byte(text.number), SPACES):
        return False
    text.is_blank = bool(length == 1) or path.happens("blank")
    return text.is_blank


def _finish(process: Process, pointer: Value, end: Value, taken: Value) -> None:
    if end:
        process.memory.store(end, POINTER, 8, pointer + taken)


def clamp(process: Process, value: Value, signed: bool) -> Value:
    """To 64 bits, as `strtol` and `strtoul` do."""
    lo, hi = (-(2**63), 2**63 - 1) if signed else (1 - 2**64, 2**64 - 1)
    if value > hi or value < lo:
        process.set_errno(errno.ERANGE)
        return lo if signed and value < 0 else hi
    return value


def _parse_integer(process: Process, text: Value, end: Value, base: Value, limit: int) -> Value:
    base = process.path.each(base) if 0 <= base <= 36 else 1
    if base == 1:
        process.set_errno(errno.EINVAL)
        return 0
    cursor = Cursor(process, text)
    value: Value | None = number_at(cursor, -limit, limit, not end) if base == 10 else None
    if value is None:
        spaces = skip_spaces(cursor)
        field = Limited(cursor, 2**62)
        value = read_integer(process.path, field, base)
        cursor.taken = 0 if value is None else spaces + field.accepted
    _finish(process, text, end, cursor.taken)
    return 0 if value is None else value


@primitive("strtol", "strtoll", "strtoimax")
def _strtol(process: Process, text: Value, end: Value, base: Value) -> Value:
    return clamp(process, _parse_integer(process, text, end, base, 2**63 + 1), signed=True)


@primitive("strtoul", "strtoull", "strtoumax")
def _strtoul(process: Process, text: Value, end: Value, base: Value) -> Value:
    return clamp(process, _parse_integer(process, text, end, base, 2**64), signed=False)


@primitive("atol", "atoll")
def _atol(process: Process, text: Value) -> Value:
    return _strtol(process, text, 0, 10)


@primitive("atoi")
def _atoi(process: Process, text: Value) -> Value:
    """A larger number gives no result that a shorter one does not."""
    cursor = Cursor(process, text)
    value: Value | None = number_at(cursor, -(2**31), 2**31 - 1, whole=True)
    if value is None:
        return _atol(process, text)
    process.clobber_errno()  # it may have been out of range
    return value


@primitive("strtod")
def _strtod(process: Process, text: Value, end: Value, *, least: float = 2.0**-1022) -> Any:
    cursor = Cursor(process, text)
    value = number_at(cursor, -math.inf, math.inf, not end)
    if value is None:
        spaces = skip_spaces(cursor)
        field = Limited(cursor, 2**62)
        value = read_real(process.path, field)
        cursor.taken = 0 if value is None else spaces + field.accepted
        if value is not None and _is_out_of_range(process, text, cursor.taken, value, least):
            process.set_errno(errno.ERANGE)
    elif process.reads_errno:
        process.path.leave_out("real numbers that are out of range")
    _finish(process, text, end, cursor.taken)
    return 0.0 if value is None else value


def _is_out_of_range(
    process: Process, text: Value, length: Value, value: float, least: float
) -> bool:
    """`least` is the smallest number that the type holds with all its digits."""
    is_single = least > 2.0**-1022
    if not math.isinf(reals.single(value) if is_single else value) and not abs(value) < least:
        return False
    written = process.string(text, length).render().lower()
    if b"x" in written:
        process.path.approximate("whether a hexadecimal real number is out of range")
    digits = written.partition(b"e")[0]
    return any(digit in digits for digit in b"123456789")


@primitive("strtof")
def _strtof(process: Process, text: Value, end: Value) -> Any:
    value = _strtod(process, text, end, least=2.0**-126)
    if isinstance(value, float) and math.frexp(value)[0] * 2**25 % 2 == 1:
        process.path.approximate("how strtof rounds a number that lies midway between two floats")
    return reals.single(value)


@primitive("atof")
def _atof(process: Process, text: Value) -> Any:
    return _strtod(process, text, 0)
