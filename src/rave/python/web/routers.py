"""What routers, tables of URLs and mountings say of the routes that they lead to."""

from collections.abc import Iterator
from dataclasses import dataclass

from rave.flow import il
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.summary import Gate, Registration, Traits
from rave.flow.tracking import conditions
from rave.flow.values import layout
from rave.flow.values.values import (
    NOTHING,
    Bound,
    Call,
    Class,
    Const,
    External,
    Function,
    Instance,
    Items,
    Value,
    texts,
)
from rave.python.web import traits

_GUARD_OPTIONS = ("auth", "guards", "decorators", "permission", "before_request")


@dataclass(frozen=True)
class Row:
    """A function that a table of URLs leads to."""

    function: Function
    callee: Function
    url: str
    methods: frozenset[str]
    traits: Traits


def name_of(external: External) -> str:
    """A name for the blueprint or router that it belongs to. The application itself has none."""
    made = [each for each in external.ancestry() if each.call and each.parent]
    maker = made[-1] if made else None
    if not (maker and maker.call and maker.parent) or Role.APPLICATION in maker.parent.known.roles:
        return ""
    if maker is external and Role.HOOK in external.known.roles:
        return ""
    words = [atom.value for atom in layout.within(maker.call.values()) if isinstance(atom, Const)]
    return f"{maker.call.place.path}:{words}"


def option(decorator: External, name: str) -> list[Value]:
    """As it is given to a route's decorator, and to the router that the decorator is from."""
    call = decorator.call
    assert call
    return [
        call.named.get(name, NOTHING),
        *conditions.select(f"made {name}", decorator.parent, call),
    ]


def url_of(decorator: External) -> str | None:
    """None if its first argument is no path, so that it declares no route."""
    call = decorator.call
    assert call
    given = call.get(0, "path") or call.named.get("rule") or call.named.get("route")
    path = texts(given)[0] if given else ""
    if not (path.startswith(("/", "\0", "{", "<")) or not path or "route" in decorator.word):
        return None
    prefixes = conditions.select("made url_prefix|prefix", decorator.parent, call)
    return "".join(texts(each)[0] for each in prefixes) + path


def guards_of(m: Machine, decorator: External) -> Traits:
    return traits.of_listed(
        m, [value for name in _GUARD_OPTIONS for value in option(decorator, name)]
    )


def note_mounting(m: Machine, callee: External, call: Call) -> None:
    found = traits.of_dependencies(m, [call.named.get("dependencies", NOTHING)])
    found |= traits.of_listed(m, [call.named.get(name, NOTHING) for name in _GUARD_OPTIONS])
    mounted = [atom for atom in layout.within(call.positional) if isinstance(atom, External)]
    router = name_of(mounted[0]) if Role.MOUNT in callee.known.roles and mounted else ""
    if found:
        m.visit.summary.gates.append(Gate(router, found))


def rows(m: Machine, callee: External, call: Call) -> Iterator[Row]:
    """Note each registration. Without a model, only a text that looks like a path makes one."""
    is_declared = Role.REGISTER in callee.known.roles
    tuples = [
        layout.leading(atom)
        for atom in layout.within(call.values())
        if isinstance(atom, Items) and atom.kind is il.Collection.TUPLE
    ]
    for row in [*tuples, call.values()]:
        paths = [
            text
            for value in row
            for text in texts(value)[:1]
            if (value.string is not None or text.startswith(("/", "^", "\0/")))
            and not text.isupper()
        ]
        if paths and (is_declared or paths[0].startswith(("/", "^"))):
            yield from _targets(m, callee, paths[0], [v for v in row if not _is_table(v)])


def _is_table(value: Value) -> bool:
    return isinstance(items := value.only, Items) and any(
        isinstance(atom, Items) for atom in layout.first(items).atoms
    )


def _targets(m: Machine, callee: External, url: str, row: list[Value]) -> Iterator[Row]:
    wrappers = [a for a in layout.within(row) if isinstance(a, External) and a.call]
    wrapping = [
        a for a in wrappers if a.call and any(map(_is_target, layout.within(a.call.positional)))
    ]
    found, methods = traits.of_library_decorators(m, wrapping), traits.methods(callee.name, row)
    for atom in layout.within(row):
        target = atom.function if isinstance(atom, Bound) else atom
        named = target.innermost if isinstance(target, Function) else target
        named = named.of if isinstance(named, Instance) else named
        if isinstance(named, Function | Class):
            m.visit.summary.registrations.append(Registration(named.qualified, url, methods, found))
        if isinstance(named, Function) and isinstance(target, Function):
            yield Row(named, target, url, methods, found)


def _is_target(atom: object) -> bool:
    return isinstance(atom, Function | Bound | Class)
