"""Writing to streams and descriptors."""

import errno
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.basic import sinks
from rave.c.libc.state.files import BLOCK_BYTES, EOF, Kind
from rave.c.libc.state.process import Process, is_result_ignored
from rave.c.libc.state.registry import UNUSED, primitive, size_t
from rave.c.libc.state.stream import Stream
from rave.c.libc.stdio import seeking, streams
from rave.c.machine import strings, terms
from rave.c.machine.sources import literal
from rave.c.machine.strings import String
from rave.c.machine.terms import Value

_INT_MAX = 2**31 - 1


def emit(process: Process, stream: Stream, string: String, is_checked: bool) -> bool:
    """Whether output to a `FILE` succeeds. Unless that `is_checked`, it is left open for now."""
    if not stream.writable or stream.refuses[1]:
        stream.failed = True
        process.refuse(errno.EBADF)
        return False
    if is_checked:
        is_real = streams.may_have_reached_file(stream, string.length) and string.fixed != b""
        if streams.fails_to_write(process, stream, is_real):
            stream.failed = True
            return False
    _store(process, stream, string, is_confirmed=is_checked and not stream.is_buffered)
    stream.is_dirty = stream.was_written = True
    if stream.file.content:
        stream.pending += string.length
    if stream.has_read_ahead and stream.file.content and not stream.at_end:
        process.path.leave_out("output that follows a read with no move between")
    stream.has_unchecked_output |= not is_checked
    return True


def _store(process: Process, stream: Stream, string: String, *, is_confirmed: bool) -> None:
    file = stream.file
    process.machine.threads.release(file)
    if file.content and not stream.is_dirty:
        file.decide_size()
        if not (is_confirmed or file.is_pipe or file.is_in_memory) and file.unconfirmed is None:
            file.unconfirmed = file.size
        for other in process.descriptors:
            if other.file is file and other is not stream and not file.is_pipe:
                if other.has_read_ahead or (other.is_dirty and other.is_buffered):
                    process.path.approximate("the order in which streams with buffers use a file")
    stream.write(string)
    if file.is_pipe and not stream.offset.waits and terms.bounds(file.size)[1] > BLOCK_BYTES:
        process.path.approximate("a pipe that may be full")


def _bytes_at(process: Process, pointer: Value, count: Value) -> String:
    """They need not be set, since they may be padding."""
    found = process.memory.locate(pointer, count, Weakness.READ) if count else None
    return String((found[0].part(found[1], count),) if found else ())


@primitive("write")
def _write(process: Process, descriptor: Value, buffer: Value, count: Value) -> Value:
    stream, count = streams.described(process, descriptor, has_own_errors=True), size_t(count)
    data = _bytes_at(process, buffer, count)
    if stream is None:
        return -1
    file = stream.file
    if not stream.writable:
        if stream.opened_by or file.is_pipe:
            return process.refuse(errno.EBADF)
        process.path.leave_out("the other direction of a standard stream")
    if file.remote:
        sinks.check_secret(process, data, Weakness.SECRET_SENT)
    if file.content and stream.is_dirty and stream.is_buffered:
        process.path.approximate("when the output in a stream's buffer reaches its file")
    seeking.bypass_buffer(process, stream)
    is_checked = not is_result_ignored() and not file.is_in_memory
    if is_checked:
        process.checkpoint_after_failure()
        if streams.fails_to_write(process, stream):
            return -1
        count = _written(process, stream, count)
    _store(process, stream, data.prefix(count), is_confirmed=is_checked)
    return count


def _written(process: Process, stream: Stream, count: Value) -> Value:
    """How many bytes a write takes. A message, or a little for a pipe, goes whole or not at all."""
    path, file = process.path, stream.file
    most = terms.bounds(count)[1]
    if most < 2 or file.has_messages or (file.kinds is Kind.FIFO and most <= BLOCK_BYTES):
        return count
    if not path.happens("short write"):
        return count
    path.guessed |= file.is_special
    taken: Value = path.fresh("written", 1, most - 1, max(1, terms.concrete(count) - 1))
    path.assume(taken < count)
    path.note(lambda: f"takes only {terms.concrete(taken)} bytes", replayable=False)
    path.record_failure()
    process.mark_failure()
    return taken


def _success(process: Process, usual: Value) -> Value:
    """The manual promises a number that is not negative, and glibc gives this one."""
    result: Value = process.path.fresh("success", 0, _INT_MAX, terms.concrete(usual))
    process.path.doubt(result, lambda: result == usual)
    return result


def _register(suffix: str, is_used: bool) -> None:
    def put(process: Process, stream: Stream, string: String) -> bool:
        return emit(process, stream, string, is_used and not is_result_ignored())

    @primitive("fwrite" + suffix)
    def _fwrite(process: Process, buffer: Value, size: Value, count: Value, to: Value) -> Value:
        stream, count = streams.stream_of(process, to), size_t(count)
        if not (total := size_t(size) * count):
            return 0
        if put(process, stream, _bytes_at(process, buffer, total)):
            return count
        most = terms.bounds(count)[1] - 1 if stream.writable and not stream.refuses[1] else 0
        whole: Value = process.path.fresh("written", 0, most, 0)
        process.path.assume(whole < count)
        return whole

    def put_string(process: Process, stream: Stream, pointer: Value, end: bytes) -> Any:
        is_exact = bool(stream.file.content) or (is_used and bool(end))
        string = strings.read(process.memory, pointer, exact=is_exact)
        string = String((*string.runs, literal(end)))
        if not put(process, stream, string):
            return EOF
        return _success(process, string.length if end else 1) if is_used else 1

    @primitive("fputs" + suffix)
    def _fputs(process: Process, text: Value, pointer: Value) -> Any:
        return put_string(process, streams.stream_of(process, pointer), text, b"")

    @primitive("puts" + suffix)
    def _puts(process: Process, text: Value) -> Any:
        return put_string(process, streams.standard(process, 1), text, b"\n")

    def put_byte(process: Process, stream: Stream, byte: Value) -> Value:
        data = bytes([byte & 255]) if isinstance(byte, int) else (byte,)
        return byte & 255 if put(process, stream, String((literal(data),))) else EOF

    @primitive("fputc" + suffix, "putc" + suffix)
    def _fputc(process: Process, byte: Value, pointer: Value) -> Value:
        return put_byte(process, streams.stream_of(process, pointer), byte)

    @primitive("putchar" + suffix)
    def _putchar(process: Process, byte: Value) -> Value:
        return put_byte(process, streams.standard(process, 1), byte)


_register("", is_used=True)
_register(UNUSED, is_used=False)
