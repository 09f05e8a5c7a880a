"""Which of the data that a library's function is given comes out in its result."""

from rave.flow import facts
from rave.flow.facts import INDIRECT, NO_FACTS, Mark
from rave.flow.interpret import callbacks
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Passes, Propagator, Role
from rave.flow.tracking import conditions, externals, files, pieces, stores
from rave.flow.values.taint import Link, Taints, distinct
from rave.flow.values.values import NOTHING, Call, External, Slot, Value, const, held, join

_ONLY_ITS_ARGUMENTS = frozenset(
    {Passes.SAME, Passes.CONTENT, Passes.DECODED, Passes.REWRITTEN, Passes.JOINED, Passes.HOST}
)


def propagator(m: Machine, callee: External, call: Call) -> Propagator | None:
    for each in callee.known.propagators:
        if conditions.applies(m, each, callee, call):
            return each
    return None


def may_add(rule: Propagator | None, receiver: Value) -> bool:
    """Whether the result may hold data that is not accounted for by what the call was given."""
    if rule and rule.passes in _ONLY_ITS_ARGUMENTS:
        return False
    return not pieces.has_data(receiver.taints) or bool(rule and rule.passes is Passes.NOTHING)


def instead(m: Machine, rule: Propagator, callee: External, call: Call) -> Value | None:
    """The result, for the calls that give something other than an object of their library."""
    holder, keys = callee.parent, [each.constant for each in call.positional]
    match rule.passes:
        case Passes.CALLBACK:
            return callbacks.call_now(m, call)
        case Passes.ENTRY_IN if holder and call.positional:
            key = tuple(keys[:-1]) if all(keys[:-1]) else Slot.REST
            (m.heap.add if key is Slot.REST else m.heap.write)(holder, key, call.positional[-1])
        case Passes.ENTRY_OUT if holder and tuple(keys) in holder.fields:
            return join(holder.fields[tuple(keys)], holder.fields.get(Slot.REST, NOTHING))
        case Passes.INTO_RECEIVER if holder:
            if rule.marks:
                m.heap.add(holder, Slot.MARKS, const(rule.marks))
            for value in call.values():
                put_into(m, holder, value)
    return None


def put_into(m: Machine, holder: External, value: Value) -> None:
    m.heap.add(holder, Slot.REST, value)
    if holder.shared:
        stores.write(m, holder.shared, "", value)
    if holder.parent and holder.call:
        for path in externals.arguments(m, holder.parent, Role.OPEN, holder.call):
            files.write(m, path, value)


def passed(
    m: Machine, rule: Propagator | None, callee: External, receiver: Value, call: Call
) -> Taints:
    passes = rule.passes if rule else None
    if passes in (Passes.NOTHING, Passes.INTO_RECEIVER, Passes.ENTRY_IN):
        return ()
    holder = callee.parent
    inside = holder.fields.get(Slot.REST) if holder and holder.fields else None
    own = (*receiver.taints, *held(inside)) if inside else receiver.taints
    if passes in (Passes.RECEIVER, Passes.ENTRY_OUT):
        return pieces.derived(m, own)
    given = [pieces.content(m, value) if rule else held(value) for value in call.values()]
    arguments = tuple([taint for taints in given for taint in taints])
    if not rule:
        kept = tuple([taint for taint in own if taint.label is Label.UNTRACED])
        return (*kept, *pieces.altered(m, own, INDIRECT), *pieces.altered(m, arguments))
    marks = facts.parse([rule.marks]) if rule.marks else NO_FACTS
    if passes is Passes.JOINED:
        first, below = (
            (own, arguments) if own or not given else (given[0], arguments[len(given[0]) :])
        )
        return (*joined(m, first, NO_FACTS), *joined(m, below))
    return _transformed(m, rule.passes, distinct((*own, *arguments)), marks)


def joined(m: Machine, taints: Taints, marks: facts.Facts = frozenset({Mark.JOINED})) -> Taints:
    """As parts of a longer path, which is no longer known to be resolved."""
    return tuple([t.then(m.place, facts=t.facts - {Mark.RESOLVED} | marks) for t in taints])


def _transformed(m: Machine, passes: Passes, given: Taints, marks: facts.Facts) -> Taints:
    match passes:
        case Passes.SAME:
            return pieces.derived(m, given, Link.SAME, marks)
        case Passes.HOST:
            return pieces.derived(m, given, Link.HOST, marks)
        case Passes.CONTENT:
            return pieces.derived(m, given, facts=marks)
        case Passes.REWRITTEN:
            return tuple(t.then(m.place, link=Link.FRESH, facts=m.heap.facts(t)) for t in given)
        case Passes.DECODED:
            return pieces.decoded(m, given)
    return pieces.altered(m, given)
