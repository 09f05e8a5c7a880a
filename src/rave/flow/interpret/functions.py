"""Calls of the project's own functions: when to follow one, and how."""

from collections.abc import Hashable

from rave.flow import il
from rave.flow.data import comparisons, containers
from rave.flow.facts import Mark
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.summary import Medium
from rave.flow.tracking import pieces
from rave.flow.values.heap import both, common
from rave.flow.values.taint import Checks, Link, Taint, Taints, has
from rave.flow.values.values import (
    ANYTHING,
    NONE,
    UNKNOWN,
    Call,
    Const,
    Entries,
    External,
    Function,
    Instance,
    Items,
    Scope,
    Slot,
    Test,
    Text,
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

MAX_DEPTH = 100
_MAX_QUIET_DEPTH = 4
_MAX_RECURSION = 2
_RUNS_BEFORE_SUMMARY = 2
_ALWAYS_FOLLOWED = frozenset(
    {Label.REMOTE, Label.LOCAL, Label.UPLOAD, Label.PASSWORD, Label.RANDOM, Label.MEMBER}
)
_ONLY_BY_NAME = frozenset({Mark.NOT_SUBMITTED, Mark.DERIVED})


def invoke(m: Machine, function: Function, call: Call) -> Value:
    visit, taints = m.visit, held_by(call.values())
    carries_input = any(_is_worth_tracing(m, taint) for taint in taints)
    if not (carries_input or _is_worth_following(m, function, call)):
        return pieces.unknown(m, f"{function.name}()", taints)
    if visit.stack.count(function) >= _MAX_RECURSION:
        return Value(UNKNOWN.atoms, pieces.altered(m, taints))
    if len(visit.stack) >= MAX_DEPTH or visit.fuel <= 0:
        if carries_input:
            limit = "its fuel" if visit.fuel <= 0 else f"{MAX_DEPTH} calls"
            entry = visit.stack[0].name if visit.stack else "the top level"
            visit.leave_out(f"calls from {entry} beyond {limit}")
        return pieces.unknown(m, f"{function.name}()", taints)
    # What a closure has captured is not among its arguments.
    if function.scope.outer is not None or function not in visit.called:
        return run(m, function, call)
    return _run_or_recall(m, function, call, taints)


def _is_worth_tracing(m: Machine, taint: Taint) -> bool:
    if taint.label in _ALWAYS_FOLLOWED:
        is_vague = Mark.INDIRECT in taint.facts and not m.visit.view
        return taint.facts.isdisjoint(_ONLY_BY_NAME) and not is_vague
    is_record = taint.store is not None and taint.store.medium is Medium.DATABASE
    return bool(m.visit.view) and (taint.label is Label.IDENTITY or is_record)


def _is_worth_following(m: Machine, function: Function, call: Call) -> bool:
    """Of a call that is given no input."""
    visit = m.visit
    if visit.allowance > 0 and len(visit.stack) < _MAX_QUIET_DEPTH:
        return True
    if function.scope.outer is not None and (function.wraps or function.scope.module is m.module):
        return True
    if function.qualified in m.wanted or function is visit.view:
        return True
    if (cue := m.cues.get(function.code)) is None:
        cue = m.cues[function.code] = bool(m.library.cue.search(function.text))
    m.depend(function.scope.module.path, function.part)
    # One that was run in this visit and gave no input is not run again for its cue alone.
    if cue and (function not in visit.called or function in visit.providers):
        return True
    return any(
        type(atom) is Function or (type(atom) is External and atom.name == "web.request")
        for value in call.positional
        for atom in value.atoms
    )


def _run_or_recall(m: Machine, function: Function, call: Call, given: Taints) -> Value:
    """A call that has recurred with arguments of one sort, and changed nothing, is summarised."""
    visit, heap = m.visit, m.heap
    signature = _signature(m, function, call)
    if summary := visit.results.get(signature):
        return _from_summary(m, summary, given)
    position, time = len(heap.journal), heap.time
    before = heap.checks, visit.guards
    result = run(m, function, call)
    visit.repeats[signature] += 1
    if visit.repeats[signature] >= _RUNS_BEFORE_SUMMARY and not result.test:
        changed = any(
            target.born <= time and not isinstance(target, Scope)
            for target, _, _ in heap.journal[position:]
        )
        if not changed and (heap.checks, visit.guards) == before:
            visit.results[signature] = result
    return result


def _signature(m: Machine, function: Function, call: Call) -> Hashable:
    """All of the arguments that can bear on what the function does with input."""

    def sort(value: Value) -> Hashable:
        atoms = (
            atom
            if isinstance(atom, Const | Text | Function | Instance)
            else atom.name
            if isinstance(atom, External)
            else None
            for atom in value.atoms
        )
        taints = ((taint.label, m.heap.facts(taint), taint.store) for taint in held(value))
        return frozenset(atoms), frozenset(taints)

    return function, tuple(call.named), tuple(map(sort, call.values()))


def _from_summary(m: Machine, summary: Value, given: Taints) -> Value:
    """An earlier result for arguments of the same sort, with the paths of these."""
    taints = []
    for earlier in held(summary):
        for taint in [taint for taint in given if taint.label is earlier.label] or [earlier]:
            taints.append(step := taint.then(m.place, link=Link.FRESH, facts=earlier.facts))
            step.before = earlier.before
    atoms = (ANYTHING if isinstance(atom, Items | Entries) else atom for atom in summary.atoms)
    return Value(tuple(dict.fromkeys(atoms))).holding(taints)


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
    if any(taint.label is not Label.UNTRACED for taint in held(result)):
        visit.providers.add(function)
    return result


def returns_input(result: Value) -> bool:
    taints = held(result)
    return has(taints, Label.REMOTE) or has(taints, Label.LOCAL)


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
            bound[name] = value if value.atoms else pieces.unknown(m, name, ())
    return bound
