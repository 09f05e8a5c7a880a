"""The words, numbers and sizes that a program's own code suggests for its input."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rave.c.frontend import ir
from rave.c.frontend.ir import Address, Kind, Operand, Type, UnsupportedError
from rave.c.frontend.link import Linked
from rave.c.frontend.module import Module
from rave.c.frontend.names import canonical
from rave.c.fuzz.wasm.probes import Probes

_LONGEST_WORD, _LARGEST_BUFFER = 40, 2**16
_READ_TEXT = ("fgets", "getline", "getdelim", "scanf", "fscanf")
_READ_BLOCKS = ("fread", "read", "recv", "recvfrom")
_CONVERSION = re.compile(rb"%\*?\d*[hlzjtL]*(\[\^?\]?[^]]*\]|.)")
_PROSE = re.compile(rb"[A-Za-z]{2,}[:,]? [a-z%]{2,}|%[-\d.]*[lhz]*[sdux]|\.[ch]$")


@dataclass(frozen=True)
class Dictionary:
    words: list[bytes]
    numbers: list[int]
    sizes: list[int]
    """Those of its buffers, which an input has to outgrow."""
    strings: list[bytes]
    """All short constant ones, messages included."""
    reads_text: bool = False
    """Whether it reads its streams by lines or with `scanf`, and never in blocks."""


def of(program: Linked, probes: Probes) -> Dictionary:
    strings = list(dict.fromkeys(_strings(program)))
    operands = (each for test in probes.comparisons for each in test.instruction.args)
    numbers = list(dict.fromkeys(each for each in operands if isinstance(each, int)))
    characters = [bytes([each]) for each in numbers if 8 < each < 127]
    words = [each for each in strings if len(each) <= _LONGEST_WORD and not _PROSE.search(each)]
    words += (each for text in _formats(program) for each in _samples(text))
    calls = {canonical(name) for module in program.modules for name in module.needs}
    reads_text = not calls.isdisjoint(_READ_TEXT) and calls.isdisjoint(_READ_BLOCKS)
    sizes = sorted(set(_sizes(program)))
    return Dictionary([*words, *characters], numbers, sizes, strings, reads_text)


def _strings(program: Linked) -> Iterator[bytes]:
    for module, name in program.reached:
        if name in module.variable_texts and 'c"' in module.variable_texts[name][2]:
            try:
                pending = [module.variable(name).value]
            except UnsupportedError:
                continue
            for value in pending:  # grows as aggregates are opened
                if isinstance(value, tuple):
                    pending += value
                elif isinstance(value, bytes) and 0 < len(text := value.rstrip(b"\0")) < 200:
                    yield text


def constant_text(module: Module, operand: Operand) -> bytes | None:
    is_variable = isinstance(operand, Address) and operand.symbol in module.variable_texts
    value = module.variable(operand.symbol).value if is_variable else None  # type: ignore[union-attr]
    return value.rstrip(b"\0") if isinstance(value, bytes) else None


def _formats(program: Linked) -> Iterator[bytes]:
    for module, name in program.functions:
        for call in module.function(name).instructions:
            if call.callee.endswith("scanf") and call.fixed:
                yield from filter(None, [constant_text(module, call.args[call.fixed])])


def _samples(format_: bytes) -> Iterator[bytes]:
    """What a format of `scanf` matches, with short fields and with long ones."""
    format_ = re.sub(rb"(?<=[duxsf])(?=%)", b" ", format_)
    for number, word in ((b"1", b"a"), (b"-1000000000", b"a" * 20)):
        fields = {b"s": word, b"]": word, b"c": b"a", b"n": b"", b"%": b"%"}
        yield _CONVERSION.sub(lambda each: fields.get(each[0][-1:], number), format_)  # noqa: B023


def _sizes(program: Linked) -> Iterator[int]:
    kinds: dict[Type, None] = {}
    for module, name in program.functions:
        for each in module.function(name).instructions:
            if each.subject is not ir.VOID:
                kinds[each.subject] = None
            elif each.callee == "malloc" and isinstance(size := each.args[-1], int):
                yield from [size] * (8 <= size <= _LARGEST_BUFFER)
    for kind in kinds:
        if kind.kind is Kind.ARRAY and 8 <= kind.count <= _LARGEST_BUFFER:
            yield kind.count
