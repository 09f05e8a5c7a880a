"""Make the report from what the engines have found."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from rave.check.budget import RAN_OUT
from rave.check.discover.languages import FLOW_LANGUAGES
from rave.check.discover.scope import Scope
from rave.check.files import Files
from rave.check.outcome import WHOLE_FILE, ProgramReport, Report, sum_of_sinks
from rave.check.run.private_cache import PrivateCache
from rave.check.secrets.mask import Secrets
from rave.check.settings import Settings
from rave.check.triage.baseline import Baseline
from rave.check.triage.gate import Gate
from rave.check.triage.replay import Replays
from rave.check.triage.suppressions import Suppressions
from rave.check.triage.triage import Triage
from rave.core.errors import RaveError
from rave.core.finding import Finding, Need, Status
from rave.core.verdict import Verdict

_FAILURES = (Verdict.TIMEOUT, Verdict.OUT_OF_MEMORY, Verdict.ERROR)


@dataclass
class Gathered:
    """What a check has learnt so far. Paths are absolute."""

    scope: Scope | None = None
    in_c: set[str] = field(default_factory=set)
    """The C files and headers that were read."""
    context: list[str] = field(default_factory=list)
    """The files that were only read for their bearing on others."""
    elsewhere: list[Finding] = field(default_factory=list)
    """With the findings in those, which are not reported but may point at a secret."""
    left_out: list[str] = field(default_factory=list)
    programs: dict[str, ProgramReport] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)
    """By file, why a detector could not read it."""
    unchecked: dict[str, Sequence[str]] = field(default_factory=dict)
    sinks: dict[str, list[Mapping[str, int]]] = field(default_factory=dict)
    """By file, the counts of each detector that keeps a ledger."""
    scans_left: dict[str, int] = field(default_factory=dict)
    cpu_seconds: dict[str, float] = field(default_factory=dict)
    """Each file's share of its application's analysis."""


class Conclusion:
    def __init__(self, gathered: Gathered, settings: Settings, files: Files) -> None:
        self._gathered, self._settings, self._files = gathered, settings, files
        self._findings: dict[str, list[Finding]] = {}

    def report(
        self, baseline: Baseline, cache: PrivateCache, replays: Replays, interrupted: bool
    ) -> Report:
        settings, files, scope = self._settings, self._files, self._gathered.scope
        secrets = self._secrets()
        cache.store(secrets)
        for finding in self._gathered.findings:
            self._findings.setdefault(finding.path, []).append(finding)
        suppressions = Suppressions(files, settings.require_reason)
        gate = Gate(settings.fail_on)
        triage = Triage(files, baseline, suppressions, gate, replays, secrets.lines)
        scored = triage.of(self._gathered.findings)
        programs = [
            self._gated(self._concluded(self._gathered.programs[path]), baseline, gate)
            for path in sorted(self._gathered.programs)
        ]
        unfinished = {
            path
            for each in programs
            if each.problem
            or each.verdict is Verdict.NOT_RUN
            or each.path in self._gathered.unchecked
            for path in (each.path, *each.files)
        }
        in_full = [path for path in scope.whole if path not in unfinished] if scope else []
        warnings = suppressions.warnings(
            scope.asked if scope else [], [] if interrupted else in_full
        )
        passed_over = sorted(scope.passed_over.items()) if scope else []
        report = Report(
            programs=[_presented(program, files) for program in programs],
            findings=[finding for finding in scored if not finding.suppressed],
            suppressed=[finding for finding in scored if finding.suppressed],
            interrupted=interrupted,
            skipped=dict(sorted(scope.skipped.items())) if scope else {},
            passed_over={files.shown(path): why for path, why in passed_over},
            warnings=[*warnings, *cache.warnings],
        )
        return secrets.masked(report)

    def error(self, error: RaveError) -> RaveError:
        """An error that ends the check may quote the source too."""
        return RaveError(self._secrets().masked(str(error)))

    def _secrets(self) -> Secrets:
        gathered = self._gathered
        paths = [*gathered.in_c, *gathered.programs, *gathered.scans_left, *gathered.context]
        defines = list(self._settings.define)
        if gathered.scope and gathered.in_c:
            commands = (each for own in gathered.scope.commands.values() for each in own)
            defines += (word[2:] for each in commands for word in each.options if word[:2] == "-D")
        return Secrets([*gathered.findings, *gathered.elsewhere], paths, self._files, defines)

    def _gated(self, program: ProgramReport, baseline: Baseline, gate: Gate) -> ProgramReport:
        excused = ""
        if program.problem and program.unanalysed and not self._has_other_problem(program):
            if self._settings.allow_unanalysed:
                excused = "allowed"
            elif baseline.unanalysed.has(program):
                excused = "baseline"
        return replace(program, excused=excused, fails=gate.fails_verdict(program.verdict))

    def _has_other_problem(self, program: ProgramReport) -> bool:
        """Than code that cannot be analysed. Nothing excuses a tool that fails."""
        if program.verdict is Verdict.UNSUPPORTED:
            return not os.path.lexists(program.path)
        is_unread = any(path in self._gathered.unread for path in program.files or [program.path])
        is_unfinished = program.reason == RAN_OUT and not self._settings.allow_unfinished
        return is_unread or is_unfinished or program.verdict in _FAILURES

    def _concluded(self, program: ProgramReport) -> ProgramReport:
        """The verdict, once the static detectors have had their say too."""
        files = program.files or [program.path]
        problem = next(
            (self._gathered.unread[path] for path in files if path in self._gathered.unread), ""
        )
        verdict, reason = program.verdict, program.reason
        if reason == RAN_OUT and not self._settings.allow_unfinished:
            problem = f"{RAN_OUT}. Raise --budget, or pass --allow-unfinished"
        if verdict in (Verdict.SAFE, Verdict.BOUNDED_SAFE, Verdict.NO_FINDING):
            own = (
                each
                for path in files
                for each in self._findings.get(path, ())
                if program.language != "c" or _stands_alone(each)
            )
            if any(each.status is Status.SUSPECTED for each in own):
                verdict, reason = Verdict.SUSPECTED, ""
            elif problem:
                verdict, reason = Verdict.ERROR, problem
            elif any(self._gathered.scans_left.get(path, 0) for path in files[:1]):
                verdict, reason = Verdict.NOT_RUN, "interrupted"
        ledgers = self._gathered.sinks.get(program.path, ())
        return replace(
            program,
            verdict=verdict,
            reason=reason,
            problem=program.problem or problem,
            cpu_seconds=round(self._gathered.cpu_seconds.get(program.path, program.cpu_seconds), 6),
            unanalysed=program.unanalysed or [WHOLE_FILE] * (verdict is Verdict.UNSUPPORTED),
            sinks=sum_of_sinks(ledgers) if program.language in FLOW_LANGUAGES else {},
            unchecked=[
                *program.unchecked,
                *self._gathered.unchecked.get(program.path, ()),
                *(self._gathered.left_out if program.files else ()),
            ],
        )


def _stands_alone(finding: Finding) -> bool:
    """A suspicion that rests on code or data outside a C program leaves its verdict as it is."""
    return not finding.entry_point and finding.need != Need.UNKNOWN_ORIGIN


def _presented(program: ProgramReport, files: Files) -> ProgramReport:
    return replace(
        program,
        path=files.shown(program.path),
        files=[files.shown(path) for path in program.files],
        unreached={files.shown(path): lines for path, lines in program.unreached.items()},
    )
