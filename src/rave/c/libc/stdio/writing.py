"""Writing to streams and descriptors."""

import errno
from typing import Any

from rave.c.libc.basic import sinks
from rave.c.libc.state.files import EOF, Stream
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import UNUSED, primitive, size_t
from rave.c.libc.stdio.streams import described, stream_of, update_mirror
from rave.c.machine import strings
from rave.c.machine.sources import literal
from rave.c.machine.strings import String
from rave.c.machine.terms import Value
from rave.c.obligations.weaknesses import Weakness


def emit(process: Process, stream: Stream | None, string: String) -> bool:
    if stream is None or not stream.writable:
        if stream:
            stream.failed = True
        return False
    process.machine.threads.release(stream.file)
    stream.write(string)
    return True


def _bytes_at(process: Process, pointer: Value, count: Value) -> String:
    """They need not be set, since they may be padding."""
    found = process.memory.locate(pointer, count, Weakness.READ) if count else None
    return String((found[0].part(found[1], count),) if found else ())


@primitive("write" + UNUSED)
def _write_unchecked(process: Process, descriptor: Value, buffer: Value, count: Value) -> bool:
    stream, data = described(process, descriptor), _bytes_at(process, buffer, size_t(count))
    if stream and stream.file.remote:
        sinks.check_secret(process, data, Weakness.SECRET_SENT)
    return emit(process, stream, data)


@primitive("write")
def _write(process: Process, descriptor: Value, buffer: Value, count: Value) -> Value:
    stream = described(process, descriptor)
    if not _write_unchecked(process, descriptor, buffer, count):
        return -1
    return -1 if stream and stream.file.remote and process.fails("send", errno.EPIPE) else count


@primitive("fwrite")
def _fwrite(process: Process, buffer: Value, size: Value, count: Value, pointer: Value) -> Value:
    stream, total = stream_of(process, pointer), size_t(size) * size_t(count)
    return count if emit(process, stream, _bytes_at(process, buffer, total)) and size else 0


def _put_string(process: Process, stream: Stream | None, pointer: Value, end: bytes) -> Any:
    is_kept = bool(stream and stream.file.content)
    string = strings.read(process.memory, pointer, exact=is_kept)
    return 1 if emit(process, stream, String((*string.runs, literal(end)))) else EOF


@primitive("fputs")
def _fputs(process: Process, text: Value, pointer: Value) -> Any:
    return _put_string(process, stream_of(process, pointer), text, b"")


@primitive("puts")
def _puts(process: Process, text: Value) -> Any:
    return _put_string(process, process.descriptors.get(1), text, b"\n")


def _put_byte(process: Process, stream: Stream | None, byte: Value) -> Value:
    data = bytes([byte & 255]) if isinstance(byte, int) else (byte,)
    return byte & 255 if emit(process, stream, String((literal(data),))) else EOF


@primitive("fputc", "putc")
def _fputc(process: Process, byte: Value, pointer: Value) -> Value:
    return _put_byte(process, stream_of(process, pointer), byte)


@primitive("putchar")
def _putchar(process: Process, byte: Value) -> Value:
    return _put_byte(process, process.descriptors.get(1), byte)


@primitive("fflush")
def _fflush(process: Process, pointer: Value) -> int:
    for stream in [stream_of(process, pointer)] if pointer else process.descriptors.values():
        update_mirror(process, stream)
    return 0
