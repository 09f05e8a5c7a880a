"""Which integer operations are checked.

Signed overflow always is. Unsigned wrap-around and narrowing are defined, and are flaws only
where the programmer did not mean them. That is judged from how values flow, never from names.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Function, Instruction, Operand, Role, remembered

_ARITHMETIC = frozenset({"add", "sub", "mul"})
_CASTS = frozenset({"sext", "zext", "trunc"})
_BITWISE = frozenset({"and", "or", "xor", "shl", "lshr", "ashr"})
_SCRAMBLING = frozenset({"xor", "shl", "lshr"})
_JOINS = frozenset({"phi", "select"})
_GIVE_BYTES = frozenset(
    ["getc", "fgetc", "getchar", "getc_unlocked", "getchar_unlocked", "getch", "tolower", "toupper"]
)
_LARGE_FACTOR = 2**16
_MOST_STEPS = 60


class Limits(NamedTuple):
    """The range that a result must be in."""

    lo: int
    hi: int
    below: Weakness
    above: Weakness


def _signed(bits: int, below: Weakness, above: Weakness) -> Limits:
    return Limits(-(1 << bits - 1), (1 << bits - 1) - 1, below, above)


def _unsigned(bits: int) -> Limits:
    return Limits(0, (1 << bits) - 1, Weakness.WRAP_BELOW, Weakness.WRAP_AROUND)


def limits(function: Function, instruction: Instruction) -> Limits | None:
    """For an `add`, `sub`, `mul` or `trunc`. None if its result may wrap."""
    bits = instruction.type.bits
    if instruction.synthetic or not instruction.note or bits < 8 or function.wraps:
        return None
    if instruction.op == "trunc":
        return _narrowing_limits(function, instruction)
    if instruction.detail == "nsw":
        return _signed(bits, Weakness.UNDERFLOW, Weakness.OVERFLOW)
    if bits < 32 or _wraps_on_purpose(function, instruction):
        return None
    return _unsigned(bits)


def _narrowing_limits(function: Function, trunc: Instruction) -> Limits | None:
    bits = trunc.type.bits
    source = function.definition(trunc.args[0])
    if (
        source is None
        or source.op == "extractvalue"
        or trunc.role in (Role.BIT_FIELD, Role.COERCION)
    ):
        return None
    origins = list(_origins(function, source))
    if _mixes_bits(function, source) or any(each.op == "urem" for each in origins):
        return None
    if source.op in _ARITHMETIC and _has_narrow_operand(function, source, bits):
        if trunc.detail == "signed":
            return _signed(bits, Weakness.UNDERFLOW, Weakness.OVERFLOW)
        return None
    if not (trunc.detail == "signed" or (not trunc.detail and _is_signed(function, trunc))):
        return None
    if bits == 8 and any(_gives_byte(each) for each in origins):
        return None
    return _signed(bits, Weakness.TRUNCATION, Weakness.TRUNCATION)


def _mixes_bits(function: Function, instruction: Instruction) -> bool:
    """Whether it is made of bit operations, or of variables that are, and so is no quantity."""
    op = instruction.op
    if op in _BITWISE or op == "ptrtoint":
        return True
    if op == "load" and instruction.args[0] in function.registers:
        return _holds_bits(function, instruction.args[0])
    follows = op in _ARITHMETIC or op in _CASTS or op in _JOINS
    operands = filter(None, map(function.definition, instruction.args if follows else ()))
    return any(_mixes_bits(function, each) for each in operands)


def _gives_byte(instruction: Instruction) -> bool:
    widens_byte = instruction.op == "zext" and instruction.types[0].bits == 8
    return widens_byte or instruction.callee in _GIVE_BYTES


def _has_narrow_operand(function: Function, arithmetic: Instruction, bits: int) -> bool:
    """As in `c + 1` or `c++`, which C computes in `int`."""
    operands = filter(None, map(function.definition, arithmetic.args))
    return any(each.op == "sext" and each.types[0].bits == bits for each in operands)


def _is_signed(function: Function, cast: Instruction) -> bool:
    """The IR does not say to which type an explicit cast goes, but its later uses do."""
    for user in uses(function, cast.name):
        if user.op in ("sext", "sitofp", "sdiv", "srem") or user.detail == "nsw":
            return True
        if user.op == "icmp" and user.detail.startswith("s"):
            return True
        if user.op == "call" and cast.type.bits < 32 and user.detail == "signext":
            return True
    return False


def _origins(function: Function, instruction: Instruction) -> Iterator[Instruction]:
    """What its value is computed from, through variables, casts and arithmetic."""
    found = [instruction]
    for each in found:  # grows as origins are found
        yield each
        operands: list[Operand] = []
        if each.op in _ARITHMETIC or each.op in _CASTS or each.op in _JOINS:
            operands = each.args
        elif each.op == "load" and each.args[0] in function.registers:
            operands = _stored_in(function, each.args[0])
        for origin in filter(None, map(function.definition, operands)):
            if len(found) < _MOST_STEPS and origin not in found:
                found.append(origin)


def uses(function: Function, name: str) -> Iterator[Instruction]:
    """What uses a value, directly or after it was stored."""
    for user in function.users[name]:
        if user.op == "store" and user.args[0] == name:
            for load in _loads_by_place(function).get(_expression(function, user.args[1]), [])[
                :_MOST_STEPS
            ]:
                yield from function.users[load.name]
        else:
            yield user


@remembered
def _loads_by_place(function: Function) -> dict[object, list[Instruction]]:
    loads: dict[object, list[Instruction]] = {}
    for each in function.instructions:
        if each.op == "load":
            loads.setdefault(_expression(function, each.args[0]), []).append(each)
    return loads


@remembered
def _stored_in(function: Function, variable: Operand) -> list[Operand]:
    stores = (each for each in function.users[str(variable)] if each.op == "store")
    return [store.args[0] for store in stores][:_MOST_STEPS]


@remembered
def _holds_bits(function: Function, variable: Operand) -> bool:
    """Itself, or as a copy of another variable, like the words that a hash's round passes on."""
    found = [variable]
    for each in found:  # grows as originals are found
        if _is_used_for_bits(function, each):
            return True
        for stored in filter(None, map(function.definition, _stored_in(function, each))):
            original = stored.args[0] if stored.op == "load" else None
            if original in function.registers and original not in found:
                found.append(original)
    return False


@remembered
def _is_used_for_bits(function: Function, variable: Operand) -> bool:
    stored = filter(None, map(function.definition, _stored_in(function, variable)))
    if any(each.op in ("and", "or", "lshr", "ptrtoint") for each in stored):
        return True
    loads = _loads_by_place(function).get(variable, [])
    return any(user.op in _SCRAMBLING for load in loads for user in function.users[load.name])


@remembered
def _positions(function: Function) -> dict[Instruction, int]:
    return {each: index for index, each in enumerate(function.instructions)}


def _expression(function: Function, operand: Operand, depth: int = 4) -> object:
    """Equal for operands that are written the same in the source."""
    definition = function.definition(operand)
    if definition is None or definition.op in ("alloca", "call") or not depth:
        return operand
    if definition.op in _CASTS:
        return _expression(function, definition.args[0], depth)
    return (definition.op, *(_expression(function, each, depth - 1) for each in definition.args))


def _consequences(function: Function, instruction: Instruction) -> Iterator[Instruction]:
    """What uses its value, through variables, casts and arithmetic."""
    found = [instruction]
    for each in found:  # grows as uses are found
        if each.op in _ARITHMETIC or each.op in _CASTS or each.op in _JOINS:
            for user in uses(function, each.name):
                yield user
                if len(found) < _MOST_STEPS and user not in found:
                    found.append(user)


def _wraps_on_purpose(function: Function, arithmetic: Instruction) -> bool:
    origins = list(_origins(function, arithmetic))
    if _mixes_bits(function, arithmetic):
        return True
    if arithmetic.op == "sub" and arithmetic.args[0] == 0:
        return True
    if any(_is_generator_step(function, each) for each in origins):
        return True
    if any(
        each.op in _BITWISE or each.op == "urem" for each in _consequences(function, arithmetic)
    ):
        return True
    if arithmetic.op != "mul" and any(_may_be_negative(function, each) for each in arithmetic.args):
        return True
    return _is_idiom(function, arithmetic)


def _may_be_negative(function: Function, operand: Operand) -> bool:
    """Adding a signed number to an unsigned one relies on wrap-around when it is negative."""
    definition = function.definition(operand)
    return bool(definition and (definition.op == "sext" or definition.detail == "nsw"))


def _is_generator_step(function: Function, product: Instruction) -> bool:
    """A large multiplier, or a variable that feeds itself as in `h = h * 31 + c`."""
    factors = [each for each in product.args if isinstance(each, int)]
    if product.op != "mul" or not factors:
        return False
    if abs(factors[0]) > _LARGE_FACTOR and factors[0] % 2:
        return True
    # Ten and powers of two are for reading a number or growing a buffer, which can go wrong.
    return factors[0] % 2 == 1 and product in _consequences(function, product)


def _is_idiom(function: Function, arithmetic: Instruction) -> bool:
    direct = function.users[arithmetic.name]
    if any(user.op in ("trunc", "getelementptr", "index") for user in direct):
        return True  # `int last = strlen(s) - 1`, or an index, which has a check of its own
    if arithmetic.op == "sub" and isinstance(arithmetic.args[1], int):
        if any(user.op == "icmp" and isinstance(user.args[1], int) for user in direct):
            return True  # c - '0' < 10
    if arithmetic.op == "add" and arithmetic.args[1] == -1:
        before = function.users.get(str(arithmetic.args[0]), [])
        if any(user.op == "icmp" for user in before):
            return True  # while (n--)
    operands = [_expression(function, each) for each in arithmetic.args]
    for user in uses(function, arithmetic.name):
        others = [_expression(function, each) for each in user.args]
        if user.op == "icmp" and (user.detail.startswith("s") or -1 in user.args):
            return True  # held in a signed variable, or compared with (size_t)-1
        tests_overflow = user.op == ("udiv" if arithmetic.op == "mul" else "icmp")
        if tests_overflow and _is_later(function, user, arithmetic):
            if any(each in operands and not isinstance(each, int) for each in others):
                return True  # a + b < a, or total / a != b
    return False


def _is_later(function: Function, a: Instruction, b: Instruction) -> bool:
    return _positions(function)[a] > _positions(function)[b]
