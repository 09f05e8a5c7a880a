"""Find and compile the C files that a check needs."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor

from rave.c.frontend.link import MAIN, Linked, link
from rave.c.frontend.module import Module
from rave.c.schedule import LINES_PER_LIMIT
from rave.check.budget import Budget
from rave.check.discover import c_references
from rave.check.discover.c import header_libraries, libraries
from rave.check.discover.c.builds import Builds, Compiled
from rave.check.discover.scope import Scope, in_order
from rave.check.files import Files
from rave.check.settings import Settings
from rave.core.errors import RaveError


class CProject:
    """The files that were asked for, with all others that decide how those are checked.

    So a file is part of the same programs, whether it was named alone or with the whole project.
    """

    def __init__(
        self,
        settings: Settings,
        scope: Scope,
        texts: Files,
        budget: Budget,
        pool: Executor,
        *,
        is_quick: bool,
    ) -> None:
        self._is_quick = is_quick
        self._settings, self._scope, self._texts, self._pool = settings, scope, texts, pool
        self._builds = Builds(settings, scope, texts, budget)
        self._tried: set[str] = set()
        self._near: set[str] = set()
        """Those that were tried as callers or as parts of what was asked for."""
        self.members: list[str] = []
        """Those that programs are made of."""
        self.hosts: set[str] = set()
        """Those that were not asked for, but include a header with functions that was."""
        self.header_libraries: list[Module] = []
        """The headers that are checked as libraries."""
        self.files: dict[str, Sequence[Module]] = {}
        """Each as all its commands compile it."""
        self.rejected: dict[str, str] = {}
        """Why a file does not compile, with one of its commands or with all."""
        self.fragments: set[str] = set()
        """The `.c` files that are parts of others."""
        self.asked: list[str] = []
        """The files that are reported on, whether or not they compile."""
        self.unfinished: list[str] = []
        """Those of them that the budget did not last for."""

    @property
    def modules(self) -> list[Module]:
        return [
            *(each for builds in self.files.values() for each in builds),
            *self.header_libraries,
        ]

    def load(self, paths: Sequence[str]) -> None:
        """Compile `paths`, the files that use an edited one, and what all of those need."""
        users = self._scope.includers()
        headers = list(filter(c_references.is_header, dict.fromkeys([*paths, *users])))
        paths, includers = (
            [path for path in each if path not in headers] for each in (paths, users)
        )
        if self._is_quick and paths:
            self._compile(paths)
            self._tried.update(left := set(self._amalgamations()).difference(paths))
            includers = [path for path in includers if path not in left]
        self._compile([*paths, *includers])
        includers = [path for path in includers if self._includes_edited(path)]
        self.asked = list(dict.fromkeys([*paths, *includers]))
        self.unfinished = [path for path in self.asked if path not in (*self.files, *self.rejected)]
        if self.asked:
            self._check_entry_points()
        self.members = list(self.asked)
        self._load_hosts(headers)
        self._scope.c_users = self._load_users(self.members[:])
        self._load_libraries(headers)
        self._load_providers()
        self._near = set(self._tried)
        if not self._stands_alone():
            self._load_neighbours()
        # A file that only compiles inside another has been checked there.
        included = {header for each in self.modules for header in each.unit.headers}
        self.fragments = (included & self.rejected.keys()).difference(self.files, headers)
        self.rejected = {p: why for p, why in self.rejected.items() if p not in self.fragments}

    def linked(self, file: Module) -> Iterator[Linked]:
        """With the builds of the other files that are most like its own, and then with the rest.

        A build is left to another of this file's, if it is more like that one.
        """
        own = self.files.get(file.unit.path, [file])
        others = [
            builds
            for path, builds in self.files.items()
            if path != file.unit.path
            and not libraries.is_amalgamation(builds[0], self.files.keys())
        ]
        chosen = {each.unit.path: each for each in (_most_like(file, builds) for builds in others)}
        yield (program := link(file, chosen.values()))
        for provider in program.modules[1:]:
            builds = self.files[provider.unit.path]
            taken = [_most_like(each, builds) for each in own]
            for build in builds:
                if build not in taken and _most_like(build, own) is file:
                    yield link(file, (chosen | {build.unit.path: build}).values())

    def left_out(self) -> list[str]:
        """The files that would have been linked or checked too, if they compiled."""
        return [
            f"{self._texts.shown(path)}, which seems to belong with it ({why})"
            for path, why in sorted(self.rejected.items())
            if path not in self.asked and path in self._near
        ]

    def declared(self, path: str) -> set[str]:
        return self._texts[path].derived(c_references.declared)

    def _words(self, path: str) -> set[str]:
        return self._texts[path].derived(c_references.words)

    def _amalgamations(self) -> Iterator[str]:
        """They take too long for a quick check to compile, which has their parts instead."""
        paths = list(filter(c_references.is_compiled, self._scope.project_files("c")))
        compiled = set(map(os.path.basename, self.files))
        for path in paths:
            names = map(os.path.basename, self._builds.headers.included(path))
            parts = list(filter(c_references.is_compiled, names))
            is_main = len(parts) > 1 and MAIN in self.declared(path)
            if len(parts) > 1 and not compiled.isdisjoint(parts) and not is_main:
                yield path

    def _headers_of(self, path: str) -> set[str]:
        return {header for each in self.files.get(path, ()) for header in each.unit.headers}

    def _includes_edited(self, path: str) -> bool:
        if path not in self.files or path in self.rejected or self._has_unseen_changes(path):
            return True
        headers = set(map(os.path.realpath, self._headers_of(path)))
        return not headers.isdisjoint(map(os.path.realpath, self._scope.edited))

    def _has_unseen_changes(self, path: str) -> bool:
        """A header that was deleted or that is derived is not among those that it includes."""
        supplied = (each for file in self.files[path] for each in file.unit.build.supplied.values())
        is_derived = any(each.is_derived for each in supplied) and self._scope.edits_configuration
        return is_derived or not all(map(self._texts.overlay.is_file, self._scope.edited))

    def _check_entry_points(self) -> None:
        for name in self._settings.entry_points:
            if not any(name in self._words(path) for path in self._scope.project_files("c")):
                raise RaveError(f"The entry point {name} is in none of the project's C files.")

    def _load_hosts(self, headers: Sequence[str]) -> None:
        """The files outside a named folder that include one of its headers with functions."""
        among = self._scope.possible_users if headers and not self._scope.edited else []
        if all(path in self.asked for path in among if c_references.is_compiled(path)):
            return
        defining = {path for path in headers if self._texts[path].functions}
        found = filter(
            c_references.is_compiled, c_references.includers(list(defining), among, self._texts)
        )
        self._compile(outside := [path for path in found if path not in self.members])
        self.hosts = {path for path in outside if defining & self._headers_of(path)}
        self.members += in_order(self.hosts)

    def _stands_alone(self) -> bool:
        """A small program is checked in the same way, whatever else its project has."""
        asked = [each for path in self.asked for each in self.files.get(path, ())]
        paths = {path for each in self.modules for path in (each.unit.path, *each.unit.headers)}
        is_small = sum(len(self._texts[path].lines) for path in paths) <= LINES_PER_LIMIT
        return (
            is_small and not self.header_libraries and all(MAIN in each.exports for each in asked)
        )

    def _load_neighbours(self) -> None:
        """The rest of each library that a file belongs to or calls, and all that call those."""
        allowed, done = set(self._scope.possible_users), set[Module]()
        while True:
            roots = [each for path in self.members for each in self.files.get(path, ())]
            linked = (file for each in roots if each not in done for file in self._parts_of(each))
            paths = [file.unit.path for file in linked]
            paths += (path for each in roots if each not in done for path in self._siblings(each))
            done.update(roots)
            new = [path for path in in_order(paths) if path in allowed and path not in self.members]
            if not new:
                return
            self.members += new
            self._compile(new)
            self._load_users(new)
            self._load_providers()

    def _parts_of(self, file: Module) -> Sequence[Module]:
        is_complete = set(self.members).issuperset(self.files)
        return () if is_complete else next(self.linked(file)).modules

    def _siblings(self, file: Module) -> Iterator[str]:
        """The files that seem to define what a header declares beside this one's functions."""
        others = [
            p for p in self._scope.possible_users if p.endswith(".c") and p not in self.members
        ]
        for header in file.unit.headers if others and MAIN not in file.exports else ():
            if file.exports & (declared := self.declared(header)):
                for path in others:
                    if not declared.isdisjoint(each.symbol for each in self._texts[path].functions):
                        yield path

    def _load_users(self, paths: Sequence[str]) -> list[str]:
        """The files that call one of these, however indirectly."""
        among = self._scope.possible_users if paths else []
        users: list[str] = []
        others = [path for path in among if c_references.is_compiled(path)]
        new = [] if set(self.members).issuperset(others) else list(paths)
        while called := [
            file for path in new for file in self.files.get(path, ()) if MAIN not in file.exports
        ]:
            names = set().union(*(file.exports for file in called))
            # A call can be hidden in a header's macro or inline function.
            mentions = [path for path in among if not names.isdisjoint(self._words(path))]
            headers = [path for path in mentions if c_references.is_header(path)]
            found = [path for path in mentions if path not in headers]
            found += c_references.includers(headers, among, self._texts)
            found = [path for path in found if not c_references.is_header(path)]
            new = [path for path in dict.fromkeys(found) if path not in self.members]
            self._compile(new)
            new = [
                path for path in new if any(each.needs & names for each in self.files.get(path, ()))
            ]
            self.members += new
            users += new
        return users

    def _load_providers(self) -> None:
        """For linking alone: util.c beside an included util.h, and what defines a missing name."""
        done: set[Module] = set()
        while new := [file for file in self.modules if file not in done]:
            done.update(new)
            headers = (name for file in new for name in file.unit.headers if name.endswith(".h"))
            self._compile(
                filter(self._texts.overlay.is_file, (f"{header[:-2]}.c" for header in headers))
            )
            if missing := self._missing(new):
                others = (p for p in self._scope.project_files("c") if p.endswith(".c"))
                self._compile(path for path in others if missing & self.declared(path))
            if self._missing(new):  # perhaps a macro spells its name
                self._compile(path for path in self._scope.commands if path.endswith(".c"))

    def _load_libraries(self, headers: Sequence[str]) -> None:
        """The headers that define functions which no C file leads to."""
        texts = self._texts
        defining = [
            path for path in headers if header_libraries.may_define_functions(texts[path].text)
        ]
        text_of = self._builds.headers.text
        included = {header for each in self.modules for header in each.unit.headers}
        others = [path for path in defining if path not in included]
        if in_cplusplus := [
            path for path in others if header_libraries.is_cplusplus(text_of(path))
        ]:
            self._scope.skipped["C++"] += len(in_cplusplus)
        defining = [
            path for path in defining if path not in in_cplusplus and text_of(path).functions
        ]
        including = [
            each for each in self.modules if not set(defining).isdisjoint(each.unit.headers)
        ]
        reached = {each for file in including for each in header_libraries.reached_functions(file)}
        for header in defining:
            text = text_of(header)
            if all((header, each.function) in reached for each in text.functions):
                continue
            macros = tuple(header_libraries.implementation_macros(text))
            users = c_references.includers([header], self._scope.project_files("c"), texts)
            is_used = not all(map(c_references.is_header, users))
            is_part = self._texts.overlay.is_file(f"{header[:-2]}.c") or self._settings.entry_points
            if is_used and is_part and not macros:
                continue
            if self._builds.headers.is_foreign(header, header):
                self._scope.passed_over[header] = "header for another system"
            else:
                ways = [header, *(each for each in users if not is_used and each != header)]
                self._load_library(header, ways, macros, reached, is_used)

    def _load_library(
        self,
        header: str,
        ways: Sequence[str],
        macros: tuple[str, ...],
        reached: set[tuple[str, str]],
        is_used: bool,
    ) -> None:
        """One that does not compile alone is tried through the headers that include it."""
        attempts = [(path, some, False) for path in ways for some in (macros, macros[:1])]
        attempts += [(header, macros[:1], True)] * (bool(macros) or not is_used)
        results: list[Compiled] = []
        for path, defined, is_fragment in dict.fromkeys(attempts):
            options = [*header_libraries.OPTIONS, *(f"-D{macro}" for macro in defined)]
            results.append(
                self._builds.compile(path, self._builds.plan(path, options, is_fragment))
            )
            if not results[-1].failure:
                break
        else:
            if is_used and not macros:  # what its users call of it is checked with them
                self._scope.passed_over[header] = (
                    "header whose unused functions do not compile alone"
                )
            else:
                self.rejected[header] = results[0].failure
                self.asked.append(header)
            return
        self.unfinished += [header] * (not results[-1].modules)
        for module in results[-1].modules:
            if library := header_libraries.as_library(module, header, reached):
                self.header_libraries.append(library)
                self.asked.append(path)

    def _missing(self, files: Iterable[Module]) -> set[str]:
        """What they need, and the project rather than the system declares."""
        linkable = [
            file for builds in self.files.values() for file in builds if MAIN not in file.exports
        ]
        defined = set().union(*(file.exports - file.weak for file in linkable))
        missing = set()
        for file in files:
            declared = map(self.declared, (file.unit.path, *file.unit.headers))
            # A header that is missing may have declared any of them.
            own = file.needs if file.unit.missing else set().union(*declared)
            missing |= (file.needs - defined) & own
        return missing

    def _compile(self, paths: Iterable[str]) -> None:
        new = [path for path in dict.fromkeys(paths) if path not in self._tried]
        new = list(filter(self._texts.boundary.allows, new))
        self._tried.update(new)
        builds = self._builds
        tasks = [self._pool.submit(builds.compile, path, builds.plan(path)) for path in new]
        for path, task in zip(new, tasks, strict=True):
            compiled = task.result()
            if compiled.modules:
                self.files[path] = compiled.modules
            if compiled.failure:
                self.rejected[path] = compiled.failure


def _most_like(file: Module, builds: Sequence[Module]) -> Module:
    return min(builds, key=lambda each: len(set(each.unit.options) ^ set(file.unit.options)))
