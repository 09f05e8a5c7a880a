"""Share the work among the fuzzer, the solver and the replays, and stop when it no longer pays."""

import functools
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import wasmtime

from rave.c.campaign.replay import ExactEngine, Purpose, Replayer
from rave.c.campaign.solving import Solving
from rave.c.campaign.triage import Triage
from rave.c.entries import library
from rave.c.entries.script import Scripts
from rave.c.frontend.ir import UnsupportedError
from rave.c.frontend.link import Linked
from rave.c.fuzz.executor import FOR_AN_INSTRUCTION, FUEL_PER_SECOND
from rave.c.fuzz.fuzzer import Fuzzer
from rave.c.fuzz.sandbox import on_large_stack
from rave.c.fuzz.sequences import Library
from rave.c.fuzz.targets import Program, Target
from rave.c.fuzz.wasm.layout import Word
from rave.c.inputs import material as materials
from rave.c.inputs.experience import Experience, Visit
from rave.c.inputs.material import Material
from rave.c.libc.shelf import MODELS
from rave.c.search.entries import Entry, FuzzTarget, Main, Scripted

_SLICE, _LEAST_PATIENCE = FUEL_PER_SECOND // 10, FUEL_PER_SECOND // 4
_BLOCKS_FOR_ALL_THE_WORK = 200
"""A program of which fewer are reached is given up sooner, once it shows nothing new."""
_SHARE_OF_SOLVER = 0.1
_MOST_KEPT, _LARGEST_KEPT = 1500, 2**14


class Result(NamedTuple):
    experience: Experience = Experience()
    log: Sequence[str] = ()
    gaps: Sequence[str] = ()


def fuzz(
    program: Linked,
    starts: Sequence[Entry],
    exact: ExactEngine,
    material: Material,
    seconds: float,
    deadline: float,
) -> Result:
    """With the work that `seconds` stand for. `deadline` is in this process's CPU time."""
    fuel = int(seconds * FUEL_PER_SECOND)
    if FOR_AN_INSTRUCTION * exact.ledger.size > fuel // 2:
        return Result(log=["The work is too little to fuzz a program of this size"])
    try:
        if (found := target_of(program, starts)) is None:
            return Result()
        target, entry = found
        fuzzer = Fuzzer(program, target, exact.ledger.risks)
    except (UnsupportedError, wasmtime.WasmtimeError) as error:
        return Result(gaps=[f"fuzzing, which cannot take {str(error).splitlines()[0]}"])
    try:
        campaign = Campaign(Replayer(fuzzer, entry, exact), fuel)
        campaign.run(material, deadline)
        gaps = ["the fuzzing that the time limit cut off"] if time.process_time() > deadline else []
        return Result(campaign.experience(), [f"{entry.name}: {campaign.summary()}"], gaps)
    finally:
        fuzzer.executor.sandbox.close()


def target_of(
    program: Linked,
    starts: Sequence[Entry],
    plan: Callable[[Linked, set[str]], list[library.Operation]] = library.operations,
) -> tuple[Target, Entry] | None:
    """What its cases are given to, and where a replay of one starts."""
    for entry in starts:
        if isinstance(entry, Main | FuzzTarget):
            return Program(program, entry.symbol, isinstance(entry, FuzzTarget)), entry
    wanted = {each.name for each in starts}
    operations = plan(program, wanted)
    if wanted.isdisjoint(each.name for each in operations):
        return None
    wanted |= {each.name for each in operations if each.is_method}
    caller = MODELS.find("__rave_run_calls")
    assert caller
    return Library(Scripts(operations), wanted), Scripted(caller)


class Campaign:
    def __init__(self, replayer: Replayer, fuel: int) -> None:
        self._replayer, self._fuzzer, self._fuel = replayer, replayer.fuzzer, fuel
        self._triage, self._solving = Triage(replayer, fuel), Solving(replayer)
        self._box = self._fuzzer.executor.sandbox
        self._entered = self._fuzzer.corpus.frontier.entered

    def run(self, material: Material, deadline: float) -> None:
        """Afterwards the ledger knows what was covered."""
        fuzzer, fuel = self._fuzzer, self._fuel
        on_large_stack(lambda: fuzzer.start(material, fuzzer.spent + (fuel - fuzzer.spent) // 4))
        started = fuzzer.spent
        while time.process_time() < deadline:
            if fuzzer.alarms.waiting and fuzzer.spent < 1.1 * fuel:
                self._triage.follow_up(*fuzzer.alarms.take())
                continue
            patience = max(self._patience(), 3 * (fuzzer.last_progress - started))
            left = min(fuel - self._triage.reserved, fuzzer.last_progress + patience) - fuzzer.spent
            if left <= 0 or not fuzzer.has_input:
                break
            self._triage.rearm()
            for_solver = _SHARE_OF_SOLVER * (fuzzer.spent - started) - _SLICE / 4
            is_solvers_turn = self._replayer.spent_on[Purpose.SOLVING] < for_solver
            if is_solvers_turn and (cases := self._solving.next_cases()):
                on_large_stack(functools.partial(fuzzer.executor.offer, cases, _SLICE))
            on_large_stack(functools.partial(fuzzer.work, min(_SLICE // 2, left)))
        if time.process_time() < deadline:
            self._triage.finish()
        for function, first in self._box.probes.first_counter.items():
            entered = self._entered[first : first + len(function.blocks)]
            self._replayer.exact.ledger.cover(function, entered)

    def _patience(self) -> int:
        """The fuel that may pass with nothing new. It is less where little code is in reach."""
        blocks = len(self._entered)
        within_reach = min(blocks, 3 * self._entered.count(1))
        size = min(1, within_reach / max(_BLOCKS_FOR_ALL_THE_WORK, blocks / 3))
        return max(_LEAST_PATIENCE, int(self._fuel * size**2))

    def experience(self) -> Experience:
        entries = [
            each
            for each in self._fuzzer.corpus.entries
            if each.blocks and sum(map(len, each.case.texts)) < _LARGEST_KEPT
        ][-_MOST_KEPT:]
        ledger, firsts = self._replayer.exact.ledger, self._box.probes.first_counter
        blocks = {
            counter: (function, block)
            for function, first in firsts.items()
            for counter, block in enumerate(function.blocks.values(), first)
        }
        visits: dict[str, list[Visit]] = defaultdict(list)
        for index, entry in enumerate(entries):
            for function, block in filter(None, map(blocks.get, entry.blocks)):
                offset = ledger.offset(block.instructions[0])
                run = (entry.cost, entry.streams_used, entry.is_sound)
                visits[function.name].append(Visit(offset, index, *run))
        return Experience(materials.to_json(each.case for each in entries), dict(visits))

    def summary(self) -> str:
        runs, entered = self._box[Word.RUNS], self._entered
        parts = [
            f"{runs} runs in the sandbox",
            f"{entered.count(1)} of {len(entered) - 1} branches",
        ]
        parts += (f"{count} {fate}" for fate, count in sorted(self._triage.fates.items()))
        return ", ".join(parts)
