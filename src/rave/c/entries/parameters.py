"""The kinds of argument that a caller passes. Some leave a choice to the fuzzer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True)
class Number:
    """A choice of a number."""

    bits: int
    is_real: bool = False
    allowed: tuple[int, ...] = ()
    """The only values that it has a name for, if it is an enumeration or a truth value."""
    is_bits: bool = False
    """Whether it holds flags, or an identifier that is taken apart."""
    is_compared: bool = False
    is_trusted: bool = False
    """Whether it is used as an index or a size without a test, so that it is the caller's duty."""


class Extent(Enum):
    SIZED = auto()
    """Another argument tells its length."""
    TERMINATED = auto()
    UNKNOWN = auto()
    """Nothing is reported about its bounds."""


@dataclass(frozen=True)
class Bytes:
    """A choice of bytes."""

    extent: Extent
    spare: int = 0
    """How many zeros follow those that a length counts."""
    is_path: bool = False
    is_data: bool = True
    """False for an array of wider numbers, which are the caller's duty like any other number."""
    is_text: bool = False


@dataclass(frozen=True)
class Length:
    """That of the `Bytes` before it, or with `is_first` after it."""

    element: int = 1
    is_first: bool = False


@dataclass(frozen=True)
class End:
    """A pointer to the end of the `Bytes` before it."""

    element: int = 1


@dataclass(frozen=True)
class Constant:
    value: int = 0


@dataclass(frozen=True)
class Space:
    """Zeros, for results."""

    size: int
    is_sized: bool = False


@dataclass(frozen=True)
class Object:
    """A choice among the objects that earlier calls have made."""

    type: str
    is_constant: bool = False


@dataclass(frozen=True)
class Fresh:
    """A structure of the caller's, which the call sets up."""

    size: int
    is_zeroed: bool = False


@dataclass(frozen=True)
class Result:
    """A place for the pointer to an object."""


@dataclass(frozen=True)
class Element:
    """A choice among a few pointers that mean nothing to the library, as a container holds."""


class Answer(Enum):
    """What a callback does. The values are those of caller.c."""

    IGNORES = 0
    COMPARES = 1
    READS = 2
    WRITES = 3


@dataclass(frozen=True)
class Callback:
    answer: Answer
    arity: int
    count_at: int = 0
    """Which of its arguments is a number of bytes. Their buffer is the one before."""
    gives_null: bool = False


@dataclass(frozen=True)
class Stream:
    is_socket: bool = False


@dataclass(frozen=True)
class Field:
    offset: int
    size: int
    content: "Parameter"


@dataclass(frozen=True)
class Record:
    """A pointer to a structure or a variable that the caller fills in."""

    size: int
    fields: tuple[Field, ...]


Choice = Number | Bytes | Object | Element
Parameter = Choice | Length | End | Constant | Space | Fresh | Result | Callback | Stream | Record


def choices(parameters: Iterable[Parameter]) -> Iterator[Choice]:
    for parameter in parameters:
        if isinstance(parameter, Record):
            yield from choices(field.content for field in parameter.fields)
        elif isinstance(parameter, Choice):
            yield parameter
