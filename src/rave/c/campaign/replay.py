"""Run the fuzzer's cases in the exact engine, and charge that to the fuzzer's fuel."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import Enum, auto

from rave.c.checked.ledger import Ledger
from rave.c.explain.findings import Explainer
from rave.c.fuzz.executor import FUEL_PER_SECOND
from rave.c.fuzz.fuzzer import Fuzzer
from rave.c.fuzz.sequences import Library
from rave.c.fuzz.targets import texts_to_change
from rave.c.inputs.case import Case
from rave.c.libc.state.given import Recipe
from rave.c.search.entries import Entry
from rave.c.search.runner import Runner
from rave.c.search.solver import Solver

FUEL_PER_STEP = FUEL_PER_SECOND // 30_000_000
_STEPS_TO_START, _MOST_FREE_BYTES = 20_000, 240


class Purpose(Enum):
    PROVING = auto()
    SOLVING = auto()
    TRANSLATING = auto()
    """The exact engine does that for each function that a replay is the first to call."""


@dataclass(frozen=True)
class ExactEngine:
    runner: Runner
    solver: Solver
    ledger: Ledger
    explainer: Explainer


class Replayer:
    def __init__(self, fuzzer: Fuzzer, entry: Entry, exact: ExactEngine) -> None:
        self.fuzzer, self.exact, self._entry = fuzzer, exact, entry
        self.library = fuzzer.target if isinstance(fuzzer.target, Library) else None
        self.spent_on: Counter[Purpose] = Counter()

    def recipe(self, case: Case) -> Recipe:
        if not self.library:
            return Recipe(case)
        scripts = self.library.scripts
        return Recipe(case, scripts.of(case.calls).words, scripts.functions)

    def with_variables(self, case: Case, streams_used: int) -> Recipe:
        """Its input is followed through the run. Of a long text, only the start and the end are."""
        texts, indices = case.texts, texts_to_change(self.fuzzer.target, case, streams_used)[-3:]
        half = _MOST_FREE_BYTES // (2 * max(1, len(indices)))
        places = {index: range(len(texts[index])) for index in indices if texts[index]}
        free = {index: sorted({*each[:half], *each[-half:]}) for index, each in places.items()}
        words = {}
        if self.library:
            kinds = {(at, index): kind for at, index, kind, _ in self.library.numbers(case)}
            numbers = self.library.scripts.of(case.calls).numbers
            words = {word: kinds[at, i].bits for word, at, i in numbers if not kinds[at, i].is_real}
        return replace(self.recipe(case), free_bytes=free, free_words=words)

    def replay(self, recipe: Recipe, steps: int, purpose: Purpose) -> bool:
        """False if it used up its steps."""
        runner = self.exact.runner
        loaded = runner.machine.loaded_steps
        is_finished = runner.replay(self._entry, recipe, steps)
        self.charge(purpose, _STEPS_TO_START + steps - runner.path.fuel)
        self.charge(Purpose.TRANSLATING, runner.machine.loaded_steps - loaded)
        return is_finished

    def charge(self, purpose: Purpose, steps: int) -> None:
        self.spent_on[purpose] += steps * FUEL_PER_STEP
        self.fuzzer.executor.charge(steps * FUEL_PER_STEP)
