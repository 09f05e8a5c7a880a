"""What a check is about: the files that were asked for, and the others that bear on them."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from rave.check import project, sources
from rave.check.discover import c_references, compile_commands, git, python_imports
from rave.check.files import Files
from rave.check.settings import Settings
from rave.core.errors import RaveError
from rave.core.finding import Finding

_DECIDE_EVERYTHING = ("pyproject.toml", compile_commands.NAME)
_TEMPLATES = (".html", ".htm", ".xml", ".txt", ".j2", ".jinja", ".jinja2")


class Scope:
    def __init__(self, given: Sequence[str | Path], settings: Settings, files: Files) -> None:
        self._settings, self._files = settings, files
        self._given = [files.meant(os.path.abspath(path)) for path in given]
        databases = [path for path in given if Path(path).name == compile_commands.NAME]
        named = databases[0] if databases else settings.compile_commands
        self.commands = compile_commands.find(self._given, named)
        paths = [os.path.abspath(path) for path in given if path not in databases]
        self._single = {path for path in paths if os.path.isfile(path)} - files.stand_ins.keys()
        paths += [path for path in self.commands if databases and path.endswith(".c")]
        self.skipped: Counter[str] = Counter()
        self.found = sources.find(paths, settings.exclude, self.skipped)
        if not self.found:
            others = f", only {', '.join(sorted(self.skipped))}" if self.skipped else ""
            raise RaveError(
                f"There is no C or Python file in {', '.join(map(str, given))}{others}."
            )
        self._changes = self._changes_that_matter()
        self.asked = [path for path in self.found if self._is_asked(path)]
        """The files to report on."""
        self.edited = set(self._single if self._changes is None else self._changes)
        """The files whose users are checked too."""

    @property
    def is_diff(self) -> bool:
        return self._changes is not None

    @property
    def names_its_programs(self) -> bool:
        """Loose files, named as for a compiler. What their `main` does not call is not meant."""
        return self._root is None and self._single.issuperset(self.found)

    @property
    def whole(self) -> list[str]:
        """The files of which every finding is in the report."""
        return [] if self.is_diff else self.asked

    def project_files(self, language: str) -> list[str]:
        """With those that were not asked for."""
        return self._by_language[language]

    def possible_users(self, language: str) -> list[str]:
        """A folder that is named bounds the check. A single file does not."""
        paths = self._project if self._single else self.found
        return [path for path in paths if sources.language_of(path) == language]

    def includers(self) -> list[str]:
        """The C files that seem to include an edited file, however indirectly."""
        edited = [path for path in self.edited if sources.language_of(path) != "python"]
        if not self.is_diff:
            edited = [path for path in edited if c_references.is_header(path)]
        if not edited:
            return []
        return c_references.includers(edited, self.possible_users("c"), self._files)

    def changed_lines(self, path: str) -> set[int]:
        return (self._changes or {}).get(path) or self.all_lines(path)

    def all_lines(self, path: str) -> set[int]:
        return set(range(1, len(self._files[path].lines) + 1))

    @cached_property
    def python_context(self) -> list[str]:
        """The modules that were not asked for, but through which a flow can come or go."""
        if not self.edited or not self._python_asked:
            return []
        start = [*self._python_asked, *self._python_users]
        needed = set(python_imports.with_imports(start, self._top, self._files))
        needed.difference_update(self.asked)
        return sorted(needed.intersection(self._project)) if needed else []

    def concerns(self, finding: Finding) -> bool:
        """Whether it is about more than a file that was read for context."""
        places = {finding.path, *(step.path for step in finding.flow)}
        return not places.issubset(self._bystanders)

    @cached_property
    def _bystanders(self) -> set[str]:
        return set(self.python_context).difference(self._python_users if self.is_diff else ())

    @cached_property
    def _root(self) -> Path | None:
        return project.root_of(os.path.commonpath(self._given))

    @cached_property
    def _top(self) -> str:
        return str(self._root or os.path.commonpath(list(map(os.path.dirname, self.found))))

    @cached_property
    def _project(self) -> list[str]:
        more = sources.find([self._root], self._settings.exclude) if self._root else []
        paths = dict.fromkeys([*self.found, *more, *self.commands])
        return [path for path in paths if path not in self._files.stand_ins.values()]

    @cached_property
    def _by_language(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = defaultdict(list)
        for path in self._project:
            files[sources.language_of(path)].append(path)
        return files

    @cached_property
    def _python_asked(self) -> list[str]:
        return [path for path in self.asked if sources.language_of(path) == "python"]

    @cached_property
    def _python_users(self) -> list[str]:
        edited = [path for path in self._python_asked if self.is_diff or path in self.edited]
        if not edited:
            return []
        among = self.possible_users("python")
        return python_imports.importers(edited, among, self._top, self._files)

    def _changes_that_matter(self) -> git.Changes | None:
        if self._settings.diff is None:
            return None
        if self._files.stand_ins:
            raise RaveError("--diff cannot be used with standard input.")
        changes = git.changes_since(self._settings.diff, os.path.commonpath(self._given))
        own = [os.path.abspath(each) for each in (*self._settings.rules, *self._settings.models)]
        if any(path.endswith(_DECIDE_EVERYTHING) or _is_under(path, own) for path in changes):
            return None
        folders = [path for path in changes if os.path.isdir(path)]  # other repositories
        changes |= dict.fromkeys(path for path in self.found if _is_under(path, folders))
        return changes

    def _is_asked(self, path: str) -> bool:
        if self._changes is None or path in self._changes or not os.path.isfile(path):
            return True
        is_python = sources.language_of(path) == "python"
        return is_python and any(name in self._files[path].text for name in self._templates)

    @cached_property
    def _templates(self) -> set[str]:
        return {os.path.basename(each) for each in self._changes or () if each.endswith(_TEMPLATES)}


def _is_under(path: str, folders: Iterable[str]) -> bool:
    return any(f"{path}{os.sep}".startswith(f"{folder}{os.sep}") for folder in folders)
