"""Tell wrap-around and truncation that the programmer meant from those that are flaws."""

import re

from rave.detect.c.syntax import ARITHMETIC, COMPARISONS, LOOPS, Node

_BITWISE = {"^", "&", "|", "~", "<<", ">>", "^=", "&=", "|=", "<<=", ">>="}
_SCRAMBLING = {"^", "^=", "<<", ">>"}
_MODULAR_NAME = re.compile(r"hash|checksum|chksum|cksum|crc|seed|digest|nonce|rng|lcg", re.I)


def mixes_bits(node: Node) -> bool:
    """Whether the value is made of bit operations, and so is no quantity."""
    node = node.uncast
    if node.kind in ("binary", "unary", "update") and node.name in _BITWISE:
        return not (node.kind == "unary" and node.name == "&")
    if node.kind == "conditional":
        return any(map(mixes_bits, node.children[1:]))
    return (
        node.kind in ("binary", "unary")
        and node.name in ARITHMETIC
        and any(map(mixes_bits, node.children))
    )


def is_modular(node: Node) -> bool:
    """Whether unsigned arithmetic, or a conversion, is meant modulo a power of two."""
    if any(map(mixes_bits, node.children)) or _MODULAR_NAME.search(node.function.name):
        return True
    whole = node
    while (user := whole.user).kind == "cast" or (
        user.kind == "binary" and user.name in ARITHMETIC
    ):
        whole = user
    if user.kind in ("binary", "unary", "update") and user.name in (*_BITWISE, "%"):
        return True
    holder = node if node.kind in ("update", "step") else user
    if holder.kind not in ("assign", "update", "step", "declaration"):
        return False
    target = holder if holder.kind == "declaration" else holder.children[0].bare
    name = target.variable.name if target.variable else target.text
    return bool(_MODULAR_NAME.search(name)) or _is_scrambled(name, holder.function)


def wraps_on_purpose(node: Node) -> bool:
    """For unsigned arithmetic: modular, or one of the idioms that rely on wrap-around."""
    user = node.user
    if node.kind == "step" and node.name == "--":  # while (n--), while (n-- > 0)
        loop = next((each for each in node.ancestors() if each.kind in LOOPS), None)
        if loop and loop.condition and loop.condition.contains(node):
            return True
    if node.kind == "binary":
        operands = {child.bare.text for child in node.children}
        if node.name != "-" and _is_tested_afterwards(node, operands):
            return True
        if user.kind == "binary" and user.name in COMPARISONS and node.name == "-":
            if all(side.constant is not None for side in (node.children[1], user.children[1])):
                return True  # c - '0' < 10
        converted = next((each for each in node.ancestors() if each.kind != "paren"), node)
        if node.name == "-" and converted.kind in ("implicit", "cast") and converted.type.signed:
            return True  # int last = strlen(s) - 1
    return is_modular(node)


def _is_tested_afterwards(node: Node, operands: set[str]) -> bool:
    """`a + b < a`, or `total = a * b` followed by a test of `total / a`."""
    user, names = node.user, {node.text}
    if user.kind == "declaration" and user.variable:
        names.add(user.variable.name)
    elif user.kind == "assign":
        names.add(user.children[0].bare.text)
    for test in node.function.walk():
        if test.kind == "binary" and test.name in (("/",) if node.name == "*" else COMPARISONS):
            left, right = (child.bare.text for child in test.children)
            if (left in names and right in operands) or (right in names and left in operands):
                return test.end > node.start and test.user.kind not in LOOPS
    return False


def _is_scrambled(name: str, function: Node) -> bool:
    """Whether the function xors or shifts the variable, or feeds it to itself as in `h*31 + c`."""
    for node in function.walk():
        if node.kind in ("binary", "update") and node.name in _SCRAMBLING:
            if any(child.uncast.text == name for child in node.children):
                return True
        elif node.kind == "assign" and node.children[0].bare.text == name:
            total = node.children[1].uncast
            for term in total.children if (total.kind, total.name) == ("binary", "+") else ():
                factors = term.bare.children if term.bare.name == "*" else []
                # Ten is for reading a number, which can overflow by mistake.
                scaled = any(factor.constant not in (None, 10) for factor in factors)
                if scaled and any(factor.uncast.text == name for factor in factors):
                    return True
    return False
