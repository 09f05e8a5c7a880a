"""Run test cases in the sandbox. All work is counted in fuel, Python's own included."""

from collections.abc import Callable, Sequence

from rave.c.frontend.link import Linked
from rave.c.fuzz import sandbox
from rave.c.fuzz.sandbox import MAX_RECORD_BYTES, WHOLE, Outcome, Sandbox
from rave.c.fuzz.targets import Target
from rave.c.fuzz.wasm.image import Image
from rave.c.fuzz.wasm.layout import Word
from rave.c.inputs.case import STREAMS, Case

FUEL_PER_SECOND = 4_500_000_000
"""What one core of a common machine gets through."""
MICROSECOND = FUEL_PER_SECOND // 10**6
FOR_A_MUTANT, FOR_A_CASE, FOR_A_CALL = 3 * MICROSECOND, 15 * MICROSECOND, 8 * MICROSECOND
FOR_AN_INSTRUCTION = 30 * MICROSECOND
_USUAL_RUN, LONGEST_MUTANT, LONG_RUN = 2_000_000, 40_000_000, 1_500_000_000
"""The fuel of one run."""


def fuel_for_mutants(cost: int) -> int:
    """For each of those of a case whose own run takes `cost`."""
    return min(_USUAL_RUN + 6 * cost, LONGEST_MUTANT)


class Executor:
    def __init__(self, program: Linked, target: Target, on_new: Callable[[Case], None]) -> None:
        """`on_new` hears of each case of a batch that does something new, just after its run."""
        image = Image(program, target.start)
        self._target, self.sandbox, self._on_new = target, Sandbox(image), on_new
        self.charge(FOR_AN_INSTRUCTION * image.instructions)

    @property
    def spent(self) -> int:
        return self.sandbox[Word.SPENT]

    def charge(self, fuel: int) -> None:
        self.sandbox[Word.SPENT] += fuel

    def _record(self, case: Case) -> bytes:
        self.charge(FOR_A_CASE + FOR_A_CALL * len(case.calls))
        texts = case.texts
        whole = sandbox.record([*texts[:STREAMS], self._target.script(case), *texts[STREAMS:]])
        return whole if len(whole) <= MAX_RECORD_BYTES else self._record(Case())

    def run(self, case: Case, fuel: int = LONGEST_MUTANT) -> None:
        """Once, for its results in the sandbox."""
        self.sandbox[Word.FUEL_OF_RUN] = fuel
        self.sandbox.run_one(self._record(case))

    def offer(self, cases: Sequence[Case], most_fuel: int, fuel: int = LONGEST_MUTANT) -> None:
        self.sandbox[Word.FUEL_OF_RUN] = fuel
        for index in self.sandbox.run(list(map(self._record, cases)), WHOLE, most_fuel):
            self._on_new(cases[index])

    def offer_texts(
        self, case: Case, index: int, texts: Sequence[bytes], most_fuel: int, fuel: int
    ) -> None:
        """The case with each of these in place of one of its texts."""
        self.sandbox[Word.FUEL_OF_RUN] = fuel
        self.charge(FOR_A_MUTANT * len(texts))
        self.sandbox.load(self._record(case))
        for at in self.sandbox.run(texts, index + (index >= STREAMS), most_fuel):
            self._on_new(case.with_text(index, texts[at]))

    def survey(
        self, case: Case, index: int, texts: Sequence[bytes], wanted: bytes, fuel: int
    ) -> list[Outcome]:
        """As `offer_texts`, and tells how each run has differed from the `wanted` coverage."""
        self.sandbox.start_survey(wanted)
        self.offer_texts(case, index, texts, fuel * (len(texts) + 1) + LONGEST_MUTANT, fuel)
        return self.sandbox.end_survey(len(texts))
