"""Propose an edit of Python: safe YAML, a filter for tar, certificates checked, debugging off."""

import ast
from collections.abc import Iterator

from rave.check.outcome import Edit, ScoredFinding
from rave.source.python import syntax

_SAFE_YAML = {
    **dict.fromkeys(("load", "unsafe_load", "full_load"), "safe_load"),
    **dict.fromkeys(("load_all", "unsafe_load_all", "full_load_all"), "safe_load_all"),
}
_UNSAFE_LOADERS = {
    "Loader",
    "UnsafeLoader",
    "FullLoader",
    "CLoader",
    "CUnsafeLoader",
    "CFullLoader",
}
_SWITCHES = {"flow:certificate-unchecked": ("verify", False), "flow:debug-mode": ("debug", True)}
"""By rule, the argument and its wrong value."""


def proposed(finding: ScoredFinding, text: str) -> list[Edit]:
    try:
        tree, parsed = syntax.parse(text)
    except syntax.ParseError:
        return []
    lines, edits = text.split("\n"), list[Edit]()
    for call in (each for each in ast.walk(tree) if isinstance(each, ast.Call)):
        own = slice(call.lineno - 1, call.end_lineno)
        is_as_written = parsed.split("\n")[own] == lines[own] if parsed is not text else True
        if call.lineno <= finding.line <= (call.end_lineno or 0) and is_as_written:
            edits += _Call(call, lines, tree).edits(finding.rules)
    return edits


class _Call:
    def __init__(self, call: ast.Call, lines: list[str], tree: ast.Module) -> None:
        self._call, self._lines, self._tree = call, lines, tree
        self._keywords = {each.arg: each.value for each in call.keywords}

    def edits(self, rules: tuple[str, ...]) -> Iterator[Edit]:
        for name, wrong in (_SWITCHES[rule] for rule in rules if rule in _SWITCHES):
            if isinstance(value := self._keywords.get(name), ast.Constant) and value.value is wrong:
                yield self._at_end(value, len(str(wrong)), str(not wrong))
        if isinstance(function := self._call.func, ast.Attribute) and None not in self._keywords:
            if "flow:unsafe-deserialisation" in rules and self._is_yaml(function.value):
                yield from self._safe_yaml(function)
            if "flow:archive-traversal" in rules and function.attr in ("extract", "extractall"):
                yield from self._filter()

    def _is_yaml(self, node: ast.expr) -> bool:
        imports = (each for each in ast.walk(self._tree) if isinstance(each, ast.Import))
        names = {e.asname or e.name for node in imports for e in node.names if e.name == "yaml"}
        return isinstance(node, ast.Name) and node.id in names

    def _safe_yaml(self, function: ast.Attribute) -> Iterator[Edit]:
        """A loader of the project's own is left alone, since it makes more than plain data."""
        call, loader = (
            self._call,
            self._keywords.get("Loader") or next(iter(self._call.args[1:]), None),
        )
        name = getattr(loader, "attr", getattr(loader, "id", ""))
        if (
            function.attr not in _SAFE_YAML
            or not call.args
            or (loader and name not in _UNSAFE_LOADERS)
        ):
            return
        yield self._at_end(function, len(function.attr), _SAFE_YAML[function.attr])
        if loader:
            yield from self._without_what_follows(call.args[0], loader)

    def _without_what_follows(self, stream: ast.expr, loader: ast.expr) -> Iterator[Edit]:
        last = self._at_end(loader, 0, "")
        line = self._lines[last.line - 1]
        if stream.end_lineno == last.line:
            start = line.index(",", self._at_end(stream, 0, "").column - 1)
            yield Edit(last.line, start + 1, last.end_column, "")
        else:
            start = len(line) - len(line.lstrip())
            end = last.end_column + line[last.end_column - 1 :].startswith(",")
            yield Edit(last.line, start + 1, end, "")

    def _filter(self) -> Iterator[Edit]:
        call, given = self._call, self._keywords.get("filter")
        if isinstance(given, ast.Constant) and given.lineno == given.end_lineno:
            yield self._at_end(given, (given.end_col_offset or 0) - given.col_offset, '"data"')
        elif given is None:
            closing = self._at_end(call, 1, "")
            before = [*self._lines[call.lineno - 1 : closing.line - 1]]
            before.append(self._lines[closing.line - 1][: closing.column - 1])
            code = "".join(each.partition("  #")[0] for each in before).rstrip()
            comma = "" if code.endswith(("(", ",")) else ", "
            yield Edit(closing.line, closing.column, closing.column, f'{comma}filter="data"')

    def _at_end(self, node: ast.expr, length: int, text: str) -> Edit:
        """In place of its last characters. The parser counts columns in bytes."""
        line = node.end_lineno or node.lineno
        end = len(self._lines[line - 1].encode()[: node.end_col_offset].decode()) + 1
        return Edit(line, end - length, end, text)
