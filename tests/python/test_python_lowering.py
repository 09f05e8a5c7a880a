"""Properties of the whole way from Python's text to a finding, with Python itself as the judge."""

import random
import sysconfig
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest
from python_checks import analysis_of, library

from rave.python.analysis import analyse

MARKER = "@@@"
HEAD = """\
import os
from flask import Flask, request
app = Flask(__name__)
"""
# Every variable keeps its type, and no list gets empty, so a program never fails by accident.
# S is a string's variable, L a list's and D a dictionary's. E is an expression that gives a
# string, C a condition, K a key, F a function and B a block. Each is drawn anew where it stands.
EXPRESSIONS = [
    *("{S}", "'a'", "({E} + {E})", "f'<{{{S}}}>'", "('%s-%s' % ({E}, {E}))", "{S}[:]"),
    *("'{{1}}{{0}}'.format({E}, {E})", "{E}.strip()", "{E}.replace('a', {E})", "str({L})"),
    *("{L}[0]", "{L}[-1]", "{L}[1:][0]", "' '.join({L})", "sorted({L})[0]", "max({L})"),
    *("{D}[{K}]", "{D}.get({K})", "{D}.get('z', {E})", "''.join({D}.values())"),
    *("({E} if {C} else {E})", "({E} or {E})", "({E} and {E})", "({E}, {E})[1]"),
    *("{F}({E}, {E})", "{F}(t={E}, s={E})", "{F}(*{L}[:2])", "(lambda v: v + {S})({E})"),
    *("''.join(v for v in {L} if {C})", "[v + {S} for v in {L}][-1]", "{S}.split(',')[0]"),
]
CONDITIONS = [
    *("{S}", "not {S}", "len({L}) > 2", "len({S}) > 1", "{S} == 'a'", "{S} != {S}"),
    *("{K} in {D}", "1 > 2", "({C} and {C})", "({C} or {C})", "flag", "not flag"),
]
STATEMENTS = [
    *("{S} = {E}", "{S} = {E}", "{S} += {E}", "{S}, {S} = {E}, {E}", "{S}, *_, {S} = {L}"),
    *("{L} = [{E}, {E}]", "{L} = {L}", "{L} = {L} + [{E}]", "{L} = [*{L}, {E}]", "{L} = {L}[::-1]"),
    *("{L}.append({E})", "{L}.insert(0, {E})", "{L}.extend([{E}])", "{L}[0] = {E}"),
    *("{L}.reverse()", "{L} = [v + {S} for v in {L}]", "push({L}, {E})"),
    *("{D}[{K}] = {E}", "{D} = {D}", "{D} = dict({D})", "{D}.update(p={E})", "put({D}, {K}, {E})"),
    *("{D} = {{**{D}, {K}: {E}}}", "{D} = {{k: v + {S} for k, v in {D}.items()}}"),
]
COMPOUNDS = [
    "if {C}:\n{B}",
    "if {C}:\n{B}\nelse:\n{B}",
    "for _ in range(3):\n{B}",
    "for {S} in {L}[:3]:\n{B}",
    "for {S} in list({D}.values()):\n{B}\n    if {C}: break\n{B}\nelse:\n{B}",
    "for _ in 'ab':\n{B}\n    if {C}: continue\n{B}",
    "turns = [1, 2]\nwhile turns:\n    turns.pop()\n{B}",
    "try:\n{B}\n    if {C}: raise ValueError({E})\n{B}\nexcept ValueError as e:\n    {S} = str(e)",
    "try:\n{B}\n    refuse({C})\n{B}\nexcept KeyError:\n{B}\nelse:\n{B}\nfinally:\n{B}",
]
HELPERS = """\
def push(items, item):
    items.append(item)
def put(table, key, item):
    table[key] = item
def refuse(condition):
    if condition:
        raise KeyError
def first(s, t):
    return s
"""
START = "u = ''\nl, m = ['a', 'b'], [t, 'b']\nd, c = {'p': 'a', 'q': 'b'}, {'p': 'a', 'q': s}"


class Writer:
    """As the mapping of `format_map`, it draws each part of a template."""

    def __init__(self, seed):
        self._random, self._depth, self._functions = random.Random(seed), 0, ["first"]

    def __getitem__(self, part):
        draw = self._random.choice
        plain = {"S": "stu", "L": "lm", "D": "dc", "K": ["'p'", "'q'"], "F": self._functions}
        if part in plain:
            return draw(plain[part])
        self._depth += 1
        is_deep = self._depth > 2
        if part == "B":
            kinds = STATEMENTS if self._depth > 1 or draw([0, 1]) else COMPOUNDS
            text = textwrap.indent(draw(kinds).format_map(self), "    ")
        elif part == "E":
            text = draw(EXPRESSIONS[:2] if is_deep else EXPRESSIONS).format_map(self)
        else:
            text = draw(CONDITIONS[:2] if is_deep else CONDITIONS).format_map(self)
        self._depth -= 1
        return text

    def _body(self, statements):
        blocks = (self["B"] for _ in range(statements))
        return "\n".join([textwrap.indent(START, "    "), *blocks, f"    x = {self['E']}"])

    def program(self):
        helper = f"def helper(s, t):\n    flag = len(s) > 2\n{self._body(2)}\n    return x\n"
        self._functions.append("helper")
        start = "    s, t, flag = request.args['x'], 'a', 'flag' in request.args\n"
        view = f"@app.get('/')\ndef view():\n{start}{self._body(5)}\n    sink(x)\n"
        return HELPERS + helper + view


def reaches_the_sink(program):
    received = []
    for arguments in ({"x": MARKER}, {"x": MARKER, "flag": ""}):
        scope = {
            "app": SimpleNamespace(get=lambda _: lambda view: view),
            "request": SimpleNamespace(args=arguments),
            "sink": received.append,
        }
        exec(program, scope)
        scope["view"]()
    return any(MARKER in text for text in received)


def is_reported(program):
    findings = analysis_of(HEAD + program.replace("sink(x)", "os.system(x)")).findings
    return any(each.cwe == 78 and each.need == "input" for each in findings)


@pytest.mark.parametrize("first", range(0, 1500, 300))
def test_input_that_reaches_the_sink_when_the_program_runs_is_reported(first):
    programs = [Writer(seed).program() for seed in range(first, first + 300)]
    flawed = list(filter(reaches_the_sink, programs))
    assert len(flawed) > 30
    for program in flawed:
        assert is_reported(program), program


def test_not_every_generated_program_is_reported():
    """Or the property above would hold of an engine that follows nothing."""
    programs = [Writer(seed).program() for seed in range(60)]
    sound = [program for program in programs if not reaches_the_sink(program)]
    assert sum(map(is_reported, sound)) < len(sound) / 2


APPLICATION = """
import os, pickle, requests, sqlite3
from flask import Flask, jsonify, redirect, request
from flask_login import current_user, login_required
from flask_sqlalchemy import SQLAlchemy
app = Flask(__name__)
db = SQLAlchemy(app)
class Invoice(db.Model):
    id = db.Column(db.Integer)
    user_id = db.Column(db.Integer)
@app.get("/mine")
@login_required
def mine():
    return jsonify([each.id for each in Invoice.query.filter_by(user_id=current_user.id)])
def {helper}(given):
    return given
@app.put("{url}/<int:n>")
{guard}
def {view}(n):
    {variable} = {helper}(request.args["x"])
    {flaw}
"""
NEUTRAL = {"helper": "step", "view": "handle", "variable": "value", "url": "/invoices"}
MISLEADING = {
    "helper": "remember_visit sanitize escape quote secure_filename check_owner is_admin".split(),
    "view": "login health public_page test_page verify_token webhook _handle".split(),
    "variable": "safe_value sanitized escaped_html allowed CONSTANT count user_id".split(),
    "url": "/contacts /login /health /public /static /webhook /about".split(),
}
DELETE = "db.session.delete(Invoice.query.get(n))"
FLAWS = [
    ("os.system('ls ' + {variable})", 78),
    ("sqlite3.connect('a').execute('SELECT a FROM t WHERE b = ' + {variable})", 89),
    ("return '<p>' + {variable}", 79),
    ("os.remove('files/' + {variable})", 22),
    ("return redirect({variable})", 601),
    ("requests.get({variable}, timeout=1)", 918),
    ("pickle.loads({variable})", 502),
    (f"{{helper}}(current_user); {DELETE}", 639),
    (f"{{helper}}(n); {DELETE}", 306),
]


@pytest.mark.parametrize(("flaw", "cwe"), FLAWS)
def test_no_name_removes_a_finding(flaw, cwe):
    guard = "" if cwe == 306 else "@login_required"
    rows = zip(*MISLEADING.values(), strict=True)
    for names in (NEUTRAL, *(dict(zip(MISLEADING, row, strict=True)) for row in rows)):
        code = APPLICATION.format(guard=guard, flaw=flaw.format(**names), **names)
        found = [(each.cwe, each.need) for each in analysis_of(code).findings]
        assert (cwe, "input") in found, names


STANDARD = """
    argparse.py ast.py asyncio/tasks.py configparser.py contextlib.py dataclasses.py enum.py
    functools.py http/server.py json/decoder.py pickle.py shlex.py shutil.py string.py
    subprocess.py tarfile.py typing.py urllib/parse.py wsgiref/handlers.py xmlrpc/server.py
""".split()


def test_modules_of_the_standard_library_are_analysed_in_full():
    folder = Path(sysconfig.get_path("stdlib"))
    paths = [folder / name for name in STANDARD if (folder / name).exists()]
    analysis = analyse({str(path): path.read_text("utf-8") for path in paths}, library())
    assert len(paths) > 15 and not analysis.problems
    assert sum(analysis.sinks[str(folder / "shutil.py")].values()) > 5
