"""Parsing JavaScript and TypeScript, finding it in pages, and telling it from what tools make."""

import random
import re
import time
from contextlib import suppress

import pytest

from rave.check.page_outline import PageOutline
from rave.check.script_outline import ScriptOutline
from rave.source.javascript import kinds, pages, resolution, syntax

VALID = {
    "a.js": "#!/bin/node\nconst é = `a${b?.[0] ?? /[/'`]/g}😀`; // it's\nclass A { #b }\n",
    "a.mjs": 'import a from "./a.json" with { type: "json" };\nexport * as b from "b";\nawait a;\n',
    "a.jsx": "export const A = () => <a href='?a=1&b=2'>R&D {/* c */}\n<b {...c} /></a>;\n",
    "a.ts": 'export type * from "a";\n@b() class C<in out T> { accessor d = <T>e satisfies F }\n',
    "a.tsx": 'const a = sql<{ b: number }[]>`c`;\nlet d: import("e").F<G>[] = <H<I> j="k" />;\n',
}
PAGE = """<!-- <script>old()</script> -->
<script type="application/json">{"a": 1}</script><p title="é">text</p>
<SCRIPT data-a=">">one({{ a|tojson }});{% if b %}
two(<%= c %>);{% endif %}</script>
"""


@pytest.mark.parametrize("name", VALID)
def test_valid_code_is_parsed_with_the_offsets_of_its_text(name):
    root = syntax.parse(VALID[name], name)
    assert not root.has_error and root.end_byte == len(VALID[name])


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.js", "let a = 1;\nlet b = (;\n", 2),
        ("a.js", "// é😀\n\nf(a b);\ng(c d);\n", 3),
        ("a.js", "<<<<<<< HEAD\na();\n=======\n", 1),
        ("a.ts", "a();\nconst b = <p>c</p>;\n", 2),
        ("a.tsx", "a();\nlet b: = 1;\n", 2),
        ("a.js", "a();\nb('c\n", 2),
    ],
)
def test_a_syntax_error_is_named_with_its_line(name, text, line):
    with pytest.raises(syntax.ParseError, match=rf"line {line}: .+ is (unexpected|missing)"):
        syntax.parse(text, name)


def test_an_error_quotes_no_string():
    for text in ('let password "hunter2";', "let password = 'hunter2\n", "let a = `hunter2"):
        with pytest.raises(syntax.ParseError) as raised:
            syntax.parse(text, "a.js")
        assert "hunter" not in str(raised.value)


def mutated(text, generator):
    pieces = [
        *"`'\"{}()<>/\\\n\0é😀\ufeff\u2028",
        "${",
        "/*",
        "*/",
        "=>",
        "</script>",
        "{{",
        "<!--",
    ]
    for _ in range(generator.randint(1, 4)):
        at = generator.randrange(len(text) + 1)
        text = text[:at] + generator.choice(["", *pieces]) + text[at + generator.randrange(6) :]
    return text


def test_damaged_code_is_parsed_or_refused_and_always_has_an_outline():
    generator, refused = random.Random(23), 0
    for name, valid in list(VALID.items()) * 80:
        text = mutated(valid, generator)
        try:
            assert not syntax.parse(text, name).has_error
        except syntax.ParseError as error:
            refused += 1
            line = int(re.match(r"syntax error on line (\d+): ", str(error))[1])
            assert 1 <= line <= text.count("\n") + 1
        outline = ScriptOutline(text, "javascript")
        assert len(outline.code) == len(text), text
        assert outline.without_comments.count("\n") == text.count("\n")
        assert all(1 in outline.statement(1) and each.lines for each in outline.functions)
        assert all(outline.top_level)
    assert 100 < refused < 400


def test_a_damaged_page_keeps_its_lines_and_columns():
    generator = random.Random(23)
    for suffix in (".html", ".vue") * 100:
        text = mutated(PAGE + '<p v-html="a"></p>{@html b}\n', generator)
        code = pages.code_of(text, suffix)
        assert list(map(len, code.split("\n"))) == list(map(len, text.split("\n"))), text
        outline = PageOutline(text, suffix)
        assert 3 in outline.statement(3) and all(each.text for each in outline.comments)


def test_only_a_pages_code_is_kept():
    assert pages.code_of(PAGE, "a.html").split() == [";one(00000000000000);", "two(00000000);"]
    assert not pages.has_script('<script src="a.js"></script><!-- <script>a()</script> -->')


def outlined(text):
    with suppress(syntax.ParseError):
        syntax.parse(text, "a.ts")
    return ScriptOutline(text, "javascript").functions


@pytest.mark.parametrize(
    ("read", "start", "repeated", "end"),
    [
        (outlined, "a = ", "b =>\n", "1"),
        (outlined, "a = ", "[\n", ""),
        (outlined, "", "f(a b);", ""),
        (pages.has_script, "", "<script '\n", ""),
        (pages.without_tags, "", "{{ {% <% {#\n", ""),
        (resolution.specifiers, "from", "     ", ""),
        (lambda text: PageOutline(text, ".vue").statement(1), "", "<a  ", ""),
    ],
)
def test_nesting_and_what_is_never_closed_take_no_quadratic_time(read, start, repeated, end):
    before = time.process_time()
    read(start + repeated * 10_000 + end)
    assert time.process_time() - before < 4


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("/dist/app/src/a.js", "a();\n" * 10_000, ""),
        ("/dist/app/build/a.js", "/** Builds v1.2.3. */\na();\n", ""),
        ("/dist/app/a.ts", "a();" * 1000, ""),
        ("/dist/app/admin.js", "a();" * 100, ""),
        ("/dist/app/a.js", "a();" * 1000, "minified"),
        ("/dist/app/a.min.mjs", "", "minified"),
        ("/dist/app/dist/a.js", "", "built bundle"),
        ("/dist/app/a.js", "a();\n//# sourceMappingURL=a.js.map\n", "built bundle"),
        ("/dist/app/a.js", "__webpack_require__(1);\n", "built bundle"),
        ("/dist/app/a.js", "/*! jQuery v3.7.1 */\n" + "a();\n" * 10_000, "built bundle"),
        ("/dist/app/a.d.mts", "", "type declarations"),
        ("/dist/app/de.ts", '<?xml version="1.0"?>\n<TS/>', "Qt translation"),
    ],
    ids=lambda each: each[-20:],
)
def test_what_a_tool_has_made_is_told_from_source(path, text, kind):
    assert kinds.kind_of_product(path, text, "/dist/app") == kind


@pytest.mark.parametrize("indent", ["", "  "])
def test_a_list_can_start_the_statement_after_an_arrow_function(indent):
    root = syntax.parse(f"const f = () => {{\n}}\n\n{indent}[...a, ...b].forEach(f)\n", "a.js")
    assert [each.start_point.row for each in root.named_children][-1] == 3
