"""Which failed call, if any, a flaw follows from."""

from enum import Enum, auto
from typing import NamedTuple

from rave.c.checked import intent
from rave.c.checked.ledger import Ledger
from rave.c.checked.weaknesses import Weakness
from rave.c.frontend import ir
from rave.c.frontend.ir import Function, Instruction
from rave.c.machine.failures import Failure
from rave.c.machine.flaws import Flaw

_PASS_ON = frozenset({"phi", "select", "sext", "zext", "trunc", "ptrtoint", "add", "sub"})


class Diagnosis(NamedTuple):
    needs_failure: bool
    cause: Instruction | None = None
    """The call at which to handle the failure, which mends all that follows from it."""


class _Fate(Enum):
    """What a function does with the result of a call."""

    TESTED = auto()
    RETURNED = auto()
    UNTESTED = auto()


def diagnose(flaw: Flaw, ledger: Ledger) -> Diagnosis:
    cause = None
    if flaw.weakness is Weakness.NULL:
        cause = _source_of_null(flaw, ledger)
    elif flaw.weakness is Weakness.UNINITIALISED:
        cause = _left_unset_by(flaw, ledger)
    elif flaw.failures and not flaw.failures[-1].is_ordinary:
        cause = _source_of_minus_one(flaw, ledger)
    is_refused = any(not failure.is_ordinary for failure in flaw.failures)
    # The flaw names a call that met the end of input, or is that very call once again.
    last = flaw.failures[-1].stack[:1] if flaw.failures else None
    follows = flaw.origin if flaw.weakness is Weakness.NULL else flaw.stack[0]
    is_direct = flaw.weakness in (Weakness.NULL, Weakness.ENDLESS) and last == (follows,)
    return Diagnosis(bool(cause or is_refused or is_direct), cause)


def _source_of_null(flaw: Flaw, ledger: Ledger) -> Instruction | None:
    """The call that gave a null pointer to a function which does not test it."""
    running = set(map(ledger.function, flaw.stack))
    for failure in reversed(flaw.failures):
        for call in failure.stack:
            function = ledger.function(call)
            if call.type is ir.POINTER:
                fate = _fate(function, call)
                if fate is _Fate.UNTESTED or (fate is _Fate.RETURNED and function in running):
                    return call
            if function in running:
                break
    return None


def _source_of_minus_one(flaw: Flaw, ledger: Ledger) -> Instruction | None:
    """The call whose result, such as the count of `read`, goes untested into the flaw."""
    call = next(iter(flaw.failures[-1].stack), None)
    if call is None or not call.name or call.type is ir.POINTER:
        return None
    function, found = ledger.function(call), [call]
    if _fate(function, call) is not _Fate.UNTESTED:
        return None
    for value in found:  # grows as results are found
        users = (*intent.uses(function, value.name), *function.users.get(value.name, ()))
        found += [each for each in dict.fromkeys(users) if each not in found and each.name]
        if any(each in flaw.stack for each in users):
            return call
    return None


def _left_unset_by(flaw: Flaw, ledger: Ledger) -> Instruction | None:
    """The call that was to fill the object, or else one whose failure went unnoticed."""
    for failure in reversed(flaw.failures):
        if _was_to_fill(failure, flaw, ledger):
            return failure.stack[0]
    for call in reversed([failure.stack[0] for failure in flaw.failures if failure.stack]):
        is_ignored = not ledger.function(call).users.get(call.name)
        if (
            is_ignored
            and flaw.block is None
            and ledger.function(call) in map(ledger.function, flaw.stack)
        ):
            return call
    return None


def _was_to_fill(failure: Failure, flaw: Flaw, ledger: Ledger) -> bool:
    """Whether the object was given to the library, or to a function that has since returned."""
    running = set(map(ledger.function, flaw.stack))
    for call, objects in zip(failure.stack, failure.objects, strict=True):
        if flaw.block in objects:
            return True
        if ledger.function(call) in running:
            break
    return False


def _fate(function: Function, call: Instruction) -> _Fate:
    fate, found = _Fate.UNTESTED, [call]
    for value in found:  # grows as copies are found
        for user in intent.uses(function, value.name):
            if user.op == "icmp":
                return _Fate.TESTED
            if user.op == "ret":
                fate = _Fate.RETURNED
            elif user.op in _PASS_ON and user not in found:
                found.append(user)
            elif user.op == "store" and user.args[1] == function.result_slot:
                fate = _Fate.RETURNED
    return fate
