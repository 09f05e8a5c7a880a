"""Run generated programs in the sandbox and in the exact engine, and compare the two.

    python -m oracle.back_ends [--first 0] [--count 100]

On each input they must enter the same blocks, and the same checks must fail.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from oracle.generator import generate
from rave.c.checked.ledger import Ledger
from rave.c.checked.weaknesses import DEFINED, SURVIVED, Weakness
from rave.c.frontend.compile import compile_file
from rave.c.frontend.link import Linked
from rave.c.frontend.module import Module
from rave.c.fuzz import dictionary
from rave.c.fuzz.executor import Executor
from rave.c.fuzz.mutation import Mutator
from rave.c.fuzz.sandbox import on_large_stack
from rave.c.fuzz.targets import Program
from rave.c.fuzz.wasm.layout import State, Word
from rave.c.inputs.case import STREAMS, Case
from rave.c.libc.state.given import Recipe
from rave.c.search.entries import Main
from rave.c.search.runner import Runner

MUTANTS, STEPS = 8, 20_000_000
ONLY_EXACT = r"pthread_create|long double|p\d+L|__int128"
"""The sandbox runs each thread at once, and has no numbers of more than 64 bits."""
ARITHMETIC = {Weakness.OVERFLOW, Weakness.UNDERFLOW, Weakness.SHIFT, Weakness.CONVERSION}


class BothEngines:
    def __init__(self, source):
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "a.c").write_text(source, "latin-1")
            self.program = Linked([Module(compile_file(f"{scratch}/a.c"))])
        [self._main] = self.program.entries
        self._ledger, self._runner = Ledger(self.program), Runner(self.program)
        self.executor = Executor(self.program, Program(self.program, self._main, False), print)
        self.box = self.executor.sandbox

    def _line(self, site):
        return self._ledger.place(site).line

    def _in_sandbox(self, case):
        """The lines of the checks that fail, but for those that C defines."""
        box, noticed = self.box, []
        while on_large_stack(lambda: self.executor.run(case)) or box.noticed:
            noticed.append(box.noticed)
            box.set_known(box.noticed)
        for alarm in noticed:
            box.set_known(alarm, False)
        kinds = {(self._line(box.stack(each)[0]), box.weakness(each)) for each in noticed}
        return kinds, self._line(box.stack(box.fault)[0]) if box.fault else None

    def compare(self, case):
        noticed, fault = self._in_sandbox(case)
        runner, path = self._runner, self._runner.path
        for seen in runner.machine.covered.values():
            seen[:] = bytes(len(seen))
        is_finished = runner.replay(Main(self._main), Recipe(case), STEPS)
        if self.box[Word.STATE] in (State.GIVEN_UP, State.TIMED_OUT) or not is_finished:
            return "not compared: one has given up"
        flaws = [(self._line(each.stack[0]), each.weakness) for each in path.flaws if each.stack]
        flaws = [each for each in flaws if each[1] not in DEFINED]
        if flaws and flaws[0][1] is Weakness.UNINITIALISED:  # what follows is anybody's guess
            is_seen = flaws[0] in noticed or fault == flaws[0][0]
            return "agree: a check fails" if is_seen else f"DIFFER: {flaws} and {noticed}"
        fatal = [line for line, kind in flaws if kind not in SURVIVED or line == fault]
        lesser = {line for line, kind in flaws if kind in ARITHMETIC and line != fault}
        own = {line for line, kind in noticed if kind in ARITHMETIC and line != fault}
        if fatal[-1:] != ([fault] if fault else []) or lesser != own:
            return f"DIFFER: {flaws} and {noticed}, {fault}"
        for function, first in self.box.probes.first_counter.items():
            entered = self.box.coverage[first : first + len(function.blocks)]
            exactly = runner.machine.covered.get(function, bytes(len(entered)))
            if list(map(bool, entered)) != list(map(bool, exactly)):
                return f"DIFFER: the blocks of {function.name}"
        return "agree: a check fails" if fatal or lesser else "agree: none fails"


def outcomes(seed):
    """For the program's own inputs, and random changes to them."""
    program, chance = generate(seed, hostile=False), Random(seed)
    if re.search(ONLY_EXACT, program.source):
        return [(Case(), "not compared: the sandbox lacks a feature")]
    engines = BothEngines(program.source)
    mutator = Mutator(chance, dictionary.of(engines.program, engines.box.probes))
    cases = []
    for given in program.inputs[:4]:
        streams = [each.encode("latin-1") for each in (given.stdin, *given.files.values())]
        arguments = tuple(each.encode("latin-1") for each in given.arguments)
        cases.append(Case((*streams, *[b""] * STREAMS)[:STREAMS], arguments))
    for case in chance.choices(cases, k=MUTANTS):
        index = chance.choice([at for at, text in enumerate(case.texts) if text] or [0])
        cases.append(case.with_text(index, mutator.mutant(case.texts[index])))
    try:
        return [(case, engines.compare(case)) for case in cases]
    finally:
        engines.box.close()


def main():
    parser = argparse.ArgumentParser(prog="python -m oracle.back_ends", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many seeds")
    options, counts = parser.parse_args(), Counter()
    sys.setrecursionlimit(600_000)
    for seed in range(options.first, options.first + options.count):
        found = outcomes(seed)
        counts.update(each.partition(": [")[0] for _, each in found)
        for case, outcome in [each for each in found if each[1].startswith("DIFFER")][:1]:
            print(f"{seed}: {outcome}, for {[text[:60] for text in case.texts if text]}")
    for kind, count in sorted(counts.items()):
        print(f"{count:7}  {kind}")
    return any(each.startswith("DIFFER") for each in counts)


if __name__ == "__main__":
    sys.exit(main())
