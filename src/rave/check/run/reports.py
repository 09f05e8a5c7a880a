"""Complete a C program's report with what the engine has not seen."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rave.c.frontend.compile import Unit
from rave.c.frontend.link import Linked
from rave.check.discover.languages import language_of_code
from rave.check.outcome import WHOLE_FILE, ProgramReport, Verified
from rave.core.finding import Status
from rave.core.verdict import Verdict

ELSEWHERE = "its findings that do not concern the files which were named"
_WORST_FIRST = (
    *(Verdict.VIOLATED, Verdict.ERROR, Verdict.OUT_OF_MEMORY, Verdict.TIMEOUT, Verdict.UNSUPPORTED),
    *(Verdict.NOT_RUN, Verdict.SUSPECTED, Verdict.BOUNDED_SAFE, Verdict.SAFE, Verdict.NO_FINDING),
)


def failure(path: str, verdict: Verdict, why: str) -> ProgramReport:
    language = language_of_code(path)
    return ProgramReport(path, language, verdict, why, why, unanalysed=[WHOLE_FILE])


def without_entry_points(program: Linked) -> ProgramReport:
    """A missing header or a flag may be why, if its code stands under a condition."""
    unit = program.modules[0].unit
    missing = [f"what needs the missing {', '.join(unit.missing)}"] * bool(unit.missing)
    why = "it exports no function"
    report = ProgramReport(
        unit.path, "c", Verdict.NO_FINDING, why, unchecked=[*missing, *unit.gaps]
    )
    return with_dropped_functions(report, program)


def with_dropped_functions(report: ProgramReport, program: Linked) -> ProgramReport:
    """A library's other files are programs of their own, and have their own reports."""
    units = [each.unit for each in program.modules[: None if program.has_main else 1]]
    if not (lacking := [unit for unit in units if unit.lost or unit.incomplete]):
        return report
    dropped = [name for unit in lacking for name in unit.lost]
    problem = "; ".join(
        f"{_what_is_lacking(unit)} in {os.path.basename(unit.path)} cannot be compiled "
        f"without the missing {', '.join(unit.missing)}"
        for unit in lacking
    )
    problem += ". Install what is missing, or name its folder with -I"
    if not program.entries:
        report = replace(report, verdict=Verdict.UNSUPPORTED, reason=problem)
    return replace(
        report,
        problem=". ".join(filter(None, (report.problem, problem))),
        unanalysed=[*dropped, *(name for unit in lacking for name in unit.incomplete)],
        functions=report.functions + len(dropped),
    )


def _what_is_lacking(unit: Unit) -> str:
    return ", ".join([*sorted(unit.lost), *(f"part of {name}" for name in unit.incomplete)])


def of_library(
    verified: Verified, library: Linked, asked: Collection[str]
) -> Iterator[ProgramReport]:
    """What fuzzing a whole library adds to the reports of its files. The first bears the cost."""
    whole = verified.report
    proved = {each.path for each in verified.findings if each.status is Status.PROVED}
    units = [module.unit for module in library.modules[: library.own]]
    first = next((unit.path for unit in units if unit.path in asked), whole.path)
    for unit in units:
        verdict = Verdict.VIOLATED if unit.path in proved else Verdict.NO_FINDING
        if unit.path == first:
            is_unfinished = whole.problem or whole.verdict is Verdict.NOT_RUN
            reason = whole.reason if is_unfinished else ""
            verdict = whole.verdict if is_unfinished else verdict
            report = ProgramReport(unit.path, "c", verdict, reason, whole.problem)
            yield replace(
                report, cpu_seconds=whole.cpu_seconds, log=whole.log, dead_ends=whole.dead_ends
            )
        elif unit.path in proved:
            yield ProgramReport(unit.path, "c", verdict)


def merged(reports: Sequence[ProgramReport]) -> ProgramReport:
    """Of a program that is built in several ways. It is as bad as the worst of them."""
    worst = min(reports, key=lambda each: _WORST_FIRST.index(each.verdict))
    if len(reports) == 1:
        return worst

    def union(field: str) -> list[str]:
        return list(dict.fromkeys(line for each in reports for line in getattr(each, field)))

    obligations: Counter[str] = Counter()
    for each in reports:
        obligations.update(each.obligations)
    largest = max(reports, key=lambda each: each.functions)
    is_all_named = all(each.unanalysed for each in reports if each.problem)
    return replace(
        worst,
        problem=". ".join(dict.fromkeys(each.problem for each in reports if each.problem)),
        unanalysed=union("unanalysed") if is_all_named else (),
        files=union("files"),
        assumed=union("assumed"),
        checked=worst.checked or largest.checked,
        unreached=worst.unreached or largest.unreached,
        unchecked=union("unchecked"),
        dead_ends=union("dead_ends"),
        log=[line for each in reports for line in each.log],
        cpu_seconds=round(sum(each.cpu_seconds for each in reports), 3),
        obligations=dict(obligations),
        functions=largest.functions,
        functions_entered=largest.functions_entered,
    )
