"""Replace calls of library functions with their models."""

import math

from rave.detect.c import formats
from rave.detect.c.flow import exact_result
from rave.detect.c.weaknesses import Weakness
from rave.verify.c.call import Call


def modelled(call: Call) -> str:
    function, nodes = call.function, call.nodes
    if function.name == "strlen" and (text := formats.literal(nodes[0])) is not None:
        if nodes[0].uncast.type.is_text and "\\u" not in nodes[0].text.lower():
            return str(len(text))
    arguments: list[object] = [*call.values]
    if function.frees is not None:
        weaknesses = [
            Weakness.DOUBLE_FREE,
            Weakness.FREE_NOT_HEAP,
            Weakness.FREE_INSIDE,
            Weakness.NULL,
        ]
        call.candidates.add(call.node, *weaknesses, operands=nodes[:1])
    elif function.mutex:
        call.checks(Weakness.RELOCK, Weakness.NOT_LOCKED, Weakness.STILL_LOCKED, Weakness.DEADLOCK)
    elif any(node.type.kind == "pointer" for node in nodes) and function.allocates != "stream":
        call.checks(Weakness.READ)
        call.needs_values([nodes[index] for index in function.scans])
    elif function.model in ("abs", "labs"):
        call.candidates.add(call.node, Weakness.OVERFLOW, operands=nodes)
    if (
        function.into is not None
        or (function.copies and function.copies[1] == 0)
        or function.name == "wmemset"
    ):
        call.writes_to(0)
    if function.allocates:
        owned(call)
    if function.into is not None:
        call.reads_text(nodes[1].constant if function.name.startswith("fget") else None)
    if function.name == "gets":
        call.candidates.add(call.node, Weakness.UNLIMITED_INPUT)
    if (
        function.name == "time"
        and (
            seeded := call.node.user.user if call.node.user.kind == "cast" else call.node.user
        ).callee
    ):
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
    return call.model("status", f"{least}L", f"{most}L")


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
        size = (
            f"sizeof *{node.text}"
            if result.element.kind == "record" and result.element.size
            else "64"
        )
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


def getenv(call: Call) -> str:
    name = call.nodes[0].text
    first = call.notes.variables.setdefault(name, call.site)
    call.notes.text_inputs[first] = math.inf
    changes = any(
        f.name in ("setenv", "putenv", "unsetenv") for _, f in call.rewriter.program.library_calls
    )
    if changes:
        call.then("give_up")
    elif formats.literal(call.nodes[0]) is None:
        call.approximate()
    return call.model("getenv", list(call.notes.variables).index(name))


def maths(call: Call) -> str:
    value = exact_result(call.node, call.function.name)
    return unknown(call) if value is None else value.hex()


def fabs(call: Call) -> str:
    return (
        f"{call.values[0]} < 0 ? -(__typeof__({call.node.text})){call.values[0]} : {call.values[0]}"
    )


def first(call: Call) -> str:
    return call.values[0]


def exit_(call: Call) -> str:
    return "__ESBMC_assume(0), 0"


def block(call: Call) -> str:
    call.notes.unknown_calls[call.site] = call.function.name
    return f"{call.model('give_up')}, 0"


def assertion(call: Call) -> str:
    branch = next((node for node in call.node.ancestors() if node.condition), None)
    tested = list(branch.condition.walk()) if branch and branch.condition else []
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
