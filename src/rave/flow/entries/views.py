"""Run a function as a server or another library would, and note what it does for whom."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto

from rave.flow import names
from rave.flow.facts import NO_FACTS, Facts, Mark
from rave.flow.interpret import functions, parameters
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.summary import Action, Gate, Place, Route, Store, Trait, Traits
from rave.flow.tracking import pieces
from rave.flow.values import layout
from rave.flow.values.taint import Taint
from rave.flow.values.values import NONE, SOME_TEXT, UNKNOWN, Call, Const, External, Function, Value
from rave.flow.visit import ROUTE_FUEL, UnreachableError
from rave.flow.web import guards

_ALLOWANCE = 60
_LOOKS_AT_PATH = re.compile(r"\b(path|path_info|url|endpoint|blueprint)\b")
_REFUSALS = range(400, 600)


class Kind(Enum):
    ROUTE = auto()
    LOOKS_LIKE_ROUTE = auto()
    """It takes a request. A table of URLs elsewhere may say more."""
    HOOK = auto()
    """It runs before the routes of its router."""
    HANDLER = auto()
    """It gets input, and is not judged as a route."""


@dataclass(frozen=True)
class View:
    kind: Kind
    function: Function
    callee: Value
    """The function inside the decorators that take effect."""
    name: str
    arguments: Callable[[], Call]
    """It may also run what the framework runs first, such as dependencies."""
    respond: Callable[[Value], None] | None = None
    url: str | None = None
    methods: frozenset[str] = frozenset()
    router: str = ""
    traits: Callable[[], Traits] = frozenset
    """Those of the decorators and classes around it that running it does not show."""
    restricted: Callable[[], frozenset[Store]] = frozenset
    is_bound: bool = False
    """The callee has its receiver already."""
    is_guess: bool = False
    """Its alerts give way to those of a run from the place where it is registered."""
    installed_as: str = ""
    """For a hook: the name that the project must use for it to take effect."""

    def at(self, methods: frozenset[str], router: str) -> "View":
        return replace(self, methods=methods, router=router)


def submitted(
    m: Machine,
    name: str,
    facts: Facts = NO_FACTS,
    store: Store | None = None,
    label: Label = Label.REMOTE,
) -> Value:
    taint = Taint(label, m.place, f"input from `{name}`", facts, store, (name,))
    secrets = [each for each in pieces.under_key(m, (taint,), name) if each.label is not label]
    return (UNKNOWN if Mark.NUMBER in facts else SOME_TEXT).holding([taint, *secrets])


def serve(m: Machine, view: View) -> None:
    visit, function = m.visit, view.function
    m.line, visit.view, visit.url = function.code.line, function, view.url
    visit.fuel, visit.allowance = ROUTE_FUEL, _ALLOWANCE
    refusing: set[Trait] = set()
    visit.on_return = lambda value: _answer(m, view, value, refusing)
    guards.enforce(m, view.traits())
    earlier = len(visit.summary.alerts)
    given = view.arguments()
    call = given.having([*parameters.receiver(m, function), *given.positional])
    if view.callee.atoms != (function,):
        with suppress(UnreachableError):
            m.call(view.callee, given if view.is_bound else call)
    if function not in visit.called:
        with suppress(UnreachableError):
            functions.run(m, function, call)
    visit.traits |= visit.outer_guards
    if Trait.PASSWORD in visit.traits:
        visit.summary.alerts += visit.if_password
    if view.is_guess:
        visit.send()
        alerts = visit.summary.alerts
        alerts[earlier:] = [replace(each, unless_registered=view.name) for each in alerts[earlier:]]
    if view.kind is Kind.HOOK:
        visit.summary.gates.append(_gate(m, view, refusing))
    elif view.kind is not Kind.HANDLER:
        visit.summary.routes.append(_route(m, view))


def _gate(m: Machine, view: View, refusing: set[Trait]) -> Gate:
    asked = frozenset(refusing | m.frame.enforced | (m.visit.traits & {Trait.COOKIE_SESSION}))
    asked &= {Trait.COOKIE_SESSION, *guards.GUARDS} - {Trait.METHOD_CHECK}
    if view.router:
        return Gate(view.router, asked, view.installed_as)
    text, common = view.function.text, asked - {Trait.PRIVILEGE, Trait.OWNER_CHECK}
    if _LOOKS_AT_PATH.search(text):
        return Gate("", common, view.installed_as, by_path=asked)
    # What all routes share sets no user apart, unless all of them are for administrators.
    return Gate("", asked if names.PRIVILEGED.search(text) else common, view.installed_as)


def _answer(m: Machine, view: View, value: Value, refusing: set[Trait]) -> None:
    m.visit.traits |= m.visit.guards
    if not _passes_on(value):
        refusing |= m.visit.guards | guards.carried(value.taints)
    is_last = m.line >= view.function.code.body[-1].line
    statuses = (atom.value for atom in layout.within([value]) if isinstance(atom, Const))
    if is_last and not any(type(each) is int and each in _REFUSALS for each in statuses):
        guards.note_effect(m)
    if view.respond:
        view.respond(value)
    m.visit.send()


def _passes_on(value: Value) -> bool:
    """A hook lets a request go on by returning nothing, or what the next handler returns."""
    return all(
        atom == NONE.atoms[0] or (isinstance(atom, External) and atom.name.startswith("?"))
        for atom in value.atoms
    )


def _route(m: Machine, view: View) -> Route:
    visit, owner = m.visit, view.function.owner
    return Route(
        view.name,
        view.function.place,
        view.url,
        view.methods,
        view.router,
        frozenset(visit.traits),
        tuple(t for t in visit.touches if not t.is_published or t.action is not Action.READ),
        tuple(visit.grants),
        certain=view.kind is Kind.ROUTE,
        outer_guards=visit.outer_guards,
        restricted=view.restricted() if any(each.key for each in visit.touches) else frozenset(),
        class_place=Place(owner.scope.module.path, owner.code.line) if owner else None,
    )
