"""Make a case smaller for as long as it keeps a property."""

from collections.abc import Callable, Iterator

from rave.c.fuzz.targets import Target, texts_to_change
from rave.c.inputs.case import Case

Keeps = Callable[[Case], bool]


class _OutOfTriesError(Exception):
    pass


class Shrinker:
    def __init__(self, target: Target, keeps: Keeps, tries: int) -> None:
        self._target, self._keeps, self._tries = target, keeps, tries

    def shrunk(self, case: Case, streams_used: int, finest: int) -> Case:
        """`finest` is the shortest piece of a text that is worth a try."""
        self._best = case
        try:
            self._drop_parts()
            texts = texts_to_change(self._target, self._best, streams_used)
            for index in sorted(texts, key=lambda at: -len(self._best.texts[at])):
                self._shorten(index, finest)
        except _OutOfTriesError:
            pass
        return self._best

    def _try(self, case: Case) -> bool:
        self._tries -= 1
        if self._tries < 0:
            raise _OutOfTriesError
        if is_kept := self._keeps(case):
            self._best = case
        return is_kept

    def _drop_parts(self) -> None:
        passed = 0
        while True:
            candidates: Iterator[Case] = self._target.simpler(self._best)
            for _ in range(passed):
                next(candidates, None)
            for candidate in candidates:
                if self._try(candidate):
                    break
                passed += 1
            else:
                return

    def _shorten(self, index: int, finest: int) -> None:
        """First its end goes, which is found by halving, and then pieces from within."""
        text = self._best.texts[index]
        step = len(text) // 2
        while step >= finest:
            if self._try(self._best.with_text(index, text[:-step])):
                text = text[:-step]
            step = min(step // 2, len(text) // 2) if step > 1 else 0
        step = len(text) // 4
        while step >= finest:
            at = 0
            while at + step < len(text):
                shorter = text[:at] + text[at + step :]
                if self._try(self._best.with_text(index, shorter)):
                    text = shorter
                else:
                    at += step
            step //= 2
