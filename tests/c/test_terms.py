"""Terms against Python's own integers, and Z3's reading of them against both."""

import math
import operator

from hypothesis import given
from hypothesis import strategies as st

from rave.c.machine import terms
from rave.c.machine.path import Path
from rave.c.search.problem import Condition, Problem
from rave.c.search.solver import Failure, Solver

OPERATIONS = [
    *(operator.add, operator.sub, operator.mul, operator.and_, operator.or_, operator.xor),
    *(operator.lt, operator.le, operator.eq, operator.ne, terms.minimum),
    lambda a, b: a >> (b & 7),
    lambda a, b: a << (b & 3),
    lambda a, b: terms.quotient(a, 2 * b + 1),
    lambda a, b: terms.remainder(a, 2 * b + 1),
    lambda a, b: terms.wrap(a - b, 3),
    lambda a, b: abs(a) & 15,
    lambda a, b: terms.choose(a < b, a, 3 - b),
    lambda a, b: terms.among(a, terms.byte_set(b"\0\1\5\xff")) + b,
    lambda a, b: terms.select(a & 3, [b, 7, -2, b + 1]),
]
X, Y = range(-6, 7), range(2, 10)
EXPRESSIONS = st.recursive(
    st.one_of(st.sampled_from("xy"), st.sampled_from("xy"), st.integers(-9, 9)),
    lambda inner: st.tuples(st.sampled_from(OPERATIONS), inner, inner),
    max_leaves=7,
)


def compute(expression, x, y):
    if isinstance(expression, tuple):
        operation, a, b = expression
        return operation(compute(a, x, y), compute(b, x, y))
    return {"x": x, "y": y}.get(expression, expression)


def start(x, y):
    path = Path()
    path.start({}, 10**9)
    return path, path.fresh("x", X[0], X[-1], x), path.fresh("y", Y[0], Y[-1], y)


@given(EXPRESSIONS, EXPRESSIONS, st.sampled_from(X), st.sampled_from(Y))
def test_a_term_is_right_for_all_input_that_takes_its_path(branch, expression, x0, y0):
    path, x, y = start(x0, y0)
    taken = bool(compute(branch, x, y))
    term = compute(expression, x, y)

    assert terms.concrete(term) == compute(expression, x0, y0)
    lo, hi = terms.bounds(term)
    for x1 in X:
        for y1 in Y:
            known = {x.name: x1, y.name: y1}
            follows = all(bool(terms.evaluate(d.test, known)) == d.outcome for d in path.decisions)
            assert follows == (bool(compute(branch, x1, y1)) == taken)
            if follows:
                assert lo <= terms.evaluate(term, known) == compute(expression, x1, y1) <= hi


@given(EXPRESSIONS, EXPRESSIONS, st.booleans())
def test_the_solver_agrees_with_trying_everything(first, second, guesses):
    path, x, y = start(0, 2)
    taken = [bool(compute(each, x, y)) for each in (first, second)]
    if len(path.decisions) < 2:
        return
    earlier, last = (Condition(each.test, each.outcome) for each in path.decisions)
    problem = Problem(
        [Condition(last.test, not last.outcome)],
        [earlier],
        path.symbols.variables,
        path.symbols.tables,
    )
    wanted = [taken[0], not taken[1]]
    solutions = [
        (a, b) for a in X for b in Y if [bool(compute(e, a, b)) for e in (first, second)] == wanted
    ]

    solver, current = Solver(math.inf), {x.name: 0, y.name: 2}
    if guesses or not problem.hard:
        answer = solver.solve(problem, current, 0, 10**7)
    else:
        answer = solver.ask_z3(problem, 10**7)

    if solutions:
        values = current | answer
        assert (values[x.name], values[y.name]) in solutions
    else:
        assert answer is Failure.IMPOSSIBLE


def test_a_byte_that_input_cannot_change_is_tested_as_a_number():
    _, x, _ = start(1, 2)
    assert type(terms.among(256 * x - 2, terms.byte_set([254]))) is int
