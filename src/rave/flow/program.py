"""What the engine asks of a front end about the files of an application."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum, auto
from functools import cached_property
from typing import Protocol

from rave.flow import il

OUTLINE, WHOLE = "", "*"
"""Parts of a file, besides its functions: what lies outside them, and all of it."""
INDEX = ""
"""Stands in for a path, in what rests on the answer to a `Question`."""
WORD = re.compile(r"\w+")


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


def index_classes(
    modules: Iterable[tuple[str, Iterable[tuple[str, str]]]],
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The top-level classes by their own names, and by those of their methods.

    Each module's stem comes with what it defines, in order: a class, a method of the last class, or
    neither where that class has ended.
    """
    by_name: dict[str, list[str]] = defaultdict(list)
    by_method: dict[str, list[str]] = defaultdict(list)
    for stem, defined in modules:
        owner = ""
        for name, method in defined:
            if not method:
                owner = name and f"{stem}:{name}"
                by_name[name].append(owner)
            elif owner and owner not in by_method[method][-1:]:
                by_method[method].append(owner)
    return by_name, by_method


class InvalidCodeError(Exception):
    """The message says why a file is not valid in its language."""


class Span(Protocol):
    line: int
    last_line: int


class Module(ABC):
    def __init__(self, path: str, name: str, text: str) -> None:
        self.path, self.name, self.text = path, name, text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def text_of(self, span: Span) -> str:
        return "\n".join(self.lines[span.line - 1 : span.last_line])

    @abstractmethod
    def lowered(self) -> il.Block:
        """Raises `InvalidCodeError`, as `parts` does."""

    @abstractmethod
    def parts(self) -> dict[str, str]:
        """A digest for each outermost function by its name, for the outline and for the whole."""

    @abstractmethod
    def statement_at(self, line: int) -> tuple[int, int]:
        """The lines of the statement, so that all who report on it agree on the place."""

    @property
    @abstractmethod
    def imports(self) -> frozenset[str]:
        """The top-level packages that it names."""

    @property
    @abstractmethod
    def mentions(self) -> frozenset[str]:
        """The words in it, other than in comments and where they are defined."""

    @property
    @abstractmethod
    def uses(self) -> frozenset[str]:
        """The same, without its imports, and without the demonstrations that it may end in."""

    @property
    @abstractmethod
    def calls(self) -> frozenset[str]:
        """The names of what it calls."""

    @property
    @abstractmethod
    def aliases(self) -> Mapping[str, str]:
        """By each name that it gives to something that has another, that other name."""

    @property
    @abstractmethod
    def imported(self) -> frozenset[str]:
        """The plain names that stand for something from elsewhere."""

    @abstractmethod
    def without_prose(self, text: str) -> str:
        """A part of its text, without the comments and documentation that fill whole lines."""

    @property
    @abstractmethod
    def reassigned(self) -> frozenset[str]:
        """The globals that a function may change."""

    @property
    @abstractmethod
    def changed_attributes(self) -> frozenset[str]:
        """The attributes that it assigns in more than one place."""


class Question(StrEnum):
    """What is asked of the project as a whole, about one subject."""

    CLASSES_WITH_METHOD = auto()
    """The qualified names of the classes that define a method of this name."""
    CLASS_OF_ATTRIBUTE = auto()
    """That of the class whose objects are kept under this name, if there is no doubt."""
    EXPORTERS = auto()
    """Of a path, a colon and a function's name: the package that offers it to its users."""
    TEMPLATES = auto()
    """The paths of the templates whose names end like this."""
    MENTIONS = auto()
    """The path of one module whose text has a match of this regular expression, if any has."""
    IMPORTS = auto()
    """What the imports of the module at this path mean, where settings decide that."""


class Project(ABC):
    """A stem is the path of a module or a package, without a suffix."""

    modules: Mapping[str, Module]
    root: str
    """The folder that holds them all."""

    @abstractmethod
    def unsettled_since(self, earlier: Collection[str]) -> set[str]:
        """Since it had the modules at these paths, files may have come or gone.

        These are the paths of those, and of the modules whose imports may now mean something else.
        """

    @abstractmethod
    def locate(self, name: str, importer: Module) -> str | None:
        """The stem of what an import means, if that is part of the project."""

    @abstractmethod
    def outside_name(self, name: str) -> str:
        """How models know an import that is not. It starts with `?` if it is no library."""

    @abstractmethod
    def is_standard(self, name: str) -> bool:
        """Whether this top-level name comes with the language."""

    @abstractmethod
    def module_at(self, stem: str) -> Module | None: ...

    @abstractmethod
    def submodule(self, stem: str, name: str) -> str | None: ...

    @abstractmethod
    def answer(self, question: Question, subject: str) -> Sequence[str]:
        """A class is given as its module's stem, a colon and its name."""

    @abstractmethod
    def template(self, path: str) -> str:
        """Its text, which is empty if it cannot be read."""
