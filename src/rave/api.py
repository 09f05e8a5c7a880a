"""The Python API: everything that docs/check.md and docs/extending.md name."""

from collections.abc import Sequence
from pathlib import Path

from rave.check.engine import Progress
from rave.check.outcome import Edit, ProgramReport, Report, ScoredFinding, Use
from rave.check.settings import Settings
from rave.check.workspace import Workspace
from rave.core.detector import Detector, Scan, Source
from rave.core.errors import RaveError
from rave.core.finding import Finding, Need, Status, Step
from rave.core.verdict import Verdict
from rave.tools.cancellation import Cancellation

__all__ = [
    "Cancellation",
    "Detector",
    "Edit",
    "Finding",
    "Need",
    "ProgramReport",
    "RaveError",
    "Report",
    "Scan",
    "ScoredFinding",
    "Settings",
    "Source",
    "Status",
    "Step",
    "Use",
    "Verdict",
    "Workspace",
    "check",
]

shared = Workspace()
"""The workspace of `check`. It starts nothing until it is used."""


def check(
    paths: Sequence[str | Path],
    settings: Settings | None = None,
    progress: Progress | None = None,
    *,
    cancellation: Cancellation | None = None,
) -> Report:
    """`Workspace.check`, for a program that needs no workspace of its own."""
    return shared.check(paths, settings, progress, cancellation=cancellation)
