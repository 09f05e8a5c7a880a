"""Call what a package offers as its users may: with any arguments, and on whatever it returns."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from rave.flow.machine import Machine
from rave.flow.program import Module, Question
from rave.flow.values import layout
from rave.flow.values.values import (
    NOTHING,
    Atom,
    Call,
    Class,
    Entries,
    Function,
    Import,
    Instance,
    Slot,
    Value,
    of,
)
from rave.flow.visit import ROUTE_FUEL, UnreachableError
from rave.javascript.builtins import callbacks, functions, modules
from rave.javascript.web import inputs

_ALLOWANCE = 400
_MAX_DEPTH = 4


def entries(m: Machine, module: Module) -> Iterator[Callable[[], None]]:
    if m.ask(Question.EXPORTERS, f"{module.path}:"):
        seen: set[object] = set()
        for value in modules.exports_of(m, module.path).values():
            yield partial(_use, m, value, seen, 0)


def _use(m: Machine, value: Value, seen: set[object], depth: int) -> None:
    for atom in value.atoms if depth <= _MAX_DEPTH else ():
        function = callbacks.function_of(atom)
        if (key := function.code if function else atom) not in seen:
            seen.add(key)
            for result in _results(m, atom):
                _use(m, result, seen, depth + 1)


def _results(m: Machine, atom: Atom) -> Iterator[Value]:
    """What a user can get from it."""
    if isinstance(atom, Class):
        constructor = atom.method(m.special.constructor)
        yield _call(m, of(atom), constructor) if constructor else m.call(of(atom), Call(m.place))
    elif function := callbacks.function_of(atom):
        is_constructor = bool(layout.entries_of(function.fields.get("prototype", NOTHING)))
        yield _call(m, functions.constructor(m, of(atom)) if is_constructor else of(atom), function)
        yield from (value for key, value in function.fields.items() if key != "prototype")
    elif isinstance(atom, Import):
        yield from modules.exports_of(m, atom.stem).values()
    elif isinstance(atom, Entries | Instance):
        prototype = atom.fields.get(Slot.PROTOTYPE, NOTHING)
        tables = atom.of.lineage if isinstance(atom, Instance) else [atom, *prototype.atoms]
        for name in [
            key for each in tables if isinstance(each, Entries | Class) for key in each.fields
        ]:
            if isinstance(name, str) and name[:1] not in "_#" and name != m.special.constructor:
                with suppress(UnreachableError):
                    yield m.attribute(of(atom), name, calling=True)


def _call(m: Machine, callee: Value, function: Function) -> Value:
    visit = m.visit
    m.line, visit.reads_memory = function.code.line, False
    visit.fuel, visit.allowance = ROUTE_FUEL // 2, _ALLOWANCE
    given = inputs.from_caller(m, function, is_offered=True)
    call = Call(given.place, list(given.named.values()), more_positional=given.more_positional)
    if given.more_positional:  # so that the first of its other arguments differs from the rest
        call.positional.append(
            inputs.from_caller(m, function, is_offered=True).more_positional or NOTHING
        )
    try:
        return m.call(callee, call)
    except UnreachableError:
        return NOTHING
