"""After an edit, run the old inputs through the changed functions, and go on from them.

Building a large program for the sandbox takes seconds, so all of this is done in the exact engine.
"""

import itertools
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence

from rave.c.campaign import blame
from rave.c.campaign.recipes import Recipes
from rave.c.campaign.replay import ExactEngine
from rave.c.checked.ledger import Obligation
from rave.c.checked.weaknesses import SURVIVED, Weakness
from rave.c.frontend.ir import Instruction
from rave.c.fuzz import operands
from rave.c.fuzz.shrinking import Shrinker
from rave.c.fuzz.structure import Structure
from rave.c.fuzz.targets import Target, texts_to_change
from rave.c.inputs import material
from rave.c.inputs.case import Case
from rave.c.inputs.experience import Experience, Visit
from rave.c.libc.state.given import Recipe
from rave.c.machine.decisions import Decision
from rave.c.machine.flaws import Flaw
from rave.c.search.concolic import Concolic
from rave.c.search.entries import Entry
from rave.c.search.refutation import refute

_STEPS_TO_START, _STEPS_OF_A_RUN, _STEPS_OF_A_QUERY = 10_000, 2_000_000, 400_000
_STEPS_OF_A_LONG_RUN = 12_000_000
_FIRST_CASES, _LONG_TEXTS, _TRIES_TO_SHRINK = 24, 3, 24
_EVERY_STREAM = 255
_UNSOUND = 5
"""A case that is not sound counts as so many lines farther from an edit."""


class Revisit:
    def __init__(
        self,
        target: Target,
        entry: Entry,
        exact: ExactEngine,
        functions: Mapping[str, int | None],
        steps: int,
    ) -> None:
        """`functions` have changed, each about so many lines below its start."""
        self._target, self._entry, self._exact, self._functions = target, entry, exact, functions
        self._runner, self._ledger = exact.runner, exact.ledger
        self._recipes, self._allowed = Recipes(target), steps
        self._concolic = Concolic(exact.runner.path, exact.solver, exact.ledger, self._is_wanted)
        self._tried: set[Case] = set()
        self._judged: set[Obligation] = set()
        self._longest, self._has_found = _STEPS_OF_A_RUN, False
        self._last_run = 0
        self.steps = 0

    def repeat(self, experience: Experience, is_unlimited: bool) -> None:
        """The counterexamples, the newest first, with up to half of its steps."""
        self._longest = _STEPS_OF_A_LONG_RUN
        for each in experience.counterexamples_in(self._functions):
            is_needed = is_unlimited and each.functions[0] in self._functions
            if is_needed or self.steps < self._allowed // 2:
                self._try(each.read(), _EVERY_STREAM, lambda weakness: True)
        self._has_found = False

    def explore(self, experience: Experience) -> None:
        """Run the cases that came nearest to the edits, and have the solver vary them there."""
        corpus = material.from_json(experience.corpus)
        visits = {each.case: each for each in self._nearest(experience.visits)}.values()
        waiting: deque[tuple[Case, int]] = deque()
        for visit in list(visits)[:_FIRST_CASES]:
            has_time = self._goes_on and (not waiting or self.steps < self._allowed // 2)
            case, used = corpus[visit.case], visit.streams_used
            if has_time and self._try(case, used, _ends_soundness if visit.is_sound else None):
                waiting.append((case, used))
        self._longest = max(_STEPS_OF_A_RUN, 2 * self._last_run)
        while waiting and self._goes_on:
            case, used = waiting.popleft()
            for other in itertools.chain(self._solved(case, used), self._longer(case, used)):
                covered = self._covered()
                if self._goes_on and self._try(other, used):
                    waiting.extendleft([(other, used)] * (self._covered() > covered))

    @property
    def _goes_on(self) -> bool:
        """One new flaw is enough to send its author back, who should hear of it at once."""
        return self.steps < self._allowed and not self._has_found

    def _nearest(self, visits: Mapping[str, Sequence[Visit]]) -> Iterator[Visit]:
        """Taking the functions in turns."""

        def ranked(name: str, edited: int | None) -> list[Visit]:
            def distance(visit: Visit) -> tuple[int, int]:
                lines = 0 if edited is None else abs(visit.offset - edited - 1)
                return lines + _UNSOUND * (not visit.is_sound), visit.cost

            return sorted(visits.get(name, ()), key=distance)

        turns = itertools.zip_longest(*itertools.starmap(ranked, self._functions.items()))
        return filter(None, itertools.chain.from_iterable(turns))

    def _covered(self) -> int:
        return sum(each.count(1) for each in self._runner.machine.covered.values())

    def _is_wanted(self, decision: Decision) -> bool:
        sites = filter(None, (decision.site, decision.caller))
        if not any(self._ledger.function(each).name in self._functions for each in sites):
            return False
        return decision.passing is not None or self._has_new_side(decision.site)

    def _has_new_side(self, site: Instruction | None) -> bool:
        assert site and site.block
        function = self._ledger.function(site)
        seen = dict(zip(function.blocks, self._runner.machine.covered[function], strict=True))
        return site.op != "br" or not all(map(seen.__getitem__, site.block.successors))

    def _solved(self, case: Case, streams_used: int) -> list[Case]:
        recipe, solver = self._recipes.with_variables(case, streams_used), self._exact.solver
        if not recipe.free_bytes and not recipe.free_words:
            return []
        self._run(recipe)
        before = solver.steps
        solutions = list(self._concolic.solutions(_STEPS_OF_A_QUERY))
        self.steps += solver.steps - before
        return [self._recipes.changed(case, each) for each in solutions]

    def _longer(self, case: Case, streams_used: int) -> Iterator[Case]:
        """The solver never changes the length of a text."""
        for index in texts_to_change(self._target, case, streams_used)[-2:]:
            texts = operands.with_long_words(Structure(case.texts[index] or b"a"))
            yield from (
                case.with_text(index, each) for each in itertools.islice(texts, _LONG_TEXTS)
            )

    def _run(self, recipe: Recipe) -> None:
        loaded = self._runner.machine.loaded_steps
        self._runner.replay(self._entry, recipe, self._longest)
        self._last_run = self._longest - self._runner.path.fuel
        self.steps += _STEPS_TO_START + self._last_run
        self.steps += (
            self._runner.machine.loaded_steps - loaded
        ) // 8  # most are translated already

    def _flaws(self, case: Case) -> dict[Obligation, Flaw]:
        self._run(self._recipes.of(case))
        flaws = blame.reportable(self._runner, self._recipes.library, case)
        place = self._ledger.place
        return {Obligation(place(e.stack[0]), e.weakness): e for e in flaws if e.certain}

    def _try(
        self, case: Case, streams_used: int, is_librarys: Callable[[Weakness], bool] | None = None
    ) -> bool:
        """False if it has been tried before, or no longer fits the program.

        `is_librarys` names the flaws that cannot be the caller's fault, since the same calls did
        not meet them before the edit, or have already been judged.
        """
        library = self._recipes.library
        fits = (
            case.calls and all(map(library.scripts.fits, case.calls)) if library else not case.calls
        )
        if case in self._tried or not fits:
            return False
        self._tried.add(case)
        new = {key: flaw for key, flaw in self._flaws(case).items() if key not in self._judged}
        self._judged.update(new)
        is_slow = self._last_run > _STEPS_OF_A_RUN // 4
        plain = [
            e for e in new if (is_librarys and is_librarys(e.weakness)) or (is_slow and not library)
        ]
        for obligation in plain:  # as it is: with a call less, the caller might be at fault
            self._report(new.pop(obligation), "")
        for obligation in new:
            self._judge(obligation, case, streams_used)
        return True

    def _judge(self, obligation: Obligation, case: Case, streams_used: int) -> None:
        def raises(each: Case) -> bool:
            return obligation in self._flaws(each)

        def keeps(each: Case) -> bool:
            return self.steps < until and raises(each)

        library, weakness, caller = self._recipes.library, obligation.weakness, ""
        until = self.steps + _STEPS_OF_A_RUN
        if self._last_run < _STEPS_OF_A_RUN // 4:
            case = Shrinker(self._target, keeps, _TRIES_TO_SHRINK).shrunk(case, streams_used, 1)
        if library and raises(case):
            assert self._runner.process.given
            made, is_fatal = len(self._runner.process.given.calls), _is_fatal(weakness)
            case, caller = blame.with_culprit(library, case, made, weakness, is_fatal, raises)
        if flaw := self._flaws(case).get(obligation):
            self._report(flaw, caller)
        if caller and self.steps < self._allowed // 2:
            self._judged.discard(obligation)  # a sensible caller may come to it too

    def _report(self, flaw: Flaw, caller: str) -> None:
        refute(self._ledger, self._exact.explainer, self._runner.process, flaw, caller)
        is_in_edit = any(self._ledger.function(each).name in self._functions for each in flaw.stack)
        self._has_found |= is_in_edit and not caller and _ends_soundness(flaw.weakness)


def _ends_soundness(weakness: Weakness) -> bool:
    return weakness is Weakness.UNINITIALISED or _is_fatal(weakness)


def _is_fatal(weakness: Weakness) -> bool:
    """Whether the sandbox would have ended the run there."""
    return weakness is Weakness.DIVISION or weakness not in SURVIVED
