"""What identifies a finding from one commit to the next, and the findings of an earlier report."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from rave.check import project
from rave.check.files import Files
from rave.check.triage.merge import same_weakness
from rave.check.triage.unanalysed import Unanalysed
from rave.core.cwe import parse_cwe
from rave.core.errors import RaveError
from rave.core.finding import Finding, Step

FINGERPRINT = "rave/v1"
_Entry = tuple[str, str, Sequence[str] | None]
"""A CWE, a fingerprint, and the routes, which reports of version 0.1 lack."""


def fingerprint(finding: Finding, files: Files) -> str:
    """Without the line's number, so that it outlasts edits elsewhere in the file."""
    code = _line(files, finding.path, finding.line)
    return _digest(finding.cwe, _name(files.meant(finding.path)), code)


def route(finding: Finding, files: Files) -> str:
    """The function that it is in, and the code elsewhere that leads to it."""
    outline = files[finding.path]
    function = outline.function(finding.line)
    is_own = function.lines.__contains__ if function else lambda line: not outline.function(line)
    steps = [step for step in finding.flow if step.path != finding.path or not is_own(step.line)]
    if outline.language == "c":  # where the input is read varies with the search
        steps = [step for step in steps if step.note.startswith("calls ")]
    code = sorted({_line(files, step.path, step.line) for step in steps})
    return _digest(function.name if function else "", bool(finding.entry_point), *code)[:16]


class Baseline:
    def __init__(self, path: str | Path | None, files: Files) -> None:
        self._files = files
        self._routes: dict[str, list[Sequence[str] | None]] = defaultdict(list)
        self._old_cwes: set[int] = set()
        self._taken_uses: set[tuple[str, int, int]] = set()
        try:
            report = json.loads(Path(path).read_bytes()) if path else {"runs": []}
            self.unanalysed = Unanalysed(report, Path(path or "").parent, files)
            for cwe, digest, routes in _entries(report):
                self._routes[digest].append(None if routes is None else list(routes))
                self._old_cwes.update([parse_cwe(cwe)] if routes is None else ())
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            cause = getattr(error, "strerror", "it is not a report of rave check")
            raise RaveError(
                f"Cannot read the baseline {path}: {cause}. Write one with "
                f"`rave check PATH --format json -o {path}`."
            ) from error

    def take(self, finding: Finding, routes: Sequence[str]) -> bool:
        """Use up an entry that has the finding with all these routes, if there is one."""
        entries = self._routes[fingerprint(finding, self._files)]
        for known in entries:
            if known is None or set(routes).issubset(known):
                entries.remove(known)
                return True
        for digest in self._old_fingerprints(finding):
            if None in self._routes[digest]:
                self._routes[digest].remove(None)
                return True
        return False

    def take_use(self, use: Finding, routes: Collection[str]) -> bool:
        """The same for one use of a failed call, which any one of its routes identifies.

        A line that uses the results of two calls has one entry, which serves for both.
        """
        place = (use.path, use.line, use.cwe)
        if place in self._taken_uses or any(self.take(use, [each]) for each in routes):
            self._taken_uses.add(place)
        return place in self._taken_uses

    def routes_to(self, finding: Finding) -> set[str]:
        entries = self._routes[fingerprint(finding, self._files)]
        return {each for known in entries for each in known or ()}

    def _old_fingerprints(self, finding: Finding) -> Iterator[str]:
        """Version 0.1 named files from the current folder, if there was no project.

        It may also have chosen a kindred CWE, or another line of the flow, as inside a wrapper.
        """
        cwes = [cwe for cwe in sorted(self._old_cwes) if same_weakness(cwe, finding.cwe)]
        places: list[Finding | Step] = [finding, *reversed(finding.flow)]
        for place in places if cwes else ():
            path, code = self._files.meant(place.path), _line(self._files, place.path, place.line)
            root = project.root_of(path)
            for start in [root] if root else [Path.cwd(), *Path(path).parents]:
                yield from (_digest(cwe, os.path.relpath(path, start), code) for cwe in cwes)


def _entries(report: Any) -> Iterator[_Entry]:
    if "runs" not in report:
        baselined = [each for each in report["suppressed"] if each["suppressed"] == "baseline"]
        findings = report["findings"] + baselined
    else:
        findings = []
        for run in report["runs"]:
            findings += run.get("properties", {}).get("baselined", ())
            findings += (
                {
                    "cwe": result["ruleId"],
                    "fingerprint": result["partialFingerprints"][FINGERPRINT],
                    "routes": result.get("properties", {}).get("routes"),
                }
                for result in run["results"]
            )
    return ((each["cwe"], each["fingerprint"], each.get("routes")) for each in findings)


def _name(path: str) -> str:
    """Outside a project there is no folder to start from that stays the same."""
    return os.path.relpath(path, project.root_of(path) or os.path.dirname(path))


def _line(files: Files, path: str, line: int) -> str:
    return "".join("".join(files[path].lines[line - 1 : line]).split())


def _digest(*parts: object) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode(errors="replace")).hexdigest()[:32]
