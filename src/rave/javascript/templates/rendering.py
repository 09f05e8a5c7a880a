"""Run a template's translation with the values that it is given."""

import os
from contextlib import suppress

from rave.flow.facts import Mark, just
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role
from rave.flow.program import WHOLE, WORD, InvalidCodeError, Question
from rave.flow.sinks import ledger, payloads
from rave.flow.templates import nearest
from rave.flow.tracking import externals
from rave.flow.values import layout
from rave.flow.values.taint import has
from rave.flow.values.values import (
    NONE,
    NOTHING,
    UNKNOWN,
    Call,
    Entries,
    External,
    Scope,
    Value,
    const,
    held,
)
from rave.flow.visit import Frame, UnreachableError
from rave.javascript.builtins import objects
from rave.javascript.module import JavaScriptModule
from rave.javascript.templates.translation import INCLUDE, LOCALS, SHOW, translated

_SUFFIXES = ("", ".ejs", ".pug", ".hbs", ".handlebars", ".html", ".jade", ".mustache")
_MAX_INCLUDES = 6
_USE_ESCAPING = "Use the output that escapes, or clean the value with an HTML sanitiser first."


def render(m: Machine, callee: External, call: Call) -> None:
    given = call.get(0 if Role.RENDER_LOADED in callee.known.roles else 1) or NOTHING
    role = next(
        r for r in callee.known.roles if r in (Role.RENDER, Role.RENDER_TEXT, Role.RENDER_LOADED)
    )
    for text in filter(None, (each.string for each in externals.arguments(m, callee, role, call))):
        if role is Role.RENDER:
            _include(m, text, given, 0)
        else:
            _run(m, text, "", given, 0, callee.package)


def _include(m: Machine, name: str, given: Value, depth: int) -> None:
    ending = name.lstrip("./")
    paths = next(filter(None, (m.ask(Question.TEMPLATES, ending + each) for each in _SUFFIXES)), ())
    if path := nearest(paths, m.module.path):
        m.depend(path, WHOLE)
        _run(m, m.project.template(path), path, given, depth, os.path.splitext(path)[1])
    elif not depth and has(held(given), Label.REMOTE):
        m.visit.leave_out(f"the template {name}, which was not found")


def _run(m: Machine, text: str, path: str, given: Value, depth: int, engine: str) -> None:
    """Without a path, it is written in the code, where its findings then stand."""
    code = translated(text, f".{engine}")
    module = JavaScriptModule(f"{path}.js", os.path.basename(path), code)
    try:
        block = module.lowered()
    except InvalidCodeError as error:
        m.visit.leave_out(f"the template {os.path.basename(path)} ({error})")
        return
    module.path = path or m.module.path
    is_closed = isinstance(given.only, Entries) and layout.is_closed(given.only)
    known = dict(layout.entries_of(given))
    words = (
        w
        for w in dict.fromkeys(WORD.findall(code))
        if w in known or ((given.taints or not is_closed) and w.islower())
    )
    scope = Scope(
        m.heap.time, {w: m.attribute(given, w) for w in words if given.atoms}, module=module
    )
    scope.fields[LOCALS] = given if given.atoms else UNKNOWN
    scope.fields[SHOW] = objects.built_in(m, "template output", NONE if path else const(m.line))
    scope.fields[INCLUDE] = objects.built_in(m, "template include", given, const(depth + 1))
    frame, line, m.frame = m.frame, m.line, Frame(scope, m.frame.function)
    try:
        with suppress(UnreachableError):
            m.run(block)
    finally:
        m.frame, m.line = frame, line


def output(m: Machine, call: Call) -> Value:
    if not call.get(3):  # an output with nothing in it
        return NONE
    line, context, is_escaped, value = call.positional[:4]
    place = (
        m.place._replace(line=line.constant.value)
        if line is not NONE and line.constant
        else m.place
    )
    fix = "" if is_escaped is const(True) else _USE_ESCAPING
    landing = ledger.Landing("html", place, just(Mark(context.string or "")), fix)
    payloads.in_template(m, landing, value, is_escaped=not fix)
    return NONE


def include(m: Machine, call: Call) -> Value:
    outer, depth, *arguments = call.positional
    if (
        arguments
        and arguments[0].string
        and depth.constant
        and depth.constant.value <= _MAX_INCLUDES
    ):
        given = objects.merged(m, outer, *arguments[1:2])
        _include(m, arguments[0].string, given, depth.constant.value)
    return const("")
