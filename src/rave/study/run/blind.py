"""The tool `rave`: `rave check`, as users run it, on a neutral copy of a sample."""

import json
import os
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import msgspec

from rave.api import check, shared
from rave.check.outcome import ScoredFinding
from rave.check.run import workers
from rave.check.run.verification import engine_digest
from rave.check.settings import Settings
from rave.core.finding import Finding, Status
from rave.core.verdict import Verdict
from rave.flow.models import files as model_files
from rave.risk.priority import rps
from rave.study.run.neutral import Copy, neutralise
from rave.study.run.observation import Observation, observed, of_findings
from rave.study.run.task import Task
from rave.tools import bandit, clang
from rave.tools.process import Ending, Execution
from rave.tools.run import Run, Tool

_MODELS = ".rave-models"
_UNREAD = (Verdict.UNSUPPORTED, Verdict.ERROR)


def tools() -> list[Tool]:
    return [Tool("rave", "check", engine_digest(), ()), clang.find(), bandit.find()]


def analyse(task: Task) -> Observation:
    copy, limits = neutralise(task.program), task.limits
    timeout = task.configuration.cpu_seconds or min(Settings.timeout, limits.cpu_seconds)
    paths = (file for path in task.configuration.models for file in model_files.at(path))
    models = {f"{_MODELS}/{number}.yaml": path.read_bytes() for number, path in enumerate(paths)}
    tool = Tool("rave", "check", "+".join(each.sha256 for each in tools()), ())
    run = _Check(
        tool,
        ("check", *copy.options(), *copy.sources),
        copy.files | models,
        replace(limits, cpu_seconds=int(timeout)),
        copy=copy,
        shared=task.shared,
        settings=Settings(timeout=timeout, jobs=1, cache=False),
    )
    execution = task.cache.run(run)
    stored = json.loads(execution.output)
    base = observed(run, replace(execution, output="\n".join(stored["log"])))
    verdict, reported = (
        Verdict(stored["verdict"]),
        msgspec.convert(stored["findings"], list[Finding]),
    )
    if findings := [each for each in reported if _is_its_own(each, task.shared)]:
        partial = verdict in _UNREAD
        seen = of_findings(base, findings, copy.sources[0])
        return replace(seen, partial=partial, reason=stored["reason"] if partial else "")
    if verdict is Verdict.SUSPECTED:  # of a shared file alone
        verdict = Verdict.NO_FINDING
    return replace(base, verdict=verdict, reason=stored["reason"])


def _is_its_own(finding: Finding, shared: frozenset[str]) -> bool:
    """A remark on a shared file counts only if the sample leads there."""
    paths = {finding.path, *(step.path for step in finding.flow)}
    return finding.status is Status.PROVED or not paths <= shared


def _as_scored(findings: Sequence[ScoredFinding]) -> list[ScoredFinding]:
    """Datasets mark the line that goes wrong, so each use counts. The paper's score orders them."""
    flaws = [each for each in findings if not each.uses]
    flaws += (
        replace(
            each, path=use.path, line=use.line, cwe=use.cwe, status=use.status, message=use.note
        )
        for each in findings
        for use in each.uses
    )
    return sorted(flaws, key=lambda each: (-rps(each.cwe), each.path, each.line, each.cwe))


@dataclass(frozen=True, kw_only=True)
class _Check(Run):
    copy: Copy
    shared: frozenset[str]
    settings: Settings

    def execute(self) -> Execution:
        """The time is all of it: our own, the compiler's, the engine's and Bandit's."""
        copy = self.copy
        with self.scratch_folder() as folder, bandit.kept_loaded():
            include = [folder / each for each in copy.include_dirs]
            models = [folder / name for name in self.files if name.startswith(f"{_MODELS}/")]
            settings = replace(
                self.settings,
                include=include,
                define=copy.defines,
                models=models,
                readable=[folder],
            )
            cpu, wall = shared.cpu_seconds, time.monotonic()
            report = check([folder / name for name in copy.sources], settings)
            cpu, wall = shared.cpu_seconds - cpu, time.monotonic() - wall
        if report.interrupted:
            raise KeyboardInterrupt
        by_path = {os.path.abspath(each.path): each for each in report.programs}
        own = (str(folder / name) for name in copy.sources if name not in self.shared)
        programs = [by_path[path] for path in own if path in by_path] or report.programs
        # A file that was not understood speaks for the whole sample.
        program = max(programs, key=lambda each: (each.verdict in _UNREAD, each.needs_review))
        stored = {
            "verdict": program.verdict,
            "reason": program.reason,
            "log": [*program.log, *(f"Not checked: {gap}" for gap in program.unchecked)],
            "findings": [
                {key: asdict(each)[key] for key in Finding.__dataclass_fields__ if key != "input"}
                for each in _as_scored(report.findings)
            ],
        }
        is_killed = workers.KILLED in (program.reason, program.problem)
        ending = Ending.KILLED if is_killed else Ending.EXITED
        output = json.dumps(stored).replace(f"{folder}/", "")
        return Execution(ending, report.exit_code, output, round(cpu, 3), round(wall, 3), 0)
