"""The `rave check` command, as users run it."""

import json
import os
import signal
import subprocess
import sys
import time
import zipfile

import psutil
import pytest
from conftest import ROOT
from sarif_pydantic import Sarif

from rave.api import Finding, Scan, Settings, check

DIVIDES = "#include <stdio.h>\nint main(void) {\n  int n = getchar();\n  return 9 / n;\n}\n"
CORRECT = "int main(void) { int a[2] = {0, 1}; return a[1]; }\n"
SLOW = """int main(void) {
    int cells[2] = {0, 0};
    for (long turn = 0; turn < 100000000000; turn++) cells[turn & 1] ^= 1;
    return cells[0];
}
"""
INJECTS = """import os
from flask import request


def ping():
    os.system("ping " + request.args["h"])
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(**files):
        for name, content in files.items():
            path = tmp_path / name.replace("__", "/").replace("_", ".")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


def rave(*arguments, **environment):
    return subprocess.run(
        ["rave", "check", *arguments], capture_output=True, text=True, env=os.environ | environment
    )


def report(*arguments):
    return json.loads(rave("--format", "json", *arguments).stdout)


def found(document):
    return [(each["path"], each["line"], each["cwe"]) for each in document["findings"]]


def verdicts(document):
    return {each["path"]: each["verdict"] for each in document["programs"]}


def test_exit_codes_and_text(project):
    project(ok_c=CORRECT, zero_c=DIVIDES, broken_c="int main( {")
    safe, flawed, mixed = rave("ok.c"), rave("zero.c"), rave(".")
    assert (safe.returncode, flawed.returncode, mixed.returncode) == (0, 1, 2)
    assert "ok.c: safe" in safe.stdout and "Assumed:" in safe.stdout
    for part in ("zero.c:4: CWE-369", "(Low)", "return 9 / n;", "line 3: `getchar()` returns 0"):
        assert part in flawed.stdout and part in mixed.stdout
    assert "broken.c: unsupported" in mixed.stdout


def test_programs_are_linked_with_what_they_need(project):
    project(
        app__main_c='#include "table.h"\nint main(void) { return look_up(SIZE); }\n',
        app__other_c='#include "table.h"\nint main(void) { return look_up(0); }\n',
        lib__table_h="int look_up(int);\n",
        lib__table_c="static int cells[4];\nint look_up(int i) {\n  return cells[i];\n}\n",
    )
    document = report(".", "-DSIZE=4")
    assert found(document) == [("lib/table.c", 3, "CWE-125")]
    assert verdicts(document) == {"app/main.c": "violated", "app/other.c": "safe"}
    assert verdicts(report("app/main.c", "-I", "lib", "-D", "SIZE=3")) == {"app/main.c": "safe"}
    [alone] = report("lib/table.c")["findings"]
    assert alone["entry_point"] == "look_up"
    assert "needs a hostile caller of look_up()" in rave("lib/table.c").stdout


def test_compile_commands_give_options_and_run_nothing(project, tmp_path):
    entry = {"directory": ".", "file": "a.c", "command": "touch ran -DN=0 -fplugin=x.so -c a.c"}
    project(a_c="int main(void) { int n = N; return 1 / n; }\n")
    (tmp_path / "compile_commands.json").write_text(json.dumps([entry]))
    for arguments in (["."], ["compile_commands.json"], ["a.c", "-p", "."]):
        assert found(report(*arguments)) == [("a.c", 1, "CWE-369")]
    assert not (tmp_path / "ran").exists()


def test_odd_files_get_a_result_or_a_reason(project, tmp_path):
    project(
        empty_c="",
        empty_py="",
        binary_c=b"\x7fELF\0\0",
        latin_c=f"/* caf\xe9 */ {DIVIDES}".replace("*/ #", "*/\n#").encode("latin-1"),
        latin_py="name = 'caf\xe9'\n".encode("latin-1"),
        declared_py=f"# coding: latin-1\n# caf\xe9\n{INJECTS}".encode("latin-1"),
        crlf_c=b"\xef\xbb\xbf" + DIVIDES.replace("\n", "\r\n").encode(),
        crlf_py=INJECTS.replace("\n", "\r\n"),
        header_c='#include "absent.h"\nint main(void) { absent_t a = {0}; return a.b; }\n',
        syntax_py="def f(:\n",
        huge_c=" " * 3_000_000,
        **{"-with space_c": DIVIDES},
    )
    (tmp_path / "loop.c").symlink_to("loop.c")
    (tmp_path / "again").symlink_to(".")
    os.mkfifo(tmp_path / "pipe.c")

    run = rave("--format", "json", ".", "absent.c")

    document = json.loads(run.stdout)
    problems = {each["path"]: each["problem"] for each in document["programs"] if each["problem"]}
    causes = {
        "absent.c": "No such file",
        "binary.c": "binary",
        "huge.c": "2 MiB",
        "latin.py": "UTF-8",
        "loop.c": "symbolic links",
        "pipe.c": "regular file",
        "syntax.py": "line 1",
    }
    assert problems.keys() == causes.keys()
    assert all(cause in problems[path] for path, cause in causes.items()), problems
    [lacking] = (each for each in document["programs"] if each["path"] == "header.c")
    assert lacking["verdict"] == "bounded-safe" and "absent.h" in str(lacking["unchecked"])
    assert sorted(found(document)) == [
        ("-with space.c", 4, "CWE-369"),
        ("crlf.c", 4, "CWE-369"),
        ("crlf.py", 6, "CWE-78"),
        ("declared.py", 8, "CWE-78"),
        ("latin.c", 5, "CWE-369"),
    ]
    assert "safe" not in verdicts(document).values()
    assert run.returncode == 2 and "Traceback" not in run.stderr
    assert rave("--", "-with space.c").returncode == 1


def test_python_is_never_executed_and_never_safe(project, tmp_path):
    project(bandit_py=f"open({str(tmp_path / 'ran')!r}, 'w')\n", json_py="import bandit\n")
    assert set(verdicts(report(".")).values()) <= {"no-finding", "suspected"}
    assert not (tmp_path / "ran").exists()


def test_one_flaw_seen_by_two_detectors_is_one_finding(project):
    class Mine:
        def scan(self, sources):
            return Scan([Finding(77, sources[0].path, 6, "A shell.", ("mine",))])

    project(a_py=INJECTS)
    [finding] = check(["a.py"], Settings(detectors=[Mine()])).findings
    assert finding.rules == ("flow:command-injection", "mine")
    assert finding.status == "suspected" and finding.fix


def test_flows_go_through_helpers_for_each_call(project):
    project(
        a_py="""import os, sqlite3
from flask import request

def given(name):
    return request.args.get(name)

def page(name):
    if not name:
        return None
    return os.path.join("/srv", name)

def load(path):
    return open(path).read()

def number(text):
    return str(int(text))

class Shop:
    def find(self, where):
        return self.db.execute(where)

    def search(self):
        self.find(number(given("id")))
        load(page("index.html"))
        return load(page(given("page")))
"""
    )
    [finding] = report("a.py")["findings"]
    assert (finding["line"], finding["cwe"]) == (13, "CWE-22")
    lines = [step["line"] for step in finding["flow"]]
    assert (lines[0], lines[-1]) == (5, 13) and {10, 25} <= set(lines)


def test_inline_suppression_and_baseline(project):
    project(a_c=DIVIDES.replace("9 / n;", "9 / n; // rave: ignore[CWE-369]"), b_c=DIVIDES)
    project(c_c=DIVIDES.replace("9 / n;", '9 / n; puts("// rave: ignore"); // rave: ignore[78]'))
    assert [path for path, _, _ in found(report("."))] == ["b.c", "c.c"]
    for name in ("old.json", "old.sarif"):
        project(b_c=DIVIDES, d_c=CORRECT)
        assert rave(".", "-o", name).returncode == 1
        project(b_c="\n\n" + DIVIDES)
        assert rave(".", "--baseline", name).returncode == 0
        project(d_c=DIVIDES)
        assert found(report(".", "--baseline", name)) == [("d.c", 4, "CWE-369")]


def test_a_baseline_of_format_1_opens(project):
    project(b_c=DIVIDES)
    assert rave("b.c", "--baseline", ROOT / "tests/stored/baseline-1.json").returncode == 0


def test_settings_come_from_pyproject(project):
    project(
        pyproject_toml='[tool.rave]\ndefine = ["N=0"]\nexclude = ["vendor"]\n',
        a_c="int main(void) { int n = N; return 1 / n; }\n",
        vendor__b_c=DIVIDES,
    )
    assert found(report(".")) == [("a.c", 1, "CWE-369")]
    project(pyproject_toml="[tool.rave]\ntimeot = 3\n")
    run = rave(".")
    assert run.returncode == 2 and "Did you mean timeout?" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--timeout", "0"], "timeout must be"),
        (["--baseline", "none.json"], "Cannot read the baseline"),
        (["-I", "none"], "does not exist"),
        (["-o", "a.c"], "not source code"),
        (["--rules", "none"], "no .yaml rule files"),
    ],
)
def test_bad_usage(project, arguments, cause):
    project(a_c=CORRECT)
    run = rave("a.c", *arguments)
    assert run.returncode == 2 and cause in run.stderr


def test_the_budget_goes_to_the_greatest_risk_first(project):
    project(a_c=DIVIDES.replace("int n = getchar();", "float n = getchar();"), z_c=SLOW)
    document = report(".", "--budget", "0.45", "--no-cache")
    assert verdicts(document) == {"a.c": "not-run", "z.c": "not-run"}
    assert [each["path"] for each in document["programs"] if each["cpu_seconds"]] == ["z.c"]
    spent = rave(".", "--budget", "0")
    assert spent.returncode == 2 and "left unchecked: the budget ran out" in spent.stdout
    allowed = rave(".", "--budget", "0", "--allow-unfinished")
    assert allowed.returncode == 0 and "z.c: not-run" in allowed.stdout
    assert found(report("a.c", "--budget", "5")) == [("a.c", 4, "CWE-369")]


def test_a_search_that_runs_out_of_time_says_what_it_left(project):
    project(a_c=SLOW)
    [program] = report("a.c", "--timeout", "0.001")["programs"]
    assert program["verdict"] in ("timeout", "bounded-safe")
    assert program["problem"] or program["unchecked"]


def test_interrupt_prints_what_was_found(project):
    project(
        a_c="int main(void) { int a[2]; for (int i = 0; i < 3; i++) a[i] = i + 1; }\n", z_c=SLOW
    )
    rave("a.c", "--timeout", "600")
    command = ["rave", "check", ".", "--timeout", "600", "--jobs", "2"]

    def heed_interrupts():  # a shell's background job ignores them, and so would its children
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"stdout": subprocess.PIPE, "text": True, "preexec_fn": heed_interrupts}
    with subprocess.Popen(command, **options) as running:
        deadline = time.monotonic() + 60
        busy = []
        while not busy and time.monotonic() < deadline:
            time.sleep(0.2)
            for child in psutil.Process(running.pid).children():
                try:
                    busy += [child] * (child.cpu_times().user > 1)
                except psutil.Error:
                    continue
        running.send_signal(signal.SIGINT)
        output = running.communicate()[0]
    assert running.returncode == 130
    assert "a.c:1: CWE-787" in output and "z.c: not-run" in output
    assert busy and not busy[0].is_running()


def test_sarif_and_html_keep_text_as_text(project):
    project(
        **{"a <b>_c": DIVIDES.replace("9 / n;", "9 / n; // </pre><script>\x1b[2J")}, b_py=INJECTS
    )
    document = json.loads(rave(".", "--format", "sarif").stdout)
    [run] = Sarif.model_validate(document).runs
    places = [result.locations[0].physical_location for result in run.results]
    assert [(p.artifact_location.uri, p.region.start_line) for p in places] == [
        ("b.py", 6),
        ("a%20%3Cb%3E.c", 4),
    ]
    assert [result.rule_id for result in run.results] == ["CWE-78", "CWE-369"]
    assert all(result["codeFlows"] for result in document["runs"][0]["results"])
    page = rave(".", "--format", "html").stdout
    assert "</pre><script>" not in page and "a &lt;b&gt;.c" in page
    assert "\x1b" not in rave(".").stdout


def test_own_rules_and_detectors(project):
    project(
        rules__mine_yaml="""rules:
  - id: no-raw-orders
    mode: taint
    languages: [python]
    message: An order goes to the warehouse unchecked.
    metadata: {cwe: CWE-20}
    pattern-sources: [pattern: read_order()]
    pattern-sinks: [pattern: ship(...)]
""",
        a_py="def send(order):\n    ship(order)\n\nsend(read_order())  # TODO\n",
    )
    assert found(report("a.py", "--rules", "rules")) == [("a.py", 2, "CWE-20")]

    class Todo:
        def scan(self, sources):
            return Scan([Finding(546, each.path, 4, "Unfinished.", ("todo",)) for each in sources])

    [finding] = check(["a.py"], Settings(detectors=[Todo()])).findings
    assert (finding.cwe, finding.path, finding.name) == (546, "a.py", "Suspicious Comment")

    project(
        rules__mine_yaml="rules: [{id: x, languages: [python], message: m, pattern: 'f((', "
        "metadata: {cwe: 20}}]"
    )
    run = rave("a.py", "--rules", "rules")
    assert run.returncode == 2 and "rule x" in run.stdout + run.stderr


def test_the_wheel_works_outside_the_checkout(project, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))).extractall(tmp_path / "site")
    project(code__a_c=DIVIDES, code__b_py=INJECTS)
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['pandas', 'snakemake', 'scipy']));"
        "import rave.cli; assert 'site' in rave.cli.__file__.split('/'); sys.exit(rave.cli.main())"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, "check", "code", "--no-cache", "--format", "html"],
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1 and "CWE-369" in run.stdout and "CWE-78" in run.stdout
