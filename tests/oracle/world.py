"""The hostile world: what can be wrong around a program, and how a run is put into it.

A setting is one such thing, written `what=how`:

    file=missing, empty, regular, folder or fifo
    stdin=empty, pipe, trickle (a pipe that gives a byte at a time), folder or closed
    stdout=file, pipe, folder, full or closed
    read=EIO       that system call fails, always
    read@2=EIO     it fails from its second use on
    write=short    it moves one byte at a time
"""

import contextlib
import errno
import os
import select
import signal
import subprocess
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from oracle.program import FailedCall, Input

FAILURES = Path(__file__).with_name("failures.c")
"""A program must be linked with this."""
SECONDS = 10
CONTENT = "12 words\nand more\n"
KINDS = {
    "file": ("missing", "empty", "regular", "folder", "fifo"),
    "stdin": ("empty", "pipe", "trickle", "folder", "closed"),
    "stdout": ("file", "pipe", "folder", "full", "closed"),
}


class SystemCall(NamedTuple):
    number: int
    """On x86-64."""
    errors: str
    """Those of its manual page that the world can bring about, whatever the arguments are."""


_LOOKUP = "EACCES ELOOP ENOENT ENOMEM"
_CHANGE = f"{_LOOKUP} EPERM EROFS"
_DESCRIPTOR = "EMFILE ENFILE"
SYSTEM_CALLS = {
    "read": SystemCall(0, "EINTR EIO"),
    "write": SystemCall(1, "EDQUOT EINTR EIO ENOSPC short"),
    "close": SystemCall(3, "EINTR EIO"),
    "poll": SystemCall(7, "EINTR ENOMEM"),
    "mmap": SystemCall(9, "ENOMEM"),
    "pread": SystemCall(17, "EINTR EIO"),
    "pwrite": SystemCall(18, "EDQUOT EIO ENOSPC short"),
    "access": SystemCall(21, f"{_LOOKUP} EIO"),
    "dup": SystemCall(32, "EMFILE"),
    "dup2": SystemCall(33, "EINTR"),
    "socket": SystemCall(41, f"{_DESCRIPTOR} EACCES EAFNOSUPPORT ENOBUFS ENOMEM"),
    "connect": SystemCall(42, "EADDRNOTAVAIL ECONNREFUSED EINTR ENETUNREACH EPERM ETIMEDOUT"),
    "accept": SystemCall(43, f"{_DESCRIPTOR} ECONNABORTED EINTR ENOBUFS ENOMEM EPERM EPROTO"),
    "send": SystemCall(44, "ECONNRESET EINTR ENOBUFS ENOMEM short"),
    "recv": SystemCall(45, "ECONNRESET EINTR ETIMEDOUT short"),
    "shutdown": SystemCall(48, "ENOTCONN"),
    "bind": SystemCall(49, "EADDRINUSE EADDRNOTAVAIL"),
    "listen": SystemCall(50, "EADDRINUSE"),
    "getsockname": SystemCall(51, "ENOBUFS"),
    "getpeername": SystemCall(52, "ENOBUFS ENOTCONN"),
    "fork": SystemCall(56, "EAGAIN ENOMEM"),
    "execve": SystemCall(59, f"{_LOOKUP} ENOEXEC ETXTBSY"),
    "wait": SystemCall(61, "ECHILD"),
    "flock": SystemCall(73, "EINTR ENOLCK"),
    "fsync": SystemCall(74, "EDQUOT EIO ENOSPC"),
    "getcwd": SystemCall(79, "ENOENT ENOMEM"),
    "chdir": SystemCall(80, f"{_LOOKUP} EIO"),
    "rename": SystemCall(82, f"{_CHANGE} EBUSY EDQUOT ENOSPC"),
    "mkdir": SystemCall(83, f"{_CHANGE} EDQUOT EMLINK ENOSPC"),
    "rmdir": SystemCall(84, f"{_CHANGE} EBUSY ENOTEMPTY"),
    "creat": SystemCall(85, f"{_CHANGE} {_DESCRIPTOR} EDQUOT ENOSPC ETXTBSY"),
    "unlink": SystemCall(87, f"{_CHANGE} EBUSY EIO"),
    "readlink": SystemCall(89, f"{_LOOKUP} EIO"),
    "chmod": SystemCall(90, f"{_CHANGE} EIO"),
    "fchmod": SystemCall(91, "EIO EPERM EROFS"),
    "chown": SystemCall(92, _CHANGE),
    "setuid": SystemCall(105, "EAGAIN EPERM"),
    "setgid": SystemCall(106, "EPERM"),
    "readdir": SystemCall(217, "EIO ENOENT"),
    "open": SystemCall(257, f"{_LOOKUP} {_DESCRIPTOR} EINTR EPERM"),
    "mkfifo": SystemCall(259, f"{_LOOKUP} EDQUOT ENOSPC EROFS"),
    "stat": SystemCall(262, "ENOMEM"),
    "select": SystemCall(270, "EINTR ENOMEM"),
    "pipe": SystemCall(293, _DESCRIPTOR),
    "getrandom": SystemCall(318, "EINTR ENOSYS"),
    "spawn": SystemCall(435, "EAGAIN ENOMEM"),
}


def settings(words: str) -> list[str]:
    """A word without `=` stands for every way in which that can be hostile."""
    found = []
    for word in words.split():
        if "=" in word:
            found.append(word)
        else:
            ways = KINDS.get(word) or SYSTEM_CALLS[word.partition("@")[0]].errors.split()
            found += [f"{word}={way}" for way in ways]
    return found


def changed(given: Input, setting: str, file: str) -> Input:
    """The input in that setting. `file` names the file that a `file=` is about."""
    match setting.split("="):
        case "file", kind:
            files = {name: text for name, text in given.files.items() if name != file}
            kinds = {name: each for name, each in given.kinds.items() if name != file}
            if kind != "missing":
                files[file] = "" if kind == "empty" else given.files.get(file, CONTENT)
            if kind in ("folder", "fifo"):
                kinds[file] = kind
            return replace(given, files=files, kinds=kinds)
        case "stdin", "empty":
            return replace(given, stdin="")
        case "stdin", "trickle":
            return replace(given, stdin_kind="pipe", failed_call=FailedCall("read", "short"))
        case "stdin", kind:
            return replace(given, stdin_kind=kind)
        case "stdout", kind:
            return replace(given, stdout_kind=kind)
        case call, error:
            name, _, first = call.partition("@")
            return replace(given, failed_call=FailedCall(name, error, int(first or 1)))
    raise ValueError(f"{setting} is no setting")


def stays_inside(path: str) -> bool:
    """Whether a file of this name would be in the folder of a run."""
    parts = Path(path).parts
    return bool(parts) and not Path(path).is_absolute() and ".." not in parts


def execute(
    binary: Path, given: Input, scratch: Path, environment: Mapping[str, str]
) -> tuple[int, str]:
    """Run it below the empty folder `scratch`, and give its status and its standard error.

    Raises ValueError for an input that no process can be given.
    """
    folder, stderr = scratch / "folder", scratch / "stderr"
    folder.mkdir()
    variables = {**given.environment, **environment, **_requests(given)}
    with contextlib.ExitStack() as stack:
        world = _World(stack)
        for name, content in given.files.items():
            if not stays_inside(name):
                raise ValueError(f"{name} is outside the scratch folder")
            path = folder / os.fsdecode(_bytes(name))
            world.make(path, given.kinds.get(name, "file"), content)
        process = subprocess.Popen(
            [binary, *map(_bytes, given.arguments)],
            stdin=world.stdin(scratch / "stdin", given.stdin_kind, given.stdin),
            stdout=world.stdout(scratch / "stdout", given.stdout_kind),
            stderr=world.open(stderr, os.O_WRONLY | os.O_CREAT),
            cwd=folder,
            env={_bytes(name): _bytes(value) for name, value in variables.items()},
            start_new_session=True,
        )
        status = world.wait(process)
    errors = stderr.read_text("latin-1")
    if errors.startswith("calls cannot be made to fail"):
        raise RuntimeError(errors)
    return status, errors


def _requests(given: Input) -> dict[str, str]:
    """What `failures.c` is to do."""
    kinds = enumerate((given.stdin_kind, given.stdout_kind))
    requests = {"ORACLE_CLOSED": "".join(str(at) for at, kind in kinds if kind == "closed")}
    if call := given.failed_call:
        error = 0 if call.error == "short" else getattr(errno, call.error)
        requests["ORACLE_FAILED_CALL"] = f"{SYSTEM_CALLS[call.name].number} {error} {call.first}"
    return requests


def _bytes(text: str) -> bytes:
    return text.encode("latin-1")


class _Feeder:
    """The other end of a FIFO. It gives the content once, and lets every `open` return."""

    def __init__(self, path: Path, content: bytes):
        self._path, self._rest = path, memoryview(content)
        self._writer: int | None = None

    def feed(self) -> None:
        if self._writer is None:
            self._writer = os.open(self._path, os.O_WRONLY | os.O_NONBLOCK)
        with contextlib.suppress(BlockingIOError):
            self._rest = self._rest[os.write(self._writer, self._rest) :]
        if not self._rest:
            self.close()

    def close(self) -> None:
        if self._writer is not None:
            os.close(self._writer)
            self._writer = None


class _World:
    """The files and streams of one run."""

    def __init__(self, stack: contextlib.ExitStack):
        self._stack = stack
        self._feeders: list[_Feeder] = []

    def open(self, path: Path | str, flags: int) -> int:
        return self._owned(os.open(path, flags, 0o600))

    def _owned(self, descriptor: int) -> int:
        self._stack.callback(os.close, descriptor)
        return descriptor

    def make(self, path: Path, kind: str, content: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        if kind == "file":
            path.write_bytes(_bytes(content))
        elif kind == "folder":
            path.mkdir(exist_ok=True)
        elif kind == "fifo":
            self._fifo(path, content)
        else:
            raise ValueError(f"{kind} is no kind of file")

    def _fifo(self, path: Path, content: str) -> int:
        """Gives a reading end, which keeps the content there until the program comes for it."""
        os.mkfifo(path)
        reader = self.open(path, os.O_RDONLY | os.O_NONBLOCK)
        os.set_blocking(reader, True)
        # By descriptor, since the program may remove or replace the name.
        feeder = _Feeder(Path(f"/proc/self/fd/{reader}"), _bytes(content))
        self._stack.callback(feeder.close)
        self._feeders.append(feeder)
        feeder.feed()
        return reader

    def stdin(self, path: Path, kind: str, content: str) -> int:
        if kind == "pipe":
            return self._fifo(path, content)
        self.make(path, "file" if kind == "closed" else kind, content)
        return self.open(path, os.O_RDONLY)

    def stdout(self, path: Path, kind: str) -> int:
        if kind == "pipe":
            _, writer = map(self._owned, os.pipe())
            return writer
        if kind == "folder":
            return self.open(path.parent, os.O_RDONLY)
        if kind == "file":
            return self.open(path, os.O_WRONLY | os.O_CREAT)
        device = {"full": "/dev/full", "null": os.devnull, "closed": os.devnull}[kind]
        return self.open(device, os.O_WRONLY)

    def wait(self, process: subprocess.Popen[bytes]) -> int:
        """Wait for it, for a limited time, and end whatever it started."""
        deadline = time.monotonic() + SECONDS
        try:
            ended = self._owned(os.pidfd_open(process.pid))
            pause = 0.001 if self._feeders else SECONDS
            while not select.select([ended], [], [], pause)[0] and time.monotonic() < deadline:
                for feeder in self._feeders:
                    feeder.feed()
        finally:
            os.killpg(process.pid, signal.SIGKILL)  # Nothing has reaped it, so the id is ours.
        return process.wait()
