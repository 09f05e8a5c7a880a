"""What a back end needs to know about a function's control flow and its unset values."""

from rave.c.frontend.ir import Block, Function, Instruction, Kind, Role, Type, array
from rave.c.frontend.loops import loops

_ON_BITS = frozenset({"and", "or", "shl", "lshr", "ashr"})
_NEAR_ELEMENT = 32
"""An `int` index cannot take a pointer to elements of up to this size out of its zone."""
NEAR_OFFSET = 2**32
"""Nor can a constant offset of up to this many bytes."""


def weights(function: Function) -> dict[str, int]:
    """The steps that one call, and one turn of each loop, counts for."""
    blocks = list(function.blocks.values())
    owner = [blocks[0].name] * len(blocks)
    for head, loop in loops(function).items():
        owner[loop.first : loop.last + 1] = [head] * (loop.last + 1 - loop.first)
    totals = dict.fromkeys(owner, 4)
    for head, block in zip(owner, blocks, strict=True):
        totals[head] += sum(_weight(function, each) for each in block.instructions)
    return totals


def _weight(function: Function, instruction: Instruction) -> int:
    if instruction.op in ("load", "store"):
        return 0 if instruction.args[-1] in function.registers else 5
    return 4 if instruction.op == "call" else 1


def is_near(function: Function, step: Instruction, position: int, element: Type) -> bool:
    """Whether a variable index of a `getelementptr` is too narrow to reach another object."""
    widening = function.definition(step.args[position])
    kind = step.types[position]
    if widening and widening.op in ("sext", "zext"):
        kind = widening.types[0]
    return kind.bits <= 32 and element.size <= _NEAR_ELEMENT


def can_go_far(function: Function, step: Instruction) -> bool:
    """Whether a `getelementptr` can move its pointer as far as another object."""
    kind, offset = array(0, step.subject), 0
    for position, index in enumerate(step.args[1:], 1):
        distance, kind = kind.member(index if isinstance(index, int) else 0)
        offset += distance
        if not isinstance(index, int) and not is_near(function, step, position, kind):
            return True
    return abs(offset) > NEAR_OFFSET


def copies(function: Function) -> set[str]:
    """The values that may be unset because they are only copied, as C allows.

    They are pieces of structures, the storage of bit-fields, bytes that go straight to another
    place, and results. Every other load is checked at once.
    """
    names = {parameter.name for parameter in function.parameters if parameter.loose}
    for each in function.instructions:
        if each.op == "load" and _is_copied(function, each):
            names.add(each.name)
        elif each.op == "call" and each.name and not each.callee.startswith("llvm."):
            if all(user.op in ("store", "extractvalue") for user in function.users[each.name]):
                names.add(each.name)
        elif (each.op == "extractvalue" and each.args[0] in names) or (
            each.op in _ON_BITS and each.role is Role.BIT_FIELD and each.args[0] in names
        ):
            names.add(each.name)
    return names


def _is_copied(function: Function, load: Instruction) -> bool:
    users = function.users[load.name]
    # clang also loads `rows` for `rows = malloc(n * sizeof *rows)`, and does not use it.
    if load.role is Role.BIT_FIELD or not load.type.is_scalar or not users:
        return True
    if len(users) != 1:
        return False
    user = users[0]
    if user.op == "ret":
        return load.role is Role.RESULT
    if user.op == "call":
        return user.args.index(load.name) in user.loose and not user.callee.startswith("llvm.")
    is_byte = load.type.kind is Kind.INTEGER and load.type.bits == 8
    return is_byte and user.op == "store" and user.args[0] == load.name


def doubtful_loads(function: Function, copied: set[str]) -> set[str]:
    """The loads of variables that are not set on every way there."""
    bit = {name: 1 << index for index, name in enumerate(function.registers)}
    at_end = dict.fromkeys(function.blocks, 0)
    doubtful: set[str] = set()
    changed = True
    while changed:
        changed = False
        for index, block in enumerate(function.blocks.values()):
            unset = 0 if index else -1
            for source in function.predecessors[block.name]:
                unset |= at_end[source]
            unset = _unset_after(block, unset, bit, copied, doubtful)
            changed |= unset != at_end[block.name]
            at_end[block.name] = unset
    return doubtful


def _unset_after(
    block: Block, unset: int, bit: dict[str, int], copied: set[str], doubtful: set[str]
) -> int:
    for each in block.instructions:
        variable = each.args[-1] if each.args else None
        if type(variable) is not str or variable not in bit:
            continue
        if each.op == "load":
            if unset & bit[variable]:
                doubtful.add(each.name)
        elif each.op == "store" and each.args[0] not in copied:
            unset &= ~bit[variable]
        else:
            unset |= bit[variable]
    return unset
