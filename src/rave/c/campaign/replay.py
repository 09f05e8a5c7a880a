"""Run the fuzzer's cases in the exact engine, and charge that to the fuzzer's fuel."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

from rave.c.campaign.recipes import Recipes
from rave.c.checked.ledger import Ledger
from rave.c.explain.findings import Explainer
from rave.c.fuzz.executor import FUEL_PER_SECOND
from rave.c.fuzz.fuzzer import Fuzzer
from rave.c.libc.state.given import Recipe
from rave.c.search.entries import Entry
from rave.c.search.runner import Runner
from rave.c.search.solver import Solver

FUEL_PER_STEP = FUEL_PER_SECOND // 30_000_000
_STEPS_TO_START = 20_000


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
        self.recipes = Recipes(fuzzer.target)
        self.spent_on: Counter[Purpose] = Counter()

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
