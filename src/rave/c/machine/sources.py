"""Where stretches of bytes come from: constants, input, and numbers that were printed."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rave.c.machine import reals, terms
from rave.c.machine.inputs import plainest
from rave.c.machine.path import Path
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import ANY_BYTE, Term, Value

DIGITS = terms.byte_set(b"0123456789")
EXTENDS_A_NUMBER = DIGITS | terms.byte_set(b".eExXiInN(")
_IN_REALS = terms.byte_set(b".einaf")
MAX_TEXT = 2**24
"""The longest line, word or file of input."""


class Source:
    def byte(self, index: Value) -> Any:
        """Signed, or `Unset`."""
        raise NotImplementedError

    def nonzero(self, index: Value, length: Value) -> "Value | None":
        """How many of these bytes come before a zero, if that is known without reading each."""
        return None

    def state(self) -> tuple[Any, ...]:
        """All that tells it from another."""
        raise NotImplementedError

    def render(self, index: int, length: int) -> bytes:
        """What the bytes are in this run."""
        raise NotImplementedError


class Run(NamedTuple):
    source: Source
    start: Value
    length: Value

    def render(self) -> bytes:
        return self.source.render(terms.concrete(self.start), terms.concrete(self.length))


@dataclass(frozen=True, eq=False)
class Fill(Source):
    value: Any

    def byte(self, index: Value) -> Any:
        return self.value

    def nonzero(self, index: Value, length: Value) -> "Value | None":
        return length if isinstance(self.value, int) and self.value else None

    def state(self) -> tuple[Any, ...]:
        return (self.value,)

    def render(self, index: int, length: int) -> bytes:
        value = terms.concrete(self.value)
        return bytes([value & 255 if isinstance(value, int) else 0]) * length


@dataclass(frozen=True, eq=False)
class Data(Source):
    values: Sequence[Value]

    def byte(self, index: Value) -> Any:
        if isinstance(index, Term):
            lo, hi = terms.bounds(index)
            lo = max(lo, 0)
            entries = [terms.wrap(each, 8) for each in self.values[lo : hi + 1]]
            return terms.select(index - lo, entries)
        return (self.values[index] + 128 & 255) - 128

    def nonzero(self, index: Value, length: Value) -> "Value | None":
        if isinstance(self.values, bytes) and isinstance(index, int) and isinstance(length, int):
            zero = self.values.find(0, index, index + length)
            return length if zero < 0 else zero - index
        return None

    def render(self, index: int, length: int) -> bytes:
        return bytes(terms.concrete(each) & 255 for each in self.values[index : index + length])

    def state(self) -> tuple[Any, ...]:
        return (self.values,) if isinstance(self.values, bytes) else tuple(self.values)


def literal(values: Sequence[Value]) -> Run:
    return Run(Data(values), 0, len(values))


def width(number: Value, base: int = 10) -> Value:
    """How many characters it takes to write."""
    lo, hi = terms.bounds(number)
    total = 1 + (number < 0)
    power = base
    while power <= max(hi, -lo):
        total += (number >= power) + (number <= -power)
        power *= base
    return total


def spelled(number: int | float) -> str:
    return repr(number).removesuffix(".0").replace("e+", "e")


def padded(number: str, length: int) -> str:
    return (
        number.zfill(length)
        if number.lstrip("-")[:3] not in ("inf", "nan")
        else number.rjust(length)
    )


def spelled_before(text: bytes, number: int | float, following: bytes) -> bytes:
    """The same number, written so that the byte which follows cannot be taken for a part of it."""
    if not following or not EXTENDS_A_NUMBER >> following[0] & 1 or following.isdigit():
        return text
    if isinstance(number, int):
        return text if number else b"00"
    if math.isfinite(number):
        return text if b"e" in text else text + b"e0"
    return text + b"inity" if math.isinf(number) else text


def spelled_width(number: float) -> int:
    return len(spelled(number))


@dataclass(frozen=True, eq=False)
class Printed(Source):
    """A number from input, in print. Its characters are worked out only if they are read."""

    path: Path
    number: Term
    text: bytes
    """In this run."""
    digits: "Value | None" = None
    """Its length, if it is an integer in plain decimal."""
    form: tuple[Any, ...] = ()
    """How it was printed."""

    def byte(self, index: Value) -> Any:
        if self.digits is not None:
            index = self.path.each(index)
            if not index and self.number < 0:
                return ord("-")
            power = 10 ** (self.path.each(self.digits) - 1 - index)
            return ord("0") + terms.remainder(terms.quotient(abs(self.number), power), 10)
        self.path.sample(self.number, "other numbers where the program reads their digits")
        return self.text[terms.concrete(index)]

    def nonzero(self, index: Value, length: Value) -> "Value | None":
        return length

    def state(self) -> tuple[Any, ...]:
        return (self.number, self.digits, self.form)

    def render(self, index: int, length: int) -> bytes:
        return self.text[index : index + length]


class Number(NamedTuple):
    value: Any
    span: Value
    """How many characters it takes up."""


class Text(Source):
    """A stretch of input, of which as little as possible is decided.

    Its length is a variable, and so is the place of its first zero byte. A byte becomes one when
    the program looks at it. If the program parses a number instead, that becomes one.
    """

    def __init__(
        self,
        path: Path,
        length: Value,
        allowed: int = ANY_BYTE,
        first: int = ANY_BYTE,
        origin: Origin = Origin.INPUT,
        remote: bool = False,
    ) -> None:
        self.path, self.length, self.origin, self.remote = path, length, origin, remote
        self.allowed, self.first = allowed, first & allowed
        self.key: Hashable = ("text", path.count("text"))
        self.is_secret = False
        self.bytes: dict[int, Value] = {}
        self.zero: Value | None = None
        self.number: Number | None = None
        self._asked: tuple[Any, ...] = ()
        """How it was parsed. Another way can give another number."""
        self.stop: Value | None = None
        """The byte after the number."""
        self.after_number = b""
        """What follows the number, if a check has settled that and the program has not."""
        self.was_spelled_out = False
        """Whether the program has read the characters of the number."""
        self.is_blank = False
        """Whether it has only spaces, unless the program has looked at a byte."""
        self.meant: Callable[[], bytes] | None = None
        """Its bytes, if a model has recognised it as a whole."""
        key = ("text", path.site())
        self._before: Text | None = path.inputs.last_read.get(key)
        path.inputs.last_read[key] = self

    def byte(self, index: Value) -> Any:
        if self.zero is not None and index >= self.zero:
            if index == self.zero:
                return 0
            return self._variable(self.path.each(index), ANY_BYTE if self.meant else self.allowed)
        if self.number is None:
            return self.peek(self.path.each(index))
        if index == self.number.span:
            return self.stop_byte(self.number)
        self.path.leave_out("other input where the program reads a number and its characters")
        self.was_spelled_out = True
        return terms.wrap(self.render(terms.concrete(index), 1)[0], 8)

    def peek(self, index: int) -> Value:
        """A byte before the first zero, if there is one at `index`. It does not branch."""
        allowed = self.allowed if index else self.first
        return self._variable(index, allowed if self.zero is None else allowed & ~1)

    def _variable(self, index: int, allowed: int) -> Value:
        if index not in self.bytes:
            default = self._before.bytes.get(index, 97) if self._before else 97
            default = terms.concrete(default)
            if self.meant:
                default = terms.wrap(self.meant()[index:][:1].ljust(1, b"0")[0], 8)
            byte = self.bytes[index] = self.path.byte(
                (self.key, index), allowed, default, self.origin
            )
            if self.meant:
                self.path.doubt(byte, lambda: terms.concrete(byte) == default)
        return self.bytes[index]

    def stop_byte(self, number: Number) -> Value:
        if self.stop is None:
            is_real = isinstance(number.value, reals.Real)  # a digit can follow `inf`
            allowed = self.allowed & ~1 & ~(0 if is_real else DIGITS)
            self.stop = self.path.byte((self.key, "stop"), allowed, 122, self.origin)
            if is_real:
                stop, value = self.stop, number.value
                longer = reals.apply(spelled_width, (value,), 1, 24) + len("inity")
                is_plain = 1 - terms.among(stop, EXTENDS_A_NUMBER)
                self.path.doubt(stop, lambda: is_plain | (longer <= number.span))
                self.path.doubt(stop, lambda: 1 - terms.among(stop, DIGITS))
        return self.stop

    def nonzero(self, index: Value, length: Value) -> "Value | None":
        if not self.allowed & 1:
            return length
        if self.zero is None:
            if self.bytes or not isinstance(index, int) or index:
                return None
            self.zero = self._first_zero()
        if index > self.zero:
            return None
        return length if index + length <= self.zero else self.zero - index

    def _first_zero(self) -> Value:
        longest = terms.bounds(self.length)[1]
        least = 0 if self.first & 1 else 1
        zero: Value = self.path.variable((self.key, "zero"), least, longest, longest, self.origin)
        return zero

    def as_number(self, length: Value, lo: Any, hi: Any, whole: bool) -> Number | None:
        """The number that the first `length` bytes start with. None if they have been read.

        With `whole`, the caller does not ask where it ends.
        """
        asked = (length.name if isinstance(length, Term) else length, lo, hi)
        if self.number:
            return self.number if asked == self._asked and not whole else None
        self._asked = asked
        longest = terms.bounds(length)[1]
        if not self.is_unread or self.first & DIGITS != DIGITS or not self.allowed >> ord("-") & 1:
            return None
        if isinstance(lo, float) and _IN_REALS & ~self.allowed:
            return None
        if isinstance(lo, int) and longest < len(str(hi)):
            lo, hi = max(lo, 1 - 10 ** max(0, longest - 1)), min(hi, 10**longest - 1)
        before = self._before.number if self._before else None
        default = terms.concrete(before.value) if before else min(1, terms.concrete(length))
        value = self.path.variable((self.key, "number"), lo, hi, type(lo)(default), self.origin)
        if not isinstance(value, Term) or self.path.sampling:
            return None
        span = length
        if not whole:
            span = self.path.variable((self.key, "span"), 0, longest, terms.concrete(length))
            self.path.assume(span <= length)
        if isinstance(lo, int):
            # A number that does not fit its type wraps around, and so needs no minus sign.
            fits = width(value) - (value == 0) <= span
            self.path.assume(
                fits | (span >= len(str(hi))) if lo < 0 <= longest - len(str(hi)) else fits
            )
            self.path.doubt(value + span, lambda: fits)
        else:
            # Few characters can spell a number that Python prints in many, as 9e3 does.
            least = reals.apply(spelled_width, (value,), 1, 24) - (value == 0)
            self.path.assume((value == 0) | (span > 0))
            self.path.doubt(value + span, lambda: least <= span)
        self.number = Number(value, span)
        return self.number

    @property
    def is_unread(self) -> bool:
        return not (self.bytes or self.number or self.meant)

    def recognise(self, allowed: int, meant: Callable[[], bytes]) -> None:
        """It is text of a form whose bytes are from a set. `meant` gives it for this run."""
        self.allowed, self.first, self.meant = self.allowed & allowed, self.first & allowed, meant

    def state(self) -> tuple[Any, ...]:
        read = [(index, byte) for index, byte in sorted(self.bytes.items())]
        facts = (self.allowed, self.first, self.origin.value, self.remote, self.is_secret)
        form = (self.is_blank, bool(self.meant))
        return (*facts, *form, self.length, self.zero, self.number, self.stop, read)

    def render(self, index: int, length: int) -> bytes:
        filler = ord("z") if self.allowed >> ord("z") & 1 else plainest(self.allowed & ~1 or 1)
        text = bytearray([32 if self.is_blank else filler & 255]) * (index + length + 1)
        if self.first and not self.first >> text[0] & 1:
            text[0] = plainest(self.first & ~1 or 1) & 255
        if self.meant:
            meant = self.meant()
            text[: len(meant)] = meant
        for at, byte in self.bytes.items():
            if at < len(text):
                text[at] = terms.concrete(byte) & 255
        if self.number:
            value, span = map(terms.concrete, self.number)
            stop = b"" if self.stop is None else bytes([terms.concrete(self.stop) & 255])
            written = spelled_before(spelled(value).encode(), value, stop).decode()
            written = written if len(written) <= span else spelled(value)
            start = padded(written, span).encode()[:span] + stop
            if self.after_number:
                start = spelled(value).encode() + self.after_number
            text[: len(start)] = start
        if self.zero is not None and terms.concrete(self.zero) < len(text):
            text[terms.concrete(self.zero)] = 0
        return bytes(text[index : index + length])


class Unknown(Text):
    """The content of an object that the program is handed, made up as it is read."""

    def __init__(self, path: Path, origin: Origin, make: Callable[[int, int], Any]) -> None:
        """`make` gives the value of a tag at an offset."""
        super().__init__(path, MAX_TEXT, origin=origin)
        self._make = make
        self.typed: dict[tuple[int, int], Any] = {}

    def value(self, index: int, tag: int) -> Any:
        if (index, tag) not in self.typed:
            self.typed[index, tag] = self._make(index, tag)
        return self.typed[index, tag]

    def _first_zero(self) -> Value:
        zero: Value = self.path.variable((self.key, "zero"), 0, 2**17, 3, self.origin)
        return zero

    def _variable(self, index: int, allowed: int) -> Value:
        if index not in self.bytes:
            default = 97 if index < 3 else 0
            self.bytes[index] = self.path.byte((self.key, index), allowed, default, self.origin)
        return self.bytes[index]

    def state(self) -> tuple[Any, ...]:
        return (*super().state(), sorted(self.typed.items()))
