"""Translate a function from IR to Python, once, so that running it needs no interpreter."""

import math
import re
from typing import Any

from rave.c.checked import checks, shape
from rave.c.checked.weaknesses import Weakness
from rave.c.frontend import ir, reader
from rave.c.frontend.ir import (
    Function,
    Instruction,
    Kind,
    Operand,
    Role,
    Special,
    Type,
    UnsupportedError,
)
from rave.c.frontend.loops import loops
from rave.c.machine import expressions
from rave.c.machine.code import Callee, Code, Constant, Signature, Statement
from rave.c.machine.layout import JUMP, Layout
from rave.c.machine.values import tag_of

STACK_BYTES = 8 * 2**20
_MAX_EXPRESSION = 300
_FALLIBLE = re.compile(r"\b(?!plain|single)[a-z_]+\(")


def translate(function: Function, is_users: bool) -> Code:
    """With the checks that its instructions carry. The user's code also records what it covers.

    Accesses, integer divisions, shifts and conversions have no meaning where they fail. The
    helpers that carry them out always test them, in the library's models too.
    """
    return _Translator(function, is_users).code()


class _Translator:
    def __init__(self, function: Function, is_users: bool) -> None:
        self._function, self._is_users = function, is_users
        self._code = Code(function)
        self._positions = {name: index for index, name in enumerate(function.blocks)}
        self._copies = shape.copies(function)
        self._doubtful = shape.doubtful_loads(function, self._copies)
        self._heads = loops(function)
        self._locals: dict[str, str] = {}
        self._inlined: dict[str, str] = {}
        self._bound: dict[Any, str] = {}
        self._out: list[Statement] = []
        self._site = function.instructions[0]
        self._next_store: dict[Instruction, int] = {}
        self._order: dict[Instruction, int] = {}
        self._has_objects = any(parameter.copied for parameter in function.parameters) or any(
            each.op == "alloca" and each.name not in function.registers
            for each in function.instructions
        )
        self._has_objects |= function.variadic

    def code(self) -> Code:
        weights = shape.weights(self._function)
        head = self._head()
        for position, block in enumerate(self._function.blocks.values()):
            self._out = self._code.statements[block.name] = []
            self._site = block.instructions[0]
            if self._is_users:
                self._emit(f"seen[{position}] = 1")
            if not position or block.name in self._heads:
                self._emit(f"path.fuel -= {weights.get(block.name, 4)}")
                self._emit("if path.fuel < 0: out_of_fuel()")
            self._translate_block(block.instructions)
        lines = Layout(self._code).lines(head)
        self._code.lines = [lines[0], *lines]
        self._code.compiled = compile("\n".join(line.text for line in lines), "<C>", "exec")
        return self._code

    def _head(self) -> list[Statement]:
        function = self._function
        self._site = next((each for each in function.instructions if each.note), self._site)
        names = ["depth", *(self._local(parameter.name) for parameter in function.parameters)]
        self._emit(f"def function({', '.join(names + ['rest'] * function.variadic)}):")
        fixed = [each for each in function.instructions if each.op == "alloca" and not each.args]
        size = 16 + sum(each.subject.size for each in fixed)
        self._emit(f"depth += {size + -size % 16}")
        self._emit(f"if depth > {STACK_BYTES}: stack.overflow({size})")
        if self._has_objects:
            self._emit("mark = stack.mark()")
        if any(each.op == "setjmp" for each in function.instructions):
            self._emit("frame = object()")
        if function.registers:
            self._emit(" = ".join([*map(self._local, function.registers), "UNSET"]))
        if function.result_slot in function.registers:
            self._emit(f"{self._local(function.result_slot)} = NO_RESULT")
        for parameter in function.parameters:
            if parameter.copied:
                name = self._local(parameter.name)
                self._emit(f"{name} = stack.copy({name}, {parameter.copied.size})")
        return self._out

    def _translate_block(self, instructions: list[Instruction]) -> None:
        following = len(instructions)
        for index in reversed(range(following)):
            each = instructions[index]
            self._order[each], self._next_store[each] = index, following
            if each.op in ("store", "begin") and each.args[-1] in self._function.registers:
                following = index
        for self._site in instructions:
            try:
                self._translate(self._site)
            except UnsupportedError as error:
                self._emit(f"unknown({self._bind(str(error))})")
        if not instructions[-1].targets and instructions[-1].op != "ret":
            self._emit("unreachable()")

    def _translate(self, instruction: Instruction) -> None:
        op = instruction.op
        if checks.find(instruction, checks.Poison):
            self._emit(f"require(0, {self._bind(Weakness.UNDEFINED)})")
        computes = op in reader.BINARY or op in reader.CASTS or op in ("icmp", "fcmp", "fneg")
        if computes and not (instruction.type.is_scalar and instruction.types[0].is_scalar):
            raise UnsupportedError("arithmetic on vectors")
        if op in reader.BINARY:
            self._binary(instruction)
        elif op in reader.CASTS:
            self._cast(instruction)
        elif op not in ("phi", "fence", "unreachable"):  # a phi is set by the blocks before it
            getattr(self, f"_{op}")(instruction)

    # Operands and results

    def _emit(self, text: str) -> None:
        self._out.append(Statement(text, self._site))

    def _local(self, name: str) -> str:
        if name not in self._locals:
            letter = "v" if name in self._function.registers else "t"
            self._locals[name] = f"{letter}{len(self._locals)}"
        return self._locals[name]

    def _bind(self, value: Any) -> str:
        key = (type(value), value)
        if key not in self._bound:
            self._bound[key] = f"k{len(self._bound)}"
            self._code.names[self._bound[key]] = value
        return self._bound[key]

    def _raw(self, operand: Operand, kind: Type) -> str:
        """It may be unset."""
        if isinstance(operand, str):
            return self._inlined.get(operand) or self._local(operand)
        if isinstance(operand, int) or (isinstance(operand, float) and math.isfinite(operand)):
            text = repr(operand)
            return f"({text})" if text.startswith("-") else text
        return self._bind(Constant(operand, kind))

    def _value(self, instruction: Instruction, index: int) -> str:
        operand, kind = instruction.args[index], instruction.types[index]
        text = self._raw(operand, kind)
        if operand in self._copies and kind.is_scalar:
            return f"need({text}, {tag_of(kind)})"
        return text

    def _escaping(self, instruction: Instruction, index: int) -> str:
        """A pointer that is kept or passed on takes the bounds of its field with it."""
        text = self._value(instruction, index)
        if self._is_users and instruction.types[index] is ir.POINTER:
            if isinstance(address := instruction.args[index], ir.Address) and address.field:
                start = self._bind(
                    Constant(ir.Address(address.symbol, address.field[0]), ir.POINTER)
                )
                inside = address.offset - address.field[0]
                return f"(within_field({start}, {address.field[1]}) + {inside})"
        return text

    def _assign(self, instruction: Instruction, text: str) -> str:
        name = self._local(instruction.name)
        self._emit(f"{name} = {text}")
        return name

    def _define(self, instruction: Instruction, text: str) -> None:
        """Without a statement of its own, if it cannot fail and keeps its value until its use."""
        users = self._function.users[instruction.name]
        is_cheap = text.isalnum() or (len(users) == 1 and len(text) < _MAX_EXPRESSION)
        if is_cheap and not _FALLIBLE.search(text):
            if all(self._is_before_next_store(user, instruction) for user in users):
                self._inlined[instruction.name] = text
                return
        self._assign(instruction, text)

    def _is_before_next_store(self, user: Instruction, definition: Instruction) -> bool:
        if user.block is not definition.block or user.op == "phi":
            return False
        return self._order[user] <= self._next_store[definition]

    # Computing

    def _binary(self, instruction: Instruction) -> None:
        kind = instruction.type
        if instruction.name in self._copies:
            a, b = (self._raw(operand, kind) for operand in instruction.args)
            self._assign(instruction, f"on_bits({instruction.op!r}, {a}, {b}, {kind.bits})")
            return
        a, b = self._value(instruction, 0), self._value(instruction, 1)
        if checks.find(instruction, checks.SameObject):
            self._emit(f"same_object({a}, {b})")
        if kind.kind is Kind.REAL:
            is_checked = checks.find(instruction, checks.Divisor) is not None
            self._define(instruction, expressions.real(instruction, a, b, is_checked))
        elif limits := checks.find(instruction, checks.Range):
            name = self._checked(instruction, expressions.exact(instruction, a, b), limits)
            if not limits.lo:
                self._emit(f"{name} = {expressions.wrapped(name, kind)}")
        else:
            self._define(instruction, expressions.integer(instruction, a, b))

    def _checked(self, instruction: Instruction, text: str, limits: checks.Range) -> str:
        name = self._assign(instruction, text)
        if limits.above is Weakness.TRUNCATION:
            check = f"narrow({name}, {instruction.type.bits})"
        else:
            weaknesses = f"{self._bind(limits.below)}, {self._bind(limits.above)}"
            check = f"fit({name}, {limits.lo}, {limits.hi}, {weaknesses})"
        outside = f"type({name}) is not int or not {limits.lo} <= {name} <= {limits.hi}"
        self._emit(f"if {outside}: {name} = {check}")
        return name

    def _cast(self, instruction: Instruction) -> None:
        a = self._value(instruction, 0)
        if limits := checks.find(instruction, checks.Range):
            self._checked(instruction, a, limits)
        else:
            self._define(instruction, expressions.cast(instruction, a))

    def _icmp(self, instruction: Instruction) -> None:
        a, b = self._value(instruction, 0), self._value(instruction, 1)
        if checks.find(instruction, checks.CountedLoop):
            sides = [a, b] if instruction.detail[1] == "g" else [b, a]
            if instruction.detail.startswith("u"):
                sides = [expressions.unsigned(side, instruction.types[0]) for side in sides]
            self._emit(
                f"if type({a}) is not int or type({b}) is not int: turns({' - '.join(sides)})"
            )
        self._define(instruction, expressions.comparison(instruction, a, b))

    _fcmp = _icmp

    def _fneg(self, instruction: Instruction) -> None:
        self._define(instruction, f"(-{self._value(instruction, 0)})")

    def _freeze(self, instruction: Instruction) -> None:
        self._define(instruction, self._value(instruction, 0))

    def _select(self, instruction: Instruction) -> None:
        test, a, b = (self._value(instruction, index) for index in range(3))
        if instruction.role is Role.ABSOLUTE_VALUE:
            self._assign(instruction, f"abs({b})")
        elif instruction.type.kind is Kind.INTEGER:
            self._assign(instruction, f"choose({test}, {a}, {b})")
        else:
            self._assign(instruction, f"{a} if {test} else {b}")

    def _extractvalue(self, instruction: Instruction) -> None:
        whole = self._raw(instruction.args[0], instruction.types[0])
        self._assign(instruction, f"{whole}[{int(instruction.detail)}]")

    def _guard(self, instruction: Instruction) -> None:
        if holds := checks.find(instruction, checks.Holds):
            self._emit(f"require({self._value(instruction, 0)}, {self._bind(holds.weakness)})")

    def _index(self, instruction: Instruction) -> None:
        holds = checks.find(instruction, checks.Holds)
        if holds is None:
            return
        index, count = self._value(instruction, 0), self._value(instruction, 1)
        if instruction.detail == "address":
            count = f"{count} + 1"
        check = f"index({index}, {count}, {self._bind(holds.weakness)})"
        if isinstance(instruction.args[1], int):
            check = f"if type({index}) is not int or not 0 <= {index} < {count}: {check}"
        self._emit(check)

    # Memory

    def _alloca(self, instruction: Instruction) -> None:
        size = instruction.subject.size
        if instruction.args:
            count = expressions.unsigned(self._value(instruction, 0), instruction.types[0])
            self._assign(instruction, f"stack.grow({count} * {size}, depth)")
        elif instruction.name not in self._function.registers:
            users = self._function.users[instruction.name]
            is_scoped = any(user.op in ("begin", "enter") for user in users)
            self._assign(instruction, "0" if is_scoped else f"stack.push({size})")

    def _begin(self, instruction: Instruction) -> None:
        variable = self._function.definitions[str(instruction.args[0])]
        name = self._local(variable.name)
        if variable.name in self._function.registers:
            self._emit(f"{name} = UNSET")
        elif instruction.op == "begin":
            self._emit(f"{name} = stack.push({variable.subject.size})")
        else:
            self._emit(f"{name} = stack.enter({name}, {variable.subject.size})")

    _enter = _begin

    def _end(self, instruction: Instruction) -> None:
        if instruction.args[0] not in self._function.registers:
            self._emit(f"stack.end({self._local(str(instruction.args[0]))})")

    def _load(self, instruction: Instruction) -> None:
        kind, is_copy = instruction.type, instruction.name in self._copies
        if instruction.args[0] in self._function.registers:
            name = self._local(str(instruction.args[0]))
            if instruction.name in self._doubtful and not is_copy:
                self._emit(f"if type({name}) is Unset: {name} = need({name}, {tag_of(kind)})")
            self._define(instruction, name)
            return
        pointer = self._value(instruction, 0)
        if not kind.is_scalar:
            self._assign(instruction, f"read_parts({pointer}, {self._bind(kind)})")
            return
        function = "atomic_load" if instruction.detail else "read" if is_copy else "load"
        text = f"{function}({pointer}, {tag_of(kind)}, {instruction.align})"
        is_odd = kind.kind is Kind.INTEGER and kind.bits % 8
        self._assign(instruction, expressions.wrapped(text, kind) if is_odd else text)

    def _store(self, instruction: Instruction) -> None:
        operand, kind = instruction.args[0], instruction.types[0]
        is_copy = operand in self._copies or operand is Special.UNDEFINED
        value = self._raw(operand, kind) if is_copy else self._escaping(instruction, 0)
        if instruction.args[1] in self._function.registers:
            self._emit(f"{self._local(str(instruction.args[1]))} = {value}")
            return
        pointer = self._value(instruction, 1)
        if not kind.is_scalar:
            self._emit(f"write_parts({pointer}, {self._bind(kind)}, {value})")
            return
        function = "atomic_store" if instruction.detail else "write" if is_copy else "store"
        self._emit(f"{function}({pointer}, {tag_of(kind)}, {instruction.align}, {value})")

    def _atomicrmw(self, instruction: Instruction) -> None:
        operands = ", ".join(self._value(instruction, at) for at in range(len(instruction.args)))
        op = self._bind(instruction.detail or "cmpxchg")
        self._assign(instruction, f"atomic({op}, {tag_of(instruction.types[1])}, {operands})")

    _cmpxchg = _atomicrmw

    def _getelementptr(self, instruction: Instruction) -> None:
        text = self._bounded(instruction, self._value(instruction, 0))
        kind, offset = ir.array(0, instruction.subject), 0
        for position in range(1, len(instruction.args)):
            index = instruction.args[position]
            if isinstance(index, int):
                step, kind = kind.member(index)
                offset += step
                continue
            kind = kind.members[0]
            distance = self._value(instruction, position)
            distance = distance if kind.size == 1 else f"{distance} * {kind.size}"
            if shape.is_near(self._function, instruction, position, kind):
                text = f"({text} + {distance})"
            else:
                text = f"step({text}, {distance})"
        if abs(offset) > shape.NEAR_OFFSET:
            text = f"step({text}, {offset})"
        elif offset:
            text = f"({text} + {offset})"
        self._define(instruction, text)

    def _bounded(self, instruction: Instruction, base: str) -> str:
        """The base of a `getelementptr`, with the checks and bounds that the source implies."""
        if member := checks.find(instruction, checks.Member):
            test = f"type({base}) is not int or {base} & {member.align - 1} or not {base}"
            self._emit(f"if {test}: member({base}, {member.align})")
        elif field := checks.find(instruction, checks.EntersField):
            return f"within_field({base}, {field.size})"
        elif checks.find(instruction, checks.LeavesField):
            return f"plain({base})"
        return base

    # Control

    def _call(self, instruction: Instruction) -> None:
        arguments = ["depth"]
        for index in range(1, len(instruction.args)):
            if index in instruction.loose and instruction.args[index] in self._copies:
                arguments.append(self._raw(instruction.args[index], instruction.types[index]))
            else:
                arguments.append(self._escaping(instruction, index))
        if checks.find(instruction, checks.FirstField):
            arguments[1] = f"first_field({arguments[1]})"
        if instruction.callee.startswith("llvm.va_start"):
            self._emit(f"stack.start_arguments({arguments[1]}, rest)")
            return
        used = bool(instruction.name and self._function.users[instruction.name])
        copied = tuple((at - 1, kind) for at, kind in (instruction.copied or {}).items())
        kinds = tuple(instruction.types[1:])
        signature = Signature(instruction.type, kinds, instruction.fixed, copied, used)
        if instruction.callee:
            callee = self._bind(Callee(instruction.callee, signature))
        else:
            callee = f"callee({self._value(instruction, 0)}, {self._bind(signature)})"
        call = f"{callee}({', '.join(arguments)})"
        if not used:
            self._emit(call)
            return
        name = self._assign(instruction, call)
        if self._is_users and instruction.type.is_scalar:
            is_copy = instruction.name in self._copies
            test = f"{name} is NO_RESULT" if is_copy else f"type({name}) is Unset"
            self._emit(f"if {test}: {name} = need({name}, {tag_of(instruction.type)})")

    def _set_phis(self, terminator: Instruction) -> None:
        assert terminator.block
        for target in dict.fromkeys(terminator.targets):
            for phi in self._function.blocks[target].instructions:
                if phi.op != "phi":
                    break
                index = phi.targets.index(terminator.block.name)
                if phi.args[index] is not Special.POISON:
                    self._assign(phi, self._escaping(phi, index))

    def _jump(self, target: str, condition: str = "") -> None:
        self._emit(f"{f'if {condition}:' if condition else ''}{JUMP}{self._positions[target]}")

    def _br(self, instruction: Instruction) -> None:
        self._set_phis(instruction)
        if instruction.args:
            self._jump(instruction.targets[0], self._value(instruction, 0))
        self._jump(instruction.targets[-1])

    def _switch(self, instruction: Instruction) -> None:
        self._set_phis(instruction)
        self._emit(f"chosen = {self._value(instruction, 0)}")
        for index in range(1, len(instruction.args)):
            self._jump(instruction.targets[index], f"chosen == {self._value(instruction, index)}")
        self._jump(instruction.targets[0])

    def _indirectbr(self, instruction: Instruction) -> None:
        self._set_phis(instruction)
        for target in dict.fromkeys(instruction.targets):
            label = self._raw(ir.Label(target), ir.POINTER)
            self._jump(target, f"{self._value(instruction, 0)} == {label}")
        self._emit("unreachable()")

    def _setjmp(self, instruction: Instruction) -> None:
        target = instruction.targets[0]
        buffer = self._value(instruction, 0)
        self._emit(f"jumped = stack.setjmp({buffer}, frame, {self._positions[target]})")
        self._inlined[instruction.name] = "jumped"
        self._jump(target)

    def _ret(self, instruction: Instruction) -> None:
        result = "None"
        if instruction.args:
            operand, kind = instruction.args[0], instruction.types[0]
            is_copy = operand in self._copies
            result = self._raw(operand, kind) if is_copy else self._escaping(instruction, 0)
        if self._has_objects:
            self._emit("stack.release(mark)")
        self._emit(f"return {result}")

    def _unknown(self, instruction: Instruction) -> None:
        raise UnsupportedError(instruction.detail)
