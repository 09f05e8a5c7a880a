"""Streams: finding, making, flushing and closing them."""

import errno
import os

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.basic import heap
from rave.c.libc.state.descriptors import STANDARD
from rave.c.libc.state.files import BLOCK_BYTES, EOF, File, Kind
from rave.c.libc.state.process import Process, is_result_ignored
from rave.c.libc.state.registry import primitive
from rave.c.libc.state.stream import Stream
from rave.c.machine import strings, terms
from rave.c.machine.memory import Block, Storage
from rave.c.machine.path import PathEndedError
from rave.c.machine.strings import String
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import Term, Value
from rave.c.machine.values import POINTER

_FILE_BYTES, _BUFFER_BYTES = 216, 8192
_MODES = {
    b"r": os.O_RDONLY,
    b"w": os.O_WRONLY | os.O_CREAT | os.O_TRUNC,
    b"a": os.O_WRONLY | os.O_CREAT | os.O_APPEND,
}
_PEER, _MESSAGES, _FROM_PROGRAM, _TO_PROGRAM, _NEW_FILE, _MEMORY = range(6)
IS_TERMINAL = -2
REPLACED = "what a stream holds when its descriptor is closed or replaced"
_NO_DESCRIPTOR = 2**30


def _handle(process: Process, stream: Stream) -> Block:
    block = process.memory.allocate(_FILE_BYTES, Storage.HANDLE)
    block.resource = stream
    return block


def _closed(process: Process, slot: int) -> Stream:
    return Stream(File(process.path, "nothing"), descriptor=slot)


def standard(process: Process, slot: int) -> Stream:
    """What `stdin`, `stdout` or `stderr` stands for now."""
    return process.descriptors.get(slot) or _closed(process, slot)


def standard_handle(process: Process, slot: int) -> int:
    stream = standard(process, slot)
    stream.descriptor = slot
    return _handle(process, stream).base


def stream_of(process: Process, pointer: Value) -> Stream:
    """Using one that is closed is a flaw, and ends the run."""
    extent = process.memory.extent(pointer, Weakness.READ)
    if extent is None:
        raise PathEndedError
    block = extent[0]
    if block.storage is Storage.FOREIGN and block.resource is None:
        file = File(process.path, "a stream that is passed in", is_input=True, is_kept=True)
        block.resource = Stream(file, readable=True, writable=True)
    stream = block.resource
    if not isinstance(stream, Stream):
        process.path.fail(Weakness.WILD)
    slot = stream.descriptor
    if slot >= 0 and process.descriptors.get(slot) is not stream:  # it was closed or replaced
        process.path.leave_out(REPLACED)
        has_output = stream.is_dirty and stream.is_buffered
        process.path.guessed |= stream.at_end or bool(has_output and stream.opened_by)
        stream = block.resource = process.descriptors.get(slot) or _closed(process, slot)
        stream.descriptor = slot
    return stream


def add(process: Process, stream: Stream) -> Value:
    """Its descriptor."""
    slot = process.descriptors.add(stream)
    if 0 <= slot < STANDARD:
        process.path.leave_out(REPLACED)
    return process.refuse(errno.EMFILE) if slot < 0 else process.descriptors.number(slot)


@primitive("__rave_flags")
def _flags_of_mode(process: Process, pointer: Value) -> int:
    mode = process.fixed_string(pointer, "the mode of a file")
    if mode[:1] not in _MODES:
        return process.refuse(errno.EINVAL)
    flags = _MODES[mode[:1]] | (os.O_EXCL if b"x" in mode else 0)
    return flags & ~os.O_ACCMODE | os.O_RDWR if b"+" in mode else flags


@primitive("__rave_channel")
def _channel(process: Process, kind: Value) -> Value:
    path, kind = process.path, terms.concrete(kind)
    if kind in (_PEER, _MESSAGES):
        file = File(path, "what the peer sends", Kind.SOCKET, is_input=True, remote=True)
        file.has_messages = kind == _MESSAGES
        if process.given:
            file.fill(process.given.next_stream())
    elif kind in (_FROM_PROGRAM, _TO_PROGRAM):
        file = File(path, "the program's output", Kind.FIFO, is_input=True)
        file.origin = Origin.GUESS
    else:
        file = File(path, "the file", Kind.REGULAR, is_kept=True)
        file.is_in_memory, file.is_replayable = kind == _MEMORY, True
    file.is_new, process.examined = True, file
    access = (kind != _TO_PROGRAM, kind != _FROM_PROGRAM)
    stream = Stream(file, *access, opened_by=path.stack())
    if kind != _MEMORY:
        return add(process, stream)
    number = _NO_DESCRIPTOR + path.count("streams in memory")  # only the models get to see it
    process.descriptors.put(process.descriptors.adopt(number), stream)
    return number


def described(
    process: Process,
    descriptor: Value,
    misuse: Weakness = Weakness.USE_AFTER_CLOSE,
    *,
    has_own_errors: bool = False,
) -> Stream | None:
    """`has_own_errors` says that the call's contract covers one that was closed from the start."""
    slot = slot_of(process, descriptor)
    stream = None if slot is None else process.descriptors.get(slot)
    if stream and not has_own_errors and stream.may_be_closed and not is_result_ignored():
        stream = None if was_closed(process, stream) else stream
    if stream is None:
        process.refuse(errno.EBADF)
        # A program that looks at the result may be asking whether a descriptor is open.
        if slot in process.descriptors.closed and is_result_ignored():
            process.path.flag(misuse, origin=process.descriptors.closed[slot])
    return stream


def was_closed(process: Process, stream: Stream) -> bool:
    """Whether the program started without this standard stream."""
    is_open = not stream.may_be_closed or bool(stream.file.pieces)
    stream.may_be_closed = False
    if is_open or not process.path.happens("closed from the start"):
        return False
    process.path.note(lambda: f"finds {stream.file.name} closed", replayable=False)
    descriptors = process.descriptors
    process.path.guessed |= len(descriptors.streams) > STANDARD  # one would have taken its place
    descriptors.close(next(slot for slot, each in descriptors.streams.items() if each is stream))
    return True


def slot_of(process: Process, descriptor: Value) -> int | None:
    path = process.path
    if isinstance(descriptor, Term) and descriptor.variables & (
        path.symbols.callers | path.symbols.guesses
    ):
        return _inherited(process, descriptor)
    slot = process.descriptors.slot(descriptor)
    return _inherited(process, descriptor) if slot is None else slot


def _inherited(process: Process, descriptor: Value) -> int | None:
    """One that the program was not given, and that may have been open all along."""
    process.path.leave_out("what a descriptor that is not known stands for")
    if not isinstance(descriptor, Term):
        return None
    slot = process.descriptors.adopt(descriptor)
    if not process.descriptors.get(slot):
        file = File(process.path, "a descriptor that is passed in", is_input=True, remote=True)
        process.descriptors.put(slot, Stream(file, readable=True, writable=True))
    return slot


def has_other_end(process: Process, stream: Stream) -> bool:
    """Whether the pipe is still open for the other direction."""
    ends = (each for each in process.descriptors if each.file is stream.file)
    return any(each.readable != stream.readable for each in ends)


def is_on_disk(file: File) -> bool:
    """Whether it can be on a file system that tells of an error only when a file is closed."""
    return bool(file.kinds & Kind.REGULAR) and not (file.is_in_memory or file.is_special)


@primitive("__rave_stream")
def _stream(process: Process, descriptor: Value, flags: Value) -> int:
    """A `FILE` for a descriptor, which is read or written as the flags of `open` say."""
    stream, flags = described(process, descriptor), process.path.each(flags)
    if stream is None:
        return 0
    reads, writes = flags & os.O_ACCMODE != os.O_WRONLY, flags & os.O_ACCMODE != os.O_RDONLY
    if (reads and not stream.readable) or (writes and not stream.writable):
        if stream.opened_by or stream.file.is_pipe:
            return process.refuse(errno.EINVAL) + 1
        process.path.approximate("the other direction of a standard stream")
    slot = slot_of(process, descriptor)
    assert slot is not None
    stream.descriptor = slot
    stream.appends |= bool(flags & os.O_APPEND)
    if not stream.file.remote:  # for a socket, programs make one `FILE` for each direction
        stream.refuses = (stream.readable and not reads, stream.writable and not writes)
    block = _handle(process, stream)
    block.made_at = process.path.site()
    return block.base


@primitive("__rave_reopen")
def _reopen(process: Process, pointer: Value, descriptor: Value) -> None:
    """The stream goes on with another descriptor's file, or with none for -1."""
    old, descriptors = stream_of(process, pointer), process.descriptors
    flush(process, old, is_checked=False)
    descriptors.streams.pop(old.descriptor, None)
    block = process.memory.block_of(pointer)
    assert block
    if (slot := descriptors.slot(descriptor)) is None or slot < 0:
        block.resource, block.made_at = _closed(process, -1), None
        return
    block.resource = descriptors.streams.pop(slot)
    block.resource.descriptor = slot if old.descriptor < 0 else old.descriptor
    descriptors.put(block.resource.descriptor, block.resource)


@primitive("open_memstream")
def _open_memstream(process: Process, buffer: Value, length: Value) -> int:
    descriptor = _channel(process, _MEMORY)
    stream = described(process, descriptor)
    if stream is None:
        return 0
    stream.mirror = (buffer, length, heap.reserve(process, _BUFFER_BYTES).base)
    return _stream(process, descriptor, os.O_WRONLY)


def _update_mirror(process: Process, stream: Stream, moves: bool = False) -> None:
    """Put what was written where the program that called `open_memstream` can see it."""
    if not (stream.mirror and stream.file.content):
        return
    process.reread_files()
    memory, size = process.memory, stream.file.size
    held, length, buffer = stream.mirror
    room = memory.block_of(buffer)
    if moves or not room or size >= room.size:
        heap.free(process, buffer)
        buffer = heap.reserve(process, size + 1).base
        stream.mirror = (held, length, buffer)
    strings.write(memory, buffer, String((stream.file.content.part(0, size),)))
    memory.store(held, POINTER, 8, buffer)
    memory.store(length, 8, 8, stream.position)


def fails_to_write(process: Process, stream: Stream, is_real: bool = True) -> bool:
    """Whether output that reaches the file fails there."""
    file = stream.file
    if file.is_pipe and not process.has_forked:
        if has_other_end(process, stream):
            return False
        process.path.guessed |= not is_real
        process.path.note(lambda: "goes on, as SIGPIPE is ignored", replayable=False)
        return bool(process.refuse(errno.EPIPE))
    function = "send" if file.remote else "write"
    is_reliable = file.is_in_memory or file.is_special
    if not process.may_fail(function, is_real=is_real and not is_reliable):
        return False
    unreal = [errno.EBADF] if stream.opened_by else []
    unreal += [errno.EPIPE, errno.EAGAIN] if file.kinds is Kind.REGULAR else []
    unreal += [] if file.kinds & Kind.REGULAR else [errno.EDQUOT, errno.EFBIG]
    process.fail(function, unreal=unreal)
    return True


def flush(process: Process, stream: Stream, *, is_checked: bool) -> bool:
    """Whether it succeeds. Unless the program `is_checked`, that is left open for now."""
    may_have_lost_output = may_have_reached_file(stream)
    was_dirty, stream.is_dirty, stream.pending = stream.is_dirty, False, 0
    if not was_dirty or not is_checked:
        stream.has_unchecked_output |= was_dirty
        return True
    if fails_to_write(process, stream, stream.is_buffered):
        stream.failed = True
        return False
    if not may_have_lost_output:
        stream.has_unchecked_output = False
    stream.file.unconfirmed = None
    return True


@primitive("fflush")
def _fflush(process: Process, pointer: Value) -> int:
    is_checked, result = not is_result_ignored(), 0
    for stream in [stream_of(process, pointer)] if pointer else list(process.descriptors):
        _update_mirror(process, stream)
        result |= -(not flush(process, stream, is_checked=is_checked))
        if pointer and stream.readable:
            process.path.leave_out("what fflush does to a stream that is read")
        if pointer and stream.has_read_ahead and stream.file.content:
            stream.has_read_ahead = stream.offset.is_ahead = False
            stream.position -= len(stream.pushed)
            stream.pushed.clear()
    return result


@primitive("fclose")
def _fclose(process: Process, pointer: Value) -> int:
    block = process.memory.block_of(pointer)
    if block and not block.alive and block.storage is Storage.HANDLE:
        process.path.fail(Weakness.DOUBLE_FREE, origin=block.ended_at)
    stream = stream_of(process, pointer)
    _update_mirror(process, stream, moves=True)
    process.descriptors.close(stream.descriptor)
    assert block
    block.end(process.path.site())
    if not (stream.readable or stream.writable):
        return process.refuse(errno.EBADF)
    if is_result_ignored():
        return 0
    if process.may_fail("fclose", is_real=is_on_disk(stream.file)):
        process.fail("fclose", unreal=[errno.EBADF] if stream.opened_by else [])
        return EOF
    stream.file.unconfirmed = None
    return 0


@primitive("fileno")
def _fileno(process: Process, pointer: Value) -> Value:
    stream = stream_of(process, pointer)
    if stream.file.is_in_memory:
        return process.refuse(errno.EBADF)
    if stream.descriptor < 0 and stream.readable:  # it was passed in
        stream.descriptor = process.descriptors.add(stream)
    return process.descriptors.number(stream.descriptor)


@primitive("__rave_descriptor")
def _descriptor(process: Process, pointer: Value) -> Value:
    """Like `fileno`, but also of a stream in memory, and never with an error."""
    return process.descriptors.number(stream_of(process, pointer).descriptor)


@primitive("__rave_set_buffering")
def _set_buffering(process: Process, pointer: Value, is_buffered: Value) -> None:
    stream = stream_of(process, pointer)
    if stream.has_read_ahead or stream.was_written or stream.pushed:
        process.path.approximate("a stream whose buffer is changed after it was used")
    stream.is_buffered, stream.has_chosen_buffer = bool(is_buffered), True


@primitive("feof")
def _feof(process: Process, pointer: Value) -> int:
    return stream_of(process, pointer).at_end


def may_have_reached_file(stream: Stream, more: Value = 0) -> bool:
    """Whether glibc could have tried to write by now, with `more` bytes of output."""
    file = stream.file
    if not stream.is_buffered:
        return True
    if file.content is None or stream.has_chosen_buffer:
        return not stream.has_chosen_buffer
    is_full = terms.bounds(stream.pending + more)[1] >= BLOCK_BYTES
    return is_full or not (stream.opened_by or file.is_pipe) or bool(file.kinds & Kind.DEVICE)


@primitive("ferror")
def _ferror(process: Process, pointer: Value) -> int:
    stream = stream_of(process, pointer)
    if stream.was_written and not stream.failed:
        # glibc also flushes on its own, and does not always tell the call of a failure.
        is_real = stream.has_unchecked_output and (
            not stream.is_dirty or may_have_reached_file(stream)
        )
        stream.has_unchecked_output = False
        stream.failed = fails_to_write(process, stream, is_real)
        if not stream.failed and not stream.is_dirty:
            stream.file.unconfirmed = None
    return stream.failed


@primitive("clearerr")
def _clearerr(process: Process, pointer: Value) -> None:
    stream = stream_of(process, pointer)
    stream.at_end = stream.failed = stream.has_unchecked_output = False
    stream.file.resume()
    if not stream.file.has_stopped:
        stream.unreadable_from = None
