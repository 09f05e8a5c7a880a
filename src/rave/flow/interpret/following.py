"""Which calls of the project's own functions are worth following, and how far."""

from rave.flow.facts import Mark
from rave.flow.interpret import functions, summaries
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.summary import Medium
from rave.flow.tracking import pieces
from rave.flow.values.taint import Taints
from rave.flow.values.values import UNKNOWN, Call, External, Function, Value, held_by

MAX_DEPTH = 100
_FAINT_DEPTH = 4
"""For a call that is given no input, or only what may have something to do with input."""
_MAX_RECURSION = 2
_LINES_FOR_ONE_STEP = 2
_SHARE, _SMALLEST_SHARE = 0.7, 40
"""A call may spend this much of the fuel that is left, so that later calls get their turn."""
_SHARING_DEPTH = 6
"""Deeper calls take from their caller's share, which would otherwise dwindle to nothing."""
_INPUT = frozenset({Label.REMOTE, Label.UPLOAD, Label.MEMBER})
_FAINT = frozenset({Label.LOCAL, Label.PASSWORD, Label.RANDOM})
_OF_SERVERS = ("web.request", "web.router", "web.socket", "web.context")
_ONLY_BY_NAME = frozenset({Mark.NOT_SUBMITTED, Mark.DERIVED})


def invoke(m: Machine, function: Function, call: Call) -> Value:
    visit, taints = m.visit, held_by(call.values())
    if function is visit.view or function.wraps:
        if visit.stack.count(function) < _MAX_RECURSION:
            return functions.run(m, function, call)
    is_given_input = bool(taints) and _has_input(taints)
    if not (is_given_input or _is_worth_following(m, function, call, taints)):
        return _unfollowed(m, function, taints)
    if visit.stack.count(function) >= _MAX_RECURSION:
        return Value(UNKNOWN.atoms, pieces.altered(m, taints))
    floor, is_too_deep = visit.floor, len(visit.stack) >= MAX_DEPTH
    if is_too_deep or visit.fuel <= floor:
        if is_given_input:
            limit = f"{MAX_DEPTH} calls" if is_too_deep else "the limit of work"
            entry = visit.stack[0].innermost.name if visit.stack else "the top level"
            visit.leave_out(f"calls from {entry} beyond {limit}")
        return _unfollowed(m, function, taints)
    if visit.depth < _SHARING_DEPTH:
        visit.floor = max(0, visit.fuel - max(int((visit.fuel - floor) * _SHARE), _SMALLEST_SHARE))
    visit.depth += 1
    try:
        if function.scope.outer is not None:  # what it has captured is not among its arguments
            return functions.run(m, function, call)
        return summaries.run_or_recall(m, function, call, taints)
    finally:
        visit.floor, visit.depth = floor, visit.depth - 1


def _unfollowed(m: Machine, function: Function, taints: Taints) -> Value:
    m.visit.skipped.add(function.name)
    return pieces.unknown(m, f"{function.name}()", taints)


def _has_input(taints: Taints) -> bool:
    return any(taint.label in _INPUT and Mark.ALTERED not in taint.facts for taint in taints)


def _has_traces_of_input(m: Machine, taints: Taints) -> bool:
    for taint in taints:
        if taint.label in _INPUT or (
            taint.label in _FAINT and taint.facts.isdisjoint(_ONLY_BY_NAME)
        ):
            return Mark.INDIRECT not in taint.facts or m.visit.view is not None
        is_record = taint.store is not None and taint.store.medium is Medium.DATABASE
        if m.visit.view and (is_record or taint.label is Label.IDENTITY):
            return True
    return False


def _is_affordable(m: Machine, function: Function) -> bool:
    """Out of a route, a long function would spend the allowance many times over."""
    lines = function.code.last_line - function.code.body[0].line if function.code.body else 0
    return m.visit.allowance > (0 if m.visit.view else lines // _LINES_FOR_ONE_STEP)


def _is_worth_following(m: Machine, function: Function, call: Call, taints: Taints) -> bool:
    visit = m.visit
    if function.qualified in m.wanted:
        return True
    is_inline = function.scope.outer is not None or not function.code.name
    if is_inline and function.scope.module is m.module:
        return True
    if visit.depth >= _FAINT_DEPTH:
        return False
    if _is_affordable(m, function) or _has_traces_of_input(m, taints):
        return True
    if (cue := m.cues.get(function.code)) is None:
        cue = m.cues[function.code] = bool(m.library.cue.search(function.text))
    m.depend(function.scope.module.path, function.part)
    # One that was run in this visit and gave no input is not run again for its cue alone.
    if cue and (function not in visit.called or function in visit.providers):
        return True
    return any(
        type(atom) is Function or (type(atom) is External and atom.name in _OF_SERVERS)
        for value in call.positional
        for atom in value.atoms
    )
