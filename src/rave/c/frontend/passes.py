"""Small passes that turn clang's idioms into single instructions of the engine's own.

| Instruction | Means |
|---|---|
| `add`, `sub`, `mul` with `nsw` | Signed arithmetic, which must not overflow |
| `trunc` with `signed` or `unsigned` | An implicit conversion to a narrower type of that kind |
| `index i, n` | `i` must be below `n`, or with `address` at most `n` |
| `guard c` | `c` must hold; its detail says what is wrong otherwise |
| `begin v`, `end v` | The lifetime of the variable `v` |
"""

import re

from rave.c.frontend import ir, roles
from rave.c.frontend.debug import Debug
from rave.c.frontend.ir import Block, Function, Instruction, Role

SETJMP = frozenset({"_setjmp", "setjmp", "__sigsetjmp", "sigsetjmp"})
_HANDLER = re.compile(r"__ubsan_handle_(\w+)_minimal")
_CHECKED = re.compile(r"llvm\.s(add|sub|mul)\.with\.overflow")
_LIFETIME = {"llvm.lifetime.start.p0": "begin", "llvm.lifetime.end.p0": "end"}
_WITHOUT_EFFECT = frozenset({"icmp", "extractvalue", "xor", "and", "or", "sext", "zext"})


def prepare(function: Function, debug: Debug) -> None:
    for instruction in function.instructions:
        if op := _LIFETIME.get(instruction.callee):
            instruction.op, instruction.args = op, instruction.args[-1:]
    _fold_checks(function)
    _drop_unused_checks(function)
    roles.mark(function)
    _end_scopes(function, debug)
    _split_after_setjmp(function)
    for block in function.blocks.values():
        for instruction in block.instructions:
            instruction.block = block


def _fold_checks(function: Function) -> None:
    """A sanitiser's branch to its handler becomes one instruction, and the blocks are joined."""
    blocks = function.blocks
    joined: dict[str, str] = {}
    for block in list(blocks.values()):
        while block.name in blocks and (kind := _check_kind(block, blocks)):
            branch = block.instructions.pop()
            following, handler = branch.targets
            block.instructions += _check(function, kind, branch)
            block.instructions += blocks.pop(following).instructions
            del blocks[handler]
            joined[following] = block.name
    for instruction in function.instructions:
        if instruction.op == "phi":
            instruction.targets = [joined.get(name, name) for name in instruction.targets]
    function.changed()


def _check_kind(block: Block, blocks: dict[str, Block]) -> str:
    last = block.instructions[-1]
    if last.op != "br" or not last.synthetic or len(last.targets) != 2:
        return ""
    handler = _HANDLER.fullmatch(blocks[last.targets[1]].instructions[0].callee)
    return handler[1] if handler else ""


def _check(function: Function, kind: str, branch: Instruction) -> list[Instruction]:
    test = function.definition(branch.args[0])
    if kind == "implicit_conversion":
        _mark_conversion(function, test)
        return []
    if kind.endswith("_overflow") and _fold_arithmetic(function, test):
        return []
    if branch.args[0] == 1 or (kind == "divrem_overflow" and test):
        return []  # a division checks itself, unless it was folded away
    check = Instruction("guard", args=branch.args, types=branch.types, detail=kind)
    if kind == "out_of_bounds" and test and test.op == "icmp":
        detail = "address" if test.detail == "ule" else ""
        check = Instruction("index", args=test.args, types=test.types, detail=detail)
    check.note = branch.note
    return [check]


def _mark_conversion(function: Function, test: Instruction | None) -> None:
    widening = function.definition(test.args[0]) if test and test.op == "icmp" else None
    narrowing = function.definition(widening.args[0]) if widening else None
    if widening and narrowing and narrowing.op == "trunc":
        narrowing.detail = "signed" if widening.op == "sext" else "unsigned"


def _fold_arithmetic(function: Function, test: Instruction | None) -> bool:
    flag = function.definition(test.args[0]) if test and test.op == "xor" else None
    call = function.definition(flag.args[0]) if flag else None
    checked = _CHECKED.match(call.callee) if call else None
    if call is None or checked is None:
        return False
    result = next(user for user in function.users[call.name] if user.detail == "0")
    result.op, result.detail, result.synthetic = checked[1], "nsw", False
    result.args, result.types = call.args[1:], call.types[1:]
    call.op, call.args = "extractvalue", []  # unused from now on, and so dropped
    return True


def _drop_unused_checks(function: Function) -> None:
    uses = {name: len(users) for name, users in function.users.items()}
    for block in function.blocks.values():
        kept = []
        for each in reversed(block.instructions):
            if each.synthetic and each.op in _WITHOUT_EFFECT and not uses[each.name]:
                for operand in each.args:
                    if type(operand) is str:
                        uses[operand] -= 1
            else:
                kept.append(each)
        block.instructions = kept[::-1]
    function.changed()


def _end_scopes(function: Function, debug: Debug) -> None:
    """clang marks no lifetime for a compound literal, nor for a variable near a label."""
    for variable in [each for each in function.instructions if each.op == "alloca"]:
        users = function.users[variable.name]
        if variable.args or variable.name in function.registers:
            continue
        if any(user.op == "begin" for user in users):
            continue
        note = function.declarations.get(variable.name, "")
        if variable.role is Role.COMPOUND_LITERAL and users:
            note = users[0].note
        scopes = debug.scopes(note) if note else _switch_around(function, users, debug)
        if len(scopes) > 1:
            _mark_scope(function, variable.name, scopes[0], debug)
    function.changed()


def _switch_around(function: Function, users: list[Instruction], debug: Debug) -> list[str]:
    """The scopes of a variable that is declared where no run comes, as before the first `case`.

    Such a declaration leaves no trace, so it is taken to be in the outermost body that fits.
    """
    chains = [chain for user in users if (chain := debug.scopes(user.note))]
    for switch in [each for each in function.instructions if each.op == "switch"] if chains else ():
        outside = debug.scopes(switch.note)
        body = chains[0][-len(outside) - 1 :]
        if body[1:] == outside and all(chain[-len(body) :] == body for chain in chains):
            cases = (function.blocks[name].instructions for name in switch.targets)
            if any(body[0] in debug.scopes(each.note) for case in cases for each in case[:1]):
                return body
    return []


def _mark_scope(function: Function, variable: str, scope: str, debug: Debug) -> None:
    """`enter` starts a lifetime unless one is going on, so it may stand in every block."""
    used_in = {id(user) for user in function.users[variable]}
    for block in function.blocks.values():
        marked = []
        was_inside = None
        for each in block.instructions:
            if each.op != "phi" and (id(each) in used_in or debug.place(each.note)):
                inside = id(each) in used_in or scope in debug.scopes(each.note)
                if inside != was_inside:
                    op = "enter" if inside else "end"
                    marked.append(Instruction(op, args=[variable], types=[ir.POINTER]))
                was_inside = inside
            marked.append(each)
        block.instructions = marked


def _split_after_setjmp(function: Function) -> None:
    """`longjmp` needs a block to come back to."""
    for call in [each for each in function.instructions if each.callee in SETJMP]:
        block = next(each for each in function.blocks.values() if call in each.instructions)
        after = block.instructions.index(call) + 1
        rest = Block(f"{block.name} {call.name}", block.instructions[after:])
        call.op, call.args, call.targets = "setjmp", call.args[1:2], [rest.name]
        del block.instructions[after:]
        function.blocks[rest.name] = rest
        for each in function.instructions:
            if each.op == "phi":
                each.targets = [rest.name if name == block.name else name for name in each.targets]
        function.changed()
