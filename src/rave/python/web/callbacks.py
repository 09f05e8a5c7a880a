"""Functions that get input without being routes: tools, widgets' callbacks, servers' handlers."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, repeat

from rave.flow.entries.views import Kind, View
from rave.flow.facts import NUMBER, Mark, just
from rave.flow.machine import Machine
from rave.flow.models.library import NO_KNOWLEDGE
from rave.flow.models.schema import Role, Signature
from rave.flow.tracking import externals, pieces
from rave.flow.values import layout
from rave.flow.values.values import (
    NOTHING,
    Atom,
    Bound,
    Call,
    External,
    Function,
    Partial,
    Value,
    of,
)
from rave.flow.visit import Defined
from rave.python.web import injection, responses, routers


def is_unknown(m: Machine, external: External) -> bool:
    """It is from a library that no model describes."""
    package = external.package
    is_modelled = package in m.library.packages or m.project.is_standard(package)
    return external.known is NO_KNOWLEDGE and not is_modelled and package not in ("model", "web")


def views(m: Machine, callee: External, call: Call) -> Iterator[View]:
    """Those that a call gives to a library."""
    for atom in layout.within(call.values()):
        target, early = _unpacked(atom, call)
        if not target:
            continue
        function, kind = target.innermost, Kind.HANDLER
        arguments: Callable[[], Call]
        if externals.has_role(m, callee, Role.INTERFACE, call):
            arguments = partial(_from_widgets, m, function, call, early)
        elif externals.has_role(m, callee, Role.RESOLVER, call):
            arguments = partial(injection.injected, m, function)
        elif Role.HOOK in callee.known.roles:
            arguments, kind = partial(injection.from_url, m, function, "", ""), Kind.HOOK
        elif is_unknown(m, callee) and not callee.name.startswith("?") and function.code.name:
            if not function.parameters or early.values() or function.name in m.module.calls:
                continue
            arguments = partial(injection.by_unknown_library, m, function)
        else:
            continue
        router = routers.name_of(callee) if kind is Kind.HOOK else ""
        yield View(kind, function, of(target), function.qualified, arguments, router=router)


def _unpacked(atom: Atom | None, call: Call) -> tuple[Function | None, Call]:
    """The function, and the arguments that were given to it already."""
    if isinstance(atom, Partial):
        return _unpacked(atom.callee.only, call)[0], atom.call
    function = atom.function if isinstance(atom, Bound) else atom
    return function if isinstance(function, Function) else None, Call(call.place)


def _from_widgets(m: Machine, function: Function, declaration: Call, early: Call) -> Call:
    call = injection.injected(m, function)
    free = [name for name in list(call.named)[len(early.positional) :] if name not in early.named]
    listed = declaration.get(1, "inputs") or NOTHING
    widgets = layout.exactly(listed) or [listed] * isinstance(listed.only, External)
    for name, widget in zip(free, chain(widgets, repeat(NOTHING)), strict=False):
        made = [atom for atom in widget.atoms if isinstance(atom, External)]
        is_checked = made and all(_is_checked_by_server(m, each) for each in made)
        value, facts = call.named[name], NUMBER if is_checked else just(Mark.FROM_WIDGET)
        call.named[name] = Value(value.atoms, pieces.derived(m, value.taints, facts=facts))
    call.named |= dict(zip(list(call.named), early.positional, strict=False)) | early.named
    return call


def _is_checked_by_server(m: Machine, widget: External) -> bool:
    maker = widget.parent
    return maker is not None and externals.has_role(m, maker, Role.NUMBER_TYPE, widget.call)


def of_unknown_decorator(m: Machine, defined: Defined) -> View | None:
    function = defined.function
    if not function.parameters or function.name in function.scope.module.calls:
        return None
    if not any(is_unknown(m, each) and not each.name.startswith("?.") for each in function.applied):
        return None
    arguments = partial(injection.by_unknown_library, m, function)
    return View(Kind.HANDLER, function, defined.stages[-1], function.qualified, arguments)


def by_signature(m: Machine, function: Function, callee: Value) -> View | None:
    names = [each.name for each in function.parameters]
    for signature in m.library.signatures if names else ():
        fits = len(names) >= len(signature.parameters) and all(
            map(re.fullmatch, signature.parameters, names)
        )
        imports = function.scope.module.imports
        if fits and (not signature.imports or not imports.isdisjoint(signature.imports)):
            arguments = partial(_from_server, m, function, signature)
            respond = partial(responses.send_to_server, m, function, signature.returns_html)
            return View(Kind.HANDLER, function, callee, function.qualified, arguments, respond)
    return None


def _from_server(m: Machine, function: Function, signature: Signature) -> Call:
    given = [externals.produced(m, externals.new(m, name)) for name in signature.values]
    call = injection.by_unknown_library(m, function)
    for parameter in function.parameters[: len(given)]:
        del call.named[parameter.name]
    return call.having(given)
