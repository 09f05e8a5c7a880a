"""The pass that decides what is checked, and writes it into the IR as `Instruction.checks`.

A back end carries the checks out, and the ledger lists the `weaknesses` that each can find.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from rave.c.checked import accesses, intent, preconditions, shape
from rave.c.checked.weaknesses import Weakness as W
from rave.c.frontend import ir
from rave.c.frontend.ir import Function, Instruction, Operand, Role, Special, remembered
from rave.c.frontend.loops import loops

_POINTER = (W.NULL, W.USE_AFTER_FREE, W.DANGLING, W.WILD, W.TYPE_CONFUSION)
_ACCESSES = frozenset({"load", "store", "atomicrmw", "cmpxchg"})
_DIVISIONS = frozenset({"sdiv", "srem", "udiv", "urem", "fdiv"})
_SHIFTS = frozenset({"shl", "lshr", "ashr"})
_VA_LIST = (ir.integer(32), ir.integer(32), ir.POINTER, ir.POINTER)


# Numbers


@dataclass(frozen=True)
class Range:
    """On `add`, `sub`, `mul` and `trunc`: the exact result is from `lo` to `hi`."""

    lo: int
    hi: int
    below: W
    above: W

    @property
    def weaknesses(self) -> tuple[W, ...]:
        return (self.above, self.below)


@dataclass(frozen=True)
class Holds:
    """On `guard`: its condition is true. On `index`: the index is within the array."""

    weakness: W

    @property
    def weaknesses(self) -> tuple[W, ...]:
        return (self.weakness,)


@dataclass(frozen=True)
class Divisor:
    """On a division or remainder: it is not by zero, nor of the least signed number by -1."""

    signed: bool

    @property
    def weaknesses(self) -> tuple[W, ...]:
        return (W.DIVISION, W.OVERFLOW) if self.signed else (W.DIVISION,)


@dataclass(frozen=True)
class ShiftCount:
    """On a shift: the count is below the width of the type, and not negative."""

    weaknesses = (W.SHIFT,)


@dataclass(frozen=True)
class Conversion:
    """On `fptosi` and `fptoui`: the integer type can hold the number."""

    weaknesses = (W.CONVERSION,)


@dataclass(frozen=True)
class Poison:
    """On what uses a constant expression whose behaviour is undefined: no run gets here."""

    weaknesses = (W.UNDEFINED,)


@dataclass(frozen=True)
class CountedLoop:
    """On the `icmp` that ends a counting loop: input cannot make the count huge."""

    weaknesses = (W.TRIPS,)


# Memory


@dataclass(frozen=True)
class Access:
    """On an access through a pointer: it is aligned, and within an object that is alive."""

    writes: bool
    align: int

    @property
    def weaknesses(self) -> tuple[W, ...]:
        outside = (W.WRITE, W.READ_ONLY) if self.writes else (W.READ,)
        return (*_POINTER, *outside, *([W.MISALIGNED] if self.align > 1 else []))


@dataclass(frozen=True)
class Initialised:
    """On `load`: what it reads has been set. For `shape.copies`, that is tested at the use."""

    weaknesses = (W.UNINITIALISED,)


@dataclass(frozen=True)
class ArgumentPassed:
    """On a `load` that may be a `va_arg`: the caller passed that argument."""

    weaknesses = (W.MISSING_ARGUMENT,)


@dataclass(frozen=True)
class NoRace:
    """On a plain access to what another thread may see. It applies only if there are threads."""

    weaknesses = (W.RACE,)


@dataclass(frozen=True)
class StackSpace:
    """On the `alloca` of a variable-length array: the size is limited, and fits the stack."""

    weaknesses = (W.STACK, W.ALLOCATION)


@dataclass(frozen=True)
class Member:
    """On the `getelementptr` of `p->field`: `p` is not null, and is a multiple of `align`."""

    align: int

    @property
    def weaknesses(self) -> tuple[W, ...]:
        return (W.NULL, W.MISALIGNED) if self.align > 1 else (W.NULL,)


@dataclass(frozen=True)
class EntersField:
    """On `getelementptr`: the result may reach only the `size` bytes of the array at its base.

    It finds nothing itself. The accesses through the result do.
    """

    size: int
    weaknesses = ()


@dataclass(frozen=True)
class LeavesField:
    """On `getelementptr`: the result may reach the whole object again, as with `container_of`."""

    weaknesses = ()


@dataclass(frozen=True)
class NoWrap:
    """On a `getelementptr` that can go very far: the address does not wrap around."""

    weaknesses = (W.POINTER_WRAP,)


@dataclass(frozen=True)
class SameObject:
    """On the `sub` of a pointer difference: both pointers are into one object."""

    weaknesses = (W.DISTANCE,)


# Calls


@dataclass(frozen=True)
class FirstField:
    """On a call that writes text to a global: if that is a structure, only its first field."""

    weaknesses = ()


@dataclass(frozen=True)
class IndirectCall:
    """On a call through a pointer: it points to a function of the type that is called."""

    # It can find `WILD` too. That is of the High tier, so listing it would lengthen the search of
    # a program whose other risks are lower.
    weaknesses = (W.NULL, W.WRONG_CALL)


@dataclass(frozen=True)
class OwnCall:
    """On a direct call: the stack has room, and a result that is used was returned.

    It applies only if the program defines the callee. One file can be linked into several
    programs, so a call has both this and its `Preconditions`.
    """

    uses_result: bool

    @property
    def weaknesses(self) -> tuple[W, ...]:
        return (W.RECURSION, W.NO_RESULT) if self.uses_result else (W.RECURSION,)


@dataclass(frozen=True)
class Preconditions:
    """On a direct call: what the library requires. It applies unless the program has the callee."""

    weaknesses: tuple[W, ...]


AnyCheck = TypeVar("AnyCheck", bound=ir.Check)


def find(instruction: Instruction, kind: type[AnyCheck]) -> AnyCheck | None:
    """An instruction has at most one check of each kind."""
    for check in instruction.checks:
        if isinstance(check, kind):
            return check
    return None


@remembered
def insert(function: Function, flexible: frozenset[ir.Type] = frozenset()) -> None:
    """For the user's functions only: the library's models wrap and narrow on purpose.

    The last array of a `flexible` structure is bounded only by the object that it is in.
    """
    for each in function.instructions:
        is_unbounded = flexible and accesses.is_about_last_array(function, each, flexible)
        each.checks = () if is_unbounded else tuple(_checks(function, each))


def _checks(function: Function, instruction: Instruction) -> Iterator[ir.Check]:
    op = instruction.op
    if op in _ACCESSES:
        yield from _of_access(function, instruction)
    elif op == "getelementptr":
        yield from _of_address(function, instruction)
    elif op == "call":
        yield from _of_call(function, instruction)
    elif op in ("guard", "index"):
        yield Holds(accesses.guarded(function, instruction))
    elif op == "alloca" and instruction.args:
        yield StackSpace()
    else:
        yield from _of_computation(function, instruction)
    if Special.POISON in instruction.args and op != "phi":
        yield Poison()


def _of_computation(function: Function, instruction: Instruction) -> Iterator[ir.Check]:
    op = instruction.op
    if instruction.role is Role.POINTER_DIFFERENCE:
        yield SameObject()
    elif op in ("add", "sub", "mul", "trunc"):
        if limits := intent.limits(function, instruction):
            yield Range(*limits)
    elif op in _DIVISIONS and _may_fail_as_divisor(instruction.args[1]):
        yield Divisor(signed=op.startswith("s"))
    elif op in _SHIFTS and not instruction.synthetic:
        count = instruction.args[1]
        if not (isinstance(count, int) and 0 <= count < instruction.type.bits):
            yield ShiftCount()
    elif op in ("fptosi", "fptoui"):
        yield Conversion()
    elif op == "icmp" and accesses.is_loop_test(function, instruction, _loop_heads(function)):
        yield CountedLoop()


@remembered
def _loop_heads(function: Function) -> frozenset[str]:
    return frozenset(loops(function))


def _may_fail_as_divisor(divisor: Operand) -> bool:
    if isinstance(divisor, ir.LongDouble):
        return not divisor.bits % 2**79  # all but the sign
    return not isinstance(divisor, int | float) or divisor in (0, -1)


def _of_access(function: Function, access: Instruction) -> Iterator[ir.Check]:
    address = access.args[1 if access.op == "store" else 0]
    is_register, is_load = address in function.registers, access.op == "load"
    root = function.definition(address)
    while root and root.op == "getelementptr" and len(root.args) > 2:
        address, root = root.args[0], function.definition(root.args[0])
    # A named object is there for sure, and an index into it has a check of its own.
    is_global = isinstance(address, ir.Address)
    if not is_global and not (root and root.op == "alloca"):
        yield Access(not is_load, access.align)
        if is_load and _reads_variable_arguments(function):
            yield ArgumentPassed()
    if is_load and not is_global:
        yield Initialised()
    if not is_register and access.op in ("load", "store") and access.detail != "atomic":
        yield NoRace()


@remembered
def _reads_variable_arguments(function: Function) -> bool:
    """clang spells `va_arg` out as accesses to the fields of the `va_list`."""
    steps = (each for each in function.instructions if each.op == "getelementptr")
    return any(step.subject.members == _VA_LIST for step in steps)


def _of_address(function: Function, step: Instruction) -> Iterator[ir.Check]:
    if (align := accesses.member_alignment(function, step)) is not None:
        yield Member(align)
    elif accesses.enters_field(function, step):
        yield EntersField(step.subject.size)
    elif accesses.leaves_field(function, step):
        yield LeavesField()
    if shape.can_go_far(function, step):
        yield NoWrap()


def _of_call(function: Function, call: Instruction) -> Iterator[ir.Check]:
    if not call.callee:
        yield IndirectCall()
        return
    yield OwnCall(uses_result=bool(call.name and function.users[call.name]))
    required = preconditions.of(call.callee)
    pointers = (arg for arg, kind in zip(call.args, call.types, strict=True) if kind is ir.POINTER)
    if any(isinstance(arg, str) for arg in pointers):
        required += (*_POINTER, W.READ, W.UNINITIALISED)
    if required:
        yield Preconditions(required)
    if accesses.writes_text_to_global(call):
        yield FirstField()
