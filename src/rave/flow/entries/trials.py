"""Find out what a decorator or a check would refuse, by running it apart from any route."""

from collections.abc import Callable
from contextlib import suppress

from rave.flow import il, names
from rave.flow.interpret import functions
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.summary import NO_TRAITS, Summary, Trait, Traits
from rave.flow.tracking import externals
from rave.flow.values.values import Call, External, Function, Value, of
from rave.flow.visit import OutOfFuelError, UnreachableError, Visit
from rave.flow.web import guards

_ALLOWANCE = 60
_NOTHING_TO_DO = il.Procedure("view", (), 0, 0, tuple, tuple)


def trial(m: Machine, action: Callable[[Function], object]) -> Visit:
    """`action` gets an empty function that stands for the route. Its flaws are found elsewhere."""
    scope = m.frame.scope
    view = Function(
        m.heap.time, code=_NOTHING_TO_DO, name="", qualified="", scope=scope, part="", defaults={}
    )
    visit = Visit(Summary(), view=view, allowance=_ALLOWANCE)
    with m.apart(visit, scope):
        start = m.heap.checkpoint()
        with suppress(UnreachableError, OutOfFuelError):
            action(view)
        m.heap.undo(start)
    m.depend_on(visit.summary)
    return visit


def of_decorator(m: Machine, decorator: Value) -> Traits:
    traits = NO_TRAITS
    for atom in decorator.atoms:
        if isinstance(atom, External):
            traits |= of_library(m, atom)
        else:
            visit = trial(m, lambda view, a=atom: _wrap_and_call(m, of(a), view))  # type: ignore[misc]
            traits |= visit.outer_guards | (visit.traits & {Trait.COOKIE_SESSION})
    return traits


def _wrap_and_call(m: Machine, decorator: Value, view: Function) -> None:
    wrapped = m.call(decorator, Call(m.place, [of(view)]))
    m.call(wrapped, Call(m.place, [of(externals.root(m, "web.request"))]))


def of_check(m: Machine, check: Function, call: Call) -> Traits:
    """Of a function that refuses by raising, or by what it returns."""

    def ask(_: Function) -> None:
        m.visit.traits |= guards.of_condition(m, functions.run(m, check, call))

    return frozenset(trial(m, ask).traits & (guards.GUARDS | {Trait.COOKIE_SESSION}))


def of_library(m: Machine, guard: External) -> Traits:
    """By its model. Without one it may refuse anything, unless its name says it only logs in."""
    maker = guard.parent if guard.call and guard.parent else guard
    if modelled := guards.of_decorator(m, guard):
        return modelled
    is_known = guard.package in m.library.packages or m.project.is_standard(guard.package)
    if is_known or guard.known.roles or Role.INTERNAL in maker.known.roles:
        return NO_TRAITS
    is_login = names.LOGIN.fullmatch(maker.word) and not names.PRIVILEGED.search(maker.word)
    return frozenset({Trait.LOGIN if is_login else Trait.UNSEEN_GUARD})
