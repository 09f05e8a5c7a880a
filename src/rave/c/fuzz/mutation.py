"""Random changes to bytes. This is the fuzzer's inner loop, so it is written for speed."""

import random
import re
from collections.abc import Callable, Sequence

from rave.c.fuzz.dictionary import Dictionary

_BYTES = (0, 0, 1, 1, 2, 3, 4, 5, 7, 8, 10, 15, 16, 31, 32, 63, 64, 100, 127, 128, 254, 255, 255)
_INTEGERS = (
    *(0, 1, 2, 3, 4, 8, 16, 100, 255, 256, 512, 1000, 1024, 4096, 32767, 32768, 65535, 65536),
    *(2**28, 2**30, 2**30 + 1, 2**31 - 1, 2**31, 2**32 - 16, 2**32 - 2, -1, -2, -128, 2**63 - 1),
)
_DECIMALS = (*(b"%d" % each for each in _INTEGERS), b"-2147483648", b"99999999999", b"1e99", b"0.5")
_NAMES = (b"a", b"b", b"0", b"0", b"1", b"_")
_DIGITS = re.compile(rb"-?\d+")
_SIZES = (16, 32, 64, 128, 256, 256, 512, 1024, 4096)
_MOST_TEXTS = 2000
Change = Callable[[bytearray, int], None]
"""It is given some place in the bytes, which are not empty."""


class Mutator:
    def __init__(self, chance: random.Random, dictionary: Dictionary) -> None:
        self._chance, self._random = chance, chance.random
        self._words = dictionary.words or [b"a"]
        self._numbers = [*_INTEGERS, *dictionary.numbers]
        self._sizes = [*_SIZES, *dictionary.sizes]
        self._texts = [b"a"]
        weights: dict[Change, int] = {
            self._set_byte: 8,
            self._set_edge_byte: 10,
            self._flip_bit: 6,
            self._add: 6,
            self._set_integer: 6,
            self._set_length: 3,
            self._insert_bytes: 5,
            self._append_bytes: 4,
            self._delete: 5,
            self._truncate: 3,
            self._repeat: 4,
            self._copy: 3,
            self._insert_word: 7,
            self._set_word: 3,
            self._insert_other: 5,
            self._append_other: 4,
            self._set_decimal: 2,
            self._grow_part: 3,
            self._stretch: 1,
        }
        self._changes = [change for change, weight in weights.items() for _ in range(weight)]

    def remember(self, text: bytes) -> None:
        """As a source of pieces for others."""
        if len(self._texts) < _MOST_TEXTS:
            self._texts.append(text)
        else:
            self._texts[int(self._random() * _MOST_TEXTS)] = text

    def learn(self, words: Sequence[bytes]) -> None:
        self._words = [*self._words, *filter(None, words)]

    def mutants(self, text: bytes, count: int) -> list[bytes]:
        """Some have bytes to spare at their end, for a length that grows to count."""
        padded = text + self._filling(64)
        return [self.mutant(text if turn % 4 else padded) for turn in range(count)]

    def mutant(self, text: bytes) -> bytes:
        random, changes = self._random, self._changes
        data, again = bytearray(text), 0.0
        while again < 0.5:
            if not data:
                data += self._chance.randbytes(1 + int(random() ** 2 * 64))
            where, again = random(), random()
            # Formats have their structure at the start, and a parser has stopped at the end.
            if (bias := again % 0.1) < 0.05:
                where = where**3 if bias < 0.02 else 1 - where**3
            changes[int(random() * len(changes))](data, int(where * (len(data) - 1e-6)))
        return bytes(data)

    def with_one_byte_changed(self, text: bytes) -> bytes:
        data = bytearray(text)
        change = self._chance.choice((self._set_byte, self._set_edge_byte, self._flip_bit))
        change(data, int(self._random() * len(data)))
        return bytes(data)

    def word(self) -> bytes:
        kind = self._random()
        if kind < 0.1:
            return b'"%b%b"' % (self._chance.choice((b"", b"\\", b"a")), self.word())
        return self._chance.choice(
            self._words if kind < 0.4 else _NAMES if kind < 0.85 else _DECIMALS
        )

    def _span(self, most: int) -> int:
        """From 1 to `most`, and mostly short."""
        return 1 + int(self._random() ** 3 * most)

    def _set_byte(self, data: bytearray, at: int) -> None:
        data[at] = int(self._random() * 256)

    def _set_edge_byte(self, data: bytearray, at: int) -> None:
        data[at] = _BYTES[int(self._random() * len(_BYTES))]

    def _flip_bit(self, data: bytearray, at: int) -> None:
        data[at] ^= 1 << int(self._random() * 8)

    def _add(self, data: bytearray, at: int) -> None:
        step = self._span(16)
        data[at] = data[at] + (step if self._random() < 0.5 else -step) & 255

    def _write(self, data: bytearray, at: int, number: int) -> None:
        form = int(self._random() * 14)
        width = (1, 2, 2, 4, 4, 4, 8)[form >> 1]
        data[at : at + width] = (number % 256**width).to_bytes(
            width, "big" if form & 1 else "little"
        )

    def _set_integer(self, data: bytearray, at: int) -> None:
        self._write(data, at, self._numbers[int(self._random() * len(self._numbers))])

    def _set_length(self, data: bytearray, at: int) -> None:
        self._write(data, at, int((len(data) - at) * (1 - self._random() ** 2)))

    def _filling(self, count: int) -> bytes:
        kind = self._random()
        if kind < 0.5:
            return self._chance.randbytes(count)
        return bytes([0 if kind < 0.7 else 1 if kind < 0.8 else 97]) * count

    def _insert_bytes(self, data: bytearray, at: int) -> None:
        data[at:at] = self._filling(self._span(24))

    def _append_bytes(self, data: bytearray, at: int) -> None:
        data += self._filling(self._span(max(48, min(len(data), 400))))

    def _delete(self, data: bytearray, at: int) -> None:
        del data[at : at + self._span(len(data) - at)]

    def _truncate(self, data: bytearray, at: int) -> None:
        del data[at:]

    def _repeat(self, data: bytearray, at: int) -> None:
        piece = data[at : at + self._span(min(len(data) - at, 200))]
        data[at:at] = piece * self._span(40 if len(piece) < 24 else 4)

    def _copy(self, data: bytearray, at: int) -> None:
        start = int(self._random() * len(data))
        data += data[start:] if len(data) < 600 and at & 1 else b""
        piece = data[start : start + self._span(32)] if not at & 1 else b""
        data[at : at + len(piece)] = piece

    def _insert_word(self, data: bytearray, at: int) -> None:
        at += self._random() < 0.5
        data[at:at] = self._words[int(self._random() * len(self._words))]

    def _set_word(self, data: bytearray, at: int) -> None:
        word = self._words[int(self._random() * len(self._words))]
        data[at : at + len(word)] = word

    def _insert_other(self, data: bytearray, at: int) -> None:
        other = self._texts[int(self._random() * len(self._texts))]
        start = int(self._random() * len(other))
        data[at:at] = other[start : start + self._span(200)]

    def _append_other(self, data: bytearray, at: int) -> None:
        """The end of another, which may be whole records that follow a header."""
        other = self._texts[int(self._random() * len(self._texts))]
        start = int(self._random() ** 2 * len(other))
        data[len(data) if at & 1 else at :] = other[start : start + 600]

    def _set_decimal(self, data: bytearray, at: int) -> None:
        found = _DIGITS.search(data, at) or _DIGITS.search(data)
        start, end = found.span() if found else (at, at)
        data[start:end] = _DECIMALS[int(self._random() * len(_DECIMALS))]

    def _grow_part(self, data: bytearray, at: int) -> None:
        """Bytes go in, and the bytes before them that could be the length of their part grow."""
        count = self._span(120)
        for before in range(max(0, at - 80), at + 1):
            reach = before + data[before]
            if at - 4 <= reach < len(data) and data[before] + count < 256 and self._random() < 0.6:
                data[before] += count
        data[at + 1 : at + 1] = self._filling(count) if count & 1 else data[at : at + 1] * count

    def _stretch(self, data: bytearray, at: int) -> None:
        """Until it is as long as some buffer."""
        size = self._sizes[int(self._random() * len(self._sizes))]
        if size < 1500 or self._random() < 0.2:
            piece = data[at : at + self._span(4)] if self._random() < 0.8 else b"a"
            data[at:at] = piece * ((size + int(self._random() * 24) - 8) // len(piece))
