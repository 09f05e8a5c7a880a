"""An open file. A `FILE` and a descriptor are both ways to one."""

from dataclasses import dataclass, field
from typing import Any

from rave.c.frontend.ir import Instruction
from rave.c.libc.state.files import EOF, File
from rave.c.machine import terms
from rave.c.machine.content import ZEROS
from rave.c.machine.sources import Run, literal
from rave.c.machine.strings import String
from rave.c.machine.terms import ANY_BYTE, Value


@dataclass(eq=False)
class Offset:
    """The place in the file, which descriptors share that were duplicated from one."""

    value: Value = 0
    is_ahead: bool = False
    """Whether a `FILE` has read further into its buffer than the program knows."""
    waits: bool = True
    """Whether a read waits for a writer. They share that too."""


@dataclass(eq=False)
class Stream:
    file: File
    readable: bool = False
    writable: bool = False
    appends: bool = False
    offset: Offset = field(default_factory=Offset)
    opened_by: tuple[Instruction, ...] = ()
    """The calls that led to it, innermost first, if it is the program's to close."""
    descriptor: int = -1
    """Its slot in the table of descriptors, once a `FILE` stands for it."""
    pushed: list[Value] = field(default_factory=list)
    """Bytes that were looked at or put back. The last comes next."""
    at_end: bool = False
    failed: bool = False
    ran_out: bool = False
    """Whether the read that is going on has found no more bytes."""
    has_looked_ahead: bool = False
    """Whether it has stopped before a byte that is not decided yet, and may be the end."""
    has_read_ahead: bool = False
    """Whether its buffer has been filled since it was opened or last moved."""
    unreadable_from: Value | None = None
    """Where a read of content that is known already fails."""
    is_dirty: bool = False
    """Whether it has output that no flush has yet reported on."""
    is_buffered: bool = True
    has_chosen_buffer: bool = False
    """Whether the program has said how it is to be buffered."""
    was_written: bool = False
    pending: Value = 0
    """How many bytes were written since the last flush."""
    has_unchecked_output: bool = False
    """Whether output may have failed that only `ferror` would tell of."""
    has_moved: bool = False
    may_be_closed: bool = False
    """Whether it is a standard one that the program has not yet found to be open."""
    refuses: tuple[bool, bool] = (False, False)
    """Whether its `FILE` is not for reading, and for writing, although its descriptor is."""
    mirror: tuple[Value, Value, int] | None = None
    """For `open_memstream`: where to store the buffer and the length, and the buffer."""

    @property
    def position(self) -> Value:
        return self.offset.value

    @position.setter
    def position(self, value: Value) -> None:
        self.offset.value = value

    def duplicate(self) -> "Stream":
        access = (self.readable, self.writable, self.appends)
        return Stream(self.file, *access, self.offset, self.opened_by)

    @property
    def is_fresh(self) -> bool:
        """Whether the next byte is input that has not been decided yet."""
        return not self.pushed and self.file.open_ended and not self.position < self.file.size

    @property
    def _known_end(self) -> Value:
        return self.file.size if self.unreadable_from is None else self.unreadable_from

    def caught_up(self) -> None:
        """Move past the input that was just decided."""
        self.position = self.file.size

    def take(self) -> Value:
        """The next byte, unsigned, or EOF."""
        file = self.file
        self.has_looked_ahead = False
        if self.pushed:
            return self.pushed.pop()
        if file.content and self.position < self._known_end:
            byte: Value = file.content.byte(self.position) & 255
            self.position += 1
            return byte
        byte = file.byte() if file.open_ended else EOF
        if isinstance(byte, int) and byte == EOF:
            self.ran_out = True
        else:
            self.caught_up()
        return byte

    def peek(self) -> Value:
        byte = self.take()
        if not (isinstance(byte, int) and byte == EOF):
            self.pushed.append(byte)
        return byte

    def take_while(self, allowed: int, most: Value, least: int = 0, usual: Value = 2) -> String:
        """`least` must be 0 unless a byte of the set is known to come next."""
        taken: list[Value] = []
        while not self.is_fresh and len(taken) < most:
            byte = self.peek()
            if byte == EOF or not terms.among(byte, allowed):
                return String.of_bytes(taken)
            taken.append(self.take())
            self.file.path.spend(100)
        if not len(taken) < most:
            return String.of_bytes(taken)
        left = most - len(taken)
        run = self.file.text(allowed, 0 if taken else least, left, usual)
        self.caught_up()
        self.has_looked_ahead = bool(run.length < left)
        if self.has_looked_ahead:
            self.file.next &= ~allowed
        return String((*String.of_bytes(taken).runs, run))

    def take_bytes(self, most: Value) -> String:
        """As many as there are."""
        file, runs = self.file, []
        while self.pushed and most > 0:
            runs.append(literal((self.pushed.pop(),)))
            most -= 1
        if file.content and self.position < self._known_end:
            left = self._known_end - self.position
            count = left if left < most else most
            runs.append(file.content.part(self.position, count))
            self.position += count
            most -= count
        if most > 0 and file.open_ended:
            runs.append(file.text(ANY_BYTE, 0, most, most))
            self.caught_up()
            most -= runs[-1].length
        if most > 0:
            self.ran_out, file.open_ended = True, False
        return String(tuple(runs))

    def write(self, string: String) -> None:
        file = self.file
        if not file.content or file.remote:
            return
        file.decide_size()
        position = file.size if self.appends else self.position - len(self.pushed)
        self.pushed.clear()
        if position > file.size:
            if string.length == 0:
                return
            file.content.write(file.size, Run(ZEROS, 0, position - file.size))
        for run in (literal(string.fixed),) if string.fixed is not None else string.runs:
            file.content.write(position, run)
            position += run.length
        self.position = position
        file.size = position if position >= file.size else file.size

    def state(self) -> Any:
        access = (self.readable, self.writable, self.appends, self.refuses, self.may_be_closed)
        buffering = (
            self.is_buffered,
            self.has_chosen_buffer,
            self.offset.waits,
            self.offset.is_ahead,
        )
        flags = (self.at_end, self.failed, self.has_read_ahead, self.unreadable_from)
        position = self.position if self.file.is_pipe else None
        return (
            self.file,
            access,
            buffering,
            flags,
            self.pushed,
            self.descriptor,
            position,
            self.mirror,
        )
