"""Find input for a path: by its domains, by guessing, or with Z3 under a limit on its work."""

import struct
import time
from enum import Enum, auto
from typing import Any

from rave.c.machine.reals import Real
from rave.c.machine.terms import Term, Variable
from rave.c.search import smt
from rave.c.search.guessing import Guesser, has_no_case, sweep
from rave.c.search.problem import Problem, Values

_STEPS_PER_RESOURCE = 4
_STEPS_PER_CALL = 40_000
_STEPS_PER_VALUE = 30
_REAL_CIRCUITS = {
    **dict.fromkeys(("real add", "real sub", "real truncate", "real of"), 700_000),
    "real mul": 4_000_000,
    "real div": 30_000_000,
}
_LONGEST_SECONDS = 10**6
_WALL_CLOCK_MARGIN = 4
"""Z3 has only a wall clock, which runs faster than CPU time on a busy machine."""


class Failure(Enum):
    IMPOSSIBLE = auto()
    UNDECIDED = auto()


class Solver:
    def __init__(self, deadline: float) -> None:
        """`deadline` is the hard stop, in this process's CPU time."""
        self._deadline = deadline
        self.steps = 0
        """Its work so far, in the units of the machine's fuel."""
        self.calls = 0
        self._context: Any = None
        self._definitions: dict[str, str] = {}
        self._answers: dict[str, tuple[int, Values | Failure]] = {}

    def solve(self, problem: Problem, current: Values, stride: int, steps: int) -> Values | Failure:
        """Values near `current`. One that has to move goes `stride` further, if it can."""
        self.steps += 300 + 40 * problem.size
        values = {}
        for name, domain in problem.domains.items():
            values[name] = value = current[name]
            if value not in domain:
                nearest = domain.nearest(value)
                if nearest is None:
                    return Failure.IMPOSSIBLE
                further = nearest + (stride if nearest > value else -stride)
                values[name] = nearest if domain.variable.allowed else domain.nearest(further)
        if not problem.hard:
            return values
        question = repr([(each.test.name, each.outcome) for each in problem.hard])
        question += "".join(map(_domain_text, problem.domains.values()))
        effort, answer = self._answers.get(question, (0, Failure.UNDECIDED))
        if answer is not Failure.UNDECIDED or effort >= steps:
            return answer
        guesser = Guesser(problem)
        guessed = None if effort else guesser.solve(values)
        self.steps += _STEPS_PER_VALUE * guesser.steps
        if guessed is not None:
            return guessed
        needed = _needed(problem)
        answer = Failure.UNDECIDED
        if any(isinstance(term, Real) or smt.is_opaque(term) for term in needed):
            answer = self._sweep(problem, values, steps // (_STEPS_PER_VALUE * len(needed)))
        if answer is Failure.UNDECIDED:
            answer = self.ask_z3(problem, steps)
        self._answers[question] = (steps, answer)
        return answer

    def _sweep(self, problem: Problem, values: Values, most: int) -> Values | Failure:
        """For real numbers, on which Z3 is slow, and functions, which it does not know."""
        is_impossible, evaluated = has_no_case(problem, most)
        self.steps += _STEPS_PER_VALUE * evaluated
        if is_impossible:
            return Failure.IMPOSSIBLE
        trials, is_exhaustive = sweep(problem, values, most)
        for trial in trials:
            broken, known = problem.broken(trial)
            self.steps += _STEPS_PER_VALUE * len(known)
            if not broken:
                return trial
        return Failure.IMPOSSIBLE if is_exhaustive else Failure.UNDECIDED

    def ask_z3(self, problem: Problem, steps: int) -> Values | Failure:
        needed = _needed(problem)
        # Z3's own limit does not count the building of circuits, so that is estimated here.
        circuits = sum(map(_circuit_cost, needed))
        if circuits > steps:
            return Failure.UNDECIDED
        rate = _STEPS_PER_RESOURCE * (8 if any(isinstance(term, Real) for term in needed) else 1)
        import z3  # only when it is needed: loading it takes longer than most checks

        if self._context is None:
            # One for each program, so that no answer depends on what was asked for another.
            self._context = z3.Context()
        text = [self._definition(term) for term in needed]
        text += map(_domain_text, problem.domains.values())
        text += (smt.holds(*condition) for condition in problem.hard)
        left = self._deadline - time.process_time()
        solver = z3.SimpleSolver(ctx=self._context)
        solver.set("rlimit", max(1000, steps // rate))
        solver.set("timeout", int(1000 * min(max(1, left) * _WALL_CLOCK_MARGIN, _LONGEST_SECONDS)))
        solver.from_string("".join(text))
        before = _resources(solver)
        result = solver.check()
        self.calls += 1
        self.steps += _STEPS_PER_CALL + circuits
        self.steps += rate * (_resources(solver) - before)
        if result != z3.sat:
            return Failure.IMPOSSIBLE if result == z3.unsat else Failure.UNDECIDED
        model = solver.model()
        values = {name: self._read(model, each.variable) for name, each in problem.domains.items()}
        return Failure.UNDECIDED if problem.broken(values)[0] else values

    def _definition(self, term: Term) -> str:
        if term.name not in self._definitions:
            self._definitions[term.name] = smt.definition(term)
        return self._definitions[term.name]

    def _read(self, model: Any, variable: Variable) -> Any:
        import z3

        if not isinstance(variable, Real):
            constant = z3.BitVec(variable.name, smt.width(variable), self._context)
            return model.eval(constant, model_completion=True).as_signed_long()
        value = model.eval(z3.FP(variable.name, z3.Float64(self._context)), model_completion=True)
        if value.isNaN():
            return float("nan")
        bits = z3.simplify(z3.fpToIEEEBV(value, self._context)).as_long()
        return struct.unpack(">d", bits.to_bytes(8))[0]


def _circuit_cost(term: Term) -> int:
    if term.op in _REAL_CIRCUITS:
        return _REAL_CIRCUITS[term.op]
    if isinstance(term, Real) or term.op.startswith("real"):
        return 30_000
    if term.op in ("mul", "quotient", "remainder"):
        return 60 * max(map(smt.width, (term, *term.args))) ** 2
    return 300 + 10 * smt.width(term) * len(term.args)


def _resources(solver: Any) -> int:
    """What its context has used so far."""
    statistics = solver.statistics()
    return int(dict(statistics[at] for at in range(len(statistics))).get("rlimit count", 0))


def _domain_text(domain: Any) -> str:
    variable = domain.variable
    if variable.allowed:
        return f"(assert {smt.among(variable.name, domain.members)})"
    holes = (
        smt.vector(hole, smt.width(variable))
        for hole in sorted(domain.holes)
        if domain.lo <= hole <= domain.hi
    )
    excluded = "".join(f"(assert (distinct {variable.name} {hole}))" for hole in holes)
    return smt.within(variable, domain.lo, domain.hi) + excluded


def _needed(problem: Problem) -> list[Term]:
    """Each after its arguments."""
    ordered: dict[str, Term] = {}

    def visit(term: Term) -> None:
        if term.name not in ordered:
            for arg in () if smt.is_opaque(term) else term.args:
                if isinstance(arg, Term):
                    visit(arg)
            ordered[term.name] = term

    for domain in problem.domains.values():
        visit(domain.variable)
    for condition in problem.hard:
        visit(condition.test)
    return list(ordered.values())
