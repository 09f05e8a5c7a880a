"""Have one C program verified with the work that its risk deserves, unless that is on record."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from rave.c.checked.ledger import Ledger
from rave.c.frontend.digests import digest
from rave.c.frontend.link import Linked
from rave.c.inputs.experience import Experience
from rave.c.inputs.material import Material
from rave.c.schedule import Shares
from rave.check.files import Files
from rave.check.outcome import ProgramReport, Verified
from rave.check.run import workers
from rave.check.run.identity import Identity, Relocation
from rave.check.run.requests import CRequest, QuickRequest
from rave.check.run.serving import Order
from rave.check.run.workers import Kind, Workers
from rave.check.settings import Settings
from rave.core.verdict import Verdict
from rave.tools import cancellation, clang
from rave.tools.cache import Cache, Record
from rave.tools.files import digest_of_folders, from_json, to_json
from rave.tools.process import Ending, Execution

_GRACE_SECONDS = 5
_DECIDE_FINDINGS = (
    "c",
    "check",
    "core",
    "flow",
    "javascript",
    "patterns",
    "python",
    "risk",
    "source",
)


@functools.cache
def engine_digest() -> str:
    """Changes with any code or rule that decides a finding."""
    package = Path(__file__).parents[2]
    return digest_of_folders(*(package / name for name in _DECIDE_FINDINGS))


@dataclass(frozen=True)
class Means:
    """What the jobs of one check share."""

    settings: Settings
    files: Files
    cache: Cache
    workers: Workers
    material: Callable[[], Material]


class Job:
    def __init__(self, program: Linked, shares: Shares, means: Means) -> None:
        self.program, self.shares, self._means = program, shares, means
        self._settings, self._cache = means.settings, means.cache
        self.path, self.only_fuzzes = program.path, not shares.to_search
        self.identity = Identity(program, self._settings.entry_points, means.files)

    @functools.cached_property
    def _ledger(self) -> Ledger:
        """Only a budget needs it before the worker makes its own."""
        return Ledger(self.program)

    @property
    def risk(self) -> tuple[float, float]:
        return self._ledger.total_risk

    @property
    def allowance(self) -> float:
        limit = self.shares.limit
        return limit if self._settings.budget is None else self._ledger.allowance(limit)

    @functools.cached_property
    def recorded(self) -> Verified | None:
        if not (record := self._cache.get(self.key) if self._settings.cache else None):
            return None
        verified = from_json(record.execution.output, Verified)
        return Relocation(verified.lines, self.identity.lines).of(verified)

    @property
    def experience(self) -> Experience:
        record = self._cache.get(self._experience_key) if self._settings.cache else None
        return from_json(record.execution.output, Experience) if record else Experience()

    def verify(self, seconds: float) -> Verified:
        """With fewer `seconds` than its allowance, a program that is not finished is `not-run`."""
        earlier = self.experience if self.shares.to_fuzz else Experience()
        request = replace(self.request(seconds), material=self._material, experience=earlier)
        verified = self.ask(workers.C, request, seconds)
        report, learnt = verified.report, verified.experience
        verified = replace(verified, experience=None)
        if learnt is None:
            return verified
        is_of_use = learnt.visits or learnt.counterexamples or not self.program.has_main
        if self._settings.cache and is_of_use and not report.problem:
            merged = self.experience.with_counterexamples(learnt.counterexamples)
            if learnt.visits:
                merged = replace(merged, corpus=learnt.corpus, visits=learnt.visits)
            self.remember(replace(merged, digests=self.identity.functions, result=self.key))
        if seconds < self.allowance:
            if report.verdict in (Verdict.BOUNDED_SAFE, Verdict.TIMEOUT):
                why = "the budget ran out"
                report = replace(report, verdict=Verdict.NOT_RUN, reason=why, problem="")
            return replace(verified, report=report)
        if self._settings.cache and not report.problem:
            stored = to_json(replace(verified, lines=self.identity.lines))
            self._cache.put(_record(self.key, "rave", stored, report.cpu_seconds))
        return verified

    def request(self, seconds: float) -> CRequest:
        units = [module.unit for module in self.program.modules]
        start = (self._settings.entry_points, self._settings.preconditions)
        return CRequest(units, self.shares, seconds, *start, self.program.own)

    def ask(self, kind: Kind, request: CRequest | QuickRequest, seconds: float) -> Verified:
        order = Order(request, seconds + _GRACE_SECONDS)
        try:
            verified: Verified = self._means.workers.ask(kind, order, _ran_out_of_memory)[0]
        except workers.WorkerError as error:
            if cancellation.current().is_cancelled:
                return Verified(ProgramReport(self.path, "c", Verdict.NOT_RUN, "interrupted"))
            verdict, why = _FAILURES.get(error.ending, (Verdict.ERROR, "the engine crashed"))
            return Verified(ProgramReport(self.path, "c", verdict, why, why, cpu_seconds=seconds))
        return verified

    def remember(self, experience: Experience) -> None:
        self._cache.put(_record(self._experience_key, "experience", to_json(experience), 0))

    @functools.cached_property
    def key(self) -> str:
        settings, tools = self._settings, [engine_digest(), clang.find().sha256]
        start = [list(settings.entry_points), list(settings.preconditions), self.program.own]
        return digest(tools, self.shares, start, self._material.digest, self.identity.digest)

    @property
    def _material(self) -> Material:
        return self._means.material() if self.shares.to_fuzz else Material()

    @property
    def _experience_key(self) -> str:
        """It does not depend on the code, so that the next version starts from these inputs."""
        entry_points = list(self._settings.entry_points)
        return digest(engine_digest(), self.path, self.only_fuzzes, entry_points)


def _record(key: str, tool: str, output: str, cpu_seconds: float) -> Record:
    return Record(key, tool, "", (), Execution(Ending.EXITED, 0, output, cpu_seconds, 0, 0))


def _ran_out_of_memory(result: object) -> bool:
    return isinstance(result, Verified) and result.report.verdict is Verdict.OUT_OF_MEMORY


_FAILURES = {
    Ending.CPU_LIMIT: (Verdict.TIMEOUT, "the engine overran the time limit. Raise --timeout"),
    Ending.MEMORY_LIMIT: (Verdict.OUT_OF_MEMORY, "the engine needs more than its 1 GB"),
    Ending.KILLED: (Verdict.ERROR, workers.KILLED),
}
