"""What is known about library functions, from library.yaml."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

RESULT = -1
"""In place of an argument's position: the function's result."""


@dataclass(frozen=True)
class Function:
    name: str
    # How a call is checked: by a model, by code made for the call, or as any result in a range.
    model: str = ""
    special: str = ""
    result: Sequence[int] = ()
    strings: Sequence[int] = ()
    """Arguments that must be valid strings."""
    scans: Sequence[int] = ()
    """Arguments that its model reads as strings."""
    sets: Sequence[int] = ()
    """Arguments that point to memory which it gives some value."""
    stream: int | None = None
    format: int | None = None
    listed: bool = False
    """The format's arguments come as a va_list."""
    may_fail: bool = False
    """Its model is told whether the caller looks at the result."""
    # Where data goes.
    input: str = ""
    """Where its input comes from. It arrives in `into`, or else as the result."""
    into: int | None = None
    indirect: bool = False
    """`into` is the address of a pointer to the buffer."""
    copies: Sequence[int] = ()
    """From one argument's memory to another's."""
    fills: int | None = None
    """The buffer that formatted text is written to."""
    returns: int | None = None
    """The result points into this argument."""
    remembers: bool = False
    """Or into the same argument of an earlier call."""
    ends: int | None = None
    """The address of a pointer that is set to point into the first argument."""
    measures: bool = False
    """The result is a number that depends on the text that the arguments point to."""
    parses: bool = False
    computes: bool = False
    """The result depends on the arguments' values."""
    bytes: bool = False
    """The result is a character, which a char may hold whatever its sign."""
    allocates: str = ""
    frees: int | None = None
    sink: Sequence[Any] = ()
    """A kind of sink, and the argument that reaches it."""
    mutex: bool = False
    stops: bool = False
    quiet: bool = False
    """Harmless in the branch that handles a failed allocation."""

    @property
    def is_known(self) -> bool:
        return bool(self.model or self.special or self.result)


@functools.cache
def _functions() -> dict[str, Function]:
    table = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
    return {
        name: Function(
            name, **{key: name if value == "same" else value for key, value in facts.items()}
        )
        for names, facts in table.items()
        for name in names.split()
    }


def function(name: str) -> Function:
    return _functions().get(name) or Function(name)
