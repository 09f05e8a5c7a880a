"""Changes that are aimed, and not random.

Where a comparison's operand stands in the input, put the other operand there. This
passes magic numbers, keywords and lengths in one step. It is the idea of Redqueen, and of
AFL++'s CmpLog.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from rave.c.fuzz.structure import Structure, is_text, stretched

_MOST_PLACES, _LONGEST_PLAIN_PART = 12, 17
_LONGEST_TEXT, _MOST_GROWTH = 2**14, 1100
_LINE_END, _OPTIONAL = re.compile(rb"$", re.MULTILINE), (b" 0", b" 1", b" a", b" -1", b",0")
_FILLER = bytes(1 + (at * 89 + at // 7) % 255 for at in range(256))
_PADDINGS = (60, 400, 2000, 9000)
_NAME, _BRACKET = re.compile(rb"[A-Za-z_]\w+"), re.compile(rb"[][(){}]")
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
_DIGITS, _WORD = re.compile(rb"\d+"), re.compile(rb"[^\0- ]+")
_EDGES = (2**32 - 1, 2**31 - 1, -1, 0, 2**31, 65536, 256, 10**11, 2**64 - 1, -(2**31), 2**30 + 1)
_ORDERS: tuple[Literal["little", "big"], ...] = ("little", "big")
_BINARY_EDGES = [b"\xff" * 4, b"\xff"] + [
    number.to_bytes(width, order) * count
    # A sum wraps, or a product with a small size, or that of a width and a height.
    for number, width, count in ((2**31 - 1, 4, 1), (2**30, 4, 1), (2**15, 2, 2), (2**16, 4, 2))
    for order in _ORDERS
]


def _places(text: bytes, piece: bytes) -> Iterator[int]:
    """The first and the last ones."""
    first, last = -1, len(text)
    for _ in range(_MOST_PLACES // 2):
        if (first := text.find(piece, first + 1, last + len(piece) - 1)) < 0:
            return
        yield first
        if (last := text.rfind(piece, first + 1, last + len(piece) - 1)) < 0:
            return
        yield last


def with_room(text: bytes) -> bytes:
    """A size must often be both above some least one and within the input, so that has to grow."""
    return text if is_text(text) else text + _FILLER


def with_length(structure: Structure, seen: int, wanted: int) -> Iterator[bytes]:
    """The number may be the length of some part, or of what is left of the input."""
    text, growth = structure.text, wanted - seen
    if not 0 <= wanted <= _LONGEST_TEXT or not 0 <= seen <= len(text):
        return
    filler = (_FILLER * (1 + growth // len(_FILLER)))[: max(0, growth)]
    if len(text) - seen < 64 or growth > 0:
        yield (text + filler)[: len(text) + growth]
    for _, _, start, end in structure.lengths:
        if end - start >= seen:
            yield structure.replaced(min(end, end + growth), end, filler)
    if seen and 0 < abs(growth) <= _MOST_GROWTH:
        yield from stretched(structure, growth, 0)


def with_number(text: bytes, seen: int, wanted: int, bits: int) -> Iterator[bytes]:
    spare = b"a" * wanted if seen < wanted < 256 else b""  # in case that it is a length
    for width in (1, 2, 4, 8):
        half = 1 << 8 * width - 1
        if 8 * width > bits or not (-half <= seen < 2 * half and -half <= wanted < 2 * half):
            continue
        for order in _ORDERS[: 1 + (width > 1)]:
            old, new = ((each % (2 * half)).to_bytes(width, order) for each in (seen, wanted))
            yield from (text[:at] + new + text[at + width :] + spare for at in _places(text, old))
        if width == 1 and seen in (0, -1):  # the end of a text, or of a file
            yield text + bytes([wanted & 255])
        if width > 1 and abs(wanted) < half:
            break
    old = b"%d" % seen
    yield from (text[:at] + b"%d" % wanted + text[at + len(old) :] for at in _places(text, old))


def with_text(text: bytes, seen: bytes, wanted: bytes) -> Iterator[bytes]:
    if not seen:
        yield from (text + gap + wanted for gap in (b"", b" ", b" a", b"1"))
        return
    for piece in dict.fromkeys((seen, seen[: len(wanted)], seen[:3])):
        places = list(_places(text, piece)) if piece else []
        yield from (text[:at] + wanted + text[at + len(piece) :] for at in places)
        if places:
            yield from (text[:at] + wanted + text[at:] for at in places[:2])
            return


def with_edges(text: bytes) -> Iterator[bytes]:
    """With one of its last numbers at the edge of some type."""
    spans = [each.span() for each in _DIGITS.finditer(text)][:-_MOST_PLACES:-1]
    decimals = (b"%d" % each for each in _EDGES)
    yield from (text[:start] + edge + text[end:] for edge in decimals for start, end in spans)
    for edge in () if is_text(text) else _BINARY_EDGES:
        ends = range(len(text), len(edge) - 1, -1)[: 2 * _MOST_PLACES]
        yield from (text[: end - len(edge)] + edge + text[end:] for end in ends)


def with_more(structure: Structure) -> Iterator[bytes]:
    """With more in its last lines or its last part. What is optional leaves no trace of itself."""
    text = structure.text
    if is_text(text):
        ends = [each.start() for each in _LINE_END.finditer(text)][-_MOST_PLACES // 2 :]
        yield from (text[:at] + each + text[at:] for each in _OPTIONAL for at in ends)
    else:
        yield from (text + bytes(count) for count in _PADDINGS)
    for _, _, start, end in structure.lengths[-2:]:
        for size, filling in itertools.product(range(1, _LONGEST_PLAIN_PART), (b"\1", b"\0")):
            yield structure.replaced(start, end, filling * size)
            yield structure.replaced(end, end, filling * size)


def with_endings(text: bytes, marks: Sequence[bytes]) -> Iterator[bytes]:
    """A parser compares no token with an input that has ended, so none of its operands tells."""
    if is_text(text):
        yield from (text + gap + mark for gap in (b"", b" a", b" ") for mark in marks)


def with_other_keywords(text: bytes, keywords: Sequence[bytes]) -> Iterator[bytes]:
    """Those of a table all take the same path, until the function that one stands for is called."""
    known = [each for each in _NAME.finditer(text) if each[0] in keywords]
    for old in known[:-3:-1]:
        closed = _closed(text[old.end() :])
        longer = (closed.replace(b")", b",1" * count + b")", 1) for count in (1, 2))
        for rest in dict.fromkeys((text[old.end() :], closed, *longer)):
            yield from (text[: old.start()] + new + rest for new in keywords)


def _closed(text: bytes) -> bytes:
    """With the brackets that it lacks."""
    lacking: list[bytes] = []
    for bracket in _BRACKET.findall(text):
        lacking = [_CLOSERS[bracket], *lacking] if bracket in _CLOSERS else lacking[1:]
    if not lacking:
        return text
    return text + (b"" if text[-1:].isalnum() else b"1") + b"".join(lacking)


def with_long_words(structure: Structure) -> Iterator[bytes]:
    """With one of its last words longer than most buffers. Nothing in the coverage leads there."""
    text = structure.text
    words = list(_WORD.finditer(text))[:-6:-1]
    for size in (300, 100, 1100, 9000):
        for each in words:
            for at in dict.fromkeys((each.end(), each.start() + 1)):
                yield structure.replaced(at, at, text[at - 1 : at] * size)
