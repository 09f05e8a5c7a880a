"""What a check is about: the files that were asked for, and the others that bear on them."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from rave.check import project, sources
from rave.check.discover import c_references, compile_commands, config_headers, git
from rave.check.discover.application import Application
from rave.check.discover.c.auxiliary import is_auxiliary
from rave.check.discover.dependents import Dependents
from rave.check.discover.imports import Imports
from rave.check.discover.languages import FLOW_LANGUAGES, is_page, language_of_code
from rave.check.discover.search import Search, has_script, kind_of_file, lies_in_excluded
from rave.check.files import Files
from rave.check.settings import Settings
from rave.core.boundary import is_under
from rave.core.errors import RaveError
from rave.core.finding import Finding, Step
from rave.source.javascript import SUFFIXES, resolution
from rave.source.javascript.pages import PAGES

_DECIDE_EVERYTHING = ("pyproject.toml", compile_commands.NAME)
TEMPLATES = (
    *(".html", ".htm", ".xhtml", ".xml", ".svg", ".txt"),
    *(".j2", ".jinja", ".jinja2", ".tpl", ".tmpl"),
    *(".ejs", ".pug", ".hbs", ".handlebars"),
)
_PAGES = (*PAGES, ".pug")
_WITHOUT_SUFFIX = (".ejs", ".pug", ".hbs", ".handlebars")
_NEVER_INCLUDED = (".png", ".jpg", ".gif", ".pdf", ".zip", ".gz", ".o", ".a", ".so", ".md", ".json")


class Scope:
    def __init__(self, given: Sequence[str | Path], settings: Settings, files: Files) -> None:
        self._settings, self._files = settings, files
        self._applications: dict[str, Application] = {}
        self._given = list(map(os.path.abspath, given))
        databases = [path for path in given if Path(path).name == compile_commands.NAME]
        self._named_databases = databases or list(filter(None, [settings.compile_commands]))
        paths = [os.path.abspath(path) for path in given if path not in databases]
        excluded = set(filter(self._is_excluded, paths)) if settings.force_exclude else set()
        paths = [path for path in paths if path not in excluded]
        pages = {each for each in paths if each.endswith(_PAGES) and files.overlay.is_file(each)}
        paths = [path for path in paths if path not in pages or has_script(path, files)]
        self._single = set(filter(files.overlay.is_file, paths))
        if self._named_databases:
            listed = list(filter(c_references.is_compiled, self.commands))
            paths += listed if databases else []
        self._search = Search(paths, settings.exclude, files)
        self.found, self.skipped = self._search.found, self._search.skipped
        self.passed_over = self._search.passed_over | dict.fromkeys(excluded, "excluded")
        if pages:  # they are checked with the code that renders them
            names_one = _naming(self._with_including_templates(pages))
            code = (
                [p for each in FLOW_LANGUAGES for p in self.project_files(each)]
                if self._root
                else []
            )
            rendering = [path for path in code if not is_page(path) and names_one(self._text(path))]
            self.found = list(dict.fromkeys([*self.found, *rendering]))
            self._single.update(rendering)
            unused = () if rendering else pages.difference(self.found)
            self.passed_over |= dict.fromkeys(unused, "template that no code names")
        if not self.found and not excluded and not (pages and settings.force_exclude):
            others = f", only {', '.join(sorted(self.skipped))}" if self.skipped else ""
            raise RaveError(
                "There is no C, Python, JavaScript or TypeScript file in "
                f"{', '.join(map(str, given))}{others}."
            )
        self._changes = self._changes_that_matter()
        self.asked = [path for path in self.found if self._is_asked(path)]
        """The files to report on."""
        self.edited = set(self._single if self._changes is None else self._changes)
        """The files that are named one by one or have changed. They can break their users."""
        self.c_users: Sequence[str] = ()
        """The C files that call one of those that were asked for, once that is known."""

    @cached_property
    def commands(self) -> compile_commands.Commands:
        boundary = self._files.boundary
        if self._named_databases:
            return compile_commands.read(self._named_databases, boundary)
        found = compile_commands.find(self._given, self._settings.exclude)
        inside = (path for path in found if is_under(path, boundary.outline))
        return compile_commands.read(inside, boundary)

    @cached_property
    def other_files(self) -> list[str]:
        """The project's files that are no source, such as templates and build files."""
        return in_order(path for each in self._searches for path in each.others)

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

    @cached_property
    def possible_users(self) -> list[str]:
        """Of C. The tests and examples beside a folder that is named are not part of it."""
        paths, found = self.project_files("c"), set(self.found)
        if self.edited:
            return paths
        top = os.path.commonpath(self._given)
        return [
            path
            for path in paths
            if path in found or not is_auxiliary(path, os.path.commonpath([top, path]))
        ]

    def includers(self) -> list[str]:
        """The C files and headers that seem to include an edited file, however indirectly."""
        edited = [path for path in self.edited if sources.language_of(path) not in FLOW_LANGUAGES]
        if not self.is_diff:
            edited = [path for path in edited if c_references.is_header(path)]
        if not edited or not (among := self.possible_users):
            return []
        edited += self.header_templates if self.edits_configuration else ()
        between = [*self.project_files("c"), *filter(_may_be_included, self.other_files)]
        found = c_references.includers(edited, between, self._files)
        names = {os.path.basename(path) for path in (*edited, *found)}
        for path, commands in self.commands.items():  # which can force a header on it
            words = (word for each in commands for word in each.options)
            found += [path] * (not names.isdisjoint(map(os.path.basename, words)))
        return sorted(set(found).intersection(among))

    def context(self, language: str) -> list[str]:
        """The rest of the application that the code which was asked for is part of."""
        return self._application(language).context(names_files=bool(self.edited))

    def needs(self, path: str) -> bool:
        """Whether the answer is incomplete without this file of Python or JavaScript."""
        if path in self._asked or not self.edited:
            return path in self._asked
        return path in self._application(language_of_code(path)).needed

    def concerns(self, finding: Finding) -> bool:
        """Whether it touches a file that was asked for, or code that rests on an edited one."""
        places: list[Finding | Step] = [finding, *finding.flow, *filter(None, [finding.cause])]
        if any(each.path in self._asked for each in places):
            return True
        if not self.edited:
            return False
        languages = {language_of_code(each.path) for each in places}
        if "c" in languages:
            dependents = [self._c_dependents]
        else:
            dependents = [self._application(e).dependents for e in FLOW_LANGUAGES if e in languages]
        return any(own.include(each.path, each.line) for own in dependents for each in places)

    @cached_property
    def _asked(self) -> set[str]:
        return set(self.asked)

    @cached_property
    def _c_dependents(self) -> Dependents:
        edited = [path for path in self.asked if sources.language_of(path) == "c"]
        headers = filter(c_references.is_header, self.project_files("c"))
        return Dependents(edited, [*self.c_users, *headers], self._files)

    def _is_excluded(self, path: str) -> bool:
        top = str(project.root_of(path) or os.path.dirname(path))
        is_built = bool(kind_of_file(path, top, self._files))
        return is_built or lies_in_excluded(path, top, self._settings.exclude)

    @cached_property
    def _root(self) -> Path | None:
        """Or as much of the project as may be read."""
        start, boundary = os.path.commonpath(self._given), self._files.boundary
        if (root := project.root_of(start)) is None or boundary.allows(root):
            return root
        inner = (
            each for each in boundary.places if is_under(start, [each]) and os.path.isdir(each)
        )
        return next(map(Path, inner), root)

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
        return [self._search, Search([self._root], self._settings.exclude, self._files)]

    @cached_property
    def _project(self) -> list[str]:
        found = [path for each in self._searches for path in each.found]
        has_c = any(sources.language_of(path) == "c" for path in found)
        listed = filter(self._files.boundary.allows, self.commands if has_c else ())
        return in_order([*found, *listed])

    @cached_property
    def _by_language(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = defaultdict(list)
        for path in self._project:
            files[language_of_code(path)].append(path)
        return files

    def _application(self, language: str) -> Application:
        if language not in self._applications:
            asked = [path for path in self.asked if language_of_code(path) == language]
            edited = [path for path in asked if self.is_diff or path in self.edited]
            imports = Imports(language, self.project_files(language), self.top, self._files)
            self._applications[language] = Application(asked, edited, imports, self._files)
        return self._applications[language]

    def _changes_that_matter(self) -> set[str] | None:
        start = os.path.commonpath(self._given)
        if self._settings.diff is not None:
            changes = git.changes_since(self._settings.diff, start)
        elif self._settings.staged:
            changes = git.staged(start)
        else:
            return None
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
        return changes.union(path for path in self.found if is_under(path, folders))

    def _is_asked(self, path: str) -> bool:
        if self._changes is None or path in self._changes:
            return True
        if not self._files.overlay.is_file(path):  # reading it will say why
            return True
        if language_of_code(path) == "javascript" and is_under(path, self._reconfigured):
            return True
        is_flow = sources.language_of(path) in FLOW_LANGUAGES
        return is_flow and bool(self._mentions_a_change(self._files[path].text))

    @cached_property
    def _reconfigured(self) -> list[str]:
        """The folders in which an import of JavaScript may have come to mean another file."""
        return [os.path.dirname(e) for e in self._changes or () if resolution.is_settings(e)]

    @cached_property
    def _mentions_a_change(self) -> Callable[[str], object]:
        """Whether a text names a template that has changed, or a module that has been deleted."""
        changes, overlay = self._changes or (), self._files.overlay
        templates = self._with_including_templates(e for e in changes if e.endswith(TEMPLATES))
        deleted = [each for each in changes if not overlay.is_file(each)]
        modules = (Path(e.removesuffix("/__init__.py")).stem for e in deleted if e.endswith(".py"))
        imports = [rf"^[ \t]*(?:from|import)\b.*\b{re.escape(name)}\b" for name in modules]
        scripts = (Path(each).with_suffix("") for each in deleted if each.endswith(SUFFIXES))
        stems = (each.parent.name if each.name == "index" else each.name for each in scripts)
        imports += (rf"""/{re.escape(stem)}(?:/index)?(?:\.\w+)?["']""" for stem in stems)
        return _naming(templates, imports)

    def _with_including_templates(self, paths: Iterable[str]) -> set[str]:
        """Their names, and the names of those that include, extend or import one."""
        names = set(map(os.path.basename, paths))
        left = [path for path in self.other_files if path.endswith(TEMPLATES)] if names else []
        while new := [path for path in left if _naming(names)(self._text(path))]:
            names.update(map(os.path.basename, new))
            left = [path for path in left if path not in new]
        return names


def _naming(templates: Iterable[str], others: Iterable[str] = ()) -> Callable[[str], object]:
    """A search for these templates, or other patterns. JavaScript's engines need no suffix."""
    patterns = [*map(re.escape, templates), *others]
    short = (os.path.splitext(each)[0] for each in templates if each.endswith(_WITHOUT_SUFFIX))
    patterns += (
        rf"(?:render|view|include|extends|>)\W*(?:[\w./-]*/)?{re.escape(e)}\b" for e in short
    )
    return re.compile("|".join(patterns) or "(?!)", re.MULTILINE).search


def in_order(paths: Iterable[str]) -> list[str]:
    """Each once, and as a search of the whole project finds them, however they were named."""
    return sorted(set(paths), key=lambda path: path.split(os.sep))


def _may_be_included(path: str) -> bool:
    """Any file can be, but reading every picture and page of a project would take long."""
    return not path.lower().endswith(_NEVER_INCLUDED)
