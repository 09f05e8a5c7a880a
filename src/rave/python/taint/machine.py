"""The interpreter's state, and the doors through which its parts call each other."""

import ast
import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from rave.python.facts import Facts, Medium, Place, Store
from rave.python.models.library import Library
from rave.python.resolve.module import OUTLINE, Module
from rave.python.resolve.project import Project
from rave.python.taint import (
    attributes,
    calls,
    expressions,
    externals,
    instances,
    parameters,
    payloads,
    statements,
    stores,
    subscripts,
)
from rave.python.taint.context import Frame, UnreachableError, Visit
from rave.python.taint.heap import Heap
from rave.python.taint.values import (
    Call,
    Class,
    Entries,
    External,
    Function,
    Instance,
    Scope,
    Value,
    const,
)
from rave.source.python.syntax import ParseError

MAX_IMPORT_DEPTH = 60
_MODULE_CREDIT = 60
_place = functools.lru_cache(maxsize=1024)(Place)


@dataclass(frozen=True)
class Loaded:
    scope: Scope
    visit: Visit
    imports: Facts
    """What its top level alone rests on."""


class Machine:
    frame: Frame
    visit: Visit

    def __init__(self, project: Project, library: Library) -> None:
        self.project, self.library = project, library
        self.heap = Heap()
        self.line = 0
        self.roots: dict[str, External] = {}
        self.typical: dict[Class, tuple[Instance, Facts]] = {}
        self.providers: set[str] = set()
        """The functions that are known to return input."""
        self.has_cue: dict[ast.AST, bool] = {}
        self._loaded: dict[Module, Loaded] = {}
        self._depth = 0

    @property
    def module(self) -> Module:
        return self.frame.scope.module

    @property
    def place(self) -> Place:
        return _place(self.frame.scope.module.path, self.line)

    @property
    def place_in_route(self) -> Place:
        """The route's own statement that led here, which is where a check of access belongs."""
        return self.visit.place_in_view or self.place

    def eval(self, node: ast.expr) -> Value:
        return expressions.EVALUATORS[type(node)](self, node)

    def run(self, body: list[ast.stmt]) -> bool:
        """False if no path reaches its end."""
        visit = self.visit
        try:
            for node in body:
                self.line = node.lineno
                visit.steps += 1
                if visit.view and visit.view is self.frame.function:
                    visit.place_in_view = self.place
                visit.credit += -1 if len(visit.stack) > visit.own_depth else 1
                if statements.EXECUTORS[type(node)](self, node) is False:
                    return False
        except UnreachableError:
            return False
        return True

    def call(self, callee: Value, call: Call) -> Value:
        return calls.call(self, callee, call)

    def attribute(self, value: Value, name: str, *, calling: bool = False) -> Value:
        return attributes.read(self, value, name, calling=calling)

    def assign(self, target: ast.expr, value: Value) -> None:
        statements.assign(self, target, value)

    def attribute_or_item(self, value: Value, name: str) -> Value:
        """As a template or a format string looks a name up."""
        if name.isdecimal() or any(isinstance(atom, Entries) for atom in value.atoms):
            return subscripts.read(self, value, const(int(name[:9]) if name.isdecimal() else name))
        return self.attribute(value, name)

    def external(self, name: str) -> External:
        return externals.root(self, name)

    def reach(self, kind: str, values: list[Value], place: Place) -> None:
        payloads.reach(self, kind, values, place)

    def typical_object(self, of_class: Class) -> Value:
        return instances.typical(self, of_class)

    def unknown_arguments(self, function: Function) -> Call:
        return parameters.unknown_arguments(self, function)

    def depend(self, path: str, part: str) -> None:
        self.visit.facts.needs.setdefault(path, set()).add(part)

    def depend_on(self, facts: Facts) -> None:
        for path, parts in list(facts.needs.items()):
            self.visit.facts.needs.setdefault(path, set()).update(parts)

    def load(self, module: Module) -> Loaded:
        """Run the module's top level, once."""
        if loaded := self._loaded.get(module):
            return loaded
        visit = Visit(Facts(needs={module.path: {OUTLINE}}), credit=_MODULE_CREDIT, own_depth=0)
        loaded = Loaded(Scope(-1, module=module), visit, Facts(needs={module.path: {OUTLINE}}))
        if self._depth > MAX_IMPORT_DEPTH:
            self.visit.leave_out(f"imports more than {MAX_IMPORT_DEPTH} deep")
            return loaded
        self._loaded[module] = loaded
        with self.apart(visit, loaded.scope):
            try:
                # What follows an exit at the top level is still defined for those who import it.
                for node in module.tree.body:
                    self.run([node])
            except ParseError as error:
                visit.facts.problem, visit.facts.refused = str(error), True
            stores.share_all(loaded.scope, Store(Medium.MEMORY, module.name))
        loaded.imports.needs = {path: set(parts) for path, parts in visit.facts.needs.items()}
        return loaded

    @contextmanager
    def apart(self, visit: Visit, scope: Scope) -> Iterator[None]:
        """Run code whose effects last, whatever becomes of the path that first needed it."""
        heap = self.heap
        before = getattr(self, "visit", visit), getattr(self, "frame", Frame(scope)), self.line
        journal, checks, heap.journal, heap.checks = heap.journal, heap.checks, [], {}
        self.visit, self.frame = visit, Frame(scope)
        self._depth += 1
        heap.time += 1
        try:
            yield
        finally:
            self._depth -= 1
            heap.time += 1
            heap.journal, heap.checks = journal, checks
            self.visit, self.frame, self.line = before
