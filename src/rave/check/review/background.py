"""The full checks that go on while an agent works."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from typing import NamedTuple

from rave.check.outcome import Report
from rave.check.settings import Settings
from rave.check.workspace import Workspace
from rave.core.overlay import Overlay
from rave.tools.cancellation import Cancellation

MAX_SECONDS = 600
"""By the clock. What a check has finished by then is kept for the next."""
_SECONDS_FOR_THE_FIRST = 60


@dataclass(frozen=True)
class Order:
    paths: Sequence[str]
    settings: Settings
    overlay: Overlay
    before: "Order | None" = None
    """The same files before the edits. They are checked too, if the check finds any fault."""


class Result(NamedTuple):
    report: Report
    before: Report | None = None


class _Run:
    def __init__(self, workspace: Workspace, order: Order, earlier: "_Run | None" = None) -> None:
        self.order, self.cancellation = order, Cancellation()
        self.result: Future[Result] = Future()
        self._workspace, self._earlier = workspace, earlier
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        limit = threading.Timer(MAX_SECONDS, self.cancellation.cancel)
        limit.daemon = True
        limit.start()
        try:
            report, before = self._check(self.order), self.order.before
            if before and before.paths and (report.exit_code in (1, 2) or report.suppressed):
                # It may be at work on the very same programs.
                wait([self._earlier.result] if self._earlier else [], _SECONDS_FOR_THE_FIRST)
                self.result.set_result(Result(report, self._check(before)))
            else:
                self.result.set_result(Result(report))
        except Exception as error:
            self.result.set_exception(error)
        limit.cancel()

    def _check(self, order: Order) -> Report:
        settings = replace(order.settings, jobs=max(1, order.settings.jobs // 2))
        return self._workspace.check(
            order.paths, settings, cancellation=self.cancellation, overlay=order.overlay
        )


class Background:
    """At most two run at a time: one that builds the first corpus, and one of the latest edit."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._first: _Run | None = None
        self._latest: _Run | None = None
        self._lock = threading.Lock()

    def warm_up(self, order: Order) -> Future[Result] | None:
        """Later edits do not cancel it. None if another is still running."""
        with self._lock:
            if not self._first or self._first.result.done():
                self._first = _Run(self._workspace, order)
            return self._first.result if self._first.order == order else None

    def check(self, order: Order) -> Future[Result]:
        """In place of the one before, unless that is the same."""
        with self._lock:
            latest = self._latest
            if not latest or latest.order != order or latest.cancellation.is_cancelled:
                self.cancel()
                self._latest = latest = _Run(self._workspace, order, self._first)
            return latest.result

    def cancel(self) -> None:
        if self._latest and not self._latest.result.done():
            self._latest.cancellation.cancel()
