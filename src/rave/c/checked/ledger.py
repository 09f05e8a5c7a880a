"""The ledger: every obligation of a program, its risk, and how it stands."""

import functools
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

from rave.c.checked import checks
from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.ir import Function, Instruction, Place
from rave.c.frontend.link import Linked
from rave.c.frontend.module import Module
from rave.core.finding import Finding, Need, Status
from rave.risk import table
from rave.risk.score import Tier, Weights

SHARES = {Tier.HIGH: 1.0, Tier.MEDIUM: 0.5, Tier.LOW: 0.2}
"""Of the time limit. A low score shortens the search, but never skips it."""
_LEAST_SECONDS = 2
_MOST_CALLERS = 8
"""A flaw is shown through each call that brings it about, so a baseline can tell a new one."""
_REMARKS = {
    "division-by-zero": Weakness.DIVISION,
    "integer-overflow": Weakness.OVERFLOW,
    "shift-count-overflow": Weakness.SHIFT,
    "shift-count-negative": Weakness.SHIFT,
    "literal-conversion": Weakness.CONVERSION,
}


class Standing(StrEnum):
    PROVED = "proved"
    """It holds on every path."""
    REFUTED = "refuted"
    UNREACHABLE = "unreachable"
    OPEN = "open"


@dataclass(frozen=True)
class Obligation:
    place: Place
    weakness: Weakness


class Evidence(NamedTuple):
    """The greater is the better."""

    needs_no_caller: bool
    is_certain: bool
    needs_no_failure: bool = True

    @classmethod
    def of(cls, finding: Finding) -> Self:
        is_certain = finding.status is Status.PROVED
        return cls(not finding.entry_point, is_certain, finding.need is not Need.FAILED_CALL)


@functools.cache
def score(weakness: Weakness) -> tuple[float, Tier]:
    terms = table.load().terms(weakness.about.cwe)
    return Weights().rps(terms), Weights().tier(terms)


class Ledger:
    def __init__(self, program: Linked, *, is_lazy: bool = False) -> None:
        """One that `is_lazy` has only the functions that it is told of, and gives no verdict."""
        self.program = program
        self._owners: dict[Instruction, tuple[Module, Function]] = {}
        self._blocks: dict[Obligation, list[tuple[Function, int]]] = {}
        """Where it stands. A macro, or code that the compiler repeats, can be in several."""
        self._risks: dict[Function, list[float]] = {}
        self._findings: dict[Obligation, dict[Hashable, Finding]] = {}
        """By the call that leads there and the cause. All have equally good evidence."""
        self._ahead: dict[Instruction, tuple[Function, list[int]]] = {}
        self.covered: Mapping[Function, bytearray] = {}
        self._fuzzed: dict[Function, bytes | bytearray] = {}
        self._remarks = {
            (remark.path, remark.line): _REMARKS[remark.name]
            for module in program.modules
            for remark in module.unit.remarks
        }
        for module, name in () if is_lazy else program.functions:
            self.enter(module, module.function(name))

    def enter(self, module: Module, function: Function) -> None:
        if function in self._risks:
            return
        checks.insert(function, module.flexible)
        risks = self._risks[function] = [0.0] * len(function.blocks)
        for position, block in enumerate(function.blocks.values()):
            for each in block.instructions:
                self._owners[each] = (module, function)
                weaknesses = list(self._weaknesses(module, each))
                place = module.debug.place(each.note) if weaknesses else None
                for weakness in weaknesses if place else ():
                    assert place
                    obligation = Obligation(place, weakness)
                    self._blocks.setdefault(obligation, []).append((function, position))
                    risks[position] = max(risks[position], score(weakness)[0])

    def _weaknesses(self, module: Module, site: Instruction) -> Iterator[Weakness]:
        """What its checks can find in this program. Some depend on what else is linked in."""
        for check in site.checks:
            match check:
                case checks.OwnCall() if not self.program.resolve(module, site.callee):
                    pass
                case checks.Preconditions() if self.program.resolve(module, site.callee):
                    pass
                case checks.NoRace() if not self.program.has_threads:
                    pass
                case checks.Poison():
                    yield self.named(site, Weakness.UNDEFINED)
                case _:
                    yield from check.weaknesses

    @property
    def obligations(self) -> list[Obligation]:
        return list(self._blocks)

    @property
    def findings(self) -> list[Finding]:
        return [each for by_call in self._findings.values() for each in by_call.values()]

    @property
    def size(self) -> int:
        """In instructions."""
        return len(self._owners)

    @property
    def has_findings(self) -> bool:
        return bool(self._findings)

    @property
    def total_risk(self) -> tuple[float, float]:
        """Of its riskiest obligation, and of all together."""
        risks = [score(each.weakness)[0] for each in self._blocks]
        return max(risks, default=0), sum(risks)

    def allowance(self, timeout: float) -> float:
        """The part of the time limit that the riskiest obligation earns."""
        share = max((SHARES[score(each.weakness)[1]] for each in self._blocks), default=0)
        return min(timeout, max(_LEAST_SECONDS, timeout * share))

    def place(self, site: Instruction) -> Place:
        """The compiler gives some instructions none. They take that of the next."""
        module, function = self._owners[site]
        if place := module.debug.place(site.note):
            return place
        index = function.instructions.index(site)
        nearby = function.instructions[index:] + function.instructions[:index][::-1]
        places = (module.debug.place(each.note) for each in nearby)
        return next(filter(None, places), Place(module.unit.path, 1))

    def offset(self, site: Instruction) -> int:
        """How many lines it stands below the start of its function."""
        return self.place(site).line - self.place(self.function(site).instructions[0]).line

    def function(self, site: Instruction) -> Function:
        return self._owners[site][1]

    def is_entered(self, function: Function) -> bool:
        return function in self.covered or function in self._fuzzed

    def cover(self, function: Function, blocks: bytes | bytearray) -> None:
        """The fuzzer has entered these blocks."""
        if any(blocks):
            self._fuzzed[function] = blocks

    def risks(self, function: Function) -> list[float]:
        """Of each block."""
        return self._risks[function]

    def is_refuted(self, obligation: Obligation) -> bool:
        """Whether it is refuted with the best of evidence."""
        known = self._known(obligation)
        return bool(known and all(Evidence.of(known)))

    def unreached(self, module: Module, function: Function) -> list[Place]:
        """The places in it that no run has come to."""
        none = bytes(len(function.blocks))
        seen = map(max, self.covered.get(function, none), self._fuzzed.get(function, none))
        places: dict[bool, set[Place]] = {True: set(), False: set()}
        for entered, block in zip(seen, function.blocks.values(), strict=True):
            found = (
                module.debug.place(each.note) for each in block.instructions if each.op != "end"
            )
            places[bool(entered)] |= {Place(each.path, each.line) for each in found if each}
        return sorted(places[False] - places[True])

    def named(self, site: Instruction, weakness: Weakness) -> Weakness:
        """The IR marks an undefined constant as just that. The compiler's warning says why."""
        if weakness is not Weakness.UNDEFINED:
            return weakness
        return self._remarks.get(self.place(site)[:2], weakness)

    def folded_away(self) -> list[Obligation]:
        """The undefined constant expressions that have left nothing in the IR to check."""
        present = {(each.place[:2], each.weakness) for each in self._blocks}
        return [
            Obligation(Place(*line), weakness)
            for line, weakness in self._remarks.items()
            if (line, weakness) not in present
        ]

    @staticmethod
    def risk(weakness: Weakness) -> float:
        return score(weakness)[0]

    def risk_ahead(self, site: Instruction | None) -> float:
        """The greatest risk in the function's code after `site` that no run has reached yet."""
        if site is None:
            return 0
        if site not in self._ahead:
            self._ahead[site] = self._blocks_after(site)
        function, positions = self._ahead[site]
        seen = self.covered[function]
        positions[:] = [position for position in positions if not seen[position]]
        return max((self._risks[function][position] for position in positions), default=0)

    def _blocks_after(self, site: Instruction) -> tuple[Function, list[int]]:
        assert site.block
        function = self._owners[site][1]
        reached, pending = set(), list(site.block.successors)
        while pending:
            name = pending.pop()
            if name not in reached:
                reached.add(name)
                pending += function.blocks[name].successors
        return function, [at for at, name in enumerate(function.blocks) if name in reached]

    def is_news(self, obligation: Obligation, evidence: Evidence, way: Hashable) -> bool:
        """Whether it is better than what is known, or as good a proof by another way."""
        known = self._known(obligation)
        if known is None or evidence > Evidence.of(known):
            return True
        ways = self._findings[obligation]
        is_as_good = evidence == Evidence.of(known) and all(evidence[:2])
        return is_as_good and way not in ways and len(ways) < _MOST_CALLERS

    def refute(self, obligation: Obligation, finding: Finding, way: Hashable = None) -> bool:
        """Returns whether the evidence is the first of its strength."""
        self._blocks.setdefault(obligation, [])
        known = self._known(obligation)
        is_better = known is None or Evidence.of(finding) > Evidence.of(known)
        if is_better:
            self._findings[obligation] = {}
        self._findings[obligation][way] = finding
        return is_better

    def _known(self, obligation: Obligation) -> Finding | None:
        return next(iter(self._findings.get(obligation, {}).values()), None)

    def standing(self, obligation: Obligation, complete: bool) -> Standing:
        """`complete` means that every path was followed to its end."""
        finding = self._known(obligation)
        is_reachable = finding and not (finding.entry_point and self.program.has_main)
        if finding and finding.status is Status.PROVED and is_reachable:
            return Standing.REFUTED
        if finding or not complete:
            return Standing.OPEN
        blocks = self._blocks[obligation]
        reached = any(
            function in self.covered and self.covered[function][at] for function, at in blocks
        )
        return Standing.PROVED if reached else Standing.UNREACHABLE
