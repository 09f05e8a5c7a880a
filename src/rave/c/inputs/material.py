"""What a project offers the fuzzer beside its code, and what the fuzzer keeps for the next time."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from rave.c.inputs.case import Call, Case


@dataclass(frozen=True)
class Material:
    seeds: Sequence[bytes] = ()
    """Sample files, and the string literals of tests."""
    examples: Sequence[Sequence[str]] = ()
    """The names that each function of the project's tests and examples calls, in their order."""
    words: Sequence[bytes] = ()
    """From its dictionaries for AFL or libFuzzer."""
    corpus: Sequence[Case] = ()
    """From an earlier check."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.seeds, self.examples, self.words)).encode()).hexdigest()


def to_json(corpus: Iterable[Case]) -> str:
    """Text stands for its bytes in Latin-1, as in a counterexample."""
    return json.dumps(list(corpus), default=lambda data: data.decode("latin-1"))


def from_json(text: str) -> list[Case]:
    def raw(values: Iterable[str]) -> tuple[bytes, ...]:
        return tuple(each.encode("latin-1") for each in values)

    def call(name: str, values: Iterable[str | int]) -> Call:
        return Call(name, tuple(v if isinstance(v, int) else v.encode("latin-1") for v in values))

    return [
        Case(raw(streams), raw(arguments), tuple(call(*each) for each in calls))
        for streams, arguments, calls in json.loads(text)
    ]
