"""Arithmetic that can go wrong, for the translated code. Integers are held as signed numbers."""

import math
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.machine import extended, reals, terms, values
from rave.c.machine.memory import MAX_OBJECT, Memory, Storage
from rave.c.machine.path import Path, PathEndedError
from rave.c.machine.terms import Term, Value
from rave.c.machine.values import NO_RESULT, Unset

UNLIMITED = 2_000_000_000
"""Input that can set a size, a count or a wait to this much has no limit to speak of."""
_ADDRESSES = 2**47
_TURNS_AS_EVIDENCE = 1100
_FROM_OUTSIDE = (Storage.FOREIGN, Storage.CALLERS)
"""Two of these may be one object to whoever passed them."""


class Operations:
    def __init__(self, path: Path, memory: Memory) -> None:
        self._path, self._memory = path, memory

    def fit(self, value: Value, lo: int, hi: int, below: Weakness, above: Weakness) -> Any:
        """A result that its type must be able to hold."""
        path = self._path
        if not path.holds(value <= hi, above):
            path.flag(above, value)
        elif not path.holds(value >= lo, below):
            path.flag(below, value)
        else:
            return value
        bits = (hi - lo).bit_length()
        return terms.wrap(value, bits) if path.is_replay else path.garbage_value(bits)

    def narrow(self, value: Value, bits: int) -> Any:
        half = 1 << bits - 1
        if bits == 8 and isinstance(value, Term) and value.low >= -128 and value.high <= 255:
            return terms.wrap(value, bits)  # a byte, whatever its sign
        return self.fit(value, -half, half - 1, Weakness.TRUNCATION, Weakness.TRUNCATION)

    def require(self, condition: Value, weakness: Weakness) -> None:
        path = self._path
        if not path.holds(condition, weakness):
            if not path.is_replay or weakness is not Weakness.LOST_BITS:
                path.fail(weakness)
            path.flag(weakness)

    def index(self, index: Value, count: Value, weakness: Weakness) -> None:
        path = self._path
        if not (
            path.holds(index < count, weakness, index <= count)
            and path.holds(index >= 0, weakness, index >= -1)
        ):
            path.flag(weakness, index)

    def _check_division(self, a: Value, b: Value, bits: int) -> None:
        path = self._path
        if not path.holds(b != 0, Weakness.DIVISION):
            path.fail(Weakness.DIVISION)
        least = -(1 << bits - 1)
        if terms.bounds(a)[0] <= least and terms.bounds(b)[0] < 0:
            if not path.holds((a != least) | (b != -1), Weakness.OVERFLOW):
                path.fail(Weakness.OVERFLOW)

    def quotient(self, a: Value, b: Value, bits: int) -> Value:
        if type(a) is int and type(b) is int and a >= 0 and b > 0:
            return a // b
        self._check_division(a, b, bits)
        return terms.quotient(a, b)

    def remainder(self, a: Value, b: Value, bits: int) -> Value:
        if type(a) is int and type(b) is int and a >= 0 and b > 0:
            return a % b
        self._check_division(a, b, bits)
        return terms.remainder(a, b)

    def count(self, count: Value, bits: int) -> Value:
        """Of a shift."""
        path = self._path
        if not (
            path.holds(count < bits, Weakness.SHIFT) and path.holds(count >= 0, Weakness.SHIFT)
        ):
            if not path.is_replay:
                path.fail(Weakness.SHIFT, count)
            path.flag(Weakness.SHIFT, count)
            return count & bits - 1  # as the processor does
        return count

    def divide(self, a: Any, b: Any, checked: bool) -> Any:
        if checked and not self._path.holds(b != 0, Weakness.DIVISION):
            self._path.flag(Weakness.DIVISION)
            if not self._path.is_replay:
                return self._path.garbage_value(real=True)
        return reals.divide(a, b)

    def nonzero(self, divisor: Any) -> Any:
        self.require(divisor != 0, Weakness.DIVISION)
        return divisor

    def to_integer(self, value: Any, lo: int, hi: int) -> Any:
        path, weakness = self._path, Weakness.CONVERSION
        if isinstance(value, reals.Real):
            low = value > float(lo - 1) if float(lo - 1) != lo else value >= float(lo)
            fits = path.holds(value < float(hi + 1), weakness) and path.holds(low, weakness)
        else:
            fits = lo - 1 < value < hi + 1
        if fits:
            return reals.truncate(value, lo, hi)
        path.flag(weakness, value if isinstance(value, Term) else extended.to_double(value))
        return path.garbage_value((hi - lo).bit_length())

    def sample(self, value: Any) -> Any:
        return self._path.sample(value, "other input for a computation in long double")

    def to_real(self, value: Value, bits: int) -> Any:
        if bits == 80:
            return extended.rounded(self.sample(value))
        if bits == 64:
            return reals.from_integer(value)
        if isinstance(value, int) and abs(value) > 2**53:
            return extended.rounded(value, 24)
        return reals.single(reals.from_integer(value))

    def need(self, value: Any, tag: int) -> Any:
        """A value that was only copied so far is used."""
        if not isinstance(value, Unset):
            return value
        self._path.flag(Weakness.NO_RESULT if value is NO_RESULT else Weakness.UNINITIALISED)
        return self._memory.garbage(tag)

    def on_bits(self, op: str, a: Any, b: Any, bits: int) -> Any:
        """A step in reading or writing a bit-field, whose neighbours may be unset."""
        value, mask = (a.value, a.mask) if isinstance(a, Unset) else (a, 0)
        if op == "or":
            other, unset = (b.value, b.mask) if isinstance(b, Unset) else (b, 0)
            return values.partly_set(value | other, mask | unset, bits)
        if op == "and":
            return values.partly_set(value & b, mask & b, bits)
        if op == "shl":
            return values.partly_set(value << b, mask << b, bits)
        if op == "lshr":
            value, mask = value & (1 << bits) - 1, mask & (1 << bits) - 1
        return values.partly_set(value >> b, mask >> b, bits)

    def step(self, pointer: Value, distance: Value) -> Value:
        """However far it goes, a pointer stays with its object."""
        if -MAX_OBJECT <= distance <= MAX_OBJECT:
            return pointer + distance
        if not -_ADDRESSES <= distance < 2**63 and not self._path.needs_caller:
            self._path.wrapped_at = self._path.site()
        return pointer + (2 * MAX_OBJECT if distance > 0 else -2 * MAX_OBJECT)

    def same_object(self, a: Value, b: Value) -> None:
        """Moving pointers after `realloc` subtracts a freed one, which does no harm."""
        if terms.concrete(a) >> values.ZONE_BITS == terms.concrete(b) >> values.ZONE_BITS:
            return
        blocks = [self._memory.block_of(each) for each in (a, b)]
        if all(each and each.alive and each.storage not in _FROM_OUTSIDE for each in blocks):
            self._path.fail(Weakness.DISTANCE)

    def member(self, pointer: Value, align: int) -> None:
        """A field is selected, which needs a structure to be there."""
        now = terms.concrete(pointer)
        if not now:
            self._memory.extent(pointer, Weakness.READ)
        elif now > values.MIDDLE:
            aligned = (values.plain(pointer) & align - 1) == 0
            if not self._path.holds(aligned, Weakness.MISALIGNED):
                number = terms.concrete(values.plain(pointer)) >> values.ZONE_BITS
                self._path.flag(Weakness.MISALIGNED, align, once_for=(number, "alignment"))

    def turns(self, left: Value) -> None:
        """At the head of a counting loop. A huge count is a flaw if the loop really goes on."""
        path = self._path
        if not path.is_input(left):
            return
        site = path.site()
        started = path.huge_loops.get(site)
        if started is None:
            if not path.holds(left < UNLIMITED, Weakness.TRIPS, left >= UNLIMITED + 10**6):
                path.huge_loops[site] = len(path.events)
        elif started == len(path.events) and path.count(("turns", site)) == _TURNS_AS_EVIDENCE:
            path.fail(Weakness.TRIPS)

    def unreachable(self) -> None:
        if self._path.guessed or self._path.gaps:
            raise PathEndedError  # after a function without a model, which does not return
        self._path.fail(Weakness.UNDEFINED)

    def unknown(self, what: str) -> None:
        self._path.give_up(f"what follows {what}")


def classify(value: Any, classes: int, bits: int) -> Value:
    """`llvm.is.fpclass`. Its bits are two for NaN, and then one for each range from the lowest."""
    least_normal = 2.0 ** {32: -126, 64: -1022}.get(bits, -1074)
    size = abs(value)
    kinds = (
        size == math.inf,
        (size >= least_normal) & (size < math.inf),
        (size > 0.0) & (size < least_normal),
        size == 0.0,
    )
    total: Value = (value != value) if classes & 3 else 0
    for index, kind in enumerate(kinds):
        below, above = classes >> 2 + index & 1, classes >> 9 - index & 1
        if below and above:
            total |= kind
        elif below or above:
            negative = reals.to_bits(value if bits != 80 else extended.to_double(value), 64) < 0
            total |= kind & (negative if below else 1 - negative)
    return total
