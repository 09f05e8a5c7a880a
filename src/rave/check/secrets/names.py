"""Whether a name says that its value is a secret, and whether the value looks the part."""

import functools
import re
from enum import IntEnum

HINT = re.compile(r"pass|pw|secret|token|key|cred|auth|pin|salt|psk|login|connect")
"""Lower-case code without a match has no such name."""
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_CERTAIN = re.compile(
    r"pass_?(word|phrase|code)|passwd|secret(?!ar)|(?<![a-z])(pwd|pw|psk)(?![a-z])"
    r"|(api|access|private|priv|sign|signing|encryption|enc|aes|des|hmac|jwt|master|license|auth"
    r"|crypto|cipher|app|admin|shared|fernet)_?key"
    r"|(auth|access|api|bearer|admin|bot|refresh|session|service|jwt|oauth)_?token"
    r"|(db|admin|mail|smtp|ftp|user|root|correct|valid|stored)_?(pass|pin)(?![a-z])"
)
_POSSIBLE = re.compile(r"(?<![a-z])([a-z]*token|key|pass|pin|salt|credential|auth)s?(?![a-z])")
_ABOUT_ONE = re.compile(
    r"(.*_)?(prompt|field|file|filename|path|dir|url|uri|endpoint|name|type|kind|label|msg|message"
    r"|error|err|header|env|var|param|attr|column|len|length|size|min|max|count|format|fmt|pattern"
    r"|regex|re|prefix|suffix|sep|separator|delim|delimiter|chars|charset|alphabet|hint|help|title"
    r"|template|route|view|algorithm|alg|scheme|method|mode|policy|ttl|timeout|expiry|lifetime"
    r"|expire|seconds|minutes|days|iterations|rounds|bits|attempts|user|username|host|id|index)s?"
)
_NOT_ONE = re.compile(
    r"(.*_)?(max|min|num|is|has|(sort|cache|primary|foreign|dict|lookup|row|public|pub)_key)(_.*)?"
)
_NO_VALUE = re.compile(
    r"(?si)[\W_]{0,5}|(\s*(%[-\d.*]*(l*[a-z]|\[.*\])|\$?\{\w*\}|%\(\w+\)s))+\s*"
    r"|none|null|true|false|required|quit|exit|utf-?8|ascii|latin-?1"
)
_MESSAGE = re.compile(
    r"(?is)(please|enter|invalid|wrong|incorrect|missing|forgot|reset|change your) .*"
    r"|[a-z ]+[:?]\s*|.* (is required|is invalid|must|cannot|does not|do not) ?.*"
)
_PLAIN = re.compile(r"[A-Z]?[a-z]{1,10}|[A-Z]{1,10}")
_IDENTIFIER = re.compile(r"(?i)[<\[-]*[a-z]{1,12}([_. :/-]+[a-z]{1,12})*[>\]]?")
_SYNTAX = re.compile(
    r"(?i)ident(ifier)?|number|integer|float|string|keyword|operator|comment|literal|symbol|name"
    r"|word|text|comma|plus|minus|newline|space|eof|end|start|begin|error|unknown|bearer|basic"
    r"|token|value|hello|default"
)


class Claim(IntEnum):
    """How strongly a name says that its value is a secret."""

    NONE = 0
    POSSIBLE = 1
    """As `token` and `key` do, which parsers and tables have too."""
    CERTAIN = 2


@functools.lru_cache(maxsize=2**14)
def claim(name: str) -> Claim:
    words = _words(name)
    if is_about_something_else(name) and not words.startswith(("password_user", "secret_id")):
        return Claim.NONE
    if _CERTAIN.search(words):
        return Claim.CERTAIN
    return Claim.POSSIBLE if _POSSIBLE.search(words) else Claim.NONE


def is_about_something_else(name: str) -> bool:
    """As `password_prompt`, `MAX_TOKENS` and `host` are."""
    return bool(_ABOUT_ONE.fullmatch(_words(name)) or _NOT_ONE.fullmatch(_words(name)))


def is_secret(name: str, value: str, *, compared: bool = False) -> bool:
    """Whether `value`, which is given to `name` or compared with it, is a secret."""
    if not claim(name) or _NO_VALUE.fullmatch(value) or _MESSAGE.fullmatch(value):
        return False
    if claim(name) is Claim.CERTAIN:
        return True
    if len(value) < 4 or _SYNTAX.fullmatch(value):
        return False
    is_a_lookup = compared or _words(name).endswith(("key", "keys", "tokens", "auth"))
    return not (is_a_lookup and _IDENTIFIER.fullmatch(value) and "secret" not in value.lower())


def is_plain_word(value: str) -> bool:
    return bool(_PLAIN.fullmatch(value))


def _words(name: str) -> str:
    return "_".join(_WORD.findall(name)).lower()
