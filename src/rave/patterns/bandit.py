"""Findings from Bandit's report."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rave.core.detector import Scan, Source
from rave.core.errors import RaveError
from rave.core.finding import Finding
from rave.patterns import bandit_tests
from rave.tools import bandit
from rave.tools.cache import Cache, Record
from rave.tools.process import Execution, Limits
from rave.tools.run import Run

_UNCLASSIFIED = 710
_LIMITS = Limits(cpu_seconds=600, memory_mib=4096)
# Bandit files eval and exec under command injection, and Flask's debug mode under code injection.
_CORRECTED = {"B102": 95, "B307": 95, "B201": 215, "B701": 79, "B702": 79}
_BATCH = 150
_ALONE = "source.py"


class Bandit:
    """Bandit as `rave check` uses it. The study's `bandit` is Bandit as it comes."""

    def __init__(self, cache: Cache, in_older_syntax: Callable[[str], str]) -> None:
        self._cache, self._in_older_syntax = cache, in_older_syntax

    def scan(self, sources: Sequence[Source]) -> Scan:
        texts = {each.path: each.text for each in sources if each.language == "python"}
        scans = self._scan_each(texts)
        refused = {path: self._in_older_syntax(texts[path]) for path in texts if scans[path].unread}
        scans |= self._scan_each(refused)
        findings = [
            replace(each, path=path, cwe=_CORRECTED.get(each.rules[0][-4:], each.cwe))
            for path, scan in scans.items()
            for each in scan.findings
        ]
        unread = {path: f"Bandit: {why}" for path in scans for why in scans[path].unread.values()}
        return Scan(findings, unread, sum(scan.cpu_seconds for scan in scans.values()))

    def _scan_each(self, texts: Mapping[str, str]) -> dict[str, Scan]:
        """Files are scanned in batches but remembered one by one, so an edit costs one file."""
        runs = {
            path: bandit.scan({_ALONE: _without_coding(text).encode()}, _LIMITS)
            for path, text in texts.items()
        }
        done = {
            run.key: each.execution for run in runs.values() if (each := self._cache.get(run.key))
        }
        missing = list({run.key: run for run in runs.values() if run.key not in done}.values())
        for start in range(0, len(missing), _BATCH):
            done |= self._run_together(missing[start : start + _BATCH])
        return {path: read(done[run.key], noise=False) for path, run in runs.items()}

    def _run_together(self, runs: Sequence[Run]) -> dict[str, Execution]:
        named = {f"{number}.py": run for number, run in enumerate(runs)}
        whole = bandit.scan(
            {name: run.files[_ALONE] for name, run in named.items()}, _LIMITS
        ).execute()
        report, done = _report(whole), {}
        for name, run in named.items():
            own = {
                kind: [
                    {**each, "filename": _ALONE}
                    for each in report[kind]
                    if os.path.normpath(each["filename"]) == name
                ]
                for kind in ("results", "errors")
            }
            share = whole.cpu_seconds / len(runs)
            done[run.key] = execution = replace(whole, output=json.dumps(own), cpu_seconds=share)
            self._cache.put(
                Record(run.key, run.tool.name, run.tool.version, run.arguments, execution)
            )
        return done


def _without_coding(text: str) -> str:
    """The text has been decoded, so a comment that names another encoding no longer holds."""
    lines = text.split("\n", 2)
    head = [
        "#" if line.lstrip().startswith("#") and "coding" in line else line for line in lines[:2]
    ]
    return "\n".join(head + lines[2:])


def _report(execution: Execution) -> Any:
    try:
        return json.loads(execution.output)
    except ValueError:
        last_words = execution.output.strip()[-300:]
        raise RaveError(f"Bandit failed ({execution.ending}): {last_words}") from None


def read(execution: Execution, *, noise: bool = True) -> Scan:
    report = _report(execution)
    findings = [
        Finding(
            cwe=issue["issue_cwe"].get("id", _UNCLASSIFIED),
            path=os.path.normpath(issue["filename"]),
            line=issue["line_number"],
            message=issue["issue_text"],
            rules=(f"bandit:{issue['test_id']}",),
            advice=issue["test_id"] in bandit_tests.ADVICE,
        )
        for issue in report["results"]
        if noise or not bandit_tests.is_noise(issue["test_id"], issue["issue_severity"])
    ]
    unread = {os.path.normpath(error["filename"]): error["reason"] for error in report["errors"]}
    return Scan(findings, unread, execution.cpu_seconds)
