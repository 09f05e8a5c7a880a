"""The process in which Python is analysed: its limits, its time, and what it loads."""

import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from rave.api import RaveError, Settings, check, shared
from rave.check.run import flow_programs, workers

INJECTS = 'import os\nfrom flask import request\ndef ping():\n    os.system(request.args["h"])\n'
ROUTE = """
@app.route("/{0}")
def view{0}():
    name = request.args["name"].strip() + "{0}"
    return str(len(os.path.join("pages", name)))
"""
HEAD = "import os\nfrom flask import Flask, request\napp = Flask(__name__)\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.py").write_text(INJECTS)


def flow_workers(parent=None):
    children = psutil.Process(parent).children()
    return [each for each in children if runs(each, workers.FLOW["python"].module)]


def runs(process, module):
    try:
        return module in process.cmdline()
    except psutil.Error:
        return False


@pytest.fixture
def worker():
    """A new one that has answered once, and that no later test gets."""
    for each in flow_workers():
        each.kill()
        each.wait()
    check(["a.py"], Settings(cache=False))
    [waiting] = flow_workers()
    yield waiting
    if waiting.is_running():
        waiting.kill()
        waiting.wait()


def write_large_application(files):
    for number in range(files):
        Path(f"views{number}.py").write_text(HEAD + "".join(map(ROUTE.format, range(2000))))


def problems(report):
    assert report.exit_code == 2
    [problem] = {each.problem for each in report.programs}
    return problem


def test_it_stays_for_the_next_check_with_its_limits(worker):
    assert [each.cwe for each in check(["a.py"], Settings(cache=False)).findings] == [78]
    assert flow_workers() == [worker]
    assert worker.rlimit(psutil.RLIMIT_AS)[0] == 4 * 10**9
    assert 30 < worker.rlimit(psutil.RLIMIT_CPU)[0] < 40
    assert worker.environ()["PYTHONHASHSEED"] == "0"


def test_a_deep_tree_fits_its_stack():
    branches = "".join(f"    elif n == {n}:\n        pass\n" for n in range(600))
    Path("a.py").write_text(INJECTS + "def pick(n):\n    if n < 0:\n        pass\n" + branches)
    assert check(["a.py"]).exit_code == 1


def test_its_time_is_counted_and_shared_by_size(worker):
    Path("b.py").write_text(HEAD + "".join(map(ROUTE.format, range(500))))
    Path("conftest.py").write_text("x = 1\n" * 9000)
    before, its_before = shared.cpu_seconds - time.process_time(), sum(worker.cpu_times())
    small, large, test = check(["."], Settings(cache=False)).programs
    counted = shared.cpu_seconds - time.process_time() - before
    assert small.cpu_seconds + large.cpu_seconds == pytest.approx(counted, abs=0.03)
    assert 0 < counted <= sum(worker.cpu_times()) - its_before + 0.03
    sizes = os.path.getsize("b.py") / os.path.getsize("a.py")
    assert large.cpu_seconds / small.cpu_seconds == pytest.approx(sizes, rel=0.05)
    assert test.cpu_seconds == 0


def test_past_its_memory_every_file_says_so_and_nothing_excuses_it(worker):
    worker.rlimit(psutil.RLIMIT_AS, (worker.memory_info().vms + 12 * 2**20, 4 * 10**9))
    Path("table.py").write_text("import os\nos.system(NAMES)\nNAMES = [" + "x," * 60_000 + "]\n")
    report = check(["."], Settings(allow_unanalysed=True))
    assert "needs more than its 4 GB of memory" in problems(report)
    assert not worker.is_running()
    assert check(["."]).exit_code == 1


def test_past_its_time_every_file_says_so(worker, monkeypatch):
    monkeypatch.setattr(flow_programs, "BACKSTOP_SECONDS", 0)
    monkeypatch.setattr(flow_programs, "BACKSTOP_SECONDS_PER_LINE", 0)
    monkeypatch.setattr(flow_programs.bandit.Bandit, "_scan_each", _refuse)
    write_large_application(12)
    report = check(["."], Settings(cache=False))
    assert "overran its 0 s of CPU time" in problems(report)
    assert sum(each.cpu_seconds for each in report.programs) > 0


def _refuse(*_):
    raise RaveError("Bandit would take long on so much code.")


@pytest.mark.parametrize(
    ("cause", "problem"), [(signal.SIGSEGV, "the engine crashed"), (signal.SIGKILL, workers.KILLED)]
)
def test_after_a_crash_bandits_guesses_count(worker, cause, problem):
    Path("b.py").write_text("x = 1\n")
    worker.suspend()
    with ThreadPoolExecutor(1) as pool:
        checking = pool.submit(check, ["."])
        while shared._workers._waiting(workers.FLOW["python"]) and not checking.done():
            time.sleep(0.01)
        worker.send_signal(cause)
        with suppress(psutil.NoSuchProcess):
            worker.resume()
        report = checking.result()
    assert problems(report) == problem
    assert [each.rules for each in report.findings] == [("bandit:B605",)]


def test_bandit_runs_beside_it(worker):
    Path("b.py").write_text("import tempfile\ntempfile.mktemp()\n")
    worker.suspend()
    with ThreadPoolExecutor(1) as pool:
        checking = pool.submit(check, ["."], Settings(cache=False, jobs=1))
        deadline, is_running = time.monotonic() + 30, False
        while not is_running and time.monotonic() < deadline:
            is_running = any(runs(each, "bandit") for each in psutil.Process().children())
        worker.resume()
    assert is_running and {each.path for each in checking.result().findings} == {"a.py", "b.py"}


def test_an_interrupt_ends_it_at_once():
    write_large_application(2)

    def heed_interrupts():  # a shell's background job ignores them, and so would its children
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"stdout": subprocess.PIPE, "text": True, "preexec_fn": heed_interrupts}
    with subprocess.Popen(["rave", "check", ".", "--no-cache"], **options) as running:
        while not (started := flow_workers(running.pid)):
            assert running.poll() is None
        started[0].suspend()  # as one that never answers
        while psutil.Process(running.pid).num_threads() < 3:
            assert running.poll() is None
        running.send_signal(signal.SIGINT)
        output = running.communicate(timeout=20)[0]
    assert running.returncode == 130 and "a.py: not-run" in output
    assert not started[0].is_running()


def test_the_cache_follows_the_folder_of_each_check(worker, monkeypatch, tmp_path):
    Path("other").mkdir()
    monkeypatch.chdir("other")
    monkeypatch.setenv("RAVE_CACHE", "kept")
    check([tmp_path / "a.py"])
    [snapshot] = Path("kept/python").iterdir()
    written = snapshot.stat().st_ino
    assert check([tmp_path / "a.py"]).findings and snapshot.stat().st_ino == written


def test_a_bad_model_ends_the_check():
    Path("model.yaml").write_text("sinks: [{match: ship, kind: nonesuch}]\n")
    with pytest.raises(RaveError, match=r"The model in model\.yaml is not valid"):
        check(["a.py"], Settings(models=["model.yaml"]))


def imported(*arguments):
    """The modules that `rave check` loads, and those that its workers do."""
    script = "import sys; from rave.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", script, "check", "--no-cache", *arguments],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
    )
    own = set(run.stdout.splitlines()[-1].split())
    return own, set(re.findall(r"\| +([\w.]+)$", run.stderr, re.MULTILINE)) - own


def test_each_language_loads_only_its_own_engine():
    own, in_worker = imported("a.py")
    assert "rave.python.interpreter" in in_worker
    assert not [name for name in own | in_worker if name in ("z3", "rave.c.engine")]
    assert not [name for name in own if ".models" in name]
    assert not {"tree_sitter", "rave.javascript.module"} & (own | in_worker)
    Path("a.c").write_text("int main(void) { return 0; }\n")
    own, in_worker = imported("a.c")
    assert "rave.c.engine" in in_worker
    assert not [name for name in own | in_worker if name.startswith(("rave.python", "rave.flow"))]
    assert "tree_sitter" not in own | in_worker
