"""Imports and exports, of CommonJS and of ECMAScript modules alike."""

from contextlib import suppress

from rave.flow.interpret import variables
from rave.flow.machine import Machine
from rave.flow.program import WHOLE, InvalidCodeError, Question
from rave.flow.sinks import ledger
from rave.flow.tracking import externals, pieces
from rave.flow.values import layout
from rave.flow.values.values import NOTHING, Call, Entries, Import, Value, held, of
from rave.javascript.lowering.modules import DEFAULT, EXPORTS, MODULE, TopLevel
from rave.javascript.module import JavaScriptModule

REQUIRED, NAMESPACE = " required", "*"
"""As members of a module: what `require` gives, and what `import *` does."""
_MAX_REEXPORTS = 20


def imported(m: Machine, specifier: Value, member: Value) -> Value:
    """A module of the project is not looked into before it is used."""
    name, word = specifier.string or "", member.string or REQUIRED
    m.ask(Question.IMPORTS, m.module.path)
    if stem := m.project.locate(name, m.module):
        return of(Import(stem, word))
    outside = m.project.outside_name(name)
    is_whole = word in (REQUIRED, NAMESPACE, DEFAULT)
    return of(externals.root(m, outside if is_whole else f"{outside}.{word}"))


def load(m: Machine, call: Call) -> Value:
    specifier, member = call.positional[0], call.positional[-1]
    if specifier.string is None:
        ledger.reach(m, "import", held(specifier))
        return pieces.unknown(m, "require()", ())
    return variables.resolved(m, imported(m, specifier, member))


def member(m: Machine, stem: str, name: str, depth: int) -> Value:
    if depth > _MAX_REEXPORTS or not (top := top_level(m, stem)):
        return NOTHING
    if is_esm(top) and name in (NAMESPACE, REQUIRED):
        return of(Import(stem))
    for path, each in with_starred(m, stem):
        if local := each.exported.get(name):
            return variables.member(m, path, local, depth)
    if is_esm(top):
        return NOTHING
    exports = required(m, stem)
    has_default = DEFAULT in dict(layout.entries_of(exports))
    if name in (REQUIRED, NAMESPACE) or (name == DEFAULT and not has_default):
        return exports
    return m.attribute(exports, name)


def required(m: Machine, stem: str) -> Value:
    scope = variables.scope_of(m, stem)
    module = scope.fields.get(MODULE, NOTHING).only if scope else None
    return module.fields.get(EXPORTS, NOTHING) if isinstance(module, Entries) else NOTHING


def is_esm(top: TopLevel) -> bool:
    return bool(top.exported or top.starred)


def top_level(m: Machine, stem: str) -> TopLevel | None:
    """None for a file with a syntax error, which has its own report."""
    m.depend(stem, WHOLE)
    with suppress(InvalidCodeError):
        if isinstance(module := m.project.module_at(stem), JavaScriptModule):
            return module.top_level
    return None


def with_starred(m: Machine, stem: str) -> list[tuple[str, TopLevel]]:
    """The module, and those of which it exports everything."""
    paths, found = [stem], []
    for path in paths:  # grows as modules are found
        if (top := top_level(m, path)) and (module := m.project.module_at(path)):
            found.append((path, top))
            if top.starred:
                m.ask(Question.IMPORTS, path)
            located = (m.project.locate(each, module) for each in top.starred)
            paths += [each for each in located if each and each not in paths]
    return found


def exports_of(m: Machine, stem: str) -> dict[str, Value]:
    """All that it offers. What a CommonJS module is as a whole counts as its default."""
    names = [name for _, top in with_starred(m, stem) for name in top.exported]
    if names:
        return {name: member(m, stem, name, 0) for name in names}
    whole = required(m, stem)
    return {DEFAULT: whole} | {str(name): value for name, value in layout.entries_of(whole)}
