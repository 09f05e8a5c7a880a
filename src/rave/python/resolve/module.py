"""One Python file, parsed when it is first needed."""

import ast
import hashlib
import re
from collections.abc import Iterator
from functools import cached_property

from rave.source.python import syntax

Definition = ast.FunctionDef | ast.AsyncFunctionDef
OUTLINE, WHOLE = "", "*"
"""Parts of a file, besides its functions: what lies outside them, and all of it."""
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
_GLOBAL = re.compile(r"^[ \t]+global[ \t]+([\w, \t]+)", re.MULTILINE)
_MENTION = re.compile(r"(?:def|class) +\w+|\#.*|([A-Za-z_]\w*)")
_ALIAS = re.compile(
    r"(?m)^(?:(?:from|import) .* as (\w+)|([a-z]\w*) = (?:[\w.]+$|[\w.]*partial\())"
)
_DEMONSTRATION = re.compile(r"\n(?:if __name__ ==|def (?:main|\w*test\w*)\().*(?:\n(?![^\s#]).*)*")
_MAX_STATEMENT_LINES = 12


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


class Module:
    def __init__(self, path: str, name: str, text: str) -> None:
        self.path, self.name, self.text = path, name, text

    @cached_property
    def tree(self) -> ast.Module:
        """Raises `ParseError`."""
        return syntax.parse(self.text)[0]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def imports(self) -> frozenset[str]:
        """The top-level packages that it names."""
        listed = (name for pair in _IMPORT.findall(self.text) for name in "".join(pair).split(","))
        return frozenset(re.split(r"[.\s]", name.strip())[0] for name in listed)

    @cached_property
    def mentions(self) -> frozenset[str]:
        """The words in it, other than in comments and where they are defined."""
        return frozenset(_MENTION.findall(self.text))

    @cached_property
    def uses(self) -> frozenset[str]:
        """The same, without the demonstrations and tests that a module may end in."""
        proper = _DEMONSTRATION.sub("", self.text)
        return (
            self.mentions if len(proper) == len(self.text) else frozenset(_MENTION.findall(proper))
        )

    @cached_property
    def aliases(self) -> frozenset[str]:
        """The names that its top level gives to something that has another."""
        return frozenset("".join(names) for names in _ALIAS.findall(self.text))

    @cached_property
    def reassigned(self) -> frozenset[str]:
        """The globals that a function may change."""
        return frozenset(re.findall(r"\w+", " ".join(_GLOBAL.findall(self.text))))

    def parts(self) -> dict[str, str]:
        """A digest for each outermost function by its name, for the outline and for the whole."""
        outline = self.lines.copy()
        texts = {WHOLE: self.text}
        for node in statements(self.tree.body, into_functions=False):
            if isinstance(node, Definition):
                texts[node.name] = texts.get(node.name, "") + self.text_of(node)
                body = range(max(node.body[0].lineno - 1, node.lineno), node.end_lineno or 0)
                outline[body.start : body.stop] = [""] * len(body)
        texts[OUTLINE] = "\n".join(filter(None, outline))
        return {part: digest(text) for part, text in texts.items()}

    def text_of(self, node: ast.stmt | ast.expr) -> str:
        return "\n".join(self.lines[node.lineno - 1 : node.end_lineno])

    def statement_at(self, line: int) -> tuple[int, int]:
        """The lines of the statement, so that all who report on it agree on the place."""
        return self._statements.get(line, (line, line))

    @cached_property
    def _statements(self) -> dict[int, tuple[int, int]]:
        spans: dict[int, tuple[int, int]] = {}
        for node in statements(self.tree.body, into_functions=True):
            body, first = getattr(node, "body", None), node.lineno
            last = max(first, body[0].lineno - 1) if body else node.end_lineno or first
            if last < first + _MAX_STATEMENT_LINES:
                spans |= dict.fromkeys(range(first, last + 1), (first, last))
        return spans


def statements(body: list[ast.stmt], *, into_functions: bool) -> Iterator[ast.stmt]:
    pending = body[::-1]
    while pending:
        yield (node := pending.pop())
        if into_functions or not isinstance(node, Definition):
            clauses = (*getattr(node, "handlers", ()), *getattr(node, "cases", ()))
            for holder in (*clauses, node):
                for block in ("finalbody", "orelse", "body"):
                    pending += reversed(getattr(holder, block, ()))
