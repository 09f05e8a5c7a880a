"""Run what a server runs before a route, in order, and keep what each lets through."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from rave.flow import names
from rave.flow.entries import trials
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role
from rave.flow.summary import NO_TRAITS, Registration, Trait, Traits
from rave.flow.tracking import externals, pieces
from rave.flow.values import layout
from rave.flow.values.taint import has
from rave.flow.values.values import (
    NONE,
    NOTHING,
    UNKNOWN,
    Atom,
    Call,
    Entries,
    External,
    Function,
    Items,
    Value,
    of,
)
from rave.flow.visit import ROUTE_FUEL, Jumps, UnreachableError
from rave.flow.web import guards
from rave.javascript.builtins import callbacks, objects
from rave.javascript.libraries import schemas
from rave.javascript.lowering.context import THIS
from rave.javascript.web import inputs

_NEXT = re.compile(r"_?(next|done)")
_MAY_GUARD = re.compile(
    r"(?i)auth|jwt|login|guard|protect|permi|role|admin|acl|require|verify|ensure"
)
_ASKS_NO_ONE = re.compile(r"(?i)[cx]srf|rate.?limit|throttl|validat")
_ONLY_LOGS_IN = re.compile(r"(?i)(jwt)?auth(enticated?|middleware)?(_?(jwt|token|user))?|protect")
_MAX_WRAPPERS = 6
_ALLOWANCE = 60


def flattened(values: Iterable[Value]) -> Iterator[Value]:
    for value in values:
        if isinstance(value.only, Items):
            yield from flattened(v for v in layout.leading(value.only) if v.only is not value.only)
        elif not value.constant:
            yield value


def wrapped(value: Value) -> list[Function]:
    """A function, the one that it was made around, and so on."""
    found: list[Function] = []
    for _ in range(_MAX_WRAPPERS):
        atom = next((a for a in value.atoms if _is_or_wraps_function(a)), None)
        if isinstance(atom, External) and atom.call:
            value = next(filter(_holds_function, atom.call.positional[::-1]))
        elif (function := callbacks.function_of(atom)) and function not in found:
            found.append(function)
            value = _captured(function)
    return found


def _is_or_wraps_function(atom: Atom) -> bool:
    if isinstance(atom, External):
        return bool(atom.call and any(map(_holds_function, atom.call.positional)))
    return callbacks.function_of(atom) is not None


def _holds_function(value: Value) -> bool:
    return any(map(_is_or_wraps_function, value.atoms))


def _captured(closure: Function) -> Value:
    """A function that was passed to the one that made this closure, and that it calls."""
    scope = closure.scope
    while scope.outer:
        for name, value in scope.fields.items():
            inner = callbacks.function_of(value.only)
            is_passed = inner.scope is not scope if inner else _holds_function(value)
            if is_passed and re.search(
                rf"(?<![\w.]){re.escape(str(name))}(\.call|\.apply)?\(", closure.text
            ):
                return value
        scope = scope.outer
    return NOTHING


def unwrapped(value: Value) -> Value:
    """Without the libraries' wrappers, which are taken to call what they wrap."""
    while isinstance(atom := value.only, External) and atom.call and _is_or_wraps_function(atom):
        value = next(filter(_holds_function, atom.call.positional[::-1]))
    return value


def name_of(function: Function) -> str:
    return f"{function.scope.module.name}.{function.name}_{function.code.line}"


def register(m: Machine, handler: Value, traits: Traits = NO_TRAITS) -> None:
    """Their own modules need no longer guess how they are called."""
    for function in wrapped(handler):
        m.visit.summary.registrations.append(
            Registration(name_of(function), "", frozenset(), traits)
        )


def arguments(m: Machine, handler: Value) -> Call:
    """One object stands for the request, or for the context that some frameworks put around it."""
    request, onward = inputs.given(m, "request"), objects.built_in(m, "next handler")
    functions = wrapped(handler)
    words = max(
        (callbacks.names(each) for each in functions[:1] + functions[-1:]), key=len, default=[]
    )
    second = words[1] if words[1:] else "response"
    given = [request, onward if _NEXT.fullmatch(second) else inputs.given(m, "response"), onward]
    if second.startswith(" ") or second in ("context", "ctx", "props", "segmentData"):
        given[1] = request
    if is_error_handler(handler):
        given.insert(0, callbacks.error(m))
        given[2] = inputs.given(m, "response")
    elif words == ["next"]:
        given = [onward]
    takes_this = bool(functions) and objects.takes_this(functions[0])
    return Call(m.place, given, {THIS: request} if takes_this else {})


def is_error_handler(handler: Value) -> bool:
    words = callbacks.names(next(iter(wrapped(handler)), None))
    return len(words) > 2 and bool(callbacks.REQUEST.fullmatch(words[1])) and words[0][:1] in "e_"


def go_on(m: Machine, call: Call) -> Value:
    """`next()`. With an error it refuses the request, unless that is only one which was caught."""
    first = call.get(0) or NONE
    if isinstance(first.only, Entries):  # what tRPC adds to the context
        added = dict(layout.entries_of(first)).get("ctx", NOTHING)
        for name, value in layout.entries_of(added):
            if Trait.LOGIN in m.visit.guards and all(
                t.label is Label.UNTRACED for t in value.taints
            ):
                value = Value(value.atoms, (pieces.source(m, Label.IDENTITY, str(name)),))
            m.heap.write(externals.root(m, "web.context"), name, value)
    elif not first.constant:
        if not has(first.taints, Label.ERROR):
            guards.refuse(m)
        return UNKNOWN
    if passed := m.visit.passed_on:
        passed.states.append(m.heap.capture(passed.start))
    return UNKNOWN


def run(m: Machine, handler: Value, call: Call | None = None) -> None:
    """Only a test that can refuse the request is a guard of what follows."""
    guards.enforce(m, of_libraries(m, handler))
    if isinstance(chain := handler.only, External) and chain.package == "express-validator":
        schemas.by_express_validator(m, chain, inputs.given(m, "request"))
    if not callbacks.is_callable(own := unwrapped(handler)) or is_error_handler(own):
        return
    register(m, own)
    visit, touches = m.visit, len(m.visit.touches)
    traits, fuel, allowance = set(visit.traits), visit.fuel, visit.allowance
    visit.fuel, visit.allowance = ROUTE_FUEL // 3, _ALLOWANCE
    passed = visit.passed_on = Jumps(m.heap.checkpoint())
    with suppress(UnreachableError):
        m.call(own, call or arguments(m, own))
    if passed.states:
        m.heap.merge(passed.start, passed.states)
    visit.passed_on, visit.fuel, visit.allowance = None, fuel, allowance
    tables = {each.store.name for each in visit.touches[touches:] if each.scoped}
    if names.table("api_keys") in tables and not any(
        map(guards.is_people, tables)
    ):  # no user's, but the site's
        m.frame.enforced |= guards.BY_ROLE[Role.PRIVILEGE]
    visit.traits = traits | (visit.traits & {Trait.KNOWS_USER}) | m.frame.enforced
    visit.guards = m.frame.enforced = m.frame.enforced - {Trait.OTHER_TYPE, Trait.METHOD_CHECK}
    visit.touches[touches:] = [each for each in visit.touches[touches:] if each.key]
    visit.outer_guards |= visit.guards
    keep_identity(m)


def keep_identity(m: Machine) -> None:
    for holder in ("request", "context"):
        _keep_sources(m, externals.root(m, f"web.{holder}"))


def _keep_sources(m: Machine, holder: External) -> None:
    """Whatever a middleware has put into `req.user` says who the user is."""
    for name, value in list(holder.fields.items()):
        member = externals.member(m, holder, str(name))
        if any(each.label is Label.IDENTITY for each in member.known.sources):
            kept = tuple(t for t in value.taints if t.label not in (Label.REMOTE, Label.DECISION))
            atoms = tuple(atom for atom in value.atoms if atom != NONE.only) or UNKNOWN.atoms
            is_known = has(kept, Label.IDENTITY)
            m.heap.write(
                holder,
                name,
                Value(atoms, kept if is_known else kept + externals.produced(m, member).taints),
            )


def of_libraries(m: Machine, handler: Value) -> Traits:
    """By their models. One without a model may refuse anything, if its name allows that."""
    traits = NO_TRAITS
    for atom in (each for each in handler.atoms if isinstance(each, External)):
        word = atom.word.rstrip("()").lstrip("?")
        if modelled := guards.of_decorator(m, atom):
            traits |= modelled
        elif atom.package not in m.library.packages and _may_guard(atom):
            is_login = _ONLY_LOGS_IN.fullmatch(word) or names.LOGIN.fullmatch(word)
            traits |= {Trait.LOGIN} if is_login else {Trait.LOGIN, Trait.UNSEEN_GUARD}
    return traits


def _may_guard(middleware: External) -> bool:
    return bool(_MAY_GUARD.search(middleware.name)) and not _ASKS_NO_ONE.search(middleware.name)


def check_uploads(m: Machine, call: Call) -> Value:
    """Multer asks a filter about each file, and then its storage for the file's name."""
    options = dict(layout.entries_of(call.get(0) or NOTHING))
    storage = options.get("storage", NOTHING).only
    if isinstance(storage, External) and storage.call:
        options |= layout.entries_of(storage.call.get(0) or NOTHING)
    request, traits = inputs.given(m, "request"), set(m.visit.traits)
    for name in ("fileFilter", "filename"):
        if name in options:
            answer = of(externals.root(m, f"multer.{name}"))
            callbacks.maybe(m, options[name], request, m.attribute(request, "file"), answer)
    m.visit.traits = traits
    return of(externals.new(m, "multer()"))


def traits_of(m: Machine, handlers: Iterable[Value]) -> Traits:
    """What these would refuse, apart from any route."""

    def run_all(_: Function) -> None:
        for each in handlers:
            run(m, each)

    visit = trials.trial(m, run_all)
    m.visit.summary.registrations += visit.summary.registrations
    return frozenset(visit.traits & guards.GUARDS)
