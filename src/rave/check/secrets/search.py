"""Find the secrets that are written in a file."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from rave.check.outline import Outline, Span
from rave.check.secrets import names
from rave.check.secrets.literals import Constant, Signatures, Statement, unescaped
from rave.check.secrets.names import Claim

_FEWEST_BYTES = 4
_NO_VARIABLE = ("None", "NULL", "True", "False")
_OF_LIBRARIES = {
    "mysql_real_connect": {3: "password"},
    "PQsetdbLogin": {6: "password"},
    ".login": {1: "password"},
    "HTTPBasicAuth": {1: "password"},
    ".HTTPBasicAuth": {1: "password"},
}
_OF_JAVASCRIPT = {
    **{name: {1: "secret"} for name in (".sign", ".verify", ".createHmac", "createHmac")},
    **{name: {1: "secret"} for name in (".createCipheriv", ".createDecipheriv")},
    **{name: {0: "secret"} for name in ("cookieParser", "Stripe")},
    "Sequelize": {2: "password"},
}
_ARROW = re.compile(r"\b(\w++) = (?:async )?\(([^()]*+)\)(?=\s*(?:=>|:))")
_DEFINITION = re.compile(
    r"\bstruct\s*(\w*)\s*\{([^{}]*)\}\s*(\w*)|"
    r"\b(?:def|function|int|void|bool|char)[\s*]+(\w+)\s*\(([^()]*)\)"
    r"|\bclass\s+(\w+)"
)
_PARSER = re.compile(r"strtok|strsep|split\(|[Ll]exer|[Tt]okeni[sz]e|tokens|next_?[Tt]oken")
_RELATED = re.compile(
    r"\b(\w++)(?:\[\w*\])?\s*[=!]?==?\s*(\w++)(?![(.-])"
    r"|(?:cmp|cpy|compare_digest)\(\s*(?:\w+(?:\.|->))*(\w++)\s*,\s*(\w++)\s*[,)]"
)
"""Two names, of which one is assigned to the other or compared with it."""
_HAS_CONSTANT = re.compile(r'["0-9]')
_DECLARED = re.compile(r"(\w+)\s*(?:\[[^\]]*\]\s*)*(?:[:=].*)?\Z", re.DOTALL)
_KNOWN_FORMS = [
    re.compile(form)
    for form in (
        r"(AKIA[0-9A-Z]{16})",
        r"(gh[pousr]_\w{36}|github_pat_\w{22,}|glpat-[\w-]{20,})",
        r"(sk_(?:live|test)_\w{16,}|sk-(?:proj-|ant-)?[A-Za-z0-9][\w-]{31,})",
        r"(xox[abprs]-[\w-]{20,})",
        r"(AIza[\w-]{35})",
        r"(eyJ[\w-]{8,999}\.eyJ[\w-]{8,}\.[\w-]+)",
        r"PRIVATE KEY-----([^-]{40,})",
        r"://[^\s:/@\"']{0,99}:(?![{%$<]\S{0,40}[}s>]@|\$\w+@|\d+[/\s])"
        r"([^\s\"']{1,999}|[^\"'\n/@]{1,999})@",
        r"Bearer ((?=[\w.~+/-]{0,99}\d)[\w.~+/=-]{8,})",
        r"Basic ((?=[\w+/]{0,99}[\d=])[\w+/=]{8,})",
        r"(?:mysql\w* [^\n]{0,99} -p|sshpass -p ?|--password )(?![{%$<-]|option)([^\s\"']{3,})",
        r"""(?:--pass(?:word|phrase)?|sshpass["'],\s*["']-p)["'],\s*["'](?![{%$<-])([^"'\n]{3,})""",
        r"""(?:curl\b[^\n]{0,199}?[ "']-u|--user)(?:[ =]|["'],\s*["'])[^\s:"']{0,99}:"""
        r"""(?![{%$<])([^\s"']{3,})""",
        r"IDENTIFIED BY \\?'([^'\\{%]+)",
    )
]
_SETTING = re.compile(
    r"""(?<![\w-])([\w-]{1,60}+)(?:=|: (?=\w[^\s"'\\]{0,99}\d)"""
    r"""|\\?["']\s*:\s*(?=\\?["'])|\s*=\s*(?=\\?["']))"""
    r"""(?:\\?'([^'\n]+?)\\?'|\\?"([^"\n]+?)\\?"|\{((?=[^}\n]{0,99}[;\s])[^}\n]{1,200}+)\}(?=;|$)"""
    r"""|(?![{%$?:<])([^;&"'\n=]+(?=;)|(?:(?!\\n)[^\s;&"'])+(?<![,.)])))"""
)
"""A name and its value inside a text, as in a connection string, a query, a header or JSON."""


@dataclass(frozen=True)
class Secret:
    spans: tuple[Span, ...]
    """Where it is written."""
    value: str
    """Its bytes, as Latin-1."""


def signatures(outlines: Iterable[Outline]) -> Signatures:
    """Of the functions and structures that take a secret by its position."""
    defined = (each for outline in outlines for each in outline.derived(_listed_definitions))
    return {**_OF_LIBRARIES, **{name: secret for name, secret in defined if secret}}


def _listed_definitions(outline: Outline) -> list[tuple[str, dict[int, str]]]:
    return list(_definitions(outline))


def _definitions(outline: Outline) -> Iterator[tuple[str, dict[int, str]]]:
    last_class = ""
    is_script = outline.language == "javascript"
    code = _ARROW.sub(r"function \1(\2)", outline.code) if is_script else outline.code
    for found in _DEFINITION.finditer(code):
        tag, members, alias, function, parameters, new_class = found.groups("")
        last_class, listed = new_class or last_class, members or parameters
        secret = {}
        if names.HINT.search(listed.lower()):
            items = (_DECLARED.search(each.strip()[-200:]) for each in re.split("[,;]", listed))
            declared = [item[1] for item in items if item and item[1] not in ("self", "cls")]
            secret = {n: name for n, name in enumerate(declared) if _takes_one(name)}
        if function:
            yield last_class if function == "__init__" else function, secret
        yield from ((f"{{{name}", secret) for name in (tag, alias) if name)


def secrets_in(outline: Outline, flagged: Collection[int], known: Signatures) -> list[Secret]:
    """`flagged` has the lines on which a detector has reported a secret."""
    found = list(_inside_text(outline))
    spelled_out: dict[str, list[Constant]] = defaultdict(list)
    known = {
        **known,
        **(_OF_JAVASCRIPT if outline.language == "javascript" else {}),
        **dict(outline.derived(_listed_definitions)),
    }  # the file's own come before namesakes
    takers = (name.lstrip(".{") for name, secret in known.items() if secret)
    callees = [name for name in takers if name in outline.code]
    parses = bool(_PARSER.search(outline.code))
    aliases = _aliases(outline)
    cues = [*callees, *aliases]
    for extent in outline.extents:
        if not _HAS_CONSTANT.search(outline.code, extent.start, extent.stop):
            continue
        text = outline.text[extent.start : extent.stop]
        is_flagged = bool(flagged) and any(n in flagged for n in outline.lines_of(extent))
        if not (is_flagged or names.HINT.search(text.lower()) or any(n in text for n in cues)):
            continue
        constants = [each for each in Statement(outline, extent, known).constants if each.spans]
        for constant in constants:
            if not constant.compared and len(constant.value) >= _FEWEST_BYTES:
                constant.owners += [aliases[each] for each in constant.owners if each in aliases]
        named = [_whole(each) for each in constants if _is_named(each, parses)]
        named += _arrays(constants, is_flagged)
        if is_flagged:
            inside = [each for each in found if each.spans[0].start in extent]
            named += map(_whole, _suspects(constants, is_explained=bool(named or inside)))
        found += named
        for constant in constants:
            for owner in constant.owners if _is_character(constant) else ():
                spelled_out[owner] += [constant] * (names.claim(owner) is Claim.CERTAIN)
    found += (_of_bytes(each) for each in spelled_out.values() if len(each) >= _FEWEST_BYTES)
    return found


def _aliases(outline: Outline) -> dict[str, str]:
    """For `expected` in `strcmp(password, expected)`, the name that says what it holds."""
    aliases = {}
    for line in outline.code.split("\n"):
        for related in _RELATED.findall(line) if names.HINT.search(line.lower()) else ():
            first, second = filter(None, related)
            for name, other in ((first, second), (second, first)):
                if _takes_one(name) and other.isidentifier() and other not in _NO_VARIABLE:
                    aliases[other] = name
    return aliases


def _takes_one(name: str) -> bool:
    return names.claim(name) is Claim.CERTAIN and not name.endswith("s")


def _whole(constant: Constant) -> Secret:
    return Secret(tuple(constant.spans), constant.value)


def _of_bytes(constants: list[Constant]) -> Secret:
    spans = tuple(span for each in constants for span in each.spans)
    return Secret(spans, "".join(_byte(each) for each in constants).rstrip("\0"))


def _byte(constant: Constant) -> str:
    """Empty unless it is one character, or a number that fits one."""
    if not constant.is_number:
        return constant.value if len(constant.value) == 1 else ""
    if len(constant.value) > len("0xff"):
        return ""
    number = int(constant.value, 16 if "x" in constant.value.lower() else 10)
    return chr(number) if number < 256 else ""


def _is_character(constant: Constant) -> bool:
    return not constant.is_number and _byte(constant) > " "


def _is_named(constant: Constant, parses: bool) -> bool:
    if constant.is_number:
        is_long = len(constant.value) >= _FEWEST_BYTES and constant.value.isdigit()
        return is_long and any(map(names.is_secret_number, constant.owners))
    return len(constant.value) > 1 and any(
        names.is_secret(owner, constant.value, parsed=parses and constant.compared)
        for owner in constant.owners
    )


def _arrays(constants: list[Constant], is_flagged: bool) -> Iterator[Secret]:
    """Such as `key[] = {0x2b, 0x7e, ...}` and `password[] = {'s', 'e', ...}`."""
    by_owner: dict[str, list[Constant]] = defaultdict(list)
    for constant in constants:
        if _byte(constant) and not constant.compared:
            by_owner[max(constant.owners, key=names.claim, default="")].append(constant)
    for owner, items in by_owner.items():
        is_table = owner.lower().endswith("s") or (
            names.claim(owner) is Claim.POSSIBLE and all(each.value.isdigit() for each in items)
        )
        if owner and len(items) >= _FEWEST_BYTES:
            if is_flagged or names.claim(owner) > is_table:
                yield _of_bytes(items)


def _suspects(constants: list[Constant], is_explained: bool) -> Iterator[Constant]:
    """The strings of a flagged statement that may be the secret, though no name says so."""
    for each in constants:
        if each.is_number or each.is_key or not each.value:
            continue
        if any(map(names.claim, each.owners)) and not is_explained:
            yield each
        elif not any(map(names.is_about_something_else, each.owners)):
            is_generated = re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])[^\s./]{12,}", each.value)
            if is_generated or (not is_explained and names.is_secret("secret", each.value)):
                yield each


def _inside_text(outline: Outline) -> Iterator[Secret]:
    places = [each.span(1) for form in _KNOWN_FORMS for each in form.finditer(outline.text)]
    for text in (*outline.literals, *outline.comments):
        if not names.HINT.search(text.text.lower()):
            continue
        for setting in _SETTING.finditer(outline.text, text.start, text.end):
            group = setting.lastindex or 0
            if names.is_secret(setting[1], setting[group]):
                places.append(setting.span(group))
    for start, end in places:
        span = Span(start, end, outline.text[start:end])
        for value in {unescaped(span.text), unescaped(unquote(span.text))}:
            yield Secret((span,), value)
