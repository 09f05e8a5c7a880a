"""Analyse one program: its ledger, the search from each entry point, and the verdict."""

import signal
import time
from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any

from rave.c.checked.ledger import Ledger
from rave.c.explain.findings import Explainer
from rave.c.frontend.ir import Instruction
from rave.c.frontend.link import Linked, Symbol
from rave.c.frontend.preconditions import PREFIX
from rave.c.search import entries
from rave.c.search.entries import Call, Entry
from rave.c.search.runner import Runner
from rave.c.search.search import STEPS_PER_SECOND, Outcome, Search
from rave.c.search.solver import Solver
from rave.c.search.strategy import ByRisk, Strategy, Weigh
from rave.c.search.verdict import Analysis, conclude

_STEPS_TO_READ = 800
"""For each instruction, to read it and to enter it in the ledger."""
_STEPS_FOR_A_FUNCTION = 500_000
"""For one that is checked on its own, since no run has reached it."""
_SHARE_OF_LIFETIMES = 4
_GAIN_OF_SECOND_SEARCH = 8


class Engine:
    def __init__(
        self,
        program: Linked,
        named: Sequence[str] = (),
        changed: Mapping[str, Set[int]] | None = None,
        strategy: Callable[[Weigh], Strategy] = ByRisk,
    ) -> None:
        """It starts from the `named` functions, and only from those that reach `changed` lines."""
        self._program, self._strategy, self._changed = program, strategy, changed
        self._entries = entries.plan(program, named)
        self._lifetimes = [] if named or program.has_main else entries.lifetimes(program)
        program.other_roots = [each.symbol for each in self._entries] + [
            Symbol(module, name)
            for module in program.modules
            for name in module.function_texts
            if name.startswith(PREFIX)
        ]
        self.ledger = Ledger(program)
        self._runner, self._explainer = Runner(program), Explainer(self.ledger)
        self.ledger.covered = self._runner.machine.covered
        self._searches: list[Search] = []
        self._skipped = Outcome("")

    def search(self, seconds: float, limit: float) -> Analysis:
        """With the steps that `seconds` stand for, but for no more than `limit` of CPU time."""
        self._deadline = time.process_time() + limit
        self._solver = Solver(self._deadline)
        signal.signal(signal.SIGPROF, lambda *_: self._runner.stop())
        signal.setitimer(signal.ITIMER_PROF, max(limit, 0.001))
        try:
            return self._search(seconds)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def _search(self, seconds: float) -> Analysis:
        steps = int(seconds * STEPS_PER_SECOND)
        steps -= min(steps // 2, _STEPS_TO_READ * self.ledger.size)
        wanted = [each for each in self._entries if self._is_affected(each.symbol)]
        if len(wanted) < len(self._entries):
            self._skipped.gaps["the entry points that the change does not reach"] = None
        lifetimes = [
            each for each in self._lifetimes if any(map(self._is_affected, each.operations))
        ]
        kept = min(steps // 2, _STEPS_FOR_A_FUNCTION * max(0, len(self._program.functions) - 20))
        kept += steps // _SHARE_OF_LIFETIMES if lifetimes else 0
        self._searches = self._search_all(wanted, steps - kept)
        steps -= sum(each.outcome.steps for each in self._searches)
        for obligation in self.ledger.folded_away():
            self.ledger.refute(obligation, self._explainer.constant(obligation))
        is_unfinished = any(each.outcome.gaps for each in self._searches)
        if is_unfinished or (self.ledger.has_findings and not self._program.has_main):
            # These only look for flaws. Whether all was covered is settled by the searches above.
            further = self._search_all(
                lifetimes, min(steps, int(seconds * STEPS_PER_SECOND) // _SHARE_OF_LIFETIMES)
            )
            steps -= sum(each.outcome.steps for each in further)
            self._search_parsers(self._search_unreached(steps))
        return self._conclude()

    def _search_all(self, starts: Sequence[Entry], steps: int) -> list[Search]:
        """What one leaves of its share goes to the rest."""
        searches = []
        for index, entry in enumerate(starts):
            if time.process_time() > self._deadline:
                self._skipped.stopped = True
                self._skipped.gaps[f"all of {entry.name}"] = None
                continue
            parts = (self._runner, self._solver, self.ledger, self._explainer)
            searches.append(Search(*parts, entry, self._strategy))
            steps -= searches[-1].run(steps // (len(starts) - index), self._deadline).steps
        return searches

    def _search_unreached(self, steps: int) -> int:
        """Gives the steps that are left."""
        program = self._program
        own = [each for each in program.functions if program.owns(each) and self._is_affected(each)]
        for index, symbol in enumerate(own):
            if steps > 0 and not self.ledger.is_entered(symbol.module.function(symbol.name)):
                share = min(_STEPS_FOR_A_FUNCTION, steps // (len(own) - index))
                steps -= sum(each.outcome.steps for each in self._search_all([Call(symbol)], share))
        return steps

    def _search_parsers(self, steps: int) -> None:
        """An even share is too little for them, in a library that exports many functions."""
        starved = [
            search.entry
            for search in self._searches
            if search.is_out_of_steps and search.outcome.steps < steps // _GAIN_OF_SECOND_SEARCH
        ]
        self._search_all(entries.parsers(self._program, starved), steps)

    def _is_affected(self, symbol: Symbol) -> bool:
        return self._changed is None or self._program.is_affected(symbol, self._changed)

    def replay(self, values: Mapping[tuple[str, int], list[Any]]) -> Analysis:
        """Try another tool's counterexample: the numbers that it has each file's line read."""
        hints: dict[Instruction | None, list[Any]] = {}
        for module, name in self._program.functions:
            for call in module.function(name).instructions:
                place = module.debug.place(call.note) if call.op == "call" else None
                if place and place[:2] in values:
                    hints[call] = values[place.path, place.line]
        self._searches[0].replay(hints)
        return self._conclude()

    def _conclude(self) -> Analysis:
        outcomes: list[Outcome] = [search.outcome for search in self._searches]
        outcomes += [self._skipped] if self._skipped.gaps else []
        if outlines := self._runner.outlines:
            gap = f"the rarer results of {', '.join(outlines)}, which are modelled in outline"
            outcomes.append(Outcome("", {gap: None}))
        return conclude(self._program, self.ledger, outcomes)
