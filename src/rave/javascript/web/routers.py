"""Routers keep their middleware in the order of its installation, and hand out their routes.

A route is noted with the middleware that it has at that moment. It is run once the visit is over.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rave.flow.interpret import attributes
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.tracking import externals
from rave.flow.values import layout
from rave.flow.values.contexts import HOLE
from rave.flow.values.values import NOTHING, Call, External, Partial, Value, const, of, texts
from rave.javascript.builtins import callbacks, objects
from rave.javascript.web import middleware

ROUTER = "web.router"
VERBS = frozenset("get post put patch delete del options head all ws".split())
_LAYERS = ("layers",)
_HOOKS = ("onRequest", "preValidation", "preHandler", "beforeHandle")
_TAKES_CONTEXT = re.compile(r"_?(req|request|ctx|c|context)| \d")
_PARAMETER = re.compile(r":\w+\??")
_GIVEN_A_FUNCTION = frozenset(
    {Role.PROCEDURE, Role.RESOLVER, Role.CONNECTION, Role.MESSAGE, Role.HOOK, Role.REGISTER}
)
_MAX_NESTING = 10


@dataclass(eq=False, slots=True)
class Registered(Call):
    """Its arguments are the middleware and then the handler, or the router that is mounted."""

    url: str = ""
    method: str = ""
    router: str = ""


def is_router(value: Value) -> bool:
    return any(isinstance(atom, External) and atom.name == ROUTER for atom in value.atoms)


def name_of(router: External, place_path: str) -> str:
    return str(router.call.place) if router.call else place_path


def layers(router: External) -> list[tuple[str, Value]]:
    """Each with the start of the URLs that it is for."""
    atoms = router.fields.get(_LAYERS, NOTHING).atoms
    return [(texts(a.call.positional[0])[0], a.callee) for a in atoms if isinstance(a, Partial)]


def pattern_of(start: str) -> str:
    """A regular expression for the URLs that begin with this path."""
    parts = _PARAMETER.split(start.partition("*")[0].replace(HOLE, "").rstrip("/"))
    return "[^/]+".join(map(re.escape, parts)) + "(/|$)" if any(parts) else ""


def before(router: External, url: str) -> list[Value]:
    fitting = (
        each for start, each in layers(router) if re.match(pattern_of(start), url.replace(HOLE, ""))
    )
    return [each for each in fitting if not is_router(each)]


def mounted(router: External, depth: int = 0) -> Iterator[External]:
    """It, and all that are mounted on it."""
    yield router
    for _, each in layers(router) if depth < _MAX_NESTING else ():
        for atom in each.atoms if is_router(each) else ():
            yield from mounted(atom, depth + 1) if isinstance(atom, External) else ()


def call(m: Machine, callee: External, call: Call) -> Value | None:
    """None unless it adds to a router. An unknown framework's routes are known by their shape."""
    router, word = callee.parent, callee.word
    if not router or (not call.positional and word not in ("routes", "middleware")):
        return None
    if word in VERBS:
        return _route(m, callee, router, word, call)
    if router.name != ROUTER:
        return None
    first, options = (
        call.get(0) or NOTHING,
        dict(layout.entries_of(call.positional[-1])) if call.positional else {},
    )
    match word:
        case "route" if "handler" in options:
            method = texts(options.get("method", NOTHING))[0].lower()
            url = options.get("url") or options.get("path") or const("")
            return _route(m, callee, router, method, call.having([url, first]))
        case "route" | "basePath" if len(call.positional) == 1:
            return of(_child(m, router, texts(first)[0]))
        case "use" | "route" | "onBeforeHandle":
            _use(m, callee, router, call.positional)
        case "addHook" if first.string in _HOOKS:
            _use(m, callee, router, call.positional[1:])
        case "register" | "group" | "guard" if any(map(callbacks.is_callable, call.positional)):
            start = first if word == "group" else options.get("prefix", const(""))
            plugin = next(filter(callbacks.is_callable, call.positional))
            callbacks.now(m, plugin, of(_child(m, router, texts(start)[0])), call.positional[-1])
        case "decorate" if first.string and call.positional[1:]:
            attributes.write(m, of(router), first.string, call.positional[1])
        case "routes" | "middleware":
            pass
        case _:
            return None
    return of(router)


def _child(m: Machine, router: External, start: str) -> External:
    """The same router, for the URLs below a path."""
    child = externals.new(m, ROUTER)
    child.call, child.fields = router.call, dict(router.fields)
    child.fields[("start",)] = const(_start_of(router) + start)
    return child


def _start_of(router: External) -> str:
    options = dict(layout.entries_of(router.call.get(0) or NOTHING)) if router.call else {}
    return (router.fields.get(("start",)) or options.get("prefix") or NOTHING).string or ""


def _is_path(value: Value) -> bool:
    inner = list(layout.within([value]))
    return any(texts(of(atom))[0] != HOLE for atom in inner[:2]) or any(
        isinstance(atom, External) and atom.name == "RegExp()" for atom in inner[:1]
    )


def _use(m: Machine, callee: External, router: External, values: list[Value]) -> None:
    has_path = bool(values) and _is_path(values[0])
    start = _start_of(router) + (texts(values[0])[0] if has_path else "")
    for each in middleware.flattened(values[has_path:]):
        if is_router(each):  # it has the middleware that applies to any of its URLs
            for path, layer in layers(router):
                _note_mounting(m, callee, each, start, path, layer)
            m.visit.handed.append((callee, Registered(m.place, [each], url=start)))
        else:
            m.visit.handed.append((callee, Registered(m.place, [each], method="use")))
        m.heap.add(router, _LAYERS, of(Partial(each, Call(m.place, [const(start)]))))


def _note_mounting(
    m: Machine, callee: External, child: Value, start: str, path: str, layer: Value
) -> None:
    is_around, is_within = re.match(pattern_of(path), start), path.startswith(start.rstrip("/"))
    if not is_router(layer) and (is_around or is_within):
        inner = "" if is_around else path.removeprefix(start.rstrip("/"))
        m.visit.handed.append((callee, Registered(m.place, [layer, child], url=inner)))


def _route(m: Machine, callee: External, router: External, verb: str, call: Call) -> Value | None:
    first, has_path = call.positional[0], _is_path(call.positional[0])
    url = _start_of(router) + (texts(first)[0] if has_path else "")
    options = dict(pair for each in call.positional for pair in layout.entries_of(each))
    hooks = [options[name] for name in (*_HOOKS, "handler") if name in options]
    plain = (each for each in call.positional[has_path:] if not layout.entries_of(each))
    chain = list(middleware.flattened([*hooks, *plain]))
    functions = middleware.wrapped(chain[-1]) if chain else []
    if router.name != ROUTER:
        words = callbacks.names(functions[-1] if functions else None)
        if not (url[:1] in ("/", "*") and words and _TAKES_CONTEXT.fullmatch(words[0])):
            return None
    elif not chain:
        return None
    if "schema" in options:
        chain.insert(0, objects.built_in(m, "json schema", options["schema"]))
    if options.get("auth") is const(True):  # a macro of Elysia's, which we cannot see
        chain.insert(0, of(externals.root(m, "?auth")))
    chain = [*before(router, url), *chain]
    route = Registered(m.place, chain, url=url, method=verb, router=name_of(router, m.module.path))
    m.visit.handed.append((callee, route))
    return of(router)


def note(m: Machine, callee: External, call: Call) -> Value | None:
    """Of the other calls that give a server a function."""
    roles = callee.known.roles & _GIVEN_A_FUNCTION
    if not (roles and any(externals.has_role(m, callee, role, call) for role in roles)):
        return None
    m.visit.handed.append((callee, call))
    result = externals.new(m, f"{callee.name}()", callee)
    result.call = call
    return of(result)
