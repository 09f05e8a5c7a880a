"""The objects that are there when a run starts: their bytes, and their entries in the table."""

import struct
from typing import NamedTuple

from rave.c.frontend.ir import UnsupportedError
from rave.c.fuzz.wasm import layout

_LARGEST_WHOLE = 16 * 2**20
_PART_OF_LARGE = 2**16
_PARTIAL = 3
"""As in sandbox.h."""


class _Entry(NamedTuple):
    start: int
    link: int = 0
    readable: int = 0
    writable: int = 0


class Variables:
    """Those that can change lie at the start of their area, and constants at its end."""

    def __init__(self) -> None:
        self.writable = bytearray()
        self._constants: dict[int, bytearray] = {}
        self._constants_start = layout.DATA + layout.DATA_BYTES
        self._entries = [_Entry(0)] * layout.FIRST_GLOBAL
        self._partial: list[int] = []
        self._fields: dict[tuple[int, int, int], int] = {}

    @property
    def count(self) -> int:
        return len(self._entries)

    def add(self, size: int, is_constant: bool) -> int:
        if size > _LARGEST_WHOLE or size > (self._constants_start - self._writable_end) * 3 // 4:
            size = min(size, _PART_OF_LARGE)
            self._partial.append(self.count)
        room = size + 16 - size % 16
        if room > self._constants_start - self._writable_end:
            raise UnsupportedError(f"variables of more than {layout.DATA_BYTES >> 20} MiB")
        if is_constant:
            self._constants_start -= room
            self._constants[self._constants_start] = bytearray(size)
            return self._enter(_Entry(self._constants_start, 0, size, 0))
        self.writable += bytes(room)
        return self._enter(_Entry(self._writable_end - room, 0, size, size))

    def add_unknown(self) -> int:
        """A run ends where it uses one."""
        self._partial.append(self.count)
        return self.add(0, is_constant=True)

    @property
    def _writable_end(self) -> int:
        return layout.DATA + len(self.writable)

    def _enter(self, entry: _Entry) -> int:
        self._entries.append(entry)
        return self.count - 1 << 32 | entry.start

    def field(self, pointer: int, offset: int, size: int) -> int:
        whole = self._entries[pointer >> 32]
        if offset + size > whole.readable:
            return pointer + offset
        if (key := (pointer, offset, size)) not in self._fields:
            link = self.count ^ pointer >> 32
            entry = _Entry(whole.start + offset, link, size, size * bool(whole.writable))
            self._fields[key] = self._enter(entry)
        return self._fields[key]

    def room(self, pointer: int, offset: int) -> int:
        return self._entries[pointer >> 32].writable - offset if offset >= 0 else 0

    def write(self, pointer: int, offset: int, data: bytes) -> None:
        entry = self._entries[pointer >> 32]
        data = data[: max(0, entry.readable - offset)]
        held = self._constants.get(entry.start, self.writable)
        offset += entry.start - layout.DATA if held is self.writable else 0
        held[offset : offset + len(data)] = data

    def segments(self) -> list[tuple[int, bytes | bytearray]]:
        """What to put where in the sandbox's memory."""
        table = b"".join(struct.pack("<4I", *entry) for entry in self._entries)
        kinds = ((layout.DETAILS + 8 * number, bytes([_PARTIAL])) for number in self._partial)
        whole = [(layout.TABLE, table), (layout.PRISTINE, bytes(self.writable))]
        return [*whole, *kinds, *self._constants.items()]
