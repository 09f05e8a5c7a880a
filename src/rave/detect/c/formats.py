"""String literals, and the directives of printf and scanf formats."""

import re
from dataclasses import dataclass

from rave.detect.c.library import Function
from rave.detect.c.syntax import Node

_PRINT = re.compile(
    r"%(?P<flags>[-+ #0']*)(?P<width>\d+|\*)?(?:\.(?P<precision>\d*|\*))?"
    r"(?P<length>hh|ll|[hlLjztq])?(?P<conversion>[diouxXeEfFgGaAcspnmS%])"
)
_SCAN = re.compile(
    r"%(?P<flags>\*?)(?P<width>\d+)?(?P<precision>)"
    r"(?P<length>hh|ll|[hlLjztq])?(?P<conversion>[diouxXeEfFgGaAcspn%]|\[\^?\]?[^\]]*\])"
)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]+)|([0-7]{1,3})|(.))")
_NAMED = dict(zip("abefnrtv", "\a\b\x1b\f\n\r\t\v", strict=True))


@dataclass(frozen=True)
class Directive:
    flags: str
    width: str
    precision: str | None
    length: str
    conversion: str

    @property
    def is_float(self) -> bool:
        return self.conversion in "eEfFgGaA"


def literal(node: Node) -> str | None:
    """The characters of a string literal."""
    if (node := node.uncast).kind != "string":
        return None

    def character(match: re.Match[str]) -> str:
        if match[3]:
            return _NAMED.get(match[3], match[3])
        return chr((int(match[1], 16) if match[1] else int(match[2], 8)) % 256)

    pieces = re.findall(r'"((?:[^"\\]|\\.)*)"', node.text)
    return "".join(_ESCAPE.sub(character, piece) for piece in pieces).partition("\0")[0]


def pieces(text: str, *, scan: bool = False) -> list[str | Directive] | None:
    """Plain text and directives in turn, or None for a format that is not standard C."""
    found: list[str | Directive] = []
    position = 0
    while (percent := text.find("%", position)) >= 0:
        if not (match := (_SCAN if scan else _PRINT).match(text, percent)):
            return None
        flags, width, precision, length, conversion = match.groups()
        directive = Directive(flags, width or "", precision, length or "", conversion)
        found += [text[position:percent], "%" if conversion == "%" else directive]
        position = match.end()
    return [piece for piece in (*found, text[position:]) if piece]


def consumers(format_pieces: list[str | Directive]) -> list[Directive]:
    """For printf: the directive that takes each argument. A `*` takes an int."""
    star = Directive("", "", None, "", "d")
    return [
        directive
        for piece in format_pieces
        if isinstance(piece, Directive) and piece.conversion != "m"
        for directive in (*[star] * (piece.width, piece.precision).count("*"), piece)
    ]


def format_of(call: Node, function: Function) -> list[str | Directive] | None:
    """The pieces of a call's format, if it is a literal whose arguments are in view."""
    assert function.format is not None
    text = literal(call.arguments[function.format])
    if text is None or function.listed:
        return None
    return pieces(text, scan=function.special == "scan")


def prints_exactly(parts: list[str | Directive], function: Function) -> bool:
    return "w" not in function.name and all(
        isinstance(piece, str)
        or (
            piece.conversion in "diuxXcs"
            and set(piece.flags) <= {"-", "0"}
            and "*" not in (piece.width, piece.precision)
            and (piece.precision is None or piece.conversion == "s")
            and not (piece.length and piece.conversion in "cs")
            and "h" not in piece.length
        )
        for piece in parts
    )


def scans_exactly(parts: list[str | Directive], function: Function) -> bool:
    def modelled(piece: Directive) -> bool:
        if piece.conversion[0] in "s[":
            excludes = piece.conversion.startswith("[^") and "-" not in piece.conversion
            return not piece.length and (piece.conversion == "s" or excludes)
        if function.input:
            return piece.conversion not in "pn" and not (piece.conversion == "c" and piece.width)
        return piece.conversion in "du" and not piece.width

    return all(isinstance(piece, str) or modelled(piece) for piece in parts)
