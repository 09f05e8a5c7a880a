"""Have the C programs of a check verified, and gather what comes of them."""

import functools
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from rave.c.frontend.link import Linked
from rave.check.budget import RAN_OUT, Budget
from rave.check.conclusion import Gathered
from rave.check.discover.c.programs import Assembly
from rave.check.discover.c.project import CProject
from rave.check.discover.scope import Scope
from rave.check.outcome import ProgramReport, Verified
from rave.check.run import quick, reports
from rave.check.run.allotment import allotted
from rave.check.run.requests import Focus
from rave.check.run.verification import Job, Means
from rave.check.triage.replay import Replays
from rave.core.finding import Status
from rave.core.verdict import Verdict


class CPrograms:
    def __init__(
        self,
        project: CProject,
        scope: Scope,
        means: Means,
        budget: Budget,
        gathered: Gathered,
        replays: Replays,
    ) -> None:
        self._project, self._scope, self._means = project, scope, means
        self._budget, self._gathered, self._replays = budget, gathered, replays
        self._asked = set(project.asked)
        self._builds: dict[str, dict[object, ProgramReport]] = {}
        self._lock = threading.Lock()
        for path in project.asked:
            if why := project.rejected.get(path):
                self._record(path, reports.failure(path, Verdict.UNSUPPORTED, why))
        for path in project.fragments:
            gathered.programs.pop(path, None)
        for path in project.unfinished:
            self._record(path, ProgramReport(path, "c", Verdict.NOT_RUN, RAN_OUT))

    def tasks(self, focus: Focus | None) -> Sequence[Callable[[], None]]:
        """To be started in this order."""
        started = time.thread_time()
        jobs = self._jobs(focus)
        if focus is not None:
            for job in jobs:
                left = ProgramReport(job.path, "c", Verdict.NOT_RUN, quick.LEFT)
                self._gather(job, job.recorded or Verified(left))
            return quick.tasks(jobs, focus, self._gather_quick)
        if self._means.settings.budget is not None and self._budget.left > 0:
            jobs.sort(key=lambda each: each.risk, reverse=True)
        self._budget.charge(time.thread_time() - started)
        return [functools.partial(self._verify, job, turn) for turn, job in enumerate(jobs)]

    def _jobs(self, focus: Focus | None) -> list[Job]:
        """The longest come first, so that no core waits for them at the end."""
        means = self._means
        assembly = Assembly(self._project, means.settings, self._scope, means.files)
        programs = list(assembly.programs())
        with_work = [each for each in programs if each.entries]
        shares = dict(allotted(assembly, with_work, means.files, means.settings.timeout))
        wanted = list(dict.fromkeys([*shares, *programs]))
        if focus is not None:
            wanted = quick.nearest(wanted, self._asked)
        needed = set(filter(assembly.is_needed, wanted))
        for program in filter(needed.__contains__, programs):
            self._announce(program)
        jobs = [Job(each, shares[each], means) for each in shares if each in needed]
        if any(each.shares.to_fuzz for each in jobs):
            means.material()  # which may raise, and is slow to do in every thread
        return sorted(jobs, key=lambda each: -each.shares.limit)

    def _announce(self, program: Linked) -> None:
        if program.has_main:  # the others are reported as part of it
            for file in program.modules[1:]:
                if file.unit.path not in self._builds:
                    self._gathered.programs.pop(file.unit.path, None)
        if program.entries:
            self._record(program, ProgramReport(program.path, "c", Verdict.NOT_RUN, "interrupted"))
        else:
            self._record(program, reports.without_entry_points(program))

    def _verify(self, job: Job, turn: int) -> None:
        verified = job.recorded
        wanted = 0 if verified or self._budget.left <= 0 else job.allowance
        if granted := self._budget.reserve(turn, wanted):
            spent = granted
            try:
                verified = job.verify(granted)
                compiling = sum(module.unit.cpu_seconds for module in job.program.modules)
                spent = max(0, verified.report.cpu_seconds - compiling)  # which is charged already
            finally:
                self._budget.settle(granted, spent)
            if granted < wanted and verified.report.obligations.get("open"):
                verified = replace(verified, report=replace(verified.report, reason=RAN_OUT))
        self._gather(
            job, verified or Verified(ProgramReport(job.path, "c", Verdict.NOT_RUN, RAN_OUT))
        )

    def _gather(self, job: Job, verified: Verified) -> None:
        program = job.program
        if job.only_fuzzes:
            verified = self._take_findings(job, verified)
            for report in reports.of_library(verified, program, self._asked):
                self._record((program, report.path), self._as_asked(report))
        else:
            report = self._take_findings(job, verified).report
            self._record(program, self._as_asked(reports.with_dropped_functions(report, program)))

    def _gather_quick(self, job: Job, verified: Verified) -> None:
        report = self._take_findings(job, verified).report
        self._record(object(), replace(report, reason=report.reason or quick.LEFT))

    def _take_findings(self, job: Job, verified: Verified) -> Verified:
        """Of a program that was not asked for, only those that concern what was."""
        report, kept = verified.report, verified.findings
        if job.only_fuzzes or job.path not in self._asked:
            kept = list(filter(self._scope.concerns, kept))
        if len(kept) < len(verified.findings):
            report = replace(report, unchecked=[*report.unchecked, reports.ELSEWHERE])
            if report.verdict is Verdict.VIOLATED and all(e.status != Status.PROVED for e in kept):
                report = replace(report, verdict=Verdict.BOUNDED_SAFE)
        with self._lock:
            self._replays.note(kept, job.program)
            self._gathered.findings.extend(kept)
        return Verified(report, kept)

    def _as_asked(self, report: ProgramReport) -> ProgramReport:
        """A caller from outside a folder that is named cannot fail that folder's check."""
        if not report.problem or self._scope.edited or report.path in self._asked:
            return report
        unchecked = [*report.unchecked, f"all of it, since {report.problem}"]
        return replace(report, problem="", unanalysed=(), unchecked=unchecked)

    def _record(self, build: object, report: ProgramReport) -> None:
        """A file has one report, however many of its builds are checked."""
        with self._lock:
            builds = self._builds.setdefault(report.path, {})
            builds[build] = report
            self._gathered.programs[report.path] = reports.merged(list(builds.values()))
