"""Lower a pattern of `match` to a test that binds its names."""

import ast
from collections.abc import Callable

from rave.flow import il

_MAYBE = il.Intrinsic("any")


def temporary(node: ast.stmt | ast.pattern) -> il.Variable:
    return il.Variable(f"the value matched at {node.lineno}:{node.col_offset}")


def test(
    pattern: ast.pattern, subject: il.Expression, lower: Callable[[ast.expr], il.Expression]
) -> il.Expression:
    steps: list[il.Expression] = []
    parts: list[tuple[ast.pattern, il.Expression]] = []
    match pattern:
        case ast.MatchValue():
            return il.Comparison(il.Relation.EQUAL, subject, lower(pattern.value))
        case ast.MatchSingleton():
            return il.Comparison(il.Relation.IDENTICAL, subject, il.Constant(pattern.value))
        case ast.MatchOr():
            return il.Logical(False, [test(each, subject, lower) for each in pattern.patterns])
        case ast.MatchAs() | ast.MatchStar():
            steps += [_bind(il.Variable(pattern.name), subject)] if pattern.name else []
            inner = getattr(pattern, "pattern", None)
            return il.Logical(
                True, [*steps, test(inner, subject, lower) if inner else il.Constant(True)]
            )
        case ast.MatchSequence():
            parts = [(each, temporary(each)) for each in pattern.patterns]
            targets = [il.Spread(v) if isinstance(p, ast.MatchStar) else v for p, v in parts]
            steps.append(_bind(il.Listing(il.Collection.TUPLE, targets), subject))
        case ast.MatchMapping():
            keys = [lower(key) for key in pattern.keys]
            parts = [
                (p, il.Index(subject, key)) for p, key in zip(pattern.patterns, keys, strict=True)
            ]
            if pattern.rest:
                rest = il.Intrinsic("without keys", [subject, *keys])
                steps.append(_bind(il.Variable(pattern.rest), rest))
        case ast.MatchClass():
            parts = [(each, il.Intrinsic("any field", [subject])) for each in pattern.patterns]
            named = zip(pattern.kwd_patterns, pattern.kwd_attrs, strict=True)
            parts += [(each, il.Attribute(subject, name)) for each, name in named]
    return il.Logical(True, [*steps, *(test(each, part, lower) for each, part in parts), _MAYBE])


def _bind(target: il.Expression, value: il.Expression) -> il.Expression:
    return il.Intrinsic("true", [il.Binding(target, value)])
