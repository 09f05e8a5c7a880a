"""Follow a project from a starting state, and say what the edits since then have broken.

The code is always judged by the rules that held at the start, so that changing those hides nothing.
"""

import os
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace

from rave.check import sources
from rave.check.discover import c_references
from rave.check.discover.languages import is_c
from rave.check.files import Files
from rave.check.outcome import ProgramReport, Report, ScoredFinding
from rave.check.review.background import Background, Order, Result
from rave.check.review.confirm import Confirmation, Fate, Outcome, Sighting, count_empty
from rave.check.review.known import Known
from rave.check.review.state import State
from rave.check.run.requests import Focus
from rave.check.workspace import Workspace
from rave.source.javascript import SUFFIXES

MAX_BYTES_TO_PREPARE = 8 * 10**6
"""Of C. In a larger project, only what is edited gets a corpus."""
_NOTHING = Report((), ())


@dataclass(frozen=True)
class Review:
    outcomes: Sequence[Outcome] = ()
    """Of each finding that the edits have brought about, now or at an earlier review."""
    problems: Sequence[ProgramReport] = ()
    """The code that could be analysed before, or that is new, and that cannot be now."""
    is_complete: bool = True
    """False while the full check of the C is still running."""


@dataclass
class _Look:
    """At one state of the project."""

    state: State
    present: State
    """The same, by the rules that hold now."""
    report: Report = _NOTHING
    focus: Focus = field(default_factory=Focus)
    full: Future[Result] | None = None
    """Until its result has been added to `report`."""
    review: Review | None = None


class Session:
    def __init__(
        self,
        workspace: Workspace,
        background: Background,
        root: str,
        start: State,
        earlier: Sequence[Sighting] = (),
    ) -> None:
        """The `earlier` findings are of the start. They are followed though they are not new."""
        self._workspace, self._background, self._root = workspace, background, root
        self._start, self._files = start, Files(memory=workspace.memory)
        self._known, self._knows_flow = Known([each.finding for each in earlier]), False
        self._knows_c = False
        self._old_full: Future[Result] | None = None
        unchanged = [Outcome(each, Fate.STILL_THERE, "", each.finding) for each in earlier]
        self._look = _Look(start, start, review=Review(unchanged))
        self._settled = start
        """The latest state whose full check has ended."""
        self._open, self._is_of_the_start = list(earlier), bool(earlier)
        self._deep: set[str] = set()
        """The fingerprints of the findings that only a full check has come upon."""
        self._lock = threading.Lock()

    def prepare(self) -> None:
        """Load the project, and start to build the corpus that a quick check goes on from."""
        start, in_c = self._start, self._start.paths("c")
        if sum(len(start.contents[path] or b"") for path in in_c) > MAX_BYTES_TO_PREPARE:
            in_c = []
        with self._lock:
            others = [] if self._knows_flow else start.flow_paths
            self._learn([*in_c, *others], Focus(prepares=True), self._look.state)
            self._knows_flow = True
            if in_c:
                overlay = start.overlay_on(self._look.state)
                self._old_full = self._background.warm_up(
                    Order(in_c, start.rules.settings, overlay)
                )

    def review(self, patience: float = 0, patience_to_confirm: float = 0) -> Review:
        """It waits for the full check so many seconds, unless the quick one has found a flaw.

        The second limit holds if a flaw seems gone that only a full check has come upon.
        """
        with self._lock:
            self._finish(self._look)
            look = self._look_again()
            review = self._reviewed(look)
            if look.full and all(each.fate is not Fate.STILL_THERE for each in review.outcomes):
                is_deep = any(e.earlier.finding.fingerprint in self._deep for e in review.outcomes)
                wait([look.full], max(patience, patience_to_confirm * is_deep))
                self._finish(look)
                review = self._reviewed(look)
            return review

    def forget(self, outcomes: Sequence[Outcome]) -> None:
        """Later reviews no longer follow these, and take any that is still there for old."""
        with self._lock:
            done = [each.earlier for each in outcomes]
            self._known.learn(Report((), [each.present for each in outcomes if each.present]))
            self._open = [each for each in self._open if each not in done]
            if review := self._look.review:
                left = [each for each in review.outcomes if each.earlier not in done]
                self._look.review = replace(review, outcomes=left)

    def _look_again(self) -> _Look:
        state = present = State.read(self._workspace, self._root)
        if present.rules != self._start.rules:
            state = State.read(self._workspace, self._root, rules=self._start.rules)
        if (state, present) == (self._look.state, self._look.present):
            if self._look.full:  # another session may have taken its turn
                self._look.full = self._background.check(self._order(state))
            return self._look
        self._background.cancel()
        look = _Look(state, present, focus=self._focus(state))
        paths = self._paths(state)
        if not self._knows_flow and not set(paths).isdisjoint(state.flow_paths):
            self._learn(self._start.flow_paths, Focus(prepares=True), state)
            self._knows_flow = True
        look.report = self._check(paths, state, state, look.focus)
        self._reviewed(look)
        self._look = look
        if (order := self._order(state)).paths:
            look.full = self._background.check(order)
            look.review = look.review and replace(look.review, is_complete=False)
        return look

    def _finish(self, look: _Look) -> None:
        """Take in what the full checks have found, if they have ended."""
        if self._old_full and self._old_full.done():
            old, self._old_full = self._old_full, None
            self._known.learn(old.result().report)
            self._knows_c = not old.result().report.interrupted
        if look.full and look.full.done():
            full, look.full, look.review = look.full, None, None
            report, before = full.result()
            if report.interrupted or (before and before.interrupted):
                look.full = full  # what it has found may be old, so it counts for nothing yet
                return
            self._known.learn(before or _NOTHING)
            quick = {each.fingerprint for each in look.report.findings}
            self._deep.update(e.fingerprint for e in report.findings if e.fingerprint not in quick)
            look.report, self._settled = _joined(look.report, report), look.state
            self._reviewed(look)

    def _order(self, state: State) -> Order:
        in_c = [path for path in self._paths(state) if sources.language_of(path) == "c"]
        start, settings = self._start, state.rules.settings
        before = Order([e for e in in_c if e in start.contents], settings, start.overlay_on(state))
        return Order(in_c, settings, state.overlay_on(start), before)

    def _paths(self, state: State) -> list[str]:
        """The C that has been edited, and all other code if any of it or its templates has."""
        if not (edited := state.differences(self._start)) and not self._is_of_the_start:
            return []
        edited.update(each.path for each in self._open)
        in_c = state.paths("c")
        if others := [
            path for path in edited.difference(in_c) if not path.endswith((".py", *SUFFIXES))
        ]:
            edited.update(c_references.includers(others, in_c, self._files_of(state)))
        has_others = not all(map(is_c, edited))
        return [*(p for p in in_c if p in edited), *(state.flow_paths if has_others else ())]

    def _files_of(self, state: State) -> Files:
        return Files(overlay=state.overlay_on(state), memory=self._workspace.memory)

    def _focus(self, state: State) -> Focus:
        """The latest edits first, then the functions of open findings, then the earlier edits."""
        latest, earlier = (self._edits(each, state) for each in (self._look.state, self._settled))
        flawed = self._functions_of([each.finding for each in self._open], self._look.state)
        return Focus({**latest, **flawed, **earlier} | latest)

    def _edits(self, before: State, after: State) -> dict[str, int | None]:
        edits: dict[str, int | None] = {}
        for path in sorted(after.differences(before).intersection(after.paths("c"))):
            outline = after.outline(path, self._files)
            for line in sorted(after.since(before, path, self._files).edited):
                if function := outline.function(line):
                    edits.setdefault(function.symbol, line - function.lines.start)
        return edits

    def _functions_of(
        self, findings: Iterable[ScoredFinding], state: State
    ) -> dict[str, int | None]:
        outlines = ((state.outline(os.path.abspath(e.path), self._files), e.line) for e in findings)
        places = ((each.function(line), line) for each, line in outlines if each.language == "c")
        return {
            function.symbol: line - function.lines.start for function, line in places if function
        }

    def _check(self, paths: Sequence[str], state: State, disk: State, focus: Focus) -> Report:
        if not paths:
            return _NOTHING
        known = self._known.entries if state is not self._start else []
        overlay = state.overlay_on(disk)
        return self._workspace.check(
            paths, state.rules.settings, overlay=overlay, focus=focus, known=known
        )

    def _learn(self, paths: Sequence[str], focus: Focus, disk: State) -> None:
        self._known.learn(self._check(paths, self._start, disk, focus))

    def _reviewed(self, look: _Look) -> Review:
        if look.review is None:
            new, problems = self._new(look)
            confirmation = Confirmation(look.state, look.report, new, self._files)
            outcomes = confirmation.of(self._open)
            fresh = [Sighting(e, look.state, look.report.programs) for e in confirmation.unclaimed]
            outcomes += confirmation.of(fresh)
            outcomes = [self._as_of_now(each, look) for each in outcomes]
            self._open = [each.earlier for each in outcomes]
            if look.present is not look.state:
                outcomes, problems = self._by_present_rules(look, outcomes)
            look.review = Review(outcomes, problems, is_complete=not look.full)
        return look.review

    def _as_of_now(self, outcome: Outcome, look: _Look) -> Outcome:
        if outcome.present:
            return outcome._replace(
                earlier=Sighting(outcome.present, look.state, look.report.programs)
            )
        path, function = outcome.earlier.path, outcome.earlier.function(self._files)
        is_undone = look.state.contents.get(path) == self._start.contents.get(path)
        if outcome.fate is Fate.EMPTIED and function:
            is_undone |= bool(count_empty(self._start.outline(path, self._files), function.name))
        is_gone = outcome.fate in (Fate.EMPTIED, Fate.REMOVED) and not self._is_of_the_start
        return Outcome(outcome.earlier, Fate.MENDED) if is_undone and is_gone else outcome

    def _new(self, look: _Look) -> tuple[list[ScoredFinding], list[ProgramReport]]:
        """A flaw in C is old if the old code fails too, which a replay of its input tells."""

        def is_surely_new(finding: ScoredFinding) -> bool:
            lines = look.state.since(self._start, finding.path, self._files)
            return not finding.suppressed and finding.line in (
                lines.edited if self._knows_c else lines.inserted
            )

        def news() -> tuple[list[ScoredFinding], list[ProgramReport]]:
            findings = self._known.new_findings(look.report, self._start, look.state, self._files)
            return findings, self._known.new_problems(look.report.programs)

        (new, problems), told = news(), {each.finding.fingerprint for each in self._open}
        doubtful = [
            each for each in new if each.fingerprint not in told and not is_surely_new(each)
        ]
        functions = self._functions_of(doubtful, look.state)
        # The old code may know a function by another name.
        functions |= self._edits(look.state, self._start) if functions else {}
        if functions or any(each.language == "c" for each in problems):
            paths = [each for each in self._order(look.state).paths if each in self._start.contents]
            paths += {os.path.abspath(each.path) for each in doubtful} & set(self._start.paths("c"))
            focus = replace(look.focus, functions={**look.focus.functions, **functions})
            searches_again = not all(map(_can_be_replayed, doubtful))
            focus = replace(focus, repeats_all=True, searches_again=searches_again)
            self._learn(paths, focus, look.state)
        return news()

    def _by_present_rules(
        self, look: _Look, outcomes: Sequence[Outcome]
    ) -> tuple[list[Outcome], list[ProgramReport]]:
        """A finding that counts by the old rules and not by these is hidden."""
        present, order = look.present, self._paths(look.present)
        report = self._check(order, present, present, look.focus)
        failing = {each.fingerprint for each in report.findings if each.fails}
        seen = {each.fingerprint: each for each in (*report.findings, *report.suppressed)}

        def judged(outcome: Outcome) -> Outcome:
            finding = outcome.earlier.finding
            if outcome.fate is not Fate.STILL_THERE or finding.fingerprint in failing:
                return outcome
            why = "the settings no longer count it"
            if outcome.earlier.path not in present.contents:
                why = "its file was excluded"
            elif finding.fingerprint in seen and seen[finding.fingerprint].suppressed:
                why = "a baseline has it"
            elif finding.fingerprint in self._deep and finding.fingerprint not in seen:
                return outcome
            return outcome._replace(fate=Fate.HIDDEN, why=why)

        problems = self._known.new_problems(look.report.programs)
        solved = {each.path for each in report.programs if not each.problem}
        return list(map(judged, outcomes)), [each for each in problems if each.path not in solved]


def _can_be_replayed(finding: ScoredFinding) -> bool:
    given = finding.input
    return given is not None and not given.conditions and not given.failed_allocations


def _joined(quick: Report, full: Report) -> Report:
    """Both are of one state, so what either has found is there."""
    places = {(each.path, each.line, each.cwe): each for each in (*quick.findings, *full.findings)}
    places |= {(each.path, each.line, each.cwe): each for each in quick.findings if each.fails}
    suppressed = {(e.path, e.line, e.cwe): e for e in (*full.suppressed, *quick.suppressed)}
    programs = {each.path: each for each in (*quick.programs, *full.programs)}
    return Report(list(programs.values()), list(places.values()), list(suppressed.values()))
