"""Run one of the project's own functions."""

from collections.abc import Hashable

from rave.flow import il
from rave.flow.data import comparisons, containers
from rave.flow.facts import Lacks
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.tracking import pieces
from rave.flow.values.heap import both, common
from rave.flow.values.taint import Checks
from rave.flow.values.values import (
    NONE,
    UNKNOWN,
    Call,
    Function,
    Scope,
    Slot,
    Test,
    Value,
    held,
    held_by,
    join,
    join_all,
    of,
    truth,
)
from rave.flow.visit import Frame, Jumps, UnreachableError
from rave.flow.web import guards

_ESCAPED = Lacks("<")


def run(m: Machine, function: Function, call: Call) -> Value:
    """Raises `UnreachableError` if it never returns."""
    code, heap, visit = function.code, m.heap, m.visit
    m.depend(function.scope.module.path, function.part)
    visit.called.add(function)
    if code.is_abstract:
        return pieces.unknown(m, f"{function.name}()", held_by(call.values()))
    if function is visit.view:
        visit.outer_guards |= visit.guards
    elif visit.view:
        for decorator in function.applied:
            guards.enforce(m, guards.of_decorator(m, decorator))
    module, outer_guards = function.scope.module, visit.guards
    scope = Scope(heap.time, _bind(m, function, call), module=module, outer=function.scope)
    returns = Jumps(heap.checkpoint())
    frame = Frame(scope, function, receiver=call.get(0), returns=returns)
    caller, line, m.frame, m.line = m.frame, m.line, frame, code.line
    visit.stack.append(function)
    try:
        if m.run(code.body):
            if function is visit.view:
                guards.note_effect(m)
            returns.states.append(heap.capture(returns.start))
            returns.values.append(NONE)
    finally:
        visit.stack.pop()
        scope.finished = not scope.captured
        m.frame, m.line = caller, line
        visit.guards = outer_guards | frame.enforced
        caller.enforced |= frame.enforced
    ends = heap.merge(returns.start, returns.states)
    if frame.yields is not None:
        return containers.new_items(m, [], il.Collection.GENERATOR, join_all(frame.yields))
    if not ends:
        raise UnreachableError
    result = _result(returns)
    if frame.consulted:
        result = result.holding(guards.decisions(frame.consulted))
    if any(t.label is not Label.UNTRACED or _ESCAPED in t.facts for t in held(result)):
        visit.providers.add(function)
    return result


def _result(returns: Jumps) -> Value:
    """A helper that answers yes or no passes on what it has checked."""
    if len(returns.values) == 1:
        return returns.values[0]
    result = join_all(returns.values)
    exits = list(zip(returns.states, returns.values, strict=True))
    if all(state.checks is returns.start.checks and not value.test for state, value in exits):
        return result

    def given(outcome: bool) -> Checks:
        possible = [
            both(state.checks, comparisons.shown(value, outcome))
            for state, value in exits
            if truth(value) is not (not outcome)
        ]
        return common(possible) if possible else {}

    return Value(result.atoms, result.taints, Test(given(True), given(False)))


def accepts(function: Function, call: Call, bound: int) -> bool:
    """Whether the arguments fit, after `bound` of them that the call does not show."""
    if function.code.is_lenient:
        return True
    parameters, given = function.code.parameters, bound + len(call.positional)
    by_position = [each for each in parameters if each.passing is il.Passing.POSITION_OR_NAME]
    if given > len(by_position) and not function.takes(il.Passing.OTHER_POSITIONS):
        return False
    if not function.takes(il.Passing.OTHER_NAMES):
        if not call.named.keys() <= {each.name for each in parameters}:
            return False
    missing = [p for p in by_position[given:] if not p.default and p.name not in call.named]
    return not missing or bool(call.more_positional or call.more_named)


def _bind(m: Machine, function: Function, call: Call) -> dict[Hashable, Value]:
    named, position = dict(call.named), 0
    bound: dict[Hashable, Value] = {}
    for parameter in function.code.parameters:
        name, passing = parameter.name, parameter.passing
        if passing is il.Passing.OTHER_POSITIONS:
            extra = call.positional[position:]
            bound[name] = containers.new_items(m, extra, il.Collection.TUPLE, call.more_positional)
        elif passing is il.Passing.OTHER_NAMES:
            bound[name] = of(entries := containers.new_entries(m, named.items()))
            if call.more_named:
                rest = join(call.more_named, UNKNOWN)
                entries.fields[Slot.REST] = entries.fields[Slot.KEYS] = rest
        else:
            value, by_position = named.pop(name, None), passing is il.Passing.POSITION_OR_NAME
            if by_position and position < len(call.positional):
                value = call.positional[position]
            position += by_position
            if value is None:
                spread = (call.more_positional if by_position else None, call.more_named)
                value = join_all(filter(None, (function.defaults.get(name), *spread)))
            if value.taints:
                value = pieces.stepped(m, value, f"it is passed to `{function.name}`")
            if not value.atoms:
                value = NONE if function.code.is_lenient else pieces.unknown(m, name, ())
            bound[name] = value
    return bound
