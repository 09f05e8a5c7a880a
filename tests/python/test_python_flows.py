"""The language and the guards: each snippet either lets input reach a sink or does not."""

import textwrap

import pytest
from python_checks import analysis_of, cwes

HEAD = """\
import asyncio, collections, contextlib, copy, dataclasses, functools, html, ipaddress, json, os
import re, requests, shlex, socket, subprocess, threading
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlparse
from flask import Flask, abort, redirect, request
app = Flask(__name__)
ROOT = Path("/srv").resolve()
KNOWN = {"a", "b"}
@app.get("/")
async def view():
    x = request.args["x"]
"""


def found(body):
    return cwes(HEAD + textwrap.indent(textwrap.dedent(body).strip("\n"), "    "))


# In each, V is replaced by the input and then by a constant.
CARRIERS = [
    "a, (b, *c) = 1, (2, 3, V); os.system(c[1])",
    "d = {'k': [{'j': V}], 'l': x}; os.system(d['k'][0]['j'])",
    "l = [x, V]; l.pop(0); os.system(l[0])",
    "l = []; m = l; m.append(V); os.system(' '.join(l))",
    "os.system('%(a)s' % {'a': V, 'b': x})",
    "os.system('{1}'.format(x, V))",
    "os.system('{a}'.format(**{'a': V, 'b': x}))",
    "os.system((lambda *a, **k: k['c'])(x, c=V))",
    "os.system([y.upper() for y in (V, 'b')][0])",
    "os.system(next(iter({V: 1})))",
    "os.system((y := V) and y)",
    "os.system(json.loads(json.dumps({'a': V}))['a'])",
    "os.system(copy.deepcopy([x, V])[1])",
    "d = collections.defaultdict(list); d['a'].append(V); os.system(d['a'][0])",
    "d = {}; d.setdefault('a', []).append(V); os.system(str(d))",
    "threading.Thread(target=os.system, args=(V,)).start()",
    "list(map(os.system, [V]))",
    "getattr(os, 'sys' + 'tem')(V)",
    "{'run': os.system}['run'](V)",
    "os.system(x if 2 > 3 else V)",
    "a = b = c = ''\nwhile more():\n    a, b, c = b, c, V\nos.system(a)",
    "n = 0\nwhile more():\n    n += 1\n    if n == 50:\n        os.system(V)",
    "try:\n    raise ValueError(V)\nexcept ValueError as error:\n    os.system(str(error))",
    "try:\n    y = V\n    risky()\n    y = ''\nexcept OSError:\n    os.system(y)",
    "try:\n    return {}\nfinally:\n    os.system(V)",
    "def g():\n    yield from [V]\nfor y in g():\n    os.system(y)",
    "async def f(v):\n    return v\nos.system(await asyncio.create_task(f(V)))",
    "async def f(v):\n    return v\na, b = await asyncio.gather(f(x), f(V))\nos.system(b)",
    "y = ''\ndef f():\n    nonlocal y\n    y = V\nf()\nos.system(y)",
    "def f(n, v):\n    return v if n == 0 else f(n - 1, v)\nos.system(f(more(), V))",
    "@contextlib.contextmanager\ndef c(v):\n    yield v\nwith c(V) as y:\n    os.system(y)",
    "def d(f):\n    return lambda: f(V)\n@d\ndef g(v):\n    os.system(v)\ng()",
    "@dataclasses.dataclass\nclass A:\n    p: str\n    q: str\nos.system(A(x, V).q)",
    "A = collections.namedtuple('A', 'p q')\nos.system(A(x, V).q)",
    """
    class A:
        def __init__(self, v): self._v = v
        @property
        def v(self): return self._v
        def run(self): self.step()
    class B(A):
        def __init__(self, v, w): super().__init__(v); self.w = w
        def step(self): os.system(self.v)
    B(V, x).run()
    """,
    """
    class Box:
        def __setitem__(self, key, value): self.held = value
        def __call__(self): return self.held
    box = Box(); box['k'] = V; os.system(box())
    """,
    """
    class A: pass
    a = A(); a.v = ''
    if more(): a.v = V
    os.system(a.v)
    """,
    "match {'a': V, 'b': x}:\n    case {'a': y}:\n        os.system(y)",
]


@pytest.mark.parametrize("body", CARRIERS)
def test_input_is_carried_and_nothing_else_is(body):
    assert found(body.replace("V", "x").replace("xalueError", "ValueError")) == [78]
    assert found(body.replace("V", "'ls'").replace("'ls'alueError", "ValueError")) == []


GUARDS = [
    ("if x in KNOWN: open(x)", []),
    ("if x in KNOWN: pass\nelse: open(x)", [22]),
    ("if x not in KNOWN: x = 'a'\nopen(x)", []),
    ("open(x if x in KNOWN else 'a')", []),
    ("if x and x not in KNOWN: abort(400)\nopen(x)", []),
    ("if x in KNOWN or more(): open(x)", [22]),
    ("ok = x.lower() in KNOWN\nif not ok: return {}\nopen(x)", []),
    ("if x.split('.')[-1] in KNOWN: open(x)", [22]),
    ("if request.args['y'] in KNOWN: open(x)", [22]),
    ("if request.args['x'] in KNOWN: open(x)", []),
    ("if x in request.args['y']: open(x)", [22]),
    ("open(x)\nif x not in KNOWN: abort(400)", [22]),
    ("if x not in KNOWN: abort(400)\nx = request.args['y']\nopen(x)", [22]),
    ("assert x.isalnum()\nos.system(x)", []),
    ("try: int(x)\nexcept ValueError: abort(400)\nos.system(x)", []),
    ("try: int(x)\nexcept ValueError: pass\nos.system(x)", [78]),
    ("def ok(v):\n    return v in KNOWN\nif ok(x): open(x)", []),
    ("def ok(v):\n    if '/' in v: return False\n    return True\nif ok(x): open(x)", []),
    ("def is_safe(v):\n    return len(v) < 9\nif is_safe(x): open(x)", [22]),
    (
        "def need(v):\n    if v not in KNOWN: raise KeyError\n"
        "try: need(x)\nexcept KeyError: pass\nopen(x)",
        [22],
    ),
    ("if re.fullmatch(r'[\\w.-]+', x): os.system('host ' + x)", []),
    ("if re.match(r'^[\\w./]+$', x): open('a/' + x)", [22]),
    ("if re.match(r'^.+$', x): os.system(x)", [78]),
    ("if re.search(r'[a-z]+$', x): os.system(x)", [78]),
    ("if re.search(r'[^a-z]', x): abort(400)\nos.system(x)", []),
    ("if all(c.isalnum() or c in '-_' for c in x): os.system(x)", []),
    ("if any(c in x for c in ';&|'): abort(400)\nos.system(x)", [78]),
    ("os.system(''.join(c for c in x if c.isalnum()))", []),
    ("if '..' in x: abort(400)\nopen(os.path.join('a', x))", [22]),
    ("if '..' in x or x.startswith('/'): abort(400)\nopen(os.path.join('a', x))", []),
    ("open('a/' + x.replace('../', ''))", [22]),
    ("if '/' in x: abort(400)\nopen('a/' + unquote(x))", [22]),
    ("p = os.path.realpath(os.path.join('/a', x))\nif p.startswith('/a/'): open(p)", []),
    ("p = os.path.abspath(x)\nif os.path.commonpath(['/a', p]) != '/a': abort(403)\nopen(p)", []),
    ("p = ROOT / x\nif p.is_relative_to(ROOT): p.read_text()", [22]),
    ("p = (ROOT / x).resolve()\nif ROOT in p.parents: p.read_text()", []),
    ("p = ROOT / x\np.resolve().relative_to(ROOT)\np.read_text()", []),
    ("open(ROOT / Path(x).name)", []),
    ("q = 'SELECT a FROM t'\nfor w in x.split():\n q += ' OR ' + w\ndb.fetch(q + ';')", [89]),
    ("if os.path.exists(x):\n    open(x)", [22]),
    ("w = f' WHERE a = {x}'\ndb.execute('SELECT a FROM t' + w)\ndb.execute('SELECT 1' + w)", [89]),
    ("os.system('cat ' + os.path.basename(x))", [78]),
    ("db.execute(f\"SELECT a FROM t WHERE b = '{shlex.quote(x)}'\")", [89]),
    ("db.execute('SELECT a FROM t WHERE b = ' + x.replace(\"'\", \"''\"))", [89]),
    ("db.execute(f'SELECT a FROM t ORDER BY {html.escape(x)}')", [89]),
    ("return '<b>' + html.unescape(html.escape(x))", [79]),
    ("return f'<script>go({html.escape(x)})</script>'", [79]),
    ("return f'<a title=\"{html.escape(x)}\">'", []),
    ("return x.upper(), {'Content-Type': 'text/plain'}", []),
    ("if x.startswith('/'): return redirect(x)", [601]),
    ("if x.startswith('/') and not x.startswith('//'): return redirect(x)", []),
    ("if 'example.org' in x: return redirect(x)", [601]),
    ("if x.startswith('https://example.org'): return redirect(x)", [601]),
    ("if urlparse(urljoin('http://a/', x)).netloc == 'a': return redirect(x)", [601]),
    ("u = urljoin('http://a/', x)\nif urlparse(u).netloc == 'a': return redirect(u)", []),
    ("if urlparse(x).scheme == 'https': requests.get(x, timeout=1)", [918]),
    ("if urlparse(x).hostname not in ('localhost',): requests.get(x, timeout=1)", [918]),
    ("if urlparse(x).hostname.endswith('example.org'): requests.get(x, timeout=1)", [918]),
    ("if urlparse(x).hostname.endswith('.example.org'): requests.get(x, timeout=1)", []),
    ("if urlparse(x).hostname in KNOWN: os.system('curl ' + x)", [78]),
    ("requests.get(f'https://example.org/users/{quote(x)}', timeout=1)", []),
    ("requests.get(f'https://{x}.example.org/', timeout=1)", [918]),
    ("n = int(x)\nif n > 100: abort(400)\nreturn {'a': 'a' * n}", []),
    ("n = int(x)\nif n < 1: abort(400)\nreturn {'a': 'a' * n}", [770]),
    ("subprocess.run(f'ping {x}'.split())", []),
    ("subprocess.run(shlex.split(x))", [78]),
]


@pytest.mark.parametrize(("body", "expected"), GUARDS)
def test_a_check_counts_where_it_held_and_for_what_it_rules_out(body, expected):
    assert found(body) == expected


def test_what_unknown_code_makes_of_input_is_reported_as_uncertain():
    [finding] = analysis_of(f"{HEAD}    os.system(unknown(x).anything())").findings
    assert (finding.cwe, finding.need) == (78, "unknown-origin")
    assert finding.flow[0].note.startswith("input from")


def test_no_flow_is_lost_among_many():
    reads = "".join(f"v{n} = request.args['k{n}']\n" for n in range(300))
    checks = "".join(f"if v{n} not in KNOWN: abort(400)\n" for n in range(299))
    together = " + ".join(f"v{n}" for n in range(300))
    assert found(f"{reads}y = {together}\n{checks}os.system(y)") == [78]


def test_calls_that_fan_out_are_summarised():
    helpers = "".join(f"def f{n}(v):\n    return f{n + 1}(v) + f{n + 1}(v)\n" for n in range(40))
    result = analysis_of(f"{HEAD}    os.system(f0(x))\n{helpers}def f40(v):\n    return v\n")
    assert [finding.cwe for finding in result.findings] == [78] and not result.unchecked


def test_a_limit_passes_input_on_and_is_reported():
    helpers = "".join(f"def f{n}(v):\n    return f{n + 1}(v)\n" for n in range(120))
    result = analysis_of(f"{HEAD}    os.system(f0(x))\n{helpers}def f120(v):\n    return ''\n")
    assert [finding.cwe for finding in result.findings] == [78]
    assert result.unchecked == {"/project/app.py": ["calls from view beyond 100 calls"]}


def test_a_large_module_loses_no_flow_between_helpers():
    filler = "".join(f"def unrelated{n}():\n    return {n}\n" for n in range(400))
    chain = "".join(f"def get{n}():\n    return get{n + 1}()\n" for n in range(9))
    ends = "def get9():\n    return input()\ndef start(v):\n    os.system(v)\n"
    code = f"import os\n{filler}def glue():\n    start(get0())\n{chain}{ends}"
    [finding] = analysis_of(code).findings
    assert finding.cwe == 78 and "`input()`" in finding.flow[0].note
