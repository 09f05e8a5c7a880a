"""What the translated code reports on: its blocks, its comparisons and the sites of its checks."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Block, Function, Instruction, UnsupportedError
from rave.c.fuzz.wasm import layout

_MOST_WAYS_OUT = 4


def ways_out(function: Function) -> dict[str, int]:
    """The blocks from which it can go to its end, each with the number of that way."""
    ends = {name for name, block in function.blocks.items() if block.instructions[-1].op == "ret"}
    last = (name for name, block in function.blocks.items() if ends.intersection(block.successors))
    return {name: at % _MOST_WAYS_OUT for at, name in enumerate(last)}


class Site(NamedTuple):
    instruction: Instruction
    weakness: Weakness | None


class Comparison(NamedTuple):
    """An `icmp` or a `switch`. Its operands are logged at its index among the comparisons."""

    instruction: Instruction
    counter: int
    """That of its block."""
    targets: tuple[int, ...]
    """The counters of the ways that it chooses between, if it ends its block."""


@dataclass
class Probes:
    first_counter: dict[Function, int] = field(default_factory=dict)
    """Each block of the user's functions has a counter, in their order."""
    ways: dict[Block, tuple[int, ...]] = field(default_factory=dict)
    """For each successor of a block, the counter that shows that a run went there.

    That is the successor's own, unless it can also be reached from elsewhere.
    """
    counters: int = 1
    """The first tells whether a run is sound: see `layout.COVERAGE`."""
    sites: list[Site] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)

    def add_function(self, function: Function) -> int:
        first = self.first_counter[function] = self.counters
        own = {name: first + at for at, name in enumerate(function.blocks)}
        self.counters += len(own)
        ways_in = Counter(name for block in function.blocks.values() for name in block.successors)
        for block in function.blocks.values():
            forks = block.instructions[-1].op == "br" and len(block.successors) > 1
            self.ways[block] = tuple(
                self.add_counters(1) if forks and ways_in[name] > 1 else own[name]
                for name in block.successors
            )
        return first

    def add_counters(self, count: int) -> int:
        """The first of them."""
        self.counters += count
        return self.counters - count

    def add_site(self, instruction: Instruction, weakness: Weakness | None) -> int:
        self.sites.append(Site(instruction, weakness))
        return layout.FIRST_SITE + len(self.sites) - 1

    def add_comparison(self, comparison: Comparison) -> int:
        """The address of its two operands."""
        self.comparisons.append(comparison)
        return layout.OPERANDS + 16 * (len(self.comparisons) - 1)

    def site(self, number: int) -> Site:
        return self.sites[number - layout.FIRST_SITE]

    def require_room(self) -> None:
        if (
            self.counters > layout.MAX_COUNTERS
            or len(self.comparisons) > layout.MAX_COMPARISONS
            or len(self.sites) + layout.FIRST_SITE > layout.MAX_SITES
        ):
            raise UnsupportedError(f"a program of more than {layout.MAX_COUNTERS:,} blocks")
