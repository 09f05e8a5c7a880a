"""Link a project's compiled files into programs and libraries."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rave.c.frontend.link import MAIN, Linked
from rave.c.frontend.module import Module
from rave.c.schedule import LINES_PER_LIMIT
from rave.check.discover import c_references
from rave.check.discover.c import header_libraries, libraries
from rave.check.discover.c.auxiliary import is_auxiliary
from rave.check.discover.c.project import CProject
from rave.check.discover.scope import Scope, in_order
from rave.check.files import Files
from rave.check.settings import Settings
from rave.core.boundary import is_under


class Assembly:
    def __init__(self, project: CProject, settings: Settings, scope: Scope, texts: Files) -> None:
        self._project, self._settings, self._scope, self._texts = project, settings, scope, texts
        self._linked_by: dict[Module, list[Linked]] = defaultdict(list)

    def programs(self) -> Iterator[Linked]:
        """Each file with a `main`, and then each file that exports what none of those calls."""
        first = [
            each
            for path in in_order(self._project.members)
            for each in self._project.files.get(path, ())
        ]
        mains = [
            each for file in first if MAIN in file.exports for each in self._project.linked(file)
        ]
        yield from mains
        used = {file for program in mains for file in self._own_files(program)}
        if not (self._settings.entry_points or self._scope.names_its_programs):
            called = {each for main in mains if len(main.modules) > 1 for each in main.functions}
            used = {file for file in used if called.issuperset(Linked([file]).entries)}
        unused = [file for file in first if MAIN not in file.exports and file not in used]
        yield from (
            next(self._project.linked(file)) for file in (*unused, *self._project.header_libraries)
        )

    def libraries(self, programs: Sequence[Linked]) -> list[Linked]:
        """Each as one program for the fuzzer, unless it is one of `programs` already.

        A file that only tests and examples call is a library's too, however much of it they call.
        """
        if self._scope.names_its_programs:
            return []
        for program in programs:
            for file in program.modules[1:]:
                self._linked_by[file].append(program)
        files = {each.modules[0]: each for each in programs if not each.has_main}
        mains = [each for each in programs if each.has_main]
        applied = {
            file for each in mains if not self.is_auxiliary(each) for file in self._own_files(each)
        }
        linked = (file for each in mains for file in each.modules[1:] if file not in applied)
        tested = {
            file: None
            for file in linked
            if file.unit.path in self._project.members and file not in files
        }
        files |= {file: next(self._project.linked(file)) for file in tested}
        own = [
            each
            for each in files.values()
            if each.entries
            and not (self.is_auxiliary(each) or each.is_harness or self.is_amalgamation(each))
        ]
        found = libraries.joined(
            [each for each in own if not each.modules[0].unit.entries], self._project.declared
        )
        several = [each for each in found if each.own > 1 or each.modules[0] in tested]
        return [*several, *self._single_headers()]

    def _own_files(self, main: Linked) -> Sequence[Module]:
        """What it links from outside its folder is a library in its own right, if that is much."""
        folder = os.path.dirname(main.path)
        inside = [each for each in main.modules if is_under(each.unit.path, [folder])]
        outside = (each.unit.path for each in main.modules if each not in inside)
        is_much = sum(len(self._texts[path].lines) for path in outside) > LINES_PER_LIMIT
        return inside if is_much else main.modules

    def _single_headers(self) -> Iterator[Linked]:
        """With all that they offer, even what a program beside them calls already."""
        included = (header for each in self._project.modules for header in each.unit.headers)
        for header in filter(c_references.is_header, in_order([*self._scope.asked, *included])):
            outline = self._texts[header]
            if len(outline.lines) <= header_libraries.LINES_OF_A_LIBRARY:
                continue
            if header not in self._scope.asked and not outline.functions:
                continue
            if users := [
                e for e in self._project.modules if header in (e.unit.path, *e.unit.headers)
            ]:
                # The header's own build comes last, and has all its functions.
                file = max(reversed(users), key=lambda each: len(each.spans.get(header, ())))
                if header_libraries.is_mostly(header, file):
                    if (library := header_libraries.as_whole_library(file, header)).unit.entries:
                        yield Linked([library])

    def is_amalgamation(self, program: Linked) -> bool:
        return not program.has_main and libraries.is_amalgamation(
            program.modules[0], self._project.files.keys()
        )

    def is_auxiliary(self, program: Linked) -> bool:
        """Whether it is a test or an example beside the code that it is linked with."""
        linked = [program, *self._linked_by[program.modules[0]]]
        if not is_auxiliary(program.path, os.sep):
            return False
        units = (file.unit for file in {file for each in linked for file in each.modules})
        paths = {path for unit in units for path in (unit.path, *unit.headers)}
        return is_auxiliary(program.path, os.path.commonpath(set(map(os.path.dirname, paths))))

    def is_needed(self, program: Linked) -> bool:
        """Whether it is, or calls into, a file that was asked for."""
        units = [module.unit for module in program.modules]
        if units[0].entries:  # a header's library
            return not {units[0].path, *units[0].headers}.isdisjoint(self._scope.asked) or (
                program.path in self._project.asked and c_references.is_header(program.path)
            )
        if any(
            unit.path in (*self._project.asked, *self._project.hosts)
            for unit in units[: program.own]
        ):
            return True
        if all(unit.path not in self._project.asked for unit in units):
            return False
        reached = program.reached_with(self._settings.entry_points)
        return any(
            path in self._project.asked for path in {each.module.unit.path for each in reached}
        )
