"""C as text, before the preprocessor: its tokens, its directives and its top-level items."""

import bisect
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

_STRING = rb'"(?:\\.|[^"\\\n])*+"?'
_TOKEN = re.compile(
    rb"(?P<directive>(?:^|\A\xef\xbb\xbf)[ \t]*#(?:\\\r?\n|/\*.*?(?:\*/|\Z)|%s|//[^\n]*|[^\n])*+)"
    rb"|(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))"
    rb"|(?:u8|[LuU])?(?:%s|'(?:\\.|[^'\\\n])*+'?)|\.?\d[\w.]*|[\w$]+"
    rb"|->|\+\+|--|&&|\|\||\.\.\.|(?:<<|>>|[-+*/%%&|^!=<>])=?|[^\s\\]" % (_STRING, _STRING),
    re.DOTALL | re.MULTILINE,
)
_DIRECTIVE = re.compile(rb"[^#]*#\s*(\w*)\s*(.*)", re.DOTALL)
_NOISE = re.compile(rb"(%s)|/\*.*?\*/|//[^\n]*|\\\r?\n" % _STRING, re.DOTALL)
_NAME = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_ATTRIBUTES = ("__attribute__", "__declspec")
_DEEPEST_CONDITION = 64
OPENS_CONDITION = ("if", "ifdef", "ifndef")
OTHERWISE = ("else", "elif", "elifdef", "elifndef")
TYPE_WORDS = frozenset(
    "void char short int long float double signed unsigned _Bool _Complex struct union enum".split()
)
QUALIFIERS = frozenset(
    "static extern inline const volatile register auto typedef restrict __inline __inline__ "
    "__restrict _Noreturn _Thread_local __thread _Atomic".split()
)
STATEMENT_WORDS = frozenset(
    "if else for while do switch case default return goto break continue sizeof".split()
)
_KEYWORDS = TYPE_WORDS | QUALIFIERS | STATEMENT_WORDS


class Token(NamedTuple):
    text: str
    """Its bytes, in Latin-1."""
    start: int
    end: int


class Directive(NamedTuple):
    name: str
    rest: str
    """Without comments."""
    start: int
    end: int
    conditions: tuple["Directive", ...] = ()
    """The `#if`, `#else` and the like that it stands under, the outermost first."""


class Item(NamedTuple):
    """A declaration or definition at the top level, by the indices of its tokens."""

    first: int
    last: int
    function: str = ""
    parameters: int = 0
    """The parenthesis that opens them."""
    body: int = 0


def is_name(word: str) -> bool:
    return word not in _KEYWORDS and _NAME.fullmatch(word) is not None


def names_in(text: str) -> list[str]:
    return _NAME.findall(text)


class Text:
    def __init__(self, content: bytes) -> None:
        self.content = content
        self.tokens: list[Token] = []
        self.directives: list[Directive] = []
        self._split()

    def _split(self) -> None:
        """Of branches that each open a bracket, only the first is kept, so that brackets pair."""
        opened: list[Directive] = []
        depths: list[int] = []
        depth = ignored_from = 0
        for match in _TOKEN.finditer(self.content):
            if match["directive"]:
                new = Directive(*_parts(match[0]), *match.span())
                if closes := bool(opened) and new.name in (*OTHERWISE, "endif"):
                    ignored_from *= ignored_from != len(opened)
                    opened.pop()
                    is_unbalanced = depths[-1] != depth
                self.directives.append(new._replace(conditions=tuple(opened[:_DEEPEST_CONDITION])))
                if new.name in OPENS_CONDITION:
                    opened.append(new)
                    depths.append(depth)
                    is_dead = new.rest == "0" or _is_for_cplusplus(new)
                    ignored_from = ignored_from or len(opened) * is_dead
                elif closes and new.name in OTHERWISE:
                    opened.append(new)
                    ignored_from = ignored_from or len(opened) * is_unbalanced
                elif closes:
                    depths.pop()
            elif not (match["comment"] or ignored_from):
                word = match[0].decode("latin-1")
                depth += (word in _CLOSING) - (word in _CLOSING.values())
                self.tokens.append(Token(word, *match.span()))

    def __getitem__(self, index: int) -> str:
        """The token's text. Beyond either end of the file, a statement has just ended."""
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ";"

    def source(self, first: int, last: int) -> bytes:
        return self.content[self.tokens[first].start : self.tokens[last].end]

    def spelled(self, first: int, last: int) -> str:
        """On one line, without comments."""
        return " ".join(token.text for token in self.tokens[first : last + 1])

    def partner(self, index: int) -> int:
        """The bracket that pairs with this one. Any other token is its own partner."""
        return self._partners.get(index, index)

    def enclosing(self, index: int) -> int:
        """The bracket that opens the innermost pair around a token, or -1."""
        return self._enclosing[index] if 0 <= index < len(self.tokens) else -1

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1] + column - 1

    def line_of(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def index_at(self, offset: int) -> int:
        """The token that holds this offset, or else the one before it."""
        return bisect.bisect_right(self.tokens, offset, key=lambda token: token.start) - 1

    def directive_at(self, offset: int) -> Directive | None:
        last = self._directive_before(offset)
        return last if last and offset <= last.end else None

    def _directive_before(self, offset: int) -> Directive | None:
        at = bisect.bisect_right(self.directives, offset, key=lambda each: each.start) - 1
        return self.directives[at] if at >= 0 else None

    def conditions_at(self, offset: int) -> tuple[Directive, ...]:
        if (last := self._directive_before(offset)) is None:
            return ()
        opened = (last._replace(conditions=()),) * (last.name in (*OPENS_CONDITION, *OTHERWISE))
        return last.conditions + opened

    def item_at(self, index: int) -> Item | None:
        at = bisect.bisect_right(self.items, index, key=lambda item: item.first) - 1
        return self.items[at] if at >= 0 and index <= self.items[at].last else None

    @cached_property
    def guard(self) -> Directive | None:
        """The `#ifndef` that keeps a header from being read twice, if it has one."""
        opening = [each for each in self.directives if each.name != "pragma"][:2]
        if len(opening) < 2 or opening[0].name not in OPENS_CONDITION:
            return None
        test, definition = opening
        name, *value = definition.rest.split() or [""]
        is_guard = definition.name == "define" and name in names_in(test.rest)
        has_else = any(each.name in OTHERWISE and not each.conditions for each in self.directives)
        return test if is_guard and value in ([], ["1"]) and not has_else else None

    @cached_property
    def macros(self) -> list["Text"]:
        """What follows each `#define`."""
        return [
            Text(each.rest.encode("latin-1")) for each in self.directives if each.name == "define"
        ]

    @cached_property
    def occurrences(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, token in enumerate(self.tokens):
            found.setdefault(token.text, []).append(index)
        return found

    @cached_property
    def items(self) -> list[Item]:
        return list(self._items())

    @property
    def functions(self) -> list[Item]:
        return [item for item in self.items if item.function]

    def _items(self) -> Iterator[Item]:
        first = index = parameters = 0
        while index < len(self.tokens):
            word, last = self[index], max(index, self.partner(index))
            is_second = self[index - 1] == ")" and parameters
            if (
                word == "("
                and index > first
                and self[index - 1] not in _ATTRIBUTES
                and not is_second
            ):
                parameters = index
            elif word == "=":
                parameters, last = 0, self._end_of_initialiser(index)
            follows_head = self[index - 1] == ")" or (
                self[index - 2] == ")" and self[index - 1].isupper()
            )
            if word == "{" and parameters and follows_head:
                yield Item(first, last, self._name_before(parameters), parameters, index)
            elif word == "{" and index == first and (head := self._old_style_head(index)):
                yield Item(first, last, self[head - 1], head, index)
            elif word == ";":
                yield Item(first, last)
            else:
                index = last + 1
                continue
            first = index = last + 1
            parameters = 0
        if first < len(self.tokens):
            yield Item(first, len(self.tokens) - 1)

    def _name_before(self, parameters: int) -> str:
        """As in `int f(void)`, `int (f)(void)` and `int (*f(int))(void)`."""
        candidates = range(parameters - 1, self.partner(parameters))
        return next((self[at] for at in candidates if is_name(self[at])), self[parameters - 1])

    def _end_of_initialiser(self, index: int) -> int:
        while self[index + 1] != ";":
            index = max(index + 1, self.partner(index + 1))
        return index

    def _old_style_head(self, body: int) -> int:
        """Where the parameters open in `int f(a) int a; {`, or 0."""
        for index in range(body - 1, 0, -1):
            if self[index] == "}":
                break
            if self[index] == ")" and self[index + 1][0].isalpha():
                return self.partner(index)
        return 0

    @cached_property
    def _partners(self) -> dict[int, int]:
        partners, opened = {}, []
        for index, token in enumerate(self.tokens):
            if token.text in _CLOSING:
                opened.append(index)
            elif opened and token.text == _CLOSING[self[opened[-1]]]:
                partners[index] = start = opened.pop()
                partners[start] = index
        return partners

    @cached_property
    def _enclosing(self) -> list[int]:
        enclosing, opened = [], [-1]
        for index in range(len(self.tokens)):
            enclosing.append(opened[-1])
            if self.partner(index) > index:
                opened.append(index)
            elif self.partner(index) < index:
                opened.pop()
        return enclosing

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(each.end() for each in re.finditer(rb"\r\n?|\n", self.content))]


def _parts(directive: bytes) -> tuple[str, str]:
    parts = _DIRECTIVE.match(_NOISE.sub(lambda each: each[1] or b" ", directive))
    return (parts[1].decode(), parts[2].decode("latin-1").strip()) if parts else ("", "")


def _is_for_cplusplus(directive: Directive) -> bool:
    tested = [name for name in names_in(directive.rest) if name != "defined"]
    is_positive = directive.name in ("if", "ifdef") and "!" not in directive.rest
    return is_positive and bool(tested) and set(tested) <= {"__cplusplus", "c_plusplus"}
