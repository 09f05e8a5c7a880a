"""What `stat` and its like tell of a file."""

import errno
import stat

from rave.c.libc.state.files import File, Kind
from rave.c.libc.state.names import Entry
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.libc.stdio import seeking, streams
from rave.c.libc.stdio.filesystem import attempt, entry_of
from rave.c.machine import terms
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import Value

_IS_BLOCK_DEVICE = -1


@primitive("__rave_map")
def _map(process: Process, block: Value, offset: Value, most: Value) -> None:
    """Copy from the file that was examined last."""
    file = process.examined
    if file.content and (left := file.size - offset) > 0:
        process.memory.put(block, file.content.part(offset, left if left < most else most))


def _is_link(process: Process, entry: Entry, usually: bool) -> bool:
    if entry.is_link is None:
        entry.is_link = process.path.happens("link", usually)
        if entry.is_link:
            process.path.note(lambda: "finds a symbolic link", replayable=False)
        else:
            entry.has_file = True
    return entry.is_link


@primitive("__rave_link")
def _link(process: Process, pointer: Value) -> int:
    """For `readlink`."""
    entry = entry_of(process, pointer)
    if not attempt(process, "readlink", entry, follows=False):
        return -1
    if entry.is_link:
        process.path.approximate("that a link leads to the same place each time")
    return 0 if _is_link(process, entry, usually=True) else process.refuse(errno.EINVAL)


@primitive("__rave_examine")
def _examine(process: Process, pointer: Value, follows: Value) -> Value:
    entry = entry_of(process, pointer)
    if not attempt(process, "stat", entry, follows=bool(follows)):
        return -1
    if not follows and _is_link(process, entry, usually=False):
        process.examined = File(process.path, "the link", Kind.DEVICE)
        process.examined.is_new = True  # so that all about it is guessed
        return stat.S_IFLNK
    return _type_of(process, entry.file)


@primitive("__rave_examine_open")
def _examine_open(process: Process, descriptor: Value) -> Value:
    stream = streams.described(process, descriptor)
    return _type_of(process, stream.file) if stream else -1


def _type_of(process: Process, file: File) -> Value:
    process.examined = file
    if file.is_special:
        process.path.approximate("what the kernel tells of its own files")
    if file.is_a(Kind.REGULAR):
        return stat.S_IFREG
    if file.is_a(Kind.FOLDER):
        return stat.S_IFDIR
    if file.is_a(Kind.FIFO):
        return stat.S_IFIFO
    if file.is_a(Kind.SOCKET, usually=False):
        return stat.S_IFSOCK
    return terms.choose(_fact(process, _IS_BLOCK_DEVICE, 0, 1, 0), stat.S_IFBLK, stat.S_IFCHR)


@primitive("__rave_size")
def _size(process: Process) -> Value:
    """Of the regular file that was examined last."""
    file = process.examined
    if file.is_special:
        return 0
    seeking.look_again(process, file)
    file.decide_size()
    return file.size


@primitive("__rave_fact")
def _fact(process: Process, key: Value, lo: Value, hi: Value, usual: Value) -> Value:
    """A number about the file that was examined last, which is the same each time."""
    path, file = process.path, process.examined
    key, lo, hi, usual = map(terms.concrete, (key, lo, hi, usual))
    if key not in file.facts:
        # What a file of the program's own is like follows from how it was made.
        origin = Origin.GUESS if file.is_new else Origin.INPUT
        fact = file.facts[key] = path.fresh("fact", lo, hi, usual, origin)
        path.note(lambda: f"comes up with {terms.concrete(fact)}", False, about=fact)
    return file.facts[key]


@primitive("__rave_set_fact")
def _set_fact(process: Process, key: Value, value: Value) -> None:
    process.examined.facts[terms.concrete(key)] = value


@primitive("__rave_is_new")
def _is_new(process: Process) -> int:
    return process.examined.is_new
