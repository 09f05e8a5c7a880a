"""Choose the meaning of a method, by its object or, if that is a library's, by its name."""

from rave.flow.interpret import library_calls
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.tracking import conditions, externals, pieces
from rave.flow.values.values import (
    NONE,
    UNKNOWN,
    Call,
    Entries,
    External,
    Instance,
    Items,
    Method,
    Super,
    Value,
    held,
    held_by,
    of,
    texts,
)
from rave.javascript.builtins import arrays, callbacks, functions, objects, patterns
from rave.javascript.builtins import texts as text_methods

COMMON = frozenset(
    {*text_methods.NAMES, *arrays.NAMES, *arrays.WITH_CALLBACK, *objects.METHODS}
    | set("add on once emit then catch call apply bind test exec send write end close".split())
    | set("log info warn error debug json text status constructor toJSON".split())
)
_OF_ANY_VALUE = frozenset({Role.STRUCTURED, Role.TEXT})


def of_own(m: Machine, method: Method, callee: Value, call: Call) -> Value:
    receiver, name = method.receiver, method.name
    whole = Value((receiver,), callee.taints)
    match receiver:
        case Items():
            return arrays.call(m, whole, name, call)
        case Entries() if name == "forEach":
            for key, value in objects.rows(m, whole)[0]:
                callbacks.maybe(m, call.get(0) or UNKNOWN, value, key)
            return NONE
        case Entries():
            found = objects.call_method(m, receiver, name, call)
            return found.holding(pieces.derived(m, callee.taints) if name == "get" else ())
        case Super():
            return _inherited(m, receiver, name, call)
    if name in arrays.WITH_CALLBACK or name == "join":
        return arrays.call(m, whole, name, call)
    return text_methods.call(m, whole, name, call)


def _inherited(m: Machine, parent: Super, name: str, call: Call) -> Value:
    """From a library's class. Its constructor may keep anything that it is given."""
    if name == "constructor" and isinstance(instance := parent.receiver.only, Instance):
        for value in call.values()[:1]:
            m.heap.add(instance, "message", value)
        return NONE
    for base in parent.after.foreign[:1]:
        return library_calls.call(m, externals.member(m, base, name), parent.receiver, call)
    return pieces.unknown(m, f"{name}()", held_by([parent.receiver, *call.values()]))


def of_foreign(m: Machine, callee: External, receiver: Value, call: Call) -> Value | None:
    """None unless the method's name shows what kind of thing its object is."""
    name, known, holder = callee.word, callee.known, callee.parent
    if name == "pipe" and call.positional and isinstance(call.positional[0].only, External):
        externals.check_sinks(m, callee, call, _with_contents(callee, receiver))
        return call.positional[0].holding(pieces.altered(m, receiver.taints))
    if name not in COMMON and name != "getAll":
        return None
    first = call.get(0) or UNKNOWN
    whole = Value((holder or externals.new(m, "?"),), receiver.taints)
    if holder and (expression := patterns.compiled(whole)) and name in ("test", "exec"):
        return patterns.search(m, expression, first)
    if holder and name in ("call", "apply", "bind") and not known.roles - _OF_ANY_VALUE:
        return _of_function(m, holder, name, call)
    is_iteration = name in arrays.WITH_CALLBACK and (
        callbacks.is_callable(first) or (isinstance(first.only, External) and first.only.born < 0)
    )
    is_module = holder is not None and holder.born < 0 and not receiver.taints
    if is_iteration and not (is_module and call.positional[1:]):
        return arrays.with_callback(m, whole, name, call)
    is_query = callee.table and known.roles - _OF_ANY_VALUE and name != "get"
    described = (*known.sinks, *known.sanitisers, *known.propagators)
    if is_query or any(conditions.applies(m, each, callee, call) for each in described):
        return None
    if name in ("get", "getAll"):
        return _looked_up(m, callee, whole, call)
    if is_module and not callee.name.startswith("?"):
        return None
    if name in ("has", "hasOwnProperty"):
        return objects.has(m, whole, first)
    if name in arrays.NAMES:
        return arrays.call(m, whole, name, call)
    if name in ("slice", "concat", "at") and not (holder and Role.TEXT in holder.known.roles):
        return Value(whole.atoms, text_methods.call(m, whole, name, call).taints)
    return text_methods.call(m, whole, name, call) if name in text_methods.NAMES else None


def _with_contents(callee: External, stream: Value) -> Value:
    return stream.holding(held(of(callee.parent)) if callee.parent else ())


def _of_function(m: Machine, function: External, name: str, call: Call) -> Value | None:
    """`exec.call(null, command)`, or a method that is borrowed from a prototype."""
    if ".prototype." in function.name and name == "call" and call.positional:
        method = m.attribute(call.positional[0], function.word, calling=True)
        return m.call(method, call.having(call.positional[1:]))
    if name == "bind" or function.known.sinks or function.name in functions.FUNCTIONS:
        return functions.FUNCTIONS[f"function {name}"](
            m, call.having([of(function), *call.positional])
        )
    return None


def _looked_up(m: Machine, callee: External, whole: Value, call: Call) -> Value | None:
    """In a request's headers, parameters or form."""
    key, table = call.get(0), callee.name.rpartition(".")[0]
    if table.startswith("web.") and callee.parent and table != callee.parent.name:  # by an alias
        whole = externals.produced(m, externals.new(m, table))
    elif not table.startswith("web.") and (not whole.taints or callee.table):
        return None
    if not key or (texts(key)[0][:1] == "/" or callbacks.is_callable(call.positional[-1])):
        return None if key else whole
    name = key.string.lower() if key.string and "headers" in table else key.string
    return m.attribute(whole, name) if name else m.item(whole, key)
