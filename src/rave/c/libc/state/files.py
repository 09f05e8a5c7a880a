"""Files, and reading and writing them. Input is decided piece by piece, as it is read.

Each piece says what may come next. So successive reads agree, and the pieces together are an
input that brings the same run about.
"""

from dataclasses import dataclass, field
from typing import Any

from rave.c.frontend.ir import Instruction
from rave.c.machine import reals, terms
from rave.c.machine.content import ZEROS, Content
from rave.c.machine.path import END_OF_INPUT, Origin, Path
from rave.c.machine.sources import (
    DIGITS,
    MAX_TEXT,
    NOT_AFTER_REAL,
    Printed,
    Run,
    Text,
    literal,
    padded,
    spelled,
    spelled_width,
    width,
)
from rave.c.machine.strings import String
from rave.c.machine.terms import ANY_BYTE, Value

EOF = -1
SPACES = terms.byte_set(b" \t\n\v\f\r")
_STAMINA_FOR_BYTES = 8


class File:
    def __init__(
        self,
        path: Path,
        name: str,
        *,
        is_input: bool = False,
        seekable: bool = False,
        remote: bool = False,
    ) -> None:
        self.path, self.name, self.seekable, self.remote = path, name, seekable, remote
        self.open_ended = is_input
        """Whether more input may follow what has been decided."""
        self.next = ANY_BYTE
        """The bytes that the input may go on with."""
        self.origin = Origin.INPUT
        self.pieces: list[Run] = []
        self.content = Content(path) if seekable else None
        self.size: Value = 0
        self.is_pipe = False

    def add(self, run: Run) -> None:
        self.pieces.append(run)
        if self.content:
            self.content.write(self.size, run)
            self.size += run.length

    def text(self, allowed: int, least: int, most: Value, usual: Value) -> Run:
        """As many bytes of a set as there are next, up to `most`."""
        path = self.path
        longest = min(terms.bounds(most)[1], MAX_TEXT) if allowed & self.next else 0
        usual = terms.concrete(usual) if self.next == ANY_BYTE or least else 0
        if path.is_tired():
            length = path.fresh("length", least, longest, 0, self.origin)
        elif self.origin is Origin.INPUT:
            length = path.habitual("length", least, longest, min(usual, terms.concrete(most)))
        else:
            length = path.fresh("length", least, longest, usual, self.origin)
        path.assume(length <= most)
        run = Run(Text(path, length, allowed, self.next, self.origin, self.remote), 0, length)
        self.add(run)
        if self.next == ANY_BYTE or length > 0:
            self.next = ANY_BYTE
        return run

    def ends(self, stamina: int = 1) -> bool:
        """Whether there is no more input."""
        if self.open_ended and (
            not self.next or self.path.happens(END_OF_INPUT, self.path.is_tired(stamina))
        ):
            self.open_ended = False
        return not self.open_ended

    def byte(self) -> Value:
        """Unsigned, or EOF."""
        if self.ends(_STAMINA_FOR_BYTES):
            return EOF
        return self.certain_byte()

    def certain_byte(self) -> Value:
        """Where the input is known to go on."""
        path = self.path
        habit = ("byte", path.site())
        usual = path.habits.get(habit, 97) if self.next == ANY_BYTE else 10
        byte: Value = path.byte(("byte", path.count("byte")), self.next, usual, self.origin)
        if self.next == ANY_BYTE:
            path.habits[habit] = terms.concrete(byte)
        self.next = ANY_BYTE
        self.add(literal((byte,)))
        return byte & 255

    def skip_spaces(self) -> None:
        """Nothing tells one space from several, or from none where none is needed."""
        if self.next != ANY_BYTE and self.next & SPACES:
            self.add(literal(b"\n" if self.next >> 10 & 1 else b" "))
            self.next = ANY_BYTE
        self.next &= ~SPACES

    def number(self, lo: Any, hi: Any, base: int, most: int) -> Any:
        """A number, or None for something that is none. Spaces have been skipped.

        Unless `most` is 0, it has no more characters than that.
        """
        path, is_real = self.path, isinstance(lo, float)
        excluded = NOT_AFTER_REAL if is_real else DIGITS
        if base != 10:
            excluded |= terms.byte_set(b"abcdefABCDEFxX")
        self.next = ANY_BYTE & ~excluded
        if path.happens("no number"):
            self.add(literal(b"-"))
            return None
        if most and not is_real:
            lo, hi = max(lo, 1 - base ** (most - 1)), min(hi, base**most - 1)
        number = path.habitual("real" if is_real else "integer", lo, hi, type(lo)(1))
        now = terms.concrete(number)
        text = spelled(now) if base == 10 else format(now, "x" if base == 16 else "o")
        if most and is_real:
            path.assume(reals.apply(spelled_width, (number,), 1, 24) <= most)
        if most and path.happens("fills its field"):
            self.next = ANY_BYTE
            self.add(Run(Printed(path, number, padded(text, most).encode()), 0, most))
            return number
        printed = Printed(path, number, text.encode())
        if not self.content:
            length: Value = len(text)
        elif is_real:
            length = reals.apply(spelled_width, (number,), 1, 24)
        else:
            length = width(number, base)
        self.add(Run(printed, 0, length))
        return number

    def decide_size(self) -> None:
        if self.open_ended:
            self.text(ANY_BYTE, 0, MAX_TEXT, 4)
            self.open_ended = False

    def render(self) -> bytes:
        return b"".join(piece.render() for piece in self.pieces)

    def state(self) -> Any:
        unread = (self.content, self.size) if self.is_pipe else None
        return (self.name, self.open_ended, hex(self.next), unread)


@dataclass(eq=False)
class Stream:
    """An open file. A `FILE` and a descriptor are both ways to one."""

    file: File
    readable: bool = False
    writable: bool = False
    appends: bool = False
    position: Value = 0
    pushed: list[Value] = field(default_factory=list)
    """Bytes that were looked at or put back. The last comes next."""
    at_end: bool = False
    failed: bool = False
    descriptor: int = -1
    mirror: tuple[Value, Value, int] | None = None
    """For `open_memstream`: where to store the buffer and the length, and the buffer."""
    opened_by: tuple[Instruction, ...] = ()
    """The calls that led to it, innermost first, if it is the program's to close."""

    @property
    def is_fresh(self) -> bool:
        """Whether the next byte is input that has not been decided yet."""
        return not self.pushed and self.file.open_ended and not self.position < self.file.size

    def caught_up(self) -> None:
        """Move past the input that was just decided."""
        self.position = self.file.size

    def take(self) -> Value:
        """The next byte, unsigned, or EOF."""
        file = self.file
        if self.pushed:
            return self.pushed.pop()
        if file.content and self.position < file.size:
            byte: Value = file.content.byte(self.position) & 255
            self.position += 1
            return byte
        byte = file.byte() if file.open_ended else EOF
        if isinstance(byte, int) and byte == EOF:
            self.at_end = True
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
        if run.length < left:
            self.file.next &= ~allowed
        return String((*String.of_bytes(taken).runs, run))

    def take_bytes(self, most: Value) -> String:
        """As many as there are."""
        file, runs = self.file, []
        while self.pushed and most > 0:
            runs.append(literal((self.pushed.pop(),)))
            most -= 1
        if file.content and self.position < file.size:
            count = file.size - self.position if file.size - self.position < most else most
            runs.append(file.content.part(self.position, count))
            self.position += count
            most -= count
        if most > 0 and file.open_ended:
            runs.append(file.text(ANY_BYTE, 0, most, most))
            self.caught_up()
            most -= runs[-1].length
        if most > 0:
            self.at_end, file.open_ended = True, False
        return String(tuple(runs))

    def write(self, string: String) -> None:
        file = self.file
        if not file.content:
            return
        file.decide_size()
        position = file.size if self.appends else self.position - len(self.pushed)
        self.pushed.clear()
        if position > file.size:
            file.content.write(file.size, Run(ZEROS, 0, position - file.size))
        for run in (literal(string.fixed),) if string.fixed is not None else string.runs:
            file.content.write(position, run)
            position += run.length
        self.position = position
        file.size = position if position >= file.size else file.size

    def state(self) -> Any:
        flags = (self.readable, self.writable, self.appends, self.at_end, self.failed)
        position = self.position if self.file.is_pipe else None
        return (self.file, flags, self.pushed, self.descriptor, position, self.mirror)
