"""Where the interpreter is: in which call, and on behalf of which entry point."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from rave.flow.summary import NO_TRAITS, Alert, Place, Summary, Touch, Trait, Traits
from rave.flow.values.heap import Checkpoint, State
from rave.flow.values.taint import Taint, Taints
from rave.flow.values.values import Call, Class, External, Function, Scope, Value

FUEL = 600
ROUTE_FUEL = 3_000
"""Statements and calls for one entry point. Once they are spent, no more calls are followed."""
RESERVE = 50_000
"""What it may spend beyond that to finish the functions that it is in."""
ALLOWANCE = 8
"""Statements that an entry point may spend in calls that are given no input."""


class UnreachableError(Exception):
    """The expression never gives a value: it aborts the request, or always raises."""


class OutOfFuelError(Exception):
    """An entry point has spent its reserve too."""


@dataclass(eq=False, slots=True)
class Jumps:
    """The paths that have left for one place: the end of a function or loop, or a handler."""

    start: Checkpoint
    states: list[State] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Frame:
    scope: Scope
    function: Function | None = None
    owner: Class | None = None
    """The class whose body this is."""
    receiver: Value | None = None
    returns: Jumps | None = None
    breaks: Jumps | None = None
    continues: Jumps | None = None
    yields: list[Value] | None = None
    is_decorating: bool = False
    """The current expression is a decorator."""
    exits: int = 0
    """How many paths have jumped away."""
    enforced: Traits = NO_TRAITS
    """The guards that its caller cannot ignore, because they raise."""
    deciding: Traits = NO_TRAITS
    """The guards whose branches the current statement is in."""
    consulted: Traits = NO_TRAITS
    """The guards that may decide what it returns."""


@dataclass(frozen=True)
class Defined:
    """A function whose definition was run, with its decorators from the inside out."""

    function: Function
    decorators: tuple[Value, ...]
    stages: tuple[Value, ...]
    """What each decorator was given, and last what the outermost gave."""


@dataclass(frozen=True)
class CallSummary:
    result: Value
    given: Taints
    writes: list[tuple[int, Hashable, Value]]
    """The position of an argument, one of its fields, and what was put there."""
    enforced: Traits
    touches: list[Touch]


@dataclass(eq=False)
class Visit:
    """One run from one entry point."""

    summary: Summary
    fuel: int = FUEL
    floor: int = 0
    """The current call follows no further ones once the fuel is down to this."""
    depth: int = 0
    """How many calls are being followed, without the entry point and what wraps it."""
    reads_memory: bool = True
    """Whether to allow for input that other requests have left in long-lived objects."""
    allowance: int = ALLOWANCE
    own_depth: int = 1
    """How deep the stack is in the entry point's own code, which adds to the allowance."""
    turns: int = 1
    """How often the loops around the current statement run it."""
    stack: list[Function] = field(default_factory=list)
    handlers: list[Jumps] = field(default_factory=list)
    pieces: dict[Hashable, Taint] = field(default_factory=dict)
    """So that input that is read twice is the same input."""
    files: list[tuple[Value, Taints]] = field(default_factory=list)
    """The paths that input was written to."""
    calls: dict[Hashable, CallSummary] = field(default_factory=dict)
    """By function and by the sort of the arguments. The visits of one module share them."""
    costly_runs: Counter[Function] = field(default_factory=Counter)
    skipped: set[str] = field(default_factory=set)
    """The names of the functions whose calls were not followed."""
    reported: set[Hashable] = field(default_factory=set)
    defined: list[Defined] = field(default_factory=list)
    classes: list[Class] = field(default_factory=list)
    called: set[Function] = field(default_factory=set)
    providers: set[Function] = field(default_factory=set)
    """Those of the called functions that returned input, or escaped text."""
    handed: list[tuple[External, Call]] = field(default_factory=list)
    """The calls that gave a library one of the project's functions, classes or routers."""
    view: Function | None = None
    place_in_view: Place | None = None
    passed_on: Jumps | None = None
    """The paths on which a middleware has handed the request to what follows it."""
    on_return: Callable[[Value], None] | None = None
    url: str | None = None
    traits: set[Trait] = field(default_factory=set)
    guards: Traits = NO_TRAITS
    """Those that decide whether the current statement runs."""
    outer_guards: Traits = NO_TRAITS
    """Those that decided whether the view runs."""
    touches: list[Touch] = field(default_factory=list)
    strays: list[tuple[Touch, Place]] = field(default_factory=list)
    """Queries with a condition on the user that is about another table."""
    grants: list[Alert] = field(default_factory=list)
    if_password: list[Alert] = field(default_factory=list)
    """Alerts that hold if the request has a password."""
    if_html: list[Alert] = field(default_factory=list)
    """Alerts that hold unless the answer is given another type before it is sent."""
    if_unsigned: list[Alert] = field(default_factory=list)
    """Alerts that hold if the route can finish without the test of a signature."""

    @property
    def has_chosen_record(self) -> bool:
        return any(touch.key for touch in self.touches)

    def send(self) -> None:
        self.summary.alerts += self.if_html
        self.if_html = []

    def leave_out(self, what: str) -> None:
        if what not in self.summary.unchecked:
            self.summary.unchecked.append(what)
