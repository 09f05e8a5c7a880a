"""A workspace: all that lasts from one check to the next."""

import os
import weakref
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from rave.check import access
from rave.check.discover import git
from rave.check.engine import Check, Progress
from rave.check.files import Files
from rave.check.memory import Memory
from rave.check.outcome import Report
from rave.check.run.requests import Focus
from rave.check.run.serving import own_cpu_seconds
from rave.check.run.workers import Workers
from rave.check.settings import Settings, from_pyproject
from rave.check.triage.baseline_entries import Entry
from rave.core.boundary import Boundary
from rave.core.overlay import DISK, Overlay
from rave.tools.cancellation import Cancellation


class Workspace:
    """It owns its workers, what it remembers and its unsaved buffers, and shares none of them.

    Several threads may check through one workspace at once.
    """

    def __init__(self, roots: Sequence[str | Path] = (), *, is_patient: bool = False) -> None:
        """With `roots`, it reads nothing outside those folders but the system's headers.

        If it `is_patient`, its full checks only take the CPU time that nothing else wants.
        """
        self.roots = tuple(map(os.path.realpath, roots))
        self.memory = Memory()
        self._workers, self._quick_workers = Workers(is_patient=is_patient), Workers()
        self._buffers: dict[str, bytes] = {}
        self._running: set[Cancellation] = set()
        self._end = weakref.finalize(self, _end, self._running, self._workers, self._quick_workers)

    def edit(self, path: str | Path, content: str | bytes) -> None:
        """Until it is discarded, checks see this in place of the file, which need not exist."""
        encoded = content.encode() if isinstance(content, str) else content
        self._buffers[os.path.abspath(path)] = encoded

    def discard(self, path: str | Path) -> None:
        self._buffers.pop(os.path.abspath(path), None)

    @property
    def buffers(self) -> Overlay:
        return Overlay(dict(self._buffers))

    def settings_for(self, path: str | Path, overlay: Overlay = DISK) -> Settings:
        """Those that its project's pyproject.toml has."""
        return from_pyproject(Path(path), overlay, self.roots)

    def boundary_for(self, paths: Sequence[str | Path], settings: Settings) -> Boundary:
        return access.boundary_for(paths, settings, self.roots)

    def check(
        self,
        paths: Sequence[str | Path],
        settings: Settings | None = None,
        progress: Progress | None = None,
        *,
        cancellation: Cancellation | None = None,
        overlay: Overlay = DISK,
        focus: Focus | None = None,
        known: Sequence[Entry] = (),
    ) -> Report:
        """Check files and folders.

        Raises `RaveError` for bad settings or a broken tool. On Ctrl-C, or once it is cancelled,
        it returns what it has found so far, with `interrupted` set. With a `focus` it is a quick
        check, which gives C that has no result on record a fraction of a second. `known`
        adds to the baseline.
        """
        paths = [paths] if isinstance(paths, str | Path) else paths
        settings, cancellation = settings or Settings(), cancellation or Cancellation()
        if settings.staged:
            overlay = git.index(os.path.commonpath(list(map(os.path.abspath, paths)))) | overlay
        memory = self.memory if settings.cache else Memory()
        files = Files(self.boundary_for(paths, settings), self.buffers | overlay, memory)
        workers = self._workers if focus is None else self._quick_workers
        self._running.add(cancellation)
        try:
            with cancellation.in_force():
                report = Check(settings, files, workers, progress, focus).run(paths, known)
        finally:
            self._running.discard(cancellation)
        if not settings.edits or not report.findings or report.interrupted:
            return report
        from rave.check.fixes import trial  # which a plain check need not load

        plain = replace(settings, edits=False, diff=None, staged=False, counterexamples=None)

        def check(edited: Sequence[str], contents: Overlay) -> Report:
            named = paths if settings.diff is None and not settings.staged else edited
            return self.check(
                named, plain, cancellation=cancellation, overlay=files.overlay | contents
            )

        return trial.with_edits(report, files, check)

    @property
    def cpu_seconds(self) -> float:
        """Of this process, its finished children, and the workers that are waiting."""
        return own_cpu_seconds() + self._workers.cpu_seconds + self._quick_workers.cpu_seconds

    def close(self) -> None:
        """Cancel its checks and end its workers. That also happens when it is collected."""
        self._end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _end(running: set[Cancellation], *pools: Workers) -> None:
    for cancellation in tuple(running):
        cancellation.cancel()
    for workers in pools:
        workers.close()
