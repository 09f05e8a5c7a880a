"""Score findings, mask them, and set aside those that a comment or a baseline suppresses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace

from rave.check.files import Files
from rave.check.outcome import ScoredFinding
from rave.check.triage.baseline import Baseline, fingerprint, route
from rave.check.triage.gate import Gate
from rave.check.triage.merge import merge, same_weakness
from rave.check.triage.replay import Replays
from rave.check.triage.secrets import Secrets
from rave.check.triage.suppressions import Suppressions
from rave.core.finding import Finding, Step
from rave.risk import table
from rave.risk.score import Weights

_MAX_EXCERPT_CHARS = 240
_AROUND_A_FLAW, _AROUND_A_STEP = 3, 1


@dataclass(frozen=True)
class Triage:
    files: Files
    baseline: Baseline
    suppressions: Suppressions
    secrets: Secrets
    gate: Gate
    replays: Replays

    def of(self, findings: Sequence[Finding]) -> Iterator[ScoredFinding]:
        flows: dict[tuple[str, int], list[Finding]] = defaultdict(list)
        for finding in findings:
            flows[finding.path, finding.line] += [finding] * bool(finding.flow)
        for finding in merge(findings):
            ways = {route(finding, self.files): finding}
            for other in flows[finding.path, finding.line]:
                if same_weakness(other.cwe, finding.cwe):
                    ways.setdefault(route(other, self.files), other)
            yield self._judged(finding, ways)

    def _judged(self, finding: Finding, ways: dict[str, Finding]) -> ScoredFinding:
        routes = sorted(ways)
        if self.suppressions.cover(finding):
            return self._scored(finding, routes, "inline")
        known = self.baseline.routes_to(finding)
        if self.baseline.take(finding, routes):
            return self._scored(finding, routes, "baseline")
        shown = next((way for digest, way in ways.items() if digest not in known), finding)
        return self._scored(replace(shown, cwe=finding.cwe, rules=finding.rules), routes, "")

    def _scored(self, finding: Finding, routes: Sequence[str], suppressed: str) -> ScoredFinding:
        risk, weights, secrets = table.load(), Weights(), self.secrets
        terms = risk.terms(finding.cwe)
        folder, command = ("", "") if suppressed else self.replays.write(finding)
        plain = {field.name: getattr(finding, field.name) for field in fields(Finding)}
        return replace(
            ScoredFinding(**plain),
            path=self.files.shown(finding.path),
            message=secrets.prose(finding.message),
            flow=tuple(
                Step(self.files.shown(step.path), step.line, secrets.prose(step.note))
                for step in finding.flow
            ),
            input=finding.input and secrets.input(finding.input),
            name=risk[finding.cwe].name,
            rps=weights.rps(terms),
            tier=weights.tier(terms),
            excerpt=self._lines(finding.path, _around(finding.line, 1)),
            listing=self._listing(finding),
            fingerprint=fingerprint(finding, self.files),
            routes=routes,
            suppressed=suppressed,
            fails=not suppressed and self.gate.fails(finding, weights.tier(terms)),
            counterexample=folder,
            replay=command,
        )

    def _listing(self, finding: Finding) -> dict[str, list[tuple[int, str]]]:
        wanted: dict[str, set[int]] = defaultdict(set)
        for step in finding.flow:
            wanted[step.path].update(_around(step.line, _AROUND_A_STEP))
        wanted[finding.path].update(_around(finding.line, _AROUND_A_FLAW))
        return {self.files.shown(path): self._lines(path, each) for path, each in wanted.items()}

    def _lines(self, path: str, numbers: Iterable[int]) -> list[tuple[int, str]]:
        lines = self.secrets.lines(path)
        present = (number for number in sorted(numbers) if 1 <= number <= len(lines))
        return [(number, lines[number - 1][:_MAX_EXCERPT_CHARS]) for number in present]


def _around(line: int, distance: int) -> range:
    return range(line - distance, line + distance + 1)
