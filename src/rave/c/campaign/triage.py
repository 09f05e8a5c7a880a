"""From an alarm in the sandbox to a finding: shrink its input, replay it, and judge its caller."""

import functools
import heapq
from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from rave.c.campaign import blame
from rave.c.campaign.replay import FUEL_PER_STEP, Purpose, Replayer
from rave.c.checked.ledger import Obligation
from rave.c.checked.weaknesses import DEFINED, Weakness
from rave.c.frontend.ir import Function, Instruction
from rave.c.fuzz import misuse
from rave.c.fuzz.sandbox import Alarm, on_large_stack
from rave.c.fuzz.wasm.layout import Word
from rave.c.inputs.case import Case
from rave.c.libc.state.given import Recipe
from rave.c.machine.flaws import Flaw
from rave.c.search.refutation import refute

_SHARE_OF_LESSER_FLAWS, _SHARE_OF_LONG_REPLAYS, _OVERDRAFT = 0.1, 0.4, 1.2
_SHORT_REPLAY, _USUAL_REPLAY, _LONGEST_REPLAY = 400_000, 4_000_000, 120_000_000
_LONG_RUN, _STEPS_FOR_FUEL = 8_000_000, 3
"""A run of more fuel than the first is replayed last, and takes about so many steps for each."""
_MOST_RETRIES = 6
_FROM_A_FORMAT = frozenset({Weakness.FORMAT_ARGUMENTS, Weakness.MISSING_ARGUMENT})
"""If the format has come from the input, then that is the flaw."""


class Fate(StrEnum):
    PROVED = "proved"
    MISUSE = "the caller's fault"
    ELSEWHERE = "in a function that was not asked for"
    CONSEQUENCE = "after another flaw"
    NOT_REPEATED = "not repeated"
    NOT_BORNE_OUT = "not borne out"
    TOO_LONG = "too long to replay"


class _Witness(NamedTuple):
    case: Case
    cost: int
    """The fuel of its run."""
    streams_used: int
    caller: str = ""
    """The function whose caller would have to be careless or hostile, if it takes one."""


class Triage:
    def __init__(self, replayer: Replayer, fuel: int) -> None:
        """`fuel` is that of the whole campaign."""
        self._replayer, self._fuzzer, self._fuel = replayer, replayer.fuzzer, fuel
        self._box, self._library = self._fuzzer.executor.sandbox, replayer.recipes.library
        self._ledger, self._runner = replayer.exact.ledger, replayer.exact.runner
        self._retries: Counter[Alarm] = Counter()
        self._due: list[tuple[int, Alarm]] = []
        """The alarms that may go off again, each with when."""
        self._spent_on_lesser = 0
        self._blamed: list[Case] = []
        """Those in which a library has failed."""
        self._harmless: set[Instruction] = set()
        """The operations that first wrapped around in a run which did not fail."""
        self._long: list[tuple[Alarm, _Witness]] = []
        self.fates: Counter[Fate] = Counter()

    @property
    def reserved(self) -> int:
        """The fuel to keep for `finish`."""
        costs = [witness.cost for _, witness in self._long]
        wanted = _STEPS_FOR_FUEL * FUEL_PER_STEP * min(costs, default=0)
        return wanted if wanted < _SHARE_OF_LONG_REPLAYS * self._fuel else 0

    def finish(self) -> None:
        """Replay the long runs. One cycle of calls fills the stack in many places."""
        cycles: set[Function] = set()
        for alarm, witness in sorted(self._long, key=lambda each: each[1].cost):
            if cycles.isdisjoint(map(self._ledger.function, self._box.stack(alarm))):
                self.fates[self._judge(alarm, witness)] += 1
                if self._box.weakness(alarm) is Weakness.RECURSION:
                    flaws = self._runner.path.flaws
                    sites = flaws[-1].stack if flaws else self._runner.cycles.stack
                    cycles.update(map(self._ledger.function, sites))

    def rearm(self) -> None:
        """The same check may also fail in a way that a real caller or a replay bears out."""
        while self._due and self._due[0][0] < self._fuzzer.spent:
            self._box.set_known(heapq.heappop(self._due)[1], False)

    def follow_up(self, alarm: Alarm, case: Case) -> None:
        weakness, site = self._box.weakness(alarm), self._box.stack(alarm)[0]
        is_too_costly = self._spent_on_lesser > _SHARE_OF_LESSER_FLAWS * self._fuel
        is_refuted = self._ledger.is_refuted(Obligation(self._ledger.place(site), weakness))
        if weakness in DEFINED:
            on_large_stack(lambda: self._fuzzer.executor.run(case))
            self._harmless.update([site] * (not self._box.fault))
        if weakness in DEFINED or (not alarm.is_fatal and (is_too_costly or is_refuted)):
            return
        before = self._fuzzer.spent
        witness = on_large_stack(functools.partial(self._witness, alarm, case))
        if witness and witness.cost > _LONG_RUN and alarm.is_fatal:
            self._long.append((alarm, witness))
            return
        fate = self._judge(alarm, witness) if witness else Fate.NOT_REPEATED
        self.fates[fate] += 1
        if not alarm.is_fatal:
            self._spent_on_lesser += self._fuzzer.spent - before
        elif fate is not Fate.PROVED and alarm.is_sound and self._retries[alarm] < _MOST_RETRIES:
            self._retries[alarm] += 1
            when = self._fuzzer.spent + self._retries[alarm] * self._fuel // 40
            heapq.heappush(self._due, (when, alarm))

    def _witness(self, alarm: Alarm, case: Case) -> _Witness | None:
        smaller = self._fuzzer.alarms.shrunk(alarm, case)
        cost, used, library = self._box[Word.COST], self._box[Word.STREAMS_USED], self._library
        if smaller is None or library is None:
            return _Witness(smaller, cost, used) if smaller else None

        def raises(each: Case) -> bool:
            return self._fuzzer.alarms.goes_off(alarm, each, 4 * cost + 10**6)

        made, weakness = self._box[Word.CALLS_MADE], self._box.weakness(alarm)
        plain, caller = blame.with_culprit(library, smaller, made, weakness, alarm.is_fatal, raises)
        return _Witness(plain, cost, used, caller)

    def _judge(self, alarm: Alarm, witness: _Witness) -> Fate:
        case, cost, caller = witness.case, witness.cost, witness.caller
        if self._library and case.calls[-1].operation not in self._library.wanted:
            return Fate.ELSEWHERE
        if self._library and misuse.follows_from(self._library, case, self._blamed):
            return Fate.CONSEQUENCE
        if caller and (self._retries[alarm] or not alarm.is_fatal):
            return Fate.MISUSE
        is_finished = self._replay(self._replayer.recipes.of(case), cost)
        if any(each.weakness in _FROM_A_FORMAT for each in self._runner.path.flaws):
            self._replay(self._replayer.recipes.with_variables(case, witness.streams_used), cost)
        stack, flaws = self._box.stack(alarm), self._runner.path.flaws
        shown = [
            each for each in blame.reportable(self._runner, self._library, case) if each.certain
        ]
        line = self._ledger.place(stack[0])[:2]
        own = [each for each in shown if self._ledger.place(each.stack[0])[:2] == line]
        own = own or [each for each in shown if each.weakness is Weakness.RECURSION]
        causes = self._wraps_behind(own[-1], flaws) if own and alarm.is_fatal and not caller else []
        for flaw in (*causes, *(own if self._library else shown)):  # others have their own alarms
            self._report(flaw, caller)
        if not is_finished and not flaws and alarm.is_fatal and self._is_plain_input(case):
            weakness, events = self._box.weakness(alarm), len(self._runner.path.events)
            if weakness is Weakness.RECURSION:  # the sandbox keeps too few calls to show the cycle
                stack = self._runner.cycles.stack or stack
            self._report(Flaw(weakness, stack, None, None, False, False, events), caller)
            return Fate.TOO_LONG
        if own and alarm.is_fatal and self._library:
            self._blamed.append(case)
        return Fate.NOT_BORNE_OUT if not own else Fate.MISUSE if caller else Fate.PROVED

    def _replay(self, recipe: Recipe, cost: int) -> bool:
        left = max(0, int(_OVERDRAFT * self._fuel) - self._fuzzer.spent) // FUEL_PER_STEP
        left = min(left + _USUAL_REPLAY, _LONGEST_REPLAY)
        steps = min(left, 20 * cost + _USUAL_REPLAY) if 2 * cost < left else _SHORT_REPLAY
        return self._replayer.replay(recipe, steps, Purpose.PROVING)

    def _is_plain_input(self, case: Case) -> bool:
        """Without a whole replay, nobody knows whether a longer sequence of calls was proper."""
        return len(case.calls) <= 1

    def _wraps_behind(self, fault: Flaw, flaws: list[Flaw]) -> list[Flaw]:
        """The last wrap-around or narrowing in the function that has the fault, or its callers."""
        function = self._ledger.function
        near = set(map(function, fault.stack[:3]))
        wraps = (each for each in flaws if each.weakness in DEFINED and each.certain)
        wraps = (each for each in wraps if each.stack[0] not in self._harmless)
        return [each for each in wraps if function(each.stack[0]) in near][-1:]

    def _report(self, flaw: Flaw, caller: str = "") -> None:
        explainer = self._replayer.exact.explainer
        if refute(self._ledger, explainer, self._runner.process, flaw, caller):
            self._fuzzer.last_progress = self._fuzzer.spent
