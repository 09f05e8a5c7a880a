"""Translate a function to WebAssembly text: its blocks, its probes, and its way in and out.

A run is stopped by setting `Word.STATE`, which every caller tests. That is far quicker than a trap,
tells the calls that led to a fault, and also carries out `longjmp`.
"""

from collections.abc import Sequence

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend import ir
from rave.c.frontend.ir import (
    Block,
    Function,
    Instruction,
    Kind,
    Operand,
    Special,
    UnsupportedError,
)
from rave.c.fuzz.wasm import arithmetic, calls, control_flow, layout
from rave.c.fuzz.wasm.body import Body, Trust, get, put, second
from rave.c.fuzz.wasm.calls import Linker
from rave.c.fuzz.wasm.control_flow import Loop
from rave.c.fuzz.wasm.instructions import UNSET, Instructions
from rave.c.fuzz.wasm.layout import State, Word
from rave.c.fuzz.wasm.probes import Comparison, Probes, ways_out

_LOCALS = (
    "(local $frame i64) (local $spent i64) (local $pointer i64) (local $jumped i64) "
    "(local $address i32) (local $entry i32) (local $entries i32) (local $label i32)"
)
_JUMPS = frozenset({"br", "switch", "indirectbr", "setjmp", "ret", "unreachable"})
_FUEL = {"load": 3, "store": 3, "call": 6}
_FEW_CASES, _MOST_GAPS = 4, 300


def translate(function: Function, label: str, trust: Trust, linker: Linker, probes: Probes) -> str:
    return _Translator(function, trust, linker, probes).text(label)


class _Translator:
    def __init__(self, function: Function, trust: Trust, linker: Linker, probes: Probes) -> None:
        self._function, self._linker, self._probes = function, linker, probes
        self._body = Body(function, trust, probes, linker.constant)
        self._emit = self._body.emit
        self._instructions = Instructions(self._body, linker)
        self._is_users = trust is Trust.USER
        first = probes.add_function(function) if self._is_users else 0
        self._counters = {name: first + index for index, name in enumerate(function.blocks)}
        self._order = control_flow.reverse_postorder(function)
        self._position = {name: index for index, name in enumerate(self._order)}
        self._catches = any(each.op == "setjmp" for each in function.instructions)
        self._nested = None if self._catches else control_flow.nested(function, self._order)
        self._heads = {
            target
            for name in self._order
            for target in function.blocks[name].successors
            if self._position[target] <= self._position[name]
        }
        self._current = self._order[0]
        self._ways_out = ways_out(function) if self._is_users else {}

    def text(self, label: str) -> str:
        body, function = self._body, self._function
        self._copy_parameters()
        if self._nested is None:
            self._dispatch()
        else:
            self._sequence(self._nested)
        blocks = body.lines.copy()
        body.lines.clear()
        self._wrap(blocks)
        parameters = " i64" * len(function.parameters)
        rest = "(param $rest i64)" if function.variadic else ""
        others = " ".join(f"(local {name} i64)" for name in body.locals)
        head = f"(func {label} (param{parameters}) {rest} (result i64) {_LOCALS} {others}"
        return "\n".join([head, *body.lines, ")"])

    def _copy_parameters(self) -> None:
        body = self._body
        for at, parameter in enumerate(self._function.parameters):
            if parameter.copied and (copy := self._linker.of_runtime("memmove")):
                size = parameter.copied.size
                pointer = body.add_object(parameter.name, size, parameter.copied.align)
                body.alias(parameter.name, pointer)
                body.begin_object(parameter.name)
                self._emit(f"{pointer} local.get {at} i64.const {size} call {copy.label} drop")

    def _wrap(self, blocks: list[str]) -> None:
        body, emit, function = self._body, self._emit, self._function
        body.instruction = next((i for i in function.instructions if i.note), body.instruction)
        is_leaf = not any(each.op == "call" for each in function.instructions)
        has_frame = body.objects or (self._is_users and not is_leaf) or self._catches
        has_frame = has_frame or any(i.op == "alloca" and i.args for i in function.instructions)
        for name in sorted(self._instructions.may_be_unset):
            emit(f"{UNSET} local.set {body.shared(name)}")
        emit("block $return (result i64)")
        if has_frame:
            self._push_frame()
        emit("loop $dispatch" if self._nested is None else "block")
        emit("block $unwind (result i32) block $fault (result i32) block $access (result i32)")
        body.lines += blocks
        emit("unreachable end local.get $pointer call $bad_access br $unwind end call $fault end")
        emit("call $unwound")
        if self._catches:
            is_jump = f"{get(Word.STATE)} i64.const {State.JUMPING.value} i64.eq"
            emit(f"{is_jump} {get(Word.JUMP_FRAME)} local.get $frame i64.eq i32.and if")
            emit(f"{put(Word.STATE, 'i64.const 0')} {put(Word.TOP, get(Word.JUMP_TOP))}")
            emit(f"{get(Word.JUMP_VALUE)} local.set $jumped")
            emit(f"{get(Word.JUMP_LABEL)} i32.wrap_i64 local.set $label br $dispatch end")
        emit("end i64.const 0 end")
        for name in self._instructions.unscoped:
            body.end_object(name)
        if has_frame:
            emit(put(Word.TOP, "local.get $frame"))
        body.pay()

    def _push_frame(self) -> None:
        body = self._body
        size = body.frame_bytes + -body.frame_bytes % 16
        step = (body.objects << 32) + min(size, layout.STACK_BYTES + 16)
        top = f"{get(Word.TOP)} local.tee $frame i64.const {step} i64.add local.tee $pointer"
        self._emit(put(Word.TOP, top))
        if body.objects:
            self._emit(f"{arithmetic.entry_of('local.get $frame')} local.set $entries")
        # The record is never above the limit, so one test serves for both.
        site = body.site(Weakness.STACK if size > 2**20 else Weakness.RECURSION)
        is_deeper = f"local.get $pointer i32.wrap_i64 {get(Word.DEEPEST)} i32.wrap_i64 i32.gt_u"
        self._emit(f"{is_deeper} {get(Word.FUEL)} i64.const 0 i64.lt_s i32.or if")
        self._emit(f"i32.const {site} call $deepen if i64.const 0 return end end")

    # Blocks

    def _sequence(self, members: Sequence[str | Loop]) -> None:
        """A jump forward leaves the `block` that ends just before its target."""
        names = [each if isinstance(each, str) else each.head for each in members]
        self._emit(" ".join(f"block $b{self._position[name]}" for name in reversed(names[1:])))
        for index, member in enumerate(members):
            if index:
                self._emit("end")
            if isinstance(member, str):
                self._block(self._function.blocks[member])
            else:
                self._emit(f"loop $l{self._position[member.head]}")
                self._sequence(member.members)
                self._emit("end")

    def _dispatch(self) -> None:
        """Where the loops do not nest, a jump back goes through a table."""
        labels = [f"$b{position}" for position in range(len(self._order))]
        self._emit(" ".join(f"block {label}" for label in reversed(labels)))
        setjmps = (each for each in self._function.instructions if each.op == "setjmp")
        self._heads.update(each.targets[0] for each in setjmps)
        table = (
            labels[at] if name in self._heads else "$b0" for at, name in enumerate(self._order)
        )
        self._emit(f"local.get $label br_table {' '.join(table)} $b0")
        for name in self._order:
            self._emit("end")
            self._block(self._function.blocks[name])

    def _block(self, block: Block) -> None:
        body, self._current = self._body, block.name
        body.start_block()
        if self._is_users:
            self._count(self._counters[block.name])
        body.spend(sum(map(self._fuel, block.instructions)))
        if block.name in self._heads:
            body.pay()
            self._emit("i64.const 0 local.set $spent")
            if body.trust is not Trust.RUNTIME:
                body.stop_without_fuel()
        for instruction in block.instructions:
            body.instruction = instruction
            try:
                if instruction.op in ("icmp", "switch") and self._is_users:
                    self._log_operands(instruction)
                if instruction.op in _JUMPS:
                    if block.name in self._ways_out and len(self._ways_out) > 1:
                        self._emit(put(Word.WAY_OUT, f"i64.const {self._ways_out[block.name]}"))
                    self._set_phis(instruction)
                    getattr(self, f"_{instruction.op}")(instruction)
                else:
                    self._instructions.translate(instruction)
            except UnsupportedError:
                body.give_up()
                return

    def _count(self, counter: int, amount: str = "i32.const 1") -> None:
        at = f"offset={layout.COVERAGE + counter}"
        self._emit(f"i32.const 0 i32.const 0 i32.load8_u {at} {amount} i32.add i32.store8 {at}")

    def _fuel(self, instruction: Instruction) -> int:
        if instruction.args and instruction.op in ("load", "store", "begin", "end"):
            if type(address := instruction.args[-1]) is str and address in self._function.registers:
                return 0
        return _FUEL.get(instruction.op, instruction.op != "alloca")

    def _log_operands(self, test: Instruction) -> None:
        kind, operands = test.types[0], test.args[: 2 if test.op == "icmp" else 1]
        if kind.kind is not Kind.INTEGER or not 8 <= kind.bits <= 64 or test.synthetic:
            return
        if 0 in operands and test.detail in ("eq", "ne"):
            return
        assert test.block
        last = test.block.instructions[-1]
        chooses = last is test or last.args[:1] == [test.name]
        targets = self._probes.ways[test.block] if chooses else ()
        slot = self._probes.add_comparison(Comparison(test, self._counters[self._current], targets))
        if test.op == "icmp" and all(places := list(map(self._address_of_byte, operands))):
            logs = f"{get(Word.LOGS_TEXTS)} i32.wrap_i64"
            self._emit(f"{logs} if {' '.join(places)} call $__rave_log_bytes drop end")
        for at, operand in enumerate(operands):
            if type(operand) is str:
                self._emit(
                    f"i32.const 0 {self._body.argument(at)} i64.store offset={slot + 8 * at}"
                )

    def _address_of_byte(self, operand: Operand) -> str:
        """If this block has just read it from memory."""
        source = self._function.definition(operand)
        if source and source.op in ("sext", "zext"):
            source = self._function.definition(source.args[0])
        if not source or source.op != "load" or source.type.size != 1:
            return ""
        is_here = source.block is self._function.blocks[self._current]
        is_in_memory = source.args[0] not in self._function.registers
        return self._body.value(source.args[0], ir.POINTER) if is_here and is_in_memory else ""

    # Jumps

    def _set_phis(self, terminator: Instruction) -> None:
        for target in dict.fromkeys(terminator.targets):
            for phi in self._function.blocks[target].instructions:
                if phi.op != "phi":
                    break
                index = phi.targets.index(self._current)
                if phi.args[index] is not Special.POISON:
                    value = calls.escaping(self._body, self._linker, phi, index)
                    self._emit(f"{value} local.set {self._body.shared(phi.name)}")

    def _label(self, target: str) -> str:
        position = self._position[target]
        if position > self._position[self._current]:
            return f"$b{position}"
        return "" if self._nested is None else f"$l{position}"

    def _jump(self, target: str, condition: str = "") -> None:
        if not (label := self._label(target)):
            self._emit(f"i32.const {self._position[target]} local.set $label")
        self._emit(f"{condition} br{'_if' if condition else ''} {label or '$dispatch'}")

    def _br(self, instruction: Instruction) -> None:
        if instruction.args:
            is_true = f"{self._body.argument(0)} i32.wrap_i64"
            ways = self._probes.ways.get(self._function.blocks[self._current], ())
            for way, target, test in zip(ways, instruction.targets, ("i32.eqz", ""), strict=False):
                if way != self._counters[target]:
                    self._count(way, f"{is_true} {test} i32.eqz")
            self._jump(instruction.targets[0], is_true)
        self._jump(instruction.targets[-1])

    def _switch(self, instruction: Instruction) -> None:
        chosen, (default, *targets) = self._body.argument(0), instruction.targets
        values = [each for each in instruction.args[1:] if isinstance(each, int)]
        cases = dict(zip(values, targets, strict=True))
        span = max(cases) - min(cases) + 1 if len(cases) > _FEW_CASES else 0
        if 0 < span < len(cases) + _MOST_GAPS and all(map(self._label, instruction.targets)):
            index = f"{chosen} i64.const {min(cases)} i64.sub"
            self._jump(default, f"{index} i64.const {span} i64.ge_u")
            table = (cases.get(value, default) for value in range(min(cases), max(cases) + 1))
            self._emit(f"{index} i32.wrap_i64 br_table {' '.join(map(self._label, table))}")
            return
        for value, target in cases.items():
            self._jump(target, f"{chosen} i64.const {value} i64.eq")
        self._jump(default)

    def _indirectbr(self, instruction: Instruction) -> None:
        for target in dict.fromkeys(instruction.targets):
            label = self._body.value(ir.Label(target), ir.POINTER)
            self._jump(target, f"{self._body.argument(0)} {label} i64.eq")
        self._unreachable(instruction)

    def _setjmp(self, instruction: Instruction) -> None:
        body, target = self._body, instruction.targets[0]
        body.alias(instruction.name, "local.get $jumped")
        landing = f"local.get $frame i64.const {self._position[target]}"
        self._emit(f"{body.argument(0)} {landing} call $__rave_setjmp local.set $jumped")
        body.unwind_if_stopped(body.site(Weakness.WRITE))
        self._jump(target)

    def _ret(self, instruction: Instruction) -> None:
        body, result = self._body, "i64.const 0"
        if instruction.args:
            result = calls.escaping(body, self._linker, instruction, 0)
            if instruction.types[0].kind is Kind.STRUCT:
                half = body.value(second(str(instruction.args[0])), ir.POINTER)
                self._emit(put(Word.SECOND_RESULT, half))
        self._emit(f"{result} br $return")

    def _unreachable(self, instruction: Instruction) -> None:
        self._emit(f"i32.const {self._body.site(Weakness.UNDEFINED)} br $fault")
