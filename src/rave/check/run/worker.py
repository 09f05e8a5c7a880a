"""A process that verifies one C program after another. `workers.py` starts it."""

import gc
import resource
import time
import traceback
from dataclasses import replace

from rave.c.engine import Engine
from rave.c.frontend import preconditions
from rave.c.frontend.compile import Unit
from rave.c.frontend.link import Linked
from rave.c.frontend.module import Module
from rave.c.inputs.experience import Experience
from rave.c.search.verdict import Analysis
from rave.check.memory import Recent
from rave.check.outcome import ProgramReport, Verified
from rave.check.run.requests import CRequest, Duty, QuickRequest
from rave.check.run.serving import own_cpu_seconds, serve
from rave.core.errors import RaveError
from rave.core.verdict import Verdict

MEMORY_BYTES = 10**9
_KEPT_BYTES_OF_IR, _LEAST_BYTES_OF_IR = 30 * 10**6, 10**5
_DEEPEST_CALLS = 600_000
"""More than fit in the analysed program's stack."""
_OUT_OF_MEMORY = Analysis(Verdict.OUT_OF_MEMORY, "the engine needs more than its 1 GB")


def verify(request: CRequest | QuickRequest) -> Verified:
    started = own_cpu_seconds()
    units = (request if isinstance(request, CRequest) else request.program).units
    paths, experience, steps = [unit.path for unit in units], None, 0
    try:
        if isinstance(request, CRequest):
            analysis, experience = _analyse(request)
        else:
            analysis, experience, steps = _recheck(request)
    except MemoryError:
        analysis = _OUT_OF_MEMORY
    except RaveError:
        raise
    except Exception as error:  # one odd file must not stop the rest
        log = traceback.format_exc(-8).splitlines()
        analysis = Analysis(Verdict.ERROR, f"the engine failed ({error!r})", log=log)
    if analysis is _OUT_OF_MEMORY:
        gc.collect()  # to have room for the reply
    problem = ""
    if analysis.verdict in (Verdict.TIMEOUT, Verdict.OUT_OF_MEMORY, Verdict.ERROR):
        problem = analysis.reason + (
            ". Raise --timeout" if analysis.verdict is Verdict.TIMEOUT else ""
        )
    compiling = sum(unit.cpu_seconds for unit in units)
    report = ProgramReport(
        path=paths[0],
        language="c",
        verdict=analysis.verdict,
        reason=analysis.reason,
        problem=problem,
        files=paths,
        depth=analysis.depth,
        checked=analysis.checked,
        assumed=analysis.assumed,
        unchecked=analysis.unchecked,
        dead_ends=analysis.dead_ends,
        cpu_seconds=round(own_cpu_seconds() - started + compiling, 3),
        log=analysis.log,
        obligations=analysis.obligations,
        functions=analysis.functions,
        functions_entered=analysis.functions_entered,
        unreached=analysis.unreached,
    )
    return Verified(report, analysis.findings, experience, steps=steps)


_modules: Recent[Module] = Recent(_KEPT_BYTES_OF_IR)


def _module(unit: Unit) -> Module:
    """The programs of a project share files, which are then read and translated once."""
    key = (unit, *unit.build.overlay.contents.values())  # a header need leave no trace in the IR
    if not (module := _modules.get(key)):
        _modules.put(key, module := Module(unit), len(unit.ir) + _LEAST_BYTES_OF_IR)
    return module


def _linked(request: CRequest) -> Linked:
    stated = preconditions.parse(request.preconditions)
    units = (preconditions.added(unit, stated, request.granted) for unit in request.units)
    return Linked([_module(replace(unit, cpu_seconds=0)) for unit in units], request.own)


def _analyse(request: CRequest) -> tuple[Analysis, Experience]:
    started = time.process_time()
    engine = Engine(_linked(request), request.entry_points)
    shares = request.shares.at_most(
        min(request.granted, engine.ledger.allowance(request.shares.limit))
    )
    limit = request.granted - (time.process_time() - started)
    material = replace(request.material, corpus=request.experience.cases)
    return engine.search(shares.to_search, limit, shares.to_fuzz, material), engine.experience


def _recheck(request: QuickRequest) -> tuple[Analysis, Experience, int]:
    """Also the steps that it took."""
    from rave.c.recheck import Recheck  # which loads the fuzzer's parts

    program, functions = _linked(request.program), request.functions
    recheck = Recheck(program, request.program.entry_points, functions, request.steps)
    if request.prepares:
        recheck.prepare(plans=request.duty is Duty.REPLAY)
    elif request.duty is Duty.SEARCH:
        recheck.search()
    else:
        recheck.replay(request.experience, request.explores, request.repeats_all)
    return recheck.analysis, recheck.experience, recheck.steps


if __name__ == "__main__":
    # Not the address space, of which the sandbox reserves gigabytes that it can never use.
    serve(verify, MEMORY_BYTES, _DEEPEST_CALLS, resource.RLIMIT_DATA)
