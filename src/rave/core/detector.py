"""The interface of layer 1. docs/extending.md shows how to add a detector."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from rave.core.finding import Finding

SINK_STATES = ("reached", "cleared", "open")
"""A sink is reached by input, cleared by evidence, or neither."""


@dataclass(frozen=True)
class Source:
    path: str
    language: str
    """`c`, `python` or `javascript`, which includes TypeScript and pages with scripts."""
    text: str
    """Decoded, with LF line ends."""
    compiles: bool = True
    left_out: Sequence[str] = ()
    """The parts of the file that `text` has only blank lines for, such as a notebook's cell."""


@dataclass(frozen=True)
class Scan:
    findings: Sequence[Finding] = ()
    unread: dict[str, str] = field(default_factory=dict)
    """Why a file could not be scanned in full, by its path."""
    cpu_seconds: float = 0.0
    unchecked: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What was left out of a file by design or for a limit, by its path."""
    unsupported: Collection[str] = ()
    """Those of the unread files that are not valid in their language."""
    sinks: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """By path, how many of a file's sinks are in each of `SINK_STATES`."""


class Detector(Protocol):
    def scan(self, sources: Sequence[Source]) -> Scan:
        """Look at a batch of files, without executing them. May be called from several threads."""
