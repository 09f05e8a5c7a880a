"""Which files import which, from their text: enough to choose the files to analyse."""

import functools
import itertools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

from rave.check.files import Files
from rave.check.outline import Outline
from rave.core.boundary import is_under
from rave.source.javascript import resolution

_IMPORT = re.compile(
    r"^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]*(\([^)]*|(?:\\\n|[^\n;#])*)",
    re.MULTILINE,
)
_BY_NAME = re.compile(
    r"""(?:(?:import_module|__import__|include|from_object)\(|_MODULE["'],)\s*["']([\w.]+)"""
)
_SEARCH_PATH = re.compile(r"sys\.path\b.*|addsitedir\(.*")
_FOLDERS = re.compile(r"""["'](?:\./)?(\w[\w/-]*)["']""")
_NAME = re.compile(r"(?:^|[,(])[\s\\]*([\w.]+)", re.MULTILINE)


class Imports:
    def __init__(self, language: str, paths: Collection[str], root: str, files: Files) -> None:
        """Among `paths`, which lie under `root`."""
        self.paths, self._known, self._root, self._files = paths, frozenset(paths), root, files
        self._imported = functools.cache(
            self._by_python if language == "python" else self._by_javascript
        )

    def with_imports(self, paths: Iterable[str]) -> list[str]:
        """`paths`, and what they import, however indirectly."""
        return _closure(paths, self._imported)

    def with_importers(self, paths: Iterable[str]) -> list[str]:
        """`paths`, and what imports them, however indirectly."""
        return _closure(paths, lambda path: self._importers.get(path, ()))

    def is_tied(self, path: str) -> bool:
        return bool(self._imported(path)) or path in self._importers

    def application_of(self, paths: Collection[str]) -> list[str]:
        """The files of the smallest folder that holds `paths`, and that no import crosses."""
        folder = os.path.commonpath([os.path.dirname(path) for path in paths])
        while len(inside := [p for p in self.paths if is_under(p, [folder])]) < len(self._known):
            tied = {*self.with_imports(inside), *self.with_importers(inside)}
            if len(tied) == len(inside):
                break
            folder = os.path.commonpath([folder, *map(os.path.dirname, tied)])
        return inside

    @functools.cached_property
    def _importers(self) -> Mapping[str, list[str]]:
        importers = defaultdict(list)
        for path in self.paths:
            for imported in self._imported(path):
                importers[imported].append(path)
        return importers

    @functools.cached_property
    def _resolver(self) -> resolution.Resolver:
        return resolution.Resolver(self.paths, lambda path: self._files[path].text)

    def _by_javascript(self, path: str) -> list[str]:
        specifiers = self._files[path].derived(_specifiers)
        return sorted(set(filter(None, (self._resolver.resolve(s, path) for s in specifiers))))

    def _by_python(self, path: str) -> list[str]:
        candidates = self._files[path].derived(_candidates, path, self._root)
        found = self._known.intersection(candidates)
        return sorted(found.union(*(self._known.intersection(candidates[each]) for each in found)))


def _specifiers(outline: Outline) -> list[str]:
    return resolution.specifiers(outline.text)


def _candidates(outline: Outline, path: str, root: str) -> dict[str, list[str]]:
    """The files that it would import if they were there, each with the packages around it."""
    text, parents = outline.text, list(map(str, Path(path).parents))
    tops = [*(each for each in parents if is_under(each, [root])), os.path.join(root, "src")]
    added = [name for line in _SEARCH_PATH.findall(text) for name in _FOLDERS.findall(line)]
    tops += [os.path.normpath(os.path.join(top, name)) for name in added for top in tops]
    by_name = [("", "", name) for name in _BY_NAME.findall(text)]
    found = {}
    for dots, package, listed in {*_IMPORT.findall(text), *by_name}:
        folders = parents[len(dots) - 1 : len(dots)] if dots else tops
        for name in (package, *(f"{package}.{each}" for each in _NAME.findall(listed))):
            parts = list(filter(None, name.split(".")))
            for folder in folders if name or dots else ():
                stems = list(itertools.accumulate([folder, *parts], "{}/{}".format))
                around = [f"{stem}/__init__.py" for stem in stems[1:-1]]
                found[f"{stems[-1]}.py"] = found[f"{stems[-1]}/__init__.py"] = around
    return found


def _closure(start: Iterable[str], following: Callable[[str], Iterable[str]]) -> list[str]:
    found = list(dict.fromkeys(start))
    seen = set(found)
    for path in found:  # grows as modules are found
        new = [each for each in following(path) if each not in seen]
        seen.update(new)
        found += new
    return found
