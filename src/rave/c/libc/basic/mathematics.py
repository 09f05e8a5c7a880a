"""math.h. The solver cannot see into these, so the search tries values for their arguments."""

import errno
import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.machine import extended, reals
from rave.c.machine.terms import Term, Value

Function = Callable[..., float]


def _total(function: Function, pole: float | None = None) -> Function:
    """With C's results where Python raises. It falls to minus infinity at `pole`."""

    def total(*args: float) -> float:
        try:
            return float(function(*args))
        except OverflowError:
            return math.copysign(math.inf, args[0]) if function is math.sinh else math.inf
        except ValueError:
            return -math.inf if args[0] == pole else math.nan

    total.__qualname__ = function.__name__
    return total


def _whole(function: Callable[[float], int]) -> Function:
    def whole(value: float) -> float:
        return math.copysign(function(value), value) if math.isfinite(value) else value

    return whole


def _away_from_zero(value: float) -> int:
    below = math.trunc(value)
    return below + (abs(value - below) >= 0.5) * (1 if value > 0 else -1)


def _pow(base: float, exponent: float) -> float:
    is_odd = math.isfinite(exponent) and exponent % 2 == 1
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError) as error:
        if isinstance(error, ValueError) and base:
            return math.nan
        return math.copysign(math.inf, base) if is_odd else math.inf


def _fmin(a: float, b: float) -> float:
    return b if math.isnan(a) or b < a else a


def _fmax(a: float, b: float) -> float:
    return b if math.isnan(a) or b > a else a


def _fma(a: float, b: float, c: float) -> float:
    if not all(map(math.isfinite, (a, b, c))):
        return a * b + c
    return extended.to_double(Fraction(a) * Fraction(b) + Fraction(c))


_RISING: dict[str, Function] = {
    "floor": _whole(math.floor),
    "ceil": _whole(math.ceil),
    "trunc": _whole(math.trunc),
    "round": _whole(_away_from_zero),
    "rint": _whole(round),
    "nearbyint": _whole(round),
    **{name: _total(getattr(math, name), 0) for name in ("log", "log2", "log10")},
    "log1p": _total(math.log1p, -1),
    **{
        name: _total(getattr(math, name))
        for name in ("sqrt cbrt exp exp2 expm1 atan asin sinh tanh asinh acosh atanh erf").split()
    },
}
_OF_ONE = {
    **{
        name: _total(getattr(math, name))
        for name in ["sin", "cos", "tan", "acos", "cosh", "erfc", "lgamma"]
    },
    "tgamma": _total(math.gamma),
}
_OF_TWO: dict[str, Function] = {
    "pow": _pow,
    "fmin": _fmin,
    "fmax": _fmax,
    "fdim": _total(lambda a, b: 0.0 if a <= b else a - b),
    **{
        name: _total(getattr(math, name))
        for name in ["atan2", "fmod", "hypot", "copysign", "remainder", "nextafter", "ldexp"]
    },
    "scalbn": _total(math.ldexp),
}


def _result_range(name: str, args: tuple[Any, ...]) -> tuple[float, float]:
    ranges = [(arg.lo, arg.hi) if isinstance(arg, Term) else (arg, arg) for arg in args]
    if all(math.isfinite(end) for ends in ranges for end in ends):
        if name in ("sin", "cos"):
            return -1.0, 1.0
        if name == "atan2":
            return -math.pi, math.pi
        if name in ("fmin", "fmax") or (name == "pow" and ranges[0][0] > 0):
            corners = [_OF_TWO[name](a, b) for a in ranges[0] for b in ranges[1]]
            return min(corners), max(corners)
        if name == "fmod" and ranges[1][0] > 0:
            return 0.0 if ranges[0][0] >= 0 else -ranges[1][1], ranges[1][1]
    return -math.inf, math.inf


def _compute(process: Process, name: str, function: Function, args: tuple[Any, ...]) -> Any:
    if name == "pow" and isinstance(args[0], Term) and isinstance(args[1], float) and args[1] == 2:
        return args[0] * args[0]
    if any(isinstance(arg, Term) for arg in args):
        if name in _RISING:
            return reals.apply_rising(function, args[0])
        return reals.apply(function, args, *_result_range(name, args))
    result = function(*args)
    if not math.isfinite(result) and all(map(math.isfinite, args)):
        process.set_errno(errno.EDOM if math.isnan(result) else errno.ERANGE)
    return result


def _register(name: str, function: Function, count: int) -> None:
    def double(process: Process, *args: Any) -> Any:
        return _compute(process, name, function, args)

    def single(process: Process, *args: Any) -> Any:
        return reals.single(double(process, *args))

    def long_double(process: Process, *args: Any) -> Any:
        is_exact = all(isinstance(arg, float) for arg in args) and name in _EXACT
        if not is_exact:
            process.path.leave_out(f"the last digits of {name}l")
            process.path.guessed = True
        return double(
            process, *(each if isinstance(each, int) else extended.to_double(each) for each in args)
        )

    for suffix, model in (("", double), ("f", single), ("l", long_double)):
        primitive(name + suffix, count=count)(model)


_EXACT = frozenset(
    ["floor", "ceil", "trunc", "round", "rint", "nearbyint", "fmin", "fmax", "fmod", "copysign"]
)
for _table, _count in ((_RISING, 1), (_OF_ONE, 1), (_OF_TWO, 2), ({"fma": _fma}, 3)):
    for _name, _function in _table.items():
        _register(_name, _function, _count)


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
    return reals.apply(_fraction, (value,), -math.inf, math.inf), reals.apply_rising(
        _RISING["trunc"], value
    )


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
