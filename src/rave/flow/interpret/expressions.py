"""The value of each kind of expression."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from rave.flow import il
from rave.flow.data import comparisons, containers, strings
from rave.flow.facts import Harmless, Mark, just
from rave.flow.interpret import attributes, branches, definitions, loops, subscripts, variables
from rave.flow.machine import Machine
from rave.flow.sinks import secrecy
from rave.flow.summary import NO_TRAITS
from rave.flow.tracking import pieces
from rave.flow.values import layout
from rave.flow.values.values import (
    NOTHING,
    UNKNOWN,
    Bound,
    Call,
    Entries,
    Function,
    Slot,
    Value,
    const,
    held,
    join,
    join_all,
    of,
    truth,
    truth_of,
)
from rave.flow.visit import UnreachableError
from rave.flow.web import guards


def _call(m: Machine, node: il.Call) -> Value:
    if type(target := node.callee) is il.Attribute:
        callee = attributes.read(m, m.evaluate(target.holder), target.name, calling=True)
    else:
        callee = m.evaluate(target)
    positional, more_positional = _spread(m, node.positional)
    named = [(name, m.evaluate(each)) for name, each in node.named]
    line, m.line = m.line, node.line
    try:
        call = Call(m.place, positional, {}, more_positional)
        for name, value in named:
            if name:
                call.named[name] = value
                secrecy.check_name(m, name, value)
            else:
                _spread_named(m, call, value)
        return const(True) if node.is_condition and _is_async(callee) else m.call(callee, call)
    finally:
        m.line = line


def _is_async(callee: Value) -> bool:
    function = callee.only.function if isinstance(callee.only, Bound) else callee.only
    return isinstance(function, Function) and function.code.is_async


def _spread(m: Machine, nodes: Sequence[il.Expression]) -> tuple[list[Value], Value | None]:
    """The values whose positions are known, and all that follow a spread of unknown length."""
    known: list[Value] = []
    rest = None
    for node in nodes:
        if type(node) is not il.Spread:
            values: list[Value] | None = [m.evaluate(node)]
        elif (values := layout.exactly(value := m.evaluate(node.value))) is None:
            rest = join(rest or NOTHING, containers.element(m, value))
        if rest is None:
            known += values or ()
        else:
            rest = join_all([rest, *(values or ())])
    return known, rest


def _spread_named(m: Machine, call: Call, value: Value) -> None:
    if isinstance(entries := value.only, Entries) and not value.taints:
        call.named |= {str(key): inner for key, inner in layout.pairs(entries)}
        if layout.is_closed(entries):
            return
        chosen = entries.fields.get(Slot.KEYS, NOTHING).taints
        value = layout.unnamed(entries)
        if all(Mark.FIXED in m.heap.facts(taint) for taint in chosen):
            value = Value((), pieces.derived(m, held(value), facts=just(Harmless("fields"))))
    call.more_named = join(call.more_named or NOTHING, UNKNOWN.holding(held(value)))


def _listing(m: Machine, node: il.Listing) -> Value:
    known, rest = _spread(m, node.elements)
    return containers.new_items(m, known, node.kind, rest)


def _mapping(m: Machine, node: il.Mapping) -> Value:
    entries = containers.new_entries(m)
    for key_node, value_node in node.entries:
        if key_node is None:
            containers.update(m, entries, m.evaluate(value_node))
        else:
            key, value = m.evaluate(key_node), m.evaluate(value_node)
            if value.taints:
                secrecy.check_name(m, key.string or "", value)
            containers.put_entry(m, entries, key, value)
    return of(entries)


def _comprehension(m: Machine, node: il.Comprehension) -> Value:
    keys: list[Value] = []
    values: list[Value] = []

    def produce() -> None:
        key = m.heap.settled(m.evaluate(node.key)) if node.key else NOTHING
        values.append(m.heap.settled(m.evaluate(node.value)))
        keys.append(key)

    exact = loops.comprehend(m, node.clauses, produce)
    if not node.key:
        rest = None if exact else join_all(values)
        return containers.new_items(m, values if exact else [], rest=rest)
    entries = containers.new_entries(m)
    for key, value in zip(keys, values, strict=True):
        containers.put_entry(m, entries, key, value, surely=False)
    return of(entries)


def _index(m: Machine, node: il.Index) -> Value:
    value, key = m.evaluate(node.holder), m.evaluate(node.key)
    result = subscripts.read(m, value, key)
    m.heap.assume(subscripts.if_present(value, key))
    return result


def _arithmetic(m: Machine, node: il.Arithmetic) -> Value:
    value = m.evaluate(node.first)
    for operator, operand in node.steps:
        value = m.arithmetic(operator, value, m.evaluate(operand))
    return value


def _logical(m: Machine, node: il.Logical) -> Value:
    conjunction = node.conjunction
    start, states = m.heap.checkpoint(), []
    operands: list[Value] = []
    result, asked = NOTHING, NO_TRAITS
    with suppress(UnreachableError):
        for operand in node.operands:
            operands.append(value := m.evaluate(operand))
            if operand is node.operands[-1] or truth(value) is (not conjunction):
                result = join(result, m.heap.settled(value))
                states.append(m.heap.capture(start))
                break
            if conjunction:
                asked |= guards.of_condition(m, value)
            if truth(value) is None:
                stops = tuple(atom for atom in value.atoms if truth_of(atom) is not conjunction)
                # What `and` stops at is false, and so empty.
                taints = () if conjunction else m.heap.settled(value).taints
                result = join(result, Value(stops, taints))
                states.append(m.heap.capture(start))
            m.heap.assume(comparisons.shown(value, conjunction))
    if not m.heap.merge(start, states):
        raise UnreachableError
    test = comparisons.combined(operands, conjunction=conjunction)
    return Value(result.atoms, result.taints, test).holding(guards.decisions(asked))


def _comparison(m: Machine, node: il.Comparison) -> Value:
    left, right = m.evaluate(node.left), m.evaluate(node.right)
    return comparisons.compare(m, node.relation, left, right, node.negated)


def _conditional(m: Machine, node: il.Conditional) -> Value:
    values: list[Value] = []

    def arm(expression: il.Expression) -> bool:
        values.append(m.heap.settled(m.evaluate(expression)))
        return True

    test = m.evaluate(node.test)
    if not branches.fork(m, test, lambda: arm(node.if_true), lambda: arm(node.if_false)):
        raise UnreachableError
    # As in `record if is_owner else None`, whose outcome tells its user what the test found.
    is_answer = any(each.constant for each in values)
    return join_all(values).holding(
        guards.decisions(guards.of_condition(m, test)) if is_answer else ()
    )


def _binding(m: Machine, node: il.Binding) -> Value:
    m.assign(node.target, value := m.evaluate(node.value))
    return value


def _yield(m: Machine, node: il.Yield) -> Value:
    value = m.evaluate(node.value)
    value = containers.element(m, value) if node.delegates else value
    m.frame.yields = [*(m.frame.yields or ()), m.heap.settled(value)]
    return UNKNOWN


EVALUATORS: dict[type[il.Expression], Callable[[Machine, Any], Value]] = {
    il.Constant: lambda m, node: const(node.value),
    il.Variable: lambda m, node: variables.read(m, node.name),
    il.Attribute: lambda m, node: attributes.read(m, m.evaluate(node.holder), node.name),
    il.Index: _index,
    il.Call: _call,
    il.Listing: _listing,
    il.Mapping: _mapping,
    il.Comprehension: _comprehension,
    il.Concatenation: lambda m, node: strings.build(m, [m.evaluate(part) for part in node.parts]),
    il.Arithmetic: _arithmetic,
    il.Intrinsic: lambda m, node: m.intrinsic(node.name, list(map(m.evaluate, node.operands))),
    il.Not: lambda m, node: comparisons.negation(m, m.evaluate(node.operand)),
    il.Logical: _logical,
    il.Comparison: _comparison,
    il.Conditional: _conditional,
    il.Binding: _binding,
    il.Closure: definitions.closure,
    il.Yield: _yield,
    **dict.fromkeys((il.Await, il.Spread), lambda m, node: m.evaluate(node.value)),
}
