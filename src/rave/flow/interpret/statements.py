"""What each kind of statement does. One that returns False does not reach the next."""

from collections.abc import Callable
from typing import Any

from rave.flow import il, names
from rave.flow.data import containers
from rave.flow.interpret import attributes, branches, definitions, loops, subscripts, variables
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.sinks import secrecy
from rave.flow.tracking import pieces
from rave.flow.values.taint import has
from rave.flow.values.values import NOTHING, UNKNOWN, Value
from rave.flow.web import guards


def assign(m: Machine, target: il.Expression, value: Value) -> None:
    match target:
        case il.Variable(name):
            variables.write(m, name, _named(m, name, value))
        case il.Attribute(holder, name):
            secrecy.check_name(m, name, value)
            stored = pieces.stepped(m, value, f"it is kept in `{name}`")
            attributes.write(m, m.evaluate(holder), name, stored)
        case il.Index(holder, index):
            container, key = m.evaluate(holder), m.evaluate(index)
            for name in (key.string or "", getattr(holder, "name", "")):
                secrecy.check_name(m, name, value)
            subscripts.write(m, container, key, value)
        case il.Listing(_, targets):
            stars = [n for n, each in enumerate(targets) if isinstance(each, il.Spread)]
            parts = containers.unpack(m, value, len(targets), *stars[:1])
            for each, part in zip(targets, parts, strict=True):
                assign(m, each.value if isinstance(each, il.Spread) else each, part)


def _named(m: Machine, name: str, value: Value) -> Value:
    if not (name := name.partition(" ")[0]):
        return value
    if value.taints:
        secrecy.check_name(m, name, value)
        value = pieces.stepped(m, value, f"it passes through `{name}`")
        if has(value.taints, Label.LOCAL) and (label := names.sensitivity(name)):
            value = value.holding([pieces.sensitive(m, label, name, submitted=True)])
    elif m.frame.deciding and value.constant:  # a flag that records the outcome of a guard
        value = value.holding(guards.decisions(m.frame.deciding))
    if not m.frame.function:
        if name in m.library.variables and m.frame.scope.outer is None:
            value = UNKNOWN.holding([pieces.source(m, m.library.variables[name].label, name)])
        m.note_variable(name, value)
    return value


def _assign(m: Machine, node: il.Assign) -> None:
    value = m.evaluate(node.value)
    for target in node.targets:
        assign(m, target, value)


def _evaluate(m: Machine, node: il.Evaluate) -> None:
    m.evaluate(node.value)


def _return(m: Machine, node: il.Return) -> bool:
    value, function = m.evaluate(node.value), m.frame.function
    if function and function is m.visit.view and m.visit.on_return:
        m.visit.on_return(value)
    if function and value.taints:
        secrecy.check_name(m, function.name, value)
        value = pieces.stepped(m, value, f"`{function.name}` returns it")
    return branches.jump(m, m.frame.returns, value)


def _raise(m: Machine, node: il.Raise) -> bool:
    value = m.evaluate(node.value)
    guards.refuse(m)
    return branches.jump(m, m.visit.handlers[-1] if m.visit.handlers else None, value)


def _delete(m: Machine, node: il.Delete) -> None:
    if isinstance(node.target, il.Index):
        subscripts.delete(m, m.evaluate(node.target.holder), m.evaluate(node.target.key))
    elif isinstance(node.target, il.Variable | il.Attribute):
        assign(m, node.target, NOTHING)


EXECUTORS: dict[type[il.Statement], Callable[[Machine, Any], bool | None]] = {
    il.Assign: _assign,
    il.Evaluate: _evaluate,
    il.Return: _return,
    il.Raise: _raise,
    il.Delete: _delete,
    il.Break: lambda m, node: branches.jump(m, m.frame.breaks),
    il.Continue: lambda m, node: branches.jump(m, m.frame.continues),
    il.If: branches.run_if,
    il.Try: branches.run_try,
    il.While: loops.run_while,
    il.ForEach: loops.run_for,
    il.Import: variables.run_import,
    il.Share: variables.share,
    il.DefineFunction: definitions.define_function,
    il.DefineClass: definitions.define_class,
}
