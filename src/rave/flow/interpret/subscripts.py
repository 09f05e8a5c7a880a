"""Reading, writing and deleting `value[key]`."""

from rave.flow import names
from rave.flow.data import containers
from rave.flow.facts import FIXED
from rave.flow.interpret import attributes
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role
from rave.flow.sinks import ledger
from rave.flow.summary import Action, Medium, Store, Trait
from rave.flow.tracking import externals, pieces, stores
from rave.flow.values.heap import showing
from rave.flow.values.taint import Checks, has
from rave.flow.values.values import (
    NOTHING,
    SOME_TEXT,
    UNKNOWN,
    Atom,
    Call,
    Class,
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
)
from rave.flow.web import records, settings

SESSION = Store(Medium.SESSION, "")


def read(m: Machine, value: Value, key: Value) -> Value:
    result = join_all([_read_atom(m, atom, value, key) for atom in value.atoms])
    return result if result.atoms else UNKNOWN


def if_present(value: Value, key: Value) -> Checks:
    """A key that is found in one of the program's own tables is one that it put there."""
    table = value.only
    if not key.taints or not isinstance(table, Entries) or value.taints:
        return {}
    has_fallback = Slot.KEYS not in table.fields and Slot.REST in table.fields
    is_filled_from_input = has(table.fields.get(Slot.KEYS, NOTHING).taints, Label.REMOTE)
    return {} if has_fallback or is_filled_from_input else showing(key.taints, FIXED)


def _read_atom(m: Machine, atom: Atom, value: Value, key: Value) -> Value:
    name = key.constant.value if key.constant else None
    match atom:
        case External():
            return _of_external(m, atom, key, value)
        case Items():
            found = containers.item_at(m, atom, key)
        case Entries():
            found = containers.entry_at(m, atom, key)
        case Instance() if atom.of.defines(m.special.get_item):
            found = m.call_special(of(atom), m.special.get_item, key)
        case Instance():
            inherited = pieces.unknown(m, atom.of.code.name, ())
            found = join(atom.fields.get(Slot.REST, NOTHING), inherited)
        case Class():
            return of(atom)
        case Const(None):
            return NOTHING
        case Const(str() as text) if isinstance(name, int) and -len(text) <= name < len(text):
            found = const(text[name])
        case Const() | Text():
            found = SOME_TEXT
        case _:
            found = UNKNOWN
    # What the program itself put into a dictionary is known, whatever its key is called.
    by_name = value.taints or not isinstance(atom, Entries)
    return found.holding(pieces.under_key(m, value.taints, name)) if by_name else found


def _of_external(m: Machine, holder: External, key: Value, value: Value) -> Value:
    known = key.constant
    if known and (written := holder.fields.get((known.value,), NOTHING)).atoms:
        return written
    entry = externals.new(m, f"{holder.name}[]", holder)
    entry.call = Call(m.place, [key])
    taints = (*value.taints, *held(holder.fields.get(Slot.REST, NOTHING)))
    if Role.SESSION in holder.known.roles:
        stored = pieces.stored(m, SESSION, (key.string,) if key.string else ())
        result = externals.produced(m, entry, key.string).holding([stored, *taints])
    else:
        result = externals.through(m, entry, taints, key)
    for taint in result.taints:
        if taint.label is Label.IDENTITY and key.string:
            taint.fields = (key.string,)
    return result


def write(m: Machine, target: Value, key: Value, value: Value) -> None:
    surely = len(target.atoms) == 1
    for taint in target.taints:
        if taint.store and taint.store.medium is Medium.MEMORY and key.string:
            stores.write(m, taint.store, key.string, value)
            records.touch_memory(m, taint.store, NOTHING, Action.UPDATE)
    for atom in target.atoms:
        match atom:
            case Items():
                containers.put_item(m, atom, key, value, surely=surely)
            case Entries():
                containers.put_entry(m, atom, key, value, surely=surely)
            case Instance() if atom.of.defines(m.special.set_item):
                m.call_special(of(atom), m.special.set_item, key, value)
            case Instance():
                m.heap.add(atom, Slot.REST, value)
            case External():
                _write_external(m, atom, key, value)


def _write_external(m: Machine, holder: External, key: Value, value: Value) -> None:
    attributes.assign_to_library(m, f"{holder.name}[]=", holder, [key, value])
    if Role.SETTINGS in holder.known.roles and key.string:
        settings.check(m, key.string, value)
    if Role.SESSION in holder.known.roles:
        _write_session(m, key, value)
    if known := key.constant:
        m.heap.write(holder, (known.value,), value)  # in a tuple, to keep it from the attributes
    else:
        m.heap.add(holder, Slot.REST, value)


def _write_session(m: Machine, key: Value, value: Value) -> None:
    stores.write(m, SESSION, key.string or "", value)
    name = names.words(key.string or "")
    # A name that was just looked up, or sent with its password, is no longer a mere claim.
    unproved = not m.visit.touches and not m.visit.traits & {Trait.PASSWORD, Trait.VERIFIES}
    ledger.reach(m, "trust", key.taints if unproved else ())
    if names.PRIVILEGE.fullmatch(name) or (names.USER.fullmatch(name) and unproved):
        if not has(value.taints, Label.IDENTITY):
            ledger.reach(m, "trust", value.taints)


def delete(m: Machine, target: Value, key: Value) -> None:
    for atom in target.atoms:
        if isinstance(atom, Entries) and len(target.atoms) == 1:
            containers.remove_key(m, atom, key)
        elif isinstance(atom, Items):
            containers.remove_at(m, atom, key if len(target.atoms) == 1 else UNKNOWN)
