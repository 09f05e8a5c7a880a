"""The constants of a statement in any language, each with the names that it is given to."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from rave.check.outline import Outline, Span
from rave.check.secrets import names

Signatures = Mapping[str, Mapping[int, str]]
"""The names of secret parameters or members by position, for `function`, `.method` or `{struct`."""

_TOKEN = re.compile(r'(?:\b(?:[rRbBuUfFL]{1,2}|u8))?("+)|\w+|[=!]==|[=!:+<>]=|[-=]>|\S')
_NUMBER = re.compile(r"(0[xX][\da-fA-F]+|\d+)[uUlL]*")
_ESCAPE = re.compile(
    r"(?s)\\(?:x([\da-fA-F]{1,2})|([0-7]{1,3})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})"
    r"|(.))"
)
_CONTROLS = dict(zip("abefnrtv\n", [*"\a\b\x1b\f\n\r\t\v", ""], strict=True))
_PAIRS = re.compile(
    r"_*(w?(str|mem|wcs)n?l?(case|i)?(cmp|cpy|cat)(_s)?|strstr|sn?printf|compare\w*|\w*_compare"
    r"|\w*equals?|CRYPTO_memcmp)"
)
"""Functions that copy or compare their arguments."""
_LOOKS_UP = re.compile(r"getenv|setenv|get|setdefault|config|env")
"""Functions that take a name, and then a value or a default for it."""
_CONVERTS = re.compile(
    r"|str|bytes|bytearray|int|strn?dup|Secret\w*|Field|\w*(en|de)code|fromhex|unhexlify|join"
    r"|dedent|from|String|\w*hash\w*|md5|sha\d+"
)
_TAKES_ONE = re.compile(r"(?i)(set|check|verify|validate|with|use)_?(pass|secret|token|api)\w*")
_NO_NAME = frozenset({"if", "elif", "while", "return", "in", "not", "and", "or", "else", "const"})


@dataclass
class Constant:
    """A number, a character, or a string with the strings that are joined to it."""

    spans: list[Span]
    """Where it is written, without quotes."""
    value: str
    """Its bytes, as Latin-1."""
    is_number: bool = False
    owners: list[str] = field(default_factory=list)
    """The variables, keys or parameters that it is given to or compared with."""
    compared: bool = False
    is_key: bool = False
    """It is a subscript, a key, or the name of an environment variable."""


@dataclass
class _Bracket:
    opener: str
    callee: str
    outer: list[str]
    """The owners of the whole bracket."""
    signature: Mapping[int, str] = field(default_factory=dict)
    position: int = 0
    target: str = ""
    """What the current item is assigned to, or in a dictionary its key."""
    unpacked: list[str] = field(default_factory=list)
    """What the next items are assigned to, as in `a, b = 1, 2`."""
    rival: str = ""
    """What the current operand is compared with."""
    name: str = ""
    """The last name of the current operand."""
    annotated: str = ""
    siblings: list[str] = field(default_factory=list)
    constants: list[Constant] = field(default_factory=list)


def utf8(text: str) -> str:
    """The bytes of `text`, as Latin-1."""
    return text.encode(errors="replace").decode("latin-1")


def unescaped(written: str) -> str:
    """The bytes that a literal stands for, as Latin-1."""

    def meaning(escape: re.Match[str]) -> str:
        hexadecimal, octal, short, long, other = escape.groups()
        if other is not None:
            return _CONTROLS.get(other, other if other in "\\'\"?" else escape[0])
        if short or long:
            return utf8(chr(int(short or long, 16)))
        return chr(int(hexadecimal, 16) if hexadecimal else int(octal, 8) % 256)

    return _ESCAPE.sub(meaning, utf8(written))


class Statement:
    def __init__(self, outline: Outline, extent: range, signatures: Signatures) -> None:
        """`extent` has offsets in the file's text."""
        self._outline, self._signatures = outline, signatures
        self._stack = [_Bracket("", "", [])]
        self._type = self._function = ""
        self.constants: list[Constant] = []
        tokens = list(self._tokens(extent))
        words = [each if isinstance(each, str) else "" for each in tokens]
        if words[:2] == ["#", "define"] and words[2:]:
            self._stack[0].target, tokens, words = words[2], tokens[3:], words[3:]
        for token, before, after in zip(tokens, [";", *words], [*words[1:], ";"], strict=False):
            if isinstance(token, Constant):
                self._constant(token, after)
            else:
                self._word(token, before)

    def _tokens(self, extent: range) -> Iterator[str | Constant]:
        """Strings that are adjacent, or joined by `+`, come as one."""
        joined: Constant | None = None
        for token in _TOKEN.finditer(self._outline.code, extent.start, extent.stop):
            if token[1]:
                joined = joined or Constant([], "")
                for span in self._outline.literals_between(*token.span(1)):
                    joined.spans.append(span)
                    joined.value += unescaped(span.text)
            elif token[0] != "\\" and not (joined and token[0] == "+"):
                if joined:
                    yield joined
                joined = None
                number = _NUMBER.fullmatch(token[0])
                span = Span(*token.span(), token[0])
                yield Constant([span], number[1], is_number=True) if number else token[0]
        if joined:
            yield joined

    def _constant(self, constant: Constant, after: str) -> None:
        inner = self._stack[-1]
        is_first = not inner.position and not inner.target
        constant.is_key = (
            (inner.opener == "[" and bool(inner.callee))
            or (inner.opener == "{" and after == ":" and not inner.target)
            or (inner.callee == "get" and constant.value in inner.outer)  # `get(section, option)`
            or (is_first and bool(_LOOKS_UP.fullmatch(inner.callee)))
        )
        if not constant.is_key:
            constant.owners, constant.compared = self._owners(), bool(inner.rival)
        if not constant.is_number:
            inner.name = constant.value if constant.is_key else ""
        inner.constants.append(constant)
        self.constants.append(constant)

    def _owners(self) -> list[str]:
        inner = self._stack[-1]
        if inner.rival:
            return [inner.rival]
        if inner.target:
            inherits = inner.opener == "{" or _CONVERTS.fullmatch(inner.callee)
            is_other = names.is_about_something_else(inner.target)
            return [inner.target, *(inner.outer if inherits and not is_other else ())]
        if inner.position in inner.signature:
            return [inner.signature[inner.position]]
        if _TAKES_ONE.fullmatch(inner.callee):
            return [inner.callee]
        if _LOOKS_UP.fullmatch(inner.callee):
            return [*inner.siblings[:1], *inner.outer]
        return list(inner.outer) if _CONVERTS.fullmatch(inner.callee) else []

    def _word(self, word: str, before: str) -> None:
        inner = self._stack[-1]
        if word in ("(", "[", "{"):
            follows_name = (_is_name(before) or before in ("]", ")")) and word != "{"
            callee = (inner.name or before) if follows_name else ""
            key = {"(": self._function * bool(callee), "{": self._type}.get(word, "")
            signature = self._signatures.get(key, {})
            if before == "=" and inner.unpacked:
                signature = dict(enumerate([inner.target, *inner.unpacked]))
            self._stack.append(_Bracket(word, callee, self._owners(), signature))
        elif word in (")", "]", "}") and len(self._stack) > 1:
            self._close()
        elif word == ",":
            self._next_item()
        elif word in ("=", ":=", "+="):
            inner.target, inner.annotated = inner.annotated or inner.name, ""
            if not inner.opener and inner.siblings and self._outline.language == "python":
                inner.target, *inner.unpacked = *inner.siblings, inner.target
        elif word == ":" and not inner.target:
            if inner.opener == "{":
                inner.target = inner.name
            elif not inner.rival:
                inner.annotated = inner.name
        elif word in ("==", "!=", "===", "!==", "in"):
            inner.rival = inner.name or " "
        elif word in ("&", "|", "?", ";", "and", "or", "else"):
            inner.rival = ""
        elif _is_name(word):
            self._name(word, before)

    def _name(self, word: str, before: str) -> None:
        inner = self._stack[-1]
        inner.name = word
        self._function = f".{word}" if before == "." else word
        if f"{{{word}" in self._signatures:
            self._type = f"{{{word}"
        self._compare_with(word)

    def _compare_with(self, name: str) -> None:
        """As in `"text" == password`."""
        inner = self._stack[-1]
        if inner.rival and inner.constants and not inner.constants[-1].compared:
            inner.constants[-1].owners.append(name)

    def _next_item(self) -> None:
        inner = self._stack[-1]
        inner.siblings.append(inner.name)
        inner.position += 1
        inner.target = inner.rival = inner.name = inner.annotated = ""
        if inner.unpacked:
            inner.target = inner.unpacked.pop(0)

    def _close(self) -> None:
        self._next_item()
        closed = self._stack.pop()
        if _PAIRS.fullmatch(closed.callee):
            for constant in closed.constants:
                constant.owners += closed.siblings[: 1 if "printf" in closed.callee else 2]
                constant.compared = not re.search("cpy|cat|printf", closed.callee)
        keys = [each.value for each in closed.constants if each.is_key and not each.is_number]
        if keys and closed.callee:  # `form["password"]` goes by its key
            self._stack[-1].name = keys[0]
            self._compare_with(keys[0])
        elif closed.opener == "(" and not closed.callee:
            self._stack[-1].name = closed.siblings[-1]


def _is_name(word: str) -> bool:
    return word.isidentifier() and word not in _NO_NAME
