"""Join the facts of all modules into findings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rave.core.cwe import parse_cwe
from rave.core.finding import Finding, Step
from rave.python.facts import Alert, Facts, Medium, Store, Write
from rave.python.models.library import Library
from rave.python.models.schema import Label, Weakness
from rave.python.taint import names
from rave.python.taint.sinks import is_safe
from rave.python.taint.strings import BUILT
from rave.python.web import access
from rave.python.web.injection import is_numeric


class Linker:
    def __init__(self, modules: Sequence[Facts], library: Library) -> None:
        self._modules, self._library = modules, library
        self._mentioned = {
            name
            for facts in modules
            for name in facts.mentions.split()
            if name not in facts.demonstrated
        }
        self._view_classes = {r.name for facts in modules for r in facts.routes if r.certain}
        self._writes: dict[Store, list[Write]] = defaultdict(list)
        self._urls: dict[str, list[str]] = defaultdict(list)
        self._columns: dict[Store, set[str]] = defaultdict(set)
        for facts in modules:
            for table in facts.tables:
                self._columns[table.store] |= table.columns
            for write in facts.writes:
                self._writes[write.store].append(write)
            for registration in facts.registrations:
                self._urls[registration.name].append(registration.url)

    def findings(self) -> tuple[list[Finding], list[Finding]]:
        """Those that we report, and those of which we cannot tell."""
        routes = access.table_of_routes(self._modules, self._is_uncalled)
        raised = [alert for facts in self._modules for alert in facts.alerts]
        raised += access.Access(routes, self._modules).alerts()
        holding = [each for alert in raised if (each := self._if_it_holds(alert))]
        holding = _once_for_each_literal(holding)
        sure = _first_sinks(self._distinct(each for each in holding if not each.doubt))
        return list(map(self._finding, sure)), [self._finding(a) for a in holding if a.doubt]

    def _is_uncalled(self, name: str) -> bool:
        word = name.rpartition(".")[2]
        return word not in self._mentioned and not word.startswith("_")

    def _if_it_holds(self, alert: Alert) -> Alert | None:
        store, weakness = alert.store, self._library.weaknesses[alert.weakness]
        if store is None:
            return alert
        if store.medium is Medium.CALLER:
            return alert if self._is_uncalled(store.name) else None
        if store.medium is Medium.URL:
            is_view = store.name in self._view_classes or self._is_uncalled(store.name)
            urls = self._urls.get(store.name) or [""] * is_view
            numeric = all(is_numeric(url, name) for url in urls for name in alert.fields)
            return alert if urls and (weakness.numbers or not numeric) else None
        if weakness.kind == "record":
            columns = alert.fields or self._columns[store]
            secret = any(
                names.sensitivity(each) in (Label.PASSWORD, Label.SECRET) for each in columns
            )
            return alert if secret else None
        for write in self._writes.get(store, ()):
            vague = not (write.field and alert.fields) and not weakness.same_field
            if (vague or write.field in alert.fields) and not is_safe(
                weakness, write.facts | alert.facts
            ):
                return replace(alert, flow=write.flow + alert.flow)
        return None

    def _distinct(self, alerts: Iterable[Alert]) -> list[Alert]:
        """Input that comes straight from a request is the best evidence."""
        by_place: dict[object, Alert] = {}
        for alert in sorted(alerts, key=lambda each: each.store is not None):
            first = by_place.setdefault((alert.weakness, alert.place), alert)
            if alert.remote:
                by_place[alert.weakness, alert.place] = replace(first, remote=True)
        graver = {(each.weakness, each.flow[:1]) for each in by_place.values()}
        by_cause: dict[object, Alert] = {}
        for key, alert in by_place.items():
            weakness = self._library.weaknesses[alert.weakness]
            if (weakness.yields_to, alert.flow[:1]) not in graver:
                cause = _cause(weakness, alert.flow)
                by_cause.setdefault((weakness.id, cause) if cause else key, alert)
        return list(by_cause.values())

    def _finding(self, alert: Alert) -> Finding:
        weakness, place = self._library.weaknesses[alert.weakness], alert.place
        flow = alert.flow
        if flow and flow[-1].note != weakness.message:
            flow += (Step(place.path, place.line, weakness.message),)
        from_caller = alert.store and alert.store.medium is Medium.CALLER
        return Finding(
            cwe=parse_cwe(weakness.cwe),
            path=place.path,
            line=place.line,
            end_line=alert.last_line,
            message=weakness.message,
            rules=(f"flow:{weakness.id}",),
            flow=flow,
            fix=weakness.fix,
            entry_point=alert.store.name if alert.store and from_caller else "",
            remote=alert.remote or weakness.remote,
            advice=weakness.advice,
        )


def _cause(weakness: Weakness, flow: tuple[Step, ...]) -> tuple[Step, ...]:
    """The start of the flow, as far as flows must agree for one change to mend them all."""
    if weakness.once_for_input and flow:
        is_named = ", under `" in flow[0].note
        return flow[: 1 if is_named or len(flow) < 3 else 2]
    built = [n for n, step in enumerate(flow) if step.note == BUILT and weakness.built_like]
    return flow[: built[0] + 1] if built else ()


def _once_for_each_literal(alerts: list[Alert]) -> list[Alert]:
    """A key is to be mended where it is written, and not wherever it is used."""
    seen = {each.literal for each in alerts if each.weakness == "hard-coded-secret"}
    kept = []
    for alert in alerts:
        if alert.weakness != "hard-coded-key" or alert.literal not in seen:
            kept.append(alert)
        seen.add(alert.literal)
    return kept


def _first_sinks(alerts: list[Alert]) -> Iterator[Alert]:
    """Input that goes through one sink and on to another of its kind is one flaw."""
    reached = {(each.weakness, each.place.path, each.place.line) for each in alerts}
    for alert in alerts:
        own = (alert.weakness, alert.place.path, alert.place.line)
        stops = [(alert.weakness, step.path, step.line) for step in alert.flow]
        earlier = stops[: stops.index(own)] if own in stops else []
        if reached.isdisjoint(earlier[1:]):
            yield alert
