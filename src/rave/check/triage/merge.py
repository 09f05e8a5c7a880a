"""The instance merger: one flaw is one finding, however many detectors saw it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from rave.core.finding import Finding, Need, Status

# Detectors name one flaw by different CWEs. Unrelated flaws on one line stay apart.
_SYNONYMS = (
    {77, 78, 88},
    {94, 95},
    {22, 23, 36, 73},
    {119, 120, 121, 122, 125, 787},
    {190, 191},
    {259, 321, 798},
    {326, 327, 328, 916},
    {330, 338},
    {400, 770, 789},
    {476, 690},
    {476, 843},
    {824, 843},
    {79, 80, 116},
    {215, 489},
    {295, 297},
    {79, 1336},
    # Bandit's "improper input validation" stands for unsafe YAML and XML.
    {20, 502},
    {20, 611, 776},
)


def same_weakness(a: int, b: int) -> bool:
    return a == b or any(a in group and b in group for group in _SYNONYMS)


def merge(findings: Iterable[Finding]) -> list[Finding]:
    """Findings in order of place. The one with the best evidence speaks for its duplicates."""
    by_path: dict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=_best_first):
        kept = by_path[finding.path]
        for index, other in enumerate(kept):
            if _is_duplicate(finding, other):
                rules = tuple(dict.fromkeys(other.rules + finding.rules))
                remote = other.remote or (finding.remote and finding.need is other.need)
                fix = other.fix or finding.fix
                kept[index] = replace(other, rules=rules, fix=fix, remote=remote)
                break
        else:
            kept.append(finding)
    merged = (finding for kept in by_path.values() for finding in kept)
    return sorted(merged, key=lambda finding: (finding.path, finding.line, finding.cwe))


def _best_first(finding: Finding) -> tuple[object, ...]:
    weaker = (finding.advice, finding.status is not Status.PROVED, list(Need).index(finding.need))
    barer = (not finding.flow, not finding.fix)
    return (*weaker, *barer, finding.line, finding.cwe, finding.rules, finding.message)


def _is_duplicate(a: Finding, b: Finding) -> bool:
    """Two calls that can fail are two things to mend, even if one line uses both results."""
    has_other_cause = a.cause and b.cause and a.cause != b.cause
    return not has_other_cause and same_weakness(a.cwe, b.cwe) and _same_place(a, b)


def _same_place(a: Finding, b: Finding) -> bool:
    """Or `a` is a bare report on a line that `b`'s flow passes, such as where a query is built."""
    on_the_way = not a.flow and any((step.path, step.line) == (a.path, a.line) for step in b.flow)
    overlap = a.line <= max(b.line, b.end_line) and b.line <= max(a.line, a.end_line)
    return overlap or (on_the_way and a.status is Status.SUSPECTED)
