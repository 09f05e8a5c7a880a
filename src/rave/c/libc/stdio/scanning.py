"""`scanf` and its family."""

import errno
import functools
import math
import re
from typing import Any, NamedTuple

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.basic import heap, numbers
from rave.c.libc.basic.numbers import Cursor, Limited
from rave.c.libc.state.files import EOF, SPACES
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.libc.state.stream import Stream
from rave.c.libc.stdio import reading, streams
from rave.c.libc.stdio.formats import INTEGER_BYTES, Arguments, ListArguments, read_format
from rave.c.machine import reals, strings, terms, values
from rave.c.machine.sources import DIGITS, MAX_TEXT, Text, literal, spelled
from rave.c.machine.stack import Argument
from rave.c.machine.strings import String
from rave.c.machine.terms import ANY_BYTE, Value
from rave.c.machine.values import POINTER

_DIRECTIVE = re.compile(
    rb"%(?:(\d+)\$)?(\*?)'?(\d*)(m?)(hh|ll|[hlqLjzt]?)(\[\^?\]?[^\]]*\]|.?)|(\s+)|(.)", re.DOTALL
)
_BASES = {b"d": 10, b"u": 10, b"i": 0, b"x": 16, b"X": 16, b"p": 16, b"o": 8}
_REAL_TAGS = {b"": values.FLOAT, b"l": values.DOUBLE, b"L": values.LONG_DOUBLE}


class _Conversion(NamedTuple):
    position: int
    assigns: bool
    most: int
    allocates: bool
    modifier: bytes
    letter: bytes


class _InputEndedError(Exception):
    pass


class _MismatchError(Exception):
    pass


@functools.lru_cache(1024)
def _members(letter: bytes) -> int:
    if letter == b"s":
        return ANY_BYTE & ~SPACES
    if letter == b"c":
        return ANY_BYTE
    listed = letter[1:-1].removeprefix(b"^")
    members = 0
    for at, byte in enumerate(listed):
        is_range = (
            byte == ord("-") and 0 < at < len(listed) - 1 and listed[at - 1] <= listed[at + 1]
        )
        members |= terms.byte_set(range(listed[at - 1], listed[at + 1]) if is_range else (byte,))
    return ANY_BYTE & ~members if letter.startswith(b"[^") else members


class _Scanner:
    def __init__(self, process: Process, reader: Stream | Cursor, arguments: Arguments) -> None:
        self._process, self._path = process, process.path
        self._reader, self._arguments = reader, arguments
        self._assigned = 0

    def scan(self, text: bytes) -> int:
        try:
            for directive in _DIRECTIVE.findall(text):
                position, star, most, allocates, modifier, letter, space, byte = directive
                self._path.spend(150)
                if space:
                    self._skip_spaces()
                elif byte or letter == b"%":
                    if not byte:
                        self._skip_spaces()
                    self._expect((byte or letter)[0])
                else:
                    form = (not star, int(most or 0), bool(allocates), modifier, letter)
                    self._convert(_Conversion(int(position or 0), *form))
        except _InputEndedError:
            if isinstance(self._reader, Stream) and self._process.tests_both_flags:
                self._path.leave_out("a scanf that fails for lack of memory, with neither flag")
            self._tell(lambda name: f"meets the end of {name}")
            self._fall_short()
            return self._assigned or EOF
        except _MismatchError:
            self._tell(lambda _: "meets something that does not fit its format")
            self._fall_short()
        return self._assigned

    def _fall_short(self) -> None:
        self._process.fall_short(self._reader.file if isinstance(self._reader, Stream) else None)

    @property
    def _fresh(self) -> Stream | None:
        reader = self._reader
        return reader if isinstance(reader, Stream) and reader.is_fresh else None

    def _tell(self, words: Any) -> None:
        if isinstance(stream := self._reader, Stream):
            self._path.note(lambda: words(stream.file.name), stream.file.is_replayable)

    def _skip_spaces(self) -> None:
        reader = self._reader
        while not (stream := self._fresh):
            byte = reader.peek()
            if byte == EOF or not terms.among(byte, SPACES):
                return
            reader.take()
        stream.file.skip_spaces()
        stream.caught_up()
        stream.has_looked_ahead = True

    def _need_input(self) -> None:
        stream = self._fresh
        if stream:
            stream.has_looked_ahead = False
        if stream and stream.file.ends():
            stream.ran_out = True
            raise _InputEndedError
        if not stream and self._reader.peek() == EOF:
            raise _InputEndedError

    def _expect(self, expected: int) -> None:
        self._need_input()
        if stream := self._fresh:
            self._need_member(stream, 1 << expected)
            stream.file.next = ANY_BYTE
            stream.file.add(literal(bytes([expected])))
            stream.caught_up()
        elif self._reader.peek() == expected:
            self._reader.take()
        else:
            raise _MismatchError

    def _need_member(self, stream: Stream, members: int) -> None:
        file = stream.file
        if not file.next & members or (file.next & ~members and self._path.happens("mismatch")):
            file.next &= ~members
            stream.pushed.append(file.certain_byte())
            stream.caught_up()
            raise _MismatchError

    def _convert(self, conversion: _Conversion) -> None:
        if conversion.letter in (b"S", b"C"):
            conversion = conversion._replace(letter=conversion.letter.lower(), modifier=b"l")
        letter, modifier = conversion.letter, conversion.modifier
        if letter == b"n":
            if not isinstance(self._reader, Cursor):
                self._path.give_up("%n in the format of a stream's scanf")
            self._store(conversion, INTEGER_BYTES.get(modifier, 8), self._reader.taken)
            self._assigned -= conversion.assigns
        elif letter in _BASES:
            size = 8 if letter == b"p" else INTEGER_BYTES.get(modifier, 8)
            self._store(conversion, size, self._integer(conversion, 8 * size))
        elif letter and letter in b"fFeEgGaA":
            self._store(
                conversion, _REAL_TAGS.get(modifier, values.LONG_DOUBLE), self._real(conversion)
            )
        elif letter in (b"s", b"c") or letter.startswith(b"["):
            self._characters(conversion)
        else:
            self._path.fail(Weakness.FORMAT_ARGUMENTS)

    def _store(self, conversion: _Conversion, tag: int, value: Any) -> None:
        self._tell(lambda _: f"reads {spelled(terms.concrete(value))}")
        if not conversion.assigns:
            return
        if tag == values.LONG_DOUBLE:
            self._path.leave_out("the digits of a long double beyond those of a double")
            held = terms.concrete(value)
        elif tag & values.REAL:
            held = reals.single(value) if tag == values.FLOAT else value
        else:
            held = terms.wrap(value, 8 * tag)
        self._process.memory.store(
            self._arguments.take(POINTER, conversion.position), tag, tag & values.SIZE, held
        )
        self._assigned += 1

    def _number(self, conversion: _Conversion, lo: Any, hi: Any, base: int) -> Any:
        """One that is made up whole, if the input allows. Otherwise None, and spaces are gone."""
        if isinstance(cursor := self._reader, Cursor) and base == 10 and not conversion.most:
            before = cursor.taken
            if (number := numbers.number_at(cursor, lo, hi, whole=False)) is not None:
                if cursor.taken > before:
                    self._process.clobber_errno()
                    return number
                raise _InputEndedError if numbers.is_blank(self._path, cursor) else _MismatchError
        self._skip_spaces()
        self._need_input()
        stream = self._fresh
        if stream is None or stream.file.next & DIGITS != DIGITS:
            return None
        if isinstance(lo, float) and self._process.sees_errors and self._path.happens("no word"):
            stream.file.add(literal(b"nz"))  # it takes the letter that does not fit `nan` too
            stream.file.next = ANY_BYTE
            stream.caught_up()
            raise _MismatchError
        number = stream.file.number(lo, hi, base, conversion.most)
        stream.caught_up()
        stream.has_looked_ahead = True
        if number is None:
            raise _MismatchError
        self._process.clobber_errno()  # a longer spelling of it may have been out of range
        return number

    def _integer(self, conversion: _Conversion, bits: int) -> Value:
        base, signed = _BASES[conversion.letter], conversion.letter in b"di"
        # In a short text, a minus sign is the only way to the large values of an unsigned type.
        lo = -(1 << bits - 1) if signed else 0
        hi = lo + (1 << bits) - 1
        is_short = conversion.most or isinstance(self._reader, Cursor)
        lo = -hi if is_short and not signed else lo
        if bits < (64 if conversion.most else 32) and is_short:
            lo, hi = -(1 << bits), 1 << bits  # a number that does not fit wraps around
        number: Value | None = None
        if conversion.letter == b"p":
            self._path.approximate("an address that is read from text")
        if base:
            number = self._number(conversion, lo, hi, base)
        else:
            self._skip_spaces()
            self._need_input()
        if number is None:
            field = Limited(self._reader, conversion.most or 2**62)
            number = numbers.read_integer(self._path, field, base)
        if number is None:
            raise _MismatchError
        return numbers.clamp(self._process, number, signed)

    def _real(self, conversion: _Conversion) -> Any:
        number = self._number(conversion, -math.inf, math.inf, 10)
        if number is None:
            field = Limited(self._reader, conversion.most or 2**62)
            number = numbers.read_real(self._path, field, looks_back=False)
            self._process.clobber_errno()
        if number is None:
            raise _MismatchError
        return number

    def _characters(self, conversion: _Conversion) -> None:
        letter = conversion.letter
        if letter == b"s":
            self._skip_spaces()
        self._need_input()
        pointer = self._arguments.take(POINTER, conversion.position) if conversion.assigns else 0
        if conversion.allocates and conversion.assigns:
            self._process.memory.store(pointer, POINTER, 8, 0)
            self._path.leave_out("the room in a block that scanf allocates")
        members = _members(letter)
        if stream := self._fresh:
            self._need_member(stream, members)
        most = conversion.most or (1 if letter == b"c" else MAX_TEXT + 1)
        if isinstance(self._reader, Stream):
            string = self._reader.take_while(members, most, least=1)
        else:
            string = _take_while(self._reader, members, most)
        if string.length == 0:
            raise _MismatchError
        self._tell(lambda _: f"reads {reading.quoted(string.render())}")
        if conversion.assigns:
            self._store_characters(conversion, pointer, string)
            self._assigned += 1

    def _store_characters(self, conversion: _Conversion, pointer: Value, string: String) -> None:
        memory = self._process.memory
        terminated = conversion.letter != b"c"
        if conversion.allocates:
            if self._process.fails("malloc"):
                raise _MismatchError
            size = 4 if conversion.modifier == b"l" else 1
            block = heap.reserve(self._process, size * (string.length + 1))
            memory.store(pointer, POINTER, 8, block.base)
            pointer = block.base
        if conversion.modifier == b"l":
            for index, byte in enumerate([*string, 0] if terminated else string):
                if byte & 128:
                    self._process.refuse(errno.EILSEQ)
                    raise _MismatchError
                memory.store(pointer + 4 * index, 4, 4, byte & 255)
            return
        unlimited = terminated and not conversion.most and isinstance(self._reader, Stream)
        weakness = Weakness.UNLIMITED_INPUT if unlimited else Weakness.WRITE
        if not terminated and string.length == 1:
            memory.store(pointer, 1, 1, next(iter(string)))
        else:
            strings.write(memory, pointer, string, weakness, terminated=terminated)


def _take_while(cursor: Cursor, members: int, most: int) -> String:
    rest = cursor.rest()
    source = rest.runs[0].source if rest and rest.runs else None
    if rest and isinstance(source, Text) and not source.allowed & ~members & ~1:
        if String(rest.runs[1:]).fixed in (b"", b"\n") and not members >> 10 & 1:
            taken = String(rest.runs[:1]).prefix(most)
            cursor.taken += taken.length
            return taken
    found: list[Value] = []
    while len(found) < most and (byte := cursor.peek()) != EOF and terms.among(byte, members):
        found.append(cursor.take())
    return String.of_bytes(found)


def _from_stream(process: Process, stream: Stream, text: bytes, listed: Arguments) -> int:
    process.checkpoint(listed.first, MAX_TEXT, reads_input=True)
    if not reading.begin(process, stream):
        return EOF
    count = _Scanner(process, stream, listed).scan(text)
    reading.end(process, stream)
    return count


@primitive("scanf")
def _scanf(process: Process, text: Value, rest: list[Argument]) -> int:
    stream = streams.standard(process, 0)
    return _from_stream(process, stream, read_format(process, text), Arguments(process, rest))


@primitive("fscanf")
def _fscanf(process: Process, pointer: Value, text: Value, rest: list[Argument]) -> int:
    stream = streams.stream_of(process, pointer)
    return _from_stream(process, stream, read_format(process, text), Arguments(process, rest))


@primitive("vfscanf")
def _vfscanf(process: Process, pointer: Value, text: Value, va_list: Value) -> int:
    stream, listed = streams.stream_of(process, pointer), ListArguments(process, va_list)
    return _from_stream(process, stream, read_format(process, text), listed)


@primitive("vfwscanf")
def _vfwscanf(process: Process, pointer: Value, text: Value, va_list: Value) -> int:
    stream, listed = streams.stream_of(process, pointer), ListArguments(process, va_list)
    return _from_stream(process, stream, read_format(process, text, wide=True), listed)


def _from_string(process: Process, source: Value, text: bytes, listed: Arguments) -> int:
    strings.read(process.memory, source, exact=False)
    return _Scanner(process, Cursor(process, source), listed).scan(text)


@primitive("sscanf")
def _sscanf(process: Process, source: Value, text: Value, rest: list[Argument]) -> int:
    return _from_string(process, source, read_format(process, text), Arguments(process, rest))


@primitive("__rave_scan")
def _scan(process: Process, source: Value, text: Value, va_list: Value, wide: Value) -> int:
    listed = ListArguments(process, va_list)
    return _from_string(process, source, read_format(process, text, bool(wide)), listed)
