"""Enter each sink in the ledger, and raise an alert unless all that gets there is harmless."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rave.core.finding import Step
from rave.flow.facts import NO_FACTS, Facts, Mark
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Weakness
from rave.flow.program import digest
from rave.flow.sinks import tolerance
from rave.flow.summary import Alert, Place, Sink, Store
from rave.flow.values import contexts
from rave.flow.values.taint import INPUT, Taint

MAX_CALLERS = 3
"""How far up a parameter is traced. Beyond that it counts as a stranger's."""
_FROM_STRANGERS = (Label.REMOTE, Label.UPLOAD, Label.STORED)
"""What is stored counts only where remote input is put there."""


@dataclass(frozen=True)
class Landing:
    """Where data lands, and what is known of that place."""

    kind: str
    place: Place
    facts: Facts = NO_FACTS
    fix: str = ""
    has_context: bool = False
    """The facts say where in its text the hole stands, so the taint's own pieces do not."""


def reach(m: Machine, kind: str, taints: Iterable[Taint], place: Place | None = None) -> None:
    m.visit.summary.alerts += alerts(m, Landing(kind, place or m.place), taints)


def alerts(m: Machine, landing: Landing, taints: Iterable[Taint]) -> Iterator[Alert]:
    sink = Sink(*landing.place, landing.kind) if landing.kind in m.library.counted else None
    if sink:
        m.visit.summary.sinks.add(sink)
    for taint in taints:
        for weakness in m.library.by_kind.get(landing.kind, ()):
            if alert := _judged(m, weakness, landing, taint, sink):
                yield alert


def _judged(
    m: Machine, weakness: Weakness, landing: Landing, taint: Taint, sink: Sink | None
) -> Alert | None:
    label = taint.label
    counts = weakness.in_ledger and label in INPUT
    if not (counts or label in weakness.labels or label in weakness.doubts):
        return None
    known = m.heap.facts(taint) | landing.facts
    if not landing.has_context:
        known |= contexts.context(weakness.syntax, taint.before)
        known |= NO_FACTS if taint.before or Mark.JOINED in known else {Mark.LEADING}
    if tolerance.is_safe(weakness, known) or (weakness.nearby and not _is_nearby(m, taint)):
        return None
    is_doubted = label in weakness.doubts and tolerance.is_worth_reporting(weakness, known)
    if label not in weakness.labels and not is_doubted:
        if counts and sink:
            m.visit.summary.open_sinks.add(sink)
        return None
    site = _site(m, weakness, taint, landing.place)
    fields = taint.fields if taint.store else ()
    key = (weakness.id, site, sink, label, taint.store, fields, Mark.ASSUMED in known)
    if key in m.visit.reported:
        return None
    m.visit.reported.add(key)
    if label is Label.PARAMETER and taint.store and Mark.EXPORTED not in known:
        if len(m.visit.stack) <= MAX_CALLERS:
            m.visit.summary.wanted.add(taint.store.name)
        else:
            known |= {Mark.EXPORTED}
    first, last = _statement(m, site)
    end = Step(landing.place.path, _statement(m, landing.place)[0], weakness.message)
    return Alert(
        weakness.id,
        Place(site.path, first),
        last,
        (*taint.path(), end),
        sink,
        is_open=label not in weakness.labels or label is Label.PARAMETER,
        store=taint.store,
        fields=fields,
        facts=known,
        remote=label in _FROM_STRANGERS,
        cause_steps=_cause_steps(weakness, taint),
        cause_scope=_cause_scope(m, weakness, landing),
        fix=tolerance.remedy(weakness, known) or landing.fix,
    )


def misuse(
    m: Machine,
    weakness: str,
    place: Place | None = None,
    *,
    is_open: bool = False,
    literal: str = "",
    store: Store | None = None,
) -> None:
    place = place or m.place
    if weakness in m.library.weaknesses and (weakness, place) not in m.visit.reported:
        m.visit.reported.add((weakness, place))
        first, last = _statement(m, place)
        at, shown = Place(place.path, first), digest(literal)
        alert = Alert(weakness, at, last, is_open=is_open, store=store, literal=shown)
        m.visit.summary.alerts.append(alert)


def _is_nearby(m: Machine, taint: Taint) -> bool:
    start, function = taint.chain()[0].place, m.frame.function
    is_within = function is None or function.code.line <= start.line <= function.code.last_line
    return start.path == m.module.path and is_within


def _site(m: Machine, weakness: Weakness, taint: Taint, sink: Place) -> Place:
    """A helper that runs what it is given is not at fault: the code that built the text is."""
    if weakness.at_source:
        return taint.chain()[0].place
    if weakness.built_like and sink.path in m.project.modules:
        for stop in taint.chain():
            if stop.built and re.search(weakness.built_like, stop.built[0]):
                return sink if stop.built[1] is m.frame.function else stop.place
    return sink


def _cause_scope(m: Machine, weakness: Weakness, landing: Landing) -> str:
    if weakness.once_for_sink:
        entry = m.visit.view or next(iter(m.visit.stack), None)
        return f"{entry.qualified if entry else ''} {landing.place}"
    function = m.frame.function
    return function.qualified if function and weakness.once_in_function else ""


def _cause_steps(weakness: Weakness, taint: Taint) -> int:
    if weakness.once_for_sink:
        return 0
    chain = taint.chain()
    if weakness.once_for_input or weakness.once_in_function:
        return 1 if chain[0].is_start or len(taint.path()) < 2 else 2
    built = next((stop for stop in chain if stop.built), None) if weakness.built_like else None
    return len(built.path()) if built else 0


def _statement(m: Machine, place: Place) -> tuple[int, int]:
    module = m.project.modules.get(place.path)
    return module.statement_at(place.line) if module else (place.line, place.line)
