"""The findings of an earlier JSON or SARIF report, as far as a baseline needs them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rave.core.cwe import parse_cwe

FINGERPRINT = "rave/v1"


@dataclass(frozen=True)
class Entry:
    cwe: int
    fingerprint: str
    routes: frozenset[str] | None
    """Reports of version 0.1 lack them. One without a ledger has other routes through Python."""
    only_bandit: bool
    """Nothing but Bandit reported it, or the report does not say what did."""
    advice: bool


def entries(report: Any) -> Iterator[Entry]:
    """With those that the report's own baseline had set aside."""
    is_sarif = "runs" in report
    parts = [run.get("properties", {}) for run in report["runs"]] if is_sarif else [report]
    has_ledger = any("sinks" in part for part in parts)
    for each in _of_sarif(report) if is_sarif else _of_json(report):
        routes, rules = each.get("routes"), each.get("rules", ())
        if not has_ledger and any(rule.startswith("flow:") for rule in rules):
            routes = None
        yield Entry(
            parse_cwe(each["cwe"]),
            each["fingerprint"],
            None if routes is None else frozenset(routes),
            all(map(is_bandit, rules)),
            bool(each.get("advice")),
        )


def is_bandit(rule: str) -> bool:
    return rule.startswith("bandit:")


def _of_json(report: Any) -> Iterator[Any]:
    yield from report["findings"]
    yield from (each for each in report["suppressed"] if each["suppressed"] == "baseline")


def _of_sarif(report: Any) -> Iterator[Any]:
    for run in report["runs"]:
        yield from run.get("properties", {}).get("baselined", ())
        for result in run["results"]:
            yield {
                **result.get("properties", {}),
                "cwe": result["ruleId"],
                "fingerprint": result["partialFingerprints"][FINGERPRINT],
            }
