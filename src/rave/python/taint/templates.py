"""Follow values into templates of Jinja, Django, Tornado and Bottle, whose syntax is much alike."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from rave.python.facts import Place
from rave.python.models.schema import Framework, Role
from rave.python.resolve.module import WHOLE
from rave.python.taint import (
    conditions,
    containers,
    externals,
    sinks,
    string_methods,
    template_syntax,
)
from rave.python.taint.context import UnreachableError
from rave.python.taint.template_syntax import Output, Tag
from rave.python.taint.values import (
    NOTHING,
    UNKNOWN,
    Bound,
    Call,
    Entries,
    External,
    Method,
    Value,
    held,
    join_all,
    of,
    texts,
)

if TYPE_CHECKING:
    from rave.python.taint.machine import Machine

ROLES = frozenset({Role.RENDER, Role.RENDER_TEXT, Role.RENDER_LOADED})
_MAX_INCLUDES = 8
_MAX_RENDERED = 200


@dataclass
class _Rendering:
    m: Machine
    variables: dict[str, Value]
    anything: Value
    """What a variable may be if the context is not known name by name."""
    escapes: bool
    macros: dict[str, tuple[list[str], list[Tag | Output], str]] = field(default_factory=dict)
    rendered: list[str] = field(default_factory=list)


def render(m: Machine, callee: External, call: Call) -> None:
    """Report what the template shows unescaped."""
    role = next((each for each in ROLES if externals.has_role(m, callee, each, call)), Role.RENDER)
    chosen = externals.arguments(m, callee, role, call)
    state = _Rendering(m, {}, NOTHING, True)
    _take_context(state, call, chosen)
    names = [atom.name for atom in conditions.ancestry(callee)]
    state.escapes = not externals.has_role(m, callee, Role.UNESCAPED, call)
    is_text = role is Role.RENDER_TEXT or any(
        n.endswith(("Template()", "from_string()")) for n in names
    )
    for text in (each for value in chosen[:1] for each in texts(value)):
        if is_text:
            _run(state, template_syntax.parse(text), "", 0)
        elif not _include(state, text, m.module.path, 0) and not state.escapes:
            sinks.reach(m, "html", held(join_all([*state.variables.values(), state.anything])))


def show(m: Machine, name: str, variables: dict[str, Value]) -> None:
    _include(_Rendering(m, variables, NOTHING, True), name, m.module.path, 0)


def _framework(m: Machine) -> Framework:
    return m.library.framework(m.module.imports) or Framework(imports=())


def _take_context(state: _Rendering, call: Call, chosen: list[Value]) -> None:
    m = state.m
    state.variables = {"request": of(externals.root(m, "web.request"))}
    for name in _framework(m).template_globals:
        state.variables[name] = of(externals.root(m, f"web.{name}"))
    state.variables |= call.named
    mappings = [*call.positional, call.named.get("context", NOTHING), call.more_named or NOTHING]
    for value in (each for each in mappings if all(each is not other for other in chosen)):
        for atom in value.atoms:
            if isinstance(atom, External) and atom.name.endswith("Context()") and atom.call:
                mappings += atom.call.positional
            if isinstance(atom, Entries):
                for key, inner in containers.pairs(atom):
                    state.variables[str(key)] = inner
    state.anything = call.more_named or NOTHING


def _include(state: _Rendering, name: str, user: str, depth: int) -> bool:
    m = state.m
    path = m.project.template(name, user)
    if path is None:
        given = held(join_all(state.variables.values()))
        if sinks.remote(given) and "\0" not in name and not depth:
            m.visit.leave_out(f"the template {name}, which was not found")
        return False
    if depth > _MAX_INCLUDES or len(state.rendered) > _MAX_RENDERED:
        return True
    m.depend(path, WHOLE)
    state.rendered.append(path)
    if path.endswith(".txt"):
        return True
    suffixes = _framework(m).escapes_only
    plain = not depth and bool(suffixes) and not path.endswith(suffixes)
    inner = replace(state, escapes=state.escapes and not plain)
    _run(inner, template_syntax.parse(m.project.templates[path]), path, depth)
    return True


def _run(state: _Rendering, nodes: list[Tag | Output], path: str, depth: int) -> None:
    """`path` is empty for a template that is written in the Python file."""
    settings, rest = [state.escapes], iter(nodes)
    for node in rest:
        if isinstance(node, Output):
            _show(state, node, path, settings[-1], depth)
            continue
        match node.name:
            case "autoescape":
                settings.append(node.text.lower() not in ("off", "false", "none"))
            case "endautoescape" if len(settings) > 1:
                settings.pop()
            case "for" if found := re.match(r"(?s)(.+?)\s+in\s+(.+)", node.text):
                any_one = containers.element(state.m, _evaluate(state, found[2]))
                targets = re.findall(r"\w+", found[1])
                parts = (
                    containers.unpack(state.m, any_one, len(targets))
                    if len(targets) > 1
                    else [any_one]
                )
                state.variables |= dict(zip(targets, parts, strict=False))
            case "set" | "with" | "include" | "extends" | "import" | "from":
                for name, expression in template_syntax.bindings(node):
                    state.variables[name] = _evaluate(state, expression)
                named = re.match(r"""["'][^"']+["']|\[[^\]]*\]""", node.text)
                for name in re.findall(r"""["']([^"']+)["']""", named[0] if named else ""):
                    inner = replace(state, escapes=settings[-1])
                    _include(inner, name, path or state.m.module.path, depth + 1)
            case "macro" if found := re.match(r"(?s)(\w+)\s*\((.*)\)", node.text):
                body = list(iter(lambda: next(rest, Tag("endmacro", "")), Tag("endmacro", "")))
                state.macros[found[1]] = (re.findall(r"(?:^|,)\s*(\w+)", found[2]), body, path)


def _show(state: _Rendering, output: Output, path: str, escaping: bool, depth: int) -> None:
    m = state.m
    called = re.match(r"(?s)(?:\w+\.)?(\w+)\s*\((.*)\)\s*$", output.expression)
    if (
        called
        and called[1] in state.macros
        and depth < _MAX_INCLUDES
        and len(state.rendered) < _MAX_RENDERED
    ):
        parameters, body, home = state.macros[called[1]]
        given = [_evaluate(state, each) for each in called[2].split(",")]
        state.rendered.append(home)
        variables = state.variables | dict(zip(parameters, given, strict=False))
        _run(replace(state, variables=variables, escapes=escaping), body, home, depth + 1)
        return
    kind = output.danger(escaping)
    if kind and (taints := held(_evaluate(state, output.expression))):
        place = Place(path, output.line) if path else m.place
        handed = tuple(t.then(m.place, "it is given to the template") for t in taints)
        sinks.reach(m, kind, handed, place)


def _evaluate(state: _Rendering, expression: str) -> Value:
    m, result = state.m, []
    if template_syntax.is_harmless(expression):
        return UNKNOWN
    for first, *rest in template_syntax.references(expression):
        value = state.variables.get(first, state.anything)
        for name in rest if value.atoms else ():
            value = _member(m, value, name)
        result.append(value)
    return join_all([*result, UNKNOWN] if len(result) != 1 or not result[0].atoms else result)


def _member(m: Machine, value: Value, name: str) -> Value:
    """A template calls a method by naming it."""
    if name in ("all", "first", "last", "get", "values") and not any(
        isinstance(a, Entries) for a in value.atoms
    ):
        return value
    if name in string_methods.NAMES - {"title", "format"}:
        return value
    is_view = name in ("items", "values", "keys") and any(
        isinstance(a, Entries) for a in value.atoms
    )
    found = m.attribute(value, name, calling=True) if is_view else m.attribute_or_item(value, name)
    if any(isinstance(atom, Bound | Method) for atom in found.atoms):
        try:
            return m.call(found, Call(m.place))
        except UnreachableError:
            return UNKNOWN
    return found
