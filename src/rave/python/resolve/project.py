"""The files of an application: which module an import means, and which file a template is."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from sys import stdlib_module_names

from rave.core.boundary import Boundary
from rave.python.resolve.module import Module

MAX_TEMPLATE_BYTES = 2 * 2**20
_TEMPLATE_FOLDERS = ("templates", "jinja2", "views")
_TEMPLATE_NAME = re.compile(r".*\.(html?|xhtml|xml|svg|txt|jinja2?|j2|tpl|tmpl)")
_CLASS = re.compile(r"\nclass (\w+)")
_CONSTRUCTION = re.compile(r" = (?:await )?(?:\w+\.)?([A-Z]\w+)\(")
_ATTRIBUTE = re.compile(r"""[.'"](\w+)(?:['"]\])?\Z""")
_MAX_NAME = 40
CLASSES = ""
"""Stands in for a path, in what rests on `Project.classes`."""
_TEST_FILE = re.compile(r"(test_.*|.*_tests?|tests?)\.py")
_TEST_CODE = re.compile(r"^\s*((async )?def test|(import|from) (pytest|unittest))", re.MULTILINE)


def common_folder(paths: Mapping[str, str]) -> str:
    return os.path.commonpath([os.path.dirname(path) for path in paths])


def is_test(path: str, text: str, root: str) -> bool:
    *folders, name = path[len(root) :].split(os.sep)
    if name == "conftest.py" or not {"tests", "test", "test_utils"}.isdisjoint(folders):
        return True
    if any(folder.startswith("test_") for folder in folders) and _TEST_CODE.search(text):
        return True
    return bool(_TEST_FILE.fullmatch(name) and _TEST_CODE.search(text))


class Project:
    def __init__(
        self, texts: Mapping[str, str], libraries: frozenset[str], boundary: Boundary
    ) -> None:
        """`libraries` are packages that have a model, which no stray file of that name replaces."""
        self.root = common_folder(texts)
        self._boundary = boundary
        self._libraries = libraries | stdlib_module_names
        self.modules: dict[str, Module] = {}
        self._by_stem: dict[str, Module] = {}
        self._folders: set[str] = set()
        self._by_last_name: dict[str, list[str]] = defaultdict(list)
        above = os.path.dirname(self.root)
        for path, text in texts.items():
            stem = os.path.splitext(path)[0].removesuffix(os.sep + "__init__")
            name = stem[len(above) :].strip(os.sep).replace(os.sep, ".")
            self.modules[path] = Module(path, name, text)
            if path.endswith(".py") or stem not in self._by_stem:  # app.wsgi does not hide app.py
                self._by_stem[stem] = self.modules[path]
            folder = os.path.dirname(path)
            while folder not in self._folders and len(folder) >= len(self.root):
                self._folders.add(folder)
                folder = os.path.dirname(folder)
        for stem in sorted({*self._by_stem, *self._folders}):
            self._by_last_name[os.path.basename(stem)].append(stem)
        self.templates: dict[str, str] = {}
        self._templates_by_name: dict[str, list[str]] = defaultdict(list)
        self._read_templates()

    @cached_property
    def classes(self) -> dict[str, tuple[str, str]]:
        """The path and name of a class, by the attribute names that leave no doubt about it."""
        defined: dict[str, list[str]] = defaultdict(list)
        kept: dict[str, set[str]] = defaultdict(set)
        for path, module in self.modules.items():
            for name in _CLASS.findall(f"\n{module.text}"):
                defined[name].append(path)
                kept[name.lower()].add(name)
            for match in _CONSTRUCTION.finditer(module.text):
                start = max(0, match.start() - _MAX_NAME)
                if attribute := _ATTRIBUTE.search(module.text, start, match.start()):
                    kept[attribute[1].replace("_", "").lower()].add(match[1])
        own = {word: [name for name in names if name in defined] for word, names in kept.items()}
        return {
            word: (defined[names[0]][0], names[0])
            for word, names in own.items()
            if len(names) == 1 and len(defined[names[0]]) == 1
        }

    def module_at(self, stem: str) -> Module | None:
        return self._by_stem.get(stem)

    def exists(self, stem: str) -> bool:
        return stem in self._by_stem or stem in self._folders

    def locate(self, name: str, importer: Module, level: int = 0) -> str | None:
        """The path, without a suffix, of the module or package that an import means."""
        folder, parts = os.path.dirname(importer.path), name.split(".") if name else []
        if level:
            stem = os.path.normpath(os.path.join(folder, *[os.pardir] * (level - 1), *parts))
            return stem if self.exists(stem) else None
        own = importer.path.removesuffix(".py")
        if not parts or parts[0] in self._libraries:
            # Only beside a script does a file of the same name hide the library.
            beside = os.path.join(folder, *parts)
            hides = beside in self._by_stem and folder not in self._by_stem and beside != own
            return beside if hides else None
        stems = (os.path.join(top, *parts[1:]) for top in self._by_last_name.get(parts[0], ()))
        candidates = [stem for stem in stems if self.exists(stem) and stem != own]
        return _nearest([each for each in candidates if self._importable(each, parts, own)], own)

    def template(self, name: str, user: str) -> str | None:
        named = self._templates_by_name.get(os.path.basename(name), ())
        suffix = os.sep + os.path.normpath(name)
        return _nearest([path for path in named if path.endswith(suffix)], user)

    def _importable(self, stem: str, parts: list[str], importer: str) -> bool:
        """The search path is not known, but the inside of another package is not on it."""
        base = stem.rsplit(os.sep, len(parts))[0]
        return base not in self._by_stem or importer.startswith(base + os.sep)

    def _read_templates(self) -> None:
        for folder in sorted(self._folders):
            for kind in _TEMPLATE_FOLDERS:
                top = os.path.join(folder, kind)
                for inner, _, names in (
                    os.walk(top) if os.path.isdir(top) and self._boundary.allows(top) else ()
                ):
                    for name in sorted(filter(_TEMPLATE_NAME.match, names)):
                        self._read_template(Path(inner, name))

    def _read_template(self, path: Path) -> None:
        """One that cannot be read counts as missing, which the report mentions where it is used."""
        try:
            if (
                self._boundary.allows(path)
                and path.is_file()
                and path.stat().st_size <= MAX_TEMPLATE_BYTES
            ):
                self.templates[str(path)] = path.read_text("utf-8", "replace")
                self._templates_by_name[path.name].append(str(path))
        except OSError:
            return


def _nearest(paths: list[str], to: str) -> str | None:
    def closeness(path: str) -> tuple[int, bool, int]:
        shared = os.path.commonpath([os.path.dirname(path), os.path.dirname(to)])
        return len(shared), not to.startswith(path + os.sep), -len(path)

    return max(paths, key=closeness, default=None)
