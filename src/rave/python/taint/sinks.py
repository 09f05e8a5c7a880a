"""Turn input that reaches a sink into an alert, with its path and the place to mend it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from rave.core.finding import Step
from rave.python.facts import Alert, Place, Store
from rave.python.models.schema import Label, Weakness
from rave.python.resolve.module import digest
from rave.python.taint.values import Taint

if TYPE_CHECKING:
    from rave.python.taint.machine import Machine

_FROM_STRANGERS = (Label.REMOTE, Label.UPLOAD, Label.STORED)
"""What is stored counts only where remote input is put there."""


def is_safe(weakness: Weakness, facts: frozenset[str]) -> bool:
    if "all" in facts or weakness.kind in facts or ("number" in facts and not weakness.numbers):
        return True
    return any(facts.issuperset(needed) for needed in weakness.safe_with)


def reach(m: Machine, kind: str, taints: Iterable[Taint], place: Place | None = None) -> None:
    if not (kind == "upload" and m.visit.checks_uploads):
        m.visit.facts.alerts += alerts(m, kind, taints, place or m.place)


def alerts(m: Machine, kind: str, taints: Iterable[Taint], place: Place) -> Iterator[Alert]:
    for taint in taints:
        for weakness in m.library.by_kind.get(kind, ()):
            doubt = taint.label in weakness.doubts
            if not doubt and taint.label not in weakness.labels:
                continue
            if is_safe(weakness, facts := m.heap.facts(taint)):
                continue
            if weakness.nearby and not _is_nearby(m, taint):
                continue
            site = place if doubt else _site(m, weakness, taint, place)
            fields = taint.fields if taint.store else ()
            is_remote = taint.label in _FROM_STRANGERS
            key = (weakness.id, site, doubt, taint.store, fields, is_remote)
            if key not in m.visit.reported:
                m.visit.reported.add(key)
                first, last = _statement(m, site)
                end = _statement(m, place)[0]
                flow = (*path_of(taint), Step(place.path, end, weakness.message))
                at = Place(site.path, first)
                alert = Alert(weakness.id, at, last, flow, doubt, taint.store, fields, facts)
                yield replace(alert, remote=is_remote)


def misuse(
    m: Machine,
    weakness: str,
    place: Place | None = None,
    *,
    doubt: bool = False,
    literal: str = "",
    store: Store | None = None,
) -> None:
    place = place or m.place
    if (weakness, place) not in m.visit.reported:
        m.visit.reported.add((weakness, place))
        first, last = _statement(m, place)
        m.visit.facts.alerts.append(
            Alert(
                weakness,
                Place(place.path, first),
                last,
                doubt=doubt,
                store=store,
                literal=digest(literal),
            )
        )


def path_of(taint: Taint) -> tuple[Step, ...]:
    steps: list[Step] = []
    for stop in _chain(taint):
        place = stop.place
        if stop.note and not (
            steps and (steps[-1].path, steps[-1].line) == (place.path, place.line)
        ):
            steps.append(Step(place.path, place.line, stop.note))
    return tuple(steps)


def _chain(taint: Taint) -> list[Taint]:
    chain = [taint]
    while parent := chain[-1].parent:
        chain.append(parent)
    chain.reverse()
    # The second names the key, and the first may have been read earlier for another.
    return chain[1:] if len(chain) > 1 and chain[1].note.startswith("input from") else chain


def _is_nearby(m: Machine, taint: Taint) -> bool:
    start, function = _chain(taint)[0].place, m.frame.function
    lines = range(function.node.lineno, (function.node.end_lineno or 0) + 1) if function else None
    return start.path == m.module.path and (lines is None or start.line in lines)


def _site(m: Machine, weakness: Weakness, taint: Taint, sink: Place) -> Place:
    """A helper that runs what it is given is not at fault: the code that built the text is."""
    chain = _chain(taint)
    if weakness.at_source:
        return chain[0].place
    if weakness.built_like and os.path.splitext(sink.path)[1] in (".py", ".ipynb"):
        for stop in chain:
            if stop.built and re.search(weakness.built_like, stop.built[0]):
                return sink if stop.built[1] is m.frame.function else stop.place
    return sink


def _statement(m: Machine, place: Place) -> tuple[int, int]:
    module = m.project.modules.get(place.path)
    return module.statement_at(place.line) if module else (place.line, place.line)


def remote(taints: Iterable[Taint]) -> list[Taint]:
    return [taint for taint in taints if taint.label is Label.REMOTE]
