"""A program: files linked together, and the functions that its entry points reach."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from rave.c.frontend.module import Module
from rave.c.frontend.names import canonical
from rave.c.frontend.preconditions import PREFIX

MAIN, FUZZ_TARGET = "main", "LLVMFuzzerTestOneInput"


class Symbol(NamedTuple):
    module: Module
    name: str

    @property
    def precondition(self) -> "Symbol | None":
        """The function that tests its arguments."""
        test = Symbol(self.module, PREFIX + self.name)
        return test if self.module.defines(test.name) else None


def _is_function(symbol: Symbol) -> bool:
    return symbol.name in symbol.module.function_texts


def _entries(module: Module) -> list[Symbol]:
    exported = [name for name in module.function_texts if name in module.exports]
    names = (
        [MAIN] if MAIN in exported else [each for each in exported if not each.startswith(PREFIX)]
    )
    return [Symbol(module, name) for name in module.unit.entries or names]


class Linked:
    def __init__(self, modules: Sequence[Module], own: int = 1) -> None:
        """The first file's `main` is the entry point.

        Without one, each function is that is exported by the first so many files, its `own`.
        """
        self.modules, self.own = modules, own
        first = modules[0]
        self.path = first.unit.path
        self.has_main = MAIN in first.function_texts and MAIN in (
            first.unit.entries or first.exports
        )
        self.entries = [each for module in modules[:own] for each in _entries(module)]
        self.other_roots: list[Symbol] = []
        """Further functions that may be run. Set them before asking what is reached."""
        self._exported: dict[str, Module] = {}
        for module in modules:
            for name in module.exports:
                holder = self._exported.get(name)
                if holder is None or (name in holder.weak and name not in module.weak):
                    self._exported[name] = module

    @property
    def is_harness(self) -> bool:
        return not self.has_main and FUZZ_TARGET in self.modules[0].exports

    def resolve(self, module: Module, name: str) -> Symbol | None:
        """The definition that `name` means in `module`, unless the program lacks it."""
        if name in module.exports or name in module.needs:
            module = self._exported.get(name, module)
        name = module.aliases.get(name, name)
        return Symbol(module, name) if module.defines(name) else None

    def text_of(self, path: str) -> bytes:
        """One of its files as it was compiled. Empty for any other."""
        return next(filter(None, (each.unit.text_of(path) for each in self.modules)), b"")

    def listed(self, table: str) -> list[Symbol]:
        return [Symbol(module, name) for module in self.modules for name in module.listed(table)]

    def owns(self, symbol: Symbol) -> bool:
        """A library's other files are programs of their own."""
        is_in_own_file = self.has_main or symbol.module in self.modules[: self.own]
        return is_in_own_file and not symbol.name.startswith(PREFIX)

    @cached_property
    def reached(self) -> list[Symbol]:
        """The functions and variables that the entry points name, however indirectly."""
        first, last = self.listed("llvm.global_ctors"), self.listed("llvm.global_dtors")
        return self._reached_from([*first, *self.entries, *self.other_roots, *last])

    def reached_with(self, names: Sequence[str]) -> list[Symbol]:
        """If the functions of these names are entry points too."""
        named = [
            Symbol(each, name) for each in self.modules for name in names if each.defines(name)
        ]
        return self._reached_from([*self.reached, *named]) if named else self.reached

    def _reached_from(self, roots: Iterable[Symbol]) -> list[Symbol]:
        reached = list(dict.fromkeys(roots))
        seen = set(reached)
        for module, name in reached:  # grows as symbols are found
            for reference in module.references(name):
                found = self.resolve(module, reference)
                if found and found not in seen:
                    seen.add(found)
                    reached.append(found)
        return reached

    def functions_behind(self, symbol: Symbol) -> set[Symbol]:
        return set(filter(_is_function, self._reached_from([symbol])))

    @cached_property
    def functions(self) -> list[Symbol]:
        return list(filter(_is_function, self.reached))

    @cached_property
    def imports(self) -> set[str]:
        """What it uses but does not define."""
        return {
            reference
            for module, name in self.reached
            for reference in module.references(name)
            if not self.resolve(module, reference)
        }

    @property
    def has_threads(self) -> bool:
        return not self.imports.isdisjoint(("pthread_create", "thrd_create"))

    @cached_property
    def library_names(self) -> set[str]:
        """Its imports, by the names that people know."""
        return set(map(canonical, self.imports))


def link(first: Module, others: Iterable[Module], beside: Sequence[Module] = ()) -> Linked:
    """`first` and those `beside` it, and the files without a `main` that define what they need.

    Of several that define a name, the nearest in the folder tree wins.
    """

    def distance(module: Module) -> tuple[int, int, str]:
        path = module.unit.path
        return -len(os.path.commonpath([first.unit.path, path])), path.count(os.sep), path

    candidates = (each for each in others if each is not first and MAIN not in each.exports)
    pool = sorted(candidates, key=distance)
    chosen = [first, *beside]
    defined = set().union(*(each.exports - each.weak for each in chosen))
    for module in chosen:  # grows as files are needed
        for name in sorted((module.needs | module.weak) - defined):
            provider = next((each for each in pool if name in each.exports), None)
            if provider and provider not in chosen and name not in defined:
                chosen.append(provider)
                defined |= provider.exports - provider.weak
    return Linked(chosen, 1 + len(beside))
