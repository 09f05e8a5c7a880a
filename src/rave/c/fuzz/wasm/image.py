"""Link a program with the library's models and the runtime, and lay out its variables."""

import functools
import struct
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rave.c.frontend import ir
from rave.c.frontend.ir import Address, Kind, Operand, Special, Type, UnsupportedError
from rave.c.frontend.link import Linked, Symbol
from rave.c.frontend.module import Module
from rave.c.frontend.names import canonical
from rave.c.fuzz.wasm import arithmetic, calls, layout
from rave.c.fuzz.wasm.body import Trust, put
from rave.c.fuzz.wasm.calls import Callee
from rave.c.fuzz.wasm.layout import Word
from rave.c.fuzz.wasm.probes import Probes, ways_out
from rave.c.fuzz.wasm.translate import translate
from rave.c.fuzz.wasm.variables import Variables
from rave.c.libc.shelf import MODELS, Shelf
from rave.c.libc.state import contracts
from rave.c.machine import extended

_FOLDER = Path(__file__).parents[1] / "runtime"
RUNTIME = Shelf(_FOLDER, tuple(f"-D{name}={value}" for name, value in layout.macros().items()))
_ENTRY = "__rave_entry"
_CALLED_BY_NAME = frozenset(
    f"__rave_{name}"
    for name in "batch bad_access notice within_field grow setjmp log_bytes".split()
)
"""The translator writes calls of these, so their labels are their names."""
_IN_WEBASSEMBLY = {"__wasm_copy": 3, "__wasm_fill": 3, "__wasm_run": 0, "__rave_invoke": 3}
_IN_WEBASSEMBLY |= {"__wasm_has_new_coverage": 1}
_IN_WEBASSEMBLY |= dict.fromkeys(("__wasm_sqrt", "__wasm_floor", "__wasm_rint"), 1)


@dataclass(frozen=True)
class Start:
    runner: str
    """The function of the runtime, or the model, that a run starts with."""
    functions: Sequence[Symbol]
    """The user's entry point, or all that a script can call."""


class Image:
    def __init__(self, program: Linked, start: Start) -> None:
        self._program, self._start = program, start
        self._users = set(program.modules)
        self.probes, self.variables = Probes(), Variables()
        self.instructions = 0
        self._labels: dict[Symbol, str] = {}
        self._pending: list[Symbol] = []
        self._table: dict[str, int] = {}
        self._pointers: dict[Symbol | str, int] = {}
        self._uninitialised: list[tuple[Symbol, int]] = []
        self._jump_labels: dict[str, int] = {}
        own = (module.function(name) for module, name in program.functions)
        self._calls = Counter(each.callee for function in own for each in function.instructions)
        self.text = self._link()

    def _link(self) -> str:
        for name in sorted(_CALLED_BY_NAME):
            self.of_runtime(name)
        functions = [_runtime_text(), self._run_function(), self._invoke_function()]
        while self._pending or self._uninitialised:
            if self._pending:
                functions.append(self._translate(self._pending.pop()))
            else:
                self._initialise(*self._uninitialised.pop())
        self.probes.require_room()
        types = (
            f"(type $of{arity} (func (param{' i64' * arity}) (result i64)))"
            for arity in range(calls.MAX_ARITY + 1)
        )
        pages = (layout.PRISTINE + len(self.variables.writable)) // 2**16 + 2
        return "\n".join(
            [
                "(module",
                *types,
                f'(memory (export "memory") {pages} {pages})',
                f"(table {len(self._table) + 1} funcref)",
                f"(elem (i32.const 1) func {' '.join(self._table)})",
                '(export "batch" (func $__rave_batch))',
                *functions,
                ")",
            ]
        )

    def _translate(self, symbol: Symbol) -> str:
        function, trust = symbol.module.function(symbol.name), self._trust(symbol.module)
        self.instructions += len(function.instructions)
        names = _Names(self, symbol.module)
        return translate(function, self._labels[symbol], trust, names, self.probes)

    def _trust(self, module: Module) -> Trust:
        if module in self._users:
            return Trust.USER
        return Trust.RUNTIME if RUNTIME.holds(module) else Trust.MODEL

    def _run_function(self) -> str:
        runner = self.of_runtime(self._start.runner)
        assert runner
        first = map(self.function, self._program.listed("llvm.global_ctors"))
        steps = (
            f"{'i64.const 0 ' * each.arity} call {each.label} "
            f"i32.const 0 i32.load offset={Word.STATE.value} br_if 0 drop"
            for each in (*first, runner)
        )
        return f"(func $__wasm_run (result i64) {' '.join(steps)} i64.const 0)"

    def _invoke_function(self) -> str:
        """It calls one of the start's functions, by its index, with the values of an array."""
        callees = list(map(self.function, self._start.functions))
        lines = ["(func $__rave_invoke (param i64 i64 i64) (result i64)"]
        lines.append(put(Word.CALLS_MADE, "local.get 2 i64.const 1 i64.add"))
        indices = " ".join(map(str, range(len(callees) + 1)))
        lines.append(f"{'block ' * (len(callees) + 1)} local.get 0 i32.wrap_i64 br_table {indices}")
        for symbol, callee in zip(self._start.functions, callees, strict=True):
            lines.append("end")
            for at, parameter in enumerate(symbol.module.function(symbol.name).parameters):
                value = f"local.get 1 i32.wrap_i64 i64.load offset={8 * at}"
                lines.append(f"{value} {arithmetic.narrowed(parameter.type)}")
            lines.append(f"{'i64.const 0' * callee.is_variadic} call {callee.label} return")
        return "\n".join([*lines, "end i64.const 0)"])

    def resolve(self, module: Module, name: str) -> Symbol | None:
        if module in self._users:
            if found := self._program.resolve(module, name):
                return found
            if name.startswith(("__rave", "__wasm")) and not name.startswith("__rave_stand_in"):
                return None
        elif name == _ENTRY:
            return self._start.functions[0]
        elif module.defines(name) and not (MODELS.holds(module) and RUNTIME.has(name)):
            return Symbol(module, name)
        name = canonical(name)
        found = RUNTIME.find(name) or MODELS.find(name)
        if found is None and name.endswith(("f", "l")):
            found = RUNTIME.find(name[:-1])
            return found if found and found.module.unit.path.endswith("numbers.c") else None
        return found

    def of_runtime(self, name: str) -> Callee | None:
        symbol = RUNTIME.find(name) or MODELS.find(name)
        return self.function(symbol) if symbol else None

    def callee(self, module: Module, name: str, is_used: bool) -> Callee | None:
        is_users = module in self._users
        if name in _IN_WEBASSEMBLY and not is_users:
            return Callee(f"${name}", _IN_WEBASSEMBLY[name])
        symbol = self.resolve(module, name)
        if symbol is None:
            does_nothing = name.startswith("__rave_stand_in" if is_users else "__rave")
            return Callee("", 0) if does_nothing else None
        if symbol.name not in symbol.module.function_texts:
            return None
        is_shared = MODELS.holds(symbol.module)
        if is_users and is_used and is_shared and not contracts.is_realistic(canonical(name)):
            return None
        return self.function(symbol)

    def function(self, symbol: Symbol) -> Callee:
        is_users = symbol.module in self._users
        if symbol not in self._labels:
            is_named = symbol.name in _CALLED_BY_NAME and not is_users
            self._labels[symbol] = f"${symbol.name if is_named else f'f{len(self._labels)}'}"
            self._pending.append(symbol)
        function = symbol.module.function(symbol.name)
        arity = len(function.parameters) + function.variadic
        ways = set(ways_out(function).values()) if is_users and self._calls[symbol.name] > 1 else ()
        return Callee(self._labels[symbol], arity, function.variadic, is_users, len(ways))

    def pointer(self, module: Module, name: str) -> int:
        symbol = self.resolve(module, name)
        if (key := symbol or name) not in self._pointers:
            self._pointers[key] = self._new_pointer(symbol)
        return self._pointers[key]

    def _new_pointer(self, symbol: Symbol | None) -> int:
        if symbol and symbol.name in symbol.module.function_texts:
            callee = self.function(symbol)
            index = self._table.setdefault(callee.label, len(self._table) + 1)
            return calls.function_pointer(index, callee.arity)
        try:
            variable = symbol.module.variable(symbol.name) if symbol else None
        except UnsupportedError:
            variable = None
        if symbol is None or variable is None:
            return self.variables.add_unknown()
        pointer = self.variables.add(variable.type.size, variable.constant)
        self._uninitialised.append((symbol, pointer))
        return pointer

    def _initialise(self, symbol: Symbol, pointer: int) -> None:
        variable = symbol.module.variable(symbol.name)
        pending: list[tuple[int, Operand, Type]] = [(0, variable.value, variable.type)]
        for offset, value, kind in pending:  # grows as aggregates are opened
            if isinstance(value, tuple):
                members = zip(value, kind.parts(), strict=True)
                pending += ((offset + at, member, part) for member, (at, part) in members)
            elif not isinstance(value, Special):
                self.variables.write(pointer, offset, self._bytes(symbol.module, value, kind))

    def _bytes(self, module: Module, value: Operand, kind: Type) -> bytes:
        if isinstance(value, bytes):
            return value
        if isinstance(value, float) and kind.bits == 32:
            return struct.pack("<f", value)
        size = kind.size if kind.kind is Kind.INTEGER else 8
        return (self.constant(module, value, kind) % (1 << 8 * size)).to_bytes(size, "little")

    def constant(self, module: Module, operand: Operand, kind: Type) -> int:
        if isinstance(operand, Address):
            return self.pointer(module, operand.symbol) + operand.offset
        if isinstance(operand, ir.Label):
            return self._jump_labels.setdefault(operand.name, 1 + len(self._jump_labels))
        if isinstance(operand, ir.LongDouble):
            return arithmetic.real_bits(extended.to_double(extended.from_bits(operand.bits)))
        if isinstance(operand, float):
            return arithmetic.real_bits(operand)
        if isinstance(operand, int | Special):
            return operand if isinstance(operand, int) else 0
        raise UnsupportedError("a structure as a constant")


class _Names:
    """The `Linker` of one file."""

    def __init__(self, image: Image, module: Module) -> None:
        self._image, self._module = image, module

    def constant(self, operand: Operand, kind: Type) -> int:
        return self._image.constant(self._module, operand, kind)

    def field_pointer(self, address: Address) -> int:
        assert address.field
        whole, (start, size) = self._image.pointer(self._module, address.symbol), address.field
        return self._image.variables.field(whole, start, size) + address.offset - start

    def room_at(self, address: Address) -> int:
        whole = self._image.pointer(self._module, address.symbol)
        return self._image.variables.room(whole, address.offset)

    def of_runtime(self, name: str) -> Callee | None:
        return self._image.of_runtime(name)

    def callee(self, name: str, is_used: bool) -> Callee | None:
        return self._image.callee(self._module, name, is_used)


@functools.cache
def _runtime_text() -> str:
    return (_FOLDER / "runtime.wat").read_text().format_map(layout.macros())
