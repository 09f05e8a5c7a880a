"""All that the checker does in a way that only Linux has, each with its way for other systems."""

import ctypes
import os
import re
import resource
import signal
import sys
import threading
import time
from pathlib import Path

import psutil

IS_LINUX = sys.platform == "linux"
_PR_SET_PDEATHSIG = 1
_CLOCK_OF_THE_LIMIT = -8
"""Linux's CPUCLOCK_PROF. It counts ticks, and so drifts away from `process_time` in a long life."""
_SECONDS_BETWEEN_LOOKS = 0.2
_LAST_BYTES = 8 * 2**20
_prctl = ctypes.CDLL(None).prctl if IS_LINUX else None


def can_limit_others() -> bool:
    """Whether `limit_cpu` works on a process that has already started."""
    return IS_LINUX


def can_fork() -> bool:
    """Whether a copy of a process with threads may go on without starting a program."""
    return IS_LINUX


def limit_cpu(pid: int, seconds: int) -> None:
    """Of a child, or of this process if `pid` is 0. It also leaves no core dump."""
    for kind, limits in (
        (resource.RLIMIT_CPU, (seconds, seconds + 1)),
        (resource.RLIMIT_CORE, (0, 0)),
    ):
        if pid:
            resource.prlimit(pid, kind, limits)
        else:
            resource.setrlimit(kind, limits)


def lower_limit(kind: int, limit: int) -> None:
    """Set a soft limit of this process, as far as its hard one allows."""
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard), hard))


def limit_memory(kind: int, most_bytes: int, status: int) -> None:
    """Of this process. macOS does not enforce the limit, so there it exits with `status`."""
    if IS_LINUX:
        lower_limit(kind, most_bytes)
        return

    def watch() -> None:
        while psutil.Process().memory_info().rss <= most_bytes:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(status)

    threading.Thread(target=watch, daemon=True).start()


def has_reached_memory_limit() -> bool:
    """Whether an allocation may have failed for the limit on this process's address space."""
    if not IS_LINUX:
        return False
    peak = re.search(rb"VmPeak:\s*(\d+) kB", Path("/proc/self/status").read_bytes())
    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    return peak is not None and int(peak[1]) * 1024 > limit - _LAST_BYTES


def cpu_seconds_against_limit() -> float:
    return time.clock_gettime(_CLOCK_OF_THE_LIMIT) if IS_LINUX else time.process_time()


def peak_mib(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss // (2**10 if IS_LINUX else 2**20)


def die_with_parent() -> None:
    """End this process when its parent ends. Elsewhere, `ProcessGroup` alone sees to that."""
    if _prctl and IS_LINUX:
        _prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
