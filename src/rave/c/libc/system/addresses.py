"""Network addresses as text. Input that has not been looked at is taken whole, without a branch."""

import socket

from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.machine import terms
from rave.c.machine.path import Path
from rave.c.machine.sources import DIGITS, Run, Text, literal, width
from rave.c.machine.strings import String
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import Value

_MUST_BE_PARSED = -1
_IN_IPV4 = DIGITS | 1 << ord(".")
_IN_IPV6 = _IN_IPV4 | terms.byte_set(b"abcdefABCDEF:")
_LONGEST_IPV6 = 45


def _unread(string: String, needed: int) -> Text | None:
    """The text that is all of the string, if that can still become any address."""
    runs = [run for run in string.runs if isinstance(run.length, terms.Term) or run.length]
    text = runs[0].source if len(runs) == 1 else None
    if type(text) is not Text or not text.is_unread or needed & ~text.first:
        return None
    return text if isinstance(runs[0].start, int) and not runs[0].start else None


@primitive("__rave_recognise_ipv4")
def _recognise_ipv4(process: Process, pointer: Value, address: Value) -> int:
    """1 for a dotted quad, which is stored, 0 for other text, and -1 if it has to be parsed."""
    path, string = process.path, process.string(pointer)
    text = _unread(string, _IN_IPV4)
    if text is None:
        return _MUST_BE_PARSED
    if not path.happens("an address", True):
        path.doubt(string.length, lambda: not _packed(socket.AF_INET, string.render()))
        return 0
    parts = [path.fresh("octet", 0, 255, usual, text.origin) for usual in (1, 0, 0, 1)]
    path.assume(string.length == sum(map(width, parts)) + 3)
    text.recognise(_IN_IPV4 | 1, lambda: b".".join(b"%d" % terms.concrete(each) for each in parts))
    process.memory.put(address, literal(tuple(parts)))
    return 1


def _packed(family: int, text: bytes) -> bytes:
    try:
        return socket.inet_pton(family, text.decode("latin-1"))
    except OSError:
        return b""


@primitive("__rave_parse_ipv6")
def _parse_ipv6(process: Process, pointer: Value, address: Value) -> int:
    path, string = process.path, process.string(pointer)
    if string.fixed is not None:
        if packed := _packed(socket.AF_INET6, string.fixed):
            process.memory.put(address, literal(packed))
        return bool(packed)
    is_address = path.happens("an address", True)
    if is_address:
        _restrict_to_ipv6(path, string)
        process.memory.put(address, Run(process.memory.unknown(Origin.GUESS), 0, 16))
    path.doubt(string.length, lambda: bool(_packed(socket.AF_INET6, string.render())) == is_address)
    return is_address


def _restrict_to_ipv6(path: Path, string: String) -> None:
    path.assume(string.length >= 2)
    path.assume(string.length <= _LONGEST_IPV6)
    if text := _unread(string, _IN_IPV6):
        text.recognise(_IN_IPV6 | 1, lambda: _ipv6_of_length(terms.concrete(string.length)))
    else:
        for byte in string:
            path.assume(terms.among(byte, _IN_IPV6))


def _ipv6_of_length(length: int) -> bytes:
    """An address that takes so many characters."""
    start, end = b"::" * (length < 15), b":100.100.100.100" * (length > 39)
    room = length - len(start + end)
    count = -(-(room + 1) // 5) if start else 6 if end else 8
    digits = room - (count - 1)
    groups = (b"1" * (digits // count + (at < digits % count)) for at in range(count))
    return start + b":".join(groups) + end


@primitive("__rave_print_ipv6")
def _print_ipv6(process: Process, address: Value, buffer: Value) -> Value:
    """Its length, or -1 if the address depends on input."""
    parts = [terms.settled(process.memory.load(address + at, 1, 1)) for at in range(16)]
    if not all(isinstance(each, int) for each in parts):
        return -1
    text = socket.inet_ntop(socket.AF_INET6, bytes(terms.concrete(each) & 255 for each in parts))
    process.memory.put(buffer, literal(text.encode() + b"\0"))
    return len(text)
