"""What a C program's result rests on: its entry points and the functions that they reach.

The numbers of lines are no part of that, so a result is moved to where its code now stands.
"""

import functools
import os
import re
import weakref
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rave.c.frontend import digests, preconditions
from rave.c.frontend.link import Linked
from rave.c.frontend.module import Module
from rave.check import sources
from rave.check.files import Files
from rave.check.outcome import Verified
from rave.check.outline import Outline
from rave.core.finding import Finding, Step

Lines = Mapping[str, Sequence[int]]
"""By file, the lines that hold the code which a result rests on."""
_IN_A_MESSAGE = re.compile(r"`[^`]*`|(?<= on line )(\d+)(?=(?: of (\S+?))?(?:[.,]? |\.?$))")
_IN_A_GAP = re.compile(r"(?<= at )(\S+):(\d+)")


class _Part(NamedTuple):
    """A function's text, or with no name all that lies outside the functions of a file."""

    name: str
    digest: str
    lines: list[int]


class _Summary(NamedTuple):
    symbols: dict[str, str]
    rest: str
    parts: dict[str, list[_Part]]
    always: set[str]
    """The functions that bear on a result even if nothing calls them."""


_summaries: weakref.WeakKeyDictionary[Module, _Summary] = weakref.WeakKeyDictionary()


class Identity:
    def __init__(self, program: Linked, entry_points: Sequence[str], files: Files) -> None:
        self._summaries = {each: _summary(each, files) for each in program.modules}
        self._program = program
        self._reached: dict[Module, set[str]] = defaultdict(set)
        for module, name in program.reached_with(entry_points):
            self._reached[module].add(name)

    @functools.cached_property
    def digest(self) -> str:
        code = [
            (each.rest, [each.symbols.get(name) for name in sorted(self._reached[module])])
            for module, each in self._summaries.items()
        ]
        return digests.digest(
            self._interface, code, [(path, each.digest) for path, each in self._parts]
        )

    @property
    def _interface(self) -> list[list[str]]:
        """What is called from outside. A library's own files have a say in which that is."""
        program = self._program
        entries = [each.name for each in program.entries]
        inner = [sorted(each.needs.intersection(entries)) for each in program.modules]
        return [entries, list(program.modules[0].function_texts), *inner]

    @functools.cached_property
    def functions(self) -> dict[str, str]:
        """The digest of each that is reached, by its name."""
        found: dict[str, str] = defaultdict(str)
        for module, summary in self._summaries.items():
            for name in self._reached[module].intersection(module.function_texts):
                found[name] += summary.symbols[name]
        return dict(found)

    @property
    def lines(self) -> dict[str, list[int]]:
        lines: dict[str, list[int]] = defaultdict(list)
        for path, part in self._parts:
            lines[path] += part.lines
        return dict(lines)

    @functools.cached_property
    def _parts(self) -> list[tuple[str, _Part]]:
        found: dict[tuple[str, int], _Part] = {}
        for module, summary in self._summaries.items():
            unreached = module.function_texts.keys() - self._reached[module] - summary.always
            for path, parts in summary.parts.items():
                kept = (each for each in enumerate(parts) if each[1].name not in unreached)
                found |= {(path, index): part for index, part in kept}
        return [(path, found[path, index]) for path, index in sorted(found)]


def _summary(module: Module, files: Files) -> _Summary:
    if module not in _summaries:
        unit, always = module.unit, set()
        outlines = {
            path: files.outline(sources.decoded(unit.text_of(path)), "c")
            for path in (unit.path, *unit.headers)
        }
        for remark in unit.remarks:
            if function := outlines[remark.path].function(remark.line):
                always.add(function.symbol)
        if any(
            each.endswith(("] }", "] }>")) for each in module.type_texts.values()
        ):  # see `Module.flexible`
            always.update(name for name, text in module.function_texts.items() if "alloc(" in text)
        remarks = [each.name for each in unit.remarks]
        plain = replace(unit, ir="", remarks=(), cpu_seconds=0)
        supplied = sorted((name, each.content) for name, each in unit.build.supplied.items())
        types = sorted(module.type_texts.items())
        stated = preconditions.written_in(unit)
        rest = digests.digest(plain, remarks, supplied, stated, module.aliases, types)
        parts = {path: each.derived(_parts) for path, each in outlines.items()}
        _summaries[module] = _Summary(digests.of_symbols(module), rest, parts, always)
    return _summaries[module]


def _parts(outline: Outline) -> list[_Part]:
    lines = outline.without_comments.split("\n")
    left = {number for number, line in enumerate(lines, 1) if line.strip()}

    def part(name: str, numbers: list[int]) -> _Part:
        return _Part(name, digests.digest([lines[each - 1].strip() for each in numbers]), numbers)

    own = [part(each.symbol, sorted(left.intersection(each.lines))) for each in outline.functions]
    return [*own, part("", sorted(left.difference(*(each.lines for each in own))))]


class Relocation:
    """From where the code stood when a result was recorded, to where the same code stands now."""

    def __init__(self, then: Lines, now: Lines) -> None:
        self._moves = {
            path: dict(zip(then[path], now[path], strict=True))
            for path in then
            if then[path] != now[path]
        }
        self._by_name = {os.path.basename(path): path for path in then}

    def of(self, verified: Verified) -> Verified:
        if not self._moves:
            return verified
        report = verified.report
        unreached = {
            path: [(self._line(path, first), self._line(path, last)) for first, last in stretches]
            for path, stretches in report.unreached.items()
        }
        unchecked, dead_ends = (
            [_IN_A_GAP.sub(self._place_in_gap, each) for each in gaps]
            for gaps in (report.unchecked, report.dead_ends)
        )
        return replace(
            verified,
            report=replace(report, unreached=unreached, unchecked=unchecked, dead_ends=dead_ends),
            findings=list(map(self._finding, verified.findings)),
        )

    def _line(self, path: str, line: int) -> int:
        return self._moves.get(path, {}).get(line, line)

    def _place_in_gap(self, found: re.Match[str]) -> str:
        return f"{found[1]}:{self._line(self._by_name.get(found[1], ''), int(found[2]))}"

    def _finding(self, finding: Finding) -> Finding:
        def line_in_message(found: re.Match[str]) -> str:
            path = self._by_name.get(found[2], "") if found[2] else finding.path
            return str(self._line(path, int(found[1]))) if found[1] else found[0]

        def moved(step: Step) -> Step:
            note = message if step.note == finding.message else step.note
            return Step(step.path, self._line(step.path, step.line), note)

        message = _IN_A_MESSAGE.sub(line_in_message, finding.message)
        return replace(
            finding,
            line=self._line(finding.path, finding.line),
            message=message,
            flow=tuple(map(moved, finding.flow)),
            cause=finding.cause and moved(finding.cause),
        )
