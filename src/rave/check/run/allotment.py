"""Give each C program its role in the project, and the work that follows from that."""

from collections.abc import Iterator, Sequence

from rave.c import schedule
from rave.c.frontend.link import Linked
from rave.c.schedule import Role, Shares
from rave.check.discover.c.programs import Assembly
from rave.check.files import Files


def allotted(
    assembly: Assembly, programs: Sequence[Linked], texts: Files, timeout: float
) -> Iterator[tuple[Linked, Shares]]:
    """With the libraries that they make up. A file's lines count only for its first user."""

    def lines(paths: set[str]) -> int:
        return sum(len(texts[path].lines) for path in paths)

    libraries = assembly.libraries(programs)
    parts = {file for each in libraries for file in each.modules[: each.own]}
    headers = {each.path for each in libraries if each.modules[0].unit.entries}
    counted: set[str] = set()
    for program in (*libraries, *sorted(programs, key=lambda each: each.has_main)):
        first, role = program.modules[0], Role.PROGRAM
        if program in libraries:
            role = Role.LIBRARY
        elif (
            first in parts
            or (parts and assembly.is_amalgamation(program))
            or (first.unit.entries and program.path in headers)
        ):
            role = Role.PART_OF_LIBRARY
        elif assembly.is_auxiliary(program) and not program.is_harness:
            role = Role.TEST
        yield program, schedule.shares(role, lines(_paths(program) - counted), timeout)
        counted |= _paths(program) if role in (Role.LIBRARY, Role.PROGRAM) else set()


def _paths(program: Linked) -> set[str]:
    return {path for each in program.modules for path in (each.unit.path, *each.unit.headers)}
