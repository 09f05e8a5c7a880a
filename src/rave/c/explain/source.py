"""The expression at a place in the source. Debug information gives only where it is anchored."""

import re
from collections.abc import Callable
from pathlib import Path

from rave.c.frontend.ir import Instruction, Place
from rave.core.boundary import is_under
from rave.tools import clang

_TOKEN = re.compile(
    rb""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w.]*\d[\w.]*|[\w\x80-\xff]+|->|\+\+|--|<<=?|>>=?"""
    rb"|&&|\|\||[-+*/%&|^!=<>]=?|\S"
)
_BINDING = {
    **dict.fromkeys((b"*", b"/", b"%"), 5),
    **dict.fromkeys((b"+", b"-"), 4),
    **dict.fromkeys((b"<<", b">>"), 3),
    **dict.fromkeys((b"<", b">", b"<=", b">=", b"==", b"!=", b"&", b"|", b"^"), 2),
}
_PREFIXES = (b"*", b"&", b"-", b"+", b"!", b"~", b"++", b"--", b"sizeof")
_JOINS = (b".", b"->")
_KEYWORDS = (b"return", b"if", b"while", b"else", b"case", b"switch", b"for", b"do")
_LONGEST = 60


class Sources:
    def __init__(self, text_of: Callable[[str], bytes]) -> None:
        self._text_of = text_of
        self._lines: dict[str, list[bytes]] = {}

    def expression(self, place: Place, site: Instruction) -> str:
        if place.path not in self._lines:
            self._lines[place.path] = self._read(place.path).splitlines()
        line = b"".join(self._lines[place.path][place.line - 1 : place.line])
        tokens = list(_TOKEN.finditer(line))
        at = next((index for index, each in enumerate(tokens) if each.end() >= place.column), None)
        if at is None:
            return "this code"
        first, last = _Line([each[0] for each in tokens]).span(at, site)
        text = line[tokens[first].start() : tokens[last].end()].decode(errors="replace")
        return f"`{text}`" if len(text) <= _LONGEST else f"`{text[: _LONGEST - 3]}...`"

    def _read(self, path: str) -> bytes:
        """A compiled file keeps no copy of the system's headers."""
        is_systems = is_under(path, clang.system_folders()) and Path(path).is_file()
        return Path(path).read_bytes() if is_systems else self._text_of(path)


class _Line:
    def __init__(self, tokens: list[bytes]) -> None:
        self._tokens = tokens

    def _at(self, index: int) -> bytes:
        return self._tokens[index] if 0 <= index < len(self._tokens) else b";"

    def span(self, at: int, site: Instruction) -> tuple[int, int]:
        token = self._at(at)
        follows_operand = self._ends_operand(at - 1)
        if token in (b"++", b"--") and follows_operand:
            return self._start(at - 1), at
        if follows_operand and (token in _BINDING or token.endswith(b"=")):
            if site.op == "store":
                return self._start(at - 1), at - 1
            return self._operation(at, _BINDING.get(token, 1))
        if token in _KEYWORDS and self._at(at + 1) != b";":
            at += 1
        first = self._start(at - 2) if self._at(at - 1) in _JOINS else at
        return first, at if self._at(at - 1) in _JOINS and site.op != "call" else self._end(at)

    def _operation(self, at: int, binding: int) -> tuple[int, int]:
        first, last = self._start(at - 1), self._end(at + 1)
        while _BINDING.get(self._at(first - 1), 0) >= binding and self._ends_operand(first - 2):
            first = self._start(first - 2)
        while _BINDING.get(self._at(last + 1), 0) > binding:
            last = self._end(last + 2)
        return first, last

    def _ends_operand(self, index: int) -> bool:
        token = self._at(index)
        if token == b")":
            return self._at(self._partner(index, -1) - 1) not in _KEYWORDS[1:]
        is_word = token[-1:].isalnum() or token[-1:] in b"_\"']"
        return is_word and token not in _KEYWORDS

    def _partner(self, index: int, step: int) -> int:
        depth = 0
        while True:
            depth += (self._at(index) in (b"(", b"[")) - (self._at(index) in (b")", b"]"))
            if not depth or not 0 <= index + step < len(self._tokens):
                return index
            index += step

    def _start(self, index: int) -> int:
        """Of the operand that ends there."""
        while index > 0:
            if self._at(index) in (b")", b"]"):
                index = self._partner(index, -1)
                if not self._ends_operand(index - 1):
                    break
                index -= 1
            elif self._at(index - 1) in _JOINS:
                index -= 2
            else:
                break
        while self._at(index - 1) in _PREFIXES and not self._ends_operand(index - 2):
            index -= 1
        return max(index, 0)

    def _end(self, index: int) -> int:
        """Of the operand that starts there."""
        while self._at(index) in _PREFIXES:
            index += 1
        if self._at(index) == b"(":
            index = self._partner(index, 1)
            if self._at(index + 1)[:1].isalnum() or self._at(index + 1) == b"(":
                return self._end(index + 1)  # it was a cast
        while self._at(index + 1) in (b"(", b"[", b"++", b"--", *_JOINS):
            index += 2 if self._at(index + 1) in _JOINS else 1
            index = self._partner(index, 1)
        return min(index, len(self._tokens) - 1)
