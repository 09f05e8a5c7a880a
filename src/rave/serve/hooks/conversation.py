"""What one agent is told at each event, and when it is let go."""

import json
import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rave.check import project
from rave.check.discover import git
from rave.check.review.background import Background
from rave.check.review.confirm import Fate, Outcome
from rave.check.review.session import Review, Session
from rave.check.review.state import State
from rave.check.workspace import Workspace
from rave.core.errors import RaveError
from rave.report import brief
from rave.serve.hooks import places
from rave.serve.hooks.events import Answer, Moment

MAX_ROUNDS, MOST_SHOWN = 3, 5
_SECONDS_IF_COLD, _SECONDS_TO_CONFIRM = 10, 15
_UNRESOLVED = (Fate.STILL_THERE, Fate.HIDDEN, Fate.EMPTIED)


class Conversation:
    def __init__(
        self, workspace: Workspace, background: Background, root: str, name: str, first: Moment
    ) -> None:
        """It starts from the files as they are, if the agent has not touched them, or from HEAD."""
        self._notes = Path(places.named(".session", root, name, os.environ.get("RAVE_CACHE")))
        repository, notes = project.repository_of(root), {}
        with suppress(OSError, ValueError):  # there are some if an earlier server has ended
            notes = json.loads(self._notes.read_bytes())
        self._commit: str = notes.get("commit", git.head(repository) if repository else "")
        self._rounds: int = notes.get("rounds", 0)
        is_untouched = first in (Moment.START, Moment.PROMPT) and not notes.get("is_open")
        if is_untouched:
            self._commit = git.head(repository) if repository else ""
            start = State.read(workspace, root)
        else:
            start = State.at_commit(workspace, root, self._commit)
        self._session = Session(workspace, background, root, start)
        self._is_prepared, self._is_open = False, not is_untouched
        self._mentioned: set[str] = set()
        self._blocked_for: set[str] = set()
        self._given_up: set[str] = set()
        self._loaded = threading.Event()
        self._lock = threading.Lock()

    def answer(self, moment: Moment, is_heard: bool) -> Answer:
        """`is_heard` says whether the agent gets to see what is meant for it."""
        with self._lock:
            if moment is Moment.STOP:
                answer = self._at_stop()
            elif moment is Moment.START or (moment is Moment.PROMPT and not self._is_prepared):
                answer = Answer()
            else:
                # An agent at work is not held up while a large project is being loaded.
                self._loaded.wait(
                    _SECONDS_IF_COLD if moment is Moment.EDIT and self._is_prepared else 0
                )
                is_ready = self._loaded.is_set() or not self._is_prepared
                answer = self._in_passing(is_heard) if is_ready else Answer()
            if moment is Moment.PROMPT and not self._blocked_for:
                self._rounds = 0
            notes = {"commit": self._commit, "rounds": self._rounds, "is_open": self._is_open}
            self._notes.write_text(json.dumps(notes))
            if not self._is_prepared:
                self._is_prepared = True
                threading.Thread(target=self._prepare, daemon=True).start()
            return answer

    def _prepare(self) -> None:
        try:
            with suppress(RaveError):  # the next review fails in the same way, and says so
                self._session.prepare()
        finally:
            self._loaded.set()

    def _in_passing(self, is_heard: bool) -> Answer:
        """Work in progress may not compile yet, so only flaws are mentioned, and each once."""
        review = self._session.review()
        self._is_open = bool(review.outcomes or review.problems) or not review.is_complete
        flaws = [each for each in review.outcomes if each.present]
        new = [each for each in flaws if _key(each) not in self._mentioned]
        if not new or not is_heard:
            return Answer()
        self._mentioned.update(map(_key, new))
        head = "RAVE-Code has found flaws in your changes. Mend them before you finish."
        return Answer(_message(head, list(map(brief.outcome, new))))

    def _at_stop(self) -> Answer:
        review = self._session.review(
            0 if self._is_prepared else _SECONDS_IF_COLD, _SECONDS_TO_CONFIRM
        )
        unresolved = [each for each in review.outcomes if each.fate in _UNRESOLVED]
        problems = [
            each for each in map(brief.problem, review.problems) if each not in self._given_up
        ]
        resolved = [each for each in review.outcomes if each.fate not in _UNRESOLVED]
        self._session.forget(resolved)
        self._mentioned.difference_update(
            f"{each.earlier.finding.fingerprint} {fate}" for each in resolved for fate in Fate
        )
        news = [each for each in resolved if each.earlier.finding.fingerprint in self._blocked_for]
        lines = list(map(brief.summary, news))
        self._is_open = bool(unresolved or problems) or not review.is_complete
        if (unresolved or problems) and self._rounds < MAX_ROUNDS:
            self._rounds += 1
            self._blocked_for.update(each.earlier.finding.fingerprint for each in unresolved)
            items = [*map(self._told, unresolved), *problems]
            self._mentioned.update(map(_key, unresolved))
            return Answer(_message(self._order(), [*items, *lines]), _for_person(review, news))
        self._rounds, self._blocked_for = 0, set()
        if not (unresolved or problems):
            return Answer(to_person=_for_person(review, news))
        self._session.forget(unresolved)
        self._given_up.update(problems)
        head = f"RAVE-Code has let the agent go after {MAX_ROUNDS} rounds. These need your review:"
        return Answer(to_person=_listed(head, [*map(brief.summary, unresolved), *problems, *lines]))

    def _told(self, outcome: Outcome) -> str:
        if outcome.fate is Fate.STILL_THERE and _key(outcome) in self._mentioned:
            return brief.finding(outcome.earlier.finding, outcome.fate)
        return brief.outcome(outcome)

    def _order(self) -> str:
        head = f"RAVE-Code, round {self._rounds} of {MAX_ROUNDS}: your changes do not pass. "
        head += "Mend the cause. Suppressing a flaw or emptying its function does not count."
        return head + " Tell the user of any that you leave." * (self._rounds == MAX_ROUNDS)


def _key(outcome: Outcome) -> str:
    return f"{outcome.earlier.finding.fingerprint} {outcome.fate}"


def _message(head: str, items: Sequence[str]) -> str:
    return _listed(f"{head} {brief.DATA}", items, "\n\n")


def _listed(head: str, items: Sequence[str], gap: str = "\n") -> str:
    more = [f"There are {len(items) - MOST_SHOWN} more. `rave check --diff HEAD` lists the flaws."]
    return gap.join([head, *items[:MOST_SHOWN], *more * (len(items) > MOST_SHOWN)])


def _for_person(review: Review, resolved: Sequence[Outcome]) -> str:
    if not resolved:
        return ""
    pending = (
        "" if review.is_complete else ", going by a quick check. The full one is still running"
    )
    return _listed(
        f"RAVE-Code on its earlier findings{pending}:", list(map(brief.summary, resolved))
    )
