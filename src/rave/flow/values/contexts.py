"""Where in its text a hole stands, to judge by the constant pieces before it."""

import re

from rave.flow.facts import NO_FACTS, Facts, Mark, just
from rave.flow.models.schema import Syntax

HOLE = "\0"
"""Stands for the unknown parts of a text."""
_QUOTED = {"'": Mark.IN_SINGLE_QUOTES, '"': Mark.IN_DOUBLE_QUOTES, "`": Mark.IN_BACKTICKS}
_FIXED_HOST = re.compile(r"(\w+:)?//[^/?#]+[/?#]|/[^/\\\0]|\0/|\0.*\?|\?|[\w.-]+[/?]", re.DOTALL)
_INTERNAL_HOST = re.compile(r"\w+://(localhost|127\.|10\.|192\.168\.)[^?]*$")
_SQL_WORD = re.compile(
    r"(?is)\b(select\b|insert\s+(or\s+\w+\s+)?into|update\s.*\bset|update\s+$|delete\s+from|where\s"
    r"|order\s+by|(drop|create|alter|truncate|describe|show|grant|pragma|attach|use|call)\s)"
)
_SQL_VALUE = re.compile(r"(?is)([=<>]|\blike|\bin\s*\(|\bvalues\s*\(.*)\s*$")
_MARKUP = re.compile(r"""(?i)<!--|-->|</script|<script\b|<[a-z]|[>"'`]""")
_ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*(["']?)([^"']*)$""")
_LINKS = ("href", "action", "formaction")
_LOOK_BACK = 200


def context(syntax: Syntax, before: str) -> Facts:
    facts = just(Mark.PREFIXED) if before else NO_FACTS
    match syntax:
        case Syntax.SQL:
            return facts | _in_sql(before)
        case Syntax.SHELL:
            return facts | {_QUOTED.get(_shell_quote(before), Mark.BARE)}
        case Syntax.CODE:
            return facts | {_QUOTED.get(_open_quote(before, "'\"", escapes=True), Mark.BARE)}
        case Syntax.HTML:
            page = Page()
            page.read(before)
            return facts | {page.context()}
        case Syntax.URL if fixes_host(before):
            return facts | {Mark.HOST}
    return facts


def fixes_host(prefix: str) -> bool:
    """Whether what follows can no longer choose where a URL leads."""
    return bool(_FIXED_HOST.match(prefix)) and not _INTERNAL_HOST.match(prefix)


def _open_quote(text: str, quotes: str, *, escapes: bool) -> str:
    quote, is_escaped = "", False
    for character in text:
        if is_escaped:
            is_escaped = False
        elif character == "\\" and escapes and quote:
            is_escaped = True
        elif character == quote:
            quote = ""
        elif not quote and character in quotes:
            quote = character
    return quote


def _in_sql(before: str) -> Facts:
    quote = _open_quote(before, "'\"`", escapes=False)
    facts = {_QUOTED.get(quote, Mark.BARE)}
    if _SQL_WORD.search(before):
        facts.add(Mark.IN_STATEMENT)
        if quote == "'" or _SQL_VALUE.search(before[-_LOOK_BACK:].rstrip('"%')):
            facts.add(Mark.AS_VALUE)
    return frozenset(facts)


def _shell_quote(text: str) -> str:
    """Inside `$(...)` quoting starts anew."""
    quotes, is_escaped = [""], False
    for position, character in enumerate(text):
        if is_escaped:
            is_escaped = False
        elif character == quotes[-1]:
            quotes[-1] = ""
        elif quotes[-1] == "'":
            continue
        elif character == "\\":
            is_escaped = True
        elif character == "(" and text[position - 1 : position] == "$":
            quotes.append("")
        elif character == ")" and not quotes[-1] and len(quotes) > 1:
            quotes.pop()
        elif character in "'\"" and not quotes[-1]:
            quotes[-1] = character
    return quotes[-1]


class Page:
    """Just enough of the states of an HTML parser."""

    def __init__(self) -> None:
        self._in_tag = self._in_script = self._in_comment = False
        self._quote = self._recent = ""

    def read(self, text: str) -> None:
        self._recent = (self._recent + text)[-_LOOK_BACK:]
        for token in (each.lower() for each in _MARKUP.findall(text)):
            if token == "</script" and not (self._in_tag and self._quote):
                self._in_script, self._in_tag, self._quote = False, True, ""
            elif self._quote:
                self._quote = "" if token == self._quote else self._quote
            elif token in ("<!--", "-->"):
                self._in_comment = token == "<!--"
            elif token in "\"'`":
                self._quote = token if self._in_tag or self._in_script else ""
            elif token == ">":
                self._in_tag = False
            elif not (self._in_script or self._in_comment):
                self._in_tag, self._in_script = True, token == "<script"

    def context(self) -> Mark:
        """`AS_CODE` is wherever escaping for HTML is not enough."""
        if self._in_tag:
            return self._in_attribute()
        if not self._in_script:
            return Mark.IN_TEXT
        starts_value = self._recent.rstrip()[-1:] in tuple("=(,:[")
        is_exposed = self._quote == "`" or (not self._quote and starts_value)
        return Mark.AS_CODE if is_exposed else Mark.IN_SCRIPT_STRING

    def _in_attribute(self) -> Mark:
        quote = self._quote
        if quote and re.search(rf"(?i)\bon\w+\s*=\s*{quote}[^{quote}]*$", self._recent):
            return Mark.AS_CODE
        attribute = _ATTRIBUTE.search(self._recent)
        if not quote:
            return Mark.AS_CODE if attribute and not any(attribute.group(2, 3)) else Mark.BARE
        if attribute and attribute[1].lower() in _LINKS and not attribute[3]:
            return Mark.AS_LINK
        return _QUOTED[quote]
