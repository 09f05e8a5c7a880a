"""The symbolic variables of all runs, and where the value of each comes from."""

from enum import Enum, auto

from rave.c.machine import narrowing
from rave.c.machine.terms import Variable


class Origin(Enum):
    INPUT = auto()
    """Whoever runs the program can bring about any of its values."""
    FOLLOWED = auto()
    """Input that stays a variable in a replay, where all other input is a plain number."""
    CALLER = auto()
    """A caller could pass any of its values, though a sensible one might not."""
    FORGED = auto()
    """It lies in a caller's object. What only a forged object could bring about is no flaw."""
    GUESS = auto()
    """It stands for something that has no model, so a flaw that rests on it is not proved."""
    GARBAGE = auto()
    """The result of a flaw. What follows from it is no flaw of its own."""


class Symbols:
    """A set of variables is a number with one bit for each, as in `Term.variables`."""

    def __init__(self) -> None:
        self.variables: list[Variable] = []
        """All that any run has made, each at the index of its bit."""
        self.tables = narrowing.ByteTables()
        self.guesses = self.garbage = self.forged = 0
        """The sets of those with each origin."""
        self.callers = 0
        """Those that a caller chooses, the forged ones included."""
        self.unknown = 0
        """Guesses, garbage and forged ones together. Nothing can be proved with their values."""
        self.bytes = 0
        """Those that are one of a set of bytes."""

    def add(self, variable: Variable, origin: Origin) -> None:
        variable.variables = bit = 1 << len(self.variables)
        self.variables.append(variable)
        self.bytes |= bit if variable.allowed else 0
        self.guesses |= bit if origin is Origin.GUESS else 0
        self.callers |= bit if origin in (Origin.CALLER, Origin.FORGED) else 0
        self.forged |= bit if origin is Origin.FORGED else 0
        self.garbage |= bit if origin is Origin.GARBAGE else 0
        self.unknown = self.guesses | self.garbage | self.forged
