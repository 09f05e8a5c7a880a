"""Find the headers that a file includes and that no include path gives."""

import functools
import os
from collections.abc import Iterable, Sequence

from rave.c.frontend.compile import Supplied
from rave.c.frontend.text import Text
from rave.check.discover import c_references, config_headers, other_systems
from rave.check.discover.scope import Scope
from rave.check.files import Files
from rave.check.outline import Outline
from rave.tools import clang


class Headers:
    def __init__(self, scope: Scope, files: Files) -> None:
        self._scope, self._files = scope, files
        self._is_foreign = functools.cache(self._is_for_another_system)
        self._derived = functools.cache(lambda template: config_headers.derived(template, files))

    def text(self, path: str) -> Text:
        return self._files[path].derived(_parsed)

    def included(self, path: str) -> list[str]:
        return self._files[path].derived(_included)

    def last_resort(self, path: str, options: Sequence[str]) -> tuple[str, ...]:
        """The project's folders that have headers, the nearest first."""
        if all(map(clang.is_standard, self.included(path))) and not _forced(options):
            return ()  # which saves searching the project
        return tuple(_nearest_first(self._folders, path))

    def supplied(self, path: str, options: Sequence[str]) -> dict[str, Supplied]:
        """The headers to derive, and those to take instead of what a last resort would give."""
        supplied: dict[str, Supplied] = {}
        names = [*_forced(options), *self.included(path)]
        seen = set(names)
        for name in names:  # grows as headers are found
            if clang.is_standard(name):
                continue
            if header := self._instead_of(name, path):
                supplied[name] = header
            namesakes = self._by_name.get(os.path.basename(name), ())
            inner = [each for namesake in namesakes for each in self.included(namesake)]
            inner += (
                c_references.included(header.content.decode(errors="replace")) if header else []
            )
            names += (each for each in dict.fromkeys(inner) if each not in seen)
            seen.update(inner)
        return supplied

    def is_foreign(self, header: str, user: str) -> bool:
        """Whether it is for another system. The folders that its user is in do not count."""
        shared = os.path.commonpath([header, user])
        return self._is_foreign(header) or bool(
            other_systems.is_named_in(os.path.dirname(header[len(shared) :]))
        )

    def _instead_of(self, name: str, near: str) -> Supplied | None:
        folders = _nearest_first(self._folders, near)
        namesakes = set(self._by_name.get(os.path.basename(name), ()))
        found = [
            path
            for folder in folders
            if (path := os.path.normpath(os.path.join(folder, name))) in namesakes
        ]
        fitting = [
            path
            for path in found
            if other_systems.is_named_in(name)
            or not (self.is_foreign(path, near) or self._wraps_its_namesake(path))
        ]
        if templates := self._scope.header_templates.get(os.path.basename(name)):
            native = [
                each
                for each in templates
                if not other_systems.is_named_in(
                    os.path.relpath(each, os.path.commonpath([each, near]))
                )
            ]
            # A copy that lies farther away than the template was made for something else.
            nearest = _nearest_first([*native, *fitting], near)[:1]
            if nearest and nearest[0] in native:
                return self._derived(nearest[0])
        if not namesakes and name.endswith("_export.h"):
            return config_headers.for_exports(name, self._scope.other_files, self._files)
        if found[:1] == fitting[:1]:
            return None
        if instead := next(iter(fitting), None) or clang.system_header(name):
            return Supplied(b'#include "%s"\n' % os.fsencode(instead))
        return Supplied(is_missing=True)

    def _is_for_another_system(self, header: str) -> bool:
        is_built_elsewhere = os.path.dirname(header) in self._folders_of_other_builds
        return is_built_elsewhere or other_systems.is_needed_by(self.text(header), self._by_name)

    def _wraps_its_namesake(self, header: str) -> bool:
        """As an `adapters/glib.h` that includes `<glib.h>`, and so is on no include path.

        One that includes itself on purpose has no guard, and does so under a condition.
        """
        name = os.path.basename(header)
        if name not in self.included(header):
            return False
        text = self.text(header)
        is_read_once = text.guard or any(each[:2] == ("pragma", "once") for each in text.directives)
        own = (
            each for each in text.directives if each.name == "include" and each.rest == f"<{name}>"
        )
        return any(is_read_once or not each.conditions for each in own)

    @functools.cached_property
    def _by_name(self) -> dict[str, list[str]]:
        headers: dict[str, list[str]] = {}
        for path in filter(c_references.is_header, self._scope.project_files("c")):
            headers.setdefault(os.path.basename(path), []).append(path)
        return headers

    @functools.cached_property
    def _folders(self) -> list[str]:
        headers = filter(c_references.is_header, self._scope.project_files("c"))
        folders = dict.fromkeys(map(os.path.dirname, headers))
        for folder in list(folders):  # for `#include <project/api.h>`
            if os.path.basename(parent := os.path.dirname(folder)) == "include":
                folders[parent] = None
        return list(folders)

    @functools.cached_property
    def _folders_of_other_builds(self) -> set[str]:
        """Those with a project of Visual Studio, and with no C of their own."""
        projects = (
            each for each in self._scope.other_files if each.endswith(other_systems.PROJECT_FILES)
        )
        in_c = (each for each in self._scope.project_files("c") if not c_references.is_header(each))
        return set(map(os.path.dirname, projects)).difference(map(os.path.dirname, in_c))


def _parsed(outline: Outline) -> Text:
    return Text(outline.text.encode())


def _included(outline: Outline) -> list[str]:
    return c_references.included(outline.text)


def _forced(options: Sequence[str]) -> list[str]:
    """The headers that `-include` leaves to be looked for."""
    return [name for name in options if c_references.is_header(name) and name[0].isalnum()]


def _nearest_first(paths: Iterable[str], near: str) -> list[str]:
    return sorted(paths, key=lambda path: -len(os.path.commonpath([path, near])))
