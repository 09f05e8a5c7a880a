"""Compile a C file in each of the ways in which its project builds it."""

import functools
import math
import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from rave.c.frontend.compile import Build, Unit, compile_file
from rave.c.frontend.compiler import STOPPED, NotCompilableError
from rave.c.frontend.module import Module
from rave.check.budget import Budget
from rave.check.discover import c_references, flags
from rave.check.discover.c.headers import Headers
from rave.check.discover.compile_commands import Command
from rave.check.discover.scope import Scope
from rave.check.files import Files
from rave.check.settings import Settings
from rave.core.errors import RaveError
from rave.core.overlay import DISK
from rave.tools import cancellation, clang
from rave.tools.process import Ending

_REMEDIES = {
    Ending.BLOCKED: "It was waiting to read, as when a file includes a pipe or a terminal",
    Ending.CPU_LIMIT: "Raise --timeout or --budget",
}
_IS_BUILD_FILE = re.compile(r"/(Makefile[^/]*|configure\.ac|CMakeLists\.txt|meson\.build)$")
_HAS_CONFIG = "HAVE_CONFIG_H"


@dataclass(frozen=True)
class Compiled:
    """Both are empty if the budget is spent."""

    modules: Sequence[Module] = ()
    """One for each command that gives other code."""
    failure: str = ""
    """Why it does not compile, with one of its commands or with all."""


class _Remembered(NamedTuple):
    compiled: Compiled
    conditions: object


class Builds:
    def __init__(self, settings: Settings, scope: Scope, files: Files, budget: Budget) -> None:
        for folder in settings.include:
            if not os.path.isdir(folder):
                raise RaveError(f"The include folder {folder} does not exist.")
        for define in settings.define:
            if not re.match(r"[A-Za-z_]", define):
                raise RaveError(f"-D needs the name of a macro, not {define!r}.")
        self._scope, self._files, self._budget = scope, files, budget
        self._timeout = settings.timeout
        self._options = [f"-I{os.path.abspath(folder)}" for folder in settings.include]
        self._options += [f"-D{define}" for define in settings.define]
        self._commands: dict[str, list[Command]] | None = None
        self.headers = Headers(scope, files)

    def plan(
        self, path: str, more: Sequence[str] = (), is_fragment: bool = False
    ) -> list[tuple[Command, Build]]:
        """It fills caches, so call it from one thread."""
        if self._commands is None:
            self._commands = {}
            for listed, own in self._scope.commands.items():
                self._commands.setdefault(os.path.realpath(listed), []).extend(own)
        commands = self._commands.get(os.path.realpath(path))
        return [
            (
                each,
                replace(
                    self._build(path, [*each.options, *more], bool(commands)),
                    is_fragment=is_fragment,
                ),
            )
            for each in commands or [Command()]
        ]

    def _build(self, path: str, own: Sequence[str], has_command: bool) -> Build:
        options = [*self._options, *own]
        supplied = self.headers.supplied(path, options)
        is_configured = any(each.is_derived for name, each in supplied.items() if "config" in name)
        if is_configured and not has_command:  # as the build would, to have it included
            options.insert(0, f"-D{_HAS_CONFIG}")
        folders = self.headers.last_resort(path, options)
        return Build(
            tuple(options), folders, supplied, self._files.boundary, overlay=self._files.overlay
        )

    def compile(self, path: str, plan: Sequence[tuple[Command, Build]]) -> Compiled:
        """Or take what an earlier check has made of the same text, under the same conditions."""
        how = [(command, replace(build, overlay=DISK)) for command, build in plan]
        key = (path, self._files[path].text, repr(how))
        earlier: list[_Remembered] = self._files.memory.compiled.get(key) or []
        for each in earlier:
            if each.conditions == self._conditions(each.compiled):
                return each.compiled
        started = time.time_ns()
        compiled = self._compile(path, plan)
        cancellation.current().raise_if_cancelled()
        units = [each.unit for each in compiled.modules]
        is_finished = (units or compiled.failure) and STOPPED not in compiled.failure
        read = [path, *(header for unit in units for header in unit.headers)]
        if is_finished and not any(self._has_changed(each, started) for each in read):
            kept = [_Remembered(compiled, self._conditions(compiled)), *earlier[:1]]
            size = sum(len(each.unit.ir) for version in kept for each in version.compiled.modules)
            self._files.memory.compiled.put(key, kept, size + len(key[1]))
        return compiled

    def _conditions(self, compiled: Compiled) -> object:
        """All that could make the compiler give another answer for the same command."""
        units = [each.unit for each in compiled.modules]
        included = [path for unit in units for path in (unit.path, *unit.headers)]
        is_whole = not compiled.failure and not any(unit.missing or unit.gaps for unit in units)
        if is_whole and not any(unit.headers for unit in units):
            return list(map(self._read, included))
        headers = self._headers
        if is_whole:  # a new header may hide one that it includes
            return headers, list(map(self._read, included))
        builds = (each for each in self._scope.other_files if _IS_BUILD_FILE.search(each))
        installed = [clang.system_header(name) for unit in units for name in unit.missing]
        read = [*included, *builds, *(headers if compiled.failure else ())]
        return headers, installed, list(map(self._read, read))

    def _has_changed(self, path: str, since: int) -> bool:
        """Then the compiler may have seen another text than we have."""
        return os.path.exists(path) and os.stat(path).st_ctime_ns >= since

    @functools.cached_property
    def _headers(self) -> list[str]:
        return list(filter(c_references.is_header, self._scope.project_files("c")))

    def _read(self, path: str) -> bytes | None:
        with suppress(OSError):
            if self._files.boundary.allows(path) and self._files.overlay.is_file(path):
                return self._files.overlay.read(path)
        return None

    def _compile(self, path: str, plan: Sequence[tuple[Command, Build]]) -> Compiled:
        refusals = [command.refusal for command, _ in plan if command.refusal]
        other_builds = [
            f"another build of {os.path.basename(path)}, since {why}" for why in refusals
        ]
        units: dict[str, Unit] = {}
        failures = refusals if len(refusals) == len(plan) else []
        for command, build in (each for each in plan if not each[0].refusal):
            try:
                unit = self._unit(path, command, build)
            except NotCompilableError as error:
                remedies = [text for end, text in _REMEDIES.items() if f"({end})" in str(error)]
                failures.append(". ".join([str(error), *remedies]))
                continue
            if unit is None:
                return Compiled()
            same = units.get(unit.ir, unit)
            gaps = (*same.gaps, *unit.gaps, *other_builds)
            missing = (*same.missing, *unit.missing)
            units[unit.ir] = replace(
                same, gaps=tuple(dict.fromkeys(gaps)), missing=tuple(dict.fromkeys(missing))
            )
        return Compiled([Module(unit) for unit in units.values()], next(iter(failures), ""))

    def _unit(self, path: str, command: Command, build: Build) -> Unit | None:
        unit = self._charged(path, build)
        noticed = list(self._noticed(command, unit)) if unit else []
        if optimisation := [flag for flag in noticed if flags.definitions_of(flag)]:
            options = (*build.options, *flags.definitions_of(optimisation[0]))
            unit = self._charged(path, replace(build, options=options))
        if unit is None:
            return None
        disobeyed = [
            *command.disobeyed,
            *(
                flag
                for flag in self._noticed(command, unit)
                if flag not in optimisation or self._asks_for(unit, "__NO_INLINE__")
            ),
        ]
        gaps = (
            f"what {flag} does to {os.path.basename(path)}, which is not obeyed"
            for flag in disobeyed
        )
        return replace(unit, gaps=(*unit.gaps, *gaps))

    def _noticed(self, command: Command, unit: Unit) -> Iterator[str]:
        """The flags whose macros the code asks for."""
        return (flag for flag in command.with_macros if self._asks_for(unit, flags.macros_of(flag)))

    def _asks_for(self, unit: Unit, macros: str) -> bool:
        return any(re.search(macros, self._files[each].text) for each in (unit.path, *unit.headers))

    def _charged(self, path: str, build: Build) -> Unit | None:
        """None if the budget is spent."""
        cancellation.current().raise_if_cancelled()
        if (seconds := min(self._timeout, self._budget.left)) <= 0:
            return None
        try:
            unit = compile_file(path, build, seconds=math.ceil(seconds))
        except NotCompilableError as error:
            self._budget.charge(math.ceil(seconds) * (f"({Ending.CPU_LIMIT})" in str(error)))
            raise
        self._budget.charge(unit.cpu_seconds)
        return unit
