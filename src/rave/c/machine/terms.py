"""Integers that depend on input.

A `Term` behaves like a Python `int`, exactly and without wrapping, so the same code runs on
plain numbers and on terms. Each has its value in the current run, and bounds that the path's
conditions narrow. Whatever the bounds decide is a plain number again, and costs no solver call.
"""

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeAlias, Union

Value: TypeAlias = Union[int, "Term"]
Parts: TypeAlias = tuple[tuple[int, "Term"], ...]
ANY_BYTE = 2**256 - 1
"""A set of bytes is a number with one bit for each."""
_MAX_PARTS = 500_000
"""In the terms of one run, which under a long time limit would otherwise fill the memory."""
MAX_DEPTH = 250
_USE_COST, _TERM_COST = 90, 70


class Context:
    """Makes equal terms one object. A `Path` adds what happens when one decides a branch."""

    def __init__(self) -> None:
        self.fuel = 0
        """The steps that the run has left."""
        self.least_fuel = 0
        """With less, it starts sampling."""
        self.parts_made = 0
        self.sampling = False
        """Whether terms have grown past their limits, so that only values are computed."""
        self.made: dict[Hashable, Term] = {}
        self.known: dict[Hashable, Term] = {}

    def decide(self, test: "Term") -> bool:
        raise NotImplementedError

    def start_sampling(self) -> None:
        self.sampling = True


context = Context()


def activate(new: Context) -> None:
    global context
    context = new


def _quotient(a: int, b: int) -> int:
    """As in C, toward zero."""
    if not b:
        return 0
    return a // b if (a < 0) == (b < 0) else -(-a // b)


MEANINGS: dict[str, Callable[..., Any]] = {
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "abs": abs,
    "quotient": _quotient,
    "remainder": lambda a, b: a - b * _quotient(a, b),
    "shift": lambda a, count: a >> max(0, count),
    "power": lambda count: 1 << min(max(0, count), 128),
    "modulo": lambda a, bits: a % (1 << bits),
    "le": lambda a, bound: int(a <= bound),
    "eq": lambda a, other: int(a == other),
    "among": lambda a, members: members >> (a & 255) & 1,
    "choose": lambda test, a, b: a if test else b,
    "select": lambda index, *entries: entries[index % len(entries)],
}


class Term:
    __slots__ = (
        *("args", "constant", "depth", "hi", "high", "lo", "low", "name", "op", "parts"),
        *("value", "variables"),
    )

    def __init__(self, op: str, args: Sequence[Any], low: Any, high: Any) -> None:
        self.op = op
        self.args = args
        self.name = f"t{len(context.known)}"
        self.low, self.high = low, high
        """Its bounds when it was made. They hold on every path on which it exists."""
        self.lo, self.hi = low, high
        self.value: Any = 0
        self.parts: Parts = ((1, self),)
        self.constant = 0
        self.variables: int = 0
        """One bit for each variable that it depends on."""
        self.depth: int = 0
        for arg in args:
            if isinstance(arg, Term):
                self.variables |= arg.variables
                self.depth = max(self.depth, arg.depth + 1)

    def __repr__(self) -> str:
        return f"<{self.name} {self.op} = {self.value} in {self.lo}..{self.hi}>"

    def __bool__(self) -> bool:
        test, positive = as_test(self)
        if isinstance(test, Term):
            return context.decide(test) == positive
        return bool(test) == positive

    def __add__(self, other: Value) -> Value:
        if isinstance(other, int):
            return _sum(self.parts, self.constant + other) if other else self
        if not isinstance(other, Term):
            return NotImplemented
        return linear((*self.parts, *other.parts), self.constant + other.constant)

    __radd__ = __add__

    def __sub__(self, other: Value) -> Value:
        if not isinstance(other, Term):
            return self + -other
        return linear((*self.parts, *_scaled(other.parts, -1)), self.constant - other.constant)

    def __rsub__(self, other: int) -> Value:
        return _sum(_scaled(self.parts, -1), other - self.constant)

    def __neg__(self) -> Value:
        return self.__rsub__(0)

    def __abs__(self) -> Value:
        lo, hi = bounds(self)
        if lo >= 0 or hi <= 0:
            return self if lo >= 0 else -self
        result: Value = make("abs", (self,), 0, max(-lo, hi))
        return result

    def __mul__(self, other: Value) -> Value:
        if isinstance(other, int):
            return _sum(_scaled(self.parts, other), self.constant * other) if other else 0
        corners = [a * b for a in bounds(self) for b in bounds(other)]
        least = max(0, min(corners)) if other is self else min(corners)
        product: Value = make("mul", (self, other), least, max(corners))
        return product

    __rmul__ = __mul__

    def __and__(self, other: Value) -> Value:
        if isinstance(other, int) and other >= 0 and not other & (other + 1):
            return modulo(self, other.bit_length())
        return _bitwise("and", self, other)

    __rand__ = __and__

    def __or__(self, other: Value) -> Value:
        return _bitwise("or", self, other)

    __ror__ = __or__

    def __xor__(self, other: Value) -> Value:
        if isinstance(other, int) and other == 1 and bounds(self) == (0, 1):
            return 1 - self
        return _bitwise("xor", self, other)

    __rxor__ = __xor__

    def __lshift__(self, count: Value) -> Value:
        product: Value = self * (1 << count)
        return product

    def __rlshift__(self, shifted: int) -> Value:
        lo, hi = bounds(self)
        power: Value = make("power", (self,), 1 << max(0, lo), 1 << min(hi, 128))
        return power * shifted

    def __rshift__(self, count: Value) -> Value:
        return _shift(self, count)

    def __rrshift__(self, shifted: int) -> Value:
        return _shift(shifted, self)

    def __le__(self, other: Value) -> Value:
        if isinstance(other, int):
            return _at_most(self, other)
        difference = self - other
        return _at_most(difference, 0) if isinstance(difference, Term) else difference <= 0

    def __lt__(self, other: Value) -> Value:
        if isinstance(other, int):
            return _at_most(self, other - 1)
        difference = self - other
        return _at_most(difference, -1) if isinstance(difference, Term) else difference < 0

    def __ge__(self, other: Value) -> Value:
        return 1 - (self < other)

    def __gt__(self, other: Value) -> Value:
        return 1 - (self <= other)

    def __eq__(self, other: Value) -> Value:  # type: ignore[override]
        return _equals(self, other) if isinstance(other, int) else _equals(self - other, 0)

    def __ne__(self, other: Value) -> Value:  # type: ignore[override]
        return 1 - (self == other)


class Variable(Term):
    """A piece of input, or a choice that the world outside the program makes."""

    __slots__ = ("allowed", "key", "possible")

    def __init__(self, key: Hashable, low: Any, high: Any, allowed: int) -> None:
        super().__init__("variable", (), low, high)
        self.key = key
        self.allowed = allowed
        """If it is a byte, the set that it is from. Otherwise 0."""
        self.possible = allowed


def concrete(value: Any) -> Any:
    """What it is in this run."""
    return value.value if isinstance(value, Term) else value


def bounds(value: Value) -> tuple[int, int]:
    if not isinstance(value, Term):
        return value, value
    if value.op == "sum":
        lo, hi = _span(value.parts, value.constant)
        value.lo, value.hi = max(lo, value.lo), min(hi, value.hi)
    return value.lo, value.hi


def settled(value: Value) -> Value:
    """A plain number, if the path leaves it only one value."""
    lo, hi = bounds(value)
    return lo if lo == hi else value


def make(op: str, args: Sequence[Any], lo: Any, hi: Any, kind: type[Term] = Term) -> Any:
    if lo == hi and kind is Term:
        return lo
    context.fuel -= _USE_COST
    if context.fuel < context.least_fuel:
        context.start_sampling()
    if context.sampling:
        return MEANINGS[op](*map(concrete, args))
    # As text, since 0.0 equals -0.0 and NaN does not equal itself.
    key = (op, *[arg.name if isinstance(arg, Term) else repr(arg) for arg in args])
    term = context.made.get(key)
    if term is None:
        value = MEANINGS[op](*map(concrete, args))
        term = context.known.get((key, lo, hi))
        if term is None:
            term = context.known[key, lo, hi] = kind(op, args, lo, hi)
        _enter(term, key, value, lo, hi)
    elif kind is Term:
        term.lo, term.hi = max(lo, term.lo), min(hi, term.hi)
        if term.lo == term.hi:
            return term.lo
    return term


def _enter(term: Term, key: Hashable, value: Any, lo: Any, hi: Any) -> None:
    context.fuel -= _TERM_COST
    context.made[key] = term
    term.value, term.lo, term.hi = value, lo, hi
    context.parts_made += 1 + len(term.parts)
    if term.depth > MAX_DEPTH or context.parts_made > _MAX_PARTS:
        context.start_sampling()


def linear(parts: Iterable[tuple[int, Term]], constant: int) -> Value:
    merged: dict[str, tuple[int, Term]] = {}
    for factor, atom in parts:
        if atom.lo == atom.hi:
            constant += factor * atom.lo
        elif atom.name in merged:
            merged[atom.name] = (merged[atom.name][0] + factor, atom)
        else:
            merged[atom.name] = (factor, atom)
    return _sum(tuple(part for _, part in sorted(merged.items()) if part[0]), constant)


def _scaled(parts: Parts, factor: int) -> Parts:
    return tuple([(own * factor, atom) for own, atom in parts])


def _span(parts: Parts, constant: int) -> tuple[int, int]:
    lo = hi = constant
    for factor, atom in parts:
        if factor > 0:
            lo += factor * atom.lo
            hi += factor * atom.hi
        else:
            lo += factor * atom.hi
            hi += factor * atom.lo
    return lo, hi


def _sum(parts: Parts, constant: int) -> Value:
    """`parts` are in order, and name each atom once."""
    lo, hi = _span(parts, constant)
    if lo == hi:
        return lo
    if not constant and len(parts) == 1 and parts[0][0] == 1:
        return parts[0][1]
    context.fuel -= _USE_COST + 16 * len(parts)
    if context.sampling:
        return constant + sum([factor * int(atom.value) for factor, atom in parts])
    key = (constant, *[(factor, atom.name) for factor, atom in parts])
    term = context.made.get(key)
    if term is not None:
        term.lo, term.hi = max(lo, term.lo), min(hi, term.hi)
        return term
    value: int = constant + sum([factor * atom.value for factor, atom in parts])
    term = context.known.get((key, lo, hi))
    if term is None:
        term = context.known[key, lo, hi] = Term("sum", [atom for _, atom in parts], lo, hi)
        term.parts, term.constant = parts, constant
    _enter(term, key, value, lo, hi)
    return term


def _core(term: Term) -> tuple[int, Value]:
    """A factor and a term without a constant, whose product is the varying part of `term`."""
    if len(term.parts) == 1:
        return term.parts[0]
    sign = 1 if term.parts[0][0] > 0 else -1
    return sign, _sum(_scaled(term.parts, sign), 0)


def _at_most(term: Term, bound: int) -> Value:
    if term.hi <= bound or term.lo > bound:
        return int(term.hi <= bound)
    factor, core = _core(term)
    if factor > 0:
        return _core_at_most(core, (bound - term.constant) // factor)
    return 1 - _core_at_most(core, (term.constant - bound - 1) // -factor)


def _core_at_most(core: Value, bound: int) -> Value:
    lo, hi = bounds(core)
    if hi <= bound or lo > bound:
        return int(hi <= bound)
    if _is_truth(core):
        return 1 - core
    test: Value = make("le", (core, bound), 0, 1)
    return test


def _equals(value: Value, other: int) -> Value:
    if not isinstance(value, Term):
        return value == other
    factor, core = _core(value)
    wanted, rest = divmod(other - value.constant, factor)
    lo, hi = bounds(core)
    if rest or not lo <= wanted <= hi:
        return 0
    if isinstance(core, Variable) and core.allowed and not core.possible >> (wanted & 255) & 1:
        return 0
    if _is_truth(core):
        return core if wanted else 1 - core
    test: Value = 1 if lo == hi else make("eq", (core, wanted), 0, 1)
    return test


def _is_truth(value: Value) -> bool:
    return isinstance(value, Term) and value.op != "sum" and value.low >= 0 and value.high <= 1


def as_test(value: Value) -> tuple[Value, bool]:
    """An atom that is 0 or 1, and whether it is 1 where `value` is not zero."""
    if not isinstance(value, Term):
        return value, True
    if _is_truth(value):
        return settled(value), True
    if value.constant == 1 and len(value.parts) == 1 and value.parts[0][0] == -1:
        atom = value.parts[0][1]
        if _is_truth(atom):
            return settled(atom), False
    zero = _equals(value, 0)
    if isinstance(zero, Term) and zero.op == "sum":
        return zero.parts[0][1], True
    return zero, False


def modulo(value: Value, bits: int) -> Value:
    """The low bits, as an unsigned number."""
    size = 1 << bits
    if not isinstance(value, Term):
        return value % size
    context.fuel -= _USE_COST
    lo, hi = bounds(value)
    if lo >> bits != hi >> bits:
        value = _reduced(value, bits)
        lo, hi = bounds(value)
    if lo >> bits == hi >> bits:
        return value - (lo >> bits << bits)
    low_bits: Value = make("modulo", (value, bits), 0, size - 1)
    return low_bits


def _reduced(term: Term, bits: int) -> Value:
    """The simplest sum with the same low bits."""
    size = 1 << bits
    parts: list[tuple[int, Term]] = []
    constant = term.constant
    for factor, atom in term.parts:
        if atom.op == "modulo" and (factor << atom.args[1]) % size == 0:
            parts += _scaled(atom.args[0].parts, factor)
            constant += factor * atom.args[0].constant
        else:
            parts.append((factor, atom))
    return linear(((wrap(factor, bits), atom) for factor, atom in parts), constant % size)


def wrap(value: Any, bits: int) -> Any:
    """The low bits, as a signed number. That is how the machine holds every integer."""
    half = 1 << bits >> 1
    lo, hi = bounds(value)
    if -half <= lo and hi < half:
        return value
    return modulo(value + half, bits) - half


def _bitwise(op: str, a: Term, b: Value) -> Value:
    if isinstance(b, int) and b == (-1 if op == "and" else 0):
        return a
    if isinstance(b, int) and b == -1:
        return -1 if op == "or" else -1 - a
    if not isinstance(b, int | Term):
        return NotImplemented
    ranges = (bounds(a), bounds(b))
    if op == "and" and isinstance(b, int):
        lo, hi = ranges[0]
        if lo >= 0 and not b & (1 << (lo ^ hi).bit_length()) - 1:
            return lo & b  # the mask has none of the bits that vary
    width = max((end if end >= 0 else ~end).bit_length() for ends in ranges for end in ends)
    natural = [hi for lo, hi in ranges if lo >= 0]
    lo, hi = 0 if len(natural) == 2 else -(1 << width), (1 << width) - 1
    if op == "and" and natural:
        lo, hi = 0, min(natural)
    result: Value = make(op, (a, b), lo, hi)
    return result


def _shift(value: Value, count: Value) -> Value:
    if isinstance(count, int) and not count:
        return value
    corners = [end >> max(0, by) for end in bounds(value) for by in bounds(count)]
    result: Value = make("shift", (value, count), min(corners), max(corners))
    return result


def quotient(a: Value, b: Value) -> Value:
    """As in C. `b` is not zero."""
    if isinstance(a, int) and isinstance(b, int):
        return _quotient(a, b)
    if isinstance(a, Term) and isinstance(b, int):
        if not a.constant % b and not any(factor % b for factor, _ in a.parts):
            return _sum(tuple((factor // b, atom) for factor, atom in a.parts), a.constant // b)
    lo, hi = bounds(b)
    divisors = [each for each in (lo, -1, 1, hi) if each and lo <= each <= hi]
    corners = [_quotient(end, divisor) for end in bounds(a) for divisor in divisors]
    result: Value = make("quotient", (a, b), min(corners), max(corners))
    return result


def remainder(a: Value, b: Value) -> Value:
    if isinstance(a, int) and isinstance(b, int):
        return a - b * _quotient(a, b)
    lo, hi = bounds(a)
    if lo >= 0 and hi < bounds(b)[0]:
        return a
    if lo >= 0 and isinstance(b, int) and b > 0 and not b & (b - 1):
        return a & (b - 1)
    limit = max(map(abs, bounds(b))) - 1
    result: Value = make("remainder", (a, b), max(min(lo, 0), -limit), min(max(hi, 0), limit))
    return result


def choose(condition: Value, a: Value, b: Value) -> Value:
    """`a if condition else b`, without a branch."""
    test, positive = as_test(condition)
    if not positive:
        a, b = b, a
    if not isinstance(test, Term) or a is b:
        return a if a is b or test else b
    if isinstance(a, int) and isinstance(b, int):
        return test * (a - b) + b
    ends = (*bounds(a), *bounds(b))
    result: Value = make("choose", (test, a, b), min(ends), max(ends))
    return result


def minimum(a: Value, b: Value) -> Value:
    test, positive = as_test(a <= b)
    if not isinstance(test, Term):
        return a if bool(test) == positive else b
    lo, hi = map(min, bounds(a), bounds(b))
    result: Value = make("choose", (test, a, b) if positive else (test, b, a), lo, hi)
    return result


def select(index: Value, entries: Sequence[Value]) -> Value:
    """`entries[index]`, without a branch."""
    if isinstance(index, int):
        return entries[index]
    context.fuel -= 4 * len(entries)
    ends = [end for entry in entries for end in bounds(entry)]
    result: Value = make("select", (index, *entries), min(ends), max(ends))
    return result


def among(byte: Value, members: int) -> Value:
    """Whether the low eight bits are in a set of bytes."""
    byte = wrap(byte, 8) if isinstance(byte, Term) else byte  # which may leave a plain number
    if not isinstance(byte, Term):
        return members >> (byte & 255) & 1
    possible = byte.possible if isinstance(byte, Variable) and byte.allowed else ANY_BYTE
    result: Value = make(
        "among", (byte, members), int(not possible & ~members), int(bool(possible & members))
    )
    return result


def byte_set(members: Iterable[int]) -> int:
    return sum(1 << member for member in {each & 255 for each in members})


def evaluate(term: Any, values: dict[str, Any]) -> Any:
    """Its value where the variables have `values`, by name. Results are added to them."""
    if not isinstance(term, Term):
        return term
    if term.name not in values:
        if term.op == "sum":
            total = sum([factor * evaluate(atom, values) for factor, atom in term.parts])
            values[term.name] = total + term.constant
        else:
            values[term.name] = MEANINGS[term.op](*[evaluate(arg, values) for arg in term.args])
    return values[term.name]
