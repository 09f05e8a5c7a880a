"""What a workspace keeps from one check for the next. None of it is ever written to disk."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any, Generic, TypeVar

from rave.check.outline import Outline
from rave.tools.cache import Record

Value = TypeVar("Value")
_MEGABYTE = 10**6


class Recent(Generic[Value]):
    """A table that forgets what has gone unused the longest, once its sizes add up to `room`."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: Value, size: int) -> None:
        with self._lock:
            if key in self._entries:
                self._room += self._entries.pop(key)[1]
            self._entries[key] = value, size
            self._room -= size
            while self._room < 0 and len(self._entries) > 1:
                self._room += self._entries.popitem(last=False)[1][1]


class Memory:
    def __init__(self) -> None:
        self.outlines: Recent[Outline] = Recent(40 * _MEGABYTE)
        """By their language and text."""
        self.compiled: Recent[Any] = Recent(200 * _MEGABYTE)
        """What the compiler has made of a text. `discover/c/builds.py` knows when it holds."""
        self.records: Recent[Record] = Recent(100 * _MEGABYTE)
        """With those that the cache may not hold, since they quote a secret."""
