"""The contexts that are computed for a hole, against real parsers."""

import ast
import shlex
import warnings

import pytest
from flow import parsers
from flow.parsers import texts
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rave.flow.facts import Mark
from rave.flow.models.schema import Syntax
from rave.flow.values.contexts import HOLE, Page, context, fixes_host

QUOTES = {Mark.BARE: "", Mark.IN_SINGLE_QUOTES: "'", Mark.IN_DOUBLE_QUOTES: '"'}
URL_STARTS = texts([*"/\\?#:@.\t\na", "//", "https:", "https://", "site.example"], 5)


def quote_at(syntax, before):
    """None where quoting is said not to help."""
    return next((QUOTES[mark] for mark in context(syntax, before) if mark in QUOTES), None)


@settings(max_examples=300)
@given(URL_STARTS, texts())
@example("/\t", "/other.example")
def test_nothing_changes_a_host_that_is_fixed(before, text):
    if fixes_host(before):
        assert parsers.host(before + text) in (parsers.host(before), None)


@pytest.mark.parametrize("before", ["", "/", "//", "https://", "https://site.example", HOLE])
def test_a_host_that_is_still_open(before):
    assert not fixes_host(before)


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(["'a\"--',", "'it''s',", "-- it's\n", "/* ' */", '1 "a\'",', "'/*',"]))
)
def test_sql_quotes_are_those_of_sqlite(columns):
    start = "SELECT " + " ".join(columns)
    for opening in ("", "'", "'a''", "'--"):
        assert quote_at(Syntax.SQL, start + opening) == opening[:1]
        assert parsers.rows(f"{start}{opening}42{opening[:1]}") is not None
    for opening in ("-- ", "/* '"):
        assert quote_at(Syntax.SQL, start + opening) is None


def test_a_step_of_xpath_is_no_comment():
    assert quote_at(Syntax.SQL, "//parts/*[@name='") == "'"


@settings(max_examples=150)
@given(texts([*"'\"\\ a#", " $(echo a)", " `echo a`", "\\'"]))
@example("# it's\necho ")
@example("<<E\nit's\nE\necho ")
def test_shell_quotes_are_those_of_sh(words):
    before = "echo a " + words
    quote = quote_at(Syntax.SHELL, before)
    if quote is not None:
        hole = "<$x  ;>" if quote == "'" else "<  ;'>" if quote else shlex.quote("<$x  ;'\">")
        printed, made = parsers.shell(before + hole + quote)
        assert (hole if quote else "<$x  ;'\">") in printed and not made


@pytest.mark.parametrize("before", ["echo `echo ", "echo # ", "cat <<E\n", "echo \\", "echo $"])
def test_where_a_shell_does_not_honour_quotes(before):
    assert quote_at(Syntax.SHELL, before) is None


def test_quoting_starts_anew_in_a_substitution():
    before, text = 'echo "$( (echo a); echo ', "\"'; echo b"
    assert quote_at(Syntax.SHELL, before) == ""
    assert parsers.shell(f'{before}{shlex.quote(text)})"')[0] == f"a\n{text}\n"


@settings(max_examples=400)
@given(texts(["'", '"', "'''", "\\'", "\\\\", ",", "# '\n", "#", "f'", " "], 5))
@example("f'")
@example("'''a'b")
def test_quotes_in_code_are_those_of_python(start):
    quote = quote_at(Syntax.CODE, before := "[" + start)
    for end in {quote, quote * 3} if quote is not None else ():
        if parsers.code_shape(code := before + "{hole}" + end + "\n]"):
            with warnings.catch_warnings(action="ignore"):
                nodes = list(ast.walk(ast.parse(code)))
            assert any(getattr(node, "id", "") == "hole" for node in nodes) == (not quote)


MARKUP = st.lists(
    st.sampled_from(
        [
            *("<p>", "</p>", "it's ", '"', "1 < 2", "<!-- <a b=' -->", "<a b=c'd>", "<a b='>\"'>"),
            *("<script>'<a b=\"'</script>", "<script>// it's\n</script>", "<br/>", "<a b = 'c'>"),
        ]
    ),
    max_size=4,
).map("".join)
PLACES = [
    ("", "", Mark.IN_TEXT, None),
    ("<a title=\"it's ", '">', Mark.IN_DOUBLE_QUOTES, "title"),
    ("<a b=c title = '> onx=\"", "'>", Mark.IN_SINGLE_QUOTES, "title"),
    ('<a href="/a?b=', '">', Mark.IN_DOUBLE_QUOTES, "href"),
    ('<a href=" ', '">', Mark.AS_LINK, "href"),
    ("<iframe src='", "'>", Mark.AS_LINK, "src"),
    ("<img src='", "'>", Mark.IN_SINGLE_QUOTES, "src"),
    ("<a href=\"javascript:f('", "')\">", Mark.AS_CODE, "href"),
    ("<a ONCLICK=\"f('", "')\">", Mark.AS_CODE, "onclick"),
    ('<iframe srcdoc="', '">', Mark.AS_CODE, "srcdoc"),
    ("<a title=", ">", Mark.AS_CODE, "title"),
    ("<a href=/a/", ">", Mark.AS_CODE, "href"),
    ("<a ", ">", Mark.AS_CODE, "hole"),
    ("<script>// it's\nf(", ")</script>", Mark.AS_CODE, None),
    ("<script>f('it\\'s (", "')</script>", Mark.IN_SCRIPT_STRING, None),
]


@settings(max_examples=40)
@given(MARKUP)
def test_places_in_a_page_are_those_of_html_parser(start):
    for opening, end, mark, attribute in PLACES:
        assert mark in context(Syntax.HTML, start + opening)
        found = [
            each for _, listed in parsers.tags(f"{start}{opening}hole{end}") for each in listed
        ]
        holders = [name for name, value in found if "hole" in (value or name)]
        assert holders == ([attribute] if attribute else [])


def test_a_page_may_be_read_in_parts():
    page = Page()
    for part in ("<a ", "title=", '"', "x", '" href="'):
        page.read(part)
    assert page.context() is Mark.AS_LINK
