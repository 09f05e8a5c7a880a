"""Reading from streams and descriptors."""

import errno

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.basic import heap
from rave.c.libc.state.files import BLOCK_BYTES, EOF, File, Kind
from rave.c.libc.state.process import Process, is_result_ignored
from rave.c.libc.state.registry import primitive, size_t
from rave.c.libc.state.stream import Stream
from rave.c.libc.stdio import seeking, streams
from rave.c.machine import strings, terms
from rave.c.machine.path import PathEndedError
from rave.c.machine.sources import MAX_TEXT, literal
from rave.c.machine.strings import String
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import ANY_BYTE, Value
from rave.c.machine.values import POINTER

_FIRST_LINE_BYTES = 120
_LEAST_BUFFER_BYTES = 1024


def begin(process: Process, stream: Stream) -> bool:
    """The start of a read from a `FILE`. False if that is not open for reading."""
    file = stream.file
    if not stream.readable or stream.refuses[0]:
        stream.failed = True
        process.refuse(errno.EBADF)
        return False
    if file.remote:
        process.hear_peer()
    if not stream.has_read_ahead:
        seeking.bypass_buffer(process, stream)
    if stream.is_dirty:
        process.path.leave_out("a read that follows output with no flush between")
    if file.is_pipe:
        if not _wait_for_writer(process, stream):
            stream.failed = True
            return False
        if not stream.offset.waits:
            process.path.approximate("a stream over a pipe that does not wait")
    elif not stream.has_read_ahead:
        if _is_folder(process, file, process.sees_errors):
            stream.unreadable_from = 0
        elif file.content and stream.position < file.size:
            seeking.look_again(process, file, stream)
            if not file.is_in_memory and stream.position < file.size and process.may_fail("read"):
                end = seeking.whole_blocks_from(process, stream.position, file.size)
                stream.unreadable_from, file.open_ended = end, False
    stream.has_read_ahead = stream.offset.is_ahead = True
    return True


def end(process: Process, stream: Stream) -> bool:
    """The end of a read from a `FILE`, which sets its flags. False if it met an error."""
    file = stream.file
    if stream.has_looked_ahead and process.sees_errors and stream.is_fresh:
        stream.ran_out = file.ends()
        file.goes_on = not stream.ran_out
    has_run_out, stream.ran_out, stream.has_looked_ahead = stream.ran_out, False, False
    if not has_run_out:
        return True
    must_fail = stream.unreadable_from is not None or file.never_ends
    can_fail = process.sees_errors and not (file.has_stopped or file.is_pipe or file.is_in_memory)
    if file.error is not None:
        process.refuse(file.error)
    elif must_fail or (can_fail and process.may_fail("read")):
        _fail(process, stream)
    file.has_stopped = True
    if file.error is None:
        stream.at_end = True
    else:
        stream.failed = True
    return file.error is None


def _is_folder(process: Process, file: File, can_tell: bool) -> bool:
    """To a program that cannot tell, a folder is like an empty file."""
    if not can_tell and file.kinds is not Kind.FOLDER:
        file.kinds &= ~Kind.FOLDER
    if not file.is_a(Kind.FOLDER, usually=False):
        return False
    file.open_ended, file.has_stopped, file.error = False, True, errno.EISDIR
    return True


def _fail(process: Process, stream: Stream) -> int:
    file = stream.file
    is_first = not (stream.opened_by or file.pieces)  # it may have been closed from the start
    unreal = [] if is_first else [errno.EBADF, errno.EINVAL]
    unreal += [] if file.kinds & Kind.SOCKET else [errno.ECONNRESET, errno.ETIMEDOUT]
    unreal += [errno.EAGAIN] if file.kinds is Kind.REGULAR else []
    file.error = process.fail("recv" if file.remote else "read", unreal=unreal)
    file.has_stopped = True
    return -1


def _tell_read(process: Process, stream: Stream, string: String) -> None:
    def words() -> str:
        text = string.render()
        return f"reads {quoted(text)}" if text else f"meets the end of {stream.file.name}"

    process.path.note(words, stream.file.is_replayable)


def quoted(text: bytes) -> str:
    shown = repr(b"'" + text[:40] + b'"')[4:-2].replace("\\'", "'").replace('"', '\\"')
    return f'"{shown}"' + (f"... ({len(text)} bytes)" if len(text) > 40 else "")


@primitive("fgetc", "getc")
def _fgetc(process: Process, pointer: Value) -> Value:
    return _get_byte(process, streams.stream_of(process, pointer))


@primitive("getchar")
def _getchar(process: Process) -> Value:
    return _get_byte(process, streams.standard(process, 0))


def _get_byte(process: Process, stream: Stream) -> Value:
    process.checkpoint(reads_input=True)
    if not begin(process, stream):
        return EOF
    byte = stream.take()
    process.path.note(lambda: _returned(terms.concrete(byte)), stream.file.is_replayable)
    if stream.ran_out and end(process, stream):
        process.fall_short(stream.file)
    return byte


def _returned(byte: int) -> str:
    return "returns EOF" if byte == EOF else f"returns {byte}, {quoted(bytes([byte]))}"


@primitive("ungetc")
def _ungetc(process: Process, byte: Value, pointer: Value) -> Value:
    stream = streams.stream_of(process, pointer)
    if byte == EOF:
        return EOF
    if stream.at_end or not stream.readable:
        process.path.leave_out("what follows a byte that is put back at the end of a stream")
    stream.pushed.append(byte & 255)
    stream.at_end = False
    return byte & 255


def _line(process: Process, stream: Stream, most: Value, delimiter: int = 10) -> String:
    """Up to and with the delimiter."""
    line = stream.take_while(ANY_BYTE & ~(1 << delimiter), most)
    if line.length < most and stream.take() != EOF:
        line = String((*line.runs, literal(bytes([delimiter]))))
    _tell_read(process, stream, line)
    return line


@primitive("fgets")
def _fgets(process: Process, buffer: Value, size: Value, pointer: Value) -> Value:
    stream = streams.stream_of(process, pointer)
    if size <= 0:
        return 0
    process.checkpoint(buffer, size, reads_input=True)
    if not begin(process, stream):
        return 0
    line = _line(process, stream, size - 1)
    if not end(process, stream):
        if line.length == 0:
            return 0
        if stream.file.error != errno.EAGAIN:
            strings.write(process.memory, buffer, line, terminated=False)
            return 0
    if size > 1 and line.length == 0:
        process.fall_short(stream.file)
        if not process.sees_errors and not is_result_ignored():
            _leave_indeterminate(process, buffer)
        return 0
    strings.write(process.memory, buffer, line)
    return buffer


def _leave_indeterminate(process: Process, buffer: Value) -> None:
    """The program cannot tell the end of input from an error that came after part of a line."""
    path, block = process.path, process.memory.block_of(buffer)
    what = "what is left in a buffer when the read of a line fails"
    if block and isinstance(block.size, int) and block.base == buffer:
        block.collapse(0, block.size).on_read = lambda: path.leave_out(what)
    else:
        path.leave_out(what)


@primitive("gets")
def _gets(process: Process, buffer: Value) -> Value:
    stream = streams.standard(process, 0)
    process.checkpoint()
    if not begin(process, stream):
        return 0
    line = stream.take_while(ANY_BYTE & ~(1 << 10), MAX_TEXT + 1)
    _tell_read(process, stream, line)
    is_last = stream.take() == EOF
    if not end(process, stream) or (is_last and line.length == 0):
        process.fall_short(stream.file)
        return 0
    strings.write(process.memory, buffer, line, Weakness.UNLIMITED_INPUT)
    return buffer


@primitive("getdelim")
def _getdelim(process: Process, held: Value, room: Value, last: Value, pointer: Value) -> Value:
    memory, stream = process.memory, streams.stream_of(process, pointer)
    buffer = memory.load(held, POINTER, 8)
    size = size_t(memory.load(room, 8, 8)) if buffer else 0
    process.checkpoint(buffer, size, reads_input=True)
    if stream.failed:
        return -1
    if not size:
        if process.fails("malloc"):
            return -1
        buffer, size = heap.reserve(process, _FIRST_LINE_BYTES).base, _FIRST_LINE_BYTES
        memory.store(held, POINTER, 8, buffer)
        memory.store(room, 8, 8, size)
    if not begin(process, stream):
        return -1
    line = _line(process, stream, MAX_TEXT + 1, process.path.each(last & 255))
    if end(process, stream) and line.length == 0:
        process.fall_short(stream.file)
    if line.length == 0:
        if not is_result_ignored():
            _leave_indeterminate(process, buffer)
        return -1
    if (needed := line.length + 1) > size:
        if process.sees_errors and process.fails("malloc"):
            _leave_indeterminate(process, buffer)
            return -1
        heap.free(process, buffer)
        size = _grown(process, size, needed)
        buffer = heap.reserve(process, size).base
        memory.store(held, POINTER, 8, buffer)
        memory.store(room, 8, 8, size)
    strings.write(memory, buffer, line)
    return line.length


def _grown(process: Process, size: Value, needed: Value) -> Value:
    """A buffer at least doubles, once for each piece in which its line arrives."""
    at_once = 2 * size if needed < 2 * size else needed
    spare = process.path.fresh("spare", 0, MAX_TEXT, 0, Origin.FOLLOWED)
    process.path.assume(spare < needed)
    process.path.doubt(spare, lambda: (spare == 0) & (needed <= BLOCK_BYTES))
    grown: Value = at_once + spare
    return grown


def _deliver(process: Process, stream: Stream, buffer: Value, data: String) -> Value:
    _tell_read(process, stream, data)
    process.has_heard_peer = stream.file.remote
    if data.fixed != b"":
        strings.write(process.memory, buffer, data, terminated=False)
    return data.length


@primitive("fread")
def _fread(process: Process, buffer: Value, size: Value, count: Value, pointer: Value) -> Value:
    stream, size = streams.stream_of(process, pointer), size_t(size)
    total = size * size_t(count)
    if not total:
        return 0
    process.checkpoint(buffer, total, reads_input=True)
    if not begin(process, stream):
        return 0
    if stream.at_end and terms.bounds(total)[1] >= _LEAST_BUFFER_BYTES:
        process.path.leave_out("what a large fread gets from a terminal after its end")
    length = _deliver(process, stream, buffer, stream.take_bytes(total))
    if stream.ran_out and end(process, stream):
        process.fall_short(stream.file)
    return terms.quotient(length, size)


@primitive("read")
def _read(process: Process, descriptor: Value, buffer: Value, count: Value) -> Value:
    stream, count = streams.described(process, descriptor, has_own_errors=True), size_t(count)
    if stream is None:
        return -1
    process.checkpoint(buffer, count, reads_input=True)
    file = stream.file
    if not stream.readable:
        if not stream.opened_by and not file.is_pipe:
            process.path.leave_out("the other direction of a standard stream")
        return process.refuse(errno.EBADF)
    process.machine.threads.pause()
    seeking.bypass_buffer(process, stream)
    if file.remote:
        process.hear_peer()
    if process.given and _has_to_wait(process, stream):
        process.path.note(lambda: "finds that nothing more has arrived yet", replayable=False)
        process.set_errno(errno.EAGAIN)
        return -1
    if file.is_pipe:
        if count and not _wait_for_writer(process, stream):
            return -1
    elif (error := _read_error(process, stream)) is not None:
        return error
    data = _available(process, stream, count) if count else String(())
    length = _deliver(process, stream, buffer, data)
    stream.ran_out = False
    if data.fixed == b"" and count:
        file.has_stopped = not file.has_messages
        process.fall_short(file)
    return length


def _has_to_wait(process: Process, stream: Stream) -> bool:
    """In a replay, a peer pauses once after all that it sends, and only then closes."""
    is_drained = stream.file.remote and not stream.position < stream.file.size
    return is_drained and not stream.offset.waits and not process.path.count(("pause", stream))


def _read_error(process: Process, stream: Stream) -> int | None:
    file = stream.file
    file.resume()
    if _is_folder(process, file, can_tell=True) or file.error is not None:
        assert file.error is not None
        is_folder = file.kinds is Kind.FOLDER
        words = "fails with EISDIR, as it is a folder" if is_folder else "fails again"
        process.path.note(lambda: words, replayable=is_folder and file.is_replayable)
        return process.refuse(file.error)
    if file.content and stream.position < file.size:
        seeking.look_again(process, file)
    if file.is_in_memory or file.has_stopped_for_good or not process.may_fail("read"):
        return None
    return _fail(process, stream)


def _available(process: Process, stream: Stream, count: Value) -> String:
    """What one `read` gets. From all but a regular file, that can be less than there will be."""
    file, path = stream.file, process.path
    if not stream.is_fresh or file.kinds is Kind.REGULAR:
        return stream.take_bytes(count)
    if file.has_messages:
        return (
            String(())
            if path.happens("empty message", path.reaches_read_limit())
            else _some(file, count)
        )
    if file.ends():
        if file.never_ends:
            raise PathEndedError
        return String(())
    if file.was_short:
        path.note(lambda: "is given what has arrived by then", replayable=False)
    data = _some(file, count)
    if file.never_ends:
        path.doubt(data.length, lambda: data.length == count)
    stream.caught_up()
    file.was_short = terms.concrete(data.length) < terms.concrete(count)
    return data


def _some(file: File, most: Value) -> String:
    return String((file.text(ANY_BYTE, 1, most, most if file.content else 2),))


def _wait_for_writer(process: Process, stream: Stream) -> bool:
    """False if it would have to, but may not."""
    file = stream.file
    if process.has_forked:
        process.path.leave_out("what another process writes to a pipe")
        file.is_pipe, file.open_ended, file.origin = False, True, Origin.GUESS
    elif stream.position < file.size or stream.pushed:
        seeking.look_again(process, file)
    elif not stream.offset.waits and streams.has_other_end(process, stream):
        return not process.refuse(errno.EAGAIN)
    else:

        def is_ready() -> bool:
            has_data = terms.concrete(stream.position) < terms.concrete(file.size)
            return has_data or not streams.has_other_end(process, stream)

        process.machine.threads.wait(is_ready)
        process.machine.threads.acquire(file)
    return True
