"""SARIF 2.1.0, as GitHub's code scanning reads it."""

import functools
import json
import os
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rave.check.outcome import Edit, ProgramReport, Report, ScoredFinding
from rave.check.triage.baseline_entries import FINGERPRINT
from rave.core.cwe import cwe_id
from rave.core.finding import Step
from rave.core.verdict import Verdict
from rave.report import text
from rave.report.line_hash import LineHashes

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LONGEST_DESCRIPTION = 1000


def render(report: Report) -> str:
    findings = report.findings
    cwes = dict.fromkeys(finding.cwe for finding in findings)
    rules = [_rule([each for each in findings if each.cwe == cwe]) for cwe in cwes]
    hashes = functools.cache(LineHashes.of_file)
    open_questions = [
        p
        for p in report.programs
        if p.problem
        or p.unchecked
        or p.fails
        or p.verdict in (Verdict.BOUNDED_SAFE, Verdict.NOT_RUN)
    ]
    run = {
        "tool": {
            "driver": {
                "name": "RAVE-Code",
                "version": version("rave-code"),
                "rules": rules,
            }
        },
        "invocations": [
            {
                "executionSuccessful": report.exit_code < 2,
                "exitCode": report.exit_code,
                "toolExecutionNotifications": [
                    *map(_notification, open_questions),
                    *map(_warning, report.warnings),
                ],
            }
        ],
        "artifacts": [
            {"location": {"uri": _uri(program.path)}, "properties": _properties(program)}
            for program in report.programs
        ],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, hashes(finding.path)) for finding in findings],
        "properties": {
            "sinks": report.sinks,
            "unchecked": report.unchecked,
            "skipped": report.skipped,
            "passedOver": report.passed_over,
            "suppressed": len(report.suppressed),
            # GitHub shows a result with `suppressions` as an open alert. These are for --baseline.
            "baselined": [
                _baselined(each) for each in report.suppressed if each.suppressed == "baseline"
            ],
        },
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _baselined(finding: ScoredFinding) -> dict[str, Any]:
    return {
        "cwe": cwe_id(finding.cwe),
        "fingerprint": finding.fingerprint,
        "routes": finding.routes,
        "rules": finding.rules,
        "advice": finding.advice,
    }


def _rule(findings: list[ScoredFinding]) -> dict[str, Any]:
    first = findings[0]
    name = first.name or cwe_id(first.cwe)
    address = f"https://cwe.mitre.org/data/definitions/{first.cwe}.html"
    about = f"{cwe_id(first.cwe)}: {name}. Risk score {first.rps:.2f}."
    fixes = " ".join(sorted({each.fix for each in findings if each.fix}))[:_LONGEST_DESCRIPTION]
    return {
        "id": cwe_id(first.cwe),
        "shortDescription": _message(name),
        "fullDescription": _message(about),
        "help": _message(f"{fixes} See {address}".strip()),
        "helpUri": address,
        "properties": {
            "tags": ["security", f"external/cwe/cwe-{first.cwe:03}"],
            "security-severity": f"{10 * max(each.priority for each in findings):.1f}",
        },
    }


def _result(finding: ScoredFinding, hashes: LineHashes) -> dict[str, Any]:
    level = "error" if finding.status == "proved" else "warning"
    result: dict[str, Any] = {
        "ruleId": cwe_id(finding.cwe),
        "level": level if finding.fails else "note",
        "rank": round(100 * finding.priority, 1),
        "message": _message(f"{finding.message} {text.evidence(finding)}. {finding.fix}".strip()),
        "locations": [_location(finding.path, finding.line)],
        "partialFingerprints": {
            "primaryLocationLineHash": hashes.at(finding.line) or f"{finding.fingerprint[:16]}:1",
            FINGERPRINT: finding.fingerprint,
        },
        "properties": {
            "status": finding.status,
            "rps": finding.rps,
            "priority": finding.priority,
            "tier": finding.tier,
            "need": finding.need,
            "remote": finding.remote,
            "advice": finding.advice,
            "rules": finding.rules,
            "dependsOnCallerOf": finding.entry_point or None,
            "fails": finding.fails,
            "routes": finding.routes,
            "replay": finding.replay or None,
        },
    }
    if finding.flow:
        steps = [{"location": _step(step)} for step in finding.flow]
        result["codeFlows"] = [{"threadFlows": [{"locations": steps}]}]
    if finding.edits:
        change = {
            "artifactLocation": {"uri": _uri(finding.path)},
            "replacements": list(map(_replacement, finding.edits)),
        }
        result["fixes"] = [{"description": _message(finding.fix), "artifactChanges": [change]}]
    if finding.uses:
        uses = enumerate(finding.uses, start=1)
        result["relatedLocations"] = [{"id": number, **_step(use)} for number, use in uses]
    return result


def _replacement(edit: Edit) -> dict[str, Any]:
    region = {"startLine": edit.line, "startColumn": edit.column, "endColumn": edit.end_column}
    return {
        "deletedRegion": region | {"endLine": edit.line},
        "insertedContent": {"text": edit.text},
    }


def _step(step: Step) -> dict[str, Any]:
    return _location(step.path, step.line) | {"message": _message(step.note)}


def _notification(program: ProgramReport) -> dict[str, Any]:
    return {
        "level": "error" if program.fails or (program.problem and not program.excused) else "note",
        "message": _message("; not checked: ".join([text.verdict(program), *program.unchecked])),
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": _uri(program.path)}}}],
    }


def _warning(warning: Step) -> dict[str, Any]:
    places = [_location(warning.path, warning.line)] if warning.line else []
    return {"level": "warning", "message": _message(warning.note), "locations": places}


def _properties(program: ProgramReport) -> dict[str, Any]:
    return {
        "verdict": program.verdict,
        "obligations": program.obligations,
        "sinks": program.sinks,
        "functions": program.functions,
        "functionsEntered": program.functions_entered,
        "unreached": {text.encodable(path): lines for path, lines in program.unreached.items()},
        "unanalysed": program.unanalysed,
        "excused": program.excused or None,
        "fails": program.fails,
    }


def _location(path: str, line: int) -> dict[str, Any]:
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": _uri(path)},
            "region": {"startLine": max(1, line)},
        }
    }


def _uri(path: str) -> str:
    return Path(path).as_uri() if os.path.isabs(path) else quote(os.fsencode(path))


def _message(words: str) -> dict[str, str]:
    """In SARIF, `[text](target)` is a link and `{0}` a placeholder, which code must not become."""
    words = text.encodable(words).replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"\[([^\[\]]*)\](?=\()", r"\\[\1\\]", words)}
