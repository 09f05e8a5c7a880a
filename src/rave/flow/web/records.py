"""What a request does to records: through an ORM, or in a dictionary that serves as a table."""

import re
from collections.abc import Container
from dataclasses import replace

from rave.flow import names
from rave.flow.facts import Harmless, Mark, just
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role
from rave.flow.sinks import ledger
from rave.flow.summary import Action, Medium, Store, Table, Touch, Trait
from rave.flow.tracking import externals, pieces, stores
from rave.flow.values import layout
from rave.flow.values.contexts import HOLE
from rave.flow.values.taint import Taint, Taints, has, having
from rave.flow.values.values import (
    NOTHING,
    Atom,
    Call,
    Class,
    Entries,
    External,
    Instance,
    Slot,
    Value,
    held,
    held_by,
    texts,
)
from rave.flow.web import guards

ACTIONS = {Role.DELETE: Action.DELETE, Role.UPDATE: Action.UPDATE, Role.CREATE: Action.CREATE}
_MONEY = re.compile("balance|amount|credit|funds|points")
_CAPABILITY = re.compile(r"(invit\w*|\w*url|public|secret)_id")
"""An identifier that is handed out so that whoever has it gets at the record."""
_CONDITION = "condition."


def table(name: str) -> Store:
    return Store(Medium.DATABASE, names.table(name))


def action_of(roles: Container[Role]) -> Action | None:
    """None if a call with these roles only reads."""
    return next((each for role, each in ACTIONS.items() if role in roles), None)


def column(m: Machine, model: Class, name: str) -> External:
    """A column or a manager of a model."""
    found = externals.new(m, f"model.{name}")
    found.model, found.table = model, model.table
    return found


def condition(m: Machine, left: Value, right: Value) -> Value | None:
    """If one side is a column: a test for the database, with the other as a bound parameter."""
    for one, other in ((left, right), (right, left)):
        for atom in filter(_is_column, _with_arguments(one)):
            assert isinstance(atom, External)
            test = externals.new(m, f"{_CONDITION}{atom.word}")
            test.table = None if any(map(_is_column, other.atoms)) else atom.table
            return Value((test,), pieces.derived(m, held(other), facts=just(Harmless("sql"))))
    return None


def _with_arguments(value: Value) -> list[Atom]:
    """A function of the database may stand around a column."""
    calls = [atom.call for atom in value.atoms if isinstance(atom, External) and atom.call]
    return [*value.atoms, *(a for call in calls for each in call.positional for a in each.atoms)]


def _is_column(atom: object) -> bool:
    return isinstance(atom, External) and bool(atom.table) and not atom.touch


def note(m: Machine, touch: Touch, action: Action = Action.READ) -> Touch:
    """A query from a module or a class is a starting point for every request, so it is copied."""
    if not any(touch is each for each in m.visit.touches):
        touch = replace(touch, place=m.place_in_route)
        m.visit.touches.append(touch)
    m.visit.traits |= m.visit.guards
    if action is not Action.READ and touch.action in (Action.READ, Action.UPDATE):
        touch.guards = touch.guards if touch.action is action else m.visit.guards
        touch.action = action
        guards.note_effect(m)
    return touch


def create(m: Machine, store: Store, call: Call, *, writes: bool = True) -> None:
    """Without `writes`, a constructor of the project's own says where its arguments go."""
    touch = note(m, Touch(store, call.place), Action.CREATE)
    touch.by_input = has(held_by(call.values()), Label.REMOTE)
    _write_arguments(m, store, call if writes else Call(call.place, more_named=call.more_named))


def set_field(m: Machine, record: External, name: str, value: Value) -> None:
    adds_to = any(taint.label is Label.STORED and taint.fields == (name,) for taint in value.taints)
    is_text = any(Mark.NUMBER not in taint.facts for taint in having(value.taints, Label.REMOTE))
    is_counter = adds_to and not is_text and not _MONEY.search(name)
    if record.table and record.touch and not is_counter:
        change(m, record)
        stores.write(m, record.table, name, value)


def change(m: Machine, record: External) -> None:
    if record.table and record.touch:
        note(m, record.touch, Action.UPDATE)


def touch_memory(m: Machine, store: Store, key: Value, action: Action) -> None:
    """A dictionary that outlives the request serves as a table."""
    if m.visit.view and (pieces.has_data(key.taints) or key.taints or action is not Action.READ):
        scoped = has(key.taints, Label.IDENTITY)
        chosen = () if scoped else having(key.taints, Label.REMOTE)
        is_new = action is Action.UPDATE and not (chosen or scoped or has(key.taints, Label.STORED))
        touch = Touch(store, m.place, key=chosen[0].path() if chosen else (), scoped=scoped)
        note(m, touch, Action.CREATE if is_new else action).by_input = bool(chosen)


def related(record: External, member: External, name: str) -> None:
    """`post.comments` leads to the table of comments."""
    if record.touch and member.touch is record.touch and name.endswith(("s", "_set")):
        member.model, member.table = None, table(name.removesuffix("_set"))
        member.touch = Touch(member.table, record.touch.place, scoped=record.touch.scoped)


def query(m: Machine, callee: External, call: Call, receiver: Value) -> Value | None:
    """The result, if this call builds or runs a query."""
    subject, roles = _subject(m, callee, call), callee.known.roles
    if not subject or not subject.table:
        return None
    action = action_of(roles)
    touch = note(m, subject.touch or Touch(subject.table, m.place), action or Action.READ)
    result = externals.new(m, f"{callee.name}()", callee)
    result.model, result.table, result.touch = subject.model, subject.table, touch
    is_among_others = subject is not callee and len(call.positional) > 1
    touch.joins |= Role.JOIN in roles or (is_among_others and Role.BY_KEY not in roles)
    writes = action is not None or (subject.parent is not callee.parent and is_among_others)
    if writes and touch.action in (Action.CREATE, Action.UPDATE) and Role.HASHES not in roles:
        touch.by_input |= has(held_by(call.values()), Label.REMOTE)
        _write_arguments(m, subject.table, call)
    is_given_record = action is Action.DELETE and subject is not callee and subject.touch
    chooses = action in (None, Action.DELETE) or roles & {Role.COLLECTION, Role.SERVICE}
    if chooses and not is_given_record:
        _choose(m, touch, call, by_key=Role.BY_KEY in roles)
    # No library's look-up takes a second key, so this one is the project's own.
    touch.scoped |= Role.BY_KEY in roles and subject is callee and len(call.positional) > 1
    given = (*receiver.taints, *held_by(call.values()))
    rows = having(receiver.taints, Label.STORED) or (pieces.stored(m, subject.table),)
    is_column = subject is not callee and not subject.touch and subject.name != "model.query"
    if action or is_column or Role.PROJECTION in roles:
        rows = pieces.derived(m, rows, facts=just(Mark.PART))
    return Value((result,), (*rows, *owned(m, given)))


def owned(m: Machine, given: Taints) -> Taints:
    """What a query finds by the user's identity says who they are, too."""
    own = pieces.derived(m, having(given, Label.IDENTITY)[:1])
    for taint in own:
        taint.fields = ()
    return own


def _subject(m: Machine, callee: External, call: Call) -> External | None:
    if callee.table:
        return callee
    roles = callee.known.roles
    if Role.SERVICE in roles:
        callee.table = table("customer")
        return callee
    if Role.COLLECTION in roles and (holder := callee.parent):
        key = holder.call.get(0) if holder.call else None
        callee.table = table(key.string if key and key.string else holder.word)
        return callee
    for atom in (call.get(0) or NOTHING).atoms if Role.QUERY in roles else ():
        if isinstance(atom, Class) and atom.table:
            return column(m, atom, "query")
        if isinstance(atom, External) and atom.table:
            return atom
        if store := unseen_table(m, atom):
            found = externals.new(m, "model.query")
            found.table = store
            return found
    return None


def unseen_table(m: Machine, atom: object) -> Store | None:
    """That of a class which is used as a model, and whose module was not given to us."""
    if not (isinstance(atom, External) and atom.born < 0 and atom.word[:1].isupper()):
        return None
    is_library = m.project.is_standard(atom.package) or atom.package in m.library.packages
    return None if is_library or atom.word.isupper() else table(atom.word)


def add(m: Machine, record: Value) -> None:
    """A record is stored that was made from such a class."""
    for atom in record.atoms:
        if isinstance(atom, External) and atom.call and (store := unseen_table(m, atom.parent)):
            create(m, store, atom.call)


def _choose(m: Machine, touch: Touch, call: Call, *, by_key: bool) -> None:
    named = list(call.named.items())
    for value in call.positional:
        tests = [
            atom
            for atom in layout.within([value])
            if isinstance(atom, External) and atom.name.startswith(_CONDITION)
        ]
        touch.joins |= any(not test.table for test in tests)
        if entries := layout.entries_of(value):
            named += [(str(key), inner) for key, inner in entries]
        elif len(tests) != 1:
            named.append(("id" if by_key else "", value))
        elif tests[0].table in (touch.store, None):
            named.append((tests[0].word, value))
        else:
            named.append(("", value))
            m.visit.strays += [(touch, m.place)] * has(value.taints, Label.IDENTITY)
    for name, value in named:
        choose_by(m, touch, name, held(value))
    note_scope(m, touch, held_by(call.values()))


def choose_by(m: Machine, touch: Touch, name: str, taints: Taints) -> None:
    """The query compares this column, if it is known, with this data."""
    if names.sensitivity(name) is Label.PASSWORD:
        ledger.reach(m, "comparison", taints)
        guards.enforce(m, frozenset({Trait.VERIFIES}))
    # An owner that the request may name, with the user as its default, is the request's choice.
    sent = having(taints, Label.REMOTE)
    is_named = any(names.ACCOUNT.fullmatch(field) for taint in sent for field in taint.fields)
    if has(taints, Label.IDENTITY) and not (is_named and has(taints, Label.STORED)):
        touch.scoped = True
        if name and name not in ("id", "pk"):
            m.visit.summary.tables.add(Table(touch.store, frozenset({name}), frozenset({name})))
        return
    touch.is_tied |= touch.by_input or has(taints, Label.STORED)
    for taint in sent:
        touch.by_input = True
        words = [names.words(each) for each in (name, *taint.fields) if each]
        is_key = any(map(names.IDENTIFIER.fullmatch, words)) or names.ACCOUNT.fullmatch(name)
        if not is_key or any(map(_CAPABILITY.fullmatch, words)):
            continue
        touch.key_sources |= {taint.path()[0]}
        if not touch.key:
            touch.key, touch.key_column = taint.path(), names.words(name)


def note_compared(m: Machine, taints: Taints) -> None:
    stores = {taint.store for taint in taints if taint.label is Label.STORED}
    for touch in m.visit.touches if stores else ():
        touch.is_tied |= touch.store in stores


def note_scope(m: Machine, touch: Touch, taints: Taints) -> None:
    """Asking for the user's tie to a given record, in any table, is a check of access."""
    records = any(t.store and t.store.medium is Medium.DATABASE for t in taints)
    if touch.scoped and (touch.key or (records and m.visit.has_chosen_record)):
        guards.enforce(m, frozenset({Trait.OWNER_CHECK}))


def check_strays(m: Machine) -> None:
    for touch, place in m.visit.strays:
        if not touch.joins:
            ledger.misuse(m, "unjoined-owner-check", place)


def _write_arguments(m: Machine, store: Store, call: Call) -> None:
    for name, value in call.named.items():
        stores.write(m, store, "" if name == "defaults" else name, value)
    for value in filter(None, [*call.positional[-1:], call.more_named]):
        value = dict(layout.entries_of(value)).get("$set", value)
        write_fields(m, store, value)


def write_fields(m: Machine, store: Store, value: Value) -> None:
    """Of a mapping. A record of the project's own class was stored as its fields were set."""
    if not any(isinstance(atom, Instance) and atom.of.table for atom in value.atoms):
        stores.write(m, store, "", value)
        m.visit.grants += ledger.alerts(m, ledger.Landing("fields", m.place), chosen_keys(value))


def chosen_keys(value: Value) -> list[Taint]:
    """The input that decides which keys a mapping has."""
    taints = list(value.taints) if texts(value) == [HOLE] and not value.constant else []
    for atom in value.atoms:
        if isinstance(atom, Entries):
            taints += atom.fields.get(Slot.KEYS, NOTHING).taints
    return [taint for taint in taints if not taint.store]
