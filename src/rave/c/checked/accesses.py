"""What the source says about an access or a loop, recovered from the shape of its IR."""

import math
from collections.abc import Container

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend import ir
from rave.c.frontend.ir import Address, Function, Instruction, Kind
from rave.c.frontend.reader import has_bounds

_GUARDED = {
    "shift_out_of_bounds": Weakness.LOST_BITS,
    "vla_bound_not_positive": Weakness.ARRAY_LENGTH,
    "divrem_overflow": Weakness.OVERFLOW,
}
_WRITE_TEXT = frozenset(
    ["strcpy", "strncpy", "strcat", "strncat", "stpcpy", "sprintf", "snprintf", "fgets", "gets"]
)
_WRITE_FIRST = ("llvm.mem", "mem", "read", "fread", *_WRITE_TEXT)


def guarded(function: Function, check: Instruction) -> Weakness:
    """What it means if a `guard` or an `index` fails."""
    if check.op == "guard" and check.detail != "out_of_bounds":
        return _GUARDED.get(check.detail, Weakness.UNDEFINED)
    assert check.block
    following = check.block.instructions[check.block.instructions.index(check) + 1 :]
    access = next((each for each in following if each.op not in ("sext", "zext", "index")), check)
    if check.op == "index":
        access = next((each for each in following if each.op == "getelementptr"), access)
    writes = access.op == "store" or (
        access.op == "getelementptr" and _is_written(function, access)
    )
    return Weakness.INDEX_WRITE if writes else Weakness.INDEX_READ


def _is_written(function: Function, address: Instruction) -> bool:
    for user in function.users[address.name]:
        if user.op == "getelementptr" and _is_written(function, user):
            return True
        if user.op == "store" and user.args[1] == address.name:
            return True
        if user.op == "call" and user.args[1] == address.name:
            if user.callee.startswith(_WRITE_FIRST):
                return True
        if user.op == "call" and user.callee.endswith("scanf"):
            return True
    return False


def member_alignment(function: Function, step: Instruction) -> int | None:
    """For `p->field`, how `p` must be aligned. None for other steps, and for named objects."""
    if step.subject.kind is not Kind.STRUCT or len(step.args) != 3:
        return None
    root = function.definition(step.args[0])
    while root and root.op == "getelementptr":
        if len(root.args) > 2 or not isinstance(root.args[0], str):
            return None
        root = function.definition(root.args[0])
    if not isinstance(step.args[0], str) or (root and root.op == "alloca"):
        return None
    # A packed structure can have the type of a plain one. Only its accesses tell.
    field = step.args[2]
    expected = math.gcd(
        step.subject.align, step.subject.offsets[field if isinstance(field, int) else 0]
    )
    for user in function.users[step.name]:
        if user.op in ("load", "store") and user.args[-1] == step.name and user.align >= expected:
            return step.subject.align if expected > 1 else 1
    return 1


def _is_only_accessed(function: Function, address: Instruction) -> bool:
    for user in function.users[address.name]:
        if user.op == "getelementptr":
            if len(user.args) == 2:
                return False
        elif user.op not in ("load", "store") or user.args[-1] != address.name:
            return False
    return True


def enters_field(function: Function, step: Instruction) -> bool:
    """Whether it makes a pointer into an array that is a field of a structure."""
    field = function.definition(step.args[0])
    if not has_bounds(step.subject) or len(step.args) != 3:
        return False
    if isinstance(step.args[0], Address):
        is_field = step.args[0].field == (step.args[0].offset, step.subject.size)
    elif field and field.op == "getelementptr" and field.subject.kind is Kind.STRUCT:
        index = field.args[-1]
        is_field = len(field.args) == 3 and isinstance(index, int)
        is_field = is_field and field.subject.members[index] is step.subject  # type: ignore[index]
    else:
        return False
    return is_field and not _is_only_accessed(function, step)


def is_about_last_array(function: Function, step: Instruction, kinds: Container[ir.Type]) -> bool:
    """Whether it indexes or enters the last member of such a structure, through a pointer."""
    if step.op == "index":
        assert step.block
        following = step.block.instructions[step.block.instructions.index(step) :]
        step = next((each for each in following if each.op == "getelementptr"), step)
    field = function.definition(step.args[0]) if step.op == "getelementptr" else None
    if not field or field.subject not in kinds or field.op != "getelementptr":
        return False
    whole = function.definition(field.args[0])
    is_last = field.args[1:] == [0, len(field.subject.members) - 1]
    return is_last and bool(whole and whole.op == "load")


def leaves_field(function: Function, step: Instruction) -> bool:
    """Whether it goes back from a field to its structure, as `container_of` does."""
    if step.subject is not ir.integer(8) or len(step.args) != 2:
        return False
    goes_back = isinstance(step.args[1], int) and step.args[1] < -1
    users = function.users[step.name]
    return goes_back and not any(
        u.op in ("load", "store") and u.args[-1] == step.name for u in users
    )


def writes_text_to_global(call: Instruction) -> bool:
    """The IR does not tell a global structure from its first field, but a string is a field."""
    target = call.args[1] if call.callee in _WRITE_TEXT and len(call.args) > 1 else None
    return isinstance(target, Address) and not target.field


def is_loop_test(function: Function, test: Instruction, heads: Container[str]) -> bool:
    """Whether it ends a loop that counts up or down by one."""
    assert test.block
    if test.op != "icmp" or test.detail in ("eq", "ne") or test.types[0].kind is not Kind.INTEGER:
        return False
    if test.block.name not in heads or test.block.instructions[-1].args != [test.name]:
        return False
    for operand in test.args:
        load = function.definition(operand)
        while load and load.op in ("sext", "zext"):
            load = function.definition(load.args[0])
        if load and load.op == "load" and load.args[0] in function.registers:
            for store in function.users[str(load.args[0])]:
                step = function.definition(store.args[0]) if store.op == "store" else None
                if step and step.op in ("add", "sub") and step.args[1] in (1, -1):
                    return True
    return False
