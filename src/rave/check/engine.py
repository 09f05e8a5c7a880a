"""One check: run the three layers over a set of paths."""

import functools
import importlib.metadata
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rave.check import sources
from rave.check.budget import Budget
from rave.check.conclusion import Conclusion, Gathered
from rave.check.destination import require_no_escape
from rave.check.discover import c_references
from rave.check.discover.c import material
from rave.check.discover.c.project import CProject
from rave.check.discover.languages import FLOW_LANGUAGES, language_of_code
from rave.check.discover.scope import Scope
from rave.check.files import Files
from rave.check.outcome import ProgramReport, Report
from rave.check.run import quick, reports, workers
from rave.check.run.c_programs import CPrograms
from rave.check.run.private_cache import PrivateCache
from rave.check.run.requests import Focus
from rave.check.run.verification import Means
from rave.check.run.workers import Workers
from rave.check.settings import Settings
from rave.check.triage.baseline import Baseline
from rave.check.triage.baseline_entries import Entry
from rave.check.triage.replay import Replays
from rave.core.detector import Detector, Scan, Source
from rave.core.errors import RaveError
from rave.core.verdict import Verdict
from rave.patterns.c import CPatterns
from rave.tools import cancellation

if TYPE_CHECKING:
    from rave.check.run.flow_programs import FlowPrograms

Progress = Callable[[int, int], None]
"""Told how many tasks are done, and of how many."""
_BATCH = 150
_RECURSION_LIMIT = 10_000  # a long chain of `else if` is a deep tree


@functools.cache
def _installed_detectors() -> list[importlib.metadata.EntryPoint]:
    """Looking through every installed package takes longer than checking a small program."""
    return list(importlib.metadata.entry_points(group="rave.detectors"))


class Check:
    """It is cancelled through the cancellation that is in force when it is made."""

    def __init__(
        self,
        settings: Settings,
        files: Files,
        pool: Workers,
        progress: Progress | None,
        focus: Focus | None,
    ) -> None:
        self._settings, self._files, self._workers = settings, files, pool
        self._progress, self._focus = progress, focus
        self._cache = PrivateCache(files.memory, fresh=not settings.cache)
        self._replays = Replays(settings.counterexamples, files)
        self._gathered = Gathered()
        self._budget = Budget(settings.budget)
        self._cancellation = cancellation.current()
        self._tasks: list[Future[Any]] = []
        self._lock = threading.Lock()

    def run(self, paths: Sequence[str | Path], known: Sequence[Entry]) -> Report:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        if self._settings.counterexamples is not None:
            require_no_escape(self._settings.counterexamples, map(str, paths))
        conclusion = Conclusion(self._gathered, self._settings, self._files)
        baseline = Baseline(self._settings.baseline, self._files, known)
        pool = self._cancellation.pool(self._settings.jobs)
        try:
            self._start(paths, pool)
            for done, task in enumerate(self._tasks):
                if self._progress:
                    self._progress(done, len(self._tasks))
                self._cancellation.raise_if_cancelled()
                task.result()
        except (KeyboardInterrupt, cancellation.CancelledError):
            self._cancellation.cancel()
        except BaseException as error:
            self._cancellation.cancel()
            if isinstance(error, RaveError):
                raise conclusion.error(error) from None
            raise
        finally:
            pool.shutdown(cancel_futures=True)
        interrupted = self._cancellation.is_cancelled
        return conclusion.report(baseline, self._cache, self._replays, interrupted)

    def _start(self, given: Sequence[str | Path], pool: ThreadPoolExecutor) -> None:
        settings, files = self._settings, self._files
        self._gathered.scope = scope = Scope(given, settings, files)
        for language in set(map(language_of_code, scope.asked)).intersection(FLOW_LANGUAGES):
            self._workers.warm_up(workers.FLOW[language])
        detectors = self._detectors()
        readable = [source for path in scope.asked if (source := self._read(path))]
        project = CProject(
            settings, scope, files, self._budget, pool, is_quick=self._focus is not None
        )
        in_c = [source.path for source in readable if source.language == "c"]
        if not all(map(c_references.is_header, in_c)):
            for kind in [workers.C] if self._focus is None else quick.KINDS.values():
                self._workers.warm_up(kind)
        project.load(in_c)
        offered = functools.cache(lambda: material.of(scope, settings.seeds, files))
        means = Means(settings, files, self._cache, self._workers, offered)
        programs = CPrograms(project, scope, means, self._budget, self._gathered, self._replays)
        self._gathered.left_out = project.left_out()
        self._gathered.in_c = {*project.files, *project.rejected}
        self._gathered.in_c.update(*(each.unit.headers for each in project.modules))
        readable = [replace(each, compiles=each.path not in project.rejected) for each in readable]
        self._gathered.scans_left = {source.path: len(detectors) for source in readable}
        for language in FLOW_LANGUAGES:
            if asked := [source for source in readable if source.language == language]:
                self._start_flow(language, asked, scope, pool)
        for detector in detectors:
            batches = (
                readable[start : start + _BATCH] for start in range(0, len(readable), _BATCH)
            )
            self._tasks += (pool.submit(self._scan, detector, batch) for batch in batches)
        self._tasks += map(pool.submit, programs.tasks(self._focus))

    def _start_flow(
        self, language: str, asked: list[Source], scope: Scope, pool: ThreadPoolExecutor
    ) -> None:
        # Imported late, so that a check of C alone does not pay for loading it.
        from rave.check.run.flow_programs import FlowPrograms

        files, stores = self._files, self._focus is None or self._focus.prepares
        application = FlowPrograms(
            language, self._settings, files, self._cache, self._workers, stores
        )
        context = [Source(path, language, files[path].text) for path in scope.context(language)]
        self._gathered.context += [each.path for each in context]
        for source in asked:
            self._gathered.scans_left[source.path] += 1
        self._tasks.append(pool.submit(self._scan_flow, application, asked, context, scope))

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
            source = self._files.source(path)
        except sources.UnreadableError as error:
            self._fail(path, Verdict.UNSUPPORTED, str(error))
            return None
        if source.language in FLOW_LANGUAGES:
            self._gathered.programs[path] = ProgramReport(
                path,
                source.language,
                Verdict.NO_FINDING,
                "scanned, not verified",
                unchecked=source.left_out,
            )
        elif not path.lower().endswith(".h"):
            self._gathered.programs[path] = ProgramReport(path, "c", Verdict.NOT_RUN, "interrupted")
        return source

    def _fail(self, path: str, verdict: Verdict, why: str) -> None:
        self._gathered.programs[path] = reports.failure(path, verdict, why)

    def _scan_flow(
        self,
        application: "FlowPrograms",
        asked: list[Source],
        context: list[Source],
        scope: Scope,
    ) -> None:
        from rave.check.run.flow_programs import cpu_shares

        def of_application(batch: Sequence[Source]) -> Scan:
            scan = application.scan(batch, context)
            self._gathered.cpu_seconds |= cpu_shares(scan, asked)
            self._gathered.elsewhere += scan.findings
            return replace(
                scan,
                findings=list(filter(scope.concerns, scan.findings)),
                unsupported=list(filter(scope.needs, scan.unsupported)),
            )

        self._gather(of_application, type(application).__name__, asked)

    def _scan(self, detector: Detector, batch: list[Source]) -> None:
        self._gather(detector.scan, type(detector).__name__, batch)

    def _gather(
        self, scanner: Callable[[Sequence[Source]], Scan], name: str, batch: list[Source]
    ) -> None:
        try:
            scan = scanner(batch)
        except Exception as error:
            if self._cancellation.is_cancelled:
                return
            cause = error if isinstance(error, RaveError) else f"{name} failed: {error!r}"
            self._gathered.unread |= dict.fromkeys((source.path for source in batch), str(cause))
        else:
            self._gathered.findings.extend(scan.findings)
            self._gathered.unread |= scan.unread
            self._gathered.unchecked |= scan.unchecked
            for path, counts in scan.sinks.items():
                self._gathered.sinks.setdefault(path, []).append(counts)
            for path in scan.unsupported:
                self._fail(path, Verdict.UNSUPPORTED, scan.unread[path])
        with self._lock:
            for source in batch:
                self._gathered.scans_left[source.path] -= 1
