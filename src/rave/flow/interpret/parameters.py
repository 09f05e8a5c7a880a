"""The arguments of a function whose caller is not known, and the objects that it is called on."""

from contextlib import suppress

from rave.flow import il, names
from rave.flow.facts import NO_FACTS, NUMBER, Mark, just
from rave.flow.interpret import functions
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role
from rave.flow.program import Question
from rave.flow.summary import Medium, Store, Summary
from rave.flow.tracking import externals, pieces, stores
from rave.flow.values.taint import Taint
from rave.flow.values.values import (
    UNKNOWN,
    Call,
    Class,
    External,
    Function,
    Instance,
    Scope,
    Value,
    join_all,
    of,
)
from rave.flow.visit import Frame, OutOfFuelError, UnreachableError, Visit

_MAX_NESTING = 40
_EXPORTED = just(Mark.EXPORTED)


def typical(m: Machine, of_class: Class) -> Value:
    """An object of this class that was made elsewhere, from arguments that we do not know."""
    if of_class not in m.typical_objects:
        instance, summary = Instance(-1, of=of_class), Summary()
        m.typical_objects[of_class] = (instance, summary)
        if (constructor := of_class.method(m.special.constructor)) and m.nesting < _MAX_NESTING:
            # Its flaws are found when it is itself an entry point, so this summary is dropped.
            visit = Visit(summary, reads_memory=False)
            with m.apart(visit, of_class.scope), suppress(UnreachableError, OutOfFuelError):
                functions.run(m, constructor, m.from_caller(constructor).having([of(instance)]))
        instance.shared = Store(Medium.MEMORY, of_class.qualified)
        stores.share_all(instance, instance.shared)
    instance, summary = m.typical_objects[of_class]
    m.depend_on(summary)
    return of(instance)


def receiver(m: Machine, function: Function) -> list[Value]:
    if not function.owner or function.code.receiver is il.Receiver.NONE:
        return []
    is_class = function.code.receiver is il.Receiver.CLASS or function.name == m.special.allocator
    return [of(function.owner) if is_class else typical(m, function.owner)]


def types(m: Machine, declared: il.Types, scope: Scope) -> Value:
    """The classes that a declaration names, and whatever is attached to it."""
    found = []
    frame, m.frame = m.frame, Frame(scope)
    try:
        for each in declared():
            with suppress(UnreachableError):
                found.append(m.evaluate(each))
    finally:
        m.frame = frame
    return join_all(found)


def is_number(kinds: Value) -> bool:
    """Or of another type whose values cannot carry an attack."""
    plain = [atom for atom in kinds.atoms if not (isinstance(atom, External) and atom.call)]
    bases = [atom.foreign if isinstance(atom, Class) else [atom] for atom in plain]
    return bool(bases) and all(
        any(isinstance(b, External) and Role.NUMBER_TYPE in b.known.roles for b in each)
        for each in bases
    )


def by_type(m: Machine, name: str, kinds: Value) -> Value:
    for atom in kinds.atoms:
        if isinstance(atom, Class):
            return typical(m, atom)
        if isinstance(atom, External) and "." in atom.name and not atom.call:
            typed = externals.new(m, f"{atom.name}()", atom)
            is_abstract = Role.ANY_TYPE in atom.known.roles
            if not is_abstract and (name != "request" or typed.name == "web.request"):
                return externals.produced(m, typed)
    return of(externals.new(m, f"?{name}"))


def from_caller(m: Machine, function: Function) -> Call:
    call = Call(function.place)
    for parameter in function.parameters:
        name, kinds = parameter.name, types(m, parameter.types, function.scope)
        taints = [caller_taint(m, function, name)]
        taints[0].facts |= NUMBER if is_number(kinds) else NO_FACTS
        if label := names.sensitivity(name):
            taints.append(Taint(label, call.place, f"`{name}` is a secret", pieces.NOT_SUBMITTED))
        if source := m.library.parameters.get(name):
            taints.append(pieces.source(m, source.label, name))
        call.named[name] = by_type(m, name, kinds).holding(taints)
    for parameter in function.code.parameters:
        if parameter.passing is il.Passing.OTHER_POSITIONS:
            call.more_positional = UNKNOWN.holding([caller_taint(m, function, parameter.name)])
        elif parameter.passing is il.Passing.OTHER_NAMES:
            call.more_named = UNKNOWN.holding([caller_taint(m, function, parameter.name)])
    return call


def caller_taint(m: Machine, function: Function, name: str) -> Taint:
    is_constructor = function.name == m.special.constructor
    whose = function.owner.qualified if function.owner and is_constructor else function.qualified
    facts = NO_FACTS if _are_callers_known(m, function) else _EXPORTED
    note = f"`{name}` comes from a caller"
    return Taint(Label.PARAMETER, function.place, note, facts, Store(Medium.CALLER, whose))


def _are_callers_known(m: Machine, function: Function) -> bool:
    """Whether every call of it can be found by its name."""
    if function.scope.outer is not None or not function.code.name:
        return False
    if function.owner:
        is_special = function.name in (m.special.constructor, m.special.call, *m.special.common)
        if is_special or len(m.ask(Question.CLASSES_WITH_METHOD, function.name)) > 1:
            return False
    own_name = function.qualified.removeprefix(f"{function.scope.module.name}.")
    return not m.ask(Question.EXPORTERS, f"{function.scope.module.path}:{own_name}")
