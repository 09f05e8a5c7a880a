"""What has become of an earlier finding. It is mended only if nothing else explains its absence."""

import os
import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from rave.check.discover.languages import language_of_code
from rave.check.files import Files
from rave.check.outcome import ProgramReport, Report, ScoredFinding
from rave.check.outline import Function, Outline
from rave.check.review.state import State
from rave.check.triage.merge import same_weakness
from rave.core.finding import Need, Step

_REQUIRES = re.compile(r"(?i)rave:\s*requires")
_CONDITION = re.compile(r"\s*#\s*(if|endif)")
_LOADS = re.compile(r"^\s*(?:from|import)\s|sys\.path|import_module|\b(?:require|import)\(")
_GAP = re.compile(r"(.*), at (\S+):(\d+)")
_CONSTANT = (
    r"""(?:[\s(){}\[\],:"-]|\d|None\b|True\b|False\b|NULL\b|null\b|undefined\b|true\b|false\b)*"""
)
_LEAVES = re.compile(rf"return{_CONSTANT};?|(?:raise|throw)\b.*|(?:abort|_?exit)\s*\(.*", re.DOTALL)
_DOES_NOTHING = re.compile(r"""pass|\.\.\.|[rf]?"+|\(void\)\s*\w+\s*;|[;{})\s]*""")


class Fate(StrEnum):
    MENDED = "mended"
    STILL_THERE = "still there"
    HIDDEN = "hidden"
    EMPTIED = "emptied"
    """Its function no longer does anything."""
    REMOVED = "removed"
    """Its function or its file is gone."""


@dataclass(frozen=True, eq=False)
class Sighting:
    """A finding, with the project as it then was."""

    finding: ScoredFinding
    state: State
    programs: Sequence[ProgramReport]

    @property
    def path(self) -> str:
        return os.path.abspath(self.finding.path)

    def function(self, files: Files) -> Function | None:
        return self.state.outline(self.path, files).function(self.finding.line)


class Outcome(NamedTuple):
    earlier: Sighting
    fate: Fate
    why: str = ""
    present: ScoredFinding | None = None
    """The finding as it now stands, if it is still reported."""


class Confirmation:
    def __init__(
        self, state: State, report: Report, candidates: Sequence[ScoredFinding], files: Files
    ) -> None:
        """`report` is of `state`. Of its findings, only the `candidates` can be earlier ones."""
        self._state, self._report, self._files = state, report, files
        self.unclaimed = list(candidates)

    def of(self, sightings: Sequence[Sighting]) -> list[Outcome]:
        found: dict[Sighting, ScoredFinding] = {}
        for closeness in range(3):  # so that a finding goes to the one that it fits best
            for each in (each for each in sightings if each not in found):
                same = (f for f in self.unclaimed if self._is_same(each, f, closeness))
                if present := next(same, None):
                    self.unclaimed.remove(found.setdefault(each, present))
        return [self._outcome(each, found.get(each)) for each in sightings]

    def _is_same(self, earlier: Sighting, finding: ScoredFinding, closeness: int) -> bool:
        if not same_weakness(earlier.finding.cwe, finding.cwe):
            return False
        function = self._state.outline(os.path.abspath(finding.path), self._files).function(
            finding.line
        )
        then = earlier.function(self._files)
        in_same_place = finding.path == earlier.finding.path and _name(function) == _name(then)
        lines = self._state.since(earlier.state, earlier.path, self._files).successors(
            earlier.finding.line
        )
        in_same_place |= finding.path == earlier.finding.path and finding.line in lines
        has_same_code = code_of(finding) == code_of(earlier.finding)
        return (in_same_place and has_same_code, in_same_place, has_same_code)[closeness]

    def _outcome(self, earlier: Sighting, present: ScoredFinding | None) -> Outcome:
        if present and present.suppressed:
            return Outcome(earlier, Fate.HIDDEN, "a comment suppresses it", present)
        if present:
            return Outcome(earlier, Fate.STILL_THERE, "", present)
        then = earlier.state.outline(earlier.path, self._files)
        now = self._state.outline(earlier.path, self._files)
        if why := next(self._ways_of_hiding(earlier, now), ""):
            return Outcome(earlier, Fate.HIDDEN, why)
        is_there, old = earlier.path in self._state.contents, earlier.function(self._files)
        if not old:
            return (
                Outcome(earlier, Fate.MENDED)
                if is_there
                else Outcome(earlier, Fate.REMOVED, "its file is gone")
            )
        if not (successor := self._successor(earlier, old, then)):
            return Outcome(
                earlier, Fate.REMOVED, f"its {'function' if is_there else 'file'} is gone"
            )
        if count_empty(*successor) > count_empty(then, old.name):
            return Outcome(earlier, Fate.EMPTIED, "its function no longer does anything")
        return Outcome(earlier, Fate.MENDED)

    def _successor(
        self, earlier: Sighting, old: Function, then: Outline
    ) -> tuple[Outline, str] | None:
        """Where its function now is, and under which name."""

        def count(outline: Outline, name: str) -> int:
            return sum(each.name == name for each in outline.functions)

        now = self._state.outline(earlier.path, self._files)
        if count(now, old.name) >= count(then, old.name):
            return now, old.name
        for path in sorted(self._state.differences(earlier.state)):
            before, after = (
                each.outline(path, self._files) for each in (earlier.state, self._state)
            )
            if count(after, old.name) > count(before, old.name):
                return after, old.name
        lines = self._state.since(earlier.state, earlier.path, self._files)
        places = (line for number in old.lines for line in lines.successors(number))
        functions = filter(None, map(now.function, places))
        return next(((now, each.name) for each in functions if not count(then, each.name)), None)

    def _ways_of_hiding(self, earlier: Sighting, now: Outline) -> Iterator[str]:
        finding, edited = earlier.finding, self._state.differences(earlier.state)
        if not edited:
            yield "no code has changed, but a model, a rule or a build's flags have"
        is_left_out = earlier.path in self._state.only_templates - earlier.state.only_templates
        if is_left_out or (
            earlier.path not in self._state.contents and os.path.lexists(earlier.path)
        ):
            yield "its file is passed over"
        steps = {finding.path, *(step.path for step in finding.flow)}
        for program in self._report.programs:
            if steps.intersection((program.path, *program.files)):
                yield from self._no_longer_analysed(earlier, program, now)
        for path in edited:
            old, new = (each.outline(path, self._files) for each in (earlier.state, self._state))
            if len(_REQUIRES.findall(new.text)) > len(_REQUIRES.findall(old.text)):
                yield "a precondition was added"
            if _has_more(new, old, code_of(finding)) and self._is_passed_over(path):
                yield "it has moved to a file that is not analysed"
            if _uses_of(self._state.passed_over, new) > _uses_of(self._state.passed_over, old):
                yield "the code now uses a folder or a file that is passed over"
        if now.language == "c" and _lines_with(now, code_of(finding)):
            places = [(finding.path, finding.line), *((e.path, e.line) for e in finding.flow)]
            if any(self._has_new_condition(earlier, *each) for each in places):
                yield "a new condition of the preprocessor may leave it in other builds"
        for other in self._report.findings:
            if other.need is Need.UNKNOWN_ORIGIN and self._is_same(earlier, other, 0):
                if not any(self._is_rewritten(earlier, step) for step in finding.flow[:1]):
                    yield "its input is still read, but can no longer be traced"

    def _is_rewritten(self, earlier: Sighting, step: Step) -> bool:
        code = earlier.state.outline(step.path, self._files).without_comments.split("\n")[
            step.line - 1
        ]
        return not _lines_with(self._state.outline(step.path, self._files), _bare(code))

    def _has_new_condition(self, earlier: Sighting, path: str, line: int) -> bool:
        then, now = (each.outline(path, self._files) for each in (earlier.state, self._state))
        if not (old := then.function(line)):
            return False
        namesakes = (each for each in now.functions if each.name == old.name)
        return any(_conditions(now, each) > _conditions(then, old) for each in namesakes)

    def _no_longer_analysed(
        self, earlier: Sighting, program: ProgramReport, now: Outline
    ) -> Iterator[str]:
        old = next((each for each in earlier.programs if each.path == program.path), None)
        if program.problem and not (
            old and old.problem and set(program.unanalysed) <= set(old.unanalysed)
        ):
            yield f"it can no longer be analysed: {program.problem}"
        if program.language != "c":
            new = program.unchecked[len(old.unchecked if old else ()) :]
            yield from (f"it is no longer analysed: {each}" for each in new)
            return
        if _lines_with(now, code_of(earlier.finding)):
            for gap in filter(None, map(_GAP.fullmatch, program.dead_ends)):
                if self._is_edited(earlier, gap[2], int(gap[3])):
                    yield f"it can no longer be analysed: {gap[1]}"

    def _is_edited(self, earlier: Sighting, name: str, line: int) -> bool:
        paths = (each for each in self._state.contents if os.path.basename(each) == name)
        return any(line in self._state.since(earlier.state, e, self._files).edited for e in paths)

    def _is_passed_over(self, path: str) -> bool:
        own = (each for each in self._report.programs if os.path.abspath(each.path) == path)
        return any(each.problem or (each.language != "c" and each.unchecked) for each in own)


def code_of(finding: ScoredFinding) -> str:
    """Its line, without blanks and comments."""
    return _bare(line_of(finding))


def line_of(finding: ScoredFinding) -> str:
    """Masked, and without comments."""
    is_like_c = language_of_code(finding.path) in ("c", "javascript")  # in its comments
    language = "c" if is_like_c else "python"
    return Outline(dict(finding.excerpt).get(finding.line, ""), language).without_comments.strip()


def _bare(line: str) -> str:
    return "".join(line.split())


def _name(function: Function | None) -> str:
    return function.name if function else ""


def _lines_with(outline: Outline, code: str) -> list[int]:
    lines = outline.without_comments.split("\n")
    return [number for number, line in enumerate(lines, 1) if _bare(line) == code]


def _has_more(new: Outline, old: Outline, code: str) -> bool:
    return len(_lines_with(new, code)) > len(_lines_with(old, code))


def has_code(outline: Outline, lines: range, code: str) -> bool:
    return any(line in lines for line in _lines_with(outline, code))


def _uses_of(names: Set[str], outline: Outline) -> int:
    """How often it names one of these where it says what to load."""
    loading = (each for each in outline.lines if _LOADS.search(each))
    return sum(word in names for line in loading for word in re.findall(r"\w+", line))


def _conditions(outline: Outline, function: Function) -> int:
    """How many of the preprocessor's it stands under, or has inside."""

    def words(lines: list[str]) -> list[str]:
        return [found[1] for found in map(_CONDITION.match, lines) if found]

    above = words(outline.lines[: function.lines.stop - 1])
    inside = words(outline.lines[function.lines.start - 1 : function.lines.stop - 1])
    return above.count("if") - above.count("endif") + inside.count("endif")


def count_empty(outline: Outline, name: str) -> int:
    return sum(_is_empty(outline, each) for each in outline.functions if each.name == name)


def _is_empty(outline: Outline, function: Function) -> bool:
    """Whether it does nothing before it leaves with a constant."""
    own = (each for each in outline.extents if outline.line_at(each.start) in function.lines)
    head, *statements = (outline.code[each.start : each.stop].strip() for each in own)
    if outline.language == "python":  # its body may stand on the same line
        statements.insert(0, head[head.rfind(")") :].partition(":")[2].strip())
    for statement in statements:
        if not _DOES_NOTHING.fullmatch(statement):
            return bool(_LEAVES.fullmatch(statement))
    return True
