"""The facts of the last run, of which those still hold that rest on nothing that has changed."""

import functools
import hashlib
import sys
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from rave.python.facts import Facts
from rave.python.models.library import Library
from rave.python.resolve.module import WHOLE, digest
from rave.python.resolve.project import CLASSES, Project
from rave.source.python.syntax import ParseError
from rave.tools.files import digest_of_folders, from_json, to_json, write_atomically


@dataclass
class Snapshot:
    parts: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each file, the digests of its parts."""
    facts: dict[str, Facts] = field(default_factory=dict)

    def brought_up_to(self, project: Project) -> "Snapshot":
        texts = {path: module.text for path, module in project.modules.items()} | project.templates
        parts, changed = {}, {}
        for path, text in texts.items():
            parts[path] = before = self.parts.get(path, {})
            if before.get(WHOLE) != (whole := digest(text)):
                parts[path] = now = {WHOLE: whole} | _parts(project, path)
                changed[path] = _differences(before, now)
        before = self.parts.get(CLASSES, {})
        parts[CLASSES] = now = {word: digest(str(each)) for word, each in project.classes.items()}
        changed[CLASSES] = _differences(before, now)
        kept = {path: facts for path, facts in self.facts.items() if _holds(facts, changed)}
        return Snapshot(parts, kept)

    def save(self, path: Path) -> None:
        """If it cannot be saved, the next run merely takes longer."""
        with suppress(OSError):
            write_atomically(path, zlib.compress(to_json(self).encode(), 1))


def _differences(before: dict[str, str], now: dict[str, str]) -> set[str]:
    return {part for part in before | now if before.get(part) != now.get(part)}


def _parts(project: Project, path: str) -> dict[str, str]:
    with suppress(ParseError, KeyError):
        return project.modules[path].parts()
    return {}


def _holds(facts: Facts, changed: Mapping[str, set[str]]) -> bool:
    return all(parts.isdisjoint(facts.needs.get(path, ())) for path, parts in changed.items())


@functools.cache
def engine_digest() -> str:
    return digest_of_folders(Path(__file__).parent)


def location(folder: Path, paths: Iterable[str], library: Library) -> Path:
    """A file that comes or goes can change what any import means, so the set of them is the key."""
    identity = [engine_digest(), sys.version, sorted(paths), library.own]
    return folder / "python" / hashlib.sha256(repr(identity).encode(errors="replace")).hexdigest()


def load(path: Path) -> Snapshot:
    """A damaged one counts as empty."""
    try:
        return from_json(zlib.decompress(path.read_bytes()), Snapshot)
    except (OSError, zlib.error, ValueError):
        return Snapshot()
