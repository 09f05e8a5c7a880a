"""The code that replaces one call of a library function."""

import math

from rave.detect.c.library import Function
from rave.detect.c.syntax import Node
from rave.detect.c.weaknesses import Weakness
from rave.verify.c.arithmetic import Arithmetic
from rave.verify.c.memory import fixed_length


class Call:
    """One call: its arguments are evaluated once, into temporaries, and the checks follow."""

    def __init__(self, rewriter: Arithmetic, node: Node, function: Function) -> None:
        self.rewriter, self.node, self.function = rewriter, node, function
        self.candidates, self.notes = rewriter.candidates, rewriter.notes
        self.site = self.candidates.add(node)
        self.nodes = node.arguments
        self.lines: list[str] = []
        self.values: list[str] = []

    def evaluate_arguments(self) -> None:
        for argument in self.nodes:
            text = self.rewriter.emit(argument)
            objects = self.rewriter.flow.objects(argument)
            if self.function.special == "scan" and any(map(self.candidates.is_matrix, objects)):
                if argument.bare.name == "&" and argument.is_pure:
                    text = "(void *)0"  # ESBMC fails on such an address, so it is not taken
            if argument.uncast.kind != "string" and (
                argument.constant is None or text != argument.text
            ):
                name = self.rewriter.temporary()
                self.lines.append(
                    f"__auto_type {name} = {'+' if argument.bare.bit_field else ''}({text})"
                )
                text = name
            self.values.append(f"({text})")

    def model(self, name: str, *arguments: object) -> str:
        return f"__rave_{name}({', '.join(map(str, (self.site, *arguments)))})"

    def then(self, name: str, *arguments: object) -> None:
        self.lines.append(self.model(name, *arguments))

    def checks(self, *weaknesses: Weakness, on: list[Node] | None = None) -> None:
        self.rewriter.touches(self.node, self.nodes if on is None else on, *weaknesses)

    def writes_to(self, index: int) -> None:
        self.checks(Weakness.WRITE, on=[self.nodes[index]])
        target = self.nodes[index].uncast
        if target.kind == "member" and fixed_length(target):
            self.then("field", self.values[index], target.type.size)
        if self.candidates.is_read_only(self.nodes[index]):
            self.candidates.add(self.node, Weakness.READ_ONLY)
            self.then("fail", "RAVE_READ_ONLY", 1)

    def needs_values(self, strings: list[Node]) -> None:
        """A string that lacks its terminator runs on into memory that was never set."""
        for node in strings:
            if unset := self.rewriter.flow.objects(node) & self.candidates.unset:
                self.candidates.add(self.node, Weakness.UNINITIALISED)
                self.candidates.by_node[self.node].strings |= unset
                self.notes.checks_memory_is_set = True

    def reads_string(self, index: int, *, wide: bool = False, limit: str = "~0ul") -> None:
        if self.nodes[index].uncast.kind != "string":
            self.checks(Weakness.READ, on=[self.nodes[index]])
            self.needs_values([self.nodes[index]])
            self.then(
                "wcsmeasure" if wide else "strmeasure", f"(void *){self.values[index]}", limit, 0
            )

    def reads_text(self, most: float | None) -> None:
        self.notes.text_inputs[self.site] = max(
            self.notes.text_inputs.get(self.site, 0), most or math.inf
        )

    def announce(self) -> None:
        """Have ESBMC log that it came here, as it does for any function without a body."""
        self.lines.append(f"__rave_met_SINK_{self.site}()")

    def approximate(self) -> None:
        self.notes.unknown_calls[self.site] = self.function.name
        self.then("approximate")

    def finish(self, result: str) -> str:
        node = self.node
        if node.type.kind == "void":
            result = f"(void)({result})"
        elif node.type.is_scalar:
            result = f"(__typeof__({node.text}))({result})"
        return f"({{ {''.join(f'{line}; ' for line in self.lines)}{result}; }})"
