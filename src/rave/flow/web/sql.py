"""What a request does to records in SQL."""

import re

from rave.flow import names
from rave.flow.facts import Mark, just
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.summary import Action, Store, Table, Touch
from rave.flow.tracking import externals, pieces, stores
from rave.flow.values import layout
from rave.flow.values.taint import has
from rave.flow.values.values import Call, Entries, External, Items, Value, held, held_by, of, texts
from rave.flow.web import records

_NAME = r"""["`\[]?(?:\w+\.)?(\w+)["`\]]?"""
_STATEMENTS = {
    Action.READ: re.compile(rf"(?is)\s*select\b(?P<columns>.*?)\bfrom\s+{_NAME}"),
    Action.CREATE: re.compile(
        rf"(?is)\s*(?:insert|replace)\b[\w\s]*?into\s+{_NAME}\s*(?:\((?P<columns>.*?)\))?"
    ),
    Action.UPDATE: re.compile(rf"(?is)\s*update\s+{_NAME}\s+set\b(?P<columns>.*?)(?:\bwhere\b|$)"),
    Action.DELETE: re.compile(rf"(?is)\s*delete\s+from\s+{_NAME}(?P<columns>)"),
}
_CREATE_TABLE = re.compile(rf"(?is)create\s+table\s+(?:if\s+not\s+exists\s+)?{_NAME}\s*\(([^;]*)")
_ONLY_PUBLISHED = re.compile(rf"(?is)(?!.*\bor\b)\b{names.PUBLISHED.pattern}`? *= *(1|true)\b")
_PLACEHOLDER = re.compile(r"\?|%s|\$\d+|(?<!:):\w+|%\(\w+\)s")
_COUNTS = re.compile(r"(?i)\bset\s+(\w+)\s*=\s*\1\s*\+\s*1\s+where")
_COMPARED = re.compile(r"(?i)(\w+)\s*(?:=|\bin\s*\()\s*['\"]?$")
_LOOK_BACK = 80


def run(m: Machine, callee: External, sql: Value, call: Call) -> Value | None:
    """The rows, if the text of the statement says which table they are from."""
    text = max(texts(sql), key=len)
    for name, body in _CREATE_TABLE.findall(text):
        columns = frozenset(re.findall(r"(?:^|,)\s*[\"`]?(\w+)", body.lower()))
        m.visit.summary.tables.add(Table(records.table(name), columns))
    found = [(action, each.match(text)) for action, each in _STATEMENTS.items()]
    action, match = next(((a, match) for a, match in found if match), (Action.READ, None))
    if not match:
        return None
    store = records.table(match[2 if action is Action.READ else 1])
    parameters = [value for value in call.values() if value is not sql]
    taints = held_by([sql, *parameters])
    touch = records.note(m, Touch(store, m.place), Action.READ if _COUNTS.search(text) else action)
    touch.by_input = has(taints, Label.REMOTE)
    if action is not Action.CREATE:
        _choose(m, touch, text, sql, parameters)
        records.note_scope(m, touch, taints)
    listed = [re.findall(r"\w+|\*", each) for each in (match["columns"] or "").split(",")]
    if action in (Action.CREATE, Action.UPDATE):
        _write_row(m, store, [words[0] for words in listed if words], text, sql, parameters)
    result = externals.new(m, f"{callee.name}()", callee)
    result.table, result.touch = store, touch
    if action is not Action.READ:
        return of(result)
    selected = tuple(words[-1] for words in listed if words)
    is_count = all(words[:1] in (["count"], ["COUNT"], ["sum"], ["SUM"]) for words in listed)
    tables = [store, *map(records.table, re.findall(rf"(?i)\bjoin\s+{_NAME}", text))]
    rows = [pieces.stored(m, each, () if "*" in selected else selected) for each in tables]
    if ".*" in match["columns"]:  # all the columns of one table, which is as a rule the first
        rows[1:] = pieces.derived(m, tuple(rows[1:]), facts=just(Mark.PART))
    return Value((result,), (*(() if is_count else rows), *records.owned(m, taints)))


def _choose(m: Machine, touch: Touch, text: str, sql: Value, parameters: list[Value]) -> None:
    """Pair each value after WHERE with the column that it is compared with."""
    start = where.start() if (where := re.search(r"(?i)\bwhere\b", text)) else len(text)
    slots = list(_PLACEHOLDER.finditer(text))
    values = _in_order(parameters)
    for position, slot in enumerate(slots):
        if slot.start() > start:
            by_name = dict(layout.entries_of(parameters[0])) if parameters else {}
            value = values[position] if values and len(values) == len(slots) else None
            value = by_name.get(slot[0].strip(":%()s") if "%" in slot[0] else slot[0][1:], value)
            taints = held(value) if value else held_by(parameters)
            records.choose_by(m, touch, _column_before(text[: slot.start()]), taints)
    touch.is_published |= bool(_ONLY_PUBLISHED.search(text, start))
    for taint in sql.taints:
        if len(taint.before) > start:
            records.choose_by(m, touch, _column_before(taint.before), (taint,))


def _column_before(text: str) -> str:
    return names.words(found[1]) if (found := _COMPARED.search(text[-_LOOK_BACK:])) else ""


def _in_order(parameters: list[Value]) -> list[Value] | None:
    if len(parameters) == 1 and isinstance(parameters[0].only, Items | Entries):
        return layout.exactly(parameters[0]) if isinstance(parameters[0].only, Items) else None
    return parameters


def _write_row(
    m: Machine, store: Store, columns: list[str], text: str, sql: Value, parameters: list[Value]
) -> None:
    m.visit.summary.tables.add(Table(store, frozenset(columns)))
    stores.write(m, store, "", Value((), sql.taints))
    values = _in_order(parameters)
    listed = re.search(r"(?is)\bvalues\s*\((.*)", text) or re.search(r"(?is)\bset\b(.*)", text)
    slots = listed[1].split(",") if listed else []
    bound = [name for name, slot in zip(columns, slots, strict=False) if _PLACEHOLDER.search(slot)]
    if values and bound and len(values) >= len(bound):
        for name, value in zip(bound, values, strict=False):
            stores.write(m, store, name, value)
    else:
        for value in parameters:
            stores.write(m, store, "", value)
