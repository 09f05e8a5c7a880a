"""Run one process under CPU and memory limits, and leave nothing of it behind."""

import contextlib
import os
import resource
import select
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

import psutil

from rave.tools import cancellation, system

MIB = 2**20
MAX_OUTPUT_BYTES = 8 * MIB
_POLL_SECONDS = 0.2
_MOST_IDLE_POLLS = 10
_OUTSIDE_SIGNALS = {signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT}


@dataclass(frozen=True)
class Limits:
    cpu_seconds: int = 60
    memory_mib: int = 4096

    @property
    def wall_seconds(self) -> int:
        """A backstop for a stuck process, wide enough that a busy machine never reaches it."""
        return 30 * self.cpu_seconds + 120


class Ending(StrEnum):
    """Why a process ended, as opposed to what it said."""

    EXITED = "exited"
    CRASHED = "crashed"
    CPU_LIMIT = "cpu-limit"
    MEMORY_LIMIT = "memory-limit"
    WALL_LIMIT = "wall-limit"
    KILLED = "killed"
    BLOCKED = "blocked"
    """A brief command waited for input that may never come."""

    @property
    def repeatable(self) -> bool:
        """False when the machine, rather than the input, decided the ending."""
        return self not in (Ending.WALL_LIMIT, Ending.KILLED, Ending.BLOCKED)


@dataclass(frozen=True)
class Execution:
    ending: Ending
    status: int
    """The exit status, or minus the number of the fatal signal."""
    output: str
    """Standard output and standard error, interleaved."""
    cpu_seconds: float
    wall_seconds: float
    peak_mib: int


class ProcessGroup:
    """A process group whose members do not outlive this process, even after a `kill -9`.

    Its leader waits for the end of a pipe that only this process holds, and then kills the group.
    Linux's signal on a parent's death would miss grandchildren, and also comes when the thread
    that started the child ends.
    """

    def __init__(self) -> None:
        self._leader = subprocess.Popen(
            ["/bin/sh", "-c", "read -r line; kill -s KILL 0"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self.id = self._leader.pid

    def end(self) -> None:
        _kill_group(self.id)
        self._leader.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()


def execute(
    command: Sequence[str],
    limits: Limits,
    cwd: Path,
    environment: Mapping[str, str] | None = None,
    condense: Callable[[bytes], bytes] = bytes,
    *,
    brief: bool = False,
) -> Execution:
    """Run `command` to its end. `condense` sees whole lines of output as they arrive.

    A `brief` command is started without copying this process, which can take longer than the
    command does. It gets its limit a moment late.
    It is stopped if it sleeps for two seconds, which waiting for a core or a disk does not cause.
    """
    started = time.monotonic()
    parent, limits_later = os.getpid(), brief and system.can_limit_others()
    with (
        ProcessGroup() as group,
        subprocess.Popen(
            command,
            cwd=cwd,
            env={**os.environ, "TMPDIR": str(cwd), **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            process_group=group.id,
            preexec_fn=None if limits_later else lambda: _confine(limits, parent),
        ) as child,
    ):
        try:
            if limits_later:
                system.limit_cpu(child.pid, limits.cpu_seconds)
            with cancellation.current().killing(lambda: _kill_group(group.id)):
                output, stopped = _watch(child, limits, started, condense, brief)
        finally:
            _kill_group(group.id)
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
    cpu = usage.ru_utime + usage.ru_stime
    return Execution(
        ending=stopped or _ending(child.returncode, cpu, limits),
        status=child.returncode,
        output=output.decode(errors="replace"),
        cpu_seconds=round(cpu, 3),
        wall_seconds=round(time.monotonic() - started, 3),
        peak_mib=system.peak_mib(usage),
    )


def call(function: Callable[[], object], limits: Limits, cwd: Path) -> Execution:
    """Run a command's `main` in a copy of this process, which has imported it already.

    Ask `system.can_fork` first. The status is that of its `sys.exit`. Running out of memory is an
    error like any other.
    """
    started, parent = time.monotonic(), os.getpid()
    with tempfile.TemporaryFile() as printed:
        if (pid := os.fork()) == 0:
            try:
                os.setpgid(0, 0)
                _confine(limits, parent)
                room = psutil.Process().memory_info().vms + limits.memory_mib * MIB
                with contextlib.suppress(ValueError):  # a lower limit holds already
                    resource.setrlimit(resource.RLIMIT_AS, (room, room))
                signal.alarm(limits.wall_seconds)
                os.chdir(cwd)
                sys.stdout = sys.stderr = open(printed.fileno(), "w", buffering=1)  # noqa: SIM115
                function()
                os._exit(0)
            except SystemExit as end:
                os._exit(end.code if isinstance(end.code, int) else int(end.code is not None))
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(2)
        with cancellation.current().killing(lambda: _kill_group(pid)):
            _, ended, usage = os.wait4(pid, 0)
        printed.seek(0)
        output = printed.read(MAX_OUTPUT_BYTES).decode(errors="replace")
    status, cpu = os.waitstatus_to_exitcode(ended), usage.ru_utime + usage.ru_stime
    ending = Ending.WALL_LIMIT if status == -signal.SIGALRM else _ending(status, cpu, limits)
    wall = time.monotonic() - started
    return Execution(ending, status, output, round(cpu, 3), round(wall, 3), system.peak_mib(usage))


def _kill_group(group: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def _confine(limits: Limits, parent: int) -> None:
    system.limit_cpu(0, limits.cpu_seconds)
    system.die_with_parent()
    if os.getppid() != parent:
        os._exit(1)


def _watch(
    child: "subprocess.Popen[bytes]",
    limits: Limits,
    started: float,
    condense: Callable[[bytes], bytes],
    brief: bool,
) -> tuple[bytes, Ending | None]:
    """Collect output until the process ends or must be stopped.

    Memory is watched rather than capped with an rlimit, because a solver whose allocation
    fails dies in ways that cannot be told from a bug.
    """
    assert child.stdout
    pipe = child.stdout.fileno()
    process = psutil.Process(child.pid)
    kept, partial = bytearray(), b""
    stopped = None
    reading, idle_polls = True, 0
    next_check = started + _POLL_SECONDS
    while stopped is None:
        if reading and select.select([pipe], [], [], _POLL_SECONDS)[0]:
            chunk = os.read(pipe, MIB)
            reading, idle_polls = bool(chunk), 0
            lines, newline, partial = (partial + chunk).rpartition(b"\n")
            kept += condense(lines + newline)
            partial = partial[:MAX_OUTPUT_BYTES]
            if len(kept) > MAX_OUTPUT_BYTES:
                kept[MAX_OUTPUT_BYTES // 4 : -MAX_OUTPUT_BYTES // 2] = b"\n[output cut]\n"
        elif process.status() == psutil.STATUS_ZOMBIE:
            if not (reading and select.select([pipe], [], [], 0)[0]):
                break
        elif not reading:
            time.sleep(0.002)
        if (now := time.monotonic()) >= next_check:
            next_check = now + _POLL_SECONDS
            is_idle = process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
            idle_polls = idle_polls + 1 if brief and is_idle else 0
            if idle_polls >= _MOST_IDLE_POLLS:
                stopped = Ending.BLOCKED
            elif _resident_bytes(process) > limits.memory_mib * MIB:
                stopped = Ending.MEMORY_LIMIT
            elif now - started > limits.wall_seconds:
                stopped = Ending.WALL_LIMIT
    return bytes(kept) + partial, stopped


def _resident_bytes(process: psutil.Process) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            total += member.memory_info().rss
    return total


def _ending(status: int, cpu: float, limits: Limits) -> Ending:
    if status == -signal.SIGXCPU or (status < 0 and cpu >= limits.cpu_seconds):
        return Ending.CPU_LIMIT
    if status >= 0:
        return Ending.EXITED
    return Ending.KILLED if -status in _OUTSIDE_SIGNALS else Ending.CRASHED
