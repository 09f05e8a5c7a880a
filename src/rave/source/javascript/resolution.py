"""Which file an import means, by Node's rules, `tsconfig.json` and the packages of a workspace."""

import functools
import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from rave.source.javascript import SUFFIXES

_SPECIFIER = re.compile(r"""\b(?:from|import|require)\s*+\(?\s*+["'`]([^"'`\n]+)["'`]""")
_COMPILED = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_OUTPUT_FOLDER = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm|cjs|src)/)?")
_SETTINGS = re.compile(r"(?:package|[jt]sconfig(?:\..+)?)\.json")
_UNREADABLE: dict[str, Any] = {}
_MAX_EXTENDS = 10
_MAX_SETTINGS_BYTES = 200_000


def specifiers(text: str) -> list[str]:
    """What it imports, and perhaps what a comment shows being imported."""
    return sorted(set(_SPECIFIER.findall(text)))


def is_settings(path: str) -> bool:
    """Whether it can change what the imports in its folder mean."""
    return bool(_SETTINGS.fullmatch(os.path.basename(path)))


def package_of(specifier: str) -> str:
    parts = specifier.removeprefix("node:").split("/")
    return "/".join(parts[: 2 if specifier.startswith("@") else 1])


class Resolver:
    def __init__(self, paths: Collection[str], read: Callable[[str], str]) -> None:
        """`read` gives an empty text for a file that is missing or may not be read."""
        self._paths, self._read = frozenset(paths), functools.cache(read)
        self._located = functools.cache(self._locate)

    def resolve(self, specifier: str, importer: str) -> str | None:
        return self._located(specifier, os.path.dirname(importer))

    def package_at(self, folder: str) -> dict[str, Any]:
        return _parsed(self._read(os.path.join(folder, "package.json")))

    def home_of(self, path: str) -> str | None:
        """The folder of the package that a file belongs to."""
        return next(filter(self.package_at, _upwards(os.path.dirname(path))), None)

    def unreadable(self) -> dict[str, str]:
        """The settings that are no JSON, each with the first file that they are for."""
        folders = {
            folder: path
            for path in sorted(self._paths, reverse=True)
            for folder in _upwards(os.path.dirname(path))
        }
        return {
            settings: path
            for folder, path in folders.items()
            for name in ("package.json", "tsconfig.json", "jsconfig.json")
            if (text := self._read(settings := os.path.join(folder, name))).strip()
            and _parsed(text) is _UNREADABLE
        }

    def entry_points(self, home: str) -> set[str]:
        """The files that the package offers to its users."""
        exports = self.package_at(home).get("exports")
        subpaths = [key for key in exports if key[:1] == "."] if isinstance(exports, dict) else []
        return set(filter(None, (self._in_package(home, each) for each in (".", *subpaths))))

    def _locate(self, specifier: str, folder: str) -> str | None:
        if specifier.startswith((".", "/")):
            return self._file(os.path.join(folder, specifier))
        if specifier.startswith("#") and (home := self.home_of(os.path.join(folder, "_"))):
            targets = _mapped(self.package_at(home).get("imports"), specifier)
            return self._first(os.path.join(home, each) for each in targets)
        if found := self._first(self._by_settings(specifier, folder)):
            return found
        if home := self._workspace.get(name := package_of(specifier)):
            return self._in_package(home, "." + specifier.removeprefix(name))
        return None

    def _by_settings(self, specifier: str, folder: str) -> Iterator[str]:
        names = ("tsconfig.json", "jsconfig.json")
        files = (os.path.join(each, name) for each in _upwards(folder) for name in names)
        chain = list(self._extended(next(filter(self._read, files), ""), 0))
        options = [(os.path.dirname(path), self._options(path)) for path in chain]
        bases = [os.path.join(at, str(own["baseUrl"])) for at, own in options if "baseUrl" in own]
        for at, own in options:
            for target in _mapped(own.get("paths"), specifier):
                yield os.path.join(bases[0] if bases else at, target)
        yield from (os.path.join(base, specifier) for base in bases[:1])
        if specifier[:2] in ("@/", "~/") and (home := self.home_of(os.path.join(folder, "_"))):
            yield from (os.path.join(home, inner, specifier[2:]) for inner in ("src", ""))

    def _options(self, path: str) -> dict[str, Any]:
        options = _parsed(self._read(path)).get("compilerOptions")
        return options if isinstance(options, dict) else {}

    def _extended(self, path: str, depth: int) -> Iterator[str]:
        """It, and the settings that it extends."""
        if path and depth < _MAX_EXTENDS:
            yield path
            for name in _strings(_parsed(self._read(path)).get("extends"))[::-1][:2]:
                base = os.path.normpath(os.path.join(os.path.dirname(path), name))
                yield from self._extended(base.removesuffix(".json") + ".json", depth + 1)

    @functools.cached_property
    def _workspace(self) -> dict[str, str]:
        """The folders of the project's own packages, by name."""
        folders = {each for path in self._paths for each in _upwards(os.path.dirname(path))}
        names = ((self.package_at(folder).get("name"), folder) for folder in sorted(folders))
        return {name: folder for name, folder in names if isinstance(name, str)}

    def _in_package(self, home: str, subpath: str) -> str | None:
        package = self.package_at(home)
        exports = package.get("exports")
        has_subpaths = isinstance(exports, dict) and any(key[:1] == "." for key in exports)
        targets = _mapped(exports if has_subpaths else {".": exports}, subpath)
        if subpath == ".":
            targets += [*_strings([package.get("main"), package.get("module")]), "index"]
        targets += [subpath]
        # What it names is mostly built from a file of the same name.
        sources = [os.path.join("src", _OUTPUT_FOLDER.sub("", each)) for each in targets]
        plain = [_OUTPUT_FOLDER.sub("", each) for each in targets]
        return self._first(os.path.join(home, each) for each in (*targets, *sources, *plain))

    def _first(self, candidates: Iterator[str]) -> str | None:
        return next(filter(None, map(self._file, candidates)), None)

    def _file(self, path: str) -> str | None:
        if (path := os.path.normpath(path)) in self._paths:
            return path
        stems = (_COMPILED.sub("", path), os.path.join(path, "index"))
        return next((s + e for s in stems for e in SUFFIXES if s + e in self._paths), None)


@functools.lru_cache(maxsize=1024)
def _parsed(text: str) -> dict[str, Any]:
    """Settings that cannot be read leave imports unresolved, and so of unknown origin."""
    try:
        settings = _loaded(text) if 0 < len(text) <= _MAX_SETTINGS_BYTES else None
    except (ValueError, RecursionError):
        return _UNREADABLE
    return settings if isinstance(settings, dict) else _UNREADABLE


def _loaded(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        import json5  # for comments and trailing commas. It is a thousand times slower.

        return json5.loads(text)


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while (above := os.path.dirname(folder)) != folder:
        yield (folder := above)


def _strings(value: object) -> list[str]:
    """In a text, a list, or a table of conditions."""
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [text for each in inner for text in _strings(each)]
    return [value] if isinstance(value, str) else []


def _mapped(table: object, specifier: str) -> list[str]:
    """By a table of patterns, each of which may have one star. The longest start counts first."""
    found = []
    for pattern in sorted(table, key=len, reverse=True) if isinstance(table, dict) else ():
        assert isinstance(table, dict)
        start, star, end = pattern.partition("*")
        if (
            specifier.startswith(start) and specifier.endswith(end)
            if star
            else specifier == pattern
        ):
            inner = specifier[len(start) : len(specifier) - len(end)]
            found += [target.replace("*", inner) for target in _strings(table[pattern])]
    return found
