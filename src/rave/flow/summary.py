"""What the analysis of one module leaves behind, to be cached and joined with the others'."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from rave.core.finding import Step
from rave.flow.facts import NO_FACTS, Facts


class Place(NamedTuple):
    path: str
    line: int


class Medium(StrEnum):
    DATABASE = auto()
    MEMORY = auto()
    SESSION = auto()
    FILE = auto()
    URL = auto()
    """The parameters of a view, if a table of URLs leads to it."""
    CALLBACK = auto()
    """The parameters of a function that a library was given, if the project never calls it."""
    CALLER = auto()
    """The parameters of a function, unless all its callers were followed."""


class Store(NamedTuple):
    """Where data waits between the code that writes it and the code that reads it."""

    medium: Medium
    name: str


class Sink(NamedTuple):
    """One entry of the ledger."""

    path: str
    line: int
    kind: str


class Account(StrEnum):
    """What became of a sink."""

    REACHED = auto()
    CLEARED = auto()
    OPEN = auto()


@dataclass(frozen=True)
class Alert:
    weakness: str
    place: Place
    last_line: int = 0
    flow: tuple[Step, ...] = ()
    sink: Sink | None = None
    is_open: bool = False
    """No input is known to get there, and nothing shows that none does."""
    store: Store | None = None
    """It holds only if there is input in this store."""
    fields: tuple[str, ...] = ()
    """And there, in one of these. None means any."""
    facts: Facts = NO_FACTS
    literal: str = ""
    """The digest of the constant that it is about."""
    remote: bool = False
    """Its input comes from a request or a socket."""
    cause_steps: int = 0
    """Alerts whose flows agree in this many steps are mended by one change."""
    cause_scope: str = ""
    """If they also lie in the same function, which this then names."""
    fix: str = ""
    """What to change, if that is more particular than its weakness says."""
    unless_registered: str = ""
    """The function that was taken for a route by its shape alone."""


@dataclass(frozen=True)
class Write:
    """Remote input goes into a store."""

    store: Store
    field: str
    facts: Facts
    flow: tuple[Step, ...]


class Trait(StrEnum):
    """What a route was seen to do. Those up to `SIGNED` are guards: they can refuse a request."""

    LOGIN = auto()
    PRIVILEGE = auto()
    OWNER_CHECK = auto()
    UNSEEN_GUARD = auto()
    """It is wrapped in code that was not given to us, and that no model describes."""
    VERIFIES = auto()
    """It tests a password or a token, as a route that needs no login does."""
    METHOD_CHECK = auto()
    SIGNED = auto()
    PUBLIC = auto()
    KNOWS_USER = auto()
    PASSWORD = auto()
    SHOWS_PERSONAL_DATA = auto()
    COOKIE_SESSION = auto()
    FORM_INPUT = auto()
    BODY_INPUT = auto()
    URL_INPUT = auto()
    CSRF_EXEMPT = auto()
    CSRF_BY_DEFAULT = auto()
    OWN_PERMISSIONS = auto()
    DEFAULT_PERMISSIONS = auto()
    """Its class could have named who may call it, and leaves that to the framework's settings."""
    ACTS = auto()
    """It runs a command, or removes a file."""
    OTHER_TYPE = auto()
    """Its answer is declared as something other than HTML."""
    CHECKS_TYPE = auto()
    CHECKS_SIZE = auto()
    CHECKS_MEMBERS = auto()
    """These three are about an upload or an archive."""


Traits = frozenset[Trait]
NO_TRAITS: Traits = frozenset()


class Action(StrEnum):
    READ = auto()
    CREATE = auto()
    UPDATE = auto()
    DELETE = auto()


@dataclass
class Touch:
    """What a route does to one kind of record. It is filled in as a query is put together."""

    store: Store
    place: Place
    action: Action = Action.READ
    key: tuple[Step, ...] = ()
    """How input comes to choose the record by its identifier, if it does."""
    key_column: str = ""
    key_sources: frozenset[Step] = frozenset()
    """Where each input starts that the key may be."""
    by_input: bool = False
    """Input chooses the record or fills it, in any way."""
    scoped: bool = False
    """The query names the user."""
    guards: Traits = NO_TRAITS
    """Those that had been passed when the record was changed."""
    is_tied: bool = False
    """More than its key chooses it, or it is compared with other data."""
    is_published: bool = False
    """It asks only for records that are marked as public, so it says nothing of the others."""
    joins: bool = False
    """The query is about several tables."""


@dataclass(frozen=True)
class Route:
    name: str
    """The qualified name of its function or class."""
    place: Place
    url: str | None
    """None until a registration gives it."""
    methods: frozenset[str]
    """Empty if it answers all."""
    router: str
    traits: Traits
    """With every guard that it has anywhere."""
    touches: tuple[Touch, ...] = ()
    grants: tuple[Alert, ...] = ()
    """Alerts that hold unless the route is for the privileged."""
    certain: bool = True
    """It is declared as a route, and does not merely look like one."""
    outer_guards: Traits = NO_TRAITS
    """Those that are passed before its own code starts."""
    restricted: frozenset[Store] = frozenset()
    """The tables of which its class shows each user only a part."""
    class_place: Place | None = None


@dataclass(frozen=True)
class Registration:
    name: str
    url: str
    methods: frozenset[str]
    traits: Traits


@dataclass(frozen=True)
class Gate:
    """A check before every route of a router or, if it names none, of the application."""

    router: str
    traits: Traits
    needs_mention: str = ""
    """It holds only if the project uses this name, as it must to install a middleware."""
    by_path: Traits = NO_TRAITS
    """What it asks for some paths only, which are taken to be the administrative ones."""
    prefix: str = ""
    """What it puts before the URLs of its router."""
    urls: str = ""
    """A regular expression for the start of the URLs that it guards, if not all."""


@dataclass(frozen=True)
class Table:
    store: Store
    columns: frozenset[str]
    owners: frozenset[str] = frozenset()
    """Those of them that are filled from the user, or compared with the user."""


@dataclass
class Summary:
    alerts: list[Alert] = field(default_factory=list)
    sinks: set[Sink] = field(default_factory=set)
    open_sinks: set[Sink] = field(default_factory=set)
    """Those that are open and have no alert."""
    writes: list[Write] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)
    registrations: list[Registration] = field(default_factory=list)
    gates: list[Gate] = field(default_factory=list)
    tables: set[Table] = field(default_factory=set)
    mentions: str = ""
    """The names that it uses, between spaces."""
    demonstrated: set[str] = field(default_factory=set)
    """Those of them that only its `main` or its tests use."""
    calls: str = ""
    """Those of them that it calls."""
    wanted: set[str] = field(default_factory=set)
    """Functions whose callers must be run: they return input, or pass an argument to a sink."""
    heeded: set[str] = field(default_factory=set)
    """The wanted functions that were known when it was analysed, and that it names."""
    unresolved: set[str] = field(default_factory=set)
    """Those of them that it names somewhere without being seen to call them."""
    guards_csrf: bool = False
    unchecked: list[str] = field(default_factory=list)
    """What a limit or a missing template left out."""
    problem: str = ""
    """Why it could not be analysed, or not all of it."""
    refused: bool = False
    """It is not valid in its language."""
    needs: dict[str, set[str]] = field(default_factory=dict)
    """The parts of each file that all this was derived from."""
