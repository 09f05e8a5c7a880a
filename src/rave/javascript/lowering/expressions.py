"""Lower expressions. What only JavaScript has becomes an intrinsic."""

import re
from collections.abc import Callable
from contextlib import suppress

from tree_sitter import Node

from rave.flow import il
from rave.javascript.lowering.context import (
    ANY,
    CLASS,
    NONE,
    THIS,
    Context,
    has_keyword,
    line,
    unescaped,
)
from rave.source.javascript.syntax import FUNCTIONS, children, field

PATTERNS = ("object_pattern", "array_pattern")
_TRANSPARENT = frozenset(
    {
        *("parenthesized_expression", "as_expression", "satisfies_expression"),
        *("non_null_expression", "instantiation_expression", "type_assertion"),
    }
)
_GLOBAL_OBJECTS = ("window", "globalThis", "global", "self")
_EQUALITIES = {"===": False, "==": False, "!==": True, "!=": True}
"""With whether each is negated."""
_ORDERS = {"<": il.Relation.LESS, "<=": il.Relation.AT_MOST}
_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
_POSITION_TESTS = {
    **dict.fromkeys(("!=-1", ">-1", ">=0"), ("includes", False)),
    **dict.fromkeys(("==-1", "<0", "<=-1"), ("includes", True)),
    "==0": ("startsWith", False),
    "!=0": ("startsWith", True),
}
"""What a comparison of `indexOf` asks, and whether it is negated."""
_ATTRIBUTES_THAT_ACT = ("dangerouslySetInnerHTML", "innerHTML", "href", "src", "srcDoc")
_PROMISE_METHODS = ("then", "catch", "finally")
_NUMBER = re.compile(r"0|[1-9]\d{0,15}")


def unwrapped(node: Node) -> Node:
    """A type says nothing of what a value is when the program runs."""
    while node.type in _TRANSPARENT:
        node = children(node)[-1 if node.type == "type_assertion" else 0]
    return node


def is_load(value: il.Expression) -> bool:
    """Whether it is a call of `require` or `import`."""
    callee = value.callee if isinstance(value, il.Call) else None
    return isinstance(callee, il.Variable) and callee.name == "load module"


class Expressions(Context):
    def expression(self, node: Node) -> il.Expression:
        return _BY_TYPE[node.type](self, node)

    def optional(self, node: Node | None) -> il.Expression:
        return self.expression(node) if node else NONE

    def named(self, node: Node, name: str) -> il.Expression:
        """A function or a class takes the name of the place that it is put in."""
        node = unwrapped(node)
        if node.type == "function_expression" and (own := node.child_by_field_name("name")):
            # It can call itself by a name that nothing around it has.
            variable = il.Variable(f"{self.text(own)} {node.start_byte}")
            with self.block():
                self.names.own[self.text(own)] = variable.name
                closure = il.Closure(self.procedure(node, name))
            return il.Binding(variable, closure)
        if node.type in FUNCTIONS:
            return il.Closure(self.procedure(node, name))
        return self.define_class(node, name) if node.type == "class" else self.expression(node)

    def condition(self, node: Node) -> il.Expression:
        if isinstance(lowered := self.expression(node), il.Call):
            lowered.is_condition = True
        return lowered

    def key(self, node: Node) -> il.Expression:
        if node.type == "computed_property_name":
            return self.expression(children(node)[0])
        is_literal = node.type in ("string", "number")
        return self.expression(node) if is_literal else il.Constant(self.text(node))

    def member(self, holder: il.Expression, key: il.Expression) -> il.Expression:
        if not (isinstance(key, il.Constant) and isinstance(key.value, str)):
            return il.Intrinsic("item", [holder, key])
        if _NUMBER.fullmatch(key.value):
            return il.Intrinsic("item", [holder, il.Constant(int(key.value))])
        loaded = holder.value if isinstance(holder, il.Await) else holder
        if key.value == "default" and is_load(loaded):
            assert isinstance(loaded, il.Call)
            return il.Call(loaded.callee, [loaded.positional[0], key], (), loaded.line)
        if key.value == "length":
            return il.Intrinsic("length", [holder])
        if isinstance(holder, il.Variable) and holder.name in _GLOBAL_OBJECTS:
            if not self.names.find(holder.name) and not self.names.find(key.value):
                return il.Variable(key.value)
        return il.Attribute(holder, key.value)

    def assignment(self, target: Node, value: il.Expression) -> il.Expression:
        target = unwrapped(target)
        if target.type in PATTERNS:
            self.bind(target, value := self.kept(target, value))
            return value
        place = self.expression(target)
        if isinstance(place, il.Variable):
            if place.name == "location" and not self.names.find("location"):
                return il.Binding(il.Attribute(place, "href"), value)
            return il.Binding(self.target(place.name.partition(" ")[0]), value)
        if isinstance(place, il.Intrinsic) and place.name == "item":
            return il.Intrinsic("set item", [*place.operands, value])
        return il.Binding(place, value) if isinstance(place, il.Attribute) else value

    def _identifier(self, node: Node) -> il.Expression:
        return self.variable(self.text(node))

    def _number(self, node: Node) -> il.Expression:
        text = self.text(node).replace("_", "").removesuffix("n")
        with suppress(ValueError):
            return il.Constant(float(text) if "." in text else int(text[:40], 0))
        return ANY

    def _template_parts(self, node: Node) -> tuple[list[il.Expression], list[il.Expression]]:
        """Its texts, and the one fewer values between them."""
        texts: list[il.Expression] = []
        values, at = [], node.start_byte + 1
        for child in node.named_children:
            if child.type == "template_substitution":
                texts.append(il.Constant(unescaped(self.source[at : child.start_byte])))
                values.append(self.expression(children(child)[0]))
                at = child.end_byte
        return [*texts, il.Constant(unescaped(self.source[at : node.end_byte - 1]))], values

    def _template(self, node: Node) -> il.Expression:
        (first, *texts), values = self._template_parts(node)
        parts = [part for pair in zip(values, texts, strict=True) for part in pair]
        return il.Intrinsic("text", [first, *parts]) if values else first

    def _regex(self, node: Node) -> il.Expression:
        pattern, _, flags = self.text(node)[1:].rpartition("/")
        return il.Intrinsic("regex", [il.Constant(pattern), il.Constant(flags)])

    def _all(self, node: Node | None) -> list[il.Expression]:
        return [self.expression(each) for each in children(node)] if node else []

    def _object(self, node: Node) -> il.Expression:
        entries: list[tuple[il.Expression | None, il.Expression]] = []
        parts: list[il.Expression] = [il.Mapping(entries)]
        for child in children(node):
            if child.type == "spread_element":
                parts += [self.expression(children(child)[0]), il.Mapping(entries := [])]
            elif child.type == "shorthand_property_identifier":
                entries.append((il.Constant(self.text(child)), self._identifier(child)))
            elif child.type == "pair" or not has_keyword(child, "set"):
                key = self.key(child.child_by_field_name("key") or field(child, "name"))
                name = str(key.value) if isinstance(key, il.Constant) else ""
                entries.append((key, self.named(child.child_by_field_name("value") or child, name)))
        whole = il.Intrinsic("spread", parts) if parts[1:] else parts[0]
        has_this = self.source.find(THIS, node.start_byte, node.end_byte) >= 0
        return il.Intrinsic("with methods", [whole]) if has_this else whole

    def _attribute(self, node: Node) -> il.Expression:
        name = il.Constant(self.text(field(node, "property")))
        return self.member(self.expression(field(node, "object")), name)

    def _subscript(self, node: Node) -> il.Expression:
        holder = self.expression(field(node, "object"))
        return self.member(holder, self.expression(field(node, "index")))

    def _call(self, node: Node) -> il.Expression:
        function, arguments = field(node, "function"), field(node, "arguments")
        callee, at = self.expression(function), function.end_point[0] + 1
        if arguments.type == "template_string":
            texts, values = self._template_parts(arguments)
            return il.Call(callee, [il.Listing(il.Collection.TUPLE, texts), *values], (), at)
        values = self._all(arguments)
        if function.type == "super":
            callee = il.Attribute(callee, "constructor")
        elif function.type == "import" or self.text(function) == "require":
            kind = il.Constant("*" if function.type == "import" else "")
            callee, values = il.Variable("load module"), [*(values[:1] or [ANY]), kind]
        elif isinstance(callee, il.Attribute) and callee.name in _PROMISE_METHODS:
            values.insert(0, callee.holder)
            callee = il.Variable(f"promise {callee.name}")
        return il.Call(callee, values, (), at)

    def _new(self, node: Node) -> il.Expression:
        maker = il.Intrinsic("constructor", [self.expression(field(node, "constructor"))])
        return il.Call(maker, self._all(node.child_by_field_name("arguments")), (), line(node))

    def _assignment(self, node: Node) -> il.Expression:
        target = field(node, "left")
        name = self.text(target).rpartition(".")[2]
        is_named = name.isidentifier() and name != "exports"
        return self.assignment(target, self.named(field(node, "right"), name if is_named else ""))

    def _augmented(self, node: Node) -> il.Expression:
        target, operator = field(node, "left"), field(node, "operator").type
        old, new = self.expression(target), self.expression(field(node, "right"))
        if operator in ("||=", "??=", "&&="):
            return self.assignment(target, il.Logical(operator == "&&=", [old, new]))
        return self.assignment(target, il.Arithmetic(old, [(operator, new)]))

    def _update(self, node: Node) -> il.Expression:
        target = field(node, "argument")
        step = (field(node, "operator").type[0] + "=", il.Constant(1))
        return self.assignment(target, il.Arithmetic(self.expression(target), [step]))

    def _unary(self, node: Node) -> il.Expression:
        operator, argument = field(node, "operator").type, field(node, "argument")
        if operator == "!":
            return il.Not(self.condition(argument))
        value = self.expression(argument)
        if operator == "~" and (test := _position_test(value, "!=-1")):
            return test
        if operator == "delete" and isinstance(value, il.Attribute):
            return il.Intrinsic(operator, [value.holder, il.Constant(value.name)])
        if operator == "delete" and isinstance(value, il.Intrinsic) and value.name == "item":
            return il.Intrinsic(operator, value.operands)
        if operator in ("-", "+") and isinstance(value, il.Constant):
            if isinstance(value.value, int | float):
                return il.Constant(-value.value) if operator == "-" else value
        if operator in ("-", "+", "~"):
            return il.Arithmetic(il.Constant(0), [("|", value)])
        return il.Intrinsic("typeof" if operator == "typeof" else "last", [value, NONE])

    def _binary(self, node: Node) -> il.Expression:
        # A long sum leans to the left, and would use up the stack.
        operator, operands = field(node, "operator").type, [field(node, "right")]
        is_chained = operator in ("+", "&&", "||", "??")
        while (node := field(node, "left")).type == "binary_expression":
            if not is_chained or field(node, "operator").type != operator:
                break
            operands.append(field(node, "right"))
        left, *others = [self.expression(each) for each in (node, *operands[::-1])]
        if operator in ("&&", "||"):
            return il.Logical(operator == "&&", [left, *others])
        if operator == "??":
            return il.Logical(False, [il.Intrinsic("unless null", [left]), *others])
        if operator in _EQUALITIES or operator in _MIRRORED:
            return _comparison(operator, left, others[0])
        if operator in ("in", "instanceof"):
            return il.Intrinsic(operator, [left, *others])
        return il.Arithmetic(left, [(operator, each) for each in others])

    def _ternary(self, node: Node) -> il.Expression:
        arms = (self.expression(field(node, each)) for each in ("consequence", "alternative"))
        return il.Conditional(self.condition(field(node, "condition")), *arms)

    def _yield(self, node: Node) -> il.Expression:
        return il.Yield(next(iter(self._all(node)), NONE), delegates=has_keyword(node, "*"))

    def _element(self, node: Node) -> il.Expression:
        """Of JSX. Models know an attribute that acts as a call, such as `jsx.a.href`."""
        opening, *inner = children(node) if node.type == "jsx_element" else [node]
        name = opening.child_by_field_name("name")
        tag = self.text(name) if name else ""
        entries: list[tuple[il.Expression | None, il.Expression]] = []
        parts: list[il.Expression] = []
        for attribute in opening.children_by_field_name("attribute"):
            first, *given = children(attribute) or [attribute]
            if first.type == "spread_element":
                parts.append(self.expression(children(first)[0]))
            elif given and given[0].type != "string":
                word, value = self.text(first), self.expression(given[0])
                if word in _ATTRIBUTES_THAT_ACT:
                    acting = il.Attribute(il.Attribute(il.Variable("jsx"), tag), word)
                    value = il.Call(acting, [value], (), line(attribute))
                entries.append((il.Constant(word), value))
        contents = [self.expression(each) for each in inner if each.type in _BY_TYPE]
        if not (name and tag[0].isupper() and (entries or parts)):
            return il.Intrinsic("markup", [*(value for _, value in entries), *contents])
        properties = il.Intrinsic("spread", [il.Mapping(()), *parts, il.Mapping(entries)])
        arguments = [self.expression(name), properties, *contents]
        return il.Call(il.Variable("render component"), arguments, (), line(node))


def _comparison(operator: str, left: il.Expression, right: il.Expression) -> il.Expression:
    if isinstance(left, il.Constant):
        operator, left, right = _MIRRORED.get(operator, operator), right, left
    if isinstance(right, il.Constant):
        if test := _position_test(left, f"{operator[:2]}{right.value}"):
            return test
    if operator in _EQUALITIES:
        is_of_type = isinstance(left, il.Intrinsic) and left.name == "typeof"
        subject = left.operands[0] if isinstance(left, il.Intrinsic) and is_of_type else left
        is_strict = il.Constant(len(operator) == len("==="))
        equal = il.Intrinsic("has type" if is_of_type else "equals", [subject, right, is_strict])
        return il.Not(equal) if _EQUALITIES[operator] else equal
    if operator not in _ORDERS:
        operator, left, right = _MIRRORED[operator], right, left
    return il.Comparison(_ORDERS[operator], _as_size(left), _as_size(right))


def _as_size(value: il.Expression) -> il.Expression:
    """A limit on a length is a limit on the text."""
    if isinstance(value, il.Intrinsic) and value.name == "length":
        return il.Intrinsic("size", value.operands)
    return value


def _position_test(value: il.Expression, asked: str) -> il.Expression | None:
    if not (isinstance(value, il.Call) and isinstance(value.callee, il.Attribute)):
        return None
    if value.callee.name != "indexOf" or asked not in _POSITION_TESTS or value.positional[1:]:
        return None
    method, is_negated = _POSITION_TESTS[asked]
    test = il.Call(il.Attribute(value.callee.holder, method), value.positional, (), value.line)
    return il.Not(test) if is_negated else test


_BY_TYPE: dict[str, Callable[[Expressions, Node], il.Expression]] = {
    **dict.fromkeys(("identifier", "this", "type_identifier"), Expressions._identifier),
    "shorthand_property_identifier_pattern": Expressions._identifier,
    "number": Expressions._number,
    "string": lambda self, node: il.Constant(self.string(node)),
    "template_string": Expressions._template,
    "regex": Expressions._regex,
    "true": lambda self, node: il.Constant(True),
    "false": lambda self, node: il.Constant(False),
    **dict.fromkeys(("null", "undefined"), lambda self, node: NONE),
    **dict.fromkeys(
        ("meta_property", "import", "private_property_identifier", "jsx_namespace_name"),
        lambda self, node: ANY,
    ),
    "super": lambda self, node: il.Intrinsic("super", [self.variable(CLASS), self.variable(THIS)]),
    "array": lambda self, node: il.Listing(il.Collection.LIST, self._all(node)),
    "object": Expressions._object,
    "spread_element": lambda self, node: il.Spread(il.Intrinsic("iterate", self._all(node))),
    "member_expression": Expressions._attribute,
    "subscript_expression": Expressions._subscript,
    "call_expression": Expressions._call,
    "new_expression": Expressions._new,
    "assignment_expression": Expressions._assignment,
    "augmented_assignment_expression": Expressions._augmented,
    "update_expression": Expressions._update,
    "unary_expression": Expressions._unary,
    "binary_expression": Expressions._binary,
    "ternary_expression": Expressions._ternary,
    "await_expression": lambda self, node: il.Await(self._all(node)[0]),
    "yield_expression": Expressions._yield,
    **dict.fromkeys(
        ("sequence_expression", "jsx_expression"),
        lambda self, node: il.Intrinsic("last", self._all(node)),
    ),
    **dict.fromkeys(("jsx_element", "jsx_self_closing_element"), Expressions._element),
    **dict.fromkeys((*FUNCTIONS, "class"), lambda self, node: self.named(node, "")),
    **dict.fromkeys(_TRANSPARENT, lambda self, node: self.expression(unwrapped(node))),
}
