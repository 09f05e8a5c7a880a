"""Debug information: the place and the scope of an instruction."""

import functools
import os
import re
from collections.abc import Callable

from rave.c.frontend.ir import Place
from rave.c.frontend.reader import unescaped

_NODE = re.compile(r"^!(\d+) = (?:distinct )?!DI(Location|File|Subprogram|Lexical\w+)\((.*)", re.M)
_ANY_NODE = re.compile(r"^(!\d+) = (?!!DILoca|distinct !DILexical)(.*)", re.M)
_LOCATION = re.compile(r"line: (\d+)(?:, column: (\d+))?, scope: !(\d+)")
_SCOPE = re.compile(r"\bscope: !(\d+)")
_FILE = re.compile(r"\bfile: !(\d+)")
_FILE_NAME = re.compile(r'filename: "([^"]*)", directory: "([^"]*)"')


class Debug:
    def __init__(self, text: str, may_read: Callable[[str], bool] = bool) -> None:
        """Code that claims to be from a file which may not be read has no place."""
        self._may_read = functools.cache(may_read)
        self._text, self._start = text, max(0, text.find("\n!0 = "))
        nodes = _NODE.findall(text, self._start)
        self._nodes: dict[str, tuple[str, str]] = {node[0]: node[1:] for node in nodes}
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
        kind, text = self._nodes.get(note, ("", ""))
        line = re.search(r"\bline: (\d+)", text) if kind == "Subprogram" else None
        return Place(self._path(note), int(line[1])) if line else None

    def node(self, name: str) -> str:
        """The text of any node, by a name such as `!12`."""
        return self._texts.get(name, "")

    @functools.cached_property
    def _texts(self) -> dict[str, str]:
        return dict(_ANY_NODE.findall(self._text, self._start))

    def scopes(self, note: str) -> list[str]:
        """The innermost first, and the function last."""
        location = self._location(note)
        scopes = [location[3]] if location else []
        while scopes and self._nodes[scopes[-1]][0] != "Subprogram":
            scopes += _SCOPE.findall(self._nodes[scopes[-1]][1])[:1]
        return scopes

    def _location(self, note: str) -> re.Match[str] | None:
        return _LOCATION.match(self._nodes[note][1]) if note in self._nodes else None

    def _path(self, scope: str) -> str:
        if scope not in self._paths:
            file = _FILE.findall(self._nodes[scope][1])[0]
            name, folder = _FILE_NAME.findall(self._nodes[file][1])[0]
            path = os.path.join(b"/", unescaped(folder), unescaped(name))
            self._paths[scope] = os.path.normpath(os.fsdecode(path))
        return self._paths[scope]
