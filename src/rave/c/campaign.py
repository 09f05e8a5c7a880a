"""The fuzzer and the exact engine at work on one target. The one proposes, and the other proves."""

import functools
import heapq
import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import wasmtime

from rave.c.checked.ledger import Ledger, Obligation
from rave.c.checked.weaknesses import DEFINED, Weakness
from rave.c.entries import library
from rave.c.entries.script import Scripts
from rave.c.explain.findings import Explainer
from rave.c.frontend.ir import Instruction, UnsupportedError
from rave.c.frontend.link import Linked
from rave.c.fuzz import misuse, sequences
from rave.c.fuzz.corpus import Entry as CorpusEntry
from rave.c.fuzz.fuzzer import FUEL_PER_SECOND, Fuzzer
from rave.c.fuzz.sandbox import Alarm, on_large_stack
from rave.c.fuzz.sequences import Library
from rave.c.fuzz.targets import Program, Target
from rave.c.fuzz.wasm.layout import Word
from rave.c.inputs.case import Case
from rave.c.inputs.material import Material
from rave.c.libc.shelf import MODELS
from rave.c.libc.state.given import Recipe
from rave.c.machine.flaws import Flaw
from rave.c.search.concolic import Changes, Concolic
from rave.c.search.entries import Call, Entry, FuzzTarget, Main, Scripted
from rave.c.search.refutation import refute
from rave.c.search.runner import Runner
from rave.c.search.solver import Solver

FUEL_PER_STEP = FUEL_PER_SECOND // 30_000_000
"""For the exact engine's work."""
_SLICE = FUEL_PER_SECOND // 10
_BLOCKS_FOR_ALL_THE_WORK = 160
"""A program of which fewer are reached is given up sooner, once it shows nothing new."""
_SHARE_OF_SOLVER, _SHARE_OF_LESSER_FLAWS = 0.15, 0.1
_SHORT_REPLAY, _LONGEST_REPLAY, _STEPS_TO_SOLVE = 400_000, 60_000_000, 2_000_000
_MOST_RETRIES, _MOST_FREE_BYTES, _MOST_KEPT = 6, 240, 600


@dataclass(frozen=True)
class ExactEngine:
    runner: Runner
    solver: Solver
    ledger: Ledger
    explainer: Explainer


class Campaign:
    def __init__(self, program: Linked, target: Target, entry: Entry, exact: ExactEngine) -> None:
        self._entry, self._exact = entry, exact
        self._library = target if isinstance(target, Library) else None
        self._fuzzer = Fuzzer(program, target, exact.ledger.risks)
        self._box = self._fuzzer.sandbox
        self._concolic = Concolic(exact.runner.path, exact.solver, exact.ledger, self._is_stuck)
        self._retries: Counter[Alarm] = Counter()
        self._due: list[tuple[int, Alarm]] = []
        """The alarms that may go off again, each with when."""
        self._spent_on: Counter[str] = Counter()
        self._outcomes: Counter[str] = Counter()
        self._blamed: set[str] = set()
        """The library's functions that have failed."""
        self._fuel = 0
        self.is_stopped = False
        """Whether the clock has ended it."""

    @property
    def spent(self) -> int:
        return self._fuzzer.spent

    def run(self, material: Material, fuel: int, deadline: float) -> None:
        fuzzer, self._fuel = self._fuzzer, fuel
        on_large_stack(lambda: fuzzer.start(material, self.spent + (fuel - self.spent) // 4))
        started = self.spent
        while True:
            while fuzzer.alarms and time.process_time() < deadline and self.spent < 1.1 * fuel:
                fuzzer.alarms.sort(key=lambda each: each[0].is_fatal)
                self._follow_up(*fuzzer.alarms.pop())
            blocks = min(self._box.probes.counters, 3 * fuzzer.corpus.frontier.entered.count(1))
            size = min(1, blocks / max(_BLOCKS_FOR_ALL_THE_WORK, self._box.probes.counters / 3))
            patience = fuel * max(0.02, size**2)
            idle = self.spent - fuzzer.last_progress
            is_stalled = idle > max(patience, 3 * (fuzzer.last_progress - started))
            self.is_stopped = time.process_time() > deadline
            if self.spent >= fuel or self.is_stopped or is_stalled or not fuzzer.has_input:
                return
            while self._due and self._due[0][0] < self.spent:
                self._box.set_known(heapq.heappop(self._due)[1], False)
            if self._spent_on["solving"] < _SHARE_OF_SOLVER * (self.spent - started) - _SLICE / 4:
                self._solve()
            on_large_stack(
                functools.partial(fuzzer.work, int(min(_SLICE, patience / 2, fuel - self.spent)))
            )

    def _charge(self, purpose: str, steps: int) -> None:
        self._spent_on[purpose] += steps * FUEL_PER_STEP
        self._box[Word.SPENT] += steps * FUEL_PER_STEP

    def _replay(self, recipe: Recipe, steps: int, purpose: str) -> bool:
        """False if it used up its steps."""
        runner = self._exact.runner
        loaded = runner.machine.loaded_steps
        is_finished = runner.replay(self._entry, recipe, steps)
        self._charge(purpose, 20_000 + steps - runner.path.fuel)
        self._charge("translating", runner.machine.loaded_steps - loaded)
        return is_finished

    def _recipe(self, case: Case) -> Recipe:
        if not self._library:
            return Recipe(case)
        scripts = self._library.scripts
        return Recipe(case, scripts.of(case.calls).words, scripts.functions)

    # From an alarm to a finding

    def _follow_up(self, alarm: Alarm, case: Case) -> None:
        weakness, site = self._box.weakness(alarm), self._box.stack(alarm)[0]
        ledger, before = self._exact.ledger, self.spent
        is_too_costly = self._spent_on["lesser"] > _SHARE_OF_LESSER_FLAWS * self._fuel
        is_refuted = ledger.is_refuted(Obligation(ledger.place(site), weakness))
        if weakness in DEFINED or (not alarm.is_fatal and (is_too_costly or is_refuted)):
            return
        outcome = self._judge(alarm, case)
        self._outcomes[outcome] += 1
        if os.environ.get("RAVE_DEBUG"):
            print(
                f"{before / FUEL_PER_SECOND:.2f}+{(self.spent - before) / FUEL_PER_SECOND:.2f}",
                outcome,
                weakness.name,
                [tuple(ledger.place(s))[:2] for s in self._box.stack(alarm)],
                str(getattr(self, "_last", ""))[:400],
                file=open(os.environ["RAVE_DEBUG"], "a"),
            )
        if not alarm.is_fatal:
            self._spent_on["lesser"] += self.spent - before
        elif outcome != "proved" and self._retries[alarm] < _MOST_RETRIES:
            # The same check may also fail in a way that a real caller or a replay bears out.
            self._retries[alarm] += 1
            heapq.heappush(self._due, (self.spent + self._retries[alarm] * self._fuel // 40, alarm))

    def _judge(self, alarm: Alarm, case: Case) -> str:
        found = on_large_stack(lambda: self._simplest(alarm, case))
        if found is None:
            return "not repeated"
        case, cost, caller = found
        self._last = [t for t in case.streams if t], case.arguments, [tuple(c) for c in case.calls]
        if self._library and misuse.follows_from(self._library, case, self._blamed):
            return "after another flaw"
        if caller and (self._retries[alarm] or not alarm.is_fatal):
            return "misuse"
        left = min(_LONGEST_REPLAY, max(0, self._fuel - self.spent) // FUEL_PER_STEP + 4_000_000)
        steps = min(left, 20 * cost + 4_000_000) if cost < left else _SHORT_REPLAY
        is_finished = self._replay(self._recipe(case), steps, "replaying")
        stack, flaws = self._box.stack(alarm), self._exact.runner.path.flaws
        if os.environ.get("RAVE_DEBUG"):
            pa = self._exact.runner.path
            self._last = (
                [
                    (f.weakness.name, self._exact.ledger.place(f.stack[0]).line, f.certain)
                    for f in flaws
                    if f.stack
                ],
                list(pa.gaps)[:3] if pa.guessed or not flaws else "",
                self._last,
            )
        shown = [each for each in self._reportable(flaws, case) if each.certain]
        place = self._exact.ledger.place
        own = [each for each in shown if place(each.stack[0])[:2] == place(stack[0])[:2]]
        own = own or [each for each in shown if each.weakness is Weakness.RECURSION]
        causes = self._wraps_behind(own[-1], flaws) if own and alarm.is_fatal and not caller else []
        for flaw in (*causes, *(own if self._library else shown)):  # others have their own alarms
            self._report(flaw, caller)
        if not is_finished and not flaws and alarm.is_fatal and not self._library:
            events = len(self._exact.runner.path.events)
            self._report(
                Flaw(self._box.weakness(alarm), stack, None, None, False, False, events), ""
            )
            return "too long to replay"
        if own and alarm.is_fatal and self._library:
            self._blamed.add(case.calls[-1].operation)
        return "not borne out" if not own else "misuse" if caller else "proved"

    def _wraps_behind(self, fault: Flaw, flaws: list[Flaw]) -> list[Flaw]:
        """The last wrap-around or narrowing in the function that has the fault, if there is one."""
        function = self._exact.ledger.function
        wraps = (each for each in flaws if each.weakness in DEFINED and each.certain)
        return [each for each in wraps if function(each.stack[0]) is function(fault.stack[0])][-1:]

    def _simplest(self, alarm: Alarm, case: Case) -> tuple[Case, int, str] | None:
        """Also the fuel of its run, and the function whose caller would have to be hostile."""
        smaller = self._fuzzer.shrunk(alarm, case)
        cost, library = self._box[Word.COST], self._library
        if smaller is None or library is None:
            return (smaller, cost, "") if smaller else None

        def raises(each: Case) -> bool:
            return self._fuzzer.raises(alarm, each, 4 * cost + 10**6)

        made = library.scripts.of(smaller.calls).made
        last = made[min(self._box[Word.CALLS_MADE], len(made)) - 1]
        smaller = misuse.with_plainest_numbers(library, smaller, raises)
        is_hostile = misuse.needs_hostile_caller(library, smaller, last, alarm.is_fatal, raises)
        if self._box.weakness(alarm) in misuse.FROM_A_MISSING_STEP:
            is_hostile = is_hostile or misuse.lacks_a_step(library, smaller, last, raises)
        return smaller, cost, smaller.calls[last].operation if is_hostile else ""

    def _reportable(self, flaws: list[Flaw], case: Case) -> Iterator[Flaw]:
        given = self._exact.runner.process.given
        assert given
        known = self._library.scripts.operations if self._library else {}
        given.has_improvised |= any(known[call.operation].improvises for call in case.calls)
        for flaw in (each for each in flaws if each.stack and each.stack[0]):
            if flaw.weakness in DEFINED:
                continue
            if self._library:
                is_precondition = flaw.weakness is Weakness.ASSERTION and len(flaw.stack) < 3
                if flaw.block in given.unset or flaw.weakness in misuse.FROM_A_WRONG_TYPE:
                    if flaw.weakness is Weakness.MISALIGNED:
                        continue
                    return
                if (
                    flaw.needs_caller
                    or is_precondition
                    or (given.has_improvised and flaw.weakness in misuse.FROM_ZEROS)
                ):
                    return
            yield flaw

    def _report(self, flaw: Flaw, caller: str) -> None:
        exact = self._exact
        if refute(exact.ledger, exact.explainer, exact.runner.process, flaw, caller):
            self._fuzzer.last_progress = self.spent

    # The solver's turn

    def _is_stuck(self, site: Instruction) -> bool:
        assert site.block
        function = self._exact.ledger.function(site)
        first, names = self._box.probes.first_counter.get(function), list(function.blocks)
        entered = self._fuzzer.corpus.frontier.entered
        following = (names.index(name) for name in site.block.successors)
        return first is not None and not all(entered[first + each] for each in following)

    def _solve(self) -> None:
        corpus = self._fuzzer.corpus
        waiting = [each for each in corpus.entries if each.turns > 1 and not each.is_solved]
        waiting = [each for each in waiting if each.cost < _STEPS_TO_SOLVE // 4]
        if not waiting:
            return
        entry = max(reversed(waiting), key=lambda each: len(each.blocks) > 0)
        entry.is_solved = True
        recipe = self._with_variables(entry)
        if not recipe.free_bytes and not recipe.free_words:
            return
        self._replay(recipe, _STEPS_TO_SOLVE, "solving")
        solver, before = self._exact.solver, self._exact.solver.steps
        cases = [
            self._changed(entry.case, each) for each in self._concolic.solutions(_STEPS_TO_SOLVE)
        ]
        self._charge("solving", solver.steps - before)
        size, alarms = len(corpus.entries), len(self._fuzzer.alarms)
        if cases:
            on_large_stack(lambda: self._fuzzer.offer(cases, _SLICE))
        self._outcomes["from the solver"] += (
            len(corpus.entries) - size + len(self._fuzzer.alarms) - alarms
        )

    def _with_variables(self, entry: CorpusEntry) -> Recipe:
        texts, indices = entry.case.texts, self._fuzzer.texts(entry)[-3:]
        half = _MOST_FREE_BYTES // (2 * max(1, len(indices)))
        places = {index: range(len(texts[index])) for index in indices if texts[index]}
        free = {index: sorted({*each[:half], *each[-half:]}) for index, each in places.items()}
        words = {}
        if self._library:
            kinds = {(at, index): kind for at, index, kind, _ in self._library.numbers(entry.case)}
            numbers = self._library.scripts.of(entry.case.calls).numbers
            words = {word: kinds[at, i].bits for word, at, i in numbers if not kinds[at, i].is_real}
        return replace(self._recipe(entry.case), free_bytes=free, free_words=words)

    def _changed(self, case: Case, changes: Changes) -> Case:
        library = self._library
        for (kind, *where), value in changes.items():
            if kind == "text":
                index, at = where
                text = case.texts[index]
                case = case.with_text(index, text[:at] + bytes([value & 255]) + text[at + 1 :])
            elif kind == "word" and library:
                numbers = library.scripts.of(case.calls).numbers
                position, index = next(each[1:] for each in numbers if each[0] == where[0])
                choice = library.scripts.operations[case.calls[position].operation].choices[index]
                if sequences.is_plain(choice, value):
                    case = case.with_value(position, index, value)
        return case

    # The end

    def finish(self) -> tuple[list[Case], str]:
        """The corpus to keep, and a line for the log. The ledger learns what was covered."""
        corpus, box = self._fuzzer.corpus, self._box
        for function, first in box.probes.first_counter.items():
            self._exact.ledger.cover(
                function, corpus.frontier.entered[first : first + len(function.blocks)]
            )
        kept = [
            each.case
            for each in corpus.entries
            if each.blocks and sum(map(len, each.case.texts)) < 2**14
        ]
        counts = "".join(
            f", {count} {what}" for what, count in sorted(self._outcomes.items()) if count
        )
        blocks = f"{corpus.frontier.entered.count(1)} of {box.probes.counters} blocks"
        line = f"{self._entry.name}: {box[Word.RUNS]} runs in the sandbox, {blocks}{counts}"
        if os.environ.get("RAVE_DEBUG"):
            pl = self._exact.ledger.place
            print(
                line,
                len(corpus.entries),
                f"{self.spent / FUEL_PER_SECOND:.1f}s",
                {k: round(v / FUEL_PER_SECOND, 1) for k, v in self._spent_on.items()},
                "\nobstacles",
                [
                    (
                        box.probes.site(s).instruction.callee or box.probes.site(s).instruction.op,
                        pl(box.probes.site(s).instruction).line,
                        n,
                    )
                    for s, n in self._fuzzer.obstacles.most_common(8)
                ],
                file=open(os.environ["RAVE_DEBUG"], "a"),
            )
        box.close()
        return kept[-_MOST_KEPT:], line


class Result(NamedTuple):
    corpus: list[Case]
    log: list[str]
    gaps: list[str]


def fuzz(
    program: Linked,
    starts: Sequence[Entry],
    exact: ExactEngine,
    material: Material,
    seconds: float,
    deadline: float,
) -> Result:
    """With the work that `seconds` stand for. `deadline` is in this process's CPU time."""
    if os.environ.get("RAVE_DEBUG"):
        print(
            "##",
            program.path,
            program.own,
            round(seconds, 1),
            round(time.process_time(), 1),
            file=open(os.environ["RAVE_DEBUG"], "a"),
        )
    try:
        found = _target(program, starts)
        if found is None:
            return Result([], [], [])
        campaign = Campaign(program, *found, exact)
    except (UnsupportedError, wasmtime.WasmtimeError) as error:
        return Result([], [], [f"fuzzing, which cannot take {str(error).splitlines()[0]}"])
    try:
        campaign.run(material, int(seconds * FUEL_PER_SECOND), deadline)
    finally:
        corpus, line = campaign.finish()
    if os.environ.get("RAVE_DEBUG"):
        print(
            "cpu",
            round(time.process_time(), 1),
            campaign.is_stopped,
            file=open(os.environ["RAVE_DEBUG"], "a"),
        )
    return Result(corpus, [line], ["the fuzzing that the time limit cut off"] * campaign.is_stopped)


def _target(program: Linked, starts: Sequence[Entry]) -> tuple[Target, Entry] | None:
    for entry in starts:
        if isinstance(entry, Main | FuzzTarget):
            return Program(program, entry.symbol, isinstance(entry, FuzzTarget)), entry
    operations = (
        []
        if any(each.trusted for each in starts if isinstance(each, Call))
        else library.operations(program)
    )
    if not any(each.symbol for each in operations):
        return None
    caller = MODELS.find("__rave_run_calls")
    assert caller
    return Library(Scripts(operations)), Scripted(caller)
