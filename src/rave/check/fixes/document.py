"""A source file as text to edit, which is written back with every other byte as it was."""

import io
import re
import tokenize
from collections.abc import Iterable

from rave.check.outcome import Edit

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Document:
    def __init__(self, content: bytes, language: str) -> None:
        self._encoding = "utf-8"
        if language == "python":
            self._encoding = tokenize.detect_encoding(io.BytesIO(content).readline)[0]
        text = content.decode(self._encoding.removesuffix("-sig"), "surrogateescape")
        self._mark = "\ufeff" * text.startswith("\ufeff")
        self.lines: list[str] = _LINE.findall(text.removeprefix(self._mark))
        """With their ends."""

    @property
    def text(self) -> str:
        """With LF for every line end, so that its lines and columns are those of an `Edit`."""
        return "".join(line.rstrip("\r\n") + "\n" for line in self.lines)

    def edited(self, edits: Iterable[Edit]) -> bytes:
        lines = self.lines.copy()
        for edit in sorted(set(edits), reverse=True):
            line = lines[edit.line - 1]
            lines[edit.line - 1] = line[: edit.column - 1] + edit.text + line[edit.end_column - 1 :]
        text = self._mark + "".join(lines)
        return text.encode(self._encoding.removesuffix("-sig"), "surrogateescape")


def replacement(text: str, start: int, end: int, new: str) -> Edit:
    """Of what lies between two offsets on one line."""
    line_start = text.rfind("\n", 0, start) + 1
    return Edit(text.count("\n", 0, start) + 1, start - line_start + 1, end - line_start + 1, new)
