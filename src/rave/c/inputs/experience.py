"""What the searches of one program have learnt, for those of its next version to start from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from rave.c.inputs import material
from rave.c.inputs.case import Case

_MOST_COUNTEREXAMPLES = 200


class Visit(NamedTuple):
    """A case of the corpus was the first to come to a line of a function."""

    offset: int
    """Of that line, from the function's first."""
    case: int
    cost: int
    """The fuel of its run."""
    streams_used: int
    is_sound: bool
    """Whether its run has ended with no fault, and has used no value that is not set."""


class Counterexample(NamedTuple):
    functions: tuple[str, ...]
    """The one that has the flaw, and those that had called it."""
    case: str
    """As JSON."""

    @classmethod
    def of(cls, functions: Sequence[str], case: Case) -> Self:
        return cls(tuple(dict.fromkeys(functions)), material.to_json([case]))

    def read(self) -> Case:
        return material.from_json(self.case)[0]


@dataclass(frozen=True)
class Experience:
    """It names functions and no lines, so it outlasts any edit."""

    corpus: str = "[]"
    """As JSON, which only a worker has to read."""
    visits: Mapping[str, Sequence[Visit]] = field(default_factory=dict)
    counterexamples: Sequence[Counterexample] = ()
    """The newest first."""
    digests: Mapping[str, str] = field(default_factory=dict)
    """Of each function, as the latest full search has seen it."""
    result: str = ""
    """The key of that search's result, unless a counterexample has been added since."""

    @property
    def cases(self) -> list[Case]:
        """The counterexamples first."""
        known = [each.read() for each in self.counterexamples]
        return [*known, *material.from_json(self.corpus)]

    def with_counterexamples(self, found: Sequence[Counterexample]) -> Self:
        if set(found).issubset(self.counterexamples):
            return self
        known = list(dict.fromkeys([*found, *self.counterexamples]))
        return replace(self, counterexamples=known[:_MOST_COUNTEREXAMPLES], result="")

    def counterexamples_in(self, functions: Collection[str]) -> list[Counterexample]:
        """Those whose flaw lies in one of them come before those that only pass through."""
        passing = [each for each in self.counterexamples if set(each.functions) & set(functions)]
        return sorted(passing, key=lambda each: each.functions[0] not in functions)
