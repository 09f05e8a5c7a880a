"""Which flaws of a replayed case count, and whether the library or its caller is to blame."""

from collections.abc import Iterator

from rave.c.checked.weaknesses import DEFINED, Weakness
from rave.c.fuzz import misuse
from rave.c.fuzz.misuse import Raises
from rave.c.fuzz.sequences import Library
from rave.c.inputs.case import Case
from rave.c.machine.flaws import Flaw
from rave.c.search.runner import Runner


def reportable(runner: Runner, library: Library | None, case: Case) -> Iterator[Flaw]:
    """Of the run that has just ended. In a library, none after one that shows our call is wrong."""
    given = runner.process.given
    assert given
    known = library.scripts.operations if library else {}
    given.has_improvised |= any(known[call.operation].improvises for call in case.calls)
    for flaw in (each for each in runner.path.flaws if each.stack and each.stack[0]):
        if flaw.weakness in DEFINED or (library and flaw.weakness is Weakness.MISALIGNED):
            continue
        is_precondition = flaw.weakness is Weakness.ASSERTION and len(flaw.stack) < 3
        is_of_zeros = given.has_improvised and flaw.weakness in misuse.FROM_ZEROS
        is_of_type = flaw.block in given.unset or flaw.weakness in misuse.FROM_A_WRONG_TYPE
        if library and (flaw.needs_caller or is_precondition or is_of_zeros or is_of_type):
            return
        yield flaw


def with_culprit(
    library: Library,
    case: Case,
    calls_made: int,
    weakness: Weakness,
    is_fatal: bool,
    raises: Raises,
) -> tuple[Case, str]:
    """The case with plainer numbers, and the function whose caller is at fault, if one is."""
    made = library.scripts.of(case.calls).made
    last = made[min(calls_made, len(made)) - 1]
    case = misuse.with_plainest_numbers(library, case, raises)
    is_hostile = misuse.needs_hostile_caller(library, case, last, is_fatal, raises)
    is_hostile = is_hostile or misuse.lacks_a_step(library, case, last, weakness, raises)
    return case, case.calls[last].operation if is_hostile else ""
