"""Translate the instructions that compute, check, and use memory."""

from rave.c.checked import shape
from rave.c.checked.checks import EntersField, Holds, LeavesField, Range
from rave.c.checked.weaknesses import Weakness
from rave.c.frontend import ir, reader
from rave.c.frontend.ir import Address, Instruction, Kind, Special, UnsupportedError
from rave.c.fuzz.wasm import arithmetic, calls
from rave.c.fuzz.wasm.body import Body, Trust, parts_of, second
from rave.c.fuzz.wasm.calls import Linker

UNSET = "i64.const 0x5EADBEEF5EADBEEF"
"""What a variable that needs no memory holds until it is set."""
_ATOMIC = {"add": "add", "sub": "sub", "and": "and", "or": "or", "xor": "xor"}


class Instructions:
    def __init__(self, body: Body, linker: Linker) -> None:
        self._body, self._linker, self._function = body, linker, body.function
        self._is_users = body.trust is Trust.USER
        self._copies = shape.copies(self._function) if body.trust is not Trust.RUNTIME else set()
        self._doubtful = (
            shape.doubtful_loads(self._function, self._copies) if self._is_users else set()
        )
        loads = map(self._function.definitions.__getitem__, self._doubtful)
        self.may_be_unset = {str(load.args[0]) for load in loads}
        self.unscoped: list[str] = []
        """The objects that last until the function returns."""

    def translate(self, instruction: Instruction) -> None:
        op = instruction.op
        if Special.POISON in instruction.args and op != "phi":
            self._body.fail_if("i32.const 1", Weakness.UNDEFINED)
        if op in reader.BINARY or op in reader.CASTS or op in ("icmp", "fcmp", "fneg"):
            for kind in (instruction.type, instruction.types[0]):
                if not kind.is_scalar or (kind.kind is Kind.INTEGER and kind.bits > 64):
                    raise UnsupportedError("arithmetic on vectors, or on more than 64 bits")
        if op in reader.BINARY:
            self._binary(instruction)
        elif op in reader.CASTS:
            self._cast(instruction)
        elif op == "call":
            calls.translate(self._body, self._linker)
        elif op not in ("phi", "fence"):  # a phi is set by the blocks before it
            getattr(self, f"_{op}")(instruction)

    # Computing

    def _binary(self, instruction: Instruction) -> None:
        body, op, kind = self._body, instruction.op, instruction.type
        a, b = body.argument(0), body.argument(1)
        if kind.kind is Kind.REAL:
            if op == "fdiv":
                body.notice_if(f"{b} i64.const 1 i64.shl i64.eqz", Weakness.DIVISION)
            body.define(arithmetic.real(instruction, a, b))
            return
        is_variable = isinstance(instruction.args[1], str)
        if op in ("sdiv", "srem", "udiv", "urem") and (
            is_variable or instruction.args[1] in (0, -1)
        ):
            body.fail_if(f"{b} i64.eqz", Weakness.DIVISION)
            if op[0] == "s":
                is_least = f"{a} i64.const {-(1 << kind.bits - 1)} i64.eq"
                body.fail_if(f"{is_least} {b} i64.const -1 i64.eq i32.and", Weakness.OVERFLOW)
        elif op in ("shl", "lshr", "ashr") and is_variable and not instruction.synthetic:
            body.notice_if(f"{b} i64.const {kind.bits} i64.ge_u", Weakness.SHIFT)
        result = body.define(arithmetic.integer(instruction, a, b))
        for check in instruction.checks:
            if isinstance(check, Range):
                leaves = arithmetic.leaves_range(instruction, a, b, result, check.lo < 0)
                body.notice_if(leaves, check.above)

    def _cast(self, instruction: Instruction) -> None:
        body, a = self._body, self._body.argument(0)
        result = body.define(arithmetic.cast(instruction, a))
        if instruction.op in ("fptosi", "fptoui"):
            body.notice_if(arithmetic.does_not_fit(instruction, a), Weakness.CONVERSION)
        for check in instruction.checks:
            if isinstance(check, Range):
                body.notice_if(f"{a} {result} i64.ne", check.above)

    def _icmp(self, instruction: Instruction) -> None:
        body = self._body
        test = arithmetic.comparison(instruction, body.argument(0), body.argument(1))
        body.define(f"{test} i64.extend_i32_u")

    _fcmp = _icmp

    def _fneg(self, instruction: Instruction) -> None:
        self._body.define(f"{self._body.argument(0)} i64.const {-(2**63)} i64.xor")

    def _freeze(self, instruction: Instruction) -> None:
        self._body.define(self._body.argument(0))

    def _select(self, instruction: Instruction) -> None:
        test, a, b = map(self._body.argument, range(3))
        self._body.define(f"{a} {b} {test} i32.wrap_i64 select")

    def _extractvalue(self, instruction: Instruction) -> None:
        body, whole = self._body, str(instruction.args[0])
        body.define(body.value(whole if instruction.detail == "0" else second(whole), ir.POINTER))

    def _guard(self, instruction: Instruction) -> None:
        fails = f"{self._body.argument(0)} i64.eqz"
        for check in instruction.checks:
            if isinstance(check, Holds) and check.weakness is Weakness.LOST_BITS:
                self._body.notice_if(fails, check.weakness)
            elif isinstance(check, Holds):
                self._body.fail_if(fails, check.weakness)

    def _index(self, instruction: Instruction) -> None:
        body = self._body
        beyond = "gt_u" if instruction.detail == "address" else "ge_u"
        for check in instruction.checks:
            if isinstance(check, Holds):
                body.fail_if(f"{body.argument(0)} {body.argument(1)} i64.{beyond}", check.weakness)

    def _unknown(self, instruction: Instruction) -> None:
        raise UnsupportedError(instruction.detail)

    # Memory

    def _alloca(self, instruction: Instruction) -> None:
        body, name, size = self._body, instruction.name, instruction.subject.size
        if instruction.args:
            count = arithmetic.unsigned(body.argument(0), instruction.types[0])
            body.define(f"{count} i64.const {size} call $__rave_grow")
            body.unwind_if_stopped(body.site(Weakness.STACK))
        elif name in self._function.registers:
            body.frame_bytes += size  # so that the stack is full when the exact engine's is
        else:
            body.alias(name, body.add_object(name, size, instruction.align))
            users = self._function.users[name]
            if any(user.op == "enter" for user in users):
                body.end_object(name)
            elif not any(user.op == "begin" for user in users):
                body.begin_object(name)
                self.unscoped.append(name)

    def _begin(self, instruction: Instruction) -> None:
        body, name = self._body, str(instruction.args[0])
        if name in self.may_be_unset:
            body.emit(f"{UNSET} local.set {body.shared(name)}")
        elif name not in self._function.registers:
            body.begin_object(name)

    def _enter(self, instruction: Instruction) -> None:
        body, name = self._body, str(instruction.args[0])
        body.emit(f"{body.is_over(name)} if")
        body.begin_object(name)
        body.emit("end")

    def _end(self, instruction: Instruction) -> None:
        if instruction.args[0] not in self._function.registers:
            self._body.end_object(str(instruction.args[0]))

    def _address(self, index: int, kind: ir.Type, weakness: Weakness) -> str:
        body = self._body
        if isinstance(operand := body.instruction.args[index], Address):
            body.room[operand] = self._linker.room_at(operand)
        return body.address(
            index, arithmetic.width(kind) if kind.is_scalar else kind.size, weakness
        )

    def _load(self, instruction: Instruction) -> None:
        body, is_copy = self._body, instruction.name in self._copies
        if instruction.args[0] in self._function.registers:
            value = f"local.get {body.shared(str(instruction.args[0]))}"
            if instruction.name in self._doubtful:
                if not is_copy:
                    body.notice_if(f"{value} {UNSET} i64.eq", Weakness.UNINITIALISED)
                value = f"i64.const 0 {value} {value} {UNSET} i64.eq select"
            body.define(value)
            return
        (_, first), *rest = parts_of(instruction.type)
        address = self._address(0, instruction.type, Weakness.READ)
        if not is_copy:
            body.notice_if(arithmetic.is_unset(address, first), Weakness.UNINITIALISED)
        body.define(arithmetic.load(address, first))
        for offset, part in rest:
            local = body.shared(second(instruction))
            body.emit(f"{arithmetic.load(address, part, offset)} local.set {local}")

    def _store(self, instruction: Instruction) -> None:
        body, value = self._body, calls.escaping(self._body, self._linker, instruction, 0)
        if instruction.args[1] in self._function.registers:
            body.emit(f"{value} local.set {body.shared(str(instruction.args[1]))}")
            return
        (_, first), *rest = parts_of(instruction.types[0])
        address = self._address(1, instruction.types[0], Weakness.WRITE)
        body.store(address, first, value)
        for offset, part in rest:
            body.store(address, part, body.value(second(str(instruction.args[0])), part), offset)

    def _atomicrmw(self, instruction: Instruction) -> None:
        body, kind = self._body, instruction.types[1]
        if instruction.detail not in (*_ATOMIC, "xchg"):
            raise UnsupportedError(f"the atomic operation {instruction.detail}")
        address = self._address(0, kind, Weakness.WRITE)
        old, new = body.define(arithmetic.load(address, kind)), body.argument(1)
        if instruction.detail != "xchg":
            new = f"{old} {new} i64.{_ATOMIC[instruction.detail]}"
        body.store(address, kind, new)

    def _cmpxchg(self, instruction: Instruction) -> None:
        body, kind = self._body, instruction.types[1]
        address = self._address(0, kind, Weakness.WRITE)
        old = body.define(arithmetic.load(address, kind))
        is_expected = f"{old} {body.argument(1)} i64.eq"
        body.emit(f"{is_expected} i64.extend_i32_u local.set {body.shared(second(instruction))}")
        body.store(address, kind, f"{body.argument(2)} {old} {is_expected} select")

    def _getelementptr(self, instruction: Instruction) -> None:
        body, base = self._body, instruction.args[0]
        text = body.argument(0)
        for check in instruction.checks:
            if isinstance(check, EntersField):
                text = f"{text} i64.const {check.size} call $__rave_within_field"
            elif isinstance(check, LeavesField):
                text = arithmetic.plain(text)
        kind, offset, is_constant = ir.array(0, instruction.subject), 0, True
        for position in range(1, len(instruction.args)):
            if isinstance(index := instruction.args[position], int):
                step, kind = kind.member(index)
                offset += step
                continue
            kind, is_constant = kind.members[0], False
            scale = f"i64.const {kind.size} i64.mul" if kind.size != 1 else ""
            text += f" {body.argument(position)} {scale} i64.add"
        body.define(f"{text} i64.const {offset % 2**64} i64.add" if offset else text)
        if is_constant and type(base) is str and 0 <= offset <= body.room.get(base, -1):
            body.room[instruction.name] = body.room[base] - offset
