"""Calls that make, copy or fill blocks of memory, which ESBMC handles best with their types."""

import math

from rave.detect.c.syntax import Node, Type
from rave.detect.c.weaknesses import Weakness
from rave.verify.c.call import Call
from rave.verify.c.calls import owned

_SMALL_ELEMENT = 16
"""At an unknown index, ESBMC is slower in an array of larger structures than in bytes."""


def allocate(call: Call) -> str:
    function, rewriter = call.function, call.rewriter
    size, block = rewriter.temporary(), rewriter.temporary()
    first = int(function.frees is not None)
    amount = " * ".join(f"(__rave_size){value}" for value in call.values[first:])
    call.lines.append(f"__rave_size {size} = {amount}")
    if function.allocates == "zeroed":  # calloc notices an overflow itself
        call.lines.append(
            f"__ESBMC_assume({call.values[0]} <= 1ul << 31 && {call.values[1]} <= 1ul << 31)"
        )
    constant = None
    if all(node.constant is not None for node in call.nodes[first:]):
        constant = math.prod(int(node.constant or 0) for node in call.nodes[first:])
        call.notes.buffer_sizes.add(constant)
    steps = [f"{block} = {_typed_malloc(call, size, constant)}"]
    if call.node in call.candidates.unset:
        steps.append(f"__rave_unset({block}, {call.values[0] if first else 0})")
    if function.allocates == "stack":
        call.lines += [f"__ESBMC_assume({size} < 1ul << 23)", f"void *{block}", *steps]
        return f"__rave_on_stack({block})"
    owned(call)
    if function.allocates == "zeroed":
        steps.append(call.model("clear", block, size))
    if function.frees is not None:
        old = call.values[0]
        call.candidates.add(
            call.node, Weakness.DOUBLE_FREE, Weakness.FREE_NOT_HEAP, operands=call.nodes[:1]
        )
        kind = _element_type(call.nodes[0])
        steps += [f"RAVE_CARRY_OVER({kind}, {block}, {old}, {size})", call.model("free", old)]
    steps.append(call.model("owned", block, "RAVE_LEAK"))
    on_failure = f"__rave_not_resized({call.values[0]})" if first else ""
    call.lines += [
        f"void *{block} = 0",
        f"if ({call.model('fails', size)}) {{ {on_failure}; }} else {{ {'; '.join(steps)}; }}",
    ]
    return block


def _typed_malloc(call: Call, size: str, constant: int | None) -> str:
    """Unless malloc's argument is one sizeof, ESBMC makes an array of bytes, which is slow."""
    conversion = next(node for node in call.node.ancestors() if node.kind != "paren")
    element, kind = conversion.type.element, _type_held(conversion)
    untyped = f"malloc({size})"
    if not kind:
        return untyped
    if constant == element.size:
        return f"malloc(sizeof({kind}))"
    if element.size > _SMALL_ELEMENT:
        return untyped
    if count := _count(call, element.size):
        held = call.rewriter.temporary()  # ESBMC fails on a length that is read through a pointer
        call.lines.append(f"__rave_size {held} = {count}")
        return f"malloc(sizeof({kind}[{held}]))"
    if not element.is_scalar:
        return untyped
    whole = f"RAVE_KNOWN({size}) && {size} % {element.size} == 0"
    return f"{whole} ? malloc(sizeof({kind}[{size} / {element.size}])) : {untyped}"


def _type_held(conversion: Node) -> str:
    """What the block will hold, going by the pointer that it is converted to."""
    element = conversion.type.element
    if conversion.kind not in ("cast", "implicit") or element.size <= 1 or element.const:
        return ""
    holder = conversion.user
    if conversion.kind == "cast":
        pointer = conversion.text
    elif holder.kind == "assign":
        pointer = holder.children[0].text
    elif holder.kind == "declaration" and holder.variable and holder.type.kind == "pointer":
        pointer = holder.variable.name
    else:
        return ""
    return f"__typeof__(*({pointer}))"


def _count(call: Call, element: int) -> str:
    """The number of elements, where the size is written as a product. Division is slow to solve."""
    if call.function.allocates == "zeroed":
        factors, values = call.nodes, call.values
    else:
        product = call.nodes[-1].bare
        factors = product.children if (product.kind, product.name) == ("binary", "*") else []
        values = [f"({factor.text})" for factor in factors]
    for index, factor in enumerate(factors):
        if factor.constant == element and (factors[1 - index].is_pure or values is call.values):
            return values[1 - index]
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
        return (
            f"RAVE_COPY({call.site}, __rave_wide, {overlap}, "
            f"{to}, {source}, {count} * sizeof(__rave_wide))"
        )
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
    is_open = "1" if count else f"{call.values[0]} >= 0"
    may_fail = int(not call.node.is_discarded)
    element = call.nodes[into].uncast.type.element
    if element.size > 1 and element.kind != "array":
        # Numbers and structures arrive whole, and one at most.
        kind, fresh, got = (
            _element_type(call.nodes[into]),
            call.rewriter.temporary(),
            call.rewriter.temporary(),
        )
        call.lines += [
            f"_Bool {got} = (!{may_fail} || nondet_bool()) && {is_open}",
            f"if ({got}) {{ {call.model('range', buffer, amount, 'RAVE_WRITE')}; "
            f"if ({amount} != sizeof({kind})) {call.model('approximate')}; "
            f"__ESBMC_assume({amount} >= sizeof({kind})); "
            f"{kind} {fresh}; *({kind} *){buffer} = {fresh}; }}",
        ]
        received = f"({got} ? sizeof({kind}) : 0)"
        return f"{got} && {size} == sizeof({kind}) ? 1 : {received} / {size}" if count else received
    call.reads_text(None if count else call.nodes[into + 1].constant)
    if count and not may_fail:  # the file is taken to hold as much as is asked for
        call.lines.append(f"__rave_stored({buffer}, {amount})")
    received = call.model("receive", may_fail, buffer, amount)
    received = f"{is_open} ? {received} : -1"
    return (
        f"({{ long __rave_got = {received}; __rave_got <= 0 ? 0 : __rave_got / {size}; }})"
        if count
        else received
    )
