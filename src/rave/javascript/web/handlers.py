"""The views for the functions that a call gives to a server."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rave.flow.data import containers
from rave.flow.entries.views import Kind, View
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.sinks import ledger, payloads
from rave.flow.summary import Gate, Trait
from rave.flow.tracking import externals
from rave.flow.values import layout
from rave.flow.values.values import NOTHING, Call, External, Value, of
from rave.flow.web import guards
from rave.javascript.builtins import callbacks, objects
from rave.javascript.libraries import schemas
from rave.javascript.web import inputs, middleware, routers

_METHODS = {"del": "DELETE", "query": "GET", "mutation": "POST"}
_ACKNOWLEDGES = ("callback", "cb", "ack", "fn", "done", "respond")


def view(
    m: Machine, kind: Kind, handler: Value, arguments: Callable[[], Call], url: str | None = None
) -> Iterator[View]:
    """One, if the handler is the project's own."""
    for function in middleware.wrapped(handler)[-1:]:
        middleware.register(m, handler)
        callee, name = middleware.unwrapped(handler), middleware.name_of(function)
        yield View(kind, function, callee, name, arguments, partial(_send, m), url, is_bound=True)


def _send(m: Machine, value: Value) -> None:
    if not any(isinstance(atom, External) and atom.name.startswith("web.") for atom in value.atoms):
        payloads.reach(m, ledger.Landing("response", m.place), [value])


def at(found: View, method: str, router: str = "") -> View:
    is_one = method.lower() in routers.VERBS - {"all", "ws"} or method in _METHODS
    return found.at(frozenset([_METHODS.get(method, method.upper())] * is_one), router)


def after(m: Machine, chain: Sequence[Value]) -> Call:
    """Run the middleware, and give the arguments of the handler that comes last."""
    for each in chain[:-1]:
        middleware.run(m, each)
    guards.enforce(m, middleware.of_libraries(m, chain[-1]))
    return middleware.arguments(m, chain[-1])


def of_registered(m: Machine, call: routers.Registered, is_own: bool) -> Iterator[View]:
    chain = call.positional
    if not call.method:
        _mount(m, call)
    elif not is_own:  # it is run with its own module, which does not see this router
        if call.method != "use" and chain[:-1]:
            middleware.register(m, chain[-1], middleware.traits_of(m, chain[:-1]))
    elif call.method == "use":
        yield from view(m, Kind.HANDLER, chain[-1], partial(after, m, chain))
    else:
        for each in view(m, Kind.ROUTE, chain[-1], partial(after, m, chain), call.url):
            yield at(each, call.method, call.router)


def _mount(m: Machine, call: routers.Registered) -> None:
    *layers, child = call.positional
    traits = middleware.traits_of(m, layers) if layers else frozenset()
    for atom in (each for each in child.atoms if isinstance(each, External)):
        for router in routers.mounted(atom) if traits or not layers else ():
            name = routers.name_of(router, call.place.path)
            urls = routers.pattern_of(call.url) if layers else ""
            m.visit.summary.gates.append(
                Gate(name, traits, prefix="" if layers else call.url, urls=urls)
            )


def of_call(m: Machine, callee: External, call: Call) -> Iterator[View]:
    handlers = [each for each in call.positional if middleware.wrapped(each)]
    options = dict(pair for each in call.positional for pair in layout.entries_of(each))
    handlers += [options[key] for key in ("execute", "handler", "fetch") if key in options]

    def has(role: Role) -> bool:
        return externals.has_role(m, callee, role, call)

    for handler in handlers[-1:]:
        if has(Role.PROCEDURE):
            found = view(m, Kind.ROUTE, handler, partial(_of_procedure, m, callee))
            yield from (at(each, callee.word) for each in found)
        elif has(Role.CONNECTION):
            given = [inputs.given(m, name) for name in ("socket", "request")]
            yield from view(m, Kind.HANDLER, handler, partial(Call, call.place, given))
        elif has(Role.MESSAGE):
            found = view(m, Kind.ROUTE, handler, partial(_of_message, m, handler))
            yield from (at(each, "post", "socket") for each in found)
        elif has(Role.HOOK):  # it is asked whether a client may connect
            traits = middleware.traits_of(m, [handler]) & {Trait.LOGIN}
            m.visit.summary.gates.append(Gate("socket", traits))
        elif has(Role.RESOLVER):
            shapes = [
                options[key] for key in ("inputSchema", "parameters", "schema") if key in options
            ]
            shapes += [each for each in call.positional if _is_shape(each)]
            yield from view(m, Kind.HANDLER, handler, partial(_of_tool, m, shapes))
        elif has(Role.REGISTER):
            yield from view(m, Kind.HANDLER, handler, partial(after, m, [handler]))


def _is_shape(value: Value) -> bool:
    return any(schemas.is_schema(each) for _, each in layout.entries_of(value))


def _of_tool(m: Machine, shapes: list[Value]) -> Call:
    return Call(
        m.place, [schemas.checked(m, next(iter(shapes), NOTHING), inputs.sent(m, "arguments"))]
    )


def _of_message(m: Machine, handler: Value) -> Call:
    words = callbacks.names(middleware.wrapped(handler)[-1])
    m.visit.traits.add(Trait.URL_INPUT)
    return Call(
        m.place,
        [inputs.given(m, "reply") if w in _ACKNOWLEDGES else inputs.sent(m, w) for w in words],
    )


def _of_procedure(m: Machine, callee: External) -> Call:
    """As in tRPC: `procedure.use(guard).input(schema).mutation(handler)`."""
    value = raw = inputs.sent(m, "input")

    def options() -> Call:
        fields = dict.fromkeys(("input", "parsedInput"), value) | {
            "ctx": inputs.given(m, "context")
        }
        fields["next"] = objects.built_in(m, "next handler")
        return Call(m.place, [of(containers.new_entries(m, fields.items()))])

    steps = callee.ancestry()[::-1]
    guards.enforce(
        m, middleware.of_libraries(m, of(next((s for s in steps[::-1] if s.born < 0), steps[0])))
    )
    for step in steps:
        if (
            step.call
            and step.call.positional
            and step.word in ("input()", "schema()", "inputSchema()")
        ):
            parsed = schemas.checked(m, step.call.positional[0], raw)
            value = parsed if value is raw else objects.merged(m, value, parsed)
        elif step.call and step.call.positional and step.word == "use()":
            middleware.run(m, step.call.positional[0], options())
    return options()
