"""What an undeclared name is, going by the tokens around its uses."""

import re
from collections.abc import Callable, Iterator, Sequence

from rave.c.frontend.stand_ins.declarations import Kind
from rave.c.frontend.text import QUALIFIERS, TYPE_WORDS, Text, is_name

ASSIGNMENTS = frozenset("= += -= *= /= %= &= |= ^= <<= >>= ++ --".split())
_STORAGE = ("static", "extern", "typedef", "inline")
_TAGS = ("struct", "union", "enum")
_ATTRIBUTE = re.compile(
    r"API|EXPORT|IMPORT|EXTERN|PUBLIC|PRIVATE|STATIC|INLINE|CALL|DECL|UNUSED|ATTR|CONST|RESTRICT"
)
_EXIT = re.compile(r"(?:^|_)(?:die|fatal|abort|panic|exit|throw|unreachable)(?:_error|f)?$", re.I)
_ASSERTION = re.compile(r"(?:^|_)[a-z]?assert$|_if_fail$", re.IGNORECASE)
_OPEN_CONVERSION = re.compile(r'(?<!%)(?:%%)*%[-+ #\d.*]*"$')
_Use = tuple[Text, int]


def of_identifier(name: str, texts: Sequence[Text]) -> Kind:
    uses = list(_uses(name, texts))

    def ever(test: Callable[[Text, int], object]) -> bool:
        return any(test(text, at) for text, at in uses)

    if ever(lambda text, at: _OPEN_CONVERSION.search(text[at - 1])):
        return Kind.CONVERSION
    if ever(lambda text, at: text[at - 1].endswith('"') or text[at + 1].endswith('"')):
        return Kind.STRING
    if ever(_is_type):
        return Kind.TYPE
    if ever(_is_changed) or not is_capitalised(name):
        return Kind.LABEL if ever(lambda text, at: text[at - 1] == "case") else Kind.VARIABLE
    if ever(lambda text, at: text[at - 1] in ("case", "==", "!=") or text[at + 1] in ("==", "!=")):
        return Kind.LABEL
    # A switch of the build could be off or on, so it gets no value.
    return Kind.VARIABLE if ever(_is_condition) else Kind.CONSTANT


def of_function(name: str, texts: Sequence[Text]) -> Kind:
    """Only its name can tell that a call does not return, or that it guards what follows."""
    uses = list(_uses(name, texts))
    if _ASSERTION.search(name):
        return Kind.ASSERTION
    if _EXIT.search(name) and all(text[text.partner(at + 1) + 1] == ";" for text, at in uses):
        return Kind.EXIT
    if name.isupper() and any(text[at - 1] in ("<", "<=") for text, at in uses):
        return Kind.LIMIT
    return Kind.FUNCTION


def decorations(text: Text, at: int, is_unknown: Callable[[str], bool]) -> dict[str, Kind]:
    """The macros in a declaration near this token that are neither its type nor its name."""
    item = text.item_at(at)
    is_outside_code = item is None or not item.function or at <= item.body
    for index in (at, at + 1, item.first if item else at):
        if is_outside_code and is_unknown(text[index]) and text.enclosing(index) < 0:
            if kind := _top_level_macro(text, index):
                return {text[index]: kind}
    first = last = at if _is_word(text[at]) else at - 1
    while _is_word(text[first - 1]):
        first -= 1
    while _is_word(text[last + 1]):
        last += 1
    names = [i for i in range(first, last + 1) if is_name(text[i]) and text[i - 1] not in _TAGS]
    unknown = [index for index in names if is_unknown(text[index])]
    if before_type := [i for i in unknown if text[i + 1] in TYPE_WORDS or text[i + 1] in _STORAGE]:
        return {text[index]: Kind.NOTHING for index in before_type}
    has_type = any(text[index] in TYPE_WORDS for index in range(first, last + 1))
    surplus = len(names) + has_type - 2 + (text[last] == "*")
    is_product = text[first - 1] not in (";", "{", "}", "(", ",", ")") or text[first] == "*"
    is_product |= not is_outside_code and not has_type and text[first + 1] == "*"
    unknown.sort(key=lambda index: not _ATTRIBUTE.search(text[index].upper()))
    return {text[index]: Kind.NOTHING for index in unknown[: 0 if is_product else max(0, surplus)]}


def is_capitalised(name: str) -> bool:
    """As in `LIMIT`, `Z_OK`, `kLimit` and `cJSON_Number`."""
    return name != name.lower() and (name[0].isupper() or name[1:2].isupper() or "_" in name)


def _top_level_macro(text: Text, at: int) -> Kind | None:
    follows_declarator = text[at - 1] in (")", "]") and not is_name(text[at + 1])
    if text[at + 1] != "(":
        return Kind.NOTHING if follows_declarator or at == len(text.tokens) - 1 else None
    after = text.partner(at + 1) + 1
    if follows_declarator and text[after] in (";", "{", "=", ","):
        return Kind.NOTHING_WITH_ARGUMENTS
    if not _is_word(text[after]) or not text[at].isupper():
        return None
    starts_declaration = text[at - 1] in (";", "}", *_STORAGE)
    while text[after] == "*":
        after += 1
    is_type = starts_declaration and is_name(text[after]) and not _is_word(text[after + 1])
    return Kind.ITS_ARGUMENTS if is_type else Kind.NOTHING_WITH_ARGUMENTS


def _is_word(token: str) -> bool:
    return token == "*" or token in TYPE_WORDS or token in QUALIFIERS or is_name(token)


def _uses(name: str, texts: Sequence[Text]) -> Iterator[_Use]:
    """Also those in the bodies of macros."""
    for text in texts:
        for each in (text, *text.macros):
            for at in each.occurrences.get(name, ()):
                if each[at - 1] not in (".", "->", *_TAGS) and (each is text or at > 1):
                    yield each, at


def _is_type(text: Text, at: int) -> bool:
    before, after = text[at - 1], at + 1
    if is_name(text[after]) or text[after] in QUALIFIERS or before in QUALIFIERS:
        return True
    while text[after] == "*":
        after += 1
    if after > at + 1:
        return text[after] in (")", ",", "const") or (
            before in (";", "{", "}") and is_name(text[after]) and text[after + 1] in "=;,[("
        )
    is_in_parentheses = before == "(" and text[after] == ")"
    if is_in_parentheses and text[at - 2] == "sizeof":
        return text[at].endswith("_t")
    is_cast = not is_name(text[at - 2]) and text[at - 2] not in ("if", "while", "switch", ")")
    operand = text[after + 1]
    return is_in_parentheses and is_cast and (is_name(operand) or operand[0] in '0123456789("{')


def _is_changed(text: Text, at: int) -> bool:
    is_address = text[at - 1] == "&" and text[at - 2] in ("(", ",", "=")
    return is_address or text[at + 1] in ASSIGNMENTS or text[at - 1] in ("++", "--")


def _is_condition(text: Text, at: int) -> bool:
    starts = text[at - 1] in ("!", "&&", "||") or (text[at - 1], text[at - 2]) == ("(", "if")
    return starts and text[at + 1] in (")", "&&", "||", "?")
