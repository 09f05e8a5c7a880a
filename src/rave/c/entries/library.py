"""A library as its callers see it: which functions are theirs, and what each takes and makes."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from rave.c.entries import parameters as p
from rave.c.entries.parameters import Choice, Parameter
from rave.c.entries.planning import Planner, Slot, is_stepped, object_type, slots_of
from rave.c.entries.traits import Trait, Traits
from rave.c.frontend import types
from rave.c.frontend.ir import Address
from rave.c.frontend.link import Linked, Symbol
from rave.c.frontend.types import CType, Form

MOST_PARAMETERS = 16
_DECLARED = re.compile(rb"(\w+)\s*\)?\s*\(")
_INCLUDED = re.compile(rb'#\s*include\s*["<]([^">]+)')
_ENDS_LIFE = re.compile(
    r"free|destroy|delete|close|deinit|uninit|clean_?up|release|dispose|fini|unref|shutdown|end$",
    re.IGNORECASE,
)
_ALLOCATORS = frozenset({"malloc", "calloc", "realloc", "strdup"})
_SHARE_FOR_OUTSIDERS = 0.25
"""A header is public if no other file of the library uses this share of its functions, and
no other header has a far greater share."""
_SEVERAL, _MOST_LEVELS = 5, 3


class Success(Enum):
    """How a function says that it has made its object. The values are those of caller.c."""

    ALWAYS = 0
    IF_ZERO = 1
    IF_NOT_ZERO = 2
    IF_NOT_NEGATIVE = 3


@dataclass(frozen=True, eq=False)
class Operation:
    name: str
    symbol: Symbol | None
    """None for a structure that the caller only fills with zeros."""
    parameters: tuple[Parameter, ...]
    makes: str = ""
    success: Success = Success.ALWAYS
    lends: bool = False
    """Whether what it gives is a part of another object, and so not the caller's to free."""
    is_finaliser: bool = False
    is_method: bool = False
    """Whether callers reach it through a pointer in its object."""

    @cached_property
    def choices(self) -> list[Choice]:
        return list(p.choices(self.parameters))

    @property
    def precondition(self) -> Symbol | None:
        return self.symbol.precondition if self.symbol else None

    @property
    def improvises(self) -> bool:
        """Whether it is given a callback that returns NULL, which a real one may never do."""
        return any(isinstance(each, p.Callback) and each.gives_null for each in self.parameters)

    @cached_property
    def needs(self) -> list[str]:
        return [each.type for each in self.choices if isinstance(each, p.Object)]


def operations(program: Linked, wanted: Set[str]) -> list[Operation]:
    """The `wanted` ones that a caller can reach, and those that deal with their objects.

    Each comes after one that makes each object that it needs.
    """
    offered, made = list(_Library(program).operations()), {""}
    soundly_made = {each.makes for each in offered if each.makes and not each.improvises}
    offered = [each for each in offered if not (each.improvises and each.makes in soundly_made)]
    asked = [each for each in offered if each.name in wanted]
    kinds = {kind for each in asked for kind in (*each.needs, each.makes) if kind}
    for _ in range(_MOST_LEVELS):
        kinds |= {needed for each in offered if each.makes in kinds for needed in each.needs}
    pending = [
        each
        for each in offered
        if each.name in wanted or not kinds.isdisjoint((each.makes, *each.needs))
    ]
    ordered: list[Operation] = []
    while ready := [each for each in pending if made.issuperset(each.needs)]:
        ordered += ready
        made.update(each.makes for each in ready)
        pending = [each for each in pending if each not in ready]
    return ordered


class _Library:
    def __init__(self, program: Linked) -> None:
        self._program, self._traits = program, Traits(program)
        units = [module.unit for module in program.modules]
        self._paths = {path for unit in units for path in (unit.path, *unit.headers)}
        self._slots: dict[Symbol, list[Slot]] = {}
        self._results: dict[Symbol, CType] = {}
        for symbol in program.entries:
            self._read(symbol)
        self._public = self._find_public()
        self._methods = self._find_methods()
        self._public += self._methods
        firsts = Counter(
            object_type(slot.type)
            for each in self._public
            for slot in self._slots[each][:1]
            if slot.type.points_to(Form.VOID)
        )
        self._handles = {name for name, count in firsts.items() if name and count > 2}
        """The aliases of `void *` that functions are called on."""
        given_out = {object_type(self._results[each]) for each in self._public}
        self._initialisers = {
            each: at for each in self._public if (at := self._initialises(each, given_out)) >= 0
        }
        self._made = set(filter(None, map(self._product, self._public)))
        records = (slot.type.target for each in self._public for slot in self._slots[each])
        self._returned = set(self._returned_types())
        self._sizes = {
            each.name: each.size
            for each in records
            if each.form is Form.RECORD
            and each.size
            and not each.is_constant
            and self._is_own(each)
            and each.name not in self._returned
        }

    def _returned_types(self) -> Iterator[str]:
        """The library gives these out or to callbacks, so a caller does not make them up."""
        for module in self._program.modules:
            for name in module.exports.intersection(module.function_texts):
                if known := types.signature(module, name):
                    yield object_type(known[0])
                    callbacks = (each.target for each in known if each.points_to(Form.FUNCTION))
                    yield from (
                        object_type(given) for each in callbacks for given in each.signature
                    )

    def _read(self, symbol: Symbol) -> None:
        slots, known = slots_of(symbol, self._traits), types.signature(*symbol)
        function = symbol.module.function(symbol.name)
        if known and slots is not None and len(slots) < MOST_PARAMETERS:
            is_testable = len(slots) == len(function.parameters)  # it returns no structure
            if not function.variadic and (is_testable or not symbol.precondition):
                self._slots[symbol], self._results[symbol] = slots, known[0]

    def _is_own(self, record: CType) -> bool:
        return os.path.normpath(os.path.join(os.sep, record.file)) in self._paths

    def _find_public(self) -> list[Symbol]:
        """Other functions are exported only so that the library's own files can call them."""
        modules = self._program.modules
        for_insiders = set().union(*(module.needs for module in modules))
        exported = {symbol.name for symbol in self._program.entries}
        headers = self._headers()
        declared = {
            name: exported.intersection(map(bytes.decode, _DECLARED.findall(text)))
            for name, text in headers.items()
        }
        shares = {
            name: len(each - for_insiders) / len(each) for name, each in declared.items() if each
        }
        best = max((shares[name] for name in shares if len(declared[name]) >= _SEVERAL), default=0)
        offered = [name for name in shares if shares[name] >= max(_SHARE_FOR_OUTSIDERS, 0.6 * best)]
        for name in offered:  # grows as the headers that these include are found
            included = (
                os.path.basename(os.fsdecode(each)) for each in _INCLUDED.findall(headers[name])
            )
            offered += (
                each for each in dict.fromkeys(included) if each in headers and each not in offered
            )
        public = set().union(*map(declared.__getitem__, offered))
        public = public or exported.difference(for_insiders, *declared.values())
        return [
            each for each in self._slots if each.name in public and not each.name.startswith("_")
        ]

    def _find_methods(self) -> list[Symbol]:
        """Those that a type's only constructor puts into a public table of functions."""
        made = Counter(object_type(self._results[each]) for each in self._public)
        found = []
        for maker in self._public:
            name, record = object_type(self._results[maker]), self._results[maker].target
            members = record.members if name and record.form is Form.RECORD else []
            if made[name] > 1 or not members or record.file.endswith(".c"):
                continue
            if all(each.type.points_to(Form.FUNCTION) for each in members):
                for method in _functions_stored(maker):
                    self._read(method)
                    if name in (object_type(each.type) for each in self._slots.get(method, [])[:1]):
                        found.append(method)
        return [each for each in dict.fromkeys(found) if each not in self._public]

    def _headers(self) -> dict[str, bytes]:
        """By their names, without folders."""
        files = (path for path in sorted(self._paths) if not path.endswith(".c"))
        supplied = (module.unit.build.supplied.items() for module in self._program.modules)
        derived = {
            os.path.basename(name): each.content for items in supplied for name, each in items
        }
        return derived | {os.path.basename(path): self._program.text_of(path) for path in files}

    def _initialises(self, symbol: Symbol, given_out: Set[str]) -> int:
        """The parameter whose structure it sets up from nothing, or -1."""
        skipped = len(symbol.module.function(symbol.name).parameters) - len(self._slots[symbol])
        for at, slot in enumerate(self._slots[symbol]):
            record = slot.type.target
            if record.name in given_out and record.file.endswith(".c"):
                continue  # a caller cannot know its size
            if is_stepped(slot):
                continue  # it fills an array with its results
            if slot.type.points_to(Form.RECORD) and record.size and not record.is_constant:
                stored = self._traits.initialised(symbol, at + skipped)
                plain = [each for each in record.members if each.type.form is not Form.ARRAY]
                if (
                    stored
                    and (-1 in stored or 2 * len(stored) > len(plain))
                    and self._is_own(record)
                ):
                    return at
        return -1

    def _product(self, symbol: Symbol) -> str:
        slots = self._slots[symbol]
        if symbol in self._initialisers:
            return object_type(slots[self._initialisers[symbol]].type)
        given_back = (
            object_type(slot.type.target)
            for slot in slots
            if slot.type.points_to(Form.POINTER) and Trait.WRITTEN in slot.traits
        )
        made = next(filter(None, (*given_back, object_type(self._results[symbol]))), "")
        # An alias of `void *` that comes back out of a container is the caller's own element.
        is_element = self._results[symbol].points_to(Form.VOID) and not self._is_sole_handle(symbol)
        return "" if is_element else made

    def _is_sole_handle(self, symbol: Symbol) -> bool:
        takes_object = any(object_type(slot.type) for slot in self._slots[symbol])
        is_handle = not takes_object or object_type(self._results[symbol]) in self._handles
        return is_handle and self._reaches(symbol, _ALLOCATORS)

    def _reaches(self, symbol: Symbol, names: frozenset[str]) -> bool:
        """A call through a pointer may, since allocators are often a caller's to replace."""
        for module, name in self._program.functions_behind(symbol):
            calls = (each for each in module.function(name).instructions if each.op == "call")
            if not names.isdisjoint(module.references(name)) or not all(c.callee for c in calls):
                return True
        return False

    def operations(self) -> Iterator[Operation]:
        planner = Planner(self._made, self._sizes, self._returned)
        for name in sorted(self._sizes.keys() - self._made):
            yield Operation(f"struct {name}", None, (p.Fresh(self._sizes[name], True),), name)
        for symbol, slots in self._slots.items():
            planned = planner.plan(slots)
            if symbol in self._initialisers:
                at = self._initialisers[symbol]
                planned[at] = p.Fresh(slots[at].type.target.size)
            parameters = [each for each in planned if each]
            lacks_handle = any(object_type(s.type) in self._handles - self._made for s in slots)
            is_offered = symbol in self._public or _parses(symbol, slots, parameters)
            if len(parameters) == len(slots) and is_offered and not lacks_handle:
                yield self._operation(symbol, parameters)

    def _operation(self, symbol: Symbol, parameters: list[Parameter]) -> Operation:
        function = symbol.module.function(symbol.name)
        makes = self._product(symbol) if symbol in self._public else ""
        is_finaliser = self._is_finaliser(symbol, parameters)
        is_fresh = symbol in self._initialisers
        returns_it = not is_fresh and not any(isinstance(each, p.Result) for each in parameters)
        success = Success.ALWAYS if returns_it or not makes else self._success(symbol)
        takes_object = any(isinstance(each, p.Object) for each in parameters)
        lends = takes_object and not is_fresh and not self._reaches(symbol, _ALLOCATORS)
        if function.parameters and (result := function.parameters[0].result):
            parameters = [p.Space(result.size), *parameters]
        roles = (lends, is_finaliser, symbol in self._methods)
        return Operation(symbol.name, symbol, tuple(parameters), makes, success, *roles)

    def _is_finaliser(self, symbol: Symbol, parameters: Sequence[Parameter]) -> bool:
        pairs = zip(self._slots[symbol], parameters, strict=True)
        traits = [slot.traits for slot, each in pairs if isinstance(each, p.Object)]
        if not traits or any(Trait.FREED in each for each in traits):
            return bool(traits)
        only_frees = len(parameters) == 1 and self._results[symbol].form is Form.VOID
        looks_final = _ENDS_LIFE.search(symbol.name) or (
            only_frees and Trait.WRITTEN not in traits[0]
        )
        return bool(looks_final) and self._reaches(symbol, frozenset({"free", "fclose", "close"}))

    def _success(self, symbol: Symbol) -> Success:
        """A function's first way out is the one for a failure, if it has several."""
        result, function = self._results[symbol], symbol.module.function(symbol.name)
        if result.form is Form.POINTER or "bool" in f"{result.encoding}{result.aliases}".lower():
            return Success.IF_NOT_ZERO
        stores = function.users[function.result_slot] if function.result_slot else []
        given = [each.args[0] for each in stores if each.op == "store"]
        if result.form not in (Form.INTEGER, Form.ENUMERATION) or not given:
            return Success.ALWAYS
        if any(isinstance(each, int) and each < 0 for each in given):
            return Success.IF_NOT_NEGATIVE
        is_truth = given[0] == 0 and given[-1] != 0 and result.form is Form.INTEGER
        return Success.IF_NOT_ZERO if is_truth else Success.IF_ZERO


def _functions_stored(symbol: Symbol) -> Iterator[Symbol]:
    for each in symbol.module.function(symbol.name).instructions:
        if each.op == "store" and isinstance(value := each.args[0], Address):
            if value.symbol in symbol.module.function_texts:
                yield Symbol(symbol.module, value.symbol)


def _parses(symbol: Symbol, slots: Sequence[Slot], parameters: Sequence[Parameter]) -> bool:
    """Any text or bytes are ordinary arguments for an exported function that needs nothing else."""
    data = [each for each in parameters if isinstance(each, p.Bytes) and each.is_data]
    if not data or symbol.name.startswith("_") or len(parameters) < len(slots):
        return False
    pairs = zip(slots, parameters, strict=True)
    needs_state = any(isinstance(e, p.Space) and Trait.READ in slot.traits for slot, e in pairs)
    is_whole = all(each.extent is not p.Extent.UNKNOWN for each in data)
    is_plain = all(isinstance(each, p.Bytes | p.Length | p.Space | p.Result) for each in parameters)
    return is_whole and is_plain and not needs_state
