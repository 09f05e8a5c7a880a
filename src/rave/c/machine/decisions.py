"""The branches and checks of a run that input decides: its path condition."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from rave.c.frontend.ir import Instruction
from rave.c.machine.terms import Term, Value


class Decision(NamedTuple):
    test: Term
    outcome: bool
    site: Instruction | None
    """The user's instruction that was being carried out."""
    reason: Hashable
    """The weakness that was checked for, the place in a model, or None for an assumption."""
    passing: bool | None
    """For a check, the outcome that passes it."""
    preferred: Value
    """What a counterexample should satisfy too, if it can."""
    variables: int
    """How many variables the run had made before this decision."""
    steps: int
    caller: Instruction | None = None
    """For a check, the call of the function that it is in."""


@dataclass(frozen=True)
class Prefix:
    """The start of a run that only repeats an earlier run."""

    decisions: int = 0
    steps: int = 0
    """Known only if the run resumes one that ran out of fuel."""
