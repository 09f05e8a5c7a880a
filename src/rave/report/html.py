"""One page that opens offline."""

import json
import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path

from rave.check.outcome import ProgramReport, Report, ScoredFinding
from rave.core.cwe import cwe_id
from rave.core.verdict import Verdict
from rave.report import page, text

_LONGEST_INPUT = 400
_FINISHED = (Verdict.SAFE, Verdict.VIOLATED, Verdict.SUSPECTED, Verdict.NO_FINDING)
_NOT_STARTED = (Verdict.UNSUPPORTED, Verdict.ERROR, Verdict.NOT_RUN)


class Extent(StrEnum):
    """How much of a program was checked, the least first."""

    NONE = "not checked"
    PART = "partly checked"
    SCANNED = "only scanned"
    FULL = "checked in full"


_TERMS = {
    **page.TERMS,
    "proved": "The verifier followed an execution that shows the flaw.",
    "priority": "From 0 to 1: the risk score of the finding's CWE, adjusted for what the flaw "
    "needs, for its evidence, and for whether a stranger can reach it.",
    "tier": "Low, Medium or High, by the finding's priority.",
    "obligation": "An access, operation or call that can go wrong. It ends as proved safe, "
    "refuted by a counterexample, unreachable, or open.",
    Extent.NONE: "The program could not be analysed, or the check did not get to it.",
    Extent.PART: "Some of the program's code, or some of its executions, were not covered.",
    Extent.SCANNED: "Static analysis read the program. That finds flaws, and proves nothing.",
    Extent.FULL: "The verifier decided every obligation, and cut off no execution.",
}


def render(report: Report) -> str:
    templates = page.environment(Path(__file__).parent, _TERMS)
    templates.globals.update(text=text, cwes=_cwes, files_of=_files_of, inputs=_inputs)
    templates.globals["words_and_code"] = re.compile(r"`([^`]+)`").split
    extents: dict[Extent, list[ProgramReport]] = {each: [] for each in Extent}
    for program in report.programs:
        extents[extent(program)].append(program)
    template = templates.get_template("check.html.j2")
    rendered = template.render(report=report, extents=extents, headline=_headline(report))
    # Code must not be able to reorder the text around it.
    return f"{text.printable(rendered)}\n"


def extent(program: ProgramReport) -> Extent:
    if program.verdict in _NOT_STARTED and not program.obligations:
        return Extent.NONE
    has_gaps = program.problem or program.unchecked or program.obligations.get("open")
    if has_gaps or program.verdict not in _FINISHED:
        return Extent.PART
    return Extent.FULL if program.obligations else Extent.SCANNED


def _headline(report: Report) -> str:
    if failing := sum(finding.fails for finding in report.findings):
        return f"{failing} finding{'s fail' if failing > 1 else ' fails'} the check"
    if report.exit_code == 1:
        return "not every program is proved safe"
    if report.exit_code:
        return "the check is incomplete"
    return "no finding fails the check" if report.findings else "no finding"


def _cwes(findings: Iterable[ScoredFinding]) -> list[str]:
    return [cwe_id(cwe) for cwe in sorted({finding.cwe for finding in findings})]


def _files_of(finding: ScoredFinding) -> list[str]:
    steps = (*finding.flow, *finding.uses)
    return list(dict.fromkeys([finding.path, *(step.path for step in steps)]))


def _inputs(finding: ScoredFinding) -> Iterator[tuple[str, str]]:
    """An input can run to megabytes. `--counterexamples` writes all of it."""
    if (given := finding.input) is None:
        return
    kinds = dict(given.kinds)
    if given.stdin_kind != "file":
        kinds["standard input"] = given.stdin_kind
    parts = {
        "Standard input": given.stdin and json.dumps(given.stdin),
        "Arguments": " ".join(map(json.dumps, given.arguments)),
        "Environment": given.environment and json.dumps(given.environment),
        "Files": given.files and json.dumps(given.files),
        "Not regular files": ", ".join(f"{name} is a {kind}" for name, kind in kinds.items()),
        "Allocations that fail": ", ".join(f"no. {each}" for each in given.failed_allocations),
        "Provided that": "; ".join(given.conditions),
    }
    for title, value in parts.items():
        if value:
            more = len(value) - _LONGEST_INPUT
            yield title, str(value)[:_LONGEST_INPUT] + f" … and {more} more characters" * (more > 0)
