"""Programs that are built to explode: the analysis ends, and is not silent about what it missed.

Most of them would take years without the engine's limits, so ending at all is the test of those.
"""

import itertools
import textwrap

import pytest
from python_checks import analysis_of, cwes, library

from rave.python.analysis import analyse

HEAD = "import os, vendor\nfrom flask import Flask, request\napp = Flask(__name__)\n"
SINK = "os.system(x)"


def lines(template, count):
    return "".join(template.format(n=n, next=n + 1) + "\n" for n in range(count))


def nested(opening, depth, innermost):
    heads = (textwrap.indent(opening.format(n=n), " " * n) for n in range(depth))
    return "\n".join([*heads, textwrap.indent(innermost, " " * depth)]) + "\n"


def calls(body, depth, last):
    return lines(f"def _f{{n}}(x):\n    {body}", depth) + f"def _f{depth}(x):\n    {last}\n"


def diamonds(depth):
    level = (
        "class L{n}(C{n}):\n    def f(self, x): return super().f(x + 'l')\n"
        "class R{n}(C{n}):\n    def f(self, x): return super().f(x + 'r')\n"
        "class C{next}(L{n}, R{n}): pass"
    )
    return "class C0:\n    def f(self, x): return x\n" + lines(level, depth)


WIDE = "return " + " + ".join(f"_f{{next}}(x + '{n}')" for n in range(8))
RING = "def _f{n}(x):\n    return x if vendor.done() else " + " + ".join(
    f"_f{n}(x + '{{n}}')" for n in range(8)
)
# What stands at the top level, and what a view does with its input `x` to make another `x`.
PROGRAMS = {
    "deep calls": (calls("return _f{next}(x)", 400, "return x"), "x = _f0(x)"),
    "wide calls": (calls(WIDE, 25, "return x"), "x = _f0(x)"),
    "mutual recursion": (lines(RING, 8), "x = _f0(x)"),
    "closures": (
        "def twice(f):\n    return lambda x: f(f(x))\n",
        "f = lambda x: x + 'a'\n" + "f = twice(f)\n" * 40 + "x = f(x)",
    ),
    "decorators": (
        "def twice(f):\n    def g(x):\n        return f(x) + f(x)\n    return g\n"
        + "@twice\n" * 40
        + "def _f(x):\n    return x\n",
        "x = _f(x)",
    ),
    "nested for": ("", nested("for i{n} in range(10):", 18, "x = x + str(i0)")),
    "nested while": ("", nested("while vendor.more():", 18, "x = [x, x + 'a'][vendor.n]")),
    "nested finally": ("", nested("try: vendor.f()\nfinally:", 18, "x += 'a'")),
    "branches": ("", lines("x = x + 'a{n}' if vendor.f({n}) else 'b' + x", 200)),
    "doubled input": ("", "x = x + x\n" * 200),
    "doubled constant": ("", "s = 'ab'\n" + "s = f'{s}{s}'\n" * 200 + "x += s"),
    "replaced constant": ("", "s = 'aa'\n" + "s = s.replace('a', s)\n" * 50 + "x += s"),
    "doubled list": ("", "l = [x]\n" + "l = l + l\nl.extend(l)\n" * 100 + "x = l[-1]"),
    "shared lists": ("", "l = [x]\n" + "l = [l, l, {'a': l}]\n" * 100 + "x = str(l)"),
    "list in itself": ("", "l = [x]\nl.append(l)\nl.append({'a': l})\nx = str(l)"),
    "huge numbers": ("", "x += str(9 ** 9 ** 9 ** 9) + str(1 << 10 ** 15) + 'a' * 10 ** 15"),
    "huge widths": ("", "x += 'a'.ljust(10 ** 15) + '%999999999999d' % 1 + f'{1:999999999999}'"),
    "huge range": ("", "for i in range(10 ** 15):\n    x += 'a'"),
    "huge string": (f"TEXT = '{'a' * 500_000}'\n", "x = TEXT + x"),
    "huge list": ("", f"x = [{'1, ' * 10_000}x][-1]"),
    "huge dictionary": ("", "x = {" + lines("'k{n}': 'v',", 3000) + "'last': x}['last']"),
    "long sum": ("", "x = x" + " + 'a'" * 500),
    "long chain of methods": ("", "x = x" + ".strip()" * 1000),
    "long chain of elif": ("", "if vendor.a: pass\n" + lines("elif vendor.f({n}): x += 'a'", 500)),
    "deep brackets": ("", f"x = str({'[' * 150}x{']' * 150})"),
    "too deep for Python": ("", f"x = str({'[' * 5000}x{']' * 5000})"),
    "deep blocks": ("", nested("if vendor.f({n}):", 90, "x += 'a'")),
    "class diamonds": (diamonds(40), "x = C40().f(x)"),
    "deep inheritance": (
        "class C0:\n    def f(self, x): return x\n" + lines("class C{next}(C{n}): pass", 500),
        "x = C500().f(x)",
    ),
}
# Here the sink itself lies beyond the explosion.
BURIED = {
    "deep calls": (calls("_f{next}(x)", 400, SINK), "_f0(x)"),
    "wide calls": (calls(WIDE, 25, SINK), "_f0(x)"),
    "last of many calls": (
        lines("def _f{n}(x):\n    return x + '{n}'", 2000) + f"def _last(x):\n    {SINK}\n",
        lines("_f{n}(x)", 2000) + "_last(x)",
    ),
    "nested loops": ("", nested("for i{n} in range(10):", 18, SINK)),
    "long way round a loop": (
        "",
        lines("v{n} = ''", 40)
        + "v40 = x\nwhile vendor.more():\n    os.system(v0)\n"
        + lines("    v{n} = v{next}", 40),
    ),
    "class diamonds": (diamonds(40).replace("return x\n", f"{SINK}\n"), "C40().f(x)"),
    "deep inheritance": (
        PROGRAMS["deep inheritance"][0].replace("return x", SINK),
        "C500().f(x)",
    ),
    "many candidates": (
        "class Jobs:\n"
        + lines("    def job{n}(self, x): return x", 200)
        + f"    def last(self, x): {SINK}\n",
        "getattr(Jobs(), request.args['job'])(x)",
    ),
    "large table": (
        lines("def _f{n}(x): return x", 200)
        + f"def _f200(x): {SINK}\nTABLE = {{\n"
        + lines("'{n}': _f{n},", 201)
        + "}\n",
        "TABLE[request.args['job']](x)",
    ),
}


def application(top, body):
    body = textwrap.indent(f"x = request.args['x']\n{body}", "    ")
    return f"{HEAD}{top}@app.get('/')\ndef view():\n{body}\n"


def assert_found_or_said(files):
    """The flaw of a sound file beside them must not suffer either."""
    files = {f"/project/{name}": text for name, text in files.items()}
    analysis = analyse({**files, "/project/other.py": application("", "eval(x)")}, library())
    found = {(each.cwe, each.path == "/project/other.py") for each in analysis.findings}
    assert (94, True) in found
    assert (78, False) in found or files.keys() & {*analysis.problems, *analysis.unchecked}
    assert not any("could not analyse it (" in each for each in analysis.problems.values())


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_flaw_after_an_explosion(name):
    top, body = PROGRAMS[name]
    assert_found_or_said({"app.py": application(top, f"{body}\n{SINK}")})


@pytest.mark.parametrize("name", BURIED)
def test_a_flaw_within_an_explosion(name):
    assert_found_or_said({"app.py": application(*BURIED[name])})


def test_a_long_ring_of_imports():
    module = "import m{}\ndef f(x):\n    return m{}.f(x)\n"
    files = {f"m{n}.py": module.format(n + 1, n + 1) for n in range(150)}
    files["m150.py"] = f"import os, m0\ndef f(x):\n    {SINK}\n"
    assert_found_or_said({**files, "app.py": application("import m0\n", "m0.f(x)")})


def test_a_limit_names_the_route_that_met_it_and_spares_the_next():
    after = "@app.get('/next')\ndef after():\n    eval(request.args['x'])\n"
    code = application(*BURIED["deep calls"]) + after
    analysis = analyse({"/project/app.py": code}, library())
    [note] = analysis.unchecked["/project/app.py"]
    assert note == "calls from view beyond 100 calls"
    assert (94, "input") in [(each.cwe, each.need) for each in analysis.findings]


def test_a_comprehension_with_many_clauses_ends():
    clauses = " ".join(f"for i{n} in (1, 2, 3, 4)" for n in range(30))
    assert cwes(f"import os\nx = input()\nos.system([x {clauses}][0])") == [78]


def test_a_loop_that_is_cut_off_clears_no_sink():
    names = [f"v{n}" for n in range(13)]
    shifts = "; ".join(f"{a} = {b}" for a, b in itertools.pairwise(names))
    code = f"import os\n{' = '.join(names)} = ''\nv12 = input()\n"
    code += f"while vendor.more():\n    os.system(v0)\n    {shifts}\n"
    assert [finding.cwe for finding in analysis_of(code).findings] == [78]


def test_a_table_with_too_many_functions_is_said_to_be_cut():
    code = "".join(f"def f{n}(v):\n    pass\n" for n in range(60))
    code += f"TABLE = {{{', '.join(f'{n}: f{n}' for n in range(60))}}}\nTABLE[input()](input())"
    assert "all but 48 functions" in analysis_of(code).unchecked["/project/app.py"][0]


def test_many_additions_to_one_text_leave_its_flow_certain():
    assert cwes("import os\nx = input()\n" + "x = x + 'a'\n" * 20 + "os.system(x)") == [78]


def test_a_computed_key_chooses_only_entries_that_start_like_it():
    code = (
        "def _do_a(x):\n    pass\ndef _other(x):\n    eval(x)\nglobals()['{}' + input()](input())"
    )
    reached = [analysis_of(code.format(start)).sinks["/project/app.py"] for start in ("_do_", "_")]
    assert [each["reached"] for each in reached] == [0, 1]
