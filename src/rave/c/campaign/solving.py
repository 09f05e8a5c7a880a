"""The solver's turn: it follows a case of the corpus, and hands back cases that go another way."""

from rave.c.campaign.replay import Purpose, Replayer
from rave.c.entries import parameters as p
from rave.c.frontend.ir import Instruction
from rave.c.fuzz import sequences
from rave.c.inputs.case import Case
from rave.c.search.concolic import Changes, Concolic

_STEPS = 2_000_000


class Solving:
    def __init__(self, replayer: Replayer) -> None:
        self._replayer, self._fuzzer, exact = replayer, replayer.fuzzer, replayer.exact
        self._concolic = Concolic(exact.runner.path, exact.solver, exact.ledger, self._is_stuck)

    def _is_stuck(self, site: Instruction) -> bool:
        assert site.block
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
        recipe = self._replayer.with_variables(entry.case, entry.streams_used)
        if not recipe.free_bytes and not recipe.free_words:
            return []
        self._replayer.replay(recipe, _STEPS, Purpose.SOLVING)
        solver = self._replayer.exact.solver
        before = solver.steps
        cases = [self._changed(entry.case, each) for each in self._concolic.solutions(_STEPS)]
        self._replayer.charge(Purpose.SOLVING, solver.steps - before)
        return cases

    def _changed(self, case: Case, changes: Changes) -> Case:
        library = self._replayer.library
        for place, value in changes.items():
            if place.text is not None:
                text = bytearray(case.texts[place.text])
                text[place.offset] = value & 255
                case = case.with_text(place.text, bytes(text))
            elif library:
                numbers = library.scripts.of(case.calls).numbers
                position, index = next(each[1:] for each in numbers if each[0] == place.offset)
                choice = library.scripts.operations[case.calls[position].operation].choices[index]
                if isinstance(choice, p.Number) and sequences.is_plain(choice, value):
                    case = case.with_value(position, index, value)
        return case
