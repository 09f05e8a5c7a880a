"""Changes to whole records and lines. A flaw in a parser's state takes a sequence of valid ones."""

import itertools
import random
import re

from rave.c.fuzz.mutation import Mutator
from rave.c.fuzz.structure import Structure, is_text

_MOST_KEPT, _LONGEST_PIECE, _LAST_PLACES = 500, 400, 3
_REPEATS = (1, 1, 1, 1, 1, 2, 2, 3, 4, 5, 8, 9, 17, 33)
_GAPS = (b" ", b" ", b" ", b"", b"\n", b"=", b",")
_LINE_END = re.compile(rb"\n")
_WORD, _SEPARATOR = re.compile(rb"\w+"), re.compile(rb"[ ,;/&|:.]")


class Splicer:
    def __init__(self, chance: random.Random, mutator: Mutator) -> None:
        self._chance, self._random, self._mutator = chance, chance.random, mutator
        self._others: list[Structure] = []
        self._pieces: dict[bool, dict[bytes, None]] = {False: {}, True: {}}
        """The distinct records, and the distinct lines."""

    def remember(self, structure: Structure) -> None:
        """As a source of records for others."""
        text, cuts = _with_boundaries(structure)
        pieces = (text[start:end] for start, end in itertools.pairwise(cuts[-4:]))
        self._pieces[is_text(text)] |= dict.fromkeys(e for e in pieces if len(e) < _LONGEST_PIECE)
        if len(self._others) < _MOST_KEPT:
            self._others.append(structure)
        else:
            self._others[self._chance.randrange(_MOST_KEPT)] = structure

    def insertions(self, structure: Structure, most: int) -> list[bytes]:
        """With each known record in each of its last places, or as many of those as fit."""
        text, cuts = _with_boundaries(structure)
        known = list(self._pieces[is_text(text)])
        pieces = self._chance.sample(known, min(len(known), most // _LAST_PLACES))
        return [text[:at] + each + text[at:] for at in cuts[-_LAST_PLACES:] for each in pieces]

    def mutants(self, structure: Structure, count: int) -> list[bytes]:
        changes = [self._with_lines, self._with_words] if is_text(structure.text) else []
        changes += [self._with_lines] * 2 * (b"\n" in structure.text and bool(changes))
        changes += [self._with_records] * 2 * bool(structure.cuts)
        changes += [self._with_payload] * 2 * bool(structure.lengths)
        if not changes or not self._others:
            return self._mutator.mutants(structure.text, count)
        return [change(structure) for change in self._chance.choices(changes, k=count)]

    def _late(self, count: int) -> int:
        """An index below `count`, and mostly the last. What is new in an input is at its end."""
        return count - 1 - int(self._random() ** 3 * count)

    def _other(self, own: Structure) -> Structure:
        return own if self._random() < 0.25 else self._chance.choice(self._others)

    def _now_and_then_changed(self, piece: bytes) -> bytes:
        return self._mutator.mutant(piece) if self._random() < 0.3 else piece

    def _with_payload(self, structure: Structure) -> bytes:
        _, _, start, end = structure.lengths[self._late(len(structure.lengths))]
        return structure.replaced(start, end, self._mutator.mutant(structure.text[start:end]))

    def _with_records(self, structure: Structure) -> bytes:
        text, cuts = structure.text, structure.cuts
        at = cuts[self._late(len(cuts))]
        pieces = [self._records_of(self._other(structure))]
        while self._random() < 0.4:
            pieces.append(self._records_of(self._other(structure)))
        return text[:at] + b"".join(pieces) + text[at:]

    def _records_of(self, source: Structure) -> bytes:
        cuts = source.cuts
        if len(cuts) < 2:
            return source.text[:_LONGEST_PIECE]
        last = 1 + self._late(len(cuts) - 1)
        start, end = cuts[self._late(last)], cuts[last]
        lengths = [each for each in source.lengths if start <= each.at < end]
        if lengths and self._random() < 0.3:
            _, _, first, last = self._chance.choice(lengths)
            whole = source.replaced(first, last, self._mutator.mutant(source.text[first:last]))
            piece = whole[start : end + len(whole) - len(source.text)]
        else:
            piece = source.text[start:end]
            if self._random() < 0.4:
                piece = self._mutator.with_one_byte_changed(piece)
        return piece[:_LONGEST_PIECE] * self._chance.choice(_REPEATS)

    def _with_lines(self, structure: Structure) -> bytes:
        separator = b"\n"
        if self._random() < 0.3 and (found := _SEPARATOR.findall(structure.text[-200:])):
            separator = self._chance.choice(found)
        lines, again = structure.text.split(separator), 0.0
        while again < 0.5:
            source = self._other(structure).text.rstrip(separator).split(separator)
            end = self._late(len(source)) + 1
            taken = source[self._late(end) : end][-8:]
            taken[-1] = self._now_and_then_changed(taken[-1][:_LONGEST_PIECE])
            at, again = self._late(len(lines) + 1), self._random()
            lines[at:at] = taken * self._chance.choice(_REPEATS)
        text = separator.join(lines)
        return self._with_words(Structure(text)) if again > 0.8 else text

    def _with_words(self, structure: Structure) -> bytes:
        """Two names have to be the same where one refers to the other, and differ elsewhere."""
        text, again = structure.text, 0.0
        words = list(_WORD.finditer(text, max(0, len(text) - _LONGEST_PIECE)))
        if not words or self._random() < 0.3:
            at = (
                words[self._late(len(words))].end() if words and self._random() < 0.6 else len(text)
            )
            return text[:at] + self._chance.choice(_GAPS) + self._mutator.word() + text[at:]
        while words and again < 0.4:
            old, again = words[at := self._late(len(words))], self._random()
            kind = self._random()
            new = self._chance.choice(words)[0] if kind < 0.6 else self._mutator.word()
            text, words = text[: old.start()] + new + text[old.end() :], words[:at]
        return text


def _with_boundaries(structure: Structure) -> tuple[bytes, list[int]]:
    """Its text and where its records end. Lines all get their end."""
    if not is_text(structure.text):
        return structure.text, structure.cuts
    text = structure.text.removesuffix(b"\n") + b"\n"
    return text, [0, *(each.end() for each in _LINE_END.finditer(text))]
