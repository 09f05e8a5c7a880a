"""Comparisons and conditions: what they decide, and what they show of input on each path."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from rave.flow import names
from rave.flow.facts import BOUNDED, FIXED, Mark, just, without
from rave.flow.il import Relation
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.sinks import ledger
from rave.flow.summary import NO_TRAITS, Medium, Trait, Traits
from rave.flow.tracking import externals
from rave.flow.values import layout
from rave.flow.values.heap import both, common, showing
from rave.flow.values.taint import Checks, Link, Taints, has, having
from rave.flow.values.values import (
    ANYTHING,
    NONE,
    UNKNOWN,
    Const,
    External,
    Items,
    Object,
    Test,
    Text,
    Value,
    const,
    held,
    truth,
)
from rave.flow.web import guards, records

_DECIDE: dict[Relation, Callable[[Any, Any], object]] = {
    Relation.EQUAL: operator.eq,
    Relation.IDENTICAL: lambda a, b: a == b and type(a) is type(b),
    Relation.LESS: operator.lt,
    Relation.AT_MOST: operator.le,
    Relation.MEMBER: lambda a, b: a in b,
}
_PRESENT = just(Mark.PRESENT)
_NO_TEST = Test({}, {})


def shown(value: Value, outcome: bool) -> Checks:
    """What is known of input if the value is true, or if it is false."""
    if value.test:
        return value.test.holds if outcome else value.test.fails
    if not value.taints:
        return {}
    if outcome:
        return showing(_credentials(value), _PRESENT)
    # Input that is false is empty.
    return showing([taint for taint in value.taints if taint.label is not Label.UNTRACED], FIXED)


def _credentials(value: Value) -> Taints:
    sent = having(value.taints, Label.REMOTE)
    if not sent or has(value.taints, Label.IDENTITY):
        return sent
    return tuple(taint for taint in sent if any(map(names.SIGNATURE.search, taint.fields)))


def outcome(test: Test, traits: Traits = NO_TRAITS) -> Value:
    return Value((ANYTHING,), guards.decisions(traits) if traits else (), test)


def negation(m: Machine, value: Value) -> Value:
    if (decided := truth(value)) is not None:
        return const(not decided)
    return outcome(Test(shown(value, False), shown(value, True)), guards.of_condition(m, value))


def combined(values: Sequence[Value], *, conjunction: bool) -> Test:
    """Of `a and b`, or of `a or b`."""
    throughout: Checks = {}
    stops = []
    for value in values:
        if truth(value) is not conjunction:
            stops.append(both(throughout, shown(value, not conjunction)))
        throughout = both(throughout, shown(value, conjunction))
    stopped = common(stops) if stops else {}
    return Test(throughout, stopped) if conjunction else Test(stopped, throughout)


def quantified(each: Value, conjunction: bool) -> Test:
    """Of `all` or `any`, from the test of one element that stands for them all."""
    if not each.test:
        return _NO_TEST
    of_all, of_one = of_whole(shown(each, conjunction)), shown(each, not conjunction)
    return Test(of_all, of_one) if conjunction else Test(of_one, of_all)


def of_whole(checks: Checks) -> Checks:
    """What holds of every element holds of the string or the list."""
    for taint, facts in list(checks.items()):
        if taint.link is Link.ELEMENT and taint.parent:
            checks = both(checks, showing([taint.parent], facts))
    return checks


def compare(m: Machine, relation: Relation, left: Value, right: Value, negated: bool) -> Value:
    if (decided := _decide(relation, left, right)) is not None:
        return const(decided is not negated)
    if relation is not Relation.MEMBER and (condition := records.condition(m, left, right)):
        return condition
    if relation is Relation.MEMBER:
        result = _membership(m, left, right)
    elif not (left.taints or right.taints or left.test):
        return UNKNOWN
    elif relation in (Relation.EQUAL, Relation.IDENTICAL):
        result = _equality(m, left, right)
    else:
        result = _order(m, left, right)
    if negated and result.test:
        return Value(result.atoms, result.taints, Test(result.test.fails, result.test.holds))
    return result


def _decide(relation: Relation, left: Value, right: Value) -> bool | None:
    if right.atoms == NONE.atoms and relation is Relation.IDENTICAL and not left.taints:
        if all(isinstance(a, Object | Text) and not isinstance(a, External) for a in left.atoms):
            return False if left.atoms else None
    if left.taints or right.taints:
        return None
    options: list[Any] = [atom.value for atom in right.atoms if isinstance(atom, Const)]
    if relation is Relation.MEMBER and isinstance(items := right.only, Items):
        elements = None if items.shared else layout.listed(items)
        known = [each.constant.value for each in elements or () if each.constant]
        options = [known] if elements is not None and len(known) == len(elements) else []
    firsts = [atom.value for atom in left.atoms if isinstance(atom, Const)]
    if len(options) != len(right.atoms) or len(firsts) != len(left.atoms):
        return None
    try:
        answers = {bool(_DECIDE[relation](a, b)) for a in firsts for b in options}
    except (TypeError, ValueError):
        return None
    return answers.pop() if len(answers) == 1 else None


def _order(m: Machine, small: Value, large: Value) -> Value:
    if has((*small.taints, *large.taints), Label.DECLARED_SIZE):
        if small.atoms != const(0).atoms and large.atoms != const(0).atoms:
            m.visit.traits.add(Trait.CHECKS_SIZE)
    traits = guards.of_condition(m, small) | guards.of_condition(m, large)
    return outcome(Test(showing(small.taints, BOUNDED), showing(large.taints, BOUNDED)), traits)


def _equality(m: Machine, left: Value, right: Value) -> Value:
    holds: Checks = {}
    fails: Checks = {}
    traits = NO_TRAITS
    for one, other in ((left, right), (right, left)):
        traits |= _note(m, one, other)
        if one.test and (known := other.constant):
            return outcome(
                one.test if known.value else Test(one.test.fails, one.test.holds), traits
            )
        if not has(other.taints, Label.REMOTE):
            holds = both(holds, one.test.holds if one.test else showing(one.taints, FIXED))
        if other.constant and not other.constant.value:
            fails = shown(one, True)
        if has(one.taints, Label.SIGNATURE) and other.taints:
            ledger.misuse(m, "timing-comparison")
            guards.note_proof(m, other.taints, "optional-signature")
            holds, traits = both(holds, guards.SIGNATURE_HOLDS), traits | {Trait.SIGNED}
    return outcome(Test(holds, fails), traits)


def _membership(m: Machine, needle: Value, haystack: Value) -> Value:
    contents = Value(haystack.atoms, held(haystack))
    if needle.string is not None:
        return _has_constant(m, needle, haystack, contents)
    traits = _note(m, needle, contents) | _note(m, contents, needle)
    if haystack.test:
        return outcome(haystack.test, traits)
    if has(contents.taints, Label.REMOTE):
        return outcome(_NO_TEST, traits)
    listed = [each.string or "" for each in layout.exactly(haystack) or ()]
    test = Test(showing(needle.taints, FIXED), showing(needle.taints, without(listed)))
    return outcome(test, traits)


def _has_constant(m: Machine, needle: Value, haystack: Value, contents: Value) -> Value:
    traits = _note(m, contents, needle)
    holds: Checks = {}
    if any(isinstance(atom, External) and not atom.call for atom in haystack.atoms):
        entry = m.item(haystack, needle)  # asking for a key is reading it
        traits, holds = traits | guards.of_condition(m, entry), shown(entry, True)
    # Of a text that was split, `".." in parts` tests each part and so the whole.
    absent = without([needle.string or ""])
    split = [t.parent for t in contents.taints if t.parent and t not in haystack.taints]
    tested = [*haystack.taints, *(split if needle.string == ".." else ())]
    externals.note_checks(m, fails := showing(tested, absent))
    return outcome(Test(holds, fails), traits)


def _note(m: Machine, one: Value, other: Value) -> Traits:
    """What a comparison says about the route: whom it admits, and how it treats passwords."""
    if one.taints and other.atoms != NONE.atoms:
        if other.string not in ("", "."):
            externals.note_upload_checked(m, one.taints)
        if any(t.store and t.store.medium is Medium.DATABASE for t in other.taints):
            ledger.reach(m, "comparison", one.taints)
        if other.taints:
            records.note_compared(m, one.taints)
    return guards.of_comparison(m, one, other)
