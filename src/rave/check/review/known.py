"""The findings and problems that a project had before the edits, which are not blamed on them."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from rave.check.discover.languages import is_c
from rave.check.files import Files
from rave.check.outcome import ProgramReport, Report, ScoredFinding
from rave.check.review.confirm import code_of, has_code
from rave.check.review.state import State
from rave.check.triage.baseline_entries import Entry
from rave.check.triage.merge import same_weakness


class Known:
    def __init__(self, exceptions: Iterable[ScoredFinding] = ()) -> None:
        self._exceptions = {(each.path, each.line, each.cwe) for each in exceptions}
        self._findings: dict[tuple[str, int, int], ScoredFinding] = {}
        self._problems: dict[str, set[str]] = {}

    def learn(self, report: Report) -> None:
        """From a check of the project as it was."""
        for finding in (*report.findings, *report.suppressed):
            key = (finding.path, finding.line, finding.cwe)
            if (finding.fails or finding.suppressed) and key not in self._exceptions:
                routes = {*finding.routes, *self._findings.get(key, finding).routes}
                self._findings[key] = replace(finding, routes=sorted(routes))
        for program in report.programs:
            if program.problem:
                self._problems.setdefault(program.path, set()).update(program.unanalysed)

    @property
    def entries(self) -> list[Entry]:
        """As a baseline. A check then shows a new way to an old line, and not the old way."""
        return [
            Entry(each.cwe, each.fingerprint, frozenset(each.routes), False, each.advice)
            for each in self._findings.values()
            if each.fails and not is_c(each.path)
        ]

    def new_problems(self, programs: Iterable[ProgramReport]) -> list[ProgramReport]:
        known = self._problems
        return [
            each
            for each in programs
            if each.problem and not each.excused
            if each.path not in known or not known[each.path].issuperset(each.unanalysed)
        ]

    def new_findings(
        self, report: Report, start: State, now: State, files: Files
    ) -> list[ScoredFinding]:
        """Those that fail the check, or that a new comment keeps from doing so."""
        left = list(self._findings.values())
        matched = Counter(e.fingerprint for e in report.suppressed if e.suppressed == "baseline")
        left = [each for each in left if not _take(matched, each.fingerprint)]
        counting = [each for each in report.findings if each.fails]
        counting += (each for each in report.suppressed if each.suppressed == "inline")

        def has_new_way(old: ScoredFinding, finding: ScoredFinding) -> bool:
            if old.suppressed or set(old.routes).issuperset(finding.routes):
                return False
            if not is_c(finding.path):  # a way that is only spelt differently is not new
                return len(finding.routes) > len(old.routes)
            # Which of its ways a search comes upon is chance.
            calls = (each for each in finding.flow if each.note.startswith("calls "))
            known = (each for each in calls if os.path.abspath(each.path) in start.contents)
            return any(each.line in now.since(start, each.path, files).inserted for each in known)

        def is_in_its_place(old: ScoredFinding, finding: ScoredFinding) -> bool:
            if old.path != finding.path or not same_weakness(old.cwe, finding.cwe):
                return False
            lines = now.since(start, old.path, files).successors(old.line)
            return finding.line in lines and not has_new_way(old, finding)

        def has_moved(old: ScoredFinding, finding: ScoredFinding) -> bool:
            if (old.cwe, code_of(old)) != (finding.cwe, code_of(finding)):
                return False
            lines = now.since(start, old.path, files).successors(old.line)
            is_gone = not has_code(now.outline(old.path, files), lines, code_of(old))
            return is_gone and (is_c(finding.path) or not has_new_way(old, finding))

        for fits in (is_in_its_place, has_moved):
            counting = [each for each in counting if not _take_first(left, each, fits)]
        return counting


def _take(counts: Counter[str], key: str) -> bool:
    counts[key] -= 1
    return counts[key] >= 0


def _take_first(
    known: list[ScoredFinding],
    finding: ScoredFinding,
    fits: Callable[[ScoredFinding, ScoredFinding], bool],
) -> bool:
    """An old finding that a new comment suppresses is not the same any more."""
    for old in known:
        if (old.suppressed or not finding.suppressed) and fits(old, finding):
            known.remove(old)
            return True
    return False
