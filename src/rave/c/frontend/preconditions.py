"""What callers guarantee, written in C and compiled beside the function that requires it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rave.c.frontend.compile import Unit, compile_file
from rave.c.frontend.compiler import NotCompilableError
from rave.c.frontend.text import Text
from rave.core.errors import RaveError

PREFIX = "__rave_requires_"
_COMMENT = re.compile(rb"(?://|/\*|\*)\s*rave:\s*requires\s+(.+?)\s*(?:\*/|$)", re.MULTILINE | re.I)


def parse(settings: Iterable[str]) -> dict[str, list[bytes]]:
    stated: dict[str, list[bytes]] = {}
    for setting in settings:
        match = re.fullmatch(r"\s*(\w+)\s*:\s*(\S.*)", setting, re.DOTALL)
        if not match:
            raise RaveError(f"Write the precondition {setting!r} like `ring_new: capacity > 0`.")
        stated.setdefault(match[1], []).append(match[2].encode())
    return stated


def added(unit: Unit, stated: dict[str, list[bytes]], seconds: float) -> Unit:
    """With a function for each precondition, which takes the same parameters and tests them."""
    text = Path(unit.path).read_bytes()
    if not stated and not _COMMENT.search(text):
        return unit
    tests = b""
    end = 0
    parsed = Text(text)
    for item in parsed.items:
        start = parsed.tokens[item.first].start
        conditions = [*_COMMENT.findall(text, end, start), *stated.get(item.function, ())]
        end = parsed.tokens[item.last].end
        if conditions and item.function:
            name = (PREFIX + item.function).encode()
            both = b" && ".join(b"(%s)" % each for each in conditions)
            parameters = parsed.source(item.parameters, parsed.partner(item.parameters))
            tests += b"\nint %s%s { return %s; }" % (name, parameters, both)
    if not tests:
        return unit
    try:
        tested = compile_file(unit.path, unit.build, tests, seconds)
    except NotCompilableError as error:
        cause = str(error).partition(": ")[2] or error
        raise RaveError(f"A precondition for {unit.path} is not valid C: {cause}.") from error
    return replace(tested, gaps=unit.gaps, entries=unit.entries)
