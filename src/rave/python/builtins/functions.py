"""The built-in functions that shape containers or reach into objects. The others are in models."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rave.flow.data import affixes, comparisons, containers
from rave.flow.facts import NO_FACTS, NUMBER, Harmless, Mark, just, without
from rave.flow.il import Collection
from rave.flow.interpret import attributes, dispatch
from rave.flow.machine import Machine
from rave.flow.sinks import ledger, payloads
from rave.flow.summary import NO_TRAITS
from rave.flow.tracking import externals, pieces
from rave.flow.values import layout
from rave.flow.values.heap import showing
from rave.flow.values.taint import Link
from rave.flow.values.values import (
    NONE,
    NOTHING,
    SOME_TEXT,
    UNKNOWN,
    Call,
    Const,
    Entries,
    External,
    Instance,
    Items,
    Object,
    Partial,
    Slot,
    Super,
    Test,
    Text,
    Value,
    const,
    held,
    held_by,
    join,
    join_all,
    of,
    text_of,
)
from rave.flow.web import guards, records
from rave.python.builtins import container_methods, formatting, operators


def _first(call: Call) -> Value:
    return call.get(0) or call.more_positional or UNKNOWN


def _sequence(kind: Collection, m: Machine, call: Call) -> Value:
    if not call.values():
        return containers.new_items(m, [], kind)
    return containers.copy(m, _first(call), kind)


def _reordered(m: Machine, call: Call) -> Value:
    any_one = containers.element(m, _first(call))
    if key := call.named.get("key"):
        m.call(key, Call(call.place, [any_one]))
    return containers.new_items(m, [], rest=any_one)


def _dict(m: Machine, call: Call) -> Value:
    entries = containers.new_entries(m)
    container_methods.of_entries(m, entries, "update", call)
    return of(entries)


def _default_dict(m: Machine, call: Call) -> Value:
    fresh = m.call(call.positional[0], Call(call.place)) if call.positional else UNKNOWN
    return of(containers.new_entries(m, [(Slot.REST, fresh)]))


def _len(m: Machine, call: Call) -> Value:
    value = _first(call)
    if value.string is not None:
        return const(len(value.string))
    exact = not any(isinstance(atom, Object) and atom.shared for atom in value.atoms)
    elements = layout.exactly(value) if exact else None
    return UNKNOWN if elements is None else const(len(elements))


def _range(m: Machine, call: Call) -> Value:
    bounds = [each.constant.value for each in call.positional if each.constant]
    if len(bounds) == len(call.values()) and all(type(each) is int for each in bounds):
        if 0 < len(bounds) <= 3 and bounds[2:] != [0] and max(map(abs, bounds)) <= layout.MAX_EXACT:
            return containers.new_items(m, [const(n) for n in range(*bounds)])
    for bound in call.positional[:2][-1:]:
        ledger.reach(m, "size", bound.taints)
    return containers.new_items(m, [], rest=UNKNOWN)


def _zip(m: Machine, call: Call) -> Value:
    columns = [layout.exactly(each) for each in call.positional]
    known = [column for column in columns if column is not None]
    if known and len(known) == len(call.values()):
        rows = zip(*known, strict=False)
        return containers.new_items(
            m, [containers.new_items(m, row, Collection.TUPLE) for row in rows]
        )
    elements = [containers.element(m, each) for each in call.positional]
    row = containers.new_items(m, elements, Collection.TUPLE, call.more_positional)
    return containers.new_items(m, [], rest=row)


def _enumerate(m: Machine, call: Call) -> Value:
    elements = layout.exactly(_first(call)) if len(call.values()) == 1 else None
    numbers = (
        UNKNOWN
        if elements is None
        else containers.new_items(m, list(map(const, range(len(elements)))))
    )
    return _zip(m, Call(call.place, [numbers, _first(call)]))


def _map(m: Machine, call: Call) -> Value:
    elements = [containers.element(m, each) for each in call.positional[1:]]
    return containers.new_items(m, [], rest=m.call(_first(call), Call(call.place, elements)))


def _filter(m: Machine, call: Call) -> Value:
    any_one = containers.element(m, call.get(1) or UNKNOWN)
    before = m.heap.checks
    if not _first(call).constant:
        m.heap.assume(comparisons.shown(m.call(_first(call), Call(call.place, [any_one])), True))
    any_one, m.heap.checks = m.heap.settled(any_one), before
    return containers.new_items(m, [], rest=any_one)


def _reduce(m: Machine, call: Call) -> Value:
    any_one = containers.element(m, call.get(1) or UNKNOWN)
    start = join(call.get(2) or NOTHING, any_one)
    return join(m.call(_first(call), Call(call.place, [start, any_one])), UNKNOWN)


def _next(m: Machine, call: Call) -> Value:
    return join(containers.element(m, _first(call)), call.get(1) or NOTHING)


def _same(m: Machine, call: Call) -> Value:
    return _first(call)


def _gather(m: Machine, call: Call) -> Value:
    return containers.new_items(m, call.positional, rest=call.more_positional)


def _quantifier(conjunction: bool, m: Machine, call: Call) -> Value:
    if (elements := layout.exactly(_first(call))) is not None:
        traits = NO_TRAITS.union(*(guards.of_condition(m, each) for each in elements))
        return comparisons.outcome(comparisons.combined(elements, conjunction=conjunction), traits)
    lists = (atom for atom in _first(call).atoms if isinstance(atom, Items))
    each = join_all(items.fields.get(Slot.REST, NOTHING) for items in lists)
    test = comparisons.quantified(each, conjunction)
    return comparisons.outcome(test, guards.of_condition(m, each))


def _bool(m: Machine, call: Call) -> Value:
    value = comparisons.negation(m, comparisons.negation(m, _first(call)))
    if value.constant or _first(call).test:
        return value
    return value.holding(pieces.derived(m, _first(call).taints, facts=NUMBER))


def _str(m: Machine, call: Call) -> Value:
    value = call.get(0) or const("")
    for atom in value.atoms:
        if isinstance(atom, Instance) and atom.of.defines("__str__"):
            return m.call_special(value, "__str__")
    if value.constant and not value.taints:
        return const(text_of(value.constant))
    atoms = value.atoms if all(isinstance(atom, Text) for atom in value.atoms) else SOME_TEXT.atoms
    return Value(atoms, pieces.derived(m, pieces.content(m, value), Link.SAME))


def _isinstance(m: Machine, call: Call) -> Value:
    kinds = call.get(1) or UNKNOWN
    named = {
        a.name if isinstance(a, External) else ""
        for each in layout.exactly(kinds) or [kinds]
        for a in each.atoms
    }
    is_number = named <= {"int", "float", "bool"}
    facts = NUMBER if is_number else just(Harmless("nosql")) if named == {"str"} else NO_FACTS
    return comparisons.outcome(Test(showing(_first(call).taints, facts), {}))


def _is_absolute(m: Machine, call: Call) -> Value:
    return affixes.starts_with(m, _first(call), ["/"])


def _getattr(m: Machine, call: Call) -> Value:
    holder, name = _first(call), call.get(1) or UNKNOWN
    known = [atom.value for atom in name.atoms if isinstance(atom, Const)]
    if len(known) == len(name.atoms):
        found = join_all(m.attribute(holder, str(each)) for each in known)
        return join(found, call.get(2) or NOTHING)
    chosen = dispatch.members(m, holder, name)
    return join(
        chosen, pieces.unknown(m, "getattr()", holder.taints if chosen.atoms else held(holder))
    )


def _setattr(m: Machine, call: Call) -> Value:
    holder, name, value = _first(call), call.get(1) or UNKNOWN, call.get(2) or UNKNOWN
    for atom in name.atoms:
        if isinstance(atom, Const):
            attributes.write(m, holder, str(atom.value), value)
    if name.string is None:
        m.visit.grants += ledger.alerts(m, ledger.Landing("fields", call.place), name.taints)
        for atom in holder.atoms:
            if isinstance(atom, External):
                records.set_field(m, atom, "", value)
            elif isinstance(atom, Instance):
                m.heap.add(atom, Slot.REST, value)
    return NONE


def _delattr(m: Machine, call: Call) -> Value:
    if name := (call.get(1) or UNKNOWN).string:
        attributes.write(m, _first(call), name, NOTHING)
    return NONE


def _vars(m: Machine, call: Call) -> Value:
    if call.positional:
        return m.attribute(_first(call), "__dict__")
    return of(containers.new_entries(m, m.frame.scope.fields.items()))


def _globals(m: Machine, call: Call) -> Value:
    scope = m.frame.scope
    while scope.outer:
        scope = scope.outer
    return of(Entries(-1, scope.fields))


def _super(m: Machine, call: Call) -> Value:
    function, receiver = m.frame.function, m.frame.receiver
    return (
        of(Super(function.owner, receiver)) if function and function.owner and receiver else UNKNOWN
    )


def _type(m: Machine, call: Call) -> Value:
    own = tuple(atom.of for atom in _first(call).atoms if isinstance(atom, Instance))
    return Value(own) if own else UNKNOWN


def _partial(m: Machine, call: Call) -> Value:
    return of(Partial(_first(call), call.having(call.positional[1:])))


def _item_getter(m: Machine, call: Call) -> Value:
    return of(
        Partial(
            of(externals.root(m, "operator.getitem")),
            Call(call.place, named={"keys": containers.new_items(m, call.positional)}),
        )
    )


def _get_item(m: Machine, call: Call) -> Value:
    keys = layout.exactly(call.named.get("keys", UNKNOWN)) or call.positional[1:] or [UNKNOWN]
    found = [m.item(_first(call), key) for key in keys]
    return found[0] if len(found) == 1 else containers.new_items(m, found, Collection.TUPLE)


def _named_tuple_class(m: Machine, call: Call) -> Value:
    names = call.get(1, "field_names") or UNKNOWN
    return of(Partial(of(externals.root(m, "named tuple")), Call(call.place, [names])))


def _named_tuple(m: Machine, call: Call) -> Value:
    declared, *given = call.positional
    listed = [each.string or "" for each in layout.exactly(declared) or ()]
    names = declared.string.replace(",", " ").split() if declared.string else listed
    spread = call.more_named or call.more_positional or UNKNOWN
    fields = dict.fromkeys(names, spread) | dict(zip(names, given, strict=False)) | call.named
    if not names:
        return UNKNOWN.holding(held_by(call.values()))
    row = containers.new_items(m, list(fields.values()), Collection.TUPLE)
    for name, value in fields.items():
        attributes.write(m, row, name, value)
    return row


def _power(m: Machine, call: Call) -> Value:
    sign = "**" if len(call.positional) < 3 else "*"  # a modulus bounds the work
    return operators.binary(m, sign, _first(call), call.get(1) or UNKNOWN)


def _format_html(m: Machine, call: Call) -> Value:
    """Its arguments are escaped, and the text around each decides whether that is enough."""

    def escaped(value: Value) -> Value:
        return SOME_TEXT.holding(pieces.derived(m, held(value), facts=without("<>\"'")))

    landing = ledger.Landing("html", call.place, just(Mark.DECLARED_SAFE))
    payloads.reach(m, landing, [_first(call)])
    template = Value(_first(call).atoms)
    named = {name: escaped(value) for name, value in call.named.items()}
    arguments = Call(call.place, list(map(escaped, call.positional[1:])), named)
    return formatting.format_method(m, template, arguments)


def _copy(m: Machine, call: Call) -> Value:
    def duplicate(atom: Items | Entries | Instance) -> Items | Entries | Instance:
        return replace(atom, born=m.heap.time, fields=dict(atom.fields))

    value = _first(call)
    atoms = (duplicate(a) if isinstance(a, Items | Entries | Instance) else a for a in value.atoms)
    return Value(tuple(atoms), value.taints)


FUNCTIONS: dict[str, Callable[[Machine, Call], Value]] = {
    **{
        kind: partial(_sequence, kind)
        for kind in (Collection.LIST, Collection.TUPLE, Collection.SET)
    },
    "frozenset": partial(_sequence, Collection.SET),
    "collections.deque": partial(_sequence, Collection.LIST),
    **dict.fromkeys(("sorted", "reversed"), _reordered),
    **dict.fromkeys(("dict", "collections.OrderedDict"), _dict),
    "collections.defaultdict": _default_dict,
    "collections.namedtuple": _named_tuple_class,
    "named tuple": _named_tuple,
    "len": _len,
    "range": _range,
    "zip": _zip,
    "enumerate": _enumerate,
    "map": _map,
    "filter": _filter,
    "functools.reduce": _reduce,
    **dict.fromkeys(("next", "anext"), _next),
    **dict.fromkeys(
        (
            "identity",
            "iter",
            "aiter",
            "staticmethod",
            "asyncio.run",
            "asyncio.create_task",
            "asyncio.ensure_future",
            "asyncio.wait_for",
        ),
        _same,
    ),
    "typing.cast": lambda m, call: call.get(1) or UNKNOWN,
    "asyncio.gather": _gather,
    "all": partial(_quantifier, True),
    "any": partial(_quantifier, False),
    "bool": _bool,
    "str": _str,
    "isinstance": _isinstance,
    **dict.fromkeys(("os.path.isabs", "posixpath.isabs"), _is_absolute),
    "getattr": _getattr,
    "setattr": _setattr,
    "delattr": _delattr,
    **dict.fromkeys(("vars", "locals", "dataclasses.asdict"), _vars),
    "globals": _globals,
    "super": _super,
    "type": _type,
    "functools.partial": _partial,
    "operator.itemgetter": _item_getter,
    "operator.getitem": _get_item,
    "django.utils.html.format_html": _format_html,
    **dict.fromkeys(("pow", "operator.pow"), _power),
    **dict.fromkeys(("copy.copy", "copy.deepcopy"), _copy),
}
