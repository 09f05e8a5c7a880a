"""The table of primitives: library functions whose models are written in Python."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from rave.c.machine.terms import Value

Model = TypeVar("Model", bound=Callable[..., Any])
PRIMITIVES: dict[str, Callable[..., Any]] = {}
_COUNTS: dict[Callable[..., Any], int] = {}
UNUSED = " (result unused)"
"""After a name: a cheaper model, for calls that ignore the result."""


def primitive(*names: str, count: int | None = None) -> Callable[[Model], Model]:
    """A model takes the `Process` and then C's arguments. A last one called `rest` is a `...`.

    One that takes `*args` must give their `count`.
    """

    def register(model: Model) -> Model:
        PRIMITIVES.update(dict.fromkeys(names, model))
        if count is not None:
            _COUNTS[model] = count
        return model

    return register


@functools.lru_cache(1024)
def parameters(model: Callable[..., Any]) -> tuple[int, bool]:
    """How many fixed arguments it takes, and whether it is variadic."""
    if model in _COUNTS:
        return _COUNTS[model], False
    code = getattr(model, "func", model).__code__
    names = code.co_varnames[1 : code.co_argcount]
    variadic = names[-1:] == ("rest",)
    return len(names) - variadic, variadic


def size_t(value: Value) -> Value:
    return value & 2**64 - 1
