"""The verdict, which follows from the ledger and from what the searches left out."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from rave.c.checked.ledger import Ledger, Standing
from rave.c.frontend.ir import Instruction, Place
from rave.c.frontend.link import Linked
from rave.c.frontend.preconditions import PREFIX
from rave.c.search.search import Outcome
from rave.core.cwe import cwe_id
from rave.core.finding import Finding
from rave.core.verdict import Verdict

_ALWAYS_ASSUMED = (
    "x86-64 Linux 5.18 or later with glibc, in the C locale and UTC, with a stack of 8 MiB",
    "nothing depends on where objects lie, or on the order in which arguments are evaluated",
    "a pointer to a field that is no array may reach the other fields",
)
_READS = set("scanf fscanf fgets gets getline getdelim fread read recv".split())
_OPENS = set("fopen freopen open creat tmpfile mkstemp stat lstat fstat".split())
_ASSUMED_WITH = (
    (
        {*_READS, *_OPENS, "fseek", "getpwuid", "getpwnam", "getpass", "getcwd"},
        "no line, file or text of the system's is longer than 16 MiB",
    ),
    (
        {*_READS, "fgetc", "getc", "getchar"} - {"read", "recv"},
        "a stream whose read has failed goes on failing until clearerr",
    ),
    (
        _OPENS,
        "no other program changes a file, different names stand for different files, a file "
        "holds what was written to it and as many bytes as its size says, and a full disk loses "
        "whole blocks",
    ),
    (
        {"malloc", "calloc", "realloc", "strdup", "strndup"},
        "blocks that are still held when it gives up after a failed allocation are no leak",
    ),
    (
        {"__assert_fail"},
        "an assertion that fails right after a failed call, such as of malloc, is meant to",
    ),
    (
        {"rand", "random"},
        "with a fixed seed, or none, random numbers are those that glibc gives",
    ),
    (
        {"time", "clock", "gettimeofday", "clock_gettime"},
        "the year is between 2023 and 2030, and apart from sleeping at most an hour passes from "
        "the start or from one look at a clock to the next",
    ),
)
_MOST_LOOPS = 5


@dataclass(frozen=True)
class Analysis:
    verdict: Verdict
    reason: str = ""
    findings: Sequence[Finding] = ()
    obligations: dict[str, int] = field(default_factory=dict)
    """How many have each standing."""
    checked: Sequence[str] = ()
    assumed: Sequence[str] = ()
    unchecked: Sequence[str] = ()
    dead_ends: Sequence[str] = ()
    depth: int | None = None
    log: Sequence[str] = ()
    functions: int = 0
    functions_entered: int = 0
    unreached: dict[str, list[tuple[int, int]]] = field(default_factory=dict)


def conclude(program: Linked, ledger: Ledger, outcomes: Sequence[Outcome]) -> Analysis:
    gaps = list(dict.fromkeys(line for outcome in outcomes for line in gaps_of(ledger, outcome)))
    gaps += _left_out_by_the_compiler(program)
    # A run ends at a flaw, so what lies behind one has not been seen either.
    complete = not gaps and not ledger.findings
    own = [
        (each.module, each.module.function(each.name))
        for each in filter(program.owns, program.functions)
    ]
    standings = {each: ledger.standing(each, complete) for each in ledger.obligations}
    totals = Counter(standings.values())
    if totals[Standing.REFUTED]:
        verdict, reason = Verdict.VIOLATED, ""
    elif any(outcome.stopped for outcome in outcomes):
        verdict, reason = Verdict.TIMEOUT, "reached the time limit"
    elif totals[Standing.OPEN] or not complete:
        verdict, reason = Verdict.BOUNDED_SAFE, "some executions were not followed"
    else:
        verdict, reason = Verdict.SAFE, ""
    places = Counter(
        cwe for cwe, _ in {(each.weakness.about.cwe, each.place) for each in standings}
    )
    return Analysis(
        verdict=verdict,
        reason=reason,
        findings=ledger.findings,
        obligations={standing.value: totals[standing] for standing in Standing},
        checked=[
            f"{cwe_id(cwe)} at {count} {'place' if count == 1 else 'places'}"
            for cwe, count in sorted(places.items())
        ],
        assumed=list(_assumptions(program)),
        unchecked=gaps,
        depth=min((turns for each in outcomes for turns in each.cut_loops.values()), default=None),
        log=[
            f"{each.entry}: {each.runs} runs, {each.steps} steps" for each in outcomes if each.runs
        ],
        functions=len(own),
        functions_entered=sum(ledger.is_entered(function) for _, function in own),
        unreached=_stretches(place for each in own for place in ledger.unreached(*each)),
    )


def _stretches(places: Iterable[Place]) -> dict[str, list[tuple[int, int]]]:
    found: dict[str, list[tuple[int, int]]] = {}
    for path, line, _ in sorted(places):
        known = found.setdefault(path, [])
        if known and line <= known[-1][1] + 1:
            known[-1] = (known[-1][0], line)
        else:
            known.append((line, line))
    return found


def _left_out_by_the_compiler(program: Linked) -> Iterator[str]:
    for unit in (module.unit for module in program.modules if module.unit.missing):
        lost = f": {', '.join(unit.lost)}" if unit.lost else ""
        headers = ", ".join(unit.missing)
        yield f"what in {os.path.basename(unit.path)} needs the missing {headers}{lost}"
    yield from (gap for module in program.modules for gap in module.unit.gaps)


def gaps_of(ledger: Ledger, outcome: Outcome) -> Iterator[str]:
    def where(site: Instruction) -> str:
        place = ledger.place(site)
        return f"{os.path.basename(place.path)}:{place.line}"

    for what, site in outcome.gaps.items():
        yield f"{what}, at {where(site)}" if site else what
    for site, turns in list(outcome.cut_loops.items())[:_MOST_LOOPS]:
        yield f"the loop at {where(site)} beyond depth {turns}"


def _assumptions(program: Linked) -> Iterator[str]:
    yield from _ALWAYS_ASSUMED
    yield from (assumption for names, assumption in _ASSUMED_WITH if names & program.library_names)
    if not program.has_main:
        yield "callers pass valid pointers to separate objects, and globals start as declared"
    first = program.modules[0]
    reached = {name for module, name in program.functions if module is first}
    if unused := [
        name for name in first.function_texts if name not in reached and PREFIX not in name
    ]:
        yield f"nothing else calls {', '.join(unused)}, which no entry point reaches"
