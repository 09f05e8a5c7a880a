"""The arguments that a framework gives to a function: input, and dependencies."""

import re
from collections.abc import Iterable
from contextlib import suppress

from rave.flow import il
from rave.flow.data import containers
from rave.flow.entries import trials
from rave.flow.entries.views import submitted
from rave.flow.facts import BOUNDED, NO_FACTS, NUMBER, Facts, Mark, just, without
from rave.flow.interpret import functions, parameters
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role
from rave.flow.summary import Medium, Store, Trait
from rave.flow.tracking import externals, pieces
from rave.flow.values import layout, regex
from rave.flow.values.taint import has
from rave.flow.values.values import (
    NOTHING,
    Call,
    Class,
    External,
    Function,
    Instance,
    Items,
    Value,
    const,
    of,
)
from rave.flow.visit import UnreachableError
from rave.flow.web import guards, routes

_MAX_DEPTH = 8
_NOT_INPUT = {"self", "cls", "root", "parent", "info", "_", "obj", "context", "ctx", "response"}


def request(m: Machine) -> Value:
    return of(externals.root(m, "web.request"))


def from_url(m: Machine, function: Function, url: str | None, name: str) -> Call:
    """If the URL is not known here, the table of URLs decides later whether these are input."""
    call = Call(function.place)
    store = Store(Medium.URL, name) if url is None else None
    for position, parameter in enumerate(function.parameters):
        word = parameter.name
        if word in ("request", "req") and not position:
            call.positional.append(request(m))  # where decorators expect it
        elif word == "request":
            call.named[word] = request(m)
        elif url is None or re.search(rf"[<{{:]{word}[>}}:]", url):
            kinds = parameters.types(m, parameter.types, function.scope)
            numeric = routes.is_numeric(url, word) if url else parameters.is_number(kinds)
            call.named[word] = submitted(m, word, NUMBER if numeric else NO_FACTS, store)
            m.visit.traits.add(Trait.URL_INPUT)
    if function.takes(il.Passing.OTHER_NAMES) and (url is None or re.search("[<{]", url)):
        call.more_named = submitted(m, "kwargs", store=store)
    return call


def from_helper_or_url(m: Machine, function: Function) -> Call:
    """It takes a request, and may as well be a helper that other functions call."""
    call = from_url(m, function, None, function.qualified)
    for name, value in call.named.items():
        if value.taints and Mark.NUMBER not in value.taints[0].facts:
            call.named[name] = value.holding([parameters.caller_taint(m, function, name)])
    return call


def by_unknown_library(m: Machine, function: Function) -> Call:
    """Input, if the project turns out not to call the function itself."""
    call = parameters.from_caller(m, function)
    store = Store(Medium.CALLBACK, function.qualified)
    for name, value in call.named.items():
        facts = just(Mark.ASSUMED) | (value.taints[0].facts & NUMBER)
        call.named[name] = value.holding(submitted(m, name, facts, store).taints[:1])
    return call


def from_command_line(m: Machine, function: Function) -> Call:
    call = Call(function.place)
    for parameter in function.parameters:
        kinds = parameters.types(m, parameter.types, function.scope)
        facts = NUMBER if parameters.is_number(kinds) else NO_FACTS
        call.named[parameter.name] = submitted(m, parameter.name, facts, label=Label.LOCAL)
    return call


def injected(m: Machine, function: Function, depth: int = 0) -> Call:
    call = Call(function.place)
    for parameter in function.parameters:
        name, kinds = parameter.name, parameters.types(m, parameter.types, function.scope)
        default = function.defaults.get(name, NOTHING)
        named = [a for a in (*kinds.atoms, *default.atoms) if isinstance(a, External)]
        if marker := next((a for a in named if Role.DEPENDENCY in a.known.roles), None):
            value = _dependency(m, marker, kinds, depth)
            if not any(_is_telling(atom) for atom in value.atoms):
                value = parameters.by_type(m, name, kinds).holding(value.taints)
        elif name == "request" and not any(isinstance(a, Class) for a in kinds.atoms):
            value = request(m)
        else:
            value = _input(m, name, kinds, default, depth) or parameters.by_type(m, name, kinds)
        call.named[name] = value
    if function.takes(il.Passing.OTHER_NAMES):
        call.more_named = submitted(m, "kwargs")
    if function.takes(il.Passing.OTHER_POSITIONS):
        call.more_positional = submitted(m, "args")
    return call


def _is_telling(atom: object) -> bool:
    return isinstance(atom, Instance) or (
        isinstance(atom, External)
        and bool(atom.known.roles or atom.table or atom.known.sources or "." in atom.name)
    )


def run_dependencies(m: Machine, declared: Iterable[Value]) -> None:
    """Those that a route or its router lists only for their effect."""
    for atom in layout.within(declared):
        if isinstance(atom, External) and Role.DEPENDENCY in atom.known.roles:
            _dependency(m, atom, NOTHING, 0)


def _dependency(m: Machine, marker: External, kinds: Value, depth: int) -> Value:
    provider = (marker.call and marker.call.get(0, "dependency")) or kinds
    before, result = m.visit.guards, pieces.unknown(m, "a dependency", ())
    m.visit.guards = frozenset()
    for atom in provider.atoms[:1] if depth < _MAX_DEPTH else ():
        with suppress(UnreachableError):
            result = _provided(m, atom, depth + 1) or result
    identifies, m.visit.guards = Trait.LOGIN in m.visit.guards, m.visit.guards | before
    if any(isinstance(a, Items) and a.kind is il.Collection.GENERATOR for a in result.atoms):
        result = containers.element(m, result)
    is_input = has(result.taints, Label.REMOTE) or any(t.store for t in result.taints)
    if identifies and not has(result.taints, Label.IDENTITY) and not is_input:
        result = result.holding([pieces.source(m, Label.IDENTITY, "the current user")])
    return result


def _provided(m: Machine, provider: object, depth: int) -> Value | None:
    match provider:
        case Function():
            return functions.run(m, provider, injected(m, provider.innermost, depth))
        case Class() if constructor := provider.method("__init__"):
            return m.call(of(provider), injected(m, constructor, depth))
        case Class():
            return _body(m, provider, depth)
        case Instance() if method := provider.of.method("__call__"):
            return functions.run(m, method, injected(m, method, depth).having([of(provider)]))
        case External():
            guards.enforce(m, trials.of_library(m, provider))
            value = externals.produced(m, externals.new(m, f"{provider.name}()", provider))
            return value if value.taints else value.holding([pieces.untraced(m, provider.name)])
    return None


def _input(m: Machine, name: str, kinds: Value, default: Value, depth: int) -> Value | None:
    """None for a parameter that is one of the framework's own objects."""
    if parameters.is_number(kinds):
        return submitted(m, name, NUMBER | _constraints(kinds, default))
    for atom in kinds.atoms:
        if isinstance(atom, Class):
            return _body(m, atom, depth + 1) if depth < _MAX_DEPTH // 2 else submitted(m, name)
        if isinstance(atom, External) and m.library.external[f"{atom.name}()"].aliases:
            return None
    if name in _NOT_INPUT and not kinds.atoms:
        return None
    value = submitted(m, name, _constraints(kinds, default))
    markers = [atom for atom in (*kinds.atoms, *default.atoms) if isinstance(atom, External)]
    for marker in markers:
        entry = externals.new(m, f"{marker.name}[]", marker)
        value = value.holding(externals.produced(m, entry, name).taints)
    if any(marker.word.lower() in ("dict", "any") for marker in markers):
        return Value((externals.root(m, "web.request.json"),), value.taints)
    return value


def _constraints(kinds: Value, default: Value) -> Facts:
    facts = NO_FACTS
    for atom in (*kinds.atoms, *default.atoms):
        if isinstance(atom, External) and atom.call:
            named = atom.call.named
            if named.keys() & {"le", "lt"}:
                facts |= BOUNDED
            if pattern := named.get("pattern", named.get("regex", NOTHING)).string:
                facts |= without(regex.excluded(pattern, from_start=False, to_end=False))
    return facts


def _body(m: Machine, schema: Class, depth: int) -> Value:
    """An object whose fields are filled from the request, each as its type allows."""
    instance = Instance(m.heap.time, of=schema)
    for name, (types, declarer) in schema.typed_fields().items():
        kinds = parameters.types(m, types, declarer.scope)
        value = _input(m, name, kinds, declarer.fields.get(name, NOTHING), depth)
        instance.fields[name] = _validated(m, schema, name, value or submitted(m, name))
    return of(instance).holding(() if instance.fields else submitted(m, schema.code.name).taints)


def _validated(m: Machine, schema: Class, name: str, value: Value) -> Value:
    for method in (a for each in schema.lineage for v in each.fields.values() for a in v.atoms):
        for decorator in method.applied if isinstance(method, Function) else ():
            if Role.VALIDATES_FIELD in decorator.known.roles and decorator.call:
                if any(each.atoms == const(name).atoms for each in decorator.call.positional):
                    assert isinstance(method, Function)
                    with suppress(UnreachableError):
                        value = functions.run(m, method, Call(m.place, [of(schema), value]))
    return value
