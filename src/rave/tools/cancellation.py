"""End one piece of work, with the processes that it has started, and leave all others alone."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar


class CancelledError(Exception):
    pass


class Cancellation:
    def __init__(self) -> None:
        self.is_cancelled = False
        self._kills: list[Callable[[], None]] = []
        self._lock = threading.Lock()

    def cancel(self) -> None:
        """Any thread may call it, at any time."""
        with self._lock:
            self.is_cancelled = True
            for kill in self._kills:
                kill()

    def raise_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise CancelledError

    @contextmanager
    def killing(self, kill: Callable[[], None]) -> Iterator[None]:
        """`kill` is called if the work is cancelled before or during the block."""
        with self._lock:
            self._kills.append(kill)
            if self.is_cancelled:
                kill()
        try:
            yield
        finally:
            with self._lock:
                self._kills.remove(kill)

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """It is the `current` one for this thread during the block."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def pool(self, size: int) -> ThreadPoolExecutor:
        """Threads for which it is the `current` one."""

        def adopt() -> None:
            _current.set(self)

        return ThreadPoolExecutor(size, initializer=adopt)


_current: ContextVar[Cancellation] = ContextVar("cancellation")


def current() -> Cancellation:
    """That of the work which this thread is doing."""
    return _current.get(None) or Cancellation()
