"""Threads and mutexes. Conditions, semaphores and the rest build on them in `models/threads.c`."""

import errno
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend import ir
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.libc.system import world
from rave.c.machine import terms, values
from rave.c.machine.code import Signature
from rave.c.machine.memory import Storage
from rave.c.machine.terms import Value
from rave.c.machine.threads import ThreadExit

_RECURSIVE, _CHECKING = 1, 2
_FIRST_IDENTITY, _THREAD_BYTES = 0x7F12_3456_7740, 0x801000
_START = Signature(ir.POINTER, (ir.POINTER,), fixed=1)


def _identity(number: int) -> int:
    """glibc's is the address of the thread's own memory."""
    return _FIRST_IDENTITY - number * _THREAD_BYTES


def _address(process: Process, pointer: Value) -> int:
    return process.path.each(values.plain(pointer))


@primitive("__rave_start")
def _start(process: Process, function: Value, argument: Value) -> int:
    machine = process.machine
    start = machine.callee(function, _START)

    def body() -> Any:
        try:
            result = start(0, argument)
        except ThreadExit as ending:
            result = ending.result
        world.check_locks(process, machine.threads.current.number)
        return result

    return _identity(machine.threads.start(body).number)


@primitive("pthread_self", "thrd_current")
def _self(process: Process) -> int:
    return _identity(process.machine.threads.current.number)


@primitive("pthread_exit", "thrd_exit")
def _exit(process: Process, result: Value) -> None:
    threads = process.machine.threads
    if threads.current.number:
        raise ThreadExit(result)
    threads.current.result, threads.current.ended = result, True
    threads.wait(lambda: all(thread.ended for thread in threads.all[1:]))
    world.finish(process, 0)


@primitive("pthread_join")
def _join(process: Process, identity: Value, result: Value) -> int:
    threads = process.machine.threads
    number, rest = divmod(_FIRST_IDENTITY - process.path.each(identity), _THREAD_BYTES)
    if number == threads.current.number:
        return errno.EDEADLK
    if rest or not 0 <= number < len(threads.all) or process.path.count(("joined", number)):
        process.path.fail(Weakness.ARGUMENT, identity)
    thread = threads.all[number]
    threads.join(thread)
    if result:
        process.memory.write(result, values.POINTER, 8, thread.result)
    thread.result = 0
    return 0


@primitive("__rave_lock")
def _lock(process: Process, pointer: Value, kind: Value, waits: Value) -> int:
    threads, address = process.machine.threads, _address(process, pointer)
    threads.offer_turn()
    me, locks = threads.current.number, process.locks
    holder, count, site = locks.get(address, (None, 0, None))
    if holder == me and kind == _RECURSIVE:
        locks[address] = (me, count + 1, site)
        return 0
    if holder is not None and not waits:
        threads.pause()
        return errno.EBUSY
    if holder == me:
        if kind == _CHECKING:
            return errno.EDEADLK
        process.path.fail(Weakness.RELOCK, origin=site)
    if waits:
        _check_order(process, address)
    if address in locks:
        threads.wait(lambda: address not in locks)
    locks[address] = (me, 1, process.path.site())
    threads.acquire(address)
    return 0


def _check_order(process: Process, address: int) -> None:
    """Two threads that may run at once, and that no third mutex keeps apart, can meet here."""
    me = process.machine.threads.current
    held = {each for each, (holder, _, _) in process.locks.items() if holder == me.number}
    for first in sorted(held):
        process.lock_orders[first, address] = (
            me.number,
            me.clock[me.number],
            held,
            process.path.site(),
        )
        if opposite := process.lock_orders.get((address, first)):
            other, time, also_held, site = opposite
            if time > me.clock.get(other, 0) or not _was_joined(process, other):
                if other != me.number and held.isdisjoint(also_held):
                    _flag_deadlock(process, site)


def _flag_deadlock(process: Process, other: ir.Instruction | None) -> None:
    """At the later of its two places, so that it is one finding in any order of the threads."""
    here = process.path.site()
    if here and other and (len(other.note), other.note) > (len(here.note), here.note):
        process.path.flag(Weakness.DEADLOCK, origin=here, at=other)
    else:
        process.path.flag(Weakness.DEADLOCK, origin=other)


def _was_joined(process: Process, number: int) -> bool:
    return number == 0 or process.machine.threads.all[number].joined


@primitive("__rave_unlock")
def _unlock(process: Process, pointer: Value, kind: Value) -> int:
    threads, address = process.machine.threads, _address(process, pointer)
    holder, count, site = process.locks.get(address, (None, 0, None))
    if holder != threads.current.number:
        if kind:
            return errno.EPERM
        process.path.fail(Weakness.NOT_LOCKED)
    if count > 1:
        process.locks[address] = (holder, count - 1, site)
    else:
        del process.locks[address]
        threads.release(address)
        threads.offer_turn()
    return 0


@primitive("__rave_is_locked")
def _is_locked(process: Process, pointer: Value) -> int:
    return _address(process, pointer) in process.locks


@primitive("__rave_offer_turn")
def _offer_turn(process: Process) -> None:
    process.machine.threads.offer_turn()


@primitive("__rave_wait_while")
def _wait_while(process: Process, pointer: Value, value: Value) -> None:
    """Until another thread changes the `int` there."""
    block = process.memory.block_of(pointer)
    assert block
    offset = _address(process, pointer) - block.base

    def has_changed() -> bool:
        return bool(terms.concrete(block.value(offset, 4)) != terms.concrete(value))

    process.path.leave_out("a wait that a signal or another process ends")
    process.machine.threads.wait(has_changed)


@primitive("sched_yield", "thrd_yield")
def _yield(process: Process) -> int:
    process.machine.threads.pause()
    return 0


@primitive("llvm.threadlocal.address")
def _thread_local(process: Process, pointer: int) -> int:
    thread, memory = process.machine.threads.current, process.memory
    if not thread.number:
        return pointer
    if pointer not in thread.locals:
        first = process.machine.globals.first_state(pointer)
        block = memory.allocate(first.size, Storage.GLOBAL)
        block.copy(0, first, 0, first.size)
        thread.locals[pointer] = block.base
    return thread.locals[pointer]
