"""What the translated code reports on: its blocks, its comparisons and the sites of its checks."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Function, Instruction, UnsupportedError
from rave.c.fuzz.wasm import layout


class Site(NamedTuple):
    instruction: Instruction
    weakness: Weakness | None


class Comparison(NamedTuple):
    """An `icmp` or a `switch`. Its operands are logged at its index among the comparisons."""

    instruction: Instruction
    counter: int
    """That of its block."""
    targets: tuple[int, ...]
    """The counters of the blocks that it chooses between, if it ends its own."""


@dataclass
class Probes:
    first_counter: dict[Function, int] = field(default_factory=dict)
    """Each block of the user's functions has a counter, in their order."""
    counters: int = 0
    sites: list[Site] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)

    def add_function(self, function: Function) -> int:
        self.first_counter[function] = self.counters
        self.counters += len(function.blocks)
        return self.first_counter[function]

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
