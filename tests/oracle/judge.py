"""Compares what the checker says about a program with what the program does."""

import tempfile
import traceback
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from oracle import native, world
from oracle.program import Input, Program

UNSEEN_RULES = {
    "c:allocation",
    "c:argument",
    "c:descriptor-leak",
    "c:distance",
    "c:double-close",
    "c:format",
    "c:format-arguments",
    "c:no-result",
    "c:path",
    "c:shell",
    "c:sleep",
    "c:sql",
    "c:stream-leak",
    "c:trips",
    "c:truncation",
    "c:uninitialised",
    "c:use-after-close",
    "c:wrap-around",
    "c:wrong-size",
}
# Their counterexamples are commands and paths, which could reach outside the scratch folder.
UNREPLAYED_RULES = {"c:path", "c:program", "c:shell"}

Checker = Callable[[Path], Any]


@dataclass
class Judgement:
    program: Program
    counts: Counter[str] = field(default_factory=Counter)
    disagreements: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """Worth a look, but no proof that anything is wrong."""

    def disagree(self, kind: str, detail: str) -> None:
        self.counts[f"DISAGREEMENT: {kind}"] += 1
        self.disagreements.append(f"{kind}: {detail}")

    def remark(self, kind: str, detail: str) -> None:
        self.counts[kind] += 1
        self.remarks.append(f"{kind}: {detail}")


def rave(path: Path) -> Any:
    from rave.api import Settings, check  # The native side works without it.

    return check([path], Settings(jobs=1, cache=False, timeout=2))


def judge(program: Program, toolchain: native.Toolchain, checker: Checker | None) -> Judgement:
    """Without a checker, only see that the program behaves as it is meant to."""
    judgement = Judgement(program)
    judgement.counts["flawed programs" if program.fault else "correct programs"] += 1
    judgement.counts[f"programs in the {'hostile' if program.hostile else 'friendly'} world"] += 1
    with tempfile.TemporaryDirectory(prefix="oracle-") as scratch:
        source = Path(scratch, "program.c")  # The name must not give the answer away.
        source.write_bytes(program.source.encode("latin-1"))
        try:
            binary = toolchain.build(source)
        except native.BuildError as error:
            judgement.disagree("does not build", str(error))
            return judgement
        failure = _first_failure(judgement, binary)
        if checker is None:
            return judgement
        try:
            report = checker(source)
        except Exception:
            judgement.disagree("checker raised", traceback.format_exc())
            return judgement
        _judge_report(judgement, report, binary, failure)
    return judgement


def _first_failure(judgement: Judgement, binary: Path) -> str:
    program = judgement.program
    # A generated program that belies its label is a bug in the generator.
    mislabelled = judgement.disagree if program.generated else judgement.remark
    for given in program.inputs:
        run = native.run(binary, given)
        if run.capped:
            judgement.remark("run stopped by a cap", str(given))
        if run.failure:
            failure = f"{run.failure}, on {given}"
            if not program.fault:
                mislabelled("meant to be correct, but fails", failure)
            return failure
    if program.fault:
        mislabelled("meant to be flawed, but does not fail", program.fault)
    return ""


def _judge_report(judgement: Judgement, report: Any, binary: Path, failure: str) -> None:
    verdict = str(report.programs[0].verdict)
    if failure and verdict == "safe":
        judgement.disagree("false safe", failure)
    proved = [finding for finding in report.findings if finding.status == "proved"]
    for finding in proved:
        _replay(judgement, finding, binary)
    if not judgement.program.fault:
        judgement.counts["correct: safe" if verdict == "safe" else "correct: not safe"] += 1
        if verdict != "safe":
            judgement.counts[f"correct: not safe, {verdict}"] += 1
    elif proved:
        judgement.counts["flawed: found"] += 1
    else:
        judgement.remark("flawed: missed", f"{judgement.program.fault}, called {verdict}")


def _replay(judgement: Judgement, finding: Any, binary: Path) -> None:
    given = Input(**vars(finding.input)) if finding.input else Input()
    rules = set(finding.rules)
    detail = f"CWE-{finding.cwe} at line {finding.line} ({', '.join(finding.rules)}), on {given}"
    outside = not all(map(world.stays_inside, given.files))
    if given.conditions or outside or rules & UNREPLAYED_RULES:
        kind = "proofs: not replayable"
    else:
        try:
            run = native.run(binary, given)
        except (ValueError, OSError) as error:
            judgement.disagree("impossible input", f"{error}: {detail}")
            return
        if run.failure:
            judgement.counts["proofs: confirmed"] += 1
            if judgement.program.generated and not judgement.program.fault:
                judgement.disagree("meant to be correct, but fails", f"{run.failure}: {detail}")
            return
        if rules & UNSEEN_RULES:
            kind = "proofs: unseen by sanitisers"
        elif run.capped:
            judgement.remark("proofs: replay stopped by a cap", detail)
            return
        else:
            judgement.disagree("false proof", detail)
            return
    if judgement.program.fault:
        judgement.counts[kind] += 1
    else:
        judgement.remark(f"{kind}, in a correct program", detail)
