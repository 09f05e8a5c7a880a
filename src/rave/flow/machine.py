"""The interpreter's state, and the operations through which its parts call each other.

`interpret.interpreter` implements those of `Machine`, and a front end those of `Language`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from rave.flow import il
from rave.flow.models.library import Library
from rave.flow.program import INDEX, Module, Project, Question
from rave.flow.summary import Place, Summary
from rave.flow.values.heap import Heap
from rave.flow.values.values import (
    UNKNOWN,
    Atom,
    Call,
    Class,
    External,
    Function,
    Instance,
    Method,
    Scope,
    Value,
)
from rave.flow.visit import Frame, Visit


@dataclass(frozen=True)
class SpecialNames:
    """The methods that a language calls by itself. One that it lacks is empty."""

    allocator: str
    constructor: str
    after_construction: str
    call: str
    get_item: str
    set_item: str
    missing_attribute: str
    descriptor: str
    next_element: tuple[str, ...]
    iterator: tuple[str, ...]
    anonymous: str
    """What messages call a function that has no name."""
    common: frozenset[str]
    """The methods of its own types, which say nothing of the class of an unknown object."""
    rows_are_tuples: bool = True
    """Whether a number can pick a column of a database's row, and not only a row of its result."""


@dataclass(frozen=True)
class Loaded:
    scope: Scope
    visit: Visit
    imports: Summary
    """What its top level alone rests on."""


class Language(ABC):
    special: SpecialNames

    @abstractmethod
    def arithmetic(self, operator: str, left: Value, right: Value) -> Value: ...

    @abstractmethod
    def intrinsic(self, name: str, operands: list[Value]) -> Value: ...

    @abstractmethod
    def call_built_in(self, callee: External, receiver: Value, call: Call) -> Value | None:
        """None if it is not one of the language's own functions that models cannot describe."""

    @abstractmethod
    def call_method(self, method: Method, callee: Value, call: Call) -> Value: ...

    def call_as_plain_data(self, callee: External, receiver: Value, call: Call) -> Value | None:
        """None unless the method's name shows that its object is a string or a mapping."""
        return None

    @abstractmethod
    def special_attribute(
        self, holder: Atom, whole: Value, name: str, calling: bool
    ) -> Value | None:
        """`holder` is one of the things that `whole` may be."""

    @abstractmethod
    def render(self, callee: External, call: Call) -> None:
        """Follow the arguments into the template that the call names."""

    def cleaned_data(self, form: Class) -> Value:
        return UNKNOWN

    @abstractmethod
    def note_variable(self, name: str, value: Value) -> None:
        """A variable of a module or a class is assigned, which may make a setting."""


class Machine(Language):
    frame: Frame
    visit: Visit

    def __init__(self, project: Project, library: Library) -> None:
        self.project, self.library = project, library
        self.heap = Heap()
        self.line = 0
        self.roots: dict[str, External] = {}
        self.typical_objects: dict[Class, tuple[Instance, Summary]] = {}
        self.wanted: set[str] = set()
        """The names of the functions that every call is followed into."""
        self.wanted_words: set[str] = set()
        self.cues: dict[il.Procedure, bool] = {}
        self.nesting = 0
        """How many visits are under way."""
        self._place = Place("", 0)

    @property
    def module(self) -> Module:
        return self.frame.scope.module

    @property
    def place(self) -> Place:
        place, path = self._place, self.frame.scope.module.path
        if place.line != self.line or place.path is not path:
            place = self._place = Place(path, self.line)
        return place

    @property
    def place_in_route(self) -> Place:
        """The route's own statement that led here, which is where a check of access belongs."""
        return self.visit.place_in_view or self.place

    def ask(self, question: Question, subject: str) -> Sequence[str]:
        self.depend(INDEX, f"{question} {subject}")
        return self.project.answer(question, subject)

    def depend(self, path: str, part: str) -> None:
        self.visit.summary.needs.setdefault(path, set()).add(part)

    def depend_on(self, summary: Summary) -> None:
        needs = self.visit.summary.needs
        for path, parts in list(summary.needs.items()):
            needs.setdefault(path, set()).update(parts)

    @contextmanager
    def apart(self, visit: Visit, scope: Scope) -> Iterator[None]:
        """Run code whose effects last, whatever becomes of the path that first needed it."""
        heap = self.heap
        before = getattr(self, "visit", visit), getattr(self, "frame", Frame(scope)), self.line
        journal, checks, heap.journal, heap.checks = heap.journal, heap.checks, [], {}
        self.visit, self.frame = visit, Frame(scope)
        self.nesting += 1
        heap.time += 1
        try:
            yield
        finally:
            visit.send()
            self.nesting -= 1
            heap.time += 1
            heap.journal, heap.checks = journal, checks
            self.visit, self.frame, self.line = before

    @abstractmethod
    def evaluate(self, node: il.Expression) -> Value: ...

    @abstractmethod
    def run(self, body: il.Block) -> bool:
        """False if no path reaches its end."""

    @abstractmethod
    def assign(self, target: il.Expression, value: Value) -> None: ...

    @abstractmethod
    def call(self, callee: Value, call: Call) -> Value: ...

    @abstractmethod
    def attribute(self, value: Value, name: str, *, calling: bool = False) -> Value: ...

    @abstractmethod
    def item(self, value: Value, key: Value) -> Value: ...

    @abstractmethod
    def member(self, stem: str, name: str, depth: int = 0) -> Value:
        """What a module offers under this name. `depth` counts the re-exports that led here."""

    @abstractmethod
    def query(self, callee: External, receiver: Value, call: Call) -> Value | None:
        """The result, if this call builds or runs a query of an ORM."""

    @abstractmethod
    def from_caller(self, function: Function) -> Call:
        """The arguments of a function whose caller is not known."""

    @abstractmethod
    def load(self, module: Module) -> Loaded:
        """Run the module's top level, once."""

    def call_special(self, instance: Value, name: str, *arguments: Value) -> Value:
        method = self.attribute(instance, name, calling=True)
        return self.call(method, Call(self.place, list(arguments)))
