"""Where a search starts, and what the code is given there."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol

from rave.c.entries import planning
from rave.c.entries.planning import Slot
from rave.c.entries.traits import Traits
from rave.c.frontend import ir
from rave.c.frontend.link import FUZZ_TARGET, Linked, Symbol
from rave.c.frontend.preconditions import PREFIX
from rave.c.frontend.types import Form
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
        trusted = self.trusted or self.symbol.precondition is not None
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


def _call(process: Process, symbol: Symbol, arguments: list[Any]) -> Any:
    rest: list[Any] = [[]] if symbol.module.function(symbol.name).variadic else []
    if rest:
        process.path.give_up(f"{symbol.name}, whose arguments only a caller can tell")
    if (test := symbol.precondition) and not process.machine.function(test)(0, *arguments):
        raise PathEndedError
    return process.machine.function(symbol)(0, *arguments)


def _arguments(process: Process, symbol: Symbol, origin: Origin) -> list[Any]:
    """Any numbers, any strings, and pointers to objects of their own."""
    function, memory = symbol.module.function(symbol.name), process.memory
    slots = planning.slots_of(symbol, _traits(process.machine.program)) or []
    slots = slots if len(slots) == len(function.parameters) else []
    arguments: list[Any] = []
    while len(arguments) < len(function.parameters):
        kind, rest = function.parameters[len(arguments)].type, slots[len(arguments) :]
        if not kind.is_scalar:
            process.path.give_up(f"{symbol.name}, whose parameters are vectors")
        is_range = len(rest) > 1 and planning.is_range(*rest[:2])
        if is_range or _is_buffer(rest):
            data = _of_data(process, symbol, origin)
            element = rest[0].type.target.size or 1
            size = element * process.path.fresh("length", 0, _MOST_BYTES // element, 8, data)
            start = _buffer(process, size, data if element == 1 else origin).base
            arguments += (start, start + size if is_range else size)
        elif _is_string(rest):
            arguments.append(_string(process, symbol, origin))
        elif kind is ir.POINTER:
            forged = Origin.INPUT if origin is Origin.INPUT else Origin.FORGED
            arguments.append(memory.foreign(forged).base)
        else:
            arguments.append(calls.convert(memory.made_up(values.tag_of(kind), origin), kind))
    return arguments


_traits = functools.lru_cache(1)(Traits)


def _is_buffer(slots: Sequence[Slot]) -> bool:
    """Whether they start with a pointer to bytes, and a `size_t`."""
    if len(slots) < 2 or slots[0].type.form is not Form.POINTER:
        return False
    element = slots[0].type.target
    return (element.size == 1 or element.form is Form.VOID) and "size_t" in slots[1].type.aliases


def _is_string(slots: Sequence[Slot]) -> bool:
    """Whether they start with a `const char *`, and no number follows that could be its length."""
    if not slots or slots[0].type.form is not Form.POINTER:
        return False
    numbers = (Form.INTEGER, Form.ENUMERATION, Form.REAL)
    is_text = slots[0].type.target.name == "char" and slots[0].type.target.is_constant
    return is_text and not any(each.type.form in numbers for each in slots[1:])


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
    """The entry points that the user has named, or else those that the program has.

    From then on, the program counts what they and its preconditions call as reached.
    """
    chosen = [
        Symbol(module, name)
        for module in (program.modules if program.has_main else program.modules[: program.own])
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
    program.other_roots = [each.symbol for each in entries] + [
        Symbol(module, name)
        for module in program.modules
        for name in module.function_texts
        if name.startswith(PREFIX)
    ]
    return entries
