"""Loops and comprehensions: unrolled if they are short and known, or else run to a fixed point."""

from collections.abc import Callable, Hashable, Sequence

from rave.flow import il
from rave.flow.data import comparisons, containers
from rave.flow.interpret import branches
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.tracking import pieces
from rave.flow.values import layout
from rave.flow.values.heap import Checkpoint
from rave.flow.values.taint import Checks, has
from rave.flow.values.values import ANYTHING, NOTHING, UNKNOWN, Const, Scope, Value, truth
from rave.flow.visit import Jumps, UnreachableError
from rave.flow.web import guards

MAX_UNROLLED = 12
MAX_PASSES = 8
_CARRIED = (Label.REMOTE, Label.LOCAL, Label.UPLOAD, Label.PASSWORD, Label.RANDOM, Label.MEMBER)
_MAX_NESTED_TURNS = 150
"""Of the loops around a statement together. Beyond it, each inner loop is run once."""


def run_for(m: Machine, node: il.ForEach) -> bool:
    iterable = m.evaluate(node.iterable)
    elements = layout.exactly(iterable)
    if elements is not None and may_unroll(m, len(elements)) and m.visit.fuel > 0:
        return _unrolled(m, node, elements)

    def enter() -> Value:
        m.line = node.line
        m.assign(node.target, containers.element(m, iterable))
        return UNKNOWN

    return _to_fixed_point(m, node, enter)


def run_while(m: Machine, node: il.While) -> bool:
    if truth(m.evaluate(node.test)) is False:
        return m.run(node.afterwards)
    return _to_fixed_point(m, node, lambda: m.evaluate(node.test))


def may_unroll(m: Machine, turns: int, most: int = MAX_UNROLLED) -> bool:
    return turns <= most and m.visit.turns * turns <= _MAX_NESTED_TURNS


def _turn(m: Machine, body: il.Block, breaks: Jumps, turns: int) -> bool:
    frame, continues = m.frame, Jumps(m.heap.checkpoint())
    outer = frame.breaks, frame.continues, m.visit.turns
    frame.breaks, frame.continues, m.visit.turns = breaks, continues, m.visit.turns * turns
    try:
        ends = m.run(body)
    finally:
        frame.breaks, frame.continues, m.visit.turns = outer
    if not continues.states:
        return ends
    if ends:
        branches.jump(m, continues)
    return m.heap.merge(continues.start, continues.states)


def _leave(m: Machine, node: il.Loop, breaks: Jumps, ends: bool) -> bool:
    if ends and m.run(node.afterwards):
        branches.jump(m, breaks)
    return m.heap.merge(breaks.start, breaks.states)


def _unrolled(m: Machine, node: il.ForEach, elements: Sequence[Value]) -> bool:
    breaks = Jumps(m.heap.checkpoint())
    for element in elements:
        m.assign(node.target, element)
        if not _turn(m, node.body, breaks, len(elements)):
            return _leave(m, node, breaks, False)
    return _leave(m, node, breaks, True)


def _to_fixed_point(m: Machine, node: il.Loop, enter: Callable[[], Value]) -> bool:
    heap = m.heap
    _forget_constants(m, node)
    breaks = Jumps(heap.checkpoint())
    seen: set[Hashable] = set()
    of_all: Checks = {}
    test = UNKNOWN
    for number in range(1, MAX_PASSES + 1):
        if number == MAX_PASSES:
            _widen(m, node)
        start = heap.checkpoint()
        states = [heap.capture(start)]
        test = enter()
        heap.assume(comparisons.shown(test, True))
        if _turn(m, node.body, breaks, 2):
            states.append(heap.capture(start))
            of_all = heap.checks
        heap.merge(start, states)
        reached = _input_since(m, breaks.start)
        if reached <= seen or m.visit.turns > _MAX_NESTED_TURNS:
            break
        seen |= reached
    else:
        m.visit.leave_out(
            f"more than {MAX_PASSES} turns of the loop on line {node.line} of {m.module.name}"
        )
    if isinstance(node, il.While):
        if truth(test) is True and isinstance(node.test, il.Constant):
            return _leave(m, node, breaks, False)
        heap.assume(comparisons.shown(m.evaluate(node.test), False))
    else:
        # A turn that ends has passed the checks in it, so every element has.
        whole = comparisons.of_whole(of_all)
        heap.assume({taint: facts for taint, facts in whole.items() if taint not in of_all})
    return _leave(m, node, breaks, True)


def _forget_constants(m: Machine, node: il.Loop) -> None:
    """A variable that the loop changes may come to hold any number or text."""
    scope = m.frame.scope
    for name in node.assigned:
        value = scope.fields.get(name, NOTHING)
        if ANYTHING not in value.atoms and any(isinstance(atom, Const) for atom in value.atoms):
            m.heap.write(scope, name, Value((*value.atoms, ANYTHING), value.taints))


def _widen(m: Machine, node: il.Loop) -> None:
    """Input in any variable that the loop changes may come to be in all of them."""
    scope = m.frame.scope
    changed = [name for name in node.assigned if name in scope.fields]
    carried = [t for name in changed for t in scope.fields[name].taints if t.label in _CARRIED]
    for name in changed:
        m.heap.write(scope, name, scope.fields[name].holding(pieces.altered(m, tuple(carried))))


def _input_since(m: Machine, start: Checkpoint) -> set[Hashable]:
    """Which sorts of input are now where the next turn can find them, and were not at the start."""
    earliest = {
        (target, key): old for target, key, old in reversed(m.heap.journal[start.position :])
    }
    return {
        (target, key, taint.label)
        for (target, key), old in earliest.items()
        if target.born < start.time and (old or type(target) is not Scope)
        for taint in target.fields[key].taints
        if not taint.store
        and taint.label in _CARRIED
        and not (old and has(old.taints, taint.label))
    }


def comprehend(m: Machine, clauses: Sequence[il.Clause], produce: Callable[[], None]) -> bool:
    """Call `produce` for each turn. True if it was called exactly once for each element."""
    frame, checks = m.frame, m.heap.checks
    outer = frame.scope
    frame.scope = Scope(m.heap.time, module=outer.module, outer=outer)
    try:
        return _comprehend(m, clauses, produce)
    finally:
        frame.scope, m.heap.checks = outer, checks


def _comprehend(m: Machine, clauses: Sequence[il.Clause], produce: Callable[[], None]) -> bool:
    if not clauses:
        produce()
        return True
    iterable, checks, turns = m.evaluate(clauses[0].iterable), m.heap.checks, m.visit.turns
    elements = layout.exactly(iterable)
    exact = elements is not None and may_unroll(m, len(elements), 3 * MAX_UNROLLED)
    taken = elements if elements is not None and exact else [containers.element(m, iterable)]
    for element in taken:
        m.heap.checks = checks
        m.visit.turns = turns * len(taken)
        m.assign(clauses[0].target, element)
        try:
            for condition in clauses[0].conditions:
                if truth(test := m.evaluate(condition)) is False:
                    break
                exact &= truth(test) is True
                m.visit.traits |= guards.of_condition(m, test)
                m.heap.assume(comparisons.shown(test, True))
            else:
                exact &= _comprehend(m, clauses[1:], produce)
        except UnreachableError:
            exact = False
    m.visit.turns = turns
    return exact
