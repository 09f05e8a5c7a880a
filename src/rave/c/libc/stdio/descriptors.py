"""The calls that make, duplicate, examine and close a descriptor."""

import errno
import os
import select

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.state.descriptors import MOST_DESCRIPTORS, STANDARD
from rave.c.libc.state.files import BLOCK_BYTES, File, Kind
from rave.c.libc.state.process import Process, is_result_ignored
from rave.c.libc.state.registry import primitive
from rave.c.libc.state.stream import Stream
from rave.c.libc.stdio.streams import (
    IS_TERMINAL,
    REPLACED,
    add,
    described,
    has_other_end,
    is_on_disk,
    slot_of,
)
from rave.c.machine import terms
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import Value


@primitive("pipe")
def _pipe(process: Process, ends: Value) -> int:
    file = File(process.path, "the pipe", Kind.FIFO, is_kept=True)
    file.is_pipe = file.is_new = file.is_replayable = True
    process.memory.store(ends, 4, 4, add(process, Stream(file, readable=True)))
    process.memory.store(ends + 4, 4, 4, add(process, Stream(file, writable=True, appends=True)))
    return 0


@primitive("pipe2")
def _pipe2(process: Process, ends: Value, flags: Value) -> int:
    _pipe(process, ends)
    if flags & ~(os.O_CLOEXEC | os.O_NONBLOCK):
        process.path.approximate("a rare flag of pipe2")
    for at in (0, 4):
        _set_flags(process, process.memory.load(ends + at, 4, 4), flags)
    return 0


@primitive("__rave_set_flags")
def _set_flags(process: Process, descriptor: Value, flags: Value) -> None:
    """Reads from outside can fail with EAGAIN as it is, so only a pipe needs to know of that."""
    stream = described(process, descriptor)
    if stream and stream.file.content:
        stream.offset.waits = not flags & os.O_NONBLOCK
        stream.appends = stream.file.is_pipe or bool(flags & os.O_APPEND)


@primitive("__rave_is_open")
def _is_open(process: Process, descriptor: Value) -> int:
    """It also becomes the file that was examined last."""
    if stream := described(process, descriptor):
        process.examined = stream.file
    return stream is not None


@primitive("__rave_is_known")
def _is_known(process: Process, descriptor: Value) -> int:
    """Likewise, but it is no error if it is not."""
    slot = slot_of(process, descriptor)
    return (
        slot is not None and slot in process.descriptors.streams and _is_open(process, descriptor)
    )


@primitive("__rave_is_socket")
def _is_socket(process: Process, descriptor: Value) -> int:
    """The program takes it for one, so it is one if it can be, even if it was inherited."""
    stream = described(process, descriptor)
    if stream is None:
        return 0
    if not stream.file.is_a(Kind.SOCKET):
        return process.refuse(errno.ENOTSOCK) + 1
    stream.file.remote, process.examined = True, stream.file
    return 1


@primitive("__rave_readiness")
def _readiness(process: Process, descriptor: Value) -> int:
    stream = described(process, descriptor)
    assert stream
    file = stream.file
    if file.kinds is Kind.REGULAR:
        return select.POLLIN | select.POLLOUT | select.POLLRDNORM | select.POLLWRNORM
    if not file.is_pipe or process.has_forked:
        return -1
    if len(process.machine.threads.all) > 1 or terms.bounds(file.size)[1] > BLOCK_BYTES:
        process.path.approximate("when a pipe is ready that is shared or may be full")
        return -1
    has_partner = has_other_end(process, stream)
    if stream.writable:
        return select.POLLOUT | select.POLLWRNORM | select.POLLERR * (not has_partner)
    has_data = bool(stream.position < file.size)
    return (select.POLLIN | select.POLLRDNORM) * has_data | select.POLLHUP * (not has_partner)


@primitive("__rave_access")
def _access_mode(process: Process, descriptor: Value) -> int:
    stream = described(process, descriptor)
    if stream is None:
        return -1
    access = os.O_RDWR if stream.readable and stream.writable else int(stream.writable)
    appends = stream.appends and not stream.file.is_pipe
    return access | os.O_APPEND * appends | os.O_NONBLOCK * (not stream.offset.waits)


@primitive("isatty")
def _isatty(process: Process, descriptor: Value) -> int:
    stream = described(process, descriptor)
    if stream is None:
        return 0
    file = stream.file
    if IS_TERMINAL not in file.facts:
        may_be = file.kinds & Kind.DEVICE and (not file.is_special or file.origin is Origin.INPUT)
        is_terminal = bool(may_be) and not file.never_ends and process.path.happens("terminal")
        file.facts[IS_TERMINAL] = is_terminal
        if is_terminal:
            file.kinds = Kind.DEVICE
            process.path.note(lambda: "finds a terminal", replayable=False)
    if file.facts[IS_TERMINAL]:
        return 1
    if process.reads_errno:
        errors = terms.byte_set((errno.ENOTTY, errno.EBADF, errno.EINVAL, errno.EIO))
        error = process.path.one_of("error", errors, errno.ENOTTY)
        process.path.doubt(error, lambda: error == errno.ENOTTY)
        process.set_errno(error)
    return 0


@primitive("close")
def _close(process: Process, descriptor: Value) -> int:
    stream = described(process, descriptor, Weakness.DOUBLE_CLOSE)
    if stream is None:
        return -1
    slot = slot_of(process, descriptor)
    assert slot is not None
    if slot < STANDARD:
        process.path.leave_out(REPLACED)
    process.descriptors.close(slot)
    if not is_result_ignored() and process.may_fail("close", is_real=is_on_disk(stream.file)):
        process.fail("close")
        return -1
    return 0


@primitive("dup")
def _dup(process: Process, descriptor: Value) -> Value:
    stream = described(process, descriptor)
    return add(process, stream.duplicate()) if stream else -1


@primitive("dup2")
def _dup2(process: Process, descriptor: Value, target: Value) -> Value:
    stream = described(process, descriptor)
    if stream is None or target < 0:
        return process.refuse(errno.EBADF)
    slot = process.descriptors.slot(target)
    if slot is None:
        process.path.leave_out("other numbers for its descriptors")
        if target >= MOST_DESCRIPTORS:
            return process.refuse(errno.EBADF)
        slot = process.descriptors.adopt(target)
    if (replaced := process.descriptors.get(slot)) is not stream:
        if replaced and (replaced.has_read_ahead or (replaced.is_dirty and stream.file.content)):
            process.path.approximate(REPLACED)
        process.descriptors.put(slot, stream.duplicate())
    return target
