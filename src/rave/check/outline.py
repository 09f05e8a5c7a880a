"""The comments, literals, statements and functions of a file, read from its text alone."""

import bisect
import itertools
import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

_QUOTED = r""""(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
_TOKENS = {
    "c": re.compile(rf"(//[^\n]*|/\*.*?(?:\*/|\Z))|{_QUOTED}", re.DOTALL),
    "python": re.compile(rf"(#[^\n]*)|(\"\"\"|''')(?:\\.|[^\\])*?(?:\2|\Z)|{_QUOTED}", re.DOTALL),
    "": re.compile(r"""((?:#|//|/\*)[^\n]*)|"[^"\n]*"|'[^'\n]*'"""),
}
_DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|.)*", re.MULTILINE)
_C_MARK = re.compile(r"\b(?:if|for|while|switch)\s*\(|\belse\b|=\s*\{|[(){};]")
_PYTHON_MARK = re.compile(r"\\\n|[()\[\]{}\n]")
_PYTHON_FUNCTION = re.compile(r"\s*(?:async\s+)?def\s+(\w+)")
_CALLED = re.compile(r"(\w+)\s*\(")
_VISIBLE = re.compile(r"\S")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Function:
    name: str
    lines: range
    symbol: str = ""
    """In C, the name that the compiler knows. Baselines hold `name`, which can be a parameter's."""


class Outline:
    def __init__(self, text: str, language: str) -> None:
        self.text, self.language = text, language
        self._derived: dict[Hashable, Any] = {}

    def derived(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """`function(self, *arguments)`, which is computed once for as long as the text lasts."""
        if (key := (function, arguments)) not in self._derived:
            self._derived[key] = function(self, *arguments)
        result: Result = self._derived[key]
        return result

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @cached_property
    def comments(self) -> list[Span]:
        return [Span(*each.span(), each[0]) for each in self._tokens if each[1]]

    @cached_property
    def literals(self) -> list[Span]:
        """Strings, without their quotes."""
        spans = []
        for token in (each for each in self._tokens if not each[1]):
            quote = token[2] if token.lastindex else token[0][0]
            inside = token[0].removeprefix(quote).removesuffix(quote)
            start = token.start() + len(quote)
            spans.append(Span(start, start + len(inside), inside))
        return spans

    @cached_property
    def code(self) -> str:
        """The text, with blanks for its comments and the insides of its strings."""

        def blank(token: re.Match[str]) -> str:
            return (" " if token[1] else '"') * len(token[0])

        return _TOKENS[self.language].sub(blank, self.text)

    @property
    def without_comments(self) -> str:
        """With the same lines."""

        def kept(token: re.Match[str]) -> str:
            return " " + "\n" * token[0].count("\n") if token[1] else token[0]

        return _TOKENS[self.language].sub(kept, self.text)

    @property
    def readings(self) -> list["Outline"]:
        """Itself and, for a page, its scripts, which have the same offsets."""
        return [self]

    def as_comment(self, words: str, line: int) -> str:
        """For a line of its own above `line`."""
        return f"# {words}" if self.language == "python" else f"/* {words} */"

    def line_at(self, offset: int) -> int:
        return bisect.bisect_left(self._line_ends, offset) + 1

    def lines_of(self, extent: range) -> range:
        return range(self.line_at(extent.start), self.line_at(extent.stop - 1) + 1)

    def literals_between(self, start: int, end: int) -> list[Span]:
        first = bisect.bisect_left(self.literals, start, key=lambda span: span.start)
        last = bisect.bisect_right(self.literals, end, key=lambda span: span.start)
        return self.literals[first:last]

    @cached_property
    def extents(self) -> list[range]:
        """The offsets of each statement and directive. In another language, of each line."""
        if self.language == "c":
            code, ends = self._c_code, list(_c_statement_ends(self._c_code))
        elif self.language:
            code, ends = self.code, list(_python_statement_ends(self.code))
        else:
            code, ends = self.code, self._line_ends
        pairs = itertools.pairwise([0, *ends, len(code)])
        found = [visible(code, start, end) for start, end in pairs]
        for directive in _DIRECTIVE.finditer(self.code) if self.language == "c" else ():
            found.append(visible(self.code, *directive.span()))
        return [extent for extent in found if extent]

    def statement(self, line: int) -> range:
        """The lines of the statements that are on `line`. A block's head is one of its own."""
        around = [each for each in self._statements if line in each] or [range(line, line + 1)]
        return range(min(each.start for each in around), max(each.stop for each in around))

    def function(self, line: int) -> Function | None:
        """The innermost one around `line`."""
        around = (each for each in self.functions if line in each.lines)
        return max(around, key=lambda each: each.lines.start, default=None)

    @cached_property
    def functions(self) -> list[Function]:
        return list(self._c_functions() if self.language == "c" else self._python_functions())

    @cached_property
    def top_level(self) -> list[range]:
        """The lines of each definition or statement that is inside no other, with decorators."""
        if self.language == "c":
            inner = {line for each in self.functions for line in each.lines[1:]}
            starts = {each.start for each in self._statements}.difference(inner)
        else:
            firsts = (each.start for each in self._statements)
            outer = [line for line in firsts if not self.lines[line - 1][0].isspace()]
            pairs = itertools.pairwise([0, *outer])
            starts = {line for last, line in pairs if not last or self.lines[last - 1][0] != "@"}
        return list(
            itertools.starmap(range, itertools.pairwise([*sorted(starts), len(self.lines) + 1]))
        )

    @cached_property
    def _tokens(self) -> list[re.Match[str]]:
        return list(_TOKENS[self.language].finditer(self.text))

    @cached_property
    def _line_ends(self) -> list[int]:
        return [each.start() for each in re.finditer("\n", self.text)]

    @cached_property
    def _c_code(self) -> str:
        return _DIRECTIVE.sub(lambda directive: " " * len(directive[0]), self.code)

    def _lines_between(self, code: str, start: int, end: int) -> range:
        extent = visible(code, start, end)
        return self.lines_of(extent) if extent else range(0)

    @cached_property
    def _statements(self) -> list[range]:
        return list(map(self.lines_of, self.extents)) if self.language else []

    def _c_functions(self) -> Iterator[Function]:
        code, depth, start, head = self._c_code, 0, 0, ""
        for mark in re.finditer("[{};]", code):
            if mark[0] == "{" and not depth:
                head = code[start : mark.start()]
            depth = max(0, depth + (mark[0] == "{") - (mark[0] == "}"))
            if not depth:
                if mark[0] == "}" and head.rstrip().endswith(")"):
                    name = "".join(_CALLED.findall(head)[-1:])
                    yield Function(
                        name, self._lines_between(code, start, mark.end()), _symbol(head)
                    )
                start, head = mark.end(), ""

    def _python_functions(self) -> Iterator[Function]:
        entered: list[tuple[int, str, int]] = []
        for line in (*(each.start for each in self._statements), len(self.lines) + 1):
            text = "".join(self.lines[line - 1 : line])
            indent = len(text) - len(text.lstrip())
            while entered and indent <= entered[-1][0]:
                _, name, first = entered.pop()
                yield Function(name, range(first, line))
            if head := _PYTHON_FUNCTION.match(text):
                entered.append((indent, head[1], line))


def _symbol(head: str) -> str:
    outer = (
        each[1]
        for each in _CALLED.finditer(head)
        if head.count("(", 0, each.start()) == head.count(")", 0, each.start())
    )
    return "".join(list(outer)[-1:])


def visible(code: str, start: int, end: int) -> range:
    """The offsets from `start` to `end`, without the blanks that they begin with."""
    first = _VISIBLE.search(code, start, end)
    return range(first.start(), end) if first else range(0)


def _c_statement_ends(code: str) -> Iterator[int]:
    opened: list[str] = []
    for mark in _C_MARK.finditer(code):
        token = mark[0]
        if token.endswith("(") or token.startswith("=") or (token == "{" and opened):
            opened.append(token)
        elif token in ")}" and opened:
            if opened.pop()[0].isalpha():  # the condition of an `if` or a loop
                yield mark.end()
        elif not opened:
            yield mark.end()


def _python_statement_ends(code: str) -> Iterator[int]:
    depth = 0
    for mark in _PYTHON_MARK.finditer(code + "\n"):
        depth = max(0, depth + (mark[0] in "([{") - (mark[0] in ")]}"))
        if mark[0] == "\n" and not depth:
            yield mark.end()
