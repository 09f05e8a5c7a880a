"""The processes in which the C engine runs, each under a limit on memory.

They stay for the next check, since starting one takes longer than most programs do.
"""

import atexit
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from rave.c.frontend.compile import Unit
from rave.check.outcome import Verified
from rave.core.errors import RaveError
from rave.core.verdict import Verdict
from rave.tools.process import Ending, ProcessGroup


@dataclass(frozen=True)
class Request:
    units: Sequence[Unit]
    """The program's own file comes first."""
    timeout: float
    granted: float
    """Less than the timeout if the budget has no more."""
    esbmc: str | None
    entry_points: Sequence[str] = ()
    preconditions: Sequence[str] = ()
    changed: Mapping[str, Set[int]] | None = None


@dataclass(frozen=True)
class Reply:
    result: Verified | RaveError
    cpu_seconds: float
    """All that the worker and its children have used since it started."""


class WorkerError(Exception):
    def __init__(self, status: int) -> None:
        endings: dict[int, Ending] = {
            signal.SIGXCPU: Ending.CPU_LIMIT,
            signal.SIGKILL: Ending.KILLED,
        }
        self.ending = endings.get(-status, Ending.CRASHED)


class _Worker:
    def __init__(self) -> None:
        # With -P and this path it finds the same packages, and none in the folder being checked.
        path = os.pathsep.join(folder for folder in sys.path if os.path.isabs(folder))
        self._group = ProcessGroup()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "rave.check.run.worker"],
            env={**os.environ, "PYTHONPATH": path, "PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=self._group.id,
        )
        self.owner = os.getpid()
        self.cpu_seconds = 0.0

    def ask(self, request: Request) -> Reply:
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            reply: Reply = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = self.process.wait()
            self._group.end()
            raise WorkerError(status) from None
        self.cpu_seconds = reply.cpu_seconds
        return reply

    def end(self) -> None:
        self._group.end()
        self.process.communicate()


_idle: list[_Worker] = []
_busy: set[_Worker] = set()
_lock = threading.Lock()


def warm_up() -> None:
    """Start one, which then loads while the compiler runs."""
    with _lock:
        if not _idle:
            _idle.append(_Worker())


def ask(request: Request, stop: threading.Event) -> Verified:
    with _lock:
        _idle[:] = [
            each for each in _idle if each.owner == os.getpid() and each.process.poll() is None
        ]
        worker = _idle.pop() if _idle else _Worker()
        _busy.add(worker)
    try:
        if stop.is_set():
            worker.process.kill()
        result = worker.ask(request).result
    finally:
        _busy.discard(worker)
    if isinstance(result, Verified) and result.report.verdict is Verdict.OUT_OF_MEMORY:
        worker.end()
    else:
        _idle.append(worker)
    if isinstance(result, RaveError):
        raise result
    return result


def kill_busy() -> None:
    for worker in tuple(_busy):
        worker.process.kill()


def all_cpu_seconds() -> float:
    """Of this process, its finished children, and the workers that are waiting."""
    own = resource.getrusage(resource.RUSAGE_SELF), resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(each.ru_utime + each.ru_stime for each in own) + sum(w.cpu_seconds for w in _idle)


@atexit.register
def _end_all() -> None:
    for worker in _idle:
        if worker.owner == os.getpid():
            worker.end()
