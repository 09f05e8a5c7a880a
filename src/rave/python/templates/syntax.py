"""Split a template into its tags and outputs, and see where in the HTML each output stands."""

import functools
import re
from dataclasses import dataclass

from rave.flow.facts import Mark
from rave.flow.values.contexts import Page

_OPENING = re.compile(r"\{[{%#]")
_CLOSING = {"{{": "}}", "{%": "%}", "{#": "#}"}
_STRING = re.compile(r""""[^"]*"|'[^']*'""")
_REFERENCE = re.compile(r"(?<![\w.|])[A-Za-z_]\w*(?:\.\w+)*")
_KEY = re.compile(r"""\[\s*["']?(\w+)["']?\s*\]|\.get\(\s*["'](\w+)["'][^()]*\)""")
_HARMLESS = re.compile(
    r"\|\s*(int|float|length|count|date|time|timesince|urlencode|tojson|json_script|escapejs"
    r"|slugify|floatformat|round|filesizeformat|yesno|pluralize)\b"
    r"|^\s*(url_for|url|reverse_url|static_url|len|json_encode)\("
)
_ESCAPED = re.compile(
    r"\|\s*(e|escape|force_?escape|linebreaks\w*(?=\s*\|\s*safe))\b|^\s*(xhtml_)?escape\("
)
_UNESCAPED = re.compile(r"\|\s*safe(seq)?\b|^!|^Markup\(")
_FILTER = re.compile(r"\|\s*(\w+)")
_KEEP_MARKUP = frozenset(
    "safe safeseq default d default_if_none upper lower title capitalize capfirst trim join first"
    " last replace string format truncate truncatechars truncatewords truncatechars_html"
    " truncatewords_html linebreaks linebreaksbr indent wordwrap center cut add slice list"
    " striptags urlize markdown pprint".split()
)
"""The filters that are known to let markup through. Any other may clean it, for all we know."""


@dataclass(frozen=True)
class Tag:
    name: str
    text: str


@dataclass(frozen=True)
class Output:
    expression: str
    line: int
    context: Mark

    def is_escaped(self, by_default: bool) -> bool:
        if _ESCAPED.search(self.expression):
            return True
        return by_default and not self.is_declared_safe

    @property
    def is_declared_safe(self) -> bool:
        return bool(_UNESCAPED.search(self.expression))


@functools.lru_cache(maxsize=512)
def parse(text: str) -> list[Tag | Output]:
    nodes: list[Tag | Output] = []
    page, at, line, skipping = Page(), 0, 1, ""
    while opening := _OPENING.search(text, at):
        if (end := text.find(_CLOSING[opening[0]], opening.end())) < 0:
            break
        page.read(text[at : opening.start()])
        line += text.count("\n", at, opening.start())
        inner = text[opening.end() : end].strip("-+ \t\r\n")
        name, _, rest = re.sub(r"\s+", " ", inner).partition(" ")
        if skipping:
            skipping = "" if name == f"end{skipping}" else skipping
        elif opening[0] == "{{" or (opening[0] == "{%" and name == "raw" and rest):
            nodes.append(Output(inner if opening[0] == "{{" else f"!{rest}", line, page.context()))
            page.read("x")
        elif opening[0] == "{%" and name in ("comment", "verbatim", "raw"):
            skipping = name
        elif opening[0] == "{%":
            nodes.append(Tag(name, "" if name.startswith("end") else rest))
            page.read("x" if name in ("url", "static") else "")
        line += text.count("\n", opening.start(), end)
        at = end + 2
    return nodes


def is_harmless(expression: str) -> bool:
    return bool(_HARMLESS.search(expression))


def has_unknown_step(expression: str) -> bool:
    """It goes through a filter or a function of the project's own, which is not followed."""
    code = _KEY.sub("", _STRING.sub("''", expression))
    calls = re.findall(r"(?<![\w.|])(?<!\| )(?!Markup)\w+\(|\.(?:render|widget)\w*\(", code)
    return bool(calls) or not _KEEP_MARKUP.issuperset(_FILTER.findall(code))


def references(expression: str) -> list[list[str]]:
    """The dotted names whose values it may show."""
    keyed = _KEY.sub(lambda key: f".{key[1] or key[2]}", expression)
    code = re.sub(r"\|\s*", "|", _STRING.sub("", keyed))
    code = re.sub(r"\bif\b.*?(\belse\b|$)", " ", code)
    return [
        name.split(".") for name in _REFERENCE.findall(code) if name not in ("or", "and", "not")
    ]


def bindings(tag: Tag) -> list[tuple[str, str]]:
    if tag.name == "set":
        return re.findall(r"(?s)^(\w+)\s*=(.*)", tag.text)
    renamed = [(name, value) for value, name in re.findall(r"(\S+) as (\w+)", tag.text)]
    return re.findall(r"(\w+)\s*=\s*(\S+)", tag.text) + renamed * (tag.name == "with")
