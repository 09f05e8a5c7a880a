"""A weakness at a place in the user's code, as all three layers pass it on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Status(StrEnum):
    PROVED = "proved"
    """An execution that shows it was followed."""
    SUSPECTED = "suspected"


class Need(StrEnum):
    """What it takes to bring a flaw about."""

    INPUT = "input"
    """Nothing, or only what the program reads."""
    FAILED_CALL = "failed-call"
    """A call has to fail, as an allocation or a read can."""
    HOSTILE_CALLER = "hostile-caller"
    """An unknown caller has to pass something that a sensible one might not."""
    UNKNOWN_ORIGIN = "unknown-origin"
    """Someone has to control data whose origin could not be traced, such as a file, a setting or
    a library's result."""


@dataclass(frozen=True)
class Step:
    """A stop on the way to a flaw: an input value, a call or an assignment."""

    path: str
    line: int
    note: str


@dataclass(frozen=True)
class Input:
    """All that a counterexample gives the program. Text stands for its bytes in Latin-1."""

    stdin: str = ""
    arguments: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    kinds: Mapping[str, str] = field(default_factory=dict)
    """By name, those of the `files` that are a `folder` or a `fifo`, and not a regular file."""
    stdin_kind: str = "file"
    """Standard input is a `file`, a `pipe` or a `folder`."""
    failed_allocations: tuple[int, ...] = ()
    """Which of the program's allocations fail, counting from 1."""
    conditions: tuple[str, ...] = ()
    """What else must happen, such as what `rand` returns or a peer sends."""


@dataclass(frozen=True)
class Finding:
    cwe: int
    path: str
    line: int
    message: str
    rules: tuple[str, ...]
    """Who reported it, like `bandit:B602`."""
    status: Status = Status.SUSPECTED
    flow: tuple[Step, ...] = ()
    """The counterexample, or the path from source to sink."""
    fix: str = ""
    end_line: int = 0
    """The last line of the flagged code, if it is known."""
    entry_point: str = ""
    """Set when the flaw depends on what an unknown caller passes to this function."""
    input: Input | None = field(default=None, compare=False)
    need: Need = Need.INPUT
    remote: bool = False
    """Whether a stranger can reach it: what brings it about comes over the network."""
    cause: Step | None = None
    """The call whose failure is not handled, if that is the line to mend and not this one."""
    advice: bool = False
    """It is a precaution that is missing, and no flaw by itself."""
