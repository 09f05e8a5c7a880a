"""Small questions about a syntax tree."""

import ast
from collections.abc import Iterator, Sequence

Definition = ast.FunctionDef | ast.AsyncFunctionDef
_SIMPLE = frozenset({ast.Assign, ast.Expr, ast.Return, ast.ImportFrom, ast.Import, ast.AnnAssign})


def last_word(node: ast.expr) -> str:
    """Of a name or a dotted name."""
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else ""


def statements(body: Sequence[ast.stmt], *, into_functions: bool) -> Iterator[ast.stmt]:
    pending = list(reversed(body))
    while pending:
        yield (node := pending.pop())
        if type(node) not in _SIMPLE and (into_functions or not isinstance(node, Definition)):
            clauses = (*getattr(node, "handlers", ()), *getattr(node, "cases", ()))
            for holder in (*clauses, node):
                for block in ("finalbody", "orelse", "body"):
                    pending += reversed(getattr(holder, block, ()))


def assigned_names(body: Sequence[ast.stmt]) -> list[str]:
    names = []
    for statement in statements(body, into_functions=False):
        for group in getattr(statement, "targets", None) or [getattr(statement, "target", None)]:
            names += [
                each.id for each in getattr(group, "elts", [group]) if isinstance(each, ast.Name)
            ]
    return list(dict.fromkeys(names))
