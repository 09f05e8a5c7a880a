"""Reading and writing `value.name`."""

from collections.abc import Sequence

from rave.flow import il
from rave.flow.interpret import parameters, variables
from rave.flow.machine import Machine
from rave.flow.models.library import NO_KNOWLEDGE
from rave.flow.models.schema import Role
from rave.flow.program import Question
from rave.flow.summary import Medium, Store
from rave.flow.tracking import externals, pieces, stores
from rave.flow.values.values import (
    NOTHING,
    UNKNOWN,
    UNWRITTEN,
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
    Super,
    Text,
    Value,
    const,
    declared_in,
    join_all,
    of,
)
from rave.flow.web import guards, records


def read(m: Machine, value: Value, name: str, *, calling: bool = False) -> Value:
    """With `calling`, it is a method, which holds what its object holds."""
    if len(value.atoms) == 1:
        result = _read_atom(m, value.atoms[0], value, name, calling)
    else:
        result = join_all([_read_atom(m, atom, value, name, calling) for atom in value.atoms])
    return result if result.atoms else _unknown(m, "?", value, name, calling)


def _read_atom(m: Machine, atom: Atom, value: Value, name: str, calling: bool) -> Value:
    if type(atom) is External:
        return _of_external(m, atom, value, name, calling)
    if special := m.special_attribute(atom, value, name, calling):
        return special
    match atom:
        case Instance():
            return _of_instance(m, atom, Value((atom,), value.taints), name, calling)
        case Import():
            return m.member(atom.stem, name)
        case Class():
            found = _inherited(m, atom.lineage, of(atom), name)
            if atom.table and not any(isinstance(a, Bound | Function | Class) for a in found.atoms):
                return found if found.constant else of(records.column(m, atom, name))
            return found if found.atoms else _foreign(m, atom, value, name, calling)
        case Super():
            holder = atom.receiver.atoms[0] if atom.receiver.atoms else None
            lineage = holder.of.lineage if isinstance(holder, Instance) else atom.after.lineage
            later = lineage[lineage.index(atom.after) + 1 :] if atom.after in lineage else []
            found = _inherited(m, later, atom.receiver, name)
            return found if found.atoms else Value((Method(atom, name),), atom.receiver.taints)
        case Const(None):
            return NOTHING
        case Items() | Function() if name in atom.fields:
            return atom.fields[name]
        case Const() | Text() | Items() | Entries():
            return Value((Method(atom, name),), value.taints)
    return _unknown(m, "?", value, name, calling)


def _unknown(m: Machine, holder: str, value: Value, name: str, calling: bool) -> Value:
    external = externals.new(m, f"{holder}.{name}")
    if calling:
        return Value((external,), value.taints)
    return externals.through(m, external, value.taints, const(name))


def _of_external(m: Machine, holder: External, value: Value, name: str, calling: bool) -> Value:
    if not holder.fields or not (written := holder.fields.get(name, NOTHING)).atoms:
        return _as_library_has_it(m, holder, value, name, calling)
    if UNWRITTEN.only not in written.atoms:
        return written
    own = Value(tuple(a for a in written.atoms if a is not UNWRITTEN.only), written.taints)
    return join_all([_as_library_has_it(m, holder, value, name, calling), own])


def _as_library_has_it(
    m: Machine, holder: External, value: Value, name: str, calling: bool
) -> Value:
    if holder.model and (own := _of_model(m, holder, holder.model, value, name, calling)):
        return own
    if Role.PROXY in holder.known.roles and holder.call and holder.call.positional:
        if isinstance(target := holder.call.positional[0].only, Function):
            return read(m, m.call(of(target), Call(m.place)), name, calling=calling)
    if calling and m.visit.view and (likely := _likely_object(m, holder, name)):
        return read(m, likely.holding(value.taints), name, calling=True)
    found = externals.member(m, holder, name)
    if calling:
        return Value((found,), value.taints)
    records.related(holder, found, name)
    return externals.through(m, found, pieces.of_related(m, value.taints, name), const(name))


def _of_model(
    m: Machine, holder: External, model: Class, value: Value, name: str, calling: bool
) -> Value | None:
    """A method of the project's own, on a record or on its model's manager."""
    if holder.touch:
        is_own = model.method(name) is not None
        return (
            _inherited(m, model.lineage, Value((holder,), value.taints), name) if is_own else None
        )
    for manager in model.declared(holder.name.removeprefix("model.")).atoms:
        if isinstance(manager, Instance) and manager.of.defines(name):
            return read(m, of(manager), name, calling=calling)
    return None


def _likely_object(m: Machine, holder: External, method: str) -> Value | None:
    """An object that was put on the application elsewhere is known by its name and its method."""
    key = holder.call.get(0) if holder.call and holder.name.endswith("[]") else None
    word = (key and key.string) or holder.word
    if holder.table or holder.known is not NO_KNOWLEDGE or word.endswith(")"):
        return None
    for reference in m.ask(Question.CLASS_OF_ATTRIBUTE, word.lstrip("?").replace("_", "").lower()):
        found = variables.class_at(m, reference)
        if found and found.defines(method) and not found.table:
            return parameters.typical(m, found)
    return None


def _of_instance(m: Machine, instance: Instance, value: Value, name: str, calling: bool) -> Value:
    of_class, shared = instance.of, instance.shared
    found = instance.fields.get(name, NOTHING)
    if not found.atoms:
        found = _inherited(m, of_class.lineage, value, name)
        if found.atoms and of_class.method(name):
            return found
    if not found.atoms and of_class.defines(m.special.missing_attribute):
        return m.call_special(value, m.special.missing_attribute, const(name))
    if not found.atoms:
        found = _foreign(m, of_class, value, name, calling)
        if shared and not calling and not of_class.foreign and m.visit.reads_memory:
            found = found.holding([pieces.stored(m, Store(shared.medium, f"{shared.name}.{name}"))])
        return found
    if shared:
        is_changed = any(name in each.scope.module.changed_attributes for each in of_class.lineage)
        found = (stores.as_reassigned if is_changed else stores.as_shared)(m, shared, found, name)
        if of_class.table:
            found = found.holding([pieces.stored(m, of_class.table, (name,))])
    return found.holding(pieces.under_key(m, value.taints, name)) if value.taints else found


def _inherited(m: Machine, lineage: Sequence[Class], receiver: Value, name: str) -> Value:
    value = variables.resolved(m, declared_in(lineage, name))
    if not any(isinstance(atom, Function | Instance) for atom in value.atoms):
        return value
    return join_all([_bind(m, atom, receiver) for atom in value.atoms]).holding(value.taints)


def _bind(m: Machine, atom: Atom, receiver: Value) -> Value:
    holder = receiver.atoms[0] if receiver.atoms else None
    if isinstance(atom, Instance) and atom.of.defines(m.special.descriptor):
        return m.call_special(of(atom), m.special.descriptor, receiver, UNKNOWN)
    if not isinstance(atom, Function):
        return of(atom)
    code = atom.innermost.code
    if code.receiver is il.Receiver.CLASS:
        return of(Bound(atom, of(holder.of) if isinstance(holder, Instance) else receiver))
    if code.receiver is il.Receiver.NONE or isinstance(holder, Class):
        return of(atom)
    bound = of(Bound(atom, receiver))
    return m.call(bound, Call(m.place)) if code.accessor is il.Accessor.GETTER else bound


def _foreign(m: Machine, of_class: Class, value: Value, name: str, calling: bool) -> Value:
    """What it may inherit from a library, or may be given by code that we did not run."""
    if not of_class.foreign:
        return _unknown(m, "?self", value, name, calling)
    members = [externals.member(m, base, name) for base in of_class.foreign]
    found = max(members, key=_is_modelled)
    if Role.CLEANED in found.known.roles:
        return m.cleaned_data(of_class)
    if not calling:
        return externals.through(m, found, value.taints, const(name))
    is_dump = Role.DUMP in found.known.roles
    return Value((Method(Super(of_class, value), name) if is_dump else found,), value.taints)


def _is_modelled(member: External) -> bool:
    known = member.known
    return bool(known.roles or known.sources or known.sinks or member.name.startswith("web."))


def write(m: Machine, target: Value, name: str, value: Value) -> None:
    for atom in target.atoms:
        holder = variables.scope_of(m, atom.stem) if isinstance(atom, Import) else atom
        if isinstance(holder, Instance):
            if (getter := holder.of.method(name)) and getter.setter:
                m.call(of(Bound(getter.setter, of(holder))), Call(m.place, [value]))
                continue
            if holder.of.table:
                stores.write(m, holder.of.table, name, value)
        if isinstance(holder, External):
            assign_to_library(m, f"{holder.name}.{name}=", holder, [value])
            records.set_field(m, holder, name, value)
        if isinstance(holder, Object):
            if holder.shared and value.taints:
                stores.write(m, Store(Medium.MEMORY, f"{holder.shared.name}.{name}"), "", value)
            (m.heap.write if len(target.atoms) == 1 else m.heap.add)(holder, name, value)


def assign_to_library(m: Machine, name: str, holder: External, values: list[Value]) -> None:
    setting, call = externals.new(m, name, holder), Call(m.place, values)
    externals.check_sinks(m, setting, call)
    if setting.known.roles:
        guards.play(m, setting, call)
