"""NestJS, whose routes, guards and arguments are declared by decorators."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rave.flow.entries import trials
from rave.flow.entries.views import Kind, View
from rave.flow.interpret import parameters
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.program import Question
from rave.flow.sinks import ledger, payloads
from rave.flow.summary import Gate, Trait
from rave.flow.values import layout
from rave.flow.values.values import (
    NONE,
    NOTHING,
    UNKNOWN,
    Bound,
    Call,
    Class,
    Entries,
    External,
    Function,
    Instance,
    Value,
    held,
    is_text,
    of,
    texts,
)
from rave.flow.visit import Defined
from rave.flow.web import guards
from rave.javascript.builtins import callbacks
from rave.javascript.libraries import schemas
from rave.javascript.web import handlers, inputs, middleware

_PARTS = {"Body": "body", "Query": "query", "Param": "params", "Headers": "headers"}
_PARTS |= {"UploadedFile": "file", "UploadedFiles": "files", "Session": "session"}
_WHOLE = {"Req": "request", "Request": "request", "Res": "response", "Response": "response"}
_OF_ROLES = "Role|Perm|Polic|Abilit|Scope"
_GLOBAL_ROLES = rf"(APP_GUARD[^}}]*|useGlobalGuards\(.*)({_OF_ROLES}|Access|Admin)"
"""Metadata only names the roles that a guard is to ask for."""
_IS_PUBLIC = re.compile(r"(?i).*(public|skip.?auth|anonymous).*")


def _calls(decorators: list[Value]) -> Iterator[tuple[str, External, Call]]:
    """Each with the name of what was called. One decorator may stand for several."""
    for atom in layout.within(decorators):
        if isinstance(atom, External) and atom.call:
            yield atom.word.removesuffix("()"), atom, atom.call


def _path(call: Call) -> str:
    first = call.get(0) or NOTHING
    return texts(dict(layout.entries_of(first)).get("path", first))[0] if first.atoms else ""


def declared_view(m: Machine, defined: Defined) -> View | None:
    function, owner = defined.function, defined.function.owner
    routes = [each for each in _calls([*defined.decorators]) if Role.ROUTE in each[1].known.roles]
    if not owner or not routes:
        return None
    method, _, call = routes[0]
    starts = [_path(each) for word, _, each in _calls(owner.decorators) if word == "Controller"]
    url = "/" + "/".join(filter(None, (each.strip("/") for each in (*starts, _path(call)))))
    decorators = [*owner.decorators, *defined.decorators]
    handler = of(Bound(function, parameters.typical(m, owner)))
    found = next(
        handlers.view(m, Kind.ROUTE, handler, partial(_arguments, m, function, decorators), url)
    )
    return handlers.at(
        replace(found, respond=partial(_send, m, decorators)), method, owner.qualified
    )


def _send(m: Machine, decorators: list[Value], value: Value) -> None:
    """A text is sent as a page, and anything else as JSON."""
    calls = {word: call for word, _, call in _calls(decorators)}
    payloads.reach(m, ledger.Landing("response", m.place), [value])
    headers = (
        [texts(each)[0].lower() for each in calls["Header"].positional] if "Header" in calls else []
    )
    if "Redirect" in calls:
        ledger.reach(m, "redirect", held(dict(layout.entries_of(value)).get("url", NOTHING)))
    elif is_text(value) and not (headers[:1] == ["content-type"] and "html" not in headers[-1]):
        payloads.reach(m, ledger.Landing("page", m.place), [value])


def _arguments(m: Machine, function: Function, decorators: list[Value]) -> Call:
    calls = [(word, call) for word, _, call in _calls(decorators)]
    keys = [texts(call.get(0) or NOTHING)[0] for word, call in calls if word == "SetMetadata"]
    guarding = [call for word, call in calls if word == "UseGuards"]
    is_public = any(map(_IS_PUBLIC.fullmatch, keys))
    for call in () if is_public else guarding:
        for guard in call.positional:
            _ask(m, guard)
    if keys and (is_public or guarding or m.ask(Question.MENTIONS, _GLOBAL_ROLES)):
        guards.enforce(
            m, frozenset([Trait.PUBLIC] if is_public else [Trait.LOGIN, Trait.PRIVILEGE])
        )
    declared = callbacks.parameters(function)
    return Call(
        m.place,
        [_argument(m, p.name, parameters.types(m, p.types, function.scope)) for p in declared],
    )


def _ask(m: Machine, guard: Value, method: str = "canActivate") -> None:
    """It is asked as for a route without metadata."""
    declared = guard.only.of if isinstance(guard.only, Instance) else guard.only
    if not isinstance(declared, Class):
        middleware.run(m, guard)
        return
    guards.enforce(m, middleware.of_libraries(m, Value(tuple(declared.foreign))))
    if not (check := declared.method(method)):
        return
    bound = of(Bound(check, parameters.typical(m, declared)))
    if method != "canActivate":
        middleware.run(m, bound)
        return
    asked = guards.of_condition(m, callbacks.now(m, bound, inputs.given(m, "request")))
    guards.enforce(m, asked)
    middleware.keep_identity(m)


def _argument(m: Machine, name: str, kinds: Value) -> Value:
    request = inputs.given(m, "request")
    for atom in kinds.atoms:
        if not (isinstance(atom, External) and atom.call and atom.parent):
            continue
        word, key = atom.word.removesuffix("()"), atom.call.get(0) or NONE
        if word in _WHOLE:
            return inputs.given(m, _WHOLE[word])
        if callbacks.is_callable(own := middleware.unwrapped(of(atom.parent))):
            return callbacks.now(m, own, key, request)
        if word in _PARTS or word == "MessageBody":
            value = m.attribute(request, _PARTS.get(word, "body"))
            value = m.attribute(value, key.string) if key.string else value
            shapes = [each for each in kinds.atoms if isinstance(each, Class)]
            value = schemas.validated(m, shapes[0], value) if shapes else value
            return _through_own_pipes(m, schemas.piped(m, value, atom.call.positional), atom.call)
    is_user = "user" in f"{name} {' '.join(map(_name, kinds.atoms))}".lower()
    return m.attribute(request, "user") if is_user else inputs.by_type(m, name, NOTHING)


def _through_own_pipes(m: Machine, value: Value, call: Call) -> Value:
    for atom in (atom for each in call.positional for atom in each.atoms):
        pipe = parameters.typical(m, atom) if isinstance(atom, Class) else of(atom)
        if isinstance(pipe.only, Instance) and pipe.only.of.method("transform"):
            value = m.heap.settled(callbacks.now(m, m.attribute(pipe, "transform"), value, UNKNOWN))
    return value


def _name(atom: object) -> str:
    return atom.name if isinstance(atom, External) else ""


def note_global_guards(m: Machine, declared: Class) -> None:
    """Those that a module provides as `APP_GUARD`."""
    for _, _, call in _calls(declared.decorators):
        providers = dict(layout.entries_of(call.get(0) or NOTHING)).get("providers", NOTHING)
        for atom in layout.within([providers]):
            fields = dict(layout.pairs(atom)) if isinstance(atom, Entries) else {}
            if _name(fields.get("provide", NOTHING).only).endswith("APP_GUARD"):
                _gate(m, fields.get("useClass", NOTHING), "canActivate", [""])


def note_installed(m: Machine, callee: External, call: Call) -> None:
    """`app.useGlobalGuards(...)`, or `consumer.apply(...).forRoutes(...)`."""
    if callee.word == "useGlobalGuards":
        for guard in call.positional:
            _gate(m, guard, "canActivate", [""])
        return
    given = list(layout.within(call.values()))
    controllers = [atom.qualified for atom in given if isinstance(atom, Class)] or [""]
    for step in callee.ancestry():
        for each in step.call.positional if step.call and step.word == "apply()" else ():
            _gate(m, each, "use", controllers)


def _gate(m: Machine, guard: Value, method: str, routers: list[str]) -> None:
    """One that looks for the roles in a route's metadata lets all other routes pass."""
    if isinstance(guard.only, Class) and re.search(_OF_ROLES, guard.only.code.name):
        return
    traits = frozenset(trials.trial(m, lambda _: _ask(m, guard, method)).traits & {Trait.LOGIN})
    m.visit.summary.gates += [Gate(each, traits) for each in routers]
