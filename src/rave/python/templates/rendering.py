"""Follow values into a template."""

import re
from dataclasses import dataclass, field, replace

from rave.flow.data import containers
from rave.flow.facts import Mark, just
from rave.flow.machine import Machine
from rave.flow.models.schema import Framework, Label, Role
from rave.flow.program import WHOLE, Question
from rave.flow.sinks import ledger, payloads
from rave.flow.summary import Place
from rave.flow.templates import nearest
from rave.flow.tracking import conditions, externals
from rave.flow.values import layout
from rave.flow.values.contexts import HOLE
from rave.flow.values.taint import has
from rave.flow.values.values import (
    NOTHING,
    UNKNOWN,
    Bound,
    Call,
    Entries,
    External,
    Instance,
    Method,
    Value,
    held,
    join_all,
    of,
    texts,
)
from rave.flow.visit import UnreachableError
from rave.python.builtins import formatting, string_methods
from rave.python.templates import syntax
from rave.python.templates.syntax import Output, Tag

_ROLES = (Role.RENDER, Role.RENDER_TEXT, Role.RENDER_LOADED, Role.RENDER_RESULT)
_REMOVE_SAFE = "Remove `| safe` from this output, or clean the value with an HTML sanitiser first."
_TURN_ESCAPING_ON = "Turn autoescaping on for this template, or add `| e` to this output."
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
    suffixes: tuple[str, ...] = ()
    """Those of the templates that are escaped, if not all are."""
    rendered: list[str] = field(default_factory=list)


def render(m: Machine, callee: External, call: Call) -> None:
    """Report what the template shows unescaped."""
    role = next((each for each in _ROLES if externals.has_role(m, callee, each, call)), Role.RENDER)
    chosen = externals.arguments(m, callee, role, call)
    state = _Rendering(m, {}, NOTHING, True)
    _take_context(state, call, chosen)
    names = [atom.name for atom in callee.ancestry()]
    state.escapes = not externals.has_role(m, callee, Role.UNESCAPED, call)
    state.suffixes = _selected_suffixes(callee, call)
    is_text = role is Role.RENDER_TEXT or any(
        n.endswith(("Template()", "from_string()")) for n in names
    )
    for text in (each for value in chosen[:1] for each in texts(value)):
        if is_text:
            _run(state, syntax.parse(text), "", 0)
        elif not _include(state, text, m.module.path, 0) and not state.escapes:
            ledger.reach(m, "html", held(join_all([*state.variables.values(), state.anything])))


def _selected_suffixes(callee: External, call: Call) -> tuple[str, ...]:
    """As `select_autoescape` was told them."""
    for atom in layout.within(conditions.select("made autoescape", callee, call)):
        if isinstance(atom, External) and atom.word == "select_autoescape()" and atom.call:
            listed = layout.exactly(atom.call.get(0, "enabled_extensions") or NOTHING)
            suffixes = [each.string or "" for each in listed] if listed else ["html", "htm", "xml"]
            return (
                () if "default" in atom.call.named else tuple(f".{s.lstrip('.')}" for s in suffixes)
            )
    return ()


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
                for key, inner in layout.pairs(atom):
                    state.variables[str(key)] = inner
    state.anything = call.more_named or NOTHING


def _include(state: _Rendering, name: str, user: str, depth: int) -> bool:
    m = state.m
    path = nearest(m.ask(Question.TEMPLATES, name), user) if HOLE not in name else None
    if path is None:
        given = held(join_all(state.variables.values()))
        if has(given, Label.REMOTE) and HOLE not in name and not depth:
            m.visit.leave_out(f"the template {name}, which was not found")
        return False
    if depth > _MAX_INCLUDES or len(state.rendered) > _MAX_RENDERED:
        return True
    m.depend(path, WHOLE)
    state.rendered.append(path)
    if path.endswith(".txt"):
        return True
    suffixes = state.suffixes or _framework(m).escapes_only
    plain = not depth and bool(suffixes) and not path.endswith(suffixes)
    inner = replace(state, escapes=state.escapes and not plain)
    _run(inner, syntax.parse(m.project.template(path)), path, depth)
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
                for name, expression in syntax.bindings(node):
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
    is_escaped = output.is_escaped(escaping)
    if is_escaped and output.context not in (Mark.AS_CODE, Mark.AS_LINK):
        return
    facts, fix = just(output.context), ""
    if not is_escaped:
        fix = _REMOVE_SAFE if output.is_declared_safe else _TURN_ESCAPING_ON
    if syntax.has_unknown_step(output.expression):
        facts |= {Mark.ASSUMED, Mark.ALTERED}
    landing = ledger.Landing("html", Place(path, output.line) if path else m.place, facts, fix)
    taints = held(_evaluate(state, output.expression))
    handed = [taint.then(m.place, "it is given to the template") for taint in taints]
    payloads.in_template(m, landing, UNKNOWN.holding(handed), is_escaped=is_escaped)


def _evaluate(state: _Rendering, expression: str) -> Value:
    m, result = state.m, []
    if syntax.is_harmless(expression):
        return UNKNOWN
    for first, *rest in syntax.references(expression):
        value = state.variables.get(first, state.anything)
        if _is_form(value) and not {"data", "value"}.intersection(rest):
            continue
        for name in rest if value.atoms else ():
            value = _member(m, value, name)
        result.append(value)
    return join_all([*result, UNKNOWN] if len(result) != 1 or not result[0].atoms else result)


def _is_form(value: Value) -> bool:
    """Its fields escape what they show."""
    bases = (base for atom in value.atoms if isinstance(atom, Instance) for base in atom.of.foreign)
    return any(base.word.endswith("Form") for base in bases)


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
    found = (
        m.attribute(value, name, calling=True) if is_view else formatting.look_up(m, value, name)
    )
    if any(isinstance(atom, Bound | Method) for atom in found.atoms):
        try:
            return m.call(found, Call(m.place))
        except UnreachableError:
            return UNKNOWN
    return found
