"""The processes in which the engines run. `serving.py` is their side of the pipe.

They stay for the next check, since starting one takes longer than most programs do.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

from rave.check.run.serving import OUT_OF_MEMORY, Order, Reply, own_cpu_seconds
from rave.tools.process import Ending, ProcessGroup

C = "rave.check.run.worker"
PYTHON = "rave.check.run.python_worker"
"""The kinds of worker, by the module that each runs. Neither loads the other's engine."""
KILLED = "the engine was killed from outside"
_MOST_IDLE_BYTES = 300 * 10**6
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
    def __init__(self, kind: str) -> None:
        # With -P and this path it finds the same packages, and none in the folder being checked.
        path = os.pathsep.join(folder for folder in sys.path if os.path.isabs(folder))
        self._group = ProcessGroup()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", kind],
            env={**os.environ, "PYTHONPATH": path, "PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=self._group.id,
        )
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
            return psutil.Process(self.process.pid).memory_info().rss > _MOST_IDLE_BYTES
        return True

    def end(self) -> None:
        self._group.end()
        self.process.communicate()


_idle: list[_Worker] = []
_busy: set[_Worker] = set()
_lock = threading.Lock()


def warm_up(kind: str) -> None:
    """Start one, which then loads while files are read or compiled."""
    with _lock:
        if not _waiting(kind):
            _idle.append(_Worker(kind))


def ask(
    kind: str,
    order: Order,
    stop: threading.Event,
    is_spent: Callable[[Any], bool] = lambda result: False,
) -> tuple[Any, float]:
    """The answer, and the worker's CPU time since its last one. Raises `WorkerError`.

    A worker is not used again after an answer of which `is_spent` holds.
    """
    with _lock:
        if worker := _waiting(kind):
            _idle.remove(worker)
        worker = worker or _Worker(kind)
        _busy.add(worker)
    try:
        if stop.is_set():
            worker.process.kill()
        result, cpu_seconds = worker.ask(order)
    finally:
        _busy.discard(worker)
    if is_spent(result) or worker.is_swollen:
        worker.end()
    else:
        with _lock:
            _idle.append(worker)
    if isinstance(result, Exception):
        raise result
    return result, cpu_seconds


def _waiting(kind: str) -> _Worker | None:
    _idle[:] = [each for each in _own() if each.process.poll() is None]
    return next((each for each in reversed(_idle) if each.kind == kind), None)


def _own() -> list[_Worker]:
    """A forked process inherits the list, but the workers on it are not its own."""
    return [each for each in _idle if each.owner == os.getpid()]


def kill_busy() -> None:
    for worker in tuple(_busy):
        worker.process.kill()


def all_cpu_seconds() -> float:
    """Of this process, its finished children, and the workers that are waiting."""
    return own_cpu_seconds() + sum(worker.cpu_seconds for worker in _own())


@atexit.register
def _end_all() -> None:
    for worker in _own():
        worker.end()
