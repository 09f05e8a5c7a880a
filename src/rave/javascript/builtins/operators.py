"""Operators, and tests of a value's type."""

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from rave.flow import il
from rave.flow.data import comparisons, strings
from rave.flow.facts import BOUNDED, NO_FACTS, NUMBER, Facts, Harmless, Lacks, Mark, just
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.sinks import ledger, payloads
from rave.flow.tracking import pieces
from rave.flow.values import layout
from rave.flow.values.heap import showing
from rave.flow.values.taint import FRAGILE, Link
from rave.flow.values.values import (
    NONE,
    UNKNOWN,
    Bound,
    Const,
    Entries,
    Function,
    Instance,
    Items,
    Partial,
    Test,
    Value,
    const,
    held_by,
    is_text,
    join,
)
from rave.flow.web import guards

NOT_A_LIST = just(Harmless("coercion"))
SCALAR = NOT_A_LIST | {Harmless("nosql")}
"""What holds of input that is known to be neither a list nor an object."""
_FOLDED: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_MAX_NUMBER = 2**53
_OF_TYPE = {"string": SCALAR, "number": NUMBER, "boolean": NUMBER, "bigint": NUMBER}
_TYPES = {str: "string", bool: "boolean", int: "number", float: "number"}


def binary(m: Machine, sign: str, left: Value, right: Value) -> Value:
    """What is changed in place is a counter, perhaps in a callback, so it is never a constant."""
    given = held_by([left, right])
    if sign in ("+", "+="):
        if is_text(left) or is_text(right) or any(Mark.NUMBER not in t.facts for t in given):
            return text(m, [left, right])
    a, b = left.constant, right.constant
    if a and b and sign in _FOLDED and not given:
        with suppress(ArithmeticError, TypeError):
            if not isinstance(a.value, str) and not isinstance(b.value, str):
                if abs(result := _FOLDED[sign](a.value, b.value)) < _MAX_NUMBER:
                    return const(int(result) if result == int(result) else result)
    if sign == "-":  # the difference of two times measures something, and is no token
        given = tuple(taint for taint in given if Mark.DERIVED not in taint.facts)
    facts = NUMBER | (BOUNDED if sign[0] in "%&" else NO_FACTS)
    return UNKNOWN.holding(pieces.derived(m, given, facts=facts))


def text(m: Machine, parts: Sequence[Value]) -> Value:
    for part in parts:
        if part.taints and any(map(payloads.is_structured, part.atoms)):
            tested = (t for t in part.taints if Mark.TESTED_AS_TEXT in m.heap.facts(t))
            ledger.reach(m, "coercion", tested)
    return strings.build(m, parts)


def length(m: Machine, value: Value, link: Link = Link.PART) -> Value:
    if value.string is not None and not value.taints:
        return const(len(value.string))
    size = layout.length(value.only) if isinstance(value.only, Items) else None
    if size:  # an empty one may be filled by code that was not followed
        return const(size)
    kept = tuple(
        t for t in value.taints if t.label not in FRAGILE and t.label is not Label.SIGNATURE
    )
    return UNKNOWN.holding(pieces.derived(m, kept, link, NUMBER | BOUNDED))


def test(m: Machine, value: Value, holds: Facts, fails: Facts = NO_FACTS) -> Value:
    checks = Test(showing(value.taints, holds), showing(value.taints, fails))
    return comparisons.outcome(checks, guards.carried(value.taints))


def equals(m: Machine, left: Value, right: Value, is_strict: Value) -> Value:
    if right.string == "__proto__" and left.taints:
        return test(m, left, NO_FACTS, just(Lacks("__proto__")))
    kinds = {type(atom.value) for atom in (*left.atoms, *right.atoms) if isinstance(atom, Const)}
    if is_strict is const(False) and len(kinds - {type(None)}) > 1 and not left.taints:
        return UNKNOWN
    return comparisons.compare(m, il.Relation.IDENTICAL, left, right, False)


def has_type(m: Machine, value: Value, kind: Value, _: Value) -> Value:
    if kind.string == "undefined":
        return equals(m, value, NONE, const(True))
    if kind.string and not value.taints:
        answers = {_type_of(atom) for atom in value.atoms}
        if len(answers) == 1 and "" not in answers:
            return const(kind.string in answers)
    fails = SCALAR if kind.string == "object" else NO_FACTS
    return test(m, value, _OF_TYPE.get(kind.string or "", NO_FACTS), fails)


def _type_of(atom: object) -> str:
    if isinstance(atom, Const):
        return _TYPES.get(type(atom.value), "")
    if isinstance(atom, Function | Bound | Partial):
        return "function"
    return "object" if isinstance(atom, Entries | Items | Instance) else ""


def default(value: Value, fallback: Value) -> Value:
    present = tuple(atom for atom in value.atoms if atom != NONE.only)
    if not present:
        return fallback
    is_sure = len(present) == len(value.atoms) and all(map(_type_of, present))
    return value if is_sure else join(Value(present, value.taints), fallback)


def unless_null(value: Value) -> Value:
    """The left side of `??`, which is lowered like `||`. A false constant may be the result."""
    is_false = any(
        isinstance(a, Const) and a.value is not None and not a.value for a in value.atoms
    )
    return join(value, UNKNOWN) if is_false else value
