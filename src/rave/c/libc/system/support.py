"""The primitives that `models/rave.h` declares, for the models that are written in C."""

from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive, size_t
from rave.c.libc.stdio import reading
from rave.c.machine import strings, terms
from rave.c.machine.memory import Storage
from rave.c.machine.path import END_OF_INPUT, Origin, PathEndedError
from rave.c.machine.sources import Run, Text
from rave.c.machine.strings import String
from rave.c.machine.terms import ANY_BYTE, Value
from rave.c.machine.values import POINTER, plain
from rave.c.obligations.weaknesses import Weakness

_LASTING = "lasting"
_PAGE = 4096


def _words(process: Process, pointer: Value) -> str:
    return process.string(pointer).render().decode()


@primitive("__rave_fails")
def _fails(process: Process, errno: Value) -> int:
    return process.fails("failure", terms.concrete(errno))


@primitive("__rave_any")
def _any(process: Process, lo: Value, hi: Value, usual: Value) -> Value:
    ends = (process.path.each(lo), process.path.each(hi))
    value: Value = process.path.fresh("any", *ends, terms.concrete(usual))
    process.path.note(lambda: f"comes up with {terms.concrete(value)}", False, about=value)
    return value


@primitive("__rave_any_text")
def _any_text(process: Process, buffer: Value, least: Value, most: Value) -> Value:
    path = process.path
    length = path.fresh("length", path.each(least), path.each(most), 0 if path.is_tired() else 3)
    string = String((Run(Text(path, length, ANY_BYTE & ~1 & ~(1 << ord("/"))), 0, length),))
    path.note(lambda: f"comes up with {reading.quoted(string.render())}", replayable=False)
    strings.write(process.memory, buffer, string)
    return string.length


@primitive("__rave_any_bytes")
def _any_bytes(process: Process, buffer: Value, length: Value) -> None:
    text = Text(process.path, size_t(length))
    process.path.note(lambda: "comes up with some bytes", replayable=False)
    process.memory.put(buffer, Run(text, 0, text.length))


@primitive("__rave_more")
def _more(process: Process) -> int:
    """Whether a sequence from outside goes on, such as the entries of a folder."""
    process.checkpoint()
    process.machine.threads.pause()
    process.path.note(lambda: "has a result", replayable=False)
    return not process.path.happens(END_OF_INPUT, process.path.is_tired())


@primitive("__rave_guess_bytes")
def _guess_bytes(process: Process, buffer: Value, length: Value) -> None:
    process.memory.put(buffer, Run(process.memory.unknown(Origin.GUESS), 0, size_t(length)))


@primitive("__rave_guess")
def _guess(process: Process, lo: Value, hi: Value) -> Value:
    value: Value = process.path.fresh("guess", lo, hi, 0, Origin.GUESS)
    return value


@primitive("__rave_guess_pointer")
def _guess_pointer(process: Process) -> Value:
    pointer: Value = process.memory.made_up(POINTER, Origin.GUESS)
    return pointer


@primitive("__rave_leave_out")
def _leave_out(process: Process, what: Value) -> None:
    process.path.leave_out(_words(process, what))


@primitive("__rave_approximate")
def _approximate(process: Process, what: Value) -> None:
    _leave_out(process, what)
    process.path.guessed = True


@primitive("__rave_stop")
def _stop(process: Process) -> None:
    raise PathEndedError


@primitive("__rave_reads")
def _reads(process: Process, pointer: Value, length: Value) -> None:
    process.memory.locate(pointer, size_t(length), Weakness.READ)


@primitive("__rave_writes")
def _writes(process: Process, pointer: Value, length: Value) -> None:
    process.memory.locate(pointer, size_t(length), Weakness.WRITE)


@primitive("__rave_reads_text")
def _reads_text(process: Process, pointer: Value) -> None:
    strings.read(process.memory, pointer, exact=False)


@primitive("__rave_accepts")
def _accepts(process: Process, condition: Value, argument: Value) -> None:
    if not process.path.holds(condition, Weakness.ARGUMENT):
        process.path.fail(Weakness.ARGUMENT, argument)


@primitive("__rave_apart")
def _apart(process: Process, a: Value, a_length: Value, b: Value, b_length: Value) -> None:
    distance = plain(b) - plain(a)
    if not process.path.holds((distance >= a_length) | (-distance >= b_length), Weakness.OVERLAP):
        process.path.fail(Weakness.OVERLAP)


@primitive("__rave_handle")
def _handle(process: Process, size: Value) -> int:
    """An object of the library's own, which the program must give back with `__rave_release`."""
    block = process.memory.allocate(size, Storage.HANDLE)
    block.made_at = process.path.site()
    return block.base


@primitive("__rave_lasting")
def _lasting(process: Process, size: Value) -> int:
    block = process.memory.allocate(size, Storage.GLOBAL)
    block.resource = _LASTING
    return block.base


@primitive("__rave_unmap")
def _unmap(process: Process, pointer: Value, length: Value) -> None:
    block = process.memory.block_of(pointer)
    if block and plain(pointer) == block.base and length > block.size - _PAGE:
        block.end(process.path.site())
    else:
        process.path.leave_out("the unmapping of a part of a mapping")


@primitive("__rave_is_fixed")
def _is_fixed(process: Process, pointer: Value) -> int:
    return process.string(pointer).fixed is not None


@primitive("__rave_release")
def _release(process: Process, pointer: Value) -> None:
    block = process.memory.block_of(pointer)
    if block and not block.alive:
        process.path.fail(Weakness.DOUBLE_FREE, origin=block.ended_at)
    if process.memory.extent(pointer, Weakness.READ) and block:
        if block.storage not in (Storage.HANDLE, Storage.FOREIGN) and block.resource != _LASTING:
            process.path.fail(Weakness.FREE_NOT_HEAP)
        block.end(process.path.site())
