"""The files as a check is to see them, where that is not how they are on disk."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class Overlay:
    """An editor's unsaved buffers, standard input, git's index, or an earlier state of a project.

    Whatever reads the checked code reads it through one of these.
    """

    contents: Mapping[str, bytes | None] = field(default_factory=dict)
    """By absolute path. None hides a file."""

    def __or__(self, other: "Overlay") -> "Overlay":
        return Overlay({**self.contents, **other.contents})

    def __contains__(self, path: str) -> bool:
        return path in self.contents

    def read(self, path: str) -> bytes:
        """Raises `OSError`."""
        if path not in self.contents:
            return Path(path).read_bytes()
        if (content := self.contents[path]) is None:
            raise FileNotFoundError(2, os.strerror(2), path)
        return content

    def size(self, path: str) -> int:
        return len(self.read(path)) if path in self.contents else os.path.getsize(path)

    def is_file(self, path: str) -> bool:
        return self.contents[path] is not None if path in self.contents else os.path.isfile(path)

    def is_folder(self, path: str) -> bool:
        return path in self._added or (path not in self.contents and os.path.isdir(path))

    def names(self, folder: str) -> list[str]:
        """What is in a folder, sorted. Raises `OSError`."""
        added = self._added.get(folder, set())
        listed = os.listdir(folder) if not added or os.path.isdir(folder) else []
        shown = (name for name in listed if os.path.join(folder, name) not in self.contents)
        return sorted(added.union(shown))

    def without(self, paths: Iterable[str]) -> "Overlay":
        dropped = set(paths)
        return Overlay({path: each for path, each in self.contents.items() if path not in dropped})

    @cached_property
    def _added(self) -> dict[str, set[str]]:
        """By folder, the names of its files and of the folders that lead to them."""
        added: dict[str, set[str]] = defaultdict(set)
        for path in (path for path, content in self.contents.items() if content is not None):
            folder, name = os.path.split(path)
            while name and name not in added[folder]:
                added[folder].add(name)
                folder, name = os.path.split(folder)
        return dict(added)


DISK = Overlay()
