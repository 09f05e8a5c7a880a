"""Put a library's files together, so that its functions are called on each other's objects."""

from collections.abc import Callable, Iterator, Sequence, Set

from rave.c.frontend.link import Linked, link
from rave.c.frontend.module import Module


def joined(files: Sequence[Linked], declared: Callable[[str], Set[str]]) -> Iterator[Linked]:
    """Those that are linked with the same file, or that the same header declares functions of.

    `declared` gives the names in a header. A file that belongs with no other is a library too.
    """
    groups: list[tuple[list[Linked], set[object]]] = []
    for program in files:
        first = program.modules[0]
        headers = (each for each in first.unit.headers if first.exports & declared(each))
        members, ties = [program], {*program.modules, *headers}
        for group in [each for each in groups if not ties.isdisjoint(each[1])]:
            groups.remove(group)
            members, ties = [*group[0], *members], ties | group[1]
        groups.append((members, ties))
    for members, _ in groups:
        providers = list(dict.fromkeys(file for each in members for file in each.modules))
        left = [each.modules[0] for each in members]
        while left:
            own = _without_clashes(left)
            left = [each for each in left if each not in own]
            defined = set().union(*map(_strong, own))
            yield link(own[0], (each for each in providers if not defined & _strong(each)), own[1:])


def is_amalgamation(file: Module, files: Set[str]) -> bool:
    """Whether it includes others that are compiled on their own as well."""
    return sum(path in files for path in file.unit.headers) > 1


def _strong(file: Module) -> set[str]:
    return file.exports - file.weak


def _without_clashes(files: Sequence[Module]) -> list[Module]:
    """Two files that define one name are variants, as for two systems."""
    kept: list[Module] = []
    defined: set[str] = set()
    for file in files:
        if defined.isdisjoint(_strong(file)):
            kept.append(file)
            defined |= _strong(file)
    return kept
