"""A quick check of C: share a fraction of a second among the programs that an edit has changed.

One worker runs their old inputs again, while another searches from their nearest entry points.
"""

import functools
from collections.abc import Callable, Collection, Sequence

from rave.c.frontend.link import Linked
from rave.check.outcome import Verified
from rave.check.run import workers
from rave.check.run.requests import Duty, Focus, QuickRequest
from rave.check.run.verification import Job

LEFT = "left to the full check"
STEPS = 10_000_000
"""Of the exact engine, for each of the two workers."""
KINDS = {duty: workers.C._replace(duty=duty) for duty in Duty}
_MOST_PROGRAMS, _MOST_USERS = 3, 6
_SECONDS_TO_LOAD = 60
"""A backstop. The steps end the work long before, unless a large program is new to the worker."""
Gather = Callable[[Job, Verified], None]


def nearest(programs: Sequence[Linked], asked: Collection[str]) -> list[Linked]:
    """Those of the files that were asked for, and a few of the others that link them."""

    def distance(program: Linked) -> tuple[bool, bool]:
        edited = (each for each in program.modules if each.unit.path in asked)
        is_direct = any(program.modules[0].needs & each.exports for each in edited)
        return not program.has_main, not is_direct

    own = [p for p in programs if any(each.unit.path in asked for each in p.modules[: p.own])]
    users = (p for p in programs if p not in own and any(e.unit.path in asked for e in p.modules))
    return [*own, *sorted(users, key=distance)[:_MOST_USERS]]


def tasks(jobs: Sequence[Job], focus: Focus, gather: Gather) -> list[Callable[[], None]]:
    work: dict[Duty, list[tuple[tuple[bool, ...], Job, QuickRequest]]] = {each: [] for each in Duty}
    for job in jobs:
        known, reached = job.experience, job.identity.functions
        functions = {name: at for name, at in focus.functions.items() if name in reached}
        if known.digests and not job.recorded:
            changed = (name for name in reached if known.digests.get(name) != reached[name])
            functions |= {name: None for name in changed if name not in functions}
        request = QuickRequest(job.request(_SECONDS_TO_LOAD), Duty.REPLAY, functions, known)
        has_inputs = any(name in known.visits for name in functions)
        has_flaws = known.counterexamples_in(functions) and known.result != job.key
        if focus.prepares:
            for duty in Duty:
                rank = (not job.only_fuzzes, not job.shares.to_fuzz)
                work[duty].append(
                    (rank, job, request._replace(duty=duty, functions={}, prepares=True))
                )
            continue
        if has_flaws or (has_inputs and not job.recorded):
            request = request._replace(explores=not job.recorded, repeats_all=focus.repeats_all)
            work[Duty.REPLAY].append(((not has_flaws, not job.only_fuzzes), job, request))
        if (not job.recorded or (focus.searches_again and functions)) and not job.only_fuzzes:
            is_own = not functions.keys().isdisjoint(job.program.modules[0].function_texts)
            request = QuickRequest(request.program, Duty.SEARCH, functions)
            work[Duty.SEARCH].append(((not functions, not is_own), job, request))
    return [
        functools.partial(
            _carry_out, [each[1:] for each in sorted(own, key=lambda e: e[0])], gather
        )
        for own in work.values()
    ]


def _carry_out(work: Sequence[tuple[Job, QuickRequest]], gather: Gather) -> None:
    """What one program leaves of its share goes to the next."""
    work, left = work[:_MOST_PROGRAMS], STEPS
    for index, (job, request) in enumerate(work):
        if left < STEPS // 3 and not request.experience.counterexamples_in(request.functions):
            continue
        share = max(STEPS // 3, left if index == len(work) - 1 else left * 2 // 3)
        verified = job.ask(KINDS[request.duty], request._replace(steps=share), _SECONDS_TO_LOAD)
        left -= verified.steps
        if verified.experience and verified.experience.counterexamples:
            job.remember(job.experience.with_counterexamples(verified.experience.counterexamples))
        gather(job, verified)
