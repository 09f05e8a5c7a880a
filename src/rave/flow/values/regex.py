"""What a regular expression lets through, and whether it can backtrack without limit."""

import functools
import re
import warnings
from collections.abc import Iterator
from re import _parser  # type: ignore[attr-defined]
from typing import Any

_Node = tuple[Any, Any]
_ALPHABET = frozenset(map(chr, range(128)))
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT")
_MANY = 20
"""A repeat with a bound above this is as bad as one without."""
_MAX_PATTERN = 2000


@functools.lru_cache(maxsize=1024)
def _parse(pattern: str) -> list[_Node] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_parser.parse(pattern)) if len(pattern) < _MAX_PATTERN else None
    except (re.error, RecursionError, OverflowError):
        return None


def excluded(pattern: str, *, from_start: bool, to_end: bool) -> frozenset[str]:
    """The characters that a string cannot have if it matches."""
    nodes = _parse(pattern)
    if not nodes or not (from_start or _anchored(nodes, 0)) or not (to_end or _anchored(nodes, -1)):
        return frozenset()
    return _ALPHABET - _characters(nodes)


def first_characters(pattern: str) -> frozenset[str]:
    """The characters that a match can start with, and perhaps others."""
    nodes = [node for node in _flat(_parse(pattern) or []) if node[0].name != "AT"]
    for end, node in enumerate(nodes, start=1):
        if not _is_optional(node):
            return _characters(nodes[:end])
    return _ALPHABET


def caught(pattern: str) -> frozenset[str]:
    """The characters that match on their own, wherever they are."""
    nodes = _parse(pattern) or []
    return frozenset().union(*(_single(option) for option in _options(nodes)))


def caught_words(pattern: str) -> list[str]:
    """The longer texts that match on their own."""
    options = (list(_flat(each)) for each in _options(_parse(pattern) or []))
    plain = (nodes for nodes in options if all(node[0].name == "LITERAL" for node in nodes))
    return ["".join(chr(node[1]) for node in nodes) for nodes in plain]


@functools.lru_cache(maxsize=1024)
def backtracks(pattern: str) -> bool:
    """Whether a repeated part can match some text in two ways."""
    return any(_is_ambiguous(body) for body in _repeated(_parse(pattern) or []))


@functools.lru_cache(maxsize=1024)
def is_quadratic(pattern: str) -> bool:
    """Whether a search that fails can read a long run again from each of its characters."""
    options = [list(_flat(option)) for option in _options(_parse(pattern) or [])]
    return any(_rescans(nodes, at) for nodes in options for at in range(len(nodes)))


def _rescans(nodes: list[_Node], at: int) -> bool:
    """Whether this is a loop that can start anywhere in a run, and what follows it can fail."""
    if not (inside := _run_of(nodes[at])):
        return False
    later = (node for node in nodes[at + 1 :] if not _is_optional(node))
    is_last_resort = inside == _ALPHABET  # such a loop gets to the end whatever is there
    ends = (node for node in later if not _run_of(node) >= inside)
    if not any(_characters_of(node) or not is_last_resort for node in ends):
        return False
    for node in reversed(nodes[:at]):
        if _run_of(node) & inside:
            return True
        if not _is_optional(node) and not (inside := inside & _characters_of(node)):
            return False
    return True


def _run_of(node: _Node) -> frozenset[str]:
    """The characters that it repeats without limit, one at a time."""
    if _is_loop(node):
        return _single(_children(node)[0])
    inner = list(_flat(_children(node)[0])) if node[0].name in _REPEATS else []
    return _run_of(inner[0]) if len(inner) == 1 else frozenset()


def _anchored(nodes: list[_Node], end: int) -> bool:
    if not nodes:
        return False
    operator, argument = nodes[end]
    if operator.name == "AT":
        return ("END" if end else "BEGINNING") in argument.name
    inner = _children(nodes[end]) if operator.name in ("BRANCH", "SUBPATTERN") else []
    return bool(inner) and all(_anchored(each, end) for each in inner)


def _children(node: _Node) -> list[list[_Node]]:
    operator, argument = node
    if operator.name == "BRANCH":
        return [list(option) for option in argument[1]]
    if operator.name == "ATOMIC_GROUP":
        return [list(argument)]
    has_body = operator.name in ("SUBPATTERN", "POSSESSIVE_REPEAT", *_REPEATS)
    return [list(argument[-1])] if has_body else []


def _characters(nodes: list[_Node]) -> frozenset[str]:
    return frozenset().union(*map(_characters_of, nodes))


def _characters_of(node: _Node) -> frozenset[str]:
    operator, argument = node
    match operator.name:
        case "LITERAL":
            return frozenset(chr(argument))
        case "NOT_LITERAL":
            return _ALPHABET - {chr(argument)}
        case "RANGE":
            return frozenset(c for c in _ALPHABET if argument[0] <= ord(c) <= argument[1])
        case "CATEGORY":
            category = _CATEGORIES[argument.name.rpartition("_")[2]]
            inside = frozenset(c for c in _ALPHABET if re.match(category, c))
            return _ALPHABET - inside if "_NOT_" in argument.name else inside
        case "IN":
            inside = _characters(argument)
            return _ALPHABET - inside if argument[0][0].name == "NEGATE" else inside
        case "ANY" | "GROUPREF" | "GROUPREF_EXISTS":
            return _ALPHABET
    return frozenset().union(*map(_characters, _children(node)))


def _options(nodes: list[_Node]) -> list[list[_Node]]:
    if len(nodes) == 1 and nodes[0][0].name in ("BRANCH", "SUBPATTERN"):
        return [option for child in _children(nodes[0]) for option in _options(child)]
    return [nodes]


def _single(nodes: list[_Node]) -> frozenset[str]:
    if len(nodes) != 1:
        return frozenset()
    if nodes[0][0].name in _REPEATS:
        return _single(_children(nodes[0])[0]) if nodes[0][1][0] <= 1 else frozenset()
    return frozenset() if _children(nodes[0]) else _characters(nodes)


def _is_loop(node: _Node) -> bool:
    return node[0].name in _REPEATS and bool(node[1][1] > _MANY)


def _repeated(nodes: list[_Node]) -> Iterator[list[_Node]]:
    for node in nodes:
        for child in _children(node):
            if _is_loop(node):
                yield child
            yield from _repeated(child)


def _is_optional(node: _Node) -> bool:
    if node[0].name in _REPEATS and node[1][0] == 0:
        return True
    return any(all(map(_is_optional, child)) for child in _children(node))


def _flat(nodes: list[_Node]) -> Iterator[_Node]:
    for node in nodes:
        yield from _flat(_children(node)[0]) if node[0].name == "SUBPATTERN" else [node]


def _is_ambiguous(body: list[_Node]) -> bool:
    """An inner loop can swallow all that separates two turns, or two options match alike."""
    nodes = list(_flat(body))
    required = [node for node in nodes if not _is_optional(node)]
    for node in nodes:
        others = [other for other in required if other is not node]
        options = _children(node)
        if _is_loop(node):
            inside = _single(options[0])
            if all(inside & _characters_of(other) for other in others) and (inside or not others):
                return True
        elif not others and node[0].name in ("BRANCH", *_REPEATS):
            singles = [_single(option) for option in options]
            overlap = sum(map(len, singles)) > len(frozenset().union(*singles))
            if overlap or any(map(_is_ambiguous, options)):
                return True
        elif node[0].name == "BRANCH" and [] in options:
            # The parser turns `a|aa` into `a(|a)`, and `a|a` into `a(|)`.
            rests = [option for option in options if option]
            if not rests or others in rests:
                return True
    return False
