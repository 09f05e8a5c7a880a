"""math.h. The solver cannot see into these, so the search tries values for their arguments."""

import ctypes
import functools
import math
from collections.abc import Callable
from typing import Any

from rave.c.libc.basic.host import LIBRARY
from rave.c.libc.state import contracts
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.machine import extended, reals
from rave.c.machine.terms import Term, Value

Function = Callable[..., float]
_EXACT = "floor ceil trunc round rint nearbyint fmin fmax copysign".split()
"""They never set errno, and need no more digits than their arguments have."""
_RISING = (
    _EXACT[:6]
    + (
        "log log2 log10 log1p sqrt cbrt exp exp2 expm1 atan asin sinh tanh asinh acosh atanh erf"
    ).split()
)
_OTHERS = {
    1: "sin cos tan acos cosh erfc lgamma tgamma".split(),
    2: "pow fmin fmax fdim atan2 fmod hypot copysign remainder nextafter ldexp scalbn".split(),
    3: ["fma"],
}
_TAKE_AN_EXPONENT = ("ldexp", "scalbn")
_HIGHEST_ERROR = 133


@functools.cache
def _real(name: str, count: int, is_single: bool = False) -> Function:
    kind = ctypes.c_float if is_single else ctypes.c_double
    function = LIBRARY[name + "f" * is_single]
    function.restype = kind
    function.argtypes = [kind, ctypes.c_int] if name in _TAKE_AN_EXPONENT else [kind] * count
    return function


@functools.cache
def _errno_after(name: str, count: int, is_single: bool) -> Callable[..., int]:
    function = _real(name, count, is_single)

    def error(before: int, *args: float) -> int:
        ctypes.set_errno(before)
        function(*args)
        return ctypes.get_errno()

    return error


def _result_range(name: str, function: Function, args: tuple[Any, ...]) -> tuple[float, float]:
    ranges = [(arg.lo, arg.hi) if isinstance(arg, Term) else (arg, arg) for arg in args]
    if all(math.isfinite(end) for ends in ranges for end in ends):
        if name in ("sin", "cos"):
            return -1.0, 1.0
        if name == "atan2":
            return -3.1416, 3.1416
        if name in ("fmin", "fmax") or (name == "pow" and ranges[0][0] > 0):
            corners = [function(a, b) for a in ranges[0] for b in ranges[1]]
            return min(corners), max(corners)
        if name == "fmod" and ranges[1][0] > 0:
            return 0.0 if ranges[0][0] >= 0 else -ranges[1][1], ranges[1][1]
    return -math.inf, math.inf


def _compute(process: Process, name: str, args: tuple[Any, ...], is_single: bool = False) -> Any:
    function = _real(name, len(args), is_single)
    if process.reads_errno and name not in _EXACT:
        before = process.errno().value(0, 4)
        process.set_errno(
            reals.apply(
                _errno_after(name, len(args), is_single), (before, *args), 0, _HIGHEST_ERROR
            )
        )
    if name == "pow" and isinstance(args[0], Term) and isinstance(args[1], float) and args[1] == 2:
        return reals.single(args[0] * args[0]) if is_single else args[0] * args[0]
    if name in _RISING and isinstance(args[0], Term):
        return reals.apply_rising(function, args[0])
    if any(isinstance(arg, Term) for arg in args):
        return reals.apply(function, args, *_result_range(name, function, args))
    return function(*args)


def _register(name: str, count: int) -> None:
    def double(process: Process, *args: Any) -> Any:
        return _compute(process, name, args)

    def single(process: Process, *args: Any) -> Any:
        return _compute(process, name, args, is_single=True)

    def long_double(process: Process, *args: Any) -> Any:
        if not (all(isinstance(arg, float) for arg in args) and name in (*_EXACT, "fmod")):
            process.path.approximate(f"the last digits of {name}l")
        return double(
            process, *(each if isinstance(each, int) else extended.to_double(each) for each in args)
        )

    for suffix, model in (("", double), ("f", single), ("l", long_double)):
        primitive(name + suffix, count=count)(model)
        contracts.only_computes(name + suffix)


for _count, _names in (*_OTHERS.items(), (1, _RISING)):
    for _name in _names:
        _register(_name, _count)


@primitive("fabs", "fabsf", "fabsl")
def _fabs(process: Process, value: Any) -> Any:
    return abs(value)


@primitive("llvm.frexp")
def _split(process: Process, value: Any) -> tuple[float, int]:
    return math.frexp(process.path.sample(value, "other arguments of frexp"))


@primitive("llvm.modf")
def _modf(process: Process, value: Any) -> tuple[Any, Any]:
    if not isinstance(value, Term):
        return math.modf(value)
    whole = reals.apply_rising(_real("trunc", 1), value)
    return reals.apply(_fraction, (value,), -math.inf, math.inf), whole


def _fraction(value: float) -> float:
    return math.modf(value)[0]


@primitive("frexp")
def _frexp(process: Process, value: Any, exponent: Value) -> float:
    fraction, power = _split(process, value)
    process.memory.store(exponent, 4, 4, power)
    return fraction


@primitive("__rave_to_long")
def _to_long(process: Process, value: Any) -> Value:
    """As the processor does it, which is defined for every value."""
    return reals.truncate(value, -(2**63), 2**63 - 1) if abs(value) < 2.0**63 else -(2**63)
