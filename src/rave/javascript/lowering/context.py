"""What the lowering of one function keeps track of: its names, and the statements it has made."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tree_sitter import Node

from rave.flow import il
from rave.source.javascript import syntax

NONE, ANY = il.Constant(None), il.Intrinsic("any")
THIS, CLASS = "this", " class"
_ESCAPE = re.compile(r"(?s)\\(?:u\{([\da-fA-F]{1,6})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))")
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\1", "\n": ""}
_MAX_CHARACTER = 0x10FFFF


@dataclass
class Names:
    """Those of one block. The engine has a scope for each function, and none for a block."""

    owner: Context
    outer: Names | None
    own: dict[str, str] = field(default_factory=dict)
    """What each is called in the intermediate language."""

    def find(self, name: str) -> Names | None:
        names: Names | None = self
        while names and name not in names.own:
            names = names.outer
        return names


class Context(ABC):
    def __init__(self, source: str, outer: Names | None = None) -> None:
        self.source = source
        self.names = self.top = Names(self, outer)
        self.emitted: list[il.Statement] = []
        """The block that is being lowered."""
        self.shared: set[str] = set()
        """The variables of enclosing functions that this one assigns."""
        self.assigned: list[str] = []

    @abstractmethod
    def procedure(self, node: Node, name: str = "") -> il.Procedure: ...

    @abstractmethod
    def define_class(self, node: Node, name: str) -> il.Expression: ...

    @abstractmethod
    def bind(self, pattern: Node, value: il.Expression) -> None:
        """Emit the assignments that a pattern stands for."""

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte]

    def string(self, node: Node) -> str:
        return unescaped(self.source[node.start_byte + 1 : node.end_byte - 1])

    def declare(self, name: str, *, in_function: bool = False) -> str:
        """A block's variable that hides another gets a name of its own."""
        names = self.top if in_function else self.names
        if name not in names.own:
            hidden = None if names is self.top else names.find(name)
            names.own[name] = f"{hidden.own[name]} " if hidden else name
        return names.own[name]

    def declare_all(self, pattern: Node, *, in_function: bool = False) -> list[str]:
        found = [self.text(each) for each in _bound_by(pattern)]
        for name in found:
            self.declare(name, in_function=in_function)
        return found

    def variable(self, name: str) -> il.Variable:
        names = self.names.find(name)
        return il.Variable(names.own[name] if names else name)

    def target(self, name: str) -> il.Variable:
        """The variable, to be assigned."""
        names, variable = self.names.find(name), self.variable(name)
        if not names or names.owner is not self:
            self.shared.add(variable.name)
        self.assigned.append(variable.name)
        return variable

    def emit(self, node: Node, target: il.Expression, value: il.Expression) -> None:
        self.emitted.append(il.Assign(line(node), [target], value))

    def kept(self, node: Node, value: il.Expression) -> il.Expression:
        """The value, worked out once so that it can be used several times."""
        self.emit(node, temporary := il.Variable(f" {node.start_byte} {node.end_byte}"), value)
        return temporary

    @contextmanager
    def block(self) -> Iterator[list[il.Statement]]:
        outer = self.names, self.emitted
        self.names, self.emitted = Names(self, self.names), []
        yield self.emitted
        self.names, self.emitted = outer


def line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    return node.end_point[0] + 1


def has_keyword(node: Node, word: str) -> bool:
    return any(child.type == word for child in node.children)


def unescaped(text: str) -> str:
    """A NUL stands for a hole in the engine's texts, so it becomes another control character."""

    def character(escape: re.Match[str]) -> str:
        if digits := escape[1] or escape[2] or escape[3]:
            return chr(min(int(digits, 16) or 1, _MAX_CHARACTER)).encode(errors="replace").decode()
        return _CONTROLS.get(escape[4], escape[4])

    return _ESCAPE.sub(character, text) if "\\" in text else text


def _bound_by(pattern: Node) -> Iterator[Node]:
    match pattern.type:
        case "identifier" | "shorthand_property_identifier_pattern":
            yield pattern
        case "pair_pattern":
            yield from _bound_by(syntax.field(pattern, "value"))
        case "assignment_pattern" | "object_assignment_pattern":
            yield from _bound_by(syntax.field(pattern, "left"))
        case "object_pattern" | "array_pattern" | "rest_pattern":
            for child in pattern.named_children:
                yield from _bound_by(child)
