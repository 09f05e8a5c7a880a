"""The paper's B: a total of CPU time that jobs draw from."""

import math
import threading

LEAST_SECONDS = 0.25


class Budget:
    def __init__(self, seconds: float | None) -> None:
        self._left = math.inf if seconds is None else seconds
        self._holders = 0
        self._changed = threading.Condition()

    def reserve(self, wanted: float) -> float:
        """Up to `wanted`, or 0 if the budget is spent. Waits while others may give some back."""
        with self._changed:
            self._changed.wait_for(lambda: self._left >= wanted or not self._holders)
            granted = min(wanted, self._left)
            if granted < min(wanted, LEAST_SECONDS):
                return 0
            self._left -= granted
            self._holders += 1
            return granted

    def settle(self, granted: float, spent: float) -> None:
        with self._changed:
            self._left += granted - spent
            self._holders -= 1
            self._changed.notify_all()
