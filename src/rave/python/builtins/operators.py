"""Arithmetic, concatenation and the other binary operators."""

import operator
import string
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rave.flow.data import containers, strings
from rave.flow.facts import BOUNDED, NO_FACTS, NUMBER, Mark
from rave.flow.il import Collection
from rave.flow.interpret import library_calls, propagation
from rave.flow.machine import Machine
from rave.flow.sinks import ledger
from rave.flow.tracking import externals, pieces
from rave.flow.values import layout
from rave.flow.values.values import (
    SOME_TEXT,
    UNKNOWN,
    Call,
    Entries,
    External,
    Instance,
    Items,
    Value,
    const,
    held,
    held_by,
    is_text,
    of,
)
from rave.python.builtins import formatting

_OPERATORS: dict[str, Callable[[Any, Any], object]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "@": operator.matmul,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
_ALPHABETS = {
    f"string.{name}": const(getattr(string, name))
    for name in ("ascii_letters", "ascii_lowercase", "ascii_uppercase", "digits")
}
_MAX_NUMBER = 2**64
_MAX_EXPONENT = 64


def binary(m: Machine, sign: str, left: Value, right: Value) -> Value:
    first = left.only
    if sign.endswith("="):
        if _changed_in_place(m, sign, left, right):
            return left
        sign = sign[:-1]
    if sign == "+":
        left, right = _spelled_out(left), _spelled_out(right)
    if folded := _fold(sign, left, right):
        return folded
    method = f"__{_OPERATORS[sign].__name__.strip('_')}__"
    if isinstance(first, Instance) and first.of.defines(method):
        return m.call_special(left, method, right)
    if isinstance(first, External) and first.call:
        if (own := externals.member(m, first, method)).known.sanitisers:
            return library_calls.call(m, own, left, Call(m.place, [right]))
    if isinstance(first, Entries) and sign == "|":
        merged = containers.new_entries(m)
        containers.update(m, merged, left)
        containers.update(m, merged, right)
        return of(merged)
    if any(isinstance(atom, Items) for atom in left.atoms):
        return _of_items(m, sign, left, right)
    return _of_text(m, sign, left, right) or _of_numbers(m, sign, left, right)


def _changed_in_place(m: Machine, sign: str, left: Value, right: Value) -> bool:
    if isinstance(items := left.only, Items) and items.kind is Collection.LIST and sign == "+=":
        containers.extend(m, items, right)
        return True
    if isinstance(entries := left.only, Entries):
        containers.update(m, entries, right)
    return isinstance(entries, Entries)


def _of_text(m: Machine, sign: str, left: Value, right: Value) -> Value | None:
    has_text = is_text(left) or is_text(right)
    if sign == "%" and (is_text(left) or not (left.constant or right.constant)):
        return formatting.percent(m, left, right)
    if sign == "+" and (has_text or not (left.constant or right.constant)):
        if has_text or any(Mark.NUMBER not in taint.facts for taint in held_by([left, right])):
            return strings.build(m, [left, right])
    if sign == "*" and has_text:
        text, count = (left, right) if left.constant or not is_text(right) else (right, left)
        ledger.reach(m, "size", [t for t in held_by([left, right]) if Mark.NUMBER in t.facts])
        return Value(
            SOME_TEXT.atoms,
            pieces.derived(m, text.taints if text.constant else held_by([text, count])),
        )
    is_path = is_text(right) or any(isinstance(a, External) for a in left.atoms + right.atoms)
    if sign == "/" and is_path and not (right.constant and right.string is None):
        path = externals.new(m, "pathlib.Path()")
        path.call = Call(m.place, [right])
        taints = (*propagation.joined(m, held(left), NO_FACTS), *propagation.joined(m, held(right)))
        return Value((path,)).holding(taints)
    return None


def _of_numbers(m: Machine, sign: str, left: Value, right: Value) -> Value:
    if sign in ("**", "<<"):
        ledger.reach(m, "exponent", right.taints)
    facts = BOUNDED if sign in ("%", "&") else NO_FACTS
    is_number = sign in ("//", "**", ">>") or (
        sign in ("+", "-", "/") and (left.constant or right.constant)
    )
    given = held_by([left, right])
    if sign == "-":  # the difference of two times measures something, and is no token
        given = tuple(taint for taint in given if Mark.DERIVED not in taint.facts)
    taints = pieces.derived(m, given, facts=facts | NUMBER if is_number else facts)
    return Value(UNKNOWN.atoms, taints)


def sliced(m: Machine, value: Value, bounds: list[Value]) -> Value:
    plain = [bound.constant.value for bound in bounds if bound.constant]
    if len(plain) == len(bounds) and not value.taints:
        with suppress(TypeError, ValueError):
            if value.constant:
                return const(value.constant.value[slice(*plain)])
            if (elements := layout.exactly(value)) is not None:
                return containers.new_items(m, elements[slice(*plain)])
    if any(isinstance(atom, Items) for atom in value.atoms):
        return containers.new_items(m, [], rest=containers.element(m, value))
    atoms = tuple(atom for atom in value.atoms if isinstance(atom, External)) or SOME_TEXT.atoms
    return Value(atoms, pieces.derived(m, pieces.content(m, value)))


def _spelled_out(value: Value) -> Value:
    only = value.atoms[0] if len(value.atoms) == 1 else None
    return _ALPHABETS.get(only.name, value) if isinstance(only, External) else value


def _fold(sign: str, left: Value, right: Value) -> Value | None:
    a, b = left.constant, right.constant
    if not a or not b or left.taints or right.taints:
        return None
    if isinstance(a.value, str | bytes) and sign == "*" and isinstance(b.value, int):
        return (
            const(a.value * b.value)
            if 0 <= len(a.value) * b.value <= strings.MAX_TEXT and b.value < _MAX_NUMBER >> 2
            else None
        )
    if not all(
        isinstance(each, int | float) and abs(each) < _MAX_NUMBER for each in (a.value, b.value)
    ):
        return None
    if sign in ("**", "<<") and abs(b.value) > _MAX_EXPONENT:
        return None
    try:
        return const(_OPERATORS[sign](a.value, b.value))
    except (ArithmeticError, TypeError, ValueError):
        return None


def _of_items(m: Machine, sign: str, left: Value, right: Value) -> Value:
    result = containers.copy(m, left, Collection.LIST)
    items = result.atoms[0]
    assert isinstance(items, Items)
    if sign == "+":
        containers.extend(m, items, right)
    elif sign in ("|", "^"):
        containers.blur(m, items, containers.element(m, right))
    else:
        containers.blur(m, items)
        if sign == "*":
            ledger.reach(m, "size", right.taints)
    return result
