"""The primitives that `models/rave.h` declares, for the models that are written in C."""

import re

from rave.c.checked.weaknesses import Weakness
from rave.c.inputs.case import MORE_ITEMS
from rave.c.libc.state.process import Process, is_result_ignored
from rave.c.libc.state.registry import primitive, size_t
from rave.c.libc.stdio import reading
from rave.c.machine import strings, terms
from rave.c.machine.memory import Block, Storage
from rave.c.machine.path import END_OF_INPUT, PathEndedError
from rave.c.machine.sources import MAX_TEXT, Run, Text
from rave.c.machine.strings import String
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import ANY_BYTE, Value
from rave.c.machine.values import POINTER, ZONE_BITS, plain

_LASTING = "lasting"
_PAGE = 4096


@primitive("__rave_fails")
def _fails(process: Process, function: Value) -> int:
    return process.fails(process.word(function))


@primitive("__rave_fail")
def _fail(process: Process, function: Value) -> int:
    process.fail(process.word(function))
    return -1


@primitive("__rave_refuse")
def _refuse(process: Process, error: Value) -> int:
    return process.refuse(error)


@primitive("__rave_clobber_errno")
def _clobber_errno(process: Process) -> None:
    process.clobber_errno()


@primitive("__rave_reads_errno")
def _reads_errno(process: Process) -> int:
    return process.reads_errno


@primitive("__rave_is_ignored")
def _is_ignored(process: Process) -> int:
    return is_result_ignored()


@primitive("__rave_real_if")
def _real_if(process: Process, condition: Value) -> None:
    process.path.doubt(condition, lambda: condition)


@primitive("__rave_assume")
def _assume(process: Process, condition: Value) -> None:
    """In a replay, that a guess is within its limits does not make the run rest on it."""
    process.path.assume(terms.concrete(condition) if process.given else condition)


@primitive("__rave_one_of")
def _one_of(process: Process, listed: Value) -> Value:
    members = process.string(listed).render()
    number = process.path.one_of("one of", terms.byte_set(members), members[0])
    process.path.note(lambda: f"comes up with {terms.concrete(number)}", False, about=number)
    return number


@primitive("__rave_any")
def _any(process: Process, lo: Value, hi: Value, usual: Value) -> Value:
    ends = (process.path.each(lo), process.path.each(hi))
    value: Value = process.path.fresh("any", *ends, terms.concrete(usual))
    process.path.note(lambda: f"comes up with {terms.concrete(value)}", False, about=value)
    return value


@primitive("__rave_usually")
def _usually(process: Process, lo: Value, hi: Value, usual: Value) -> Value:
    value = _any(process, lo, hi, usual)
    process.path.doubt(value, lambda: value == usual)
    return value


def _text(process: Process, least: Value, most: Value, members: Value, origin: Origin) -> String:
    """`members` lists its characters, or after a `^` those that it lacks."""
    path, listed = process.path, process.string(members).render()
    allowed = ~terms.byte_set(listed[1:]) if listed.startswith(b"^") else terms.byte_set(listed)
    ends = (path.each(least), min(terms.bounds(size_t(most))[1], MAX_TEXT))
    usual = 0 if path.reaches_read_limit() else min(3, terms.concrete(size_t(most)))
    length = path.fresh("length", *ends, usual, origin)
    path.assume(length <= size_t(most))
    string = String((Run(Text(path, length, allowed & ANY_BYTE & ~1, origin=origin), 0, length),))
    if origin is Origin.INPUT:
        path.note(lambda: f"comes up with {reading.quoted(string.render())}", replayable=False)
    return string


@primitive("__rave_any_text")
def _any_text(process: Process, buffer: Value, least: Value, most: Value, members: Value) -> Value:
    string = _text(process, least, most, members, Origin.INPUT)
    strings.write(process.memory, buffer, string)
    return string.length


@primitive("__rave_any_string")
def _any_string(process: Process, least: Value, most: Value, members: Value) -> int:
    return _keep(process, _text(process, least, most, members, Origin.INPUT))


@primitive("__rave_guess_string")
def _guess_string(process: Process, least: Value, most: Value, members: Value) -> int:
    return _keep(process, _text(process, least, most, members, Origin.GUESS))


def _keep(process: Process, string: String) -> int:
    pointer = process.keep(string)
    process.memory.blocks[pointer >> ZONE_BITS].resource = _LASTING
    return pointer


@primitive("__rave_overwrite")
def _overwrite(process: Process, pointer: Value) -> None:
    """The library uses again the memory of something that it gave out before."""
    if pointer and (block := process.memory.block_of(pointer)):
        process.memory.forget(block, Origin.GUESS)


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
    if process.given:
        has_more = process.path.count("more items") < MORE_ITEMS
    else:
        has_more = not process.path.happens(END_OF_INPUT, process.path.reaches_read_limit())
    process.path.note(lambda: "has a result" if has_more else "has no more", replayable=False)
    return has_more


@primitive("__rave_doubt")
def _doubt(process: Process) -> None:
    process.path.guessed = True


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
    process.path.leave_out(process.word(what))


@primitive("__rave_approximate")
def _approximate(process: Process, what: Value) -> None:
    process.path.approximate(process.word(what))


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
    if block and block.resource == _LASTING and _is_whole(block, pointer, length):
        block.end(process.path.site())
    else:
        process.path.leave_out("the unmapping of a part of a mapping")


def _is_whole(block: Block, pointer: Value, length: Value) -> bool:
    return bool(plain(pointer) == block.base and length > block.size - _PAGE)


@primitive("__rave_is_fixed")
def _is_fixed(process: Process, pointer: Value) -> int:
    return process.string(pointer).fixed is not None


@primitive("__rave_has_word")
def _has_word(process: Process, pointer: Value, pattern: Value) -> int:
    """Whether its constant parts outside quotes match a regular expression, in any case."""
    runs = (String((run,)).fixed for run in process.string(pointer).runs)
    text = b"".join(b"?" if each is None else each for each in runs).decode("latin-1")
    text = re.sub(r"'[^']*'|\"[^\"]*\"", "''", text)
    return bool(re.search(process.word(pattern), text, re.IGNORECASE | re.DOTALL))


@primitive("__rave_hand_over")
def _hand_over(process: Process, pointer: Value) -> Value:
    block = process.memory.block_of(pointer)
    assert block
    block.storage, block.made_at = Storage.HANDLE, process.path.site()
    return pointer


@primitive("__rave_expire")
def _expire(process: Process, pointer: Value) -> None:
    if block := process.memory.block_of(pointer):
        block.end(process.path.site())


@primitive("__rave_is_held")
def _is_held(process: Process, pointer: Value) -> None:
    block = process.memory.block_of(pointer)
    if block and not block.alive:
        process.path.fail(Weakness.DOUBLE_FREE, origin=block.ended_at)


@primitive("__rave_release")
def _release(process: Process, pointer: Value) -> None:
    _is_held(process, pointer)
    block = process.memory.block_of(pointer)
    if process.memory.extent(pointer, Weakness.READ) and block:
        if block.storage not in (Storage.HANDLE, Storage.FOREIGN) and block.resource != _LASTING:
            process.path.fail(Weakness.FREE_NOT_HEAP)
        block.end(process.path.site())
