"""Score findings, and set aside those that a comment or a baseline suppresses."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace

from rave.check.discover.c.auxiliary import is_auxiliary
from rave.check.discover.languages import is_c
from rave.check.files import Files
from rave.check.outcome import ScoredFinding, Use
from rave.check.triage import causes
from rave.check.triage.baseline import Baseline, fingerprint, route
from rave.check.triage.gate import Gate
from rave.check.triage.merge import merge, same_weakness
from rave.check.triage.replay import Replays
from rave.check.triage.suppressions import Suppressions
from rave.core.finding import Finding, Need, Step
from rave.risk import table
from rave.risk.priority import priority, rps, tier

_MAX_EXCERPT_CHARS = 240
_AROUND_A_FLAW, _AROUND_A_STEP = 3, 1


class _Reports:
    """The detectors' findings before they are merged."""

    def __init__(self, findings: Iterable[Finding], files: Files) -> None:
        self._files = files
        self._by_line: dict[tuple[str, int], list[Finding]] = defaultdict(list)
        for finding in findings:
            self._by_line[finding.path, finding.line].append(finding)

    def twins(self, finding: Finding) -> list[Finding]:
        """The finding, and the other reports of the same weakness on its line."""
        others = self._by_line[finding.path, finding.line]
        return [finding, *(each for each in others if same_weakness(each.cwe, finding.cwe))]

    def ways(self, finding: Finding) -> dict[str, Finding]:
        """One report for each route that leads to it."""
        ways = {route(finding, self._files): finding}
        for twin in self.twins(finding)[1:]:
            if twin.flow:
                ways.setdefault(route(twin, self._files), twin)
        return ways


@dataclass(frozen=True)
class Triage:
    files: Files
    baseline: Baseline
    suppressions: Suppressions
    gate: Gate
    replays: Replays
    lines_to_show: Callable[[str], Sequence[str]]

    def of(self, findings: Sequence[Finding]) -> list[ScoredFinding]:
        """The highest priority first, but those in C tests and examples last."""
        findings = list(map(_with_need, findings))
        reports, merged = _Reports(findings, self.files), merge(findings)
        plain = [each for each in merged if not each.cause]
        judged = zip(plain, self._set_aside(plain, reports), strict=True)
        scored = [self._judged(each, suppressed, reports) for each, suppressed in judged]
        for uses in causes.by_cause(merged):
            scored.append(self._judged_at_cause(uses, reports))
        return sorted(scored, key=self._rank)

    def _rank(self, finding: ScoredFinding) -> tuple[bool, float, str, int, int]:
        is_last = is_c(finding.path) and is_auxiliary(self.files.shown(finding.path), os.curdir)
        return is_last, -finding.priority, finding.path, finding.line, finding.cwe

    def _set_aside(self, findings: Sequence[Finding], reports: _Reports) -> list[str]:
        """For each, `inline`, `baseline` or nothing. An entry goes to the finding it fits best."""

        def as_it_is(finding: Finding) -> bool:
            routes = sorted(reports.ways(finding))
            return any(self.baseline.take(twin, routes) for twin in reports.twins(finding))

        def on_its_statement(finding: Finding) -> bool:
            return self.baseline.take_from_bandit(finding, [finding])

        def on_its_way(finding: Finding) -> bool:
            steps = (step for twin in reports.twins(finding) for step in reversed(twin.flow))
            return self.baseline.take_from_bandit(finding, steps)

        why = ["inline" * self.suppressions.cover(each) for each in findings]
        for is_known in (as_it_is, on_its_statement, on_its_way):
            why = [
                so or "baseline" * is_known(each) for each, so in zip(findings, why, strict=True)
            ]
        return why

    def _judged(self, finding: Finding, suppressed: str, reports: _Reports) -> ScoredFinding:
        ways = reports.ways(finding)
        routes = sorted(ways)
        if suppressed:
            return self._scored(finding, routes, suppressed)
        known = self.baseline.routes_to(finding)
        shown = next((way for digest, way in ways.items() if digest not in known), finding)
        shown = replace(shown, cwe=finding.cwe, rules=finding.rules, cause=None)
        return self._scored(replace(shown, remote=finding.remote), routes, "")

    def _judged_at_cause(self, uses: list[Finding], reports: _Reports) -> ScoredFinding:
        """A comment may set some of the uses aside, and leave the others to count."""
        ignored = [
            use
            for together in causes.independent(uses)
            if list(filter(self.suppressions.cover, together))  # asks of each, to mark it as used
            for use in together
        ]
        counting = [use for use in uses if use not in ignored]
        finding = causes.at_cause(max(counting or uses, key=self._importance), counting or uses)
        bare = replace(finding, flow=())  # what it is known by does not depend on its uses
        routes = [route(bare, self.files)]
        if self.suppressions.cover(bare) or not counting:
            return self._scored(finding, routes, "inline", uses)
        is_known = self.baseline.take(bare, routes) or self._take_uses(uses, reports)
        return self._scored(finding, routes, "baseline" if is_known else "", counting)

    def _take_uses(self, uses: list[Finding], reports: _Reports) -> bool:
        """Whether the baseline has it at one of its uses, where earlier releases put it."""
        taken = [
            any(
                self.baseline.take_use(twin, reports.ways(use).keys())
                for use in together
                for twin in reports.twins(use)
            )
            for together in causes.independent(uses)
        ]
        return any(taken)

    def _importance(self, use: Finding) -> tuple[bool, float]:
        return self.gate.fails(use), priority(use)

    def _scored(
        self, finding: Finding, routes: Sequence[str], suppressed: str, uses: Sequence[Finding] = ()
    ) -> ScoredFinding:
        shown = self.files.shown
        folder, command = ("", "") if suppressed else self.replays.write(finding)
        plain = {field.name: getattr(finding, field.name) for field in fields(Finding)}
        return replace(
            ScoredFinding(**plain),
            path=shown(finding.path),
            flow=tuple(replace(step, path=shown(step.path)) for step in finding.flow),
            cause=finding.cause and replace(finding.cause, path=shown(finding.cause.path)),
            uses=tuple(Use(shown(u.path), u.line, u.message, u.cwe, u.status) for u in uses),
            name=table.load()[finding.cwe].name,
            rps=rps(finding.cwe),
            priority=priority(finding),
            tier=tier(finding),
            excerpt=self._lines(finding.path, _around(finding.line, 1)),
            listing=self._listing(finding, uses),
            fingerprint=fingerprint(finding, self.files),
            routes=routes,
            suppressed=suppressed,
            fails=not suppressed and self.gate.fails(finding),
            counterexample=folder,
            replay=command,
        )

    def _listing(
        self, finding: Finding, uses: Sequence[Finding]
    ) -> dict[str, list[tuple[int, str]]]:
        wanted: dict[str, set[int]] = defaultdict(set)
        places: list[Step | Finding] = [*finding.flow, *uses]
        for place in places:
            wanted[place.path].update(_around(place.line, _AROUND_A_STEP))
        wanted[finding.path].update(_around(finding.line, _AROUND_A_FLAW))
        return {self.files.shown(path): self._lines(path, each) for path, each in wanted.items()}

    def _lines(self, path: str, numbers: Iterable[int]) -> list[tuple[int, str]]:
        lines = self.lines_to_show(path)
        present = (number for number in sorted(numbers) if 1 <= number <= len(lines))
        return [(number, lines[number - 1][:_MAX_EXCERPT_CHARS]) for number in present]


def _with_need(finding: Finding) -> Finding:
    """A detector that names an entry point or a cause need not also say what follows from it."""
    if finding.entry_point:
        return replace(finding, need=Need.HOSTILE_CALLER)
    is_unsaid = finding.cause and finding.need == Need.INPUT
    return replace(finding, need=Need.FAILED_CALL if is_unsaid else Need(finding.need))


def _around(line: int, distance: int) -> range:
    return range(line - distance, line + distance + 1)
