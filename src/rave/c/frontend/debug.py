"""Debug information: the place and the scope of an instruction."""

import functools
import os
import re
from collections.abc import Callable

from rave.c.frontend.ir import Place
from rave.c.frontend.reader import unescaped

_PLACE = re.compile(r"(?:distinct )?!DI(Location|File|Subprogram|Lexical\w+)\((.*)")
_LOCATION = re.compile(r"line: (\d+)(?:, column: (\d+))?, scope: !(\d+)")
_SCOPE = re.compile(r"\bscope: !(\d+)")
_FILE = re.compile(r"\bfile: !(\d+)")
_FILE_NAME = re.compile(r'filename: "([^"]*)", directory: "([^"]*)"')


def notes_start(text: str) -> int:
    """Where the debug information starts, which is most of the IR."""
    start = text.find("\n!0 = ")
    return len(text) if start < 0 else start


class Debug:
    def __init__(self, text: str, may_read: Callable[[str], bool] = bool) -> None:
        """Code that claims to be from a file which may not be read has no place."""
        self._may_read = functools.cache(may_read)
        # They are numbered from 0, each on a line of its own.
        self._lines = text[notes_start(text) + 1 :].split("\n")
        self._places: dict[str, Place | None] = {"": None}
        self._paths: dict[str, str] = {}

    def place(self, note: str) -> Place | None:
        if note not in self._places:
            location = self._location(note)
            place = None
            if location and location[1] != "0" and self._may_read(self._path(location[3])):
                place = Place(self._path(location[3]), int(location[1]), int(location[2] or 0))
            self._places[note] = place
        return self._places[note]

    def head(self, note: str) -> Place | None:
        """Where a function's definition starts, if the note is about one."""
        kind, text = self._of_place(note)
        line = re.search(r"\bline: (\d+)", text) if kind == "Subprogram" else None
        return Place(self._path(note), int(line[1])) if line else None

    def node(self, name: str) -> str:
        """The text of any node, by a name such as `!12`."""
        number = name[1:]
        line = (
            self._lines[int(number)]
            if number.isdecimal() and int(number) < len(self._lines)
            else ""
        )
        head, _, text = line.partition(" = ")
        return text if head == name else ""

    def _of_place(self, note: str) -> tuple[str, str]:
        """The kind and the fields of a node that has to do with places."""
        found = _PLACE.match(self.node(f"!{note}"))
        return (found[1], found[2]) if found else ("", "")

    def scopes(self, note: str) -> list[str]:
        """The innermost first, and the function last."""
        location = self._location(note)
        scopes = [location[3]] if location else []
        while scopes and self._of_place(scopes[-1])[0] != "Subprogram":
            scopes += _SCOPE.findall(self._of_place(scopes[-1])[1])[:1]
        return scopes

    def _location(self, note: str) -> re.Match[str] | None:
        return _LOCATION.match(self._of_place(note)[1])

    def _path(self, scope: str) -> str:
        if scope not in self._paths:
            file = _FILE.findall(self._of_place(scope)[1])[0]
            name, folder = _FILE_NAME.findall(self._of_place(file)[1])[0]
            path = os.path.join(b"/", unescaped(folder), unescaped(name))
            self._paths[scope] = os.path.normpath(os.fsdecode(path))
        return self._paths[scope]
