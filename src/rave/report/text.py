"""Text for a terminal."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from rave.check.outcome import ProgramReport, Report, ScoredFinding
from rave.core.cwe import cwe_id
from rave.core.finding import Need, Step
from rave.core.verdict import Verdict

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_UNDECODED = re.compile("[\ud800-\udfff]")
_MANY = 12
_NEEDS = {
    Need.INPUT: "needs only input",
    Need.FAILED_CALL: "needs a call that fails",
    Need.HOSTILE_CALLER: "needs a hostile caller",
    Need.UNKNOWN_ORIGIN: "needs control of data whose origin could not be traced",
}
_EXCUSES = {"": "", "allowed": " (allowed)", "baseline": " (as in the baseline)"}


def render(report: Report, *, colour: bool = False) -> str:
    def bold(text: str) -> str:
        return f"\0{text}\1"

    failing = [finding for finding in report.findings if finding.fails]
    passing = [finding for finding in report.findings if not finding.fails]
    lines = [line for finding in failing for line in _finding(finding, bold)]
    if failing and passing:
        lines += [bold(f"Not failing the check ({len(passing)}):"), ""]
    lines += [line for finding in passing for line in _finding(finding, bold)]
    quiet = {program.path for program in report.programs if _is_quiet(program)}
    listed = (
        [p for p in report.programs if p.path not in quiet]
        if len(quiet) > _MANY
        else report.programs
    )
    lines += [line for program in listed for line in _program(program, bold)]
    lines += [*warnings(report), ""]
    if failing and len(passing) > _MANY:  # a terminal shows the end, and they have scrolled off
        lines += [bold(f"Failing the check ({len(failing)}), in full at the top:")]
        lines += [*_recap(failing), ""]
    lines += [*filter(None, [ledger(report)]), *report.unchecked, bold(summary(report))]
    # The user's code must not be able to write to the terminal; \0 and \1 are ours.
    styles = {"\0": "\x1b[1m" * colour, "\1": "\x1b[0m" * colour}
    whole = encodable("\n".join(lines))
    return _CONTROL.sub(lambda match: styles.get(match[0], "\ufffd"), whole) + "\n"


def summary(report: Report) -> str:
    statuses = Counter(finding.status for finding in report.findings)
    verdicts = Counter(program.verdict for program in report.programs)
    text = _counted(len(report.findings), "finding", statuses)
    if passing := sum(not finding.fails for finding in report.findings):
        text += f", {passing} not failing the check"
    if report.suppressed:
        text += f", {len(report.suppressed)} suppressed"
    text += f" in {_counted(len(report.programs), 'program', verdicts)}."
    if failed := sum(bool(program.problem) for program in report.programs):
        text += f" {failed} could not be analysed"
        excused = sum(bool(program.excused) for program in report.programs)
        text += f", {excused} of them allowed or in the baseline." if excused else "."
    if unproved := sum(program.fails for program in report.programs):
        text += f" {unproved} not proved safe, which fails the check."
    if report.skipped:
        text += f" Skipped {_counted(sum(report.skipped.values()), 'file', report.skipped)}."
    if report.passed_over:
        causes = Counter(report.passed_over.values())
        text += f" Passed over {_counted(len(report.passed_over), 'path', causes)}."
    return text + " Interrupted: this is what was found so far." * report.interrupted


def ledger(report: Report) -> str:
    """A sentence on the sinks, if there is a program that has a ledger of them."""
    if not (sinks := report.sinks):
        return ""
    return (
        f"The {report.scanned_languages} code has {_counted(sum(sinks.values()), 'sink', {})}: "
        f"{sinks['reached']} reached by input, {sinks['cleared']} cleared by evidence "
        f"and {sinks['open']} open."
    )


def warnings(report: Report) -> list[str]:
    return [
        printable(f"{each.path}{f':{each.line}' if each.line else ''}: warning: {each.note}")
        for each in report.warnings
    ]


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", encodable(text))


def encodable(text: str) -> str:
    """With an escape for each byte of a file's name that is not UTF-8."""
    return _UNDECODED.sub(lambda byte: f"\\x{ord(byte[0]) & 0xFF:02x}", text)


def coverage(program: ProgramReport) -> list[str]:
    counts = {standing: count for standing, count in program.obligations.items() if count}
    parts = [_counted(sum(counts.values()), "obligation", counts)]
    entered = f"{program.functions_entered} of {program.functions} functions entered"
    return [*parts, *[entered] * bool(program.functions)] if program.obligations else []


def unreached(program: ProgramReport, most: int | None = None) -> list[str]:
    """For each file, its first `most` stretches of lines."""
    files = []
    for path, stretches in program.unreached.items():
        shown = [str(a) if a == b else f"{a}-{b}" for a, b in stretches[:most]]
        more = len(stretches) - len(shown)
        files += [f"{path}:{', '.join(shown)}" + f" and {more} more" * bool(more)] * bool(shown)
    return files


def evidence(finding: ScoredFinding) -> str:
    """Whether it was proved, and on what condition."""
    proved = finding.status == "proved"
    text = "Proved by a counterexample" if proved else "Suspected by static analysis, not proved"
    if finding.advice:
        text = "Advice, not a flaw by itself"
    text += f"; {_NEEDS[finding.need]}"
    if finding.entry_point:
        text += f" of {finding.entry_point}()"
    if finding.remote:
        text += "; a stranger can reach it"
    if not (finding.fails or finding.suppressed):
        text += "; does not fail the check"
    return text


def verdict(program: ProgramReport) -> str:
    text = str(program.verdict)
    if program.verdict is Verdict.NOT_RUN:
        return f"{text}, left unchecked: {program.problem or program.reason}"
    if program.verdict is Verdict.BOUNDED_SAFE and not program.problem:
        return f"{text}{f' to depth {program.depth}' if program.depth else ''}, needs review"
    if program.problem:
        return f"{text}, could not be analysed{_EXCUSES[program.excused]}: {program.problem}"
    return f"{text} ({program.reason})" if program.reason else text


def _counted(total: int, noun: str, kinds: Mapping[Any, int]) -> str:
    parts = ", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items()))
    return f"{total} {noun}{'s' * (total != 1)}" + (f" ({parts})" if parts else "")


def _is_quiet(program: ProgramReport) -> bool:
    """Whether its line would say nothing that the findings do not."""
    is_scanned = program.language != "c" and program.verdict is Verdict.SUSPECTED
    has_remarks = program.problem or program.unchecked or program.fails
    return (is_scanned or program.verdict is Verdict.NO_FINDING) and not has_remarks


def _headline(finding: ScoredFinding) -> str:
    return f"{finding.path}:{finding.line}: {cwe_id(finding.cwe)} {finding.message}"


def _recap(findings: Sequence[ScoredFinding]) -> Iterator[str]:
    yield from (f"  {_headline(finding)}" for finding in findings[:_MANY])
    if len(findings) > _MANY:
        yield f"  and {len(findings) - _MANY} more"


def _finding(finding: ScoredFinding, bold: Callable[[str], str]) -> Iterator[str]:
    yield bold(_headline(finding))
    yield (
        f"  Priority {finding.priority:.2f} ({finding.tier}). "
        f"{evidence(finding)}. [{', '.join(finding.rules)}]"
    )
    for number, code in finding.excerpt:
        yield f"  {'>' if number == finding.line else ' '}{number:5} | {code}".rstrip()
    if len(finding.flow) > 1:
        yield "  Counterexample:" if finding.status == "proved" else "  Path:"
        yield from _steps(finding.flow, finding.path)
    if finding.uses:
        yield "  Uses:"
        yield from _steps(finding.uses, finding.path)
    if finding.counterexample:
        yield (
            f"  Replay: {finding.replay}"
            if finding.replay
            else f"  Input: {finding.counterexample}"
        )
    if finding.fix:
        yield f"  Fix: {finding.fix}"
    yield ""


def _steps(steps: Iterable[Step], own_path: str) -> Iterator[str]:
    for step in steps:
        place = f"line {step.line}" if step.path == own_path else f"{step.path}:{step.line}"
        yield f"    {place}: {step.note}"


def _program(program: ProgramReport, bold: Callable[[str], str]) -> Iterator[str]:
    yield f"{program.path}: {bold(verdict(program))}"
    details = {
        "Linked with": program.files[1:],
        "Coverage": coverage(program),
        "Never reached": unreached(program, _MANY),
        "Not checked": program.unchecked,
    }
    if program.verdict is Verdict.SAFE:
        details |= {
            "Checked": program.checked or ["nothing in it can fail"],
            "Assumed": program.assumed,
        }
    for title, items in details.items():
        if items:
            yield textwrap.fill(
                f"{title}: {'; '.join(items)}.", 100, initial_indent="  ", subsequent_indent="    "
            )
