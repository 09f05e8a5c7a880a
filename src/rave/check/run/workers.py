"""The processes in which the engines run. `serving.py` is their side of the pipe.

They stay for the next check, since starting one takes longer than most programs do.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import psutil

from rave.check.discover.languages import FLOW_LANGUAGES
from rave.check.run.serving import OUT_OF_MEMORY, Order, Reply
from rave.tools import cancellation
from rave.tools.process import Ending, ProcessGroup


class Kind(NamedTuple):
    module: str
    """What it runs. A worker loads the engine of one language only."""
    duty: str = ""
    """Workers that run the same module keep different things loaded for different duties."""


C = Kind("rave.check.run.worker")
FLOW = {language: Kind("rave.check.run.flow_worker", language) for language in FLOW_LANGUAGES}
KILLED = "the engine was killed from outside"
_MOST_IDLE_BYTES = 300 * 10**6
_LOWEST_PRIORITY = 19
_ENDINGS = {
    -signal.SIGXCPU: Ending.CPU_LIMIT,
    -signal.SIGKILL: Ending.KILLED,
    OUT_OF_MEMORY: Ending.MEMORY_LIMIT,
}


class WorkerError(Exception):
    """The worker ended without a reply."""

    def __init__(self, status: int, cpu_seconds: float) -> None:
        self.ending = _ENDINGS.get(status, Ending.CRASHED)
        self.cpu_seconds = cpu_seconds


class _Worker:
    def __init__(self, kind: Kind, is_patient: bool) -> None:
        # With -P and this path it finds the same packages, and none in the folder being checked.
        path = os.pathsep.join(folder for folder in sys.path if os.path.isabs(folder))
        self._group = ProcessGroup()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", kind.module, kind.duty],
            env={**os.environ, "PYTHONPATH": path, "PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=self._group.id,
        )
        if is_patient:
            os.setpriority(os.PRIO_PROCESS, self.process.pid, _LOWEST_PRIORITY)
        self.kind, self.owner = kind, os.getpid()
        self.cpu_seconds = 0.0

    def ask(self, order: Order) -> tuple[Any, float]:
        assert self.process.stdin and self.process.stdout
        before = self.cpu_seconds
        try:
            pickle.dump(order, self.process.stdin)
            self.process.stdin.flush()
            reply: Reply = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            with suppress(psutil.Error):  # its times can be read until it is waited for
                self.cpu_seconds = max(before, sum(psutil.Process(self.process.pid).cpu_times()))
            status = self.process.wait()
            self._group.end()
            raise WorkerError(status, self.cpu_seconds - before) from None
        self.cpu_seconds = reply.cpu_seconds
        return reply.result, self.cpu_seconds - before

    @property
    def is_swollen(self) -> bool:
        """Python seldom gives memory back, and the next program is to have all of its limit."""
        with suppress(psutil.Error):
            most = _MOST_IDLE_BYTES * (2 if self.kind != C else 1)
            return psutil.Process(self.process.pid).memory_info().rss > most
        return True

    def end(self) -> None:
        self._group.end()
        self.process.communicate()


class Workers:
    def __init__(self, *, is_patient: bool = False) -> None:
        self._is_patient = is_patient
        self._idle: list[_Worker] = []
        self._is_closed = False
        self._lock = threading.Lock()

    def warm_up(self, kind: Kind) -> None:
        """Start one, which then loads while files are read or compiled."""
        with self._lock:
            if not self._waiting(kind) and not self._is_closed:
                self._idle.append(_Worker(kind, self._is_patient))

    def ask(
        self, kind: Kind, order: Order, is_spent: Callable[[Any], bool] = lambda result: False
    ) -> tuple[Any, float]:
        """The answer, and the worker's CPU time since its last one. Raises `WorkerError`.

        A worker is not used again after an answer of which `is_spent` holds.
        """
        with self._lock:
            if worker := self._waiting(kind):
                self._idle.remove(worker)
        worker = worker or _Worker(kind, self._is_patient)
        with (check := cancellation.current()).killing(worker.process.kill):
            result, cpu_seconds = worker.ask(order)
        is_fit = not (check.is_cancelled or is_spent(result) or worker.is_swollen)
        with self._lock:
            if is_kept := is_fit and not self._is_closed:
                self._idle.append(worker)
        if not is_kept:
            worker.end()
        if isinstance(result, Exception):
            raise result
        return result, cpu_seconds

    @property
    def cpu_seconds(self) -> float:
        """Of those that are waiting."""
        return sum(worker.cpu_seconds for worker in self._own())

    def close(self) -> None:
        with self._lock:
            self._is_closed, ending, self._idle = True, self._own(), []
        for worker in ending:
            worker.end()

    def _waiting(self, kind: Kind) -> _Worker | None:
        self._idle = [each for each in self._own() if each.process.poll() is None]
        return next((each for each in reversed(self._idle) if each.kind == kind), None)

    def _own(self) -> list[_Worker]:
        """A forked process inherits the list, but the workers on it are not its own."""
        return [each for each in self._idle if each.owner == os.getpid()]
