"""What can go wrong at each instruction."""

import re
from collections.abc import Container

from rave.c.checked import accesses, intent
from rave.c.checked.weaknesses import Weakness as W
from rave.c.frontend import ir
from rave.c.frontend.ir import Function, Instruction
from rave.c.frontend.names import canonical

_POINTER = (W.NULL, W.USE_AFTER_FREE, W.DANGLING)
_DIVISIONS = frozenset({"sdiv", "srem", "udiv", "urem", "fdiv"})
_SHIFTS = frozenset({"shl", "lshr", "ashr"})
_BY_CALLEE = [
    (re.compile(names), weaknesses)
    for names, weaknesses in (
        (r"[mc]alloc|realloc(array)?|aligned_alloc", (W.ALLOCATION, W.LEAK)),
        (r"strn?dup|wcsdup|getline|getdelim|v?asprintf", (W.LEAK,)),
        (r"free|realloc", (W.DOUBLE_FREE, W.FREE_NOT_HEAP, W.FREE_INSIDE)),
        (r"f(re|d)?open|tmpfile|popen", (W.STREAM_LEAK,)),
        (r"[fp]close|closedir", (W.DOUBLE_FREE,)),
        (r"f?open|freopen|creat|remove|unlink|rename|l?stat|opendir|(mk|rm|ch)dir", (W.PATH,)),
        (r"system|popen|exec[lv]\w*", (W.SHELL,)),
        (r"sqlite3_(exec|prepare\w*)", (W.SQL,)),
        (r"\w*(printf|scanf)|syslog", (W.FORMAT, W.FORMAT_ARGUMENTS)),
        (r"v?snprintf|v?swprintf|strftime", (W.WRONG_SIZE,)),
        (r"\w*scanf|v?s\w*printf|f?gets|f?read|recv\w*|getline", (W.WRITE,)),
        (
            r"(llvm\.)?(w?mem(cpy|move|set)|st[rp]n?c(py|at)|wcsn?c(py|at)|strtok|qsort).*",
            (W.WRITE,),
        ),
        (r"(llvm\.)?memcpy.*|strn?c(py|at)", (W.OVERLAP,)),
        (r"is(al|blank|cntrl|x?digit|graph|lower|print|punct|space|upper)\w*", (W.CHARACTER,)),
        (r"l{0,2}abs", (W.OVERFLOW,)),
        (r"u?sleep|nanosleep", (W.SLEEP,)),
        (r"v?syslog", (W.SECRET_LOGGED,)),
        (r"__assert_fail", (W.ASSERTION,)),
        (r"pthread_mutex_lock", (W.RELOCK, W.DEADLOCK, W.STILL_LOCKED)),
        (r"pthread_mutex_unlock", (W.NOT_LOCKED,)),
    )
]


def at_call(call: Instruction, is_library: bool) -> tuple[W, ...]:
    if not call.callee:
        return (W.NULL, W.WRONG_CALL)
    if not is_library:
        return (W.RECURSION,)
    name = canonical(call.callee)
    found = [each for names, listed in _BY_CALLEE if names.fullmatch(name) for each in listed]
    pointers = (arg for arg, kind in zip(call.args, call.types, strict=True) if kind is ir.POINTER)
    if any(isinstance(arg, str) for arg in pointers):
        found += (*_POINTER, W.READ, W.UNINITIALISED)
    return tuple(found)


def at(function: Function, instruction: Instruction, heads: Container[str]) -> tuple[W, ...]:
    """For all but calls."""
    op = instruction.op
    if op in ("load", "store", "atomicrmw", "cmpxchg"):
        return _at_access(function, instruction)
    if accesses.is_distance(instruction):
        return (W.DISTANCE,)
    if op in ("add", "sub", "mul", "trunc"):
        limits = intent.limits(function, instruction)
        return (limits.above, limits.below) if limits else ()
    if op in ("guard", "index"):
        return (accesses.guarded(function, instruction),)
    if op in _DIVISIONS and (
        isinstance(instruction.args[1], str) or instruction.args[1] in (0, -1)
    ):
        return (W.DIVISION, W.OVERFLOW) if op.startswith("s") else (W.DIVISION,)
    if op in _SHIFTS and isinstance(instruction.args[1], str) and not instruction.synthetic:
        return (W.SHIFT,)
    if op in ("fptosi", "fptoui"):
        return (W.CONVERSION,)
    if op == "alloca" and instruction.args:
        return (W.STACK, W.ALLOCATION)
    if op == "icmp" and accesses.is_loop_test(function, instruction, heads):
        return (W.TRIPS,)
    return ()


def _at_access(function: Function, access: Instruction) -> tuple[W, ...]:
    address = access.args[1 if access.op == "store" else 0]
    unset = (W.UNINITIALISED,) if access.op == "load" else ()
    root = function.definition(address)
    while root and root.op == "getelementptr" and len(root.args) > 2:
        address, root = root.args[0], function.definition(root.args[0])
    if isinstance(address, ir.Address):
        return ()
    if root and root.op == "alloca":
        return unset  # an index into it has a check of its own
    return (*_POINTER, W.READ if access.op == "load" else W.WRITE, *unset)
