"""What the library keeps for one run of a program."""

import errno
import functools
import math
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Instruction
from rave.c.frontend.link import Linked
from rave.c.frontend.loops import innermost, is_meant_to_end
from rave.c.libc.state import contracts
from rave.c.libc.state.descriptors import Descriptors
from rave.c.libc.state.files import File
from rave.c.libc.state.given import Given, Recipe
from rave.c.libc.state.names import Names
from rave.c.libc.state.stream import Stream
from rave.c.machine import snapshot, strings, terms
from rave.c.machine.content import ENDLESS
from rave.c.machine.machine import Machine
from rave.c.machine.memory import Block, Storage
from rave.c.machine.path import PathEndedError
from rave.c.machine.sites import SITES
from rave.c.machine.strings import String
from rave.c.machine.terms import Value
from rave.c.machine.values import ZONE_BITS

HISTORY = "what was read from or written to a file"
_ALWAYS_COMPARED = 6
_STANDARD_NAMES = ("standard input", "standard output", "standard error")
_BY_DIRECTION = (
    (re.compile(r"v?f?printf|f?put[cs]|putchar|fwrite"), re.compile(r"v?f?wprintf|f?putw\w+")),
    (re.compile(r"v?f?scanf|f?get[cs]|getchar|fread"), re.compile(r"v?f?wscanf|f?getw\w+")),
)
_FLAG_TESTS = {"feof", "ferror"}
_HIGHEST_ERROR = 133


@dataclass
class Visited:
    """The states that any run has been in, where it was about to take input.

    A state leaves out old content that is most unlikely to be read again. If a run then does read
    it, it is no longer left out, and the search starts again.
    """

    digests: set[bytes] = field(default_factory=set)
    read_again: set[Hashable] = field(default_factory=set)


class Stateful(Protocol):
    def state(self) -> Any: ...


class Process:
    def __init__(self, machine: Machine, visited: Visited, recipe: Recipe | None = None) -> None:
        self.machine, self.visited = machine, visited
        self.path, self.memory = machine.path, machine.memory
        self.given = Given(self.path, recipe) if recipe else None
        self.imports = machine.program.library_names
        self.reads_errno = _reads_errno(machine.program)
        self.sees_errors = self.reads_errno or not self.imports.isdisjoint(_FLAG_TESTS)
        """Whether the program can tell a read that failed from one that met the end."""
        # Each bit of an `fd_set` that a variable may select would be a path of its own.
        are_plain = "select" in self.imports
        self.descriptors = Descriptors(self.path, lambda: bool(self.stdin.pieces), are_plain)
        for slot, name in enumerate(_STANDARD_NAMES):
            is_kept = name in visited.read_again
            file = File(self.path, name, is_input=is_kept or not slot, is_kept=is_kept)
            file.is_replayable = not slot
            stream = Stream(file, not slot, bool(slot), is_buffered=slot != 2, may_be_closed=True)
            self.descriptors.put(slot, stream)
        self.stdin = self.descriptors.streams[0].file
        if self.given:
            self.stdin.fill(self.given.text(0))
        self.names = Names(self.path)
        self.examined = self.stdin
        """The file that a model in C has looked up last, and goes on to ask about."""
        if _mixes_widths(machine.program):
            self.path.leave_out("a stream that is used for both bytes and wide characters")
        self.argument_count: Value = 1
        self.arguments: dict[int, String] = {}
        self.environment: dict[bytes, int] = {}
        self.set_variables: set[bytes] = set()
        self.put_variables: list[Value] = []
        """The texts that were given to `putenv`."""
        self.inherited: dict[bytes, String] = {}
        """The variables that were set before the program started."""
        self.allocations = 0
        self.failed_allocations: list[int] = []
        self.exit_handlers: list[Value] = []
        self.locks: dict[int, tuple[int, int, Instruction | None]] = {}
        """By address: the thread that holds it, how often, and where it took it."""
        self.lock_orders: dict[tuple[int, int], tuple[int, int, set[int], Instruction | None]] = {}
        self.parts: dict[str, Stateful] = {}
        """What single models keep, such as the generator of random numbers."""
        self.stand_ins: dict[int, int] = {}
        """By the address of an array of made-up length, the object that takes its place."""
        self.has_forked = self.has_heard_peer = self.has_handlers = False
        self.seeds: set[str] = set()
        """The names of the terms that have seeded `rand`."""
        self.slept: Value = 0
        """The nanoseconds that it has slept at least."""
        self.first_from_peer = math.inf
        """How many events there had been when something first came over the network."""
        self.caller = ""
        """The function that an unknown caller has called."""
        self.checked_paths: dict[bytes, tuple[Instruction | None, bool]] = {}
        """Where each was checked, and whether the check was of more than what is there now."""
        self._own_states: dict[bytes, int] = {}
        """With how many variables there were then."""
        self._errno: dict[int, Block] = {}
        self._events_at_failure = -1
        self.has_called_since_failure = False

    def string(self, pointer: Value, most: Value = ENDLESS) -> String:
        return strings.read(self.memory, pointer, most)

    def fixed_string(self, pointer: Value, what: str) -> bytes:
        """Its bytes in this run, for a model that cannot follow others."""
        string = self.string(pointer)
        if string.fixed is None:
            self.path.leave_out(f"other input as {what}")
        return string.render()

    def word(self, pointer: Value) -> str:
        """A constant of a model in C."""
        return self.string(pointer).render().decode()

    def keep(self, string: String, storage: Storage = Storage.GLOBAL) -> int:
        """A copy that lasts, and is not the program's to free."""
        block = self.memory.allocate(string.length + 1, storage)
        strings.write(self.memory, block.base, string)
        return block.base

    def errno(self) -> Block:
        thread = self.machine.threads.current.number
        if thread not in self._errno:
            self._errno[thread] = self.memory.allocate(4, Storage.GLOBAL)
            self._errno[thread].set(0, 4, 0)
        return self._errno[thread]

    def set_errno(self, number: Value) -> None:
        if self.reads_errno:
            self.errno().set(0, 4, number)

    def clobber_errno(self) -> None:
        """For a call that succeeds, but may leave the error of one of its own attempts there."""
        if self.reads_errno:
            before = self.errno().value(0, 4)
            after = self.path.fresh("errno", 0, _HIGHEST_ERROR, terms.concrete(before))
            self.path.doubt(after, lambda: after == before)
            self.set_errno(after)

    def fails(self, function: str, *, replayable: bool = False) -> bool:
        """Whether a call fails for a reason that is not up to the program, by its contract."""
        if not self.may_fail(function):
            return False
        self.fail(function, replayable=replayable)
        return True

    def may_fail(self, function: str, *, is_real: bool = True) -> bool:
        """The choice alone. Unless `is_real`, glibc would not fail here, but its manual would."""
        contract = contracts.of(function)
        is_real = is_real and bool(contract.errors)
        if not self.path.happens("failure"):
            return False
        if (contract.checked or not is_real) and is_result_ignored():
            self.path.excuse = f"a flaw that needs {function} to fail, whose result is ignored"
        self.path.guessed |= not is_real
        return True

    def fail(
        self,
        function: str,
        *,
        impossible: Sequence[int] = (),
        unreal: Sequence[int] = (),
        arranged: Sequence[int] = (),
        replayable: bool = False,
    ) -> Value:
        """The call fails, with any error of its contract. Gives that error.

        The `impossible` ones contradict what the program knows, and no proof rests on an `unreal`
        one. A replay script brings the `arranged` ones about.
        """
        path, contract = self.path, contracts.of(function)
        unreal = unreal if self.has_handlers else (*unreal, errno.EINTR)
        allowed = contract.allowed & ~terms.byte_set(impossible)
        real = contract.real & allowed & ~terms.byte_set(unreal)
        usual = next((each for each in (*arranged, *contract.errors) if real >> each & 1), 0)
        path.guessed |= not real
        error = path.one_of("error", allowed, usual)
        path.doubt(error, lambda: terms.among(error, real))
        is_arranged = replayable or terms.concrete(error) in arranged
        path.note(lambda: f"fails with {errno.errorcode[terms.concrete(error)]}", is_arranged)
        self.refuse(error)
        return error

    def refuse(self, error: Value) -> int:
        """The call fails with this error. Gives -1, as most of them then do."""
        self.set_errno(error)
        self.memory.null_from = self.path.site()
        self.path.record_failure()
        self.mark_failure()
        return -1

    def fall_short(self, file: File | None = None) -> None:
        """The call gives nothing, for an ordinary reason such as the end of input."""
        self.memory.null_from = self.path.site()
        self.path.record_failure(is_ordinary=True)
        if file and file.has_lost_output:
            self.mark_failure()

    def hear_peer(self) -> None:
        self.first_from_peer = min(self.first_from_peer, len(self.path.events))

    def mark_failure(self) -> None:
        self._events_at_failure = len(self.path.events)
        self.has_called_since_failure = False

    @property
    def has_just_failed(self) -> bool:
        """Whether a call's failure is the last thing that came from outside."""
        return self._events_at_failure == len(self.path.events)

    def reread_files(self) -> None:
        self.visited.read_again.add(HISTORY)

    def keep_content(self, file: File) -> None:
        """A standard stream is about to be moved in. The search starts again, and keeps it."""
        if file.content is None:
            if file.name not in _STANDARD_NAMES:
                self.path.give_up(f"moving in {file.name}")
            self.visited.read_again.add(file.name)
            raise PathEndedError

    def checkpoint(self, buffer: Value = 0, length: Value = 0, reads_input: bool = False) -> None:
        """End the run if it has been here before. Call it first thing in a model.

        The model is about to overwrite the `length` bytes at `buffer`.
        """
        if self.given:
            return
        path, site = self.path, self.path.site()
        is_first = not path.count(("visit", site))
        block = None
        if not is_first and site not in self.visited.read_again:
            block = self._whole_buffer(buffer, length)
        alone = len(self.machine.threads.all) == 1
        if alone and not path.is_replaying and not path.sampling and not path.flaws:
            turn = path.count(("checkpoint", site))
            if (turn < _ALWAYS_COMPARED or not turn & (turn - 1)) and (path.decisions or turn):
                self._compare(block, reads_input)
        if block and (block.cells or block.layers):
            self._mark_stale(block, site)

    def checkpoint_after_failure(self) -> None:
        """Runs that have come through different failed calls often meet again."""
        if self._events_at_failure >= 0:
            self.checkpoint()

    def _whole_buffer(self, buffer: Value, length: Value) -> Block | None:
        block = (
            self.memory.blocks.get(buffer >> ZONE_BITS)
            if type(buffer) is type(length) is int
            else None
        )
        if block and block.base == buffer and isinstance(block.size, int) and block.alive:
            is_simple = block.sizes in (0, 1, block.size) and block.storage is not Storage.CONSTANT
            return block if is_simple and block.size <= terms.concrete(length) + 1 else None
        return None

    def _mark_stale(self, block: Block, site: Instruction | None) -> None:
        block.collapse(0, terms.concrete(block.size)).on_read = lambda: self.visited.read_again.add(
            site
        )

    def _compare(self, ignored: Block | None, reads_input: bool) -> None:
        digest = snapshot.digest(self.machine, self.state(), ignored)
        if digest is None:
            return
        made = len(self.path.values)
        if reads_input and self._own_states.get(digest) == made and self._is_meant_to_end():
            self.path.fail(Weakness.ENDLESS)
        if digest in self.visited.digests:
            raise PathEndedError
        self._own_states[digest] = made
        self.visited.digests.add(digest)

    def _is_meant_to_end(self) -> bool:
        """Whether a loop around this call has a way out, and nothing unknown could lead there."""
        if self.path.guessed or self.path.gaps:
            return False
        for code, frame in snapshot.frames():
            block = code.lines[frame.f_lineno].site.block
            if (
                block
                and SITES in frame.f_globals
                and (head := innermost(code.function, block.name))
            ):
                return is_meant_to_end(code.function, head)
        return False

    def state(self) -> Any:
        history: list[Any] | None = None
        if HISTORY in self.visited.read_again:
            files = [entry.file for entry in self.names.entries.values()]
            files += [stream.file for stream in self.descriptors]
            history = [(each.content, each.size, each.unconfirmed) for each in files]
            history += [stream.position for stream in self.descriptors]
        output = [
            (each.is_dirty, each.has_unchecked_output, each.was_written)
            for each in self.descriptors
        ]
        has_failed = (bool(self.failed_allocations), self._events_at_failure >= 0)
        return (
            (self.descriptors, self.names, history, output if self._flushes else None),
            (sorted(self.environment.items()), self.put_variables),
            (self.exit_handlers, sorted(self.parts.items())),
            (
                has_failed,
                self.has_forked,
                self.has_handlers,
                self.slept if self._asks_uptime else None,
                [(at, *held[:2]) for at, held in sorted(self.locks.items())],
            ),
        )

    @property
    def tests_both_flags(self) -> bool:
        return self.imports >= _FLAG_TESTS

    @property
    def _asks_uptime(self) -> bool:
        return "clock_gettime" in self.imports

    @property
    def _flushes(self) -> bool:
        return not self.imports.isdisjoint(("fflush", "ferror", "setvbuf", "setbuf"))


@functools.lru_cache(1)
def _reads_errno(program: Linked) -> bool:
    """By its name, or through `%m` in a format."""
    texts = (text for each in program.modules for _, _, text in each.variable_texts.values())
    return "__errno_location" in program.imports or any("%m" in text for text in texts)


@functools.lru_cache(1)
def _mixes_widths(program: Linked) -> bool:
    """A stream fails for the one kind of call once it has had the other."""
    names = program.library_names
    return any(
        any(map(narrow.fullmatch, names)) and any(map(wide.fullmatch, names))
        for narrow, wide in _BY_DIRECTION
    )


def users_of_result() -> list[Instruction]:
    """What the user's code does with the result of the library call that is going on."""
    for code, frame in snapshot.frames():
        if SITES in frame.f_globals:
            return code.function.users.get(code.lines[frame.f_lineno].site.name, [])
    return []


def is_result_ignored() -> bool:
    return not users_of_result()
