"""Rewrite the syntax of Python 3.12 to 3.14 as Python 3.11, keeping each statement on its line.

That covers nested quotes in f-strings (PEP 701), type parameters and `type` statements (695, 696),
template strings (750) and `except A, B` (758). Bandit gets the rewritten text too.
"""

import re
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
    |(?P<prefix>(?<!\w)(?i:[rbuft]|r[bft]|[bft]r))?(?P<quote>'''|\"\"\"|'|")
    |(?P<word>\w+)|(?P<space>(?:[ \t\f]|\\\n)+)|!=|.""",
    re.VERBOSE | re.DOTALL,
)
_NAMED_CHARACTER = re.compile(r"\\N\{[^}\n]*\}")
_MAX_NESTING = 50
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")


class MalformedError(ValueError):
    """The text is not Python of any version."""


@dataclass
class _Literal:
    """A string, or adjacent strings, as a template for `str.format` and as written."""

    template: str
    written: str
    fields: list[str] = field(default_factory=list)
    formatted: bool = False

    def __str__(self) -> str:
        if not self.formatted:
            return self.written
        return f"({self.template}).format({', '.join(f'({each})' for each in self.fields)})"


def rewrite(text: str) -> str:
    tokens, _ = _tokens(text, 0, 0)
    return "".join(_without_new_statements(tokens))


def _tokens(text: str, at: int, nesting: int) -> tuple[list[str], int]:
    """Up to the end of the text or, if nested in an f-string, of the field's expression."""
    if nesting > _MAX_NESTING:
        raise MalformedError
    tokens: list[str | _Literal] = []
    depth, last_literal = 0, None
    while match := _TOKEN.match(text, at):
        token = match[0]
        if nesting and not depth and token in ("}", ":", "!"):
            break
        at = match.end()
        if match["quote"]:
            literal, at = _literal(text, match, nesting)
            if last_literal is None:
                last_literal = len(tokens)
                tokens.append(literal)
            else:
                _append(tokens, last_literal, literal)
            continue
        depth += (token in _OPENING) - (token in _CLOSING)
        if not (match["space"] or match["comment"] or (token == "\n" and (depth or nesting))):
            last_literal = None
        tokens.append("" if nesting and match["comment"] else token)
    return list(map(str, tokens)), at


def _append(tokens: list[str | _Literal], index: int, literal: _Literal) -> None:
    first, gap = tokens[index], "".join(map(str, tokens[index + 1 :]))
    assert isinstance(first, _Literal)
    first.template += gap + literal.template
    first.written += gap + literal.written
    first.fields += literal.fields
    first.formatted |= literal.formatted
    del tokens[index + 1 :]


def _literal(text: str, opening: re.Match[str], nesting: int) -> tuple[_Literal, int]:
    prefix, quote, at = (opening["prefix"] or "").lower(), opening["quote"], opening.end()
    raw, formatted = "r" in prefix, "f" in prefix or "t" in prefix
    parts: list[str] = []
    fields: list[str] = []
    while not text.startswith(quote, at):
        character = text[at : at + 1]
        if not character or (character == "\n" and len(quote) == 1):
            raise MalformedError
        if not raw and (named := _NAMED_CHARACTER.match(text, at)):
            written = piece = named[0]
        elif character == "\\" and text[at + 1 : at + 2] not in "{}":
            written = piece = text[at : at + 2]
        elif character not in "{}":
            written = piece = character
        elif not formatted:
            written, piece = character, character * 2
        elif text.startswith(character * 2, at):
            written = piece = character * 2
        else:
            written = ""
            piece, at = _field(text, at + 1, nesting + 1, fields)
        parts.append(piece)
        at += len(written)
    at += len(quote)
    template = f"{'r' * raw}{quote}{''.join(parts)}{quote}"
    return _Literal(template, text[opening.start() : at], fields, formatted), at


def _field(text: str, at: int, nesting: int, fields: list[str]) -> tuple[str, int]:
    """Move a replacement field's expressions to `fields`, and return what stays behind."""
    tokens, at = _tokens(text, at, nesting)
    fields.append(re.sub(r"=(\s*)$", r"\1", "".join(tokens)))
    rest = "{"
    while (character := text[at : at + 1]) != "}":
        if not character:
            raise MalformedError
        if character == "{":
            inner, at = _field(text, at + 1, nesting + 1, fields)
            rest += inner
        else:
            rest, at = rest + character, at + 1
    return rest + "}", at + 1


def _without_new_statements(tokens: list[str]) -> list[str]:
    solid = [n for n, token in enumerate(tokens) if token == "\n" or token.strip(" \t\f\\\n")]
    words = [*(tokens[n] for n in solid), "", "", ""]
    for n, word in enumerate(words[:-3]):
        starts_statement = n == 0 or words[n - 1] in ("\n", ";", ":")
        is_alias = word == "type" and starts_statement and words[n + 2] in ("=", "[")
        if (word in ("def", "class") or is_alias) and words[n + 1].isidentifier():
            end = _outside_brackets(words, n + 3, "]") if words[n + 2] == "[" else n + 1
            if is_alias and words[end + 1] != "=":
                continue
            for index in range(solid[n + 1] + 1, solid[end] + 1):
                tokens[index] = "\\\n" * tokens[index].count("\n")
            if is_alias:
                tokens[solid[n]], tokens[solid[n + 1]] = words[n + 1], ""
        elif word == "except" and starts_statement:
            first = n + 1 + (words[n + 1] == "*")
            colon = _outside_brackets(words, first, ":")
            if "," in words[first:colon] and "as" not in words[first:colon]:
                tokens[solid[first]] = "(" + tokens[solid[first]]
                tokens[solid[colon]] = "):"
    return tokens


def _outside_brackets(words: list[str], start: int, wanted: str) -> int:
    depth = 0
    for index in range(start, len(words)):
        if words[index] == wanted and not depth:
            return index
        depth += (words[index] in _OPENING) - (words[index] in _CLOSING)
    raise MalformedError
