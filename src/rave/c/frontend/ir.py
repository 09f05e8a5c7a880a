"""LLVM IR as the engine sees it: types, constants, instructions and functions."""

import functools
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeAlias, TypeVar

Rest = ParamSpec("Rest")
Result = TypeVar("Result")


class UnsupportedError(Exception):
    """The IR holds something that the engine does not know. The message names it."""


class Kind(Enum):
    VOID = auto()
    INTEGER = auto()
    REAL = auto()
    POINTER = auto()
    ARRAY = auto()
    VECTOR = auto()
    STRUCT = auto()


@dataclass(frozen=True, eq=False, slots=True)
class Type:
    """Laid out as on x86-64."""

    kind: Kind
    size: int = 0
    align: int = 1
    bits: int = 0
    count: int = 0
    members: tuple["Type", ...] = ()
    """A structure's fields, or the one element type of an array or vector."""
    offsets: tuple[int, ...] = ()

    def member(self, index: int) -> tuple[int, "Type"]:
        """Its offset and type."""
        if self.kind is Kind.STRUCT:
            return self.offsets[index], self.members[index]
        return index * self.members[0].size, self.members[0]

    def parts(self) -> list[tuple[int, "Type"]]:
        count = len(self.members) if self.kind is Kind.STRUCT else self.count
        return [self.member(index) for index in range(count)]

    @property
    def is_scalar(self) -> bool:
        return self.kind in (Kind.INTEGER, Kind.REAL, Kind.POINTER)


VOID = Type(Kind.VOID)
POINTER = Type(Kind.POINTER, 8, 8, 64)
FLOAT = Type(Kind.REAL, 4, 4, 32)
DOUBLE = Type(Kind.REAL, 8, 8, 64)
LONG_DOUBLE = Type(Kind.REAL, 16, 16, 80)


@functools.cache
def integer(bits: int) -> Type:
    size = 1 << max(0, (bits - 1).bit_length() - 3)
    return Type(Kind.INTEGER, size, min(size, 16), bits)


@functools.lru_cache(4096)
def array(count: int, element: Type) -> Type:
    return Type(Kind.ARRAY, count * element.size, element.align, count=count, members=(element,))


@functools.cache
def vector(count: int, element: Type) -> Type:
    size = 1 << (count * element.size - 1).bit_length()
    return Type(Kind.VECTOR, size, size, count=count, members=(element,))


@functools.lru_cache(4096)
def struct(members: tuple[Type, ...], packed: bool) -> Type:
    offsets = []
    size, align = 0, 1
    for member in members:
        if not packed:
            size += -size % member.align
            align = max(align, member.align)
        offsets.append(size)
        size += member.size
    return Type(Kind.STRUCT, size + -size % align, align, members=members, offsets=tuple(offsets))


class Special(Enum):
    ZERO = auto()
    UNDEFINED = auto()
    POISON = auto()
    """What clang makes of a constant expression whose behaviour is undefined."""


@dataclass(frozen=True, slots=True)
class Address:
    """A constant pointer to, or into, a global variable or a function."""

    symbol: str
    offset: int = 0
    field: tuple[int, int] | None = None
    """The offset and size of the array inside a structure that it was taken from."""


@dataclass(frozen=True, slots=True)
class Label:
    """GNU C's `&&label`."""

    name: str


@dataclass(frozen=True, slots=True)
class LongDouble:
    bits: int


Constant: TypeAlias = "int | float | bytes | Special | Address | Label | LongDouble | Aggregate"
Aggregate: TypeAlias = tuple["Operand", ...]
Operand: TypeAlias = "str | Constant"
"""A string names the result of an instruction, or a parameter."""


class Place(NamedTuple):
    path: str
    line: int
    column: int = 0


class Role(Enum):
    """The construct of C that an instruction is a part of, where its operation does not say."""

    POINTER_DIFFERENCE = auto()
    BIT_FIELD = auto()
    COERCION = auto()
    """It fits a small structure to the register in which that is passed."""
    COMPOUND_LITERAL = auto()
    ABSOLUTE_VALUE = auto()
    RESULT = auto()
    """It loads the function's result, to return it."""


class Check(Protocol):
    """One of the classes of `rave.c.checked.checks`, which is a layer above this one."""

    @property
    def weaknesses(self) -> tuple[Any, ...]:
        """Each `Weakness` that it can find."""


@dataclass(eq=False, slots=True)
class Instruction:
    op: str
    name: str = ""
    type: Type = VOID
    """Of the result."""
    args: list[Operand] = field(default_factory=list)
    """For a call, the callee comes first."""
    types: list[Type] = field(default_factory=list)
    detail: str = ""
    """A comparison's predicate, `nsw`, the kind of a guard, or what is not understood."""
    subject: Type = VOID
    """What an `alloca` allocates, or a `getelementptr` steps through."""
    targets: list[str] = field(default_factory=list)
    align: int = 1
    fixed: int | None = None
    """For a variadic call, the number of arguments before the `...`."""
    copied: dict[int, Type] | None = None
    """The arguments that point to a structure which is passed by value."""
    loose: frozenset[int] = frozenset()
    """The arguments that are pieces of a structure, and so need not be set."""
    note: str = ""
    """The number of its debug location."""
    synthetic: bool = False
    """Added by the compiler for one of its checks."""
    block: "Block | None" = None
    role: Role | None = None
    checks: tuple[Check, ...] = ()
    """What must hold when it is carried out. Set by `checks.insert`, in the user's code only."""

    @property
    def callee(self) -> str:
        """The name of the function that it calls directly, if it does."""
        if self.op == "call" and isinstance(self.args[0], Address):
            return self.args[0].symbol
        return ""


@dataclass(eq=False, slots=True)
class Block:
    name: str
    instructions: list[Instruction] = field(default_factory=list)

    @property
    def successors(self) -> list[str]:
        return self.instructions[-1].targets


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: Type
    copied: Type | None = None
    loose: bool = False
    result: Type | None = None
    """The structure that the function returns through this pointer."""


@dataclass(eq=False)
class Function:
    name: str
    result: Type
    parameters: list[Parameter]
    variadic: bool
    blocks: dict[str, Block]
    """The entry comes first."""
    wraps: bool = False
    """Whether it was compiled with `-fwrapv`."""
    declarations: dict[str, str] = field(default_factory=dict)
    """The debug location at which each named variable is declared."""
    result_slot: str | None = None
    """The `alloca` in which `return` statements put the result, if there is one."""

    remembered: dict[Hashable, Any] = field(default_factory=dict)

    @functools.cached_property
    def instructions(self) -> list[Instruction]:
        return [each for block in self.blocks.values() for each in block.instructions]

    @functools.cached_property
    def definitions(self) -> dict[str, Instruction]:
        return {each.name: each for each in self.instructions if each.name}

    @functools.cached_property
    def users(self) -> dict[str, list[Instruction]]:
        users: dict[str, list[Instruction]] = {name: [] for name in self.definitions}
        users.update((parameter.name, []) for parameter in self.parameters)
        for instruction in self.instructions:
            for operand in instruction.args:
                if type(operand) is str:
                    users.setdefault(operand, []).append(instruction)
        return users

    @functools.cached_property
    def predecessors(self) -> dict[str, list[str]]:
        predecessors: dict[str, list[str]] = {name: [] for name in self.blocks}
        for block in self.blocks.values():
            for successor in block.successors:
                predecessors[successor].append(block.name)
        return predecessors

    @functools.cached_property
    def registers(self) -> dict[str, Instruction]:
        """The scalar variables whose address is never taken. They need no memory."""
        return {
            each.name: each
            for each in next(iter(self.blocks.values())).instructions
            if each.op == "alloca"
            and not each.args
            and each.subject.is_scalar
            and all(_only_accesses(user, each) for user in self.users[each.name])
        }

    def definition(self, operand: Operand) -> Instruction | None:
        return self.definitions.get(operand) if type(operand) is str else None

    def changed(self) -> None:
        """Forget what was derived from the instructions."""
        for derived in ("instructions", "definitions", "users", "predecessors", "registers"):
            self.__dict__.pop(derived, None)


def remembered(
    analysis: Callable[Concatenate[Function, Rest], Result],
) -> Callable[Concatenate[Function, Rest], Result]:
    """Keeps the results of an analysis with the function, for as long as that is kept."""

    @functools.wraps(analysis)
    def recall(function: Function, /, *rest: Rest.args, **named: Rest.kwargs) -> Result:
        key = (analysis, *rest)
        if key not in function.remembered:
            function.remembered[key] = analysis(function, *rest, **named)
        result: Result = function.remembered[key]
        return result

    return recall


def _only_accesses(user: Instruction, variable: Instruction) -> bool:
    if user.op == "load":
        return user.type is variable.subject
    if user.op == "store":
        return user.args[0] != variable.name and user.types[0] is variable.subject
    return user.op in ("begin", "end")


@dataclass(frozen=True)
class Variable:
    """A global variable."""

    name: str
    type: Type
    value: Operand
    constant: bool
    thread_local: bool
