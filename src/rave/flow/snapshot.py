"""The summaries of the last run. Those still hold that rest on nothing that has changed."""

import functools
import hashlib
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from rave.flow.models.library import Library
from rave.flow.program import INDEX, WHOLE, InvalidCodeError, Project, Question, digest
from rave.flow.summary import Summary
from rave.tools.files import digest_of_folders, from_json, to_json, write_atomically


@dataclass
class Snapshot:
    parts: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each file, the digests of its parts."""
    summaries: dict[str, Summary] = field(default_factory=dict)
    modules: list[str] = field(default_factory=list)
    """The paths of all that the project had."""

    def brought_up_to(self, project: Project) -> "Snapshot":
        now = self.with_digests(project).parts
        changed = {path: _differences(self.parts.get(path, {}), now[path]) for path in now}
        changed = {path: parts for path, parts in changed.items() if parts}
        unsettled = project.unsettled_since(self.modules) if self.summaries else set()
        holding = {
            path: each
            for path, each in self.summaries.items()
            if unsettled.isdisjoint(each.needs) and _holds(each, changed)
        }
        return Snapshot(now, holding)

    def with_digests(self, project: Project) -> "Snapshot":
        """Of all that its summaries rest on, as that is now."""
        needs = [summary.needs for summary in self.summaries.values()]
        templates = {path for each in needs for path in each} - project.modules.keys() - {INDEX}
        parts = {path: {WHOLE: digest(project.template(path))} for path in templates}
        questions = {question for each in needs for question in each.get(INDEX, ())}
        parts[INDEX] = {each: _answer(project, each) for each in questions}
        for path, module in project.modules.items():
            parts[path] = self.parts.get(path, {})
            if parts[path].get(WHOLE) != (whole := digest(module.text)):
                parts[path] = {WHOLE: whole}
                with suppress(InvalidCodeError):
                    parts[path] |= module.parts()
        return Snapshot(parts, self.summaries, list(project.modules))

    def save(self, path: Path) -> None:
        """If it cannot be saved, the next run merely takes longer."""
        with suppress(OSError):
            write_atomically(path, zlib.compress(to_json(self).encode(), 1))


def _answer(project: Project, asked: str) -> str:
    question, _, subject = asked.partition(" ")
    return digest(str(project.answer(Question(question), subject)))


def _differences(before: dict[str, str], now: dict[str, str]) -> set[str]:
    if before is now:
        return set()
    return {part for part in before | now if before.get(part) != now.get(part)}


def _holds(summary: Summary, changed: Mapping[str, set[str]]) -> bool:
    return all(parts.isdisjoint(summary.needs.get(path, ())) for path, parts in changed.items())


@functools.cache
def _engine_digest(front_end: Path) -> str:
    return digest_of_folders(here := Path(__file__).parent, here.with_name("source"), front_end)


def location(folder: Path, project: Project, library: Library, front_end: Path) -> Path:
    identity = [_engine_digest(front_end), sys.version, project.root, library.own]
    key = hashlib.sha256(repr(identity).encode(errors="replace")).hexdigest()
    return folder / front_end.name / key


class Store:
    """Where snapshots are kept: on disk, unless a subclass knows better."""

    def load(self, path: Path) -> Snapshot:
        """A damaged one counts as empty."""
        try:
            return from_json(zlib.decompress(path.read_bytes()), Snapshot)
        except (OSError, zlib.error, ValueError):
            return Snapshot()

    def save(self, state: Snapshot, path: Path) -> None:
        state.save(path)
