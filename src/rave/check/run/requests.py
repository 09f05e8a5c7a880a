"""What each kind of worker is asked. Reading a request must not load the other kind's engine."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rave.core.boundary import Boundary

if TYPE_CHECKING:
    from rave.c.frontend.compile import Unit
    from rave.c.inputs.material import Material
    from rave.c.schedule import Shares

PYTHON_MEMORY_BYTES = 4 * 10**9


@dataclass(frozen=True)
class CRequest:
    units: Sequence["Unit"]
    """The program's own file comes first."""
    shares: "Shares"
    granted: float
    """Less than the shares' limit if the budget has no more."""
    esbmc: str | None
    entry_points: Sequence[str] = ()
    preconditions: Sequence[str] = ()
    changed: Mapping[str, Set[int]] | None = None
    own: int = 1
    """How many of the units, from the first on, have entry points."""
    material: "Material | None" = None


@dataclass(frozen=True)
class PythonRequest:
    texts: Mapping[str, str]
    """The application's code, by absolute path."""
    models: Sequence[Any]
    """The user's model files, read and validated."""
    cache: Path | None
    """Absolute, since a worker stays in the folder that it was started in."""
    boundary: Boundary
