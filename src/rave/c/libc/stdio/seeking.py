"""Moving in a file, and looking again at what was read from it or written to it."""

import errno
import os

from rave.c.libc.state.files import BLOCK_BYTES, SEEKABLE, File, Kind
from rave.c.libc.state.process import Process, is_result_ignored
from rave.c.libc.state.registry import primitive
from rave.c.libc.state.stream import Stream
from rave.c.libc.stdio import streams
from rave.c.machine import terms
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import Value

_SEEK_HOLE = 4
_SEEKS = -3
_LONG_MAX = 2**63 - 1


def look_again(process: Process, file: File, through: Stream | None = None) -> None:
    """Its content or its size is about to matter, `through` a `FILE` or else directly."""
    path = process.path
    process.keep_content(file)
    process.reread_files()
    if file.is_abridged:
        path.leave_out("other spellings of the numbers and spaces in a file that is read again")
    if process.has_forked and not file.is_pipe:
        path.approximate("what the program's other processes do to its files")
    for other in process.descriptors:
        if other.file is file and other is not through and other.is_dirty and other.is_buffered:
            path.approximate("when the output in a stream's buffer reaches its file")
    start, file.unconfirmed = file.unconfirmed, None
    if start is not None and start < file.size and process.may_fail("write"):
        path.note(lambda: "misses what an earlier write failed to store", replayable=False)
        path.record_failure()
        process.mark_failure()
        file.has_lost_output = True
        file.size = whole_blocks_from(process, start, file.size)


def whole_blocks_from(process: Process, start: Value, end: Value) -> Value:
    """Any offset below `end` that is a number of blocks after `start`."""
    most = (terms.bounds(end - start)[1] - 1) // BLOCK_BYTES
    offset: Value = start + BLOCK_BYTES * process.path.fresh("blocks", 0, max(0, most), 0)
    process.path.assume(offset < end)
    return offset


def bypass_buffer(process: Process, stream: Stream) -> None:
    """The program uses a descriptor, beside the `FILE` that it may have for it."""
    if stream.offset.is_ahead:
        if stream.file.content or stream.pushed:
            process.path.approximate("how far a stream's buffer has read ahead")
        else:
            process.path.leave_out("how far a stream's buffer has read ahead")


@primitive("lseek")
def _lseek(process: Process, descriptor: Value, offset: Value, whence: Value) -> Value:
    stream = streams.described(process, descriptor)
    if stream is None:
        return -1
    bypass_buffer(process, stream)
    return _seek(process, stream, offset, whence, None)


@primitive("fseek", "fseeko")
def _fseek(process: Process, pointer: Value, offset: Value, whence: Value) -> int:
    stream = streams.stream_of(process, pointer)
    if not 0 <= whence <= os.SEEK_END:
        return process.refuse(errno.EINVAL)
    if not streams.flush(process, stream, is_checked=not is_result_ignored()):
        return -1
    if _seek(process, stream, offset, whence, stream) < 0:
        return -1
    stream.at_end = stream.has_read_ahead = stream.offset.is_ahead = False
    stream.unreadable_from = None
    return 0


@primitive("ftell", "ftello")
def _ftell(process: Process, pointer: Value) -> Value:
    stream = streams.stream_of(process, pointer)
    if (excuse := _cannot_seek(process, stream)) is not None:
        return excuse
    # It counts what is in the buffer, whether or not that will be stored.
    unconfirmed, stream.file.unconfirmed = stream.file.unconfirmed, None
    look_again(process, stream.file, stream)
    stream.file.unconfirmed = unconfirmed
    if stream.appends and (stream.is_dirty or not (stream.readable or stream.has_moved)):
        stream.file.decide_size()
        return stream.file.size
    if stream.position < len(stream.pushed):
        return process.refuse(errno.EIO)
    return stream.position - len(stream.pushed)


def _cannot_seek(process: Process, stream: Stream) -> Value | None:
    """The result for a file without a position of the usual kind."""
    file = stream.file
    if not (stream.readable or stream.writable) or streams.was_closed(process, stream):
        return process.refuse(errno.EBADF)
    if file.is_special and file.kinds is not Kind.DEVICE:
        process.path.approximate("positions in a file that the kernel makes up")
        position: Value = process.path.fresh("position", -1, 2**62, 0, Origin.GUESS)
        return position
    if not file.is_a(SEEKABLE):
        return 0 if _is_always_at_zero(process, file) else process.refuse(errno.ESPIPE)
    file.kinds = file.kinds & Kind.REGULAR or file.kinds  # a folder is like one that cannot be read
    return None


def _is_always_at_zero(process: Process, file: File) -> bool:
    """As /dev/null and /dev/zero are, in which every move succeeds."""
    if _SEEKS not in file.facts:
        may_be = bool(file.kinds & Kind.DEVICE) and not file.facts.get(streams.IS_TERMINAL)
        file.facts[_SEEKS] = may_be and (file.is_special or process.path.happens("null device"))
        if file.facts[_SEEKS] and not file.is_special:
            file.kinds, file.facts[streams.IS_TERMINAL] = Kind.DEVICE, False
            process.path.note(lambda: "finds a device such as /dev/zero", replayable=False)
    return bool(file.facts[_SEEKS])


def _seek(
    process: Process, stream: Stream, offset: Value, whence: Value, through: Stream | None
) -> Value:
    file = stream.file
    if not 0 <= whence <= _SEEK_HOLE:
        return process.refuse(errno.EINVAL)
    if (
        whence == os.SEEK_END
        and _may_be_unread_folder(stream)
        and file.is_a(Kind.FOLDER, usually=False)
    ):
        process.path.excuse = "a flaw that needs a folder, whose end ext4 puts at LONG_MAX"
        stream.position = _LONG_MAX + terms.minimum(offset, 0)
        return stream.position
    if (excuse := _cannot_seek(process, stream)) is not None:
        return excuse
    look_again(process, file, through)
    if stream.appends and whence == os.SEEK_CUR and not stream.has_moved:
        process.path.approximate("where a stream that appends stands")
    if whence > os.SEEK_END:
        process.path.approximate("the holes in a file")
    if whence == os.SEEK_END:
        file.decide_size()
        offset += file.size
    elif whence == os.SEEK_CUR:
        offset += stream.position - len(stream.pushed)
    if offset < 0:
        return process.refuse(errno.EINVAL)
    if file.kinds is not Kind.FOLDER and offset > file.size:
        file.decide_size()
        if offset > file.size and (file.is_in_memory or _is_too_far(process, offset)):
            return process.refuse(errno.EINVAL)
    stream.position, stream.has_moved = offset, True
    stream.pushed.clear()
    file.resume()
    return offset


def _may_be_unread_folder(stream: Stream) -> bool:
    return not (stream.file.pieces or stream.writable) and stream.readable


def _is_too_far(process: Process, offset: Value) -> bool:
    """Each file system has a largest offset of its own, and that of FAT is the least."""
    if offset < 2**32 or (offset < 2**63 and not process.path.happens("too far")):
        return False
    process.path.note(lambda: "goes beyond what the file system allows", replayable=False)
    return True
