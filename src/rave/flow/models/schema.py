"""The format of a model file. docs/extending.md describes it for users."""

from enum import StrEnum, auto

import msgspec

from rave.flow.summary import Medium, Trait


class Label(StrEnum):
    """Where a value comes from, or what it is."""

    REMOTE = auto()
    LOCAL = auto()
    """From whoever starts the program."""
    STORED = auto()
    """Read from a store. It counts if some other code puts remote input there."""
    PARAMETER = auto()
    """From a caller. It counts unless all the callers were followed."""
    FILE = auto()
    """The content of a file, or another server's answer."""
    UPLOAD = auto()
    """The name of an uploaded file."""
    MEMBER = auto()
    """The name of a file in an archive."""
    UNTRACED = auto()
    """From a library, a setting, or code that was not followed."""
    DECISION = auto()
    """The outcome of a test that could refuse a request."""
    SIGNATURE = auto()
    """A keyed digest."""
    METHOD = auto()
    """The HTTP method."""
    DECLARED_SIZE = auto()
    """What an archive says that one of its files unpacks to."""
    IDENTITY = auto()
    """Who the user is, by a session or a credential."""
    PASSWORD = auto()
    TOKEN = auto()
    SECRET = auto()
    ERROR = auto()
    TRACE = auto()
    RANDOM = auto()
    PROTOTYPE = auto()
    """It was looked up under a key that input chose, so it may be what all objects inherit from."""


class Passes(StrEnum):
    """What a call does with the data that it is given."""

    NOTHING = auto()
    SAME = auto()
    """Its result stands for the argument, so a check of the one is a check of the other."""
    CONTENT = auto()
    """Its result holds the arguments in another form, secrets included."""
    DECODED = auto()
    """The same, and earlier checks and escaping no longer hold."""
    REWRITTEN = auto()
    """The same, and a later check of the result says nothing of the arguments."""
    JOINED = auto()
    """A path, in which each argument after the first lies below those before it."""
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


class Syntax(StrEnum):
    """The language of the text that a sink takes."""

    PLAIN = auto()
    SQL = auto()
    SHELL = auto()
    CODE = auto()
    HTML = auto()
    URL = auto()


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
    """It calls a function with input for every parameter, as for a tool or a GraphQL field."""
    INTERFACE = auto()
    """The same for a function that it is passed, with the values of the widgets that follow."""
    COMMAND = auto()
    """It calls a function with the arguments of the command line."""
    INTERNAL = auto()
    """It calls a function only with what the program itself passes."""
    APPLIES = auto()
    """It applies the decorators or the permissions that it is given."""
    SENDS_JSON = auto()
    HAS_PERMISSIONS = auto()
    VALIDATES_FIELD = auto()
    VIEW_CLASS = auto()
    GENERIC_VIEW = auto()
    EXTRA_ACTION = auto()
    """It makes a method of a view class a route, for GET unless it names other methods."""
    ROUTE_PATH = auto()
    DEPENDENCY = auto()
    NUMBER_TYPE = auto()
    ANY_TYPE = auto()
    LOGIN = auto()
    PRIVILEGE = auto()
    PUBLIC = auto()
    SIGNED = auto()
    VERIFIES = auto()
    ACTS = auto()
    OTHER_TYPE = auto()
    HTML_TYPE = auto()
    SENDS = auto()
    """It sends the answer, whose type can then no longer change."""
    CSRF_EXEMPT = auto()
    FORM_INPUT = auto()
    COOKIE_SESSION = auto()
    SESSION = auto()
    SETTINGS = auto()
    RENDER = auto()
    RENDER_TEXT = auto()
    RENDER_LOADED = auto()
    RENDER_RESULT = auto()
    UNESCAPED = auto()
    TEXT = auto()
    """It is a text, so that a route which returns it sends a page."""
    TO_PLAIN_TEXT = auto()
    """It turns markup into text, so that the markup is never shown."""
    FOREIGN_KEY = auto()
    OPEN = auto()
    SAVE = auto()
    WRITES_TO = auto()
    """It writes its first argument to the stream that it is given."""
    PROXY = auto()
    """It stands for whatever the function that it was made from returns."""
    MATCH = auto()
    SEARCH = auto()
    FULL_MATCH = auto()
    SUBSTITUTE = auto()
    DUMP = auto()
    CLEANED = auto()
    MODEL = auto()
    MODEL_FORM = auto()
    MANAGER = auto()
    OWN_QUERIES = auto()
    """The methods of a class that derives from it can be called on a query."""
    USER = auto()
    COLLECTION = auto()
    QUERY = auto()
    REFINES = auto()
    """It narrows or runs a query, and asks nothing of a record."""
    BY_KEY = auto()
    JOIN = auto()
    PROJECTION = auto()
    SERVICE = auto()
    """It finds or changes a customer's data at another service."""
    ADD = auto()
    """It stores the record that it is given."""
    CREATE = auto()
    HASHES = auto()
    """It stores a password that it is given only as a hash."""
    UPDATE = auto()
    DELETE = auto()
    REFUSES = auto()
    """It answers that the request may not go on."""
    TABLE = auto()
    """It gives the table that its argument names. The next argument may declare its columns."""
    STATEMENT = auto()
    """It prepares SQL, which is given its parameters when it is run."""
    STRUCTURED = auto()
    """The sender decides whether it is a text, a list or an object."""
    SCHEMA = auto()
    """It checks its argument against the schema that it is a method of."""
    PROCEDURE = auto()
    """It makes a route of a function, with the middleware and the schema named before it."""
    CONNECTION = auto()
    """It calls a function with each client's socket."""
    MESSAGE = auto()
    """It calls a function with what a client sends."""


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
    """Facts about what it gives."""
    is_cue: bool = True
    """Whether a function that has the last word of its name is worth running for that alone."""


class Sink(Matcher, frozen=True, kw_only=True):
    kind: str | tuple[str, ...]
    argument: str = "*"
    marks: tuple[str, ...] = ()
    """Facts that hold of whatever gets here."""
    unless_seen: Trait | None = None
    """It is cleared if the entry point has made this check."""
    fix: str = ""
    """What to change, if that is more particular than its weakness says."""


class Misuse(Matcher, frozen=True, kw_only=True):
    """A call or a setting that is a flaw whatever the input."""

    weakness: str
    if_it_matters: bool = False
    """Only in a route, in code about security, or in a function whose callers are not known."""
    doubt: bool = False
    """Whether it does harm depends on data that is not traced, so it fails no check by default."""


class Sanitiser(Matcher, frozen=True, kw_only=True):
    kinds: tuple[str, ...] | None = None
    """The kinds of sink that the result is safe for in any context. All, if nothing is given."""
    removes: str = ""
    """The characters that the result cannot hold."""
    marks: tuple[str, ...] = ()
    """Other facts about the result, such as `shell word`."""


class Validator(Matcher, frozen=True, kw_only=True):
    kinds: tuple[str, ...] = ("all",)
    argument: str = "0"
    raises: bool = False
    """It rejects by an exception, rather than by its result."""
    given: str = ""
    """A fact that the value must have for the check to count."""
    flaw: str = ""
    """The kind of sink that the check itself is, because some input gets past it."""


class Propagator(Matcher, frozen=True, kw_only=True):
    passes: Passes
    marks: str = ""
    """A fact about the result or, for `into_receiver`, a word that conditions see on the object."""


class Meaning(Matcher, frozen=True, kw_only=True):
    role: Role
    argument: str = "0"


class Alias(Matcher, frozen=True, kw_only=True):
    name: str


class Remedy(Entry, frozen=True, kw_only=True):
    given: tuple[str, ...]
    fix: str


class Weakness(Entry, frozen=True, kw_only=True):
    id: str
    cwe: int | str
    message: str
    fix: str = ""
    kind: str = ""
    """The kind of sink, for a weakness that is a flow."""
    labels: tuple[Label, ...] = (Label.REMOTE, Label.STORED)
    doubts: tuple[Label, ...] = ()
    """The labels for which a sink that stays open is reported."""
    doubts_with: tuple[tuple[str, ...], ...] = ((),)
    """And then only with one of these sets of facts."""
    unsure_with: tuple[tuple[str, ...], ...] = ()
    """With one of these sets of facts, input is only suspected of getting there."""
    sure_within: int = 0
    """So it is after more steps than this."""
    in_ledger: bool = False
    """Its sinks are counted as reached, cleared or open."""
    syntax: Syntax = Syntax.PLAIN
    fixes: tuple[Remedy, ...] = ()
    """The first whose facts hold takes the place of `fix`."""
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
    only_in: tuple[Medium, ...] = ()
    """Stored input counts only if it is kept in one of these."""
    once_for_input: bool = False
    """One check where the input is read would mend all its uses."""
    once_in_function: bool = False
    """So would one check at the start of the function that uses it."""
    once_for_sink: bool = False
    """One change of the sink would mend all that a function builds into its text."""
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


class Signature(Entry, frozen=True, kw_only=True):
    """A function that a server calls, known by its parameters."""

    parameters: tuple[str, ...]
    """A regular expression for the name of each."""
    values: tuple[str, ...]
    """The name of what each is given."""
    imports: tuple[str, ...] = ()
    returns_html: str = ""
    """A regular expression. If the function's text has a match, it returns a page."""


class Program(Entry, frozen=True, kw_only=True):
    """A command that a list of arguments does not make safe."""

    name: str
    """A regular expression, as the other fields are."""
    script_after: str = ""
    """The options whose value it runs as code."""
    is_remote_shell: bool = False
    """It joins the words after its first operand, and gives them to a shell."""
    takes_value: str = ""
    """If it has options that run code or write files: those whose value cannot be an option."""


class Example(Entry, frozen=True, kw_only=True):
    code: str
    cwe: int | None = None
    """What must be reported. Without it, nothing may be."""


class ModelFile(Entry, frozen=True, kw_only=True):
    packages: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    """Words by which a function that may read a source is known, so that calls follow it."""
    frameworks: tuple[Framework, ...] = ()
    signatures: tuple[Signature, ...] = ()
    programs: tuple[Program, ...] = ()
    weaknesses: tuple[Weakness, ...] = ()
    aliases: tuple[Alias, ...] = ()
    sources: tuple[Source, ...] = ()
    sinks: tuple[Sink, ...] = ()
    misuses: tuple[Misuse, ...] = ()
    sanitisers: tuple[Sanitiser, ...] = ()
    validators: tuple[Validator, ...] = ()
    propagators: tuple[Propagator, ...] = ()
    roles: tuple[Meaning, ...] = ()
    advice: dict[str, str] = {}
    """By the id of a weakness, what to change in this language."""
    examples: tuple[Example, ...] = ()

    def matchers(self) -> tuple[Matcher, ...]:
        flows = (*self.sources, *self.sinks, *self.sanitisers, *self.validators, *self.propagators)
        return (*self.aliases, *flows, *self.misuses, *self.roles)


def listed(names: str | tuple[str, ...]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else names
