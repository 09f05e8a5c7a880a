"""Propose an edit of Python: safe YAML, a filter for tar, certificates checked, debugging off."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from rave.check.outcome import Edit, ScoredFinding
from rave.check.outline import Outline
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
_OWN_TAGS = re.compile(r"add_(multi_)?constructor|YAMLObject")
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
        """A loader of the project's own is left alone, and so are its own tags."""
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
        if _OWN_TAGS.search("\n".join(self._lines)):
            return
        if loader and loader.lineno != call.args[0].end_lineno:  # its line would be left empty
            module = "" if isinstance(loader, ast.Attribute) else f"{ast.unparse(function.value)}."
            yield self._at_end(loader, len(name), f"{module}SafeLoader")
            return
        yield self._at_end(function, len(function.attr), _SAFE_YAML[function.attr])
        if loader:
            last = self._at_end(loader, 0, "")
            after_stream = self._at_end(call.args[0], 0, "").column - 1
            yield replace(last, column=self._lines[last.line - 1].index(",", after_stream) + 1)

    def _filter(self) -> Iterator[Edit]:
        """Not if the archive has a filter already, or may be a zip file, which takes none."""
        call, given, text = self._call, self._keywords.get("filter"), "\n".join(self._lines)
        function = Outline(text, "python").function(call.lineno)
        own = (
            "\n".join(self._lines[n - 1] for n in function.lines if n <= len(self._lines))
            if function
            else text
        )
        if "extraction_filter" in text or "ZipFile" in (own if "tarfile" in own else text):
            return
        if isinstance(given, ast.Constant) and given.lineno == given.end_lineno:
            yield self._at_end(given, (given.end_col_offset or 0) - given.col_offset, '"data"')
        elif given is None:
            arguments = [*call.args, *(each.value for each in call.keywords)]
            last = max(arguments, key=lambda each: (each.lineno, each.col_offset), default=None)
            if last is None:
                closing = self._at_end(call, 1, "")
                yield replace(closing, end_column=closing.column, text='filter="data"')
            else:
                yield self._at_end(last, 0, ', filter="data"')

    def _at_end(self, node: ast.expr, length: int, text: str) -> Edit:
        """In place of its last characters. The parser counts columns in bytes."""
        line = node.end_lineno or node.lineno
        end = len(self._lines[line - 1].encode()[: node.end_col_offset].decode()) + 1
        return Edit(line, end - length, end, text)
