"""Runs probes on the real libraries, and asks the checker whether its models can do the same."""

import errno
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from oracle import native, world
from oracle.program import Input
from rave.c.engine import Engine
from rave.c.frontend.compile import compile_file
from rave.c.frontend.link import Linked
from rave.c.frontend.module import Module

PROBES = Path(__file__).parents[1] / "c/conformance"
SUBJECT = "subject"
FRIENDLY = Input(stdin=world.CONTENT, files={SUBJECT: world.CONTENT})
_SECONDS_OF_WORK, _HARD_STOP = 1, 60


class Seen(NamedTuple):
    """One observation."""

    site: int
    value: int
    label: str

    def __str__(self) -> str:
        name = errno.errorcode.get(self.value) if self.label == "errno" else None
        return f"{self.label} is {name or self.value}"


@dataclass(frozen=True)
class Outcome:
    """All that one run of a probe has seen, or the start of that."""

    probe: str
    seen: tuple[Seen, ...]
    setting: str = field(default="friendly", compare=False)

    def starts(self) -> Iterator["Outcome"]:
        for length in range(1, len(self.seen) + 1):
            yield Outcome(self.probe, self.seen[:length], self.setting)

    def __str__(self) -> str:
        return f"[{self.setting}] {', '.join(map(str, self.seen))}"


@dataclass(frozen=True)
class Miss:
    """An outcome that the checker has not reached, up to the first observation that it has not."""

    outcome: Outcome
    unchecked: Sequence[str]
    """What the checker says that it left out. If nothing, the model excludes the outcome."""
    findings: Sequence[str]

    def __str__(self) -> str:
        return " | ".join([str(self.outcome), *self.unchecked, *self.findings])


def probes(source: Path) -> dict[str, str]:
    """The settings of each, by its name."""
    return dict(re.findall(r'^PROBE\((\w+), "(.*?)"\)', source.read_text(), re.MULTILINE))


def observe(source: Path, scratch: Path) -> list[Outcome]:
    """The different outcomes of a file's probes, over all their settings and cases."""
    listed = probes(source)
    main, binary = scratch / "native.c", scratch / "native"
    functions = ", ".join(f"probe_{name}" for name in listed)
    main.write_text(
        f'#define PROBES {functions}\n#include "{source}"\n#include "{PROBES}/native.h"'
    )
    libraries = re.findall(r" (-l\w+)", source.read_text().partition("\n")[0])
    native.gcc("-w", "-fno-builtin", main, world.FAILURES, *libraries, "-lm", "-o", binary)
    outcomes = []
    for place, (name, words) in enumerate(listed.items()):
        for setting in ["", *world.settings(words)]:
            case, cases = 0, 1
            while case < cases:
                seen = _run(binary, (str(place), str(case)), setting, name)
                cases = max([cases, *(each.value for each in seen if each.site < 0)])
                seen = tuple(each for each in seen if each.site >= 0)
                outcomes += [Outcome(name, seen, setting or "friendly")] if seen else []
                case += 1
    return list(dict.fromkeys(outcomes))


def _run(binary: Path, arguments: tuple[str, ...], setting: str, name: str) -> tuple[Seen, ...]:
    given = Input(**vars(FRIENDLY) | {"arguments": arguments})
    for part in filter(None, setting.split("+")):
        given = world.changed(given, part, SUBJECT)
    with tempfile.TemporaryDirectory(dir=binary.parent) as scratch:
        status, errors = world.execute(binary, given, Path(scratch), {"TZ": "UTC"})
    if status:
        raise RuntimeError(f"probe {name} ends with {status} in [{setting}]:{errors}")
    lines = re.findall(r"^seen (\S+) (\S+) (.*)", errors, re.MULTILINE)
    return tuple(Seen(int(site), int(value), label) for site, value, label in lines)


def misses(source: Path, outcomes: Sequence[Outcome], scratch: Path) -> list[Miss]:
    by_probe: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        by_probe.setdefault(outcome.probe, []).append(outcome)
    found = list(_search(source, by_probe.values(), scratch / "together.c"))
    # What was left out on the way to one outcome is no excuse for another.
    excused = [[each.outcome] for each in found if each.unchecked]
    again = _search(source, excused, scratch / "apart.c") if excused else ()
    return [*(each for each in found if not each.unchecked), *again]


def _search(source: Path, groups: Iterable[Sequence[Outcome]], path: Path) -> Iterator[Miss]:
    """Each group holds outcomes of one probe, and gets an entry point and a search of its own."""
    lines = [f'#include "{source}"', f'#include "{PROBES}/checked.h"']
    places = [_add_entry(lines, number, group) for number, group in enumerate(groups)]
    path.write_text("\n".join(lines) + "\n")
    module = Module(compile_file(str(path)))
    for number, line_of in enumerate(places):
        engine = Engine(Linked([module]), named=[f"check_{number}"])
        analysis = engine.search(_SECONDS_OF_WORK, _HARD_STOP)
        stretches = analysis.unreached.get(str(path), [])
        unreached = {line for first, last in stretches for line in range(first, last + 1)}
        findings = [each.message for each in analysis.findings]
        for outcome, line in line_of.items():
            before = line_of.get(Outcome(outcome.probe, outcome.seen[:-1]))
            if line in unreached and before not in unreached:
                yield Miss(outcome, analysis.unchecked, findings)


def _add_entry(lines: list[str], number: int, group: Sequence[Outcome]) -> dict[Outcome, int]:
    """Write a matcher with one line for each start of an outcome, and give those lines.

    It ends a run as soon as that sees what no native run has, which keeps the search small.
    """
    starts = dict.fromkeys(start for outcome in group for start in outcome.starts())
    states = {start.seen: state for state, start in enumerate(starts, 1)} | {(): 0}
    line_of = {}
    lines += [f"static long match_{number}(int site, const char *label, long value) {{"]
    lines += ["if (site < 0) return 0;"]
    for start in starts:
        site, value, _ = start.seen[-1]
        constant = f"(long){value % 2**64}ul"
        lines += [
            f"if (state == {states[start.seen[:-1]]} && site == {site} && value == {constant})"
        ]
        lines += [f"    return state = {states[start.seen]}, {constant};"]
        line_of[start] = len(lines)
    lines += ["_exit(0);", "}", f"CHECK(check_{number}, probe_{group[0].probe}, match_{number})"]
    return line_of
