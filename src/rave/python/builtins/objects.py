"""What Python does with objects by itself: special attributes, `with`, and inherited methods."""

from rave.flow import il
from rave.flow.data import containers
from rave.flow.interpret import instances, library_calls
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.tracking import externals, pieces
from rave.flow.values import layout
from rave.flow.values.values import (
    NONE,
    NOTHING,
    UNKNOWN,
    Atom,
    Call,
    Class,
    Function,
    Instance,
    Items,
    Partial,
    Super,
    Value,
    const,
    held,
    held_by,
    of,
)

_THE_FUNCTION_ITSELF = ("delay", "__call__", "__wrapped__")


def special_attribute(m: Machine, holder: Atom, name: str) -> Value | None:
    if isinstance(holder, Instance):
        if name == "__dict__":
            return of(containers.new_entries(m, holder.fields.items()))
        return of(holder.of) if name == "__class__" else None
    if isinstance(holder, Class):
        if name == "as_view":
            return of(Partial(of(externals.root(m, "identity")), Call(m.place, [of(holder)])))
        return const(holder.code.name) if name == "__name__" else None
    if isinstance(holder, Function) and name == "__name__":
        return const(holder.name)
    return of(holder) if isinstance(holder, Function) and name in _THE_FUNCTION_ITSELF else None


def entered(m: Machine, manager: Value) -> Value:
    for atom in manager.atoms:
        if isinstance(atom, Items) and atom.kind is il.Collection.GENERATOR:
            return containers.element(m, manager)
        for name in ("__enter__", "__aenter__"):
            if isinstance(atom, Instance) and atom.of.defines(name):
                return m.call_special(manager, name)
    return manager


def any_field(subject: Value) -> Value:
    is_own = any(isinstance(atom, Instance) for atom in subject.atoms)
    return UNKNOWN.holding(held(subject)) if is_own else subject


def call_inherited(m: Machine, parent: Super, name: str, call: Call) -> Value:
    """A method that a class of the project has from `object` or from a library."""
    holder = parent.receiver.atoms[0] if parent.receiver.atoms else None
    if name == "__new__" and isinstance(holder, Class):
        return of(Instance(m.heap.time, of=holder))
    if name == "__init__" and isinstance(holder, Instance):
        m.heap.add(holder, "args", instances.initialise(m, holder, call))
        return NONE
    for base in parent.after.foreign[:1]:
        inherited = externals.member(m, base, name)
        if Role.DUMP in inherited.known.roles and isinstance(holder, Instance):
            left_out = [v.string for v in layout.exactly(call.named.get("exclude", NOTHING)) or ()]
            kept = ((key, value) for key, value in holder.fields.items() if key not in left_out)
            return Value((containers.new_entries(m, kept),), parent.receiver.taints)
        return library_calls.call(m, inherited, parent.receiver, call)
    return pieces.unknown(m, f"{name}()", held_by([parent.receiver, *call.values()]))
