"""What programmers' names suggest. A name may raise a suspicion, but never removes one."""

import functools
import re

from rave.flow.models.schema import Label

_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[-\s]")


@functools.lru_cache(maxsize=2**16)
def words(name: str) -> str:
    """`X-ApiKey` gives `x_api_key`."""
    return _BREAK.sub("_", name).lower().strip("_")


_PASSWORD = re.compile(r"(\w*_)?(password|passwd|passphrase|pwd|pw)\d?|\w+password")
_NOT_THE_THING = re.compile(
    r"(is|has|show|use|needs?|require[sd]?|check|set|get|change|reset|forgot|verify|validate"
    r"|allow|ask|prompt|no|with|min|max|invalid|wrong|missing|make|hash|update)_.*password"
)
_HASH = re.compile(r"(password|passwd|pw|pwd)_?(hash|digest)|(hashed|encrypted)_(password|pw)")
_SECRET = re.compile(r"(\w*_)?(secret_key|private_key|client_secret|jwt_secret|secret_access_key)")
_TOKEN = re.compile(
    r"(\w*_)?((access|refresh|auth|api|bearer|reset|session|jwt)_token|api_?key|authorization"
    r"|card_number|credit_card|cvv|ssn|secret)"
)
UNGUESSABLE = re.compile(
    r"(?i)(?<![a-z])tokens?(?![a-z])|(?-i:Token)|secret|passw|session|nonce|(?<![a-z])otp"
    r"|api_?key|csrf|(?<![a-z])(pin|iv)(?![a-z])|(encryption|private|access|reset)_?key"
    r"|(reset|verif\w*|confirm\w*|invit\w*|auth\w*|activation|recovery|login|2fa|mfa)_?code"
)
PRIVILEGE = re.compile(
    r"(\w*_)?(roles?|is_?admin|admin|is_staff|is_superuser|superuser|permissions?|privileges?"
    r"|access_level|is_moderator|is_manager|scopes)"
)
PRIVILEGED = re.compile(r"(?i)admin|staff|superuser|moderator|manager")
PUBLISHED = re.compile(r"(is_)?(public|published|listed|shared?)")
USER = re.compile(r"(x_)?(user(_?id|_?name)?|uid|account_id|logged_in|authenticated|login)")
PERSON = re.compile(r"author|owner|creator|sender|recipient|assignee|\w+_by")
IDENTIFIER = re.compile(r"(\w*_)?(ids?|pk|uuid|uid|number|no|ref|reference)(__in)?|\w+id")
ACCOUNT = re.compile(r"e?mail|user_?name|(user|customer|account)(_id|_email)?")
MERE_LOGIN = re.compile(
    r"(is_|get_)?(authenticated|anonymous|active|valid|verified|confirmed|logged_?in|disabled)"
    r"|(is_|\w+_)?(banned|blocked|suspended|locked|deleted|guest|verified|expired)(_at)?"
    r"|(\w*_)?(id|pk|user|name|username|uid|email|sub|exp|expires\w*|token|key|authorization|auth"
    r"|session|sid|jwt|login|credentials|scheme|type|password\w*|account|object|rows|data|payload|value)"
)
"""Of the user's attributes: a test of one of these shows that they are logged in, and no more."""
LOGIN = re.compile(
    r"(?i)(login|auth\w*|token|jwt|key|session|user)_?required|(is_?)?authenticated"
    r"|(require|need|ensure|check|verify|validate|with)s?_?(login|auth|user|token|jwt|api_?key"
    r"|session)|(get_?)?(current|active|current_?active)_?(user|account|member|customer)"
)
"""Of a guard that we cannot see: it probably asks for a login, and for no more."""
SIGNATURE = re.compile(r"(?i)sig|mac|digest|hash|token|secret|key|auth")
PROOF = re.compile(rf"{SIGNATURE.pattern}|pass|pwd|code|pin|user|name|mail")
ABOUT_SECURITY = re.compile(r"(?i)passw|secret|token|\bsign|signature|salt|credential|cipher|crypt")


@functools.lru_cache(maxsize=2**16)
def sensitivity(name: str) -> Label | None:
    name = words(name)
    if _HASH.fullmatch(name) or _SECRET.fullmatch(name):
        return Label.SECRET
    if _PASSWORD.fullmatch(name) and not _NOT_THE_THING.fullmatch(name):
        return Label.PASSWORD
    return Label.TOKEN if _TOKEN.fullmatch(name) else None


def table(name: str) -> str:
    """One spelling for the class `OrderItem` and the table `order_items`."""
    return re.sub(r"(ies|y|e?s|e)$", "", words(name).replace("_", ""))
