"""Whether a flaw that a sequence of calls has shown is the library's, or that of its caller."""

from collections.abc import Callable, Iterable

from rave.c.checked.weaknesses import Weakness
from rave.c.entries import parameters as p
from rave.c.entries.library import Operation
from rave.c.fuzz.sequences import Library
from rave.c.fuzz.wasm.arithmetic import real_bits
from rave.c.inputs.case import Case

_REALS = (real_bits(1.0), real_bits(2.0))
Raises = Callable[[Case], bool]
FROM_A_WRONG_TYPE = frozenset(
    {Weakness.WILD, Weakness.TYPE_CONFUSION, Weakness.WRONG_CALL, Weakness.MISALIGNED}
    | {Weakness.FORMAT_ARGUMENTS, Weakness.MISSING_ARGUMENT, Weakness.FREE_NOT_HEAP}
)
"""These most likely mean that we have passed what the function is not meant for."""
FROM_ZEROS = frozenset({Weakness.NULL, Weakness.DIVISION, Weakness.ASSERTION, Weakness.UNDEFINED})
"""Likewise, if the library has read a structure that we only filled with zeros."""
_FROM_A_MISSING_STEP = frozenset({Weakness.NULL, Weakness.UNINITIALISED, Weakness.ASSERTION})
"""These are also what a caller gets who uses an object before it is ready."""


def lacks_a_step(
    library: Library, case: Case, last: int, weakness: Weakness, raises: Raises
) -> bool:
    """Not if each call before it makes an object or feeds it data, and that data does the harm."""
    operations = [library.scripts.operations[call.operation] for call in case.calls[: last + 1]]
    if not any(each.parameters for each in operations):
        return True  # it can only have met global variables that nothing has set up
    if not operations[-1].needs or weakness not in (*_FROM_A_MISSING_STEP, Weakness.DIVISION):
        return False
    if not all(each.makes or _takes_data(each) for each in operations[:-1]):
        return weakness in _FROM_A_MISSING_STEP  # a size that the caller has set is meant to work
    blank = case
    for index, text in enumerate(case.texts):
        blank = blank.with_text(index, b"a" * bool(text))
    return raises(blank)


def follows_from(library: Library, case: Case, blamed: Iterable[Case]) -> bool:
    """Whether it has all the calls of another flaw, whose last may have spoilt its object."""
    earlier = {call.operation for call in case.calls[:-1]}
    for other in blamed:
        culprit = library.scripts.operations[other.calls[-1].operation]
        if culprit.needs and not _takes_data(culprit) and culprit.name != case.calls[-1].operation:
            if earlier.issuperset(call.operation for call in other.calls):
                return True
    return False


def _takes_data(operation: Operation) -> bool:
    return any(map(_is_data, operation.choices))


def _is_data(choice: p.Choice) -> bool:
    return isinstance(choice, p.Bytes) and not choice.is_path


def with_plainest_numbers(library: Library, case: Case, raises: Raises) -> Case:
    for position, index, choice, value in list(library.numbers(case)):
        for plainer in () if choice.is_real or choice.allowed else (1, 2, 8):
            if plainer == value:
                break
            if raises(changed := case.with_value(position, index, plainer)):
                case = changed
                break
    return case


def needs_hostile_caller(
    library: Library, case: Case, last: int, is_fatal: bool, raises: Raises
) -> bool:
    """Whether it takes a number that is the caller's duty. The call at `last` has the flaw."""
    for position, index, choice, value in list(library.numbers(case)):
        if choice.allowed and is_fatal:
            continue
        others = _REALS if choice.is_real else choice.allowed[:3] or (0, value + 1)
        if all(raises(case.with_value(position, index, each)) for each in others if each != value):
            if position == last:  # of two indices, either may be enough
                case = case.with_value(position, index, others[0])
            continue
        if not is_fatal or choice.is_real:
            return True
        is_checked = (choice.is_compared or choice.is_bits) and not choice.is_trusted
        if not is_checked and (position == last or not value):
            if value != 1 or not _needs_its_data(library, case, last, raises):
                return True
    return _needs_wide_numbers(library, case, raises) or _needs_misfits(library, case, last, raises)


def _needs_its_data(library: Library, case: Case, last: int, raises: Raises) -> bool:
    """Whether the bytes that the last call is given do the harm, so that zeros would not."""
    call = case.calls[last]
    for index, choice in enumerate(library.scripts.operations[call.operation].choices):
        if _is_data(choice) and isinstance(value := call.values[index], bytes):
            case = case.with_value(last, index, bytes(len(value)))
    return not raises(case)


def _needs_misfits(library: Library, case: Case, last: int, raises: Raises) -> bool:
    """Whether it takes two objects of one type, and only if they were made with other sizes."""
    operations = library.scripts.operations
    needs = operations[case.calls[last].operation].needs
    firsts: dict[tuple[str, int], int] = {}
    for position, index, _, value in list(library.numbers(case)):
        maker = operations[case.calls[position].operation]
        if position < last and needs.count(maker.makes) > 1:
            case = case.with_value(position, index, firsts.setdefault((maker.name, index), value))
    return bool(firsts) and not raises(case)


def _needs_wide_numbers(library: Library, case: Case, raises: Raises) -> bool:
    for position, call in enumerate(case.calls):
        choices = library.scripts.operations[call.operation].choices
        for index, (choice, value) in enumerate(zip(choices, call.values, strict=True)):
            if isinstance(choice, p.Bytes) and not choice.is_data and isinstance(value, bytes):
                if not raises(case.with_value(position, index, bytes(len(value)))):
                    return True
    return False
