"""The interpreter with JavaScript's own part."""

from collections.abc import Callable

from rave.flow.interpreter import Interpreter
from rave.flow.machine import SpecialNames
from rave.flow.models.schema import Role
from rave.flow.program import INDEX, WHOLE
from rave.flow.values.taint import Link
from rave.flow.values.values import (
    NONE,
    SOME_TEXT,
    UNKNOWN,
    Atom,
    Call,
    Class,
    External,
    Function,
    Method,
    Super,
    Value,
    join,
    join_all,
    of,
)
from rave.flow.web import guards
from rave.javascript.builtins import (
    arrays,
    callbacks,
    functions,
    methods,
    modules,
    objects,
    operators,
    patterns,
)
from rave.javascript.libraries import queries, schemas
from rave.javascript.templates import rendering
from rave.javascript.web import inputs, middleware, routers

_FUNCTIONS: dict[str, functions.BuiltIn] = {
    **functions.FUNCTIONS,
    "multer": middleware.check_uploads,
    "json schema": schemas.by_json_schema,
    "next handler": middleware.go_on,
    "template output": rendering.output,
    "template include": rendering.include,
}


def _super(m: Interpreter, declared: Value, receiver: Value) -> Value:
    return of(Super(declared.only, receiver)) if isinstance(declared.only, Class) else UNKNOWN


def _unauthorized(m: Interpreter, error: Value) -> Value:
    """An error with the status 401 is thrown, which is how a request is asked to log in."""
    guards.enforce(m, guards.BY_ROLE[Role.LOGIN])
    return error


def _next_state(m: Interpreter, old: Value, new: Value = NONE) -> Value:
    return join(old, callbacks.now(m, new, old) if callbacks.is_callable(new) else new)


_INTRINSICS: dict[str, Callable[..., Value]] = {
    "any": lambda m: UNKNOWN,
    "last": lambda m, *values: values[-1] if values else NONE,
    "hoisted": lambda m, name: m.frame.scope.fields.get(name.string, NONE),
    "text": lambda m, *parts: operators.text(m, parts),
    "typeof": lambda m, *_: SOME_TEXT,
    "instanceof": lambda m, value, kind: operators.test(m, value, frozenset()),
    "in": objects.is_in,
    "default": lambda m, value, fallback: operators.default(value, fallback),
    "unless null": lambda m, value: operators.unless_null(value),
    "with methods": lambda m, value: objects.with_methods(value),
    "keys": lambda m, value: objects.listing(m, value, "keys"),
    "injected": lambda m, *kinds: inputs.by_type(m, "self", join_all(kinds)),
    "equals": operators.equals,
    "has type": operators.has_type,
    "length": operators.length,
    "size": lambda m, value: operators.length(m, value, Link.SAME),
    "item": objects.item,
    "set item": objects.set_item,
    "delete": objects.delete,
    "spread": objects.spread,
    "without": objects.without,
    "iterate": arrays.iterable,
    "regex": patterns.make,
    "import": modules.imported,
    "constructor": functions.constructor,
    "markup": functions.markup,
    "generic": inputs.generic,
    "unauthorized": _unauthorized,
    "super": _super,
    "next state": _next_state,
}


class JavaScriptInterpreter(Interpreter):
    special = SpecialNames(
        rows_are_tuples=False,
        allocator="",
        constructor="constructor",
        after_construction="",
        call="",
        get_item="",
        set_item="",
        missing_attribute="",
        descriptor="",
        next_element=(),
        iterator=("[Symbol.iterator]", "[Symbol.asyncIterator]"),
        anonymous="callback",
        common=methods.COMMON,
    )

    def depend(self, path: str, part: str) -> None:
        super().depend(path, part if path == INDEX else WHOLE)

    def arithmetic(self, operator: str, left: Value, right: Value) -> Value:
        return operators.binary(self, operator, left, right)

    def intrinsic(self, name: str, operands: list[Value]) -> Value:
        return _INTRINSICS[name](self, *operands)

    def member(self, stem: str, name: str, depth: int = 0) -> Value:
        return modules.member(self, stem, name, depth)

    def call_built_in(self, callee: External, receiver: Value, call: Call) -> Value | None:
        if built_in := _FUNCTIONS.get(callee.name):
            return built_in(self, call)
        if Role.SCHEMA in callee.known.roles:
            return schemas.call(self, callee, call)
        return (
            routers.call(self, callee, call)
            or routers.note(self, callee, call)
            or methods.of_foreign(self, callee, receiver, call)
            or queries.call_special(self, callee, receiver, call)
            or callbacks.of_library(self, callee, receiver, call)
        )

    def call_method(self, method: Method, callee: Value, call: Call) -> Value:
        return methods.of_own(self, method, callee, call)

    def special_attribute(
        self, holder: Atom, whole: Value, name: str, calling: bool
    ) -> Value | None:
        return objects.special_attribute(self, holder, whole, name, calling)

    def query(self, callee: External, receiver: Value, call: Call) -> Value | None:
        return queries.query(self, callee, receiver, call)

    def from_caller(self, function: Function) -> Call:
        return inputs.from_caller(self, function)

    def render(self, callee: External, call: Call) -> None:
        rendering.render(self, callee, call)

    def note_variable(self, name: str, value: Value) -> None:
        """No framework takes its settings from variables."""
