"""Instrument reads and writes."""

from enum import Enum, auto

from rave.detect.c.flow import STREAMS
from rave.detect.c.syntax import Node, Variable
from rave.detect.c.weaknesses import Weakness
from rave.verify.c.rewriter import Rewriter, code


class Use(Enum):
    ADDRESS = auto()
    READ = auto()
    WRITE = auto()
    UPDATE = auto()


def fixed_length(array: Node) -> int:
    """0 for a pointer, a variable length, or the `data[1]` that stands for a longer tail."""
    node = array.bare
    if node.type.kind != "array" or (node.kind == "member" and node.type.count <= 1):
        return 0
    return node.type.count


class Memory(Rewriter):
    def _name(self, node: Node) -> str:
        return self.place(
            node, Use.ADDRESS if node.type.kind in ("array", "function") else Use.READ
        )

    _member = _subscript = _name

    def place(self, node: Node, use: Use) -> str:
        """An lvalue, checked for `use`. A flagged scalar that is read gives a value instead."""
        text, bare = self._checked(node, use), node.bare
        if use is Use.ADDRESS or bare.bit_field:
            return text
        if not self.flow.objects_of_place(bare) & self.candidates.unset or not _is_addressable(
            bare
        ):
            return text
        if bare in self.set_ahead:
            return text
        if use is Use.WRITE:
            call = f"__rave_stored(&{text}, sizeof({bare.text}))"
        elif bare.type.is_scalar:
            self.notes.checks_memory_is_set = True
            # Only the first byte counts, since a long double has some that are never set.
            call = f"__rave_loaded({self.candidates.add(bare, Weakness.UNINITIALISED)}, &{text}, 1)"
        else:
            return text
        return f"(*(__typeof__(&({bare.text}))){call})" if self.audit else text

    def set_flag(self, variable: Variable | None) -> str:
        """The flag that says whether a scalar has been given a value yet, if that is in doubt."""
        if variable and variable.declaration and variable in self.candidates.read_unset:
            return f"__rave_set_{variable.declaration.end}"
        return ""

    def is_set(self, node: Node) -> str:
        """The check before a read of a flagged scalar."""
        site = self.candidates.add(node, Weakness.UNINITIALISED)
        return (
            f"RAVE_IS_SET({site}, {self.set_flag(node.variable)}, "
            f"{node.text}, {int(node.type.kind == 'pointer')})"
        )

    def _checked(self, node: Node, use: Use) -> str:
        if node.kind == "paren":
            return f"({self._checked(node.children[0], use)})"
        if node.kind == "name":
            return self._variable(node, use)
        if node.kind == "member":
            return self._field(node, use)
        if node.kind == "subscript":
            base, index = sorted(node.children, key=lambda child: child.type.kind != "pointer")
            return self._element(node, base, index, use)
        if (node.kind, node.name) == ("unary", "*"):
            return self._element(node, node.children[0], None, use)
        return self.emit(node)

    def _variable(self, node: Node, use: Use) -> str:
        variable = node.variable
        assert variable
        if variable.key in STREAMS and use is Use.READ:
            return f"((__typeof__({node.text}))(__rave_streams + {STREAMS.index(variable.key)}))"
        if self.set_flag(variable) and use is Use.READ:
            return f"({self.is_set(node)}, {node.text})"
        return node.text

    def _field(self, node: Node, use: Use) -> str:
        base = node.children[0]
        if base.type.kind != "pointer":
            return self.splice(node, {base: self._checked(base, use)})
        if use is Use.ADDRESS and node.type.kind != "array":
            return self.splice(node)
        # Of an array that is only named, no more than its start has to exist.
        size = 1 if node.bit_field else 0 if use is Use.ADDRESS else node.type.size
        pointer = self._pointer(node, base, self.emit(base), int(node.value or 0) + size, use)
        return self.splice(node, {base: pointer})

    def _element(self, node: Node, base: Node, index: Node | None, use: Use) -> str:
        if use is Use.ADDRESS or node.type.kind == "function" or not node.type.size:
            return self.splice(node)
        if index and node in self.checked_ahead:
            return (
                self.splice(node) if fixed_length(base) else f"RAVE_NTH({base.text}, {index.text})"
            )
        if index and (count := fixed_length(base)) and base.bare.kind != "string":
            array = self._checked(base.bare, use)
            if index.constant is not None and 0 <= index.constant < count:
                return f"({array})[{index.text}]"
            weakness = Weakness.INDEX_READ if use is Use.READ else Weakness.INDEX_WRITE
            site = self.candidates.add(node, weakness, operands=[index])
            self.candidates.by_number[site].objects |= self.flow.objects(base)
            return (
                f"({array})[__rave_index({site}, ({self.emit(index)}), {count}, {code(weakness)})]"
            )
        if any(map(self.candidates.is_matrix, self.flow.objects(base))):
            self.touches(node, [base])
            return self.splice(node)
        address = f"({self.emit(base)}) + ({self.emit(index)})" if index else self.emit(base)
        if index:
            self.candidates.add(node, operands=[index])
        if node.type.kind == "record":  # ESBMC can fail on one that it knows to be aligned
            pointer = self._pointer(node, base, f"(char *)({address})", node.type.size, use)
            return f"(*(__typeof__(&({node.text}))){pointer})"
        return f"(*{self._pointer(node, base, address, node.type.size, use)})"

    def _pointer(self, node: Node, base: Node, address: str, size: int, use: Use) -> str:
        weakness = Weakness.WRITE if use in (Use.WRITE, Use.UPDATE) else Weakness.READ
        site = self.touches(node, [base], weakness)
        held, least = self.temporary(), self.candidates.least_size(base)
        access = f"{site}, {held}, {size}, {code(weakness)}"
        check = f"RAVE_WITHIN({access}, {least})" if least >= size > 0 else f"__rave_at({access})"
        # The pointer keeps its type, or ESBMC would forget that it is aligned.
        checked = f"({{ __auto_type {held} = ({address}); {check}; {held}; }})"
        if weakness is Weakness.WRITE and self.candidates.is_read_only(base):
            self.candidates.add(node, Weakness.READ_ONLY)
            return f"(__rave_fail({site}, RAVE_READ_ONLY, 1), {checked})"
        return checked

    def touches(self, node: Node, operands: list[Node], *weaknesses: Weakness) -> int:
        """The candidate for an access through the pointers among `operands`."""
        site = self.candidates.add(node, Weakness.NULL, *weaknesses, operands=operands)
        if self.candidates.by_number[site].objects & self.candidates.released:
            self.candidates.add(node, Weakness.USE_AFTER_FREE)
        return site


def _is_addressable(node: Node) -> bool:
    """A member of a function's result is not."""
    while node.kind == "member" and node.children[0].type.kind != "pointer":
        node = node.children[0].bare
    return node.kind in ("name", "member", "subscript", "unary")
