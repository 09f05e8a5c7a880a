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
    r"|expire|seconds|minutes|days|iterations|rounds|bits|attempts|username|host|id|index|free|flag|magic)s?"
)
_NOT_ONE = re.compile(
    r"(.*_)?(max|min|num|is|has|(sort|cache|primary|foreign|dict|lookup|row|public|pub)_key)(_.*)?"
)
_NO_VALUE = re.compile(
    r"(?si)[\W_]{0,5}|(\s*(%[-\d.*]*(l*[a-z]|\[[^\]]*\])|\$?\{\w*\}|%\(\w+\)s))+\s*"
    r"|(none|null|true|false)\b.*|required|quit|exit|utf-?8|ascii|latin-?1"
)
_MESSAGE = re.compile(
    r"(?is)(please|enter|invalid|wrong|incorrect|missing|forgot|reset|change your) .*"
    r"|[a-z ]+[:?]\s*|.* (is required|is invalid|must|cannot|does not|do not) ?.*"
)
_PLAIN = re.compile(r"[A-Z]?[a-z]{1,10}|[A-Z]{1,10}")
_GENERATED = re.compile(
    r"(?=.*\d)[\w+/=~!@#$%^&*.-]{8,}|(?=(?>.*?[a-z][A-Z]){4})[\w+/=-]{16,}"
    r"|[\w -]*(?i:secret|passw)[\w -]*"
)
_NUMBERED_NAME = re.compile(r"(?i)[a-z]+([_.-][a-z]+)*[_.-]?\d")
_HOLDS_ONE = re.compile(r"(.*_)?([a-z]*token|pass|pin|salt|credentials?)(_(value|str|string))?")
_OF_CODE = re.compile(r"[{}()\[\]<>\\]|%[sd]|^\W")
_LONGEST = 200
"""Of a name or a value, no more is looked at, so that no file can make the patterns slow."""
_MOST_WORDS = 4
"""A longer name, as a protocol's constants have, only mentions a secret unless it ends in one."""
_SYNTAX = re.compile(
    r"(?i)ident(ifier)?|number|integer|float|string|keyword|operator|comment|literal|symbol|name"
    r"|word|text|comma|plus|minus|newline|space|eof|end|start|begin|error|unknown|bearer|basic"
    r"|token|value|hello|default|while|else|then|return|print|function|class|import|break|continue"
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
    if is_about_something_else(name):
        return Claim.NONE
    parts = words.split("_")
    if _CERTAIN.search(words if len(parts) <= _MOST_WORDS else "_".join(parts[-2:])):
        return Claim.CERTAIN
    return Claim.POSSIBLE if _POSSIBLE.search(words) else Claim.NONE


def is_about_something_else(name: str) -> bool:
    """As `password_prompt`, `MAX_TOKENS` and `host` are."""
    return bool(_ABOUT_ONE.fullmatch(_words(name)) or _NOT_ONE.fullmatch(_words(name)))


def is_secret(name: str, value: str, *, parsed: bool = False) -> bool:
    """Whether `value`, which is given to `name` or compared with it, is a secret.

    With `parsed`, it may be a word that a parser looks for.
    """
    value = value[:_LONGEST]
    if not claim(name) or _NO_VALUE.fullmatch(value) or _MESSAGE.fullmatch(value):
        return False
    if "_" in _words(value) and _words(value) in _words(name) and not re.search(r"\d", value):
        return False  # it repeats the name, as in `RESET_PASSWORD = "reset-password"`
    if claim(name) is Claim.CERTAIN:
        return True
    if _GENERATED.fullmatch(value) and not _NUMBERED_NAME.fullmatch(value):
        return True
    is_word = len(value) < 4 or _SYNTAX.fullmatch(value) or _OF_CODE.search(value)
    return bool(_HOLDS_ONE.fullmatch(_words(name))) and not (parsed or is_word)


def is_secret_number(name: str) -> bool:
    """Most numbers with such a name are sizes or flags. A PIN is not."""
    last = _words(name).rpartition("_")[2]
    return bool(claim(name)) and last in ("pin", "password", "passwd", "passcode", "code", "secret")


def is_plain_word(value: str) -> bool:
    return bool(_PLAIN.fullmatch(value))


def _words(name: str) -> str:
    return "_".join(_WORD.findall(name[:_LONGEST])).lower()
