"""Reading from streams and descriptors."""

import errno

from rave.c.libc.basic import heap
from rave.c.libc.state.files import EOF, Stream
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive, size_t
from rave.c.libc.stdio.streams import described, stream_of
from rave.c.machine import strings, terms
from rave.c.machine.path import Origin
from rave.c.machine.sources import MAX_TEXT, literal
from rave.c.machine.strings import String
from rave.c.machine.terms import ANY_BYTE, Value
from rave.c.machine.values import POINTER
from rave.c.obligations.weaknesses import Weakness

_FIRST_LINE_BYTES = 120


def readable(process: Process, pointer: Value) -> Stream | None:
    stream = stream_of(process, pointer)
    stream.failed = stream.failed or not stream.readable
    return stream if stream.readable else None


def tell_read(process: Process, stream: Stream, string: String) -> None:
    def words() -> str:
        text = string.render()
        return f"reads {quoted(text)}" if text else f"meets the end of {stream.file.name}"

    process.path.note(words, stream.file is process.stdin or stream.file.seekable)


def quoted(text: bytes) -> str:
    shown = repr(b"'" + text[:40] + b'"')[4:-2].replace("\\'", "'").replace('"', '\\"')
    return f'"{shown}"' + (f"... ({len(text)} bytes)" if len(text) > 40 else "")


@primitive("fgetc", "getc")
def _fgetc(process: Process, pointer: Value) -> Value:
    stream = readable(process, pointer)
    return _get_byte(process, stream) if stream else EOF


@primitive("getchar")
def _getchar(process: Process) -> Value:
    stream = process.descriptors.get(0)
    return _get_byte(process, stream) if stream else EOF


def _get_byte(process: Process, stream: Stream) -> Value:
    process.checkpoint(reads_input=True)
    byte = stream.take()
    replayable = stream.file is process.stdin or stream.file.seekable
    process.path.note(lambda: _returned(terms.concrete(byte)), replayable)
    return byte


def _returned(byte: int) -> str:
    return "returns EOF" if byte == EOF else f"returns {byte}, {quoted(bytes([byte]))}"


@primitive("ungetc")
def _ungetc(process: Process, byte: Value, pointer: Value) -> Value:
    stream = stream_of(process, pointer)
    if byte == EOF:
        return EOF
    stream.pushed.append(byte & 255)
    stream.at_end = False
    return byte & 255


def _line(process: Process, stream: Stream, most: Value, delimiter: int = 10) -> String:
    """Up to and with the delimiter."""
    line = stream.take_while(ANY_BYTE & ~(1 << delimiter), most)
    if line.length < most and stream.take() != EOF:
        line = String((*line.runs, literal(bytes([delimiter]))))
    tell_read(process, stream, line)
    return line


@primitive("fgets")
def _fgets(process: Process, buffer: Value, size: Value, pointer: Value) -> Value:
    stream = readable(process, pointer)
    if stream is None or size <= 0:
        return 0
    process.checkpoint(buffer, size, reads_input=True)
    line = _line(process, stream, size - 1)
    if size > 1 and line.length == 0:
        process.memory.null_from = process.path.site()
        process.path.failed_reads.append(process.path.site())
        return 0
    strings.write(process.memory, buffer, line)
    return buffer


@primitive("gets")
def _gets(process: Process, buffer: Value) -> Value:
    stream = process.descriptors[0]
    process.checkpoint()
    line = stream.take_while(ANY_BYTE & ~(1 << 10), MAX_TEXT + 1)
    tell_read(process, stream, line)
    if stream.take() == EOF and line.length == 0:
        return 0
    strings.write(process.memory, buffer, line, Weakness.UNLIMITED_INPUT)
    return buffer


@primitive("getdelim")
def _getdelim(process: Process, held: Value, room: Value, end: Value, pointer: Value) -> Value:
    memory, stream = process.memory, readable(process, pointer)
    buffer = memory.load(held, POINTER, 8)
    size = size_t(memory.load(room, 8, 8)) if buffer else 0
    process.checkpoint(buffer, size, reads_input=True)
    line = _line(process, stream, MAX_TEXT + 1, process.path.each(end & 255)) if stream else None
    needed = line.length + 1 if line else 1
    if not buffer or needed > size:
        if buffer and size:
            heap.free(process, buffer)
        size = size or _FIRST_LINE_BYTES
        if needed > size:
            size = 2 * size if needed < 2 * size else needed
        buffer = heap.reserve(process, size).base
        memory.store(held, POINTER, 8, buffer)
        memory.store(room, 8, 8, size)
    if line is None or line.length == 0:
        return -1
    strings.write(memory, buffer, line)
    return line.length


def _deliver(process: Process, stream: Stream, buffer: Value, data: String) -> Value:
    tell_read(process, stream, data)
    process.has_heard_peer = stream.file.remote
    if data.fixed != b"":
        strings.write(process.memory, buffer, data, terminated=False)
    return data.length


@primitive("fread")
def _fread(process: Process, buffer: Value, size: Value, count: Value, pointer: Value) -> Value:
    stream, size = readable(process, pointer), size_t(size)
    total = size * size_t(count)
    if stream is None or not total:
        return 0
    process.checkpoint(buffer, total)
    return terms.quotient(_deliver(process, stream, buffer, stream.take_bytes(total)), size)


@primitive("read")
def _read(process: Process, descriptor: Value, buffer: Value, count: Value) -> Value:
    stream, count = described(process, descriptor), size_t(count)
    if stream is None or not stream.readable:
        return -1
    process.checkpoint(buffer, count)
    process.machine.threads.pause()
    file = stream.file
    if file.is_pipe:
        _wait_for_writer(process, stream)
    if file.seekable or not count:
        return _deliver(process, stream, buffer, stream.take_bytes(count))
    if file.remote and process.fails("receive", errno.ECONNRESET):
        return -1
    if not stream.is_fresh or file.ends():
        return _deliver(process, stream, buffer, stream.take_bytes(count))
    if file is process.stdin and file.pieces:
        process.path.note(lambda: "is given what was typed by then", replayable=count == 1)  # type: ignore[arg-type]
    return _deliver(process, stream, buffer, String((file.text(ANY_BYTE, 1, count, 2),)))


def _wait_for_writer(process: Process, stream: Stream) -> None:
    file = stream.file
    if stream.position < file.size:
        return
    if process.has_forked:
        process.path.leave_out("what another process writes to a pipe")
        file.open_ended, file.origin = True, Origin.GUESS
        return

    def is_ready() -> bool:
        writers = (each for each in process.descriptors.values() if each.writable)
        has_data = terms.concrete(stream.position) < terms.concrete(file.size)
        return has_data or not any(each.file is file for each in writers)

    process.machine.threads.wait(is_ready)
    process.machine.threads.acquire(file)
