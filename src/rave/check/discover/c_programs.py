"""Turn the user's C files into programs."""

import functools
import math
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor

from rave.c.frontend.compile import NotCompilableError, NothingLeftError, compile_file
from rave.c.frontend.link import MAIN, Linked, Symbol, link
from rave.c.frontend.module import Module
from rave.check.budget import Budget
from rave.check.discover import c_references
from rave.check.discover.compile_commands import Command
from rave.check.discover.scope import Scope
from rave.check.files import Files
from rave.check.settings import Settings
from rave.core.errors import RaveError
from rave.tools import clang
from rave.tools.process import Ending

_REMEDIES = {
    Ending.BLOCKED: "It was waiting to read, as when a file includes a pipe or a terminal",
    Ending.CPU_LIMIT: "Raise --timeout or --budget",
}


class Workspace:
    def __init__(
        self, settings: Settings, scope: Scope, texts: Files, budget: Budget, pool: Executor
    ) -> None:
        for folder in settings.include:
            if not os.path.isdir(folder):
                raise RaveError(f"The include folder {folder} does not exist.")
        for define in settings.define:
            if not re.match(r"[A-Za-z_]", define):
                raise RaveError(f"-D needs the name of a macro, not {define!r}.")
        self._settings, self._scope, self._texts = settings, scope, texts
        self._budget, self._pool = budget, pool
        self._options = [f"-I{os.path.abspath(folder)}" for folder in settings.include]
        self._options += [f"-D{define}" for define in settings.define]
        self._commands = {os.path.realpath(path): each for path, each in scope.commands.items()}
        self._declared = functools.cache(lambda path: c_references.declared(texts[path].text))
        self._included = functools.cache(lambda path: c_references.included(texts[path].text))
        self._words = functools.cache(lambda path: c_references.words(texts[path].text))
        self._headers: dict[Module, list[str]] = {}
        self._tried: set[str] = set()
        self._changed: dict[str, set[int]] = {}
        self._users: list[str] = []
        self.files: dict[str, Module] = {}
        self.rejected: dict[str, str] = {}
        self.lacking: set[str] = set()
        """Those of the rejected that lack nothing but a header."""
        self.asked: list[str] = []
        """The files that are reported on, whether or not they compile."""

    def load(self, paths: Sequence[str]) -> None:
        """Compile `paths`, the files that use an edited one, and what all of those need."""
        includers = self._scope.includers()
        self._compile([*paths, *includers])
        includers = [path for path in includers if self._includes_edited(path)]
        self.asked = list(dict.fromkeys([*paths, *includers]))
        if self.asked:
            self._check_entry_points()
        if self._scope.edited:
            self._changed = {path: self._scope.changed_lines(path) for path in paths}
            for path in includers:
                self._changed |= self._changes_behind(path)
            self._load_users()
        self._load_providers()

    def programs(self) -> Iterator[Linked]:
        """Each file with a `main`, and then each file that exports what none of those calls."""
        first = [self.files[path] for path in (*self.asked, *self._users) if path in self.files]
        mains = [link(file, self.files.values()) for file in first if MAIN in file.exports]
        needed = list(filter(self._is_needed, mains))
        yield from needed
        used = {file for program in needed for file in program.modules}
        if not (self._settings.entry_points or self._scope.names_its_programs):
            called = {each for main in mains if len(main.modules) > 1 for each in main.functions}
            used = {file for file in used if called.issuperset(Linked([file]).entries)}
        libraries = (file for file in first if MAIN not in file.exports and file not in used)
        yield from filter(self._is_needed, (link(file, self.files.values()) for file in libraries))

    def _is_needed(self, program: Linked) -> bool:
        if program.path in self.asked:
            return True
        names = self._settings.entry_points
        named = (Symbol(file, name) for file in program.modules for name in names)
        entries = [*program.entries, *(each for each in named if each.module.defines(each.name))]
        changed = self.changed(program) or {}
        return any(program.is_affected(each, changed) for each in entries)

    def changed(self, program: Linked) -> dict[str, set[int]] | None:
        """The lines that its search is about, unless it is about all of it."""
        if program.path in self.asked and not self._scope.is_diff:
            return None
        units = [module.unit for module in program.modules]
        paths = (path for unit in units for path in (unit.path, *unit.headers))
        return {path: self._changed[path] for path in paths if path in self._changed}

    def headers(self, file: Module) -> list[str]:
        """The compiler leaves out those that it found in a folder of last resort."""
        if file not in self._headers:
            path, listed = file.unit.path, file.unit.headers
            names = set(map(os.path.basename, listed))
            likely = c_references.headers_of(path, self._project_headers(path), self._texts)
            unlisted = (each for each in likely if os.path.basename(each) not in names)
            self._headers[file] = [*listed, *unlisted]
        return self._headers[file]

    def left_out(self) -> list[str]:
        """The files that would have been linked or checked too, if they compiled."""
        return [
            f"{self._texts.shown(path)}, which seems to belong with it ({why})"
            for path, why in sorted(self.rejected.items())
            if path not in self.asked
        ]

    def _includes_edited(self, path: str) -> bool:
        if path not in self.files:
            return True
        headers = set(map(os.path.realpath, self.headers(self.files[path])))
        edited = set(map(os.path.realpath, self._scope.edited))
        # A header that was deleted is in no list.
        elsewhere = set(map(os.path.basename, headers - edited))
        return not headers.isdisjoint(edited) or elsewhere.isdisjoint(map(os.path.basename, edited))

    def _changes_behind(self, includer: str) -> dict[str, set[int]]:
        """The edited lines that it includes, or all its own if those cannot be told."""
        scope = self._scope
        if scope.is_diff and (file := self.files.get(includer)):
            names = set(map(os.path.basename, self.headers(file)))
            included = {path for path in scope.edited if os.path.basename(path) in names}
            is_sure = included.issubset(file.unit.headers) and all(
                map(os.path.isfile, scope.edited)
            )
            if included and is_sure:
                return {path: scope.changed_lines(path) for path in included}
        return {includer: scope.all_lines(includer)}

    def _check_entry_points(self) -> None:
        for name in self._settings.entry_points:
            if not any(name in self._words(path) for path in self._scope.project_files("c")):
                raise RaveError(f"The entry point {name} is in none of the project's C files.")

    def _load_users(self) -> None:
        """The files that call an edited one, however indirectly."""
        new = [path for path in self.asked if path in self._scope.edited or self._scope.is_diff]
        new += [path for path in self.asked if path not in self._scope.asked]
        while libraries := [
            file for path in new if (file := self.files.get(path)) and MAIN not in file.exports
        ]:
            names = set().union(*(file.exports for file in libraries))
            among = self._scope.possible_users("c")
            # A call can be hidden in a header's macro or inline function.
            mentions = [path for path in among if not names.isdisjoint(self._words(path))]
            headers = [path for path in mentions if c_references.is_header(path)]
            found = [path for path in mentions if path not in headers]
            found += c_references.includers(headers, among, self._texts)
            new = [path for path in dict.fromkeys(found) if path not in (*self.asked, *self._users)]
            self._compile(new)
            new = [path for path in new if path in self.files and self.files[path].needs & names]
            self._users += new

    def _load_providers(self) -> None:
        """For linking alone: util.c beside an included util.h, and what defines a missing name."""
        done: set[str] = set()
        while new := [file for path, file in self.files.items() if path not in done]:
            done.update(self.files)
            headers = (name for file in new for name in self.headers(file) if name.endswith(".h"))
            self._compile(filter(os.path.isfile, (f"{header[:-2]}.c" for header in headers)))
            if missing := self._missing(new):
                others = (p for p in self._scope.project_files("c") if p.endswith(".c"))
                self._compile(path for path in others if missing & self._declared(path))
            if self._missing(new):  # perhaps a macro spells its name
                self._compile(path for path in self._scope.commands if path.endswith(".c"))

    def _missing(self, files: Iterable[Module]) -> set[str]:
        """What they need, and the project rather than the system declares."""
        linkable = [file for file in self.files.values() if MAIN not in file.exports]
        defined = set().union(*(file.exports - file.weak for file in linkable))
        return {
            name
            for file in files
            for path in (file.unit.path, *self.headers(file))
            for name in (file.needs - defined) & self._declared(path)
        }

    def _compile(self, paths: Iterable[str]) -> None:
        meant = self._texts.stand_ins.values()
        new = [path for path in dict.fromkeys(paths) if path not in (*self._tried, *meant)]
        self._tried.update(new)
        tasks = [self._pool.submit(self._module, path, self._options_for(path)) for path in new]
        for path, task in zip(new, tasks, strict=True):
            try:
                if module := task.result():
                    self.files[path] = module
            except NotCompilableError as error:
                remedies = [text for end, text in _REMEDIES.items() if f"({end})" in str(error)]
                self.rejected[path] = ". ".join([str(error), *remedies])
                if isinstance(error, NothingLeftError):
                    self.lacking.add(path)

    def _module(self, path: str, command: Command) -> Module | None:
        """None if the budget is spent."""
        if command.refusal:
            raise NotCompilableError(command.refusal)
        if (seconds := min(self._settings.timeout, self._budget.left)) <= 0:
            return None
        try:
            unit = compile_file(path, command.options, seconds=math.ceil(seconds))
        except NotCompilableError as error:
            self._budget.charge(math.ceil(seconds) * (f"({Ending.CPU_LIMIT})" in str(error)))
            raise
        self._budget.charge(unit.cpu_seconds)
        return Module(unit)

    def _options_for(self, path: str) -> Command:
        meant = self._texts.meant(path)
        command = self._commands.get(os.path.realpath(meant), Command())
        options = [*self._options, *command.options]
        options += ["-iquote", os.path.dirname(meant)] * (meant != path)
        # Searched last, so they can find a header that is missing but never replace one.
        for folder in self._header_folders(path):
            options += ["-idirafter", folder]
        return Command(tuple(options), command.refusal)

    def _project_headers(self, path: str) -> list[str]:
        """A file with standard headers alone needs none, which saves searching the project."""
        if all(map(_is_standard, self._included(path))):
            return []
        return list(filter(c_references.is_header, self._scope.project_files("c")))

    def _wraps_its_namesake(self, header: str) -> bool:
        """As an `adapters/glib.h` that includes `<glib.h>`, and so is on no include path."""
        return os.path.basename(header) in self._included(header)

    def _header_folders(self, path: str) -> list[str]:
        """The nearest first."""
        headers = self._project_headers(path)
        folders, near = dict.fromkeys(map(os.path.dirname, headers)), self._texts.meant(path)
        for header in filter(self._wraps_its_namesake, headers):
            folders.pop(os.path.dirname(header), None)
        for folder in list(folders):  # for `#include <project/api.h>`
            if os.path.basename(parent := os.path.dirname(folder)) == "include":
                folders[parent] = None
        return sorted(folders, key=lambda folder: -len(os.path.commonpath([folder, near])))


@functools.cache
def _is_standard(header: str) -> bool:
    folders = filter(os.path.isdir, clang.find().command)
    return any(os.path.isfile(os.path.join(folder, header)) for folder in folders)
