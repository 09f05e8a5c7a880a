"""Building text from constant pieces and holes."""

import os
import re
from collections.abc import Sequence

from rave.flow.data import containers
from rave.flow.facts import NO_FACTS, Facts, Lacks, Mark, just, without
from rave.flow.machine import Machine
from rave.flow.sinks import ledger
from rave.flow.tracking import pieces
from rave.flow.values import contexts, layout
from rave.flow.values.contexts import HOLE
from rave.flow.values.taint import Link, Taint, Taints, distinct
from rave.flow.values.values import SOME_TEXT, Const, Text, Value, const, held, texts

MAX_TEXT = 4000
_MAX_VARIANTS = 4
_ESCAPED = just(Lacks("<"), Lacks(">"))
_OF_THE_WHOLE = just(Mark.RESOLVED, Mark.RELATIVE)


_SECRET_LINK = re.compile(
    rf"(?i)(https?://|{HOLE}(://)?)\S*(reset|recover|magic|verif|confirm)\S*[=/]{HOLE}"
)
_HOST_HEADER = re.compile(r"(?i)request\.(headers.*\b(host|origin)|host(name|_url)?|url_root)\b")


def build(m: Machine, parts: Sequence[Value]) -> Value:
    variants = [""]
    placed: list[tuple[Taints, list[str]]] = []
    for part in parts:
        if constant := part.string if not part.taints else None:
            variants = [_shortened(start + constant) for start in variants]
            continue
        if taints := pieces.content(m, part):
            placed.append((taints, variants))
        options = texts(part)
        if len(variants) * len(options) > _MAX_VARIANTS:
            known = [text for text in options if not text.startswith(HOLE)]
            shared = os.path.commonprefix(known)  # noqa: RUF071 (these are not paths)
            options = [shared + HOLE] if variants == [""] else [HOLE]
        variants = [_shortened(start + end) for start in variants for end in options]
    atoms = tuple(Text(text) if HOLE in text else Const(text) for text in dict.fromkeys(variants))
    result = [
        _placed(m, taint, prefix, variants[0])
        for taints, prefixes in placed
        for prefix in dict.fromkeys(prefixes)
        for taint in taints
    ]
    if len(result) > 1 and "<" in variants[0]:
        _check_escaping(m, result)
    if result and any(map(_SECRET_LINK.match, variants)):
        hosts = (each for each in result if _HOST_HEADER.search(each.path()[0].note))
        ledger.reach(m, "secret link", (t for t in hosts if "?" not in t.before))
    return Value(atoms, distinct(tuple(result)))


def _check_escaping(m: Machine, placed: Sequence[Taint]) -> None:
    """A text with one escaped value is markup. Another value may be markup too, but not here."""
    escaped = {taint.before for taint in placed if taint.facts >= _ESCAPED}
    for taint in placed if escaped else ():
        is_plain = taint.before not in escaped and not (taint.parent and taint.parent.before)
        if is_plain and contexts.holds_no_markup(taint.before):
            ledger.reach(m, "markup", [taint])


def _placed(m: Machine, taint: Taint, prefix: str, whole: str) -> Taint:
    lost = _OF_THE_WHOLE if prefix else NO_FACTS
    facts = taint.facts - lost - {Mark.RESOLVED} if taint.facts else NO_FACTS
    if prefix.endswith("/") and not taint.before:
        facts |= {Mark.JOINED}
    step = taint.then(m.place, "it is built into a text", facts=facts)
    step.before, step.built = _shortened(prefix + taint.before), (whole, m.frame.function)
    return step


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_TEXT else text[: MAX_TEXT // 2] + HOLE + text[-MAX_TEXT // 4 :]


def with_characters(m: Machine, taints: Taints, added: str) -> Taints:
    """Input to which these characters may have been added."""
    lost: Facts = frozenset(map(Lacks, added))
    return tuple(
        taint.then(m.place, link=Link.FRESH, facts=facts - lost)
        if lost & (facts := m.heap.facts(taint))
        else taint.then(m.place)
        for taint in taints
    )


def joined(m: Machine, separator: Value, iterable: Value) -> Value:
    if (elements := layout.exactly(iterable)) is not None:
        return build(m, [part for each in elements for part in (separator, each)][1:])
    any_one = containers.element(m, iterable)
    taints = with_characters(m, pieces.content(m, any_one), "".join(texts(separator)))
    shown = HOLE if any_one.constant or len(any_one.atoms) > 1 else texts(any_one)[0] + HOLE
    return Value((Text(shown),), distinct(taints + separator.taints))


def replaced(m: Machine, text: Value, old: Value, new: Value, *, everywhere: bool) -> Value:
    added = "".join(texts(new))
    escapes = len(added) == 2 and added[0] == "\\"
    taints = with_characters(m, text.taints, "" if escapes else added)
    # Taking out a longer string can leave another in its place, as of `....//`.
    gone = old.string if old.string != "\r\n" else "\n"
    if (everywhere and gone and len(gone) == 1 and (gone not in added or added == gone * 2)) or (
        everywhere
        and gone in ("'", '"')
        and added == f"\\{gone}"
        and _has_escaped_backslashes(text)
    ):
        taints = pieces.derived(m, taints, facts=without([gone]))
    if old.string and held(new) and text.string:
        first, *others = map(const, text.string.split(old.string))
        return build(m, [first, *(part for other in others for part in (new, other))])
    return Value(SOME_TEXT.atoms, taints).holding(pieces.derived(m, held(new)))


def _has_escaped_backslashes(text: Value) -> bool:
    """Or the input could undo the escaping of a quote with a backslash of its own."""
    return all(Lacks("\\") in taint.facts for taint in text.taints)
