"""benchmarks/fixes.py and commits.py, on a repository of two commits that the test makes."""

import csv
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import pytest
from python_checks import write
from server import on_loopback

SCRIPT = Path(__file__).parents[1] / "benchmarks/fixes.py"
HEAD = "import os\nfrom flask import Flask, request\napp = Flask(__name__)\n"
VIEW = "@app.get('/{0}')\ndef {0}():\n    {1}\n"
FLAW, SOUND = "os.system(request.args['x'])", "os.system('date')"
# The fix moves every view three lines down, so `kept` comes to stand where `mended` was.
FLAWED = HEAD + "".join(map(VIEW.format, ["kept", "mended", "sound"], [FLAW, FLAW, SOUND]))
FIXED = "\n\n\n" + FLAWED.replace(VIEW.format("mended", FLAW), VIEW.format("mended", SOUND))
ROWS = {
    "kept": ("app.py:4-6", "78", "found, still there"),
    "mended": ("app.py:7-9", "77 78", "found, gone"),
    "removed": ("app.py:10-12 old/app.py:4-6", "78", "found, gone"),
    "other-place": ("app.py:10-12", "78", "missed"),
    "other-kind": ("app.py:4-9", "89", "missed"),
}


def environment():
    """Without the user's settings for git, clones and proxies."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(("GIT_", "RAVE_CLONES")) and "PROXY" not in name.upper()
    }
    return kept | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def git(folder, *arguments, given=b"", **variables):
    command = ["git", "-C", folder, "-c", "user.name=A", "-c", "user.email=a@example.org"]
    options = {"input": given, "env": environment() | variables, "capture_output": True}
    return subprocess.run([*command, *arguments], check=True, **options).stdout


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Change")
    return git(folder, "rev-parse", "HEAD").decode().strip()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    clones = tmp_path_factory.mktemp("clones")
    folder = clones / "acme/shop"
    write(folder, {"app.py": FLAWED, "old/app.py": HEAD + VIEW.format("old", FLAW)})
    write(folder, {"a b.txt": "same", "docs/copy.txt": "same", "huge.txt": "a" * (2**21 + 1)})
    (folder / "link.py").symlink_to("app.py")
    git(folder, "init")
    flawed = commit(folder)
    (folder / "old/app.py").unlink()
    write(folder, {"app.py": FIXED})
    fixed = commit(folder)
    manifest = clones / "fixes.csv"
    with manifest.open("w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow("id repo flawed fixed root include define places cwes".split())
        for name, (places, cwes, _) in ROWS.items():
            writer.writerow([name, "acme/shop", flawed, fixed, ".", "", "", places, cwes])
    return SimpleNamespace(clones=clones, folder=folder, manifest=manifest, flawed=flawed)


def hosting(repository):
    """As /acme/shop on loopback. A shallow fetch needs git's own protocol, and not just files."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer("advertisement", "--advertise-refs")

        def do_POST(self):
            self.answer("result", given=self.rfile.read(int(self.headers["Content-Length"])))

        def answer(self, kind, *options, given=b""):
            if not self.path.startswith("/acme/shop/"):
                self.send_error(404)
                return
            command = ("upload-pack", "--stateless-rpc", *options, ".")
            body = git(repository, *command, given=given, GIT_PROTOCOL="version=2")
            self.send_response(200)
            self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    return on_loopback(Handler)


def benchmark(project, work, *options):
    command = [sys.executable, SCRIPT, "python", "--manifest", project.manifest, "--work", work]
    return subprocess.run([*command, *options], env=environment(), capture_output=True, text=True)


def assert_scored(run, project, work):
    lines = [line.split(maxsplit=2) for line in run.stdout.splitlines()[: len(ROWS)]]
    tree = f"shop-{project.flawed[:8]}"
    assert lines == [[name, tree, row[2]] for name, row in ROWS.items()], run.stderr
    words = " ".join(run.stdout.split())
    assert "of 5 (3 fail the gate) 3.00" in words and "gone at the fix (2) 66.67 %" in words
    assert run.returncode == 1 and run.stderr.startswith("Missed: Flaws found")

    with (work / "draw.csv").open() as stream:
        assert sorted(csv.reader(stream)) == [
            [tree, path, line, "CWE-78"]
            for path, line in [("app.py", "6"), ("app.py", "9"), ("old/app.py", "6")]
        ]
    # The link and the file of over 2 MiB are left out.
    files = (path for path in (work / tree).rglob("*") if path.is_file())
    assert {path.relative_to(work / tree).as_posix(): path.read_text() for path in files} == {
        "app.py": FLAWED,
        "old/app.py": HEAD + VIEW.format("old", FLAW),
        "a b.txt": "same",
        "docs/copy.txt": "same",
    }


def test_from_local_clones(project, tmp_path):
    assert_scored(benchmark(project, tmp_path, "--clones", project.clones), project, tmp_path)
    assert not git(project.folder, "status", "--porcelain")


def test_from_a_host(project, tmp_path):
    with hosting(project.folder) as host:
        assert_scored(benchmark(project, tmp_path, "--host", host), project, tmp_path)


def test_a_missing_clone_is_named(project, tmp_path):
    run = benchmark(project, tmp_path / "work", "--clones", tmp_path)
    assert (run.returncode, run.stderr) == (1, f"{tmp_path} has no clone of acme/shop.\n")


def test_a_host_without_the_repository_is_answered_with_advice(project, tmp_path):
    with hosting(project.folder) as host:
        run = benchmark(project, tmp_path, "--host", f"{host}/elsewhere")
    assert run.returncode == 1 and run.stderr.startswith("Cannot fetch acme/shop: ")
    assert "--clones" in run.stderr
