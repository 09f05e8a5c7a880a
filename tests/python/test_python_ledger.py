"""Every sink is accounted for, and one that stays open is reported with where its data is from."""

import textwrap

import pytest
from python_checks import analysis_in, analysis_of, write

from rave.api import Need, check
from rave.report import text

HEAD = """\
import html, os, pickle, shlex, sqlite3, subprocess, tarfile
import jinja2, requests, vendor
from flask import Flask, redirect, request
from markupsafe import Markup
app = Flask(__name__)
"""
VIEW = HEAD + "@app.post('/')\ndef view():\n"
DANGEROUS = {
    "code": ("eval(x)", 94),
    "shell": ("subprocess.run('ls ' + x, shell=True)", 78),
    "deserialisation": ("pickle.loads(x)", 502),
    "sql": ("sqlite3.connect('a').execute(f\"SELECT a FROM t WHERE b = '{x}'\")", 89),
    "template": ("jinja2.Template('Dear ' + x).render()", 1336),
    "archive": ("tarfile.open(x).extractall('out')", 22),
    "markup": ("Markup('<b>' + x + '</b>')", 79),
}


def in_view(*lines):
    return VIEW + textwrap.indent("\n".join(lines), "    ")


def line_of(code, part):
    return textwrap.dedent(code).partition(part)[0].count("\n") + 1


def states(analysis):
    return {state: n for state, n in analysis.sinks["/project/app.py"].items() if n}


def needs(analysis):
    return [(each.cwe, each.need) for each in analysis.findings]


@pytest.mark.parametrize(
    ("value", "state", "expected"),
    [
        ("request.args['x']", "reached", [(78, Need.INPUT)]),
        ("html.escape(request.args['x'])", "reached", [(78, Need.INPUT)]),
        ("'a' if vendor.flag else request.args['x']", "reached", [(78, Need.INPUT)]),
        ("vendor.setting() + request.args['x']", "reached", [(78, Need.INPUT)]),
        ("'a'", "cleared", []),
        ("shlex.quote(request.args['x'])", "cleared", []),
        ("str(int(request.args['x']))", "cleared", []),
        ("{'a': 'b'}[request.args['x']]", "cleared", []),
        ("shlex.quote(vendor.setting())", "cleared", []),
        ("vendor.setting()", "open", [(78, Need.UNKNOWN_ORIGIN)]),
        ("vendor.Store().read()", "open", [(78, Need.UNKNOWN_ORIGIN)]),
    ],
)
def test_a_sink_ends_in_one_state(value, state, expected):
    analysis = analysis_of(in_view(f"x = {value}", "os.system('echo ' + x)"))
    assert (states(analysis), needs(analysis)) == ({state: 1}, expected)


def test_a_sink_counts_once_and_by_its_worst_call():
    helper = "def _run(x):\n    os.system('echo ' + x)\n"
    calls = ["_run('a')", "_run(vendor.setting())", "_run(request.args['x'])"]
    for count, state in enumerate(["cleared", "open", "reached"], 1):
        for order in (calls[:count], calls[:count][::-1]):
            assert states(analysis_of(f"{in_view(*order)}\n{helper}")) == {state: 1}


@pytest.mark.parametrize("sink", ["requests.get(x, timeout=1)", "os.remove(x)"])
def test_an_open_sink_of_a_milder_kind_is_counted_but_not_reported(sink):
    analysis = analysis_of(in_view("x = vendor.setting()", sink))
    assert (states(analysis), needs(analysis)) == ({"open": 1}, [])


def test_the_report_counts_the_sinks_of_each_file_and_of_all(tmp_path):
    files = {
        "app.py": in_view("os.system(request.args['x'])", "os.system('date')", "os.system('id')"),
        "job.py": "import os, vendor\nos.system('echo ' + vendor.setting())\nos.system('date')\n",
    }
    write(tmp_path, files)
    report = check([tmp_path])
    assert [dict(program.sinks) for program in report.programs] == [
        {"reached": 1, "cleared": 2, "open": 0},
        {"reached": 0, "cleared": 1, "open": 1},
    ]
    assert report.sinks == {"reached": 1, "cleared": 3, "open": 1}
    assert needs(report) == [(78, Need.INPUT), (78, Need.UNKNOWN_ORIGIN)]
    assert "1 reached by input, 3 cleared by evidence and 1 open" in text.ledger(report)
    assert any("rashes" in each and "types" in each for each in report.unchecked)


@pytest.mark.parametrize("kind", [each for each in DANGEROUS if each != "archive"])
def test_an_open_sink_is_reported_with_its_origin(kind):
    sink, cwe = DANGEROUS[kind]
    code = in_view("x = vendor.setting()", "vendor.pause()", sink)
    analysis = analysis_of(code)
    [finding] = analysis.findings
    assert (finding.cwe, finding.need, finding.remote) == (cwe, Need.UNKNOWN_ORIGIN, False)
    assert finding.line == finding.flow[-1].line == line_of(code, sink)
    assert finding.flow[0].line == line_of(code, "vendor.setting")
    assert "setting" in finding.flow[0].note
    assert "open" in states(analysis) and "reached" not in states(analysis)


def test_an_archive_of_unknown_origin_is_traced_to_where_it_is_opened():
    code = in_view("archive = tarfile.open('a.tar')", "archive.extractall('out')")
    [finding] = analysis_of(code).findings
    assert (finding.cwe, finding.need) == (22, Need.UNKNOWN_ORIGIN)
    assert finding.line == line_of(code, "extractall")
    assert finding.flow[0].line == line_of(code, "tarfile.open")


@pytest.mark.parametrize(("sink", "cwe"), DANGEROUS.values(), ids=DANGEROUS)
def test_a_public_function_needs_a_hostile_caller(sink, cwe):
    code = f"{HEAD}def convert(x):\n    {sink}\n"
    [finding] = analysis_of(code).findings
    assert (finding.cwe, finding.entry_point, finding.remote) == (cwe, "convert", False)
    assert finding.need != Need.INPUT
    assert finding.flow[0].line == line_of(code, "def convert")


def test_the_report_says_which_function_a_hostile_caller_has_to_call(tmp_path):
    code = """
        import os
        def _run(text):
            os.system("ls " + text)
        def listing(folder):
            _run(folder)
        def _private(folder):
            os.system("du " + folder)
        def usage():
            _private("/srv")
    """
    write(tmp_path, {"files/__init__.py": code})
    [finding] = check([tmp_path]).findings
    assert (finding.cwe, finding.line) == (78, line_of(code, '"ls "'))
    assert (finding.need, finding.entry_point) == (Need.HOSTILE_CALLER, "listing")


def test_input_that_gets_to_a_public_function_takes_the_place_of_its_caller():
    code = in_view("listing(request.args['x'])") + "\ndef listing(x):\n    os.system('ls ' + x)"
    [finding] = analysis_of(code).findings
    assert (finding.need, finding.entry_point, finding.remote) == (Need.INPUT, "", True)


HANDLERS = """
def _do_shell(x):
    os.system(x)
def _do_load(x):
    pickle.loads(x)
def _do_code(x):
    eval(x)
def _unlisted(x):
    jinja2.Template(x)
class Actions:
    def do_shell(self, x):
        _do_shell(x)
    def do_load(self, x):
        _do_load(x)
    def do_code(self, x):
        _do_code(x)
    def other(self, x):
        _unlisted(x)
TABLE = {"shell": _do_shell, "load": _do_load, "code": _do_code}
REGISTERED = {}
def register(name):
    def add(function):
        REGISTERED[name] = function
        return function
    return add
for name, function in TABLE.items():
    register(name)(function)
"""


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("TABLE[name](x)", {78, 94, 502}),
        ("TABLE.get(name, _unlisted)(x)", {78, 94, 502, 1336}),
        ("TABLE['load'](x)", {502}),
        ("REGISTERED[name](x)", {78, 94, 502}),
        ("[_do_shell, _do_load][int(name)](x)", {78, 502}),
        ("for each in TABLE.values(): each(x)", {78, 94, 502}),
        ("getattr(Actions(), 'do_' + name)(x)", {78, 94, 502}),
        ("getattr(Actions(), f'do_{name}', print)(x)", {78, 94, 502}),
        ("getattr(Actions(), name)(x)", {78, 94, 502, 1336}),
        ("getattr(Actions(), 'do_code')(x)", {94}),
    ],
)
def test_dispatch_reaches_every_candidate_and_no_other(call, expected):
    code = in_view("name, x = request.args['name'], request.args['x']", call) + HANDLERS
    reached = {cwe for cwe, need in needs(analysis_of(code)) if need == Need.INPUT}
    assert reached == expected


def test_dispatch_through_the_globals_reaches_every_candidate():
    code = in_view("globals()['_do_' + request.args['name']](request.args['x'])") + HANDLERS
    assert {(cwe, Need.INPUT) for cwe in (78, 94, 502)} <= set(needs(analysis_of(code)))


def test_dispatch_by_name_reaches_the_functions_of_another_module(tmp_path):
    jobs = "import os\ndef shell(x):\n    os.system(x)\ndef code(x):\n    eval(x)\n"
    view = in_view("getattr(jobs, request.args['job'])(request.args['x'])")
    write(tmp_path, {"jobs.py": jobs, "app.py": f"import jobs\n{view}"})
    assert sorted(needs(analysis_in(tmp_path))) == [(78, Need.INPUT), (94, Need.INPUT)]


SHAPES = {
    "route": "@site.get('/run/<name>')\ndef run(name):\n    SINK(name)",
    "request": "@site.route('/run')\ndef run(request):\n    SINK(request.args['name'])",
    "table": "def run(request):\n    SINK(request.query['name'])\nsite.add_route('/run', run)",
    "class": "class Run(quince.Handler):\n    def get(self, name):\n        SINK(name)",
    "tool": "@site.tool()\ndef run(name: str):\n    SINK(name)",
    "callback": "def run(message):\n    SINK(message.text)\nsite.subscribe('jobs', run)",
    "wsgi": "def run(environ, start_response):\n    SINK(environ['QUERY_STRING'])",
    "serverless": "def run(event, context):\n    SINK(event['body'])",
}


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_an_entry_point_is_known_by_its_shape(shape):
    """A path is no dangerous kind, so it is reported only if input is seen to get there."""
    code = f"import os, quince\nsite = quince.Site()\n{shape}\n"
    analysis = analysis_of(code.replace("SINK", "os.remove"))
    assert [(each.cwe, each.entry_point) for each in analysis.findings] == [(22, "")]
    assert states(analysis) == {"reached": 1}


def test_a_function_of_no_such_shape_is_given_no_input():
    analysis = analysis_of("import os\ndef run(name):\n    os.remove(name)\n")
    assert states(analysis) == {"open": 1}


@pytest.mark.parametrize(
    ("flawed", "change", "mended"),
    [
        ("<p>{{ q | safe }}</p>", "| safe", "<p>{{ q }}</p>"),
        (
            "{% autoescape false %}<p>{{ q }}</p>{% endautoescape %}",
            "autoescaping on",
            "<p>{{ q }}</p>",
        ),
        ("<p class={{ q }}>", "Quote the attribute", '<p class="{{ q }}">'),
        ("<script>f({{ q }})</script>", "JSON", "<script>f({{ q | tojson }})</script>"),
    ],
)
def test_advice_names_the_change_and_that_change_mends_it(tmp_path, flawed, change, mended):
    view = in_view("return flask.render_template('page.html', q=request.args['q'])")
    write(tmp_path, {"app.py": f"import flask\n{view}", "templates/page.html": flawed})
    [finding] = analysis_in(tmp_path).findings
    assert finding.cwe == 79 and finding.path.endswith("page.html") and change in finding.fix
    write(tmp_path, {"templates/page.html": mended})
    assert not analysis_in(tmp_path).findings


@pytest.mark.parametrize(("path", "need"), [("p", "unknown-origin"), ("'docs/' + p", "input")])
def test_a_widget_may_be_meant_to_choose_a_whole_path(path, need):
    code = f"import gradio as gr\ngr.Interface(lambda p: open({path}).read(), gr.Textbox(), 'text')"
    assert [(each.cwe, each.need) for each in analysis_of(code).findings] == [(22, need)]
