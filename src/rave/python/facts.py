"""What the analysis of one module leaves behind, to be cached and joined with the others'."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from rave.core.finding import Step


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    line: int


class Medium(StrEnum):
    DATABASE = auto()
    MEMORY = auto()
    SESSION = auto()
    FILE = auto()
    URL = auto()
    """The parameters of a view, if a table of URLs leads to it."""
    CALLER = auto()
    """The parameters of a function, if nothing in the project calls it."""


@dataclass(frozen=True, slots=True)
class Store:
    """Where data waits between the code that writes it and the code that reads it."""

    medium: Medium
    name: str


@dataclass(frozen=True)
class Alert:
    weakness: str
    place: Place
    last_line: int = 0
    flow: tuple[Step, ...] = ()
    doubt: bool = False
    """It is no finding, but lets Bandit's guess count."""
    store: Store | None = None
    """It holds only if there is input in this store."""
    fields: tuple[str, ...] = ()
    """And there, in one of these. None means any."""
    facts: frozenset[str] = frozenset()
    literal: str = ""
    """The digest of the constant that it is about."""
    remote: bool = False
    """Its input comes from a request or a socket."""


@dataclass(frozen=True)
class Write:
    """Remote input goes into a store."""

    store: Store
    field: str
    facts: frozenset[str]
    flow: tuple[Step, ...]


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
    """How input comes to choose the record, if it does."""
    scoped: bool = False
    """The query names the user."""


class Trait(StrEnum):
    """What a route was seen to do."""

    LOGIN = auto()
    PRIVILEGE = auto()
    OWNER_CHECK = auto()
    PUBLIC = auto()
    UNSEEN_GUARD = auto()
    """It has a decorator from a file of the project that was not given to us."""
    CREDENTIALS = auto()
    """It takes a password, a token or a signature, as a route that is open by design does."""
    PASSWORD = auto()
    SHOWS_PERSONAL_DATA = auto()
    SIGNED = auto()
    """It checks a signature of the request."""
    COOKIE_SESSION = auto()
    FORM_INPUT = auto()
    CSRF_EXEMPT = auto()
    CSRF_BY_DEFAULT = auto()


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
    traits: frozenset[Trait]
    touches: tuple[Touch, ...]
    grants: tuple[Alert, ...]
    """Alerts that hold unless the route is for the privileged."""
    certain: bool
    """It is declared as a route, and does not merely look like one."""


@dataclass(frozen=True)
class Registration:
    name: str
    url: str
    methods: frozenset[str]
    traits: frozenset[Trait]


@dataclass(frozen=True)
class Gate:
    """A check before every route of a router or, if it names none, of the application."""

    router: str
    traits: frozenset[Trait]


@dataclass(frozen=True)
class Table:
    store: Store
    columns: frozenset[str]


@dataclass
class Facts:
    alerts: list[Alert] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)
    registrations: list[Registration] = field(default_factory=list)
    gates: list[Gate] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    mentions: str = ""
    """The names that it uses, between spaces."""
    demonstrated: set[str] = field(default_factory=set)
    """Those of them that only its `main` or its tests use."""
    providers: set[str] = field(default_factory=set)
    """Its functions that return input without being given any."""
    heeded: set[str] = field(default_factory=set)
    """The providers of the project that were known when it was analysed, and that it names."""
    guards_csrf: bool = False
    unchecked: list[str] = field(default_factory=list)
    """What a limit or a missing template left out."""
    problem: str = ""
    """Why it could not be analysed, or not all of it."""
    refused: bool = False
    """It is not Python."""
    needs: dict[str, set[str]] = field(default_factory=dict)
    """The parts of each file that all this was derived from."""
