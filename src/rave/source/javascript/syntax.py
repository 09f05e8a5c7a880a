"""Parse JavaScript and TypeScript with tree-sitter.

The parser is given one byte for each character, so a node's offsets are also those of its text.
"""

import functools
import itertools
import re
from collections.abc import Iterator

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from rave.source.javascript import SUFFIXES

FUNCTIONS = frozenset(
    {
        *("function_declaration", "generator_function_declaration", "method_definition"),
        *("function_expression", "generator_function", "arrow_function"),
    }
)
_GRAMMARS = {
    "js": tree_sitter_javascript.language,
    "ts": tree_sitter_typescript.language_typescript,
    "tsx": tree_sitter_typescript.language_tsx,
}
_NOT_ASCII = re.compile(r"[^\x01-\x7f]")
_MAX_REPAIRS = 5
_MAX_ERRORS = 1000
"""For one round of repairs."""
_MAX_SHOWN = 30
# Valid code that the grammars lack. Each part is replaced by filler that they take in its place.
_GAPS = [
    (re.compile(pattern), filler)
    for pattern, filler in (
        (rb"(?<!&)&(?![&=])", b"|"),  # in the text of JSX
        (rb"""(?:\btypeof\s+)?\bimport\(\s*["'][^"'\n]*["']\s*\)(?=\.[A-Za-z_])""", b"_"),
        (rb"(?<=export )type(?=\s+\*)", b" "),
        (rb"(?<=\w)<(?:[^<>`]|<(?:[^<>`]|<[^<>`]*>)*>)*>(?=`)", b" "),  # the types of a tag
        (rb"(?<=[<, ])(?:in out|in|out)(?= [A-Z]\w*(?:[,>]| extends| =))", b" "),  # variance
        (rb"\bimport defer(?= \*)", b"import      "),
        (rb"\b(?:await )?using(?= \w+ ?[=:])", b"const"),
        # A statement that starts with a list, after an arrow function that has no semicolon.
        (rb"(?m)^[ \t](?=[ \t]*\[\.\.\.)", b";"),
        (rb"(?m)^\[\.\.\.", b";["),
        (rb"\baccessor(?= [\w#])", b" "),
        (rb"""(?<=["'] )(?:with|assert) ?\{[^{}]*\}""", b" "),  # the attributes of an export
    )
]


class ParseError(Exception):
    """The message names the place of the syntax error."""


@functools.cache
def language(grammar: str) -> Language:
    return Language(_GRAMMARS[grammar]())


def grammars_for(path: str) -> tuple[str, ...]:
    """In the order in which to try them. That of TSX knows more of JSX than JavaScript's does."""
    path = path.lower()
    if path.endswith((".ts", ".mts", ".cts")):
        return ("ts",)
    if path.endswith(".tsx"):
        return ("tsx",)
    return ("js", "tsx") if path.endswith(SUFFIXES) else ("tsx", "ts", "js")


def parse(text: str, path: str) -> Node:
    """Raises `ParseError`."""
    root, _ = closest(text, path)
    if error := next(_errors(root), None):
        code = error.type if error.is_missing else text[error.start_byte : error.end_byte]
        # What follows a quote may be a secret, which could not be masked once it is cut short.
        shown = re.split("[\n'\"`]", code.lstrip()[:_MAX_SHOWN])[0].rstrip()
        what = f"`{shown}`" if shown else "a quote"
        what += " is missing" if error.is_missing else " is unexpected"
        raise ParseError(f"syntax error on line {error.start_point[0] + 1}: {what}")
    return root


def closest(text: str, path: str = "") -> tuple[Node, str]:
    """The tree and its grammar. If no grammar takes the text, the one that gets furthest."""
    if not text.isascii() or "\0" in text:
        text = _NOT_ASCII.sub(lambda c: " " if c[0].isspace() or c[0] == "\ufeff" else "_", text)
    tried = []
    for grammar in grammars_for(path):
        root = _repaired(text.encode(), Parser(language(grammar)))
        if not root.has_error:
            return root, grammar
        tried.append((root, grammar))
    return max(tried, key=lambda each: next(_errors(each[0])).start_byte)


def _repaired(code: bytes, parser: Parser) -> Node:
    root = parser.parse(code).root_node
    for _ in range(_MAX_REPAIRS):
        mended = bytearray(code)
        for start, end in _lines_with_errors(code, root):
            for pattern, filler in _GAPS:
                for gap in pattern.finditer(code, start, end):
                    mended[gap.start() : gap.end()] = _filled(gap[0], filler)
        if mended == code:
            break
        root = parser.parse(code := bytes(mended)).root_node
    return root


def _lines_with_errors(code: bytes, root: Node) -> Iterator[tuple[int, int]]:
    """Their offsets, each line once."""
    places = [
        (error.parent if error.is_missing and error.parent else error).byte_range
        for error in itertools.islice(_errors(root), _MAX_ERRORS)
    ]
    done = 0
    for start, end in sorted(places):
        if end > done:
            first = max(done, code.rfind(b"\n", 0, start) + 1)
            yield first, (done := code.find(b"\n", end) % (len(code) + 1))


def _filled(gap: bytes, filler: bytes) -> bytes:
    return re.sub(rb"[^\n]", filler, gap) if len(filler) == 1 else filler.ljust(len(gap))


def _errors(root: Node) -> Iterator[Node]:
    """The innermost ones, in order."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        if inner := [child for child in node.children if child.has_error]:
            pending += reversed(inner)
        else:
            yield node


def children(node: Node) -> list[Node]:
    """Without punctuation and comments."""
    return [child for child in node.named_children if not child.is_extra]


def field(node: Node, name: str) -> Node:
    """One that the grammar requires."""
    found = node.child_by_field_name(name)
    assert found is not None
    return found
