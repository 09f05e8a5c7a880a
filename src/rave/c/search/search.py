"""Follow a program's paths from one entry point, until all are done or the work is used up.

Each run is on one whole input. To reach a new path, the solver changes the input so that one
decision of an earlier run goes the other way, and the program runs again from its start.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rave.c.checked.ledger import Evidence, Ledger, Obligation
from rave.c.checked.weaknesses import Weakness
from rave.c.explain.findings import Explainer
from rave.c.frontend.ir import Instruction
from rave.c.libc.state.process import Visited
from rave.c.machine.decisions import Decision, Prefix
from rave.c.machine.flaws import Flaw
from rave.c.machine.path import END_OF_INPUT
from rave.c.machine.terms import Term
from rave.c.search.entries import Call, Entry
from rave.c.search.problem import Condition, Problem, Values
from rave.c.search.refutation import refute
from rave.c.search.runner import Runner
from rave.c.search.solver import Failure, Solver
from rave.c.search.strategy import ByRisk, Strategy, Task, Trace, Turn, Weigh

STEPS_PER_SECOND = 10_000_000
"""Of the time limit. A step takes about 25 ns, so most searches end long before the hard stop."""
_SHORT_RUN, _FIRST_RUN, _LONG_RUN = 100_000, 400_000, 1_200_000
_QUERY = 300_000
_RUN_COST = 6000
_GROWTH = 8
_MANY_READS, _FEW_READS = 130, 3
"""The two read limits: how often one place reads input that is not given, before that ends."""
_LEAST_AFTER_FLAW = 3_000_000
_STALL_PER_INSTRUCTION = 4000
"""After a finding, the search stops once so many steps bring no new code and no new flaw."""
_MOST_TASKS = 400_000
_MOST_OBJECTS, _RUNS_BETWEEN_COUNTS = 6_000_000, 64
"""Under a long time limit, a search ends there rather than run out of memory."""
_MANY_READS_EVERY = 32
_UNEXPLORED = "paths that the limit on work left unexplored"
_RESUME, _LONGER = Turn(None, "resume", True), Turn(None, "longer", True)


@dataclass
class Outcome:
    entry: str
    gaps: dict[str, Instruction | None] = field(default_factory=dict)
    """What was left out, and where. Empty only if every path was followed to its end."""
    cut_loops: dict[Instruction, int] = field(default_factory=dict)
    """Branches with paths left, and how often the run that was cut off soonest had passed them."""
    runs: int = 0
    steps: int = 0
    stopped: bool = False
    """Whether the clock ended it."""


class Search:
    def __init__(
        self,
        runner: Runner,
        solver: Solver,
        ledger: Ledger,
        explainer: Explainer,
        entry: Entry,
        strategy: Callable[[Weigh], Strategy] = ByRisk,
    ) -> None:
        self._runner, self._solver, self._ledger = runner, solver, ledger
        self._explainer, self.entry = explainer, entry
        self._path = runner.path
        self._strategy = strategy
        self._tasks = strategy(self._weight)
        self._visited = Visited()
        self._taken: set[Turn] = set()
        self._tries: Counter[Turn] = Counter()
        self._covered = 0
        self._longest = 0
        self._last_progress = 0
        self._left = 0
        self.outcome = Outcome(entry.name)

    def run(self, steps: int, deadline: float) -> Outcome:
        """`deadline` is in this process's CPU time."""
        outcome = self.outcome
        self._left = steps
        known = -1
        while known < len(self._visited.read_again) or (
            self._tasks and self._is_worth_going_on(steps)
        ):
            if known < len(self._visited.read_again):
                known = len(self._visited.read_again)
                self._start_over()
                continue
            if time.process_time() > deadline:
                outcome.stopped = True
                break
            task = self._tasks.take()
            assert task
            before = outcome.steps
            self._left = steps - before
            self._do(task)
            self._tasks.charge(task, outcome.steps - before)
        self._note_what_is_left()
        self._tasks = self._strategy(self._weight)  # which frees their memory
        return outcome

    @property
    def is_out_of_steps(self) -> bool:
        return _UNEXPLORED in self.outcome.gaps

    def _start_over(self) -> None:
        self._tasks = self._strategy(self._weight)
        self._visited.digests.clear()
        self._taken.clear()
        self._follow({}, None, _FIRST_RUN, _FEW_READS)

    def _is_worth_going_on(self, steps: int) -> bool:
        """Once there is a finding the program fails, and only new code is still of interest."""
        spent = self.outcome.steps
        if spent >= steps or len(self._tasks) > _MOST_TASKS:
            return False
        if (
            not self.outcome.runs % _RUNS_BETWEEN_COUNTS
            and sys.getallocatedblocks() > _MOST_OBJECTS
        ):
            return False
        stall_limit = max(
            _LEAST_AFTER_FLAW, steps // 20, _STALL_PER_INSTRUCTION * self._ledger.size
        )
        return not self._ledger.has_findings or spent - self._last_progress < stall_limit

    def _is_refuted(self, check: Decision) -> bool:
        if check.site is None or not isinstance(check.reason, Weakness):
            return False
        obligation = Obligation(self._ledger.place(check.site), check.reason)
        at_best = Evidence(not isinstance(self.entry, Call), is_certain=True)
        return not self._ledger.is_news(obligation, at_best, (check.caller, None))

    def _weight(self, turn: Turn) -> float:
        if turn.reason is None:
            return 100  # an assumption, without which a run has not even started
        if turn in (_RESUME, _LONGER):
            return 2 if turn is _RESUME else 20
        novelty = 1 if turn in self._taken else 8
        if isinstance(turn.reason, Weakness):
            return novelty * (1 + 2 * self._ledger.risk(turn.reason))
        return novelty * (1 + self._ledger.risk_ahead(turn.site))

    def _do(self, task: Task) -> None:
        trace = task.trace
        if task.resumes:
            given = {variable.key: value for variable, value in trace.values}
            self._follow(given, task, _GROWTH * trace.length, trace.read_limit)
            return
        *earlier, decision = trace.decisions(task.index + 1)
        if decision.outcome == decision.passing and self._is_refuted(decision):
            return
        values = self._solve(task, earlier, decision)
        if values is Failure.UNDECIDED:
            self._retry(task, decision)
        elif not isinstance(values, Failure):
            made = trace.values[: decision.variables]
            given = {variable.key: values.get(variable.name, old) for variable, old in made}
            self._tries[task.turn] += 1
            fuel = (
                decision.steps + 2 * self._longest + (_LONG_RUN if task.long_input else _SHORT_RUN)
            )
            self._follow(given, task, fuel, _MANY_READS if task.long_input else _FEW_READS)

    def _solve(self, task: Task, earlier: list[Decision], decision: Decision) -> Values | Failure:
        path, solver = self._path, self._solver
        conditions = [Condition(each.test, each.outcome) for each in earlier]
        current = {variable.name: value for variable, value in task.trace.values}
        goal = Condition(decision.test, not decision.outcome)
        # A count that only ever grows by one would take too long to reach the end of a buffer.
        tries = self._tries[task.turn]
        stride = 2 ** (tries // 2 % 12) if tries % 2 and decision.passing is None else 0
        steps = min(self._left, _QUERY * task.effort)
        before = solver.steps
        problem = Problem([goal], conditions, path.symbols.variables, path.symbols.tables)
        values = solver.solve(problem, current, stride, steps)
        if not isinstance(values, Failure) and decision.outcome == decision.passing:
            if preferred := _condition(decision.preferred):
                problem = Problem(
                    [goal, preferred], conditions, path.symbols.variables, path.symbols.tables
                )
                better = solver.solve(problem, current | values, 0, steps)
                values = values if isinstance(better, Failure) else better
        self.outcome.steps += solver.steps - before + 6 * (len(conditions) + len(current))
        return values

    def _retry(self, task: Task, decision: Decision) -> None:
        if task.effort < _GROWTH**2:
            turn = Turn(None, ("harder", task.effort), True)
            self._tasks.add(replace(task, turn=turn, effort=task.effort * _GROWTH))
        else:
            self.outcome.gaps.setdefault("a condition that the solver cannot decide", decision.site)

    def _follow(
        self, given: Mapping[Hashable, Any], task: Task | None, fuel: int, read_limit: int
    ) -> None:
        path, outcome = self._path, self.outcome
        fuel = min(fuel, max(self._left, _FIRST_RUN))
        path.prefix = task.prefix if task else Prefix()
        loaded = self._runner.machine.loaded_steps
        finished = self._runner.run(self.entry, self._visited, given, fuel, read_limit)
        length = fuel - path.fuel
        outcome.runs += 1
        outcome.steps += self._runner.machine.loaded_steps - loaded
        outcome.steps += length + _RUN_COST + 30 * (len(path.decisions) - path.prefix.decisions)
        outcome.gaps = path.gaps | outcome.gaps
        is_new = self._record_flaws() | self._record_coverage()
        if is_new:
            self._last_progress = outcome.steps
        if task and not self._went_as_planned(task):
            if not finished:
                self._tasks.add(task)
            elif not path.flaws:
                outcome.gaps.setdefault("a path that could not be repeated", path.site())
            return
        shared = task.index if task else 0
        trace = Trace(
            task.trace if task else None,
            shared,
            path.decisions[shared:],
            path.values,
            length,
            read_limit,
        )
        if finished and read_limit == _FEW_READS:
            self._longest = max(self._longest, min(length, _GROWTH * _FIRST_RUN))
        elif not finished:
            rank = length.bit_length()
            self._tasks.add(Task(trace, len(path.decisions), _RESUME, rank, resumes=True))
        self._branch_off(trace, path.prefix.decisions, is_new)

    def _went_as_planned(self, task: Task) -> bool:
        decisions = self._path.decisions
        if task.resumes:
            return len(decisions) >= task.index
        planned = task.trace.own[task.index - task.trace.shared]
        if len(decisions) <= task.index:
            return False
        taken = decisions[task.index]
        return taken.test is planned.test and taken.outcome != planned.outcome

    def _record_flaws(self) -> bool:
        is_new = False
        for flaw in self._path.flaws:
            if not flaw.stack or not flaw.stack[0]:
                self.outcome.gaps.setdefault("a flaw outside the program's own code", None)
                continue
            site = flaw.stack[0]
            caller = self._caller_behind(flaw)
            if caller and self._runner.machine.program.has_main:
                flaw = replace(flaw, certain=False)  # no run of the program has come here
            if flaw.weakness is Weakness.ASSERTION and not flaw.certain:
                # It most likely states what is known of something that we have to guess at.
                self.outcome.gaps.setdefault("an assertion that rests on a guess", site)
                continue
            is_new |= refute(self._ledger, self._explainer, self._runner.process, flaw, caller)
        return is_new

    def _caller_behind(self, flaw: Flaw) -> str:
        """The function whose caller would have to bring the flaw about, if it takes one."""
        machine, caller = self._runner.machine, self._runner.process.caller
        is_internal = (
            self.entry.symbol not in machine.program.entries
        )  # it has only its own callers
        if machine.program.has_main or flaw.needs_caller or is_internal:
            return caller
        # Global variables are as declared here, but a caller may have to set them up first.
        is_failed_call = flaw.weakness is Weakness.NULL and flaw.origin
        is_own_fault = is_failed_call or machine.memory.has_overrun_argument
        return caller if machine.has_used_globals and not is_own_fault else ""

    def _record_coverage(self) -> bool:
        before = self._covered
        self._covered = sum(each.count(1) for each in self._runner.machine.covered.values())
        return self._covered > before

    def _branch_off(self, trace: Trace, first: int, is_new: bool) -> None:
        decisions = self._path.decisions
        fresh = decisions[max(0, first - 1) :]
        turns = {Turn(each.site, each.reason, each.outcome) for each in fresh}
        is_new = is_new or not turns <= self._taken
        self._taken |= turns
        counts: Counter[Turn] = Counter()
        cut_short = self._where_input_was_ended() if trace.read_limit == _FEW_READS else None
        last = {(each.site, each.reason): each for each in fresh}
        for index, decision in enumerate(decisions[first:], first):
            if decision.reason is None and decision.outcome == decision.passing:
                continue
            turn = Turn(decision.site, decision.reason, not decision.outcome)
            rank = counts[turn]
            counts[turn] += 1
            if last[decision.site, decision.reason] is decision:
                rank = min(rank, 1)
            rank += 0 if is_new else 3
            if index == cut_short and (is_new or not self.outcome.runs % _MANY_READS_EVERY):
                self._tasks.add(Task(trace, index, _LONGER, rank, long_input=True))
            else:
                self._tasks.add(Task(trace, index, turn, rank))

    def _where_input_was_ended(self) -> int | None:
        """The decision by which the run's read limit ended its input."""
        start, decisions = self._path.inputs.limit_reached_at, self._path.decisions
        if start is None:
            return None
        nearby = range(start, min(start + 4, len(decisions)))
        return next((at for at in nearby if decisions[at].reason == END_OF_INPUT), start)

    def _note_what_is_left(self) -> None:
        outcome = self.outcome
        if not self._tasks:
            return
        outcome.gaps.setdefault(_UNEXPLORED, None)
        for _ in range(min(len(self._tasks), 200)):
            task = self._tasks.take()
            assert task
            site = task.turn.site
            if site and not isinstance(task.turn.reason, Weakness):
                turns = sum(each.site is site for each in task.trace.decisions(task.index))
                if turns:
                    outcome.cut_loops[site] = min(turns, outcome.cut_loops.get(site, turns))


def _condition(value: Any) -> Condition | None:
    """It was made in an earlier run, so its present bounds mean nothing."""
    if not isinstance(value, Term):
        return None
    return Condition(value.parts[0][1], False) if value.op == "sum" else Condition(value, True)
