"""Paths that part and meet again."""

from collections.abc import Callable

from rave.flow import il
from rave.flow.data import comparisons
from rave.flow.interpret import variables
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.summary import NO_TRAITS
from rave.flow.tracking import pieces
from rave.flow.values.heap import State
from rave.flow.values.taint import Taint
from rave.flow.values.values import NOTHING, UNKNOWN, Value, held, join_all, truth
from rave.flow.visit import Jumps, UnreachableError
from rave.flow.web import guards

Arm = Callable[[], bool]
"""Says whether it reaches its end."""
_MAX_POINTS_OF_FAILURE = 6


def fork(m: Machine, test: Value, if_true: Arm, if_false: Arm) -> bool:
    """False if neither arm reaches its end."""
    heap, visit, frame = m.heap, m.visit, m.frame
    if (decided := truth(test)) is not None:
        heap.assume(comparisons.shown(test, decided))
        return if_true() if decided else if_false()
    asked = guards.of_condition(m, test)
    before, deciding, exits = visit.guards, frame.deciding, frame.exits
    start, passed = heap.checkpoint(), NO_TRAITS
    states: list[State] = []
    for outcome, arm in ((True, if_true), (False, if_false)):
        heap.undo(start)
        heap.assume(comparisons.shown(test, outcome))
        visit.guards, frame.deciding = before | asked, deciding | asked
        try:
            ends = arm()
        except UnreachableError:
            ends = False
        if ends:
            passed |= visit.guards
            states.append(heap.capture(start))
    # A test guards what follows only if some path did not get there.
    if len(states) < 2 or frame.exits != exits:
        frame.consulted |= asked
    else:
        passed -= asked - frame.enforced
    visit.guards, frame.deciding = before | passed, deciding
    return heap.merge(start, states)


def run_if(m: Machine, node: il.If) -> bool:
    test = m.evaluate(node.test)
    return fork(m, test, lambda: m.run(node.body), lambda: m.run(node.otherwise))


def jump(m: Machine, target: Jumps | None, value: Value = NOTHING) -> bool:
    m.frame.exits += 1
    if target:
        target.states.append(m.heap.capture(target.start))
        target.values.append(m.heap.settled(value))
    return False


def run_try(m: Machine, node: il.Try) -> bool:
    heap = m.heap
    raised = Jumps(start := heap.checkpoint())
    raised.states.append(heap.capture(start))
    m.visit.handlers.append(raised)
    try:
        ends = True
        stride = 1 + len(node.body) // _MAX_POINTS_OF_FAILURE
        for number, statement in enumerate(node.body):  # any of them may fail
            if number and (number % stride == 0 or statement is node.body[-1]):
                raised.states.append(heap.capture(start))
            if not (ends := m.run([statement])):
                break
    finally:
        m.visit.handlers.pop()
    states = [heap.capture(start)] if ends and m.run(node.on_success) else []
    passed = m.visit.guards
    for handler in node.handlers:
        heap.merge(start, raised.states)
        m.line = handler.line
        if handler.variable:
            variables.write(m, handler.variable, _exception(m, handler, raised))
        if m.run(handler.body):
            states.append(heap.capture(start))
        m.visit.guards = passed
    if not node.handlers and m.visit.handlers:
        m.visit.handlers[-1].values += raised.values
    if node.finally_ and not states:
        heap.merge(start, raised.states)
        m.run(node.finally_)
    return heap.merge(start, states) and m.run(node.finally_)


def _exception(m: Machine, handler: il.Handler, raised: Jumps) -> Value:
    taints = [*held(join_all(raised.values)), pieces.untraced(m, handler.variable)]
    if handler.catches_all:
        taints.append(Taint(Label.ERROR, m.place, "any error is caught"))
    return UNKNOWN.holding(taints)
