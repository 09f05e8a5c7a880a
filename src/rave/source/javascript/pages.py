"""The scripts in a page, a template or a component, each character in its own line and column."""

import re

COMPONENTS = (".vue", ".svelte")
PAGES = (".html", ".htm", ".j2", ".jinja", ".jinja2", ".ejs", ".hbs", ".handlebars")
SHOW_AS_HTML = "$html"
"""The function that stands for a component's `v-html` or `{@html}`."""
_SCRIPT = re.compile(
    r"""(?is)<!--.*?(?:-->|\Z)|<script\b((?:"[^"]*+"|'[^']*+'|[^>])*+)(?:>|\Z)"""
    r"(.*?)(?:</script|\Z)"
)
_IS_DATA = re.compile(
    r"""(?i)\btype\s*=\s*["']?(?!module|[\w/]*(?:java|type|ecma)script|text/babel)\w"""
)
_TAG = re.compile(
    r"(?s)(?P<output>\{\{(?![#/^!>]|else\b)\{?.*?\}?\}\}|<%[=-].*?%>)|\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|<%.*?%>"
)
_CLOSERS = {"{{": "}}", "{%": "%}", "{#": "#}", "<%": "%>"}
_OPENER = re.compile("|".join(map(re.escape, _CLOSERS)))
_AS_HTML = re.compile(r'(v-html=")[^"]*"|(\{@html )[^{}]*\}')


def has_script(text: str) -> bool:
    return any(_is_code(found) for found in _SCRIPT.finditer(text))


def scripts(text: str) -> list[range]:
    """The offsets of each one's code."""
    return [range(*found.span(2)) for found in _SCRIPT.finditer(text) if _is_code(found)]


def comments(text: str) -> list[range]:
    """The offsets of those in the markup."""
    return [range(*found.span()) for found in _SCRIPT.finditer(text) if found[2] is None]


def _is_code(script: re.Match[str]) -> bool:
    return bool(script[2] and script[2].strip() and not _IS_DATA.search(script[1]))


def code_of(text: str, path: str) -> str:
    """A file of code as it is, or a page with blanks for all but its code."""
    is_component = path.lower().endswith(COMPONENTS)
    if not (is_component or path.lower().endswith(PAGES)):
        return text
    parts, at = [], 0
    for script in filter(_is_code, _SCRIPT.finditer(text)):
        code = script[2] if is_component else without_tags(script[2])
        parts += [_markup(text[at : script.start(2) - 1], is_component), ";", code]
        at = script.end(2)
    return "".join([*parts, _markup(text[at:], is_component)])


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def without_tags(code: str) -> str:
    """No end is sought for a tag that has none, which would take quadratic time."""
    last = {opener: code.rfind(closer) for opener, closer in _CLOSERS.items()}
    parts, at = [], 0
    for opener in _OPENER.finditer(code):
        if at <= opener.start() and opener.end() <= last[opener[0]]:
            if tag := _TAG.match(code, opener.start()):
                parts += [code[at : tag.start()], _without_tag(tag)]
                at = tag.end()
    return "".join([*parts, code[at:]])


def _without_tag(tag: re.Match[str]) -> str:
    """What a template puts there is judged where it is rendered."""
    if not tag["output"]:
        return _blank(tag[0])
    first, end, rest = tag[0].partition("\n")
    return "0" * len(first) + end + _blank(rest)


def _markup(text: str, is_component: bool) -> str:
    parts, at = [], 0
    for found in _AS_HTML.finditer(text) if is_component else ():
        opening = found[1] or found[2]
        call = f";{SHOW_AS_HTML}(".ljust(len(opening))
        parts += [_blank(text[at : found.start()]), call, found[0][len(opening) : -1], ")"]
        at = found.end()
    return "".join([*parts, _blank(text[at:])])
