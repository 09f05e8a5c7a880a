"""What identifies a finding from one commit to the next, and the findings of an earlier report."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from rave.check import project
from rave.check.files import Files
from rave.check.outline import Function
from rave.check.triage.baseline_entries import Entry, entries, is_bandit
from rave.check.triage.merge import same_weakness
from rave.check.triage.unanalysed import Unanalysed
from rave.core.errors import RaveError
from rave.core.finding import Finding, Step


def fingerprint(finding: Finding, files: Files) -> str:
    """Without the line's number, so that it outlasts edits elsewhere in the file."""
    code = _line(files, finding.path, finding.line)
    return _digest(finding.cwe, _name(finding.path), code)


def route(finding: Finding, files: Files) -> str:
    """The function that it is in, and the code elsewhere that leads to it."""
    outline = files[finding.path]
    function = outline.function(finding.line)
    is_own = function.lines.__contains__ if function else lambda line: not outline.function(line)
    steps = [step for step in finding.flow if step.path != finding.path or not is_own(step.line)]
    if outline.language == "c":  # where the input is read varies with the search
        steps = [step for step in steps if step.note.startswith("calls ")]
    code = sorted({_line(files, step.path, step.line) for step in steps})
    return _route(function, bool(finding.entry_point), code)


class Baseline:
    def __init__(self, path: str | Path | None, files: Files, known: Iterable[Entry] = ()) -> None:
        self._files = files
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        self._old_cwes: set[int] = set()
        self._bandits_cwes: set[int] = set()
        self._taken_uses: set[tuple[str, int, int]] = set()
        try:
            report = json.loads(files.overlay.read(os.path.abspath(path))) if path else {"runs": []}
            self.unanalysed = Unanalysed(report, Path(path or "").parent, files)
            for entry in (*entries(report), *known):
                self._entries[entry.fingerprint].append(entry)
                self._old_cwes.update([entry.cwe] * (entry.routes is None))
                self._bandits_cwes.update([entry.cwe] * entry.only_bandit)
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            cause = getattr(error, "strerror", "it is not a report of rave check")
            raise RaveError(
                f"Cannot read the baseline {path}: {cause}. Write one with "
                f"`rave check PATH --format json -o {path}`."
            ) from error

    def take(self, finding: Finding, routes: Sequence[str]) -> bool:
        """Use up an entry that has the finding with all these routes, if there is one."""
        known = self._entries[fingerprint(finding, self._files)]
        exact = (each for each in known if each.routes is None or each.routes.issuperset(routes))
        old = (
            each
            for digest in self._old_fingerprints(finding)
            for each in self._entries[digest]
            if each.routes is None
        )
        return self._take_first(exact) or self._take_first(old)

    def take_from_bandit(self, finding: Finding, places: Iterable[Finding | Step]) -> bool:
        """Use up an entry that only Bandit reported, on the statement at one of `places`.

        Bandit may have chosen a kindred CWE and any line of a statement, and it knows no routes.
        """
        cwes = [cwe for cwe in sorted(self._bandits_cwes) if same_weakness(cwe, finding.cwe)]
        if not cwes or all(map(is_bandit, finding.rules)):
            return False
        found = (each for place in places for each in self._bandits_entries(place, cwes))
        return self._take_first(each for each in found if finding.advice or not each.advice)

    def take_use(self, use: Finding, routes: Collection[str]) -> bool:
        """The same for one use of a failed call, which any one of its routes identifies.

        A line that uses the results of two calls has one entry, which serves for both.
        """
        place = (use.path, use.line, use.cwe)
        if place in self._taken_uses or any(self.take(use, [each]) for each in routes):
            self._taken_uses.add(place)
        return place in self._taken_uses

    def routes_to(self, finding: Finding) -> set[str]:
        known = self._entries[fingerprint(finding, self._files)]
        return {each for entry in known for each in entry.routes or ()}

    def _take_first(self, candidates: Iterator[Entry]) -> bool:
        if entry := next(candidates, None):
            self._entries[entry.fingerprint].remove(entry)
        return entry is not None

    def _bandits_entries(self, place: Finding | Step, cwes: Sequence[int]) -> Iterator[Entry]:
        outline = self._files[place.path]
        if outline.language != "python":
            return
        name = _name(place.path)
        for line in outline.statement(place.line):
            code = _line(self._files, place.path, line)
            for entry in (each for cwe in cwes for each in self._entries[_digest(cwe, name, code)]):
                if entry.only_bandit and not self._is_of_a_copy(entry, place.path, line):
                    yield entry

    def _is_of_a_copy(self, entry: Entry, path: str, line: int) -> bool:
        """Whether its routes show that it is about the same code in another function."""

        def is_at(number: int) -> bool:
            function = self._files[path].function(number)
            within = {_route(function, needs_caller, ()) for needs_caller in (False, True)}
            return not within.isdisjoint(entry.routes or ())

        code, numbers = _line(self._files, path, line), range(1, len(self._files[path].lines) + 1)
        copies = (number for number in numbers if _line(self._files, path, number) == code)
        return not is_at(line) and any(map(is_at, copies))

    def _old_fingerprints(self, finding: Finding) -> Iterator[str]:
        """Version 0.1 named files from the current folder, if there was no project.

        It may also have chosen a kindred CWE, or another line of the flow, as inside a wrapper.
        """
        cwes = [cwe for cwe in sorted(self._old_cwes) if same_weakness(cwe, finding.cwe)]
        places: list[Finding | Step] = [finding, *reversed(finding.flow)]
        for place in places if cwes else ():
            path, code = place.path, _line(self._files, place.path, place.line)
            root = project.nearest(path, project.MARKS)
            for start in [root] if root else [Path.cwd(), *Path(path).parents]:
                yield from (_digest(cwe, os.path.relpath(path, start), code) for cwe in cwes)


def _route(function: Function | None, needs_caller: bool, code: Sequence[str]) -> str:
    return _digest(function.name if function else "", needs_caller, *code)[:16]


def _name(path: str) -> str:
    """Outside a project there is no folder to start from that stays the same."""
    return os.path.relpath(path, project.nearest(path, project.MARKS) or os.path.dirname(path))


def _line(files: Files, path: str, line: int) -> str:
    return "".join("".join(files[path].lines[line - 1 : line]).split())


def _digest(*parts: object) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode(errors="replace")).hexdigest()[:32]
