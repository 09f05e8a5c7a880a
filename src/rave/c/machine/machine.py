"""A loaded program: its translated functions, bound to memory and to the library."""

import re
import weakref
from collections.abc import Callable
from typing import Any, Protocol

from rave.c.checked import checks
from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Function, Type, UnsupportedError
from rave.c.frontend.link import Linked, Symbol
from rave.c.frontend.module import Module
from rave.c.machine import calls, extended, reals, terms, values
from rave.c.machine.atomics import Atomics
from rave.c.machine.code import Callee, Code, Constant, Signature
from rave.c.machine.data import Globals
from rave.c.machine.memory import Block, Memory, Storage
from rave.c.machine.operations import Operations
from rave.c.machine.path import Path
from rave.c.machine.sites import SITES
from rave.c.machine.stack import LongJump, Stack
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import Value
from rave.c.machine.threads import Threads
from rave.c.machine.translate import translate

CODE = "__code__"
"""In the globals of every translated function: its `Code`."""
_STEPS_PER_INSTRUCTION = 600
_translations: weakref.WeakKeyDictionary[Module, dict[str, Code]] = weakref.WeakKeyDictionary()


_FOR_MODELS_ONLY = re.compile(r"__rave_(?!stand_in_)")
"""With these primitives, checked code could tell the engine what to believe."""


class Library(Protocol):
    def definition(self, name: str) -> Symbol | None:
        """Its model in C."""

    def primitive(self, name: str, signature: Signature) -> Callable[..., Any] | None:
        """Its model in Python."""

    def under_contract(
        self, name: str, model: calls.Routine, signature: Signature
    ) -> calls.Routine:
        """A model as the user's code calls it, with the failures that its contract allows."""

    def variable(self, name: str, block: Block) -> bool:
        """Set up a variable of the library. False if it has none of that name."""


class Machine:
    def __init__(self, program: Linked, library: Library) -> None:
        self.program, self._library = program, library
        self.path = Path()
        self.globals = Globals(self.path, self._resolve)
        self.memory = Memory(self.path, self._make_global)
        self.stack = Stack(self.memory)
        self.threads = Threads(self.memory, self.stack)
        self.covered: dict[Function, bytearray] = {}
        """For each of the user's functions, which blocks any run has entered."""
        self._functions: dict[Symbol, Callable[..., Any]] = {}
        self._callees: dict[tuple[int, Signature], Callable[..., Any]] = {}
        self._helpers = self._make_helpers()
        self.loaded_steps = 0
        """What translating the functions that have been called counts for."""
        self.on_load: Callable[[Module, Function], None] = lambda module, function: None
        """Hears of each of the user's functions before it first runs."""

    def when_out_of_fuel(self, handler: Callable[[], None]) -> None:
        self._helpers["out_of_fuel"] = handler

    def reset(self, outside: Callable[[], Any]) -> None:
        """`outside` gives the state that the library keeps."""
        self.outside = outside
        self.has_used_globals = False
        self.memory.reset()
        self.stack.reset()
        self.threads.reset()

    def _make_helpers(self) -> dict[str, Any]:
        memory = self.memory
        helpers: dict[str, Any] = {
            "__builtins__": {"type": type, "int": int, "object": object, "abs": abs}
        }
        for source in (Operations(self.path, memory), Atomics(memory, self.threads)):
            helpers |= {name: getattr(source, name) for name in dir(source) if name[0] != "_"}
        # Races show only to `locate`, which the quick way to memory goes round.
        has_threads = self.program.has_threads
        return helpers | {
            "path": self.path,
            "stack": self.stack,
            "load": self._load_in_thread if has_threads else memory.load,
            "store": memory.write if has_threads else memory.store,
            "read": memory.read,
            "write": memory.write,
            "read_parts": self._read_parts,
            "write_parts": self._write_parts,
            "within_field": memory.within_field,
            "first_field": self._first_field,
            "callee": self.callee,
            "plain": values.plain,
            "to_bits": values.to_integer,
            "from_bits": values.from_integer,
            "choose": terms.choose,
            "single": reals.single,
            "calculate": extended.calculate,
            "to_double": extended.to_double,
            "LongJump": LongJump,
            "Unset": values.Unset,
            "UNSET": values.UNSET,
            "NO_RESULT": values.NO_RESULT,
        }

    def _resolve(self, module: Module, name: str) -> Symbol | str:
        if module in self.program.modules:
            found = self.program.resolve(module, name)
        else:
            found = Symbol(module, name) if module.defines(name) else None
        return found or self._library.definition(name) or name

    def _make_global(self, number: int) -> Block | None:
        symbol = self.globals.symbol(number)
        if symbol is None:
            return None
        if isinstance(symbol, Symbol):
            try:
                block = self.globals.block(number, symbol)
            except UnsupportedError as error:
                self.path.give_up(f"what follows {error}")
            if symbol.module not in self.program.modules:
                block.resource = "library"
            elif block.storage is Storage.GLOBAL:
                self.has_used_globals = True
        else:
            block = Block(self.path, number, 8, Storage.GLOBAL)
            if not self._library.variable(symbol, block):
                self.path.leave_out(f"the value of {symbol}, which is not defined")
                block.storage = Storage.FOREIGN
                self.memory.forget(block, Origin.GUESS)
        self.memory.blocks[number] = block
        return block

    def function(self, symbol: Symbol) -> Callable[..., Any]:
        """It takes the depth of the stack, and then its own parameters."""
        if symbol not in self._functions:
            self._functions[symbol] = self._load(symbol)
        return self._functions[symbol]

    def translated(self, symbol: Symbol) -> Code:
        module, name = symbol
        translated = _translations.setdefault(module, {})
        if name not in translated:
            if is_users := module in self.program.modules:
                checks.insert(module.function(name), module.flexible)
            translated[name] = translate(module.function(name), is_users)
        self.loaded_steps += _STEPS_PER_INSTRUCTION * len(translated[name].function.instructions)
        return translated[name]

    def _load(self, symbol: Symbol) -> Callable[..., Any]:
        module, code = symbol.module, self.translated(symbol)
        is_users = module in self.program.modules
        names = {**self._helpers, CODE: code}
        for key, value in code.names.items():
            if isinstance(value, Constant):
                value = self.globals.constant(module, value.operand, value.type)
            elif isinstance(value, Callee):
                value = self._linked_on_first_call(names, key, module, value)
            names[key] = value
        if not is_users:
            names["load"] = self.memory.load_in_model
        else:
            self.on_load(module, code.function)
            names[SITES] = [line.site for line in code.lines]
            names["seen"] = self.covered[code.function] = bytearray(len(code.function.blocks))
        assert code.compiled
        exec(code.compiled, names)
        loaded: Callable[..., Any] = names["function"]
        return loaded

    def _linked_on_first_call(
        self, names: dict[str, Any], key: str, module: Module, callee: Callee
    ) -> Callable[..., Any]:
        def link(*arguments: Any) -> Any:
            target = self._resolve(module, callee.name)
            names[key] = self._link(target, callee.signature, module in self.program.modules)
            return names[key](*arguments)

        return link

    def _link(self, target: Symbol | str, signature: Signature, by_user: bool) -> calls.Routine:
        if isinstance(target, str):
            name, model = target, self._library.primitive(target, signature)
            if model is None or (by_user and _FOR_MODELS_ONLY.match(name)):
                return calls.guess(self.memory, target, signature)
        else:
            if target.name not in target.module.function_texts:
                self.path.fail(Weakness.WILD)
            function = target.module.function(target.name)
            is_users = target.module in self.program.modules
            name = target.name
            model = calls.adapt(self.memory, self.function(target), function, signature, is_users)
            if is_users or name not in target.module.exports:
                return model
        return self._library.under_contract(name, model, signature) if by_user else model

    def callee(self, pointer: Value, signature: Signature) -> Callable[..., Any]:
        """What a pointer to a function points to."""
        block = self.memory.blocks.get(terms.concrete(pointer) >> values.ZONE_BITS)
        if block and block.storage is Storage.FOREIGN:
            return calls.guess(self.memory, "a function that is passed in", signature)
        address = self.path.each(pointer)
        if (address, signature) not in self._callees:
            target = self.globals.symbol(address >> values.ZONE_BITS)
            if target is None or address != self.globals.address(target):
                self.path.fail(Weakness.WILD if address else Weakness.NULL)
            self._callees[address, signature] = self._link(target, signature, by_user=True)
        return self._callees[address, signature]

    def _load_in_thread(self, pointer: Value, tag: int, align: int) -> Any:
        self.threads.count_load()
        return self.memory.checked_load(pointer, tag, align)

    def _first_field(self, pointer: int) -> Value:
        size = self.globals.first_field(pointer)
        return self.memory.within_field(pointer, size) if size else pointer

    def _read_parts(self, pointer: Value, kind: Type) -> Any:
        if kind.is_scalar:
            return self.memory.read(pointer, values.tag_of(kind), 1)
        return tuple(self._read_parts(pointer + at, part) for at, part in kind.parts())

    def _write_parts(self, pointer: Value, kind: Type, value: Any) -> None:
        if kind.is_scalar:
            self.memory.write(pointer, values.tag_of(kind), 1, value)
            return
        for index, (at, part) in enumerate(kind.parts()):
            self._write_parts(
                pointer + at, part, value[index] if isinstance(value, tuple) else value
            )
