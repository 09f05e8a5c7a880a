"""What the library keeps for one run of a program."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Protocol

from rave.c.frontend.ir import Instruction
from rave.c.frontend.loops import innermost, is_meant_to_end
from rave.c.libc.state.files import File, Stream
from rave.c.machine import snapshot, strings, terms
from rave.c.machine.content import ENDLESS
from rave.c.machine.machine import Machine
from rave.c.machine.memory import Block, Storage
from rave.c.machine.path import SITES, PathEndedError
from rave.c.machine.strings import String
from rave.c.machine.terms import Value
from rave.c.machine.values import ZONE_BITS
from rave.c.obligations.weaknesses import Weakness

HISTORY = "what was read from or written to a file"
_ALWAYS_COMPARED = 6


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
    def __init__(self, machine: Machine, visited: Visited) -> None:
        self.machine, self.visited = machine, visited
        self.path, self.memory = machine.path, machine.memory
        self.stdin = File(self.path, "standard input", is_input=True)
        self.descriptors: dict[int, Stream] = {
            0: Stream(self.stdin, readable=True),
            1: Stream(File(self.path, "standard output"), writable=True),
            2: Stream(File(self.path, "standard error"), writable=True),
        }
        self.closed: dict[int, Instruction | None] = {}
        """The descriptors that the program has closed and not been given again, and where."""
        self.files: dict[bytes, File] = {}
        self.inputs: list[tuple[String, File]] = []
        """The files that were there before the program started, with their names."""
        self.argument_count: Value = 1
        self.arguments: dict[int, String] = {}
        self.environment: dict[bytes, int] = {}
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
        self.has_forked = self.has_heard_peer = False
        self.caller = ""
        """The function that an unknown caller has called."""
        self.checked_paths: dict[bytes, tuple[Instruction | None, bool]] = {}
        """Where each was checked, and whether the check was of more than what is there now."""
        self._own_states: dict[bytes, int] = {}
        """With how many variables there were then."""
        self._errno: dict[int, Block] = {}
        self._events_at_failure = -1

    def string(self, pointer: Value, most: Value = ENDLESS) -> String:
        return strings.read(self.memory, pointer, most)

    def fixed_string(self, pointer: Value, what: str) -> bytes:
        """Its bytes in this run, for a model that cannot follow others."""
        string = self.string(pointer)
        if string.fixed is None:
            self.path.leave_out(f"other input as {what}")
        return string.render()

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
        if "__errno_location" in self.machine.program.imports:
            self.errno().set(0, 4, number)

    def fails(self, what: str, errno: int, *, replayable: bool = False) -> bool:
        """Whether a call fails, which is not up to the program."""
        if not self.path.happens(what):
            return False
        self.memory.null_from = self.path.site()
        self.path.note(lambda: "fails", replayable)
        self.refuse(errno)
        return True

    def refuse(self, errno: int) -> None:
        self.set_errno(errno)
        self._events_at_failure = len(self.path.events)

    @property
    def has_just_failed(self) -> bool:
        """Whether a call's failure is the last thing that came from outside."""
        return self._events_at_failure == len(self.path.events)

    def reread_files(self) -> None:
        self.visited.read_again.add(HISTORY)

    def checkpoint(self, buffer: Value = 0, length: Value = 0, reads_input: bool = False) -> None:
        """End the run if it has been here before. Call it first thing in a model.

        The model is about to overwrite the `length` bytes at `buffer`.
        """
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
        """Runs that have come through different failed allocations often meet again."""
        if self.failed_allocations:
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
        block.bury(0, terms.concrete(block.size)).on_read = lambda: self.visited.read_again.add(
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
        streams = sorted(self.descriptors.items())
        history = None
        if HISTORY in self.visited.read_again:
            files = [*self.files.values(), *(stream.file for _, stream in streams)]
            history = [(file.content, file.size) for file in files]
            history += [(None, stream.position) for _, stream in streams]
        return (
            (streams, sorted(self.closed), sorted(self.files.items()), history),
            (sorted(self.environment.items()), self.exit_handlers, sorted(self.parts.items())),
            (bool(self.failed_allocations), self.has_forked, sorted(self.locks)),
        )
