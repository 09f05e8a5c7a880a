"""Decide what to pass for each parameter, from its type, its neighbours and what is done with it.

A name settles what those leave open, such as whether a number is the length of the buffer beside
it. In doubt it is not, and then nothing is reported about that buffer's bounds.
"""

import re
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from rave.c.entries import parameters as p
from rave.c.entries.parameters import Answer, Extent, Parameter
from rave.c.entries.traits import Trait, Traits
from rave.c.frontend import types
from rave.c.frontend.link import Symbol
from rave.c.frontend.types import CType, Form

_LENGTH = re.compile(r"len|size|count|num|bytes|cap|amount|max|(^|_)(n|l|sz|cb|cch|nb|cnt)$", re.I)
_IS_SIZE = re.compile(r"len|length|size", re.I)
_POSITION = re.compile(r"ind|idx|off|pos|start|first|flag|mode|type|id$|value", re.I)
_END = re.compile(r"end|last|limit|stop", re.I)
_OUTPUT = re.compile(r"write|send|emit|(?<!in)put|(^|_)out|out$", re.I)
_SPACE_BYTES, _FEW_ELEMENTS = 4096, 8
_MOST_CALLBACK_PARAMETERS, _MOST_FIELDS = 6, 24
_FIELDS_OF_A_VALUE = 4
_NUMBERS = (Form.INTEGER, Form.ENUMERATION)
_STREAM, _ARGUMENT_LIST = "_IO_FILE", "__va_list_tag"


class Slot(NamedTuple):
    """A parameter, or a member of a structure."""

    name: str
    type: CType
    traits: Trait = Trait(0)


def slots_of(symbol: Symbol, traits: Traits) -> list[Slot] | None:
    """None if the IR's parameters are not those of the source, as when a structure is passed."""
    parameters, known = symbol.module.function(symbol.name).parameters, types.signature(*symbol)
    skipped = int(bool(parameters and parameters[0].result))
    if not known or len(known) - 1 != len(parameters) - skipped:
        return None
    pairs = enumerate(zip(parameters[skipped:], known[1:], strict=True), skipped)
    return [Slot(each.name[1:], kind, traits.of(symbol, at)) for at, (each, kind) in pairs]


def is_range(start: Slot, end: Slot) -> bool:
    """Whether two parameters are the two ends of one array."""
    if not start.type.form is end.type.form is Form.POINTER:
        return False
    is_bound = Trait.COMPARED in end.traits & start.traits and Trait.READ not in end.traits
    is_alike = end.type.target.name == start.type.target.name and _holds_data(start.type.target)
    return is_alike and (is_bound or bool(_END.search(end.name)))


def object_type(kind: CType) -> str:
    """The name of the library's object that a pointer of this type points to, if any."""
    if kind.points_to(Form.RECORD):
        return "" if kind.target.name == _STREAM else kind.target.name
    is_handle = kind.points_to(Form.VOID) and (kind.aliases or kind.target.aliases)
    return (kind.aliases or kind.target.aliases)[-1] if is_handle else ""


class Planner:
    def __init__(self, made: Set[str], sizes: Mapping[str, int], out_of_reach: Set[str]) -> None:
        """The library makes objects of some types, and of others only for itself.

        A caller makes those that have `sizes`, and fills them with zeros.
        """
        self._made, self._sizes, self._out_of_reach = made, sizes, out_of_reach

    def plan(self, slots: Sequence[Slot], in_record: bool = False) -> list[Parameter | None]:
        """None for what no caller of ours can pass."""
        planned: list[Parameter | None] = []
        takes_pointers = any(_may_be_indexed(each.type) for each in slots)
        while len(planned) < len(slots):
            slot, *rest = slots[len(planned) :]
            planned += self._pair(slot, rest) or [
                (not in_record and self._value(slot, takes_pointers))
                or self._single(slot, in_record)
            ]
        return planned

    def _pair(self, slot: Slot, rest: Sequence[Slot]) -> Sequence[Parameter]:
        if not rest:
            return ()
        following = rest[0]
        if self._is_array(slot):
            element = slot.type.target.size or 1
            if is_range(slot, following):
                return (_bytes(slot), p.End(element))
            has_rival = any(_IS_SIZE.fullmatch(each.name) for each in rest[1:2])
            if _is_length(following, slot) and not has_rival:
                if _holds_data(slot.type.target):
                    return (_bytes(slot), p.Length(element))
                return (p.Space(_FEW_ELEMENTS * element, True), p.Constant(_FEW_ELEMENTS))
            held = following._replace(type=following.type.target)
            if following.type.form is Form.POINTER and _is_length(held, slot) and element == 1:
                if Trait.READ in following.traits and not slot.type.target.is_constant:
                    return (_bytes(slot), _pointer_to(held.type.size, p.Length()))
        elif self._is_array(following) and _is_plain_data(following):
            is_taken = len(rest) > 1 and _is_length(rest[1], following)
            if not is_taken and _is_length(slot, following) and following.type.target.is_constant:
                if Trait.STRING not in following.traits and _LENGTH.search(slot.name):
                    return (p.Length(following.type.target.size or 1, True), _bytes(following))
        return ()

    def _is_array(self, slot: Slot) -> bool:
        kind = slot.type
        if kind.form is not Form.POINTER or object_type(kind) in self._made:
            return False
        if kind.target.form is Form.RECORD:
            return kind.target.name != _STREAM and bool(kind.target.size) and is_stepped(slot)
        return kind.target.form is not Form.FUNCTION and Trait.PATH not in slot.traits

    def _value(self, slot: Slot, takes_pointers: bool) -> Parameter | None:
        """The numbers of a point or the like may be any, unless they could index something."""
        record = slot.type.target
        if slot.type.form is Form.POINTER and record.is_constant and _is_value(record):
            return self._filled_in(record, Trait.MEASURES if takes_pointers else Trait.BITS)
        return None

    def _single(self, slot: Slot, in_record: bool) -> Parameter | None:
        kind = slot.type
        if kind.form in _NUMBERS:
            return p.Stream(is_socket=True) if Trait.DESCRIPTOR in slot.traits else _number(slot)
        if kind.form is Form.REAL:
            return (
                p.Number(8 * kind.size, is_real=True) if not in_record or kind.size == 8 else None
            )
        if kind.form is not Form.POINTER:
            return None
        target, may_be_null = kind.target, in_record or Trait.NULL_TESTED in slot.traits
        null = p.Constant() if may_be_null and not in_record else None  # a record starts as zeros
        if target.form is Form.FUNCTION:
            callback = _callback(slot)
            if callback is None or (callback.gives_null and may_be_null):
                return null
            return callback
        if (name := object_type(kind)) in self._made:
            return None if in_record else p.Object(name, target.is_constant)
        if target.form is Form.RECORD:
            if target.name == _STREAM:
                return p.Stream()
            has_functions = any(each.type.points_to(Form.FUNCTION) for each in target.members)
            if null and has_functions and Trait.REFUSES_NULL not in slot.traits:
                return null  # the library has its own functions to fall back on
            found = None if in_record or target.name == _ARGUMENT_LIST else self._record(target)
            return found or null
        if target.form is Form.POINTER:
            return _pointer_to_pointer(slot, self._made)
        return _plain_pointer(slot)

    def _record(self, record: CType) -> Parameter | None:
        size = record.size or self._sizes.get(record.name, 0)
        if record.name in self._sizes and not record.is_constant:
            return p.Object(record.name)
        if not record.size or record.name in self._out_of_reach:
            return None
        if not record.is_constant:
            return p.Space(max(size, _SPACE_BYTES))
        return self._filled_in(record, Trait.MEASURES)

    def _filled_in(self, record: CType, traits: Trait) -> p.Record:
        members = [each for each in record.members if not each.is_bit_field][:_MOST_FIELDS]
        contents = self.plan([Slot(each.name, each.type, traits) for each in members], True)
        fields = (
            p.Field(member.offset, member.type.size, content)
            for member, content in zip(members, contents, strict=True)
            if content
        )
        return p.Record(record.size, tuple(fields))


def _is_value(record: CType) -> bool:
    members = record.members if record.form is Form.RECORD else []
    are_numbers = all(each.type.form in (*_NUMBERS, Form.REAL) for each in members)
    return are_numbers and 0 < len(members) <= _FIELDS_OF_A_VALUE


def _may_be_indexed(kind: CType) -> bool:
    target = kind.target
    is_container = target.is_byte or (target.form is Form.RECORD and not _is_value(target))
    return kind.form is Form.POINTER and is_container


def is_stepped(slot: Slot) -> bool:
    """Whether a pointer to a structure stands for an array. A member has no uses to go by."""
    return _is_plural(slot) and (Trait.STEPPED in slot.traits or Trait.USED not in slot.traits)


def _is_plural(slot: Slot) -> bool:
    return slot.name.endswith("s") and not slot.name.endswith("ss")


def _is_plain_data(slot: Slot) -> bool:
    """A pointer to a wider number may as well be to a single one."""
    element = slot.type.target
    return _holds_data(element) and (element.size <= 1 or _is_plural(slot))


def _holds_data(element: CType) -> bool:
    is_number = element.form in (*_NUMBERS, Form.REAL) and element.is_constant
    return element.is_byte or element.form is Form.VOID or is_number


def _is_length(slot: Slot, buffer: Slot) -> bool:
    if slot.type.form is not Form.INTEGER or Trait.MULTIPLIED in slot.traits or not slot.traits:
        return False
    if Trait.IN_ELEMENTS in buffer.traits and buffer.type.target.form is Form.VOID:
        return bool(_IS_SIZE.search(slot.name))
    if _LENGTH.search(slot.name):
        return True
    is_typed = "size_t" in slot.type.aliases and buffer.type.target.form is not Form.VOID
    return is_typed and not _POSITION.search(slot.name)


def _bytes(slot: Slot) -> p.Bytes:
    element, spare = slot.type.target, int(Trait.STRING in slot.traits)
    return p.Bytes(Extent.SIZED, spare, is_data=element.size <= 1, is_text=element.name == "char")


def _number(slot: Slot) -> p.Number:
    kind, traits = slot.type, slot.traits
    allowed: tuple[int, ...] = (0, 1) if kind.encoding == "boolean" else ()
    is_identifier = kind.size == 8 and "size_t" not in kind.aliases
    is_bits = Trait.BITS in traits and (is_identifier or Trait.MEASURES not in traits)
    if kind.form is Form.ENUMERATION:
        allowed = tuple(dict.fromkeys(kind.enumerators))
        is_bits = len(allowed) > 3 and all(not each & each - 1 for each in allowed)
    is_mode = Trait.MATCHED in traits and Trait.MEASURES not in traits
    is_compared = Trait.COMPARED in traits or is_mode
    is_trusted = Trait.ASSERTED in traits or (Trait.MEASURES in traits and not is_compared)
    return p.Number(8 * kind.size, False, allowed, is_bits, is_compared, is_trusted)


def _pointer_to(size: int, content: Parameter) -> p.Record:
    return p.Record(_SPACE_BYTES, (p.Field(0, size, content),))


def _pointer_to_pointer(slot: Slot, made: Set[str]) -> Parameter:
    held = slot.type.target
    if object_type(held) in made:
        return p.Result()
    is_cursor = held.target.is_byte and held.target.is_constant and Trait.READ in slot.traits
    return _pointer_to(8, p.Bytes(Extent.UNKNOWN)) if is_cursor else p.Space(_SPACE_BYTES)


def _plain_pointer(slot: Slot) -> Parameter:
    target, traits = slot.type.target, slot.traits
    is_text = target.name == "char" and target.is_constant
    if target.is_byte and (is_text or traits & (Trait.STRING | Trait.PATH)):
        extent = Extent.TERMINATED if target.is_constant else Extent.UNKNOWN
        return p.Bytes(extent, is_path=Trait.PATH in traits, is_text=True)
    if target.form is Form.VOID and not traits & (Trait.READ | Trait.WRITTEN):
        return p.Element()
    if target.is_constant or (target.is_byte and Trait.WRITTEN not in traits):
        return p.Bytes(Extent.UNKNOWN, is_data=target.is_byte)
    return p.Space(_SPACE_BYTES)


def _callback(slot: Slot) -> p.Callback | None:
    result, *given = slot.type.target.signature
    in_registers = (*_NUMBERS, Form.POINTER)
    if len(given) > _MOST_CALLBACK_PARAMETERS or result.form not in (*in_registers, Form.VOID):
        return None
    if any(each.form not in in_registers for each in given):
        return None
    if result.form is not Form.INTEGER:
        return p.Callback(Answer.IGNORES, len(given), gives_null=result.form is Form.POINTER)
    for at in reversed(range(1, len(given))):
        buffer = given[at - 1]
        if buffer.form is Form.POINTER and given[at].form is Form.INTEGER and given[at].size > 1:
            if buffer.target.is_byte or (buffer.target.form is Form.VOID and len(given) > 2):
                is_output = buffer.target.is_constant or _OUTPUT.search(slot.name)
                answer = Answer.WRITES if is_output else Answer.READS
                return p.Callback(answer, len(given), at)
    compares = len(given) > 1 and all(each.points_to(Form.VOID) for each in given[:2])
    return p.Callback(Answer.COMPARES if compares else Answer.IGNORES, len(given))
