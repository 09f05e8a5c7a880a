"""Candidates: the places where a weakness may be, which decide what ESBMC checks."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rave.detect.c import formats
from rave.detect.c.flow import ADDRESS, CALLER, GUESS, LITERAL, NUMBER, TEXT, Flow, Value, only
from rave.detect.c.link import MAIN, Linked
from rave.detect.c.syntax import LOOPS, VOID, Node, Variable
from rave.detect.c.weaknesses import Weakness

MATRIX = "an array with rows of variable length"
"""ESBMC cannot tell the size of one."""


@dataclass(eq=False)
class Candidate:
    number: int
    node: Node
    weaknesses: set[Weakness] = field(default_factory=set)
    sources: Value = field(default_factory=dict)
    """What its operands may come from."""
    tainted: Value = field(default_factory=dict)
    """The input that may reach it, if it is a sink."""
    objects: set[Any] = field(default_factory=set)
    """The memory that it touches."""
    strings: set[Any] = field(default_factory=set)
    """The memory that it reads as a string, and that may lack a terminator."""
    unknown: set[str] = field(default_factory=set)
    """Unmodelled things that its operands depend on. A violation here would be our own guess."""


class Candidates:
    """The candidates of a program, and the questions that decide what is one."""

    def __init__(self, program: Linked) -> None:
        self.program = program
        self.flow = Flow(program)
        self.by_node: dict[Node, Candidate] = {}
        self.by_number: dict[int, Candidate] = {}

    def add(self, node: Node, *weaknesses: Weakness, operands: list[Node] | None = None) -> int:
        """The number of the candidate at `node`. With no weakness it merely names a place."""
        if node not in self.by_node:
            self.by_node[node] = made = Candidate(len(self.by_node) + 1, node)
            self.by_number[made.number] = made
        candidate = self.by_node[node]
        candidate.weaknesses.update(weaknesses)
        for operand in operands or ():
            value = self.flow.value(operand)
            if operand.type.kind == "pointer":
                candidate.objects |= self.flow.objects(operand)
                if any(self.is_matrix(thing) for thing in candidate.objects):
                    candidate.unknown.add(MATRIX)
                if only(value, CALLER):
                    candidate.unknown.add("a pointer that the caller set")
                if node.kind == "call" and operand.type.is_text:
                    value = value | self.flow.content(operand)
            candidate.sources |= only(value, TEXT, NUMBER, CALLER)
            candidate.unknown |= {atom.of for atom in only(value, GUESS)}
        return candidate.number

    def is_matrix(self, thing: Any) -> bool:
        kind = self.variables[thing].type if thing in self.variables else VOID
        return kind.kind == kind.element.kind == "array" and not kind.element.size

    def input_in(self, value: Value) -> Value:
        return only(value, TEXT, NUMBER)

    def literals_in(self, pointer: Node) -> list[str]:
        return [atom.of for atom in only(self.flow.content(pointer), LITERAL)]

    def is_remote(self, text: Value) -> bool:
        """Whether input may come from someone other than the user who starts the program."""
        names = {function.name for _, function in self.program.library_calls}
        for atom in text:
            function = self.program.library_function(atom.of)
            if function and function.input == "network":
                return True
            if function and function.input == "descriptor" and names & {"accept", "connect"}:
                return True
            if function and function.special == "getenv":
                name = formats.literal(atom.of.arguments[0]) or ""
                if name.startswith(("HTTP_", "QUERY_STRING", "PATH_INFO", "REQUEST_")):  # CGI
                    return True
        return False

    def least_size(self, pointer: Node) -> int:
        """Of the objects that it may point to, in bytes. 0 if one has no constant size."""

        def size(thing: Any) -> int:
            if isinstance(thing, Node) and (function := self.program.library_function(thing)):
                factors = thing.arguments[function.frees is not None :]
                return math.prod(int(f.constant or 0) for f in factors) * (
                    function.special == "allocate"
                )
            if isinstance(thing, Node):
                return thing.type.size if thing.kind == "string" else 0
            return self.variables[thing].type.size if thing in self.variables else 0

        value = self.flow.value(pointer)
        return min((size(atom.of[0]) if atom.kind == ADDRESS else 0 for atom in value), default=0)

    @cached_property
    def variables(self) -> dict[str, Variable]:
        return {node.variable.key: node.variable for node in self.program.nodes if node.variable}

    def is_read_only(self, pointer: Node) -> bool:
        value = self.flow.value(pointer)
        targets = [atom.of[0] if atom.kind == ADDRESS else None for atom in value]
        return bool(targets) and all(isinstance(t, Node) and t.kind == "string" for t in targets)

    @cached_property
    def lasting(self) -> set[Any]:
        """Objects that someone may still use when the entry point returns: not leaks."""
        program = self.program
        roots: set[Any] = set(self.flow.handed_over)
        for node in (*program.globals, *program.nodes):
            if node.variable and node.variable.storage == "static":
                roots.add(node.variable.key)
        if not program.has_main:
            for entry in program.entries:
                roots |= {entry, *(parameter.declaration for parameter in entry.parameters)}
        return self.flow.reachable(roots)

    @cached_property
    def short_lived(self) -> set[Variable]:
        """Locals whose address may be kept beyond the block that declares them."""
        variables, found = self.variables, set()
        for holder, fields in self.flow.cells.items():
            keeper = variables.get(holder)
            if keeper and keeper.storage == "parameter":
                continue
            for atom in (atom for value in fields.values() for atom in only(value, ADDRESS)):
                local = variables.get(atom.of[0])
                if not (local and local.storage == "local" and local.declaration):
                    continue
                block = scope_of(local.declaration)
                if self.program.has_main and block.parent in self.program.entries:
                    continue
                inside = keeper and keeper.declaration and block.contains(keeper.declaration)
                if not (inside and keeper and keeper.storage == "local"):
                    found.add(local)
        return found

    @cached_property
    def released(self) -> set[Any]:
        """Objects whose lifetime may end while a pointer to them remains."""
        freed = {
            thing
            for call, function in self.program.library_calls
            if function.frees is not None and call.arguments
            for thing in self.flow.objects(call.arguments[function.frees])
        }
        return freed | {variable.key for variable in self.short_lived}

    @cached_property
    def read_unset(self) -> set[Variable]:
        """Scalars with a read that no assignment plainly comes before."""
        found = set()
        for function in self.program.reached:
            nodes = list(function.walk())
            has_jumps = any(node.kind == "goto" for node in nodes)
            set_within: dict[Variable, list[Node]] = {}
            for node in nodes:
                variable = node.variable
                if not variable or variable.storage != "local" or not variable.type.is_scalar:
                    continue
                user = node.user
                if node.kind == "declaration":
                    if not node.children:
                        set_within[variable] = []
                elif variable not in set_within:
                    continue
                elif user.name == "&" or (user.kind == "assign" and user.children[0].bare is node):
                    if not has_jumps and (statement := _unconditional(user)):
                        set_within[variable].append(statement)
                elif not any(_comes_before(done, node) for done in set_within[variable]):
                    found.add(variable)
        return {variable for variable in found if variable.key not in self.unset}

    @cached_property
    def unset(self) -> set[Any]:
        """What starts with no value: arrays, structures, blocks, and scalars passed by address."""
        found: set[Any] = {
            node.variable.key
            for node in self.program.nodes
            if node.kind == "declaration" and node.variable and node.variable.storage == "local"
            if node.type.kind in ("array", "record") and not (node.children and node.type.size)
        }
        found |= {
            variable.key
            for node in self.program.nodes
            if (node.kind, node.name) == ("unary", "&") and node.user.kind == "call"
            if not self.program.library_function(node.user)
            if (variable := node.children[0].bare.variable) and variable.storage == "local"
            if variable.declaration and not variable.declaration.children
        }
        found |= {
            call
            for call, function in self.program.library_calls
            if function.special == "allocate" and function.allocates != "zeroed"
        }
        return {
            thing
            for thing in found
            if not self.is_matrix(thing)
            if not any(only(value, GUESS) for value in self.flow.cells[thing].values())
        }

    def may_lack_result(self, function: Node) -> bool:
        """Whether its end may be reached, though it is to return a value."""
        statements = function.children[-1].children
        returns = bool(statements) and statements[-1].kind == "return"
        return function.type.kind != "void" and function.name != MAIN and not returns

    def failure_is_handled(self, allocation: Node) -> bool:
        """Whether the next statement tests the result, and on failure only reports and exits."""
        holder = allocation.user
        while holder.kind == "cast":
            holder = holder.user
        statement = holder.parent if holder.kind == "declaration" else holder
        block = statement and statement.parent
        if holder.kind not in ("assign", "declaration") or not statement or not block:
            return False
        siblings = block.children if block.kind == "block" else []
        following = siblings[siblings.index(statement) + 1 :] if statement in siblings else []
        if not following or following[0].kind != "if":
            return False
        name = holder.variable.name if holder.variable else holder.children[0].bare.text
        test, branch = following[0].children[0].bare, following[0].children[1]
        operands = [child.uncast for child in test.children if child.uncast.constant != 0]
        if test.name not in ("!", "==") or [operand.text for operand in operands] != [name]:
            return False
        *reports, last = (branch.children if branch.kind == "block" else [branch]) or [branch]
        exits = (function := self.program.library_function(last.bare)) and function.stops
        returns = last.kind == "return" and self.program.has_main and last.function.name == "main"
        return bool(exits or returns) and all(map(self._only_reports, reports))

    def _only_reports(self, statement: Node) -> bool:
        function = self.program.library_function(statement.bare)
        harmless = function and (function.quiet or function.name in ("printf", "fprintf"))
        return bool(harmless) and all(
            argument.bare.kind in ("string", "name", "number")
            and argument.type.is_text == (argument.bare.kind == "string")
            for argument in statement.bare.arguments
        )

    def counter(self, loop: Node) -> tuple[Node, Node] | None:
        """The `i` and `n` of a loop that steps `i` by one up to `n` and has no other way out but to
        end the program."""
        condition = loop.condition.bare if loop.condition else None
        if not condition or condition.name not in ("<", "<=") or not condition.is_pure:
            return None
        counter, bound = condition.children
        variable = counter.uncast.variable
        if not variable or bound.type.kind != "int":
            return None
        in_bound = {node.variable for node in bound.walk() if node.variable}
        changes = []
        for node in (
            n
            for part in loop.children
            if part.start >= condition.end or part is loop.body
            for n in part.walk()
        ):
            if node.kind in ("break", "return", "goto", "continue"):
                return None
            if node.kind in ("assign", "update", "step") or (node.kind, node.name) == (
                "unary",
                "&",
            ):
                changed = node.children[0].bare.variable
                if changed is variable or changed in in_bound:
                    changes.append(node)
        if [(node.name, node.children[0].bare.variable) for node in changes] != [("++", variable)]:
            return None
        return counter, bound

    def is_light(self, loop: Node) -> bool:
        """Whether many turns of it are cheap: it has no inner loop, and reads no input."""
        inside = [*loop.body.walk()]
        inside += [
            node for function in self.program.reached_from([loop.body]) for node in function.walk()
        ]
        return not any(node.kind in LOOPS for node in inside) and not any(
            function.input or function.allocates for function in self.program.calls_in(loop)
        )


def scope_of(declaration: Node) -> Node:
    return next(node for node in declaration.ancestors() if node.kind in ("block", "for"))


def _unconditional(expression: Node) -> Node | None:
    """The statement, or start of a `for`, that always evaluates the expression."""
    node = expression
    while node.user.kind in ("call", "cast") or node.user.name == ",":
        node = node.user
    parent = node.parent
    if parent and parent.kind == "for":
        return node if ";" not in node.unit.text[parent.start : node.start] else None
    in_switch = parent and parent.parent and parent.parent.kind == "switch"
    return node if parent and parent.kind == "block" and not in_switch else None


def _comes_before(statement: Node, node: Node) -> bool:
    return bool(
        statement.parent and statement.parent.contains(node) and statement.end <= node.start
    )
