"""The state of one path: fields and passed checks, with a journal to try a branch and undo it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from rave.flow.facts import CONFINED, NO_FACTS, Facts, Mark, either, just
from rave.flow.values.taint import INPUT, Checks, Link, Taint
from rave.flow.values.values import NOTHING, UNWRITTEN, External, Object, Scope, Value, join

Cell = tuple[Object, Hashable]
_HOST = just(Mark.HOST)


@dataclass(eq=False, slots=True)
class Checkpoint:
    position: int
    checks: Checks
    time: int


@dataclass(eq=False, slots=True)
class State:
    """How a path differs from a checkpoint."""

    changes: dict[Cell, Value]
    checks: Checks
    time: int


class Heap:
    def __init__(self) -> None:
        self.time = 0
        """Moves on at each checkpoint. None can refer to an object that is newer than the last."""
        self.journal: list[tuple[Object, Hashable, Value | None]] = []
        self.checks: Checks = {}

    def write(self, target: Object, key: Hashable, value: Value) -> None:
        if target.born != self.time:
            self.journal.append((target, key, target.fields.get(key)))
        target.fields[key] = value

    def add(self, target: Object, key: Hashable, value: Value) -> None:
        self.write(target, key, join(target.fields.get(key, NOTHING), self.settled(value)))

    def checkpoint(self) -> Checkpoint:
        self.time += 1
        return Checkpoint(len(self.journal), self.checks, self.time)

    def capture(self, start: Checkpoint) -> State:
        changes = {
            (target, key): target.fields[key]
            for target, key, _ in self.journal[start.position :]
            if not (isinstance(target, Scope) and target.finished)
        }
        self.time += 1
        return State(changes, self.checks, self.time)

    def undo(self, start: Checkpoint) -> None:
        for target, key, old in reversed(self.journal[start.position :]):
            if old is None:
                del target.fields[key]
            else:
                target.fields[key] = old
        del self.journal[start.position :]
        self.checks = start.checks

    def merge(self, start: Checkpoint, states: Sequence[State]) -> bool:
        """Go on from where these paths meet. False if there are none."""
        self.undo(start)
        if not states:
            return False
        self.checks = common([state.checks for state in states])
        if len(states) == 1:
            for (target, key), value in states[0].changes.items():
                if not (isinstance(target, Scope) and target.finished):
                    self.write(target, key, value)
            return True
        # A check that held on one path alone must stay with that path's values.
        own = [_beyond(state.checks, self.checks) for state in states]
        for cell in dict.fromkeys([cell for state in states for cell in state.changes]):
            target, key = cell
            if type(target) is Scope and target.finished:
                continue
            before, merged, last = target.fields.get(key, NOTHING), NOTHING, None
            if not before.atoms and type(target) is External and type(key) is str:
                before = UNWRITTEN
            for state, checks in zip(states, own, strict=True):
                if target.born < state.time:
                    value = state.changes.get(cell, before)
                    value = settled(value, checks) if checks else value
                    merged, last = merged if value is last else join(merged, value), value
            self.write(target, key, merged)
        return True

    def assume(self, checks: Checks) -> None:
        if checks:
            self.checks = both(self.checks, checks)

    def settled(self, value: Value) -> Value:
        return settled(value, self.checks)

    def facts(self, taint: Taint) -> Facts:
        return facts_of(taint, self.checks)


def _beyond(checks: Checks, shared: Checks) -> Checks:
    return {} if checks is shared else {t: f for t, f in checks.items() if shared.get(t) != f}


def facts_of(taint: Taint, checks: Checks) -> Facts:
    facts = taint.facts
    stop = taint if checks else None
    while stop:
        if stop in checks:
            facts |= checks[stop]
        stop = None if stop.link is Link.FRESH else stop.parent
    return facts


def settled(value: Value, checks: Checks) -> Value:
    """The value, with what the checks showed of its input made part of it."""
    if not checks or not value.taints:
        return value
    roots = {taint.root or taint for taint in checks}
    taints = list(value.taints)
    for position, taint in enumerate(taints):
        if (taint.root or taint) in roots and (facts := facts_of(taint, checks)) != taint.facts:
            taints[position] = taint.then(taint.place, link=Link.SAME, facts=facts)
    return value if tuple(taints) == value.taints else Value(value.atoms, tuple(taints), value.test)


def both(a: Checks, b: Checks) -> Checks:
    if not a or not b:
        return a or b
    return {**a, **{taint: facts | a.get(taint, NO_FACTS) for taint, facts in b.items()}}


def common(alternatives: Sequence[Checks]) -> Checks:
    result = alternatives[0]
    for other in alternatives[1:]:
        if other is not result:
            waived = {**_waived(result, other), **_waived(other, result)}
            result = {t: either(facts, other[t]) for t, facts in result.items() if t in other}
            result = both(result, waived)
    return result


def _waived(checked: Checks, skipped: Checks) -> Checks:
    """A path need not lie in a folder on the paths where no folder has been set."""
    folders = {taint.root or taint for taint, facts in checked.items() if Mark.FOLDER in facts}
    unset = (
        t.root or t for t, facts in skipped.items() if Mark.FIXED in facts and t not in checked
    )
    if not folders or folders.isdisjoint(unset):
        return {}
    return {taint: CONFINED for taint, facts in checked.items() if facts >= CONFINED}


def showing(taints: Sequence[Taint], facts: Facts) -> Checks:
    """A check of these, which is also a check of whatever they are a mere copy of."""
    checks: dict[Taint, Facts] = {}
    for taint in taints if facts else ():
        if taint.label not in INPUT:
            continue
        stop, shown = taint, facts
        checks[stop] = shown
        while (parent := stop.parent) and (shown := _of_parent(stop, parent, shown)):
            stop = parent
            checks[stop] = shown
    return checks


def _of_parent(taint: Taint, parent: Taint, facts: Facts) -> Facts:
    if taint.link is Link.SAME:
        return facts
    if taint.link is Link.HOST:
        return _HOST if Mark.FIXED in facts or Mark.HOST in facts else NO_FACTS
    # Whatever was added to a URL or a path before it was tested, this part did not lead it astray.
    is_whole = taint.link is Link.PART and parent.origin is taint.origin
    return facts & (_HOST | CONFINED) if is_whole else NO_FACTS
