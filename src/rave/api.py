"""The Python API: everything that docs/check.md and docs/extending.md name."""

from rave.check.engine import check
from rave.check.outcome import ProgramReport, Report, ScoredFinding, Use
from rave.check.settings import Settings
from rave.core.detector import Detector, Scan, Source
from rave.core.errors import RaveError
from rave.core.finding import Finding, Need, Status, Step
from rave.core.verdict import Verdict

__all__ = [
    "Detector",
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
    "check",
]
