"""Findings from Bandit's report."""

import json
import os
from dataclasses import dataclass

from rave.errors import RaveError
from rave.finding import Finding
from rave.tools.process import Execution

_UNCLASSIFIED = 710


@dataclass(frozen=True)
class Scan:
    findings: tuple[Finding, ...]
    unread: dict[str, str]
    """Why a file could not be scanned, by its name."""


def read(execution: Execution) -> Scan:
    try:
        report = json.loads(execution.output)
    except ValueError:
        last_words = execution.output.strip()[-300:]
        raise RaveError(f"Bandit failed ({execution.ending}): {last_words}") from None
    findings = tuple(
        Finding(
            cwe=issue["issue_cwe"].get("id", _UNCLASSIFIED),
            path=os.path.normpath(issue["filename"]),
            line=issue["line_number"],
            message=issue["issue_text"],
            rules=(f"bandit:{issue['test_id']}",),
        )
        for issue in report["results"]
    )
    unread = {os.path.normpath(error["filename"]): error["reason"] for error in report["errors"]}
    return Scan(findings, unread)
