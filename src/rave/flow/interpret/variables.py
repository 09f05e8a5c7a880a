"""Names: in scopes, in other modules of the project, and from libraries."""

from rave.flow import il
from rave.flow.machine import Machine
from rave.flow.program import OUTLINE
from rave.flow.summary import Medium, Store
from rave.flow.tracking import externals, stores
from rave.flow.values.values import (
    NOTHING,
    Class,
    External,
    Import,
    Scope,
    Value,
    join_all,
    of,
)

_MAX_REEXPORTS = 20


def read(m: Machine, name: str) -> Value:
    scope: Scope | None = _home(m.frame.scope, name)
    while scope:
        if (value := scope.fields.get(name)) and value.atoms:
            if scope.outer is None and m.frame.function and name in scope.module.reassigned:
                value = _reassigned(m, scope, value, name)
            return resolved(m, value)
        if scope.starred and (value := _from_stars(m, scope, name, 0)).atoms:
            return value
        scope = scope.outer
    return externals.produced(m, externals.root(m, name))


def write(m: Machine, name: str, value: Value) -> None:
    scope = _home(m.frame.scope, name)
    if scope.outer is None and m.frame.function:
        stores.write(m, Store(Medium.MEMORY, f"{scope.module.name}.{name}"), "", value)
    m.heap.write(scope, name, value)


def _home(scope: Scope, name: str) -> Scope:
    return scope.declared.get(name, scope) if scope.declared else scope


def _reassigned(m: Machine, scope: Scope, value: Value, name: str) -> Value:
    return stores.as_reassigned(m, Store(Medium.MEMORY, scope.module.name), value, name)


def share(m: Machine, node: il.Share) -> None:
    scope = m.frame.scope
    for name in node.names:
        home = scope
        while home.outer:
            home = home.outer
            if not node.with_module and name in home.fields:
                break
        scope.declared = {**(scope.declared or {}), name: home}


def run_import(m: Machine, node: il.Import) -> None:
    is_whole = node.member in ("", "*")
    if stem := m.project.locate(node.module, m.module):
        value = of(Import(stem, "" if is_whole else node.member))
    else:
        name = m.project.outside_name(node.module)
        value = of(externals.root(m, name if is_whole else f"{name}.{node.member}"))
    if node.member == "*":
        m.frame.scope.starred += (value,)
    else:
        write(m, node.variable, value)


def resolved(m: Machine, value: Value, depth: int = 0) -> Value:
    """With the imports in it looked up."""
    for atom in value.atoms:
        if type(atom) is Import:
            if atom.member:
                break
        elif type(atom) is External and atom.born < 0 and (atom.known.sources or atom.known.roles):
            break
    else:
        return value
    parts = [
        _imported(m, atom, depth)
        if isinstance(atom, Import) and atom.member
        else externals.produced(m, atom)
        if isinstance(atom, External) and atom.born < 0 and not value.taints
        else of(atom)
        for atom in value.atoms
    ]
    return join_all(parts).holding(value.taints)


def _imported(m: Machine, name: Import, depth: int) -> Value:
    value = m.member(name.stem, name.member, depth + 1)
    return value if value.atoms else of(externals.root(m, f"?.{name.member}"))


def scope_of(m: Machine, stem: str) -> Scope | None:
    if not (module := m.project.module_at(stem)):
        return None
    loaded = m.load(module)
    if OUTLINE not in m.visit.summary.needs.get(module.path, ()):
        m.depend_on(loaded.imports)
    return loaded.scope


def class_at(m: Machine, reference: str) -> Class | None:
    """As `Project.answer` gives one."""
    stem, _, name = reference.rpartition(":")
    scope = scope_of(m, stem)
    atoms = scope.fields.get(name, NOTHING).atoms if scope else ()
    return next((atom for atom in atoms if isinstance(atom, Class)), None)


def member(m: Machine, stem: str, name: str, depth: int = 0) -> Value:
    """Nothing, if the module has no such name."""
    if depth > _MAX_REEXPORTS:
        return NOTHING
    inner = m.project.submodule(stem, name)
    if scope := scope_of(m, stem):
        value = scope.fields.get(name, NOTHING)
        if value.atoms and value.atoms != (Import(stem, name),):
            if name in scope.module.reassigned:
                value = _reassigned(m, scope, value, name)
            return resolved(m, value, depth)
        if not inner:
            return _from_stars(m, scope, name, depth)
    return of(Import(inner)) if inner else NOTHING


def _from_stars(m: Machine, scope: Scope, name: str, depth: int) -> Value:
    for atom in (atom for star in reversed(scope.starred) for atom in star.atoms):
        if isinstance(atom, Import):
            # Each star may lead to several more, so these count for more than a re-export.
            if (value := member(m, atom.stem, name, depth + _MAX_REEXPORTS // 4)).atoms:
                return value
        elif isinstance(atom, External) and m.library.names_exactly(f"{atom.name}.{name}"):
            return externals.produced(m, externals.member(m, atom, name))
    return NOTHING
