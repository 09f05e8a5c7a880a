"""Search folders for the files to check, and keep account of what is passed over."""

import fnmatch
import functools
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rave.check import project
from rave.check.discover.gitignore import Ignored
from rave.check.discover.languages import is_page, language_of, language_of_code, other_language_of
from rave.check.files import Files
from rave.check.outline import Outline
from rave.check.sources import MAX_FILE_BYTES
from rave.source.javascript import kinds, pages

LEADS_OUTSIDE = "link out of the project"
_WITHOUT_SOURCE = {".git", ".hg", ".svn", ".bzr", ".jj", "__pycache__"}
_CACHES = {
    *(".cache", ".ccls-cache", ".hypothesis", ".ipynb_checkpoints", ".mypy_cache", ".pytype"),
    *(".pytest_cache", ".ruff_cache", ".snakemake", ".terraform", "CMakeFiles"),
    *(".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache"),
}
_PACKAGES = {
    "node_modules",
    "bower_components",
    "site-packages",
    "__pypackages__",
    ".eggs",
    ".nox",
    ".pixi",
    ".tox",
}
_OF_AN_ENVIRONMENT = {"bin", "etc", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts"}
_VIDEO_SAMPLE_BYTES = 4096
_EDITORS_OWN = (".#", "._")  # Emacs's locks, and the resource forks of macOS


class Search:
    def __init__(self, paths: Iterable[str | Path], exclude: Sequence[str], files: Files) -> None:
        self._exclude, self._boundary, self._overlay = exclude, files.boundary, files.overlay
        self._files = files
        self._seen: set[str] = set()
        self._ignored = functools.cache(
            lambda top: Ignored(top, files.overlay, files.obeyed_ignores)
        )
        self.skipped: Counter[str] = Counter()
        """The source files that cannot be checked, by language or by cause."""
        self.passed_over: dict[str, str] = {}
        """The folders and source files that are left out on purpose, and why."""
        self.others: list[str] = []
        """The files that are no source, or only another name for one. They may be included."""
        tops = map(os.path.abspath, paths)
        self.found = [file for top in tops for file in self._walk(top, os.path.realpath(top), top)]
        """Absolute paths, each file once. A file that is named is taken whatever it is."""

    def _walk(self, path: str, real: str, top: str) -> Iterator[str]:
        if real in self._seen:  # which also ends a loop of links
            self.others += [path] * os.path.isfile(path)
            return
        self._seen.add(real)
        try:
            is_searched = self._overlay.is_folder(path) and self._boundary.allows(path)
            names = self._overlay.names(path) if is_searched else None
        except OSError:
            names = None  # reading it will say why
        if names is None:
            yield path
            return
        inside, really_inside = os.path.join(path, ""), os.path.join(real, "")
        for is_link, name in sorted((os.path.islink(inside + name), name) for name in names):
            if self._is_wanted(entry := inside + name, top, is_link):
                target = os.path.realpath(entry) if is_link else really_inside + name
                yield from self._walk(entry, target, top)

    def _is_wanted(self, entry: str, top: str, is_link: bool) -> bool:
        name, is_folder = os.path.basename(entry), self._overlay.is_folder(entry)
        if name in _WITHOUT_SOURCE or (name.startswith(_EDITORS_OWN) and not is_folder):
            return False
        is_dangling = is_link and _is_dangling(entry)
        leads_outside = is_link and not is_dangling and not self._boundary.allows(entry)
        # Only its name may be looked at, if it leads outside.
        known_as = os.path.join(os.devnull, name) if leads_outside else entry
        is_checked = is_folder or language_of(known_as)
        other = "" if is_checked else other_language_of(known_as)
        if not (is_checked or other):
            self.others += [entry] * (not leads_outside)
            if leads_outside or not (is_page(entry) and has_script(entry, self._files)):
                return False
        if why := self._why_left_out(entry, top, is_folder):
            self.passed_over[entry] = why
        elif cause := other or "dangling link" * is_dangling or LEADS_OUTSIDE * leads_outside:
            self.skipped[cause] += 1
        return not (why or cause)

    def _why_left_out(self, entry: str, top: str, is_folder: bool) -> str:
        if is_excluded(entry, top, self._exclude):
            return "excluded"
        if is_folder and (kind := kind_of_folder(entry, top)):
            return kind
        if entry in self._ignored(top):
            return "ignored by git"
        return "" if is_folder else kind_of_file(entry, top, self._files)


def has_script(page: str, files: Files) -> bool:
    return files[page].derived(_has_script)


def _has_script(outline: Outline) -> bool:
    return pages.has_script(outline.text)


def kind_of_file(path: str, top: str, files: Files) -> str:
    """Empty, unless a tool has made it."""
    if language_of_code(path) != "javascript" or not files.boundary.allows(path):
        return ""
    with suppress(OSError):
        if path.endswith(".js") and files.overlay.size(path) > MAX_FILE_BYTES:
            return "built bundle"
        if path.endswith((".ts", ".mts")) and _is_video(path, files):
            return "video"
    return files[path].derived(_kind_of_product, path, top)


def _kind_of_product(outline: Outline, path: str, top: str) -> str:
    return kinds.kind_of_product(path, outline.text, top)


def _is_video(path: str, files: Files) -> bool:
    if files[path].text or not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return kinds.is_video(file.read(_VIDEO_SAMPLE_BYTES))


def kind_of_folder(folder: str, top: str) -> str:
    """Empty, unless it holds what tools have put there."""
    parent, name = os.path.split(folder)
    if name in _CACHES or name in _WITHOUT_SOURCE:
        return "cache"
    # Its other files are searched, so that an empty pyvenv.cfg hides no application.
    has_environment = name in _OF_AN_ENVIRONMENT and os.path.exists(
        os.path.join(parent, "pyvenv.cfg")
    )
    is_conda = os.path.isfile(os.path.join(folder, "conda-meta", "history"))
    is_installed = name in _PACKAGES or (has_environment and parent != top) or is_conda
    return "installed packages" if is_installed else ""


def is_excluded(entry: str, top: str, globs: Sequence[str]) -> bool:
    if not globs:
        return False
    starts = (top, project.root_of(top) or top, os.curdir)
    spellings = (os.path.basename(entry), *(os.path.relpath(entry, start) for start in starts))
    return any(fnmatch.fnmatch(text, glob.rstrip("/")) for text in spellings for glob in globs)


def lies_in_excluded(path: str, top: str, globs: Sequence[str]) -> bool:
    """Whether a search of `top` would pass over it, or over a folder on the way to it."""
    way = (each for each in (Path(path), *Path(path).parents) if Path(top) in each.parents)
    return any(is_excluded(str(each), top, globs) for each in way)


def _is_dangling(path: str) -> bool:
    try:
        os.stat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False
