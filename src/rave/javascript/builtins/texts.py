"""The methods of strings, on constants and on input."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rave.flow import il
from rave.flow.data import affixes, comparisons, containers, strings
from rave.flow.facts import NUMBER, Mark, just, without
from rave.flow.machine import Machine
from rave.flow.sinks import ledger, payloads
from rave.flow.tracking import pieces
from rave.flow.values.contexts import HOLE
from rave.flow.values.heap import both, showing
from rave.flow.values.taint import Link, Taint
from rave.flow.values.values import (
    SOME_TEXT,
    UNKNOWN,
    Call,
    External,
    Test,
    Text,
    Value,
    const,
    held_by,
    texts,
)
from rave.javascript.builtins import callbacks, operators, patterns

_SAME: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(("toString", "valueOf"), str),
    **dict.fromkeys(("toLowerCase", "toLocaleLowerCase"), str.lower),
    **dict.fromkeys(("toUpperCase", "toLocaleUpperCase"), str.upper),
    "trim": str.strip,
    "trimStart": str.lstrip,
    "trimEnd": str.rstrip,
}
_FOLDED: dict[str, Callable[..., Any]] = {
    **_SAME,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "includes": str.__contains__,
    "replaceAll": str.replace,
    "replace": lambda text, old, new: text.replace(old, new, 1),
    "slice": lambda text, start, end=None: text[start:end],
}
_PARTS = frozenset("slice substring substr charAt at padStart padEnd repeat".split())
_COUNTS = frozenset(
    "indexOf lastIndexOf charCodeAt codePointAt localeCompare toFixed toISOString getTime".split()
)
_SEARCHES = frozenset({"match", "matchAll", "search"})
NAMES = frozenset({*_FOLDED, *_PARTS, *_COUNTS, *_SEARCHES, "split", "concat", "normalize"})
"""Those by which a value of unknown type is taken for a string."""
_OF_THE_START = just(Mark.ROOTED, Mark.ONE_SLASH, Mark.RELATIVE, Mark.NOT_OPTION, Mark.HOST)
_ENCODINGS = {"hex": NUMBER, "base64url": NUMBER, "base64": without("\n <>'\"`$;&|()*.:\\{[")}
_DANGEROUS = ("..", "../", "'", '"', "<", ";")
_FOLDERS = re.compile(r"path\.(resolve|join)\(\)|.*(realpath(Sync)?|cwd)\(\)")
_FORMAT = re.compile("%[sdifjoO]")


def call(m: Machine, text: Value, name: str, call: Call) -> Value:
    if folded := _fold(m, text, name, call):
        return folded
    first = call.get(0) or UNKNOWN
    text = text if text.taints else text.holding(pieces.content(m, text))
    expression = patterns.compiled(first)
    if name == "toString" and first.string in _ENCODINGS:
        return SOME_TEXT.holding(pieces.derived(m, text.taints, facts=_ENCODINGS[first.string]))
    if name in _SAME:
        return same(m, text)
    if name in _SEARCHES:
        expression = expression or patterns.compiled(patterns.construct(m, call))
        found = patterns.search(m, expression, text) if expression else UNKNOWN
        return UNKNOWN if name == "search" else found
    if name in ("replace", "replaceAll"):
        return _replace(m, text, first, call.get(1) or UNKNOWN, name == "replaceAll")
    if name == "split":
        return _split(m, text, first, expression)
    if name in ("startsWith", "endsWith"):
        return _has_affix(m, text, name, first)
    if name == "includes":
        return _includes(m, text, first)
    if name == "concat":
        return operators.text(m, [text, *call.values()])
    if name in _COUNTS:
        return UNKNOWN.holding(pieces.derived(m, text.taints, facts=NUMBER))
    if name == "normalize":
        return SOME_TEXT.holding(pieces.decoded(m, text.taints))
    if name == "repeat":
        ledger.reach(m, "size", first.taints)
    others = call.positional[1:] if name.startswith("pad") or name not in _PARTS else []
    return SOME_TEXT.holding(_part(m, each) for each in held_by([text, *others]))


def same(m: Machine, value: Value) -> Value:
    """As a string, to which a check of the value applies too."""
    atoms = value.atoms if all(isinstance(atom, Text) for atom in value.atoms) else SOME_TEXT.atoms
    return Value(atoms, pieces.derived(m, pieces.content(m, value), Link.SAME))


def _part(m: Machine, taint: Taint) -> Taint:
    facts = m.heap.facts(taint)
    if facts.isdisjoint(_OF_THE_START):
        return taint.then(m.place)
    return taint.then(m.place, link=Link.FRESH, facts=facts - _OF_THE_START)


def _fold(m: Machine, text: Value, name: str, call: Call) -> Value | None:
    plain = [each.constant.value for each in call.values() if each.constant]
    if text.string is None or text.taints or len(plain) < len(call.values()):
        return None
    with suppress(TypeError, ValueError):
        if name == "split" and len(plain) == 1 and isinstance(plain[0], str):
            return containers.new_items(m, list(map(const, text.string.split(plain[0]))))
        if name in _FOLDED and len(text.string) * len(str(plain)) < strings.MAX_TEXT * 100:
            return const(_FOLDED[name](text.string, *plain))
    return None


def _replace(m: Machine, text: Value, old: Value, new: Value, everywhere: bool) -> Value:
    if expression := patterns.compiled(old):
        return patterns.replaced(m, text, expression, new)
    new = callbacks.now(m, new, old) if callbacks.is_callable(new) else new
    if everywhere:
        return patterns.literally(m, text, old, new)
    return strings.replaced(m, text, old, new, everywhere=False)


def _split(m: Machine, text: Value, separator: Value, expression: External | None) -> Value:
    if expression:
        patterns.search(m, expression, text)
    taints = pieces.derived(m, text.taints, facts=without([separator.string or ""]))
    for taint in taints:  # input that holds the separator starts a part of its own
        taint.before = ""
    starts = {each.partition(HOLE)[0] for each in texts(text)}
    firsts = {each.partition(separator.string or HOLE)[:2] for each in starts}
    known = [const(first) for first, found in firsts if found and len(firsts) == 1]
    return containers.new_items(m, known, rest=Value(SOME_TEXT.atoms, taints))


def _has_affix(m: Machine, text: Value, name: str, affix: Value) -> Value:
    if not text.taints:
        return UNKNOWN
    if name == "endsWith":
        return affixes.ends_with(m, text, texts(affix))
    is_folder = all(map(_ends_in_a_name, affix.atoms))
    return affixes.starts_with(m, text, [f"{HOLE}name"] if is_folder else texts(affix))


def _ends_in_a_name(atom: object) -> bool:
    """Whether it is the path of a folder, with no separator at its end."""
    if not (isinstance(atom, External) and _FOLDERS.fullmatch(atom.name)):
        return False
    last = atom.call.positional[-1:] if atom.call and atom.word == "join()" else []
    return not any(text.endswith("/") for each in last for text in texts(each))


def _includes(m: Machine, text: Value, needle: Value) -> Value:
    is_resolved = any(taint.facts >= {Mark.RESOLVED, Mark.JOINED} for taint in text.taints)
    if is_resolved and ".." in (needle.string or ""):
        return UNKNOWN  # its dots have done their work, and are gone
    is_structured = any(map(payloads.is_structured, text.atoms))
    result = comparisons.compare(
        m, il.Relation.MEMBER, needle, SOME_TEXT.holding(text.taints), False
    )
    if result.test and is_structured and needle.string in _DANGEROUS:
        fails = both(result.test.fails, showing(text.taints, just(Mark.TESTED_AS_TEXT)))
        return Value(result.atoms, result.taints, Test(result.test.holds, fails))
    return result


def format_(m: Machine, call: Call) -> Value:
    """`util.format`."""
    template, *values = call.positional or [UNKNOWN]
    if template.string is None:
        return operators.text(m, call.values())
    first, *others = map(const, _FORMAT.split(template.string))
    parts = [first]
    for field, value, after in zip(_FORMAT.findall(template.string), values, others, strict=False):
        parts += [operators.binary(m, "|", value, value) if field[1] in "dif" else value, after]
    return operators.text(m, [*parts, *values[len(others) :]])


def interleaved(m: Machine, call: Call) -> Value:
    """A tagged template whose tag escapes nothing."""
    template, *values = call.positional or [UNKNOWN]
    parts = [part for n, value in enumerate(values) for part in (m.item(template, const(n)), value)]
    return operators.text(m, [*parts, m.item(template, const(len(values)))])
