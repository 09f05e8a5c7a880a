"""Have one C program verified with the work that its risk deserves, unless that is on record."""

import functools
import hashlib
import threading
from collections.abc import Mapping, Set
from dataclasses import replace
from pathlib import Path

from rave.c.checked.ledger import Ledger
from rave.c.frontend import preconditions
from rave.c.frontend.link import Linked
from rave.c.inputs import material as materials
from rave.c.inputs.material import Material
from rave.c.schedule import Shares
from rave.check.outcome import ProgramReport, Verified
from rave.check.run import workers
from rave.check.run.requests import CRequest
from rave.check.run.serving import Order
from rave.check.settings import Settings
from rave.core.verdict import Verdict
from rave.tools import clang, esbmc
from rave.tools.cache import Cache, Record
from rave.tools.files import digest_of_folders, from_json, to_json
from rave.tools.process import Ending, Execution

_GRACE_SECONDS = 5
_DECIDE_FINDINGS = ("bmc", "c", "check", "core", "flow", "patterns", "python", "risk", "source")


@functools.cache
def engine_digest() -> str:
    """Changes with any code or rule that decides a finding."""
    package = Path(__file__).parents[2]
    return digest_of_folders(*(package / name for name in _DECIDE_FINDINGS))


class Job:
    def __init__(
        self,
        program: Linked,
        settings: Settings,
        shares: Shares,
        material: Material,
        changed: Mapping[str, Set[int]] | None = None,
    ) -> None:
        """With `changed` lines by file, only the entry points that reach one are searched."""
        self._program, self._settings, self._changed = program, settings, changed
        self._shares, self._material = shares, material if shares.to_fuzz else Material()
        self.path, self.limit, self.only_fuzzes = program.path, shares.limit, not shares.to_search

    @functools.cached_property
    def _ledger(self) -> Ledger:
        """Only a budget needs it before the worker makes its own."""
        return Ledger(self._program)

    @property
    def risk(self) -> tuple[float, float]:
        return self._ledger.total_risk

    @property
    def allowance(self) -> float:
        limit = self._shares.limit
        return limit if self._settings.budget is None else self._ledger.allowance(limit)

    def recorded(self, cache: Cache) -> Verified | None:
        record = cache.get(self._key) if self._settings.cache else None
        return from_json(record.execution.output, Verified) if record else None

    def verify(self, seconds: float, cache: Cache, stop: threading.Event) -> Verified:
        """With fewer `seconds` than its allowance, a program that is not finished is `not-run`."""
        units = [module.unit for module in self._program.modules]
        settings = self._settings
        start = (settings.entry_points, settings.preconditions, self._changed)
        earlier = cache.get(self._corpus_key) if settings.cache and self._shares.to_fuzz else None
        corpus = materials.from_json(earlier.execution.output) if earlier else ()
        material = replace(self._material, corpus=corpus)
        request = CRequest(
            units, self._shares, seconds, settings.esbmc, *start, self._program.own, material
        )
        order = Order(request, seconds + _GRACE_SECONDS)
        try:
            verified: Verified = workers.ask(workers.C, order, stop, _ran_out_of_memory)[0]
        except workers.WorkerError as error:
            if stop.is_set():
                return Verified(ProgramReport(self.path, "c", Verdict.NOT_RUN, "interrupted"))
            verdict, why = _FAILURES.get(error.ending, (Verdict.ERROR, "the engine crashed"))
            return Verified(ProgramReport(self.path, "c", verdict, why, why, cpu_seconds=seconds))
        if settings.cache and verified.corpus:
            cache.put(_record(self._corpus_key, "corpus", verified.corpus, 0))
        verified, report = replace(verified, corpus=""), verified.report
        if seconds < self.allowance:
            if report.verdict in (Verdict.BOUNDED_SAFE, Verdict.TIMEOUT):
                why = "the budget ran out"
                report = replace(report, verdict=Verdict.NOT_RUN, reason=why, problem="")
            return replace(verified, report=report)
        if self._settings.cache and not report.problem:
            cache.put(_record(self._key, "rave", to_json(verified), report.cpu_seconds))
        return verified

    @property
    def _corpus_key(self) -> str:
        """It does not depend on the code, so that the next version starts from these inputs."""
        name = ("corpus", self.path, self._program.own > 1, list(self._settings.entry_points))
        return hashlib.sha256(repr(name).encode()).hexdigest()

    @functools.cached_property
    def _key(self) -> str:
        """The IR has a checksum of each source file, so it stands for their text too."""
        settings = self._settings
        tools = [engine_digest(), clang.find().sha256]
        tools += [esbmc.find(settings.esbmc).sha256] if esbmc.is_chosen(settings.esbmc) else []
        units = [replace(module.unit, cpu_seconds=0) for module in self._program.modules]
        changed = sorted((path, sorted(lines)) for path, lines in (self._changed or {}).items())
        start = (
            list(settings.entry_points),
            [*settings.preconditions, *map(preconditions.written_in, units)],
            self._changed is None,
            changed,
        )
        content = (tools, self._shares, self._program.own, self._material.digest, start, units)
        return hashlib.sha256(repr(content).encode()).hexdigest()


def _record(key: str, tool: str, output: str, cpu_seconds: float) -> Record:
    return Record(key, tool, "", (), Execution(Ending.EXITED, 0, output, cpu_seconds, 0, 0))


def _ran_out_of_memory(result: object) -> bool:
    return isinstance(result, Verified) and result.report.verdict is Verdict.OUT_OF_MEMORY


_FAILURES = {
    Ending.CPU_LIMIT: (Verdict.TIMEOUT, "the engine overran the time limit. Raise --timeout"),
    Ending.MEMORY_LIMIT: (Verdict.OUT_OF_MEMORY, "the engine needs more than its 1 GB"),
    Ending.KILLED: (Verdict.ERROR, workers.KILLED),
}
