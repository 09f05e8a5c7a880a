"""Turn a flaw of a run into a finding, with its counterexample."""

import itertools
from collections.abc import Iterator

from rave.c.checked.ledger import Ledger, Obligation
from rave.c.checked.weaknesses import Weakness
from rave.c.explain.causes import Diagnosis
from rave.c.explain.source import Sources
from rave.c.frontend.ir import Instruction
from rave.c.inputs.case import STREAMS, Case
from rave.c.inputs.experience import Counterexample
from rave.c.libc.state.files import Kind
from rave.c.libc.state.process import Process
from rave.c.libc.system import world
from rave.c.machine import terms
from rave.c.machine.flaws import Event, Flaw
from rave.c.machine.sources import spelled
from rave.core.finding import Finding, Input, Need, Status, Step

_FIRST_STEPS, _LAST_STEPS = 6, 8
_MOST_CONDITIONS = 20
_MANY_ARGUMENTS, _LARGEST_CASE = 100_000, 2**14
_KINDS = {Kind.FOLDER: "folder", Kind.FIFO: "fifo"}


class Explainer:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._sources = Sources(ledger.program.text_of)
        self.counterexamples: list[Counterexample] = []
        """Of the findings so far, as far as a case can hold them."""

    def finding(
        self, flaw: Flaw, diagnosis: Diagnosis, process: Process, entry_point: str
    ) -> Finding:
        """Call it right after the run, while the variables still have its values."""
        site, about = flaw.stack[0], flaw.weakness.about
        place = self._ledger.place(site)
        code = f"`{flaw.value}`" if flaw.weakness is Weakness.ASSERTION else self._code(site)
        value = spelled(flaw.value) if isinstance(flaw.value, float) else flaw.value
        value = int(value) if isinstance(value, bool) else value
        origin = self._origin(flaw, diagnosis.cause or flaw.origin)
        message = about.told(code, value, origin)
        events = list(_relevant(process, process.path.events[: flaw.events]))
        calls = [self._step(call, f"calls {self._code(call)}") for call in flaw.stack[:0:-1]]
        steps = _shortened(self._told(events, flaw.stack[-1])) + _shortened(calls)
        given = None if process.caller or entry_point else self._input(process, events)
        case = process.given.recipe.case if process.given else given and _as_case(given)
        if case and not entry_point:
            functions = [self._ledger.function(each).name for each in flaw.stack]
            self.counterexamples.append(Counterexample.of(functions, case))
        return Finding(
            cwe=about.cwe,
            path=place.path,
            line=place.line,
            message=message,
            rules=(flaw.weakness.rule,),
            status=Status.PROVED if flaw.certain else Status.SUSPECTED,
            flow=(*steps, Step(place.path, place.line, message)),
            fix=about.fix,
            entry_point=entry_point,
            input=given,
            need=_need(diagnosis, entry_point),
            remote=process.first_from_peer < flaw.events,
            cause=self._cause(diagnosis.cause, flaw) if diagnosis.cause else None,
        )

    def constant(self, obligation: Obligation) -> Finding:
        """For an undefined constant expression, which no run can show."""
        place, weakness = obligation.place, obligation.weakness
        message = weakness.about.told("A constant expression")
        rules = (weakness.rule,)
        return Finding(
            weakness.about.cwe, place.path, place.line, message, rules, fix=weakness.about.fix
        )

    def _code(self, site: Instruction) -> str:
        return self._sources.expression(self._ledger.place(site), site)

    def _step(self, site: Instruction, note: str) -> Step:
        place = self._ledger.place(site)
        return Step(place.path, place.line, note)

    def _cause(self, call: Instruction, flaw: Flaw) -> Step:
        if flaw.weakness is not Weakness.UNINITIALISED:
            return self._step(call, f"{self._code(call)} can fail, and its result is not checked.")
        return self._step(call, f"{self._code(call)} can fail, and then leaves a value unset.")

    def _origin(self, flaw: Flaw, culprit: Instruction | None) -> str:
        if culprit is None:
            return ""
        origin = self._ledger.place(culprit)
        same_file = origin.path == self._ledger.place(flaw.stack[0]).path
        where = f"line {origin.line}" + (
            "" if same_file else f" of {origin.path.rpartition('/')[2]}"
        )
        return (
            f" after the call on {where} failed"
            if flaw.weakness in (Weakness.NULL, Weakness.UNINITIALISED)
            else f" on {where}"
        )

    def _words(self, event: Event) -> str:
        words = event.tell()
        if event.site is None:
            return words
        return words if words.startswith("argument") else f"{self._code(event.site)} {words}"

    def _told(self, events: list[Event], start: Instruction) -> list[Step]:
        steps = []
        told = ((event.site or start, self._words(event)) for event in events)
        for (site, words), same in itertools.groupby(told):
            count = len(list(same))
            steps.append(self._step(site, words if count == 1 else f"{words}, {count} times"))
        return steps

    def _input(self, process: Process, events: list[Event]) -> Input:
        count = terms.concrete(process.argument_count)
        named = {index: string.render() for index, string in process.arguments.items()}
        conditions = [self._words(each) for each in events if not terms.concrete(each.replayable)]
        if named.get(0, world.PROGRAM_NAME) != world.PROGRAM_NAME:
            conditions.append(f"the program's name is {named[0][:60]!r}, in {len(named[0])} bytes")
        files = process.names.at_start()
        conditions += process.names.conditions()
        # So many arguments fit in a command line only if they are empty.
        unread = b"z" if count < _MANY_ARGUMENTS else b""
        return Input(
            stdin=_text(process.stdin.render()),
            arguments=tuple(_text(named.get(index, unread)) for index in range(1, count)),
            environment={_text(name): _text(v.render()) for name, v in process.inherited.items()},
            files={_text(name): _text(file.render()) for name, file in files.items()},
            kinds={
                _text(name): _KINDS[file.plainest_kind]
                for name, file in files.items()
                if file.plainest_kind in _KINDS
            },
            stdin_kind={Kind.REGULAR: "file", Kind.FOLDER: "folder"}.get(
                process.stdin.plainest_kind, "pipe"
            ),
            failed_allocations=tuple(process.failed_allocations),
            conditions=tuple(conditions[:_MOST_CONDITIONS]),
        )


def _as_case(given: Input) -> Case | None:
    texts = [each.encode("latin-1") for each in (given.stdin, *given.files.values())]
    arguments = tuple(each.encode("latin-1") for each in given.arguments)
    if (
        given.failed_allocations
        or sum(map(len, (*texts, *arguments))) + len(arguments) > _LARGEST_CASE
    ):
        return None
    return Case(tuple((texts + [b""] * STREAMS)[:STREAMS]), arguments)


def _need(diagnosis: Diagnosis, entry_point: str) -> Need:
    if entry_point:
        return Need.HOSTILE_CALLER
    return Need.FAILED_CALL if diagnosis.needs_failure else Need.INPUT


def _relevant(process: Process, events: list[Event]) -> Iterator[Event]:
    decided = process.path.rests_on()
    for event in events:
        if not isinstance(event.about, terms.Term) or event.about.variables & decided:
            yield event


def _shortened(steps: list[Step]) -> list[Step]:
    hidden = steps[_FIRST_STEPS:-_LAST_STEPS]
    if len(hidden) < 2:
        return steps
    gap = Step(hidden[0].path, hidden[0].line, f"and {len(hidden)} more steps")
    return [*steps[:_FIRST_STEPS], gap, *steps[-_LAST_STEPS:]]


def _text(data: bytes) -> str:
    return data.decode("latin-1")
