"""What each kind of worker is asked. Reading a request must not load the other kind's engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rave.c.inputs.experience import Experience
from rave.c.inputs.material import Material
from rave.core.boundary import Boundary
from rave.core.overlay import Overlay

if TYPE_CHECKING:
    from rave.c.frontend.compile import Unit
    from rave.c.schedule import Shares

FLOW_MEMORY_BYTES = 4 * 10**9


@dataclass(frozen=True)
class CRequest:
    units: Sequence["Unit"]
    """The program's own file comes first."""
    shares: "Shares"
    granted: float
    """Less than the shares' limit if the budget has no more."""
    entry_points: Sequence[str] = ()
    preconditions: Sequence[str] = ()
    own: int = 1
    """How many of the units, from the first on, have entry points."""
    material: Material = field(default_factory=Material)
    experience: Experience = field(default_factory=Experience)


@dataclass(frozen=True)
class Focus:
    """What a quick check looks at in C, besides what has changed since the last full one."""

    functions: Mapping[str, int | None] = field(default_factory=dict)
    """By name, the most urgent first. Each has how far from its start it was edited, if it was."""
    prepares: bool = False
    """Whether it only loads the programs and stores its results, for the checks that follow."""
    repeats_all: bool = False
    """Whether to run all counterexamples that fail in those functions, however long that takes."""
    searches_again: bool = False
    """Whether to search even a program that has a result on record."""


class Duty(StrEnum):
    REPLAY = auto()
    SEARCH = auto()


class QuickRequest(NamedTuple):
    program: CRequest
    duty: Duty
    functions: Mapping[str, int | None]
    experience: Experience = Experience()
    explores: bool = False
    """Whether to go on from the corpus, once the counterexamples have been run."""
    steps: int = 0
    prepares: bool = False
    repeats_all: bool = False


@dataclass(frozen=True)
class FlowRequest:
    texts: Mapping[str, str]
    """The application's code, by absolute path."""
    models: Sequence[Any]
    """The user's model files, read and validated."""
    cache: Path | None
    """Absolute, since a worker stays in the folder that it was started in."""
    boundary: Boundary
    templates: Overlay
    stores: bool
    """Whether the summaries are wanted for the cache. The worker remembers them either way."""
