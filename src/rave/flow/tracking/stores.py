"""Input that is put away in one request, to be read in another."""

import re

from rave.core.finding import Step
from rave.flow import il, names
from rave.flow.facts import INERT, Mark
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.sinks import ledger, secrecy
from rave.flow.summary import Medium, Store, Table, Write
from rave.flow.tracking import pieces
from rave.flow.values import contexts
from rave.flow.values.taint import Taint, has, having
from rave.flow.values.values import (
    ANYTHING,
    Class,
    Const,
    Entries,
    Instance,
    Items,
    Object,
    Slot,
    Value,
    held,
)

_OF_A_SERVICE = re.compile(r"(database|db|smtp|imap|ldap|proxy|registry)_(\w+_)?password")


def share_all(holder: Object, store: Store) -> None:
    """Note that what a module or a long-lived object holds can change between requests."""
    pending = [(f"{store.name}.{key}", value) for key, value in holder.fields.items()]
    while pending:
        name, value = pending.pop()
        for atom in value.atoms:
            if not isinstance(atom, Items | Entries | Instance | Class) or atom.shared:
                continue
            if isinstance(atom, Items) and atom.kind is il.Collection.TUPLE:
                continue
            whose = atom.of.qualified if isinstance(atom, Instance) else name
            atom.shared = Store(Medium.MEMORY, whose)
            named = isinstance(atom, Instance | Class)
            pending += (
                (f"{whose}.{key}" if named else whose, inner) for key, inner in atom.fields.items()
            )


def as_shared(m: Machine, store: Store, value: Value, field: str = "") -> Value:
    """What was there at the start, or what any request has put there since."""
    where = Store(store.medium, f"{store.name}.{field}") if field else store
    if not value.atoms:
        value = Value((ANYTHING,), (*value.taints, pieces.untraced(m, where.name)))
    elif all(isinstance(atom, Const) for atom in value.atoms):
        value = Value((*value.atoms, ANYTHING), value.taints)
    elif field:
        return value
    return value.holding([pieces.stored(m, where)]) if m.visit.reads_memory else value


def as_reassigned(m: Machine, store: Store, value: Value, field: str) -> Value:
    """The same, for a variable or an attribute that other code is known to assign."""
    value = as_shared(m, store, value, field)
    return value.holding([pieces.untraced(m, field)]) if ANYTHING in value.atoms else value


def write(m: Machine, store: Store, field: str, value: Value) -> None:
    """A dictionary or an object is stored field by field."""
    parts = [(field, value)]
    if not field and all(isinstance(atom, Entries | Instance) for atom in value.atoms):
        parts = [("", Value((), value.taints))] + [
            (key if isinstance(key, str) else "", inner)
            for atom in value.atoms
            if isinstance(atom, Object)
            for key, inner in atom.fields.items()
            if key is not Slot.LENGTH
        ]
    for name, part in parts:
        _write_field(m, store, name, part)


def _write_field(m: Machine, store: Store, field: str, value: Value) -> None:
    taints = held(value)
    if store.medium is not Medium.MEMORY:
        # A password for another service has to be read again, so it cannot be hashed.
        if not _OF_A_SERVICE.search(names.words(field)):
            ledger.reach(m, "storage", taints)
    if field and has(value.taints, Label.IDENTITY) and not has(value.taints, Label.REMOTE):
        m.visit.summary.tables.add(Table(store, frozenset({field}), frozenset({field})))
    elif field and store.medium is Medium.DATABASE:
        m.visit.summary.tables.add(Table(store, frozenset({field})))
    secrecy.check_name(m, field, value)
    if store.medium is Medium.DATABASE:
        ledger.reach(m, "database", taints)
        if _holds_privilege(store, field):
            m.visit.grants += ledger.alerts(m, ledger.Landing("privilege", m.place), taints)
    for taint in having(taints, Label.REMOTE):
        _note_input(m, store, field, taint)


def _holds_privilege(store: Store, field: str) -> bool:
    is_of_users = "user" in store.name or "account" in store.name
    is_flag = "admin" in field or field.startswith("is_")
    return (is_of_users or is_flag) and bool(names.PRIVILEGE.fullmatch(names.words(field)))


def _note_input(m: Machine, store: Store, field: str, taint: Taint) -> None:
    known = m.heap.facts(taint) - {Mark.RESOLVED}
    if contexts.fixes_host(taint.before):
        known |= {Mark.HOST}
    is_vague = (
        Mark.INDIRECT in known or Mark.ASSUMED in known or (Mark.ALTERED in known and not field)
    )
    if not is_vague and known.isdisjoint(INERT) and (store, field, known) not in m.visit.reported:
        m.visit.reported.add((store, field, known))
        step = Step(*m.place, f"it is stored in the {store.medium}")
        m.visit.summary.writes.append(Write(store, field, known, (*taint.path(), step)))
