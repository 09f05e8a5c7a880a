"""The full checks that go on while an agent works."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

from rave.check.outcome import Report
from rave.check.settings import Settings
from rave.check.workspace import Workspace
from rave.core.overlay import Overlay
from rave.tools.cancellation import Cancellation

MAX_SECONDS = 600
"""By the clock. What a check has finished by then is kept for the next."""


@dataclass(frozen=True)
class Order:
    paths: Sequence[str]
    settings: Settings
    overlay: Overlay


class _Run:
    def __init__(self, workspace: Workspace, order: Order) -> None:
        self.order, self.cancellation = order, Cancellation()
        self.result: Future[Report] = Future()
        threading.Thread(target=self._check, args=[workspace], daemon=True).start()

    def _check(self, workspace: Workspace) -> None:
        order, limit = self.order, threading.Timer(MAX_SECONDS, self.cancellation.cancel)
        settings = replace(order.settings, jobs=max(1, order.settings.jobs // 2))
        limit.daemon = True
        limit.start()
        try:
            report = workspace.check(
                order.paths, settings, cancellation=self.cancellation, overlay=order.overlay
            )
        except Exception as error:
            self.result.set_exception(error)
        else:
            self.result.set_result(report)
        limit.cancel()


class Background:
    """At most two run at a time: one that builds the first corpus, and one of the latest edit."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._first: _Run | None = None
        self._latest: _Run | None = None
        self._lock = threading.Lock()

    @property
    def is_busy(self) -> bool:
        return any(each and not each.result.done() for each in (self._first, self._latest))

    def warm_up(self, order: Order) -> Future[Report] | None:
        """Later edits do not cancel it. None if another is still running."""
        with self._lock:
            if not self._first or self._first.result.done():
                self._first = _Run(self._workspace, order)
            return self._first.result if self._first.order == order else None

    def check(self, order: Order) -> Future[Report]:
        """In place of the one before, unless that is the same."""
        with self._lock:
            latest = self._latest
            if not latest or latest.order != order or latest.cancellation.is_cancelled:
                self.cancel()
                self._latest = latest = _Run(self._workspace, order)
            return latest.result

    def cancel(self) -> None:
        if self._latest and not self._latest.result.done():
            self._latest.cancellation.cancel()
