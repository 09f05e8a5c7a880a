"""Recognise the instructions that clang emits for a construct which the IR has no word for."""

from rave.c.frontend.ir import Function, Instruction, Role

# The only place that reads meaning from the names of clang's temporaries. For these constructs
# the IR is the same as for code that means something else, and debug information does not help.
# No C identifier has a dot, so a program's own names cannot be mistaken for these.
_BY_NAME = {
    # `p - q` is two `ptrtoint` and a `sub`, like `(uintptr_t)p - (uintptr_t)q`, which is allowed
    # between objects. Their debug locations differ, but not inside a macro.
    "%sub.ptr.sub": Role.POINTER_DIFFERENCE,
    # A bit-field is read and written with the masks and shifts that a programmer would use.
    # Debug information describes the member, but does not tie an instruction to it.
    "%bf.": Role.BIT_FIELD,
    # A small structure comes out of its register by a `trunc`, like an explicit cast.
    "%coerce.val": Role.COERCION,
    # It has no declaration and no lifetime markers, like the temporaries that live for the call.
    "%.compoundliteral": Role.COMPOUND_LITERAL,
}
_PREFIXES = tuple(_BY_NAME)


def mark(function: Function) -> None:
    """Set `Instruction.role` and `Function.result_slot`."""
    for each in function.instructions:
        if each.name.startswith(_PREFIXES):
            each.role = next(role for name, role in _BY_NAME.items() if each.name.startswith(name))
        elif _is_absolute_value(function, each):
            each.role = Role.ABSOLUTE_VALUE
        elif each.op == "ret" and (load := _load_of_result(function, each)):
            load.role, function.result_slot = Role.RESULT, function.instructions[0].name


def _is_absolute_value(function: Function, select: Instruction) -> bool:
    """To check `abs(x)` for overflow, the sanitiser spells it out as `x < 0 ? -x : x`."""
    if select.op != "select" or not select.synthetic:
        return False
    test = function.definition(select.args[0])
    return bool(test and test.detail == "slt" and test.args == [select.args[2], 0])


def _load_of_result(function: Function, ret: Instruction) -> Instruction | None:
    """The load that takes what `ret` returns from the slot in which `return` statements put it.

    The slot is allocated first, unless clang can do without it. Then the first allocation is a
    variable, which is declared, and is read at its own place in the source.
    """
    load = function.definition(ret.args[0]) if ret.args else None
    if load is None or load.op != "load" or load.note != ret.note:
        return None
    slot = function.definition(load.args[0])
    while slot and slot.op == "getelementptr" and not any(slot.args[1:]):
        slot = function.definition(slot.args[0])  # a structure is returned as its only member
    if slot is not function.instructions[0] or slot.op != "alloca":
        return None
    # The library's models have no debug information, so their variables are told by their use.
    parameters = [each.name for each in function.parameters]
    is_variable = slot.name in function.declarations or any(
        user.op == "begin"
        or (user.op == "load" and user is not load)
        or (user.op == "store" and user.args[0] in parameters)
        for user in function.users[slot.name]
    )
    return None if is_variable else load
