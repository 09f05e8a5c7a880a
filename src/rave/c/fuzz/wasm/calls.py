"""Calls. Every function takes `i64`s and gives one, and a `...` is a pointer to the rest."""

from typing import NamedTuple, Protocol

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend import ir
from rave.c.frontend.ir import Address, Instruction, Kind, Operand, Type, UnsupportedError
from rave.c.fuzz.wasm import arithmetic, layout
from rave.c.fuzz.wasm.body import Body, Trust, get, put, second
from rave.c.fuzz.wasm.layout import Word

MAX_ARITY = 32
_ON_BITS = frozenset({"ctlz", "cttz", "ctpop", "bswap", "fshl", "fshr"})
_GIVE_ARGUMENT = ("llvm.expect", "llvm.threadlocal.address")
_GIVE_ZERO = ("llvm.va_end", "llvm.prefetch", "llvm.var.annotation", "llvm.is.constant")
_RENAMED = {"minnum": "fmin", "maxnum": "fmax", "fmuladd": "fma", "trap": "abort", "abs": "labs"}


class Callee(NamedTuple):
    label: str
    arity: int
    is_variadic: bool = False
    is_users: bool = False
    ways_out: int = 0
    """Of a function of the user's that is called from several places."""


class Linker(Protocol):
    """The names of one file."""

    def constant(self, operand: Operand, kind: Type) -> int: ...

    def field_pointer(self, address: Address) -> int:
        """One that is good only for the array that it points into."""

    def room_at(self, address: Address) -> int:
        """How many bytes of a variable lie from there on."""

    def of_runtime(self, name: str) -> Callee | None:
        """Whatever the file itself means by that name."""

    def callee(self, name: str, is_used: bool) -> Callee | None:
        """None if no proof could follow a call of it. One without a label does nothing."""


def function_pointer(index: int, arity: int) -> int:
    return layout.FUNCTIONS << 32 | arity << 24 | index


def escaping(body: Body, linker: Linker, instruction: Instruction, index: int) -> str:
    """A pointer that is kept or passed on takes the bounds of its field with it."""
    operand = instruction.args[index]
    if body.trust is Trust.USER and isinstance(operand, Address) and operand.field:
        return f"i64.const {linker.field_pointer(operand)}"
    return body.value(operand, instruction.types[index])


def translate(body: Body, linker: Linker) -> None:
    call = body.instruction
    name, is_used = call.callee, bool(call.name and body.function.users[call.name])
    arguments = [escaping(body, linker, call, at) for at in range(1, len(call.args))]
    if name.startswith("llvm."):
        if (text := _in_line(body, name, arguments)) is not None:
            _take_result(body, text, is_used)
            return
        name, arguments = _for_intrinsic(call, arguments)
        callee = linker.of_runtime(name)
    else:
        callee = linker.callee(name, is_used) if name else _unknown_callee(call)
    if callee is None:
        body.give_up()
        return
    if name and not callee.label:
        _take_result(body, "i64.const 0", is_used)
        return
    fixed = callee.arity - callee.is_variadic
    passed = (arguments + ["i64.const 0"] * fixed)[:fixed]
    if callee.is_variadic:
        passed.append(_variable_arguments(body, arguments[fixed:], call.types[1 + fixed :]))
    site = body.site(None)
    if body.trust is Trust.USER and not callee.is_users:
        body.emit(put(Word.LIBRARY_CALL, f"i64.const {site}"))
    target = f"call {callee.label}" if name else _indirect(body, callee.arity)
    conversion = "" if callee.is_users and name else arithmetic.narrowed(call.type)
    _take_result(body, f"{' '.join(passed)} {target} {conversion}", is_used)
    if is_used and call.type.kind is Kind.STRUCT:
        body.emit(f"{get(Word.SECOND_RESULT)} local.set {body.shared(second(call))}")
    if not name.startswith("__wasm_"):
        body.unwind_if_stopped(site)
    if callee.ways_out > 1 and not is_used and body.trust is Trust.USER:
        # A helper such as `expect(parser, ";")` only notes a failure, so no branch here shows it.
        at = f"offset={layout.COVERAGE + body.probes.add_counters(callee.ways_out)}"
        way = f"{get(Word.WAY_OUT)} i32.wrap_i64 i32.const {callee.ways_out} i32.rem_u"
        body.emit(f"{way} i32.const 1 i32.store8 {at}")


def _take_result(body: Body, text: str, is_used: bool) -> None:
    if is_used:
        body.define(text)
    else:
        body.emit(f"{text} drop")


def _unknown_callee(call: Instruction) -> Callee | None:
    arity = call.fixed + 1 if call.fixed else len(call.args) - 1
    return Callee("", arity, bool(call.fixed)) if arity <= MAX_ARITY else None


def _indirect(body: Body, arity: int) -> str:
    pointer = body.argument(0)
    body.fail_if(f"{pointer} i64.eqz", Weakness.NULL)
    mark = f"{pointer} i64.const 24 i64.shr_u i64.const {function_pointer(0, arity) >> 24}"
    body.fail_if(f"{mark} i64.ne", Weakness.WRONG_CALL)
    return f"{pointer} i32.wrap_i64 i32.const {2**24 - 1} i32.and call_indirect (type $of{arity})"


def _variable_arguments(body: Body, values: list[str], kinds: list[Type]) -> str:
    offsets, size = [], 0
    for kind in kinds:
        if not kind.is_scalar or body.instruction.copied:
            raise UnsupportedError("a structure as a variable argument")
        size += -size % max(8, kind.size)
        offsets.append(size)
        size += max(8, kind.size)
    name = f"arguments {size}"  # the calls of one function that pass as much share an object
    if name not in body.room:
        body.alias(name, body.add_object(name, size, 16))
    body.begin_object(name, is_unset=False)
    pointer = body.value(name, ir.POINTER)
    for value, offset in zip(values, offsets, strict=True):
        body.emit(f"{pointer} i32.wrap_i64 {value} i64.store offset={offset}")
    return pointer


def _in_line(body: Body, name: str, arguments: list[str]) -> str | None:
    call, words = body.instruction, name.split(".")
    if name.startswith(_GIVE_ARGUMENT):
        return arguments[0]
    if name.startswith(_GIVE_ZERO):
        return "i64.const 0"
    if words[1] == "objectsize":
        return f"{arguments[1]} i64.const 1 i64.sub"
    if words[1] == "ptrmask":
        return f"{arguments[0]} {arguments[1]} i64.and"
    if words[1] == "stacksave":
        return get(Word.TOP)
    if words[1] == "stackrestore":
        return f"{put(Word.TOP, arguments[0])} i64.const 0"
    if words[2:4] == ["with", "overflow"] and call.types[1].bits <= 64:
        step = Instruction(words[1][1:], type=call.types[1])
        a, b = arguments
        result = arithmetic.integer(step, a, b)
        overflows = arithmetic.leaves_range(step, a, b, result, words[1][0] == "s")
        body.emit(f"{overflows} i64.extend_i32_u local.set {body.shared(second(call))}")
        return result
    return None


def _for_intrinsic(call: Instruction, arguments: list[str]) -> tuple[str, list[str]]:
    """The function of the runtime that does its work, and the arguments for that."""
    word = call.callee.split(".")[1]
    if word in _ON_BITS or word == "is":
        return f"__rave_{word}", [f"i64.const {call.types[1].bits}", *arguments]
    if word == "va_start":
        return "__rave_va_start", [*arguments, "local.get $rest"]
    if word == "va_copy":
        return "memmove", [*arguments, "i64.const 24"]
    if call.type.kind is Kind.STRUCT:
        raise UnsupportedError(call.callee)
    return _RENAMED.get(word, word), arguments
