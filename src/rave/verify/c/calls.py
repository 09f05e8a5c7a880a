"""Replace calls of library functions with their models."""

import math
import re

from rave.detect.c import formats
from rave.detect.c.flow import exact_result
from rave.detect.c.library import Function
from rave.detect.c.syntax import Node, Type
from rave.detect.c.weaknesses import Weakness
from rave.verify.c.arithmetic import Arithmetic
from rave.verify.c.memory import fixed_length

_SHELLS = re.compile(r"(.*/)?(ba|da|z|k)?sh")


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
            if argument.uncast.kind != "string" and (argument.constant is None or text != argument.text):
                name = self.rewriter.temporary()
                self.lines.append(f"__auto_type {name} = {'+' if argument.bare.bit_field else ''}({text})")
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

    def reads_string(self, index: int, *, wide: bool = False, limit: str = "~0ul") -> None:
        if self.nodes[index].uncast.kind != "string":
            self.checks(Weakness.READ, on=[self.nodes[index]])
            self.then("wcsmeasure" if wide else "strmeasure", f"(void *){self.values[index]}", limit, 0)

    def reads_text(self, most: float | None) -> None:
        self.notes.text_inputs[self.site] = max(self.notes.text_inputs.get(self.site, 0), most or math.inf)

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


def modelled(call: Call) -> str:
    function, nodes = call.function, call.nodes
    arguments: list[object] = [*call.values]
    if function.frees is not None:
        weaknesses = [Weakness.DOUBLE_FREE, Weakness.FREE_NOT_HEAP, Weakness.FREE_INSIDE, Weakness.NULL]
        call.candidates.add(call.node, *weaknesses, operands=nodes[:1])
    elif function.name.startswith("pthread_mutex"):
        call.checks(Weakness.RELOCK, Weakness.NOT_LOCKED, Weakness.STILL_LOCKED, Weakness.DEADLOCK)
    elif any(node.type.kind == "pointer" for node in nodes) and function.allocates != "stream":
        call.checks(Weakness.READ)
    if function.into is not None or (function.copies and function.copies[1] == 0) or function.name == "wmemset":
        call.writes_to(0)
    if function.allocates:
        owned(call)
    if function.into is not None:
        call.reads_text(nodes[1].constant if function.name.startswith("fget") else None)
    if function.name == "gets":
        call.candidates.add(call.node, Weakness.UNLIMITED_INPUT)
    if function.name == "time" and (seeded := call.node.user.user if call.node.user.kind == "cast" else call.node.user).callee:
        if seeded.callee.name.startswith("srand"):
            return "0"
    if function.may_fail:
        arguments.insert(0, int(not call.node.is_discarded))
    if function.ends is not None and nodes[function.ends].constant is None:
        call.lines.append(f"__rave_stored({call.values[function.ends]}, sizeof(char *))")
    return call.model(function.model, *arguments)


def ranged(call: Call) -> str:
    least, most = call.function.result
    if call.node.is_discarded or least == most:
        return str(most)
    return call.model("any", f"{least}L", f"{most}L")


def unknown(call: Call) -> str:
    """Any result. Flow has marked it, and what the call may write, as a guess."""
    call.approximate()
    node, result = call.node, call.node.type
    for argument, value in zip(call.nodes, call.values, strict=True):
        if argument.type.kind == "pointer" and not argument.type.element.const:
            call.lines.append(f"__rave_stored({value}, ~0ul >> 1)")
    if result.kind == "void":
        return "0"
    if not node.is_discarded:
        call.then("note", 0)
    if result.kind == "pointer":
        size = f"sizeof *{node.text}" if result.element.kind == "record" and result.element.size else "64"
        return f"nondet_bool() ? 0 : malloc({size})"
    name = call.rewriter.temporary()
    call.lines.append(f"__typeof__({node.text}) {name}")
    return name


def owned(call: Call) -> None:
    """Decide whether an allocation is checked for failing and for leaking."""
    candidates, kind = call.candidates, call.function.allocates
    if kind != "stream" and not candidates.failure_is_handled(call.node):
        call.notes.may_fail.add(call.site)
    if call.node not in candidates.lasting:
        candidates.add(call.node, Weakness.STREAM_LEAK if kind == "stream" else Weakness.LEAK)
        call.notes.may_leak.add(call.site)


def allocate(call: Call) -> str:
    function, rewriter = call.function, call.rewriter
    size, block = rewriter.temporary(), rewriter.temporary()
    first = int(function.frees is not None)
    amount = " * ".join(f"(__rave_size){value}" for value in call.values[first:])
    call.lines.append(f"__rave_size {size} = {amount}")
    if function.allocates == "zeroed":  # calloc notices an overflow itself
        call.lines.append(f"__ESBMC_assume({call.values[0]} <= 1ul << 31 && {call.values[1]} <= 1ul << 31)")
    if all(node.constant is not None for node in call.nodes[first:]):
        constant = 1
        for node in call.nodes[first:]:
            constant *= int(node.constant or 0)
        call.notes.buffer_sizes.add(constant)
    unit = _element_size(call.node)
    made = f"malloc({size})"
    if unit:
        count = _count(call)
        made = f"malloc({count} * {unit})" if count else f"{size} % {unit} ? {made} : malloc({size} / {unit} * {unit})"
    steps = [f"{block} = {made}"]
    if call.node in call.candidates.unset:
        steps.append(f"__rave_unset({block})")
    if function.allocates == "stack":
        call.lines += [f"__ESBMC_assume({size} < 1ul << 23)", f"void *{block}", *steps]
        return f"__rave_on_stack({block})"
    owned(call)
    if function.allocates == "zeroed":
        steps.append(call.model("clear", block, size))
    if function.frees is not None:
        old = call.values[0]
        call.candidates.add(call.node, Weakness.DOUBLE_FREE, Weakness.FREE_NOT_HEAP, operands=call.nodes[:1])
        kind = _element_type(call.nodes[0])
        steps += [f"RAVE_CARRY_OVER({kind}, {block}, {old}, {size})", call.model("free", old)]
    steps.append(call.model("owned", block, "RAVE_LEAK"))
    call.lines += [f"void *{block} = 0", f"if (!{call.model('fails', size)}) {{ {'; '.join(steps)}; }}"]
    return block


def _element_size(allocation: Node) -> str:
    """A sizeof for what the block will hold, going by the pointer that it is converted to."""
    conversion = next((node for node in allocation.ancestors() if node.kind != "paren"), allocation)
    element = conversion.type.element
    if conversion.kind not in ("cast", "implicit") or element.size <= 1:
        return ""
    if conversion.kind == "cast":
        return f"sizeof *({conversion.text})"
    holder = conversion.user
    if holder.kind == "assign":
        return f"sizeof *({holder.children[0].text})"
    if holder.kind == "declaration" and holder.variable and holder.type.kind == "pointer":
        return f"sizeof *{holder.variable.name}"
    sizes = [node for node in allocation.walk() if node.kind == "sizeof" and node.value == element.size]
    return sizes[0].text if sizes else ""


def _count(call: Call) -> str:
    """The number of elements, where the size is written as a product. Division is slow to solve."""
    conversion = next(node for node in call.node.ancestors() if node.kind != "paren")
    element = conversion.type.element.size
    if call.function.allocates == "zeroed":
        factors, values = call.nodes, call.values
    else:
        product = call.nodes[-1].bare
        factors = product.children if (product.kind, product.name) == ("binary", "*") else []
        values = [f"({factor.text})" for factor in factors]
    for index, factor in enumerate(factors):
        if factor.constant == element and (factors[1 - index].is_pure or values is call.values):
            return f"(__rave_size){values[1 - index]}"
    return ""


def _element_type(pointer: Node) -> str:
    source = pointer.uncast
    element: Type = source.type.element
    if element.size <= 1 or element.kind in ("void", "function"):
        return "char"
    depth = 1
    while element.kind == "array":
        element, depth = element.element, depth + 1
    return f"__typeof__(((void)0, {'*' * depth}({source.text})))"  # the comma drops `const`


def copy(call: Call) -> str:
    call.checks(Weakness.READ)
    call.writes_to(0)
    to, source, count = call.values
    objects = [call.rewriter.flow.objects(node) for node in call.nodes[:2]]
    overlap = int(bool(objects[0] & objects[1]))
    if call.function.name.startswith("w"):
        return f"RAVE_COPY({call.site}, __rave_wide, {overlap}, {to}, {source}, {count} * sizeof(__rave_wide))"
    sizes = {node.uncast.type.element.size for node in call.nodes[:2]}
    whole = len(sizes) == 1 and not int(call.nodes[2].constant or 0) % max(1, *sizes)
    kind = _element_type(call.nodes[0]) if whole else "char"
    return f"RAVE_COPY({call.site}, {kind}, {overlap}, {to}, {source}, {count})"


def fill(call: Call) -> str:
    call.checks()
    call.writes_to(0)
    value = call.values[1] if len(call.values) == 3 else "0"
    return call.model("memset", call.values[0], value, call.values[-1])


def read(call: Call) -> str:
    into = call.function.into or 0
    call.checks(on=call.nodes[into : into + 3 if call.function.name == "fread" else into + 2])
    call.writes_to(into)
    buffer, size = call.values[into : into + 2]
    count = call.values[2] if call.function.name == "fread" else ""
    amount = f"{size} * {count}" if count else size
    may_fail = int(not call.node.is_discarded)
    element = call.nodes[into].uncast.type.element
    if call.function.name == "recvfrom":
        call.lines.append(f"__rave_stored({call.values[4]}, ~0ul >> 1)")
    if element.size > 1 and element.kind != "array":
        # Numbers and structures arrive whole, and one at most.
        kind, fresh, got = _element_type(call.nodes[into]), call.rewriter.temporary(), call.rewriter.temporary()
        call.lines += [
            f"_Bool {got} = !{may_fail} || nondet_bool()",
            f"if ({got}) {{ {call.model('range', buffer, amount, 'RAVE_WRITE')}; "
            f"if ({amount} != sizeof({kind})) {call.model('approximate')}; "
            f"__ESBMC_assume({amount} >= sizeof({kind})); {kind} {fresh}; *({kind} *){buffer} = {fresh}; }}",
        ]
        received = f"({got} ? sizeof({kind}) : 0)"
        return f"{got} && {size} == sizeof({kind}) ? 1 : {received} / {size}" if count else received
    call.reads_text(None if count else call.nodes[into + 1].constant)
    received = call.model("receive", may_fail, buffer, amount)
    return f"({{ long __rave_got = {received}; __rave_got <= 0 ? 0 : __rave_got / {size}; }})" if count else received


def getenv(call: Call) -> str:
    name = call.nodes[0].text
    first = call.notes.variables.setdefault(name, call.site)
    call.notes.text_inputs[first] = math.inf
    changes = any(f.name in ("setenv", "putenv", "unsetenv") for _, f in call.rewriter.program.library_calls)
    if changes:
        call.then("give_up")
    elif formats.literal(call.nodes[0]) is None:
        call.approximate()
    return call.model("getenv", list(call.notes.variables).index(name))


def maths(call: Call) -> str:
    value = exact_result(call.node, call.function.name)
    return unknown(call) if value is None else value.hex()


def fabs(call: Call) -> str:
    return f"{call.values[0]} < 0 ? -(__typeof__({call.node.text})){call.values[0]} : {call.values[0]}"


def first(call: Call) -> str:
    return call.values[0]


def exit_(call: Call) -> str:
    return "__ESBMC_assume(0), 0"


def block(call: Call) -> str:
    call.notes.unknown_calls[call.site] = call.function.name
    return f"{call.model('give_up')}, 0"


def assertion(call: Call) -> str:
    branch = next((node for node in call.node.ancestors() if node.condition), None)
    tested = [node for node in branch.condition.walk()] if branch and branch.condition else []
    call.candidates.add(call.node, Weakness.ASSERTION, operands=tested)
    return f"{call.model('fail', 'RAVE_ASSERTION', 1)}, 0"


def exec_(call: Call) -> str:
    return "__ESBMC_assume(nondet_bool()), -1"


def spawn(call: Call) -> str:
    call.notes.unknown_calls[call.site] = call.function.name
    call.checks(Weakness.WRITE, on=call.nodes[:1])
    thread, _, start, argument = call.values
    return call.model("spawn", thread, start, argument)


def leave(call: Call) -> str:
    function = call.node.function
    if function.type.kind == "pointer" and not any(
        node.callee and node.callee.key == function.key for node in call.rewriter.program.nodes
    ):
        return f"({{ return {call.values[0]}; }}), 0"
    return block(call)


def shell_command(call: Call) -> int | None:
    """The argument that a shell interprets. For the exec family, what follows `sh -c`."""
    position = int(call.function.sink[1])
    if position >= 0:
        return position
    texts = [formats.literal(node) for node in call.nodes]
    if texts and _SHELLS.fullmatch(texts[0] or "") and "-c" in texts[:-1]:
        return texts.index("-c") + 1
    return None
