"""Functions and classes, with their decorators."""

from rave.flow import il
from rave.flow.interpret import variables
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.program import OUTLINE
from rave.flow.summary import Table
from rave.flow.tracking import externals
from rave.flow.values.values import (
    NOTHING,
    Atom,
    Call,
    Class,
    External,
    Function,
    Instance,
    Scope,
    Value,
    of,
)
from rave.flow.visit import Defined, Frame, UnreachableError
from rave.flow.web import records

_MAX_ANCESTORS = 100


def function(m: Machine, code: il.Procedure) -> Function:
    frame, name = m.frame, code.name or m.special.anonymous
    scope = frame.scope.outer if frame.owner and frame.scope.outer else frame.scope
    _capture(scope)
    return Function(
        m.heap.time,
        code=code,
        name=name,
        qualified=f"{_prefix(m)}.{name}",
        scope=scope,
        part=frame.function.part if frame.function else code.name or OUTLINE,
        defaults={each.name: m.evaluate(each.default) for each in code.parameters if each.default},
        owner=frame.owner if code.name else None,
    )


def closure(m: Machine, node: il.Closure) -> Value:
    value = of(defined := function(m, node.procedure))
    m.visit.defined.append(Defined(defined, (), (value,)))
    return value


def _capture(scope: Scope | None) -> None:
    while scope and not scope.captured:
        scope.captured, scope = True, scope.outer


def _prefix(m: Machine) -> str:
    holder = m.frame.owner or m.frame.function
    return holder.qualified if holder else m.module.name


def define_function(m: Machine, node: il.DefineFunction) -> None:
    defined, name = function(m, node.procedure), node.procedure.name
    decorators, stages = [], [of(defined)]
    for each in node.decorators:
        decorators.append(decorator := _decorator(m, each))
        stages.append(_decorate(m, decorator, stages[-1]))
    m.visit.defined.append(Defined(defined, tuple(decorators), tuple(stages)))
    if node.procedure.accessor is not il.Accessor.SETTER:
        variables.write(m, name, stages[-1])
    for atom in m.frame.scope.fields.get(name, NOTHING).atoms:
        if isinstance(atom, Function) and node.procedure.accessor is il.Accessor.SETTER:
            atom.setter = defined


def _decorator(m: Machine, node: il.Decorator) -> Value:
    """Naming a guard says something of the decorated route, not of the running one."""
    visit, frame = m.visit, m.frame
    before, m.line = (set(visit.traits), visit.guards, frame.enforced), node.line
    frame.is_decorating = True
    try:
        return m.evaluate(node.value)
    except UnreachableError:
        return NOTHING
    finally:
        visit.traits, visit.guards, frame.enforced = before
        frame.is_decorating = False


def _decorate(m: Machine, decorator: Value, target: Value) -> Value:
    """A library's decorator is taken to leave the function as it is."""
    inner = next((atom for atom in target.atoms if isinstance(atom, Function)), None)
    foreign = tuple(atom for atom in decorator.atoms if isinstance(atom, External))
    if foreign or not decorator.atoms:
        if inner:
            inner.innermost.applied += foreign
        return target
    try:
        result = m.call(decorator, Call(m.place, [target]))
    except UnreachableError:
        return target
    own = tuple(each for atom in result.atoms for each in _unwrapped(atom))
    for atom in own:
        if isinstance(atom, Function) and atom.scope.outer and not atom.wraps and inner:
            atom.wraps = inner if inner.innermost is not atom else None
    return Value(own) if own else target


def _unwrapped(atom: Atom) -> list[Atom]:
    """The project's own decorator may leave part of its work to a library's."""
    if not (isinstance(atom, External) and atom.call and atom.parent and atom.call.positional):
        return [atom] if isinstance(atom, Function | Instance | Class) else []
    functions = [each for each in atom.call.positional[0].atoms if isinstance(each, Function)]
    for each in functions:
        each.applied += (atom.parent,)
    return list(functions)


def define_class(m: Machine, node: il.DefineClass) -> None:
    outer = m.frame
    enclosing = outer.scope.outer if outer.owner and outer.scope.outer else outer.scope
    _capture(enclosing)
    body = Scope(m.heap.time, module=m.module, outer=enclosing, captured=True)
    defined = Class(m.heap.time, code=node, qualified=f"{_prefix(m)}.{node.name}", scope=enclosing)
    _inherit(defined, [m.evaluate(base) for base in node.bases])
    if len(defined.lineage) == _MAX_ANCESTORS:
        m.visit.leave_out(f"the base classes beyond the first {_MAX_ANCESTORS}")
    m.frame = Frame(body, outer.function, owner=defined)
    try:
        m.run(node.body)
    finally:
        m.frame, m.line = outer, node.line
    defined.fields.update(body.fields)
    if node.is_table or any(externals.has_role(m, base, Role.MODEL) for base in defined.foreign):
        defined.table = records.table(node.name)
        m.visit.summary.tables.add(Table(defined.table, frozenset(defined.columns(with_keys=True))))
    result = of(defined)
    for each in node.decorators:
        defined.decorators.append(decorator := _decorator(m, each))
        result = _decorate(m, decorator, result)
    m.visit.classes.append(defined)
    variables.write(m, node.name, result)


def _inherit(defined: Class, bases: list[Value]) -> None:
    ancestors: list[Class] = []
    for atom in (atom for base in bases for atom in base.atoms):
        if isinstance(atom, Class):
            ancestors += atom.lineage
            defined.foreign += atom.foreign
        elif isinstance(atom, External):
            defined.foreign.append(atom)
    # A shared ancestor comes after all that derive from it.
    defined.lineage = [defined, *reversed(dict.fromkeys(reversed(ancestors)))][:_MAX_ANCESTORS]
    defined.foreign = list(dict.fromkeys(defined.foreign))
