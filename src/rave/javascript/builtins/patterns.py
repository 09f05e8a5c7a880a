"""Regular expressions, which the engine reads in Python's syntax."""

import re

from rave.flow.data import matching, strings
from rave.flow.facts import Lacks, Mark, just, without
from rave.flow.machine import Machine
from rave.flow.tracking import externals, pieces
from rave.flow.values import regex
from rave.flow.values.values import UNKNOWN, Call, External, Test, Value, const, of
from rave.javascript.builtins import callbacks

_NAME = "RegExp()"
_DIFFERENT = re.compile(r"\\[pP]\{[^}]*\}|\\u\{\w+\}|\\k<\w+>|\\c\w|\\.|\(\?<(?=\w)|\[\^\]|[$^]")
_SINGLE = re.compile(r"\\?(\W)|\[\\?([^\w^])\]")
_LEADING_DOTS = re.compile(r"\^\((\?:)?\\\.\\\.[^\w.]*\)\+")
_ESCAPES_MATCH = re.compile(r"\\\$[1&]")


def _translated(pattern: str) -> str:
    def one(found: re.Match[str]) -> str:
        text = found[0]
        if text[:3] in (r"\p{", r"\u{") or text[:2] == r"\c":
            return r"\w" if text[3:4] in "LN" or text[1] != "p" else r"\S\s"
        others = {"(?<": "(?P<", "[^]": r"[\s\S]"}
        return r"\S" if text[:3] in (r"\P{", r"\k<") else others.get(text, text)

    return _DIFFERENT.sub(one, pattern)


def make(m: Machine, pattern: Value, flags: Value) -> Value:
    if compiled(pattern):
        return pattern
    made = externals.new(m, _NAME)
    source = const(_translated(pattern.string)) if pattern.string is not None else pattern
    made.call = Call(m.place, [source, flags])
    return of(made)


def construct(m: Machine, call: Call) -> Value:
    externals.check_sinks(m, externals.root(m, "RegExp"), call)
    return make(m, call.get(0) or UNKNOWN, call.get(1) or const(""))


def compiled(value: Value) -> External | None:
    return next((a for a in value.atoms if isinstance(a, External) and a.name == _NAME), None)


def _parts(expression: External) -> tuple[str, str]:
    assert expression.call
    pattern, flags = expression.call.positional
    return pattern.string or "", flags.string or ""


def search(m: Machine, expression: External, subject: Value) -> Value:
    externals.note_upload_checked(m, subject.taints)
    callee, result = externals.member(m, expression, "exec"), externals.new(m, "match")
    found = matching.call(m, callee, Call(m.place, [subject]), result)
    if "m" in _parts(expression)[1] and found.test:  # its anchors are those of any line
        return Value(found.atoms, found.taints, Test({}, found.test.fails))
    return found


def replaced(m: Machine, text: Value, expression: External, new: Value) -> Value:
    pattern, flags = _parts(expression)
    if "g" not in flags:
        search(m, expression, text)
        new = callbacks.now(m, new, text) if callbacks.is_callable(new) else new
        result = strings.replaced(m, text, UNKNOWN, new, everywhere=False)
    elif (single := _SINGLE.fullmatch(pattern)) and new.string and pattern != ".":
        return literally(m, text, const(single[1] or single[2]), new)
    else:
        if _ESCAPES_MATCH.fullmatch(new.string or "") and "\\" in regex.caught(pattern):
            new = const("")
        callee = externals.member(m, expression, "replace")
        result = matching.call(m, callee, Call(m.place, [new, text]), externals.new(m, "match"))
    is_normal = all(Mark.RESOLVED in taint.facts for taint in text.taints)
    is_all = "g" in flags and pattern in (r"\.\.", r"\.{2,}", r"\.\.+")
    if new.string == "" and (is_all or (is_normal and _LEADING_DOTS.match(pattern))):
        return Value(result.atoms, pieces.derived(m, result.taints, facts=just(Lacks(".."))))
    return result


def literally(m: Machine, text: Value, old: Value, new: Value) -> Value:
    """Of every occurrence. A shell's single quotes may be closed and opened again around one."""
    result = strings.replaced(m, text, old, new, everywhere=True)
    if old.string == "'" and new.string in ("'\\''", "'\"'\"'"):
        return Value(result.atoms, pieces.derived(m, result.taints, facts=without("'")))
    return result
