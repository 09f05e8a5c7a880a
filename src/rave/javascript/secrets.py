"""Credentials that are written in the source."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from rave.flow import credentials, names
from rave.flow.program import digest
from rave.flow.summary import Alert, Place
from rave.javascript.lowering.context import line
from rave.javascript.module import JavaScriptModule

_QUOTED = re.compile(r"""(["'`])(?:(?!\1)\S){3,}\1""")
_HINT = re.compile(rf"{credentials.HINT.pattern}|key")
_NAMES = ("name", "left", "key", "property", "pattern")
_IS_SENT = re.compile(r"(?i)req|body|header|input|^\w*(password|key|token)$")
_IS_A_LABEL = re.compile(r"[a-z]+:[a-z]+|[A-Z]+(-[A-Z]+)+|[xX]+")
_TRANSLATIONS = re.compile(r"(?i)\.(i18n|l10n|locales?|langs?|languages|translations?)\.")
_NAMES_A_KEY = re.compile(r"(?!.*(pub|site|anon|client|cache|storage))\w+_key")
_LOOKS_RANDOM = re.compile(r"(?!pk_)(?=(.*[a-zA-Z]\d){4})[A-Za-z\d_]{24,200}")
_ENCODES = ("Buffer.from(", "new TextEncoder().encode(")
_LOGS_IN = re.compile(rf"\b({'|'.join(sorted(credentials.LOGIN_KEYS))})\s*:")


def alerts(module: JavaScriptModule) -> Iterator[Alert]:
    start = 0
    for text in () if _TRANSLATIONS.search(f"{module.name}.") else module.lines:
        for quoted in _QUOTED.finditer(text) if _HINT.search(text.lower()) else ():
            node = module.tree.named_descendant_for_byte_range(
                start + quoted.start(), start + quoted.end()
            )
            if node and node.type in ("string", "template_string") and "${" not in quoted[0]:
                if not _IS_A_LABEL.fullmatch(quoted[0][1:-1]):
                    yield from _of_literal(module, node, quoted[0][1:-1])
        start += len(text) + 1
    for found in credentials.KNOWN_KEY.finditer(module.text):
        at = module.text.count("\n", 0, found.start()) + 1
        yield Alert("hard-coded-secret", Place(module.path, at), at)


def _of_literal(module: JavaScriptModule, literal: Node, text: str) -> Iterator[Alert]:
    name, is_used, is_default = _name_of(module, literal)
    if _NAMES_A_KEY.fullmatch(names.words(name)) and _LOOKS_RANDOM.fullmatch(text):
        name = "secret_key"
    is_url = credentials.URL_WITH_PASSWORD.match(text)
    if (
        weakness := "hard-coded-password"
        if is_url
        else credentials.weakness_of(name, text, is_used)
    ):
        is_open, fix = (
            bool(credentials.PLACEHOLDER.fullmatch(text)),
            credentials.REMOVE_DEFAULT * is_default,
        )
        place = Place(module.path, line(literal))
        yield Alert(weakness, place, place.line, is_open=is_open, literal=digest(text), fix=fix)


def _name_of(module: JavaScriptModule, value: Node) -> tuple[str, bool, bool]:
    """What it is called, whether it is plainly used as that, and whether it is a default."""
    holder, is_default = value.parent, False
    operator = holder.child_by_field_name("operator") if holder else None
    if holder and operator and operator.type in ("||", "??"):
        value, holder, is_default, operator = holder, holder.parent, True, None
    if holder and holder.type == "arguments" and (call := holder.parent):
        if module.text[call.start_byte : value.start_byte] in _ENCODES:
            value, holder = call, call.parent
    if holder and operator and holder.child_by_field_name("left") == value:
        named = holder.child_by_field_name("right")
    else:
        named = (
            next(filter(None, map(holder.child_by_field_name, _NAMES)), None) if holder else None
        )
    if not holder or not named or named == value or holder.type == "enum_assignment":
        return "", False, False
    if operator and operator.type not in ("===", "!==", "==", "!="):
        return "", False, False
    name = module.text[named.start_byte : named.end_byte]
    if operator and not _IS_SENT.search(name):  # a setting is compared with its default
        return "", False, False
    key = named.child_by_field_name("index") or named
    name = module.text[key.start_byte : key.end_byte]
    name = name[1:-1] if key.type == "string" else name.rpartition(".")[2]
    around = holder.parent if holder.type == "pair" and holder.parent else holder
    is_login = _LOGS_IN.search(module.text, around.start_byte, around.end_byte)
    return name, bool(operator or is_login), is_default
