"""Give an input the plainest contents that take it through the same blocks.

The first input to pass a test often has an extreme value, such as the greatest width allowed, and
names that occur nowhere else. Its descendants would be slow, and their records would not fit.
"""

import itertools
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rave.c.fuzz import structure
from rave.c.fuzz.structure import Survey

_MOST_ROUNDS, _MOST_EDITS, _MOST_RENAMED = 4, 400, 8
_MOST_PASSES, _LARGEST_LIMIT = 3, 64
_LINE, _WORD = re.compile(rb"[^\n]*\n"), re.compile(rb"[\w\x7f-\xff]+")
_DIGITS = re.compile(rb"\d\d+|[2-9]")
_RUN, _STRAYS = re.compile(rb"(.)\1{8,}", re.DOTALL), re.compile(rb"[^\n -~]+")
_NAMES = (b"a", b"b")


class _Edit(NamedTuple):
    start: int
    end: int
    new: bytes


def without_repeats(text: bytes) -> list[bytes]:
    """The most promising first. Most of what makes an input long is the fuzzer's own repetition."""
    lines = b"\n".join(dict.fromkeys(text.split(b"\n")))
    shorter = (_RUN.sub(rb"\1", lines), lines, _RUN.sub(rb"\1", text))
    return [each for each in dict.fromkeys(shorter) if each != text]


def as_text(text: bytes, most_bytes: int, survey: Survey) -> bytes:
    """Without the stray bytes that it does not need."""
    strays = list(_STRAYS.finditer(text))[-most_bytes // 3 :]
    edits = [_Edit(*each.span(), new) for each in strays for new in (b" ", b"a", b"")]
    return _with_harmless(text, edits, survey)


def simplified(text: bytes, most_bytes: int, survey: Survey, chance: random.Random) -> bytes:
    if structure.is_text(text):
        text = _renamed(text, survey)
        return _with_harmless(text, list(_of_words(text))[-most_bytes:], survey)
    text = _with_lower_twins(text, survey)
    tried = [at for at in structure.places(text, most_bytes) if text[at]]
    for _ in range(_MOST_PASSES):  # a number of several bytes comes down in steps
        free = structure.free_bytes(text, tried, survey, chance)
        edits = [_Edit(at, at + 1, b"\0") for at in reversed(free)]
        edits += (each for at in tried for each in _lower(text, at, at in free))
        before, text = text, _with_harmless(text, edits[:_MOST_EDITS], survey)
        tried = [at for at in tried if text[at] and (at in free or text[at] != before[at])]
        if text == before or not tried:
            break
    return text


def _with_harmless(text: bytes, edits: Sequence[_Edit], survey: Survey) -> bytes:
    """As many as lose no block, alone or together."""
    runs = survey([_edited(text, [each]) for each in edits])
    pending = _apart([each for each, run in zip(edits, runs, strict=True) if not run.lost])
    made: list[_Edit] = []
    for _ in range(_MOST_ROUNDS):
        if not pending or not survey([_edited(text, made + pending)])[0].lost:
            return _edited(text, made + pending)
        counts = range(1, len(pending) + 1)
        runs = survey([_edited(text, made + pending[:count]) for count in counts])
        good = next((at for at, run in enumerate(runs) if run.lost), len(runs))
        made, pending = made + pending[:good], pending[good + 1 :]
    return _edited(text, made)


def _of_words(text: bytes) -> Iterator[_Edit]:
    """The better edit of two comes first."""
    yield from (_Edit(*line.span(), b"") for line in _LINE.finditer(text))
    for word in _WORD.finditer(text):
        plainer = itertools.takewhile(word[0].__ne__, _NAMES)
        yield from (_Edit(*word.span(), name) for name in plainer)
    yield from (_Edit(*number.span(), b"1") for number in _DIGITS.finditer(text))


def _renamed(text: bytes, survey: Survey) -> bytes:
    """A name that stands in several places has to change in all."""
    for name in _NAMES:
        counts = Counter(_WORD.findall(text))
        words = [each for each, count in counts.items() if count > 1 and each not in _NAMES]
        texts = [_with_word(text, each, name) for each in words[:_MOST_RENAMED] if not counts[name]]
        alike = (each for each, run in zip(texts, survey(texts), strict=True) if not run.lost)
        text = next(alike, text)
    return text


def _with_lower_twins(text: bytes, survey: Survey) -> bytes:
    """Two fields that have to be equal can only come down together."""
    pairs = Counter(text[at : at + 2] for at in range(len(text) - 1)[-_MOST_EDITS:])
    twins = [each for each, count in pairs.items() if count == 2 and all(each)][-_MOST_RENAMED:]
    texts = [text.replace(each, one) for each in twins for one in (b"\1\0", b"\0\1")]
    return next(
        (each for each, run in zip(texts, survey(texts), strict=True) if not run.lost), text
    )


def _with_word(text: bytes, old: bytes, new: bytes) -> bytes:
    return _WORD.sub(lambda word: new if word[0] == old else word[0], text)


def _lower(text: bytes, at: int, is_free: bool) -> Iterator[_Edit]:
    """If it is the high byte of a number, the low byte takes its place."""
    if at and not text[at - 1]:
        yield _Edit(at - 1, at + 1, b"\1\0")
    if text[at + 1 : at + 2] == b"\0":
        yield _Edit(at, at + 2, b"\0\1")
    values = (1,) if is_free else (0,) if text[at] > _LARGEST_LIMIT else (0, 1, 4, 8)
    yield from (_Edit(at, at + 1, bytes([each])) for each in values if each < text[at])


def _apart(edits: Sequence[_Edit]) -> list[_Edit]:
    """Of those that overlap, the first."""
    kept: list[_Edit] = []
    taken: set[int] = set()
    for edit in edits:
        if taken.isdisjoint(span := range(edit.start, edit.end)):
            kept.append(edit)
            taken.update(span)
    return kept


def _edited(text: bytes, edits: Sequence[_Edit]) -> bytes:
    data = bytearray(text)
    for start, end, new in sorted(edits, reverse=True):
        data[start:end] = new
    return bytes(data)
