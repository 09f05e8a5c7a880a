"""The interpreter with Python's own part."""

from rave.flow.data import containers
from rave.flow.interpret import subscripts
from rave.flow.interpreter import Interpreter
from rave.flow.machine import SpecialNames
from rave.flow.models.schema import Label, Role
from rave.flow.tracking import externals
from rave.flow.values.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Call,
    Class,
    Entries,
    External,
    Items,
    Method,
    Super,
    Value,
    const,
    join,
    join_all,
    of,
    texts,
)
from rave.python.builtins import (
    container_methods,
    formatting,
    functions,
    objects,
    operators,
    string_methods,
)
from rave.python.templates import rendering
from rave.python.web import forms, settings

_LOOK_UPS = {"get", "getlist", "get_all", "getall", "getone", "getfirst", "pop"}
_OF_FILES_AND_HANDLERS = {
    *("read", "write", "close", "open", "flush", "seek", "send", "put", "post", "delete"),
    *("save", "start", "info", "debug", "warning", "error", "exception", "group"),
}
_OF_QUERIES = frozenset({Role.QUERY, Role.PROJECTION, Role.BY_KEY, Role.JOIN})


class PythonInterpreter(Interpreter):
    special = SpecialNames(
        allocator="__new__",
        constructor="__init__",
        after_construction="__post_init__",
        call="__call__",
        get_item="__getitem__",
        set_item="__setitem__",
        missing_attribute="__getattr__",
        descriptor="__get__",
        next_element=("__next__", "__anext__"),
        iterator=("__iter__", "__aiter__"),
        anonymous="lambda",
        common=frozenset(_OF_FILES_AND_HANDLERS).union(*map(dir, (str, bytes, dict, list, set))),
    )

    def arithmetic(self, operator: str, left: Value, right: Value) -> Value:
        return operators.binary(self, operator, left, right)

    def intrinsic(self, name: str, operands: list[Value]) -> Value:
        first, *others = operands or [UNKNOWN]
        match name:
            case "enter":
                return objects.entered(self, first)
            case "slice":
                return operators.sliced(self, first, others)
            case "format":
                conversion, spec = (each.string for each in others)
                return formatting.formatted(
                    self, first, conversion or "", "?" if spec is None else spec
                )
            case "either":
                return join_all([first, *others])
            case "true":
                return const(True)
            case "any field":
                return objects.any_field(first)
            case "without keys":
                containers.update(self, rest := containers.new_entries(self), first)
                for key in others:
                    containers.remove_key(self, rest, key)
                return of(rest)
        return UNKNOWN

    def call_built_in(self, callee: External, receiver: Value, call: Call) -> Value | None:
        return built_in(self, call) if (built_in := functions.FUNCTIONS.get(callee.name)) else None

    def call_method(self, method: Method, callee: Value, call: Call) -> Value:
        match receiver := method.receiver:
            case Items():
                result = container_methods.of_items(self, receiver, method.name, call)
            case Entries():
                result = container_methods.of_entries(self, receiver, method.name, call)
                if callee.taints and method.name == "get" and call.positional:
                    whole = Value((receiver,), callee.taints)
                    return join(result, self.item(whole, call.positional[0]))
            case Super():
                return objects.call_inherited(self, receiver, method.name, call)
            case _:
                return string_methods.call(
                    self, Value((receiver,), callee.taints), method.name, call
                )
        return result.holding(callee.taints)

    def call_as_plain_data(self, callee: External, receiver: Value, call: Call) -> Value | None:
        known, holder, method = callee.known, callee.parent, callee.word
        if method not in string_methods.NAMES and method not in _LOOK_UPS:
            return None
        if known.propagators or known.sanitisers or known.sinks or known.roles - _OF_QUERIES:
            return None
        whole = Value((holder or externals.new(self, "?"),), receiver.taints)
        if method in string_methods.NAMES:
            is_module = holder is not None and holder.born < 0 and not receiver.taints
            is_standard = is_module and self.project.is_standard(callee.package)
            is_function = "." not in callee.name or is_standard
            is_function |= method in ("lower", "upper") and bool(call.positional)
            return None if is_function else string_methods.call(self, whole, method, call)
        key = call.get(0, "key")
        # As in `@app.get("/")`, or in a request that is sent with a client.
        is_input = any(taint.label is not Label.UNTRACED for taint in receiver.taints)
        is_url = key and not is_input and (self.frame.is_decorating or texts(key)[0][:1] == "/")
        if not key or is_url or self.library.external[f"{callee.name}()"].sources:
            return None
        found = join(subscripts.read(self, whole, key), call.get(1, "default") or NOTHING)
        convert = call.named.get("type")
        return self.call(convert, Call(call.place, [found])) if convert else found

    def special_attribute(
        self, holder: Atom, whole: Value, name: str, calling: bool
    ) -> Value | None:
        return objects.special_attribute(self, holder, name)

    def render(self, callee: External, call: Call) -> None:
        rendering.render(self, callee, call)

    def cleaned_data(self, form: Class) -> Value:
        return forms.cleaned(self, form)

    def note_variable(self, name: str, value: Value) -> None:
        if name.isupper():
            settings.check_variable(self, name, value)
