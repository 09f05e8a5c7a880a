"""What a check returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rave.c.inputs.experience import Experience
from rave.core.detector import SINK_STATES
from rave.core.finding import Finding, Status, Step
from rave.core.verdict import Verdict
from rave.risk.score import Tier

WHOLE_FILE = "*"

_WITH_SINKS = {"python": "Python", "javascript": "JavaScript"}


def sum_of_sinks(ledgers: Sequence[Mapping[str, int]]) -> dict[str, int]:
    return {state: sum(each.get(state, 0) for each in ledgers) for state in SINK_STATES}


@dataclass(frozen=True)
class ProgramReport:
    path: str
    language: str
    verdict: Verdict
    reason: str = ""
    problem: str = ""
    """Why it could not be analysed, or not all of it."""
    files: Sequence[str] = ()
    """The C files that it was linked from."""
    depth: int | None = None
    """For `bounded-safe`: the fewest turns at which a loop or a recursion was cut off."""
    checked: Sequence[str] = ()
    assumed: Sequence[str] = ()
    unchecked: Sequence[str] = ()
    dead_ends: Sequence[str] = ()
    """For C: those of the unchecked things that no run can get past."""
    cpu_seconds: float = 0.0
    log: Sequence[str] = ()
    obligations: Mapping[str, int] = field(default_factory=dict)
    """For C: how many are proved, refuted, unreachable and open."""
    functions: int = 0
    functions_entered: int = 0
    unreached: Mapping[str, Sequence[tuple[int, int]]] = field(default_factory=dict)
    """By file, the first and last line of each stretch of code that no run has entered."""
    unanalysed: Sequence[str] = ()
    """The functions that were dropped, or `*` for a whole file that is not supported."""
    excused: str = ""
    """`allowed` or `baseline`, if its problem does not make the check exit 2."""
    fails: bool = False
    """Whether its verdict fails the check, as any but `safe` does with `unproved` in `fail_on`."""
    sinks: Mapping[str, int] = field(default_factory=dict)
    """For Python: how many are reached, cleared and open."""

    @property
    def needs_review(self) -> bool:
        return self.language == "c" and self.verdict not in (Verdict.SAFE, Verdict.NO_FINDING)


@dataclass(frozen=True)
class Verified:
    """What layer 3 makes of one C program."""

    report: ProgramReport
    findings: Sequence[Finding] = ()
    experience: Experience | None = None
    """The cache keeps it apart, so that it outlasts an edit."""
    lines: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """In a record: where the code stood that it rests on."""
    steps: int = 0
    """Those that a quick check has taken."""


@dataclass(frozen=True)
class Use(Step):
    """A place that goes wrong when the call at a finding's line has failed."""

    cwe: int
    status: Status


@dataclass(frozen=True, order=True)
class Edit:
    """New text for a part of one line of a finding's file. Columns count characters, from 1."""

    line: int
    column: int
    end_column: int
    """That of the first character which stays."""
    text: str


@dataclass(frozen=True)
class ScoredFinding(Finding):
    name: str = ""
    """MITRE's name for its CWE."""
    rps: float = 0.0
    """The score of its CWE."""
    tier: Tier = Tier.LOW
    """That of its priority."""
    excerpt: Sequence[tuple[int, str]] = ()
    listing: Mapping[str, Sequence[tuple[int, str]]] = field(default_factory=dict, hash=False)
    """By file, the numbered lines around it and around each of its steps."""
    fingerprint: str = ""
    routes: Sequence[str] = ()
    """A digest of each way that leads to it from outside its function."""
    suppressed: str = ""
    """`inline` or `baseline`, if it does not count."""
    fails: bool = True
    """Whether it fails the check, by `Settings.fail_on`."""
    counterexample: str = ""
    """The folder that its input was written to."""
    replay: str = ""
    """A shell command that builds the program with a sanitiser and gives it that input."""
    priority: float = 0.0
    """The score of its CWE, adjusted for its need, its evidence and who can reach it."""
    uses: Sequence[Use] = ()
    edits: Sequence[Edit] = ()
    """With `Settings.edits`: together they mend it, as a second check has shown."""


@dataclass(frozen=True)
class Report:
    programs: Sequence[ProgramReport]
    findings: Sequence[ScoredFinding]
    """The highest priority first, but those in C tests and examples last."""
    suppressed: Sequence[ScoredFinding] = ()
    interrupted: bool = False
    skipped: Mapping[str, int] = field(default_factory=dict)
    """How many source files were passed over, by language or by cause."""
    passed_over: Mapping[str, str] = field(default_factory=dict)
    """By path, why a folder or a source file was left out on purpose."""
    warnings: Sequence[Step] = ()
    """About comments that suppress nothing, and, with line 0, about the cache."""

    @property
    def sinks(self) -> dict[str, int]:
        """The totals of the Python and JavaScript programs. Empty if there is none."""
        ledgers = [program.sinks for program in self.programs if program.language in _WITH_SINKS]
        return sum_of_sinks(ledgers) if ledgers else {}

    @property
    def unchecked(self) -> list[str]:
        """What is left out of every program of a language, and so is listed with none of them."""
        names = self.scanned_languages
        return [f"Crashes and types are not checked in {names}."] if names else []

    @property
    def scanned_languages(self) -> str:
        """The names of those among its languages that have a ledger of sinks."""
        present = {program.language for program in self.programs}
        return " and ".join(name for each, name in _WITH_SINKS.items() if each in present)

    @property
    def exit_code(self) -> int:
        if self.interrupted:
            return 130
        if any(program.problem and not program.excused for program in self.programs):
            return 2
        has_unproved = any(program.fails for program in self.programs)
        return int(has_unproved or any(finding.fails for finding in self.findings))
