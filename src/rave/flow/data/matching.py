"""Regular expressions in the program: as checks, as filters, and as a way to hang it."""

import functools
import re

from rave.flow.facts import FIXED, NO_FACTS, Facts, Mark, without
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role
from rave.flow.sinks import ledger
from rave.flow.tracking import conditions, pieces
from rave.flow.values import contexts, regex
from rave.flow.values.heap import showing
from rave.flow.values.taint import has
from rave.flow.values.values import (
    NOTHING,
    SOME_TEXT,
    Call,
    External,
    Function,
    Test,
    Value,
    held,
    texts,
)

ROLES = frozenset({Role.MATCH, Role.SEARCH, Role.FULL_MATCH, Role.SUBSTITUTE})
_LITERAL_START = re.compile(r"\^?((?:[\w:/-]|\\[./]|s\?)+)")
_NO_SECOND_SLASH = re.compile(r"\^?/(\(\?!\[?/[\\\]]*\)|\[\^/[^]]*\](?![*?]))[^|]*$")


def call(m: Machine, callee: External, call: Call, result: External) -> Value:
    roles = callee.known.roles
    given = [*conditions.select("made 0|pattern", callee, call), *call.positional]
    given += [call.named[name] for name in ("pattern", "repl", "string") if name in call.named]
    expression, first, second = [*given, NOTHING, NOTHING, NOTHING][:3]
    subject = second if Role.SUBSTITUTE in roles else first
    pattern, taints = expression.string, pieces.content(m, subject)
    if pattern and taints and regex.backtracks(pattern):
        ledger.reach(m, "backtracking", taints)
    elif pattern and taints and Role.MATCH not in roles and regex.is_quadratic(pattern):
        ledger.reach(m, "rescanning", taints)
    if Role.SUBSTITUTE in roles:
        if functions := [atom for atom in first.atoms if isinstance(atom, Function)]:
            count = len(functions[0].parameters) if functions[0].code.is_lenient else 1
            first = m.call(first, Call(call.place, [Value((result,), taints)] * count))
        removed = regex.caught(pattern or "") - set("".join(texts(first)))
        cleaned = pieces.derived(m, taints, facts=without(removed))
        return Value(SOME_TEXT.atoms, cleaned).holding(held(first))
    if pattern is None:
        # The pattern is the program's own, but we cannot read it.
        is_own = not has(expression.taints, Label.REMOTE)
        holds = showing(taints, FIXED) if Role.FULL_MATCH in roles and is_own else {}
        return Value((result,), pieces.derived(m, taints), Test(holds, {}))
    if not taints:
        return Value((result,))
    facts = _if_it_matches(pattern, Role.SEARCH not in roles, Role.FULL_MATCH in roles)
    is_search = Role.SEARCH in roles
    absent = without([*regex.caught(pattern), *regex.caught_words(pattern)] if is_search else ())
    groups = without(regex.excluded(pattern, from_start=True, to_end=True))
    test = Test(showing(taints, facts), showing(taints, absent))
    return Value((result,), pieces.derived(m, taints, facts=groups), test)


@functools.lru_cache(maxsize=1024)
def _if_it_matches(pattern: str, from_start: bool, to_end: bool) -> Facts:
    facts = without(regex.excluded(pattern, from_start=from_start, to_end=to_end))
    if not (from_start or pattern.startswith("^")):
        return facts
    start = found[1] if (found := _LITERAL_START.match(pattern)) else ""
    if "//" in start and contexts.fixes_host(start.replace("\\", "").replace("?", "")):
        facts |= NO_FACTS if start.endswith("//") else {Mark.HOST}
    first = regex.first_characters(pattern)
    if first == {"/"}:
        facts |= {Mark.ROOTED}
        if _NO_SECOND_SLASH.match(pattern):
            facts |= {Mark.ONE_SLASH}
    return facts if "-" in first else facts | {Mark.NOT_OPTION}
