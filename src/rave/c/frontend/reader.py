"""Read the lines of LLVM's textual IR that clang writes for C."""

import re
import struct
from collections.abc import Callable

from rave.c.frontend import ir
from rave.c.frontend.ir import Address, Instruction, Kind, Operand, Special, Type, UnsupportedError

_TOKEN = re.compile(r'[c%@]?"[^"]*"|[%@!#$]?[-\w.$+]+|\S')
_ESCAPE = re.compile(r"\\([0-9A-Fa-f]{2}|\\)")
_NOTE = re.compile(r"!dbg !(\d+)")
_SIMPLE_TYPES = {
    "void": ir.VOID,
    "ptr": ir.POINTER,
    "float": ir.FLOAT,
    "double": ir.DOUBLE,
    "x86_fp80": ir.LONG_DOUBLE,
    **{f"i{bits}": ir.integer(bits) for bits in (1, 8, 16, 32, 64)},
}
_SIMPLE_CONSTANTS: dict[str, Operand] = {
    "null": 0,
    "true": 1,
    "false": 0,
    "undef": Special.UNDEFINED,
    "poison": Special.POISON,
    "zeroinitializer": Special.ZERO,
}
_FLAGS = frozenset(
    (
        "nsw nuw nusw exact disjoint nneg samesign inbounds volatile atomic weak noundef "
        "signext zeroext nonnull noalias immarg writable dead_on_unwind dead_on_return "
        "returned readonly writeonly inreg dso_local internal private hidden protected "
        "linkonce_odr weak_odr available_externally fast nnan ninf nsz arcp contract afn "
        "reassoc"
    ).split()
)
_FLAGS_WITH_VALUES = frozenset({"dereferenceable", "dereferenceable_or_null", "range", "captures"})
BINARY = frozenset(
    ("add sub mul sdiv udiv srem urem shl lshr ashr and or xor fadd fsub fmul fdiv frem").split()
)
CASTS = frozenset(
    ("trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast").split()
)


def unescaped(quoted: str) -> bytes:
    def character(escape: re.Match[str]) -> str:
        return "\\" if escape[1] == "\\" else chr(int(escape[1], 16))

    return _ESCAPE.sub(character, quoted).encode("latin-1")


def symbol(token: str) -> str:
    """Without its `@`, its quotes, and the mark of a name that `asm` gave."""
    return token[1:].strip('"').removeprefix("\\01")


class Line:
    """A cursor over the tokens of one line."""

    def __init__(self, text: str, named_type: Callable[[str], Type]) -> None:
        self._tokens = [*_TOKEN.findall(text), "", ""]
        self._at = 0
        self._named_type = named_type
        self._types: dict[str, Type] = {}

    def peek(self) -> str:
        return str(self._tokens[self._at])

    def take(self) -> str:
        token: str = self._tokens[self._at]
        if not token:
            raise UnsupportedError("a line of IR that ends too soon")
        self._at += 1
        return token

    def accept(self, token: str) -> bool:
        found: bool = self._tokens[self._at] == token
        self._at += found
        return found

    def flags(self) -> list[str]:
        flags: list[str] = []
        while True:
            token = self._tokens[self._at]
            if token in _FLAGS:
                self._at += 1
            elif token == "align":
                self._at += 2
            elif token in ("byval", "sret", "elementtype"):
                self._at += 2
                self._types[token] = self.type()
                self._at += 1
            elif token in _FLAGS_WITH_VALUES:
                self._at = self._tokens.index(")", self._at) + 1
            else:
                return flags
            flags.append(token)

    def type(self) -> Type:
        token = self.take()
        if simple := _SIMPLE_TYPES.get(token):
            return simple
        if token[0] == "%":
            return self._named_type(token)
        if token == "{" or (token == "<" and self.accept("{")):
            members = []
            while not self.accept("}"):
                members.append(self.type())
                self.accept(",")
            return ir.struct(tuple(members), token == "<" and self.accept(">"))
        if token in ("[", "<"):
            count = int(self.take())
            self.take()
            element = self.type()
            self.take()
            return (ir.array if token == "[" else ir.vector)(count, element)
        if token[0] == "i" and token[1:].isdigit():
            return ir.integer(int(token[1:]))
        if token == "opaque":
            return ir.struct((), False)
        raise UnsupportedError(f"the type {token}")

    def operand(self, kind: Type) -> Operand:
        token = self.take()
        first = token[0]
        if first == "%":
            return token
        if first == "@":
            return Address(symbol(token))
        if first.isdigit() or first == "-":
            return _real(token) if kind.kind is Kind.REAL else int(token)
        if token in _SIMPLE_CONSTANTS:
            return _SIMPLE_CONSTANTS[token]
        if token.startswith('c"'):
            return unescaped(token[2:-1])
        if token in ("[", "{", "<"):
            return self._aggregate(token)
        return self._expression(token)

    def typed(self) -> tuple[Type, Operand]:
        kind = self.type()
        return kind, self.operand(kind)

    def _aggregate(self, opening: str) -> Operand:
        packed = opening == "<" and self.accept("{")
        members = []
        while self.peek() not in ("]", "}", ">"):
            members.append(self.typed()[1])
            self.accept(",")
        self._at += 2 if packed else 1
        return tuple(members)

    def _expression(self, op: str) -> Operand:
        self.flags()
        if not self.accept("("):
            raise UnsupportedError("inline assembly" if op == "asm" else f"the constant {op}")
        if op == "blockaddress":
            self._at += 4
            return ir.Label(self._tokens[self._at - 2])
        if op == "getelementptr":
            return self._constant_address()
        kind, left = self.typed()
        if op in ("ptrtoint", "inttoptr") and self.accept("to"):
            if self.type().bits == 64 and self.accept(")"):
                return left % 2**kind.bits if isinstance(left, int) and kind.bits < 64 else left
        elif op in ("add", "sub") and self.accept(","):
            right = self.typed()[1]
            self.take()
            if isinstance(left, int) and isinstance(right, int):  # from `offsetof` spelled out
                return left + right if op == "add" else left - right
            if isinstance(left, Address) and isinstance(right, int):
                return Address(left.symbol, left.offset + (right if op == "add" else -right))
            if isinstance(left, Address) and isinstance(right, Address) and op == "sub":
                if left.symbol == right.symbol:
                    return left.offset - right.offset
        raise UnsupportedError(f"the constant expression {op}")

    def _constant_address(self) -> Operand:
        kind = self.type()
        self.take()
        base = self.typed()[1]
        indices = []
        while self.accept(","):
            index = self.typed()[1]
            if not isinstance(index, int):
                raise UnsupportedError("an address as a constant index")
            indices.append(index)
        self.take()
        offset = indices[0] * kind.size
        outer = kind
        for index in indices[1:]:
            outer = kind
            step, kind = kind.member(index)
            offset += step
        if isinstance(base, int):
            return base + offset
        if not isinstance(base, Address):
            raise UnsupportedError("a constant address")
        offset += base.offset
        if outer.kind is not Kind.STRUCT or len(indices) < 2:
            return Address(base.symbol, offset, base.field)
        return Address(base.symbol, offset, (offset, kind.size) if has_bounds(kind) else None)

    def parameters(self) -> tuple[list[ir.Parameter], bool]:
        """Those of a definition, and whether a `...` follows them."""
        parameters: list[ir.Parameter] = []
        self.take()
        while not self.accept(")"):
            if self.accept("..."):
                return parameters, True
            self._types.clear()
            kind = self.type()
            loose = "noundef" not in self.flags()
            copied, result = self._types.get("byval"), self._types.get("sret")
            parameters.append(ir.Parameter(self.take(), kind, copied, loose, result))
            self.accept(",")
        return parameters, False

    def instruction(self, into: Instruction) -> None:
        if self._tokens[1] == "=":
            into.name = self._tokens[0]
            self._at = 2
        op = self.take()
        into.op = op = self.take() if op in ("tail", "musttail", "notail") else op
        flags = self.flags()
        if op in BINARY or op in ("icmp", "fcmp"):
            if op in BINARY:
                into.detail = "nsw" if "nsw" in flags else ""
            else:
                into.detail = self.take()
            kind = self._add_typed(into)
            self.take()
            into.args.append(self.operand(kind))
            into.types.append(kind)
            into.type = kind if op in BINARY else ir.integer(1)
        elif op in CASTS:
            self._add_typed(into)
            self.take()
            into.type = self.type()
        elif reader := getattr(self, f"_read_{op}", None):
            reader(into)
        else:
            raise UnsupportedError(f"the instruction {op}")

    def _add_typed(self, into: Instruction) -> Type:
        kind = self.type()
        into.args.append(self.operand(kind))
        into.types.append(kind)
        return kind

    def _add_all(self, into: Instruction) -> None:
        self._add_typed(into)
        while self.accept(",") and self.peek() != "align":
            self._add_typed(into)

    def _alignment(self) -> int:
        return int(self._tokens[-3]) if self._tokens[-4] == "align" else 1

    def _labels(self) -> list[str]:
        tokens = self._tokens
        return [tokens[at + 1] for at in range(len(tokens) - 1) if tokens[at] == "label"]

    def _read_alloca(self, into: Instruction) -> None:
        into.subject, into.type, into.align = self.type(), ir.POINTER, self._alignment()
        if self.accept(",") and self.peek() != "align":
            self._add_typed(into)

    def _read_load(self, into: Instruction) -> None:
        into.detail = "atomic" if "atomic" in self._tokens[:5] else ""
        into.type, into.align = self.type(), self._alignment()
        self.take()
        self._add_typed(into)

    def _read_store(self, into: Instruction) -> None:
        into.detail = "atomic" if "atomic" in self._tokens[:3] else ""
        into.align = self._alignment()
        self._add_all(into)

    def _read_getelementptr(self, into: Instruction) -> None:
        into.subject, into.type = self.type(), ir.POINTER
        self.take()
        self._add_all(into)

    def _read_call(self, into: Instruction) -> None:
        into.type = self.type()
        if self.accept("("):
            fixed = 0
            while not self.accept(")"):
                if self.accept("..."):
                    into.fixed = fixed
                else:
                    self.type()
                    fixed += 1
                self.accept(",")
        if self.peek() == "asm" and '""' in self._tokens[self._at : self._at + 3]:
            if into.type is ir.VOID and not any('"=' in token for token in self._tokens):
                into.op = "fence"  # a barrier for the optimiser, and nothing else
                return
        into.args, into.types = [self.operand(ir.POINTER)], [ir.POINTER]
        self.take()
        while not self.accept(")"):
            self._types.clear()
            kind = self.type()
            flags = self.flags()
            if "noundef" not in flags:
                into.loose |= {len(into.args)}
            if "signext" in flags:
                into.detail = "signext"
            if "byval" in self._types:
                into.copied = {**(into.copied or {}), len(into.args): self._types["byval"]}
            into.args.append(self.operand(kind))
            into.types.append(kind)
            self.accept(",")

    def _read_br(self, into: Instruction) -> None:
        into.targets = self._labels()
        if len(into.targets) == 2:
            self._add_typed(into)

    def _read_switch(self, into: Instruction) -> None:
        """The first target is the default; each other belongs to the argument at its index."""
        into.targets = self._labels()
        self._add_typed(into)
        self._at += 4
        while not self.accept("]"):
            self._add_typed(into)
            self._at += 3

    def _read_indirectbr(self, into: Instruction) -> None:
        into.targets = self._labels()
        self._add_typed(into)

    def _read_ret(self, into: Instruction) -> None:
        if self.peek() != "void":
            self._add_typed(into)

    def _read_phi(self, into: Instruction) -> None:
        into.type = self.type()
        while self.accept("["):
            into.args.append(self.operand(into.type))
            into.types.append(into.type)
            self.take()
            into.targets.append(self.take())
            self.take()
            self.accept(",")

    def _read_select(self, into: Instruction) -> None:
        self._add_all(into)
        into.type = into.types[1]

    def _read_fneg(self, into: Instruction) -> None:
        into.type = self._add_typed(into)

    _read_freeze = _read_fneg

    def _read_extractvalue(self, into: Instruction) -> None:
        kind = self._add_typed(into)
        self.take()
        into.detail = self.take()
        into.type = kind.member(int(into.detail))[1]
        if self.peek():
            raise UnsupportedError("a nested extractvalue")

    def _read_atomicrmw(self, into: Instruction) -> None:
        into.detail, into.align = self.take(), self._alignment()
        self._add_all(into)
        into.type = into.types[1]

    def _read_cmpxchg(self, into: Instruction) -> None:
        into.align = self._alignment()
        self._add_all(into)
        into.type = ir.struct((into.types[1], ir.integer(1)), False)

    def _read_unreachable(self, into: Instruction) -> None:
        """It has no operands."""

    _read_fence = _read_unreachable


def has_bounds(field: Type) -> bool:
    """An array of one element or none may stand for whatever follows the structure."""
    return field.kind is Kind.ARRAY and field.count > 1


def _real(token: str) -> Operand:
    if token.startswith("0xK"):
        return ir.LongDouble(int(token[3:], 16))
    if token.startswith("0x"):
        return float(struct.unpack(">d", int(token, 16).to_bytes(8))[0])
    return float(token)


def read_instruction(text: str, named_type: Callable[[str], Type]) -> Instruction:
    """One that is not understood becomes `unknown`, which ends the path that reaches it."""
    code, _, notes = text.partition(", !")
    instruction = Instruction("")
    try:
        Line(code, named_type).instruction(instruction)
    except (UnsupportedError, ValueError, IndexError) as error:
        what = str(error) if isinstance(error, UnsupportedError) else f"this {instruction.op}"
        instruction = Instruction("unknown", instruction.name, detail=what)
    if notes:
        note = _NOTE.match("!" + notes)
        instruction.note = note[1] if note else ""
        instruction.synthetic = "nosanitize" in notes
    return instruction
