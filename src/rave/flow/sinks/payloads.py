"""Which part of an argument is dangerous, for the kinds of sink where not all of it is."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rave.flow import il
from rave.flow.facts import Harmless, Lacks, Mark
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role, Syntax
from rave.flow.sinks import commands, ledger, secrecy
from rave.flow.sinks.ledger import Landing
from rave.flow.summary import Trait
from rave.flow.values import contexts, layout
from rave.flow.values.taint import Taint, Taints
from rave.flow.values.values import (
    NOTHING,
    Atom,
    Entries,
    External,
    Instance,
    Items,
    Value,
    held,
    held_by,
    is_text,
    texts,
)

_FROM_REQUEST = re.compile(
    r"web\.request\.(?!.*json).*(\[\]|argument\(\)|data|body|string)$|web\.request\.\w+$"
)
_MAX_FILTER_DEPTH = 5
_EVALUATED = {"$where", "$function", "$accumulator", "$expr", "$regex"}
_BEYOND_ESCAPING = {Mark.AS_CODE: "script", Mark.AS_LINK: "link"}


def reach(m: Machine, landing: Landing, values: Sequence[Value]) -> None:
    if landing.kind == "arguments" and values[1:] and any(map(_is_list, values[1].atoms)):
        commands.of_program(m, values[0], values[1], landing.place)
    elif landing.kind == "arguments":
        commands.of_words(m, values, landing.place)
    elif landing.kind == "option":
        commands.options(m, values, landing.place, takes_value="-[a-zA-Z]")
    else:
        for value in values:
            _reach_one(m, landing, value)


def _is_list(atom: Atom) -> bool:
    return isinstance(atom, Items)


def _reach_one(m: Machine, landing: Landing, value: Value) -> None:
    alerts = m.visit.summary.alerts
    match landing.kind:
        case "program":
            commands.of_list(m, value, landing.place)
        case "command":
            alerts += ledger.alerts(m, landing, taints := held(value))
            quoted = [taint for taint in taints if Mark.SHELL_WORD in taint.facts]
            commands.options_in_text(m, quoted, landing.place)
        case "page":
            if Trait.OTHER_TYPE not in m.visit.guards:
                shown = markup(value) or (value.taints if Mark.BODY in landing.facts else ())
                for each, taints in _by_context(replace(landing, kind="html"), shown):
                    m.visit.if_html += ledger.alerts(m, each, taints)
        case "html":
            shown = held(value) if Mark.DECLARED_SAFE in landing.facts else markup(value)
            for each, taints in _by_context(landing, shown):
                alerts += ledger.alerts(m, each, taints)
        case "path":  # what was written into a buffer is no part of a path
            atoms = tuple(atom for atom in value.atoms if not isinstance(atom, External))
            alerts += ledger.alerts(m, landing, held(Value(atoms, value.taints)))
        case "log":
            alerts += ledger.alerts(m, landing, markup(value))
        case "lines":
            is_line = any(text.endswith("\n") for text in texts(value))
            alerts += ledger.alerts(m, landing, value.taints if is_line else ())
        case "logged":
            # An object shows its fields only if it is a data class.
            atoms = tuple(a for a in value.atoms if not isinstance(a, Instance) or not a.shared)
            secrecy.note_logged(m, held(Value(atoms, value.taints)))
        case "response":
            secrecy.check_response(m, held(value))
        case "nosql":
            alerts += ledger.alerts(m, landing, _filter(value))
            script = held(dict(layout.entries_of(value)).get("$where", NOTHING))
            ledger.reach(m, "query script", script, landing.place)
        case "sql":
            if not all(map(_is_query, value.atoms)):
                alerts += ledger.alerts(m, landing, filter(_may_be_sql, held(value)))
        case _:
            alerts += ledger.alerts(m, landing, held(value))


def in_template(m: Machine, landing: Landing, value: Value, *, is_escaped: bool) -> None:
    """An output of a template. The landing's facts say where in the page it stands."""
    beyond = (kind for mark, kind in _BEYOND_ESCAPING.items() if mark in landing.facts)
    if kind := next(beyond, "") if is_escaped else "html":
        landing = replace(landing, kind=kind, has_context=True)
        m.visit.summary.alerts += ledger.alerts(m, landing, held(value))


def _by_context(landing: Landing, taints: Taints) -> list[tuple[Landing, Taints]]:
    """Escaped text can still do harm in a script or as a link, and needs other advice there."""
    plain, result = [], []
    for taint in taints:
        is_escaped = Lacks("<") in taint.facts or Harmless("html") in taint.facts
        context = contexts.context(Syntax.HTML, taint.before) if is_escaped else ()
        if kinds := [kind for mark, kind in _BEYOND_ESCAPING.items() if mark in context]:
            result.append((replace(landing, kind=kinds[0]), (taint,)))
        else:
            plain.append(taint)
    return [(landing, tuple(plain)), *result]


def _may_be_sql(taint: Taint) -> bool:
    """Many things have a method `execute`."""
    if taint.before or Mark.ALTERED not in taint.facts:
        return True
    return taint.label is not Label.LOCAL and Mark.INDIRECT not in taint.facts


def _is_query(atom: Atom) -> bool:
    """One that an ORM has put together, and not a text that was read from a record."""
    return isinstance(atom, External) and bool(atom.table) and atom.name.endswith(")")


def markup(value: Value) -> Taints:
    """A dictionary is sent as JSON, and what an unknown call returns may be a whole response."""
    taints = value.taints if is_text(value) or any(map(_is_foreign_text, value.atoms)) else ()
    for atom in value.atoms:
        if isinstance(atom, Items) and atom.kind is not il.Collection.LIST:
            taints += markup(_body(atom)) if _is_sent_as_html(atom) else ()
    return taints


def _body(parts: Items) -> Value:
    first = layout.first(parts)
    return Value(tuple(atom for atom in first.atoms if not isinstance(atom, Items)), first.taints)


def _is_sent_as_html(parts: Items) -> bool:
    """The body may be followed by a status and by headers."""
    for position in (1, 2):
        for name, value in layout.entries_of(parts.fields.get(position, NOTHING)):
            if str(name).lower() == "content-type":
                return "html" in (value.string or "html")
    return True


def _is_foreign_text(atom: Atom) -> bool:
    if not isinstance(atom, External):
        return False
    if Role.TEXT in atom.known.roles:
        return True
    is_column = bool(atom.touch) and not atom.name.endswith(")")
    is_encoded = atom.parent and any(each.removes for each in atom.parent.known.sanitisers)
    return (
        is_column or bool(is_encoded) or "text" in atom.word or bool(_FROM_REQUEST.match(atom.name))
    )


def is_structured(atom: Atom) -> bool:
    if not isinstance(atom, External):
        return False
    is_json = atom.name.startswith(("web.request", "json.")) and "json" in atom.name
    return is_json or Role.STRUCTURED in atom.known.roles


def _filter(value: Value, depth: int = 0) -> list[Taint]:
    """Input that is evaluated, or that may be an object with operators rather than a string."""
    taints = list(value.taints) if any(map(is_structured, value.atoms)) else []
    for atom in value.atoms:
        if isinstance(atom, Entries | Items) and depth < _MAX_FILTER_DEPTH:
            for key, inner in atom.fields.items():
                if key != "$eq":
                    taints += held_by([inner]) if key in _EVALUATED else _filter(inner, depth + 1)
    return taints
