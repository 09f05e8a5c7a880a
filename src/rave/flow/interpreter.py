"""The machine with the meaning of the intermediate language. A front end adds its own part."""

from rave.flow import il
from rave.flow.interpret import (
    attributes,
    calls,
    expressions,
    parameters,
    statements,
    subscripts,
    variables,
)
from rave.flow.machine import Loaded, Machine
from rave.flow.models.library import Library
from rave.flow.program import OUTLINE, InvalidCodeError, Module, Project
from rave.flow.summary import Medium, Store, Summary
from rave.flow.tracking import stores
from rave.flow.values.values import Call, External, Function, Scope, Value
from rave.flow.visit import RESERVE, ROUTE_FUEL, OutOfFuelError, UnreachableError, Visit
from rave.flow.web import records

MAX_IMPORT_DEPTH = 60
_MODULE_ALLOWANCE = 60


class Interpreter(Machine):
    def __init__(self, project: Project, library: Library) -> None:
        super().__init__(project, library)
        self._loaded: dict[Module, Loaded] = {}

    def evaluate(self, node: il.Expression) -> Value:
        return expressions.EVALUATORS[type(node)](self, node)

    def run(self, body: il.Block) -> bool:
        visit = self.visit
        is_in_view = visit.view is not None and visit.view is self.frame.function
        earned = -1 if len(visit.stack) > visit.own_depth else 1
        try:
            for node in body:
                self.line = node.line
                visit.fuel -= 1
                visit.allowance += earned
                if visit.fuel < -RESERVE:
                    raise OutOfFuelError
                if is_in_view:
                    visit.place_in_view = self.place
                if statements.EXECUTORS[type(node)](self, node) is False:
                    return False
        except UnreachableError:
            return False
        return True

    def assign(self, target: il.Expression, value: Value) -> None:
        statements.assign(self, target, value)

    def call(self, callee: Value, call: Call) -> Value:
        if self.visit.fuel < -RESERVE:
            raise OutOfFuelError
        return calls.call(self, callee, call)

    def attribute(self, value: Value, name: str, *, calling: bool = False) -> Value:
        return attributes.read(self, value, name, calling=calling)

    def item(self, value: Value, key: Value) -> Value:
        return subscripts.read(self, value, key)

    def member(self, stem: str, name: str, depth: int = 0) -> Value:
        return variables.member(self, stem, name, depth)

    def query(self, callee: External, receiver: Value, call: Call) -> Value | None:
        return records.query(self, callee, call, receiver)

    def from_caller(self, function: Function) -> Call:
        return parameters.from_caller(self, function)

    def load(self, module: Module) -> Loaded:
        if loaded := self._loaded.get(module):
            return loaded
        summary = Summary(needs={module.path: {OUTLINE}})
        visit = Visit(summary, ROUTE_FUEL, allowance=_MODULE_ALLOWANCE, own_depth=0)
        loaded = Loaded(Scope(-1, module=module), visit, Summary(needs={module.path: {OUTLINE}}))
        if self.nesting > MAX_IMPORT_DEPTH:
            self.visit.leave_out(f"imports more than {MAX_IMPORT_DEPTH} deep")
            return loaded
        self._loaded[module] = loaded
        with self.apart(visit, loaded.scope):
            self._run_top_level(module)
            stores.share_all(loaded.scope, Store(Medium.MEMORY, module.name))
        loaded.imports.needs = {path: set(parts) for path, parts in summary.needs.items()}
        return loaded

    def _run_top_level(self, module: Module) -> None:
        summary = self.visit.summary
        try:
            # What follows an exit at the top level is still defined for those who import it.
            for node in module.lowered():
                self.visit.fuel += 2  # a long module is no reason to stop
                self.run([node])
        except InvalidCodeError as error:
            summary.problem, summary.refused = str(error), True
        except OutOfFuelError:
            summary.problem = "its top level needs more work than the limit allows"
