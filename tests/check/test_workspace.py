"""A workspace: one answer for a file, results that outlast moved lines, and cancellation."""

import io
import json
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest
from projects import INJECTED, OVERBOOKED, PING, SEATS, commit, edit, git, write

from rave.api import Cancellation, Settings, Workspace, check
from rave.check.run import workers
from rave.cli import main
from rave.flow.entries.explorer import Explorer
from rave.python.analysis import analyse, library

ENDLESS = """#include <stdio.h>
int main(void) {
    unsigned sum = 0;
    for (int c; (c = getchar()) != EOF;) sum = sum * 31 + (c > 9 ? c : sum % 7);
    return sum == 1;
}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


@pytest.fixture
def workspace():
    with Workspace() as own:
        yield own


@pytest.fixture
def verified(monkeypatch):
    """The names of the programs that go to a worker."""
    names, ask = [], workers.Workers.ask

    def noting(self, kind, order, *rest):
        names.append(os.path.basename(order.request.units[0].path))
        return ask(self, kind, order, *rest)

    monkeypatch.setattr(workers.Workers, "ask", noting)
    return names


def application(chance):
    """Each file in a safe or a flawed form, spread over folders."""
    one = lambda *forms: chance.choice(forms)  # noqa: E731
    home, other = one("app", "src/app"), one("app", "shared")
    return {
        f"{other}/cleaning.py": f"def cleaned(text):\n    return {one('str(int(text))', 'text')}\n",
        f"{other}/checks.py": f"def is_valid(text):\n    return {one('text.isalnum()', 'True')}\n",
        f"{home}/shell.py": "import os\ndef run(text):\n    os.system('ls ' + text)\n",
        f"{home}/routes.py": f"""from flask import Flask, abort, request
from {other}.checks import is_valid
from {other}.cleaning import cleaned
from app.shell import run
app = Flask(__name__)
@app.route("/a")
def first():
    run(cleaned(request.args["a"]))
    return ""
@app.route("/b")
def second():
    if not is_valid(name := request.args["b"]):
        abort(400)
    return open("/srv/" + name).read()
""",
    }


def c_project(chance):
    home, limit = chance.choice(["lib", "tool"]), chance.choice([3, 4])
    unused = chance.choice(["", "int share(const char *text) {\n    return 9 / text[0];\n}\n"])
    return {
        "lib/cells.h": "int cell(int);\nint bounded(int);\nint share(const char *);\n",
        "lib/cells.c": '#include "cells.h"\nstatic int cells[4];\n'
        f"int cell(int at) {{\n    return cells[at];\n}}\n{unused}",
        "lib/bounds.c": '#include "cells.h"\n'
        f"int bounded(int at) {{\n    return at < 0 || at > {limit} ? 0 : at;\n}}\n",
        f"{home}/main.c": '#include <stdio.h>\n#include "cells.h"\n'
        "int main(void) {\n    return cell(bounded(getchar()));\n}\n",
    }


@pytest.mark.parametrize(
    ("make", "seed"), [*((application, n) for n in range(3)), *((c_project, n) for n in range(3))]
)
def test_a_file_has_one_answer_however_it_is_named(make, seed, capfd, monkeypatch):
    def found(*arguments):
        main(["check", "--format", "json", "--no-cache", "--timeout", "1", *arguments])
        findings = json.loads(capfd.readouterr().out)["findings"]
        fields = ("path", "line", "cwe", "status", "need", "fingerprint")
        return {(*(e[f] for f in fields), *(step["path"] for step in e["flow"])) for e in findings}

    def in_file(findings):
        return {each for each in findings if name in each}

    chance = random.Random(seed)
    commit(files := make(chance))
    name = chance.choice([each for each in sorted(files) if not each.endswith(".h")])
    write({name: (text := "\n" + files[name])})
    alone = found(name)
    assert in_file(alone) == in_file(found(".")) == in_file(found(os.path.dirname(name)))
    assert alone == found("--diff", "HEAD") == found("--force-exclude", name)
    git("add", name)
    write({name: "what is on disk does not count ("})
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert alone == found("--staged") == found("-", "--stdin-name", name)


def test_a_schema_is_checked_with_the_routes_that_use_it():
    commit(
        {
            "models.py": "from sqlalchemy import Boolean, Column, Integer, String\n"
            "from sqlalchemy.orm import declarative_base\nclass User(declarative_base()):\n"
            "    __tablename__ = 'users'\n    id = Column(Integer, primary_key=True)\n"
            "    name = Column(String)\n    is_admin = Column(Boolean, default=False)\n",
            "schemas.py": "from pydantic import BaseModel\nclass Signup(BaseModel):\n"
            "    name: str\n    is_admin: bool = False\n",
            "routes.py": "import os\nfrom fastapi import FastAPI\n"
            "from sqlalchemy.orm import Session\n"
            "from models import User\nfrom schemas import Signup\napp = FastAPI()\n"
            "@app.post('/signup')\ndef signup(body: Signup):\n"
            "    Session().add(User(**body.model_dump()))\n"
            "@app.get('/unrelated')\ndef unrelated(name: str):\n    os.system(name)\n",
        }
    )
    assert {each.cwe for each in check(["."]).findings if each.fails} == {78, 915}
    assert {each.cwe for each in check(["schemas.py"]).findings if each.fails} == {915}


@pytest.mark.parametrize(("lines", "programs"), [(0, ["app/a.c"]), (3000, ["app/a.c", "lib/b.c"])])
def test_a_large_library_is_checked_in_its_own_right_though_a_program_calls_it(lines, programs):
    library = "int half(int n) { return n / 2; }\n" + "\n" * lines
    commit({"lib/b.c": library, "app/a.c": "int half(int);\nint main(void) { return half(4); }\n"})
    for name in (".", "lib"):
        assert [each.path for each in check([name]).programs] == programs


def test_the_tests_outside_a_named_folder_are_not_run():
    caller = "int half(int);\nint main(void) { return half(4); }\n"
    library = "int half(int n) { return n / 2; }\n"
    commit({"lib/b.c": library, "tests/a.c": caller, "apps/testHalf.c": caller})
    assert [each.path for each in check(["lib"]).programs] == ["lib/b.c"]


def test_a_header_is_checked_with_its_callers_when_its_folder_is_named():
    main_file = '#include <stdio.h>\n#include "t.h"\nint main(void) { return share(getchar()); }\n'
    commit(
        {"include/t.h": "static inline int share(int n) { return 9 / n; }\n", "app/a.c": main_file}
    )
    for name in (".", "include", "include/t.h"):
        assert [(each.cwe, each.fails) for each in check([name]).findings] == [(369, True)]


def test_a_named_template_and_a_deleted_module_are_checked_through_their_users():
    view = "from flask import Flask, request, render_template\napp = Flask(__name__)\n"
    view += (
        "@app.route('/')\ndef show():\n    return render_template('a.html', s=request.args['s'])\n"
    )
    user = "from units import count\n" + PING.replace("str(int(", "(count(")
    units = "def count(text):\n    return str(int(text))\n"
    commit(
        {
            "view.py": view,
            "templates/a.html": "{{ s|safe }}",
            "b.html": "",
            "app.py": user,
            "units.py": units,
        }
    )
    assert [each.cwe for each in check(["templates/a.html"]).findings] == [79]
    assert check(["b.html"], Settings(force_exclude=True)).exit_code == 0
    git("rm", "units.py")
    assert [each.cwe for each in check(["."], Settings(staged=True)).findings] == [78]


def test_buffers_stand_for_files_and_headers_that_need_not_exist(workspace):
    commit({"seats.c": SEATS})
    workspace.edit("seats.c", '#include "new/limit.h"\n' + SEATS.replace("> 11", "> LAST"))
    workspace.edit("new/limit.h", "#define LAST 12\n")
    [finding] = workspace.check(["seats.c"]).findings
    assert (finding.line, finding.input.stdin) == (
        6,
        "12",
    ) and "`taken[seat] = 1`" in finding.message
    workspace.edit("new/limit.h", "#define LAST 11\n")
    assert workspace.check(["."]).exit_code == 0
    workspace.edit("seats.c", OVERBOOKED)
    assert check(["seats.c"]).exit_code == 0  # another workspace does not see it
    workspace.discard("seats.c")
    assert workspace.check(["seats.c"]).exit_code == 0


FREES = """#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
static int read_again(int *cell) {
    assert(cell);
    free(cell);
    if (getchar() == 300)
        puts("never");
    return *cell;
}
int main(void) {
    int *cell = calloc(1, sizeof *cell);
    for (unsigned sum = 0; getchar() == 'a';) printf("%u", sum++);
    return cell ? read_again(cell) : 0;
}
"""


@pytest.mark.parametrize("seed", range(3))
def test_a_result_moves_with_its_code(workspace, verified, seed):
    def answer(**settings):
        report = workspace.check(["a.c"], Settings(timeout=1, **settings))
        return report.findings, replace(report.programs[0], cpu_seconds=0, log=())

    write({"a.c": FREES})
    answer()
    chance, fillers = random.Random(seed), ["", "", "\n", "  // a remark\n", "/* two\n lines */\n"]
    write({"a.c": "".join(chance.choice(fillers) + line for line in FREES.splitlines(True))})
    verified.clear()
    moved = answer()
    assert not verified and " on line " in moved[0][0].message
    assert moved == answer(cache=False)


def test_an_edit_costs_only_the_programs_that_reach_it(workspace, verified):
    parts = 'int half(int n) {\n    return n / 2;\n}\nint twice(int n) {\n    return "ab"[n];\n}\n'
    main_of = "int {0}(int);\nint main(void) {{ return {0}(1); }}\n".format
    commit({"parts.c": parts, "a.c": main_of("half"), "b.c": main_of("twice")})
    assert workspace.check(["."]).exit_code == 0
    verified.clear()
    edit("parts.c", "    return n / 2", '    n += "cd"[n] * 0;\n    return n / (n - 1)')
    assert [each.line for each in workspace.check(["."]).findings] == [3] and verified == ["a.c"]


@pytest.mark.parametrize(
    ("name", "text"),
    [("lib/limit.h", "#define LAST 12\n"), ("limit.h", "#define LAST 12\n")],
    ids=["changed", "hidden by a new one"],
)
def test_a_header_that_changes_is_compiled_again(workspace, name, text):
    source = '#include "limit.h"\n' + SEATS.replace("> 11", "> LAST")
    commit({"seats.c": source, "lib/limit.h": "#define LAST 11\n"})
    assert workspace.check(["seats.c"]).exit_code == 0
    write({name: text})
    assert workspace.check(["seats.c"]).exit_code == 1


def test_a_new_python_file_costs_only_those_that_could_import_it(tmp_path, monkeypatch):
    explored, run = [], Explorer.run
    monkeypatch.setattr(Explorer, "run", lambda self, named: explored.append(1) or run(self, named))
    user = PING.replace("str(int(", "(count(").replace(
        "import os", "import os\nfrom units import count"
    )
    texts = {f"/project/other{number}.py": PING for number in range(5)} | {"/project/app.py": user}
    units = "def count(text):\n    return {}\n".format
    changes = [
        {},
        {"/project/units.py": units("'1'")},
        {"/project/units/__init__.py": units("text")},
        {},
    ]
    for turn, added in enumerate(changes):
        explored.clear()
        findings = analyse(texts | added, library(), tmp_path).findings
        assert not turn or len(explored) <= 2
        assert findings == analyse(texts | added, library()).findings


def test_cancelling_one_check_leaves_the_other_beside_it():
    write({"a/a.c": ENDLESS, "b/b.c": ENDLESS})
    cancellation = Cancellation()
    with Workspace() as workspace, ThreadPoolExecutor(2) as pool:
        before = set(psutil.Process().children())
        long, short = (Settings(timeout=each, cache=False) for each in (600, 4))
        cancelled = pool.submit(workspace.check, ["a"], long, cancellation=cancellation)
        kept = pool.submit(workspace.check, ["b"], short)
        while len(set(psutil.Process().children()) - before) < 4 and not kept.done():
            time.sleep(0.01)
        cancellation.cancel()
        assert cancelled.result().interrupted and cancelled.result().exit_code == 130
        assert (kept.result().programs[0].verdict, kept.result().exit_code) == ("bounded-safe", 0)
    assert set(psutil.Process().children()) <= before


def test_staged_takes_its_settings_from_the_index_too():
    git("init")
    write({"a.py": INJECTED, "b.py": PING, "pyproject.toml": ""})
    git("add", ".")
    write({"pyproject.toml": '[tool.rave]\nexclude = ["a.py"]\n'})
    os.remove("a.py")
    assert main(["check", "--staged"]) == 1
    git("commit", "-m", "Add")
    assert main(["check", "--staged"]) == 0
    assert (
        main(["check", "--staged", "--diff", "HEAD"]) == main(["check", "--staged", "--fix"]) == 2
    )


def test_the_way_for_other_systems_gives_the_same_findings(tmp_path):
    write({"seats.c": OVERBOOKED, "app.py": INJECTED})
    (tmp_path / "sitecustomize.py").write_text(
        "import resource\nfrom rave.tools import system\n"
        "system.IS_LINUX = False\nvars(resource).pop('prlimit', None)\n"
    )
    command = ["rave", "check", ".", "--no-cache", "--format", "json"]
    run = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONPATH": str(tmp_path)}
    )
    assert b"sitecustomize" not in run.stderr
    assert sorted(each["cwe"] for each in json.loads(run.stdout)["findings"]) == [
        "CWE-78",
        "CWE-787",
    ]
