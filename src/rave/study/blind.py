"""`rave-blind`: `rave check`, as users run it, on a neutral copy of a sample."""

import json
import os
import tempfile
import time
from dataclasses import asdict, replace
from pathlib import Path

from rave.finding import Finding
from rave.gate.engine import check
from rave.gate.settings import Settings
from rave.gate.verification import engine_digest, restored_finding
from rave.study.neutral import Copy
from rave.study.observation import Observation, observed, of_findings
from rave.tools import bandit, esbmc, semgrep
from rave.tools.cache import Cache, Record
from rave.tools.process import Ending, Execution, Limits
from rave.tools.run import Run, Tool
from rave.verify.verdict import Verdict


def tools(executable: str | None) -> list[Tool]:
    return [
        Tool("rave", "check", engine_digest(), ()),
        esbmc.find(executable),
        bandit.find(),
        semgrep.find(),
    ]


def analyse(copy: Copy, executable: str | None, limits: Limits, cache: Cache) -> Observation:
    timeout = min(Settings.timeout, limits.cpu_seconds)
    tool = Tool("rave", "check", "+".join(each.sha256 for each in tools(executable)), ())
    run = Run(
        tool,
        ("check", *copy.options(), *copy.sources),
        copy.files,
        replace(limits, cpu_seconds=int(timeout)),
    )
    if record := cache.get(run.key):
        execution = record.execution
    else:
        execution = _execute(copy, Settings(timeout=timeout, jobs=1, cache=False, esbmc=executable))
        if execution.ending.repeatable:
            cache.put(Record(run.key, tool.name, tool.version, run.arguments, execution))
    stored = json.loads(execution.output)
    base = observed(run, replace(execution, output="\n".join(stored["log"])))
    findings = [restored_finding(finding) for finding in stored["findings"]]
    if findings:
        return replace(of_findings(base, findings), reason="")
    return replace(base, verdict=Verdict(stored["verdict"]), reason=stored["reason"])


def _execute(copy: Copy, settings: Settings) -> Execution:
    """The time is all of it: our own, the preprocessor's, Semgrep's and ESBMC's."""
    with tempfile.TemporaryDirectory(prefix="rave-") as scratch:
        folder = Path(scratch).resolve()
        for name, content in copy.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        settings = replace(
            settings, include=[folder / each for each in copy.include_dirs], define=copy.defines
        )
        cpu, wall = sum(os.times()[:4]), time.monotonic()
        report = check([folder / name for name in copy.sources], settings)
        cpu, wall = sum(os.times()[:4]) - cpu, time.monotonic() - wall
    if report.interrupted:
        raise KeyboardInterrupt
    program = next(each for each in report.programs if each.path.endswith(copy.sources[0]))
    stored = {
        "verdict": program.verdict,
        "reason": program.reason,
        "log": [*program.log, *(f"Not checked: {gap}" for gap in program.unchecked)],
        "findings": [
            {key: asdict(each)[key] for key in Finding.__dataclass_fields__}
            for each in report.findings
        ],
    }
    ending = (
        Ending.KILLED
        if program.verdict is Verdict.ERROR and "killed" in program.reason
        else Ending.EXITED
    )
    output = json.dumps(stored).replace(f"{folder}/", "")
    return Execution(ending, report.exit_code, output, round(cpu, 3), round(wall, 3), 0)
