"""Join the summaries of all modules into findings, and account for every sink."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rave.core.cwe import parse_cwe
from rave.core.finding import Finding, Need, Step
from rave.flow import names
from rave.flow.facts import Mark
from rave.flow.models.library import Library
from rave.flow.models.schema import Label, Weakness
from rave.flow.sinks import tolerance
from rave.flow.summary import Account, Alert, Medium, Sink, Store, Summary, Write
from rave.flow.web import access, forgery, routes
from rave.flow.web.guards import is_people

Ledger = dict[str, dict[str, int]]
"""By path, how many sinks ended in each way."""


class Linker:
    def __init__(self, summaries: Sequence[Summary], library: Library) -> None:
        self._summaries, self._library = summaries, library
        self._mentioned: set[str] = set()
        self._called: set[str] = set()
        self._unresolved: set[str] = set()
        self._views: set[str] = set()
        self._open: set[Sink] = set()
        self._writes: dict[Store, list[Write]] = defaultdict(list)
        self._urls: dict[str, list[str]] = defaultdict(list)
        self._columns: dict[Store, set[str]] = defaultdict(set)
        for summary in summaries:
            self._mentioned |= set(summary.mentions.split()) - summary.demonstrated
            self._called.update(summary.calls.split())
            self._unresolved |= summary.unresolved
            self._views.update(route.name for route in summary.routes if route.certain)
            self._open |= summary.open_sinks
            for table in summary.tables:
                self._columns[table.store] |= table.columns
            for write in summary.writes:
                self._writes[write.store].append(write)
            for registration in summary.registrations:
                self._urls[registration.name].append(registration.url)

    def link(self) -> tuple[list[Finding], list[Finding], Ledger]:
        """The findings, the same again for each other input that leads to one, and the ledger."""
        table = routes.table_of(self._summaries, self._mentioned)
        raised = [alert for summary in self._summaries for alert in summary.alerts]
        raised += access.Access(table, self._summaries).alerts()
        raised += forgery.alerts(table, has_defence=any(s.guards_csrf for s in self._summaries))
        holding = [each for alert in raised if (each := self._if_it_holds(alert))]
        reported = list(_first_sinks(self._distinct(_once_for_each_literal(holding))))
        others = list(self._other_ways(reported, holding))
        return list(map(self._finding, reported)), others, self._ledger(holding)

    def _other_ways(self, reported: Sequence[Alert], alerts: Sequence[Alert]) -> Iterator[Finding]:
        """So that a baseline can tell a new way to an old line."""
        by_input: dict[object, dict[tuple[Step, ...], Alert]] = defaultdict(dict)
        for alert in (each for each in alerts if each.flow and not each.is_open):
            by_input[alert.weakness, alert.place].setdefault(alert.flow[:1], alert)
        for alert in (each for each in reported if not each.is_open):
            ways = by_input[alert.weakness, alert.place]
            first, rank = self._finding(alert), self._weakest_last(alert)
            others = (way for start, way in ways.items() if start != alert.flow[:1])
            as_good = (self._finding(way) for way in others if self._weakest_last(way) == rank)
            yield from (replace(first, flow=e.flow) for e in as_good if e.line == first.line)

    def _ledger(self, alerts: Sequence[Alert]) -> Ledger:
        accounts = {sink: Account.CLEARED for each in self._summaries for sink in each.sinks}
        accounts |= dict.fromkeys(self._open, Account.OPEN)
        accounts |= {each.sink: Account.OPEN for each in alerts if each.sink and each.is_open}
        accounts |= {
            each.sink: Account.REACHED for each in alerts if each.sink and not each.is_open
        }
        counts = Counter((sink.path, account) for sink, account in accounts.items())
        return {path: {each.value: counts[path, each] for each in Account} for path, _ in counts}

    def _if_it_holds(self, alert: Alert) -> Alert | None:
        store, weakness = alert.store, self._library.weaknesses[alert.weakness]
        if alert.unless_registered in self._urls:
            return None
        if store is None:
            return alert
        word = store.name.rpartition(".")[2]
        match store.medium:
            case Medium.CALLER:
                return alert if self._may_have_other_callers(alert, store.name, word) else None
            case Medium.CALLBACK:
                return None if word in self._called else alert
            case Medium.URL:
                is_uncalled = word not in self._mentioned and not word.startswith("_")
                urls = self._urls.get(store.name) or [""] * (
                    store.name in self._views or is_uncalled
                )
                is_numeric = all(routes.is_numeric(u, name) for u in urls for name in alert.fields)
                return alert if urls and (weakness.numbers or not is_numeric) else None
        if weakness.kind == "record":
            labels = map(names.sensitivity, alert.fields or self._columns[store])
            if {Label.PASSWORD, Label.SECRET}.isdisjoint(labels):
                return None
            # The passwords in other tables are mostly settings, which their owner may see.
            return alert if is_people(store.name) else replace(alert, is_open=True)
        return self._with_its_write(alert, store, weakness)

    def _may_have_other_callers(self, alert: Alert, name: str, word: str) -> bool:
        if name in self._urls:
            return False
        if not alert.flow:
            return word not in self._mentioned
        is_unseen = word not in self._mentioned or word in self._unresolved
        return is_unseen or Mark.EXPORTED in alert.facts

    def _with_its_write(self, alert: Alert, store: Store, weakness: Weakness) -> Alert | None:
        """If no request is seen to put input there, other code still may have."""
        is_made_safe = False
        # A record's key is the database's to choose, unless a request is seen to set it.
        is_key = bool(alert.fields) and all(
            names.IDENTIFIER.fullmatch(names.words(each)) for each in alert.fields
        )
        counts = not weakness.only_in or store.medium in weakness.only_in
        for write in self._writes.get(store, ()) if counts else ():
            vague = not (write.field and alert.fields) and not weakness.same_field and not is_key
            if vague or write.field in alert.fields:
                facts = write.facts | alert.facts
                if not tolerance.is_safe(weakness, facts):
                    fix = tolerance.remedy(weakness, facts) or alert.fix
                    steps = alert.cause_steps and len(write.flow) + alert.cause_steps
                    steps = alert.cause_steps if weakness.once_for_input else steps
                    flow = write.flow + alert.flow
                    return replace(alert, flow=flow, facts=facts, fix=fix, cause_steps=steps)
                is_made_safe = True
        if store.medium is Medium.MEMORY or is_made_safe or not alert.sink:
            return None
        if Label.STORED in weakness.doubts and tolerance.is_worth_reporting(weakness, alert.facts):
            return replace(alert, is_open=True, remote=False)
        self._open.add(alert.sink)
        return None

    def _distinct(self, alerts: Iterable[Alert]) -> list[Alert]:
        """Input that comes straight from a request is the best evidence."""
        by_place: dict[object, Alert] = {}
        for alert in sorted(alerts, key=self._weakest_last):
            key = (self._library.weaknesses[alert.weakness].cwe, alert.place)
            first = by_place.setdefault(key, alert)
            if alert.remote and not alert.is_open:
                by_place[key] = replace(first, remote=True)
        graver = {(each.weakness, each.flow[:1]) for each in by_place.values()}
        by_cause: dict[object, Alert] = {}
        for place, alert in sorted(by_place.items(), key=lambda each: self._weakest_last(each[1])):
            weakness = self._library.weaknesses[alert.weakness]
            if (weakness.yields_to, alert.flow[:1]) not in graver:
                cause = (weakness.id, alert.flow[: alert.cause_steps], alert.cause_scope)
                by_cause.setdefault(
                    cause if alert.cause_steps or alert.cause_scope else place, alert
                )
        return list(by_cause.values())

    def _is_unsure(self, alert: Alert) -> bool:
        weakness = self._library.weaknesses[alert.weakness]
        # A command line mostly holds settings, which get everywhere, so its steps count double.
        weight = 2 if weakness.in_ledger and not alert.remote else 1
        return tolerance.is_unsure(weakness, alert.facts, weight * _distance(alert.flow))

    def _weakest_last(self, alert: Alert) -> tuple[bool, ...]:
        is_advice = self._library.weaknesses[alert.weakness].advice
        is_second_hand = (alert.store is not None) != alert.is_open
        return alert.is_open, self._is_unsure(alert), is_advice, is_second_hand

    def _finding(self, alert: Alert) -> Finding:
        weakness, place, store = self._library.weaknesses[alert.weakness], alert.place, alert.store
        caller = store.name.rpartition(".")[2] if store and store.medium is Medium.CALLER else ""
        message, flow, is_guess = weakness.message, alert.flow, self._is_unsure(alert)
        if alert.is_open:
            subject = f"An argument of {caller}" if caller else "Data of unknown origin"
            message = message.replace("Input ", f"{subject} ", 1)
        elif is_guess:
            message = message.replace("Input ", "What may be input ", 1)
        if flow and flow[-1].note == weakness.message:
            flow = (*flow[:-1], replace(flow[-1], note=message))
        elif flow:
            flow += (Step(*place, message),)
        return Finding(
            cwe=parse_cwe(weakness.cwe),
            path=place.path,
            line=place.line,
            end_line=alert.last_line,
            message=message,
            rules=(f"flow:{weakness.id}",),
            flow=flow,
            fix=alert.fix or weakness.fix,
            entry_point=caller,
            need=Need.UNKNOWN_ORIGIN if alert.is_open or is_guess else Need.INPUT,
            remote=(alert.remote and not is_guess) or weakness.remote,
            advice=weakness.advice,
        )


def _distance(flow: Sequence[Step]) -> int:
    """A run of like steps, such as additions to one text, adds no more doubt than one."""
    return len(list(groupby(flow, key=lambda step: (step.path, step.note))))


def _once_for_each_literal(alerts: list[Alert]) -> list[Alert]:
    """A key is to be mended where it is written, and not wherever it is used."""
    written = {each.literal for each in alerts if each.weakness == "hard-coded-secret"}
    kept = []
    for alert in alerts:
        if alert.weakness != "hard-coded-key" or alert.literal not in written:
            kept.append(alert)
        written.add(alert.literal)
    return kept


def _first_sinks(alerts: list[Alert]) -> Iterator[Alert]:
    """Input that goes through one sink and on to another of its kind is one flaw."""
    reached = {(each.weakness, *each.place) for each in alerts}
    for alert in alerts:
        own = (alert.weakness, *alert.place)
        stops = [(alert.weakness, step.path, step.line) for step in alert.flow]
        earlier = stops[: stops.index(own)] if own in stops else []
        if reached.isdisjoint(earlier[1:]):
            yield alert
