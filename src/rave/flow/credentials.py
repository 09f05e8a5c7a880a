"""Which constants are credentials, to judge by their form and by the names that they are given."""

import re

from rave.flow import names

HINT = re.compile(r"pass[wp]|pwd|_pass|secret|[_ipsegn-]key|token|://\w+:")
_PASSWORD = re.compile(r"\w*(password|passwd|passphrase|pwd)|\w*(db|admin|mail|smtp|ftp)_pass")
_SECRET = re.compile(
    r"(\w*_)?(secret(_?key)?|api_?key|access_?key|private_?key|signing_?key|encryption_?key|jwt_key"
    r"|(auth|access|api|bearer|admin|bot|github|slack|service|internal|webhook)_?token)"
)
KNOWN_KEY = re.compile(
    r"\b(AKIA[0-9A-Z]{16}|gh[pousr]_[A-Za-z0-9]{36}|sk_live_[A-Za-z0-9]{16,}|xox[bp]-[\w-]{20,})\b"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----(\\n|\s)+[A-Za-z0-9+/]{40}"
)
URL_WITH_PASSWORD = re.compile(r"[\w+]+://\w+:(?!pass(word)?@(host|example))[^\s{}<>%$@/*]{3,}@\w")
_LITERAL = re.compile(
    r"(?![<{$%*/-]|https?:|[A-Z]+_[A-Z_]+$|[a-z_]+(\.\w+){2,}$|\S+\.(html|txt|pem|key|json)$)\S{3,}"
)
_NAMES_A_LABEL = re.compile(
    r"(^|_)(field|param|header|type|error|err|action|event|env|label|url|msg|attr|option|grant|reset"
    r"|change|forgot|invalid|wrong|missing|confirm|no|show|view|template)_"
)
_IS_A_LABEL = re.compile(
    r"(?i)x-[\w-]+|required|invalid|missing|string|text|hidden|redacted|none|null|true|false|bearer"
    r"|_\w+"
)
PLACEHOLDER = re.compile(
    r"(?i).*(.)\1{5}.*|.*[^\0-\x7f].*|empty|dummy|n/a|.*placeholder.*|.*=[a-z_]+|.*your[-_ ].*"
)
LOGIN_KEYS = {"user", "username", "host"}
REMOVE_DEFAULT = "Remove this default, so that the program stops if the variable is not set."


def weakness_of(name: str, text: str, is_used: bool) -> str:
    """Empty if it is none. With `is_used`, the text is plainly used as what the name says."""
    word = names.words(name)
    is_password = _PASSWORD.fullmatch(word)
    if not (is_password or _SECRET.fullmatch(word)):
        return ""
    if not _LITERAL.fullmatch(text) or _is_label(name, text, is_used):
        return ""
    return "hard-coded-password" if is_password else "hard-coded-secret"


def _is_label(name: str, text: str, is_used: bool) -> bool:
    """As in `RESET_PASSWORD = "reset-password"`, which names something and opens nothing."""
    word = names.words(name)
    if _IS_A_LABEL.fullmatch(text) or (
        _NAMES_A_LABEL.search(word) and not re.search(r"\w\d{2}", text)
    ):
        return True
    return names.words(text) == word and not is_used and name != "SECRET_KEY"
