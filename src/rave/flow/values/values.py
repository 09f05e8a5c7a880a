"""What the interpreter computes with: a value is what it may be, and the data that it holds.

A value without taints is made of the program's own constants and of numbers.
"""

from __future__ import annotations

import functools
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from rave.flow import il
from rave.flow.models.library import Knowledge
from rave.flow.models.schema import Role
from rave.flow.program import Module
from rave.flow.summary import Place, Store, Touch
from rave.flow.values.contexts import HOLE
from rave.flow.values.taint import Checks, Taint, Taints, distinct

MAX_ATOMS = 8
MAX_OWN_ATOMS = 48
"""The project's own objects and functions are kept up to this many, for calls through a table."""
_MAX_SEARCHED = 300


@dataclass(frozen=True, slots=True)
class Test:
    """What is known of which input if a value is true, and if it is false."""

    holds: Checks
    fails: Checks


@dataclass(eq=False, slots=True)
class Value:
    """Never changed once it is made; not frozen only because that is slower to construct."""

    atoms: tuple[Atom, ...]
    taints: Taints = ()
    test: Test | None = None

    def holding(self, taints: Iterable[Taint]) -> Value:
        added = tuple(taints)
        return Value(self.atoms, distinct(self.taints + added), self.test) if added else self

    @property
    def only(self) -> Atom | None:
        return self.atoms[0] if len(self.atoms) == 1 else None

    @property
    def constant(self) -> Const | None:
        if len(self.atoms) == 1 and type(atom := self.atoms[0]) is Const:
            return atom
        return None

    @property
    def string(self) -> str | None:
        constant = self.constant
        return constant.value if constant and isinstance(constant.value, str) else None


@dataclass(frozen=True, slots=True)
class Const:
    value: Any


@dataclass(frozen=True, slots=True)
class Text:
    """A string of constant pieces and holes."""

    template: str


@dataclass(frozen=True, slots=True)
class Import:
    """A module of the project, or a name in one, that is not looked into before it is used."""

    stem: str
    member: str = ""


@dataclass(eq=False, slots=True)
class Bound:
    function: Function
    receiver: Value


@dataclass(eq=False, slots=True)
class Method:
    """A method of a string or a container, or one that a class has from outside the project."""

    receiver: Const | Text | Items | Entries | Super
    name: str


@dataclass(eq=False, slots=True)
class Partial:
    callee: Value
    call: Call


@dataclass(eq=False, slots=True)
class Super:
    after: Class
    receiver: Value


class Slot(Enum):
    """Fields that are not named in the program."""

    REST = auto()
    """Whatever is at a position or under a key that is not known."""
    UNLISTED = auto()
    """What is under any key that has no field of its own."""
    KEYS = auto()
    LENGTH = auto()
    MARKS = auto()
    PROTOTYPE = auto()
    """The object that has the keys which this one lacks."""

    __hash__ = object.__hash__  # Enum's own is written in Python, and slow


@dataclass(eq=False, slots=True)
class Object:
    born: int
    fields: dict[Hashable, Value] = field(default_factory=dict)
    shared: Store | None = None
    """Set if it outlives a request, so that other code may have changed it."""


@dataclass(eq=False, slots=True, kw_only=True)
class Scope(Object):
    module: Module
    outer: Scope | None = None
    declared: dict[str, Scope] | None = None
    """Where the variables live that it shares with other scopes."""
    starred: tuple[Value, ...] = ()
    """The modules of which it has imported everything."""
    captured: bool = False
    finished: bool = False


@dataclass(eq=False, slots=True)
class Items(Object):
    kind: il.Collection = il.Collection.LIST


@dataclass(eq=False, slots=True)
class Entries(Object):
    """A dictionary."""


@dataclass(eq=False, slots=True, kw_only=True)
class Function(Object):
    code: il.Procedure
    name: str
    qualified: str
    scope: Scope
    part: str
    """The outermost function that holds it."""
    defaults: dict[str, Value]
    owner: Class | None = None
    setter: Function | None = None
    wraps: Function | None = None
    applied: tuple[External, ...] = ()
    """The decorators from libraries that it was given to."""

    @property
    def place(self) -> Place:
        return Place(self.scope.module.path, self.code.line)

    @property
    def innermost(self) -> Function:
        """What its decorators have wrapped."""
        return self.wraps.innermost if self.wraps else self

    @property
    def text(self) -> str:
        return self.scope.module.text_of(self.code)

    @property
    def parameters(self) -> list[il.Parameter]:
        """Those that take one argument each, without the receiver."""
        single = (il.Passing.POSITION_OR_NAME, il.Passing.NAME)
        is_bound = self.owner is not None and self.code.receiver is not il.Receiver.NONE
        return [each for each in self.code.parameters[is_bound:] if each.passing in single]

    def takes(self, passing: il.Passing) -> bool:
        return any(each.passing is passing for each in self.code.parameters)


@dataclass(eq=False, slots=True, kw_only=True)
class Class(Object):
    code: il.DefineClass
    qualified: str
    scope: Scope
    lineage: list[Class] = field(default_factory=list)
    """Itself and its ancestors in the project, in the order of look-up."""
    foreign: list[External] = field(default_factory=list)
    """Its ancestors from libraries."""
    decorators: list[Value] = field(default_factory=list)
    table: Store | None = None

    def defines(self, name: str) -> bool:
        return any(name in each.fields for each in self.lineage)

    def declared(self, name: str) -> Value:
        return declared_in(self.lineage, name)

    def method(self, name: str) -> Function | None:
        return next((a for a in self.declared(name).atoms if isinstance(a, Function)), None)

    def typed_fields(self) -> dict[str, tuple[il.Types, Class]]:
        """In order, each with its type and the class that declares it."""
        lineage = reversed(self.lineage)
        return {name: (types, each) for each in lineage for name, types in each.code.fields}

    def columns(self, *, with_keys: bool = False) -> list[str]:
        """`with_keys` names a relation by the column that holds its key."""
        assigned = [
            f"{name}_id" if Role.FOREIGN_KEY in atom.known.roles and with_keys else str(name)
            for each in self.lineage
            for name, value in each.fields.items()
            for atom in value.atoms
            if isinstance(atom, External)
        ]
        return [*assigned, *self.typed_fields()]


@dataclass(eq=False, slots=True, kw_only=True)
class Instance(Object):
    of: Class


@dataclass(eq=False, slots=True, kw_only=True)
class External(Object):
    """Something from outside the project, known by the way to it: `store.connect().cursor`."""

    name: str
    known: Knowledge
    parent: External | None = None
    call: Call | None = None
    """The arguments of the call that gave it."""
    model: Class | None = None
    table: Store | None = None
    touch: Touch | None = None
    """The query that it is, or that it came from."""
    members: dict[str, External] | None = None

    @property
    def word(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def package(self) -> str:
        return self.name.partition(".")[0].partition("(")[0]

    def ancestry(self) -> list[External]:
        chain = [self]
        while parent := chain[-1].parent:
            chain.append(parent)
        return chain


@dataclass(eq=False, slots=True)
class Call:
    place: Place
    positional: list[Value] = field(default_factory=list)
    named: dict[str, Value] = field(default_factory=dict)
    more_positional: Value | None = None
    """From a spread of unknown length."""
    more_named: Value | None = None

    def values(self) -> list[Value]:
        if not (self.named or self.more_positional or self.more_named):
            return self.positional
        rest = filter(None, (self.more_positional, self.more_named))
        return [*self.positional, *self.named.values(), *rest]

    def get(self, position: int, name: str = "") -> Value | None:
        return (
            self.positional[position] if position < len(self.positional) else self.named.get(name)
        )

    def having(self, positional: list[Value]) -> Call:
        return Call(self.place, positional, self.named, self.more_positional, self.more_named)


@dataclass(eq=False, slots=True)
class Unknown:
    """Anything."""


Atom = Const | Text | Import | Bound | Method | Partial | Super | Object | Unknown
ANYTHING = Unknown()
NOTHING = Value(())
"""No value at all, as of a variable that is not set."""
UNKNOWN = Value((ANYTHING,))
UNWRITTEN = Value((Unknown(),))
"""An attribute of a library's object, on the paths that have left it as the library had it."""
SOME_TEXT = Value((Text(HOLE),))
_HOLDERS = frozenset({Items, Entries, Instance, External})


def of(atom: Atom) -> Value:
    return Value((atom,))


@functools.lru_cache(maxsize=2**16, typed=True)
def const(value: Hashable) -> Value:
    return Value((Const(value),))


NONE = const(None)


def declared_in(lineage: Iterable[Class], name: str) -> Value:
    for each in lineage:
        if (value := each.fields.get(name)) and value.atoms:
            return value
    return NOTHING


def join(a: Value, b: Value) -> Value:
    if not a.atoms:
        return b
    if a is b or not b.atoms:
        return a
    atoms = a.atoms + tuple([atom for atom in b.atoms if atom not in a.atoms])
    taints = distinct(a.taints + b.taints) if a.taints and b.taints else a.taints or b.taints
    return _fewer(atoms, taints) if len(atoms) > MAX_ATOMS else Value(atoms, taints)


def join_all(values: Iterable[Value]) -> Value:
    result = NOTHING
    for value in values:
        result = join(result, value)
    return result


def _fewer(atoms: tuple[Atom, ...], taints: Taints) -> Value:
    """Give up constants and library objects first. What is dropped leaves its taints behind."""
    own = [atom for atom in atoms if not isinstance(atom, Const | Text | External | Unknown)]
    containers = [atom for atom in own if isinstance(atom, Items | Entries | Method)]
    dropped = {*containers[MAX_ATOMS:], *own[MAX_OWN_ATOMS:]}
    if dropped:
        own = [atom for atom in own if atom not in dropped]
        taints = held(Value(tuple(atom for atom in atoms if atom in dropped), taints))
    external = [atom for atom in atoms if isinstance(atom, External)]
    sinks = [atom for atom in external if atom.known.sinks and atom.born < 0][:MAX_ATOMS]
    foreign = dict.fromkeys([*external[: MAX_ATOMS // 2], *sinks])
    texts = [atom for atom in atoms if isinstance(atom, Text)][:2]
    return Value((*own, *foreign, *texts, ANYTHING), taints)


def truth(value: Value) -> bool | None:
    """None unless constants decide it."""
    if len(value.atoms) == 1:
        return truth_of(value.atoms[0])
    answers = {truth_of(atom) for atom in value.atoms}
    return answers.pop() if len(answers) == 1 else None


def truth_of(atom: Atom) -> bool | None:
    if isinstance(atom, Const):
        return bool(atom.value)
    return True if isinstance(atom, Function | Class | Bound) else None


def texts(value: Value) -> list[str]:
    """The strings that it may be, with holes for what is not known."""
    return list(dict.fromkeys(map(text_of, value.atoms))) or [HOLE]


def text_of(atom: Atom) -> str:
    if isinstance(atom, Const):
        return atom.value.decode("latin-1") if isinstance(atom.value, bytes) else str(atom.value)
    return atom.template if isinstance(atom, Text) else HOLE


def is_text(value: Value) -> bool:
    return any(
        isinstance(atom, Text) or (isinstance(atom, Const) and isinstance(atom.value, str | bytes))
        for atom in value.atoms
    )


def held(value: Value) -> Taints:
    """The taints in a value and in what it holds, nearest first."""
    holders: list[Any] = []
    for atom in value.atoms:
        if type(atom) in _HOLDERS and atom.fields:  # type: ignore[union-attr]
            holders.append(atom)
    if not holders:
        return value.taints
    taints, seen = list(value.taints), set(holders)
    for holder in holders:  # grows as holders are found
        for inner in holder.fields.values():
            taints += inner.taints
            for each in inner.atoms:
                # Through what is shared, one object would reach the whole application.
                if type(each) in _HOLDERS and each.fields and not each.shared and each not in seen:
                    seen.add(each)
                    holders.append(each)
        if len(seen) > _MAX_SEARCHED:
            taints += (t for h in holders for inner in h.fields.values() for t in inner.taints)
            break
    return distinct(tuple(taints))


def held_by(values: Iterable[Value]) -> Taints:
    taints: Taints = ()
    for value in values:
        taints += held(value)
    return distinct(taints)
