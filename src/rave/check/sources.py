"""Find the files to check, and read them."""

import fnmatch
import functools
import importlib.util
import os
import stat
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rave.check.discover.gitignore import Ignored
from rave.check.discover.languages import other_language_of
from rave.core.detector import Source

MAX_FILE_BYTES = 2 * 2**20
_LANGUAGES = {".c": "c", ".h": "c", ".py": "python", ".ipynb": "python"}
_NOT_SOURCE = {"node_modules", "__pycache__", "CMakeFiles"}
_EDITORS_OWN = (".#", "._")  # Emacs's locks, and the resource forks of macOS


class UnreadableError(Exception):
    """The message says why a file cannot be analysed."""


def language_of(path: str) -> str:
    return _LANGUAGES.get(os.path.splitext(path)[1].lower(), "")


def find(
    paths: Iterable[str | Path], exclude: Sequence[str], skipped: Counter[str] | None = None
) -> list[str]:
    """Absolute paths, each file once. A file that is named is taken whatever it is.

    `skipped` counts the source files that are passed over, by language or by cause.
    """
    search = _Search(exclude, Counter() if skipped is None else skipped)
    return [file for path in map(os.path.abspath, paths) for file in search.walk(path, path)]


class _Search:
    def __init__(self, exclude: Sequence[str], skipped: Counter[str]) -> None:
        self._exclude, self._skipped = [glob.rstrip("/") for glob in exclude], skipped
        self._seen: set[str] = set()
        self._ignored = functools.cache(Ignored)

    def walk(self, path: str, top: str) -> Iterator[str]:
        if (real := os.path.realpath(path)) in self._seen:  # which also ends a loop of links
            return
        self._seen.add(real)
        try:
            names = sorted(os.listdir(path)) if os.path.isdir(path) else None
        except OSError:
            names = None  # reading it will say why
        if names is None:
            yield path
            return
        for entry in sorted((os.path.join(path, name) for name in names), key=os.path.islink):
            if self._is_wanted(entry, top):
                yield from self.walk(entry, top)

    def _is_wanted(self, entry: str, top: str) -> bool:
        name, other = os.path.basename(entry), ""
        if os.path.isdir(entry):
            is_environment = os.path.exists(os.path.join(entry, "pyvenv.cfg"))
            if name.startswith(".") or name in _NOT_SOURCE or is_environment:
                return False
        elif name.startswith(_EDITORS_OWN) or not (
            language_of(name) or (other := other_language_of(name))
        ):
            return False
        if self._is_excluded(entry, top) or entry in self._ignored(top):
            return False
        if cause := other or "dangling link" * _is_dangling(entry):
            self._skipped[cause] += 1
        return not cause

    def _is_excluded(self, entry: str, top: str) -> bool:
        if not self._exclude:
            return False
        spellings = (os.path.basename(entry), os.path.relpath(entry, top), os.path.relpath(entry))
        return any(fnmatch.fnmatch(text, glob) for text in spellings for glob in self._exclude)


def _is_dangling(path: str) -> bool:
    try:
        os.stat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False


def read(path: str) -> Source:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            os.listdir(path)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("it is not a regular file")
        if not (language := language_of(path)):
            raise UnreadableError("it is neither C (.c, .h) nor Python (.py, .ipynb)")
        if status.st_size > MAX_FILE_BYTES:
            raise UnreadableError("it is larger than the limit of 2 MiB")
        content = Path(path).read_bytes()
    except OSError as error:
        raise UnreadableError(error.strerror) from error
    if b"\0" in content:
        raise UnreadableError("it is binary, or UTF-16; save it as UTF-8 text")
    if language == "c":
        text = content.decode("utf-8-sig", "replace")
        return Source(path, language, text.replace("\r\n", "\n").replace("\r", "\n"))
    return Source(path, language, _python_text(path, content))


def _python_text(path: str, content: bytes) -> str:
    from rave.python.resolve import notebook, syntax  # not for a check of C alone

    try:
        text = importlib.util.decode_source(content)
        return notebook.code_of(text) if path.lower().endswith(".ipynb") else text
    except syntax.ParseError as error:
        raise UnreadableError(str(error)) from error
    except (SyntaxError, ValueError, LookupError) as error:
        raise UnreadableError("it is not UTF-8, and has no coding comment that fits") from error
