"""The checks that have failed in the sandbox, until someone follows them up."""

from rave.c.fuzz import shrinking
from rave.c.fuzz.corpus import QUANTUM
from rave.c.fuzz.executor import LONG_RUN, LONGEST_MUTANT, Executor
from rave.c.fuzz.sandbox import Alarm
from rave.c.fuzz.targets import Target
from rave.c.fuzz.wasm.layout import Word
from rave.c.inputs.case import Case

_TRIES_TO_SHRINK = 300


class Alarms:
    def __init__(self, executor: Executor, target: Target) -> None:
        self._executor, self._box, self._target = executor, executor.sandbox, target
        self.waiting: list[tuple[Alarm, Case]] = []

    def note(self, case: Case) -> None:
        """Those of the latest run, which was of this case. They do not go off again."""
        for alarm in filter(None, (self._box.noticed, self._box.fault)):
            self._box.set_known(alarm)
            self.waiting.append((alarm, case))

    def take(self) -> tuple[Alarm, Case]:
        self.waiting.sort(key=lambda each: each[0].is_fatal)
        return self.waiting.pop()

    def goes_off(self, alarm: Alarm, case: Case, fuel: int) -> bool:
        box = self._box
        while True:
            box.set_known(alarm, False)
            self._executor.run(case, fuel)
            box.set_known(alarm)
            if alarm.is_fatal:
                return box.fault == alarm
            if not (noticed := box.noticed) or noticed == alarm:
                return noticed == alarm
            box.set_known(noticed)  # it has hidden those before it
            self.waiting.append((noticed, case))

    def shrunk(self, alarm: Alarm, case: Case) -> Case | None:
        """None if the alarm does not repeat. Afterwards the sandbox has the results of its run."""
        if not self.goes_off(alarm, case, LONG_RUN if alarm.is_fatal else LONGEST_MUTANT):
            return None
        cost, used = self._box[Word.COST], self._box[Word.STREAMS_USED]
        streams = (text if used >> at & 1 else b"" for at, text in enumerate(case.streams))
        tries = min(_TRIES_TO_SHRINK // (1 if alarm.is_fatal else 5), 10 * QUANTUM // cost)

        def keeps(each: Case) -> bool:
            return self.goes_off(alarm, each, 2 * cost)

        shrinker = shrinking.Shrinker(self._target, keeps, tries)
        smaller = shrinker.shrunk(case._replace(streams=tuple(streams)), used, 1)
        return smaller if not tries or keeps(smaller) else None
