"""Where values may come from, and what pointers may point to.

The analysis follows calls and tells fields apart, but ignores the order of statements. It errs
on the side of too many flows: its answers choose checks, and ESBMC decides them.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from rave.detect.c import formats
from rave.detect.c.library import RESULT, Function
from rave.detect.c.link import Linked
from rave.detect.c.syntax import COMPARISONS, Node, Variable


class Atom(NamedTuple):
    kind: str
    of: Any


ADDRESS = "address"  # of an object (a variable's key, or the node that makes it) and a field or ""
CODE = "code"  # the address of a function, by its key
TEXT = "text"  # characters of input, by the node that reads them
NUMBER = "number"  # a number that input decides, by that node too
BYTE = "byte"  # a character held in an int
LITERAL = "literal"  # characters of a string literal
GUESS = "guess"  # comes from something without a model, by its name
CALLER = "caller"  # comes from the unknown caller of an entry point

Value = dict[Atom, tuple[Node, ...]]
"""Each thing that a value may be, with one way in which it gets there."""
STREAMS = ("stdin", "stdout", "stderr")


def only(value: Value, *kinds: str) -> Value:
    return {atom: trail for atom, trail in value.items() if atom.kind in kinds}


def exact_result(call: Node, name: str) -> float | None:
    """The value of a mathematical function on constants."""
    values = [argument.constant for argument in call.arguments]
    compute = getattr(math, name, None) or getattr(math, name[:-1])
    try:
        return float(compute(*values))
    except (TypeError, ValueError, OverflowError):
        return None


class Flow:
    def __init__(self, program: Linked) -> None:
        self.program = program
        self.cells: dict[Any, dict[str, Value]] = defaultdict(lambda: defaultdict(dict))
        self.handed_over: set[Any] = set()
        """Objects that unknown code may keep or free."""
        self._values: dict[Node, Value] = {}
        self._defined = {node.variable.key for node in program.globals if node.variable}
        self._changed = True
        self._seed()
        while self._changed:
            self._changed = False
            for tree in (*program.globals, *program.reached):
                self._evaluate(tree)

    def value(self, node: Node) -> Value:
        return self._values.get(node, {})

    def content(self, pointer: Node) -> Value:
        """What the memory that `pointer` points to may hold."""
        return self._through(self.value(pointer))

    def objects(self, pointer: Node) -> set[Any]:
        return {atom.of[0] for atom in only(self.value(pointer), ADDRESS)}

    def objects_of_place(self, place: Node) -> set[Any]:
        return {atom.of[0] for atom in only(self._place(place, self.value), ADDRESS)}

    def reachable(self, roots: Iterable[Any]) -> set[Any]:
        """The objects that pointers lead to from `roots`, these included."""
        found = list(seen := set(roots))
        for thing in found:  # grows as objects are found
            held = {a.of[0] for value in self.cells[thing].values() for a in only(value, ADDRESS)}
            found += held - seen
            seen |= held
        return seen

    def _seed(self) -> None:
        program = self.program
        for entry in program.entries:
            caller: Value = {} if program.has_main else {Atom(CALLER, entry.name): ()}
            for index, parameter in enumerate(entry.parameters):
                self._seed_parameter(parameter, caller, is_argv=program.has_main and index == 1)
        if not program.has_main:  # other calls may have changed any global that is ever written
            for node in program.nodes:
                if node.kind in ("assign", "update", "step"):
                    variable = node.children[0].bare.variable
                    if variable and variable.storage == "static":
                        self._store(
                            {Atom(ADDRESS, (variable.key, "")): ()}, {Atom(CALLER, ""): ()}, node
                        )

    def _seed_parameter(self, parameter: Variable, caller: Value, *, is_argv: bool) -> None:
        node, cell = parameter.declaration, self.cells[parameter.key][""]
        assert node
        text: Value = {Atom(TEXT, node): (node,)}
        if is_argv:
            cell[Atom(ADDRESS, (node, ""))] = ()
            self.cells[node][""][Atom(ADDRESS, ((node, "text"), ""))] = ()
            self.cells[node, "text"][""].update(text)
        elif parameter.type.kind != "pointer":
            cell.update(caller)
        elif caller and parameter.type.element.kind != "function":
            cell[Atom(ADDRESS, (node, ""))] = ()
            self.cells[node][""].update(caller | (text if parameter.type.is_text else {}))
        else:
            cell[Atom(GUESS, parameter.name)] = ()

    def _through(self, pointer: Value) -> Value:
        found = only(pointer, GUESS, CALLER)
        for atom in only(pointer, ADDRESS):
            thing, field = atom.of
            fields = self.cells[thing]
            for name in ("", field) if field else tuple(fields):
                found = fields[name] | found
        return found

    def _store(self, pointer: Value, value: Value, at: Node) -> None:
        for address in only(pointer, ADDRESS):
            cell = self.cells[address.of[0]][address.of[1]]
            for atom, trail in value.items():
                if atom not in cell:
                    cell[atom] = trail if trail[-1:] == (at,) else (*trail, at)
                    self._changed = True

    def _place(self, node: Node, evaluate: Any) -> Value:
        """The address of an lvalue."""
        if node.variable:
            variable = node.variable
            outside = variable.key == variable.name and variable.key not in self._defined
            guess = (
                {Atom(GUESS, variable.name): ()} if outside and variable.name not in STREAMS else {}
            )
            return {Atom(ADDRESS, (variable.key, "")): (), **guess}
        if node.kind == "paren":
            return self._place(node.children[0], evaluate)
        if node.kind == "member":
            base = node.children[0]
            pointer = evaluate(base) if base.type.kind == "pointer" else self._place(base, evaluate)
            return {
                Atom(ADDRESS, (atom.of[0], node.key)) if atom.kind == ADDRESS else atom: trail
                for atom, trail in pointer.items()
            }
        if node.kind == "subscript":
            base, index = sorted(node.children, key=lambda child: child.type.kind != "pointer")
            return dict(evaluate(base)) | only(evaluate(index), GUESS)
        if node.kind == "unary" and node.name == "*":
            return dict(evaluate(node.children[0]))
        own: Value = {Atom(ADDRESS, (node, "")): ()}  # a literal, or a temporary
        if node.kind == "string":
            self._store(own, {Atom(LITERAL, formats.literal(node)): ()}, node)
        elif node.kind == "literal":
            self._store(own, evaluate(node.children[0]), node)
        else:
            self._store(own, evaluate(node), node)
        return own

    def _evaluate(self, node: Node) -> Value:
        self._values[node] = value = self._compute(node)
        return value

    def _compute(self, node: Node) -> Value:
        kind, children = node.kind, node.children
        if kind == "function":
            return {Atom(CODE, node.key): ()}
        if kind in ("name", "member", "subscript", "string", "literal") or (kind, node.name) == (
            "unary",
            "*",
        ):
            place = self._place(node, self._evaluate)
            return place if node.type.kind in ("array", "function") else self._through(place)
        if (kind, node.name) == ("unary", "&"):
            operand = children[0]
            return (
                self._evaluate(operand)
                if operand.bare.kind == "function"
                else self._place(operand, self._evaluate)
            )
        values = [self._evaluate(child) for child in children]
        if kind == "call":
            return self._call(node, values[0], values[1:])
        if kind == "declaration" and children and node.type.size:
            # A string literal that initialises an array stands for its characters.
            copied = children[0].bare.kind == "string" and node.type.kind == "array"
            self._store(
                self._place(node, self.value),
                self._through(values[0]) if copied else values[0],
                node,
            )
        elif kind == "return" and values:
            self._store({Atom(ADDRESS, (node.function, "")): ()}, values[0], node)
        elif kind == "assign":
            self._store(self._place(children[0], self.value), values[1], node)
            return values[1]
        elif kind == "update":
            result = _combined(node, values)
            self._store(self._place(children[0], self.value), result, node)
            return result
        elif kind in ("binary", "unary") and node.name not in (",", "__extension__"):
            return _combined(node, values)
        elif kind == "conditional":
            return values[1] | values[2] | only(values[0], GUESS, CALLER)
        elif kind == "list":
            return _union(values)
        elif (
            kind == "other"
            and node.type.kind != "void"
            and node.text.startswith("__builtin_va_arg")
        ):
            return {Atom(GUESS, "va_arg"): ()}
        elif kind in (
            "paren",
            "implicit",
            "cast",
            "binary",
            "unary",
            "step",
            "designated",
            "statements",
            "block",
        ):
            return values[-1] if values else {}
        return {}

    def _call(self, call: Node, target: Value, arguments: list[Value]) -> Value:
        if known := self.program.library_function(call):
            if known.special == "spawn" and len(arguments) == 4:
                return self._call(call.children[0], arguments[2], arguments[3:]) and {}
            return self._library_call(call, known, arguments)
        result = only(target, GUESS, CALLER)
        for atom in only(target, CODE):
            if function := self.program.functions.get(atom.of):
                for parameter, argument in zip(function.parameters, arguments, strict=False):
                    self._store({Atom(ADDRESS, (parameter.key, "")): ()}, argument, call)
                result |= self.cells[function][""]
            else:
                result |= self._unknown_call(call, Function(atom.of), arguments)
        return result

    def _unknown_call(self, call: Node, function: Function, arguments: list[Value]) -> Value:
        guess: Value = {Atom(GUESS, function.name): ()}
        for node, argument in zip(call.arguments, arguments, strict=False):
            if (
                node.type.kind == "pointer"
                and not node.type.element.const
                and node.uncast.kind != "string"
            ):
                self._store(argument, guess, call)
                self.handed_over |= {atom.of[0] for atom in only(argument, ADDRESS)}
        return guess

    def _library_call(self, call: Node, function: Function, arguments: list[Value]) -> Value:
        if not function.is_known:
            return self._unknown_call(call, function, arguments)
        own: Value = {Atom(ADDRESS, (call, "")): ()}

        def argument(index: int) -> Value:
            return own if index == RESULT else arguments[index] if index < len(arguments) else {}

        result: Value = dict(own) if function.allocates or function.special == "getenv" else {}
        if function.copies:
            self._store(
                argument(function.copies[1]), self._through(argument(function.copies[0])), call
            )
        if function.returns is not None:
            result |= argument(function.returns)
        if function.remembers:
            self._store({Atom(ADDRESS, (function.name, "")): ()}, result, call)
            result |= self.cells[function.name][""]
        if function.ends is not None:
            self._store(argument(function.ends), argument(0), call)
        if function.measures:
            result |= _as_numbers(_union(map(self._through, arguments[:2])))
        if function.computes:
            result |= _union(arguments) if function.bytes else _as_numbers(_union(arguments))
        if function.bytes:
            result[Atom(BYTE, None)] = ()
        if function.special == "maths" and exact_result(call, function.name) is None:
            result[Atom(GUESS, function.name)] = ()
        if function.format is not None:
            return self._formatted(call, function, arguments)
        if function.input:
            text: Value = {Atom(TEXT, call): (call,)}
            if function.indirect:
                self._store(argument(function.into or 0), own, call)
            if function.indirect or function.special == "getenv":
                self._store(own, text, call)
            elif function.into is not None:
                self._store(argument(function.into), text, call)
            else:
                result |= text if function.bytes else _as_numbers(text)
        return result

    def _formatted(self, call: Node, function: Function, arguments: list[Value]) -> Value:
        assert function.format is not None
        if len(arguments) <= function.format:
            return {}
        scan = function.special == "scan"
        pieces = formats.format_of(call, function)
        rest = arguments[function.format + 1 :]
        guess: Value = {Atom(GUESS, function.name): ()}
        if scan:
            text: Value = (
                {Atom(TEXT, call): (call,)} if function.input else self._through(arguments[0])
            )
            exact = pieces is not None and formats.scans_exactly(pieces, function)
            kinds = [
                piece
                for piece in pieces or ()
                if isinstance(piece, formats.Directive) and not piece.flags
            ]
            for index, target in enumerate(rest):
                is_text = index < len(kinds) and kinds[index].conversion[0] in "sc["
                self._store(
                    target,
                    (text if is_text else _as_numbers(text)) | ({} if exact else guess),
                    call,
                )
            return {} if exact else guess
        exact = (
            pieces is not None
            and function.fills is not None
            and formats.prints_exactly(pieces, function)
        )
        if function.fills is not None:
            written = self._through(arguments[function.format]) | ({} if exact else guess)
            for directive, value in _paired(pieces, rest):
                if directive is None or directive.conversion in "sS":
                    written = self._through(value) | written
                else:
                    written = (
                        value if directive.conversion == "c" else _as_numbers(value)
                    ) | written
            self._store(
                arguments[function.fills], only(written, TEXT, NUMBER, LITERAL, GUESS, CALLER), call
            )
        return {} if exact else guess


def _paired(
    pieces: list[str | formats.Directive] | None, values: list[Value]
) -> Iterator[tuple[formats.Directive | None, Value]]:
    if pieces is None:
        return ((None, value) for value in values)
    return zip(formats.consumers(pieces), values, strict=False)


def _union(values: Iterable[Value]) -> Value:
    return {atom: trail for value in values for atom, trail in value.items()}


def _as_numbers(value: Value) -> Value:
    return {
        Atom(NUMBER, atom.of) if atom.kind == TEXT else atom: trail
        for atom, trail in only(value, TEXT, NUMBER, GUESS, CALLER).items()
    }


def _combined(node: Node, operands: list[Value]) -> Value:
    value = _union(operands)
    if node.type.kind == "pointer":
        pointer = next(
            v for v, n in zip(operands, node.children, strict=True) if n.type.kind == "pointer"
        )
        return pointer | only(value, GUESS)
    if node.name in (*COMPARISONS, "&&", "||", "!"):
        return only(value, GUESS, CALLER)
    return _as_numbers(value)
