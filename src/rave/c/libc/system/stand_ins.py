"""The primitives with which `frontend/stand_ins` marks what rests on a missing header."""

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.machine import terms
from rave.c.machine.symbols import Origin
from rave.c.machine.terms import Value

_WIDE = 2**40


@primitive("__rave_stand_in_zero")
def _zero(process: Process) -> Value:
    """A guess that the search keeps at zero, since another value is no more likely to be right."""
    path = process.path
    key = ("stand-in", path.site())
    zero: Value = path.variable(key, -_WIDE, _WIDE, 0, Origin.GUESS)
    if not path.count(key):
        path.keep(zero == 0)
    return zero


@primitive("__rave_stand_in_used")
def _used(process: Process) -> None:
    process.path.guessed = True


@primitive("__rave_stand_in_stop")
def _stop(process: Process) -> None:
    process.path.give_up("what follows a stand-in that is taken not to return")


@primitive("__rave_stand_in_contents")
def _contents(process: Process, variable: Value) -> None:
    """Its type may be an array, which a function sets without being given its address."""
    if block := process.memory.block_of(variable):
        process.memory.forget(block, Origin.GUESS)


@primitive("__rave_stand_in_object")
def _object(process: Process, original: Value) -> Value:
    """An object without bounds: the same one for the same original, and a new one for NULL."""
    address = terms.concrete(original)
    if address and address in process.stand_ins:
        return process.stand_ins[address]
    process.stand_ins[address] = process.memory.foreign(Origin.GUESS).base
    return process.stand_ins[address]


@primitive("__rave_stand_in_access")
def _access(process: Process, pointer: Value) -> None:
    """To a member whose offset and size are not known."""
    process.memory.extent(pointer, Weakness.READ)
