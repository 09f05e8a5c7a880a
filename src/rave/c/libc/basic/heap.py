"""Allocation, release, and the search for blocks that nothing points to any more."""

import errno
from collections.abc import Iterable, Iterator
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive, size_t
from rave.c.libc.state.stream import Stream
from rave.c.machine import terms, values
from rave.c.machine.content import ZEROS, Content
from rave.c.machine.failures import targets
from rave.c.machine.memory import MAX_OBJECT, Block, Storage
from rave.c.machine.operations import UNLIMITED
from rave.c.machine.path import PathEndedError
from rave.c.machine.sources import Run
from rave.c.machine.terms import Term, Value

_SOME_BLOCKS, _MANY_BLOCKS = 40, 4200


@primitive("__rave_check_amount")
def _check_amount(process: Process, size: Value) -> None:
    path, size = process.path, size_t(size)
    if path.is_input(size) and not path.holds(size < UNLIMITED, Weakness.ALLOCATION, size < 2**32):
        path.flag(Weakness.ALLOCATION)


def _allocate(process: Process, size: Value) -> Block | None:
    _check_amount(process, terms.minimum(size, 2**64 - 1))
    process.allocations += 1
    if size > MAX_OBJECT:
        process.refuse(errno.ENOMEM)
    elif not process.fails("malloc", replayable=True):
        _watch_growth(process)
        return reserve(process, size)
    process.failed_allocations.append(process.allocations)
    return None


def _watch_growth(process: Process) -> None:
    """Blocks from one place, kept for a peer's every message. No run can show that none ends it."""
    path = process.path
    if not process.has_heard_peer:
        return
    process.has_heard_peer, site = False, path.site()
    count = path.count(("growth", site))
    if count in (_SOME_BLOCKS, _MANY_BLOCKS):
        blocks = process.memory.blocks.values()
        if sum(block.alive and block.made_at is site for block in blocks) >= count:
            path.inputs.read_limit = 2 * _MANY_BLOCKS
            if count == _MANY_BLOCKS:
                path.flag(Weakness.GROWTH, certain=False)
                raise PathEndedError


def reserve(process: Process, size: Value) -> Block:
    block = process.memory.allocate(terms.settled(size), Storage.HEAP)
    block.made_at = process.path.site()
    return block


@primitive("malloc")
def _malloc(process: Process, size: Value) -> int:
    process.checkpoint_after_failure()
    block = _allocate(process, size_t(size))
    return block.base if block else 0


@primitive("__rave_reserve")
def _reserve(process: Process, size: Value) -> int:
    """An allocation inside the library, whose failure is not looked at."""
    return reserve(process, size).base


@primitive("calloc")
def _calloc(process: Process, count: Value, size: Value) -> int:
    process.checkpoint_after_failure()
    block = _allocate(process, size_t(count) * size_t(size))
    if block is None:
        return 0
    block.lay(0, Run(ZEROS, 0, MAX_OBJECT))
    return block.base


@primitive("realloc")
def _realloc(process: Process, pointer: Value, size: Value) -> int:
    size = size_t(size)
    old = _releasable(process, pointer) if pointer else None
    if pointer and old is None:
        raise PathEndedError
    if old and not size:
        process.allocations += 1
        old.end(process.path.site())
        return 0
    block = _allocate(process, size)
    if block and old:
        block.copy(0, old, 0, old.size if old.size <= size else size)
        old.end(process.path.site())
    return block.base if block else 0


@primitive("free")
def free(process: Process, pointer: Value) -> None:
    if pointer and (block := _releasable(process, pointer)):
        if process.memory.watch:
            process.memory.watch(block, 0, block.size, True)
        block.end(process.path.site())


def _releasable(process: Process, pointer: Value) -> Block | None:
    path, block = process.path, process.memory.block_of(pointer)
    if block and not block.alive:
        path.flag(Weakness.DOUBLE_FREE, origin=block.ended_at)
    elif block is None or block.storage not in (Storage.HEAP, Storage.FOREIGN, Storage.CALLERS):
        path.flag(Weakness.FREE_NOT_HEAP)
    else:
        offset = values.plain(pointer) - block.base
        if block.storage is not Storage.HEAP or path.holds(offset == 0, Weakness.FREE_INSIDE):
            return block
        path.flag(Weakness.FREE_INSIDE, offset)
        block.made_at = None  # that it stays allocated is no flaw of its own
    return None


def check_leaks(process: Process, roots: Iterable[Any]) -> None:
    """Of the blocks that neither `roots` nor a variable leads to, those that no other does."""
    blocks = process.memory.blocks
    owned = {
        number: block
        for number, block in blocks.items()
        if block.alive and block.made_at and block.storage in (Storage.HEAP, Storage.HANDLE)
    }
    if not owned:
        return
    lasting = [block for number, block in blocks.items() if number not in owned and block.alive]
    reached = {number for root in roots for number in targets(root)}
    lasting += [owned.pop(number) for number in sorted(reached) if number in owned]
    for block in lasting:  # grows as blocks are reached
        process.path.fuel -= 4 * len(block.cells)
        lasting += [owned.pop(each) for each in _pointers(block) if each in owned]
    for block in lasting if owned else ():
        lasting += [owned.pop(each) for each in _hidden_pointers(block) if each in owned]
    held = {each for number, block in owned.items() for each in _pointers(block) if each != number}
    lost = [block for number, block in owned.items() if number not in held]
    for block in lost or list(owned.values())[:1]:
        weakness = Weakness.STREAM_LEAK if isinstance(block.resource, Stream) else Weakness.LEAK
        process.path.flag(weakness, at=block.made_at)


def _pointers(content: Content) -> Iterator[int]:
    for tag, value in list(content.cells.values()):
        if tag & values.SIZE == 8:
            yield from targets(value)


def _hidden_pointers(block: Block) -> Iterator[int]:
    """Also those that were copied as bytes, or under a layer."""
    for content in (block, *block.nested_contents()):
        yield from _pointers(content)
        cells = content.cells
        for offset in [at for at in cells if at + 7 in cells]:
            pieces = [cells.get(offset + at, (0, None)) for at in range(8)]
            if all(tag == 1 and not isinstance(byte, Term) for tag, byte in pieces):
                yield from targets(values.from_bytes(8, [byte for _, byte in pieces]))
        for offset, (tag, low) in cells.items():
            high_tag, high = cells.get(offset + 4, (0, 0))
            if tag == high_tag == 4:
                yield from targets(terms.concrete(high) << 32 | terms.concrete(low) & 2**32 - 1)
