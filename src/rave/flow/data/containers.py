"""Lists, tuples, sets and dictionaries, with constant indices and keys kept apart."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from rave.flow.il import Collection
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.summary import Action
from rave.flow.tracking import pieces, stores
from rave.flow.values.contexts import HOLE
from rave.flow.values.layout import (
    MAX_EXACT,
    exactly,
    is_closed,
    length,
    listed,
    pairs,
    unnamed,
)
from rave.flow.values.taint import Link, having
from rave.flow.values.values import (
    NOTHING,
    SOME_TEXT,
    UNKNOWN,
    Atom,
    Const,
    Entries,
    External,
    Instance,
    Items,
    Slot,
    Text,
    Value,
    const,
    held,
    join,
    join_all,
    of,
    texts,
)
from rave.flow.web import records


def new_items(
    m: Machine,
    values: Sequence[Value],
    kind: Collection = Collection.LIST,
    rest: Value | None = None,
) -> Value:
    """With `rest`, any number of those follow."""
    items = Items(m.heap.time, dict(enumerate(values[:MAX_EXACT])), kind=kind)
    if rest is None and len(values) <= MAX_EXACT:
        items.fields[Slot.LENGTH] = const(len(values))
    else:
        items.fields[Slot.REST] = join_all([*values[MAX_EXACT:], rest or NOTHING])
        items.fields[Slot.LENGTH] = UNKNOWN
    return of(items)


def new_entries(m: Machine, pairs: Iterable[tuple[Hashable, Value]] = ()) -> Entries:
    return Entries(m.heap.time, dict(pairs))


def anywhere(m: Machine, holder: Items | Entries) -> Value:
    """Any of its elements, or of its values."""
    skipped = (Slot.LENGTH, Slot.KEYS, Slot.PROTOTYPE)
    value = join_all(inner for key, inner in holder.fields.items() if key not in skipped)
    return stores.as_shared(m, holder.shared, value) if holder.shared else value


def keys(m: Machine, entries: Entries) -> Value:
    known = join_all(const(key) for key, _ in pairs(entries))
    value = join(known, entries.fields.get(Slot.KEYS, NOTHING))
    if entries.shared and not value.atoms:
        return UNKNOWN.holding([pieces.untraced(m, entries.shared.name)])
    return join(value, UNKNOWN) if entries.shared else value


def element(m: Machine, value: Value) -> Value:
    """Any one of the things that iterating over it gives."""
    result = join_all(_element_of(m, atom, value) for atom in value.atoms)
    result = result if result.atoms else UNKNOWN
    return result.holding(pieces.derived(m, value.taints, Link.ELEMENT)) if value.taints else result


def _element_of(m: Machine, atom: Atom, value: Value) -> Value:
    match atom:
        case Items():
            return anywhere(m, atom)
        case Entries():
            return keys(m, atom)
        case Text() | Const(str()):
            return SOME_TEXT
        case External():
            inside = held(atom.fields.get(Slot.REST, NOTHING)) or (
                () if value.taints else pieces.content(m, of(atom))
            )
            return of(atom).holding(inside)
        case Instance():
            for name in (*m.special.next_element, *m.special.iterator):
                if atom.of.defines(name):
                    given = m.call_special(of(atom), name)
                    others = tuple(a for a in given.atoms if not isinstance(a, Instance))
                    is_next = name in m.special.next_element
                    return given if is_next else element(m, Value(others, given.taints))
            return UNKNOWN.holding(held(value))
    return UNKNOWN


def item_at(m: Machine, items: Items, index: Value) -> Value:
    position, size = index.constant, length(items)
    if not position or not isinstance(position.value, int) or items.shared:
        return anywhere(m, items)
    at = position.value + size if position.value < 0 and size is not None else position.value
    if at not in items.fields:
        return anywhere(m, items)
    if size is not None or items.kind is Collection.TUPLE:
        return items.fields[at]
    return join(items.fields[at], items.fields.get(Slot.REST, NOTHING))


def entry_at(m: Machine, entries: Entries, key: Value) -> Value:
    if entries.shared:
        records.touch_memory(m, entries.shared, key, Action.READ)
    if not (known := key.constant):
        entries = _with_fitting_keys(entries, key)
        # What is kept under the user's own credential says who they are.
        return anywhere(m, entries).holding(having(key.taints, Label.IDENTITY))
    rest = entries.fields.get(Slot.REST, NOTHING)
    unlisted = entries.fields.get(Slot.UNLISTED, NOTHING)
    if unlisted.taints and known.value not in entries.fields:
        return Value(unlisted.atoms, pieces.under_key(m, unlisted.taints, known.value))
    value = join(entries.fields.get(known.value, NOTHING), rest)
    return stores.as_shared(m, entries.shared, value) if entries.shared else value


def _with_fitting_keys(entries: Entries, key: Value) -> Entries:
    starts = tuple(text.partition(HOLE)[0] for text in texts(key))
    if not all(starts):
        return entries
    kept = {k: v for k, v in entries.fields.items() if type(k) is not str or k.startswith(starts)}
    return replace(entries, fields=kept)


def put_entry(
    m: Machine, entries: Entries, key: Value, value: Value, *, surely: bool = True
) -> None:
    known = key.constant
    if entries.shared:
        records.touch_memory(m, entries.shared, key, Action.UPDATE)
        stores.write(m, entries.shared, "", value)
    if not known:
        m.heap.add(entries, Slot.KEYS, key)
        m.heap.add(entries, Slot.REST, value)
    elif surely:
        m.heap.write(entries, known.value, value)
    else:
        m.heap.add(entries, known.value, value)


def put_item(m: Machine, items: Items, index: Value, value: Value, *, surely: bool = True) -> None:
    if items.shared:
        stores.write(m, items.shared, "", value)
    position, elements = index.constant, listed(items)
    if surely and position and elements and position.value in range(-len(elements), len(elements)):
        m.heap.write(items, position.value % len(elements), value)
    else:
        blur(m, items, value)


def append(m: Machine, items: Items, value: Value) -> None:
    if items.shared:
        stores.write(m, items.shared, "", value)
    size = length(items)
    if size is not None and size < MAX_EXACT:
        m.heap.write(items, size, value)
        m.heap.write(items, Slot.LENGTH, const(size + 1))
    else:
        m.heap.add(items, Slot.REST, value)
        m.heap.write(items, Slot.LENGTH, UNKNOWN)


def extend(m: Machine, items: Items, more: Value) -> None:
    if (elements := exactly(more)) is None:
        m.heap.write(items, Slot.LENGTH, UNKNOWN)
        elements = [element(m, more)]
    for value in elements:
        append(m, items, value)


def replace_all(m: Machine, items: Items, values: Sequence[Value]) -> None:
    for key in list(items.fields):
        m.heap.write(items, key, NOTHING)
    for position, value in enumerate(values):
        m.heap.write(items, position, value)
    m.heap.write(items, Slot.LENGTH, const(len(values)))


def blur(m: Machine, items: Items, added: Value = NOTHING) -> None:
    """Its elements may now be in any order."""
    m.heap.write(items, Slot.REST, join(anywhere(m, items), added))
    m.heap.write(items, Slot.LENGTH, UNKNOWN)


def update(m: Machine, entries: Entries, other: Value) -> None:
    """As `dict.update` does, from a mapping or from pairs."""
    for atom in other.atoms:
        if isinstance(atom, Entries):
            for key, value in pairs(atom):
                put_entry(m, entries, const(key), value, surely=len(other.atoms) == 1)
            if not is_closed(atom):
                put_entry(m, entries, atom.fields.get(Slot.KEYS, UNKNOWN), unnamed(atom))
        elif isinstance(atom, Items):
            rows = exactly(of(atom))
            for row in [anywhere(m, atom)] if rows is None else rows:
                name, value = unpack(m, row, 2)
                put_entry(m, entries, name, value)
        elif not isinstance(atom, Const):
            whole = UNKNOWN.holding(held(Value((atom,), other.taints)))
            put_entry(m, entries, whole, whole)


def unpack(m: Machine, value: Value, count: int, star: int | None = None) -> list[Value]:
    """The values of `count` targets, of which the one at `star` takes what is left."""
    if len(value.atoms) > 1:
        options = [unpack(m, Value((atom,), value.taints), count, star) for atom in value.atoms]
        return [join_all(column) for column in zip(*options, strict=True)]
    elements = exactly(Value(value.atoms))
    if elements is not None and star is None and len(elements) == count:
        return [each.holding(value.taints) for each in elements] if value.taints else elements
    if elements is not None and star is not None and len(elements) >= count - 1:
        end = len(elements) - (count - star - 1)
        parts = [*elements[:star], new_items(m, elements[star:end]), *elements[end:]]
        return [each.holding(value.taints) for each in parts]
    any_one = element(m, value)
    # Each target gets input of its own, so that a check of one is no check of the others.
    own = [Value(any_one.atoms, pieces.under_key(m, any_one.taints, n)) for n in range(count)]
    return [new_items(m, [], rest=each) if n == star else each for n, each in enumerate(own)]


def copy(m: Machine, value: Value, kind: Collection) -> Value:
    if (elements := exactly(value)) is not None:
        return new_items(m, elements, kind)
    if isinstance(items := value.only, Items) and not value.taints and not items.shared:
        return of(Items(m.heap.time, dict(items.fields), kind=kind))
    return new_items(m, [], kind, element(m, value))


def remove_at(m: Machine, items: Items, index: Value) -> Value:
    elements, position = exactly(of(items)), index.constant
    if elements and position and position.value in range(-len(elements), len(elements)):
        removed = elements.pop(int(position.value))
        replace_all(m, items, elements)
        return removed
    blur(m, items)
    return join(anywhere(m, items), UNKNOWN)


def remove_key(m: Machine, entries: Entries, key: Value) -> None:
    if entries.shared:
        records.touch_memory(m, entries.shared, key, Action.DELETE)
    if known := key.constant:
        m.heap.write(entries, known.value, NOTHING)
