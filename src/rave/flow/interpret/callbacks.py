"""Functions of the project that a library is given, to call at once or later."""

from rave.flow.data import containers
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.values import layout
from rave.flow.values.values import (
    NOTHING,
    Bound,
    Call,
    Class,
    Entries,
    External,
    Function,
    Items,
    Partial,
    Value,
)
from rave.flow.visit import UnreachableError

_CALLABLE = frozenset({Function, Bound, Partial})
_MAY_HOLD_ONE = _CALLABLE | {Class, Items, Entries}
_ALWAYS_NOTED = frozenset({Role.REGISTER, Role.MOUNT, Role.APPLICATION})


def note_handed(m: Machine, callee: External, call: Call) -> None:
    """What the library will do with them is decided once the visit is over."""
    given = (type(atom) for value in call.values() for atom in value.atoms)
    if not _MAY_HOLD_ONE.isdisjoint(given) or not _ALWAYS_NOTED.isdisjoint(callee.known.roles):
        m.visit.handed.append((callee, call))


def through_wrapper(m: Machine, callee: External, call: Call) -> Value | None:
    """What a library makes of a single function is taken to call that function."""
    if callee.call and len(callee.call.positional) == 1 and callee.name.endswith(")"):
        wrapped = callee.call.positional[0]
        if wrapped.atoms and all(type(atom) in _CALLABLE for atom in wrapped.atoms):
            return m.call(wrapped, call)
    return None


def call_now(m: Machine, call: Call) -> Value | None:
    """Call the function among the arguments with those that follow it."""
    for position, value in enumerate([*call.positional, *call.named.values()]):
        if any(
            type(atom) in _CALLABLE or (isinstance(atom, External) and atom.known.sinks)
            for atom in value.atoms
        ):
            try:
                return m.call(value, _arguments_for(m, value, call, position))
            except UnreachableError:  # it runs elsewhere, and its end is not ours
                return None
    return None


def _arguments_for(m: Machine, function: Value, call: Call, position: int) -> Call:
    packed = ("args", "kwargs")
    named = {k: v for k, v in call.named.items() if v is not function and k not in packed}
    named |= {str(k): v for k, v in layout.entries_of(call.named.get("kwargs", NOTHING))}
    following = call.positional[position + 1 :]
    inner = Call(call.place, following, named, call.more_positional, call.more_named)
    if arguments := call.named.get("args"):
        elements = layout.exactly(arguments)
        inner.positional = elements or []
        inner.more_positional = containers.element(m, arguments) if elements is None else None
    return inner
