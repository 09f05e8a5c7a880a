"""What a check is about: the files that were asked for, and the others that bear on them."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from rave.check import project, sources
from rave.check.discover import c_references, compile_commands, config_headers, git, python_imports
from rave.check.discover.search import Search
from rave.check.files import Files
from rave.check.settings import Settings
from rave.core.boundary import is_under
from rave.core.errors import RaveError
from rave.core.finding import Finding

_DECIDE_EVERYTHING = ("pyproject.toml", compile_commands.NAME)
_TEMPLATES = (
    *(".html", ".htm", ".xhtml", ".xml", ".svg", ".txt"),
    *(".j2", ".jinja", ".jinja2", ".tpl", ".tmpl"),
)
_NEVER_INCLUDED = (".png", ".jpg", ".gif", ".pdf", ".zip", ".gz", ".o", ".a", ".so", ".md", ".json")


class Scope:
    def __init__(self, given: Sequence[str | Path], settings: Settings, files: Files) -> None:
        self._settings, self._files = settings, files
        self._given = [files.meant(os.path.abspath(path)) for path in given]
        databases = [path for path in given if Path(path).name == compile_commands.NAME]
        self._named_databases = databases or list(filter(None, [settings.compile_commands]))
        paths = [os.path.abspath(path) for path in given if path not in databases]
        self._single = {path for path in paths if os.path.isfile(path)} - files.stand_ins.keys()
        if self._named_databases:
            listed = list(filter(c_references.is_compiled, self.commands))
            paths += listed if databases else []
        self._search = Search(paths, settings.exclude, files.boundary)
        self.found, self.skipped = self._search.found, self._search.skipped
        self.passed_over = self._search.passed_over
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

    @cached_property
    def commands(self) -> compile_commands.Commands:
        found = self._named_databases or compile_commands.find(self._given, self._settings.exclude)
        return compile_commands.read(found, self._files.boundary)

    @cached_property
    def other_files(self) -> list[str]:
        """The project's files that are no source, such as templates and build files."""
        return list(dict.fromkeys(path for each in self._searches for path in each.others))

    @cached_property
    def header_templates(self) -> dict[str, list[str]]:
        """By the name of the header that a build makes of them."""
        return config_headers.templates(self.other_files, self._files)

    @cached_property
    def edits_configuration(self) -> bool:
        """Whether a header that is derived from a template may have changed."""
        templates = {path for each in self.header_templates.values() for path in each}
        return any(
            path in templates or path.endswith(config_headers.BUILD_FILES) for path in self.edited
        )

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
        """The C files and headers that seem to include an edited file, however indirectly."""
        edited = [path for path in self.edited if not path.endswith(".py")]
        if not self.is_diff:
            edited = [path for path in edited if c_references.is_header(path)]
        if not edited or not (among := self.possible_users("c")):
            return []
        edited += self.header_templates if self.edits_configuration else ()
        between = [*self.project_files("c"), *filter(_may_be_included, self.other_files)]
        found = c_references.includers(edited, between, self._files)
        names = {os.path.basename(path) for path in (*edited, *found)}
        for path, commands in self.commands.items():  # which can force a header on it
            words = (word for each in commands for word in each.options)
            found += [path] * (not names.isdisjoint(map(os.path.basename, words)))
        return sorted(set(found).intersection(among))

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
        needed = set(python_imports.with_imports(start, self.top, self._text))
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
    def top(self) -> str:
        """The project's folder."""
        return str(self._root or os.path.commonpath(list(map(os.path.dirname, self.found))))

    def _text(self, path: str) -> str:
        return self._files[path].text

    @cached_property
    def _searches(self) -> list[Search]:
        if self._root is None or self._given == [str(self._root)]:
            return [self._search]
        return [self._search, Search([self._root], self._settings.exclude, self._files.boundary)]

    @cached_property
    def _project(self) -> list[str]:
        found = [path for each in self._searches for path in each.found]
        has_c = any(sources.language_of(path) == "c" for path in found)
        listed = filter(self._files.boundary.allows, self.commands if has_c else ())
        paths = dict.fromkeys([*found, *listed])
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
        return python_imports.importers(edited, among, self.top, self._text)

    def _changes_that_matter(self) -> git.Changes | None:
        if self._settings.diff is None:
            return None
        if self._files.stand_ins:
            raise RaveError("--diff cannot be used with standard input.")
        changes = git.changes_since(self._settings.diff, os.path.commonpath(self._given))
        own = [os.path.abspath(each) for each in (*self._settings.rules, *self._settings.models)]
        if any(sources.language_of(path) == "c" for path in self.found):
            own += (
                path
                for each in self.commands.values()
                for command in each
                for path in command.responses
            )
        if any(path.endswith(_DECIDE_EVERYTHING) or is_under(path, own) for path in changes):
            return None
        folders = [path for path in changes if os.path.isdir(path)]  # other repositories
        changes |= dict.fromkeys(path for path in self.found if is_under(path, folders))
        return changes

    def _is_asked(self, path: str) -> bool:
        if self._changes is None or path in self._changes or not os.path.isfile(path):
            return True
        is_python = sources.language_of(path) == "python"
        return is_python and any(name in self._files[path].text for name in self._templates)

    @cached_property
    def _templates(self) -> set[str]:
        """The names of those that changed, and of those that include, extend or import one."""
        names = {
            os.path.basename(each) for each in self._changes or () if each.endswith(_TEMPLATES)
        }
        left = [path for path in self.other_files if path.endswith(_TEMPLATES)] if names else []
        while new := [path for path in left if any(name in self._text(path) for name in names)]:
            names.update(map(os.path.basename, new))
            left = [path for path in left if path not in new]
        return names


def _may_be_included(path: str) -> bool:
    """Any file can be, but reading every picture and page of a project would take long."""
    return not path.lower().endswith(_NEVER_INCLUDED)
