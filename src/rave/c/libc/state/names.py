"""What is known of the names in the file system. Each is decided when the program tries it."""

import errno
import os
from dataclasses import dataclass
from typing import Any

from rave.c.libc.state.files import ANY_KIND, File, Kind
from rave.c.machine import terms
from rave.c.machine.path import Path
from rave.c.machine.sources import Text
from rave.c.machine.strings import String
from rave.c.machine.terms import Value

_MADE_BY_THE_KERNEL = (b"/dev/", b"/proc/", b"/sys/")
_LONGEST_PART = 255


@dataclass(eq=False)
class Entry:
    """None stands for what the program cannot tell yet."""

    key: bytes
    spelling: String
    file: File
    is_taken: bool | None = None
    """Whether there is anything of this name, be it a link that leads nowhere."""
    has_file: bool | None = None
    is_link: bool | None = None
    is_new: bool = False
    """Whether the program has made it."""
    was_opened: bool = False
    """Whether the program has tried to."""
    was_only_written: bool = True
    first_file: File | None = None
    """What was there when the program started, if it has found something."""
    error: Value | None = None
    """With which the last call on it failed. It is looked at only if there is another."""

    def find(self) -> None:
        """A call has succeeded on it."""
        if self.is_taken is None or self.has_file is None:
            self.first_file = self.first_file or self.file
        self.is_taken = True

    def make(self, file: File) -> None:
        self.file, self.is_link = file, False if self.is_taken is False else self.is_link
        self.is_taken = self.has_file = self.is_new = True

    def remove(self) -> None:
        self.is_taken = self.has_file = self.is_link = self.is_new = False

    def state(self) -> Any:
        known = (self.is_taken, self.has_file, self.is_link, self.is_new)
        return (self.file, known, self.was_opened, self.was_only_written, self.error)


class Names:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.entries: dict[bytes, Entry] = {}
        self.folder = b""
        """The current one, from where the program started."""
        self.where = 0
        """The address of the name of the folder that it started in, once it has asked."""
        self.are_shared = False
        """Whether it has started another process, which can change them."""
        self._first: list[Entry] = []

    def key(self, name: String) -> bytes:
        """Equal for names that are sure to stand for the same file."""
        if name.fixed is not None:
            return os.path.normpath(os.path.join(self.folder, name.fixed))
        parts = [
            repr((run.source.key, terms.concrete(run.start))).encode()
            if isinstance(run.source, Text)
            else String((run,)).render()
            for run in name.runs
        ]
        return os.path.join(self.folder, b"".join(parts))

    def entry(self, name: String) -> Entry:
        key = self.key(name)
        parts = (name.fixed or b"").split(b"/")
        if b".." in (parts if self.entries else parts[1:]):
            self._path.approximate("where .. leads from a folder that may be a link")
        if key not in self.entries:
            spelling = String((*String.of(os.path.join(self.folder, b"")).runs, *name.runs))
            self._add(key, name if name.render().startswith(b"/") else spelling)
        entry = self.entries[key]
        self._recall(entry)
        return entry

    def _add(self, key: bytes, spelling: String) -> Entry:
        file = File(self._path, "the file", ANY_KIND, is_input=True, is_kept=True)
        file.is_replayable, file.is_special = True, key.startswith(_MADE_BY_THE_KERNEL)
        entry = self.entries[key] = Entry(key, spelling, file)
        self._first.append(entry)
        folder = os.path.dirname(key)
        if folder.strip(b"/") and folder not in self.entries and not file.is_special:
            self._add(folder, String.of(folder))
        if os.path.basename(key) in (b"", b".", b".."):
            file.kinds = Kind.FOLDER
            entry.is_taken = entry.has_file = True
            entry.is_link = False
        elif (parent := self.parent(entry)) and (parent.is_new or parent.is_taken is False):
            entry.remove()
        return entry

    def parent(self, entry: Entry) -> Entry | None:
        """The folder that it is in, if the program knows anything of that."""
        parent = self.entries.get(os.path.dirname(entry.key))
        if parent is not None and parent is not entry:
            self._recall(parent)
            return parent
        return None

    def children(self, entry: Entry) -> list[Entry]:
        return [each for key, each in self.entries.items() if key.startswith(entry.key + b"/")]

    def _recall(self, entry: Entry) -> None:
        error, entry.error = entry.error, None
        if error is None:
            return
        if entry.has_file is None and error == errno.ENOENT:
            entry.has_file = False
        elif entry.is_taken is None and error == errno.EEXIST:
            entry.find()

    def at_start(self) -> dict[bytes, File]:
        """The files that have to be there for this run, by name."""
        found = {}
        for entry in self._first:
            is_in_the_way = entry.is_taken is None and terms.concrete(entry.error) == errno.EEXIST
            file = entry.first_file or (entry.file if is_in_the_way else None)
            if file and not (os.path.isabs(entry.key) and self.children(entry)):
                found[entry.spelling.render()] = file
        return found

    def conditions(self) -> list[str]:
        """What the names of this run leave to whoever replays it."""
        names = [entry.spelling.render() for entry in self._first]
        conditions = []
        if len(set(names)) < len(names):
            conditions.append("the files that input names have different names")
        if any(len(part) > _LONGEST_PART for name in names for part in name.split(b"/")):
            conditions.append("a file's long name has a slash at least every 255 bytes")
        return conditions

    def state(self) -> Any:
        return (self.folder, self.where, self.are_shared, sorted(self.entries.items()))
