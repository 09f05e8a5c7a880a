"""Making objects of the project's own classes."""

from rave.flow.interpret import following
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.tracking import externals, pieces
from rave.flow.values.values import UNKNOWN, Call, Class, External, Instance, Value, held_by, of
from rave.flow.web import records


def construct(m: Machine, of_class: Class, call: Call) -> Value:
    instance = Instance(m.heap.time, of=of_class)
    if allocator := of_class.method(m.special.allocator):
        made = following.invoke(m, allocator, call.having([of(of_class), *call.positional]))
        instance = next((atom for atom in made.atoms if isinstance(atom, Instance)), instance)
    value = of(instance)
    if constructor := of_class.method(m.special.constructor):
        if of_class.table:
            records.create(m, of_class.table, call, writes=False)
        outcome = following.invoke(m, constructor, call.having([value, *call.positional]))
        return value.holding(outcome.taints)  # which it has only if it was not followed
    if of_class.table:
        records.create(m, of_class.table, call)
    if any(Role.NUMBER_TYPE in base.known.roles for base in of_class.foreign):
        return value  # a member of an enumeration
    rest = initialise(m, instance, call)
    if finisher := of_class.method(m.special.after_construction):
        following.invoke(m, finisher, Call(call.place, [value]))
    return value.holding(rest.taints)


def initialise(m: Machine, instance: Instance, call: Call) -> Value:
    """As a data class does. Returns what went to a library's constructor, to be held as a whole."""
    declared = list(instance.of.typed_fields())
    for name, value in (*zip(declared, call.positional, strict=False), *call.named.items()):
        m.heap.write(instance, name, value)
    rest = [*call.positional[len(declared) :], call.more_positional, call.more_named]
    for base in instance.of.foreign:
        externals.check_sinks(m, base, call)
        if Role.REGISTER in base.known.roles:
            m.visit.handed.append((base, call))
        for record in externals.arguments(
            m, base, Role.UPDATE, call
        ):  # a form that is bound to one
            for atom in record.atoms:
                if isinstance(atom, External):
                    records.change(m, atom)
    rest += [call.named.get(name) for name in ("data", "formdata") if not declared]
    return UNKNOWN.holding(pieces.derived(m, held_by(filter(None, rest))))
