"""The syntax tree of a C file: what the rest needs of libclang's, with types resolved."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rave.detect.c.unit import Unit

ARITHMETIC = {"+", "-", "*"}
COMPARISONS = {"<", "<=", ">", ">=", "==", "!="}
LOOPS = {"for", "while", "do"}


@dataclass(eq=False)
class Type:
    kind: str
    """int, bool, float, pointer, array, record, function or void."""
    size: int = 0
    """In bytes; 0 if it is not a constant."""
    signed: bool = False
    target: "Type | None" = None
    """What a pointer points to, or an array holds."""
    count: int = 0
    const: bool = False
    clang: Any = None

    @property
    def is_scalar(self) -> bool:
        return self.kind in ("int", "bool", "float", "pointer")

    @property
    def range(self) -> tuple[int, int]:
        bits = 8 * self.size
        return (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if self.signed else (0, 2**bits - 1)

    @property
    def element(self) -> "Type":
        return self.target or VOID

    @property
    def is_text(self) -> bool:
        return self.element.kind == "int" and self.element.size == 1


VOID = Type("void")


@dataclass(eq=False)
class Variable:
    key: str
    """The same in all units for a variable with external linkage."""
    name: str
    type: Type
    storage: str
    """local, parameter or static. Globals are static."""
    declaration: "Node | None" = None


@dataclass(eq=False)
class Node:
    kind: str
    unit: Unit = field(repr=False)
    start: int
    end: int
    type: Type = VOID
    children: "list[Node]" = field(default_factory=list, repr=False)
    parent: "Node | None" = field(default=None, repr=False)
    name: str = ""
    """An operator, a member, or the name of a function."""
    key: str = ""
    """Identifies the function that is named or defined."""
    variable: Variable | None = None
    value: int | float | None = None
    """Set for a constant expression, and to its offset for a member."""
    bit_field: bool = False

    @property
    def text(self) -> str:
        return self.unit.text[self.start : self.end].replace("\n", " ")

    @property
    def place(self) -> tuple[str, int]:
        return self.unit.origin(self.start)

    @property
    def constant(self) -> int | float | None:
        return None if self.kind == "member" else self.value

    @property
    def bare(self) -> "Node":
        """Without parentheses and implicit conversions."""
        node = self
        while node.kind in ("paren", "implicit"):
            node = node.children[0]
        return node

    @property
    def uncast(self) -> "Node":
        node = self.bare
        while node.kind == "cast":
            node = node.children[0].bare
        return node

    @property
    def user(self) -> "Node":
        """The expression or statement that takes this one's value."""
        return next((n for n in self.ancestors() if n.kind not in ("paren", "implicit")), self)

    @property
    def callee(self) -> "Node | None":
        """The function that a direct call names."""
        target = self.children[0].bare if self.kind == "call" else None
        return target if target and target.kind == "function" else None

    @property
    def arguments(self) -> "list[Node]":
        return self.children[1:]

    @property
    def function(self) -> "Node":
        return next((node for node in self.ancestors() if node.kind == "definition"), self)

    @property
    def condition(self) -> "Node | None":
        """Of a branch or a loop."""
        if self.kind == "for":
            return next((child for child in self.children if child.key == "condition"), None)
        if self.kind in ("if", "while", "switch", "conditional", "do"):
            return self.children[-1 if self.kind == "do" else 0]
        return None

    @property
    def body(self) -> "Node":
        return self.children[0 if self.kind == "do" else -1]

    @property
    def parameters(self) -> list[Variable]:
        return [child.variable for child in self.children[:-1] if child.variable]

    @cached_property
    def is_pure(self) -> bool:
        """Whether evaluating it twice is the same as evaluating it once."""
        return not any(n.kind in ("call", "assign", "update", "step", "block") for n in self.walk())

    @property
    def is_discarded(self) -> bool:
        user = self.user
        if user.kind == "cast":
            return user.type.kind == "void"
        if user.kind == "block":
            inside_expression = user.parent and user.parent.kind == "statements"
            return not (inside_expression and user.children[-1].bare is self)
        condition = user.condition
        statement = user.kind in (*LOOPS, "if", "case", "label", "switch")
        return statement and not (condition and condition.bare is self)

    def walk(self) -> "Iterator[Node]":
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children)

    def ancestors(self) -> "Iterator[Node]":
        node = self.parent
        while node:
            yield node
            node = node.parent

    def contains(self, other: "Node") -> bool:
        return self.unit is other.unit and self.start <= other.start and other.end <= self.end


@dataclass(eq=False)
class File:
    unit: Unit
    functions: dict[str, Node]
    """The definitions in the user's own files, by key."""
    globals: list[Node]
    """Declarations that define a variable."""
    exported: dict[str, Node]

    @cached_property
    def needs(self) -> set[str]:
        """The keys of the functions and variables that it uses."""
        trees = (*self.functions.values(), *self.globals)
        nodes = (node for tree in trees for node in tree.walk())
        return {
            n.variable.key if n.variable else n.key
            for n in nodes
            if n.variable or n.kind == "function"
        }
