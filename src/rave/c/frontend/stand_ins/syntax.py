"""The expression or the statement around a token, in code that the compiler cannot parse."""

from typing import NamedTuple

from rave.c.frontend.stand_ins.usage import ASSIGNMENTS
from rave.c.frontend.text import QUALIFIERS, TYPE_WORDS, Item, Text, is_name

CONTROLS = ("if", "while", "for", "switch")
_SELECTORS = (".", "->")


class Span(NamedTuple):
    """By the indices of its first and last tokens."""

    first: int
    last: int

    def holds(self, index: int) -> bool:
        return self.first <= index <= self.last

    @property
    def indices(self) -> range:
        return range(self.first, self.last + 1)


def postfix_expression(text: Text, at: int) -> Span:
    """All of `a->b[i].c(d)`, given one of its own tokens."""
    first = at
    while True:
        if text[first - 1] in _SELECTORS:
            first -= 1
        elif text[first] in (*_SELECTORS, "[") or (text[first] == "(" and _is_called(text, first)):
            first = min(first - 1, text.partner(first - 1))
        else:
            break
        if first <= 0:
            break
    last = max(at, text.partner(at)) + (text[at] in _SELECTORS)
    while text[last + 1] in (*_SELECTORS, "[", "("):
        last = last + 2 if text[last + 1] in _SELECTORS else max(last + 1, text.partner(last + 1))
    return Span(max(first, 0), min(last, len(text.tokens) - 1))


def _is_called(text: Text, parenthesis: int) -> bool:
    """A parenthesis before it is more often a cast's or a condition's, than a callee's."""
    return is_name(text[parenthesis - 1]) or text[parenthesis - 1] == "]"


def statement(text: Text, at: int) -> Span:
    """The simple statement without its semicolon, or the condition, that holds a token."""
    at = min(at, text.partner(at))
    while (outer := text.enclosing(at)) >= 0:
        if is_block(text, outer) or (text[outer] == "(" and text[outer - 1] in CONTROLS):
            break
        at = outer
    if text[at] == ";" or is_block(text, at):
        at = min(at - 1, text.partner(at - 1))
    first, last = at, max(at, text.partner(at))
    while first - 1 > outer and not _ends_statement(text, first - 1):
        first = min(first - 1, text.partner(first - 1))
    if text[first] == "case":
        colon = next((i for i in range(first, len(text.tokens)) if text[i] == ":"), last)
        return Span(first + 1, colon - 1)
    while (
        text[last + 1] != ";" and last + 1 != text.partner(outer) and not is_block(text, last + 1)
    ):
        last = max(last + 1, text.partner(last + 1))
    return Span(first, last)


def is_block(text: Text, at: int) -> bool:
    """Whether it is the brace of a compound statement or a structure, not of an initialiser."""
    while text[at] == "{" and text[at - 1] == "{":
        at -= 1
    is_literal = text[at - 1] == ")" and text[text.partner(at - 1) - 1] in (
        "=",
        ",",
        "(",
        "return",
        "&",
    )
    return text[at] == "{" and text[at - 1] not in ("=", ",") and not is_literal


def _ends_statement(text: Text, at: int) -> bool:
    if text[at] == ":":
        start = at - 1
        while text[start] not in (";", "{", "}", "?", "case"):
            start = min(start, text.partner(start)) - 1
        return text[start] != "?"
    if text[at] == ")":
        return text[text.partner(at) - 1] in CONTROLS
    return text[at] in (";", "else", "do") or (text[at] == "}" and is_block(text, text.partner(at)))


def arguments(text: Text, parenthesis: int) -> list[Span]:
    spans, first, index = [], parenthesis + 1, parenthesis + 1
    while index <= text.partner(parenthesis):
        if text[index] == "," or index == text.partner(parenthesis):
            spans += [Span(first, index - 1)] * (index > first)
            first = index + 1
        index = max(index, text.partner(index)) + 1
    return spans


class Variables:
    """A function's parameters and variables, as far as they are declared before a token."""

    def __init__(self, text: Text, function: Item, before: int) -> None:
        self._text, self._function, self._before = text, function, before

    def declaration(self, name: str) -> int | None:
        text = self._text
        found = (at for at in reversed(self._earlier(name)) if text[at + 1] in "=;,[)")
        return next((at for at in found if self._is_declared_at(at)), None)

    def may_be_unset(self, name: str) -> bool:
        """Whether it has been given no value but zero, so that a macro is likely to set it."""
        text, declared = self._text, self.declaration(name)
        if declared is None or declared < self._function.body:
            return False
        for at in (each for each in self._earlier(name) if each >= declared):
            is_zero = text[at + 2] in ("0", "NULL") and text[at + 3] in (";", ",")
            if text[at - 1] == "&" or (text[at + 1] in ASSIGNMENTS and not is_zero):
                return False
        return text[declared + 1] != "["

    def _earlier(self, name: str) -> list[int]:
        uses = self._text.occurrences.get(name, ()) if is_name(name) else ()
        return [at for at in uses if self._function.first < at < self._before]

    def _is_declared_at(self, at: int) -> bool:
        text, start = self._text, at - 1
        while text[start] == "*" or text[start] in QUALIFIERS:
            start -= 1
        outer = text.enclosing(at)
        if text[start] == "," and is_block(text, outer):
            start = statement(text, at).first
            is_typed = is_name(text[start]) and (is_name(text[start + 1]) or text[start + 1] == "*")
            return is_typed or text[start] in TYPE_WORDS or text[start] in QUALIFIERS
        if text[start] in TYPE_WORDS:
            return text[start] not in ("struct", "union", "enum") and self._is_in_scope(outer)
        is_product = text[start - 1] not in (";", "{", "}", "(", ",", *TYPE_WORDS, *QUALIFIERS)
        return is_name(text[start]) and not is_product and self._is_in_scope(outer)

    def _is_in_scope(self, bracket: int) -> bool:
        return self._text[bracket] == "(" or self._text.partner(bracket) > self._before
