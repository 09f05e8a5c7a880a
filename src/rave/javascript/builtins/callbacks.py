"""Functions that are called later: by a promise, an emitter or a library. They are run at once."""

import itertools
import re

from rave.flow import il
from rave.flow.data import containers
from rave.flow.interpret import branches, library_calls
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Passes
from rave.flow.sinks import ledger
from rave.flow.tracking import externals, pieces
from rave.flow.values.taint import Taint
from rave.flow.values.values import (
    NONE,
    NOTHING,
    UNKNOWN,
    Atom,
    Bound,
    Call,
    Entries,
    External,
    Function,
    Partial,
    Slot,
    Value,
    held,
    is_text,
    join,
    join_all,
    of,
)
from rave.flow.visit import UnreachableError
from rave.flow.web import guards
from rave.javascript.builtins import objects
from rave.javascript.lowering.context import THIS

REQUEST = re.compile(r"_?(req|request)")
RESPONSE = re.compile(r"_?(res|resp|response|reply)")
_ERROR = re.compile(r"_?(err\w*|\w+Err(or)?)")
_LISTENS = ("on", "once", "addListener", "prependListener", "addEventListener")
_REJECTIONS = "promise reject"
_ANY_EVENT = ("on", None)


def is_callable(value: Value) -> bool:
    return any(isinstance(atom, Function | Bound | Partial) for atom in value.atoms)


def function_of(atom: Atom | None) -> Function | None:
    if isinstance(atom, Partial):
        return function_of(atom.callee.only)
    return (
        atom.function if isinstance(atom, Bound) else atom if isinstance(atom, Function) else None
    )


def parameters(function: Function | None) -> list[il.Parameter]:
    return [each for each in function.parameters if each.name != THIS] if function else []


def names(function: Function | None) -> list[str]:
    return [each.name for each in parameters(function)]


def takes_request(function: Function | None) -> bool:
    """Whether it takes a request and a response, side by side, or a context and what comes next."""
    words = names(function)
    if words == ["ctx", "next"]:
        return True
    pairs = itertools.pairwise(words)
    return any(REQUEST.fullmatch(a) and RESPONSE.fullmatch(b) for a, b in pairs)


def now(m: Machine, function: Value, *arguments: Value) -> Value:
    """If it throws, its caller goes on."""
    try:
        return m.call(function, Call(m.place, list(arguments)))
    except UnreachableError:
        return NOTHING


def maybe(m: Machine, function: Value, *arguments: Value) -> Value:
    """On one path it is called, and on another it is not."""
    results = []

    def arm() -> bool:
        results.append(m.heap.settled(m.call(function, Call(m.place, list(arguments)))))
        return True

    branches.fork(m, UNKNOWN, arm, lambda: True)
    return join_all(results)


def error(m: Machine) -> Value:
    caught = Taint(Label.ERROR, m.place, "any error is caught")
    return UNKNOWN.holding([pieces.untraced(m, "error"), caught])


def of_library(m: Machine, callee: External, receiver: Value, call: Call) -> Value | None:
    """A callback is given what the call would return as a promise, and an error if it asks."""
    if callee.word == "emit" and callee.parent and call.positional:
        _emit(m, callee.parent, call)
    if not (given := [each for each in call.positional if is_callable(each)]):
        return None
    if callee.word in _LISTENS and callee.parent:
        m.heap.add(callee.parent, ("on", call.positional[0].string), given[-1])
    plain = list(call.positional)
    while plain and is_callable(plain[-1]):
        plain.pop()
    result = library_calls.as_modelled(m, callee, receiver, call.having(plain))
    if isinstance(made := result.only, External) and made.parent is callee and made.call:
        made.call = call
    if not m.frame.function and callee.born < 0 and given[0] is call.positional[0]:
        if not callee.known.propagators:
            return result  # it wraps the function, which is then an entry point
    returned = join_all(_call_back(m, each, result, call) for each in given)
    if any(each.passes is Passes.CALLBACK for each in callee.known.propagators) and returned.atoms:
        return returned
    is_unknown = not callee.known.propagators and not callee.known.sinks
    return result.holding(pieces.altered(m, held(returned))) if is_unknown else result


def _call_back(m: Machine, function: Value, result: Value, call: Call) -> Value:
    words = names(code := function_of(function.atoms[0]))
    if takes_request(code):
        return NOTHING
    arguments = [
        error(m)
        if not position and (_ERROR.fullmatch(word) or (word in ("e", "_") and words[1:]))
        else Value(result.atoms, pieces.under_key(m, result.taints, position))
        if position > 1 or (position and not _ERROR.fullmatch(words[0]))
        else result
        for position, word in enumerate(words)
    ]
    if call.positional[-2:-1] == [function]:  # by convention, its `this` follows it
        function = objects.with_receiver(m, function, call.positional[-1])
    return maybe(m, function, *arguments)


def _emit(m: Machine, emitter: External, call: Call) -> None:
    name = call.positional[0].string
    for key, listeners in list(emitter.fields.items()):
        if isinstance(key, tuple) and key[:1] == ("on",):
            if name is None or key in (("on", name), _ANY_EVENT):
                maybe(m, listeners, *call.positional[1:])


def promise(m: Machine, call: Call) -> Value:
    """A promise is kept as the value that it is fulfilled with."""
    cell = of(containers.new_entries(m))
    settle = objects.built_in(m, "promise resolve", cell), objects.built_in(m, "promise reject")
    now(m, call.get(0) or UNKNOWN, *settle)
    return _fulfilled(m, cell)


def _fulfilled(m: Machine, cell: Value) -> Value:
    value = cell.only.fields.get(Slot.REST) if isinstance(cell.only, Entries) else None
    if value and value.constant:  # code that was not followed may fulfil it too
        return join(value, UNKNOWN)
    return value or pieces.unknown(m, "Promise()", ())


def resolve(m: Machine, call: Call) -> Value:
    """It lasts whichever path called it, and so goes past the heap's journal."""
    if isinstance(cell := call.positional[0].only, Entries):
        given = m.heap.settled(call.get(1) or NONE)
        cell.fields[Slot.REST] = join(cell.fields.get(Slot.REST, NOTHING), given)
    return NONE


def resolve_second(m: Machine, call: Call) -> Value:
    return resolve(m, call.having([call.positional[0], *call.positional[2:]]))


def reject(m: Machine, call: Call) -> Value:
    """Its reason goes to the next handler, of a `try` or of a promise."""
    guards.refuse(m)
    m.heap.add(externals.root(m, _REJECTIONS), Slot.REST, join_all(call.values()))
    for raised in m.visit.handlers[-1:]:
        raised.values += call.values()
    return NONE


def promisified(m: Machine, call: Call) -> Value:
    function, *arguments = call.positional
    cell = of(containers.new_entries(m))
    now(m, function, *arguments, objects.built_in(m, "promise resolve second", cell))
    return _fulfilled(m, cell)


def then(m: Machine, call: Call) -> Value:
    value, *handlers = call.positional or [UNKNOWN]
    result = now(m, handlers[0], value) if handlers and not handlers[0].constant else value
    return catch(m, call.having([result if result.atoms else UNKNOWN, *handlers[1:]]))


def catch(m: Machine, call: Call) -> Value:
    value, *handlers = call.positional or [UNKNOWN]
    if not (handlers := list(filter(is_callable, handlers))):
        return value
    rejections = externals.root(m, _REJECTIONS)
    reason = error(m).holding(held(rejections.fields.get(Slot.REST, NOTHING)))
    m.heap.write(rejections, Slot.REST, NOTHING)
    own = (maybe(m, each, reason) for each in handlers)
    return join_all([value, *own])


def finally_(m: Machine, call: Call) -> Value:
    for each in filter(is_callable, call.positional[1:]):
        now(m, each)
    return call.get(0) or UNKNOWN


def later(m: Machine, call: Call) -> Value:
    """`setTimeout` and its kin, whose arguments follow a delay."""
    function = call.get(0) or UNKNOWN
    if is_callable(function) or (isinstance(function.only, External) and not function.taints):
        maybe(m, function, *call.positional[2:])
    else:
        ledger.reach(m, "code", function.taints if is_text(function) else ())
    return UNKNOWN
