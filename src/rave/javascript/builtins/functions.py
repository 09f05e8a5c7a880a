"""The built-in functions that shape objects or call others. The rest are in models."""

import re
from collections.abc import Callable
from functools import partial

from rave.flow import il
from rave.flow.data import comparisons, containers
from rave.flow.facts import NUMBER
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.sinks import ledger, payloads
from rave.flow.tracking import pieces
from rave.flow.values import layout
from rave.flow.values.taint import has
from rave.flow.values.values import (
    NONE,
    NOTHING,
    UNKNOWN,
    Call,
    Entries,
    External,
    Function,
    Instance,
    Items,
    Partial,
    Slot,
    Value,
    const,
    held,
    join,
    of,
)
from rave.javascript.builtins import (
    arrays,
    callbacks,
    locations,
    modules,
    objects,
    operators,
    patterns,
    texts,
)

BuiltIn = Callable[[Machine, Call], Value]
_IN_BROWSER = re.compile(r"""\s*["']use client["']""")


def _first(call: Call) -> Value:
    return call.get(0) or call.more_positional or UNKNOWN


def _second(call: Call) -> Value:
    return call.get(1) or call.more_positional or UNKNOWN


def _same(m: Machine, call: Call) -> Value:
    return _first(call)


def constructor(m: Machine, value: Value) -> Value:
    """What `new` calls. A class or a library's function is simply called."""
    made = (
        objects.built_in(m, "new object", of(a)).atoms[0] if isinstance(a, Function) else a
        for a in value.atoms
    )
    return Value(tuple(made), value.taints)


def _new(m: Machine, call: Call) -> Value:
    function = call.positional[0].only
    assert isinstance(function, Function)
    made = of(containers.new_entries(m, [(Slot.PROTOTYPE, objects.prototype_of(function))]))
    result = m.call(objects.with_receiver(m, of(function), made), call.having(call.positional[1:]))
    own = tuple(atom for atom in result.atoms if isinstance(atom, Entries | Instance | Function))
    return Value(
        (*made.atoms, *own) if objects.takes_this(function) else own or made.atoms
    ).holding(result.taints)


def _bound(m: Machine, call: Call) -> Value:
    function = objects.with_receiver(m, call.positional[0], call.get(1) or NONE)
    early = call.positional[2:]
    return of(Partial(function, Call(call.place, early))) if early else function


def _call(m: Machine, call: Call) -> Value:
    return m.call(_bound(m, call), Call(call.place, more_positional=call.more_positional))


def _apply(m: Machine, call: Call) -> Value:
    given = call.get(2) or containers.new_items(m, [])
    known = layout.leading(given.only) if isinstance(given.only, Items) else []
    more = None if layout.exactly(given) is not None else containers.element(m, given)
    return _call(m, Call(call.place, [*call.positional[:2], *known], more_positional=more))


def _promisify(m: Machine, call: Call) -> Value:
    is_own = callbacks.is_callable(function := _first(call))
    return objects.built_in(m, "promise of", function) if is_own else function


def _settled(m: Machine, call: Call) -> Value:
    return arrays.any_of(m, of(containers.new_entries(m, [("value", _any_element(m, call))])))


def _any_element(m: Machine, call: Call) -> Value:
    return containers.element(m, _first(call))


def _array(m: Machine, call: Call) -> Value:
    if len(call.values()) != 1:
        return containers.new_items(m, call.positional, rest=call.more_positional)
    ledger.reach(m, "size", _first(call).taints)
    return arrays.any_of(m, _first(call) if _first(call).taints else NOTHING)


def _array_from(m: Machine, call: Call) -> Value:
    if not call.values():
        return containers.new_items(m, [])
    array = containers.copy(m, arrays.iterable(m, _first(call)), il.Collection.LIST)
    return (
        arrays.with_callback(m, array, "map", call.having(call.positional[1:]))
        if call.positional[1:]
        else array
    )


def _from_entries(m: Machine, call: Call) -> Value:
    entries = containers.new_entries(m)
    for value in call.values()[:1]:
        if any(isinstance(atom, External) for atom in value.atoms):
            return Value(UNKNOWN.atoms, value.taints)  # the fields of a form, or of a query
        containers.update(m, entries, value)
    return of(entries)


def _listing(what: str, m: Machine, call: Call) -> Value:
    return objects.listing(m, _first(call), what)


def _assign(m: Machine, call: Call) -> Value:
    """jQuery's takes a flag first."""
    values = [each for each in call.values() if each is not const(True)]
    return objects.spread(m, *(values or [UNKNOWN]))


def _create(m: Machine, call: Call) -> Value:
    return of(containers.new_entries(m, [(Slot.PROTOTYPE, _first(call))]))


def _set_prototype(m: Machine, call: Call) -> Value:
    """Also `util.inherits`, which is given the constructors."""
    child, parent = (
        objects.prototype_of(each.only) if isinstance(each.only, Function) else each
        for each in (_first(call), _second(call))
    )
    if isinstance(child.only, Entries):
        m.heap.write(child.only, Slot.PROTOTYPE, parent)
    return _first(call)


def _define(m: Machine, call: Call) -> Value:
    described = dict(layout.entries_of(call.get(2) or NOTHING))
    value = callbacks.now(m, described["get"]) if "get" in described else described.get("value")
    objects.set_item(
        m, _first(call), _second(call), join(value or NOTHING, NOTHING if value else UNKNOWN)
    )
    return _first(call)


def _string(m: Machine, call: Call) -> Value:
    return _first(call) if _first(call).string is not None else texts.same(m, _first(call))


def _boolean(m: Machine, call: Call) -> Value:
    return comparisons.negation(m, comparisons.negation(m, _first(call)))


def _is_nan(m: Machine, call: Call) -> Value:
    return operators.test(m, _first(call), frozenset(), NUMBER)


def _render(m: Machine, call: Call) -> Value:
    """A component escapes what it shows. It is run for what else it does with its properties."""
    component, properties = _first(call), _second(call)
    own = [each for each in map(callbacks.function_of, component.atoms) if each]
    if m.visit.view and not _IN_BROWSER.match(m.module.text):
        if any(_IN_BROWSER.match(each.scope.module.text) for each in own):  # it is sent them all
            payloads.reach(m, ledger.Landing("response", m.place), [properties])
    if has(held(properties), Label.REMOTE) or any(each.qualified in m.wanted for each in own):
        if own:
            callbacks.now(m, component, properties)
    else:
        m.visit.skipped.update(each.name for each in own)
    return markup(m, *(value for _, value in layout.entries_of(properties)))


def markup(m: Machine, *parts: Value) -> Value:
    """What handles an event is run. A server action is not, since it is a request of its own."""
    for handler in filter(callbacks.is_callable, parts):
        if any(
            each and each not in m.visit.called and "use server" not in each.scope.module.text
            for each in map(callbacks.function_of, handler.atoms)
        ):
            event = pieces.unknown(m, "an event", ())
            callbacks.maybe(m, handler, event, event)
    return UNKNOWN


FUNCTIONS: dict[str, BuiltIn] = {
    "load module": modules.load,
    "new object": _new,
    "render component": _render,
    "function call": _call,
    "function apply": _apply,
    "Reflect.apply": _apply,
    "function bind": _bound,
    "Promise": callbacks.promise,
    "promise resolve": callbacks.resolve,
    "promise resolve second": callbacks.resolve_second,
    "promise reject": callbacks.reject,
    "Promise.reject": callbacks.reject,
    "promise then": callbacks.then,
    "promise catch": callbacks.catch,
    "promise finally": callbacks.finally_,
    "promise of": callbacks.promisified,
    "util.promisify": _promisify,
    "Promise.allSettled": _settled,
    **dict.fromkeys(("Promise.race", "Promise.any"), _any_element),
    **dict.fromkeys(("setTimeout", "setInterval"), callbacks.later),
    **dict.fromkeys(
        ("setImmediate", "queueMicrotask", "process.nextTick"),
        lambda m, call: callbacks.later(m, call.having([_first(call), NONE, *call.positional[1:]])),
    ),
    **dict.fromkeys(
        (
            *("Promise.resolve", "Promise.all", "Object.freeze", "Object.seal", "structuredClone"),
            *("Proxy", "react.useCallback", "react.memo", "react.forwardRef", "react.cache"),
            *("react.use", "vue.reactive"),
        ),
        _same,
    ),
    "vue.ref": lambda m, call: of(
        containers.new_entries(m, [("value", join(_first(call), UNKNOWN))])
    ),
    **dict.fromkeys(("Array", "Array.of"), _array),
    **dict.fromkeys(("Array.from", "Set", "WeakSet"), _array_from),
    "Array.isArray": lambda m, call: operators.test(
        m, _first(call), frozenset(), operators.NOT_A_LIST
    ),
    **dict.fromkeys(("Map", "WeakMap", "Object.fromEntries", "Object"), _from_entries),
    **{f"Object.{what}": partial(_listing, what) for what in ("keys", "values", "entries")},
    **dict.fromkeys(("Object.getOwnPropertyNames", "Reflect.ownKeys"), partial(_listing, "keys")),
    **dict.fromkeys(("Object.assign", "$.extend", "lodash.assign", "lodash.merge"), _assign),
    "Object.create": _create,
    **dict.fromkeys(("Object.setPrototypeOf", "util.inherits"), _set_prototype),
    "Object.defineProperty": _define,
    **dict.fromkeys(
        ("Object.hasOwn", "Object.prototype.hasOwnProperty.call", "Reflect.has"),
        lambda m, call: objects.has(m, _first(call), _second(call)),
    ),
    "Reflect.get": lambda m, call: objects.item(m, _first(call), _second(call)),
    "Reflect.set": lambda m, call: objects.set_item(
        m, _first(call), _second(call), call.get(2) or NONE
    ),
    "Reflect.deleteProperty": lambda m, call: objects.delete(m, _first(call), _second(call)),
    "String": _string,
    "Boolean": _boolean,
    "isNaN": _is_nan,
    "RegExp": patterns.construct,
    "util.format": texts.format_,
    **dict.fromkeys(("String.raw", "dedent", "common-tags.stripIndent"), texts.interleaved),
    **{f"path.{name}": partial(locations.joined, name) for name in ("join", "resolve")},
    "path.normalize": locations.normalized,
    "path.relative": locations.relative,
    "path.isAbsolute": locations.is_absolute,
    "URL": locations.url,
    "URLSearchParams": locations.parameters,
    **{
        f"@nestjs/core.Reflector().{name}": lambda m, call: NONE
        for name in ("get", "getAllAndOverride")
    },
    "Symbol": lambda m, call: const(f"Symbol() {call.place}"),
}
