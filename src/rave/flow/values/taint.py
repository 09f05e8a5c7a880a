"""A taint stands for one piece of data that the program did not write itself."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from rave.core.finding import Step
from rave.flow.facts import INERT, NO_FACTS, Facts
from rave.flow.models.schema import Label
from rave.flow.summary import Medium, Place, Store

MAX_TAINTS = 16
INPUT = frozenset(
    {
        *(Label.REMOTE, Label.LOCAL, Label.STORED, Label.PARAMETER, Label.FILE),
        *(Label.MEMBER, Label.UPLOAD, Label.UNTRACED),
    }
)
"""The labels of data that a check can make harmless."""
FRAGILE = frozenset(
    {Label.PASSWORD, Label.TOKEN, Label.SECRET, Label.ERROR, Label.TRACE, Label.PROTOTYPE}
)
"""Labels that an unknown call does not pass on: what it makes of a password is no password."""


class Link(Enum):
    """How a taint relates to the one that it came from."""

    SAME = auto()
    HOST = auto()
    PART = auto()
    ELEMENT = auto()
    FRESH = auto()
    """Checks of the one say nothing about the other."""


@dataclass(eq=False, slots=True)
class Taint:
    """A piece of data at one stop on its way. The chain of parents is the path so far."""

    label: Label
    place: Place
    note: str
    facts: Facts = NO_FACTS
    store: Store | None = None
    fields: tuple[str, ...] = ()
    """The key or the columns that it was read from."""
    parent: Taint | None = None
    link: Link = Link.SAME
    origin: object = field(default_factory=object)
    """Equal for all that stem from one piece of input."""
    root: object = None
    """Equal for all whose chains share a start."""
    before: str = ""
    """The constant pieces and holes that precede it in the text that holds it."""
    built: tuple[str, object] | None = None
    """The text that this step built it into, and the function that did so."""
    is_start: bool = False
    """Its path is shown from here, since this names the input better than its parent does."""

    def then(
        self, place: Place, note: str = "", link: Link = Link.PART, facts: Facts | None = None
    ) -> Taint:
        facts = self.facts if facts is None else facts
        return Taint(
            self.label,
            place,
            note,
            facts,
            self.store,
            self.fields,
            self,
            link,
            self.origin,
            self.root or self,
            self.before,
        )

    def chain(self) -> list[Taint]:
        chain = [self]
        while (parent := chain[-1].parent) and not chain[-1].is_start:
            chain.append(parent)
        return chain[::-1]

    def path(self) -> tuple[Step, ...]:
        steps: list[Step] = []
        last = None
        for stop in self.chain():
            if stop.note and stop.place != last:
                steps.append(Step(*stop.place, stop.note))
                last = stop.place
        return tuple(steps)


Taints = tuple[Taint, ...]
Checks = Mapping[Taint, Facts]


def has(taints: Iterable[Taint], label: Label) -> bool:
    for taint in taints:  # noqa: SIM110 (this is called too often for a generator)
        if taint.label is label:
            return True
    return False


def having(taints: Iterable[Taint], label: Label) -> Taints:
    return tuple([taint for taint in taints if taint.label is label])


def distinct(taints: Taints) -> Taints:
    """Of two from one origin in one place, the one that is known to be safer says nothing new."""
    if len(taints) < 2:
        return taints
    kept: dict[object, Taint] = {}
    for taint in taints:
        # The last character is nearly always enough to tell one context from another.
        key = (taint.origin, taint.before[-1:]) if taint.before else taint.origin
        other = kept.setdefault(key, taint)
        if other is not taint and not other.facts <= taint.facts:
            kept[key if taint.facts <= other.facts else (key, taint.facts)] = taint
    if len(kept) < len(taints):
        taints = tuple(kept.values())
    return _representatives(taints) if len(taints) > MAX_TAINTS else taints


def _representatives(taints: Taints) -> Taints:
    """One for each sort of data, and few enough that the next join does not come here again."""
    for detail in (_by_column, _by_store, _by_label):
        sorts: dict[object, list[Taint]] = {}
        for taint in taints:
            sorts.setdefault(detail(taint), []).append(taint)
        if len(sorts) <= MAX_TAINTS * 3 // 4:
            break
    return tuple(map(_least_safe, sorts.values()))


def _by_column(taint: Taint) -> object:
    fields = taint.fields if taint.label in (Label.STORED, Label.DECISION) else ()
    return taint.label, taint.store, fields, taint.facts, taint.before[-1:]


def _by_store(taint: Taint) -> object:
    return taint.label, taint.store, taint.label is Label.DECISION and taint.fields


def _by_label(taint: Taint) -> object:
    is_memory = taint.store is not None and taint.store.medium is Medium.MEMORY
    return taint.label, is_memory, taint.store is None


def _least_safe(taints: list[Taint]) -> Taint:
    """A check of one original must not clear those that it stands for."""
    if len(taints) == 1:
        return taints[0]
    unsafe = [taint for taint in taints if taint.facts.isdisjoint(INERT)] or taints
    first = min(unsafe, key=lambda taint: len(taint.facts))
    shared = frozenset.intersection(*[taint.facts for taint in unsafe])
    merged = first.then(first.place, link=Link.FRESH, facts=shared)
    if first.label is Label.STORED and any(taint.fields != first.fields for taint in unsafe):
        merged.fields = ()
    return merged
