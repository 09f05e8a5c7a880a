"""Run the three layers over a set of paths."""

import functools
import importlib.metadata
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from typing import Any

from rave.c.frontend.link import Linked
from rave.check import access, sources
from rave.check.budget import RAN_OUT, Budget
from rave.check.conclusion import Conclusion, Gathered
from rave.check.destination import require_no_escape
from rave.check.discover import c_references
from rave.check.discover.c import material
from rave.check.discover.c.programs import Workspace
from rave.check.discover.scope import Scope
from rave.check.files import Files
from rave.check.outcome import WHOLE_FILE, ProgramReport, Report, Verified
from rave.check.run import reports, workers
from rave.check.run.allotment import allotted
from rave.check.run.private_cache import PrivateCache
from rave.check.run.verification import Job
from rave.check.settings import Settings
from rave.check.triage.baseline import Baseline
from rave.check.triage.replay import Replays
from rave.core.detector import Detector, Scan, Source
from rave.core.errors import RaveError
from rave.core.verdict import Verdict
from rave.patterns.c import CPatterns
from rave.tools import esbmc, process

Progress = Callable[[int, int], None]
"""Told how many tasks are done, and of how many."""
_BATCH = 150
_RECURSION_LIMIT = 10_000  # a long chain of `else if` is a deep tree


def check(
    paths: Sequence[str | Path],
    settings: Settings | None = None,
    progress: Progress | None = None,
    stand_ins: Mapping[str, str] | None = None,
) -> Report:
    """Check C and Python files and folders. Raises `RaveError` for bad settings or a broken tool.

    On Ctrl-C it returns what it has found so far, with `interrupted` set. `stand_ins` has,
    for a scratch file among `paths`, the path that it is checked and reported as.
    """
    if isinstance(paths, str | Path):
        paths = [paths]
    settings, stand_ins = settings or Settings(), stand_ins or {}
    boundary = access.boundary_for([*paths, *stand_ins.values()], settings)
    return _Check(settings, progress, Files(stand_ins, boundary)).run(paths)


@functools.cache
def _installed_detectors() -> list[importlib.metadata.EntryPoint]:
    """Looking through every installed package takes longer than checking a small program."""
    return list(importlib.metadata.entry_points(group="rave.detectors"))


class _Check:
    def __init__(self, settings: Settings, progress: Progress | None, files: Files) -> None:
        self._settings, self._progress, self._files = settings, progress, files
        self._cache = PrivateCache(fresh=not settings.cache)
        self._replays = Replays(settings.counterexamples, files)
        self._gathered = Gathered()
        self._builds: dict[str, dict[object, ProgramReport]] = {}
        self._budget = Budget(settings.budget)
        self._stop = threading.Event()
        self._tasks: list[Future[Any]] = []
        self._lock = threading.Lock()

    def run(self, paths: Sequence[str | Path]) -> Report:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        if self._settings.counterexamples is not None:
            require_no_escape(
                self._settings.counterexamples, map(self._files.meant, map(str, paths))
            )
        conclusion = Conclusion(self._gathered, self._settings, self._files)
        baseline = Baseline(self._settings.baseline, self._files)
        interrupted = False
        pool = ThreadPoolExecutor(self._settings.jobs)
        try:
            self._start(paths, pool)
            for done, task in enumerate(self._tasks):
                if self._progress:
                    self._progress(done, len(self._tasks))
                task.result()
        except KeyboardInterrupt:
            interrupted = True
        except RaveError as error:
            raise conclusion.error(error) from None
        finally:
            self._stop.set()
            pool.shutdown(wait=False, cancel_futures=True)
            if interrupted:
                process.kill_all()
            while wait([task for task in self._tasks if not task.cancelled()], 0.05).not_done:
                process.kill_all()
                workers.kill_busy()
        return conclusion.report(baseline, self._cache, self._replays, interrupted)

    def _start(self, given: Sequence[str | Path], pool: ThreadPoolExecutor) -> None:
        settings = self._settings
        self._gathered.scope = scope = Scope(given, settings, self._files)
        if any(sources.language_of(path) == "python" for path in scope.asked):
            workers.warm_up(workers.PYTHON)
        detectors = self._detectors()
        readable = [source for path in scope.asked if (source := self._read(path))]
        workspace = Workspace(settings, scope, self._files, self._budget, pool)
        in_c = [source.path for source in readable if source.language == "c"]
        if not all(map(c_references.is_header, in_c)):
            workers.warm_up(workers.C)
        workspace.load(in_c)
        for path in workspace.asked:
            if why := workspace.rejected.get(path):
                self._record(path, _failure(path, Verdict.UNSUPPORTED, why))
        for path in workspace.fragments:
            self._gathered.programs.pop(path, None)
        for path in workspace.unfinished:
            self._record(path, ProgramReport(path, "c", Verdict.NOT_RUN, RAN_OUT))
        self._gathered.left_out = workspace.left_out()
        context = [self._source(path) for path in scope.python_context]
        self._gathered.in_c = {*workspace.files, *workspace.rejected}
        self._gathered.in_c.update(*(each.unit.headers for each in workspace.modules))
        readable = [
            replace(each, compiles=each.path not in workspace.rejected) for each in readable
        ]
        self._gathered.scans_left = {source.path: len(detectors) for source in readable}
        if python := [source for source in readable if source.language == "python"]:
            # Imported late, so that a check of C alone does not pay for loading it.
            from rave.check.run.python_programs import PythonPrograms

            application = PythonPrograms(settings, self._cache, self._stop, self._files.boundary)
            self._gathered.scans_left |= {source.path: len(detectors) + 1 for source in python}
            self._tasks.append(pool.submit(self._scan_python, application, python, context))
        for detector in detectors:
            batches = (
                readable[start : start + _BATCH] for start in range(0, len(readable), _BATCH)
            )
            self._tasks += (pool.submit(self._scan, detector, batch) for batch in batches)
        self._start_jobs(workspace, pool)

    def _start_jobs(self, workspace: Workspace, pool: ThreadPoolExecutor) -> None:
        settings, started = self._settings, time.thread_time()
        jobs = self._jobs(workspace)
        if jobs and esbmc.is_chosen(settings.esbmc):
            esbmc.require_for_checks(esbmc.find(settings.esbmc), self._cache)
        if settings.budget is not None and self._budget.left > 0:
            jobs.sort(key=lambda each: each[0].risk, reverse=True)
        self._budget.charge(time.thread_time() - started)
        for turn, (job, program) in enumerate(jobs):
            self._tasks.append(pool.submit(self._verify, job, program, turn))

    def _jobs(self, workspace: Workspace) -> list[tuple[Job, Linked]]:
        """The longest come first, so that no core waits for them at the end."""
        programs = [each for each in workspace.programs() if self._has_work(each)]
        if not programs:
            return []
        assert self._gathered.scope
        offered = material.of(self._gathered.scope, self._settings.seeds, self._files)
        jobs = [
            (Job(program, self._settings, shares, offered, workspace.changed(program)), program)
            for program, shares in allotted(
                workspace, programs, self._files, self._settings.timeout
            )
        ]
        return sorted(jobs, key=lambda each: -each[0].limit)

    def _detectors(self) -> list[Detector]:
        detectors: list[Detector] = [CPatterns()]
        if self._settings.rules:
            from rave.patterns import own_rules, rulebook
            from rave.source.python.syntax import in_older_syntax

            rules = rulebook.load([Path(folder) for folder in self._settings.rules])
            detectors.append(own_rules.OwnRules(rules, self._cache, in_older_syntax))
        for entry in _installed_detectors():
            try:
                detectors.append(entry.load()())
            except Exception as error:
                raise RaveError(f"The detector {entry.name} cannot be loaded: {error!r}") from error
        return [*detectors, *self._settings.detectors]

    def _read(self, path: str) -> Source | None:
        try:
            source = sources.read(path, self._files.boundary)
        except sources.UnreadableError as error:
            self._fail(path, Verdict.UNSUPPORTED, str(error))
            return None
        if source.language == "python":
            self._gathered.programs[path] = ProgramReport(
                path,
                "python",
                Verdict.NO_FINDING,
                "scanned, not verified",
                unchecked=source.left_out,
            )
        elif not path.lower().endswith(".h"):
            self._gathered.programs[path] = ProgramReport(path, "c", Verdict.NOT_RUN, "interrupted")
        return source

    def _source(self, path: str) -> Source:
        return Source(path, sources.language_of(path), self._files[path].text)

    def _fail(self, path: str, verdict: Verdict, why: str) -> None:
        self._gathered.programs[path] = _failure(path, verdict, why)

    def _record(self, build: object, report: ProgramReport) -> None:
        """A C file has one report, however many of its builds are checked."""
        with self._lock:
            builds = self._builds.setdefault(report.path, {})
            builds[build] = report
            self._gathered.programs[report.path] = reports.merged(list(builds.values()))

    def _has_work(self, program: Linked) -> bool:
        path = program.path
        if program.has_main:  # the others are reported as part of it
            for file in program.modules[1:]:
                if file.unit.path not in self._builds:
                    self._gathered.programs.pop(file.unit.path, None)
        if program.entries:
            self._record(program, ProgramReport(path, "c", Verdict.NOT_RUN, "interrupted"))
        else:
            self._record(program, reports.without_entry_points(program))
        return bool(program.entries)

    def _scan_python(
        self, application: Detector, asked: list[Source], context: list[Source]
    ) -> None:
        from rave.check.run.python_programs import cpu_shares

        scan = self._scan(application, [*asked, *context])
        self._gathered.cpu_seconds |= cpu_shares(scan, asked)

    def _scan(self, detector: Detector, batch: list[Source]) -> Scan:
        scan = Scan()
        try:
            scan = detector.scan(batch)
        except Exception as error:
            if self._stop.is_set():
                return scan
            cause = (
                error
                if isinstance(error, RaveError)
                else f"{type(detector).__name__} failed: {error!r}"
            )
            self._gathered.unread |= dict.fromkeys((source.path for source in batch), str(cause))
        else:
            self._gathered.findings += scan.findings
            self._gathered.unread |= scan.unread
            self._gathered.unchecked |= scan.unchecked
            for path, counts in scan.sinks.items():
                self._gathered.sinks.setdefault(path, []).append(counts)
            for path in scan.unsupported:
                self._fail(path, Verdict.UNSUPPORTED, scan.unread[path])
        with self._lock:
            for source in batch:
                self._gathered.scans_left[source.path] = (
                    self._gathered.scans_left.get(source.path, 1) - 1
                )
        return scan

    def _verify(self, job: Job, program: Linked, turn: int) -> None:
        verified = job.recorded(self._cache)
        wanted = 0 if verified or self._budget.left <= 0 else job.allowance
        if granted := self._budget.reserve(turn, wanted):
            spent = granted
            try:
                verified = job.verify(granted, self._cache, self._stop)
                compiling = sum(module.unit.cpu_seconds for module in program.modules)
                spent = max(0, verified.report.cpu_seconds - compiling)  # which is charged already
            finally:
                self._budget.settle(granted, spent)
            if granted < wanted and verified.report.obligations.get("open"):
                verified = replace(verified, report=replace(verified.report, reason=RAN_OUT))
        if verified is None:
            verified = Verified(ProgramReport(job.path, "c", Verdict.NOT_RUN, RAN_OUT))
        self._replays.note(verified.findings, program)
        self._gathered.findings += verified.findings
        if job.only_fuzzes:
            for report in reports.of_library(verified, program):
                self._record((program, report.path), report)
        else:
            self._record(program, reports.with_dropped_functions(verified.report, program))


def _failure(path: str, verdict: Verdict, why: str) -> ProgramReport:
    language = sources.language_of(path)
    return ProgramReport(path, language, verdict, why, why, unanalysed=[WHOLE_FILE])
