"""The types of C, which the IR no longer has, from the debug information."""

import re
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from rave.c.frontend.debug import Debug
from rave.c.frontend.module import Module

_FIELD = re.compile(r'(\w+): ("[^"]*"|[^,)]+)')
_QUALIFIERS = tuple(f"DW_TAG_{each}_type" for each in ("const", "volatile", "restrict", "atomic"))


class Form(Enum):
    VOID = auto()
    INTEGER = auto()
    ENUMERATION = auto()
    REAL = auto()
    POINTER = auto()
    ARRAY = auto()
    RECORD = auto()
    """A structure or a union."""
    FUNCTION = auto()


_FORMS = {
    "DW_TAG_pointer_type": Form.POINTER,
    "DW_TAG_array_type": Form.ARRAY,
    "DW_TAG_structure_type": Form.RECORD,
    "DW_TAG_union_type": Form.RECORD,
    "DW_TAG_enumeration_type": Form.ENUMERATION,
}


class Member(NamedTuple):
    name: str
    offset: int
    type: "CType"
    is_bit_field: bool


def _fields(debug: Debug, node: str) -> dict[str, str]:
    return {key: value.strip('"') for key, value in _FIELD.findall(debug.node(node))}


def _listed(debug: Debug, node: str) -> list[str]:
    return re.findall(r"null|!\d+", debug.node(node))


class CType:
    def __init__(self, debug: Debug, node: str) -> None:
        self._debug, self.is_constant = debug, False
        self.aliases: list[str] = []
        """The names that `typedef` gives it, the outermost first."""
        while (fields := _fields(debug, node)).get("tag") in ("DW_TAG_typedef", *_QUALIFIERS):
            self.is_constant |= fields["tag"] == _QUALIFIERS[0]
            self.aliases += [fields["name"]] if "name" in fields else []
            node = fields.get("baseType", "")
        self._fields = fields
        self.name = fields.get("name") or "".join(self.aliases[-1:])
        self.size = int(fields.get("size", 0)) // 8
        self.encoding = fields.get("encoding", "").removeprefix("DW_ATE_")
        plain = Form.FUNCTION if "types" in fields else Form.VOID
        plain = (
            (Form.REAL if "float" in self.encoding else Form.INTEGER) if self.encoding else plain
        )
        self.form = _FORMS.get(fields.get("tag", ""), plain)

    @cached_property
    def target(self) -> "CType":
        """Of a pointer or an array."""
        return CType(self._debug, self._fields.get("baseType", ""))

    @cached_property
    def members(self) -> list[Member]:
        nodes = _listed(self._debug, self._fields.get("elements", ""))
        return [
            Member(
                each.get("name", ""),
                int(each.get("offset", 0)) // 8,
                CType(self._debug, each.get("baseType", "")),
                "BitField" in each.get("flags", ""),
            )
            for each in (_fields(self._debug, node) for node in nodes)
        ]

    @cached_property
    def enumerators(self) -> list[int]:
        nodes = _listed(self._debug, self._fields.get("elements", ""))
        return [int(_fields(self._debug, node)["value"]) for node in nodes]

    @cached_property
    def signature(self) -> list["CType"]:
        """Of a function: its result, and then its parameters."""
        return [CType(self._debug, each) for each in _listed(self._debug, self._fields["types"])]

    @property
    def file(self) -> str:
        """Where a record is defined."""
        return _fields(self._debug, self._fields.get("file", "")).get("filename", "")

    @property
    def is_byte(self) -> bool:
        return self.form is Form.INTEGER and self.size == 1 and self.encoding != "boolean"

    def points_to(self, form: Form) -> bool:
        return self.form is Form.POINTER and self.target.form is form


def signature(module: Module, name: str) -> list[CType] | None:
    """A function's result, and then its parameters."""
    note = re.search(r"!dbg (!\d+)", module.function_texts[name].partition("\n")[0])
    node = _fields(module.debug, note[1]).get("type") if note else None
    kind = CType(module.debug, node) if node else None
    return kind.signature if kind and kind.form is Form.FUNCTION else None
