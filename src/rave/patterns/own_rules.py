"""The detector that runs the user's own rules through Semgrep."""

import ast
import functools
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rave.core.detector import Scan, Source
from rave.core.errors import RaveError
from rave.core.finding import Finding, Step
from rave.patterns import helpers
from rave.patterns.rulebook import Rule
from rave.source.javascript import pages
from rave.tools import semgrep
from rave.tools.cache import Cache
from rave.tools.process import Ending, Limits

_LIMITS = Limits(cpu_seconds=600, memory_mib=4096)
_SUFFIXES = {"python": "py", "c": "c", "javascript": "tsx"}
_MAX_STATEMENT_LINES = 12


@dataclass(frozen=True)
class _Target:
    source: Source
    expanded: helpers.Expanded | None = None

    @property
    def text(self) -> str:
        return self.expanded.text if self.expanded else self.source.text

    def is_for(self, rule: Rule) -> bool:
        if rule.language == "python" and rule.follows_flow != bool(self.expanded):
            return False
        return all(
            re.search(hint, self.text) for hint in (rule.near, rule.metadata.get("needs", ""))
        )

    def line(self, position: dict[str, Any]) -> int:
        return int(self.expanded.lines[position["line"] - 1] if self.expanded else position["line"])


class OwnRules:
    def __init__(
        self, rules: Sequence[Rule], cache: Cache, in_older_syntax: Callable[[str], str]
    ) -> None:
        self._rules, self._cache, self._in_older_syntax = rules, cache, in_older_syntax
        flows = (rule for rule in rules if rule.follows_flow and rule.language == "python")
        self._flow_rules = list(flows)
        semgrep.find()

    def scan(self, sources: Sequence[Source]) -> Scan:
        findings: list[Finding] = []
        unread: dict[str, str] = {}
        cpu_seconds = 0.0
        for language, suffix in _SUFFIXES.items():
            targets: dict[str, _Target] = {}
            for number, source in enumerate(s for s in sources if s.language == language):
                try:
                    targets |= self._targets(source, number, suffix)
                except (SyntaxError, ValueError, RecursionError) as error:
                    unread[source.path] = f"your rules cannot be run on it ({error})"
            rules = {rule.id: rule for rule in self._rules if rule.language == language}
            if not targets:
                continue
            report, seconds = self._run(rules, targets)
            cpu_seconds += seconds
            findings += (
                _finding(m, rules[m["check_id"]], targets[m["path"]]) for m in report["results"]
            )
            unread |= _failures(report["errors"], targets)
        return Scan(_first_sinks(findings), unread, cpu_seconds)

    def _targets(self, source: Source, number: int, suffix: str) -> dict[str, _Target]:
        if source.language == "javascript":
            source = replace(source, text=pages.code_of(source.text, source.path))
            suffix = "ts" if source.path.endswith("ts") else suffix
        if source.language != "python":
            return {f"{number}.{suffix}": _Target(source)}
        source = replace(source, text=self._in_older_syntax(source.text))
        _spans(source.text)  # fails now if the file cannot be parsed
        targets = {f"{number}.{suffix}": _Target(source)}
        if expanded := self._expand(source.text):
            targets[f"{number}-flows.{suffix}"] = _Target(source, expanded)
        return targets

    def _expand(self, text: str) -> helpers.Expanded | None:
        hints = {
            rule.near
            for rule in self._flow_rules
            if re.search(rule.metadata.get("needs", ""), text)
        }
        present = [f"(?:{hint})" for hint in sorted(hints) if re.search(hint, text)]
        return helpers.expand(text, re.compile("|".join(present))) if present else None

    def _run(self, rules: dict[str, Rule], targets: dict[str, _Target]) -> tuple[Any, float]:
        definitions = [
            {**rule.definition, "paths": {"include": names}}
            for rule in rules.values()
            if (names := [name for name, target in targets.items() if target.is_for(rule)])
        ]
        wanted = {name for definition in definitions for name in definition["paths"]["include"]}
        if not wanted:
            return {"results": [], "errors": []}, 0.0
        files = {name: target.text.encode() for name, target in targets.items() if name in wanted}
        run = semgrep.scan(definitions, files, _LIMITS)
        try:
            execution = self._cache.run(run)
        except OSError as error:
            raise RaveError(
                f"Semgrep cannot be started: {error.strerror}. {semgrep.REMEDY}"
            ) from error
        if not execution.output.startswith("{") or execution.ending is not Ending.EXITED:
            raise RaveError(
                f"Semgrep failed ({execution.ending}, status {execution.status}): "
                f"{execution.output.strip()[:300]!r}. {semgrep.REMEDY}"
            )
        return json.loads(execution.output), execution.cpu_seconds


def _first_sinks(findings: list[Finding]) -> list[Finding]:
    """Input that goes through one sink of a rule and on to another is one flaw."""
    places = {(finding.rules, finding.path, finding.line) for finding in findings}
    return [
        finding
        for finding in findings
        if not any((finding.rules, step.path, step.line) in places for step in finding.flow[1:-1])
    ]


def _failures(errors: list[dict[str, Any]], targets: dict[str, _Target]) -> dict[str, str]:
    unread = {}
    for error in errors:
        target = targets.get(error.get("path", ""))
        message = " ".join(str(error.get("message", "")).split())[:200]
        if target is None:
            raise RaveError(f"Semgrep rejects the rule {error.get('rule_id', '')}: {message}")
        # Semgrep reads C without a preprocessor, so macros always leave it something to skip.
        if target.source.language == "python" or "Timeout" in str(error["type"]):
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
        remote=rule.metadata.get("remote") is True,
        advice=rule.metadata.get("advice") is True,
    )


def _statement(source: Source, line: int) -> tuple[int, int]:
    """The lines of the statement at `line`, so that all who report on it agree on the place."""
    spans = _spans(source.text) if source.language == "python" else []
    return max((span for span in spans if span[0] <= line <= span[1]), default=(line, line))


@functools.lru_cache(maxsize=8)
def _spans(text: str) -> list[tuple[int, int]]:
    spans = []
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.stmt):
            body = getattr(node, "body", None)
            last = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno or node.lineno
            spans += [(node.lineno, last)] * (last < node.lineno + _MAX_STATEMENT_LINES)
    return spans
