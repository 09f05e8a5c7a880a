"""What a team meets on every commit. Each test calls the command's own `main`."""

import gzip
import io
import json
import os
import shutil
import subprocess
import sys
import time
import zlib
from pathlib import Path

import pytest
import yaml
from conftest import ROOT
from projects import commit, edit, git, write

from rave.api import Finding, Scan, Settings, check
from rave.cli import main
from rave.core.finding import Input

DIVIDES = "#include <stdio.h>\nint main(void) {\n  int n = getchar();\n  return 9 / n;\n}\n"
TABLE = {
    "include/table.h": "#define SIZE 4\nint look_up(int);\n",
    "lib/cells.c": '#include "table.h"\nstatic int cells[4];\n'
    "int look_up(int i) {\n  return cells[i];\n}\n",
    "app/main.c": '#include "table.h"\nint main(void) {\n  return look_up(SIZE - 1);\n}\n',
    "app/old.c": DIVIDES,
}
WRAPPER = """import os
from flask import request

def run(command):
    os.system(command)

def ping():
    run("ping " + request.args["h"])
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


@pytest.fixture
def rave(capfd):
    def run(*arguments):
        status = main(["check", "--format", "json", *map(str, arguments)])
        out, err = capfd.readouterr()
        document = json.loads(out) if out.startswith("{") else {"exit_code": status}
        findings, programs = document.get("findings", ()), document.get("programs", ())
        return document | {
            "out": out,
            "err": err,
            "found": sorted((each["path"], each["line"]) for each in findings),
            "verdicts": {each["path"]: each["verdict"] for each in programs},
        }

    return run


@pytest.mark.parametrize(
    ("conditions", "failing"),
    [
        ([], {"low.c", "high.c", "weak.c"}),
        (["proved"], {"low.c", "high.c"}),
        (["proved,high"], {"high.c"}),
        (["High,hostile-caller,proved"], {"high.c", "library.c"}),
        (["proved,high", "medium"], {"high.c", "weak.c"}),
        (["never"], set()),
    ],
)
def test_fail_on(rave, conditions, failing):
    write(
        {
            "low.c": DIVIDES,
            "high.c": "int main(void) { int a[2], i = 2; a[i] = 1; return 0; }\n",
            "weak.c": 'const char *password = "hunter22";\n',
            "library.c": "static int a[2];\nint get(int i) { return a[i]; }\n",
        }
    )
    run = rave(".", *(f"--fail-on={each}" for each in conditions))
    assert len(run["findings"]) == 4
    assert {each["path"] for each in run["findings"] if each["fails"]} == failing
    assert run["exit_code"] == bool(failing)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.c", "--fail-on", "severe"], "fail-on has no 'severe'"),
        (["a.c", "--entry-point", "absent"], "entry point absent is in none"),
        (["a.c", "--counterexamples", "a.c"], "not a folder"),
        (["a.c", "--stdin-name", "b.c"], "needs -"),
        (["--diff", "HEAD"], "needs a git repository"),
        ([], "Name a file or a folder"),
    ],
)
def test_bad_usage(rave, arguments, cause):
    write({"a.c": DIVIDES})
    run = rave(*arguments)
    assert run["exit_code"] == 2 and cause in run["err"]


def test_entry_points_and_preconditions(rave):
    write({"a.c": "static int a[2];\nint get(int i) { return a[i]; }\n"})
    assert rave("a.c", "--entry-point", "get")["exit_code"] == 1
    assert rave("a.c", "--precondition", "get: i >= 0 && i < 2")["found"] == []


def test_one_file_is_checked_with_its_project(rave):
    commit(TABLE)
    for path in ("app/main.c", "lib/cells.c", "include/table.h"):
        run = rave(path)
        assert (run["verdicts"], run["found"]) == ({"app/main.c": "safe"}, [])
    edit("include/table.h", "SIZE 4", "SIZE 5")
    for path in ("app/main.c", "lib/cells.c", "include/table.h"):
        run = rave(path)
        assert (run["found"], run["exit_code"]) == ([("lib/cells.c", 4)], 1)


def test_one_python_file_is_checked_with_its_project(rave):
    commit(
        {
            "app/shell.py": "import os\n\ndef run(command):\n    os.system(command)\n",
            "app/views.py": "from flask import request\nfrom app import shell\n\n"
            'def ping():\n    shell.run(request.args["h"])\n',
            "app/old.py": WRAPPER,
        }
    )
    for path in ("app/shell.py", "app/views.py"):
        [finding] = rave(path)["findings"]
        assert (finding["path"], finding["flow"][0]["path"]) == ("app/shell.py", "app/views.py")
    edit("app/views.py", "ping", "pong")
    assert rave("--diff", "HEAD")["found"] == [("app/shell.py", 4)]


def test_diff_checks_what_a_change_can_affect(rave):
    commit({**TABLE, "old.py": WRAPPER, "README": "a"})
    write({"README": "b"})
    run = rave("--diff", "HEAD")
    assert (run["exit_code"], run["programs"], run["found"]) == (0, [], [])
    for name, old, new in (
        ("lib/cells.c", "cells[i]", "cells[i + 1]"),
        ("lib/cells.c", "cells[4]", "cells[3]"),
        ("include/table.h", "SIZE 4", "SIZE 5"),
    ):
        edit(name, old, new)
        run = rave("--diff", "HEAD")
        assert (run["verdicts"], run["found"]) == ({"app/main.c": "violated"}, [("lib/cells.c", 4)])
        edit(name, new, old)
    write({'né "w".c': DIVIDES})
    assert rave("--diff", "HEAD")["found"] == [('né "w".c', 4)]
    git("add", ".")
    assert rave("--diff", "HEAD")["found"] == [('né "w".c', 4)]
    assert "Cannot compare with '--output=x'" in rave("--diff=--output=x")["err"]


def test_diff_checks_the_programs_that_include_an_edited_file(rave):
    ratios = "int half(int n) {\n return n / 2;\n}\nint share(int n) {\n return 9 / n;\n}\n"
    main = '#include "ratios.c"\nint main(void) {{ return {}; }}\n'
    commit({"ratios.c": ratios, "a.c": main.format("half(1)"), "b.c": main.format("share(0)")})
    edit("ratios.c", "half(int n) {\n return n / 2", "half(const int n) {\n return n / (n - 1)")
    run = rave("--diff", "HEAD")
    assert (run["verdicts"]["a.c"], run["verdicts"]["b.c"]) == ("violated", "violated")
    assert set(run["found"]) == {("ratios.c", 2), ("ratios.c", 5)}


def test_an_exported_function_that_no_main_calls_is_checked(rave):
    commit(
        TABLE | {"lib/cells.c": TABLE["lib/cells.c"] + "int last(void) {\n return cells[3];\n}\n"}
    )
    edit("lib/cells.c", "cells[3]", "cells[SIZE - 5]")
    assert list(rave("--diff", "HEAD")["verdicts"]) == ["app/main.c", "lib/cells.c"]
    for arguments in (["--diff", "HEAD"], ["lib/cells.c"], ["."]):
        assert ("lib/cells.c", 7) in rave(*arguments)["found"]


def test_git_runs_no_program_that_the_repository_names(rave):
    commit({"a.c": DIVIDES, ".gitattributes": "*.c filter=f diff=d\n", ".gitignore": "a.c\n"})
    git("add", "-f", "a.c")
    git("commit", "-m", "Add")
    for key in ("filter.f.clean", "diff.d.textconv", "diff.external", "core.fsmonitor"):
        git("config", key, "touch ran; cat")
    git("config", "filter.f.required", "true")
    edit("a.c", "9", "8")
    assert rave("--diff", "HEAD")["found"] == [("a.c", 4)]
    assert not Path("ran").exists()


def test_standard_input(rave, monkeypatch):
    def given(text, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return rave("-", *arguments)

    assert given(DIVIDES)["found"] == [("stdin.c", 4)]
    assert given(WRAPPER)["found"] == [("stdin.py", 8)]
    assert "empty" in given("")["err"]
    commit(TABLE)
    run = given(TABLE["app/main.c"].replace("SIZE - 1", "SIZE"), "--stdin-name", "app/main.c")
    assert (run["verdicts"], run["found"]) == ({"app/main.c": "violated"}, [("lib/cells.c", 4)])


def test_what_a_search_of_a_folder_passes_over(rave):
    names = ["a.c", "out/b.c", "sub/c.gen.c", "sub/keep.gen.c", "x.rs", "y.cpp", "z.cc", "out/q.go"]
    write({**dict.fromkeys(names, DIVIDES), ".gitignore": "/out/\n*.gen.c\n!\n"})
    write({"sub/.gitignore": "!keep.gen.c\n"})
    Path(".#a.c").symlink_to("someone@host.1234")
    Path("gone.c").symlink_to("nowhere.c")
    run = rave(".")
    assert (list(run["verdicts"]), run["exit_code"]) == (["a.c", "sub/keep.gen.c"], 1)
    assert run["skipped"] == {"C++": 2, "Rust": 1, "dangling link": 1}
    assert "Skipped 4 files (2 C++, 1 Rust, 1 dangling link)" in run["err"]
    git("init")
    assert list(rave("out")["verdicts"]) == ["out/b.c"]
    git("add", "-f", "out/b.c")
    assert "out/b.c" in rave(".")["verdicts"]


def test_the_name_of_an_environment_variable_is_no_secret(rave):
    write({"a.py": 'import os\nSECRET_KEY = os.getenv("APP_KEY", "hunter2-x9")\n'})
    [finding] = rave(".")["findings"]
    assert [2, 'SECRET_KEY = os.getenv("APP_KEY", "****")'] in finding["excerpt"]


def test_secrets_are_in_no_report_and_not_in_the_private_cache(rave, tmp_path, monkeypatch):
    monkeypatch.setenv("RAVE_CACHE", str(cache := tmp_path / "cache"))
    write(
        {
            "a.c": "#include <stdio.h>\n#include <string.h>\nint main(void) {\n"
            '  char password[20]; int zero = 0;\n  if (scanf("%19s", password) != 1) return 1;\n'
            '  if (!strcmp(password, "Zq7hunter2"))\n    return 1 / zero;\n  return 0;\n}\n',
            "b.py": 'import os\nfrom flask import request\nDB_PASSWORD = "Zq7tiger99"\n'
            'def f():\n    os.system("login Zq7tiger99 " + request.args["u"])\n'
            'KEY = """-----BEGIN RSA PRIVATE KEY-----\n' + "Zq7" * 20 + '\n-----END"""\n',
        }
    )
    for kind in ("text", "json", "sarif", "html", "json"):
        run = rave(".", "--format", kind)
        assert "a.c" in run["out"] and "Zq7" not in run["out"] + run["err"]
    assert {("a.c", 6), ("a.c", 7), ("b.py", 3), ("b.py", 5)} <= set(run["found"])
    assert cache.stat().st_mode & 0o777 == 0o700
    stored = [path for path in cache.rglob("*") if path.is_file()]
    for path in stored:
        unpack = gzip.decompress if path.suffix == ".gz" else zlib.decompress
        assert b"Zq7" not in unpack(path.read_bytes()), path
    assert stored


def test_a_baseline_holds_from_any_folder(rave, monkeypatch):
    write({"src/a.c": DIVIDES})
    rave(".", "-o", "old.json")
    monkeypatch.chdir("src")
    assert rave("a.c", "--baseline", "../old.json")["exit_code"] == 0


@pytest.mark.parametrize("kind", ["json", "sarif"])
def test_a_baseline_does_not_hide_a_new_way_through_an_old_line(rave, kind):
    write({"a.py": WRAPPER})
    rave(".", "-f", kind, "-o", "old")
    rave(".", "-f", kind, "-o", "renewed", "--baseline", "old")
    write({"a.py": "\n\n" + WRAPPER})
    assert rave(".", "--baseline", "renewed")["exit_code"] == 0
    write({"a.py": WRAPPER + '\ndef trace():\n    run("trace " + request.form["t"])\n'})
    [finding] = rave(".", "--baseline", "renewed")["findings"]
    assert [step["line"] for step in finding["flow"]] == [11, 5]


def test_a_baseline_of_version_0_1_has_the_line_inside_the_wrapper(rave, monkeypatch):
    old = {"cwe": "CWE-78", "fingerprint": "68202808a4fc762b867c5fe26729610f"}
    write({"wrap.py": WRAPPER, "old.json": json.dumps({"findings": [old], "suppressed": []})})
    monkeypatch.chdir("..")
    run = rave("project", "--baseline", "project/old.json")
    assert (run["found"], len(run["suppressed"])) == ([], 1)


def test_a_baseline_of_version_0_1_has_the_line_that_builds_the_query(rave):
    old = {"cwe": "CWE-89", "fingerprint": "d03653be5dd4ea43eea60fb9f2903811"}
    code = """import sqlite3
from flask import request

def find():
    query = "SELECT * FROM books WHERE title = '" + request.args["t"] + "'"
    return sqlite3.connect("a.db").execute(query)
"""
    write({"a.py": code, "old.json": json.dumps({"findings": [old], "suppressed": []})})
    run = rave(".", "--baseline", "old.json")
    assert (run["findings"], [each["line"] for each in run["suppressed"]]) == ([], [6])


def test_a_baseline_tells_the_callers_of_a_c_function_apart(rave):
    library = "int share(int n) {\n  return 9 / n;\n}\n"
    caller = "int share(int);\nint main(void) {\n  return share(0);\n}\n"
    write({"share.c": library, "one.c": caller})
    rave(".", "-o", "old.json")
    write({"two.c": caller.replace("return", "return 1 +")})
    [finding] = rave(".", "--baseline", "old.json")["findings"]
    assert (finding["path"], finding["flow"][0]["path"]) == ("share.c", "two.c")


@pytest.mark.parametrize("divisor", ["0", "getchar()"])
def test_a_baseline_does_not_hide_a_new_call_in_the_same_c_program(rave, divisor):
    start = "#include <stdio.h>\nstatic int share(int n) {\n  return 9 / n;\n}\nint main(void) {\n"
    old = "  if (getchar() == 'a') return share(getchar());\n"
    write({"a.c": start + old + "}\n"})
    rave(".", "-o", "old.json")
    assert rave(".", "--baseline", "old.json")["exit_code"] == 0
    write({"a.c": start + old + f"  if (getchar() == 'b') return 1 + share({divisor});\n}}\n"})
    [finding] = rave(".", "--baseline", "old.json")["findings"]
    assert (finding["line"], finding["flow"][-2]["line"]) == (3, 7)


def test_an_adapter_is_not_taken_for_the_missing_header_that_it_is_named_after(rave):
    adapter = "#pragma once\n#include <loop.h>\nstatic void attach(loop_t *it) { it->on = 1; }\n"
    main = '#include "adapters/loop.h"\nint main(int n, char **words) { return 9 / (n - 1); }\n'
    write({"adapters/loop.h": adapter, "main.c": main})
    run = rave(".")
    assert (run["exit_code"], [each["cwe"] for each in run["findings"]]) == (1, ["CWE-369"])


def test_a_suppression_holds_on_any_line_of_its_statement(rave):
    def with_comment(line, comment="// rave: ignore[CWE-369] tested"):
        lines = ["int main(void) {", "int n = 0;", "", "return 1 +", "9 / n", "+ 2;", "}"]
        lines[line - 1] += f" {comment}"
        write({"a.c": "\n".join(lines)})
        run = rave("a.c", "--require-reason")
        return run["exit_code"], [(each["line"], each["note"][:25]) for each in run["warnings"]]

    assert [with_comment(line) for line in (3, 4, 5, 6)] == [(0, [])] * 4
    assert with_comment(2) == (1, [(2, "This suppression is unuse")])
    assert with_comment(5, "/* rave: ignore */") == (1, [(5, "This suppression is not o")])
    python = WRAPPER.replace("(command)\n\n", "(\n        command,\n    )  # rave: ignore\n\n")
    write({"a.py": python + '"""\n# rave: ignore\n"""\n'})
    run = rave("a.py")
    assert (run["found"], len(run["suppressed"]), run["warnings"]) == ([], 1, [])


REPLAYED = """#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  char *mode = getenv("MODE");
  FILE *file = fopen("data/in.txt", "r");
  if (argc < 2 || argv[1][0] != '\\'' || !mode || *mode != '$' || !file) exit(0);
  if (getchar() != 200 || fgetc(file) != 'k') exit(0);
  char *first = malloc(1), *second = malloc(1);
  if (!first) exit(0);
  *second = 1;
  exit(0);
}
"""


@pytest.mark.skipif(not shutil.which("cc"), reason="the user's compiler replays it")
def test_a_counterexample_replays_under_a_sanitiser(rave):
    write({"it's $(a).c": REPLAYED})
    assert not rave(".")["findings"][0]["replay"] and os.listdir() == ["it's $(a).c"]
    [finding] = rave(".", "--counterexamples", "my inputs")["findings"]
    assert Path(finding["counterexample"], "stdin").read_bytes()[0] == 200
    replay = subprocess.run(finding["replay"], shell=True, capture_output=True, text=True)
    assert replay.returncode and "$(a).c:10" in replay.stderr and "null pointer" in replay.stderr


def test_an_input_stays_inside_its_folder_and_out_of_the_report(tmp_path):
    from rave.report import json as json_report

    names = ["../../../out", str(tmp_path / "out"), "", "a", "a/b", "x" * 300]
    given = Input(stdin="a" * 2**24, files=dict.fromkeys(names, "\xff"))

    class Inputs:
        def scan(self, sources):
            return Scan([Finding(20, sources[0].path, 1, "Bad.", ("mine",), input=given)])

    write({"a.h": "\n"})
    report = check(["a.h"], Settings(detectors=[Inputs()], counterexamples="inputs"))
    written = Path(report.findings[0].counterexample)
    assert not list(tmp_path.rglob("out")) and os.listdir(written / "files") == ["a"]
    assert len(list(written.glob("file-*"))) == 5 and (written / "stdin").stat().st_size == 2**24
    assert len(json_report.render(report)) < 3000


def test_coverage_is_in_the_report(rave):
    write({"a.c": "int main(void) {\n  int n = 1;\n  if (!n)\n    n = 5;\n  return 9 / n;\n}\n"})
    [program] = rave("a.c")["programs"]
    assert program["unreached"] == {"a.c": [[4, 4]]} and program["obligations"]["proved"] > 0
    for kind in ("text", "html"):
        shown = rave("a.c", "-f", kind)["out"]
        assert "1 of 1 functions entered" in shown and "a.c:4" in shown


def test_compilation_is_bounded(rave):
    os.mkfifo("pipe")
    doubled = "".join(f"#define M{n} M{n - 1} M{n - 1}\n" for n in range(1, 40))
    write({"a.c": '#include "pipe"\n', "b.c": f"#define M0\n{doubled}M39\n"})
    started = time.monotonic()
    waits, spins = rave(".", "--timeout", "1")["programs"]
    assert "includes a pipe" in waits["problem"] and "Raise --timeout" in spins["problem"]
    assert time.monotonic() - started < 15


def test_the_actions_script(tmp_path):
    steps = yaml.safe_load((ROOT / "action.yml").read_bytes())["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    write({"-a $(b).c": DIVIDES})
    (tmp_path / "rave").symlink_to(sys.prefix)
    inputs = {"PATHS": "-a $(b).c\n", "DIFF": "", "FAIL_ON": "proved", "ARGUMENTS": "-D\nA=1 2"}
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_OUTPUT": str(tmp_path / "output")}
    script = next(step["run"] for step in steps if step.get("id") == "check")
    command, environment = ["bash", "-eo", "pipefail", "-c", script], os.environ | inputs | runner
    log = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True).stdout
    assert "-a $(b).c:4: CWE-369" in log
    assert "\n::error file=-a $(b).c,line=4,title=CWE-369 Divide By Zero::" in log
    outputs = dict(line.split("=") for line in (tmp_path / "output").read_text().splitlines())
    [result] = json.loads(Path(outputs["sarif"]).read_bytes())["runs"][0]["results"]
    assert (outputs["exit-code"], result["ruleId"]) == ("1", "CWE-369")
