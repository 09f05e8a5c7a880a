"""Where the hooks of one user keep their sockets and their notes. No code is ever stored there."""

import hashlib
import os
import stat
import sys
import time
from contextlib import suppress

_SECONDS_TO_KEEP = 7 * 24 * 3600
_LONGEST_FOLDER = 70
"""A socket's whole path has to fit in about a hundred bytes."""


def folder() -> str:
    """Raises `OSError` if another user could read or replace what is in it."""
    given = (os.environ.get(name, "") for name in ("XDG_RUNTIME_DIR", "TMPDIR"))
    usable = (each for each in given if os.path.isdir(each) and len(each) < _LONGEST_FOLDER)
    path = os.path.join(os.path.abspath(next(usable, "/tmp")), f"rave-{os.geteuid()}")
    os.makedirs(path, 0o700, exist_ok=True)
    status = os.lstat(path)
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid() or status.st_mode & 0o077:
        raise OSError(f"{path} is open to other users. Remove it, or set TMPDIR to another folder")
    return path


def of_project(root: str, suffix: str) -> str:
    """Another installation or another cache has a server of its own."""
    installed = os.stat(__file__).st_mtime_ns
    return named(suffix, root, sys.executable, installed, os.environ.get("RAVE_CACHE"))


def remove_old_notes() -> None:
    for entry in os.scandir(folder()):
        with suppress(OSError):
            if time.time() - entry.stat().st_mtime > _SECONDS_TO_KEEP:
                os.unlink(entry)


def named(suffix: str, *parts: object) -> str:
    return os.path.join(folder(), hashlib.sha256(ascii(parts).encode()).hexdigest()[:16] + suffix)
