"""Adaptive unwinding: start shallow, and deepen only what was cut off."""

import itertools
import math
import re
import threading
from dataclasses import dataclass, field, replace

from rave.detect.c.candidates import Candidate
from rave.detect.c.flow import CALLER, TEXT, only
from rave.detect.c.weaknesses import Weakness
from rave.detect.merge import same_weakness
from rave.finding import Finding, Status
from rave.tools.process import Ending, Limits
from rave.tools.run import Tool
from rave.verify import output
from rave.verify.c import story
from rave.verify.c.build import QUESTIONS, Build, Cut, Query, RuledOut
from rave.verify.c.depth import Depth
from rave.verify.verdict import Result, Verdict, Violation

MEMORY_MIB = 4096
MAX_LONG_INPUT = 1100
_CHEAP_SECONDS = 0.3
_LARGE_NODES = 600
_SHORT_INPUT = 32
_AFTER_A_FINDING = 0.15
"""The share of its time that a program with a proved flaw may still spend on going deeper."""
_MET = re.compile(r"no body for function (?:__rave_met_([A-Z]+)_(\d+)|(?!__ESBMC)(\w+))")
_INJECTIONS = {Weakness.SHELL, Weakness.SQL, Weakness.PATH, Weakness.FORMAT}
_BOUNDS = {Weakness.READ, Weakness.WRITE, Weakness.INDEX_READ, Weakness.INDEX_WRITE}
_LIFETIMES = {Weakness.USE_AFTER_FREE, Weakness.DANGLING}


class InterruptedRunError(Exception):
    """ESBMC was killed, so the search has no result that may be kept."""


@dataclass
class Search:
    """The verification of one entry point, within `seconds` of CPU time."""

    build: Build
    esbmc: Tool
    entry: int
    seconds: float
    stop: threading.Event = field(default_factory=threading.Event)
    findings: list[Finding] = field(default_factory=list)
    spent: float = 0.0
    complete: bool = False
    depth: Depth | None = None
    """The greatest depth at which every question was decided."""
    cut_at: set[tuple[str, int]] = field(default_factory=set)
    failure: Result | None = None
    log: list[str] = field(default_factory=list)
    _ruled_out: RuledOut = field(default_factory=RuledOut)
    _causes: set[object] = field(default_factory=set)
    _sinks_met: set[int] = field(default_factory=set)
    _met: set[tuple[str, int]] = field(default_factory=set)
    _witnesses: set[tuple[str, int]] = field(default_factory=set)
    _last_cost: float = 0.0
    _round_cost: float = 0.0

    def run(self) -> None:
        build = self.build
        reads_numbers = any(function.parses for _, function in build.program.library_calls)
        usual, least = (
            Depth.first(build.notes, reads_numbers=reads_numbers),
            Depth.least(build.notes.loops),
        )
        if self._is_settled_at_once(usual):
            return self._suspect()
        # A large program may not get through even the usual first round, so it starts lower.
        if len(build.program.nodes) < _LARGE_NODES or self._reach(least, self.seconds):
            gave_up = bool(self.failure) or not self._reach(usual, 0.4 * self.seconds)
            if (
                gave_up
                and not self.depth
                and self.failure
                and self.failure.verdict is Verdict.TIMEOUT
            ):
                self._reach(least, self.seconds)
        if self.depth:
            self._deepen(self.depth)
        return self._suspect()

    def _is_settled_at_once(self, depth: Depth) -> bool:
        """Many small programs need no deepening, and for them one run can ask every question."""
        notes = self.build.notes
        if not self._may_end(depth) or len(self.build.program.nodes) >= _LARGE_NODES:
            return False
        audit = notes.checks_memory_is_set and not notes.may_fail
        if not self._hunt(Query(self.entry, depth, cuts=True, audit=audit), share=0.4):
            return False
        self.depth, self.cut_at = depth, self._met
        self.complete = ("BODY", 0) not in self._met and (
            not notes.may_fail or self._audit_whole(depth)
        )
        return True

    def _may_end(self, depth: Depth) -> bool:
        """Whether anything but loops stands between this depth and a proof."""
        notes = self.build.notes
        if depth.small_numbers or any(name == "MODEL" for name, _ in self._witnesses):
            return False
        return (
            not notes.unknown_calls and max(notes.text_inputs.values(), default=0) <= depth.length
        )

    def _reach(self, depth: Depth, seconds: float) -> bool:
        if not self._hunt(Query(self.entry, depth), seconds=seconds):
            return False
        self.depth, self.cut_at, self._round_cost = depth, self._met, self._last_cost
        return True

    def _deepen(self, depth: Depth) -> None:
        largest = max(self.build.notes.buffer_sizes | {128})
        for number in itertools.count():
            is_first, cost = number == 0, self._round_cost
            # Unknown calls and long input may lie in code that never runs, which is worth one look.
            worth_asking = (
                not self.cut_at or self._may_end(depth) or (is_first and cost < _CHEAP_SECONDS)
            )
            if worth_asking and self._is_whole(depth):
                self.complete = not self.build.needs_audit or self._audit_whole(depth)
                return
            if is_first:
                if self.build.needs_audit:
                    self._hunt(Query(self.entry, depth, audit=True), share=0.3)
                self._try_long_input(depth)
            deeper = depth.deeper(self.cut_at, 4, largest)
            if cost >= _CHEAP_SECONDS:
                # Longer free input is the dearest way to go deeper, and long input has been tried.
                dear = {("INPUT", 0), ("STRING", 0)} if ("INPUT", 0) in self.cut_at else set()
                if max(self.build.notes.text_inputs.values(), default=0) <= _SHORT_INPUT:
                    dear = set()  # all of it is within reach
                deeper = depth.deeper(self.cut_at - dear, 2, largest)
            allowed = self.seconds * (_AFTER_A_FINDING if self._has_proof else 1)
            # The next round costs several times the last, and one that cannot finish is wasted.
            if deeper == depth or self.spent + 4 * cost > allowed:
                break
            if not self._reach(deeper, allowed - self.spent):
                break
            depth = deeper
        if self.build.needs_audit and not is_first and not self._has_proof:
            self._hunt(Query(self.entry, depth, audit=True), seconds=4 * cost)

    @property
    def _has_proof(self) -> bool:
        return any(finding.status is Status.PROVED for finding in self.findings)

    def _is_whole(self, depth: Depth) -> bool:
        """Whether no execution is cut off or approximated, as the solver sees it."""
        result = self._ask(
            Query(self.entry, depth, flaws=False, cuts=True), 1 + 2 * self._last_cost
        )
        if result.verdict is Verdict.VIOLATED and (
            question := self._question(result.violations[0])
        ):
            self._witnesses.add((question[1].name, question[0]))
            self.cut_at = self.cut_at | {(question[1].name, question[0])}
        return (
            result.verdict in (Verdict.SAFE, Verdict.BOUNDED_SAFE) and ("BODY", 0) not in self._met
        )

    def _audit_whole(self, depth: Depth) -> bool:
        """Failed allocations open paths of their own, so the audit must be whole as well."""
        largest = max(self.build.notes.buffer_sizes | {128})
        depth = replace(depth, elements=max(depth.elements, min(largest + 2, 130)))
        query, self.failure = Query(self.entry, depth, audit=True, cuts=True), None
        if self._hunt(query, share=0.5):
            return True
        if not self.failure:  # it met a cut, and may not have met all flaws yet
            self._hunt(replace(query, cuts=False), share=0.3)
        return False

    def _try_long_input(self, depth: Depth) -> None:
        """Input just longer than every buffer, and then as long as each, for errors by one."""
        build = self.build
        writers = [
            c
            for c in build.candidates.by_number.values()
            if c.weaknesses & {Weakness.WRITE, Weakness.INDEX_WRITE}
        ]
        sources = {
            atom.of
            for candidate in writers
            for atom in candidate.sources
            if atom.of is not candidate.node
        }
        sites = [
            site
            for site in build.notes.text_inputs
            if build.candidates.by_number[site].node in sources
        ]
        sizes = sorted(
            size for size in build.notes.buffer_sizes if depth.length <= size < MAX_LONG_INPUT
        )
        light = [site for site, is_light in build.notes.loops.items() if is_light]
        for length in [*sizes[:3], *(size + 1 for size in sizes[-1:])] if sites else ():
            if not self._hunt(
                Query(self.entry, depth.with_long_input(sites, length, light)), share=0.2
            ):
                break

    def _hunt(self, query: Query, share: float = 1.0, seconds: float = math.inf) -> bool:
        """Report flaws until none is left at this depth. False if that could not be decided."""
        while True:
            result = self._ask(query, min(seconds, share * self.seconds))
            if result.verdict in (Verdict.SAFE, Verdict.BOUNDED_SAFE):
                return True
            question = self._question(result.violations[0]) if result.violations else None
            if question is None or isinstance(question[1], Cut):
                if not result.violations:
                    self.failure = result
                elif question is None and not query.cuts:
                    self.failure = Result(Verdict.ERROR, result.violations[0].property)
                return False
            site, weakness, value = question
            assert isinstance(weakness, Weakness)
            self._report(
                self.build.candidates.by_number[site], weakness, value, result.violations[0]
            )

    def _report(
        self, candidate: Candidate, weakness: Weakness, value: int, violation: Violation
    ) -> None:
        build, ruled_out = self.build, self._ruled_out
        ruled_out.questions.add((candidate.number, weakness))
        for other in build.candidates.by_number.values():
            on_its_line = other.node.place == candidate.node.place
            # A length that is wrong whatever the input is wrong at each use of the buffer.
            same_buffer = (
                weakness in _BOUNDS
                and other.objects & candidate.objects
                and not candidate.sources
                and not other.sources
            )
            ruled_out.questions |= {
                (other.number, what)
                for what in Weakness
                if (
                    on_its_line
                    and same_weakness(what.about.cwe, weakness.about.cwe)
                    and (other.weaknesses or other is candidate)
                )
                or (same_buffer and what in _BOUNDS & other.weaknesses)
            }
        if weakness in _LIFETIMES:
            ruled_out.origins.add(value)
        cause: object = (candidate.number, weakness)
        if weakness is Weakness.NULL and value in build.candidates.by_number:
            cause = value if build.candidates.by_number[value].node in candidate.objects else cause
        elif weakness is Weakness.UNINITIALISED:
            cause = candidate.node.variable or frozenset(
                build.candidates.flow.objects_of_place(candidate.node)
            )
        if cause not in self._causes:
            self._causes.add(cause)
            entry = build.program.entries[self.entry]
            self.findings.append(
                story.confirmed(build, entry, candidate, weakness, value, violation)
            )

    def _suspect(self) -> None:
        """Flows to a sink that no finished run reached are neither confirmed nor ruled out."""
        program = self.build.program
        entry = program.entries[self.entry]
        reached = set(program.reached_from([entry]))
        for candidate in self.build.candidates.by_number.values():
            undecided = candidate.unknown or candidate.number not in self._sinks_met
            if candidate.node.function in reached and only(candidate.tainted, TEXT) and undecided:
                stated = self.build.is_asserted(candidate.number)
                if not (self.complete and stated and not candidate.unknown):
                    caller = entry.name if only(candidate.sources, CALLER) else ""
                    weaknesses = sorted(candidate.weaknesses & _INJECTIONS, key=QUESTIONS.index)
                    self.findings += [
                        story.suspicion(candidate, each, caller) for each in weaknesses
                    ]

    def _ask(self, query: Query, seconds: float) -> Result:
        seconds = min(seconds, self.seconds - self.spent)
        if seconds <= 0:
            return Result(Verdict.TIMEOUT, "reached the time limit")
        if self.stop.is_set():
            raise InterruptedRunError
        run = self.build.run(
            self.esbmc, query, self._ruled_out, Limits(math.ceil(seconds), MEMORY_MIB)
        )
        execution = run.execute()
        if execution.ending is Ending.KILLED:
            raise InterruptedRunError
        result = output.read(execution)
        self.spent += execution.cpu_seconds
        self._last_cost = execution.cpu_seconds
        met = {(name or "BODY", int(site or 0)) for name, site, _ in _MET.findall(execution.output)}
        if result.verdict is Verdict.BOUNDED_SAFE:
            met.add(("RECURSION", 0))
        long_enough = query.depth.length >= 4 and query.depth.elements > self.build.notes.sink_text
        if result.verdict in (Verdict.SAFE, Verdict.BOUNDED_SAFE) and query.flaws and long_enough:
            self._sinks_met |= {site for name, site in met if name == "SINK"}
        self._met = {(name, site) for name, site in met if name != "SINK"}
        depth = query.depth
        asked = "+".join(name for name in ("flaws", "cuts", "audit") if getattr(query, name))
        self.log.append(
            f"{asked}: turns "
            f"{max(depth.open_turns.values(), default=0)}/{max(depth.turns.values(), default=0)}, "
            f"input {depth.long_length or depth.length}, elements {depth.elements}: "
            f"{result.verdict} in {execution.cpu_seconds:.2f} s {result.reason}".strip()
        )
        return result

    def _question(self, violation: Violation) -> tuple[int, Weakness | Cut, int] | None:
        """The candidate, question and value that a counterexample answers."""
        values = {step.variable: step.value for step in reversed(violation.counterexample)}
        if violation.property != "rave" or "__rave_question" not in values:
            return None
        site, index = divmod(int(values["__rave_question"]), 64)
        return site, QUESTIONS[index], int(values.get("__rave_answer", 0))
