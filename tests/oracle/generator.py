"""A program from a seed: a few fragments, of which at most one is faulty."""

import re
from random import Random

from oracle import arithmetic, library, memory, values, world
from oracle.draft import Draft
from oracle.hostile import HAZARDS, Hazard
from oracle.patterns import Pattern
from oracle.program import Input, Program
from oracle.values import Computation

FRAGMENTS = (*memory.PATTERNS, *arithmetic.PATTERNS, *library.PATTERNS, *values.COMPUTATIONS)
LINES = range(20, 71)
ALLOCATION = re.compile(r"\b(?:(?:m|c|re|aligned_)alloc|strn?dup)\(")
# The settings that can matter to a program, by the names in it.
EXPOSURES = {
    r"stdin|scanf|getchar|read\(0|fstat\(0": "stdin read",
    r"stdout|write\(1|fstat\(1|printf|puts|putchar": "stdout",
    r"open\(|tmpfile": "open read read@2 write write@2 close stat stdin=closed stdout=closed",
    r"pipe\(": "pipe",
    r"pthread_create": "spawn",
}
HOSTILE_RUNS = 2


def generate(seed: int, hostile: bool | None = None) -> Program:
    """Odd seeds have a fault. Unless told, seeds 2 and 3 of every four are in the hostile world."""
    hostile = seed % 4 >= 2 if hostile is None else hostile
    random = Random(seed)
    faulty = seed % 2 == 1
    [chief] = _pick(random, 1, hazards=hostile and random.random() < 0.7)
    while True:
        draft = Draft(random)
        count = random.choice((0, 1, 1, 2))
        others = _pick(random, count, hazards=hostile and random.random() < 0.3)
        parts = [(fragment, False) for fragment in others]
        # Calls are counted from the start, so a fragment that needs one to fail goes first.
        is_first = chief.failed_allocation or isinstance(chief, Hazard)
        place = 0 if is_first else random.randint(0, len(parts))
        parts.insert(place, (chief, faulty))
        for fragment, planted in parts:
            draft.begin_fragment()
            fragment.add_to(draft, planted)
        source = draft.source()
        if source.count("\n") in LINES:
            break
    name = f"seed{seed}" if faulty else f"seed{seed}_ok"
    inputs = _inputs(draft) + (_hostile_inputs(draft, source) if hostile else ())
    fault = chief.name if faulty else ""
    return Program(name, source, fault, inputs, generated=True, hostile=hostile)


def _pick(random: Random, count: int, hazards: bool) -> list[Hazard | Pattern | Computation]:
    fragments = HAZARDS if hazards else FRAGMENTS
    return random.choices(fragments, [fragment.weight for fragment in fragments], k=count)


def _hostile_inputs(draft: Draft, source: str) -> tuple[Input, ...]:
    """The first values again, each time with something else wrong around the program."""
    groups = [(words, "") for names, words in EXPOSURES.items() if re.search(names, source)]
    groups += [("file", name) for name in draft.files]
    settings = [
        (setting, file)
        for words, file in groups or [("stdout", "")]
        for setting in world.settings(draft.random.choice(words.split()))
    ]
    chosen = draft.random.sample(settings, min(HOSTILE_RUNS, len(settings)))
    return tuple(world.changed(draft.sample(0), *each) for each in chosen + draft.hazards)


def _inputs(draft: Draft) -> tuple[Input, ...]:
    """The trigger, other values, nothing or nonsense, and a failed allocation."""
    trigger = draft.sample(0, draft.failed_allocations)
    if draft.trigger:
        trigger = world.changed(trigger, *draft.trigger)
    inputs = [trigger, draft.sample(1)]
    if draft.stdin or draft.arguments or draft.environment:
        junk = draft.random.choice(("", "-1", "9" * 30, "\xff\xfe %s x\n" * 9))
        arguments = (junk,) * len(draft.arguments) if junk else ()
        inputs.append(
            Input(junk, arguments, dict.fromkeys(draft.environment if junk else (), junk))
        )
    if allocations := len(ALLOCATION.findall(draft.source())):
        inputs.append(draft.sample(0, (draft.random.randint(1, allocations),)))
    return tuple(given for place, given in enumerate(inputs) if given not in inputs[:place])
