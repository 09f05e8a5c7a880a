"""The WebAssembly for each instruction that computes a number.

Every value is an `i64`. An integer is held as a signed number, as in the exact engine, and a real
number of any width as the bits of a double. Operands are given as the text that pushes them.
"""

import struct

from rave.c.frontend.ir import Instruction, Kind, Type, UnsupportedError
from rave.c.fuzz.wasm import layout

_INTEGER = {
    **{op: op for op in ("add", "sub", "mul", "and", "or", "xor", "shl")},
    "sdiv": "div_s",
    "srem": "rem_s",
    "udiv": "div_u",
    "urem": "rem_u",
    "ashr": "shr_s",
    "lshr": "shr_u",
}
_KEEP_WIDTH = frozenset({"and", "or", "xor", "ashr", "srem"})
_OPPOSITES = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
_REAL, _BITS = "f64.reinterpret_i64", "i64.reinterpret_f64"
_TO_SINGLE = "f32.demote_f64 f64.promote_f32"
_LOADS = {1: "i64.load8_s", 2: "i64.load16_s", 4: "i64.load32_s", 8: "i64.load"}
_STORES = {1: "i64.store8", 2: "i64.store16", 4: "i64.store32", 8: "i64.store"}


def real_bits(value: float) -> int:
    bits: int = struct.unpack("<q", struct.pack("<d", value))[0]
    return bits


def narrowed(kind: Type) -> str:
    """What brings the value on the stack into the range of its type."""
    if kind.kind is Kind.REAL:
        return f"{_REAL} {_TO_SINGLE} {_BITS}" if kind.bits == 32 else ""
    if kind.kind is not Kind.INTEGER or kind.bits == 64:
        return ""
    if kind.bits == 1:
        return "i64.const 1 i64.and"
    if kind.bits in (8, 16, 32):
        return f"i64.extend{kind.bits}_s"
    return f"i64.const {64 - kind.bits} i64.shl i64.const {64 - kind.bits} i64.shr_s"


def unsigned(value: str, kind: Type) -> str:
    return value if kind.bits in (1, 64) else f"{value} i64.const {(1 << kind.bits) - 1} i64.and"


def entry_of(pointer: str) -> str:
    """The offset of its object's entry in the table, as an `i32`."""
    mask = 16 * layout.MAX_OBJECTS - 16
    return f"{pointer} i64.const 28 i64.shr_u i32.wrap_i64 i32.const {mask} i32.and"


def plain(pointer: str) -> str:
    """With the number of its object in place of that of a field."""
    link = f"{entry_of(pointer)} i64.load32_u offset={layout.TABLE + 4}"
    return f"{pointer} {link} i64.const 32 i64.shl i64.xor"


def integer(instruction: Instruction, a: str, b: str) -> str:
    op, kind = instruction.op, instruction.type
    if op in ("udiv", "urem", "lshr"):
        a, b = unsigned(a, kind), unsigned(b, kind)
    if op in ("shl", "ashr", "lshr") and kind.bits == 32:
        b += " i64.const 31 i64.and"  # as the processor does
    return f"{a} {b} i64.{_INTEGER[op]} {'' if op in _KEEP_WIDTH else narrowed(kind)}"


def leaves_range(instruction: Instruction, a: str, b: str, result: str, is_signed: bool) -> str:
    """Whether the exact result of an `add`, `sub` or `mul` differs from the one that wrapped."""
    op, kind = instruction.op, instruction.type
    if not is_signed and op == "add" and b.startswith("i64.const -"):
        op, b = "sub", b.replace("-", "")  # `u + -1` is how clang writes `u--`
    if kind.bits <= 32:
        if not is_signed:
            a, b, result = (unsigned(each, kind) for each in (a, b, result))
        return f"{a} {b} i64.{op} {result} i64.ne"
    if op == "mul":
        return f"{a} {b} call $product_overflows_{'s' if is_signed else 'u'}"
    if not is_signed:
        return f"{result} {a} i64.lt_u" if op == "add" else f"{a} {b} i64.lt_u"
    other = f"{b} {result}" if op == "add" else f"{a} {b}"
    return f"{a} {result} i64.xor {other} i64.xor i64.and i64.const 0 i64.lt_s"


def real(instruction: Instruction, a: str, b: str) -> str:
    if instruction.op == "frem":
        raise UnsupportedError("the instruction frem")
    rounding = _TO_SINGLE if instruction.type.bits == 32 else ""
    return f"{a} {_REAL} {b} {_REAL} f64.{instruction.op[1:]} {rounding} {_BITS}"


def comparison(instruction: Instruction, a: str, b: str) -> str:
    """It leaves an `i32`. Numbers that are held as signed have the same unsigned order."""
    predicate = instruction.detail
    if instruction.op == "fcmp":
        return _real_comparison(predicate, f"{a} {_REAL}", f"{b} {_REAL}")
    if instruction.types[0].kind is Kind.POINTER and "i64.const 0" not in (a, b):
        a, b = plain(a), plain(b)
    return f"{a} {b} i64.{predicate if len(predicate) == 2 else f'{predicate[1:]}_{predicate[0]}'}"


def _real_comparison(predicate: str, a: str, b: str) -> str:
    ordered = f"{a} {a} f64.eq {b} {b} f64.eq i32.and"
    unequal = f"{a} {b} f64.lt {a} {b} f64.gt i32.or"
    special = {"ord": ordered, "one": unequal}
    special |= {"uno": f"{ordered} i32.eqz", "ueq": f"{unequal} i32.eqz"}
    if predicate in special:
        return special[predicate]
    if predicate.startswith("o") or predicate == "une":
        return f"{a} {b} f64.{predicate[1:]}"
    return f"{a} {b} f64.{_OPPOSITES[predicate[1:]]} i32.eqz"


def cast(instruction: Instruction, a: str) -> str:
    op, source, target = instruction.op, instruction.types[0], instruction.type
    if op == "sext":
        return f"i64.const 0 {a} i64.sub" if source.bits == 1 else a
    if op in ("zext", "inttoptr"):
        return unsigned(a, source)
    if op == "ptrtoint":
        return f"{plain(a)} {narrowed(target)}"
    if op in ("sitofp", "uitofp"):
        number = a if op == "sitofp" else unsigned(a, source)
        return f"{number} f64.convert_i64_{op[0]} {_BITS} {narrowed(target)}"
    if op in ("fptosi", "fptoui"):
        sign = "u" if op == "fptoui" and target.bits == 64 else "s"
        return f"{a} {_REAL} i64.trunc_sat_f64_{sign} {narrowed(target)}"
    if op == "bitcast" and source.bits == 32:
        return _from_single(a) if target.kind is Kind.REAL else _to_single(a)
    return f"{a} {narrowed(target)}"


def does_not_fit(instruction: Instruction, a: str) -> str:
    """Whether an integer type cannot hold the real number that is converted to it."""
    bits = instruction.type.bits
    lo, hi = (
        (-(2.0 ** (bits - 1)), 2.0 ** (bits - 1)) if instruction.op == "fptosi" else (0, 2.0**bits)
    )
    whole = f"{a} {_REAL} f64.trunc"
    return f"{whole} f64.const {lo} f64.ge {whole} f64.const {hi} f64.lt i32.and i32.eqz"


def _from_single(bits: str) -> str:
    return f"{bits} i32.wrap_i64 f32.reinterpret_i32 f64.promote_f32 {_BITS}"


def _to_single(value: str) -> str:
    return f"{value} {_REAL} f32.demote_f64 i32.reinterpret_f32 i64.extend_i32_s"


def width(kind: Type) -> int:
    """The bytes that a value takes in memory. A `long double` keeps a double in its first eight."""
    if kind.kind is Kind.INTEGER and kind.bits > 64:
        raise UnsupportedError("an integer of more than 64 bits")
    return (kind.bits + 7) // 8 if kind.kind is Kind.INTEGER else min(kind.size, 8)


def load(address: str, kind: Type, offset: int = 0) -> str:
    value = f"{address} {_LOADS.get(width(kind), 'i64.load')} offset={offset}"
    if kind.kind is Kind.REAL:
        return _from_single(value) if kind.bits == 32 else value
    return value if kind.bits in (8, 16, 32) else f"{value} {narrowed(kind)}"


def store(address: str, kind: Type, value: str, offset: int = 0) -> str:
    if kind.kind is Kind.REAL and kind.bits == 32:
        value = _to_single(value)
    return store_bytes(address, width(kind), value, offset)


def store_bytes(address: str, size: int, value: str, offset: int) -> str:
    if size in _STORES:
        return f"{address} {value} {_STORES[size]} offset={offset}"
    return " ".join(
        f"{address} {value} i64.const {8 * at} i64.shr_u i64.store8 offset={offset + at}"
        for at in range(size)
    )


def is_unset(address: str, kind: Type) -> str:
    size = 1 << width(kind).bit_length() - 1
    return f"{address} {_LOADS[size]} offset={layout.SHADOW} i64.const 0 i64.ne"
