"""The methods of lists, sets and dictionaries."""

from rave.flow.data import comparisons, containers
from rave.flow.facts import FIXED
from rave.flow.il import Collection
from rave.flow.interpret import subscripts
from rave.flow.machine import Machine
from rave.flow.sinks import ledger
from rave.flow.tracking import pieces
from rave.flow.values import layout
from rave.flow.values.heap import showing
from rave.flow.values.values import (
    NONE,
    NOTHING,
    UNKNOWN,
    Call,
    Entries,
    Items,
    Test,
    Value,
    const,
    held,
    held_by,
    join,
    of,
)


def of_items(m: Machine, items: Items, name: str, call: Call) -> Value:
    first = call.get(0)
    match name:
        case "append" | "add" | "put" | "put_nowait" if first:
            containers.append(m, items, m.heap.settled(first))
        case "extend" | "update" if first:
            containers.extend(m, items, first)
        case "insert" if first:
            _insert(m, items, first, call.get(1) or UNKNOWN)
        case "appendleft" if first:
            _insert(m, items, const(0), first)
        case "pop" | "popleft":
            return containers.remove_at(m, items, first or const(-1 if name == "pop" else 0))
        case "remove" | "discard" if first:
            _remove(m, items, first)
        case "clear":
            containers.replace_all(m, items, [])
        case "reverse" if (elements := layout.exactly(of(items))) is not None:
            containers.replace_all(m, items, elements[::-1])
        case "sort" | "reverse":
            containers.blur(m, items)
        case "copy" | "difference" | "intersection":
            return containers.copy(m, of(items), items.kind)
        case "issubset" if first and not held(first):
            return comparisons.outcome(
                Test(comparisons.of_whole(showing(held(of(items)), FIXED)), {})
            )
        case "index" | "count" | "issubset" | "issuperset" | "isdisjoint":
            return UNKNOWN
        case "send" | "__next__" | "__anext__" | "asend":
            return containers.anywhere(m, items).holding(held_by(call.values()))
        case _:
            return UNKNOWN.holding(held_by([of(items), *call.values()]))
    return NONE


def _insert(m: Machine, items: Items, index: Value, value: Value) -> None:
    elements, position = layout.exactly(of(items)), index.constant
    if elements is not None and position and isinstance(position.value, int) and not items.shared:
        containers.replace_all(
            m, items, [*elements[: position.value], value, *elements[position.value :]]
        )
    else:
        containers.put_item(m, items, UNKNOWN, value)


def _remove(m: Machine, items: Items, value: Value) -> None:
    def is_it(element: Value) -> bool:
        origins = [[taint.origin for taint in each.taints] for each in (element, value)]
        return element.atoms == value.atoms and origins[0] == origins[1]

    elements = layout.exactly(of(items)) or []
    position = next((n for n, element in enumerate(elements) if is_it(element)), None)
    containers.remove_at(m, items, UNKNOWN if position is None else const(position))


def of_entries(m: Machine, entries: Entries, name: str, call: Call) -> Value:
    key, default = call.get(0) or UNKNOWN, call.get(1, "default") or NONE
    match name:
        case "get" | "pop" | "setdefault":
            found = containers.entry_at(m, entries, key)
            if name == "pop":
                containers.remove_key(m, entries, key)
            elif name == "setdefault":
                containers.put_entry(m, entries, key, default, surely=False)
            result = join(found, default).holding(pieces.under_key(m, (), key.string))
            if (
                name == "get"
                and default is NONE
                and (known := subscripts.if_present(of(entries), key))
            ):
                return Value(result.atoms, result.taints, Test(known, {}))
            return result
        case "update":
            for other in filter(None, (call.get(0), call.more_named)):
                containers.update(m, entries, other)
                if entries.shared:
                    ledger.reach(m, "fields", other.taints)
            for word, value in call.named.items():
                containers.put_entry(m, entries, const(word), value)
        case "keys":
            return containers.copy(m, of(entries), Collection.LIST)
        case "values" | "items" | "popitem":
            view = _view(m, entries, with_keys=name != "values")
            return containers.element(m, view) if name == "popitem" else view
        case "copy":
            containers.update(m, duplicate := containers.new_entries(m), of(entries))
            return of(duplicate)
        case "clear":
            for field in list(entries.fields):
                m.heap.write(entries, field, NOTHING)
        case _:
            return UNKNOWN.holding(held_by([of(entries), *call.values()]))
    return NONE


def _view(m: Machine, entries: Entries, *, with_keys: bool) -> Value:
    def row(key: Value, value: Value) -> Value:
        return containers.new_items(m, [key, value], Collection.TUPLE) if with_keys else value

    if layout.is_closed(entries) and not entries.shared:
        return containers.new_items(m, [row(const(k), v) for k, v in layout.pairs(entries)])
    any_row = row(containers.keys(m, entries), containers.anywhere(m, entries))
    return containers.new_items(m, [], rest=any_row)
