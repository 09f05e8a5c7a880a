"""What is known of a container's positions and keys."""

from collections.abc import Hashable, Iterable, Iterator

from rave.flow.values.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Const,
    Entries,
    External,
    Items,
    Slot,
    Value,
    const,
    join_all,
)

MAX_EXACT = 64
"""Beyond this many elements, positions are no longer kept apart."""
_MAX_DEPTH = 4


def length(items: Items) -> int | None:
    known = items.fields.get(Slot.LENGTH, UNKNOWN).constant
    return int(known.value) if known and not items.shared else None


def listed(items: Items) -> list[Value] | None:
    """Its elements as they are now, if their number is known."""
    known = items.fields.get(Slot.LENGTH, UNKNOWN).constant
    return [items.fields.get(n, UNKNOWN) for n in range(known.value)] if known else None


def leading(items: Items) -> list[Value]:
    """The elements at its start whose positions are known."""
    elements: list[Value] = []
    while (element := items.fields.get(len(elements), NOTHING)).atoms:
        elements.append(element)
    return elements


def first(items: Items) -> Value:
    return items.fields.get(0) or items.fields.get(Slot.REST, NOTHING)


def pairs(entries: Entries) -> list[tuple[Hashable, Value]]:
    return [(k, v) for k, v in entries.fields.items() if v.atoms and not isinstance(k, Slot)]


def entries_of(value: Value) -> list[tuple[Hashable, Value]]:
    return [pair for atom in value.atoms if isinstance(atom, Entries) for pair in pairs(atom)]


def is_closed(entries: Entries) -> bool:
    return not entries.fields.get(Slot.REST, NOTHING).atoms and Slot.UNLISTED not in entries.fields


def unnamed(entries: Entries) -> Value:
    """The values whose keys are not known."""
    return join_all(entries.fields.get(slot, NOTHING) for slot in (Slot.REST, Slot.UNLISTED))


def exactly(value: Value) -> list[Value] | None:
    """What iterating over it gives, if that is known one by one."""
    if len(value.atoms) != 1 or value.taints:
        return None
    match value.atoms[0]:
        case Items() as items if (elements := listed(items)) is not None:
            # One that starts empty, or holds records, is there to be changed.
            fixed = elements and all(element.constant for element in elements)
            return elements if fixed or not items.shared else None
        case Entries() as entries if is_closed(entries) and not entries.shared:
            return [const(key) for key, _ in pairs(entries)]
        case Const(str() as text) if len(text) <= MAX_EXACT:
            return [const(character) for character in text]
    return None


def within(values: Iterable[Value], depth: int = 0) -> Iterator[Atom]:
    """The values themselves, and what is in their lists and among the arguments that made them."""
    for atom in (atom for value in values for atom in value.atoms):
        yield atom
        if depth < _MAX_DEPTH and isinstance(atom, Items):
            yield from within(atom.fields.values(), depth + 1)
        elif depth < _MAX_DEPTH and isinstance(atom, External) and atom.call:
            yield from within(atom.call.values(), depth + 1)
