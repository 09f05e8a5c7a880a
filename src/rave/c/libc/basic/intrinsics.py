"""LLVM's intrinsics, which clang writes for builtins and for some library functions."""

import functools
import operator
from collections.abc import Callable
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Kind
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import PRIMITIVES, primitive
from rave.c.machine import operations, terms
from rave.c.machine.code import Signature
from rave.c.machine.terms import Value

_EXACT = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_REAL_NAMES = {"minnum": "fmin", "maxnum": "fmax", "fmuladd": "fma"}


def find(name: str, signature: Signature) -> Callable[..., Any] | None:
    """An intrinsic's name ends in its types, as in `llvm.ctpop.i32`."""
    words = name.split(".")
    if words[0] != "llvm":
        return None
    for count in (2, 3):
        if model := PRIMITIVES.get(".".join(words[:count])):
            return model
    first = signature.arguments[0] if signature.arguments else signature.result
    if words[1:3] == ["is", "fpclass"]:
        return lambda process, value, classes: operations.classify(value, classes, first.bits)
    if first.kind is Kind.REAL:
        suffix = {32: "f", 64: "", 80: "l"}[first.bits]
        return PRIMITIVES.get(_REAL_NAMES.get(words[1], words[1]) + suffix)
    if first.kind is not Kind.INTEGER:
        return None
    if words[2:4] == ["with", "overflow"]:
        return _with_overflow(words[1], first.bits)
    model = _ON_INTEGERS.get(words[1])
    return model and functools.partial(model, bits=first.bits)


def _with_overflow(op: str, bits: int) -> Callable[..., Any]:
    def compute(process: Process, a: Value, b: Value) -> tuple[Value, Value]:
        lo = -(1 << bits - 1) if op[0] == "s" else 0
        if not lo:
            a, b = a & (1 << bits) - 1, b & (1 << bits) - 1
        exact = _EXACT[op[1:]](a, b)
        return terms.wrap(exact, bits), (exact < lo) | (exact >= lo + (1 << bits))

    return compute


def absolute(process: Process, value: Value, *, bits: int) -> Value:
    if not process.path.holds(value > -(1 << bits - 1), Weakness.OVERFLOW):
        process.path.fail(Weakness.OVERFLOW)
    return abs(value)


def _bits_of(value: Value, bits: int) -> list[Value]:
    return [value >> index & 1 for index in range(bits)]


def _zeros(process: Process, ordered: list[Value], value: Value, needs_a_one: Value) -> Value:
    if needs_a_one and not process.path.holds(value != 0, Weakness.ARGUMENT):
        process.path.fail(Weakness.ARGUMENT, 0)
    count: Value = len(ordered)
    for index in reversed(range(len(ordered))):
        count = terms.choose(ordered[index], index, count)
    return count


def _leading_zeros(process: Process, value: Value, needs_a_one: Value, *, bits: int) -> Value:
    return _zeros(process, _bits_of(value, bits)[::-1], value, needs_a_one)


def _trailing_zeros(process: Process, value: Value, needs_a_one: Value, *, bits: int) -> Value:
    return _zeros(process, _bits_of(value, bits), value, needs_a_one)


def _ones(process: Process, value: Value, *, bits: int) -> Value:
    return sum(_bits_of(value, bits))


def _swap_bytes(process: Process, value: Value, *, bits: int) -> Value:
    return sum((value >> at & 255) << bits - 8 - at for at in range(0, bits, 8))


def _rotate_left(process: Process, high: Value, low: Value, count: Value, *, bits: int) -> Value:
    return ((high << bits) + (low & (1 << bits) - 1)) >> bits - (count & bits - 1)


def _rotate_right(process: Process, high: Value, low: Value, count: Value, *, bits: int) -> Value:
    return ((high << bits) + (low & (1 << bits) - 1)) >> (count & bits - 1)


def _expected(process: Process, value: Value, *, bits: int) -> Value:
    return value


_ON_INTEGERS: dict[str, Callable[..., Any]] = {
    "abs": absolute,
    "ctlz": _leading_zeros,
    "cttz": _trailing_zeros,
    "ctpop": _ones,
    "bswap": _swap_bytes,
    "fshl": _rotate_left,
    "fshr": _rotate_right,
    "expect": _expected,
}
primitive("abs")(functools.partial(absolute, bits=32))
primitive("labs", "llabs", "imaxabs")(functools.partial(absolute, bits=64))
primitive("htons", "ntohs")(functools.partial(_swap_bytes, bits=16))
primitive("htonl", "ntohl")(functools.partial(_swap_bytes, bits=32))


@primitive("llvm.va_end", "llvm.prefetch", "llvm.var.annotation")
def _nothing(process: Process) -> None:
    """It changes nothing that the program can see."""


@primitive("llvm.ptrmask")
def _mask_pointer(process: Process, pointer: Value, mask: Value) -> Value:
    return pointer - (pointer & -1 - mask)


@primitive("llvm.va_copy")
def _va_copy(process: Process, target: Value, source: Value) -> None:
    process.memory.copy(target, source, 24, may_overlap=True)


@primitive("llvm.stacksave")
def _stack_save(process: Process) -> int:
    return process.machine.stack.mark()


@primitive("llvm.stackrestore")
def _stack_restore(process: Process, mark: int) -> None:
    process.machine.stack.restore(mark)


@primitive("llvm.assume")
def _assume(process: Process, condition: Value) -> None:
    if not process.path.holds(condition, Weakness.UNDEFINED):
        process.path.fail(Weakness.UNDEFINED)


@primitive("llvm.is.constant")
def _is_constant(process: Process) -> int:
    return 0


@primitive("llvm.objectsize")
def _object_size(process: Process, pointer: Value, least: Value) -> int:
    """Unknown, as it is without optimisation."""
    return 0 if least else -1
