"""Look for what an edit has broken, in a fraction of a second. It never says `safe`."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rave.c.campaign import campaign
from rave.c.campaign.replay import ExactEngine
from rave.c.campaign.revisit import Revisit
from rave.c.checked.ledger import Ledger
from rave.c.entries import library
from rave.c.entries.library import Operation
from rave.c.explain.findings import Explainer
from rave.c.frontend import digests
from rave.c.frontend.link import Linked, Symbol
from rave.c.inputs.experience import Experience
from rave.c.libc.shelf import MODELS
from rave.c.search import entries
from rave.c.search.entries import Entry
from rave.c.search.runner import Runner
from rave.c.search.search import Outcome, Search
from rave.c.search.solver import Solver
from rave.c.search.verdict import Analysis, gaps_of
from rave.core.finding import Status
from rave.core.verdict import Verdict

_MOST_ENTRIES, _MOST_LIBRARIES = 3, 8
_STEPS_TO_PREPARE = 100_000_000
_HEAD = re.compile(r"[^)]*")
_planned: dict[str, list[Operation]] = {}
"""The operations of the latest libraries, by their interfaces. Planning them takes too long."""


class Recheck:
    def __init__(
        self, program: Linked, named: Sequence[str], functions: Mapping[str, int | None], steps: int
    ) -> None:
        """`functions` have changed, each about so many lines below its start."""
        self._program, self._functions, self._allowed = program, functions, steps
        self._entries = entries.plan(program, named)
        ledger, runner = Ledger(program, is_lazy=True), Runner(program)
        ledger.covered, runner.machine.on_load = runner.machine.covered, ledger.enter
        self._exact = ExactEngine(runner, Solver(math.inf), ledger, Explainer(ledger))
        self.steps = 0

    @property
    def analysis(self) -> Analysis:
        findings = self._exact.ledger.findings
        is_violated = any(each.status is Status.PROVED for each in findings)
        verdict, ledger = Verdict.VIOLATED if is_violated else Verdict.NOT_RUN, self._exact.ledger
        dead_ends = list(gaps_of(ledger, Outcome("", self._exact.runner.path.dead_ends)))
        return Analysis(verdict, findings=findings, dead_ends=dead_ends)

    @property
    def experience(self) -> Experience:
        return Experience(counterexamples=self._exact.explainer.counterexamples)

    def prepare(self, *, plans: bool) -> None:
        """Translate its functions, and plan a library's calls, for the checks of later edits."""
        if plans:
            campaign.target_of(self._program, self._entries, _operations)
        machine = self._exact.runner.machine
        models = filter(None, map(MODELS.find, sorted(self._program.imports)))
        for symbol in (*self._program.functions, *models):
            if (
                machine.loaded_steps < _STEPS_TO_PREPARE
                and symbol.name in symbol.module.function_texts
            ):
                machine.translated(symbol)

    def replay(self, experience: Experience, explores: bool, repeats_all: bool) -> None:
        if found := campaign.target_of(self._program, self._entries, _operations):
            revisit = Revisit(*found, self._exact, self._functions, self._allowed)
            revisit.repeat(experience, repeats_all)
            if explores:
                revisit.explore(experience)
            self.steps = revisit.steps

    def search(self) -> None:
        exact, starts = self._exact, self._nearest_entries()[:_MOST_ENTRIES]
        for index, entry in enumerate(starts):
            search = Search(exact.runner, exact.solver, exact.ledger, exact.explainer, entry)
            share = (self._allowed - self.steps) // min(2, len(starts) - index)
            self.steps += search.run(share, math.inf).steps

    def _nearest_entries(self) -> list[Entry]:
        """Those that reach a changed function, by the number of calls on the way."""
        program, callers = self._program, defaultdict(list)
        for symbol in program.reached:
            for name in symbol.module.references(symbol.name):
                callers[program.resolve(symbol.module, name)].append(symbol)
        found = [Symbol(each, name) for name in self._functions for each in program.modules]
        seen = set(found)
        for symbol in found:  # grows as callers are found
            found += (each for each in dict.fromkeys(callers[symbol]) if each not in seen)
            seen.update(callers[symbol])
        by_symbol = {each.symbol: each for each in self._entries}
        return [by_symbol[each] for each in found if each in by_symbol] or self._entries


def _operations(program: Linked, wanted: set[str]) -> list[Operation]:
    """A caller goes on calling in the same way, as long as no exported function's head changes."""
    heads = [_HEAD.findall(each.module.function_texts[each.name])[0] for each in program.entries]
    key = digests.digest(program.path, heads, sorted(wanted))
    modules = {each.unit.path: each for each in program.modules}
    planned = _planned.pop(key, None) or library.operations(program, wanted)
    _planned[key] = [
        replace(each, symbol=each.symbol and Symbol(module, each.name))
        for each in planned
        if (
            module := modules.get(each.symbol.module.unit.path)
            if each.symbol
            else program.modules[0]
        )
        and (not each.symbol or module.defines(each.name))
    ]
    if len(_planned) > _MOST_LIBRARIES:
        del _planned[next(iter(_planned))]
    return _planned[key]
