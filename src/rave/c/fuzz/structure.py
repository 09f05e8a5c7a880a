"""Learn the structure of an input by experiment: its records, its lengths, and its free bytes.

Most changes to a binary format break a length, and the parser then stops at once. So the fuzzer
finds the length fields and keeps them right, as FrameShift does. The bytes that no branch depends
on are given distinct values, so that an operand's place can be found, as in Redqueen.
"""

import itertools
import random
import re
import statistics
import string
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rave.c.fuzz.sandbox import Outcome

Survey = Callable[[Sequence[bytes]], list[Outcome]]
_LONGEST_HEADER, _MOST_NESTED, _MOST_ENDS = 16, 5, 6
_STEP, _LEAST_JUMP = 10, 80
"""In fuel. A parser may take a step for each byte, and does far more once a record is complete."""
_CLASSES = [each.encode() for each in (string.ascii_lowercase, string.ascii_uppercase, "123456789")]
_STRAY = re.compile(rb"[^\t\n\r -~]")
_ALIKE = {byte: each for each in _CLASSES for byte in each}


class Length(NamedTuple):
    at: int
    """Where its lowest byte is."""
    high: int | None
    """Where its next byte is, if it seems to have one."""
    start: int
    end: int
    """It counts the bytes from `start` to here."""


@dataclass
class Structure:
    text: bytes
    cuts: list[int] = field(default_factory=list)
    """Where records end, in order."""
    lengths: list[Length] = field(default_factory=list)
    coloured: bytes = b""
    """A text that takes the same path, with other values in the bytes that do not matter."""

    def replaced(self, start: int, end: int, new: bytes) -> bytes:
        """With the lengths of the parts around it put right."""
        data, growth = bytearray(self.text), len(new) - (end - start)
        for at, high, first, last in self.lengths:
            if first <= start and end <= last:
                carry, data[at] = divmod(last - first + growth, 256)
                if high is not None:
                    data[high] = carry & 255
        data[start:end] = new
        return bytes(data)


def is_text(text: bytes) -> bool:
    """The fuzzer's own texts often have a few stray bytes."""
    strays = len(_STRAY.findall(text, 0, 200))
    return strays * (16 if b"\0" in text else 4) <= min(len(text), 200)


def places(text: bytes, most: int) -> list[int]:
    """Of a long text, only the start and the end are tried."""
    every = range(len(text))
    return sorted({*every[: most // 3], *every[-most * 2 // 3 :]})


def free_bytes(
    text: bytes, tried: Sequence[int], survey: Survey, chance: random.Random
) -> dict[int, int]:
    """Those that the path does not depend on, each with another value."""
    others = [(at, _other(text[at], chance)) for at in tried]
    own, *runs = survey([text, *(_with(text, {at: value}) for at, value in others)])
    return dict(each for each, run in zip(others, runs, strict=True) if run.path == own.path)


def learn(text: bytes, most_bytes: int, survey: Survey, chance: random.Random) -> Structure:
    tried = places(text, most_bytes)
    others = free_bytes(text, tried, survey, chance)
    free, sizes = list(others), [len(text)] if is_text(text) else [*tried, len(text)]
    *_, own = runs = survey([text[:size] for size in sizes])
    cuts = _cuts({size: run.cost for size, run in zip(sizes, runs, strict=True)})
    bound = sorted(set(tried).difference(free))
    ends = [] if is_text(text) else sorted({*cuts, len(text)})[-_MOST_ENDS:]
    lengths = [each for end in ends for each in _lengths(text, end, bound, survey)]
    cuts = [cut for cut in cuts if not any(each.at < cut < each.end for each in lengths)]
    shares = (free, free[len(free) // 2 :], free[::2], free[: len(free) // 2], free[1::2])
    tints = [_with(text, {at: others[at] for at in each}) for each in shares] if free else []
    alike = (each for each, run in zip(tints, survey(tints), strict=True) if run.path == own.path)
    return Structure(text, cuts, lengths, next(alike, text))


def _other(byte: int, chance: random.Random) -> int:
    """Of the same class, so that a word stays a word."""
    choices = _ALIKE.get(byte) or range(1, 256)
    other = choices[int(chance.random() * len(choices))]
    return other if other != byte else choices[choices[0] == byte]


def _with(text: bytes, values: dict[int, int]) -> bytes:
    data = bytearray(text)
    for at, value in values.items():
        data[at] = value
    return bytes(data)


def _cuts(costs: dict[int, int]) -> list[int]:
    """`costs` has the fuel that each prefix takes, by its length."""
    jumps = {at: cost - costs[at - 1] for at, cost in costs.items() if at - 1 in costs}
    steady = [jump for at, jump in jumps.items() if min(jump, jumps.get(at - 1, 0)) > _STEP]
    usual = statistics.median(steady) if len(steady) > 2 else 0
    return [at for at, jump in jumps.items() if jump > _LEAST_JUMP + 2 * usual]


def _lengths(text: bytes, end: int, bound: Sequence[int], survey: Survey) -> list[Length]:
    """Those of the part that ends there. Raising one loses coverage, unless the part grows too."""
    fields = [each for at in bound if text[at] < 255 and (each := _as_length(text, at, end))]
    fields = fields[-2 * _LONGEST_HEADER :]
    found: list[Length] = []
    while fields and len(found) < _MOST_NESTED:  # an inner length only grows with the outer ones
        alone = (_with(text, {each.at: text[each.at] + 1}) for each in fields)
        grown = (Structure(text, [], [*found, each]).replaced(end, end, b"a") for each in fields)
        runs = survey([*alone, *grown])
        pairs = zip(runs, runs[len(fields) :], strict=False)
        gains = [before.lost - after.lost for before, after in pairs]
        if max(gains) <= 0:
            break
        found.append(fields.pop(gains.index(max(gains))))
    return found


def _as_length(text: bytes, at: int, end: int) -> Length | None:
    """If it could count the bytes from shortly after it to `end`."""
    for high in (at + 1, at - 1, None):
        if high is None or 0 <= high < end:
            start = end - text[at] - (0 if high is None else 256 * text[high])
            if max(at, high or 0) < start <= at + _LONGEST_HEADER:
                return Length(at, high, start, end)
    return None


def stretched(structure: Structure, growth: int, start: int) -> Iterator[bytes]:
    """With that many more or fewer bytes in one place, from the last place back to `start`."""
    text = structure.text
    for at in itertools.islice(range(len(text), start - 1, -1), 24):
        if growth > 0:
            yield structure.replaced(at, at, (text[at - 1 : at] or b"a") * growth)
        elif at + growth >= start:
            yield structure.replaced(at + growth, at, b"")
