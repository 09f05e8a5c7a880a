"""What a function does with a parameter. That tells what its callers are meant to pass."""

import re
from collections.abc import Iterator
from enum import Flag, auto

from rave.c.checked import accesses
from rave.c.frontend import ir
from rave.c.frontend.ir import Block, Function, Instruction, Operand
from rave.c.frontend.link import Linked, Symbol
from rave.c.frontend.loops import loops
from rave.c.frontend.names import canonical


class Trait(Flag):
    USED = auto()
    COMPARED = auto()
    """The function tests its range, and can leave at once as a result."""
    MATCHED = auto()
    """It is tested for being one value or another, as a mode is."""
    NULL_TESTED = auto()
    REFUSES_NULL = auto()
    """If it is null, the function only returns a constant."""
    ASSERTED = auto()
    MEASURES = auto()
    """It becomes an index, a size, a divisor, or the count of a shift or a loop."""
    BITS = auto()
    """It is taken apart, as flags and identifiers are."""
    MULTIPLIED = auto()
    """By another variable."""
    STEPPED = auto()
    """It moves from one structure to the next."""
    IN_ELEMENTS = auto()
    """It is copied from or to in pieces whose size an object holds."""
    STRING = auto()
    PATH = auto()
    DESCRIPTOR = auto()
    FREED = auto()
    READ = auto()
    WRITTEN = auto()


_NONE = Trait(0)
_PASS_ON = frozenset(
    "sext zext trunc add sub mul phi select ptrtoint inttoptr shl lshr ashr".split()
)
_PASS_ON |= {"and", "or", "sdiv", "udiv", "srem", "urem", "fptosi", "sitofp"}
_OF_LIBRARY = [
    (re.compile(names), position, trait)
    for names, position, trait in (
        (r"str(len|dup|r?chr|c?spn|str|(case)?cmp|to\w+)|s?scanf|ato\w+|f?puts", 0, Trait.STRING),
        (r"str(cpy|cat|str|(case)?cmp)", 1, Trait.STRING),
        (r"f?open|l?stat|opendir|access", 0, Trait.PATH),
        (r"read|recv(from|msg)?|write|send(to|msg)?|[fl]seek|close", 0, Trait.DESCRIPTOR),
        (r"free", 0, Trait.FREED),
        (r"(llvm\.)?mem(set|cpy|move).*", 0, Trait.WRITTEN),
        (r"(llvm\.)?mem(set|cpy|move).*", 2, Trait.MEASURES),
        (r"[mc]alloc", 0, Trait.MEASURES),
        (r"calloc|realloc", 1, Trait.MEASURES),
    )
]
_COPIES = re.compile(r"(llvm\.)?mem(cpy|move).*")
_MOST_DEPTH, _MOST_JUMPS = 6, 3


class Traits:
    def __init__(self, program: Linked) -> None:
        self._program = program
        self._known: dict[tuple[Symbol, int], Trait] = {}
        self._initialised: dict[tuple[Symbol, int], set[int] | None] = {}

    def of(self, symbol: Symbol, index: int, depth: int = 0) -> Trait:
        function = symbol.module.function(symbol.name)
        if index >= len(function.parameters) or depth > _MOST_DEPTH:
            return _NONE
        if (symbol, index) not in self._known:
            self._known[symbol, index] = traits = _NONE
            for user, value in _uses(function, function.parameters[index].name):
                traits |= Trait.USED | self._of_use(symbol, user, value, depth)
            self._known[symbol, index] = traits
        return self._known[symbol, index]

    def _of_use(self, symbol: Symbol, user: Instruction, value: str, depth: int) -> Trait:
        function, op, position = (
            symbol.module.function(symbol.name),
            user.op,
            user.args.index(value),
        )
        if op in ("icmp", "switch"):
            return _of_test(function, user)
        if op == "call":
            return self._of_call(symbol, user, position - 1, depth)
        if op in ("load", "store"):
            return Trait.READ if op == "load" else Trait.WRITTEN if position else _NONE
        if op in ("and", "lshr") and not position:
            return Trait.BITS
        if op == "mul" and all(isinstance(each, str) for each in user.args):
            return Trait.MULTIPLIED
        if op == "getelementptr" and not position and len(user.args) == 2:
            return Trait.STEPPED if user.subject.kind is ir.Kind.STRUCT else _NONE
        measures = op in ("getelementptr", "sdiv", "udiv", "srem", "urem", "shl", "lshr", "ashr")
        return Trait.MEASURES if (measures and position) or op in ("index", "alloca") else _NONE

    def _of_call(self, caller: Symbol, call: Instruction, position: int, depth: int) -> Trait:
        if not call.callee:  # as `self->free(self)`
            return Trait.FREED if position == 0 and len(call.args) == 2 and not call.name else _NONE
        if callee := self._callee(caller, call):
            return self.of(callee, position, depth + 1)
        name, traits = canonical(call.callee), _NONE
        if position < 2 and _COPIES.fullmatch(name):
            function = caller.module.function(caller.name)
            traits = Trait.IN_ELEMENTS if _is_member(function, call.args[3]) else _NONE
        for names, at, trait in _OF_LIBRARY:
            traits |= trait if at == position and names.fullmatch(name) else _NONE
        return traits

    def _callee(self, caller: Symbol, call: Instruction) -> Symbol | None:
        found = self._program.resolve(caller.module, call.callee) if call.callee else None
        return found if found and found.name in found.module.function_texts else None

    def initialised(self, symbol: Symbol, index: int) -> set[int] | None:
        """The offsets that it sets in what a parameter points to, with -1 for all of it.

        None if it reads anything there that it has not set.
        """
        if (symbol, index) not in self._initialised:
            self._initialised[symbol, index] = None
            self._initialised[symbol, index] = self._find_initialised(symbol, index)
        return self._initialised[symbol, index]

    def _find_initialised(self, symbol: Symbol, index: int) -> set[int] | None:
        function = symbol.module.function(symbol.name)
        if index >= len(function.parameters):
            return None
        offsets: dict[Operand, int] = {function.parameters[index].name: 0}
        holders: set[Operand] = set()
        stored: set[int] = set()
        for each in function.instructions:
            known = [at for at, arg in enumerate(each.args) if type(arg) is str and arg in offsets]
            if each.op == "load" and each.args[0] in holders:
                offsets[each.name] = 0
            elif not known or -1 in stored:
                continue
            elif each.op == "getelementptr" and known == [0]:
                offsets[each.name] = offsets[each.args[0]] + _constant_offset(each)
            elif each.op == "store" and 1 in known:
                stored.add(offsets[each.args[1]])
            elif each.op == "store" and each.args[1] in function.registers:
                holders |= {each.args[1]} if not offsets[each.args[0]] else set()
            elif each.op == "load" and offsets[each.args[0]] not in stored:
                return None
            elif each.op == "call":
                more = self._set_by_call(symbol, each, known[0], offsets[each.args[known[0]]])
                if more is None and not stored:
                    return None
                stored |= more or set()
        return stored

    def _set_by_call(
        self, caller: Symbol, call: Instruction, position: int, offset: int
    ) -> set[int] | None:
        is_whole = not offset and _is_uncast(caller.module.function(caller.name), call, position)
        if callee := self._callee(caller, call):
            inner = self.initialised(callee, position - 1)
            return inner if is_whole or not inner else {offset}
        if position == 1 and re.match(r"(llvm\.)?mem(set|cpy)|bzero|strn?cpy", call.callee):
            return {-1} if is_whole else {offset}
        return None


def _is_member(function: Function, value: Operand) -> bool:
    source = function.definition(value)
    if source and source.op in ("sext", "zext"):
        source = function.definition(source.args[0])
    return bool(source and source.op == "load" and source.args[0] not in function.registers)


def _is_uncast(function: Function, call: Instruction, position: int) -> bool:
    """Whether the argument is the pointer itself, and not the address of its first member."""
    source = function.definition(call.args[position])
    return source is None or source.op == "load"


def _constant_offset(step: Instruction) -> int:
    kind, offset = ir.array(0, step.subject), 0
    for index in step.args[1:]:
        distance, kind = kind.member(index if isinstance(index, int) else 0)
        offset += distance
    return offset


def _uses(function: Function, name: str) -> Iterator[tuple[Instruction, str]]:
    """What uses a value, or one that is derived from it, each with the name that it uses."""
    found, seen = [name], {name}
    for value in found:  # grows as values are derived
        for user in function.users.get(value, ()):
            derived = []
            if user.op == "store" and user.args[1] in function.registers:
                loads = function.users[str(user.args[1])]
                derived = [each.name for each in loads if each.op == "load"]
            else:
                yield user, value
                if user.op in _PASS_ON or (user.op == "getelementptr" and user.args[0] == value):
                    derived = [user.name]
            found += (each for each in derived if each not in seen)
            seen.update(derived)


def _of_test(function: Function, test: Instruction) -> Trait:
    assert test.block
    if accesses.is_loop_test(function, test, loops(function)):
        return Trait.MEASURES
    ahead = [function.blocks[name] for name in test.block.successors]
    ahead += [function.blocks[name] for block in ahead[:2] for name in block.successors]
    if any(each.callee == "__assert_fail" for block in ahead for each in block.instructions[:1]):
        return Trait.ASSERTED
    if test.types[0] is ir.POINTER:
        if 0 not in test.args:
            return Trait.COMPARED
        if_null = ahead[:2][test.detail == "ne"] if len(test.block.successors) == 2 else None
        refuses = if_null and _only_returns(function, if_null)
        return Trait.NULL_TESTED | (Trait.REFUSES_NULL if refuses else _NONE)
    if test.op == "switch" or test.detail in ("eq", "ne"):
        return Trait.MATCHED
    can_leave = any(_leaves(function, function.blocks[name]) for name in test.block.successors)
    return Trait.COMPARED if can_leave else _NONE


def _only_returns(function: Function, block: Block) -> bool:
    first = block.instructions[0]
    is_result = first.op == "store" and first.args[1] == function.result_slot
    return is_result and isinstance(first.args[0], int) and _leaves(function, block)


def _leaves(function: Function, block: Block) -> bool:
    """Whether the function ends from there without another test."""
    for _ in range(_MOST_JUMPS):
        if len(block.successors) == 1:
            block = function.blocks[block.successors[0]]
    return not block.successors
