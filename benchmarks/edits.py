"""How soon `rave hook` tells an agent what one edit has broken, in a large project.

    python benchmarks/edits.py c FOLDER
    python benchmarks/edits.py python|javascript FOLDER

FOLDER is copied, and each edit of a seeded draw changes one function of the copy. The time is that
of the whole hook, from the start of its process, at a stop that no other event has prepared. If it
reports nothing, the full check behind it is awaited, to see whether that finds a flaw.
The code is analysed, never run.
"""

import argparse
import ast
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from measure import finish, tell

from rave.check.discover.c.auxiliary import is_auxiliary
from rave.check.outline import Outline

RAVE = str(Path(sys.executable).with_name("rave"))
IN_PYTHON = {
    "shell": 'import flask, os; os.system("ls " + flask.request.args["folder"])',
    "path": 'import flask; open("/srv/" + flask.request.args["name"]).read()',
    "sql": "import flask, sqlite3; "
    'sqlite3.connect("db").execute("SELECT 1 WHERE 1 = " + flask.request.form["id"])',
    "pickle": "import flask, pickle; pickle.loads(flask.request.data)",
}
IN_JAVASCRIPT = {
    "shell": 'require("child_process").exec("ls " + req.query.folder);',
    "path": 'require("fs").readFileSync("/srv/" + req.query.name);',
    "code": "eval(req.body.formula);",
}
WEAKENED = {
    "loop": (r"(\bfor \(.*; \w+ )<( [^;]+;)", r"\1<=\2"),
    "guard": (r"\bif \(([^;]*[<>] [^;]*)\)(?= *(return|goto|break)\b)", r"if (0 && (\1))"),
    "size": (r"(alloc\(.*\w)\s*\+\s*1\)", r"\1)"),
}
ADDED = {
    "copy": (r"const char \*(\w+)[,)]", "if ({0}) {{ char kept_[16]; strcpy(kept_, {0}); }}"),
    "count": (r"[(,] ?int (\w+)[,)]", "{{ static int uses[4]; uses[{0}]++; }}"),
}


class Edit(NamedTuple):
    kind: str
    path: Path
    line: int
    text: str
    """In place of that line."""


def in_c(path: Path) -> Iterator[Edit]:
    outline = Outline(path.read_text("latin-1"), "c")
    for function in outline.functions:
        lines = {number: outline.lines[number - 1] for number in function.lines}
        opening = next(number for number, line in lines.items() if "{" in line)
        head = " ".join(line for number, line in lines.items() if number <= opening)
        for kind, (parameter, added) in ADDED.items():
            if (found := re.search(parameter, head)) and lines[opening].rstrip().endswith("{"):
                yield Edit(kind, path, opening, f"{lines[opening]}\n{added.format(found[1])}")
        for kind, (pattern, weaker) in WEAKENED.items():
            changed = ((number, re.sub(pattern, weaker, line)) for number, line in lines.items())
            yield from (Edit(kind, path, n, line) for n, line in changed if line != lines[n])


def in_python(path: Path) -> Iterator[Edit]:
    text = path.read_text("latin-1")
    try:
        tree, lines = ast.parse(path.read_bytes()), text.split("\n")
    except SyntaxError:
        return
    for node in (each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef)):
        last = node.body[-1]
        if len(node.body) > 1 and not lines[last.lineno - 1][: last.col_offset].strip():
            for kind, code in IN_PYTHON.items():
                line = f"{' ' * last.col_offset}{code}\n{lines[last.lineno - 1]}"
                yield from [Edit(kind, path, last.lineno, line)] * (not hasattr(last, "name"))


def in_javascript(path: Path) -> Iterator[Edit]:
    """At the start of each function that takes a request."""
    for number, line in enumerate(path.read_text("latin-1").split("\n"), start=1):
        if re.search(r"\(req\b[^()]*, res\b[^()]*\)( =>)? \{$", line):
            for kind, code in IN_JAVASCRIPT.items():
                yield Edit(kind, path, number, f"{line}\n{code}")


LANGUAGES = {
    "c": ("*.c", in_c),
    "python": ("*.py", in_python),
    "javascript": ("*.[jt]s", in_javascript),
}


def drawn(root: Path, language: str, count: int, seed: int) -> list[Edit]:
    """As many of each kind."""
    suffix, edits_of = LANGUAGES[language]
    by_kind = defaultdict(list)
    for path in sorted(root.rglob(suffix)):
        if not is_auxiliary(str(path), str(root)):
            for edit in edits_of(path):
                by_kind[edit.kind].append(edit)
    chance = random.Random(seed)
    shuffled = [chance.sample(by_kind[kind], len(by_kind[kind])) for kind in sorted(by_kind)]
    turns = (each[turn] for turn in range(count) for each in shuffled if turn < len(each))
    return list(turns)[:count]


class Agent:
    def __init__(self, root: Path) -> None:
        self._root = root

    def send(self, event: str) -> tuple[str, float]:
        """What it is sent back to work with, and how long the hook took."""
        payload = json.dumps({"hook_event_name": event, "session_id": "", "cwd": str(self._root)})
        started = time.monotonic()
        done = subprocess.run([RAVE, "hook", "claude"], input=payload.encode(), capture_output=True)
        return json.loads(done.stdout).get("reason", ""), time.monotonic() - started

    def server(self) -> psutil.Process:
        words = ["rave.serve.hooks.server", str(self._root)]
        running = psutil.process_iter(["cmdline"])
        return next(each for each in running if (each.info["cmdline"] or [])[-2:] == words)

    def wait_for_quiet(self) -> float:
        """Until its processes have used no CPU time for three looks in a row."""
        started, used = time.monotonic(), [-1.0, -2.0]
        while len(used) < 3 or max(used[-3:]) - min(used[-3:]) > 0.02:
            time.sleep(0.3)
            with suppress(psutil.NoSuchProcess):
                family = [server := self.server(), *server.children(recursive=True)]
                used.append(sum(sum(each.cpu_times()) for each in family))
        return time.monotonic() - started


def outcome_of(agent: Agent, edit: Edit, waits: bool) -> tuple[str, float]:
    original = edit.path.read_bytes()
    lines = edit.path.read_text("latin-1").split("\n")
    lines[edit.line - 1] = edit.text
    edit.path.write_text("\n".join(lines), "latin-1")
    told, seconds = agent.send("Stop")
    outcome = "at once" if " CWE-" in told else "not compiled" if told else "nothing"
    if not told and waits:
        agent.wait_for_quiet()
        told = agent.send("Stop")[0]
        outcome = "later" if " CWE-" in told else "nothing"
    first = "".join(told.split("\n\n")[1:2]).partition("\n")[0][:120]
    print(
        f"{seconds:5.2f} s {outcome:8} {edit.kind:6} {edit.path.name}:{edit.line} {first}",
        flush=True,
    )
    edit.path.write_bytes(original)
    if left := agent.send("Stop")[0]:
        print(f"Still reported once undone: {left}")
    agent.wait_for_quiet()
    return outcome, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--edits", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-wait", action="store_true", help="do not await the full check")
    parser.add_argument("--work", type=Path, help="keep the copy and its cache here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.work or Path(scratch)).resolve()
        root, os.environ["RAVE_CACHE"] = work / "project", str(work / "cache")
        shutil.copytree(
            options.folder, root, ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True
        )
        for words in (["init", "--quiet"], ["add", "--force", "."]):  # as in a checkout
            subprocess.run(["git", *words], cwd=root, check=True)
        agent, edits = Agent(root), drawn(root, options.language, options.edits, options.seed)
        started = agent.send("SessionStart")[1]
        print(
            f"The start took {started:.1f} s, and warming up {agent.wait_for_quiet():.0f} s more."
        )
        try:
            results = [outcome_of(agent, each, not options.no_wait) for each in edits]
            family = [server := agent.server(), *server.children(recursive=True)]
            print(f"Its processes hold {sum(p.memory_info().rss for p in family) / 1e6:.0f} MB.")
        finally:
            agent.server().terminate()
    outcomes, times = zip(*results, strict=True)
    print(
        {each: outcomes.count(each) for each in sorted(set(outcomes))},
        f"slowest {max(times):.2f} s",
    )
    tell(f"Median of {len(times)} edits", statistics.median(times), 1, "s")
    if told := [seconds for outcome, seconds in results if outcome == "at once"]:
        tell(f"  of the {len(told)} whose flaw was told at once", statistics.median(told), 1, "s")
    finish()


if __name__ == "__main__":
    main()
