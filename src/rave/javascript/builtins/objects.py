"""Properties and prototypes, and the functions of `Object`."""

from collections.abc import Hashable

from rave.flow import il
from rave.flow.data import comparisons, containers
from rave.flow.facts import INERT, Mark, just
from rave.flow.interpret import attributes, dispatch, subscripts
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.sinks import ledger
from rave.flow.tracking import externals, pieces, stores
from rave.flow.values import layout
from rave.flow.values.taint import INPUT, Link, Taint, having
from rave.flow.values.values import (
    NONE,
    NOTHING,
    SOME_TEXT,
    UNKNOWN,
    Atom,
    Bound,
    Call,
    Class,
    Const,
    Entries,
    External,
    Function,
    Import,
    Instance,
    Items,
    Method,
    Object,
    Partial,
    Slot,
    Test,
    Text,
    Value,
    const,
    held,
    join,
    join_all,
    of,
)
from rave.flow.web import records
from rave.javascript.lowering.context import THIS
from rave.javascript.module import JavaScriptModule

METHODS = frozenset("get set has delete clear keys values entries forEach hasOwnProperty".split())
"""Those of maps, which are kept like objects, and of every object."""
_OF_FUNCTIONS = ("call", "apply", "bind")
_CHOOSERS = (Label.REMOTE, Label.PARAMETER)
_MAX_PROTOTYPES = 20


def built_in(m: Machine, name: str, *arguments: Value) -> Value:
    """One of this package's functions, with its first arguments."""
    return of(Partial(of(externals.root(m, name)), Call(m.place, list(arguments))))


def special_attribute(
    m: Machine, holder: Atom, whole: Value, name: str, calling: bool
) -> Value | None:
    match holder:
        case Entries():
            return _of_object(m, holder, whole, name, calling)
        case Function() if name == "prototype":
            return prototype_of(holder)
        case Function() | Bound() | Partial() if name in _OF_FUNCTIONS:
            return built_in(m, f"function {name}", of(holder))
        case Function() if name in holder.fields and calling:
            return with_receiver(m, holder.fields[name], of(holder))
        case Class() if name == "name":
            return const(holder.code.name)
        case Instance() if name == "constructor":
            return of(holder.of)
        case Items() if name in holder.fields:
            return None
        case Items() | Text() | Const(str()) if not calling:
            return UNKNOWN.holding(pieces.under_key(m, whole.taints, name))
    return None


def prototype_of(function: Function) -> Value:
    return function.fields.setdefault("prototype", of(Entries(function.born)))


def takes_this(function: Function) -> bool:
    last = function.code.parameters[-1:]
    return bool(last) and last[0].name == THIS and last[0].passing is il.Passing.NAME


def with_receiver(m: Machine, method: Value, receiver: Value) -> Value:
    def bound(atom: Atom) -> Atom:
        if isinstance(atom, Function) and takes_this(atom):
            return Partial(of(atom), Call(m.place, named={THIS: receiver}))
        return atom

    return Value(tuple(map(bound, method.atoms)), method.taints)


def with_methods(value: Value) -> Value:
    """A function that is written in an object belongs to it, unless a call says otherwise."""
    for _, inner in layout.entries_of(value):
        if isinstance(function := inner.only, Function) and takes_this(function):
            function.defaults.setdefault(THIS, value)
    return value


def _of_object(m: Machine, holder: Entries, whole: Value, name: str, calling: bool) -> Value:
    found, receiver = inherited(holder, name), Value((holder,), whole.taints)
    if isinstance(getter := found.only, Function) and getter.code.accessor is il.Accessor.GETTER:
        return m.call(with_receiver(m, found, receiver), Call(m.place))
    if not found.atoms and calling and name in METHODS:
        return Value((Method(holder, name),), whole.taints)
    if not found.atoms and (unlisted := holder.fields.get(Slot.UNLISTED, NOTHING)).atoms:
        found = m.attribute(unlisted, name, calling=calling)
    if calling and found.atoms:
        return with_receiver(m, found, receiver)
    found = join(found, holder.fields.get(Slot.REST, NOTHING))
    if holder.shared and not (found.string is not None and not _is_assigned(m, name)):
        found = stores.as_shared(m, holder.shared, found, name)
    found = found if found.atoms else UNKNOWN  # code that was not followed may have set it
    return found.holding(pieces.under_key(m, whole.taints, name)) if whole.taints else found


def _is_assigned(m: Machine, name: str) -> bool:
    return isinstance(m.module, JavaScriptModule) and name in m.module.assignments


def inherited(holder: Atom | None, name: str) -> Value:
    for _ in range(_MAX_PROTOTYPES):
        if not isinstance(holder, Entries):
            break
        if (found := holder.fields.get(name, NOTHING)).atoms:
            return found
        holder = holder.fields.get(Slot.PROTOTYPE, NOTHING).only
    return NOTHING


def _constants(key: Value) -> list[Hashable] | None:
    names = [atom.value for atom in key.atoms if isinstance(atom, Const)]
    return names if len(names) == len(key.atoms) else None


def item(m: Machine, holder: Value, key: Value) -> Value:
    if (names := _constants(key)) is not None:
        return join_all(
            m.attribute(holder, name) if isinstance(name, str) else m.item(holder, const(name))
            for name in names
        )
    found = m.item(holder, key).holding(having(key.taints, Label.RANDOM))
    if any(isinstance(atom, Instance | Class | Import) for atom in holder.atoms):
        own = (v for a in holder.atoms if isinstance(a, Instance) for v in a.fields.values())
        found = join_all([dispatch.members(m, holder, key), *own, found])
    if key.taints and not all(map(_has_no_prototype, holder.atoms)):
        own_keys = {t.root or t for t in holder.taints if t.label in _CHOOSERS}
        chosen = (t for t in key.taints if _may_choose(m, t) and (t.root or t) not in own_keys)
        found = found.holding(_as_prototype(m, taint) for taint in chosen)
    table = holder.only
    if isinstance(table, Entries) and layout.is_closed(table) and layout.pairs(table):
        return Value(found.atoms, found.taints, Test(subscripts.if_present(holder, key), {}))
    return found


def _has_no_prototype(atom: Atom) -> bool:
    if isinstance(atom, Entries):
        return atom.fields.get(Slot.PROTOTYPE) is NONE
    return isinstance(atom, Text | Const)


def _may_choose(m: Machine, key: Taint) -> bool:
    return key.label in _CHOOSERS and not key.before and m.heap.facts(key).isdisjoint(INERT)


def _as_prototype(m: Machine, key: Taint) -> Taint:
    note = "it is used as a key, and `__proto__` gives the prototype of all objects"
    taint = key.then(m.place, note, Link.FRESH, m.heap.facts(key)).then(m.place)
    taint.label, taint.origin, taint.store = Label.PROTOTYPE, (key.origin, Label.PROTOTYPE), None
    return taint


def _chooser_of(prototype: Taint) -> Taint:
    return next(each for each in prototype.chain()[::-1] if each.label is not Label.PROTOTYPE)


def set_item(m: Machine, holder: Value, key: Value, value: Value) -> Value:
    if key.string is not None:
        attributes.write(m, holder, key.string, value)
        return value
    if chosen := [each for each in key.taints if _may_choose(m, each)]:
        ledger.reach(m, "prototype", map(_chooser_of, having(holder.taints, Label.PROTOTYPE)))
        set_chosen_fields(m, holder, chosen, value)
    kept = tuple(taint for taint in value.taints if taint.label is not Label.PROTOTYPE)
    subscripts.write(m, holder, key, Value(value.atoms, kept))
    return value


def set_chosen_fields(m: Machine, holder: Value, keys: list[Taint], value: Value) -> None:
    """If it is a record, these decide which of its fields are set."""
    for atom in holder.atoms:
        if isinstance(atom, External) and atom.touch:
            records.set_field(m, atom, "", value)
        elif isinstance(atom, Instance) and atom.of.table:
            stores.write(m, atom.of.table, "", value)
        elif not (isinstance(atom, External) and atom.name == "web.request.user"):
            continue
        m.visit.grants += ledger.alerts(m, ledger.Landing("fields", m.place), keys)


def delete(m: Machine, holder: Value, key: Value) -> Value:
    subscripts.delete(m, holder, key)
    if key.string is not None and isinstance(record := holder.only, External | Instance | Entries):
        m.heap.write(record, key.string, NONE)
    return UNKNOWN


def _opaque(value: Value) -> Value:
    """The part of it whose keys are not known."""
    atoms = tuple(a for a in value.atoms if not isinstance(a, Entries | Instance | Items | Const))
    return Value(atoms or (UNKNOWN.atoms if value.taints else ()), value.taints)


def _pairs(value: Value) -> list[tuple[Hashable, Value]]:
    holders = (atom for atom in value.atoms if isinstance(atom, Entries | Instance | Items))
    fields = (pair for each in holders for pair in each.fields.items())
    return [(key, inner) for key, inner in fields if inner.atoms and not isinstance(key, Slot)]


def _keys_of_opaque(m: Machine, value: Value) -> Value:
    """A check of a key says nothing of what is under it. A record's keys are the program's own."""
    sent = tuple(t for t in value.taints if t.label in INPUT and t.label is not Label.STORED)
    return SOME_TEXT.holding(pieces.under_key(m, sent, Slot.KEYS)) if value.atoms else NOTHING


def assign(m: Machine, target: Value, source: Value) -> None:
    """As `Object.assign` and `{...source}` do."""
    is_sure, opaque = len(source.atoms) == 1, _opaque(source)
    for holder in (atom for atom in target.atoms if isinstance(atom, Entries | Instance)):
        for name, old in _pairs(of(holder)) if opaque.atoms else ():
            m.heap.write(holder, name, join(old, item(m, opaque, const(name))))
        slots = [(Slot.UNLISTED, opaque), (Slot.KEYS, _keys_of_opaque(m, opaque))]
        for atom in (each for each in source.atoms if isinstance(each, Entries | Instance)):
            slots += [
                (k, v) for k, v in atom.fields.items() if k in (Slot.UNLISTED, Slot.KEYS, Slot.REST)
            ]
        for slot, inner in slots:
            if inner.atoms:
                m.heap.add(holder, slot, inner)
        if holder.shared and opaque.taints:
            stores.write(m, holder.shared, "", opaque)
    for name, inner in _pairs(source):
        earlier = NOTHING if is_sure else dict(_pairs(target)).get(name, NOTHING)
        set_item(m, target, const(name), join(earlier, inner))
    keys = (atom.fields.get(Slot.KEYS) for atom in source.atoms if isinstance(atom, Entries))
    if any(t.label in _CHOOSERS for each in (opaque, *filter(None, keys)) for t in each.taints):
        ledger.reach(m, "prototype", map(_chooser_of, having(target.taints, Label.PROTOTYPE)))
    if chosen := records.chosen_keys(source):
        set_chosen_fields(m, target, chosen, source)


def spread(m: Machine, first: Value, *others: Value) -> Value:
    for each in others:
        assign(m, first, each)
    return first


def merged(m: Machine, *sources: Value) -> Value:
    """A new object, as of `{...a, ...b}`."""
    return spread(m, of(containers.new_entries(m)), *sources)


def without(m: Machine, whole: Value, *names: Value) -> Value:
    part = Value(whole.atoms, pieces.derived(m, whole.taints, Link.SAME, just(Mark.PART)))
    rest = merged(m, part)
    for name in names:
        delete(m, rest, name)
    return rest


def rows(m: Machine, value: Value) -> tuple[list[tuple[Value, Value]], bool]:
    """Its keys with their values, and whether these are exactly they."""
    only = value.only
    if isinstance(only, Entries | Instance) and not value.taints:
        is_closed = not any(slot in only.fields for slot in (Slot.REST, Slot.UNLISTED))
        if is_closed and (not only.shared or _pairs(value)):
            return [(const(key), inner) for key, inner in _pairs(value)], True
    own = [containers.keys(m, atom) for atom in value.atoms if isinstance(atom, Entries)]
    key = join_all([*own, _keys_of_opaque(m, _opaque(value)), UNKNOWN])
    return [(key, item(m, value, UNKNOWN))], False


def listing(m: Machine, value: Value, what: str) -> Value:
    """`what` is keys, values or entries."""
    pairs, is_exact = rows(m, value)
    shown = [
        containers.new_items(m, pair) if what == "entries" else pair[what == "values"]
        for pair in pairs
    ]
    return (
        containers.new_items(m, shown) if is_exact else containers.new_items(m, [], rest=shown[0])
    )


def has(m: Machine, holder: Value, key: Value) -> Value:
    """Asking input whether it has one of its own keys shows nothing."""
    roots = {taint.root or taint for taint in key.taints}
    if any((taint.root or taint) in roots for taint in held(holder)):
        return UNKNOWN
    is_text = key.string is not None and not any(isinstance(a, Object) for a in holder.atoms)
    return UNKNOWN if is_text else comparisons.compare(m, il.Relation.MEMBER, key, holder, False)


def is_in(m: Machine, key: Value, holder: Value) -> Value:
    """`__proto__` is in every object, so only a table of the program's own counts as a list."""
    found = has(m, holder, key)
    is_table = layout.entries_of(holder) and not holder.taints
    return found if is_table or not key.taints else Value(found.atoms, found.taints)


def call_method(m: Machine, holder: Entries, name: str, call: Call) -> Value:
    key = call.get(0) or UNKNOWN
    match name:
        case "get":
            found = join(containers.entry_at(m, holder, key), NONE)
            found = join(found, UNKNOWN) if found.constant else found
            return Value(
                found.atoms, found.taints, Test(subscripts.if_present(of(holder), key), {})
            )
        case "set":
            containers.put_entry(m, holder, key, call.get(1) or NONE)
            return of(holder)
        case "has" | "hasOwnProperty":
            return has(m, of(holder), key)
        case "delete":
            containers.remove_key(m, holder, key)
        case "clear":
            for field in list(holder.fields):
                m.heap.write(holder, field, NOTHING)
        case "keys" | "values" | "entries":
            return listing(m, of(holder), name)
    return UNKNOWN
