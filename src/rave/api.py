"""The Python API: everything that docs/check.md and docs/extending.md name."""

from rave.detect.detector import Detector, Scan, Source
from rave.errors import RaveError
from rave.finding import Finding, Status, Step
from rave.gate.engine import check
from rave.gate.outcome import ProgramReport, Report, ScoredFinding
from rave.gate.settings import Settings
from rave.verify.verdict import Verdict

__all__ = [
    "Detector",
    "Finding",
    "ProgramReport",
    "RaveError",
    "Report",
    "Scan",
    "ScoredFinding",
    "Settings",
    "Source",
    "Status",
    "Step",
    "Verdict",
    "check",
]
