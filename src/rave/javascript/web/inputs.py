"""The values that a framework, or an unknown caller, gives to a function."""

import re

from rave.flow import il, names
from rave.flow.entries.views import submitted
from rave.flow.facts import Mark, just
from rave.flow.interpret import parameters
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role
from rave.flow.summary import Medium, Store
from rave.flow.tracking import externals, pieces
from rave.flow.values.taint import Taint
from rave.flow.values.values import UNKNOWN, Call, Class, External, Function, Value, of
from rave.javascript.builtins import callbacks
from rave.javascript.libraries import queries

_PLUGIN = re.compile(r"(\$|jQuery)\.fn\.\w+ *=")
_ALLOWANCE_FOR_ROUTES = 300


def given(m: Machine, name: str) -> Value:
    """What the models know as `web.NAME`."""
    return externals.produced(m, externals.root(m, f"web.{name}"))


def sent(m: Machine, name: str) -> Value:
    """Whatever a client chooses to send: a text, a list or an object."""
    return Value((externals.new(m, "web.input"),), submitted(m, name.strip() or "arguments").taints)


def all_sent(m: Machine, function: Function) -> list[Value]:
    return [sent(m, name) for name in callbacks.names(function)]


def by_type(m: Machine, name: str, kinds: Value) -> Value:
    """A type clears nothing, but it says which class's methods are meant."""
    for atom in kinds.atoms:
        if isinstance(atom, Class) and not atom.table:
            return parameters.typical(m, atom)
        if isinstance(atom, External) and atom.table:
            return of(atom)
    for atom in kinds.atoms:
        if (
            isinstance(atom, External)
            and "." in atom.name
            and atom.born < 0
            and atom.name[0] != "?"
        ):
            return externals.produced(m, externals.new(m, f"{atom.name}()", atom))
    return externals.produced(m, externals.new(m, f"?{name.strip()}"))


def generic(m: Machine, kind: Value, *arguments: Value) -> Value:
    """`Repository<User>` is the table of users."""
    if isinstance(maker := kind.only, External) and Role.TABLE in maker.known.roles:
        return queries.call_special(m, maker, UNKNOWN, Call(m.place, list(arguments))) or kind
    return kind


def from_caller(m: Machine, function: Function, *, is_offered: bool = False) -> Call:
    """With `is_offered`, its package offers it to programs that cannot be seen."""
    call = Call(function.place)
    is_offered |= bool(_PLUGIN.search(function.scope.module.lines[function.code.line - 1]))
    takes_request = callbacks.takes_request(function)
    for parameter in callbacks.parameters(function):
        name = parameter.name
        if takes_request and (callbacks.REQUEST.fullmatch(name) or name == "ctx"):
            value = given(m, "request")
        elif takes_request and callbacks.RESPONSE.fullmatch(name):
            value = given(m, "response")
        else:
            value = by_type(m, name, parameters.types(m, parameter.types, function.scope))
            value = value.holding(_taints(m, function, name, value, is_offered))
        call.named[name] = value
        if isinstance(value.only, External) and value.only.name == "web.router":
            m.visit.allowance = _ALLOWANCE_FOR_ROUTES  # to follow what makes its middleware
    for parameter in function.code.parameters:
        if parameter.passing is il.Passing.OTHER_POSITIONS:
            taints = _taints(m, function, parameter.name, UNKNOWN, is_offered)
            call.more_positional = UNKNOWN.holding(taints)
    return call


def _taints(
    m: Machine, function: Function, name: str, value: Value, is_offered: bool
) -> list[Taint]:
    if source := m.library.parameters.get(name):
        return [pieces.source(m, source.label, name)]
    only = value.only
    if isinstance(only, External) and (only.name.startswith("web.") or only.table):
        return []
    is_constructor = function.name == m.special.constructor
    if is_constructor and not (is_offered or (isinstance(only, External) and only.name[0] == "?")):
        return []  # a service that is injected
    shown = name.strip() if name[0] != " " else "an argument"
    taints = [pieces.untraced(m, shown)]
    if is_offered or (function.code.name and function.scope.outer is None):
        whose = (
            function.owner.qualified if function.owner and is_constructor else function.qualified
        )
        facts = just(Mark.EXPORTED) if is_offered else frozenset()
        note = f"`{shown}` comes from a caller".replace("`an argument`", "an argument")
        taints = [Taint(Label.PARAMETER, function.place, note, facts, Store(Medium.CALLER, whose))]
    if label := names.sensitivity(name):
        taints.append(Taint(label, function.place, f"`{name}` is a secret", pieces.NOT_SUBMITTED))
    return taints
