"""Calls whose target is known only by its name, or is chosen by one: all that could be meant."""

import re
from contextlib import suppress

from rave.flow import il
from rave.flow.facts import Mark, just
from rave.flow.interpret import functions, parameters, variables
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role
from rave.flow.program import Question
from rave.flow.tracking import pieces
from rave.flow.values.contexts import HOLE
from rave.flow.values.taint import Link, has
from rave.flow.values.values import (
    MAX_OWN_ATOMS,
    NOTHING,
    Atom,
    Bound,
    Call,
    Class,
    External,
    Function,
    Import,
    Instance,
    Value,
    held_by,
    join_all,
    of,
    texts,
)
from rave.flow.visit import UnreachableError

MAX_CANDIDATES = 16
_ASSUMED = just(Mark.ASSUMED)
_COMPOUND = re.compile(r"[a-z0-9](_[a-z]|[A-Z])")


def on_unknown_object(m: Machine, callee: External, call: Call) -> Value | None:
    """The result, if the project has methods of this name that the call matters to."""
    word, is_unknown = callee.word, callee.name.startswith("?")
    if callee.table or word in m.special.common or not callee.parent or word.endswith(")"):
        return None
    is_telling = bool(_COMPOUND.search(word))
    is_made_by_library = "(" in callee.name or m.project.is_standard(callee.package)
    is_made_by_library |= callee.parent.word[:1].isupper()  # a base class's own method
    if not is_unknown and (is_made_by_library or not is_telling):
        return None
    if word not in m.wanted_words and not has(held_by(call.values()), Label.REMOTE):
        m.visit.skipped.add(word)
        return None
    if not (targets := _methods(m, word, call)).atoms:
        return None
    return m.call(targets, call if is_telling else _assumed(m, call))


def on_query(m: Machine, callee: External, call: Call) -> None:
    """Run the project's own method of a query for its sinks. Its result is still a query."""
    if callee.table and not callee.known.roles and has(held_by(call.values()), Label.REMOTE):
        own = [
            each
            for each in _methods(m, callee.word, call).atoms
            if isinstance(each, Bound) and _extends_queries(each.function.innermost.owner)
        ]
        if own:
            with suppress(UnreachableError):
                m.call(Value(tuple(own)), call)


def _extends_queries(owner: Class | None) -> bool:
    return owner is not None and any(Role.OWN_QUERIES in b.known.roles for b in owner.foreign)


def overriding(m: Machine, abstract: Function, call: Call) -> Value | None:
    """`call` has the receiver first."""
    plain = call.having(call.positional[1:])
    targets = _methods(m, abstract.name, plain, abstract.owner) if abstract.owner else NOTHING
    return m.call(targets, plain) if targets.atoms else None


def _methods(m: Machine, name: str, call: Call, ancestor: Class | None = None) -> Value:
    references = m.ask(Question.CLASSES_WITH_METHOD, name)
    found: list[Atom] = []
    for reference in references if len(references) <= MAX_CANDIDATES else ():
        owner = variables.class_at(m, reference)
        method = owner.method(name) if owner and ancestor in (None, *owner.lineage) else None
        if owner and method and not method.code.is_abstract and method not in m.visit.stack:
            if method.code.receiver is il.Receiver.NONE:
                found += [method] * functions.accepts(method, call, 0)
            elif functions.accepts(method, call, 1):
                is_class = method.code.receiver is il.Receiver.CLASS
                found.append(Bound(method, of(owner) if is_class else parameters.typical(m, owner)))
    return Value(tuple(found))


def _assumed(m: Machine, call: Call) -> Call:
    def marked(value: Value) -> Value:
        return Value(value.atoms, pieces.derived(m, value.taints, Link.SAME, _ASSUMED))

    named = {name: marked(value) for name, value in call.named.items()}
    positional = list(map(marked, call.positional))
    return Call(call.place, positional, named, call.more_positional, call.more_named)


def members(m: Machine, holder: Value, name: Value) -> Value:
    """The functions and classes of an object or a module that a computed name could choose."""
    patterns = [".*".join(map(re.escape, text.split(HOLE))) for text in texts(name)]
    fitting = re.compile("|".join(patterns))
    found = []
    for atom in holder.atoms:
        words = [word for word in _callable_members(m, atom) if fitting.fullmatch(word)]
        public = [word for word in words if not word.startswith("_")] or words
        found += [
            m.attribute(Value((atom,), holder.taints), word) for word in public[:MAX_OWN_ATOMS]
        ]
    return join_all(found)


def _callable_members(m: Machine, holder: Atom) -> list[str]:
    if isinstance(holder, Import):
        scope = variables.scope_of(m, holder.stem)
        tables = [scope.fields] if scope else []
    elif isinstance(holder, Instance | Class):
        tables = [
            each.fields for each in (holder.of if isinstance(holder, Instance) else holder).lineage
        ]
    else:
        return []
    words = (
        str(word)
        for table in tables
        for word, value in table.items()
        if not str(word).startswith("__") and any(map(_is_callable, value.atoms))
    )
    return list(dict.fromkeys(words))


def _is_callable(atom: Atom) -> bool:
    if isinstance(atom, Function):
        return atom.code.accessor is il.Accessor.NONE
    return isinstance(atom, Class) or (isinstance(atom, Import) and bool(atom.member))
