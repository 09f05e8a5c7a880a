"""Join a call to its callee, whose types may differ from what the caller takes them for."""

from collections.abc import Callable
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend import ir
from rave.c.frontend.ir import Function, Kind, Type
from rave.c.machine import terms, values
from rave.c.machine.code import Signature
from rave.c.machine.memory import Memory, Storage
from rave.c.machine.stack import Argument
from rave.c.machine.symbols import Origin
from rave.c.machine.values import NO_RESULT, Unset

Routine = Callable[..., Any]
"""It takes the depth of the stack, and then the arguments."""


def packer(signature: Signature, fixed: int) -> Callable[[tuple[Any, ...]], list[Argument]]:
    """For the arguments after the first `fixed`."""
    copied = dict(signature.copied)
    kinds = list(enumerate(signature.arguments))[fixed:]
    shapes = [(kind, copied[at].size if at in copied else 0) for at, kind in kinds]

    def pack(rest: tuple[Any, ...]) -> list[Argument]:
        packed = []
        for (kind, size), value in zip(shapes, rest, strict=True):
            if kind.is_scalar:
                packed.append(Argument(values.tag_of(kind), value, size))
            else:
                pieces = [
                    values.byte_of(values.FLOAT, each, at) for each in value for at in range(4)
                ]
                packed.append(Argument(8, values.from_bytes(8, pieces)))
        return packed

    return pack


def adapt(
    memory: Memory, callee: Routine, function: Function, signature: Signature, is_users: bool
) -> Routine:
    expected = tuple(parameter.type for parameter in function.parameters)
    returns_as_expected = signature.result is function.result or not signature.used
    if signature.arguments == expected and returns_as_expected and not function.variadic:
        return callee
    given = signature.arguments[: len(expected)]
    fits = len(given) == len(expected) and all(map(_are_passed_alike, given, expected))
    if is_users and not function.variadic and signature.fixed is None:
        fits = signature.arguments == expected
    if function.result is not ir.VOID and not returns_as_expected:
        fits = fits and _are_passed_alike(signature.result, function.result)
    pack = packer(signature, len(expected))

    def call(depth: int, *arguments: Any) -> Any:
        if not fits:
            memory.path.fail(Weakness.WRONG_CALL)
        pairs = zip(arguments, function.parameters, strict=False)
        if any(isinstance(value, Unset) and not parameter.loose for value, parameter in pairs):
            memory.path.fail(Weakness.UNINITIALISED)
        fixed = map(convert, arguments, expected)
        rest = [pack(arguments[len(expected) :])] if function.variadic else []
        result = callee(depth, *fixed, *rest)
        return NO_RESULT if result is None else convert(result, signature.result)

    return call


def _are_passed_alike(a: Type, b: Type) -> bool:
    in_integer_register = (Kind.INTEGER, Kind.POINTER)
    return a is b or (a.kind in in_integer_register and b.kind in in_integer_register)


def convert(value: Any, kind: Type) -> Any:
    if kind.kind is not Kind.INTEGER or isinstance(value, Unset):
        return value
    return value & 1 if kind.bits == 1 else terms.wrap(value, kind.bits)


def guess(memory: Memory, name: str, signature: Signature) -> Routine:
    """A function without a model may return anything, and change or keep what it is given."""
    path = memory.path

    def call(_depth: int, *arguments: Any) -> Any:
        if name.startswith("llvm.") or signature.result.kind in (Kind.STRUCT, Kind.VECTOR):
            path.give_up(f"what follows {name}, which has no model")
        path.approximate(f"what {name} does, which has no model")
        for kind, argument in zip(signature.arguments, arguments, strict=True):
            is_pointer = kind is ir.POINTER and not isinstance(argument, Unset)
            block = memory.block_of(argument) if is_pointer else None
            # What the library keeps, such as an argument, is seldom handed over to be changed.
            is_kept = block and block.storage is Storage.GLOBAL and memory.has_made(block.number)
            if block and block.alive and block.storage in _CHANGEABLE and not is_kept:
                memory.forget(block, Origin.GUESS)
        if signature.result is ir.VOID or not signature.used:
            return None
        result = memory.made_up(values.tag_of(signature.result), Origin.GUESS)
        return convert(result, signature.result)

    return call


_CHANGEABLE = (Storage.STACK, Storage.HEAP, Storage.GLOBAL)
