"""One run of a program: the input that it is given, what it decides, and what it finds."""

import sys
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NoReturn

from rave.c.checked.weaknesses import SURVIVED, Weakness
from rave.c.frontend.ir import Instruction
from rave.c.machine import narrowing, reals, terms
from rave.c.machine.decisions import Decision, Prefix
from rave.c.machine.failures import Failure
from rave.c.machine.flaws import Event, Flaw, FlawLog
from rave.c.machine.inputs import Inputs, plainest
from rave.c.machine.sites import SITES, site_of, stack_of
from rave.c.machine.symbols import Origin, Symbols
from rave.c.machine.terms import Term, Value, Variable

END_OF_INPUT = "end of input"
MAX_DECISIONS, MAX_VARIABLES = 4000, 2500
_DECISION_COST = 180
_FEW_VALUES = 300
_LANDMARKS = (-1e18, -1e9, -2, -1, 0, 1, 10, 1e3, 1e6, 1e9, 1e18, 1e100)
_LONG_RUN = 2_000_000
"""A run that is resumed after so many steps soon goes on with plain numbers, which is faster."""


class PathEndedError(Exception):
    """The run goes no further. What it found and what it left out are on the path."""


class OutOfFuelError(PathEndedError):
    pass


class Path(terms.Context):
    """What the translated code and the library's models talk to, to make variables and branch.

    Its own state is the fuel, the decisions, and how far the run can be trusted. `symbols`,
    `inputs` and `log` keep the rest.
    """

    def __init__(self) -> None:
        super().__init__()
        self.symbols = Symbols()
        self.prefix = Prefix()
        """What the next run shares with an earlier one."""
        self.dead_ends: dict[str, Instruction | None] = {}
        """The gaps at which any run has had to give up."""
        self.start({}, 0)

    def start(
        self, given: Mapping[Hashable, Any], fuel: int, read_limit: int = 0, is_replay: bool = False
    ) -> None:
        terms.activate(self)
        self.is_replay = is_replay
        """Whether it runs a test case. It then goes past a flaw if the real program would."""
        self.inputs = Inputs(given, read_limit)
        self.fuel = self._initial_fuel = fuel
        self.parts_made = 0
        self._replay_ends = fuel - self.prefix.steps
        self.least_fuel = (
            self._replay_ends - _LONG_RUN if self.prefix.steps > _LONG_RUN else -(2**62)
        )
        self.made = {}
        self.sampling = False
        self.values: list[tuple[Variable, Any]] = []
        self.decisions: list[Decision] = []
        self.log = FlawLog()
        self.flaws, self.events = self.log.flaws, self.log.events
        self.gaps: dict[str, Instruction | None] = {}
        """What the run left out, and where."""
        self.guessed = False
        self.excuse = ""
        """If set, a flaw is too far-fetched to report, and is left out with these words."""
        self.wrapped_at: Instruction | None = None
        """Where an address wrapped around. That is reported if no access says more."""
        self.needs_caller = False
        """Whether a caller's numbers or objects have steered it."""
        self.outer_calls: tuple[Instruction, ...] = ()
        """Those that started the latest thread."""
        self.doubts: list[tuple[Value, Callable[[], Value]]] = []
        """Results that a model has widened, each with the test for being one that can happen."""
        self.drifting: dict[str, tuple[Value, ...]] = {}
        """Values that never repeat, as the time. They count only while something rests on them."""
        self.huge_loops: dict[Instruction | None, int] = {}
        """Loops that input has given a huge count, each with the number of events before that."""
        self._counts: dict[Hashable, int] = {}

    def count(self, what: Hashable) -> int:
        """How often this was asked for before in this run."""
        count = self._counts[what] = self._counts.get(what, -1) + 1
        return count

    def variable(
        self,
        key: Hashable,
        lo: Any,
        hi: Any,
        default: Any,
        origin: Origin = Origin.INPUT,
        allowed: int = 0,
    ) -> Any:
        """The same key gives the same variable. It is a real number if its bounds are."""
        if lo == hi:
            return lo
        if self.is_replay and origin is Origin.INPUT:
            return min(max(default, lo), hi)
        key = ("variable", key, lo, hi, allowed)
        if (made := self.made.get(key)) is not None:
            return made
        if len(self.values) > MAX_VARIABLES:
            self.start_sampling()
        if self.sampling:
            if origin is Origin.GARBAGE:
                raise PathEndedError
            self.guessed = self.guessed or origin is Origin.GUESS
            self.needs_caller = self.needs_caller or origin in (Origin.CALLER, Origin.FORGED)
            return self.inputs.given.get(key, min(max(default, lo), hi))
        variable = self.known.get((key, origin))  # another entry point may give it another origin
        if not isinstance(variable, Variable):
            kind = reals.RealVariable if isinstance(lo, float) else Variable
            variable = self.known[key, origin] = kind(key, lo, hi, allowed)
            self.symbols.add(variable, origin)
        self.fuel -= _DECISION_COST
        self.made[key] = variable
        variable.value = self.inputs.given.get(key, min(max(default, lo), hi))
        variable.lo, variable.hi, variable.possible = lo, hi, allowed
        self.values.append((variable, variable.value))
        return variable

    def fresh(
        self, what: str, lo: Any, hi: Any, default: Any, origin: Origin = Origin.INPUT
    ) -> Any:
        return self.variable((what, self.count(what)), lo, hi, default, origin)

    def repeating(self, what: str, lo: Any, hi: Any, default: Any) -> Any:
        """Input that, unless it is given, is what this place read last. That drives loops on."""
        key, last_read = (what, self.site()), self.inputs.last_read
        variable = self.fresh(what, lo, hi, last_read.get(key, default))
        last_read[key] = terms.concrete(variable)
        return variable

    @property
    def is_replaying(self) -> bool:
        """Whether it is still on the way that an earlier run took."""
        return len(self.decisions) < self.prefix.decisions or self.fuel > self._replay_ends

    def reaches_read_limit(self, scale: int = 1) -> bool:
        """Counts a read at this place, and says whether input that is not given should end."""
        if self.is_replaying:
            return False
        return self.inputs.count_read(self.site(), scale, len(self.decisions))

    def byte(self, key: Hashable, allowed: int, default: int, origin: Origin = Origin.INPUT) -> Any:
        if not allowed >> (default & 255) & 1:
            default = plainest(allowed)
        if not allowed & (allowed - 1):
            return default
        return self.variable(key, -128, 127, default, origin, allowed)

    def one_of(self, what: str, members: int, default: int) -> Value:
        """A number below 128 from a set, such as an error's. Tests of it need no solver."""
        number: Value = self.byte((what, self.count(what)), members, default)
        if isinstance(number, Variable):
            narrowing.restrict(number, members)
        return number

    def doubt(self, about: Value, is_real: Callable[[], Value]) -> None:
        """`about` covers all that a manual allows. A proof needs it to pass the test too."""
        if isinstance(about, Term):
            self.doubts.append((about, is_real))
        elif not terms.concrete(is_real()):
            self.guessed = True

    def rests_on(self) -> int:
        """The variables that its decisions depend on."""
        decided = 0
        for decision in self.decisions:
            decided |= decision.test.variables
        return decided

    def _is_real(self) -> bool:
        """Whether its widened results can happen. If not, the search tries for some that can."""
        decided = self.rests_on() if self.doubts else 0
        pending, known = self.doubts, 0
        while decided != known:  # the test of one doubt can make the run rest on another
            known, skipped = decided, []
            for about, is_real in pending:
                if not (isinstance(about, Term) and about.variables & decided):
                    skipped.append((about, is_real))
                    continue
                test, positive = terms.as_test(is_real())
                outcome = self.decide(test, None, positive) if isinstance(test, Term) else test
                if bool(outcome) != positive:
                    return False
                decided |= test.variables if isinstance(test, Term) else 0
            pending = skipped[::-1]  # so that a chain back to earlier results takes one pass
        return not self.guessed  # a test may have rested on a guess

    def record_failure(self, is_ordinary: bool = False) -> None:
        """The library call that is going on does not do its work."""
        self.fuel -= _DECISION_COST
        self.log.failures.append(Failure.here(is_ordinary))

    def happens(self, what: str, default: bool = False) -> bool:
        """A choice that is not the program's, such as whether a call fails."""
        choice = self.fresh(what, 0, 1, int(default))
        return self.decide(choice, what) if isinstance(choice, Term) else bool(choice)

    def decide(
        self,
        test: Term,
        reason: Hashable = "",
        passing: bool | None = None,
        preferred: Value = 1,
    ) -> bool:
        outcome = bool(test.value)
        if test.variables & self.symbols.garbage:
            raise PathEndedError
        self._rest_on(test)
        self.fuel -= _DECISION_COST
        if self.sampling:
            return outcome
        if test.variables & self.symbols.bytes and not test.variables & (test.variables - 1):
            byte = self.symbols.variables[test.variables.bit_length() - 1]
            members = (
                self.symbols.tables.truth(test) if outcome else ~self.symbols.tables.truth(test)
            )
            if not byte.possible & ~members:
                test.lo = test.hi = int(outcome)
                return outcome
            narrowing.restrict(byte, members)
        frame = sys._getframe(2)
        if reason == "":
            # Not `f_lasti`, which changes when the interpreter specialises code that runs often.
            in_model = SITES not in frame.f_globals
            reason = (frame.f_code.co_name, frame.f_lineno) if in_model else "branch"
        so_far = (len(self.values), self._initial_fuel - self.fuel)
        site, caller = site_of(frame), site_of(frame, skipped=1) if passing is not None else None
        self._record(Decision(test, outcome, site, reason, passing, preferred, *so_far, caller))
        return outcome

    def _record(self, decision: Decision) -> None:
        narrowing.learn(decision.test, decision.outcome)
        self.decisions.append(decision)
        if len(self.decisions) > MAX_DECISIONS:
            self.start_sampling()

    def holds(self, condition: Value, weakness: Weakness, preferred: Value = 1) -> bool:
        """A check. If input decides it, the search will try to make it fail."""
        test, positive = terms.as_test(condition)
        if not isinstance(test, Term):
            return bool(test) == positive
        if test.variables & self.symbols.unknown:
            self.leave_out("operations on values that are not known")
            if bool(test.value) != positive:
                raise PathEndedError
            self._record(Decision(test, positive, None, None, positive, 1, len(self.values), 0))
            return True
        return self.decide(test, weakness, positive, preferred) == positive

    def keep(self, condition: Value) -> None:
        """Make later runs meet it too, without concluding anything from it in this one."""
        test, positive = terms.as_test(condition)
        if isinstance(test, Term):
            made = len(self.values)
            self.decisions.append(Decision(test, positive, None, None, positive, 1, made, 0))

    def assume(self, condition: Value) -> None:
        """What the world guarantees. A run that breaks it is repeated with other values."""
        test, positive = terms.as_test(condition)
        outcome = self.decide(test, None, positive) if isinstance(test, Term) else bool(test)
        if outcome != positive:
            raise PathEndedError

    def each(self, value: Value) -> int:
        """Its value in this run. The search comes back for every other."""
        while isinstance(value, Term) and not self.sampling:
            lo, hi = terms.bounds(value)
            if lo == hi:
                break
            middle = (lo + hi) // 2
            narrowing.narrow(value, *((lo, middle) if value <= middle else (middle + 1, hi)))
        return int(terms.concrete(value))

    def sample(self, value: Any, what: str) -> Any:
        """Its value in this run, for an operation that cannot follow input.

        If it can have only a few, the search comes back for each. Otherwise it tries some that
        often matter. A flaw on such a run is real all the same.
        """
        if isinstance(value, Term) and not self._pin(value):
            self.leave_out(what)
            self._probe(value)
            if value.variables & self.symbols.garbage:
                raise PathEndedError
        if isinstance(value, Term):
            self._rest_on(value)
        return terms.concrete(value)

    def _rest_on(self, term: Term) -> None:
        self.guessed = self.guessed or bool(term.variables & self.symbols.guesses)
        self.needs_caller = self.needs_caller or bool(term.variables & self.symbols.callers)

    def _pin(self, term: Any, depth: int = 8) -> bool:
        if not isinstance(term, Term):
            return True
        if not isinstance(term, reals.Real) and term.hi - term.lo < _FEW_VALUES:
            self.each(term)
            return True
        return bool(depth and term.args) and all(self._pin(arg, depth - 1) for arg in term.args)

    def _probe(self, term: Term) -> None:
        variable: Any = self.symbols.variables[term.variables.bit_length() - 1]
        if self.sampling or self.count(("probe", self.site())) or variable.allowed:
            return
        kind = float if isinstance(variable, reals.Real) else int
        for landmark in (variable.lo, *map(kind, _LANDMARKS), variable.hi - 1, variable.hi):
            if variable <= landmark:
                break

    def start_sampling(self) -> None:
        if not self.sampling:
            self.sampling = True
            self.leave_out("other input for a long computation")
            for variable, _ in self.values:
                self._rest_on(variable)
            if self.flaws and not self.is_replay:
                raise PathEndedError

    def spend(self, steps: int) -> None:
        """For a loop in a model."""
        self.fuel -= steps
        if self.fuel < 0:
            raise OutOfFuelError

    def is_input(self, value: Any) -> bool:
        return isinstance(value, Term) and not value.variables & self.symbols.unknown

    def leave_out(self, what: str) -> None:
        """Some executions are not followed, so the program cannot be `safe`."""
        if what not in self.gaps:
            self.gaps[what] = self.site()
        if self.excuse:
            raise PathEndedError  # it can neither show a flaw nor count towards `safe`

    def approximate(self, what: str) -> None:
        """Likewise, and the run may not be a real one, so later flaws are only suspected."""
        self.leave_out(what)
        self.guessed = True

    def give_up(self, what: str) -> NoReturn:
        self.dead_ends[what] = self.site()
        self.leave_out(what)
        raise PathEndedError

    def note(self, tell: Callable[[], str], replayable: Value = True, about: Any = None) -> None:
        self.events.append(Event(self.site(), tell, replayable, about))

    def flag(
        self,
        weakness: Weakness,
        value: Any = None,
        origin: Instruction | None = None,
        *,
        once_for: Hashable = None,
        at: Instruction | None = None,
        certain: bool = True,
        block: int | None = None,
    ) -> None:
        """Record a flaw. The run goes on, unless other input avoids the flaw and gets further."""
        if self.excuse:
            self.give_up(self.excuse)
        stack = (at,) if at else self.stack() or self.outer_calls
        last = self.decisions[-1] if self.decisions else None
        if self.log.report(weakness, stack, once_for):
            certain = certain and not self.guessed and self._is_real()
            needs_caller = self.needs_caller or (
                isinstance(value, Term) and bool(value.variables & self.symbols.callers)
            )
            so_far = (len(self.events), tuple(self.log.failures), block)
            now = terms.concrete(value)
            self.flaws.append(Flaw(weakness, stack, now, origin, certain, needs_caller, *so_far))
        if self.is_replay and weakness in SURVIVED:
            self.fuel -= _DECISION_COST
        elif self.is_replay or self.log.ends_run(weakness, last):
            raise PathEndedError

    def fail(
        self, weakness: Weakness, value: Any = None, origin: Instruction | None = None
    ) -> NoReturn:
        self.flag(weakness, value, origin)
        raise PathEndedError

    def garbage_value(self, bits: int = 64, real: bool = False) -> Any:
        if real:
            return self.fresh("garbage", -reals.INFINITY, reals.INFINITY, 1.0, Origin.GARBAGE)
        return self.fresh("garbage", -(1 << bits - 1), (1 << bits - 1) - 1, 1, Origin.GARBAGE)

    def site(self) -> Instruction | None:
        return site_of(sys._getframe(1))

    def stack(self) -> tuple[Instruction, ...]:
        return stack_of(sys._getframe(1))
