"""A test case: all that one run is given. Both engines read it, and the cache keeps it."""

from typing import NamedTuple, Self, TypeVar

Item = TypeVar("Item")

STREAMS = 8
"""Standard input is the first. Each file or connection that the run comes to takes the next."""
MORE_ITEMS = 16
"""How often a sequence from outside goes on in one run, as connections to `accept` do."""


class Call(NamedTuple):
    """One call of a library's function."""

    operation: str
    values: tuple[int | bytes, ...] = ()
    """One for each choice that its parameters leave."""


class Case(NamedTuple):
    """A file whose stream is empty does not exist."""

    streams: tuple[bytes, ...] = (b"",) * STREAMS
    arguments: tuple[bytes, ...] = ()
    """Those of a program. Each ends at its first zero byte."""
    calls: tuple[Call, ...] = ()

    @property
    def texts(self) -> list[bytes]:
        """All its bytes: the streams, then the arguments, then what the calls pass."""
        passed = (each for call in self.calls for each in call.values if isinstance(each, bytes))
        return [*self.streams, *self.arguments, *passed]

    def with_text(self, index: int, text: bytes) -> Self:
        if index < STREAMS:
            return self._replace(streams=replaced(self.streams, index, text))
        index -= STREAMS
        if index < len(self.arguments):
            return self._replace(arguments=replaced(self.arguments, index, text))
        index -= len(self.arguments)
        for position, call in enumerate(self.calls):
            places = [at for at, value in enumerate(call.values) if isinstance(value, bytes)]
            if index < len(places):
                return self.with_value(position, places[index], text)
            index -= len(places)
        raise IndexError(index)

    def with_value(self, position: int, index: int, value: int | bytes) -> Self:
        call = self.calls[position]
        changed = Call(call.operation, replaced(call.values, index, value))
        return self._replace(calls=replaced(self.calls, position, changed))


def replaced(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    return (*items[:index], item, *items[index + 1 :])
