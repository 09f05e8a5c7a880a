"""How far a run follows a program, and how that grows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from rave.verify.c.rewriter import Notes

LIGHT_TURNS = 130
MAX_TURNS = 4200
MAX_LENGTH = 128
LONG_PREFIX = 6
"""Long input is this many free characters, and then the letter A."""


@dataclass(frozen=True)
class Depth:
    open_turns: Mapping[int, int]
    """By loop: turns whose condition depends on input."""
    turns: Mapping[int, int]
    """By loop: all turns. Those that do not depend on input are cheap."""
    length: int
    """Characters in one piece of input."""
    elements: int
    """Unknown characters or elements that a library function goes through."""
    recursion: int = 3
    """Recursive calls that are under way at once, of all functions together."""
    small_numbers: bool = False
    long_inputs: frozenset[int] = frozenset()
    long_length: int = 0

    @classmethod
    def first(cls, notes: Notes, *, reads_numbers: bool) -> "Depth":
        length = 12 if reads_numbers else 4  # a sign, ten digits and a newline
        if notes.longest_input <= length + 4:
            length = max(length, int(notes.longest_input))  # all of it, for little more
        turns = {site: LIGHT_TURNS if light else 3 for site, light in notes.loops.items()}
        return cls(dict.fromkeys(notes.loops, 2), turns, length, length + 2 + notes.sink_text)

    @classmethod
    def least(cls, loops: Mapping[int, bool]) -> "Depth":
        return cls(
            dict.fromkeys(loops, 1),
            dict.fromkeys(loops, 2),
            length=2,
            elements=4,
            recursion=2,
            small_numbers=True,
        )

    @classmethod
    def once(cls, loops: Mapping[int, bool]) -> "Depth":
        """The last resort: one turn of each loop, and one character of input."""
        turns = dict.fromkeys(loops, 1)
        return cls(turns, turns, length=1, elements=2, recursion=1, small_numbers=True)

    def deeper(self, factors: Mapping[tuple[str, int], int], largest_buffer: int) -> "Depth":
        """Raise only the bounds that a run met. They go by name, and a loop's by its number."""

        def raised(name: str, site: int, bound: int, most: int = MAX_TURNS) -> int:
            return max(bound, min(most, bound * factors.get((name, site), 1)))

        open_turns = {site: raised("OPEN", site, bound) for site, bound in self.open_turns.items()}
        length = raised("INPUT", 0, self.length, MAX_LENGTH)
        return replace(
            self,
            open_turns=open_turns,
            turns={
                site: max(raised("TURNS", site, bound), open_turns[site] + 1)
                for site, bound in self.turns.items()
            },
            length=length,
            elements=max(length + 2, raised("STRING", 0, self.elements, largest_buffer + 2)),
            recursion=raised("RECURSION", 0, self.recursion, 256),
        )

    def with_long_input(
        self, sites: Collection[int], length: int, light: Collection[int]
    ) -> "Depth":
        """Input of one great length costs little, since all but its start is known."""
        return replace(
            self,
            long_inputs=frozenset(sites),
            long_length=length,
            open_turns={
                s: bound + LONG_PREFIX * (s in light) for s, bound in self.open_turns.items()
            },
            turns={s: max(bound, (length + 2) * (s in light)) for s, bound in self.turns.items()},
            elements=self.elements + LONG_PREFIX,
        )
