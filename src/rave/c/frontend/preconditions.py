"""What callers guarantee, written in C and compiled beside the function that requires it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rave.c.frontend.compile import Unit, compile_file
from rave.c.frontend.compiler import NotCompilableError
from rave.c.frontend.text import Item, Text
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
    conditions = {name: list(each) for name, each in stated.items()}
    for name, condition in written_in(unit):
        conditions.setdefault(name, []).append(condition)
    if not conditions:
        return unit
    tests, parsed = b"", Text(unit.text_of(unit.path))
    for item in parsed.functions:
        if item.function in conditions:
            test = (PREFIX + item.function).encode()
            both = b" && ".join(b"(%s)" % each for each in conditions[item.function])
            parameters = parsed.source(item.parameters, parsed.partner(item.parameters))
            tests += b"\nint %s%s { return %s; }" % (test, parameters, both)
    if not tests:
        return unit
    try:
        tested = compile_file(unit.path, unit.build, tests, seconds)
    except NotCompilableError as error:
        cause = str(error).partition(": ")[2] or error
        raise RaveError(f"A precondition for {unit.path} is not valid C: {cause}.") from error
    return replace(tested, gaps=unit.gaps, entries=unit.entries)


def written_in(unit: Unit) -> list[tuple[str, bytes]]:
    texts = map(unit.text_of, (*unit.headers, unit.path))
    return [each for text in texts for each in _in_comments(text)]


def _in_comments(content: bytes) -> Iterator[tuple[str, bytes]]:
    """Each with the function whose definition or prototype follows it."""
    if b"rave:" not in content.lower() or not _COMMENT.search(content):
        return
    text, end = Text(content), 0
    for item in text.items:
        for condition in _COMMENT.findall(content, end, text.tokens[item.first].start):
            yield item.function or _declared(text, item), condition
        end = text.tokens[item.last].end


def _declared(text: Text, item: Item) -> str:
    return text[text.partner(item.last - 1) - 1] if text[item.last - 1] == ")" else ""
