"""The primitives of string.h and ctype.h, on which the models in C build."""

import string as ascii_sets
from collections.abc import Callable
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.state.process import Process, users_of_result
from rave.c.libc.state.registry import primitive, size_t
from rave.c.machine import strings, terms
from rave.c.machine.content import ENDLESS, ZEROS
from rave.c.machine.sources import Fill, Run, Text
from rave.c.machine.strings import String
from rave.c.machine.terms import ANY_BYTE, Term, Value
from rave.c.machine.values import plain

_UPPER = terms.byte_set(ascii_sets.ascii_uppercase.encode())
_LOWER = terms.byte_set(ascii_sets.ascii_lowercase.encode())
_DIGITS = terms.byte_set(ascii_sets.digits.encode())
_CLASSES = {  # with what glibc gives for a member
    "isupper": (_UPPER, 0x100),
    "islower": (_LOWER, 0x200),
    "isalpha": (_UPPER | _LOWER, 0x400),
    "isdigit": (_DIGITS, 0x800),
    "isxdigit": (terms.byte_set(ascii_sets.hexdigits.encode()), 0x1000),
    "isspace": (terms.byte_set(ascii_sets.whitespace.encode()), 0x2000),
    "isprint": (terms.byte_set(range(32, 127)), 0x4000),
    "isgraph": (terms.byte_set(range(33, 127)), 0x8000),
    "isblank": (terms.byte_set(b" \t"), 1),
    "iscntrl": (terms.byte_set((*range(32), 127)), 2),
    "ispunct": (terms.byte_set(ascii_sets.punctuation.encode()), 4),
    "isalnum": (_UPPER | _LOWER | _DIGITS, 8),
}


@primitive("strlen")
def _strlen(process: Process, pointer: Value) -> Value:
    return process.string(pointer).length


@primitive("strnlen")
def _strnlen(process: Process, pointer: Value, most: Value) -> Value:
    return process.string(pointer, terms.minimum(size_t(most), ENDLESS)).length


def _is_passed_over(process: Process, length: Value) -> bool:
    """A null pointer with no bytes is undefined but harmless, and must not end a replay."""
    return process.path.is_replay and not length


@primitive("memcpy", "llvm.memcpy")
def _memcpy(process: Process, target: Value, source: Value, length: Value) -> Value:
    if not _is_passed_over(process, length):
        process.memory.copy(target, source, size_t(length), may_overlap=False)
    return target


@primitive("memmove", "llvm.memmove")
def _memmove(process: Process, target: Value, source: Value, length: Value) -> Value:
    if not _is_passed_over(process, length):
        process.memory.copy(target, source, size_t(length), may_overlap=True)
    return target


@primitive("memset", "llvm.memset")
def _memset(process: Process, target: Value, byte: Value, length: Value) -> Value:
    byte = terms.wrap(byte, 8)
    fill = ZEROS if isinstance(byte, int) and not byte else Fill(byte)
    if not _is_passed_over(process, length):
        process.memory.put(target, Run(fill, 0, size_t(length)))
    return target


@primitive("__rave_compare")
def _compare(process: Process, a: Value, b: Value, most: Value) -> Value:
    """Like `strncmp`, which reads no further than the first difference."""
    memory, most = process.memory, size_t(most)
    if isinstance(most, int) and most:
        limit = min(most, ENDLESS)
        left, right = (strings.peek(memory, each, limit) for each in (a, b))
        if left and right and (result := _compare_whole(left, right)) is not None:
            return result
    index = 0
    while index < most:
        x, y = (memory.load(each + index, 1, 1) & 255 for each in (a, b))
        if x != y:
            return x - y  # type: ignore[no-any-return]
        if not x:
            break
        index += 1
        process.path.spend(40)
    return 0


@primitive("strcmp", "strcoll")
def _strcmp(process: Process, a: Value, b: Value) -> Value:
    return _compare(process, a, b, -1)


def _compare_whole(left: String, right: String) -> Value | None:
    if left.fixed is not None and right.fixed is not None:
        pairs = zip(left.fixed + b"\0", right.fixed + b"\0", strict=False)
        return next((x - y for x, y in pairs if x != y), 0)
    if right.fixed is not None:
        return _compare_input(left, right.fixed)
    result = _compare_input(right, left.fixed) if left.fixed is not None else None
    return None if result is None else -result


def _compare_input(string: String, word: bytes) -> Value | None:
    """With one branch for the whole word, so that the search finds it in one step."""
    if not string.runs or (tail := String(string.runs[1:]).fixed) is None:
        return None
    text, start, length = string.runs[0]
    if not isinstance(text, Text) or text.number or isinstance(start, Term):
        return None

    def byte(index: int) -> Value:
        after: Value = 0
        for at, each in enumerate(tail):
            after = terms.choose(length + at == index, each, after)
        return terms.choose(length > index, text.peek(start + index) & 255, after)

    if word.endswith(tail):
        head = word[: len(word) - len(tail)]
        equal = length == len(head)
        for index, each in enumerate(head):
            equal &= text.peek(start + index) == terms.wrap(each, 8)
        if equal:
            return 0
    if not _is_only_sign_used():
        difference = byte(len(word))
        for index in reversed(range(len(word))):
            own = byte(index)
            difference = terms.choose(own == word[index], difference, own - word[index])
        return difference
    is_less: Value = 0
    for index in reversed(range(len(word))):
        own = byte(index)
        is_less = terms.choose(own == word[index], is_less, own < word[index])
    return 1 - 2 * is_less


def _is_only_sign_used() -> bool:
    return all(user.op == "icmp" and 0 in user.args for user in users_of_result())


@primitive("__rave_apart")
def check_apart(process: Process, a: Value, a_length: Value, b: Value, b_length: Value) -> None:
    distance = plain(b) - plain(a)
    if not process.path.holds((distance >= a_length) | (-distance >= b_length), Weakness.OVERLAP):
        process.path.fail(Weakness.OVERLAP)


@primitive("__rave_span")
def _span(process: Process, pointer: Value, members: Value, inside: Value) -> Value:
    """`strspn`, or without `inside` `strcspn`."""
    listed = terms.byte_set(map(process.path.each, process.string(members)))
    return _length_while(process, pointer, listed if inside else ANY_BYTE & ~listed)


@primitive("__rave_find")
def _find(process: Process, pointer: Value, byte: Value) -> Value:
    """The index of the byte, or of the terminator."""
    if isinstance(byte := terms.settled(terms.wrap(byte, 8)), int):
        return _length_while(process, pointer, ANY_BYTE & ~(1 << (byte & 255)))
    index = 0
    while (own := process.memory.load(pointer + index, 1, 1)) and own != byte:
        index += 1
        process.path.spend(40)
    return index


def _length_while(process: Process, pointer: Value, passing: int) -> Value:
    total: Value = 0
    string = strings.peek(process.memory, pointer)
    for run in string.runs if string else ():
        if isinstance(run.source, Text) and not run.source.allowed & ~passing & ~1:
            total += run.length
            continue
        piece = String((run,))
        for byte in piece if piece.fixed is None else piece.fixed:
            if not terms.among(byte, passing):
                return total
            total += 1
            process.path.spend(10)
    while not string and terms.among(process.memory.load(pointer + total, 1, 1), passing & ~1):
        total += 1
        process.path.spend(40)
    return total


def _check_character(process: Process, character: Value) -> None:
    """glibc's tables also have room for the negative values of a `char`."""
    path, weakness = process.path, Weakness.CHARACTER
    if not (
        path.holds(character <= 255, weakness, character >= 2**30)
        and path.holds(character >= -128, weakness, character <= -(2**30))
    ):
        path.fail(weakness, character)


def _classifier(members: int, result: int) -> Callable[[Process, Value], Any]:
    def classify(process: Process, character: Value) -> Value:
        _check_character(process, character)
        return terms.among(character, members) * result

    return classify


for _name, (_members, _result) in _CLASSES.items():
    primitive(_name)(_classifier(_members, _result))


def _convert(character: Value, members: int, distance: int) -> Value:
    """Outside its table glibc gives the argument back, and inside it an unsigned byte."""
    in_table = (character >= -128) & (character <= 255)
    converted = character + distance * terms.among(character, members)
    return terms.choose(in_table, converted + 256 * (character < -1), character)


@primitive("tolower")
def _tolower(process: Process, character: Value) -> Value:
    return _convert(character, _UPPER, 32)


@primitive("toupper")
def _toupper(process: Process, character: Value) -> Value:
    return _convert(character, _LOWER, -32)
