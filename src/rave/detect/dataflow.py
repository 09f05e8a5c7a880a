"""The detector that runs our rules, and the user's, on Semgrep's engine."""

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rave.detect import helpers
from rave.detect.detector import Scan, Source
from rave.detect.rulebook import Rule
from rave.errors import RaveError
from rave.finding import Finding, Step
from rave.tools import semgrep
from rave.tools.cache import Cache
from rave.tools.process import Ending, Limits

_LIMITS = Limits(cpu_seconds=600, memory_mib=4096)
_SUFFIXES = {"python": "py", "c": "c"}
# Names near which our rules' sources are found. A user's sources could be anywhere.
_SOURCES = re.compile(r"request|input|argv|stdin|parse_args|recv(from)?|rfile|FieldStorage|format_exc|urlopen|\w*password")
_ANYWHERE = re.compile(".*")
_MAX_STATEMENT_LINES = 12


@dataclass(frozen=True)
class _Target:
    source: Source
    expanded: helpers.Expanded | None = None
    has_expansion: bool = False

    def line(self, position: dict[str, Any]) -> int:
        return int(self.expanded.lines[position["line"] - 1] if self.expanded else position["line"])


class DataFlow:
    def __init__(self, rules: Sequence[Rule], cache: Cache) -> None:
        self._rules, self._cache = rules, cache
        own_flows = any(rule.follows_flow and not rule.built_in for rule in rules)
        self._sources = _ANYWHERE if own_flows else _SOURCES
        semgrep.find()

    def scan(self, sources: Sequence[Source]) -> Scan:
        findings: list[Finding] = []
        unread: dict[str, str] = {}
        cpu_seconds = 0.0
        for language, suffix in _SUFFIXES.items():
            targets: dict[str, _Target] = {}
            for number, source in enumerate(s for s in sources if s.language == language):
                expanded = self._expand(source)
                targets[f"{number}.{suffix}"] = _Target(source, has_expansion=bool(expanded))
                if expanded:
                    targets[f"{number}-expanded.{suffix}"] = _Target(source, expanded)
            if not targets:
                continue
            all_compile = all(target.source.compiles for target in targets.values())
            rules = {
                rule.id: rule
                for rule in self._rules
                if rule.language == language and not (all_compile and rule.metadata.get("only_if_not_compiled"))
            }
            report, seconds = self._run(rules, targets, language)
            cpu_seconds += seconds
            for match in report["results"]:
                rule, target = rules[match["check_id"]], targets[match["path"]]
                wanted = bool(target.expanded) if rule.follows_flow else not target.expanded
                if (wanted or not (target.expanded or target.has_expansion)) and not (
                    target.source.compiles and rule.metadata.get("only_if_not_compiled")
                ):
                    findings.append(_finding(match, rule, target))
            unread |= _failures(report["errors"], targets)
        return Scan(findings, unread, cpu_seconds)

    def _expand(self, source: Source) -> helpers.Expanded | None:
        if source.language != "python" or not (self._sources.search(source.text) or re.search(r"@\w+\.\w+\(", source.text)):
            return None
        return helpers.expand(ast.parse(source.text), self._sources)

    def _run(self, rules: dict[str, Rule], targets: dict[str, _Target], language: str) -> tuple[Any, float]:
        files = {name: (t.expanded.text if t.expanded else t.source.text).encode() for name, t in targets.items()}
        run = semgrep.scan([rule.definition for rule in rules.values()], files, language, _LIMITS)
        try:
            execution = self._cache.run(run)
        except OSError as error:
            raise RaveError(f"Semgrep cannot be started: {error.strerror}. {semgrep.REMEDY}") from error
        line = next((row for row in execution.output.split("\n") if row.startswith('{"version"')), "")
        if not line or execution.ending is not Ending.EXITED:
            raise RaveError(
                f"Semgrep failed ({execution.ending}, status {execution.status}): "
                f"{execution.output.strip()[:300]!r}. {semgrep.REMEDY}"
            )
        return json.loads(line), execution.cpu_seconds


def _failures(errors: list[dict[str, Any]], targets: dict[str, _Target]) -> dict[str, str]:
    unread = {}
    for error in errors:
        target = targets.get(error.get("location", {}).get("path", ""))
        message = " ".join(str(error.get("message", "")).split())[:200]
        if target is None:
            raise RaveError(f"Semgrep rejects the rule {error.get('rule_id', '')}: {message}")
        # Semgrep reads C without a preprocessor, so macros always leave it something to skip.
        if target.source.language == "python" or "Timeout" in str(error["error_type"]):
            unread[target.source.path] = f"Semgrep could not scan all of it: {message}"
    return unread


def _finding(match: dict[str, Any], rule: Rule, target: _Target) -> Finding:
    source, line = target.source, target.line(match["start"])
    first, last = _statement(source, line)
    steps: dict[int, str] = {}
    if trace := match["extra"].get("dataflow_trace"):
        place, text = trace["taint_source"][1][:2]
        steps[target.line(place["start"])] = f"input from `{helpers.original_name(text)[:60]}`"
        for variable in trace.get("intermediate_vars", ()):
            note = f"passes through `{helpers.original_name(variable['content'])}`"
            if (at := target.line(variable["location"]["start"])) != line:
                steps.setdefault(at, note)
    message = " ".join(rule.message.split())
    flow = [Step(source.path, at, note) for at, note in steps.items()]
    return Finding(
        cwe=rule.cwe,
        path=source.path,
        line=first,
        end_line=last,
        message=message,
        rules=(f"flow:{rule.id}",),
        flow=(*flow, Step(source.path, first, message)) if flow else (),
        fix=str(rule.metadata.get("fix", "")),
    )


def _statement(source: Source, line: int) -> tuple[int, int]:
    """The lines of the statement at `line`, so that all who report on it agree on the place."""
    spans = []
    for node in ast.walk(ast.parse(source.text)) if source.language == "python" else ():
        if isinstance(node, ast.stmt):
            body = getattr(node, "body", None)
            last = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno or node.lineno
            if node.lineno <= line <= last < node.lineno + _MAX_STATEMENT_LINES:
                spans.append((node.lineno, last))
    return max(spans, default=(line, line))
