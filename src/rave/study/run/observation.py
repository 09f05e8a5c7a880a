"""What one configuration made of one sample, before any scoring."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import BeforeValidator

from rave.bmc.result import CUT_SHORT
from rave.core.cwe import cwe_id
from rave.core.finding import Finding, Status
from rave.core.verdict import Verdict
from rave.risk.score import Tier
from rave.tools.process import Execution
from rave.tools.run import Run

NO_CWE = 0
"""For a finding whose rule has none. It is a detection, but never on target."""
_MAX_LOG_CHARS = 12_000
_REMARKS = ("Not unwinding ", "WARNING: ")


@dataclass(frozen=True)
class Flaw:
    cwe: int | None
    line: int | None
    path: str
    """Empty for the sample's own file."""
    status: Status
    rule: str


@dataclass(frozen=True)
class Repeat:
    verdict: Verdict
    cwes: tuple[int, ...]
    cpu_seconds: float
    run: str


@dataclass(frozen=True)
class Observation:
    verdict: Verdict
    reason: str = ""
    cwes: tuple[int, ...] = ()
    line: int | None = None
    property: str = ""
    tier: Annotated[Tier | None, BeforeValidator(lambda written: written or None)] = None
    """Older files have an empty string for none."""
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0
    run: str = ""
    """The name of its record in the run cache."""
    counterexample: str = ""
    log: str = ""
    flaws: tuple[Flaw, ...] = ()
    partial: bool = False
    """It has findings, although the tool could not read all of the sample."""
    repeats: tuple[Repeat, ...] = ()


def observed(run: Run, execution: Execution) -> Observation:
    """A run's cost and log. Its verdict is right only if it was cut short."""
    verdict, reason = CUT_SHORT.get(execution.ending, (Verdict.ERROR, ""))
    log = "\n".join(line[:300] for line in _without_repeats(execution.output) if line.strip())
    if len(log) > _MAX_LOG_CHARS:
        log = f"{log[: _MAX_LOG_CHARS // 3]}\n[log cut]\n{log[-2 * _MAX_LOG_CHARS // 3 :]}"
    return Observation(
        verdict=verdict,
        reason=reason,
        cpu_seconds=execution.cpu_seconds,
        wall_seconds=execution.wall_seconds,
        run=run.key,
        log=f"$ {shlex.join([run.tool.name, *run.arguments])}\n{log}",
    )


def _without_repeats(output: str) -> Iterator[str]:
    """ESBMC repeats a remark for every turn of a loop, and so would crowd out its result."""
    seen = set()
    for line in output.splitlines():
        if line not in seen:
            yield line
        if line.startswith(_REMARKS):
            seen.add(line)


def of_findings(base: Observation, findings: Sequence[Finding], own_file: str = "") -> Observation:
    """With `own_file`, a line in any other file is told with that file's name."""
    if not findings:
        return replace(base, verdict=Verdict.NO_FINDING)
    proved = any(finding.status is Status.PROVED for finding in findings)

    def is_own(path: str) -> bool:
        return not own_file or path == own_file

    def place(path: str, line: int) -> str:
        return f"line {line}" if is_own(path) else f"{path}:{line}"

    account = []
    for finding in findings:
        name = cwe_id(finding.cwe) if finding.cwe else finding.rules[0]
        what = f"{name} ({finding.status}) {finding.message}"
        account.append(f"{place(finding.path, finding.line)}: {what}")
        account += [f"    {place(step.path, step.line)}: {step.note}" for step in finding.flow]
    return replace(
        base,
        verdict=Verdict.VIOLATED if proved else Verdict.SUSPECTED,
        cwes=tuple(sorted({finding.cwe for finding in findings} - {NO_CWE})),
        flaws=tuple(
            Flaw(
                each.cwe or None,
                each.line or None,
                "" if is_own(each.path) else each.path,
                each.status,
                " ".join(each.rules),
            )
            for each in findings
        ),
        line=next((finding.line for finding in findings if is_own(finding.path)), None),
        property=" ".join(dict.fromkeys(rule for finding in findings for rule in finding.rules)),
        counterexample="\n".join(account),
    )
