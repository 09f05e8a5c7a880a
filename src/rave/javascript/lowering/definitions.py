"""Lower functions and classes. A function's body waits until it is first run."""

import re
from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from rave.flow import il
from rave.javascript.lowering.context import CLASS, NONE, THIS, has_keyword, last_line, line
from rave.javascript.lowering.expressions import unwrapped
from rave.javascript.lowering.statements import Statements
from rave.source.javascript.syntax import FUNCTIONS, children, field

CONSTRUCTOR = "constructor"
_USES_THIS, _USES_ARGUMENTS = re.compile(r"\bthis\b"), re.compile(r"(?<![\w.])arguments\b")
_FIELDS = ("field_definition", "public_field_definition")
_MAKES_TABLE = re.compile(r"@(Entity|Table|Schema)\b")
_TYPE_WRAPPERS = ("Promise", "Partial", "Required", "Readonly", "Array")
_ARGUMENTS = il.Parameter("arguments", il.Passing.OTHER_POSITIONS, None, tuple)


class Definitions(Statements):
    def procedure(self, node: Node, name: str = "") -> il.Procedure:
        """Of a function that is no method of a class. It is given `this` by name."""
        own = node.child_by_field_name("name")
        code = self._procedure(node, name or (self.text(own) if own else ""))
        if node.type != "arrow_function" and self._mentions(node, _USES_THIS):
            code.parameters = [*code.parameters, il.Parameter(THIS, il.Passing.NAME, None, tuple)]
        return code

    def _mentions(self, node: Node, word: re.Pattern[str]) -> bool:
        return bool(word.search(self.source, node.start_byte, node.end_byte))

    def _procedure(self, node: Node, name: str, fields: Sequence[Node] = ()) -> il.Procedure:
        """`fields` are those that a constructor sets first."""
        inner, listed = Definitions(self.source, self.names), node.child_by_field_name("parameters")
        declared = children(listed) if listed else [field(node, "parameter")]
        declared = [each for each in declared if _pattern_of(each).type != THIS]
        parameters = [inner._parameter(each, n) for n, each in enumerate(declared)]
        has_arguments = node.type != "arrow_function" and self._mentions(node, _USES_ARGUMENTS)
        if has_arguments and all(each.passing is not _ARGUMENTS.passing for each in parameters):
            parameters.append(_ARGUMENTS)
        lower = partial(inner._function_body, node, declared, parameters, fields)
        code = il.Procedure(name, parameters, line(node), last_line(node), lower, tuple)
        code.is_lenient, code.is_async = True, self.source.startswith("async", node.start_byte)
        if node.type == "method_definition" or node.type == "abstract_method_signature":
            keywords = {child.type for child in node.children}
            code.line, code.is_async = line(field(node, "name")), "async" in keywords
            code.is_abstract = "abstract" in keywords
            if keywords & {"get", "set"}:
                code.accessor = il.Accessor.GETTER if "get" in keywords else il.Accessor.SETTER
        return code

    def _parameter(self, node: Node, position: int) -> il.Parameter:
        pattern, passing = _pattern_of(node), il.Passing.POSITION_OR_NAME
        if pattern.type == "rest_pattern":
            pattern, passing = children(pattern)[0], il.Passing.OTHER_POSITIONS
        name = self.text(pattern) if pattern.type == "identifier" else f" {position}"
        return il.Parameter(name, passing, None, partial(self._types, node))

    def _types(self, node: Node) -> list[il.Expression]:
        """The classes that a parameter or a field is declared with, and its decorators."""
        found = [decorator.value for decorator in self._decorators(node)[::-1]]
        pending = [node.child_by_field_name("type")]
        for each in filter(None, pending):  # grows as types are taken apart
            if each.type in ("type_annotation", "union_type", "array_type"):
                pending += children(each)
            elif each.type == "generic_type":
                name, arguments = field(each, "name"), children(field(each, "type_arguments"))
                if self.text(name) in _TYPE_WRAPPERS:
                    pending += arguments
                else:
                    given = [self._type_name(inner) for inner in arguments[:1]]
                    found.append(il.Intrinsic("generic", [self._type_name(name), *given]))
            elif each.type in ("type_identifier", "nested_type_identifier", "predefined_type"):
                found.append(self._type_name(each))
        return found

    def _type_name(self, node: Node) -> il.Expression:
        if node.type == "nested_type_identifier":
            return il.Attribute(
                self._type_name(field(node, "module")), self.text(field(node, "name"))
            )
        return self.variable(self.text(node)) if self.text(node).isidentifier() else NONE

    def _decorators(self, node: Node, before: Sequence[Node] = ()) -> list[il.Decorator]:
        nodes = [*before, *node.children_by_field_name("decorator")]
        return [il.Decorator(line(n), self.expression(children(n)[0])) for n in reversed(nodes)]

    def _function_body(
        self,
        node: Node,
        declared: list[Node],
        parameters: list[il.Parameter],
        fields: Sequence[Node],
    ) -> il.Block:
        for each in declared:
            self.declare_all(_pattern_of(each))
        if node.type != "arrow_function":
            self.declare(THIS)
        if _ARGUMENTS in parameters:
            named = [il.Variable(each.name) for each in parameters[: len(declared)]]
            everything = [*named, il.Spread(il.Variable(_ARGUMENTS.name))]
            self.emit(
                node, il.Variable(_ARGUMENTS.name), il.Listing(il.Collection.LIST, everything)
            )
        for each, parameter in zip(declared, parameters, strict=False):
            self._receive(each, il.Variable(parameter.name))
        self._set_fields(il.Variable(THIS), fields)
        body = node.child_by_field_name("body")
        if body and body.type == "statement_block":
            self.statements(children(body))
        elif body:
            value = self.expression(body)
            self.emitted.append(il.Return(line(body), value))
        sharing = [il.Share(line(node), sorted(self.shared), False)] if self.shared else []
        return [*sharing, *self.emitted]

    def _receive(self, parameter: Node, given: il.Variable) -> None:
        pattern = _pattern_of(parameter)
        pattern = children(pattern)[0] if pattern.type == "rest_pattern" else pattern
        default = parameter.child_by_field_name("value") or parameter.child_by_field_name("right")
        if default:
            self.bind(pattern, il.Intrinsic("default", [given, self.expression(default)]))
        elif pattern.type != "identifier":
            self.bind(pattern, given)
        if any(each.type in ("accessibility_modifier", "readonly") for each in parameter.children):
            self.emit(parameter, il.Attribute(il.Variable(THIS), given.name), given)

    def _set_fields(self, holder: il.Expression, fields: Sequence[Node]) -> None:
        for each in fields:
            name, value = self._name_of(each), each.child_by_field_name("value")
            if value:
                self.emit(each, il.Attribute(holder, name), self.named(value, name))
            elif each.type == "class_static_block":
                self.statement(field(each, "body"))
            else:
                self.emit(
                    each, il.Attribute(holder, name), il.Intrinsic("injected", self._types(each))
                )

    def _name_of(self, member: Node) -> str:
        name = member.child_by_field_name("name") or member.child_by_field_name("property")
        return "" if not name else self.string(name) if name.type == "string" else self.text(name)

    def define_class(self, node: Node, name: str) -> il.Expression:
        own = node.child_by_field_name("name")
        variable = il.Variable(self.declare(self.text(own) if own else name or "anonymous"))
        exported = node.parent if node.parent and node.parent.type == "export_statement" else None
        outer = exported.children_by_field_name("decorator") if exported else []
        heritage = [each for each in node.children if each.type == "class_heritage"]
        clauses = [each for clause in heritage for each in children(clause)]
        bases = [
            self.expression(each.child_by_field_name("value") or each)
            for each in clauses
            if each.type != "implements_clause"
        ]
        members = children(field(node, "body"))
        fields = [each for each in members if each.type in _FIELDS and not _holds_function(each)]
        static = [each for each in fields if has_keyword(each, "static")]
        with self.block() as body:
            self.names.own[CLASS] = variable.name
            filled = (each for each in fields if each not in static and self._is_filled(each))
            self._methods(node, members, list(filled), has_base=bool(bases))
        typed = [(self._name_of(each), partial(self._types, each)) for each in fields]
        head = self.source[(exported or node).start_byte : field(node, "body").start_byte]
        is_table, decorators = bool(_MAKES_TABLE.search(head)), self._decorators(node, outer)
        self.emitted.append(
            il.DefineClass(
                line(node), variable.name, bases, body, decorators, typed, is_table, last_line(node)
            )
        )
        self._set_fields(
            variable, [*static, *(m for m in members if m.type == "class_static_block")]
        )
        return variable

    def _is_filled(self, member: Node) -> bool:
        return bool(member.child_by_field_name("value")) or self.text(member).startswith("@Inject")

    def _methods(self, node: Node, members: list[Node], fields: list[Node], has_base: bool) -> None:
        decorators: list[Node] = []
        for member in members:
            if member.type == "decorator":
                decorators.append(member)
                continue
            if member.type in ("method_definition", "abstract_method_signature"):
                self._method(member, member, decorators, fields)
            elif member.type in _FIELDS and _holds_function(member):
                self._method(member, unwrapped(field(member, "value")), decorators, ())
            decorators = []
        if fields and CONSTRUCTOR not in map(self._name_of, members):
            inner = Definitions(self.source, self.names)
            lower = partial(inner._implied_constructor, node, fields, has_base)
            code = il.Procedure(CONSTRUCTOR, [_ARGUMENTS], line(node), line(node), lower, tuple)
            self._define_method(code, [])

    def _method(
        self, member: Node, function: Node, decorators: list[Node], fields: Sequence[Node]
    ) -> None:
        name = self._name_of(member)
        code = self._procedure(function, name, fields if name == CONSTRUCTOR else ())
        if has_keyword(member, "static"):
            code.receiver = il.Receiver.CLASS
        self._define_method(code, self._decorators(member, decorators))

    def _define_method(self, code: il.Procedure, decorators: list[il.Decorator]) -> None:
        receiver = il.Parameter(THIS, il.Passing.POSITION_OR_NAME, None, tuple)
        code.parameters, code.is_lenient = [receiver, *code.parameters], True
        self.emitted.append(il.DefineFunction(code.line, code, decorators))

    def _implied_constructor(self, node: Node, fields: list[Node], has_base: bool) -> il.Block:
        if has_base:
            parent = il.Intrinsic("super", [self.variable(CLASS), il.Variable(THIS)])
            given = [il.Spread(il.Variable(_ARGUMENTS.name))]
            self.evaluate(node, il.Call(il.Attribute(parent, CONSTRUCTOR), given, (), line(node)))
        self._set_fields(il.Variable(THIS), fields)
        return self.emitted


def _pattern_of(parameter: Node) -> Node:
    inner = parameter.child_by_field_name("pattern") or parameter.child_by_field_name("left")
    return inner or parameter


def _holds_function(member: Node) -> bool:
    value = member.child_by_field_name("value")
    return value is not None and unwrapped(value).type in FUNCTIONS
