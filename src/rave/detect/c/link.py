"""A program: files linked together, and the functions that its entry points reach."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from rave.detect.c import library
from rave.detect.c.syntax import File, Node

MAIN = "main"


class Linked:
    def __init__(self, files: Sequence[File]) -> None:
        """The first file's `main` is the entry point. Without one, each function it exports is."""
        self.files = files
        self.functions = {k: node for file in reversed(files) for k, node in file.functions.items()}
        self.globals = [node for file in files for node in file.globals]
        exported = files[0].exported
        self.entries = [exported[MAIN]] if MAIN in exported else list(exported.values())
        self.has_main = MAIN in exported
        self._reached_from: dict[Node, set[Node]] = {}

    @cached_property
    def reached(self) -> list[Node]:
        return self.reached_from([*self.entries, *self.globals])

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for function in self.reached for node in function.walk()]

    @cached_property
    def library_calls(self) -> list[tuple[Node, library.Function]]:
        return [(node, known) for node in self.nodes if (known := self.library_function(node))]

    def reached_from(self, roots: Iterable[Node]) -> list[Node]:
        """The function definitions among `roots`, and all that they name, however indirectly."""
        trees = list(roots)
        seen = set(trees)
        for tree in trees:  # grows as functions are found
            for node in tree.walk():
                named = self.functions.get(node.key) if node.kind == "function" else None
                if named and named not in seen:
                    seen.add(named)
                    trees.append(named)
        return [tree for tree in trees if tree.kind == "definition"]

    def reaches(self, function: Node, other: Node) -> bool:
        if function not in self._reached_from:
            self._reached_from[function] = set(self.reached_from([function]))
        return other in self._reached_from[function]

    def library_function(self, node: Node) -> library.Function | None:
        """What `node` calls, if it is a direct call of something that the program lacks."""
        callee = node.callee
        return (
            library.function(callee.name) if callee and callee.key not in self.functions else None
        )

    def calls_in(self, node: Node) -> Iterator[library.Function]:
        """The library functions that running `node` may call."""
        for tree in (node, *self.reached_from([node])):
            yield from filter(None, map(self.library_function, tree.walk()))


def link(first: File, others: Iterable[File]) -> Linked:
    """`first`, and the files without a `main` that define what it needs.

    Of several that define a name, the nearest in the folder tree wins.
    """

    def distance(file: File) -> tuple[int, int, str]:
        path = file.unit.path
        return -len(os.path.commonpath([first.unit.path, path])), path.count(os.sep), path

    pool = sorted((f for f in others if f is not first and MAIN not in f.exported), key=distance)
    chosen = [first]
    defined = _defined(first)
    for file in chosen:  # grows as files are needed
        for name in sorted(file.needs):
            if "@" not in name and name not in defined:
                for other in pool:
                    if name in _defined(other):
                        chosen.append(other)
                        defined |= _defined(other)
                        break
    return Linked(chosen)


def _defined(file: File) -> set[str]:
    return {*file.exported, *(node.variable.key for node in file.globals if node.variable)}
