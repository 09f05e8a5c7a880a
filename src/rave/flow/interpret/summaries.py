"""What a costly call did, to be repeated cheaply when it recurs with arguments of the same sort.

Its alerts need no repeating: summaries last for one module, whose findings they are part of.
"""

from collections.abc import Hashable
from dataclasses import replace

from rave.flow.facts import INERT, Mark
from rave.flow.interpret import functions
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.values.taint import Link, Taints
from rave.flow.values.values import (
    ANYTHING,
    Atom,
    Call,
    Class,
    Const,
    Entries,
    External,
    Function,
    Instance,
    Items,
    Object,
    Scope,
    Text,
    Value,
    held,
)
from rave.flow.visit import CallSummary
from rave.flow.web import guards, records

CHEAP = 25
"""A call that took no more fuel than this is run again, which is more exact."""
_VAGUE = frozenset({Mark.ALTERED, Mark.INDIRECT, Mark.FORM, Mark.PART, Mark.JOINED, Mark.EXPORTED})
_INCIDENTAL = (Label.UNTRACED, Label.STORED, Label.DECISION)
_EXACT_RUNS = 2
"""After this many costly runs of a function, only its input tells its arguments apart."""


def run_or_recall(m: Machine, function: Function, call: Call, given: Taints) -> Value:
    visit = m.visit
    runs = visit.costly_runs[function]
    if runs and (known := visit.calls.get(_signature(m, function, call, runs < _EXACT_RUNS))):
        visit.called.add(function)
        return _recalled(m, known, call, given)
    position, time, fuel = len(m.heap.journal), m.heap.time, visit.fuel
    checks, enforced, touches = m.heap.checks, m.frame.enforced, len(visit.touches)
    result = functions.run(m, function, call)
    if fuel - visit.fuel <= CHEAP:
        return result
    roots = {taint.root or taint for taint in given if taint.label is not Label.UNTRACED}
    shown = [
        *m.heap.checks,
        *(result.test.holds if result.test else ()),
        *(result.test.fails if result.test else ()),
    ]
    if runs < _EXACT_RUNS and any(t not in checks and (t.root or t) in roots for t in shown):
        visit.costly_runs[function] += 1
        return result  # what it shows of its arguments is about these alone
    arguments = {atom: n for n, value in enumerate(call.values()) for atom in value.atoms}
    writes = [
        (arguments[target], key, target.fields[key])
        for target, key, _ in m.heap.journal[position:]
        if target.born <= time and not isinstance(target, Scope) and target in arguments
    ]
    summary = CallSummary(
        result, given, writes, m.frame.enforced - enforced, visit.touches[touches:]
    )
    visit.costly_runs[function] += 1
    for is_exact in (True, False):
        visit.calls[_signature(m, function, call, is_exact)] = summary
    return result


def _signature(m: Machine, function: Function, call: Call, is_exact: bool) -> Hashable:
    """What can bear on what the function does with input."""

    def sort(value: Value) -> Hashable:
        known = [(taint, m.heap.facts(taint)) for taint in held(value)]
        taints = frozenset(
            (taint.label, facts, bool(taint.before)) if is_exact else (taint.label, facts - _VAGUE)
            for taint, facts in known
            if is_exact or (taint.label not in _INCIDENTAL and facts.isdisjoint(INERT))
        )
        return taints, frozenset(_kind(atom, is_exact) for atom in value.atoms)

    return function, is_exact, tuple(call.named), tuple(map(sort, call.values()))


def _kind(atom: object, is_exact: bool) -> Hashable:
    match atom:
        case Instance():
            return atom.of
        case Function():
            return atom.code
        case Class():
            return atom
        case Const() | Text() if is_exact:
            return atom
    return atom.name if isinstance(atom, External) and is_exact else None


def _recalled(m: Machine, summary: CallSummary, call: Call, given: Taints) -> Value:
    arguments = call.values()
    for position, key, value in summary.writes:
        for target in arguments[position].atoms:
            if isinstance(target, Object):
                m.heap.write(target, key, _with_these(m, value, summary, given))
    guards.enforce(m, summary.enforced)
    for touch in summary.touches if m.visit.view else ():
        records.note(m, replace(touch, guards=touch.guards | m.visit.guards))
    return _with_these(m, summary.result, summary, given)


def _with_these(m: Machine, value: Value, summary: CallSummary, given: Taints) -> Value:
    """With the paths of these arguments in place of the earlier ones."""
    earlier_roots = {taint.root or taint for taint in summary.given}
    inside = held(value)
    if not any(
        (taint.root or taint) in earlier_roots and taint.label is not Label.UNTRACED
        for taint in inside
    ):
        return Value(value.atoms, value.taints)
    taints = []
    for earlier in inside:
        is_passed = (earlier.root or earlier) in earlier_roots
        own = [taint for taint in given if taint.label is earlier.label] if is_passed else [earlier]
        for taint in own[:2]:
            facts = earlier.facts | m.heap.facts(taint) if len(own) == 1 else earlier.facts
            taints.append(step := taint.then(m.place, link=Link.FRESH, facts=facts))
            step.before = earlier.before
    atoms = (_emptied(m, atom) for atom in value.atoms)
    return Value(tuple(dict.fromkeys(atoms))).holding(taints)


def _emptied(m: Machine, atom: Atom) -> Atom:
    """What it held has the earlier paths, so it is held by the value as a whole instead."""
    if isinstance(atom, Instance) and not atom.shared:
        fields = {key: Value(_flat(each)) for key, each in atom.fields.items()}
        return Instance(m.heap.time, fields, of=atom.of)
    return ANYTHING if isinstance(atom, Items | Entries) else atom


def _flat(value: Value) -> tuple[Atom, ...]:
    return tuple(atom for atom in value.atoms if not held(Value((atom,)))) or (ANYTHING,)
