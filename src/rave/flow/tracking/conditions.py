"""Select a call's arguments, and test a model's conditions on them."""

import functools
import re

from rave.flow.machine import Machine
from rave.flow.models.schema import Matcher
from rave.flow.values import layout
from rave.flow.values.values import (
    Atom,
    Call,
    Class,
    Const,
    Entries,
    External,
    Function,
    Items,
    Slot,
    Text,
    Value,
    of,
    text_of,
)

_MAX_DEPTH = 3


def applies(
    m: Machine, matcher: Matcher, callee: External | None = None, call: Call | None = None
) -> bool:
    if matcher.imports and m.module.imports.isdisjoint(matcher.imports):
        return False
    if matcher.mentions and not _mentions(matcher.mentions, m.module.text):
        return False
    if not matcher.when and not matcher.unless:
        return True

    def holds(selector: str, pattern: str) -> bool:
        values = select(selector, callee, call or Call(m.place))
        shown = [describe(atom) for value in values for atom in value.atoms]
        classes = (atom for value in values for atom in value.atoms if isinstance(atom, Class))
        shown += [base.name for each in classes for base in each.foreign]
        missing = "?" if call and call.more_named else "absent"
        return any(re.fullmatch(pattern, each, re.DOTALL) for each in shown or [missing])

    return all(holds(*each) for each in matcher.when.items()) and not any(
        holds(*each) for each in matcher.unless.items()
    )


@functools.lru_cache(maxsize=256)
def _mentions(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text))


def select(
    selector: str, callee: External | None, call: Call, receiver: Value | None = None
) -> list[Value]:
    """`0|sql` is the first argument or the one named sql. docs/extending.md has the other forms."""
    if selector == "*":
        return call.values()
    if selector == "receiver":
        return [receiver] if receiver else [of(callee.parent)] if callee and callee.parent else []
    if selector.startswith("made "):
        makers = (each.call for each in (callee.ancestry() if callee else ()) if each.call)
        return next(filter(None, (select(selector[5:], None, each) for each in makers)), [])
    for option in selector.split("|"):
        if option.endswith(":") and option[:-1].isdecimal():
            return [*call.positional[int(option[:-1]) :], *filter(None, [call.more_positional])]
        option, _, key = option.partition(".")
        if value := call.get(int(option)) if option.isdecimal() else call.named.get(option):
            found = (
                [each for name, each in layout.entries_of(value) if name == key] if key else [value]
            )
            if found:
                return found
    is_spread = selector[:1].isdecimal() and not (call.more_named and not call.positional)
    return [call.more_positional] if call.more_positional and is_spread else []


def describe(atom: Atom, depth: int = 0) -> str:
    """Much as it would be written, with `?` for what is not known."""

    def inner(value: Value) -> str:
        return "|".join(describe(each, depth + 1) for each in value.atoms)

    match atom:
        case Const(str() | bytes()):
            return f"'{text_of(atom)}'"
        case Const():
            return text_of(atom)
        case Text():
            return "~" + atom.template.replace("\0", "?")
        case Function() | Class():
            return atom.qualified
        case _ if depth > _MAX_DEPTH:
            return "?"
        case External():
            marks = atom.fields.get(Slot.MARKS, Value(())).atoms
            return atom.name + "".join(f" +{text_of(mark)}" for mark in marks)
        case Items():
            shown = (
                inner(v) for key, v in atom.fields.items() if key is not Slot.LENGTH and v.atoms
            )
            return f"[{', '.join(shown)}]"
        case Entries():
            shown = (f"'{key}': {inner(value)}" for key, value in layout.pairs(atom))
            return f"{{{', '.join(shown)}}}"
    return "?"
