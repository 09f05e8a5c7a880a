"""Opening, moving in and closing streams and descriptors."""

import errno
import os

from rave.c.libc.basic import heap, sinks
from rave.c.libc.state.files import File, Stream
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.machine import snapshot, strings, terms
from rave.c.machine.memory import Block, Storage
from rave.c.machine.path import SITES, Origin, PathEndedError
from rave.c.machine.sources import Text
from rave.c.machine.strings import String
from rave.c.machine.terms import Value
from rave.c.machine.values import POINTER
from rave.c.obligations.weaknesses import Weakness

_REMOVED = "a file that was removed"
_FILE_BYTES, _BUFFER_BYTES = 216, 8192
_MOST_DESCRIPTORS = 1024
_MODES = {
    b"r": os.O_RDONLY,
    b"w": os.O_WRONLY | os.O_CREAT | os.O_TRUNC,
    b"a": os.O_WRONLY | os.O_CREAT | os.O_APPEND,
}


def _handle(process: Process, stream: Stream) -> Block:
    block = process.memory.allocate(_FILE_BYTES, Storage.HANDLE)
    block.resource = stream
    return block


def standard_stream(process: Process, descriptor: int) -> int:
    stream = process.descriptors.get(descriptor) or Stream(File(process.path, "nothing"))
    stream.descriptor = descriptor
    return _handle(process, stream).base


def stream_of(process: Process, pointer: Value) -> Stream:
    """Using one that is closed is a flaw, and ends the run."""
    extent = process.memory.extent(pointer, Weakness.READ)
    if extent is None:
        raise PathEndedError
    block = extent[0]
    if block.storage is Storage.FOREIGN and block.resource is None:
        file = File(process.path, "a stream that is passed in", is_input=True)
        block.resource = Stream(file, readable=True, writable=True)
    if not isinstance(block.resource, Stream):
        process.path.fail(Weakness.WILD)
    return block.resource


def add_descriptor(process: Process, stream: Stream) -> int:
    free = (each for each in range(_MOST_DESCRIPTORS) if each not in process.descriptors)
    number = next(free, -1)
    if number >= 0:
        process.descriptors[number] = stream
        process.closed.pop(number, None)
    return number


@primitive("__rave_open")
def _open(process: Process, pointer: Value, flags: Value) -> int:
    path, name = process.path, process.string(pointer)
    process.checkpoint()
    sinks.check_path(process, name)
    flags = path.each(flags)
    key = _key(name)
    if key in process.checked_paths and flags & os.O_ACCMODE and not flags & os.O_EXCL:
        origin, is_for_safety = process.checked_paths[key]
        if is_for_safety or not flags & os.O_CREAT:
            path.flag(Weakness.CHECK_THEN_USE, origin=origin, certain=False)
    file = process.files.get(key)
    was_absent = file is None and not flags & os.O_CREAT
    if name.fixed == b"" or (file and flags & os.O_CREAT and flags & os.O_EXCL):
        process.refuse(errno.EEXIST if file else errno.ENOENT)
        return -1
    if file and file.name == _REMOVED and not flags & os.O_CREAT:
        process.set_errno(errno.ENOENT)
        return -1
    if process.fails("open", errno.ENOENT if was_absent else errno.EACCES, replayable=was_absent):
        return -1
    access = flags & os.O_ACCMODE
    if file is None or file.name == _REMOVED or flags & os.O_TRUNC:
        is_input = file is None and not flags & (os.O_TRUNC | os.O_EXCL)
        file = process.files[key] = File(path, "the file", is_input=is_input, seekable=True)
        process.inputs += [(name, file)] if is_input else []
    elif access != os.O_WRONLY:
        process.reread_files()
    appends = bool(flags & os.O_APPEND)
    stream = Stream(file, access != os.O_WRONLY, access != 0, appends, opened_by=path.stack())
    return add_descriptor(process, stream)


def _key(name: String) -> bytes:
    if name.fixed is not None:
        return name.fixed
    parts = [
        (run.source.key, terms.concrete(run.start))
        if isinstance(run.source, Text)
        else String((run,)).render()
        for run in name.runs
    ]
    return repr(parts).encode()


@primitive("__rave_vouch")
def _vouch(process: Process, pointer: Value, is_for_safety: Value) -> None:
    key = _key(process.string(pointer))
    process.checked_paths[key] = (process.path.site(), bool(is_for_safety))


@primitive("__rave_flags")
def _flags_of_mode(process: Process, pointer: Value) -> int:
    mode = process.fixed_string(pointer, "the mode of a file")
    if mode[:1] not in _MODES:
        return -1
    flags = _MODES[mode[:1]] | (os.O_EXCL if b"x" in mode else 0)
    return flags & ~os.O_ACCMODE | os.O_RDWR if b"+" in mode else flags


@primitive("__rave_move")
def _move(process: Process, old: Value, new: Value) -> int:
    """Rename a file, or remove it if `new` is null. Gives 1 if the file is known to exist."""
    name = process.string(old)
    sinks.check_path(process, name)
    file = process.files.get(name.fixed or b"")
    if file and file.name == _REMOVED:
        return -1
    if name.fixed:
        process.files[name.fixed] = File(process.path, _REMOVED)
    if new and (target := process.string(new).fixed):
        process.files.pop(target, None)
        process.files |= {target: file} if file else {}
    return int(file is not None)


@primitive("__rave_size")
def _size(process: Process, pointer: Value, descriptor: Value) -> Value:
    """Of a file that the program has opened: -1 if it has not, and -2 if it was removed."""
    if pointer:
        name = process.string(pointer)
        sinks.check_path(process, name)
        file = process.files.get(name.fixed or b"")
    else:
        stream = described(process, descriptor)
        file = stream.file if stream else File(process.path, _REMOVED)
    if file is None or not file.seekable:
        return -2 if file and file.name == _REMOVED else -1
    process.reread_files()
    file.decide_size()
    return file.size


@primitive("__rave_channel")
def _channel(process: Process, kind: Value) -> int:
    """A descriptor for a peer on the network (0), a program's output (1) or a new file (2)."""
    name = ("what the peer sends", "the program's output", "the file")[terms.concrete(kind)]
    file = File(process.path, name, is_input=kind != 2, seekable=kind == 2, remote=kind == 0)  # type: ignore[arg-type]
    if kind == 1:
        file.origin = Origin.GUESS
    stream = Stream(file, readable=True, writable=True, opened_by=process.path.stack())
    return add_descriptor(process, stream)


@primitive("pipe", "pipe2")
def _pipe(process: Process, ends: Value) -> int:
    if process.fails("pipe", errno.EMFILE):
        return -1
    file = File(process.path, "the pipe", seekable=True)
    file.is_pipe = True
    process.memory.store(ends, 4, 4, add_descriptor(process, Stream(file, readable=True)))
    writer = Stream(file, writable=True, appends=True)
    process.memory.store(ends + 4, 4, 4, add_descriptor(process, writer))
    return 0


def described(
    process: Process, descriptor: Value, misuse: Weakness = Weakness.USE_AFTER_CLOSE
) -> Stream | None:
    if isinstance(descriptor, terms.Term) and descriptor.high > _MOST_DESCRIPTORS:
        process.path.leave_out("what a descriptor that is not known stands for")
        file = File(process.path, "a descriptor that is passed in", is_input=True, remote=True)
        return Stream(file, readable=True, writable=True)
    number = process.path.each(descriptor)
    stream = process.descriptors.get(number)
    if stream is None:
        process.set_errno(errno.EBADF)
        if number in process.closed and _is_result_ignored():
            process.path.flag(misuse, origin=process.closed[number])
    return stream


def _is_result_ignored() -> bool:
    """A program that looks at the result may be asking whether a descriptor is open."""
    for code, frame in snapshot.frames():
        if SITES in frame.f_globals:
            return not code.function.users.get(code.lines[frame.f_lineno].site.name)
    return False


@primitive("__rave_is_socket")
def _is_socket(process: Process, descriptor: Value) -> None:
    """The program receives from it, so it is one, even if it was inherited."""
    if stream := described(process, descriptor):
        stream.file.remote = True


@primitive("__rave_is_open")
def _is_open(process: Process, descriptor: Value) -> int:
    return described(process, descriptor) is not None


@primitive("close")
def _close(process: Process, descriptor: Value) -> int:
    if described(process, descriptor, Weakness.DOUBLE_CLOSE) is None:
        return -1
    _forget(process, terms.concrete(descriptor))
    return 0


def _forget(process: Process, number: int) -> None:
    stream = process.descriptors.pop(number, None)
    if stream and stream.opened_by:
        process.closed[number] = process.path.site()


@primitive("__rave_duplicate")
def _duplicate(process: Process, descriptor: Value, target: Value) -> int:
    stream = described(process, descriptor)
    if stream is None or target < 0:
        return add_descriptor(process, stream) if stream else -1
    process.descriptors[process.path.each(target)] = stream
    return process.path.each(target)


@primitive("__rave_stream")
def _stream(process: Process, descriptor: Value) -> int:
    stream = described(process, descriptor)
    if stream is None:
        return 0
    stream.descriptor = terms.concrete(descriptor)
    block = _handle(process, stream)
    block.made_at = process.path.site()
    return block.base


@primitive("__rave_reopen")
def _reopen(process: Process, pointer: Value, descriptor: Value) -> None:
    number = stream_of(process, pointer).descriptor
    block = process.memory.block_of(pointer)
    assert block
    block.resource = process.descriptors[number] = process.descriptors.pop(
        terms.concrete(descriptor)
    )
    block.resource.descriptor = number


@primitive("open_memstream")
def _open_memstream(process: Process, buffer: Value, length: Value) -> int:
    if process.fails("open", errno.ENOMEM):
        return 0
    stream = Stream(File(process.path, "the text", seekable=True), writable=True)
    stream.mirror = (buffer, length, heap.reserve(process, _BUFFER_BYTES).base)
    return _stream(process, add_descriptor(process, stream))


def update_mirror(process: Process, stream: Stream, moves: bool = False) -> None:
    """Put what was written where the program that called `open_memstream` can see it."""
    if not (stream.mirror and stream.file.content):
        return
    process.reread_files()
    memory, size = process.memory, stream.file.size
    held, length, buffer = stream.mirror
    if moves or size >= _BUFFER_BYTES:
        heap.free(process, buffer)
        buffer = heap.reserve(process, size + 1).base
        stream.mirror = (held, length, buffer)
    strings.write(memory, buffer, String((stream.file.content.part(0, size),)))
    memory.store(held, POINTER, 8, buffer)
    memory.store(length, 8, 8, stream.position)


@primitive("fileno")
def _fileno(process: Process, pointer: Value) -> int:
    return stream_of(process, pointer).descriptor


@primitive("fclose")
def _fclose(process: Process, pointer: Value) -> int:
    block = process.memory.block_of(pointer)
    if block and not block.alive and block.storage is Storage.HANDLE:
        process.path.fail(Weakness.DOUBLE_FREE, origin=block.ended_at)
    update_mirror(process, stream_of(process, pointer), moves=True)
    _forget(process, stream_of(process, pointer).descriptor)
    assert block
    block.end(process.path.site())
    return 0


@primitive("feof")
def _feof(process: Process, pointer: Value) -> int:
    return stream_of(process, pointer).at_end


@primitive("ferror")
def _ferror(process: Process, pointer: Value) -> int:
    return stream_of(process, pointer).failed


@primitive("clearerr")
def _clearerr(process: Process, pointer: Value) -> None:
    stream = stream_of(process, pointer)
    stream.at_end = stream.failed = False


@primitive("lseek")
def _lseek(process: Process, descriptor: Value, offset: Value, whence: Value) -> Value:
    stream = described(process, descriptor)
    return _seek(process, stream, offset, whence) if stream else -1


@primitive("__rave_seek")
def _seek_stream(process: Process, pointer: Value, offset: Value, whence: Value) -> Value:
    return _seek(process, stream_of(process, pointer), offset, whence)


def _seek(process: Process, stream: Stream, offset: Value, whence: Value) -> Value:
    file = stream.file
    if not file.seekable or file.is_pipe:
        process.set_errno(errno.ESPIPE)
        return -1
    process.reread_files()
    if whence == os.SEEK_END:
        file.decide_size()
        offset += file.size
    elif whence == os.SEEK_CUR:
        offset += stream.position - len(stream.pushed)
    if offset < 0 or not 0 <= whence <= os.SEEK_END:
        process.set_errno(errno.EINVAL)
        return -1
    if offset > file.size:
        file.decide_size()
    stream.position = offset
    stream.pushed.clear()
    return offset


@primitive("ftell", "ftello")
def _ftell(process: Process, pointer: Value) -> Value:
    stream = stream_of(process, pointer)
    if not stream.file.seekable or stream.file.is_pipe:
        return -1
    process.reread_files()
    return stream.position - len(stream.pushed)
