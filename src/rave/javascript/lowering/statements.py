"""Lower statements, declarations and patterns."""

import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from rave.flow import il
from rave.javascript.lowering.context import ANY, NONE, has_keyword, line
from rave.javascript.lowering.expressions import PATTERNS, Expressions, is_load, unwrapped
from rave.source.javascript.syntax import children, field

DECLARATIONS = ("lexical_declaration", "variable_declaration", "using_declaration")
FUNCTION_DECLARATIONS = ("function_declaration", "generator_function_declaration")
CLASS_DECLARATIONS = ("class_declaration", "abstract_class_declaration")
_NAMED = (*FUNCTION_DECLARATIONS, *CLASS_DECLARATIONS, "enum_declaration")
_BREAKABLE = frozenset(
    f"{word}_statement" for word in ("for", "for_in", "while", "do", "switch", "labeled")
)
_JUMPS = (il.Break, il.Continue, il.Return, il.Raise)
_UNAUTHORIZED = re.compile(r"[( ]401[,) ]")
_ONCE = il.Listing(il.Collection.LIST, [NONE])


class Statements(Expressions):
    _labels = 0
    """How many labelled statements lie around the one that is being lowered."""

    def statements(self, nodes: Sequence[Node]) -> None:
        """Of one block, whose names are known throughout and whose functions come first."""
        for node in nodes:
            self.declared_by(node)
        for node in sorted(nodes, key=lambda each: each.type not in FUNCTION_DECLARATIONS):
            self.statement(node)

    def statement(self, node: Node) -> None:
        if lower := _BY_TYPE.get(node.type):  # the others only declare types, or are empty
            lower(self, node)
            if self._labels and node.type in _BREAKABLE:
                self.emitted.append(il.If(line(node), ANY, [_either_jump(node)]))

    def declared_by(self, node: Node) -> list[str]:
        if node.type in DECLARATIONS:
            patterns = (field(each, "name") for each in children(node))
            is_var = node.type == "variable_declaration"
            return [
                name for each in patterns for name in self.declare_all(each, in_function=is_var)
            ]
        return [self.declare(self.text(field(node, "name")))] if node.type in _NAMED else []

    def body(self, node: Node | None) -> list[il.Statement]:
        with self.block() as lowered:
            if node:
                self.statements(children(node) if node.type == "statement_block" else [node])
        return lowered

    def evaluate(self, node: Node, value: il.Expression) -> None:
        if isinstance(value, il.Binding):
            self.emit(node, value.target, value.value)
        elif not isinstance(value, il.Constant):
            self.emitted.append(il.Evaluate(line(node), value))

    def bind(self, pattern: Node, value: il.Expression) -> None:
        if pattern.type in ("assignment_pattern", "object_assignment_pattern"):
            default = self.expression(field(pattern, "right"))
            self.bind(field(pattern, "left"), il.Intrinsic("default", [value, default]))
        elif pattern.type in PATTERNS:
            whole = value if _is_import(value) else self.kept(pattern, value)
            take_apart = self._properties if pattern.type == "object_pattern" else self._elements
            take_apart(pattern, whole)
        else:
            self.evaluate(pattern, self.assignment(pattern, value))

    def _properties(self, pattern: Node, whole: il.Expression) -> None:
        taken: list[il.Expression] = []
        for part in children(pattern):
            if part.type == "rest_pattern":
                self.bind(children(part)[0], il.Intrinsic("without", [whole, *taken]))
                continue
            name = part.child_by_field_name("key") or part.child_by_field_name("left") or part
            taken.append(key := self.key(name))
            target = part.child_by_field_name("value") or part
            if isinstance(whole, il.Intrinsic) and _is_import(whole):
                self.bind(target, il.Intrinsic("import", [whole.operands[0], key]))
            else:
                self.bind(target, self.member(whole, key))

    def _elements(self, pattern: Node, whole: il.Expression) -> None:
        position = 0
        for part in pattern.children:
            if part.type == "rest_pattern":
                rest = il.Call(
                    il.Attribute(whole, "slice"), [il.Constant(position)], (), line(part)
                )
                self.bind(children(part)[0], rest)
            elif part.is_named and not part.is_extra:
                self.bind(part, self.member(whole, il.Constant(position)))
            position += part.type == ","

    def _declaration(self, node: Node) -> None:
        for declarator in children(node):
            pattern, given = field(declarator, "name"), declarator.child_by_field_name("value")
            name = self.text(pattern) if pattern.type == "identifier" else ""
            value = self.named(given, name) if given else NONE
            if isinstance(value, il.Call) and is_load(value) and pattern.type != "array_pattern":
                if isinstance(value.positional[0], il.Constant):
                    value = il.Intrinsic("import", value.positional)  # which can wait
            if given and pattern.type == "array_pattern" and self._state(pattern, given, value):
                continue
            if given or node.type != "variable_declaration" or not self.top.outer:
                self.bind(pattern, value)
            else:  # it may have a value already, and must be found by the functions that assign it
                self.bind(pattern, il.Intrinsic("hoisted", [il.Constant(name)]))

    def _state(self, pattern: Node, given: Node, value: il.Expression) -> bool:
        """What React's `useState` is set to is what the variable holds in the next rendering."""
        callee, names = unwrapped(given).child_by_field_name("function"), children(pattern)
        if not (callee and self.text(callee).endswith("useState") and isinstance(value, il.Call)):
            return False
        if [each.type for each in names] != ["identifier", "identifier"]:
            return False
        state, new, at = self.variable(self.text(names[0])), il.Variable(" new"), line(pattern)
        body = [
            il.Share(at, [state.name], with_module=False),
            il.Assign(at, [state], il.Intrinsic("next state", [state, new])),
        ]
        parameter = il.Parameter(new.name, il.Passing.POSITION_OR_NAME, None, tuple)
        setter = il.Procedure("", [parameter], at, at, lambda: body, tuple, is_lenient=True)
        self.bind(names[0], il.Intrinsic("next state", [ANY, *value.positional[:1]]))
        self.bind(names[1], il.Closure(setter))
        return True

    def _function(self, node: Node) -> None:
        name = self.text(field(node, "name"))
        self.emit(node, self.variable(name), il.Closure(self.procedure(node, name)))

    def _class(self, node: Node) -> None:
        self.define_class(node, "")

    def _enum(self, node: Node) -> None:
        entries = [
            (self.key(each.child_by_field_name("name") or each), each.child_by_field_name("value"))
            for each in children(field(node, "body"))
        ]
        table = il.Mapping([(key, self.expression(v) if v else ANY) for key, v in entries])
        self.emit(node, self.variable(self.text(field(node, "name"))), table)

    def _expression(self, node: Node) -> None:
        if (inner := children(node)[0]).type == "internal_module":
            self.statement(inner)
        else:
            self.evaluate(node, self.expression(inner))

    def _if(self, node: Node) -> None:
        test, alternative = (
            self.condition(field(node, "condition")),
            node.child_by_field_name("alternative"),
        )
        otherwise = self.body(children(alternative)[0]) if alternative else ()
        self.emitted.append(
            il.If(line(node), test, self.body(field(node, "consequence")), otherwise)
        )

    def _loop(self, node: Node) -> None:
        """`for`, `while` and `do`."""
        with self.block() as lowered:
            if start := node.child_by_field_name("initializer"):
                if start.type in DECLARATIONS or start.type.endswith("statement"):
                    self.statements([start])
                else:
                    self.evaluate(start, self.expression(start))
            first, given = len(self.assigned), node.child_by_field_name("condition")
            if given and given.type in ("expression_statement", "empty_statement"):
                given = next(iter(children(given)), None)
            test = self.expression(given) if given else il.Constant(True)
            body = self.body(field(node, "body"))
            if step := node.child_by_field_name("increment"):
                body.append(il.Evaluate(line(step), self.expression(step)))
            if node.type == "do_statement":
                body.append(il.If(line(node), test, (), [il.Break(line(node))]))
                test = il.Constant(True)
            lowered.append(il.While(line(node), body, (), self.assigned[first:], test))
        self.emitted += lowered

    def _for_each(self, node: Node) -> None:
        pattern, kind = field(node, "left"), node.child_by_field_name("kind")
        iterable = il.Intrinsic(
            "keys" if has_keyword(node, "in") else "iterate",
            [self.expression(field(node, "right"))],
        )
        element, first = il.Variable(f" {node.start_byte}"), len(self.assigned)
        with self.block() as body:
            if kind:
                self.declare_all(pattern, in_function=kind.type == "var")
            self.bind(pattern, element)
            body += self.body(field(node, "body"))
        changed = self.assigned[first:]
        self.emitted.append(il.ForEach(line(node), body, (), changed, element, iterable))

    def _breakable(self, node: Node, body: il.Block) -> None:
        self.emitted.append(il.ForEach(line(node), body, (), (), il.Variable(" "), _ONCE))

    def _labelled(self, node: Node) -> None:
        """A jump to a label leaves the innermost loop, and may then leave each one around it."""
        self._labels += 1
        body = self.body(field(node, "body"))
        self._labels -= 1
        self._breakable(node, body)

    def _continue(self, node: Node) -> None:
        has_label = node.child_by_field_name("label")
        self.emitted.append(_either_jump(node) if has_label else il.Continue(line(node)))

    def _switch(self, node: Node) -> None:
        subject = self.kept(node, self.expression(field(node, "value")))
        cases = children(field(node, "body"))
        tests: list[list[il.Expression]] = []
        with self.block() as lowered:
            starts: list[int] = []
            for case in cases:
                if not starts or starts[-1] < len(
                    lowered
                ):  # else it shares the previous one's code
                    starts.append(len(lowered))
                    tests.append([])
                value = case.child_by_field_name("value")
                equal = [subject, self.optional(value), il.Constant(True)]
                tests[-1].append(il.Intrinsic("equals", equal) if value else ANY)
                self.statements(case.children_by_field_name("body"))
        arms = [
            (own, _until_jump(lowered[start:])) for own, start in zip(tests, starts, strict=True)
        ]
        otherwise: il.Block = next((body for own, body in arms if ANY in own), ())
        for own, body in reversed(arms):
            if ANY not in own:
                test = il.Logical(False, own) if own[1:] else own[0]
                otherwise = [il.If(line(node), test, body, otherwise)]
        self._breakable(node, otherwise)

    def _try(self, node: Node) -> None:
        body, handlers = self.body(field(node, "body")), []
        if clause := node.child_by_field_name("handler"):
            with self.block() as caught:
                if pattern := clause.child_by_field_name("parameter"):
                    self.declare_all(pattern)
                    self.bind(pattern, il.Variable(" error"))
                caught += self.body(field(clause, "body"))
            handlers.append(il.Handler(line(clause), " error", True, caught))
        finalizer = node.child_by_field_name("finalizer")
        last = self.body(finalizer and field(finalizer, "body"))
        self.emitted.append(il.Try(line(node), body, handlers, (), last))

    def _leave(self, node: Node) -> None:
        value = self.optional(next(iter(children(node)), None))
        if node.type == "throw_statement" and _UNAUTHORIZED.search(self.text(node)):
            value = il.Intrinsic("unauthorized", [value])
        leave = il.Return if node.type == "return_statement" else il.Raise
        self.emitted.append(leave(line(node), value))

    def _nested(self, node: Node) -> None:
        self.emitted += self.body(node.child_by_field_name("body") or node)


def _either_jump(node: Node) -> il.Statement:
    return il.If(line(node), ANY, [il.Break(line(node))], [il.Continue(line(node))])


def _is_import(value: il.Expression) -> bool:
    """Of a whole module, whose members are then imported one by one."""
    if not (isinstance(value, il.Intrinsic) and value.name == "import"):
        return False
    return isinstance(member := value.operands[1], il.Constant) and member.value in ("", "*")


def _until_jump(statements: list[il.Statement]) -> il.Block:
    ends = (n for n, each in enumerate(statements, start=1) if isinstance(each, _JUMPS))
    return statements[: next(ends, None)]


_BY_TYPE: dict[str, Callable[[Statements, Node], None]] = {
    "expression_statement": Statements._expression,
    **dict.fromkeys(DECLARATIONS, Statements._declaration),
    **dict.fromkeys(FUNCTION_DECLARATIONS, Statements._function),
    **dict.fromkeys(CLASS_DECLARATIONS, Statements._class),
    "enum_declaration": Statements._enum,
    "if_statement": Statements._if,
    **dict.fromkeys(("for_statement", "while_statement", "do_statement"), Statements._loop),
    "for_in_statement": Statements._for_each,
    "labeled_statement": Statements._labelled,
    "switch_statement": Statements._switch,
    "try_statement": Statements._try,
    **dict.fromkeys(("return_statement", "throw_statement"), Statements._leave),
    "break_statement": lambda self, node: self.emitted.append(il.Break(line(node))),
    "continue_statement": Statements._continue,
    **dict.fromkeys(("statement_block", "with_statement"), Statements._nested),
}
