"""Lower statements and expressions. A function's body waits until it is first run."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rave.flow import il
from rave.python.lowering import patterns
from rave.python.lowering.tree import Definition, assigned_names, last_word

NONE, ANY = il.Constant(None), il.Intrinsic("any")
_MAX_BITS = 4096
_OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.MatMult: "@",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
}
_RELATIONS = {
    **dict.fromkeys((ast.Eq, ast.NotEq), il.Relation.EQUAL),
    **dict.fromkeys((ast.Is, ast.IsNot), il.Relation.IDENTICAL),
    **dict.fromkeys((ast.In, ast.NotIn), il.Relation.MEMBER),
    **dict.fromkeys((ast.Lt, ast.Gt), il.Relation.LESS),
    **dict.fromkeys((ast.LtE, ast.GtE), il.Relation.AT_MOST),
}
_COLLECTIONS = {
    ast.List: il.Collection.LIST,
    ast.Tuple: il.Collection.TUPLE,
    ast.Set: il.Collection.SET,
}
_RECEIVERS = {"staticmethod": il.Receiver.NONE, "classmethod": il.Receiver.CLASS}
_ACCESSORS = {
    **dict.fromkeys(("property", "cached_property"), il.Accessor.GETTER),
    **dict.fromkeys(("setter", "deleter"), il.Accessor.SETTER),
}
_BROAD_ERRORS = {
    *("Exception", "BaseException", "Error"),
    *("DatabaseError", "OperationalError", "SQLAlchemyError"),
}
_EMPTY_BASES = {"object", "ABC", "Generic", "Protocol"}
_TYPE_WRAPPERS = {
    *("Optional", "Union", "Annotated", "Final", "Required"),
    *("list", "List", "set", "Set", "Sequence", "tuple", "Tuple"),
}


def expression(node: ast.expr) -> il.Expression:
    return _EXPRESSIONS[type(node)](node)


def _all(nodes: Sequence[ast.expr]) -> list[il.Expression]:
    return [_EXPRESSIONS[type(node)](node) for node in nodes]


def _condition(node: ast.expr) -> il.Expression:
    if isinstance(lowered := expression(node), il.Call):
        lowered.is_condition = True
    return lowered


def _optional(node: ast.expr | None) -> il.Expression:
    return expression(node) if node else NONE


def _constant(node: ast.Constant) -> il.Expression:
    too_long = isinstance(node.value, int) and node.value.bit_length() > _MAX_BITS
    return ANY if too_long or node.value is ... else il.Constant(node.value)


def _call(node: ast.Call) -> il.Expression:
    named = [(each.arg, expression(each.value)) for each in node.keywords]
    return il.Call(expression(node.func), _all(node.args), named, node.lineno)


def _subscript(node: ast.Subscript) -> il.Expression:
    if isinstance(part := node.slice, ast.Slice):
        if not isinstance(node.ctx, ast.Load):
            return il.Index(expression(node.value), ANY)
        bounds = map(_optional, (part.lower, part.upper, part.step))
        return il.Intrinsic("slice", (expression(node.value), *bounds))
    if last_word(node.value) == "Annotated":
        return il.Intrinsic("either", _types(part))
    return il.Index(expression(node.value), expression(part))


def _field(node: ast.FormattedValue) -> il.Expression:
    if node.conversion < 0 and not node.format_spec:
        return expression(node.value)
    conversion = il.Constant(chr(node.conversion) if node.conversion > 0 else "")
    spec = expression(node.format_spec) if node.format_spec else il.Constant("")
    return il.Intrinsic("format", (expression(node.value), conversion, spec))


def _binary(node: ast.BinOp) -> il.Expression:
    # A long sum leans to the left, and would use up the stack.
    chain = [node]
    while isinstance(chain[-1].left, ast.BinOp):
        chain.append(chain[-1].left)
    steps = [(_OPERATORS[type(link.op)], expression(link.right)) for link in reversed(chain)]
    return il.Arithmetic(expression(chain[-1].left), steps)


def _unary(node: ast.UnaryOp) -> il.Expression:
    if isinstance(node.op, ast.Not):
        return il.Not(_condition(node.operand))
    sign = {ast.USub: "-", ast.UAdd: "+"}.get(type(node.op), "@")
    return il.Arithmetic(il.Constant(0), [(sign, expression(node.operand))])


def _compare(node: ast.Compare) -> il.Expression:
    operands, tests = _all([node.left, *node.comparators]), []
    for operator, left, right in zip(node.ops, operands, operands[1:], strict=False):
        if isinstance(operator, ast.Gt | ast.GtE):
            left, right = right, left
        negated = isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn)
        tests.append(il.Comparison(_RELATIONS[type(operator)], left, right, negated))
    return tests[0] if len(tests) == 1 else il.Logical(True, tests)


def _comprehension(node: Any) -> il.Expression:
    clauses = [
        il.Clause(expression(each.target), expression(each.iter), _all(each.ifs))
        for each in node.generators
    ]
    if isinstance(node, ast.DictComp):
        return il.Comprehension(clauses, expression(node.value), expression(node.key))
    return il.Comprehension(clauses, expression(node.elt))


def _dict(node: ast.Dict) -> il.Expression:
    keys = (expression(key) if key else None for key in node.keys)
    return il.Mapping(list(zip(keys, _all(node.values), strict=True)))


def _lambda(node: ast.Lambda) -> il.Expression:
    def body() -> il.Block:
        return [il.Return(node.body.lineno, expression(node.body))]

    last_line = node.end_lineno or node.lineno
    return il.Closure(il.Procedure("", _parameters(node.args), node.lineno, last_line, body, tuple))


_EXPRESSIONS: dict[type[ast.expr], Callable[[Any], il.Expression]] = {
    ast.Constant: _constant,
    ast.Name: lambda node: il.Variable(node.id),
    ast.Attribute: lambda node: il.Attribute(expression(node.value), node.attr),
    ast.Call: _call,
    ast.Starred: lambda node: il.Spread(expression(node.value)),
    **dict.fromkeys(_COLLECTIONS, lambda n: il.Listing(_COLLECTIONS[type(n)], _all(n.elts))),
    ast.Dict: _dict,
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp), _comprehension),
    ast.Subscript: _subscript,
    ast.Slice: lambda node: ANY,
    ast.JoinedStr: lambda node: il.Concatenation(_all(node.values)),
    ast.FormattedValue: _field,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: lambda node: il.Logical(isinstance(node.op, ast.And), _all(node.values)),
    ast.Compare: _compare,
    ast.IfExp: lambda node: il.Conditional(*_all([node.test, node.body, node.orelse])),
    ast.NamedExpr: lambda node: il.Binding(expression(node.target), expression(node.value)),
    ast.Lambda: _lambda,
    ast.Await: lambda node: il.Await(expression(node.value)),
    ast.Yield: lambda node: il.Yield(_optional(node.value)),
    ast.YieldFrom: lambda node: il.Yield(expression(node.value), delegates=True),
}


def _types(node: ast.expr | None) -> list[il.Expression]:
    match node:
        case ast.BinOp():
            return [*_types(node.left), *_types(node.right)]
        case ast.Tuple():
            return [each for element in node.elts for each in _types(element)]
        case ast.Subscript():
            return _types(node.slice if last_word(node.value) in _TYPE_WRAPPERS else node.value)
        case ast.Constant(str() as name) if name.isidentifier():
            return [il.Variable(name)]
        case ast.Name() | ast.Attribute() | ast.Call():
            return [expression(node)]
    return []


def _parameters(spec: ast.arguments) -> list[il.Parameter]:
    positional = spec.posonlyargs + spec.args
    defaults: list[ast.expr | None] = [None] * (len(positional) - len(spec.defaults))
    declared = [
        *zip(positional, [*defaults, *spec.defaults], strict=True),
        *[(spec.vararg, None)] * bool(spec.vararg),
        *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
        *[(spec.kwarg, None)] * bool(spec.kwarg),
    ]
    passings = [
        *[il.Passing.POSITION_OR_NAME] * len(positional),
        *[il.Passing.OTHER_POSITIONS] * bool(spec.vararg),
        *[il.Passing.NAME] * len(spec.kwonlyargs),
        il.Passing.OTHER_NAMES,
    ]
    return [
        il.Parameter(
            each.arg,
            passing,
            expression(default) if default else None,
            partial(_types, each.annotation) if each.annotation else tuple,
        )
        for (each, default), passing in zip(declared, passings, strict=False)
        if each
    ]


def block(nodes: Sequence[ast.stmt]) -> il.Block:
    return [each for node in nodes for each in _STATEMENTS[type(node)](node)]


def _function(node: Definition) -> il.Block:
    code = il.Procedure(
        node.name,
        _parameters(node.args),
        node.lineno,
        node.end_lineno or node.lineno,
        partial(block, node.body),
        partial(_types, node.returns),
    )
    code.is_async, last = isinstance(node, ast.AsyncFunctionDef), node.body[-1]
    if isinstance(last, ast.Raise) and len(node.body) <= 2 and last.exc:
        raised = last.exc.func if isinstance(last.exc, ast.Call) else last.exc
        code.is_abstract = last_word(raised).startswith("NotImplemented")
    decorators = []
    for each in reversed(node.decorator_list):
        if (word := last_word(each)) in _RECEIVERS:
            code.receiver = _RECEIVERS[word]
        elif word in _ACCESSORS:
            code.accessor = _ACCESSORS[word]
        elif word == "abstractmethod":
            code.is_abstract |= len(node.body) <= 2 and not isinstance(last, ast.Return)
        else:
            decorators.append(il.Decorator(each.lineno, expression(each)))
    return [il.DefineFunction(node.lineno, code, decorators)]


def _class(node: ast.ClassDef) -> il.Block:
    bases = [each.value if isinstance(each, ast.Subscript) else each for each in node.bases]
    fields = [
        (each.target.id, partial(_types, each.annotation))
        for each in node.body
        if isinstance(each, ast.AnnAssign) and isinstance(each.target, ast.Name)
    ]
    is_table = any(each.arg == "table" for each in node.keywords) or any(
        isinstance(each, ast.Assign) and last_word(each.targets[0]) == "__tablename__"
        for each in node.body
    )
    return [
        il.DefineClass(
            node.lineno,
            node.name,
            _all([base for base in bases if last_word(base) not in _EMPTY_BASES]),
            block(node.body),
            [il.Decorator(each.lineno, expression(each)) for each in node.decorator_list[::-1]],
            fields,
            is_table,
            node.end_lineno or node.lineno,
        )
    ]


def _assign(line: int, target: ast.expr, value: il.Expression) -> il.Block:
    return [il.Assign(line, [expression(target)], value)]


def _augmented(node: ast.AugAssign) -> il.Block:
    step = (f"{_OPERATORS[type(node.op)]}=", expression(node.value))
    return _assign(node.lineno, node.target, il.Arithmetic(expression(node.target), [step]))


def _evaluate(node: ast.Expr) -> il.Block:
    is_comment = isinstance(node.value, ast.Constant)
    return () if is_comment else [il.Evaluate(node.lineno, expression(node.value))]


def _with(node: ast.With | ast.AsyncWith) -> il.Block:
    entered: list[il.Statement] = []
    body = block(node.body)
    for item in node.items:
        manager = item.context_expr
        value = il.Intrinsic("enter", [expression(manager)])
        target = item.optional_vars
        entered += (
            _assign(node.lineno, target, value) if target else [il.Evaluate(node.lineno, value)]
        )
        if isinstance(manager, ast.Call) and last_word(manager.func) == "suppress":
            body = [il.Try(node.lineno, body, [il.Handler(node.lineno, "", False, ())])]
    return [*entered, *body]


def _try(node: ast.Try | ast.TryStar) -> il.Block:
    handlers = [
        il.Handler(
            each.lineno,
            each.name or "",
            bool(each.type and last_word(each.type) in _BROAD_ERRORS),
            block(each.body),
        )
        for each in node.handlers
    ]
    blocks = block(node.orelse), block(node.finalbody)
    return [il.Try(node.lineno, block(node.body), handlers, *blocks)]


def _loop(node: ast.For | ast.AsyncFor | ast.While) -> il.Block:
    shared = node.lineno, block(node.body), block(node.orelse), assigned_names(node.body)
    if isinstance(node, ast.While):
        return [il.While(*shared, expression(node.test))]
    return [il.ForEach(*shared, expression(node.target), expression(node.iter))]


def _match(node: ast.Match) -> il.Block:
    subject = patterns.temporary(node)
    otherwise: il.Block = ()
    for case in reversed(node.cases):
        tests = [
            patterns.test(case.pattern, subject, expression),
            *_all([case.guard] if case.guard else []),
        ]
        otherwise = [
            il.If(case.pattern.lineno, il.Logical(True, tests), block(case.body), otherwise)
        ]
    return [il.Assign(node.lineno, [subject], expression(node.subject)), *otherwise]


def _import(node: ast.Import) -> il.Block:
    modules = (each.name if each.asname else each.name.partition(".")[0] for each in node.names)
    return [
        il.Import(node.lineno, module, "", each.asname or module)
        for each, module in zip(node.names, modules, strict=True)
    ]


def _import_from(node: ast.ImportFrom) -> il.Block:
    module = "." * node.level + (node.module or "")
    return [il.Import(node.lineno, module, a.name, a.asname or a.name) for a in node.names]


_STATEMENTS: dict[type[ast.stmt], Callable[[Any], il.Block]] = {
    ast.Assign: lambda n: [il.Assign(n.lineno, _all(n.targets), expression(n.value))],
    ast.AnnAssign: lambda n: _assign(n.lineno, n.target, expression(n.value)) if n.value else (),
    ast.AugAssign: _augmented,
    ast.Expr: _evaluate,
    ast.Return: lambda n: [il.Return(n.lineno, _optional(n.value))],
    ast.Raise: lambda n: [il.Raise(n.lineno, _optional(n.exc))],
    ast.Assert: lambda n: [il.If(n.lineno, expression(n.test), (), [il.Raise(n.lineno, NONE)])],
    ast.Delete: lambda n: [il.Delete(n.lineno, each) for each in _all(n.targets)],
    ast.Pass: lambda n: (),
    ast.Break: lambda n: [il.Break(n.lineno)],
    ast.Continue: lambda n: [il.Continue(n.lineno)],
    ast.If: lambda n: [il.If(n.lineno, _condition(n.test), block(n.body), block(n.orelse))],
    ast.Match: _match,
    ast.Import: _import,
    ast.ImportFrom: _import_from,
    ast.ClassDef: _class,
    ast.Global: lambda n: [il.Share(n.lineno, n.names, with_module=True)],
    ast.Nonlocal: lambda n: [il.Share(n.lineno, n.names, with_module=False)],
    **dict.fromkeys((ast.For, ast.AsyncFor, ast.While), _loop),
    **dict.fromkeys((ast.Try, ast.TryStar), _try),
    **dict.fromkeys((ast.With, ast.AsyncWith), _with),
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef), _function),
}
if type_alias := vars(ast).get("TypeAlias"):  # from Python 3.12
    _STATEMENTS[type_alias] = lambda n: _assign(n.lineno, n.name, expression(n.value))
