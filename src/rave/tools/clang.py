"""clang, from the `ziglang` wheel: which executable, which headers, which command line."""

import functools
import importlib.util
import json
import os
from collections.abc import Iterable
from pathlib import Path

from rave.core.boundary import is_under
from rave.core.errors import RaveError
from rave.tools.run import Tool

_HEADERS = (
    "include",
    "libc/include/x86-linux-gnu",
    "libc/include/generic-glibc",
    "libc/include/x86-linux-any",
    "libc/include/any-linux-any",
)
# Searched last, for other libraries' headers. They never replace one of the C library's.
_INSTALLED_HEADERS = ("/usr/local/include", "/usr/include/x86_64-linux-gnu", "/usr/include")
_TARGET = (
    *("-triple", "x86_64-unknown-linux-gnu", "-target-cpu", "x86-64", "-fgnuc-version=4.2.1"),
    *("-nostdsysteminc", "-nobuiltininc", "-D__GLIBC_MINOR__=36", "-fmath-errno"),
)


@functools.cache
def _package() -> Path:
    package = importlib.util.find_spec("ziglang")
    folder = Path(package.origin).parent if package and package.origin else None
    if folder is None or not os.access(folder / "zig", os.X_OK):
        raise RaveError(
            "The C compiler is missing or not executable. Install it with "
            "`pip install --force-reinstall ziglang`."
        )
    return Path(os.path.abspath(folder))


@functools.cache
def find() -> Tool:
    """The compiler proper, without its driver, set up for x86-64 Linux with glibc."""
    folder = _package()
    command = [str(folder / "zig"), "-cc1", *_TARGET]
    for headers in _standard_folders():
        command += ["-internal-isystem", headers]
    # The folder's name holds the version, which saves reading the package's long metadata.
    version = "+".join(sorted(each.stem for each in folder.parent.glob("ziglang-*.dist-info")))
    return Tool("clang", version.removeprefix("ziglang-"), version, tuple(command))


def installed_headers() -> list[str]:
    return [word for folder in _INSTALLED_HEADERS for word in ("-idirafter", folder)]


@functools.cache
def system_folders() -> tuple[str, ...]:
    """Where the C library's headers are, and then those of other installed libraries."""
    return (*_standard_folders(), *_INSTALLED_HEADERS)


@functools.cache
def is_standard(header: str) -> bool:
    """Whether it comes with the compiler or the C library."""
    return _found(header, _standard_folders()) is not None


def system_header(header: str) -> str | None:
    return _found(header, system_folders())


def _standard_folders() -> list[str]:
    return [str(_package() / "lib" / headers) for headers in _HEADERS]


def _found(header: str, folders: Iterable[str]) -> str | None:
    if os.path.isabs(header) or os.pardir in header.split(os.sep):
        return None
    return next(filter(os.path.isfile, (os.path.join(each, header) for each in folders)), None)


def seeing_only(paths: Iterable[str]) -> bytes:
    """A file for `-ivfsoverlay`, with which clang finds nothing outside these folders."""
    folders = set(filter(os.path.isdir, paths))
    roots = [
        {"type": "directory-remap", "name": path, "external-contents": path}
        for path in sorted(folders - {os.sep})  # clang crashes if it is given the root
        if not is_under(path, folders - {path})
    ]
    otherwise = "fallthrough" if os.sep in folders else "redirect-only"
    overlay = {"version": 0, "redirecting-with": otherwise, "roots": roots}
    return os.fsencode(json.dumps(overlay, ensure_ascii=False))
