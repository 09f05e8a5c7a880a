"""Files. Input is decided piece by piece, as it is read, and so is what kind of file it is in.

Each piece says what may come next. So successive reads agree, and the pieces together are an
input that brings the same run about.
"""

import errno
import math
from enum import Flag, auto
from typing import Any

from rave.c.machine import reals, terms
from rave.c.machine.content import Content
from rave.c.machine.inputs import plainest
from rave.c.machine.path import END_OF_INPUT, Path
from rave.c.machine.sources import (
    DIGITS,
    MAX_TEXT,
    Printed,
    Run,
    Text,
    literal,
    padded,
    spelled,
    spelled_before,
    spelled_width,
    width,
)
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import ANY_BYTE, Value

EOF = -1
SPACES = terms.byte_set(b" \t\n\v\f\r")
BLOCK_BYTES = 4096
"""A stream's buffer holds this much, and a disk fails or fills up by whole blocks."""
_READ_SCALE_FOR_BYTES = 8
"""A place that reads single bytes may read so many times the usual limit."""
_DIGITS_OF_BASE = {8: b"01234567", 10: b"0123456789", 16: b"0123456789abcdefABCDEF"}
_PASSING_ERRORS = terms.byte_set((errno.EINTR, errno.EAGAIN))


class Kind(Flag):
    REGULAR = auto()
    FOLDER = auto()
    FIFO = auto()
    DEVICE = auto()
    SOCKET = auto()


ANY_KIND = ~Kind(0)
SEEKABLE = Kind.REGULAR | Kind.FOLDER
_KIND_NAMES = {Kind.DEVICE: "a terminal or another device", Kind.SOCKET: "a socket"}


class File:
    def __init__(
        self,
        path: Path,
        name: str,
        kinds: Kind = ANY_KIND,
        *,
        is_input: bool = False,
        is_kept: bool = False,
        remote: bool = False,
    ) -> None:
        """Unless it `is_kept`, what was read or written cannot be looked at again."""
        self.path, self.name, self.remote = path, name, remote
        self.kinds = kinds
        """What it may be, as far as the program can tell so far."""
        self.open_ended = is_input
        """Whether more input may follow what has been decided."""
        self.next = ANY_BYTE
        """The bytes that the input may go on with."""
        self.goes_on = False
        """Whether the program has seen that there is another byte, but not which."""
        self.origin = Origin.INPUT
        self.is_replayable = False
        """Whether a replay script can give the program what it reads here."""
        self.pieces: list[Run] = []
        self.content = Content(path) if is_kept else None
        self.size: Value = 0
        self.is_size_known = not is_input
        self.is_abridged = False
        """Whether a piece stands for longer ones too, such as one space for several."""
        self.is_new = self.is_pipe = self.is_in_memory = False
        """Whether the program has made it; with `pipe`; with `fmemopen` or the like."""
        self.is_special = self.never_ends = False
        """Whether the kernel makes up its content, and whether that goes on for ever."""
        self.has_messages = False
        """Whether each read is on its own, as of a datagram socket, so that none is the last."""
        self.has_stopped = self.has_stopped_for_good = False
        """Whether a read has met its end or an error, and whether no later one gets further."""
        self.error: Value | None = None
        self.was_short = False
        """Whether the last `read` of this run got less than it asked for."""
        self.unconfirmed: Value | None = None
        """From here on it was written by calls whose failure the program would not notice."""
        self.has_lost_output = False
        self.facts: dict[int, Value] = {}
        """What the models in C have learnt of it, such as its owner, by their own keys."""
        self._last_real: Any = None
        """The real number that is the last piece, if one is."""

    def is_a(self, kinds: Kind, usually: bool = True) -> bool:
        """Decides it, if the program could not tell before."""
        if self.kinds & kinds and self.kinds & ~kinds:
            self.kinds &= kinds if self.path.happens("kind of file", usually) else ~kinds
            if self.plainest_kind in _KIND_NAMES or not self.is_replayable:
                kind = self.plainest_kind
                words = _KIND_NAMES.get(kind, f"a {kind.name} file".lower())
                self.path.note(lambda: f"finds that {self.name} is {words}", replayable=False)
            elif not self.kinds & Kind.REGULAR:
                self.path.note(lambda: f"finds that {self.name} is no regular file")
        return bool(self.kinds & kinds)

    @property
    def plainest_kind(self) -> Kind:
        order = (Kind.REGULAR, Kind.FIFO, Kind.FOLDER, Kind.DEVICE, Kind.SOCKET)
        return next(kind for kind in order if self.kinds & kind)

    def add(self, run: Run) -> None:
        self.pieces.append(run)
        self._last_real = None
        if terms.bounds(run.length)[0]:
            self.goes_on = False
        if self.content:
            self.content.write(self.size, run)
            self.size += run.length

    def fill(self, run: Run) -> None:
        """With all that it holds, for a replay."""
        self.truncate()
        self.add(run)
        self.kinds = self.kinds & Kind.REGULAR or self.kinds

    def text(self, allowed: int, least: int, most: Value, usual: Value) -> Run:
        """As many bytes of a set as there are next, up to `most`."""
        path = self.path
        longest = min(terms.bounds(most)[1], MAX_TEXT) if allowed & self.next else 0
        usual = terms.concrete(usual) if self.next == ANY_BYTE or least else 0
        if self.goes_on and not self.next & ~allowed:
            least = 1
        if path.reaches_read_limit():
            length = path.fresh("length", least, longest, 0, self.origin)
        elif self.origin is Origin.INPUT:
            length = path.repeating("length", least, longest, min(usual, terms.concrete(most)))
        else:
            length = path.fresh("length", least, longest, usual, self.origin)
        path.assume(length <= most)
        run = Run(Text(path, length, allowed, self.next, self.origin, self.remote), 0, length)
        self.add(run)
        if (self.next == ANY_BYTE and not self.goes_on) or length > 0:
            self.next, self.goes_on = ANY_BYTE, False
        return run

    def ends(self, scale: int = 1) -> bool:
        """Whether there is no more input."""
        if self.open_ended and not self.goes_on:
            if not self.next or self.path.happens(
                END_OF_INPUT, self.path.reaches_read_limit(scale)
            ):
                self.open_ended = False
        return not self.open_ended

    def byte(self) -> Value:
        """Unsigned, or EOF."""
        if self.ends(_READ_SCALE_FOR_BYTES):
            return EOF
        return self.certain_byte()

    def certain_byte(self) -> Value:
        """Where the input is known to go on."""
        path = self.path
        key = ("byte", path.site())
        usual = path.inputs.last_read.get(key, 97) if self.next == ANY_BYTE else 10
        real = self._last_real if self.next == ANY_BYTE & ~DIGITS else None
        allowed = self.next if real is None else self.next | DIGITS
        byte: Value = path.byte(("byte", path.count("byte")), allowed, usual, self.origin)
        if isinstance(real, float):
            path.doubt(byte, lambda: 1 - terms.among(byte, DIGITS))
        elif real is not None:  # only `inf` and `nan` leave a digit that follows them
            path.doubt(byte, lambda: (1 - terms.among(byte, DIGITS)) | 1 - (abs(real) < math.inf))
        if self.next == ANY_BYTE:
            path.inputs.last_read[key] = terms.concrete(byte)
        self.next = ANY_BYTE
        self.add(literal((byte,)))
        return byte & 255

    def skip_spaces(self) -> None:
        """Nothing tells one space from several, or from none where none is needed."""
        if self.next != ANY_BYTE and self.next & SPACES:
            self.add(literal(b"\n" if self.next >> 10 & 1 else b" "))
            self.next = ANY_BYTE
        elif self.goes_on and self.next & SPACES:
            self.add(literal(b" "))
        self.is_abridged |= bool(self.next & SPACES)
        self.next &= ~SPACES

    def number(self, lo: Any, hi: Any, base: int, most: int) -> Any:
        """A number, or None for something that is none. Spaces have been skipped.

        Unless `most` is 0, it has no more characters than that.
        """
        path, is_real = self.path, isinstance(lo, float)
        self.next = ANY_BYTE & ~terms.byte_set(_DIGITS_OF_BASE[base])
        self.is_abridged = True
        if most and (is_real or most == 1):
            path.leave_out("the rarer spellings of a number in so short a field")
        if path.happens("no number"):
            # What follows stands for the rest of the input, whether or not a sign was taken.
            self.add(literal(b"-"))
            self._last_real = math.inf if is_real else None  # as after "na", a digit can follow
            return None
        if most and not is_real:
            lo, hi = max(lo, 1 - base ** (most - 1)), min(hi, base**most - 1)
        number = path.repeating("real" if is_real else "integer", lo, hi, type(lo)(1))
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
        self._last_real = number if isinstance(number, reals.Real) else None
        return number

    def decide_size(self) -> None:
        if self.open_ended:
            self.text(ANY_BYTE, 0, MAX_TEXT, 4)
            self.open_ended = False
        self.is_size_known = True

    def truncate(self) -> None:
        self.content, self.size = Content(self.path), 0
        self.open_ended, self.is_size_known, self.is_abridged = False, True, False
        self.unconfirmed = self.error = None
        self.has_stopped = self.has_stopped_for_good = False

    def resume(self) -> None:
        """Another read is tried. An error may have passed, and a terminal or a FIFO may go on."""
        if not self.has_stopped or self.has_stopped_for_good:
            return
        path, is_error = self.path, self.error is not None
        may_go_on = is_error or (bool(self.kinds & ~SEEKABLE) and not self.is_size_known)
        if self.kinds is Kind.FOLDER or not may_go_on or (self.remote and not is_error):
            return
        if self.remote or path.happens("more input"):
            if not is_error:
                self.kinds &= ~SEEKABLE
                path.note(lambda: f"finds more in {self.name} after its end", replayable=False)
            self.has_stopped, self.error = False, None
            self.open_ended = not self.is_size_known
        else:
            self.has_stopped_for_good = True
            if self.error is not None:
                path.assume(1 - terms.among(self.error, _PASSING_ERRORS))

    def render(self) -> bytes:
        texts = [piece.render() for piece in self.pieces]
        following = bytes([plainest(self.next) & 255]) if self.goes_on else b""
        texts.append(following)
        for at in reversed(range(len(self.pieces))):
            source = self.pieces[at].source
            if isinstance(source, Printed):
                texts[at] = spelled_before(texts[at], terms.concrete(source.number), following)
            following = texts[at][:1] or following
        return b"".join(texts)

    def state(self) -> Any:
        unread = (self.content, self.size) if self.is_pipe else None
        stopped = (self.has_stopped, self.has_stopped_for_good, self.error)
        input_left = (self.open_ended, self.goes_on, hex(self.next), self.is_size_known)
        facts = sorted(self.facts.items())
        return (self.name, self.kinds.value, input_left, stopped, unread, facts, self.remote)
