"""The input of a run that replays a test case, in place of input that is decided as it is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rave.c.frontend.link import Symbol
from rave.c.inputs.case import STREAMS, Case
from rave.c.machine import terms
from rave.c.machine.path import Path
from rave.c.machine.sources import Run, literal
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import ANY_BYTE, Value


@dataclass(frozen=True)
class Recipe:
    case: Case
    words: Sequence[int] = ()
    """The script of its calls."""
    functions: Sequence[Symbol] = ()
    """Those that the script names by their index."""
    free_bytes: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """By the index of a text, the bytes that are variables, so that the solver can change them."""
    free_words: Mapping[int, int] = field(default_factory=dict)
    """The same for the words of the script, each with its number of bits."""


class Spot(NamedTuple):
    """The key of a variable: a byte of a text, or with no text a word of the script."""

    text: int | None
    offset: int


class Given:
    def __init__(self, path: Path, recipe: Recipe) -> None:
        self._path, self.recipe = path, recipe
        self._texts = recipe.case.texts
        self._streams_taken = 1
        self.calls: list[Symbol] = []
        """Those that the caller has made so far."""
        self.unset: set[int] = set()
        """The numbers of the structures that the caller has left for the library to set up."""
        self.has_improvised = False
        """Whether the library has read zeros that stand for whatever a real caller would pass."""

    def text(self, index: int, most: int | None = None) -> Run:
        text = self._texts[index][:most]
        if not (free := self.recipe.free_bytes.get(index)):
            return literal(text)
        values: list[Any] = list(text)
        for at in (each for each in free if each < len(text)):
            now = terms.wrap(text[at], 8)
            values[at] = self._path.byte(Spot(index, at), ANY_BYTE, now, Origin.FOLLOWED)
        return literal(tuple(values))

    def length(self, index: int) -> int:
        return len(self._texts[index])

    def next_stream(self) -> Run:
        if self._streams_taken == STREAMS:
            return literal(b"")
        self._streams_taken += 1
        return self.text(self._streams_taken - 1)

    def word(self, index: int) -> Value:
        now = self.recipe.words[index]
        if not (bits := self.recipe.free_words.get(index)):
            return now
        half = 1 << bits - 1
        word: Value = self._path.variable(Spot(None, index), -half, half - 1, now, Origin.FOLLOWED)
        return word
