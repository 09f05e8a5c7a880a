"""The calls that take the name of a file."""

import errno
import os
from collections.abc import Iterator

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.basic import sinks
from rave.c.libc.state.files import ANY_KIND, File, Kind
from rave.c.libc.state.given import Given
from rave.c.libc.state.names import Entry
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.libc.state.stream import Stream
from rave.c.libc.stdio import seeking, streams
from rave.c.machine import terms
from rave.c.machine.sources import MAX_TEXT, Run, Text
from rave.c.machine.strings import String
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import ANY_BYTE, Value

_PATH_MAX, _NAME_MAX = 4096, 255
_NO_FOLDER = ANY_KIND & ~Kind.FOLDER
_CAN_BE_OPENED = ANY_KIND & ~Kind.SOCKET
_UNDERSTOOD = (
    os.O_ACCMODE
    | os.O_CREAT
    | os.O_EXCL
    | os.O_TRUNC
    | os.O_APPEND
    | os.O_CLOEXEC
    | os.O_NOCTTY
    | os.O_NONBLOCK
    | os.O_NOFOLLOW
    | os.O_DIRECTORY
    | os.O_SYNC
)
_RANDOM_DEVICES = (b"/dev/random", b"/dev/urandom")


def entry_of(process: Process, pointer: Value) -> Entry:
    name = process.string(pointer)
    sinks.check_path(process, name)
    if process.names.are_shared and process.names.key(name) in process.names.entries:
        process.path.approximate("what the program's other processes do to its files")
    entry = process.names.entry(name)
    if name.render().endswith((b"/", b"/.")) and name.fixed is not None:
        if entry.file.kinds & Kind.FOLDER and entry.has_file is not False:
            entry.file.kinds = Kind.FOLDER
        process.path.leave_out("what a slash at the end of a name does")
        process.path.guessed |= (
            entry.file.kinds is not Kind.FOLDER or len(process.names.entries) > 1
        )
    return entry


def _obstacle(process: Process, entry: Entry, follows: bool, kinds: Kind, creates: bool) -> int:
    """The error that follows from what the program knows of a name, or 0."""
    parent = process.names.parent(entry)
    if entry.spelling.fixed == b"":
        return errno.ENOENT
    if parent and (obstacle := _obstacle(process, parent, True, Kind.FOLDER, creates=False)):
        return obstacle
    if not follows and entry.has_file is False and entry.is_taken is None:
        entry.is_taken = entry.is_link = process.path.happens("a link that leads nowhere")
        if entry.is_link:
            process.path.note(lambda: "finds a link that leads nowhere", replayable=False)
    if (entry.has_file if follows else entry.is_taken) is False:
        return 0 if creates else errno.ENOENT
    if not entry.file.kinds & kinds and (follows or not entry.is_link):
        return errno.ENOTDIR if kinds is Kind.FOLDER else errno.EISDIR
    return 0


def _fail(
    process: Process,
    function: str,
    entry: Entry,
    obstacle: int,
    *,
    follows: bool,
    is_exclusive: bool,
    only_reads: bool,
) -> int:
    """With any error that does not contradict what the program knows of the name."""
    is_there = entry.has_file if follows else entry.is_taken
    impossible = [errno.ENOENT] * bool(is_there)
    impossible += [errno.EEXIST] * (is_there is False or not is_exclusive)
    unreal = [errno.ELOOP] * bool(is_there)
    if is_there is False or not entry.file.kinds & Kind.FOLDER:
        unreal += (errno.EISDIR, errno.ENOTEMPTY)
    if function == "remove" or only_reads:
        unreal += [errno.EISDIR]
    if only_reads:
        unreal += (errno.EROFS, errno.ETXTBSY, errno.ENOSPC, errno.EDQUOT)
    if entry.spelling.fixed is not None and len(entry.spelling.fixed) <= _NAME_MAX:
        unreal += [errno.ENAMETOOLONG]
    if is_there and entry.file.kinds is Kind.FOLDER:
        unreal += [errno.ENOTDIR]
    creates = function in ("creat", "mkdir")
    arranged = [errno.EEXIST] + [errno.ENOENT] * (not creates) if is_there is None else []
    error = process.fail(
        function,
        impossible=[each for each in impossible if each != obstacle],
        unreal=[each for each in unreal if each != obstacle],
        arranged=[obstacle] if obstacle else arranged,
    )
    entry.error = None if obstacle else error
    return -1


def attempt(
    process: Process,
    function: str,
    entry: Entry,
    kinds: Kind = ANY_KIND,
    *,
    follows: bool = True,
    creates: bool = False,
    is_exclusive: bool = False,
    obstacle: int = 0,
) -> bool:
    """Whether a call succeeds that needs a file of one of these kinds, or `creates` one."""
    if process.given and entry.has_file is None and entry.is_taken is None:
        _take_from_case(process.given, function, entry, kinds)
    obstacle = _obstacle(process, entry, follows, kinds, creates) or obstacle
    if is_exclusive and entry.is_taken:
        obstacle = errno.EEXIST
    if obstacle or process.may_fail(function):
        only_reads = function == "open" and bool(kinds & Kind.FOLDER)
        _fail(
            process,
            function,
            entry,
            obstacle,
            follows=follows,
            is_exclusive=is_exclusive,
            only_reads=only_reads,
        )
        return False
    length = entry.spelling.length
    process.path.assume(length > 0)
    process.path.assume(length < _PATH_MAX)
    _find_folders(process, entry)
    if is_exclusive:
        entry.is_taken = False
    if not is_exclusive and not (creates and entry.has_file is False):
        entry.find()
        entry.has_file = entry.has_file or follows or None
        entry.file.kinds = entry.file.kinds & kinds or entry.file.kinds
    return True


def _take_from_case(given: Given, function: str, entry: Entry, kinds: Kind) -> None:
    """A name that is new to a replay stands for the next stream, if the program may read it."""
    if kinds is Kind.FOLDER or function == "realpath":
        return
    is_read = function not in ("creat", "mkdir", "remove", "unlink")
    content = given.next_stream() if is_read else None
    if content and content.length and 0 < entry.spelling.length < _PATH_MAX:
        entry.file.fill(content)
    else:
        entry.remove()


def _folders(process: Process, entry: Entry) -> Iterator[Entry]:
    """Those that it is in, as far as the program knows them."""
    while parent := process.names.parent(entry):
        yield (entry := parent)


def _find_folders(process: Process, entry: Entry) -> None:
    for folder in _folders(process, entry):
        folder.find()
        folder.has_file, folder.file.kinds = True, Kind.FOLDER


def _new_file(process: Process, kind: Kind) -> File:
    file = File(process.path, "the file", kind, is_kept=True)
    file.is_replayable = file.is_new = True
    return file


@primitive("__rave_open")
def _open(process: Process, pointer: Value, flags: Value) -> Value:
    path = process.path
    process.checkpoint()
    entry, flags = entry_of(process, pointer), path.each(flags)
    access, creates = flags & os.O_ACCMODE, bool(flags & os.O_CREAT)
    is_exclusive = creates and bool(flags & os.O_EXCL)
    if entry.key in process.checked_paths and access and not flags & os.O_EXCL:
        origin, is_for_safety = process.checked_paths[entry.key]
        if is_for_safety or not creates:
            path.flag(Weakness.CHECK_THEN_USE, origin=origin, certain=False)
    _note_use(process, entry, flags)
    if flags & ~_UNDERSTOOD or access == os.O_ACCMODE:
        path.approximate("a rare flag of open")
    kinds = _CAN_BE_OPENED & (_NO_FOLDER if access or creates else ANY_KIND)
    if not attempt(
        process,
        "creat" if creates else "open",
        entry,
        Kind.FOLDER if flags & os.O_DIRECTORY else kinds,
        follows=not is_exclusive,
        creates=creates,
        is_exclusive=is_exclusive,
        obstacle=errno.ELOOP if flags & os.O_NOFOLLOW and entry.is_link else 0,
    ):
        return -1
    if is_exclusive or entry.has_file is False:
        entry.make(_new_file(process, Kind.REGULAR))
    if flags & os.O_NOFOLLOW:
        entry.is_link = False
    file = _special(process, entry) if entry.file.is_special else entry.file
    if flags & os.O_TRUNC and file.content:
        file.truncate()
    elif access != os.O_WRONLY and (file.pieces or not file.open_ended) and file.content:
        file.kinds = file.kinds & Kind.REGULAR or file.kinds  # what a FIFO gave is gone
        seeking.look_again(process, file)
        file.resume()
    if file.kinds is Kind.FIFO and file.is_new:
        path.approximate("what comes through a FIFO that the program has made")
        file.open_ended, file.is_size_known = True, False
    access_modes = (access != os.O_WRONLY, access != 0, bool(flags & os.O_APPEND))
    stream = Stream(file, *access_modes, opened_by=path.stack())
    stream.offset.waits = not flags & os.O_NONBLOCK
    return streams.add(process, stream)


def _note_use(process: Process, entry: Entry, flags: int) -> None:
    """`safe` covers a file that is read once, or that is only ever written."""
    only_writes = flags & (os.O_ACCMODE | os.O_CREAT | os.O_EXCL) == os.O_WRONLY | os.O_CREAT
    is_again = entry.was_opened and not (only_writes and entry.was_only_written)
    if is_again or flags & os.O_ACCMODE == os.O_RDWR:
        process.path.leave_out("the rarer ways in which a file can differ from its last use")
    if process.names.children(entry) or any(each.was_opened for each in _folders(process, entry)):
        process.path.leave_out("a folder that is opened beside a file in it")
    entry.was_opened, entry.was_only_written = True, entry.was_only_written and only_writes


def _special(process: Process, entry: Entry) -> File:
    """Under /dev, /proc or /sys. It keeps nothing, and the kernel makes up what it gives."""
    entry.first_file = None
    is_random, is_null = entry.key in _RANDOM_DEVICES, entry.key == b"/dev/null"
    kinds = Kind.DEVICE if is_random or is_null else entry.file.kinds
    file = File(process.path, entry.key.decode("latin-1"), kinds, is_input=not is_null)
    file.is_special, file.never_ends = True, is_random
    if not is_random and entry.key not in (b"/dev/tty", b"/dev/stdin"):
        file.origin = Origin.GUESS
        if not is_null:
            process.path.approximate("what the kernel's own files give and take")
    return file


@primitive("__rave_vouch")
def _vouch(process: Process, pointer: Value, is_for_safety: Value) -> None:
    key = process.names.key(process.string(pointer))
    process.checked_paths[key] = (process.path.site(), bool(is_for_safety))


@primitive("__rave_reach")
def _reach(process: Process, function: Value, pointer: Value, needs_folder: Value) -> int:
    entry = entry_of(process, pointer)
    kinds = Kind.FOLDER if needs_folder else ANY_KIND
    if not attempt(process, process.word(function), entry, kinds):
        return -1
    if needs_folder and any(each.is_new for each in process.names.entries.values()):
        process.path.approximate("whether a folder lists the files that the program has made")
    process.examined = entry.file
    return 0


@primitive("__rave_resolve")
def _resolve(process: Process, pointer: Value) -> int:
    """For `realpath`, which is how a program guards against a path that leaves its folder."""
    return -(not attempt(process, "realpath", process.names.entry(process.string(pointer))))


@primitive("__rave_current_folder")
def _current_folder(process: Process) -> int:
    """Without its first slash."""
    path, names = process.path, process.names
    if names.folder:
        path.approximate("the name of a folder that the program has moved to")
    if not names.where:
        length = path.fresh("length", 0, MAX_TEXT, 3)
        string = String((Run(Text(path, length, ANY_BYTE & ~1), 0, length),))
        path.note(lambda: f"finds a folder of {terms.concrete(length) + 1} bytes", False)
        text = string.runs[0].source
        assert isinstance(text, Text)
        text.recognise(ANY_BYTE, lambda: b"a" * terms.concrete(length))
        names.where = process.keep(string)
    return names.where


@primitive("__rave_shares_files")
def _shares_files(process: Process) -> None:
    process.names.are_shared = True


@primitive("chdir")
def _chdir(process: Process, pointer: Value) -> int:
    entry = entry_of(process, pointer)
    if not attempt(process, "chdir", entry, Kind.FOLDER):
        return -1
    if entry.spelling.fixed is None:
        process.path.approximate("the files in a folder that input names")
    process.names.folder = entry.key
    return 0


@primitive("__rave_make")
def _make(process: Process, pointer: Value, is_folder: Value) -> int:
    entry = entry_of(process, pointer)
    if not attempt(process, "mkdir", entry, follows=False, creates=True, is_exclusive=True):
        return -1
    entry.make(_new_file(process, Kind.FOLDER if is_folder else Kind.FIFO))
    for child in process.names.children(entry):
        child.remove()
    return 0


@primitive("__rave_make_unique")
def _make_unique(process: Process, pointer: Value) -> Value:
    """For `mkstemp`, which has found a name that is free."""
    entry = entry_of(process, pointer)
    if obstacle := _obstacle(process, entry, False, ANY_KIND, creates=True):
        return process.refuse(obstacle)
    _find_folders(process, entry)
    entry.is_taken = False
    entry.make(_new_file(process, Kind.REGULAR))
    return streams.add(process, Stream(entry.file, True, True, opened_by=process.path.stack()))


def _remove(process: Process, function: str, pointer: Value, kinds: Kind) -> int:
    entry = entry_of(process, pointer)
    if entry.spelling.fixed and os.path.basename(entry.key) in (b"", b".", b".."):
        return process.refuse(errno.EINVAL)
    is_full = any(child.is_taken for child in process.names.children(entry))
    obstacle = errno.ENOTEMPTY if is_full else 0
    if not attempt(process, function, entry, kinds, follows=False, obstacle=obstacle):
        return -1
    entry.remove()
    return 0


@primitive("unlink")
def _unlink(process: Process, pointer: Value) -> int:
    return _remove(process, "unlink", pointer, _NO_FOLDER)


@primitive("rmdir")
def _rmdir(process: Process, pointer: Value) -> int:
    return _remove(process, "rmdir", pointer, Kind.FOLDER)


@primitive("remove")
def _remove_any(process: Process, pointer: Value) -> int:
    return _remove(process, "remove", pointer, ANY_KIND)


@primitive("rename")
def _rename(process: Process, old: Value, new: Value) -> int:
    source, target = entry_of(process, old), entry_of(process, new)
    obstacle = _obstacle(process, source, False, ANY_KIND, creates=False)
    obstacle = obstacle or _obstacle(process, target, False, source.file.kinds, creates=True)
    if obstacle or process.may_fail("rename"):
        # The error can be about either name, so it tells nothing certain of one.
        is_untried = source.is_taken is None and not obstacle
        is_sure = source.is_taken and not os.path.dirname(target.key)
        process.fail(
            "rename",
            impossible=[errno.ENOENT] * bool(is_sure and target.spelling.fixed),
            arranged=[obstacle] if obstacle else [errno.ENOENT] * is_untried,
        )
        return -1
    source.find()
    _find_folders(process, source)
    _find_folders(process, target)
    if process.names.children(source) or process.names.children(target):
        process.path.approximate("the files in a folder that is renamed")
    if source is not target:
        target.file, target.is_taken, target.is_new = source.file, True, source.is_new
        target.has_file, target.is_link = source.has_file, source.is_link
        source.remove()
    return 0
