"""Whether input can change the meaning of a command, a statement, a path or a format."""

import itertools
import re
from collections.abc import Iterator
from string import ascii_letters
from typing import NamedTuple

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.machine import reals, strings, terms
from rave.c.machine.content import Content
from rave.c.machine.memory import Storage
from rave.c.machine.sources import Printed, Text, width
from rave.c.machine.strings import String
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import Term, Value

_CLIMB = b"/../"
_LETTERS = ascii_letters.encode()
_UNSEEN = 4
"""Of input that the program has not looked at, so many bytes stand for all the rest."""
_QUOTE, _DOUBLE_QUOTE, _BACKSLASH = b"'\"\\"
_SHELL = {0: b";|&`\n><", _QUOTE: b"'", _DOUBLE_QUOTE: b'`"'}
_SQL = {0: b" ;'(\"\t\n\r\f=|/*<>", _QUOTE: b"'", _DOUBLE_QUOTE: b'"'}
_RUNS_TEXT = re.compile(rb"[^\w ./=+-]|sh\b|\b(eval|exec|xargs|source)\b")
_SQL_WITHIN = re.compile(rb"--|/\*|[`\[]")


class _Character(NamedTuple):
    byte: Value
    present: Value = 1
    is_input: bool = False
    remote: bool = False
    is_number: bool = False

    def among(self, members: bytes) -> Value:
        return self.present & terms.among(self.byte, terms.byte_set(members))

    @property
    def known(self) -> int:
        """Its value if the path has settled that, or else 0."""
        byte = terms.settled(self.byte)
        return byte & 255 if isinstance(byte, int) else 0


def _characters(process: Process, string: String) -> Iterator[_Character]:
    for run in string.runs:
        source, start, length = run
        if isinstance(source, Printed):
            first = terms.choose(source.number < 0, ord("-"), ord("1"))
            yield _Character(first, is_number=True)
            yield _Character(ord("1"))
        elif not isinstance(source, Text):
            for byte in String((run,)):
                yield _Character(byte, is_input=process.path.is_input(byte))
        elif source.origin not in (Origin.INPUT, Origin.CALLER):
            process.path.leave_out("what a function without a model puts into a command")
        elif source.number:
            after = source.number.span < start + length
            yield _Character(source.stop_byte(source.number), after, True, source.remote)
        else:
            first = process.path.each(start)
            unseen = max(first, max(source.bytes, default=-1) + 1) + _UNSEEN
            for index in range(first, min(unseen, first + terms.bounds(length)[1])):
                yield _Character(source.peek(index), length > index - first, True, source.remote)


def _refuse(process: Process, harmful: Value, weakness: Weakness, payload: Value = 1) -> None:
    """`safe` needs nothing `harmful` to get through. A proof needs a whole `payload` to."""
    if not process.path.holds(1 - harmful, weakness):
        process.path.guessed |= not payload
        # Passing on a command or a format may be just what an exported function is for.
        blocks = process.memory.blocks.values()
        process.path.needs_caller |= any(each.storage is Storage.CALLERS for each in blocks)
        process.path.fail(weakness)


def check_format(process: Process, string: String) -> None:
    for character, following in itertools.pairwise([*_characters(process, string), _Character(0)]):
        if character.is_input:
            payload = following.among(b"ns")
            _refuse(process, character.among(b"%"), Weakness.FORMAT, payload)


def check_path(process: Process, string: String) -> None:
    """Opening the path that a user names is what a tool is for, unless it is meant to be inside."""
    if string.fixed is not None:
        if _CLIMB in string.fixed and process.path.values:
            process.path.leave_out("whether input has chosen the .. in the name of a file")
        return
    characters = list(_characters(process, string))
    if any(each.known == ord("/") or each.remote for each in characters):
        _check_after_number(process, string, _CLIMB, Weakness.PATH)
    in_folder = False
    for index, character in enumerate(characters):
        in_folder = in_folder or (not character.is_input and character.known == ord("/"))
        if in_folder or character.remote:
            _refuse(process, _climbs(characters, index), Weakness.PATH)
        elif not characters[0].is_input and _climbs(characters, index):
            process.path.leave_out("whether the start of a file's name is meant as a folder")


def _climbs(characters: list[_Character], index: int) -> Value:
    """Whether input can make a `..` that starts here, and that a slash follows."""
    dots, rest = characters[index : index + 2], characters[index + 2 :]
    if len(dots) < 2 or not any(each.is_input for each in dots):
        return 0
    climbs = dots[0].among(b".") & dots[1].among(b".")
    if index:
        climbs &= characters[index - 1].among(b"/")
    ends = rest[0].among(b"/") if rest else 0
    if next((each.known for each in rest if not each.is_input), 0) == ord("/"):
        ends |= 1 - rest[0].present
    return climbs & ends


def _check_after_number(
    process: Process, string: String, payload: bytes, weakness: Weakness
) -> None:
    """A program that has only parsed the start of a text as a number knows nothing of the rest."""
    for source, start, length in string.runs:
        if isinstance(source, Text) and source.number:
            process.path.leave_out("the other spellings of a number, and what follows it")
            value, span = source.number
            is_allowed = not terms.byte_set(payload) & ~source.allowed
            if (
                is_allowed
                and not source.was_spelled_out
                and not isinstance(value, reals.Real)
                and span is length
            ):
                fits = start + length >= width(value) + len(payload)
                source.after_number = payload if terms.concrete(fits) else b""
                _refuse(process, fits, weakness)


def _skeleton(characters: list[_Character]) -> bytes:
    """The program's own text before the last piece of input."""
    last = max((at for at, each in enumerate(characters) if each.is_input), default=0)
    return bytes(0 if each.is_input else each.known for each in characters[:last])


def check_secret(process: Process, string: String, weakness: Weakness) -> None:
    sources = [run.source for run in string.runs]
    for source in sources:  # grows as copies are looked into
        if isinstance(source, Content):
            sources += (layer.run.source for layer in source.layers)
        elif isinstance(source, Text) and source.is_secret:
            process.path.flag(weakness)


@primitive("__rave_log")
def _log(process: Process, pointer: Value) -> None:
    check_secret(process, process.string(pointer), Weakness.SECRET_LOGGED)


@primitive("__rave_secret")
def _secret(process: Process, pointer: Value) -> None:
    for run in process.string(pointer).runs:
        if isinstance(run.source, Text):
            run.source.is_secret = True


@primitive("__rave_path")
def _path(process: Process, pointer: Value) -> None:
    check_path(process, process.string(pointer))


@primitive("__rave_program")
def _program(process: Process, pointer: Value) -> None:
    """Running the program that its own user names is what a launcher is for."""
    string = process.string(pointer)
    for character in _characters(process, string) if string.fixed is None else ():
        if character.remote:
            _refuse(process, character.among(b"/"), Weakness.PROGRAM)


@primitive("__rave_shell")
def _shell(process: Process, pointer: Value) -> None:
    string = process.string(pointer)
    if process.environment or process.names.entries or process.descriptors.has_more_than_standard:
        process.path.leave_out("what a command does with the program's variables and files")
    if _RUNS_TEXT.search(string.render()):
        process.path.leave_out("what a command does with the variables and input that it inherits")
    if string.fixed is not None:
        _check_wide_command(process, pointer)
        return
    characters = list(_characters(process, string))
    skeleton = _skeleton(characters)
    if any(each.is_input for each in characters):
        process.path.leave_out("the rarer ways in which a shell can run a text from input")
    skeleton = re.sub(rb"\\.", b"__", skeleton)
    is_nested = skeleton.count(b"$(") > skeleton.count(b")") or skeleton.count(b"`") % 2
    is_understood = not re.search(rb"<<|#|'" if is_nested else rb"<<|#", skeleton)
    if is_understood and not is_nested and not re.search(rb"['\"]", skeleton):
        _check_after_number(process, string, b";id", Weakness.SHELL)
    quote, escaped = 0, False
    for character, following in itertools.pairwise([*characters, _Character(0)]):
        if escaped:
            escaped = False
        elif character.is_input:
            harmful = character.among(_SHELL[quote])
            if is_nested and quote == _DOUBLE_QUOTE:
                harmful |= character.among(_SHELL[0])
            if quote != _QUOTE and character.among(b"\\$" if quote else b"\\'$"):
                process.path.leave_out("what follows a backslash, a quote or a $ in a command")
            if quote != _QUOTE:
                harmful |= character.among(b"$") & following.among(b"(")
            _refuse(process, harmful, Weakness.SHELL, is_understood)
        elif character.known == _BACKSLASH:
            escaped = quote != _QUOTE
        else:
            quote = _quoting(quote, character.known)


def _quoting(quote: int, byte: int) -> int:
    if byte in (_QUOTE, _DOUBLE_QUOTE) and quote in (0, byte):
        return 0 if quote else byte
    return quote


@primitive("__rave_wide_command")
def _check_wide_command(process: Process, pointer: Value) -> None:
    """A command sees only the first letter of a wide string, but was meant to see all of it."""
    block = process.memory.block_of(pointer)
    narrow = strings.peek(process.memory, pointer)
    if narrow and len(narrow.fixed or b"") == 1 and block and block.sizes & 4:
        contents = (block, *block.nested_contents())
        held = [value for each in contents for _, value in each.cells.values()]
        layers = [layer.run.source for each in contents for layer in each.layers]
        if any(isinstance(each, Term | Text) for each in (*held, *layers)):
            process.path.flag(Weakness.SHELL, certain=False)


@primitive("__rave_sql")
def _sql(process: Process, pointer: Value) -> None:
    string = process.string(pointer)
    characters = list(_characters(process, string))
    is_plain = not _SQL_WITHIN.search(_skeleton(characters))
    if is_plain and not any(each.known in (_QUOTE, _DOUBLE_QUOTE) for each in characters):
        _check_after_number(process, string, b" OR 1", Weakness.SQL)
    if not is_plain:
        process.path.leave_out("input in a statement that has comments or quoted names")
    quote = index = 0
    while index < len(characters):
        character, pair = characters[index], [each.known for each in characters[index : index + 2]]
        if quote and pair == [quote, quote]:
            index += 1  # a quote that is doubled stands for itself
        elif character.is_input:
            following = characters[index + 1 : index + 2] or [_Character(0)]
            # A quote that input opens is harmless as long as input closes it at its end.
            payload = 1 if quote else following[0].among(_LETTERS) & 1 - character.among(b"'\"")
            _refuse(process, character.among(_SQL[quote]), Weakness.SQL, is_plain & payload)
        else:
            quote = _quoting(quote, character.known)
        if not quote and index and (character.is_input or character.is_number):
            starts_comment = characters[index - 1].among(b"-") & character.among(b"-")
            _refuse(process, starts_comment, Weakness.SQL, is_plain)
        index += 1
