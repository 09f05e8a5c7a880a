"""The files of an application: what an import means, and which of them a package offers."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice

from rave.core.boundary import Boundary
from rave.core.overlay import Overlay
from rave.flow.program import Module, Project, Question, index_classes
from rave.flow.templates import TemplateFiles
from rave.javascript.module import JavaScriptModule
from rave.source.javascript.resolution import Resolver

_DEFINITION = re.compile(
    r"(?m)^(?:export )?(?:default )?(?:abstract )?class (\w+)|^\}"
    r"|^(?: {2}| {4}|\t)(?:(?:public|private|protected|static|async|override) )*(\w+)(?:<.*>)?\("
)
_REMEMBERED_FILES = 4096
_STANDARD = frozenset(
    """assert async_hooks buffer child_process cluster crypto dgram dns events fs http http2 https
    net os path perf_hooks process querystring readline stream timers tls url util vm zlib
    worker_threads Array ArrayBuffer BigInt Blob Boolean Buffer Date Error FormData Headers Infinity
    Intl JSON Map Math NaN Number Object Promise Proxy Reflect RegExp Request Response Set String
    Symbol TextDecoder TextEncoder TypeError URL URLSearchParams Uint8Array WeakMap __dirname
    __filename console document fetch history jsx localStorage location navigator parseFloat
    parseInt setImmediate setInterval setTimeout window""".split()
)


class JavaScriptProject(Project):
    """A module's stem is its path."""

    modules: dict[str, JavaScriptModule]

    def __init__(self, texts: Mapping[str, str], boundary: Boundary, overlay: Overlay) -> None:
        self.root = os.path.commonpath([os.path.dirname(path) for path in texts])
        self._files = TemplateFiles(self.root, boundary, overlay)
        self.resolver = Resolver(texts, self._files.text)
        self._mentioning, self._offered = cache(self._first_with), cache(self._entry_points)
        above = len(os.path.dirname(self.root))
        stems = {path: os.path.splitext(path)[0][above:].strip(os.sep) for path in texts}
        self.modules = {
            path: JavaScriptModule(path, stems[path].replace(os.sep, "."), text)
            for path, text in texts.items()
        }

    def unsettled_since(self, earlier: Collection[str]) -> set[str]:
        """Each module also rests on the answer to what its imports mean."""
        return self.modules.keys() ^ set(earlier)

    def locate(self, name: str, importer: Module) -> str | None:
        return self.resolver.resolve(name, importer.path)

    def outside_name(self, name: str) -> str:
        """`node:fs/promises` is `fs.promises`."""
        if re.match(r"[./#~$]|@/", name):
            return f"?.{os.path.splitext(os.path.basename(name))[0] or 'index'}"
        name = name.replace("bun:", "bun/")
        parts = re.sub(r"^(node|npm):|(?<=\w)/index\.js$|(?<=/)(\w+)\.js$", r"\2", name).split("/")
        return ".".join(["/".join(parts[:2]), *parts[2:]] if name.startswith("@") else parts)

    def is_standard(self, name: str) -> bool:
        return name in _STANDARD

    def module_at(self, stem: str) -> JavaScriptModule | None:
        return self.modules.get(stem)

    def submodule(self, stem: str, name: str) -> str | None:
        return None

    def template(self, path: str) -> str:
        return self._files.text(path)

    def answer(self, question: Question, subject: str) -> Sequence[str]:
        match question:
            case Question.CLASSES_WITH_METHOD:
                return self._definitions[1].get(subject, ())
            case Question.CLASS_OF_ATTRIBUTE:
                classes = self._by_lower_case_name.get(subject, ())
                return classes if len(classes) == 1 else ()
            case Question.EXPORTERS:
                return self._exporters(subject.rpartition(":")[0])
            case Question.MENTIONS:
                return self._mentioning(subject)
            case Question.IMPORTS:
                return self._imported.get(subject, ())
        return self._files.named(subject)

    def _first_with(self, pattern: str) -> list[str]:
        search = re.compile(pattern).search
        return list(islice((path for path, each in self.modules.items() if search(each.text)), 1))

    @cached_property
    def _imported(self) -> dict[str, list[str]]:
        return {
            path: [self.locate(each, module) or "" for each in module.specifiers]
            for path, module in self.modules.items()
        }

    @cached_property
    def _definitions(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        return index_classes((path, _defined_in(each.text)) for path, each in self.modules.items())

    @cached_property
    def _by_lower_case_name(self) -> dict[str, list[str]]:
        classes: dict[str, list[str]] = defaultdict(list)
        for name, owners in self._definitions[0].items():
            classes[name.lower()] += owners
        return classes

    def _exporters(self, path: str) -> list[str]:
        """Its package, if it is an entry point of one whose users lie outside the project."""
        home = self.resolver.home_of(path)
        return [home] if home and path in self._offered(home) else []

    def _entry_points(self, home: str) -> set[str]:
        inside = os.path.join(home, "")
        is_used_here = any(
            each.startswith(inside)
            for path, imported in self._imported.items()
            if not path.startswith(inside)
            for each in imported
        )
        is_private = self.resolver.package_at(home).get("private")
        return set() if is_private or is_used_here else self.resolver.entry_points(home)


@lru_cache(_REMEMBERED_FILES)
def _defined_in(text: str) -> list[tuple[str, str]]:
    return _DEFINITION.findall(text) if "class " in text else []
