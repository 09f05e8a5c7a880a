"""The structures whose last array is meant to run on, although it is declared with a length.

That is how C spelled a flexible array member before C99, and real programs still do. It shows in an
allocation of the structure's size plus a variable.
"""

from collections.abc import Iterator

from rave.c.frontend.ir import Function, Instruction, Kind, Operand, Type


def allocated_with_more(function: Function) -> Iterator[Type]:
    for call in function.instructions:
        if call.name and "alloc" in call.callee:
            if any(_is_sum(function, each) for each in call.args[1:]):
                yield from filter(_ends_in_array, _types_of(function, call))


def _is_sum(function: Function, size: Operand) -> bool:
    step = function.definition(size)
    if step and step.op == "load" and step.args[0] in function.registers:
        stores = (each for each in function.users[str(step.args[0])] if each.op == "store")
        step = function.definition(next((each.args[0] for each in stores), 0))
    while step and step.op in ("sext", "zext", "trunc"):
        step = function.definition(step.args[0])
    return bool(step and step.op == "add")


def _types_of(function: Function, call: Instruction) -> Iterator[Type]:
    """What the result is used as, through the variable that it is kept in."""
    for store in function.users[call.name]:
        if store.op == "store" and store.args[1] in function.registers:
            loads = (each for each in function.users[str(store.args[1])] if each.op == "load")
            steps = (step for load in loads for step in function.users[load.name])
            yield from (
                each.subject for each in steps if each.op == "getelementptr" and len(each.args) == 3
            )


def _ends_in_array(kind: Type) -> bool:
    return kind.kind is Kind.STRUCT and bool(kind.members) and kind.members[-1].kind is Kind.ARRAY
