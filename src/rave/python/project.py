"""The files of an application: what an import means, and where a class or a template is."""

import builtins
import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from sys import stdlib_module_names

from rave.core.boundary import Boundary
from rave.core.overlay import DISK, Overlay
from rave.flow.program import Module, Project, Question, index_classes
from rave.flow.templates import TemplateFiles, nearest
from rave.python.module import PythonModule
from rave.python.testing import common_folder

_DEFINITION = re.compile(r"\n(?:class (\w+)|(?:async )?def |(?:    |  |\t)(?:async )?def (\w+))")
_CONSTRUCTION = re.compile(r" = (?:await )?(?:\w+\.)?([A-Z]\w+)\(")
_ATTRIBUTE = re.compile(r"""[.'"](\w+)(?:['"]\])?\Z""")
_EXPORTS = re.compile(r"(?m)^__all__\b[^=]*=\s*[\[(]([^\])]*)")
_MAX_NAME, _REMEMBERED_FILES = 40, 4096
_PACKAGING = ("pyproject.toml", "setup.py", "setup.cfg")
_STANDARD = frozenset({*stdlib_module_names, *vars(builtins), "__file__"})


class PythonProject(Project):
    modules: dict[str, PythonModule]

    def __init__(
        self,
        texts: Mapping[str, str],
        libraries: frozenset[str],
        boundary: Boundary,
        overlay: Overlay = DISK,
    ) -> None:
        """`libraries` are packages that have a model, which no stray file of that name replaces."""
        self.root = common_folder(texts)
        self._libraries = libraries | stdlib_module_names
        self._templates = TemplateFiles(self.root, boundary, overlay)
        self.modules = {}
        self._by_stem: dict[str, PythonModule] = {}
        self._folders: set[str] = set()
        self._by_last_name: dict[str, list[str]] = defaultdict(list)
        self._located: dict[tuple[str, str], str | None] = {}
        above = os.path.dirname(self.root)
        for path, text in texts.items():
            stem = _stem(path)
            name = stem[len(above) :].strip(os.sep).replace(os.sep, ".")
            self.modules[path] = PythonModule(path, name, text)
            if path.endswith(".py") or stem not in self._by_stem:  # app.wsgi does not hide app.py
                self._by_stem[stem] = self.modules[path]
            folder = os.path.dirname(path)
            while folder not in self._folders and len(folder) >= len(self.root):
                self._folders.add(folder)
                folder = os.path.dirname(folder)
        for stem in sorted({*self._by_stem, *self._folders}):
            self._by_last_name[os.path.basename(stem)].append(stem)

    def unsettled_since(self, earlier: Collection[str]) -> set[str]:
        unsettled = self.modules.keys() ^ set(earlier)
        if not unsettled:
            return unsettled
        lasting = {
            str(each) for path in self.modules.keys() - unsettled for each in Path(path).parents
        }
        names = set()
        for path in list(unsettled):
            names.add(os.path.basename(stem := _stem(path)))
            names.update(each.name for each in Path(path).parents if str(each) not in lasting)
            if stem == os.path.dirname(path):  # a folder has become a package, or stopped being one
                inside = [each for each in self.modules if each.startswith(stem + os.sep)]
                names.update(
                    Path(each[len(stem) + 1 :]).parts[0].partition(".")[0] for each in inside
                )
                unsettled.update(inside)
        mention = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
        return unsettled.union(
            path
            for path, module in self.modules.items()
            if any(name in module.text for name in names) and mention.search(module.text)
        )

    def module_at(self, stem: str) -> Module | None:
        return self._by_stem.get(stem)

    def submodule(self, stem: str, name: str) -> str | None:
        return inner if self._exists(inner := f"{stem}{os.sep}{name}") else None

    def outside_name(self, name: str) -> str:
        return f"?.{name.lstrip('.')}".rstrip(".") if name.startswith(".") else name

    def is_standard(self, name: str) -> bool:
        return name in _STANDARD

    def template(self, path: str) -> str:
        return self._templates.text(path)

    def locate(self, name: str, importer: Module) -> str | None:
        if (key := (name, importer.path)) not in self._located:
            self._located[key] = self._locate(name, importer.path)
        return self._located[key]

    def _locate(self, name: str, importer: str) -> str | None:
        folder, parts = os.path.dirname(importer), list(filter(None, name.split(".")))
        if level := len(name) - len(name.lstrip(".")):
            stem = os.path.normpath(os.path.join(folder, *[os.pardir] * (level - 1), *parts))
            return stem if self._exists(stem) else None
        own, tops = importer.removesuffix(".py"), self._by_last_name.get(parts[0], ())
        if tops and parts[0] in self._libraries:
            tops = [top for top in tops if self._hides_library(top, importer)]
        stems = (os.path.join(top, *parts[1:]) for top in tops)
        candidates = [stem for stem in stems if self._exists(stem) and stem != own]
        return nearest([each for each in candidates if self._importable(each, parts, own)], own)

    def _hides_library(self, stem: str, importer: str) -> bool:
        """It is a file beside a script, or the source of that very library."""
        if stem not in self._by_stem or (folder := os.path.dirname(stem)) in self._by_stem:
            return False
        return folder == os.path.dirname(importer) or importer.startswith(stem + os.sep)

    def _exists(self, stem: str) -> bool:
        return stem in self._by_stem or stem in self._folders

    def _importable(self, stem: str, parts: list[str], importer: str) -> bool:
        """The search path is not known, but the inside of another package is not on it."""
        base = stem.rsplit(os.sep, len(parts))[0]
        return base not in self._by_stem or importer.startswith(base + os.sep)

    def answer(self, question: Question, subject: str) -> Sequence[str]:
        match question:
            case Question.CLASSES_WITH_METHOD:
                return self._definitions[1].get(subject, ())
            case Question.CLASS_OF_ATTRIBUTE:
                return self._classes_of_attributes.get(subject, ())
            case Question.EXPORTERS:
                path, _, name = subject.rpartition(":")
                return self._exporters(path, name.split("."))
        return self._templates.named(subject)

    @cached_property
    def _definitions(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        modules = self.modules.items()
        return index_classes((_stem(path), _defined_in(each.text)) for path, each in modules)

    @cached_property
    def _classes_of_attributes(self) -> dict[str, list[str]]:
        defined = self._definitions[0]
        kept: dict[str, set[str]] = defaultdict(set)
        for name in filter(None, defined):
            kept[name.lower()].update(defined[name])
        for module in self.modules.values():
            for attribute, name in _constructed_in(module.text):
                if name in defined:
                    kept[attribute].update(defined[name])
        return {word: list(classes) for word, classes in kept.items() if len(classes) == 1}

    def _exporters(self, path: str, names: list[str]) -> list[str]:
        """A package offers what its `__all__` lists or, once it is distributed, all it has."""
        if path not in self.modules or any(name.startswith("_") for name in names):
            return []
        packages, folder = [], os.path.dirname(path)
        while os.path.join(folder, "__init__.py") in self.modules:
            packages.append(folder)
            folder = os.path.dirname(folder)
        stems = [_stem(path), *packages]
        listing = [stem for stem in stems if names[0] in self._listed(stem)]
        is_private = any(os.path.basename(stem).startswith("_") for stem in stems)
        if listing or is_private or not packages or self._listed(stems[0]):
            return listing
        homes = (
            (folder, os.path.dirname(folder)) if os.path.basename(folder) == "src" else (folder,)
        )
        is_distributed = any(os.path.isfile(os.path.join(h, f)) for h in homes for f in _PACKAGING)
        return packages[-1:] if is_distributed else []

    def _listed(self, stem: str) -> list[str]:
        module = self._by_stem.get(stem)
        found = _EXPORTS.search(module.text) if module and "__all__" in module.text else None
        return re.findall(r"\w+", found[1]) if found else []


@lru_cache(_REMEMBERED_FILES)
def _defined_in(text: str) -> list[tuple[str, str]]:
    return _DEFINITION.findall(f"\n{text}")


@lru_cache(_REMEMBERED_FILES)
def _constructed_in(text: str) -> list[tuple[str, str]]:
    """The attributes that are given a new object, each with the name of its class."""
    return [
        (found[1].replace("_", "").lower(), match[1])
        for match in _CONSTRUCTION.finditer(text)
        if (found := _ATTRIBUTE.search(text, max(0, match.start() - _MAX_NAME), match.start()))
    ]


def _stem(path: str) -> str:
    return os.path.splitext(path)[0].removesuffix(os.sep + "__init__")
