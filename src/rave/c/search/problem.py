"""A question for the solver: values for which some conditions have given outcomes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rave.c.machine import terms
from rave.c.machine.inputs import plainest
from rave.c.machine.narrowing import ByteTables
from rave.c.machine.reals import Real
from rave.c.machine.terms import Term, Variable

Values = dict[str, Any]
"""By the names of variables."""


class Condition(NamedTuple):
    test: Term
    outcome: bool


@dataclass
class Domain:
    """What the conditions on one variable alone leave of its values."""

    variable: Variable
    lo: Any
    hi: Any
    members: int
    """For a byte, the set that it is in."""
    holes: set[int] = field(default_factory=set)

    def __contains__(self, value: Any) -> bool:
        if self.variable.allowed:
            return -128 <= value < 128 and bool(self.members >> (value & 255) & 1)
        return value != value or (self.lo <= value <= self.hi and value not in self.holes)

    def nearest(self, wanted: Any) -> Any:
        """None if it is empty."""
        if self.variable.allowed:
            return wanted if wanted in self else plainest(self.members) if self.members else None
        start = min(max(wanted, self.lo), self.hi)
        for distance in range(len(self.holes) + 1):
            for value in (start + distance, start - distance):
                if value in self:
                    return value
        return None


def variables_of(mask: int, variables: Sequence[Variable]) -> Iterator[Variable]:
    """The newest first."""
    while mask:
        index = mask.bit_length() - 1
        yield variables[index]
        mask ^= 1 << index


class Problem:
    def __init__(
        self,
        goals: Sequence[Condition],
        earlier: Iterable[Condition],
        variables: Sequence[Variable],
        tables: ByteTables,
    ) -> None:
        """The `earlier` conditions hold already. Only those that bear on the goals count."""
        self.goals, self.variables, self._tables = goals, variables, tables
        self.mask = 0
        for goal in goals:
            self.mask |= goal.test.variables
        related, left = list(goals), list(earlier)
        while found := [each for each in left if each.test.variables & self.mask]:
            left = [each for each in left if not each.test.variables & self.mask]
            related += found
            for each in found:
                self.mask |= each.test.variables
        self.size = len(related)
        self.domains = {
            each.name: Domain(each, each.low, each.high, each.allowed)
            for each in variables_of(self.mask, variables)
        }
        self.hard: list[Condition] = []
        """Those that the domains do not express."""
        for condition in related:
            self._add(*condition)

    def _add(self, test: Term, outcome: bool) -> None:
        first = test.args[0] if test.args else test
        if test.op == ("and" if outcome else "or") and all(map(_is_truth_value, test.args)):
            for arg in test.args:
                atom, positive = _atom_of(arg)
                self._add(atom, outcome == positive)
        elif not test.variables & (test.variables - 1) and self._only(test).variable.allowed:
            truth = self._tables.truth(test)
            self._only(test).members &= truth if outcome else ~truth
        elif test is first:
            self._limit(self._only(test), int(outcome), int(outcome))
        elif (
            test.op in ("le", "eq") and isinstance(first, Variable) and not isinstance(first, Real)
        ):
            domain, bound = self.domains[first.name], test.args[1]
            if test.op == "le":
                self._limit(domain, *((domain.lo, bound) if outcome else (bound + 1, domain.hi)))
            elif outcome:
                self._limit(domain, bound, bound)
            else:
                domain.holes.add(bound)
        else:
            self.hard.append(Condition(test, outcome))

    def _only(self, test: Term) -> Domain:
        return self.domains[self.variables[test.variables.bit_length() - 1].name]

    @staticmethod
    def _limit(domain: Domain, lo: int, hi: int) -> None:
        domain.lo, domain.hi = max(domain.lo, lo), min(domain.hi, hi)

    def broken(self, values: Values) -> tuple[list[Condition], Values]:
        """The hard conditions that do not hold, and the values of all terms."""
        known = dict(values)
        return [c for c in self.hard if bool(terms.evaluate(c.test, known)) != c.outcome], known


def _is_truth_value(arg: Any) -> bool:
    return isinstance(arg, Term) and (arg.low, arg.high) == (0, 1) and _atom_of(arg)[0].op != "sum"


def _atom_of(truth: Term) -> tuple[Term, bool]:
    if truth.constant == 1 and len(truth.parts) == 1 and truth.parts[0][0] == -1:
        return truth.parts[0][1], False
    return truth, True
