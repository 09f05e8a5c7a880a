"""What the tools of `rave mcp` do. It remembers each finding, to explain it or confirm its fix."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from rave.check import project
from rave.check.discover import git, standard_input
from rave.check.outcome import ProgramReport, Report, ScoredFinding
from rave.check.review.background import Background
from rave.check.review.confirm import Fate, Outcome, Sighting
from rave.check.review.session import Session
from rave.check.review.state import State
from rave.check.settings import Settings
from rave.check.workspace import Workspace
from rave.core.boundary import is_under
from rave.core.cwe import cwe_id
from rave.core.errors import RaveError
from rave.core.overlay import Overlay
from rave.report import brief, text
from rave.tools.cancellation import Cancellation

Json = dict[str, Any]
MOST_FINDINGS = 20
_SECONDS_TO_WAIT = 40
"""For the full check of the changes. Clients commonly give a tool a minute."""
_ID = 12


class Assistant:
    def __init__(self, roots: Sequence[str]) -> None:
        self.workspace = Workspace(roots)
        self._background = Background(self.workspace)
        self._findings: dict[str, ScoredFinding] = {}
        self._sightings: dict[str, tuple[str, Sighting]] = {}
        """Of the findings in files, each with its project's folder."""

    def check_changes(self, since: str, folder: str) -> Json:
        root = self._project_of(self._absolute(folder))
        if (repository := project.repository_of(root)) is None:
            raise RaveError(f"{root} is not in a git repository. Use check_paths instead.")
        is_new = since == "HEAD" and not git.head(repository)
        start = State.at_commit(
            self.workspace, root, "" if is_new else git.merge_base(repository, since)
        )
        session = Session(self.workspace, self._background, root, start)
        review = session.review(_SECONDS_TO_WAIT)
        findings = []
        for outcome in review.outcomes:
            shown = self._shown(outcome.earlier.finding, root, outcome.earlier)
            findings.append(
                shown | ({"hidden": outcome.why} if outcome.fate is Fate.HIDDEN else {})
            )
        answer = _answer(findings, review.problems, not findings and not review.problems)
        return answer | {"is_complete": review.is_complete}

    def check_paths(self, paths: Sequence[str], cancellation: Cancellation) -> Json:
        if not (absolute := list(map(self._absolute, paths))):
            raise RaveError("Name a file or a folder to check.")
        states = {
            root: State.read(self.workspace, root) for root in map(self._project_of, absolute)
        }
        settings = self.workspace.settings_for(os.path.commonpath(absolute))
        report = self.workspace.check(
            absolute, replace(settings, edits=True), cancellation=cancellation
        )
        findings = []
        for finding in report.findings:
            root = max(states, key=lambda each: is_under(os.path.abspath(finding.path), [each]))
            findings.append(
                self._shown(finding, root, Sighting(finding, states[root], report.programs))
            )
        return _of_report(findings, report)

    def check_snippet(self, code: str, name: str | None, cancellation: Cancellation) -> Json:
        if not code.strip():
            raise RaveError("The code is empty.")
        content = code.encode(errors="replace")
        guessed = os.path.basename(standard_input.path_for(content, name, "snippet"))
        path = self._absolute(name or guessed)
        settings: Settings = replace(self.workspace.settings_for(path), edits=True)
        overlay = Overlay({path: content})
        report = self.workspace.check([path], settings, cancellation=cancellation, overlay=overlay)
        return _of_report([self._shown(each) for each in report.findings], report)

    def explain(self, identifier: str) -> Json:
        finding = self._findings[self._known(identifier)]
        uses = (*finding.flow, *finding.uses)
        return _summary(identifier, finding) | {
            "note": brief.DATA,
            "weakness": finding.name,
            "more": f"https://cwe.mitre.org/data/definitions/{finding.cwe}.html",
            "priority": round(finding.priority, 2),
            "evidence": text.evidence(finding),
            "steps": [{"path": each.path, "line": each.line, "note": each.note} for each in uses],
            "source": {
                path: [f"{number}: {line}" for number, line in lines]
                for path, lines in finding.listing.items()
            },
        }

    def confirm(self, identifiers: Sequence[str]) -> Json:
        results = []
        for identifier in list(map(self._known, identifiers)) or list(self._sightings):
            if identifier not in self._sightings:
                raise RaveError(
                    f"{identifier} is in a snippet, or does not fail. Check it again instead."
                )
            results.append(self._confirmed(identifier))
        if not results:
            raise RaveError(
                "No finding has been reported yet. Check the changes or some paths first."
            )
        is_mended = all(each["fate"] == Fate.MENDED for each in results)
        return {"all_mended": is_mended, "results": results}

    def _confirmed(self, identifier: str) -> Json:
        root, sighting = self._sightings[identifier]
        session = Session(self.workspace, self._background, root, sighting.state, [sighting])
        review = session.review(_SECONDS_TO_WAIT)
        outcome: Outcome = review.outcomes[0]
        new = [
            self._shown(each.earlier.finding, root, each.earlier) for each in review.outcomes[1:]
        ]
        return {
            "id": identifier,
            "fate": outcome.fate,
            "summary": brief.summary(outcome),
            "is_complete": review.is_complete,
            "new_findings": new,
        }

    def _known(self, identifier: str) -> str:
        if identifier not in self._findings:
            raise RaveError(f"No check has reported a finding with the id {identifier!r}.")
        return identifier

    def _absolute(self, path: str) -> str:
        """A relative path starts at the first root."""
        absolute = os.path.realpath(os.path.join(self.workspace.roots[0], path))
        self.workspace.boundary_for([absolute], Settings())
        return absolute

    def _project_of(self, path: str) -> str:
        root = next(each for each in self.workspace.roots if is_under(path, [each]))
        own = project.root_of(path)
        return str(own) if own and own.is_relative_to(root) else root

    def _shown(self, finding: ScoredFinding, root: str = "", seen: Sighting | None = None) -> Json:
        identifier = f"{finding.fingerprint[:_ID]}-{finding.line}"
        self._findings[identifier] = finding
        if seen and (finding.fails or finding.suppressed):
            self._sightings[identifier] = root, seen
        return _summary(identifier, finding)


def _summary(identifier: str, finding: ScoredFinding) -> Json:
    return {
        "id": identifier,
        "path": os.path.abspath(finding.path),
        "line": finding.line,
        "cwe": cwe_id(finding.cwe),
        "status": finding.status,
        "fails": finding.fails,
        "summary": brief.finding(finding),
        "edits": [vars(each) for each in finding.edits],
    }


def _of_report(findings: list[Json], report: Report) -> Json:
    problems = [each for each in report.programs if each.problem]
    return _answer(findings, problems, not report.exit_code) | {"summary": text.summary(report)}


def _answer(findings: list[Json], problems: Iterable[ProgramReport], passes: bool) -> Json:
    findings = sorted(findings, key=lambda each: not each["fails"])
    return {
        "passes": passes,
        "note": brief.DATA,
        "findings": findings[:MOST_FINDINGS],
        "findings_left_out": max(0, len(findings) - MOST_FINDINGS),
        "not_analysed": list(map(brief.problem, problems))[:MOST_FINDINGS],
    }
