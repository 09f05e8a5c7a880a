"""Changes that are aimed, and not random.

Where a comparison's operand stands in the input, put the other operand there. This
passes magic numbers, keywords and lengths in one step. It is the idea of Redqueen, and of
AFL++'s CmpLog.
"""

import re
from collections.abc import Iterator
from typing import Literal

_MOST_PLACES = 12
_LONGEST_TEXT = 2**14
_DIGITS, _WORD = re.compile(rb"\d+"), re.compile(rb"[^\0- ]+")
_EDGES = (2**32 - 1, 2**31 - 1, -1, 0, 2**31, 65536, 256, 10**11, 2**64 - 1, -(2**31), 2**30 + 1)
_ORDERS: tuple[Literal["little", "big"], ...] = ("little", "big")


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


def with_number(text: bytes, seen: int, wanted: int, bits: int) -> Iterator[bytes]:
    if (
        0 <= wanted <= _LONGEST_TEXT
        and 0 <= seen <= len(text)
        and (len(text) - seen < 64 or seen < wanted)
    ):
        # It may be what is left of the input.
        size = len(text) + wanted - seen
        yield (text + bytes(1 + (at * 89 + at // 7) % 255 for at in range(size - len(text))))[:size]
    for width in (1, 2, 4, 8):
        half = 1 << 8 * width - 1
        if 8 * width > bits or not (-half <= seen < 2 * half and -half <= wanted < 2 * half):
            continue
        for order in _ORDERS[: 1 + (width > 1)]:
            old, new = ((each % (2 * half)).to_bytes(width, order) for each in (seen, wanted))
            yield from (text[:at] + new + text[at + width :] for at in _places(text, old))
        if width == 1 and seen in (0, -1):  # the end of a text, or of a file
            yield text + bytes([wanted & 255])
        if width > 1 and abs(wanted) < half:
            break
    old = b"%d" % seen
    yield from (text[:at] + b"%d" % wanted + text[at + len(old) :] for at in _places(text, old))


def with_text(text: bytes, seen: bytes, wanted: bytes) -> Iterator[bytes]:
    if not seen:
        yield text + wanted
        return
    for piece in dict.fromkeys((seen, seen[: len(wanted)], seen[:3])):
        places = list(_places(text, piece)) if piece else []
        yield from (text[:at] + wanted + text[at + len(piece) :] for at in places)
        if places:
            yield from (text[:at] + wanted + text[at:] for at in places[:2])
            return


def with_edges(text: bytes) -> Iterator[bytes]:
    """With one of its last decimal numbers at the edge of some type."""
    numbers = list(_DIGITS.finditer(text))[:-_MOST_PLACES:-1]
    for edge in _EDGES:
        yield from (text[: each.start()] + b"%d" % edge + text[each.end() :] for each in numbers)


def with_long_words(text: bytes) -> Iterator[bytes]:
    """With one of its last words longer than most buffers. Nothing in the coverage leads there."""
    words = list(_WORD.finditer(text))[:-6:-1]
    for size in (300, 1100):
        for each in words:
            for at in dict.fromkeys((each.end(), each.start() + 1)):
                yield text[:at] + text[at - 1 : at] * size + text[at:]
