"""Which Python files import which, from their text: enough to choose the files to analyse."""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path

from rave.core.boundary import is_under

_IMPORT = re.compile(
    r"^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]*(\([^)]*|(?:\\\n|[^\n;#])*)",
    re.MULTILINE,
)
_BY_NAME = re.compile(r"""(?:import_module|__import__|include|from_object)\(\s*["']([\w.]+)""")
_SEARCH_PATH = re.compile(r"sys\.path\b.*|addsitedir\(.*")
_FOLDERS = re.compile(r"""["'](?:\./)?(\w[\w/-]*)["']""")
_NAME = re.compile(r"(?:^|[,(])[\s\\]*([\w.]+)", re.MULTILINE)


class Imports:
    def __init__(self, paths: Collection[str], root: str, text: Callable[[str], str]) -> None:
        """Among `paths`, which lie under `root`. `text` gives a file's text."""
        self._paths, self._known, self._root, self._text = paths, set(paths), root, text
        self._imported = functools.cache(lambda path: sorted(set(self._find(path))))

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
        while len(inside := [p for p in self._paths if is_under(p, [folder])]) < len(self._known):
            tied = {*self.with_imports(inside), *self.with_importers(inside)}
            if len(tied) == len(inside):
                break
            folder = os.path.commonpath([folder, *map(os.path.dirname, tied)])
        return inside

    @functools.cached_property
    def _importers(self) -> Mapping[str, list[str]]:
        importers = defaultdict(list)
        for path in self._paths:
            for imported in self._imported(path):
                importers[imported].append(path)
        return importers

    def _find(self, path: str) -> Iterator[str]:
        text, parents = self._text(path), list(map(str, Path(path).parents))
        tops = [each for each in parents if is_under(each, [self._root])]
        tops.append(os.path.join(self._root, "src"))
        lines = _SEARCH_PATH.findall(text) if "sys.path" in text or "addsitedir" in text else ()
        added = [name for line in lines for name in _FOLDERS.findall(line)]
        tops += [os.path.normpath(os.path.join(top, name)) for name in added for top in tops]
        by_name = [("", "", name) for name in _BY_NAME.findall(text)]
        for dots, package, listed in (*_IMPORT.findall(text), *by_name):
            folders = parents[len(dots) - 1 : len(dots)] if dots else tops
            for name in (package, *(f"{package}.{each}" for each in _NAME.findall(listed))):
                for folder in folders if name or dots else ():
                    yield from self._modules(folder, list(filter(None, name.split("."))))

    def _modules(self, folder: str, parts: list[str]) -> list[str]:
        """With the packages around it, which are run too."""
        module = os.sep.join([folder, *parts])
        found = [each for each in (f"{module}.py", f"{module}/__init__.py") if each in self._known]
        around = (os.sep.join([folder, *parts[:n], "__init__.py"]) for n in range(1, len(parts)))
        return [*found, *filter(self._known.__contains__, around)] if found else []


def _closure(start: Iterable[str], following: Callable[[str], Iterable[str]]) -> list[str]:
    found = list(dict.fromkeys(start))
    seen = set(found)
    for path in found:  # grows as modules are found
        new = [each for each in following(path) if each not in seen]
        seen.update(new)
        found += new
    return found
