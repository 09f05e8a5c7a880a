"""Links, odd file names, a broken cache and `kill -9`."""

import json
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from rave.api import check
from rave.cli import main

DIVIDES = "int main(void) {\n  int n = 0;\n  return 9 / n;\n}\n"
INJECTS = 'import os\nos.system("ping " + input())\n'


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    (tmp_path / "repository/.git").mkdir(parents=True)
    (tmp_path / "repository/src").mkdir()
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/kept").write_text("mine")
    monkeypatch.chdir(tmp_path / "repository")
    monkeypatch.setenv("RAVE_CACHE", str(tmp_path / "cache"))
    Path("src/a.c").write_text(DIVIDES)


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize(
    ("target", "arguments"),
    [
        ("../outside/kept", ["-o", "link"]),
        ("../outside/new", ["-o", "link"]),
        ("../outside", ["-o", "link/kept"]),
        ("../outside", ["-o", "src/../link/../outside/kept"]),
        ("../outside", ["-o", "../alias/link/kept"]),
        ("../outside", ["--counterexamples", "link/inputs"]),
        (".git/config", ["-o", "link"]),
        ("link", ["-o", "link"]),
    ],
)
def test_nothing_is_written_through_a_link_that_leads_out(target, arguments, has_git, capsys):
    if not has_git:
        Path(".git").rmdir()
    Path("link").symlink_to(target)
    Path("../alias").symlink_to("repository")
    assert main(["check", "src", *arguments]) == 2 and "link" in capsys.readouterr().err
    assert os.listdir("../outside") == ["kept"] and Path("../outside/kept").read_text() == "mine"


def test_other_links_are_followed(capsys):
    Path("inner").symlink_to("src")
    Path("../own").symlink_to("outside")
    for output in ("inner/r.json", "../own/r.json", "/dev/stdout"):
        assert main(["check", "src", "-o", output]) == 1
    assert Path("src/r.json").exists() and Path("../outside/r.json").exists()
    assert "CWE-369" in capsys.readouterr().out


def test_a_name_that_is_not_utf_8(capsys):
    Path("src/a.c").unlink()
    names = [os.fsdecode(b"src/caf\xe9.c"), os.fsdecode(b"src/caf\xe9.py")]
    for_bandit = INJECTS + "os.chmod('a', 0o777)\n"
    for name, code in zip(names, (DIVIDES, for_bandit), strict=True):
        Path(name).write_text(code)
    for kind, shown in (("text", r"caf\xe9.c:3"), ("html", r"caf\xe9.c:3"), ("sarif", "caf%E9.c")):
        assert main(["check", ".", "-f", kind, "--counterexamples", "inputs"]) == 1
        assert shown in capsys.readouterr().out
    assert os.listdir("../cache/python") and len(list(Path("../cache/runs").glob("*/*"))) == 3
    for report in ("old.sarif", "old.json"):
        assert main(["check", ".", "-o", report]) == 1
        assert main(["check", ".", "--baseline", report]) == 0
    findings = json.loads(Path("old.json").read_bytes())["findings"]
    assert sorted({each["path"] for each in findings}) == names
    assert all(each["excerpt"] for each in findings)


@pytest.mark.parametrize("in_the_way", ["../cache", "../cache/runs"])
def test_a_cache_that_cannot_be_used_costs_no_finding(in_the_way):
    Path(in_the_way).parent.mkdir(exist_ok=True)
    Path(in_the_way).touch()
    Path("b.py").write_text(INJECTS)
    report = check(["."])
    assert (len(report.findings), report.exit_code) == (2, 1)
    assert "RAVE_CACHE" in report.warnings[0].note


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


DOUBLED = "".join(f"#define M{n} M{n - 1} M{n - 1}\n" for n in range(1, 40))
SPINS = "int main(void) { int a[2] = {0}; for (long n = 0; n < 1e11; n++) a[n & 1] ^= 1; }\n"


@pytest.mark.parametrize("code", [f"#define M0\n{DOUBLED}M39\n", SPINS], ids=["compiler", "worker"])
def test_kill_9_leaves_no_child(code):
    Path("src/a.c").write_text(code)
    with subprocess.Popen(["rave", "check", ".", "--timeout", "60"]) as running:
        children = []
        while running.poll() is None:
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process(running.pid).children(recursive=True)
                if any(each.cpu_times().user > 0.7 for each in children):
                    running.kill()
                    break
            time.sleep(0.05)
    deadline = time.monotonic() + 20
    while any(map(is_alive, children)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert running.returncode == -9 and not any(map(is_alive, children))
