"""Try the proposed edits out, and keep those after which the check passes where it failed."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from rave.check import sources
from rave.check.discover import c_references
from rave.check.files import Files
from rave.check.fixes import in_c, in_python
from rave.check.fixes.document import Document
from rave.check.outcome import Edit, Report, ScoredFinding
from rave.check.outline import Outline
from rave.check.triage.merge import same_weakness
from rave.core.overlay import Overlay

MOST_TRIALS = 8
Check = Callable[[Sequence[str], Overlay], Report]
Proposals = Mapping[int, Sequence[Edit]]
"""By the index of a finding in the report."""


def with_edits(report: Report, files: Files, check: Check) -> Report:
    """All are tried together. If that brings a new finding, each half is tried alone."""
    proposals = {
        index: edits
        for index, each in enumerate(report.findings)
        if (edits := _proposed(each, files))
    }
    accepted: dict[int, Sequence[Edit]] = {}
    waiting: list[Proposals] = [proposals] if proposals else []
    for _ in range(MOST_TRIALS):
        if not waiting:
            break
        trial = waiting.pop(0)
        findings = [replace(report.findings[index], edits=edits) for index, edits in trial.items()]
        contents = edited_contents(findings, files.overlay)
        after = check(list(contents), Overlay(contents))
        if after.interrupted:
            break
        if not _is_worse(after, report):
            mended = (at for at in trial if not _has(after.findings, report.findings[at]))
            accepted |= {index: trial[index] for index in mended}
        elif len(items := list(trial.items())) > 1:
            waiting += (dict(items[: len(items) // 2]), dict(items[len(items) // 2 :]))
    findings = [
        replace(e, edits=tuple(accepted.get(at, ()))) for at, e in enumerate(report.findings)
    ]
    return replace(report, findings=findings)


def edited_contents(findings: Iterable[ScoredFinding], overlay: Overlay) -> dict[str, bytes]:
    """By absolute path, each file with the edits of all its findings."""
    edits: dict[str, list[Edit]] = defaultdict(list)
    for finding in (each for each in findings if each.edits):
        edits[os.path.abspath(finding.path)] += finding.edits
    return {
        path: Document(overlay.read(path), sources.language_of(path)).edited(own)
        for path, own in edits.items()
    }


def _proposed(finding: ScoredFinding, files: Files) -> list[Edit]:
    path = os.path.abspath(finding.path)
    language = files[path].language
    if (
        language not in ("c", "python")
        or path.lower().endswith(".ipynb")
        or finding.line > len(files[path].lines)
    ):
        return []
    text = Document(files.overlay.read(path), language).text
    if language == "python":
        return in_python.proposed(finding, text)
    beside = (os.path.join(os.path.dirname(path), each) for each in c_references.included(text))
    headers = [files[os.path.normpath(each)] for each in beside]
    return in_c.proposed(finding, Outline(text, language), headers)


def _has(findings: Iterable[ScoredFinding], finding: ScoredFinding) -> bool:
    """No edit adds or removes a line, so a finding stays where it is."""
    same = (each for each in findings if (each.path, each.line) == (finding.path, finding.line))
    return any(same_weakness(each.cwe, finding.cwe) for each in same)


def _is_worse(after: Report, before: Report) -> bool:
    had_problems = {each.path for each in before.programs if each.problem}
    has_problem = any(each.problem and each.path not in had_problems for each in after.programs)
    return has_problem or any(e.fails and not _has(before.findings, e) for e in after.findings)
