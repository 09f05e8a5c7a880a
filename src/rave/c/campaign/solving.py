"""The solver's turn: it follows a case of the corpus, and hands back cases that go another way."""

from rave.c.campaign.replay import Purpose, Replayer
from rave.c.inputs.case import Case
from rave.c.machine.decisions import Decision
from rave.c.search.concolic import Concolic

_STEPS = 2_000_000


class Solving:
    def __init__(self, replayer: Replayer) -> None:
        self._replayer, self._fuzzer, exact = replayer, replayer.fuzzer, replayer.exact
        self._concolic = Concolic(exact.runner.path, exact.solver, exact.ledger, self._is_wanted)

    def _is_wanted(self, decision: Decision) -> bool:
        """Any check, and a branch with a side that no run has taken."""
        if decision.passing is not None:
            return True
        site = decision.site
        assert site and site.block
        ways = self._fuzzer.executor.sandbox.probes.ways.get(site.block, ())
        return not all(map(self._fuzzer.corpus.frontier.entered.__getitem__, ways))

    def next_cases(self) -> list[Case]:
        """From the latest entry that the fuzzer has had its first turns with."""
        waiting = [each for each in self._fuzzer.corpus.entries if each.turns > 1]
        waiting = [each for each in waiting if not each.is_solved and each.cost < _STEPS // 4]
        if not waiting:
            return []
        entry = max(reversed(waiting), key=lambda each: bool(each.blocks))
        entry.is_solved = True
        recipes = self._replayer.recipes
        recipe = recipes.with_variables(entry.case, entry.streams_used)
        if not recipe.free_bytes and not recipe.free_words:
            return []
        self._replayer.replay(recipe, _STEPS, Purpose.SOLVING)
        solver = self._replayer.exact.solver
        before = solver.steps
        cases = [recipes.changed(entry.case, each) for each in self._concolic.solutions(_STEPS)]
        self._replayer.charge(Purpose.SOLVING, solver.steps - before)
        return cases
