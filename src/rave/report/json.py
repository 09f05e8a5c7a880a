"""JSON, which also serves as a baseline."""

import json
from dataclasses import asdict, replace
from typing import Any

from rave.check.outcome import Report, ScoredFinding
from rave.core.cwe import cwe_id

FORMAT = 1
_LONGEST_TEXT, _MOST_ITEMS = 200, 20


def render(report: Report) -> str:
    def finding(each: ScoredFinding) -> dict[str, object]:
        fields = asdict(replace(each, listing={}))
        del fields["listing"]  # a baseline is committed, and needs no more of the source
        shown = _shortened(fields["input"])
        shown = shown and {**shown, "complete": shown == fields["input"]}
        uses = [{**asdict(use), "cwe": cwe_id(use.cwe)} for use in each.uses]
        return {**fields, "cwe": cwe_id(each.cwe), "input": shown, "uses": uses}

    document = {
        "format": FORMAT,
        "exit_code": report.exit_code,
        "interrupted": report.interrupted,
        "findings": [finding(each) for each in report.findings],
        "suppressed": [finding(each) for each in report.suppressed],
        "programs": [
            {**asdict(each), "needs_review": each.needs_review} for each in report.programs
        ],
        "sinks": report.sinks,
        "unchecked": report.unchecked,
        "skipped": report.skipped,
        "passed_over": report.passed_over,
        "warnings": [asdict(each) for each in report.warnings],
    }
    return json.dumps(document, indent=2) + "\n"


def _shortened(value: Any) -> Any:
    """An input can run to megabytes. `--counterexamples` writes all of it."""
    if isinstance(value, dict):
        items = list(value.items())[:_MOST_ITEMS]
        return {_shortened(key): _shortened(each) for key, each in items}
    if isinstance(value, tuple):
        return tuple(map(_shortened, value[:_MOST_ITEMS]))
    return value[:_LONGEST_TEXT] if isinstance(value, str) else value
