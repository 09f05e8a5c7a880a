"""What each kind of worker is asked. Reading a request must not load the other kind's engine."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rave.core.boundary import Boundary

if TYPE_CHECKING:
    from rave.c.frontend.compile import Unit

PYTHON_MEMORY_BYTES = 4 * 10**9


@dataclass(frozen=True)
class CRequest:
    units: Sequence["Unit"]
    """The program's own file comes first."""
    timeout: float
    granted: float
    """Less than the timeout if the budget has no more."""
    esbmc: str | None
    entry_points: Sequence[str] = ()
    preconditions: Sequence[str] = ()
    changed: Mapping[str, Set[int]] | None = None


@dataclass(frozen=True)
class PythonRequest:
    texts: Mapping[str, str]
    """The application's code, by absolute path."""
    models: Sequence[Any]
    """The user's model files, read and validated."""
    cache: Path | None
    """Absolute, since a worker stays in the folder that it was started in."""
    boundary: Boundary
