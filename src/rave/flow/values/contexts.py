"""Where in its text a hole stands, to judge by the constant pieces before it."""

import re
from collections.abc import Callable

from rave.flow.facts import NO_FACTS, Facts, Mark, just
from rave.flow.models.schema import Syntax

HOLE = "\0"
"""Stands for the unknown parts of a text."""
_QUOTED = {"'": Mark.IN_SINGLE_QUOTES, '"': Mark.IN_DOUBLE_QUOTES, "`": Mark.IN_BACKTICKS}
_FIXED_HOST = re.compile(
    r"(\w+:)?//[^/?#]+[/?#]|/[^/\\\0]|\0/|\0.*\?|[?#]|[\w.-]+[/?]",
    re.DOTALL,
)
_IN_HOST = re.compile(r"(\w+:[/\\]*|[/\\]{2,})[^/?#]*")
_DROPPED_FROM_URLS = str.maketrans("", "", "\t\r\n")
_INTERNAL_HOST = re.compile(r"\w+://(localhost|127\.|10\.|192\.168\.)[^?]*$")
_SQL_WORD = re.compile(
    r"(?is)\b(select\b|insert\s+(or\s+\w+\s+)?into|update\s.*\bset|update\s+$|delete\s+from|where\s"
    r"|order\s+by|(drop|create|alter|truncate|describe|show|grant|pragma|attach|use|call)\s)"
)
_SQL_VALUE = re.compile(r"(?is)([=<>]|\blike|\bin\s*\(|\bvalues\s*\(.*)\s*$")
_SQL_QUOTES = r"""'[^']*(?P<single>')?|"[^"]*(?P<double>")?|`[^`]*(?P<back>`)?"""
_SQL_FRAGMENT = re.compile(_SQL_QUOTES)
_SQL_STATEMENT = re.compile(rf"(?s){_SQL_QUOTES}|--[^\n]*(?P<line>\n)?|/\*.*?(?:(?P<block>\*/)|\Z)")
_CODE_TOKEN = re.compile(
    r"""(?six) \#[^\n]*(?P<line>\n)?
    | (?P<format>\b(?:r?f|fr))? (?P<quote>'{3}|"{3}|'|") (?:\\.|.)*? (?:(?P<end>(?P=quote))|\Z)"""
)
_HERE_DOCUMENT = re.compile(r"""<<-?\s*['"]?(\w+)[^\n]*\n(?s:.*?)(?:^\t*\1\n|(?P<open>\Z))""", re.M)
_TAG_START = re.compile(r"(?i)<!--|<(/?[a-z][^\s/>]*)|</?\Z")
_SCRIPT_TOKEN = re.compile(r"""(?i)(?=</script)|\\[^<]|["'`\n]|(?<![:\\])//|/\*|\*/""")
_SCRIPT_ENDS = {"'": "'", '"': '"', "`": "`", "//": "\n", "/*": "*/"}
_TAG_TOKEN = re.compile(r"(?P<name>[^\s/>=]+)|[>=]")
_VALUE_START = re.compile(r"\S")
_UNQUOTED_END = re.compile(r"(?=[\s>])")
_ONLY_TEXT = re.compile(r"""(?i)(\s[\w-]+="[^"<>]*|<(textarea|title|option)\b[^<>]*>[^<]*)\Z""")
_LINKS = ("href", "xlink:href", "action", "formaction")
_FRAMES = ("iframe", "frame", "embed", "script")
_LOOK_BACK = 200


def context(syntax: Syntax, before: str) -> Facts:
    facts = just(Mark.PREFIXED) if before else NO_FACTS
    match syntax:
        case Syntax.SQL:
            return facts | _in_sql(before)
        case Syntax.SHELL:
            return facts | {_in_shell(before)}
        case Syntax.CODE:
            return facts | {_in_code(before)}
        case Syntax.HTML:
            page = Page()
            page.read(before)
            if page.is_in_script:
                facts |= {Mark.IN_SCRIPT}
            # Between attributes, a word is enough to add a handler.
            return facts | {Mark.AS_CODE if page.context() is Mark.BARE else page.context()}
        case Syntax.URL if fixes_host(before):
            return facts | {Mark.HOST}
        case Syntax.URL if not _IN_HOST.fullmatch(before.translate(_DROPPED_FROM_URLS)):
            # It takes a slash or a colon to name a host from here.
            return facts | {Mark.BARE} | _after_name(before)
        case Syntax.URL:
            return facts | _after_name(before)
    return facts


def _after_name(before: str) -> Facts:
    return just(Mark.AFTER_NAME) if re.search(r"[\w\0]\Z", before[-1:]) else NO_FACTS


def holds_no_markup(before: str) -> bool:
    """Whether this is an attribute's value, or in an element that shows plain text."""
    return bool(_ONLY_TEXT.search(before[-_LOOK_BACK:]))


def fixes_host(prefix: str) -> bool:
    """Whether what follows can no longer choose where a URL leads."""
    prefix = prefix.translate(_DROPPED_FROM_URLS)
    return bool(_FIXED_HOST.match(prefix)) and not _INTERNAL_HOST.match(prefix)


def _in_code(before: str) -> Mark:
    """`AS_CODE` is a comment, or a string whose braces are evaluated."""
    for token in _CODE_TOKEN.finditer(before):
        if not (token["line"] or token["end"]):
            is_plain = token["quote"] and not token["format"]
            return _QUOTED[token["quote"][0]] if is_plain else Mark.AS_CODE
    return Mark.BARE


def _in_sql(before: str) -> Facts:
    is_statement = _SQL_WORD.search(before)
    # In XPath, which is quoted alike, `/*` starts no comment.
    tokens = (_SQL_STATEMENT if is_statement else _SQL_FRAGMENT).finditer(before)
    opening = next((token[0][0] for token in tokens if not token.lastgroup), "")
    facts = {_QUOTED.get(opening, Mark.AS_CODE) if opening else Mark.BARE}
    if is_statement:
        facts.add(Mark.IN_STATEMENT)
        if opening == "'" or _SQL_VALUE.search(before[-_LOOK_BACK:].rstrip('"%')):
            facts.add(Mark.AS_VALUE)
    return frozenset(facts)


def _in_shell(before: str) -> Mark:
    """`AS_CODE` is wherever quotes do not keep a word together."""
    opened, at = [""], 0
    while at < len(before):
        character, inner, step = before[at], opened[-1], 1
        if inner in ("'", "#"):
            if character == ("'" if inner == "'" else "\n"):
                opened.pop()
        elif character == "\\":
            step = 2
        elif character == {'"': '"', "`": "`", "(": ")"}.get(inner):
            opened.pop()
        elif before.startswith("$(", at):  # quoting starts anew
            opened.append("(")
            step = 2
        elif character == "`" or (inner != '"' and _opens_in_shell(before, at)):
            opened.append(character)
        elif inner != '"' and (document := _HERE_DOCUMENT.match(before, at)):
            if document["open"] is not None:
                return Mark.AS_CODE
            step = len(document[0])
        at += step
    is_unfinished = at > len(before) or (before.endswith("$") and opened[-1] in ("", "("))
    if is_unfinished or "`" in opened or opened[-1] == "#":
        return Mark.AS_CODE
    return _QUOTED.get(opened[-1], Mark.BARE)


def _opens_in_shell(text: str, at: int) -> bool:
    return text[at] in "'\"(" or (text[at] == "#" and text[at - 1 : at] in " \t\n;&|(")


class Page:
    """Just enough of the states of an HTML parser. Each reads on, and returns where it stopped."""

    def __init__(self) -> None:
        self._state: Callable[[str, int], int] = self._text
        self._tag = self._attribute = self._value = self._quote = self._recent = ""

    def read(self, text: str) -> None:
        self._recent = (self._recent + text)[-_LOOK_BACK:]
        at = 0
        while at < len(text):
            at = self._state(text, at)

    @property
    def is_in_script(self) -> bool:
        return self._state == self._script

    def context(self) -> Mark:
        """`AS_CODE` is wherever escaping for HTML is not enough."""
        if self._state in (self._text, self._comment):
            return Mark.IN_TEXT
        if self._state == self._in_tag:
            return Mark.BARE
        if self._state == self._quoted:
            return self._in_attribute()
        if self.is_in_script:
            starts_value = self._recent.rstrip()[-1:] in tuple("=(,:[")
            is_exposed = self._quote == "`" or (not self._quote and starts_value)
            return Mark.AS_CODE if is_exposed else Mark.IN_SCRIPT_STRING
        return Mark.AS_CODE

    def _in_attribute(self) -> Mark:
        name, value = self._attribute, self._value.lstrip().lower()
        is_link = name in _LINKS or (name == "src" and self._tag in _FRAMES)
        if name.startswith("on") or name == "srcdoc":
            return Mark.AS_CODE
        if is_link and value.startswith("javascript:"):
            return Mark.AS_CODE
        return Mark.AS_LINK if is_link and not value else _QUOTED[self._quote]

    def _text(self, text: str, at: int) -> int:
        if not (start := _TAG_START.search(text, at)):
            return len(text)
        self._state = self._comment if start[0] == "<!--" else self._in_tag
        self._tag, self._attribute = (start[1] or "").lower(), ""
        return start.end()

    def _comment(self, text: str, at: int) -> int:
        if (end := text.find("-->", at)) < 0:
            return len(text)
        self._state = self._text
        return end

    def _in_tag(self, text: str, at: int) -> int:
        if not (token := _TAG_TOKEN.search(text, at)):
            return len(text)
        if token["name"]:
            self._attribute = token["name"].lower()
        elif token[0] == "=":
            self._state = self._before_value
        else:
            self._state, self._quote = self._script if self._tag == "script" else self._text, ""
        return token.end()

    def _before_value(self, text: str, at: int) -> int:
        if not (start := _VALUE_START.search(text, at)):
            return len(text)
        if start[0] not in "'\"":
            self._state = self._unquoted
            return start.start()
        self._state, self._quote, self._value = self._quoted, start[0], ""
        return start.end()

    def _unquoted(self, text: str, at: int) -> int:
        if not (end := _UNQUOTED_END.search(text, at)):
            return len(text)
        self._state = self._in_tag
        return end.start()

    def _quoted(self, text: str, at: int) -> int:
        if (end := text.find(self._quote, at)) < 0:
            self._value = (self._value + text[at:])[:_LOOK_BACK]
            return len(text)
        self._state = self._in_tag
        return end + 1

    def _script(self, text: str, at: int) -> int:
        """Here `_quote` is what will end the string or the comment."""
        for token in _SCRIPT_TOKEN.finditer(text, at):
            if not token[0]:
                self._state = self._text
                return token.start()
            if token[0] == self._quote or (token[0] == "\n" and self._quote in ("'", '"')):
                self._quote = ""
            elif not self._quote:
                self._quote = _SCRIPT_ENDS.get(token[0], "")
        return len(text)
