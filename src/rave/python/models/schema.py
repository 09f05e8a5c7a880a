"""The format of a model file. docs/extending.md describes it for users."""

from enum import StrEnum, auto

import msgspec


class Label(StrEnum):
    """Where a value comes from, or what it is."""

    REMOTE = auto()
    LOCAL = auto()
    """From whoever starts the program."""
    STORED = auto()
    """Read from a store. It counts if some other code puts remote input there."""
    PARAMETER = auto()
    """From a caller. It counts if the project has none."""
    FILE = auto()
    """The content of a file, or another server's answer."""
    UPLOAD = auto()
    """The name of an uploaded file."""
    IDENTITY = auto()
    """Who the user is, by a session or a credential."""
    PASSWORD = auto()
    TOKEN = auto()
    SECRET = auto()
    ERROR = auto()
    RANDOM = auto()


class Passes(StrEnum):
    """What a call does with the data that it is given."""

    NOTHING = auto()
    SAME = auto()
    """Its result stands for the argument, so a check of the one is a check of the other."""
    CONTENT = auto()
    """Its result holds the arguments in another form, secrets included."""
    DECODED = auto()
    """The same, and earlier checks and escaping no longer hold."""
    HOST = auto()
    """The host of a URL."""
    RECEIVER = auto()
    """Only what the object held, and none of the arguments."""
    INTO_RECEIVER = auto()
    CALLBACK = auto()
    """It calls the function among its arguments with those that follow."""
    ENTRY_IN = auto()
    """It keeps its last argument under the ones before."""
    ENTRY_OUT = auto()


class Role(StrEnum):
    """What a name means to the analysis, beyond flows."""

    EXIT = auto()
    ROUTE = auto()
    REGISTER = auto()
    APPLICATION = auto()
    MOUNT = auto()
    HOOK = auto()
    ERROR_HANDLER = auto()
    RESOLVER = auto()
    VIEW_CLASS = auto()
    GENERIC_VIEW = auto()
    ROUTE_PATH = auto()
    DEPENDENCY = auto()
    NUMBER_TYPE = auto()
    LOGIN = auto()
    PRIVILEGE = auto()
    PUBLIC = auto()
    SIGNED = auto()
    SIGNATURE = auto()
    CSRF_EXEMPT = auto()
    FORM_INPUT = auto()
    COOKIE_SESSION = auto()
    SESSION = auto()
    SETTINGS = auto()
    RENDER = auto()
    RENDER_TEXT = auto()
    RENDER_LOADED = auto()
    UNESCAPED = auto()
    OPEN = auto()
    MATCH = auto()
    SEARCH = auto()
    FULL_MATCH = auto()
    SUBSTITUTE = auto()
    DUMP = auto()
    CLEANED = auto()
    MODEL = auto()
    MODEL_FORM = auto()
    MANAGER = auto()
    USER = auto()
    COLLECTION = auto()
    QUERY = auto()
    PROJECTION = auto()
    CREATE = auto()
    UPDATE = auto()
    DELETE = auto()


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Matcher(Entry, frozen=True, kw_only=True):
    match: str | tuple[str, ...] = ()
    """Dotted names, with `*` for any text and `{a,b}` for a choice."""
    imports: tuple[str, ...] = ()
    """It applies only in a module that imports one of these."""
    mentions: str = ""
    """And only in one whose text has a match of this regular expression."""
    when: dict[str, str] = {}
    """A regular expression for each of some arguments. All must match."""
    unless: dict[str, str] = {}
    """The same. None may match."""


class Source(Matcher, frozen=True, kw_only=True):
    label: Label = Label.REMOTE
    parameter: str = ""
    """Instead of `match`: a parameter of this name, as a caller outside the project sets it."""
    variable: str = ""
    """Or a global variable of this name."""
    key: str = ""
    """A regular expression for the key, in a match that ends in `[]`."""
    safe: tuple[str, ...] = ()


class Sink(Matcher, frozen=True, kw_only=True):
    kind: str | tuple[str, ...]
    argument: str = "*"


class Misuse(Matcher, frozen=True, kw_only=True):
    """A call or a setting that is a flaw whatever the input."""

    weakness: str
    if_it_matters: bool = False
    """Only in a route, in code about security, or in a function whose callers are not known."""
    doubt: bool = False
    """It is no finding, but lets Bandit's guess count."""


class Sanitiser(Matcher, frozen=True, kw_only=True):
    kinds: tuple[str, ...] = ("all",)


class Validator(Matcher, frozen=True, kw_only=True):
    kinds: tuple[str, ...] = ("all",)
    argument: str = "0"
    raises: bool = False
    """It rejects by an exception, rather than by its result."""
    given: str = ""
    """A fact that the value must have for the check to count."""


class Propagator(Matcher, frozen=True, kw_only=True):
    passes: Passes
    marks: str = ""
    """A fact about the result or, for `into_receiver`, a word that conditions see on the object."""


class Meaning(Matcher, frozen=True, kw_only=True):
    role: Role
    argument: str = "0"


class Alias(Matcher, frozen=True, kw_only=True):
    name: str


class Weakness(Entry, frozen=True, kw_only=True):
    id: str
    cwe: int | str
    message: str
    fix: str = ""
    kind: str = ""
    """The kind of sink, for a weakness that is a flow."""
    labels: tuple[Label, ...] = (Label.REMOTE, Label.STORED)
    doubts: tuple[Label, ...] = ()
    """Labels for which we cannot tell, so that Bandit's guess counts."""
    safe_with: tuple[tuple[str, ...], ...] = ()
    """Sets of facts, of which each makes a value safe."""
    numbers: bool = False
    """Conversion to a number does not help."""
    built_like: str = ""
    """A regular expression for the text that the input is built into, where it is to be mended."""
    at_source: bool = False
    yields_to: str = ""
    """A graver weakness, which is reported instead if the same input leads to it too."""
    nearby: bool = False
    """It counts only for text that is read in the same function."""
    same_field: bool = False
    """Stored input counts only if it is known to be in the very field that is read."""
    once_for_input: bool = False
    """One check where the input is read would mend all its uses."""
    remote: bool = False
    """A stranger can make use of it, although no remote input flows into it."""
    advice: bool = False
    """It is a missing precaution, which fails no check by default."""


class Framework(Entry, frozen=True, kw_only=True):
    imports: tuple[str, ...]
    returns_html: bool = False
    injects: bool = False
    """Every parameter of a route is input or a dependency, not only those in its path."""
    checks_csrf: bool = False
    template_globals: tuple[str, ...] = ()
    escapes_only: tuple[str, ...] = ()
    """The suffixes of the templates that it escapes, if it does not escape all."""


class Example(Entry, frozen=True, kw_only=True):
    code: str
    cwe: int | None = None
    """What must be reported. Without it, nothing may be."""


class ModelFile(Entry, frozen=True, kw_only=True):
    packages: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    """Words by which a function that may read a source is known, so that calls follow it."""
    frameworks: tuple[Framework, ...] = ()
    weaknesses: tuple[Weakness, ...] = ()
    aliases: tuple[Alias, ...] = ()
    sources: tuple[Source, ...] = ()
    sinks: tuple[Sink, ...] = ()
    misuses: tuple[Misuse, ...] = ()
    sanitisers: tuple[Sanitiser, ...] = ()
    validators: tuple[Validator, ...] = ()
    propagators: tuple[Propagator, ...] = ()
    roles: tuple[Meaning, ...] = ()
    examples: tuple[Example, ...] = ()

    def matchers(self) -> tuple[Matcher, ...]:
        flows = (*self.sources, *self.sinks, *self.sanitisers, *self.validators, *self.propagators)
        return (*self.aliases, *flows, *self.misuses, *self.roles)


def listed(names: str | tuple[str, ...]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else names
