"""A process that verifies one C program after another. `workers.py` starts it."""

import functools
import gc
import re
import resource
import time
import traceback
from dataclasses import replace
from pathlib import Path

from rave.bmc import second_opinion
from rave.c.checked.ledger import score
from rave.c.engine import Engine
from rave.c.frontend import lines, preconditions
from rave.c.frontend.compile import Unit
from rave.c.frontend.link import Linked
from rave.c.frontend.module import Module
from rave.c.inputs import material
from rave.c.search.verdict import Analysis
from rave.check.outcome import ProgramReport, Verified
from rave.check.run.requests import CRequest
from rave.check.run.serving import own_cpu_seconds, serve
from rave.core.errors import RaveError
from rave.core.verdict import Verdict
from rave.risk.score import Tier
from rave.tools import esbmc

MEMORY_BYTES = 10**9
ESBMC_SHARE = 0.05
"""Of the time limit, in whole seconds. docs/verifier.md has what it adds."""
_KEPT_MODULES = 32
_DEEPEST_CALLS = 600_000
"""More than fit in the analysed program's stack."""
_PLAIN_HEADER = re.compile(rb'["<](?:\w[\w.-]*/)*\w[\w.-]*\.[ch][">]')
_OUT_OF_MEMORY = Analysis(Verdict.OUT_OF_MEMORY, "the engine needs more than its 1 GB")


def verify(request: CRequest) -> Verified:
    started = own_cpu_seconds()
    paths, corpus = [unit.path for unit in request.units], ""
    try:
        analysis, corpus = _analyse(request)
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
    compiling = sum(unit.cpu_seconds for unit in request.units)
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
        cpu_seconds=round(own_cpu_seconds() - started + compiling, 3),
        log=analysis.log,
        obligations=analysis.obligations,
        functions=analysis.functions,
        functions_entered=analysis.functions_entered,
        unreached=analysis.unreached,
    )
    return Verified(report, analysis.findings, corpus)


@functools.lru_cache(_KEPT_MODULES)
def _module(unit: Unit) -> Module:
    """The programs of a project share files, which are then read and translated once."""
    return Module(unit)


def _analyse(request: CRequest) -> tuple[Analysis, str]:
    """Also the corpus."""
    started = time.process_time()
    stated = preconditions.parse(request.preconditions)
    units = (preconditions.added(unit, stated, request.granted) for unit in request.units)
    program = Linked([_module(replace(unit, cpu_seconds=0)) for unit in units], request.own)
    engine = Engine(program, request.entry_points, request.changed)
    shares = request.shares.at_most(
        min(request.granted, engine.ledger.allowance(request.shares.limit))
    )
    limit = request.granted - (time.process_time() - started)
    analysis = engine.search(shares.to_search, limit, shares.to_fuzz, request.material)
    if program.has_main:
        analysis = _with_second_opinion(request, engine, analysis, shares.to_search)
    return analysis, material.to_json(engine.corpus) if engine.corpus else ""


def _with_second_opinion(
    request: CRequest, engine: Engine, analysis: Analysis, seconds: float
) -> Analysis:
    cwes = {
        each.weakness.about.cwe for each in analysis.open if score(each.weakness)[1] is Tier.HIGH
    }
    share = int(seconds * ESBMC_SHARE)
    if analysis.verdict is not Verdict.BOUNDED_SAFE or not (cwes and share):
        return analysis
    if not all(map(_is_plain, request.units)):
        return replace(analysis, log=[*analysis.log, "ESBMC cannot be given it, and was not asked"])
    if not esbmc.is_available(request.esbmc):
        return replace(analysis, log=[*analysis.log, "ESBMC is not installed, and was not asked"])
    files = [path for unit in request.units for path in (unit.path, *unit.headers)]
    opinion = second_opinion.ask(request.esbmc, files, request.units[0].options, cwes, share)
    if opinion.inputs is not None:
        analysis = engine.replay(opinion.inputs)
    return replace(analysis, log=[*analysis.log, opinion.summary])


def _is_plain(unit: Unit) -> bool:
    """ESBMC compiles a copy by itself, and nothing confines what it reads then."""
    contents = [Path(path).read_bytes() for path in (unit.path, *unit.headers)]
    names = (name for content in contents for name in lines.included(content))
    is_renumbered = any(lines.without_line_directives(each) != each for each in contents)
    return not (unit.missing or is_renumbered) and all(map(_PLAIN_HEADER.match, names))


if __name__ == "__main__":
    # Not the address space, of which the sandbox reserves gigabytes that it can never use.
    serve(verify, MEMORY_BYTES, _DEEPEST_CALLS, resource.RLIMIT_DATA)
