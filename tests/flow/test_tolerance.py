"""Each `safe_with` of the weaknesses: text with those facts leaves a real parser's view alone."""

import ast
import http.client
import io
import json
import os
import re
import shlex
import string
from urllib.parse import urlsplit

import jinja2
import nh3
import pytest
from flow import parsers
from flow.parsers import PIECES, SITE, code_shape, host, page_shape, rows, texts
from hypothesis import given, settings
from ldap3.operation.search import parse_filter
from lxml import etree
from psycopg import sql

from rave.flow import facts
from rave.flow.facts import Harmless, Lacks, Mark
from rave.flow.values.contexts import context
from rave.python import models

WEAKNESSES = models.built_in()["weaknesses"].weaknesses
FAMILIES = {" ": " \t\r\n\u2028", "\n": "\r\n"}
"""The engine keeps one fact for all blanks, and one for both line breaks."""
MAKERS = {
    Mark.SHELL_WORD: shlex.quote,
    Mark.SQL_LITERAL: lambda text: sql.Literal(text.replace("\\", "")).as_string(),
    Mark.CODE_LITERAL: repr,
    Mark.SCRIPT_LITERAL: lambda text: str(jinja2.utils.htmlsafe_json_dumps(text)),
    Mark.ROOTED: lambda text: "/" + text.lstrip("/"),
    Mark.RELATIVE: lambda text: text.lstrip("/"),
    Mark.NOT_OPTION: lambda text: text.lstrip("-"),
    Mark.RESOLVED: os.path.abspath,
    Mark.JOINED: lambda text: os.path.join("folder", text),
    Harmless("clean markup"): nh3.clean,
}
NOT_ABOUT_TEXT = {
    *(Mark.ALTERED, Mark.INDIRECT, Mark.NOT_SUBMITTED, Mark.DERIVED, Mark.MEDIA_TYPE),
    Mark.IN_BROWSER,
    *(Harmless("size"), Harmless("path")),
}
"""They say where a value has been, or repeat a sanitiser's claim, which has its own test."""
UNTESTED = {
    "sql-injection: in ', escaped quotes": "Only a MySQL server reads backslashes so.",
    'sql-injection: in ", escaped quotes': "Only a MySQL server reads backslashes so.",
    "nosql-injection": "It needs a MongoDB server.",
    "query-script-injection": "It needs a MongoDB server.",
    "mass-assignment": "A prefix is taken to keep a name apart from a record's own fields.",
    "reflected-origin": "The fact comes from a comparison with a list.",
    "script-link: host": "test_contexts.py has it.",
}
KNOWN_GAPS = {
    "code-injection: no _, no ', no \", no [": "eval(chr(49))",
    "open-redirect: rooted, not //": "/\t/other.example",
    "open-redirect: rooted, no //": "/\\other.example",
    "path-traversal: no /": "..",
    "path-probe: no /": "..",
    "name-from-caller: no /": "..",
    "open-redirect: no /, no :, no ., no \\": "other#",
    "request-forgery: no /, no :, no ., no \\": "other#",
    "xpath-injection: bare, no ', no \", no [, no /, no  , no (, no |, no *": "1or1",
}
"""Texts that get through. No fact tells these from the sound checks that look the same."""


def keeps_statement(before, text, after):
    found = rows(before + text + after)
    is_refused = found is None and Mark.BARE in context(WEAKNESSES[0].syntax, before)
    return is_refused or [row[-1] for row in found or ()] == ["end"]


def keeps_command(before, text, after):
    script = f"{before}{text}{after}; echo end"
    printed, made = parsers.shell(parsers.for_shell(script))
    if not before.endswith(" "):
        return printed == f"[{parsers.for_shell(text)}]end\n"
    # Outside quotes it may be several arguments, or no command at all, but never a second one.
    return not made and re.fullmatch(r"(?s)(\[.*\](end\n)?)?", printed)


def runs_nothing(before, text, after):
    return not {ast.Call, ast.Attribute} & set(code_shape(before + text + after) or ())


def keeps_page(before, text, after):
    shape = [each for each in page_shape(before + text + after) if each != ("b", [])]
    return shape == page_shape(f"{before}x{after}")


def keeps_attribute(before, text, after):
    escaped = text.replace("<", "").replace(">", "")
    return keeps_page(before, escaped, after)


def keeps_filter(before, text, after):
    node = parse_filter(before + text + after, None, False, False, None, False).elements[0]
    return len(node.elements) == 2


def keeps_xpath(before, text, after):
    tree = etree.fromstring("<r><p n='7'/><p n='8'/></r>")
    try:
        return len(tree.xpath(before + text + after)) < 2
    except etree.XPathError:
        return before.endswith("=")


def keeps_host(before, text, after):
    # A single label may be put before a domain.
    reached = host(before + text + after)
    return reached is None or reached.endswith(SITE) or not text


def keeps_folder(before, text, after):
    return parsers.is_within("/srv/files", os.path.join("/srv/files", before + text + after))


def is_one_header(before, text, after):
    return len(http.client.parse_headers(io.BytesIO(f"{before}{text}{after}".encode()))) == 1


def has_no_power(before, text, after):
    if before and before in text:
        return True  # this is left to code-injection
    return ast.Pow not in (code_shape(before + text + after) or ())


def has_no_long_repeat(_, text, __):
    try:
        parsed = re._parser.parse(text)
    except re.error:
        return True
    return all(value[1] <= 1 for kind, value in parsed if "REPEAT" in str(kind))


def has_no_script_scheme(before, text, _):
    return host(before + text) is None or urlsplit(before + text).scheme != "javascript"


def is_constant_template(_, text, __):
    return {kind for _, kind, _ in jinja2.Environment().lex(text)} <= {"data"}


def has_no_field(_, text, __):
    return all(field is None for _, field, _, _ in string.Formatter().parse(text))


ALONE = ["§"]
URLS = ["§", "/§", "/a/§", f"https://{SITE}/§", f"https://§.{SITE}/"]
AFTER_HOST = (keeps_host, [f"https://{SITE}§"])
PATHS = (keeps_folder, ["§", "sub/§", "/srv/files/§.txt"])
ONE_LINE = (lambda _, text, __: len(io.StringIO(text, None).readlines()) <= 1, ALONE)
ORACLES = {
    "sql": (
        keeps_statement,
        [
            "SELECT '§', 'end'",
            "SELECT 1 AS \"§\", 'end'",
            "SELECT 1 AS `§`, 'end'",
            "SELECT §, 'end'",
        ],
    ),
    "command": (keeps_command, ["printf [%s] §", "printf [%s] '§'", 'printf [%s] "§"']),
    "option": (lambda before, text, _: not (before + text).startswith("-"), ["§", "a§"]),
    "code-injection": (runs_nothing, ["§", "[§]", "['§', ',f()]#']", '["§", ",f()]#"]']),
    "unbounded-arithmetic": (has_no_power, ["§", "'§'", '"§"']),
    "ldap": (keeps_filter, ["(&(cn=a§a)(o=b))"]),
    "xpath": (keeps_xpath, ["//p[@n='§']", '//p[@n="§"]', "//p[1=§ and @n=7]"]),
    "template": (is_constant_template, ALONE),
    "format": (has_no_field, ALONE),
    "header": (is_one_header, ["A: §b: c\r\n\r\n"]),
    "log": ONE_LINE,
    "lines": ONE_LINE,
    "regex": (has_no_long_repeat, ALONE),
    "html": (
        keeps_page,
        ["<p>§<hr>", '<a title="§"><hr>', "<a title='§'><hr>", "<script>f(§)</script><hr>"],
    ),
    "script": (keeps_attribute, ["<script>f(§)</script><hr>"]),
    "link": (has_no_script_scheme, ["§", "/§"]),
    "type": (lambda before, text, _: (before + text).startswith("image/"), ["image/§"]),
    "path": PATHS,
    "probe": PATHS,
    "prefix": (lambda _, text, __: os.path.dirname(os.path.join("/srv", text)) == "/srv", ALONE),
    "redirect": (keeps_host, URLS),
    "url": (keeps_host, URLS),
}
OF_CONTEXT = {
    *(Mark.PREFIXED, Mark.BARE, Mark.HOST, Mark.AFTER_NAME, Mark.IN_TEXT, Mark.IN_SCRIPT),
    *(Mark.IN_SINGLE_QUOTES, Mark.IN_DOUBLE_QUOTES, Mark.IN_BACKTICKS),
}
CLAIMS = {
    f"{weakness.id}: {', '.join(words)}": (weakness, facts.parse(words))
    for weakness in WEAKNESSES
    for words in weakness.safe_with
}
TESTED = [
    name
    for name, (weakness, known) in CLAIMS.items()
    if not ({name, weakness.id} & UNTESTED.keys() or known & NOT_ABOUT_TEXT)
]


def having(known, text):
    for absent in sorted(fact.text for fact in known if isinstance(fact, Lacks)) * 3:
        for each in FAMILIES.get(absent, [absent]):
            text = text.replace(each, "")
    for fact in known - OF_CONTEXT - {Mark.ONE_SLASH}:
        text = text if isinstance(fact, Lacks) else MAKERS[fact](text)
    return text


def places(weakness, known):
    """The oracle, and those of its texts in which the engine would accept the claim."""
    oracle, shapes = ORACLES.get(weakness.id) or ORACLES[weakness.kind]
    if Mark.AFTER_NAME in known:
        oracle, shapes = AFTER_HOST
    parts = [shape.split("§") for shape in shapes]
    fitting = [each for each in parts if known & OF_CONTEXT <= context(weakness.syntax, each[0])]
    is_unplaced_code = weakness.kind == "code" and not known & OF_CONTEXT
    if is_unplaced_code or Mark.ROOTED in known or Mark.SCRIPT_LITERAL in known:
        fitting = fitting[:1]  # the facts are about a whole value
    assert fitting
    return oracle, fitting


def holds(name, text):
    weakness, known = CLAIMS[name]
    oracle, fitting = places(weakness, known)
    return all(oracle(before, having(known, text), after) for before, after in fitting)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [name for name in TESTED if name not in KNOWN_GAPS])
def test_a_tolerated_text_changes_no_structure(name):
    for piece in PIECES:
        assert holds(name, piece) and holds(name, f"1{piece}echo 1"), json.dumps(piece)

    @settings(max_examples=40)
    @given(texts())
    def for_any(text):
        assert holds(name, text)

    for_any()


@pytest.mark.parametrize(("name", "text"), KNOWN_GAPS.items())
def test_a_known_gap_is_still_there(name, text):
    assert not holds(name, text)


def test_each_excuse_is_for_a_claim():
    assert UNTESTED.keys() <= CLAIMS.keys() | {each.id for each in WEAKNESSES}
