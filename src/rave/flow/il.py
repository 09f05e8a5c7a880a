"""The intermediate language. A front end lowers its syntax to these forms, once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property


class Expression:
    __slots__ = ()


@dataclass(eq=False, slots=True)
class Statement:
    line: int


Block = Sequence[Statement]


@dataclass(eq=False, slots=True)
class Constant(Expression):
    value: Hashable


@dataclass(eq=False, slots=True)
class Variable(Expression):
    name: str
    """What follows a space only tells it from others. The front end's own have nothing before."""


@dataclass(eq=False, slots=True)
class Attribute(Expression):
    holder: Expression
    name: str


@dataclass(eq=False, slots=True)
class Index(Expression):
    holder: Expression
    key: Expression


@dataclass(eq=False, slots=True)
class Spread(Expression):
    """Its elements stand in its place, among arguments or in a list."""

    value: Expression


@dataclass(eq=False, slots=True)
class Call(Expression):
    callee: Expression
    positional: Sequence[Expression]
    named: Sequence[tuple[str | None, Expression]]
    """Without a name, the entries of a mapping."""
    line: int
    is_condition: bool = False
    """Its result is tested at once, so a promise counts as true."""


class Collection(StrEnum):
    LIST = auto()
    TUPLE = auto()
    SET = auto()
    GENERATOR = auto()


@dataclass(eq=False, slots=True)
class Listing(Expression):
    """A list of values or, as the target of an assignment, of the places that they go to."""

    kind: Collection
    elements: Sequence[Expression]


@dataclass(eq=False, slots=True)
class Mapping(Expression):
    entries: Sequence[tuple[Expression | None, Expression]]
    """Without a key, the entries of another mapping."""


@dataclass(eq=False, slots=True)
class Concatenation(Expression):
    parts: Sequence[Expression]


@dataclass(eq=False, slots=True)
class Arithmetic(Expression):
    """Binary operators, applied from left to right. The front end gives them their meaning."""

    first: Expression
    steps: Sequence[tuple[str, Expression]]


@dataclass(eq=False, slots=True)
class Intrinsic(Expression):
    """Any other operation that belongs to one language."""

    name: str
    operands: Sequence[Expression] = ()


@dataclass(eq=False, slots=True)
class Not(Expression):
    operand: Expression


@dataclass(eq=False, slots=True)
class Logical(Expression):
    """`and` or `or`, which stops at the first operand that decides it."""

    conjunction: bool
    operands: Sequence[Expression]


class Relation(Enum):
    EQUAL = auto()
    IDENTICAL = auto()
    LESS = auto()
    AT_MOST = auto()
    MEMBER = auto()


@dataclass(eq=False, slots=True)
class Comparison(Expression):
    relation: Relation
    left: Expression
    right: Expression
    negated: bool = False


@dataclass(eq=False, slots=True)
class Conditional(Expression):
    test: Expression
    if_true: Expression
    if_false: Expression


@dataclass(eq=False, slots=True)
class Binding(Expression):
    """An assignment that has a value."""

    target: Expression
    value: Expression


@dataclass(eq=False, slots=True)
class Clause:
    target: Expression
    iterable: Expression
    conditions: Sequence[Expression]


@dataclass(eq=False, slots=True)
class Comprehension(Expression):
    clauses: Sequence[Clause]
    value: Expression
    key: Expression | None = None


@dataclass(eq=False, slots=True)
class Await(Expression):
    value: Expression


@dataclass(eq=False, slots=True)
class Yield(Expression):
    value: Expression
    delegates: bool = False
    """It yields each element of the value."""


class Passing(Enum):
    POSITION_OR_NAME = auto()
    NAME = auto()
    OTHER_POSITIONS = auto()
    OTHER_NAMES = auto()


Types = Callable[[], Sequence[Expression]]
"""Lowers a declared type to its alternatives, and to whatever else is attached to it."""


@dataclass(eq=False, slots=True)
class Parameter:
    name: str
    passing: Passing
    default: Expression | None
    types: Types


class Receiver(Enum):
    """What a function that is found on an object gets as its first argument."""

    OBJECT = auto()
    CLASS = auto()
    NONE = auto()


class Accessor(Enum):
    NONE = auto()
    GETTER = auto()
    SETTER = auto()


@dataclass(eq=False)
class Procedure:
    """The code of a function. Its body is lowered when it is first run."""

    name: str
    """Empty if it has none."""
    parameters: Sequence[Parameter]
    line: int
    last_line: int
    lower: Callable[[], Block]
    result: Types
    receiver: Receiver = Receiver.OBJECT
    accessor: Accessor = Accessor.NONE
    is_abstract: bool = False
    is_async: bool = False
    is_lenient: bool = False
    """It takes any number of arguments, and a parameter that gets none is null."""

    @cached_property
    def body(self) -> Block:
        return self.lower()


@dataclass(eq=False, slots=True)
class Closure(Expression):
    procedure: Procedure


@dataclass(eq=False, slots=True)
class Evaluate(Statement):
    value: Expression


@dataclass(eq=False, slots=True)
class Assign(Statement):
    targets: Sequence[Expression]
    value: Expression


@dataclass(eq=False, slots=True)
class Delete(Statement):
    target: Expression


@dataclass(eq=False, slots=True)
class Return(Statement):
    value: Expression


@dataclass(eq=False, slots=True)
class Raise(Statement):
    value: Expression


@dataclass(eq=False, slots=True)
class Break(Statement):
    pass


@dataclass(eq=False, slots=True)
class Continue(Statement):
    pass


@dataclass(eq=False, slots=True)
class If(Statement):
    test: Expression
    body: Block
    otherwise: Block = ()


@dataclass(eq=False, slots=True)
class Loop(Statement):
    body: Block
    afterwards: Block
    """Runs if the loop ends without a `Break`."""
    assigned: Sequence[str]
    """The variables that its body may change."""


@dataclass(eq=False, slots=True)
class While(Loop):
    test: Expression


@dataclass(eq=False, slots=True)
class ForEach(Loop):
    target: Expression
    iterable: Expression


@dataclass(eq=False, slots=True)
class Handler:
    line: int
    variable: str
    catches_all: bool
    body: Block


@dataclass(eq=False, slots=True)
class Try(Statement):
    body: Block
    handlers: Sequence[Handler]
    on_success: Block = ()
    finally_: Block = ()


@dataclass(eq=False, slots=True)
class Decorator:
    line: int
    value: Expression


@dataclass(eq=False, slots=True)
class DefineFunction(Statement):
    procedure: Procedure
    decorators: Sequence[Decorator]
    """In the order in which they are applied."""


@dataclass(eq=False, slots=True)
class DefineClass(Statement):
    name: str
    bases: Sequence[Expression]
    body: Block
    decorators: Sequence[Decorator]
    fields: Sequence[tuple[str, Types]]
    """Those that it declares with a type."""
    is_table: bool
    """It says itself that it stands for a table of a database."""
    last_line: int


@dataclass(eq=False, slots=True)
class Import(Statement):
    module: str
    """In the language's own notation, for its `Project` to locate."""
    member: str
    """Empty for the module itself, and `*` for all that it has."""
    variable: str


@dataclass(eq=False, slots=True)
class Share(Statement):
    """These variables belong to the module, or to an enclosing function."""

    names: Sequence[str]
    with_module: bool
