"""The methods of arrays and sets, also on a value that is only taken for one."""

from rave.flow import il
from rave.flow.data import comparisons, containers, strings
from rave.flow.interpret import loops, propagation
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.summary import NO_TRAITS
from rave.flow.tracking import pieces
from rave.flow.values import layout
from rave.flow.values.taint import has
from rave.flow.values.values import (
    NONE,
    NOTHING,
    UNKNOWN,
    Call,
    Entries,
    External,
    Items,
    Test,
    Value,
    const,
    held_by,
    join,
    join_all,
    of,
    truth,
)
from rave.flow.web import guards
from rave.javascript.builtins import callbacks, objects

WITH_CALLBACK = frozenset(
    """forEach map flatMap filter find findLast findIndex some every reduce reduceRight sort
    toSorted""".split()
)
NAMES = frozenset("push unshift pop shift splice join flat reverse toReversed".split())
"""The others by which a value of unknown type is taken for an array."""


def iterable(m: Machine, value: Value) -> Value:
    """Of the objects, only a map can be iterated over."""
    if any(isinstance(atom, Entries) for atom in value.atoms):
        others = tuple(atom for atom in value.atoms if not isinstance(atom, Entries))
        maps = Value(tuple(atom for atom in value.atoms if atom not in others))
        return join(objects.listing(m, maps, "entries"), Value(others)).holding(value.taints)
    return value


def any_of(m: Machine, value: Value) -> Value:
    return containers.new_items(m, [], rest=value)


def call(m: Machine, array: Value, name: str, call: Call) -> Value:
    first = call.get(0) or UNKNOWN
    if name in WITH_CALLBACK and call.positional:
        return with_callback(m, array, name, call)
    match name:
        case "join":
            return strings.joined(m, call.get(0) or const(","), array)
        case "toString":
            return strings.joined(m, const(","), array)
        case "includes" | "has":
            return comparisons.compare(m, il.Relation.MEMBER, first, array, False)
        case "at":
            return m.item(array, first)
        case "concat":
            return _concatenated(m, array, call)
        case "slice":
            return _sliced(m, array, call)
        case "flat":
            return any_of(m, _flattened(m, containers.element(m, array)))
        case "entries":
            return any_of(m, containers.new_items(m, [UNKNOWN, containers.element(m, array)]))
        case "next":  # of a generator
            return of(containers.new_entries(m, [("value", containers.element(m, array))]))
        case "values" | "keys":
            return array
        case "indexOf" | "lastIndexOf":
            return UNKNOWN
    if isinstance(items := array.only, Items) and (changed := _change(m, items, name, call)):
        return changed.holding(pieces.derived(m, array.taints))
    if name in ("push", "unshift") and isinstance(array.only, External):
        propagation.put_into(m, array.only, join_all(call.values()))
    any_one = containers.element(m, array)
    return (
        any_one if name in ("pop", "shift") else any_of(m, any_one.holding(held_by(call.values())))
    )


def _change(m: Machine, items: Items, name: str, call: Call) -> Value | None:
    added, elements = list(map(m.heap.settled, call.positional)), layout.exactly(of(items))
    match name:
        case "push" | "add":
            for value in added:
                containers.append(m, items, value)
            if call.more_positional:
                containers.extend(m, items, any_of(m, call.more_positional))
            return of(items) if name == "add" else UNKNOWN
        case "pop" | "shift":
            return containers.remove_at(m, items, const(-1 if name == "pop" else 0))
        case "clear":
            containers.replace_all(m, items, [])
        case "unshift" if elements is not None and not call.more_positional:
            containers.replace_all(m, items, [*added, *elements])
        case "reverse" if elements is not None:
            containers.replace_all(m, items, elements[::-1])
        case "delete" if elements is not None and added:
            kept = (e for e in elements if (e.atoms, e.taints) != (added[0].atoms, added[0].taints))
            containers.replace_all(m, items, list(kept))
        case "unshift" | "reverse" | "sort" | "fill" | "splice" | "delete":
            new = call.values()[2:] if name == "splice" else call.values() * (name != "delete")
            containers.put_item(m, items, UNKNOWN, join_all(new))
        case _:
            return None
    return of(items)


def _flattened(m: Machine, value: Value) -> Value:
    lists = Value(tuple(atom for atom in value.atoms if isinstance(atom, Items)))
    others = Value(tuple(atom for atom in value.atoms if atom not in lists.atoms))
    inner = containers.element(m, lists) if lists.atoms else NOTHING
    return join(others, inner).holding(value.taints)


def _concatenated(m: Machine, array: Value, call: Call) -> Value:
    result = containers.copy(m, array, il.Collection.LIST)
    items = result.only
    assert isinstance(items, Items)
    for value in call.values():
        if isinstance(value.only, Items):
            containers.extend(m, items, value)
        else:
            containers.append(m, items, _flattened(m, value))
    return result


def _sliced(m: Machine, array: Value, call: Call) -> Value:
    bounds = [each.constant.value for each in call.positional[:2] if each.constant]
    if len(bounds) == len(call.values()) and all(type(each) is int for each in bounds):
        if (elements := layout.exactly(array)) is not None:
            return containers.new_items(m, elements[slice(*[*bounds, None, None][:2])])
    return any_of(m, containers.element(m, array))


def with_callback(m: Machine, array: Value, name: str, call: Call) -> Value:
    function = call.positional[0]
    if call.positional[1:] and not name.startswith("reduce"):
        function = objects.with_receiver(m, function, call.positional[1])
    exact = layout.exactly(array)
    exact = exact if exact and loops.may_unroll(m, len(exact)) else None
    elements, run = (
        exact or [containers.element(m, array)],
        callbacks.now if exact else callbacks.maybe,
    )
    if name.startswith("reduce"):
        total = call.get(1) or elements[0]
        for element in exact or elements * 2:
            total = join(NOTHING if exact else total, run(m, function, total, element, UNKNOWN))
        return total if exact and total.atoms else join(total, UNKNOWN)
    if name == "forEach" and not exact:
        return _for_each(m, function, elements[0], array)
    turns, m.visit.turns = m.visit.turns, m.visit.turns * len(elements)
    is_sort = name in ("sort", "toSorted")
    results = [
        NONE if is_sort else run(m, function, each, const(n) if exact else UNKNOWN, array)
        for n, each in enumerate(elements)
    ]
    m.visit.turns = turns
    results = [each if each.atoms else UNKNOWN for each in results]
    match name:
        case "map":
            return containers.new_items(m, results) if exact else any_of(m, results[0])
        case "flatMap":
            return any_of(m, _flattened(m, join_all(results)))
        case "some" | "every":
            return _quantified(m, results, name == "every", is_exact=bool(exact))
        case "filter" | "find" | "findLast" | "findIndex":
            return _chosen(m, array, name, list(zip(elements, results, strict=True)))
        case "sort" | "toSorted":
            return any_of(m, join_all(elements))
    return NONE


def _for_each(m: Machine, function: Value, element: Value, array: Value) -> Value:
    """Twice if the first turn has changed something, which the second may then find."""
    before = len(m.heap.journal)
    callbacks.maybe(m, function, element, UNKNOWN, array)
    changed = (target.fields[key] for target, key, _ in m.heap.journal[before:])
    if any(has(each.taints, Label.PROTOTYPE) for each in changed):
        callbacks.maybe(m, function, element, UNKNOWN, array)
    return NONE


def _quantified(m: Machine, results: list[Value], conjunction: bool, *, is_exact: bool) -> Value:
    traits = NO_TRAITS.union(*(guards.of_condition(m, each) for each in results))
    if is_exact:
        return comparisons.outcome(comparisons.combined(results, conjunction=conjunction), traits)
    return comparisons.outcome(comparisons.quantified(results[0], conjunction), traits)


def _chosen(m: Machine, array: Value, name: str, tried: list[tuple[Value, Value]]) -> Value:
    kept, checks = NOTHING, m.heap.checks
    for element, result in tried:
        if truth(result) is not False:
            m.heap.assume(comparisons.shown(result, True))
            kept, m.heap.checks = join(kept, m.heap.settled(element)), checks
    found = _quantified(m, [result for _, result in tried], False, is_exact=True)
    if name == "filter":
        m.visit.traits |= guards.carried(found.taints)
        return any_of(m, kept)
    if name == "findIndex":
        return UNKNOWN.holding(found.taints)
    test = Test(found.test.holds, {}) if found.test else None
    return Value(join(kept, UNKNOWN).atoms, kept.taints, test).holding(found.taints)
