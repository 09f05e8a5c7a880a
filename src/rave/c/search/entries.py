"""Where a search starts, and what the code is given there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol

from rave.c.frontend.interface import Role, interface
from rave.c.frontend.link import FUZZ_TARGET, Linked, Symbol
from rave.c.frontend.preconditions import PREFIX
from rave.c.libc.state.process import Process
from rave.c.libc.stdio import reading
from rave.c.libc.system import world
from rave.c.machine import calls, terms, values
from rave.c.machine.memory import Block, Storage
from rave.c.machine.path import PathEndedError
from rave.c.machine.sources import Run, Text
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import Value

_MOST_BYTES = 4096
_NUMBERS = {Role.NUMBER, Role.SIZE}
_BUFFERS = ((Role.TEXT, Role.SIZE), (Role.BYTES, Role.SIZE))


class Entry(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def symbol(self) -> Symbol: ...

    def enter(self, process: Process) -> NoReturn:
        """Run the program from here to its end."""


@dataclass(frozen=True)
class Main:
    symbol: Symbol
    name: str = "main"

    def enter(self, process: Process) -> NoReturn:
        count = len(self.symbol.module.function(self.symbol.name).parameters)
        arguments: list[Any] = [*world.arguments(process)] if count else []
        if count > 2:
            arguments.append(process.memory.foreign(Origin.GUESS).base)
            if "getenv" in process.imports:
                process.path.leave_out("how main's third argument and getenv agree")
        status = process.machine.function(self.symbol)(0, *arguments[:count])
        world.finish(process, 0 if status is None else status)


@dataclass(frozen=True)
class FuzzTarget:
    """Its bytes stand in the counterexample as standard input."""

    symbol: Symbol
    name: str = FUZZ_TARGET

    def enter(self, process: Process) -> NoReturn:
        if process.given:
            size = process.stdin.size
            block = process.memory.allocate(size, Storage.CALLERS)
            block.lay(0, process.stdin.pieces[0])
        else:
            size = process.path.fresh("length", 0, _MOST_BYTES, 8)
            block = _buffer(process, size, Origin.INPUT)
            process.stdin.pieces.append(block.layers[0].run)
        process.machine.function(self.symbol)(0, block.base, size)
        world.leave(process, [], bool(process.failed_allocations))


@dataclass(frozen=True)
class Call:
    """One call from a caller that is not known."""

    symbol: Symbol
    trusted: bool = False
    """Whether the user has said that whatever meets the preconditions may be passed."""

    @property
    def name(self) -> str:
        return self.symbol.name

    def enter(self, process: Process) -> NoReturn:
        trusted = self.trusted or _precondition(self.symbol) is not None
        process.caller = "" if trusted else self.name
        origin = Origin.INPUT if trusted else Origin.CALLER
        arguments = _arguments(process, self.symbol, origin)
        process.path.note(lambda: _called(self.name, arguments), replayable=False)
        result = _call(process, self.symbol, arguments)
        world.leave(process, [arguments, result], bool(process.failed_allocations))


@dataclass(frozen=True)
class Scripted:
    """The calls of a test case. What is still held at their end is the caller's, and no leak."""

    symbol: Symbol
    name: str = "calls of the library"

    def enter(self, process: Process) -> NoReturn:
        process.machine.function(self.symbol)(0)
        raise PathEndedError


def _precondition(symbol: Symbol) -> Symbol | None:
    test = Symbol(symbol.module, PREFIX + symbol.name)
    return test if symbol.module.defines(test.name) else None


def _call(process: Process, symbol: Symbol, arguments: list[Any]) -> Any:
    rest: list[Any] = [[]] if symbol.module.function(symbol.name).variadic else []
    if rest:
        process.path.give_up(f"{symbol.name}, whose arguments only a caller can tell")
    if (test := _precondition(symbol)) and not process.machine.function(test)(0, *arguments):
        raise PathEndedError
    return process.machine.function(symbol)(0, *arguments)


def _arguments(process: Process, symbol: Symbol, origin: Origin) -> list[Any]:
    """Any numbers, any strings, and pointers to objects of their own."""
    function, memory = symbol.module.function(symbol.name), process.memory
    known = interface(*symbol)
    roles = [slot.role for slot in known.parameters] if known else []
    arguments: list[Any] = []
    size: Value = 0
    for index, parameter in enumerate(function.parameters):
        if not parameter.type.is_scalar:
            process.path.give_up(f"{symbol.name}, whose parameters are vectors")
        tag = values.tag_of(parameter.type)
        if tuple(roles[index : index + 2]) in _BUFFERS:
            size = process.path.fresh(
                "length", 0, _MOST_BYTES, 8, _of_data(process, symbol, origin)
            )
            arguments.append(_buffer(process, size, _of_data(process, symbol, origin)).base)
        elif index and tuple(roles[index - 1 : index + 1]) in _BUFFERS:
            arguments.append(size)
        elif roles[index : index + 1] == [Role.TEXT] and not _NUMBERS & set(roles[index + 1 :]):
            arguments.append(_string(process, symbol, origin))
        elif tag == values.POINTER:
            arguments.append(
                memory.foreign(Origin.INPUT if origin is Origin.INPUT else Origin.FORGED).base
            )
        else:
            arguments.append(calls.convert(memory.made_up(tag, origin), parameter.type))
    return arguments


def _of_data(process: Process, symbol: Symbol, origin: Origin) -> Origin:
    """Any text or bytes are ordinary arguments for a function that a library exports."""
    is_exported = symbol.name in symbol.module.exports and not process.machine.program.has_main
    return Origin.INPUT if is_exported else origin


def _buffer(process: Process, size: Value, origin: Origin) -> Block:
    process.path.leave_out(f"buffers of more than {_MOST_BYTES} bytes")
    block = process.memory.allocate(size, Storage.CALLERS)
    block.lay(0, Run(Text(process.path, size, origin=origin), 0, size))
    return block


def _string(process: Process, symbol: Symbol, origin: Origin) -> int:
    string = world.any_string(process, 3, _of_data(process, symbol, origin))
    process.path.note(lambda: f"a string is {reading.quoted(string.render())}", replayable=False)
    return process.keep(string, Storage.CALLERS)


def _called(name: str, arguments: list[Any]) -> str:
    numbers = map(terms.concrete, arguments)
    shown = (
        str(each) if math.isnan(each) or abs(each) < values.MIDDLE or each < 0 else "..."
        for each in numbers
    )
    return f"the caller runs `{name}({', '.join(shown)})`"


def plan(program: Linked, named: Sequence[str]) -> list[Entry]:
    """The entry points that the user has named, or else those that the program has."""
    chosen = [
        Symbol(module, name)
        for module in (program.modules if program.has_main else program.modules[:1])
        for name in named
        if name in module.function_texts
    ]
    entries: list[Entry] = []
    for symbol in chosen or program.entries:
        if symbol.name == "main":
            entries.append(Main(symbol))
        elif symbol.name == FUZZ_TARGET:
            entries.append(FuzzTarget(symbol))
        else:
            entries.append(Call(symbol, trusted=bool(chosen)))
    return entries
