"""Syntax that is newer than the interpreter, notebooks, and code of any shape."""

import ast
import json
import re
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_checks import analysis_of, cwes

from rave.api import check
from rave.flow.values import regex
from rave.source.python import newer_syntax, syntax

NEWER = [
    'os.system(f"{request.args["a"]}")',
    "os.system(f'{f'{f'{request.args['a']!r:>{9}}'}'}' 'a{b}')",
    'os.system(f"{\n    request.args["a"]  # why\n=} \\N{BULLET} {"\\n".join([])}")',
    'os.system(rf"\\{request.args["a"]}")',
    'os.system(t"{request.args["a"]}")',
    "type Pair[T: (int, str) = int] = tuple[T, T]; os.system(input())",
    "def f[\n    T, *Ts, **P\n](a: T):\n    os.system(input())",
    "class A[T](list[T]):\n    type = 1\n    os.system(input())",
    "try:\n    pass\nexcept OSError, KeyError:\n    os.system(input())",
]


@pytest.mark.parametrize("code", NEWER)
def test_newer_syntax_is_analysed_on_its_own_lines(code):
    older = newer_syntax.rewrite(code)
    ast.parse(older, feature_version=(3, 11))
    assert older.count("\n") == code.count("\n")
    findings = analysis_of(f"import os\n{code}\neval(input())").findings
    assert sorted((each.cwe, each.line) for each in findings)[1:] == [(94, code.count("\n") + 3)]
    assert min(each.cwe for each in findings) == 78


def test_a_real_error_is_named_by_its_own_line():
    with pytest.raises(syntax.ParseError, match="line 3"):
        syntax.parse("type A = int\n\ndef f(:\n")


def test_a_notebook(tmp_path):
    cells = [
        {"cell_type": "markdown", "source": ["os.system("]},
        {"cell_type": "code", "source": ["%pip install x\n", "import os\n", "name = input()"]},
        {"cell_type": "code", "source": "%%bash\nls $(pwd)"},
        {"cell_type": "code", "source": ["if name:\n", "    !ls\n", "os.system(name)"]},
    ]
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells}))
    (tmp_path / "b.ipynb").write_text("[]")
    report = check([tmp_path])
    [finding] = report.findings
    assert dict(finding.excerpt)[finding.line] == "os.system(name)"
    assert [each.problem for each in report.programs] == ["", "it is not a notebook of format 4"]


PIECES = [*"{}()[]:!,=\n\\#'\" ", '"""', "f", "rf", "t", "x", "type ", "def ", "except ", "1"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_parsed_with_its_lines_or_refused(text):
    try:
        _, older = syntax.parse(text)
    except syntax.ParseError as error:
        assert "syntax error" in str(error)
    else:
        assert older.count("\n") == text.count("\n")


@given(st.text(string.printable + "é{}", max_size=12), st.text("ab{}'\"\\", max_size=6))
def test_a_rewritten_f_string_has_the_same_text_around_its_field(before, after):
    doubled = repr(before.replace("{", "{{").replace("}", "}}"))
    call = ast.parse(newer_syntax.rewrite(f"f{doubled} f'{{x}}' {after!r}"), mode="eval").body
    assert call.func.value.value.format("X") == f"{before}X{after}"


def _shaped(templates, inner):
    return st.builds(str.format, st.sampled_from(templates), inner, inner)


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "x", "0", "-1", "2.5", "''", "'%s {}'", "b'a'", "None", "[]", "{}"]),
    lambda inner: _shaped(
        [
            *(
                f"(({{}}) {op} ({{}}))"
                for op in ["+", "*", "%", "/", "**", "<<", "|", "<", "==", "in", "and", "or"]
            ),
            *(
                f"({{}}).{name}({{}})"
                for name in ["get", "pop", "join", "format", "update", "split", "insert"]
            ),
            *(
                f"{name}({{}}, {{}})"
                for name in ["range", "zip", "dict", "getattr", "map", "isinstance", "f", "C"]
            ),
            *("({})[{}]", "({})[{}:]", "[{}, *({})]", "{{{}: {}}}", "f(*({}), **({}))"),
            *("[{} for a in ({})]", "(lambda a: {})({})", "({} if a else {})"),
        ],
        inner,
    ),
    max_leaves=6,
)
STATEMENTS = _shaped(
    [
        *("a = {}; b = {}", "a, *b = {}, {}", "b += {} or {}", "a[{}] = {}", "({}).p = {}"),
        *("if {}: b = {}", "for a, b in {}: a = {}", "while a and {}: a = {}", "del ({})[{}]"),
        *("try: a = {}\nexcept E as b: a = {}", "with ({}) as a: b = {}"),
        "match {}:\n case [a, *b] | {{'k': a, **b}}: b = {}",
    ],
    EXPRESSIONS,
)


@given(st.lists(STATEMENTS, max_size=8))
def test_no_code_stops_the_analysis_or_hides_a_flow_after_it(statements):
    head = "def f(a=0, *b, **c): return a\nclass C: pass\nx = input()\nkept = input()\n"
    assert cwes(head + "\n".join([*statements, "eval(kept)"])) == [94]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        *((each, True) for each in (r"(a+)+$", r"^(\w+\s?)*$", r"(a|aa)+$", r"(.*,)*x")),
        *((each, True) for each in (r"^([a-z0-9]+[._-]?)+@", r"(\d+|\w+)*!", r"(x+x+)+y")),
        *((each, False) for each in (r"^[\w.]+@[\w.]+$", r"(\w+\.)+\w+", r"(a|b)*", r"(ab+)+")),
        *((each, False) for each in (r"^(\d{1,3}\.){3}\d+$", r"^\w+(-\w+)*$", r"(a++)+", "(")),
    ],
)
def test_backtracking(pattern, expected):
    assert regex.backtracks(pattern) is expected


@given(
    st.lists(st.sampled_from([r"\w", "[^a]", "[.-9]", "a+", "(/|b)", r"\S?", "."]), max_size=3),
    st.text("ab/.; ", max_size=3),
)
def test_an_excluded_character_never_matches(parts, text):
    excluded = regex.excluded(pattern := "".join(parts), from_start=True, to_end=True)
    assert excluded.isdisjoint(text) or not re.fullmatch(pattern, text)
