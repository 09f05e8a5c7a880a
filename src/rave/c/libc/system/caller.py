"""The primitives with which models/caller.c calls a library."""

import struct
from typing import Any

from rave.c.frontend.ir import Kind as TypeKind
from rave.c.frontend.ir import Type
from rave.c.frontend.preconditions import PREFIX
from rave.c.inputs.case import STREAMS
from rave.c.libc.state.files import File, Kind
from rave.c.libc.state.given import Given
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.libc.state.stream import Stream
from rave.c.libc.stdio import reading, streams
from rave.c.machine import calls, reals, terms, values
from rave.c.machine.content import ZEROS, Content
from rave.c.machine.memory import Storage
from rave.c.machine.sources import Run
from rave.c.machine.terms import Value


def _given(process: Process) -> Given:
    assert process.given
    return process.given


@primitive("__rave_word")
def _word(process: Process, index: int) -> Value:
    return _given(process).word(index)


@primitive("__rave_part_length")
def _part_length(process: Process, part: int) -> int:
    return _given(process).length(STREAMS + part)


@primitive("__rave_callers")
def _callers(process: Process, part: int, zeros: int, is_sized: int) -> int:
    given = _given(process)
    text = given.text(STREAMS + part) if part >= 0 else Run(ZEROS, 0, 0)
    storage = Storage.CALLERS if is_sized else Storage.FOREIGN
    block = process.memory.allocate(text.length + zeros, storage)
    filling = Content(process.path)
    filling.lay(0, Run(ZEROS, 0, zeros))
    if part < 0:
        filling.on_read = lambda: setattr(given, "has_improvised", True)
    block.lay(terms.concrete(text.length), Run(filling, 0, zeros))
    if part >= 0:
        block.write(0, text)
        block.resource = text
    return block.base


@primitive("__rave_unset")
def _unset(process: Process, size: int) -> int:
    block = process.memory.allocate(size, Storage.CALLERS)
    _given(process).unset.add(block.number)
    return block.base


@primitive("__rave_is_alive")
def _is_alive(process: Process, pointer: Value) -> int:
    block = process.memory.block_of(pointer)
    return bool(block and block.alive)


@primitive("__rave_given_file")
def _given_file(process: Process) -> Value:
    file = File(process.path, "the stream that is passed in", Kind.REGULAR)
    file.fill(_given(process).next_stream())
    return streams.add(process, Stream(file, readable=True, writable=True))


@primitive("__rave_invoke")
def _invoke(process: Process, index: int, pointer: Value, position: int) -> Any:
    given = _given(process)
    symbol = given.recipe.functions[index]
    function = symbol.module.function(symbol.name)
    arguments = [
        _as(process.memory.load(pointer + 8 * at, values.POINTER, 8), parameter.type)
        for at, parameter in enumerate(function.parameters)
    ]
    if symbol.name.startswith(PREFIX):
        return process.machine.function(symbol)(0, *arguments)
    given.calls.append(symbol)
    shown = [_shown(process, each) for each in arguments]
    process.path.note(lambda: f"the caller runs `{symbol.name}({', '.join(shown)})`", False)
    result = process.machine.function(symbol)(0, *arguments)
    is_plain = function.result.kind in (TypeKind.INTEGER, TypeKind.POINTER)
    return result if is_plain and not isinstance(result, values.Unset) else 0


def _as(word: Any, kind: Type) -> Any:
    if kind.kind is not TypeKind.REAL:
        return calls.convert(word, kind)
    (real,) = struct.unpack("<d", struct.pack("<q", terms.concrete(word)))
    return reals.single(real) if kind.bits == 32 else real


def _shown(process: Process, argument: Any) -> str:
    now = terms.concrete(argument)
    block = process.memory.block_of(now) if isinstance(now, int) and now > values.MIDDLE else None
    if block is None:
        return hex(now % 2**64) if isinstance(now, int) and abs(now) > 2**32 else str(now)
    return reading.quoted(block.resource.render()) if isinstance(block.resource, Run) else "..."
