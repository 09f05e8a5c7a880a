"""Which files a project's .gitignore files leave out."""

import os
from collections.abc import Callable, Container
from contextlib import suppress
from functools import cache, cached_property, lru_cache

from rave.check import project
from rave.core.errors import RaveError
from rave.core.overlay import DISK, Overlay

_Spec = Callable[[str], bool | None]
"""Whether a path is ignored, if the file says."""


class Ignored:
    def __init__(
        self, top: str, overlay: Overlay = DISK, obeyed: Container[str] | None = None
    ) -> None:
        """For a search of the folder `top`, which is searched even if it is ignored itself."""
        self._overlay, self._obeyed = overlay, obeyed
        self._repository = project.repository_of(top)
        self._root = str(self._repository or project.root_of(top) or top)
        self._specs: dict[str, list[tuple[str, _Spec]]] = {}
        if top != self._root and self._matches(top):
            self._root, self._specs = top, {}

    def __contains__(self, path: str) -> bool:
        """As in git, what is tracked is never ignored."""
        return self._matches(path) and path not in self._tracked

    def _matches(self, path: str) -> bool:
        for folder, spec in self._in_force(os.path.dirname(path)):
            name = path[len(folder) :].lstrip(os.sep) + "/" * self._overlay.is_folder(path)
            if (decision := spec(name)) is not None:
                return decision
        return False

    def _in_force(self, folder: str) -> list[tuple[str, _Spec]]:
        """The nearest first."""
        if folder not in self._specs:
            parent = os.path.dirname(folder)
            above = [] if folder in (self._root, parent) else self._in_force(parent)
            path = os.path.join(folder, ".gitignore")
            is_obeyed = self._obeyed is None or path in self._obeyed
            own = _read(path, self._overlay) if is_obeyed else None
            self._specs[folder] = [(folder, own), *above] if own else above
        return self._specs[folder]

    @cached_property
    def _tracked(self) -> set[str]:
        """With their folders."""
        from rave.check.discover import git

        paths: set[str] = set()
        with suppress(RaveError):  # without git, the patterns alone decide
            for path in git.tracked(self._repository) if self._repository else ():
                while path not in paths:
                    paths.add(path)
                    path = os.path.dirname(path)
        return paths


def _read(path: str, overlay: Overlay) -> _Spec | None:
    """Like git, it follows no link."""
    is_readable = path in overlay or (os.access(path, os.R_OK) and not os.path.islink(path))
    if not (is_readable and overlay.is_file(path)):
        return None
    return _spec(overlay.read(path))


@lru_cache(256)
def _spec(content: bytes) -> _Spec:
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    patterns: list[GitIgnoreSpecPattern] = []
    for line in content.decode("utf-8-sig", "surrogateescape").splitlines():
        with suppress(ValueError):  # git passes over a malformed pattern too
            patterns.append(GitIgnoreSpecPattern(line))
    spec = GitIgnoreSpec(patterns, backend="simple")
    return cache(lambda name: spec.check_file(name).include)
