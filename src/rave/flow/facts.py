"""What can be known of a hole in a text. A set of facts only grows as checks are passed."""

from collections.abc import Iterable
from enum import StrEnum

import msgspec


class Mark(StrEnum):
    """The values are how a model file writes them."""

    FIXED = "all"
    """It is one of some values that the program chose."""
    NUMBER = "number"
    """Or another value whose form cannot carry an attack, such as a date."""
    HOST = "host"
    """It cannot choose the host of a URL."""
    RESOLVED = "resolved"
    """It is part of a path without `..`."""
    RELATIVE = "relative"
    ROOTED = "rooted"
    ONE_SLASH = "not //"
    """It does not start with two slashes."""
    JOINED = "joined"
    """It was put below a folder."""
    FOLDER = "folder"
    """A path was checked to lie in it."""
    NOT_OPTION = "not -"
    SHELL_WORD = "shell word"
    """It is quoted as one word of a shell's command."""
    SQL_LITERAL = "sql literal"
    CODE_LITERAL = "code literal"
    SCRIPT_LITERAL = "script literal"
    ESCAPED_QUOTES = "escaped quotes"
    """Its quotes and backslashes each have a backslash before them."""
    MEDIA_TYPE = "media type"
    """It is a type that a browser does not run, or a file name with the suffix of one."""
    DECLARED_TYPE = "declared type"
    """It is the type that an upload claims to have, and not its name."""
    PRESENT = "present"
    FORM = "form"
    """It is the body of a request, or a part of one."""
    ALTERED = "altered"
    """It went through code that was not followed."""
    INDIRECT = "indirect"
    """It is only an attribute of an object that such code made from input."""
    ASSUMED = "assumed"
    """It is input only if a guess about who calls a function is right."""
    FROM_WIDGET = "from widget"
    """It was typed into an interface that is mostly run on its user's own machine."""
    IN_BROWSER = "in browser"
    """It is read in the user's own browser, so what it leads to is not done by a server."""
    TESTED_AS_TEXT = "tested as text"
    """It passed a test that says nothing if it is a list."""
    EXPORTED = "exported"
    """It is the parameter of a function whose callers cannot all be seen."""
    PART = "part"
    """It is not a whole record."""
    DERIVED = "derived"
    """It is predictable, but has many uses besides being a secret."""
    NOT_SUBMITTED = "not submitted"
    """It is known as a secret only by its name, and not as something that a user sent."""

    # A sink adds the others, from the text before the hole.
    PREFIXED = "prefixed"
    LEADING = "leading"
    """Nothing comes before it, not even a folder."""
    BARE = "bare"
    AFTER_NAME = "after name"
    """In a URL, it follows a part of the host's name, which a slash would end."""
    IN_SINGLE_QUOTES = "in '"
    IN_DOUBLE_QUOTES = 'in "'
    IN_BACKTICKS = "in `"
    IN_TEXT = "in text"
    IN_SCRIPT_STRING = "in script string"
    IN_SCRIPT = "in script"
    AS_CODE = "as code"
    AS_LINK = "as link"
    IN_STATEMENT = "in statement"
    AS_VALUE = "as value"
    BODY = "body"
    """It is sent as the text of an answer, and cannot be an answer itself."""
    DECLARED_SAFE = "declared safe"
    """The program tells its framework not to escape it."""


class Lacks(msgspec.Struct, frozen=True, tag=True):
    """This character, or longer string, is not in it."""

    text: str


class Harmless(msgspec.Struct, frozen=True, tag=True):
    """It is safe for this kind of sink, wherever in the text it stands."""

    kind: str


Fact = Mark | Lacks | Harmless
Facts = frozenset[Fact]


def just(*facts: Fact) -> Facts:
    return frozenset(facts)


NO_FACTS = just()
FIXED = just(Mark.FIXED)
NUMBER = just(Mark.NUMBER)
INERT = FIXED | NUMBER
"""Either makes it harmless as text."""
BOUNDED = just(Harmless("size"))
CONFINED = just(Harmless("path"))
ONE_LINE = just(Lacks("\n"))
ALTERED = just(Mark.ALTERED)
INDIRECT = just(Mark.ALTERED, Mark.INDIRECT)
_MARKS: dict[str, Fact] = {mark.value: mark for mark in Mark}
_TELLING = frozenset([*"\n <>'\"`$;&|()*/.:\\{[+-_", "..", "../", "//", "://", "**", "__proto__"])


def without(absent: Iterable[str]) -> Facts:
    """What follows if none of these characters, or longer strings, occurs."""
    telling = _TELLING.intersection(absent)
    implied = [".."] if "." in telling or "../" in telling else []
    return frozenset(map(Lacks, [*telling, *implied]))


def parse(words: Iterable[str]) -> Facts:
    """As a model file writes them: a mark, `no X`, or a kind of sink."""
    return frozenset(
        _MARKS.get(word) or (Lacks(word[3:]) if word.startswith("no ") else Harmless(word))
        for word in words
    )


def either(a: Facts, b: Facts) -> Facts:
    """What is known where two paths meet."""
    if Mark.FIXED in a:
        return b
    return a if Mark.FIXED in b else a & b
