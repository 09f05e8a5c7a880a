"""What a search of a folder finds, what `--diff` sees, and what a hostile project cannot read."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rave.api import Settings, Verdict, check
from rave.c.frontend import lines
from rave.cli import main

INJECTS = 'import os\nfrom flask import request\ndef f():\n    os.system(request.args["a"])\n'
DIVIDES = "int main(void) {\n  int n = 0;\n  return 9 / n;\n}\n"
SECRET = "Wv4outside"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(text, Path):
            Path(name).symlink_to(text)
        else:
            Path(name).write_bytes(os.fsencode(text))


def commit(files):
    write(files)
    author = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run(["git", *author, *step], check=True, capture_output=True)


def places(report):
    return sorted((each.path, each.line) for each in report.findings)


def test_tests_that_are_imported_through_the_search_path_are_checked():
    application = 'import sys\nsys.path.insert(0, "tests")\nimport helper\n'
    write({"app.py": application, "tests/helper.py": INJECTS, "tests/other.py": INJECTS})
    assert [each.path for each in check(["."]).findings] == ["tests/helper.py"]


def test_each_template_in_a_list_of_includes_is_followed():
    application = """from flask import Flask, render_template, request
app = Flask(__name__)
@app.route("/")
def home():
    return render_template("page.html", name=request.args["name"])
"""
    write({"app.py": application, "templates/part.html": "{{ name|safe }}"})
    write({"templates/page.html": '{% include ["own.html", "part.html"] %}'})
    assert [each.path for each in check(["."]).findings] == ["templates/part.html"]


def test_scripts_hidden_folders_and_imported_tests_are_checked():
    checked = ["site.wsgi", "window.pyw", ".ci/deploy.py", "tests/helper.py", "fake/app.py"]
    passed = [".venv/lib/a.py", ".mypy_cache/a.py", "made/a.py", "old.py", "tests/test_a.py"]
    write(dict.fromkeys([*checked, *passed], INJECTS))
    write({".venv/pyvenv.cfg": "", "fake/pyvenv.cfg": "", ".gitignore": "made\n"})
    write({"bin/tool": f"#!/usr/bin/env python3\n{INJECTS}", "bin/other": "#!/bin/sh\n"})
    write({"app.py": "from tests import helper\n", "README": "python\n"})
    report = check(["."], Settings(exclude=["old.py"]))
    assert {each.path for each in report.findings} == {*checked, "bin/tool"}
    assert report.skipped == {"Shell": 1}
    assert report.passed_over == {
        ".mypy_cache": "cache",
        ".venv/lib": "installed packages",
        "made": "ignored by git",
        "old.py": "excluded",
    }


def test_diff_follows_templates_that_include_each_other():
    view = (
        "from flask import Flask, render_template, request\napp = Flask(__name__)\n"
        '@app.route("/")\ndef f():\n    return render_template("page.html", q=request.args["q"])\n'
    )
    pages = {"page": '{% extends "base.html" %}', "base": '{% include "parts/q.html" %}'}
    pages["parts/q"] = "{{ q }}"
    commit({"app.py": view} | {f"templates/{name}.html": text for name, text in pages.items()})
    write({"templates/parts/q.html": "{{ q | safe }}"})
    assert [each.cwe for each in check(["."], Settings(diff="HEAD")).findings] == [79]


@pytest.mark.parametrize(
    ("start", "files", "edited"),
    [
        ('#include "a.inc"', {"a.inc": '#include "b.def"\n'}, "b.def"),
        ('#define NAME "values"\n#include NAME', {}, "values"),
        ('#include "config.h"', {}, "config.h.in"),
        ('#include "alias.h"', {"alias.h": Path("real.h")}, "real.h"),
        (
            "",
            {"compile_commands.json": '[{"file": "a.c", "command": "cc -include forced.h a.c"}]'},
            "forced.h",
        ),
    ],
)
def test_diff_follows_whatever_is_included(start, files, edited):
    code = f"{start}\nint main(void) {{ int n = N; return 9 / n; }}\n"
    commit({"a.c": code, "old.c": DIVIDES, edited: "#define N 1\n", **files})
    write({edited: "#define N 0\n"})
    assert [each.path for each in check(["."], Settings(diff="HEAD")).findings] == ["a.c"]


@pytest.mark.parametrize(
    "directive",
    [
        '#line 2 "other.c"',
        '# 90 "other.c" 3',
        "%:/**/li\\\nne 90",
        '/*\n*/ #\tline AT "/etc/passwd"',
    ],
)
def test_a_line_directive_moves_no_finding(directive):
    header = f"#define AT 1\n{directive}\nstatic int f(int n) {{\n  return 9 / n;\n}}\n"
    main = f'#include "f.h"\n{directive}\nint main(int n, char **v) {{\n  return f(9 / --n);\n}}\n'
    commit(
        {"f.h": header, "a.c": main.replace("9 / --n", "1"), "other.c": "// rave: ignore\n" * 99}
    )
    write({"a.c": main})
    line = 4 + directive.count("\n")
    assert places(check(["."], Settings(diff="HEAD"))) == [("a.c", line), ("f.h", line)]


@given(st.lists(st.sampled_from([*"#\n\\ 1/*\r", "line", "%:", "??=", "??/", "x"])).map("".join))
def test_no_line_directive_is_left_and_no_line_moves(text):
    once = lines.without_line_directives(text.encode())
    assert lines.without_line_directives(once) == once
    assert once.replace(b"pragma ", b"") == text.encode()


def command(flags):
    return json.dumps([{"directory": ".", "file": "a.c", "command": f"cc {flags} a.c"}])


OUTSIDE = Path("../outside")
PRINTS = "int main(void) { char b[] = {\n#embed NAME\n}; int n[1]; return n[b[0]]; }\n"
RENDERS = (
    "from flask import render_template, request\n"
    'def f():\n    return render_template("t.html", q=request.args["q"])\n'
)


@pytest.mark.parametrize(
    "files",
    [
        {"a.c": f'#line 1 "../outside/s.h"\n{DIVIDES}'},
        {"a.c": '#include "../outside/s.h"\n'},
        {"a.c": '#if __has_include("../outside/s.h")\n#include "../outside/s.h"\n#endif\n'},
        {"a.c": '#include "s.h"\n', "s.h": OUTSIDE / "s.h"},
        {"a.c": '#include "d/s.h"\n', "d": OUTSIDE},
        {"a.c": '#include "d\\s.h"\n', "d\\s.h": OUTSIDE / "s.h", "d/s.h": ""},
        {"a.c": '#include "x\\y/../l"\n', "l": OUTSIDE / "s.h", "x/l": "", "x/y/z": ""},
        {"a.c": '#include ".git/config"\n', ".git/config": f"#error {SECRET}\n"},
        {"a.c": f'#define NAME "l"\n{PRINTS}', "l": OUTSIDE / "s.h"},
        {"a.c": DIVIDES, "compile_commands.json": command("-include ../outside/s.h")},
        {"a.c": "#include <s.h>\n", "compile_commands.json": command("-I../outside")},
        {"a.c": DIVIDES, "compile_commands.json": command("@../outside/flags")},
        {"a.c": DIVIDES, "compile_commands.json": OUTSIDE / "database"},
        {"a.c": '#include "config.h"\n', "config.h.in": OUTSIDE / "s.h"},
        {"a.c": "#include <s.h>\n", "pyproject.toml": '[tool.rave]\ninclude = ["../outside"]'},
        {"a.c": DIVIDES, "pyproject.toml": '[tool.rave]\nrules = ["../outside"]'},
        {
            "a.py": "",
            "pyproject.toml": '[tool.rave]\nmodels = ["m"]',
            "m/a.yaml": ".." / OUTSIDE / "s.yaml",
        },
        {"a.c": DIVIDES, "pyproject.toml": OUTSIDE / "s.toml"},
        {"a.c": DIVIDES, "b.c": OUTSIDE / "s.c", "c.py": OUTSIDE / "s.py", "d": OUTSIDE},
        {"a.py": RENDERS, "templates/t.html": ".." / OUTSIDE / "t.html"},
    ],
)
def test_nothing_outside_the_project_is_quoted(files, capfd):
    outside = {
        "s.h": f"{SECRET} a;\n#error {SECRET}\n" * 3,
        "s.c": DIVIDES.replace(" n", f" {SECRET}"),
        "s.py": INJECTS.replace('"a"', f'"{SECRET}"'),
        "s.yaml": f"{SECRET}: 1\nrules: [{{id: {SECRET}}}]\n",
        "s.toml": f"[tool.rave]\n{SECRET} = 1\n",
        "t.html": f"{SECRET} {{{{ q | safe }}}}",
        "flags": f"-f{SECRET}",
        "database": command(f"-f{SECRET}").replace('"."', '"../project"'),
    }
    write({OUTSIDE / name: text for name, text in outside.items()} | files)
    main(["check", ".", "-f", "json"])
    shown = "".join(capfd.readouterr())
    assert shown and SECRET not in shown and f"index {ord(SECRET[0])}" not in shown
    assert '"safe"' not in shown or "__has_include" in files["a.c"]


def test_what_the_user_names_and_loose_files_neighbours_are_read(monkeypatch):
    write({"common/x.h": "#define N 1\n", "../sdk/y.h": "#define M 1\n"})
    write({"app/a.c": '#include "../common/x.h"\n#include <y.h>\nint main(void) { return N / M; }'})
    settings = Settings(include=[os.path.abspath("../sdk")])
    assert check(["app/a.c"], settings).programs[0].verdict is Verdict.SAFE
    monkeypatch.chdir("app")
    assert "missing ../common/x.h" in str(check(["a.c"], settings).programs[0].unchecked)
    commit({})
    write({"b.c": Path("../../sdk/y.h")})
    assert "outside the project" in check(["b.c"]).programs[0].problem


def test_names_that_are_not_utf_8(monkeypatch):
    lacking = f'#include <absent.h>\n#include "h\udcfe.h"\nabsent_t it;\n{DIVIDES}'
    files = {"a\udcff.c": lacking, "h\udcfe.h": "absent_u u;\n", "p\udcff.py": INJECTS}
    write({f"d\udcff/{name}": text for name, text in files.items()})
    monkeypatch.chdir("d\udcff")
    for _ in ("fresh", "from the cache"):
        report = check(["."])
        assert (report.exit_code, places(report)) == (1, [("a\udcff.c", 6), ("p\udcff.py", 4)])
