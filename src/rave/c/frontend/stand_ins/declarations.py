"""The stand-ins, and the text that declares them ahead of the file.

A file is compiled with two sets of made-up sizes and values. Whatever differs between the two
results rests on a stand-in.
"""

from dataclasses import dataclass
from enum import Enum, auto

UNKNOWN = "__rave_unknown"
"""A function without a body: it may return anything, and change what it is given."""
STOP = "__rave_stand_in_stop()"


@dataclass(frozen=True)
class Variant:
    number: str
    """The type of an unknown number."""
    constant: int
    text: str


ANALYSED = Variant("long", 2, "")
"""A small constant, since most are limits, and a low limit leads to no false alarm."""
COMPARED = Variant("int", 1021, "?")


class Value(Enum):
    """What an unknown value is used as. Each is a type in C."""

    NUMBER = "__rave_number"
    POINTER = "void *"
    REAL = "double"


NUMBER = Value.NUMBER.value


class Kind(Enum):
    TYPE = auto()
    TAG = auto()
    """As `struct connection` is."""
    OPAQUE_TAG = auto()
    """One that is only pointed to."""
    VARIABLE = auto()
    CONSTANT = auto()
    LABEL = auto()
    """A constant that is told apart from others, and so needs a value of its own."""
    STRING = auto()
    CONVERSION = auto()
    """The end of a format's `%`, as `PRId64` is."""
    FUNCTION = auto()
    EXIT = auto()
    """A function that does not return."""
    ASSERTION = auto()
    LIMIT = auto()
    """A macro with arguments that bounds a loop, as one that counts an array's elements does."""
    NOTHING = auto()
    """A macro for an attribute, a calling convention or the like."""
    NOTHING_WITH_ARGUMENTS = auto()
    ITS_ARGUMENTS = auto()
    """A macro that decorates a type, as in `PUBLIC(int) f(void)`."""
    FALSE_WITH_ARGUMENTS = auto()
    """A macro that `#if` calls."""


@dataclass
class StandIn:
    kind: Kind
    value: Value = Value.NUMBER


_SUCCESS = ("_OK", "_SUCCESS", "_NO_ERROR")
"""By convention these are 0, which matters where the function that returns one is known."""
_START = f"""\
#if __STDC_VERSION__ > 201710L
#define __RAVE_ANY ...
#else
#define __RAVE_ANY
#endif
typedef %s {NUMBER};
long {UNKNOWN}(__RAVE_ANY) __asm__("a stand-in");
void *{UNKNOWN}_pointer(__RAVE_ANY) __asm__("a stand-in for a pointer");
void __rave_stand_in_stop(void), __rave_stand_in_access(const volatile void *);
void *__rave_stand_in_object(void *);
#define __RAVE_IS_POINTER(p) (__builtin_classify_type(p) == 5)
#define __RAVE_TOUCH(p) __rave_stand_in_access(__RAVE_IS_POINTER(p) ? (void *)(long)(p) : "")
"""


def prelude(stand_ins: dict[str, StandIn], headers: list[str], variant: Variant) -> str:
    lines = ["#define _GNU_SOURCE 1"] * bool(headers)
    lines += (f"#include <{header}>" for header in headers)
    lines.append(_START % variant.number)
    labels = 0
    for number, (name, each) in enumerate(stand_ins.items()):
        labels += each.kind is Kind.LABEL
        constant = variant.constant + (labels if each.kind is Kind.LABEL else 0)
        if name.upper().endswith(_SUCCESS):
            constant = variant.constant - ANALYSED.constant
        if each.kind is Kind.TYPE and variant is COMPARED:
            each = StandIn(Kind.TYPE)  # what is used as a pointer may be an array, of any size
        lines.append(_declaration(name, each, f"__rave_{number}", constant, variant.text))
    return "\n".join([*lines, ""])


def _declaration(name: str, stand_in: StandIn, spare: str, constant: int, text: str) -> str:
    kind, value = stand_in.kind, stand_in.value
    # Under a name of its own, a variable is never linked to one that has another type.
    unlinked = f'__asm__("the undeclared {name}")'
    function = f"{value.value} {name}(__RAVE_ANY);"
    if kind in (Kind.CONSTANT, Kind.LABEL) and value is Value.POINTER:
        return f"extern char {name}[] {unlinked};"
    if kind is Kind.TAG and name.startswith("enum "):
        return f"{name} {{ {spare} }};"
    return {
        Kind.TYPE: f"typedef {value.value} {name};",
        Kind.TAG: f"{name} {{ {NUMBER} {spare}; }};",
        Kind.OPAQUE_TAG: f"{name};",
        Kind.VARIABLE: f"extern {value.value} {name} {unlinked};",
        Kind.CONSTANT: f"enum {{ {name} = {constant} }};",
        Kind.LABEL: f"enum {{ {name} = {constant} }};",
        Kind.STRING: f'#define {name} "{text}"',
        Kind.CONVERSION: f'#define {name} "d"',
        Kind.FUNCTION: function,
        Kind.EXIT: f"{function}\n#define {name}(...) ({name}(__VA_ARGS__), {STOP})",
        Kind.ASSERTION: f"#define {name}(holds, ...) ((holds) ? (void)0 : {STOP})",
        Kind.LIMIT: f"#define {name}(...) {constant}",
        Kind.NOTHING: f"#define {name}",
        Kind.NOTHING_WITH_ARGUMENTS: f"#define {name}(...)",
        Kind.ITS_ARGUMENTS: f"#define {name}(...) __VA_ARGS__",
        Kind.FALSE_WITH_ARGUMENTS: f"#define {name}(...) 0",
    }[kind]
