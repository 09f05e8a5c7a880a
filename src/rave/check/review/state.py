"""A project's files at one moment, so that a check sees them as they were, whatever is edited."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from rave.check import project, sources
from rave.check.discover import compile_commands, git
from rave.check.discover.languages import FLOW_LANGUAGES, is_page
from rave.check.discover.scope import TEMPLATES
from rave.check.discover.search import Search
from rave.check.files import Files
from rave.check.outline import Outline
from rave.check.review.lines import Comparison
from rave.check.settings import Settings
from rave.check.workspace import Workspace
from rave.core.boundary import is_under
from rave.core.errors import RaveError
from rave.core.overlay import DISK, Overlay
from rave.source.javascript import pages, resolution

MAX_FILES, MAX_BYTES = 100_000, 500 * 2**20
_SETTINGS, _IGNORES = "pyproject.toml", ".gitignore"
_INCLUDED = (".inc", ".inl", ".def", ".h.in")
_ONLY_AS_TEMPLATES = (".txt", ".xml", ".svg")


@dataclass(frozen=True)
class Rules:
    """All that decides which findings count, other than the code."""

    settings: Settings
    files: Overlay
    """The baseline, models, rules and `.gitignore` files."""


@dataclass(frozen=True)
class State:
    contents: Mapping[str, bytes | None]
    """The code and its templates. None stands for a file that cannot be read."""
    rules: Rules
    passed_over: frozenset[str] = field(default=frozenset(), compare=False)
    """The names of the folders and files that are not looked at."""
    only_templates: frozenset[str] = field(default=frozenset(), compare=False)
    """The pages whose scripts are passed over."""

    @classmethod
    def read(
        cls, workspace: Workspace, root: str, overlay: Overlay = DISK, rules: Rules | None = None
    ) -> Self:
        """With `rules`, it has the files that those would not pass over."""
        if project.is_private(Path(root)):
            raise RaveError(f"{root} is not a project. Work in a folder of its own.")
        overlay = workspace.buffers | overlay
        chosen = rules.settings if rules else workspace.settings_for(root, overlay)
        boundary = workspace.boundary_for([root], chosen)
        if rules:  # a .gitignore that has come since is not obeyed either
            overlay = overlay | rules.files
        files = Files(boundary, overlay, obeyed_ignores=rules.files.contents if rules else None)
        search = Search([root], chosen.exclude, files)
        paths = list(dict.fromkeys([*search.found, *filter(_bears_on_code, search.others)]))
        if len(paths) > MAX_FILES:
            raise RaveError(f"{root} has more than the limit of {MAX_FILES:,} source files.")
        own = (*chosen.rules, *chosen.models, chosen.baseline, chosen.compile_commands)
        named = [os.path.abspath(each) for each in own if each]
        ruling = [
            path
            for path in dict.fromkeys([*search.others, *filter(overlay.is_file, named)])
            if os.path.basename(path) in (_IGNORES, compile_commands.NAME) or is_under(path, named)
        ]
        rules = rules or Rules(chosen, Overlay(dict(_contents(ruling, overlay, MAX_BYTES))))
        names = frozenset(Path(path).stem for path in search.passed_over)
        contents = dict(_contents(paths, overlay, sources.MAX_FILE_BYTES))
        return cls(contents, rules, names, frozenset(filter(is_page, search.passed_over)))

    @classmethod
    def at_commit(cls, workspace: Workspace, root: str, commit: str) -> Self:
        """Without a repository or a commit, it has no code yet."""
        repository = project.repository_of(root)
        if repository is None or not commit:
            return replace(cls.read(workspace, root), contents={})
        changed = (each for each in git.differences(repository, commit) if is_under(each, [root]))
        wanted = sorted(each for each in changed if _is_of_interest(each))
        return cls.read(workspace, root, git.contents(repository, commit, wanted))

    def overlay_on(self, other: "State") -> Overlay:
        """It shows this state, on a disk that may have the files of `other`."""
        hidden = dict.fromkeys(other.contents.keys() - self.contents.keys())
        readable = {path: each for path, each in self.contents.items() if each is not None}
        return Overlay({**hidden, **readable, **self.rules.files.contents})

    def differences(self, other: "State") -> set[str]:
        paths = self.contents.keys() | other.contents.keys()
        return {p for p in paths if self.contents.get(p, b"\0") != other.contents.get(p, b"\0")}

    def paths(self, language: str) -> list[str]:
        return [path for path, each in self._languages.items() if each == language]

    def outline(self, path: str, files: Files) -> Outline:
        """Empty if it has no such file."""
        content = self.contents.get(path := os.path.abspath(path))
        if content is None:
            return Outline("", "")
        return Files(overlay=Overlay({path: content}), memory=files.memory)[path]

    def since(self, earlier: "State", path: str, files: Files) -> Comparison:
        path = os.path.abspath(path)
        now, then = self.outline(path, files), earlier.outline(path, files)
        if (key := (path, then.text)) not in self._comparisons:
            self._comparisons[key] = Comparison(now, then)
        return self._comparisons[key]

    @cached_property
    def _comparisons(self) -> dict[tuple[str, str], Comparison]:
        return {}

    @cached_property
    def _languages(self) -> dict[str, str]:
        return {
            path: "javascript" if _has_script(path, content) else sources.language_of(path)
            for path, content in self.contents.items()
            if path not in self.only_templates
        }

    @property
    def flow_paths(self) -> list[str]:
        return [path for language in FLOW_LANGUAGES for path in self.paths(language)]


def _has_script(path: str, content: bytes | None) -> bool:
    return is_page(path) and pages.has_script(sources.decoded(content or b""))


def _bears_on_code(path: str) -> bool:
    if path.endswith(_ONLY_AS_TEMPLATES):
        return "template" in os.path.dirname(path).lower()
    return path.endswith((*TEMPLATES, *_INCLUDED, ".prisma")) or resolution.is_settings(path)


def _is_of_interest(path: str) -> bool:
    is_ruling = path.endswith((_SETTINGS, _IGNORES, ".json", ".sarif", ".yaml", ".yml"))
    return is_ruling or _bears_on_code(path) or bool(sources.language_of(path))


def _contents(
    paths: Iterable[str], overlay: Overlay, most_bytes: int
) -> Iterator[tuple[str, bytes | None]]:
    total = 0
    for path in paths:
        content = None
        with suppress(OSError):
            if overlay.is_file(path) and overlay.size(path) <= most_bytes:
                content = overlay.read(path)
        total += len(content or b"")
        if total > MAX_BYTES:
            raise RaveError("The project has more than the limit of 500 MiB of source files.")
        yield path, content
