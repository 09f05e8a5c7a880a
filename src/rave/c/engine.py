"""Analyse one program: its ledger, who gets which share of the work, and the verdict."""

import signal
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from rave.c.checked.ledger import Ledger
from rave.c.explain.findings import Explainer
from rave.c.frontend.link import Linked
from rave.c.inputs.experience import Experience
from rave.c.inputs.material import Material
from rave.c.schedule import Shares
from rave.c.search import entries
from rave.c.search.entries import Call, Entry
from rave.c.search.runner import Runner
from rave.c.search.search import STEPS_PER_SECOND, Outcome, Search
from rave.c.search.solver import Solver
from rave.c.search.strategy import ByRisk, Strategy, Weigh
from rave.c.search.verdict import Analysis, conclude, gaps_of

_STEPS_TO_READ = 800
"""For each instruction, to read it and to enter it in the ledger."""
_LARGE_PROGRAM = 1500
"""In instructions. The search seldom finishes one, and the fuzzer finds more there."""
_STEPS_FOR_A_FUNCTION = 500_000
"""For one that is checked on its own, since no run has reached it."""


class Engine:
    def __init__(
        self,
        program: Linked,
        named: Sequence[str] = (),
        strategy: Callable[[Weigh], Strategy] = ByRisk,
    ) -> None:
        """It starts from the `named` functions, if there are any."""
        self._program, self._strategy = program, strategy
        self._entries = entries.plan(program, named)
        self.ledger = Ledger(program)
        self._runner, self._explainer = Runner(program), Explainer(self.ledger)
        self.ledger.covered = self._runner.machine.covered
        self._searches: list[Search] = []
        self._skipped = Outcome("")
        self._log: list[str] = []
        self._fuzzed = Experience()

    @property
    def experience(self) -> Experience:
        """What is worth keeping for the program's next version."""
        return self._fuzzed.with_counterexamples(self._explainer.counterexamples)

    def search(
        self, seconds: float, limit: float, to_fuzz: float = 0, material: Material | None = None
    ) -> Analysis:
        """With the work that `seconds` and `to_fuzz` stand for, as `Shares` has them.

        It takes no more than `limit` of CPU time.
        """
        self._deadline = time.process_time() + limit
        self._solver = Solver(self._deadline)
        signal.signal(signal.SIGPROF, lambda *_: self._runner.stop())
        signal.setitimer(signal.ITIMER_PROF, max(limit, 0.001))
        try:
            return self._search(Shares(seconds, to_fuzz), material or Material())
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def _search(self, shares: Shares, material: Material) -> Analysis:
        reading, steps = _STEPS_TO_READ * self.ledger.size, int(shares.to_search * STEPS_PER_SECOND)
        if shares.to_fuzz and self.ledger.size > _LARGE_PROGRAM:
            steps //= 3
        steps = granted = steps - min(steps // 2, reading)
        kept = min(steps // 2, _STEPS_FOR_A_FUNCTION * max(0, len(self._program.functions) - 20))
        if shares.to_search or not shares.to_fuzz:
            self._searches = self._search_all(self._entries, steps - kept)
            steps -= sum(each.outcome.steps for each in self._searches)
            for obligation in self.ledger.folded_away():
                self.ledger.refute(obligation, self._explainer.constant(obligation))
        else:
            self._skipped.gaps["the inputs that the fuzzer has not tried"] = None
        is_unfinished = not self._searches or any(each.outcome.gaps for each in self._searches)
        if is_unfinished or self._may_keep_state():
            # These only look for flaws. Whether all was covered is settled by the searches above.
            seconds = shares.seconds_to_fuzz(reading + granted - steps + min(steps, kept))
            if seconds > 0:
                self._fuzz(self._entries, seconds, material)
            self._search_unreached(steps)
        return self._conclude()

    def _may_keep_state(self) -> bool:
        """In a library, one call can leave an object in a state that makes the next one fail."""
        program = self._program
        frees = any("free" in module.needs for module in program.modules)
        return not program.has_main and (frees or self.ledger.has_findings)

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

    def _search_unreached(self, steps: int) -> None:
        program = self._program
        own = list(filter(program.owns, program.functions))
        for index, symbol in enumerate(own):
            is_entered = self.ledger.is_entered(symbol.module.function(symbol.name))
            if steps > 0 and not is_entered and time.process_time() < self._deadline - 0.5:
                share = min(_STEPS_FOR_A_FUNCTION, steps // (len(own) - index))
                steps -= sum(each.outcome.steps for each in self._search_all([Call(symbol)], share))

    def _fuzz(self, starts: Sequence[Entry], seconds: float, material: Material) -> None:
        # Imported late, so that a program which the search settles does not pay for wasmtime.
        from rave.c.campaign import campaign, replay

        exact = replay.ExactEngine(self._runner, self._solver, self.ledger, self._explainer)
        deadline = self._deadline - min(1, (self._deadline - time.process_time()) / 10)
        result = campaign.fuzz(self._program, starts, exact, material, seconds, deadline)
        self._fuzzed = result.experience
        self._log += result.log
        self._skipped.gaps |= dict.fromkeys(result.gaps)

    def _conclude(self) -> Analysis:
        outcomes: list[Outcome] = [search.outcome for search in self._searches]
        outcomes += [self._skipped] if self._skipped.gaps else []
        if outlines := self._runner.outlines:
            gap = f"the rarer results of {', '.join(outlines)}, which are modelled in outline"
            outcomes.append(Outcome("", {gap: None}))
        analysis = conclude(self._program, self.ledger, outcomes)
        dead_ends = list(gaps_of(self.ledger, Outcome("", self._runner.path.dead_ends)))
        return replace(analysis, log=[*analysis.log, *self._log], dead_ends=dead_ends)
