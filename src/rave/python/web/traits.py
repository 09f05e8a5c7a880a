"""What decorators, base classes and permissions refuse, without running the route itself."""

import re
from collections.abc import Iterable

from rave.flow import il
from rave.flow.entries import trials
from rave.flow.interpret import functions, parameters
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.sinks import ledger
from rave.flow.summary import NO_TRAITS, Place, Store, Trait, Traits
from rave.flow.tracking import pieces
from rave.flow.values import layout
from rave.flow.values.values import (
    NONE,
    Atom,
    Call,
    Class,
    Const,
    Entries,
    External,
    Function,
    Instance,
    Items,
    Value,
    of,
)
from rave.flow.web import guards
from rave.python.web import injection

VERBS = frozenset({"GET", "POST", "PUT", "PATCH", "DELETE"})
_DECLARATIONS = ("permission_classes", "decorators", "method_decorators", "guards")
_RUN_FIRST = (
    *("dispatch", "dispatch_request", "prepare", "initial", "initialize", "setup"),
    *("test_func", "has_permission", "has_object_permission", "check_permissions", "authenticate"),
)
"""The methods that frameworks call before a handler, or to ask whether it may run."""


def of_library_decorators(m: Machine, decorators: Iterable[Atom]) -> Traits:
    traits = NO_TRAITS
    for atom in decorators:
        if isinstance(atom, External) and Role.APPLIES in atom.known.roles and atom.call:
            traits |= of_listed(m, atom.call.positional[:1])
        elif isinstance(atom, External):
            traits |= trials.of_library(m, atom)
    return traits


def of_listed(m: Machine, values: Iterable[Value]) -> Traits:
    """Of decorators, permissions or checks that a framework is told to apply."""
    traits = NO_TRAITS
    for atom in (atom for value in values for atom in value.atoms):
        match atom:
            case External():
                traits |= of_library_decorators(m, [atom])
            case Class() | Instance():
                traits |= _of_own_checks(m, atom if isinstance(atom, Class) else atom.of)
            case Function():
                traits |= trials.of_decorator(m, of(atom)) or trials.of_check(
                    m, atom, _asked(m, atom)
                )
            case Entries():
                traits |= of_listed(m, (value for _, value in layout.pairs(atom)))
            case Items():
                traits |= of_listed(m, layout.leading(atom))
    return traits


def of_class(m: Machine, view: Class) -> Traits:
    declared = [view.declared(name) for name in _DECLARATIONS]
    decorators = [decorator for each in view.lineage for decorator in each.decorators]
    traits = _of_own_checks(m, view) | of_listed(m, declared)
    traits |= of_library_decorators(m, (atom for each in decorators for atom in each.atoms))
    if view.defines("get_permissions"):  # it chooses them in code that a route does not call
        traits |= {Trait.UNSEEN_GUARD}
    if any(Role.HAS_PERMISSIONS in base.known.roles for base in view.foreign):
        is_own = view.defines("permission_classes") or view.defines("get_permissions")
        traits |= {Trait.OWN_PERMISSIONS if is_own else Trait.DEFAULT_PERMISSIONS}
    if (check := view.method("check_xsrf_cookie")) and _does_nothing(check):
        traits |= {Trait.CSRF_EXEMPT, Trait.CSRF_BY_DEFAULT}
    return traits


def _of_own_checks(m: Machine, holder: Class) -> Traits:
    # A view's own `dispatch` does not go on to those of the classes that follow it.
    views = [n for n, base in enumerate(holder.foreign) if Role.VIEW_CLASS in base.known.roles]
    reached = holder.foreign[: views[0] + 1] if views else holder.foreign
    traits = NO_TRAITS.union(*(trials.of_library(m, base) for base in reached))
    for base in holder.foreign[len(reached) :]:
        if Trait.LOGIN in guards.of_decorator(m, base) - traits:
            ledger.misuse(m, "guard-never-runs", Place(holder.scope.module.path, holder.code.line))
    for check in filter(None, map(holder.method, _RUN_FIRST)):
        call = _asked(m, check.innermost)
        call.positional.insert(0, parameters.typical(m, holder))
        traits |= trials.of_check(m, check, call) | of_library_decorators(
            m, check.innermost.applied
        )
    return traits - {Trait.METHOD_CHECK}


def _asked(m: Machine, check: Function) -> Call:
    """The request, and whatever else the framework gives to a check."""
    others = [pieces.unknown(m, each.name, ()) for each in check.parameters[1:]]
    return Call(check.place, [injection.request(m), *others] if check.parameters else [])


def _does_nothing(function: Function) -> bool:
    return all(
        isinstance(each, il.Return) and isinstance(each.value, il.Constant)
        for each in function.code.body
    )


def restricted(m: Machine, view: Class) -> frozenset[Store]:
    """The table of which the view's own query shows each user only a part."""
    if not (query := view.method("get_queryset")):
        return frozenset()
    results = [NONE]

    def ask(_: Function) -> None:
        results.append(functions.run(m, query, Call(query.place, [parameters.typical(m, view)])))

    if Trait.KNOWS_USER not in trials.trial(m, ask).traits:
        return frozenset()
    return frozenset(a.table for a in results[-1].atoms if isinstance(a, External) and a.table)


def of_dependencies(m: Machine, declared: list[Value]) -> Traits:
    if not any(value.atoms for value in declared):
        return NO_TRAITS
    visit = trials.trial(m, lambda _: injection.run_dependencies(m, declared))
    return frozenset(visit.traits & guards.GUARDS)


def methods(name: str, values: Iterable[Value]) -> frozenset[str]:
    """Of `@app.post(...)`, `add_get(...)` or `methods=["POST"]`."""
    words = [atom.value for atom in layout.within(values) if isinstance(atom, Const)]
    words += re.findall(r"[a-zA-Z]+", name.rpartition(".")[2])
    return VERBS.intersection(word.upper() for word in words if isinstance(word, str))
