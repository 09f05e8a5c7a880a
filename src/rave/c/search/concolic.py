"""Run a test case with some of its bytes as variables, and solve for cases that go another way."""

from collections import Counter
from collections.abc import Callable, Iterator

from rave.c.checked.ledger import Ledger
from rave.c.checked.weaknesses import Weakness
from rave.c.libc.state.given import Spot
from rave.c.machine.decisions import Decision
from rave.c.machine.path import Path
from rave.c.machine.terms import Variable
from rave.c.search.problem import Condition, Problem
from rave.c.search.solver import Failure, Solver

_QUERY = 200_000
_MOST_TRIES = 3
_BROKEN_BY_A_FAULT = frozenset(
    {Weakness.READ, Weakness.WRITE, Weakness.INDEX_READ, Weakness.INDEX_WRITE}
    | {Weakness.DIVISION, Weakness.OVERFLOW, Weakness.UNDERFLOW, Weakness.WRAP_AROUND}
    | {Weakness.WRAP_BELOW, Weakness.SHIFT, Weakness.ARRAY_LENGTH, Weakness.STACK}
)
"""Only these are tried, since the fuzzer has to see that the new case fails."""
Changes = dict[Spot, int]


class Concolic:
    def __init__(
        self, path: Path, solver: Solver, ledger: Ledger, admits: Callable[[Decision], bool]
    ) -> None:
        """`admits` tells whether a branch or a check is worth turning the other way."""
        self._path, self._solver, self._ledger, self._admits = path, solver, ledger, admits
        self._tries: Counter[tuple[object, ...]] = Counter()

    def solutions(self, steps: int) -> Iterator[Changes]:
        """For the run that has just ended. The riskiest goals come first."""
        path, solver = self._path, self._solver
        decisions, until = path.decisions, solver.steps + steps
        conditions = [Condition(each.test, each.outcome) for each in decisions]
        current = {variable.name: value for variable, value in path.values}
        spots = {variable.name: spot for variable, _ in path.values if (spot := _spot(variable))}
        latest = {_goal(each): at for at, each in enumerate(decisions) if self._is_wanted(each)}
        for goal, at in sorted(latest.items(), key=lambda each: self._rank(decisions[each[1]])):
            if solver.steps > until:
                return
            self._tries[goal] += 1
            other_way = Condition(decisions[at].test, not decisions[at].outcome)
            symbols = path.symbols
            problem = Problem([other_way], conditions[:at], symbols.variables, symbols.tables)
            solver.steps += 12 * at
            values = solver.solve(problem, current, 0, _QUERY)
            if not isinstance(values, Failure):
                yield {spots[name]: value for name, value in values.items() if name in spots}

    def _is_wanted(self, decision: Decision) -> bool:
        if decision.site is None or self._tries[_goal(decision)] >= _MOST_TRIES:
            return False
        can_fail = decision.outcome == decision.passing and decision.reason in _BROKEN_BY_A_FAULT
        return (decision.passing is None or can_fail) and self._admits(decision)

    def _rank(self, decision: Decision) -> tuple[int, float]:
        risk = self._ledger.risk(decision.reason) if isinstance(decision.reason, Weakness) else 0.6
        return self._tries[_goal(decision)], -risk


def _spot(variable: Variable) -> Spot | None:
    key = variable.key[1] if isinstance(variable.key, tuple) else None
    return key if isinstance(key, Spot) else None


def _goal(decision: Decision) -> tuple[object, ...]:
    return decision.site, decision.reason, decision.outcome, decision.caller
