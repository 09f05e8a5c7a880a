"""Credentials that are written in the source."""

import ast
import re
from collections.abc import Iterator

from rave.flow import credentials, names
from rave.flow.program import digest
from rave.flow.summary import Alert, Place
from rave.python.lowering.tree import last_word, statements
from rave.python.module import PythonModule

_FROM_ENVIRONMENT = re.compile(r"(getenv|environ\.get|environ\.setdefault|config|env|env\.str)$")
_READS_ENVIRONMENT = re.compile(r"getenv|environ")


def alerts(module: PythonModule) -> Iterator[Alert]:
    lines = enumerate(module.text.lower().split("\n"), start=1)
    hinted = {
        n
        for n, line in lines
        if ("'" in line or '"' in line or "(" in line) and credentials.HINT.search(line)
    }
    for statement in statements(module.tree.body, into_functions=True) if hinted else ():
        body = getattr(statement, "body", None)
        last = body[0].lineno if body else statement.end_lineno or statement.lineno
        is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if not is_docstring and not hinted.isdisjoint(range(statement.lineno, last + 1)):
            for weakness, literal in _in_statement(statement):
                first, end = module.statement_at(literal.lineno)
                text, place = _text(literal), Place(module.path, first)
                is_open = bool(credentials.PLACEHOLDER.fullmatch(text)) or _is_unused(
                    module, statement
                )
                fix = (
                    credentials.REMOVE_DEFAULT
                    if _READS_ENVIRONMENT.search(module.lines[first - 1])
                    else ""
                )
                yield Alert(weakness, place, end, is_open=is_open, literal=digest(text), fix=fix)
    for match in credentials.KNOWN_KEY.finditer(module.text):
        first, end = module.statement_at(module.text.count("\n", 0, match.start()) + 1)
        yield Alert("hard-coded-secret", Place(module.path, first), end)


def _is_unused(module: PythonModule, statement: ast.stmt) -> bool:
    """It fills a table that its module never reads, and that no framework takes for a setting."""
    if not isinstance(statement, ast.Assign) or statement.col_offset:
        return False
    name, value = last_word(statement.targets[0]), statement.value
    is_table = isinstance(value, ast.Dict) or (
        isinstance(value, ast.Call) and last_word(value.func).lower().endswith("dict")
    )
    return is_table and name.islower() and module.text.count(name) == 1


def _in_statement(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    own = [
        n
        for n in ast.iter_child_nodes(statement)
        if isinstance(n, ast.expr | ast.arguments | ast.withitem)
    ]
    for node in (statement, *(inner for child in own for inner in ast.walk(child))):
        if isinstance(node, ast.Constant) and credentials.URL_WITH_PASSWORD.match(_text(node)):
            yield "hard-coded-password", node
        for name, value, is_used in _pairs(node):
            for literal in _fallbacks(value):
                if weakness := credentials.weakness_of(name, _text(literal), is_used):
                    yield weakness, literal


def _pairs(node: ast.AST) -> Iterator[tuple[str, ast.expr, bool]]:
    """Names with their values, and whether the value is plainly used as what the name says."""
    match node:
        case ast.Assign():
            yield from ((_name(target), node.value, False) for target in node.targets)
        case ast.AnnAssign(value=ast.expr() as value):
            yield _name(node.target), value, False
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
            yield _name(left), right, True
            yield _name(right), left, True
        case ast.Call():
            yield from ((each.arg, each.value, True) for each in node.keywords if each.arg)
            if len(node.args) == 2 and _FROM_ENVIRONMENT.search(ast.unparse(node.func)):
                yield _text(node.args[0]), node.args[1], False
        case ast.Dict():
            entries = [(_text(k), v) for k, v in zip(node.keys, node.values, strict=True) if k]
            is_login = any(
                k.lower() in credentials.LOGIN_KEYS and names.words(_text(v)) != k.lower()
                for k, v in entries
            )
            yield from ((key, value, is_login) for key, value in entries)
        case ast.arguments():
            pairs = zip(node.args[::-1], node.defaults[::-1], strict=False)
            yield from ((parameter.arg, default, False) for parameter, default in pairs)


def _fallbacks(value: ast.expr) -> list[ast.expr]:
    match value:
        case ast.BoolOp(ast.Or(), options):
            return options[-1:]
        case ast.Call(function, [_, default]) if _FROM_ENVIRONMENT.search(ast.unparse(function)):
            return [default]
    return [value]


def _name(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
        case ast.Subscript(_, key) | ast.Call(ast.Attribute(_, "get"), [key, *_]):
            return _text(key)
    return ""


def _text(node: ast.expr) -> str:
    value = node.value if isinstance(node, ast.Constant) else ""
    return (
        value.decode("latin-1")
        if isinstance(value, bytes)
        else value
        if isinstance(value, str)
        else ""
    )
