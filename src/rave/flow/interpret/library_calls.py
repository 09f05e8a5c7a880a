"""Calls of what lies outside the project, as the models describe them."""

from rave.flow.data import matching
from rave.flow.interpret import callbacks, dispatch, propagation
from rave.flow.machine import Machine
from rave.flow.models.library import NO_KNOWLEDGE
from rave.flow.models.schema import Label, Role, listed
from rave.flow.summary import NO_TRAITS, Medium, Store, Trait, Traits
from rave.flow.tracking import conditions, externals, files, pieces
from rave.flow.values import layout
from rave.flow.values.contexts import HOLE
from rave.flow.values.heap import both
from rave.flow.values.taint import Taints, distinct, has, having
from rave.flow.values.values import (
    NOTHING,
    Call,
    External,
    Slot,
    Test,
    Value,
    held_by,
    join_all,
    of,
)
from rave.flow.visit import UnreachableError
from rave.flow.web import guards, records, settings, sql

_RENDERING = frozenset({Role.RENDER, Role.RENDER_TEXT, Role.RENDER_LOADED})
_SIGNED = frozenset({Trait.SIGNED})


def call(m: Machine, callee: External, receiver: Value, call: Call) -> Value:
    """`receiver` has the taints of the method's object."""
    return m.call_built_in(callee, receiver, call) or as_modelled(m, callee, receiver, call)


def as_modelled(m: Machine, callee: External, receiver: Value, call: Call) -> Value:
    known = callee.known
    callbacks.note_handed(m, callee, call)
    if known.sinks or known.misuses:
        externals.check_sinks(m, callee, call, receiver)
    decided = _play_roles(m, callee, receiver, call) if known.roles else NO_TRAITS
    if callee.parent and Role.SETTINGS in callee.parent.known.roles:
        for name, value in (*call.named.items(), *layout.entries_of(join_all(call.positional))):
            settings.check(m, str(name), value)
    result = (
        _of_database(m, callee, receiver, call)
        or m.call_as_plain_data(callee, receiver, call)
        or (known is NO_KNOWLEDGE and _of_the_project(m, callee, call))
        or _by_models(m, callee, receiver, call)
    )
    if m.visit.view and not known.roles and not known.propagators and result.taints:
        decided |= _by_unknown_code(m, callee, receiver, call)
    if Role.SIGNED in known.roles:
        test = result.test or Test({}, {})
        holds = both(test.holds, guards.SIGNATURE_HOLDS)
        result = Value(result.atoms, result.taints, Test(holds, test.fails))
    return result.holding(guards.decisions(decided)) if decided else result


def _of_the_project(m: Machine, callee: External, call: Call) -> Value | None:
    return callbacks.through_wrapper(m, callee, call) or dispatch.on_unknown_object(m, callee, call)


def _by_unknown_code(m: Machine, callee: External, receiver: Value, call: Call) -> Traits:
    if callee.word in m.special.common or m.project.is_standard(callee.package):
        return NO_TRAITS
    traits = guards.of_unknown_call(m, callee, receiver, call)
    if Trait.OWNER_CHECK in traits and callee.born < 0 and callee.package not in m.library.packages:
        guards.enforce(m, traits)  # it may raise, for all we know
    return traits


def _play_roles(m: Machine, callee: External, receiver: Value, call: Call) -> Traits:
    """Returns the guards that its result decides."""
    traits = guards.play(m, callee, call)
    if externals.has_role(m, callee, Role.EXIT, call):
        guards.refuse(m)
        raise UnreachableError
    if Role.TO_PLAIN_TEXT in callee.known.roles:
        alerts = m.visit.summary.alerts
        while alerts and alerts[-1].sink == (*call.place, "html"):
            alerts.pop()
    if Trait.ACTS in traits:
        guards.note_effect(m)
    for path in externals.arguments(m, callee, Role.SAVE, call):
        files.write(m, path, join_all([receiver, *(v for v in call.values() if v is not path)]))
    for stream in externals.arguments(m, callee, Role.WRITES_TO, call):
        for holder in (atom for atom in stream.atoms if isinstance(atom, External)):
            propagation.put_into(m, holder, call.get(0) or NOTHING)
    for record in externals.arguments(m, callee, Role.ADD, call):
        records.add(m, record)
    return _test_of_proof(m, callee, call) if Role.SIGNED in callee.known.roles else NO_TRAITS


def _test_of_proof(m: Machine, callee: External, call: Call) -> Traits:
    """Of a signature over the request, or of a key that the caller must know."""
    if any(each.raises for each in callee.known.validators):
        guards.note_proof(m, None, "optional-signature")
        guards.enforce(m, _SIGNED)
        m.heap.assume(guards.SIGNATURE_HOLDS)
        return _SIGNED
    given = held_by(call.values())
    if has(given, Label.SIGNATURE):
        guards.note_proof(m, given, "optional-signature")
        return _SIGNED
    guards.note_proof(m, given, "optional-credential")
    is_record = any(taint.store and taint.store.medium is Medium.DATABASE for taint in given)
    return frozenset({Trait.VERIFIES}) if is_record else guards.BY_ROLE[Role.PRIVILEGE]


def _of_database(m: Machine, callee: External, receiver: Value, call: Call) -> Value | None:
    for sink in callee.known.sinks:
        if "sql" in listed(sink.kind) and conditions.applies(m, sink, callee, call):
            for text in conditions.select(sink.argument, callee, call)[:1]:
                rows = sql.run(m, callee, text, call) or m.query(callee, receiver, call)
                if not rows:
                    result = externals.new(m, f"{callee.name}()", callee)
                    rows = Value((result,), (pieces.untraced(m, result.name),))
                if callee.parent and not callee.table:  # a cursor, from which they are fetched
                    m.heap.write(callee.parent, Slot.REST, Value(rows.atoms, rows.taints))
                return rows
    if not callee.table and not callee.known.roles:
        return None
    is_field = any(len(taint.fields) == 1 and taint.store for taint in receiver.taints)
    is_row = callee.word == "get" and callee.touch and call.positional and call.positional[0].string
    if is_row or (is_field and callee.word in m.special.common and not callee.known.roles):
        return None
    dispatch.on_query(m, callee, call)
    return m.query(callee, receiver, call)


def _by_models(m: Machine, callee: External, receiver: Value, call: Call) -> Value:
    roles = callee.known.roles
    result = externals.new(m, f"{callee.name}()", callee)
    result.call = call
    if roles:
        if roles & matching.ROLES:
            return matching.call(m, callee, call, result)
        if roles & _RENDERING:
            m.render(callee, call)
            return of(result)
    value = externals.produced(m, result)
    if Role.OPEN in roles:
        value = value.holding(_contents(m, callee, call, result))
    propagator = propagation.propagator(m, callee, call)
    if propagator and (instead := propagation.instead(m, propagator, callee, call)):
        return instead
    taints = propagation.passed(m, propagator, callee, receiver, call)
    if not pieces.has_data(value.taints) and propagation.may_add(propagator, receiver):
        taints += (pieces.untraced(m, result.name),)
    taints = externals.sanitised(m, callee, call, (*value.taints, *taints))
    test = externals.validation(m, callee, call, receiver) if callee.known.validators else None
    return Value(value.atoms, distinct(taints), test)


def _contents(m: Machine, callee: External, call: Call, opened: External) -> Taints:
    """A file is a store, by the fixed parts of its name. Who chooses it chooses its contents."""
    path = join_all(externals.arguments(m, callee, Role.OPEN, call))
    written = files.contents(m, path)
    chosen = pieces.altered(m, having(path.taints, Label.PARAMETER))
    name = files.name_of(path)
    if not name.strip(HOLE + "."):
        return (*written, *chosen)
    opened.shared = Store(Medium.FILE, name)
    return (*written, *(chosen if HOLE in name else ()), pieces.stored(m, opened.shared))
