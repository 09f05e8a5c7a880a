"""Find the piece of an input that nests, and repeat it until the stack must overflow."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from rave.c.fuzz.wasm.layout import STACK_BYTES

_LONGEST_PIECE, _LONGEST_TEXT, _LARGEST_INPUT = 12, 4096, 1_800_000
_FEW, _MORE = 20, 600
"""A limit on nesting is seldom above the second."""
_MOST_TRIES = 400


class Piece(NamedTuple):
    start: int
    length: int
    field: int = -1
    """Where it has a length of four bytes, which has to count all the copies that follow."""
    order: Literal["little", "big"] = "little"

    def repeated(self, text: bytes, count: int) -> bytes:
        piece = text[self.start : self.start + self.length]
        if self.field < 0:
            return text[: self.start] + piece * count + text[self.start :]
        head, tail = piece[: self.field], piece[self.field + 4 :]
        inner = int.from_bytes(piece[self.field : self.field + 4], self.order)
        lengths = (inner + self.length * level for level in range(count, 0, -1))
        copies = (head + each.to_bytes(4, self.order) + tail for each in lengths)
        return text[: self.start] + b"".join(copies) + text[self.start :]


def _pieces(text: bytes) -> Iterator[Piece]:
    """Those that the text repeats already come first, since it has set a record for depth."""
    spans = [
        (at, n) for n in range(1, _LONGEST_PIECE + 1) for at in range(min(len(text) - n + 1, 200))
    ]
    spans.sort(key=lambda span: text[sum(span) :][:1] != text[span[0] : span[0] + 1])
    seen = set()
    for at, length in spans:
        if (piece := text[at : at + length]) in seen:
            continue
        seen.add(piece)
        for field in range(length - 3):
            for order in ("little", "big"):
                if int.from_bytes(piece[field : field + 4], order) <= len(text) - at:
                    yield Piece(at, length, field, order)
        yield Piece(at, length)


def pumped(text: bytes, depth: int, depth_with: Callable[[bytes], int]) -> bytes | None:
    """`depth_with` runs a text, and gives the most bytes that its stack has had."""
    pieces = _pieces(text) if len(text) < _LONGEST_TEXT else ()
    for piece, _ in zip(pieces, range(_MOST_TRIES), strict=False):
        if depth_with(piece.repeated(text, _FEW)) - depth >= 32 * _FEW:
            each = (depth_with(piece.repeated(text, _MORE)) - depth) // _MORE
            count = STACK_BYTES * 9 // (8 * each) if each >= 32 else 0
            return (
                piece.repeated(text, count) if 0 < count * piece.length < _LARGEST_INPUT else None
            )
    return None
