"""Libraries that are one header: of inline functions, or with a macro that brings in their code."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import replace

from rave.c.frontend.link import MAIN, Linked
from rave.c.frontend.module import Module
from rave.c.frontend.text import OTHERWISE, Directive, Text, names_in

LINES_OF_A_LIBRARY = 200
"""A header with less code is a program's own, whose functions have only their callers there."""
OPTIONS = ("-femit-all-decls", "-fgnu89-inline")
"""With these, the compiler keeps the functions that nothing calls."""
_MAY_DEFINE = re.compile(r"[);]\s*(?:/\*.*?\*/\s*|//.*\s*)?\{")
_TESTED = re.compile(r"(?<![!\w])defined\s*\(?\s*(\w+)")
_CPLUSPLUS = re.compile(
    r"\b(?:class|namespace) \w+ (?:\{|:)|\btemplate <|\w : : \w|\bextern \"C\+\+\""
)


def may_define_functions(text: str) -> bool:
    return _MAY_DEFINE.search(text) is not None


def is_cplusplus(text: Text) -> bool:
    return _CPLUSPLUS.search(text.spelled(0, len(text.tokens))) is not None


def implementation_macros(text: Text) -> list[str]:
    """Those that the user defines in one file, to have the header's functions defined there.

    The one that brings in the most comes first.
    """
    definitions = (each for each in text.directives if each.name == "define")
    own = {
        name for each in definitions if not each.conditions[1:] for name in names_in(each.rest)[:1]
    }
    prototypes = (range(each.first, each.last) for each in text.items if not each.function)
    declared = {text[at] for each in prototypes for at in each if text[at + 1] == "("}
    offering, demonstrations = [], set()
    for function in text.functions:
        tests = list(filter(_tested, text.conditions_at(text.tokens[function.first].start)))
        is_static = "static" in text.spelled(function.first, function.parameters).split()
        if function.function == MAIN:
            demonstrations.update(tests[-1:])
        elif tests and (not is_static or function.function in declared or "IMPL" in tests[0].rest):
            offering.append(tests[0])
    macros = []
    for test, _ in Counter(offering).most_common():
        if test not in demonstrations and not _has_alternative(text, test):
            macros += [name for name in _tested(test) if name not in own and name[0] != "_"][:1]
    return list(dict.fromkeys(macros))


def _tested(test: Directive) -> list[str]:
    """The macros whose being defined lets the code under this directive in."""
    if test.name == "ifdef" or (test.name == "if" and test.rest.isidentifier()):
        return names_in(test.rest)[:1]
    return _TESTED.findall(re.sub(r"!\s+", "!", test.rest)) if test.name == "if" else []


def _has_alternative(text: Text, test: Directive) -> bool:
    """Whether functions are defined in its `#else` too, as they are for another system."""
    depth = next(len(each.conditions) for each in text.directives if each.start == test.start)
    same_depth = (
        each
        for each in text.directives
        if each.start > test.start and len(each.conditions) == depth
    )
    following = next(same_depth, None)
    if following is None or following.name not in OTHERWISE:
        return False
    starts = (text.tokens[each.first].start for each in text.functions)
    return any(
        each.start == following.start for start in starts for each in text.conditions_at(start)
    )


def is_mostly(header: str, module: Module) -> bool:
    """Whether a header has more of a file's code than the file itself, or is that file."""

    def lines(path: str) -> int:
        return sum(last - first for first, last in module.spans.get(path, {}).values())

    return lines(header) >= max(lines(module.unit.path), LINES_OF_A_LIBRARY)


def as_whole_library(module: Module, header: str) -> Module:
    """Its entry points are all that the header offers, whatever the file around it calls."""
    own = module.spans.get(header, {})
    users = (*own, *module.variable_texts)
    used = {name for user in users for name in module.references(user) if name != user}
    offered = (
        name for name in own if name != MAIN and (name in module.exports or name not in used)
    )
    return Module(replace(module.unit, entries=tuple(offered)))


def as_library(module: Module, header: str, reached: Set[tuple[str, str]]) -> Module | None:
    """Its entry points are the header's functions that are exported or that no other calls.

    Those that are `reached` already, by file and name, are not. None if nothing is left.
    """
    unit = module.unit
    own = {name for path in (unit.path, *unit.headers) for name in module.spans.get(path, ())}
    users = (*own, *module.variable_texts)
    used = {name for user in users for name in module.references(user) if name != user}
    offered = (
        name for name in module.spans.get(header, ()) if name in module.exports or name not in used
    )
    entries = tuple(name for name in offered if (header, name) not in reached)
    if not entries and not unit.lost:
        return None
    ir = unit.ir
    for name in module.function_texts.keys() - own:  # the C library's inline functions
        if ir.count(f"@{name}(") == 1 and name not in used:
            ir = ir.replace(f"{module.function_texts[name]}\n}}\n", "")
    return Module(replace(unit, ir=ir, entries=(MAIN,) if MAIN in entries else entries))


def reached_functions(module: Module) -> Iterator[tuple[str, str]]:
    """By file and name, those that its `main` or its exports lead to."""
    names = {name for _, name in Linked([module]).functions}
    for path, spans in module.spans.items():
        yield from ((path, name) for name in names.intersection(spans))
