"""What a call of an ORM or a query builder chooses, and what it stores."""

import re
from collections.abc import Hashable, Iterator

from rave.flow import il, names
from rave.flow.facts import CONFINED, Mark, just
from rave.flow.interpret import library_calls
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role
from rave.flow.program import WHOLE, Question
from rave.flow.sinks import secrecy
from rave.flow.summary import Action, Store, Table, Touch, Trait
from rave.flow.tracking import externals, pieces, stores
from rave.flow.values import layout
from rave.flow.values.heap import showing
from rave.flow.values.taint import has, having
from rave.flow.values.values import (
    NOTHING,
    Call,
    Class,
    Entries,
    External,
    Items,
    Test,
    Value,
    const,
    held,
    held_by,
    of,
)
from rave.flow.web import guards, records, sql

_OF_QUERIES = {*records.ACTIONS, Role.QUERY, Role.REFINES, Role.BY_KEY, Role.PROJECTION, Role.JOIN}
_OPERATOR = re.compile(r"\$\w+|AND|OR|NOT|equals|in|not|is|some|every|connect")
_NARROWS = ("select", "attributes", "columns", "omit", "projection")
_PRISMA_MODEL = re.compile(r"(?ms)^model\s+(\w+)\s*\{(.*?)^\}")
_PRISMA_COLUMN = re.compile(r"(?m)^\s*(\w+)\s+(?:String|Int|BigInt|Boolean|DateTime|Json|Bytes)")
_FINDS_ONE = re.compile("get|find(Unique|First|One|OneBy|ByPk|ById)")
_HIDES_COLUMNS = r"select: *false|@Exclude\(|toJSON *[(:=]|defaultScope"
_MAX_DEPTH = 6


def call_special(m: Machine, callee: External, receiver: Value, call: Call) -> Value | None:
    """Of a call that names a table, prepares a statement, or is a tagged template."""
    if callee.known.sinks and (text := _tagged(call)):  # its values are sent as parameters
        plain = call.having([const(text), *call.positional[1:]])
        return library_calls.as_modelled(m, callee, receiver, plain)
    if externals.has_role(m, callee, Role.STATEMENT, call):
        externals.check_sinks(m, callee, call)
        statement = externals.new(m, "statement")
        statement.call = call
        return of(statement)
    for name in externals.arguments(m, callee, Role.TABLE, call) if callee.known.roles else ():
        if store := table_of(name):
            made = externals.new(m, f"{callee.name}()", callee)
            made.table, made.touch, made.call = store, None, call
            _declare(m, store, call.get(1) or NOTHING)
            return of(made)
    return None


def _tagged(call: Call) -> str:
    """The text of a tagged template, with a placeholder for each value."""
    texts = (call.get(0) or NOTHING).only
    if not (isinstance(texts, Items) and texts.kind is il.Collection.TUPLE):
        return ""
    parts = [each.string for each in layout.leading(texts) if each.string is not None]
    return "?".join(parts) if len(parts) == len(call.positional) == layout.length(texts) else ""


def table_of(value: Value) -> Store | None:
    for atom in value.atoms:
        if isinstance(atom, External | Class) and atom.table:
            return atom.table
        if isinstance(atom, External) and atom.born < 0 and atom.word[:1].isupper():
            return records.table(atom.word)
    name = re.match(r"\w+", value.string or "")
    return records.table(name[0]) if name else None


def _declare(m: Machine, store: Store, columns: Value) -> None:
    if isinstance(schema := columns.only, External) and schema.call:
        columns = schema.call.get(0) or NOTHING
    listed = frozenset(str(name) for name, _ in layout.entries_of(columns))
    m.visit.summary.tables.add(Table(store, listed))


def declare_prisma_models(m: Machine) -> None:
    for path in m.ask(Question.TEMPLATES, "*.prisma"):
        m.depend(path, WHOLE)
        for name, body in _PRISMA_MODEL.findall(m.project.template(path)):
            columns = frozenset(_PRISMA_COLUMN.findall(body))
            m.visit.summary.tables.add(Table(records.table(name), columns))


def query(m: Machine, callee: External, receiver: Value, call: Call) -> Value | None:
    holder = callee.parent
    if holder and holder.name == "statement" and holder.call and holder.call.positional:
        found = sql.run(m, callee, holder.call.positional[0], call)
        return found and _if_found(m, callee, call, found)
    roles = {role for role in callee.known.roles if externals.has_role(m, callee, role, call)}
    arguments, store = call.values(), callee.table
    if (
        Role.QUERY in roles
        and arguments
        and not callee.touch
        and _names_table(arguments[0], callee)
    ):
        store, arguments = table_of(arguments[0]), arguments[1:]
    elif Role.COLLECTION in roles and holder and not store and not holder.word.endswith(")"):
        store = records.table(holder.word.lstrip("?").removesuffix("Model"))
    is_constructor = bool(callee.table) and not callee.touch and callee.word.endswith(")")
    if not store or not (is_constructor or roles & _OF_QUERIES or Role.COLLECTION in roles):
        return None
    action = Action.CREATE if is_constructor else records.action_of(roles)
    given = [touch for each in arguments if (touch := _as_record(each, store))]
    arguments = [each for each in arguments if not _as_record(each, store)]
    if action is Action.CREATE and (given or (callee.touch and not arguments)):
        action = Action.UPDATE
    touch = callee.touch or next(iter(given), None) or Touch(store, m.place)
    touch = records.note(m, touch, action or Action.READ)
    touch.joins |= Role.JOIN in roles
    if (Role.REFINES not in roles and Role.PROJECTION not in roles) or not callee.touch:
        _apply(m, touch, action, arguments, by_key=Role.BY_KEY in roles)
    result = externals.new(m, f"{callee.name}()", callee)
    result.table, result.touch = store, touch
    rows = having(receiver.taints, Label.STORED) or (pieces.stored(m, store),)
    options = [key for each in arguments for key, _ in layout.entries_of(each)]
    if (
        action
        or Role.PROJECTION in roles
        or any(key in _NARROWS for key in options)
        or _was_narrowed(callee)
        or (guards.is_people(store.name) and m.ask(Question.MENTIONS, _HIDES_COLUMNS))
    ):
        rows = pieces.derived(m, rows, facts=just(Mark.PART))
    if not (touch.by_input or touch.scoped) and any(map(_selects_personal_data, arguments)):
        m.visit.traits.add(Trait.SHOWS_PERSONAL_DATA)
    own = records.owned(m, (*receiver.taints, *held_by(arguments)))
    return _if_found(m, callee, call, Value((result,), (*rows, *own)))


def _selects_personal_data(options: Value) -> bool:
    columns = layout.entries_of(dict(layout.entries_of(options)).get("select", NOTHING))
    return any(secrecy.PERSONAL.fullmatch(str(name)) for name, _ in columns)


def _if_found(m: Machine, callee: External, call: Call, record: Value) -> Value:
    """A key that finds a record is one that the database has. MySQL also takes `1/..` for 1."""
    touch = record.only.touch if isinstance(record.only, External) else None
    if not touch or touch.key_column != "id" or not _FINDS_ONE.fullmatch(callee.word):
        return record
    keys = [taint for taint in held_by(call.values()) if taint.path() == touch.key]
    if not keys or m.ask(Question.MENTIONS, "mysql|mariadb"):
        return record
    return Value(record.atoms, record.taints, Test(showing(keys, CONFINED), {}))


def _was_narrowed(callee: External) -> bool:
    """As by `select({ id })`, before the table is named."""
    holder = callee.parent
    return bool(holder and holder.word == "select()" and holder.call and holder.call.positional)


def _names_table(value: Value, callee: External) -> bool:
    if value.string is not None:
        return callee.word in ("from", "into", "table") and callee.package not in (
            "Array",
            "Buffer",
        )
    return any(
        (isinstance(atom, Class) and atom.table)
        or (isinstance(atom, External) and atom.table and not atom.touch)
        for atom in value.atoms
    )


def _as_record(value: Value, store: Store) -> Touch | None:
    """The query that found it, if it is a whole record of this table."""
    foreign = (atom for atom in value.atoms if isinstance(atom, External))
    return next((a.touch for a in foreign if a.table == store and a.word[-1] in ")]"), None)


def _apply(
    m: Machine, touch: Touch, action: Action | None, arguments: list[Value], *, by_key: bool
) -> None:
    """Tell the conditions from the data, as the libraries order and name them."""
    conditions: list[tuple[str, Value]] = []
    data: list[Value] = []
    has_where = any("where" in dict(layout.entries_of(each)) for each in arguments)
    is_pair = len(arguments) in (2, 3) and arguments[0].string is not None and action is None
    for position, value in enumerate(() if is_pair else arguments):
        options = dict(layout.entries_of(value))
        if "where" in options or ("data" in options and action):
            conditions += _conditions(options.get("where", NOTHING), "")
            data += [
                options[key] for key in ("data", "create", "update", "defaults") if key in options
            ]
        elif action is Action.CREATE or (
            action is Action.UPDATE and (has_where or position == min(1, len(arguments) - 1))
        ):
            data.append(options.get("$set", value))
        elif not position:
            conditions += _conditions(value, "id" if by_key or action else "")
    if is_pair:  # `where("id", id)`, or `where("owner = :id", { id })`
        column = re.match(r"(?:\w+\.)?(\w+)", arguments[0].string or "")
        conditions.append((column[1] if column else "", arguments[-1]))
    touch.is_published |= any(_shows_to_all(dict(layout.entries_of(each))) for each in arguments)
    for name, value in conditions:
        records.choose_by(m, touch, names.words(name), held(value))
    records.note_scope(m, touch, held_by(value for _, value in conditions))
    for value in data:
        _store(m, touch, value)


def _shows_to_all(options: dict[Hashable, Value]) -> bool:
    """Whether it asks only for records that are marked as public."""
    tests = layout.entries_of(options["where"]) if "where" in options else options.items()
    return any(
        names.PUBLISHED.fullmatch(names.words(str(column))) and value.atoms == const(True).atoms
        for column, value in tests
    )


def _store(m: Machine, touch: Touch, value: Value) -> None:
    touch.by_input |= touch.action is Action.CREATE and has(held(value), Label.REMOTE)
    for items in (atom for atom in value.atoms if isinstance(atom, Items)):
        value = layout.first(items)
    for name, inner in layout.entries_of(value):
        if key := dict(layout.entries_of(inner)).get("connect"):  # a relation, by its key
            stores.write(m, touch.store, f"{name}Id", Value(NOTHING.atoms, held(key)))
    records.write_fields(m, touch.store, value)


def _conditions(value: Value, name: str, depth: int = 0) -> Iterator[tuple[str, Value]]:
    """Each value that a column is compared with, and that column's name."""
    for atom in value.atoms if depth < _MAX_DEPTH else ():
        if isinstance(atom, Entries):
            for key, inner in atom.fields.items():
                is_column = isinstance(key, str) and not _OPERATOR.fullmatch(key)
                column = f"{name}_id" if key == "id" and depth and name else str(key)
                yield from _conditions(inner, column if is_column else name, depth + 1)
        elif isinstance(atom, Items):
            for inner in atom.fields.values():
                yield from _conditions(inner, name, depth + 1)
        elif isinstance(atom, External) and atom.call and Role.APPLIES in atom.known.roles:
            first = (atom.call.get(0) or NOTHING).only  # `eq(notes.id, id)`, or `and(...)`
            column = first.word if isinstance(first, External) and not first.call else name
            for inner in atom.call.values()[column != name :]:
                yield from _conditions(inner, column, depth + 1)
            return
    if value.taints:
        yield name, Value(NOTHING.atoms, value.taints)
