"""Run a program's WebAssembly under wasmtime. It imports nothing, so it can reach nothing."""

import array
import ctypes
import functools
import struct
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import wasmtime
from wasmtime import _ffi

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Instruction
from rave.c.fuzz.wasm import layout
from rave.c.fuzz.wasm.image import Image
from rave.c.fuzz.wasm.layout import Fault, State, Word

Result = TypeVar("Result")
WHOLE = -1
"""In place of the index of a part: each item of a batch is a whole record."""
MAX_RECORD_BYTES = 2 * 2**20
_ITEMS = layout.INPUT + MAX_RECORD_BYTES
_NATIVE_STACK_BYTES = 64 * 2**20
"""Enough for a recursion that fills the program's own stack."""
_FUEL_FOR_A_CALL = 150_000
"""What Python takes to call the sandbox."""


class Alarm(NamedTuple):
    """A check that has failed in the sandbox. It is believed only once it is replayed."""

    site: int
    caller: int
    is_fatal: bool
    fault: Fault = Fault.OF_SITE
    is_sound: bool = True
    """False if its run has used a value that is not set. A replay seldom gets past that."""


class Outcome(NamedTuple):
    """That of one run in a survey."""

    path: int = 0
    """A hash of its coverage."""
    lost: int = 1
    """How many of the wanted blocks it has missed. A run that has failed has lost one more."""
    cost: int = 0


def record(parts: Sequence[bytes]) -> bytes:
    pieces = (piece for part in parts for piece in (len(part).to_bytes(4, "little"), part))
    return len(parts).to_bytes(4, "little") + b"".join(pieces)


@functools.cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.parallel_compilation = config.native_unwind_info = False
    config.max_wasm_stack = _NATIVE_STACK_BYTES - 2**21
    # It insists that this other limit is no lower, and only its C interface can set that.
    _ffi.dll.wasmtime_config_async_stack_size_set(
        config.ptr(), ctypes.c_size_t(_NATIVE_STACK_BYTES)
    )
    return wasmtime.Engine(config)


def on_large_stack(work: Callable[[], Result]) -> Result:
    """Every run needs this around it, since WebAssembly uses the stack of the calling thread."""
    before = threading.stack_size(_NATIVE_STACK_BYTES)
    with ThreadPoolExecutor(1) as thread:
        try:
            result = thread.submit(work)
        finally:
            threading.stack_size(before)
        return result.result()


class Sandbox:
    def __init__(self, image: Image) -> None:
        self.probes = image.probes
        self._store = store = wasmtime.Store(_engine())
        module = wasmtime.Module(_engine(), image.text)
        exports = wasmtime.Instance(store, module, []).exports(store)
        memory, self._batch = exports["memory"], exports["batch"]
        assert isinstance(memory, wasmtime.Memory)
        self._memory = memoryview(memory.get_buffer_ptr(store)).cast("B")
        self._words = self._memory[: layout.COVERAGE].cast("q")
        for address, data in image.variables.segments():
            self._write(address, data)
        self[Word.COUNTERS] = self.probes.counters
        self[Word.VARIABLE_BYTES] = len(image.variables.writable)
        self[Word.FIRST_DYNAMIC] = image.variables.count

    def close(self) -> None:
        """Its memory is given back at once, and not when Python next collects."""
        self._words.release()
        self._memory.release()
        self._store.close()

    def __getitem__(self, word: Word) -> int:
        return self._words[word >> 3]

    def __setitem__(self, word: Word, value: int) -> None:
        self._words[word >> 3] = value

    def _write(self, address: int, data: bytes | bytearray) -> None:
        self._memory[address : address + len(data)] = data

    def load(self, base: bytes) -> None:
        """The record of which a batch replaces one part."""
        self._write(layout.INPUT, base)

    def run(self, items: Sequence[bytes], part: int, most_fuel: int) -> Iterator[int]:
        """Gives the index of each item that does something new, while its results can be read."""
        lengths = array.array("I", map(len, items))
        data, total = _ITEMS + 4 * len(items), sum(lengths)
        while data + total > layout.INPUT + layout.INPUT_BYTES:
            total -= lengths.pop()
        self._write(_ITEMS, lengths.tobytes())
        self._write(data, b"".join(items[: len(lengths)]))
        self[Word.ITEM_LENGTHS], self[Word.ITEM], self[Word.ITEMS_LEFT] = _ITEMS, data, len(lengths)
        self[Word.REPLACED_PART], self[Word.MOST_SPENT] = part, self[Word.SPENT] + most_fuel
        assert isinstance(self._batch, wasmtime.Func)
        while self[Word.ITEMS_LEFT] and self[Word.SPENT] < self[Word.MOST_SPENT]:
            try:
                if self._batch(self._store):
                    yield len(lengths) - self[Word.ITEMS_LEFT] - 1
            except wasmtime.Trap:  # the program has damaged the runtime, or filled the native stack
                self[Word.STATE] = State.GIVEN_UP
                self[Word.SPENT] += self[Word.FUEL_OF_RUN]
                if self[Word.OUTCOME]:
                    return
            self[Word.SPENT] += _FUEL_FOR_A_CALL

    def run_one(self, whole: bytes) -> None:
        for _ in self.run([whole], WHOLE, 2**60):
            pass

    def start_survey(self, wanted: bytes) -> None:
        self._write(layout.WANTED, wanted)
        self[Word.OUTCOME] = layout.OUTCOMES

    def end_survey(self, count: int) -> list[Outcome]:
        """An item that was not run to its end has lost its way."""
        assert count <= layout.MOST_IN_SURVEY
        noted = self._memory[layout.OUTCOMES : self[Word.OUTCOME]].tobytes()
        self[Word.OUTCOME] = 0
        outcomes = list(map(Outcome._make, struct.iter_unpack("<3q", noted)))
        return outcomes + [Outcome()] * (count - len(outcomes))

    # What the latest run did

    @property
    def coverage(self) -> bytes:
        """For each block, one bit for the range of how often it was entered."""
        return bytes(self._memory[layout.COVERAGE : layout.COVERAGE + self.probes.counters])

    @property
    def depth(self) -> int:
        return self[Word.DEEPEST] % 2**32 - layout.STACK

    @property
    def fault(self) -> Alarm | None:
        if self[Word.STATE] != State.FAULTED or not self[Word.SITE]:
            return None
        fault, is_sound = Fault(self[Word.FAULT]), bool(self._memory[layout.COVERAGE])
        return Alarm(self[Word.SITE], self[Word.CALLER], True, fault, is_sound)

    @property
    def noticed(self) -> Alarm | None:
        """The last of its flaws that let it go on, and that are not known."""
        site = self[Word.NOTICED] % 2**32
        return Alarm(site, 0, False) if site else None

    def operands(self, comparison: int) -> tuple[int, int]:
        a, b = struct.unpack_from("<2q", self._memory, layout.OPERANDS + 16 * comparison)
        return a, b

    def compared_texts(self) -> Iterator[tuple[bytes, bytes]]:
        """If `Word.LOGS_TEXTS` was set. The latest come first."""
        count, size = self[Word.TEXT_COMPARISONS], layout.TEXT_BYTES
        for turn in reversed(range(max(0, count - layout.TEXT_SLOTS), count)):
            start = layout.TEXTS + turn % layout.TEXT_SLOTS * 2 * size
            slot = bytes(self._memory[start : start + 2 * size])
            yield slot[1 : 1 + slot[0]], slot[size + 1 : size + 1 + slot[size]]

    # What counts as new

    def set_seen(self, features: int, soundly: int) -> None:
        self._write(layout.SEEN, features.to_bytes(self.probes.counters, "little"))
        self._write(layout.SEEN_SOUNDLY, soundly.to_bytes(self.probes.counters, "little"))

    def set_known(self, alarm: Alarm, is_known: bool = True) -> None:
        if alarm.is_fatal:
            kind = 2 * alarm.fault + alarm.is_sound
            slot = (alarm.site * layout.FAULT_HASH + kind) * layout.FAULT_HASH + alarm.caller
            self._memory[layout.KNOWN_FAULTS + slot % layout.FAULT_SLOTS] = is_known
        else:
            self._memory[layout.KNOWN_SITES + alarm.site] = 4 * is_known

    def stack(self, alarm: Alarm) -> tuple[Instruction, ...]:
        sites = filter(None, (alarm.site, alarm.caller))
        return tuple(self.probes.site(each).instruction for each in sites)

    def weakness(self, alarm: Alarm) -> Weakness:
        if alarm.fault is not Fault.OF_SITE:
            return Weakness[alarm.fault.name]
        return self.probes.site(alarm.site).weakness or Weakness.UNINITIALISED
