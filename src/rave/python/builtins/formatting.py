"""`%`, `format` and `join`."""

import re
import string
from contextlib import suppress

from rave.flow.data import strings
from rave.flow.facts import NUMBER, ONE_LINE, Mark
from rave.flow.machine import Machine
from rave.flow.tracking import pieces
from rave.flow.values import layout
from rave.flow.values.contexts import HOLE
from rave.flow.values.values import (
    SOME_TEXT,
    UNKNOWN,
    Call,
    Entries,
    Text,
    Value,
    const,
    join_all,
    texts,
)

_PERCENT = re.compile(r"%(?:\((\w+)\))?[-#0 +]*[\d*]*(?:\.[\d*]+)?([a-zA-Z%])")
_REPRESENTATION = ONE_LINE | {Mark.CODE_LITERAL}


def look_up(m: Machine, value: Value, name: str) -> Value:
    """As a template or a format string looks a name up."""
    if name.isdecimal() or any(isinstance(atom, Entries) for atom in value.atoms):
        return m.item(value, const(int(name[:9]) if name.isdecimal() else name))
    return m.attribute(value, name)


def converted(m: Machine, value: Value, conversion: str) -> Value:
    """As a field of a format shows it."""
    if conversion in ("", "s"):
        return value
    facts = _REPRESENTATION if conversion in "ra" else NUMBER
    return SOME_TEXT.holding(pieces.derived(m, pieces.content(m, value), facts=facts))


def formatted(m: Machine, value: Value, conversion: str, spec: str) -> Value:
    if spec and not conversion:
        is_number = spec[-1] in "dfxXeg%,"
        return (
            converted(m, value, "d") if is_number else SOME_TEXT.holding(pieces.content(m, value))
        )
    return converted(m, value, conversion)


def _literal(text: str, template: Value) -> Value:
    return Value((Text(text),), template.taints) if HOLE in text else const(text)


def percent(m: Machine, template: Value, arguments: Value) -> Value:
    return join_all([_percent(m, text, template, arguments) for text in texts(template)])


def _percent(m: Machine, text: str, template: Value, arguments: Value) -> Value:
    fields = [field for field in _PERCENT.finditer(text) if field[2] != "%"]
    given = None if arguments.string is not None else layout.exactly(arguments)
    if given is None or len(given) != len(fields):
        given = [arguments] * len(fields)
    parts, at = [], 0
    for field, value in zip(fields, given, strict=True):
        value = m.item(arguments, const(field[1])) if field[1] else value
        parts += [_literal(text[at : field.start()], template), converted(m, value, field[2])]
        at = field.end()
    unplaced = [arguments] if HOLE in text and not fields else []
    return strings.build(m, [*parts, _literal(text[at:], template), *unplaced])


def format_method(m: Machine, template: Value, call: Call) -> Value:
    return join_all([_format(m, text, template, call) for text in texts(template)])


def _format(m: Machine, text: str, template: Value, call: Call) -> Value:
    parts, automatic = [], 0
    with suppress(ValueError):
        for literal, field, spec, conversion in string.Formatter().parse(text):
            parts.append(_literal(literal, template))
            if field is not None:
                first, *path = re.split(r"[.\[]", field.replace("]", ""))
                position = int(first[:9]) if first.isdecimal() else automatic
                automatic += not first
                value = call.named.get(first) if first.isidentifier() else call.get(position)
                value = value or call.more_named or call.more_positional or UNKNOWN
                for name in path:
                    value = look_up(m, value, name)
                parts.append(formatted(m, value, conversion or "", spec or ""))
                automatic += (spec or "").count("{}")
        if HOLE not in text or len(parts) > 1:
            return strings.build(m, parts)
    return strings.build(m, [Value(SOME_TEXT.atoms, template.taints), *call.values()])
