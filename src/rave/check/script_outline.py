"""The outline of JavaScript or TypeScript, whose tokens only its parser can tell apart."""

import functools
import itertools
from functools import cached_property

from tree_sitter import Node, Query, QueryCursor

from rave.check.outline import Function, Outline, Span, visible
from rave.source.javascript import syntax

_CAPTURES = """
    (comment) @comment
    (string) @string
    (template_string) @template
    (regex_pattern) @pattern
    (statement) @statement
    [(statement_block) (class_body) (switch_body)] @block
    [(function_declaration) (generator_function_declaration) (method_definition)
     (function_expression) (arrow_function)] @function
"""
_OF_JSX = """
    [(jsx_opening_element) (jsx_self_closing_element) (jsx_closing_element) (jsx_text)] @statement
    (jsx_expression) @braces
"""
_MAX_NAME = 60
_MAX_NESTING = 50
"""A function that lies deeper is part of those around it. Its name would be slow to find."""


@functools.cache
def _query(grammar: str) -> Query:
    return Query(syntax.language(grammar), _CAPTURES + _OF_JSX * (grammar != "ts"))


class ScriptOutline(Outline):
    @cached_property
    def _tree(self) -> tuple[Node, dict[str, list[Node]]]:
        root, grammar = syntax.closest(self.text)
        return root, QueryCursor(_query(grammar)).captures(root)

    def _nodes(self, capture: str) -> list[Node]:
        return sorted(self._tree[1].get(capture, ()), key=lambda node: node.start_byte)

    def _span(self, start: int, end: int) -> Span:
        return Span(start, end, self.text[start:end])

    @cached_property
    def comments(self) -> list[Span]:
        return [self._span(*node.byte_range) for node in self._nodes("comment")]

    @cached_property
    def literals(self) -> list[Span]:
        """Of a template, the texts between its substitutions."""
        spans: list[Span] = []
        for node in (*self._nodes("string"), *self._nodes("template")):
            inner = [each for each in node.children if each.type == "template_substitution"]
            starts = [node.start_byte + 1, *(each.end_byte for each in inner)]
            ends = [*(each.start_byte for each in inner), node.end_byte - 1]
            # One that is not closed may end before it starts.
            spans += (self._span(a, b) for a, b in zip(starts, ends, strict=True) if a <= b)
        return sorted(spans, key=lambda span: span.start)

    def _replaced(self, replacements: list[tuple[int, int, str]]) -> str:
        parts, at = [], 0
        for start, end, new in sorted(replacements):
            if start >= at:
                parts += [self.text[at:start], new]
                at = end
        return "".join([*parts, self.text[at:]])

    @cached_property
    def code(self) -> str:
        patterns = [self._span(*node.byte_range) for node in self._nodes("pattern")]
        blanks = [(s.start, s.end, " " * len(s.text)) for s in (*self.comments, *patterns)]
        quoted = [(s.start - 1, s.end + 1, '"' * (len(s.text) + 2)) for s in self.literals]
        return self._replaced(blanks + quoted)

    @property
    def without_comments(self) -> str:
        return self._replaced(
            [(each.start, each.end, " " + "\n" * each.text.count("\n")) for each in self.comments]
        )

    @cached_property
    def extents(self) -> list[range]:
        ends = {node.end_byte for node in self._nodes("statement")}
        ends.update(node.start_byte + 1 for node in self._nodes("block"))
        ends.update(node.end_byte for node in self._nodes("braces") if not syntax.children(node))
        pairs = itertools.pairwise([0, *sorted(ends), len(self.text)])
        return list(filter(None, (visible(self.code, start, end) for start, end in pairs)))

    @cached_property
    def functions(self) -> list[Function]:
        """A callback that has no name is part of the function around it, if there is one."""
        found: list[Function] = []
        reach = 0
        around: list[int] = []
        for node in self._nodes("function"):
            around = [end for end in around if end > node.start_byte]
            if len(around) == _MAX_NESTING:
                continue
            around.append(node.end_byte)
            if (name := self._name_of(node)) or node.start_byte >= reach:
                lines = self.lines_of(range(*node.byte_range))
                found.append(Function(name or self._purpose_of(node), lines))
                reach = max(reach, node.end_byte)
        return found

    def as_comment(self, words: str, line: int) -> str:
        """Between the tags of JSX, a bare comment would be shown as text."""
        end = sum(len(each) + 1 for each in self.lines[: line - 1])
        above = self._tree[0].descendant_for_byte_range(max(0, end - 1), end)
        is_markup = above and above.type in ("jsx_element", "jsx_text")
        return f"{{/* {words} */}}" if is_markup else f"/* {words} */"

    def _name_of(self, function: Node) -> str:
        named = (
            each.child_by_field_name(field)
            for each in filter(None, (function, function.parent))
            for field in ("name", "key", "left", "property")
        )
        return next((self._span(*each.byte_range).text for each in named if each), "")

    def _purpose_of(self, callback: Node) -> str:
        """The start of the call that it is given to, such as `app.get("/users"`."""
        call = callback.parent and callback.parent.parent
        start = self.text[call.start_byte : callback.start_byte] if call else ""
        return "".join(start.partition(",")[0].split())[-_MAX_NAME:] or "callback"

    @cached_property
    def top_level(self) -> list[range]:
        starts = {self.line_at(node.start_byte) for node in syntax.children(self._tree[0])}
        pairs = itertools.pairwise([*sorted(starts), len(self.lines) + 1])
        return list(itertools.starmap(range, pairs))
