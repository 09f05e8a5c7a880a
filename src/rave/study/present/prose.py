"""Sentences that are made from the data, and whose counts know their samples."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from rave.study.analysis.scoring import Count, Counted
from rave.study.analysis.statistics import Estimate

MADE_LABELS = "made FormAI's labels, so there it is right by construction."


@dataclass(frozen=True)
class Cited:
    count: Count
    title: str
    """What its samples have in common."""
    text: str = ""
    """What stands in the sentence, unless it is their number."""

    def __str__(self) -> str:
        return self.text or str(self.count)


class Prose(str):
    """Plain text in a file, and text with links on the page."""

    parts: tuple[str | Cited, ...]

    def __new__(cls, *parts: str | Cited) -> Self:
        prose = super().__new__(cls, "".join(map(str, parts)))
        nested = (part.parts if isinstance(part, Prose) else [part] for part in parts)
        prose.parts = tuple(each for inner in nested for each in inner)
        return prose


class Standing(StrEnum):
    HOLDS = "holds"
    IN_PART = "holds in part"
    FAILS = "does not hold"


@dataclass(frozen=True)
class Answer:
    """What a run says to one of the paper's main claims."""

    claim: str
    standing: Standing
    found: Prose
    evidence: tuple[str, ...]
    """The names of tables, and of figures after `figure-`."""

    @property
    def heading(self) -> str:
        return f"A claim that {self.standing}: {self.claim}"


def say(template: str, *values: object) -> Prose:
    """Each `{}` takes a value. `{:title}` takes a count, and gives its samples that title."""
    pieces = re.split(r"\{:?([^{}]*)\}", template)
    parts: list[str | Cited] = [pieces[0]]
    for title, value, after in zip(pieces[1::2], values, pieces[2::2], strict=True):
        if isinstance(value, Count):
            parts += [Cited(value, title), after]
        else:
            parts += [value if isinstance(value, Prose | Cited) else str(value), after]
    return Prose(*parts)


def joined(parts: Iterable[str], between: str = " ") -> Prose:
    return Prose(*[each for part in parts if part for each in (between, part)][1:])


def cited(value: Counted, text: str, title: str = "") -> Cited:
    described = [f"{title} {text}".strip(), value.relation]
    return Cited(value.hits, ", ".join(filter(None, described)), text)


def percent(rate: Estimate | float) -> Prose:
    return _hundredths(rate, "%")


def points(gain: Estimate | float) -> Prose:
    return _hundredths(gain, " points")


def _hundredths(value: Estimate | float, unit: str) -> Prose:
    text = f"{100 * (value.value if isinstance(value, Estimate) else value):.1f}{unit}"
    return Prose(cited(value, text) if isinstance(value, Counted) else text)
