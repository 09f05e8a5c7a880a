"""A call goes to whatever the callee may be."""

from contextlib import suppress

from rave.flow.interpret import dispatch, following, functions, instances, library_calls
from rave.flow.machine import Machine
from rave.flow.models.library import NO_KNOWLEDGE
from rave.flow.tracking import externals, pieces
from rave.flow.values.values import (
    MAX_OWN_ATOMS,
    NOTHING,
    Atom,
    Bound,
    Call,
    Class,
    Const,
    External,
    Function,
    Instance,
    Method,
    Partial,
    Text,
    Value,
    held_by,
    join_all,
    of,
)
from rave.flow.visit import UnreachableError


def call(m: Machine, callee: Value, call: Call) -> Value:
    m.visit.fuel -= 1
    if len(callee.atoms) == 1:
        return _call_atom(m, callee.atoms[0], callee, call)
    if len(callee.atoms) >= MAX_OWN_ATOMS:
        m.visit.leave_out(f"all but {MAX_OWN_ATOMS} functions that line {m.line} may call")
    atoms = _distinct_targets(callee, call)
    if len(atoms) < 2:
        return _call_atom(m, atoms[0] if atoms else Const(None), callee, call)
    start, guards, passed = m.heap.checkpoint(), m.visit.guards, m.visit.guards
    states, results = [], []
    floor = m.visit.floor
    for turn, atom in enumerate(atoms):
        later = len(atoms) - turn - 1  # each has the same claim to the fuel
        m.visit.floor = floor + max(0, m.visit.fuel - floor) * later // (later + 2)
        with suppress(UnreachableError):
            results.append(m.heap.settled(_call_atom(m, atom, callee, call)))
            states.append(m.heap.capture(start))
            passed |= m.visit.guards
        m.heap.undo(start)
        m.visit.guards = guards
    m.visit.guards, m.visit.floor = passed, floor
    if not m.heap.merge(start, states):
        raise UnreachableError
    result = join_all(results)
    # A value that is either text or a library's object is checked by the same method.
    return Value(result.atoms, result.taints, next((v.test for v in results if v.test), None))


def _distinct_targets(callee: Value, call: Call) -> list[Atom]:
    """Without those that the arguments do not fit, and with one of each library function."""
    targets: dict[object, Atom] = {}
    for atom in callee.atoms:
        match atom:
            case Const():
                continue
            case External():
                targets.setdefault((atom.name, atom.touch and id(atom.touch)), atom)
            case Bound() if functions.accepts(atom.function, call, 1):
                targets[atom.function, atom.receiver.atoms] = atom
            case Function() if functions.accepts(atom, call, 0):
                targets[atom] = atom
            case Method(Const() | Text()):
                targets[atom.receiver, atom.name] = atom
            case Bound() | Function():
                continue
            case _:
                targets[atom] = atom
    return list(targets.values())


def _call_atom(m: Machine, atom: Atom, callee: Value, call: Call) -> Value:
    match atom:
        case External():
            return library_calls.call(m, atom, Value((atom.parent or atom,), callee.taints), call)
        case Method():
            return m.call_method(atom, callee, call)
        case Function() | Class() if _is_modelled(m, atom.qualified):
            return library_calls.call(m, externals.new(m, atom.qualified), NOTHING, call)
        case Bound(function) if _is_modelled(m, function.qualified):
            return library_calls.call(m, externals.new(m, function.qualified), atom.receiver, call)
        case Function():
            return following.invoke(m, atom, call)
        case Bound(function):
            whole = call.having([atom.receiver, *call.positional])
            overridden = function.code.is_abstract and dispatch.overriding(m, function, whole)
            return overridden or following.invoke(m, function, whole)
        case Class():
            return instances.construct(m, atom, call)
        case Partial(_, early):
            whole = Call(call.place, early.positional + call.positional, early.named | call.named)
            whole.more_positional = call.more_positional or early.more_positional
            whole.more_named = call.more_named or early.more_named
            return m.call(atom.callee, whole)
        case Instance() if target := atom.of.method(m.special.call):
            return following.invoke(m, target, call.having([of(atom), *call.positional]))
    given = held_by([Value((), callee.taints), *call.values()])
    return pieces.unknown(m, "a call", given)


def _is_modelled(m: Machine, name: str) -> bool:
    """By the user, whose word counts for more than the function's body."""
    known = m.library.internal
    return bool(m.library.own) and not (known[name] is known[f"{name}()"] is NO_KNOWLEDGE)
