"""Compile a C file in each of the ways in which its project builds it."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rave.c.frontend.compile import Build, Unit, compile_file
from rave.c.frontend.compiler import NotCompilableError
from rave.c.frontend.module import Module
from rave.check.budget import Budget
from rave.check.discover import flags
from rave.check.discover.c.headers import Headers
from rave.check.discover.compile_commands import Command
from rave.check.discover.scope import Scope
from rave.check.files import Files
from rave.check.settings import Settings
from rave.core.errors import RaveError
from rave.tools.process import Ending

_REMEDIES = {
    Ending.BLOCKED: "It was waiting to read, as when a file includes a pipe or a terminal",
    Ending.CPU_LIMIT: "Raise --timeout or --budget",
}
_HAS_CONFIG = "HAVE_CONFIG_H"


@dataclass(frozen=True)
class Compiled:
    """Both are empty if the budget is spent."""

    modules: Sequence[Module] = ()
    """One for each command that gives other code."""
    failure: str = ""
    """Why it does not compile, with one of its commands or with all."""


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
        commands = self._commands.get(os.path.realpath(self._files.meant(path)))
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
        meant = self._files.meant(path)
        options = [*self._options, *own, *["-iquote", os.path.dirname(meant)] * (meant != path)]
        supplied = self.headers.supplied(path, options)
        is_configured = any(each.is_derived for name, each in supplied.items() if "config" in name)
        if is_configured and not has_command:  # as the build would, to have it included
            options.insert(0, f"-D{_HAS_CONFIG}")
        folders = self.headers.last_resort(path, options)
        return Build(tuple(options), folders, supplied, self._files.boundary)

    def compile(self, path: str, plan: Sequence[tuple[Command, Build]]) -> Compiled:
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
        if (seconds := min(self._timeout, self._budget.left)) <= 0:
            return None
        try:
            unit = compile_file(path, build, seconds=math.ceil(seconds))
        except NotCompilableError as error:
            self._budget.charge(math.ceil(seconds) * (f"({Ending.CPU_LIMIT})" in str(error)))
            raise
        self._budget.charge(unit.cpu_seconds)
        return unit
