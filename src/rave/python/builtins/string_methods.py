"""The methods of strings, on constants and on input."""

from rave.flow.data import affixes, comparisons, containers, strings
from rave.flow.facts import FIXED, NO_FACTS, Mark, just, without
from rave.flow.machine import Machine
from rave.flow.sinks import ledger
from rave.flow.tracking import pieces
from rave.flow.values import layout
from rave.flow.values.heap import showing
from rave.flow.values.taint import Link
from rave.flow.values.values import (
    SOME_TEXT,
    UNKNOWN,
    Call,
    Test,
    Text,
    Value,
    const,
    held_by,
    texts,
)
from rave.python.builtins import formatting

_SAME = {"lower", "upper", "casefold", "strip", "lstrip", "rstrip", "encode", "decode"}
_CHANGED = {"title", "capitalize", "swapcase", "removeprefix", "removesuffix"}
_SPLITS = {"split", "rsplit", "splitlines", "partition", "rpartition"}
_STRICT = {"isalnum", "isalpha", "isdigit", "isdecimal", "isnumeric", "isidentifier"}
_AFFIXES = {"startswith", "endswith"}
_OTHERS = {"format", "format_map", "join", "replace"}
NAMES = frozenset(_SAME | _CHANGED | _SPLITS | _STRICT | _AFFIXES | _OTHERS)
"""Those by which a value of unknown type is taken for a string."""
_WITHOUT_LEADING = {"/": just(Mark.RELATIVE), "-": just(Mark.NOT_OPTION)}
_COUNTS = {"find", "rfind", "index", "rindex", "count"}
_FOLDED = (NAMES | _COUNTS) - {"format", "format_map", "join"}


def call(m: Machine, text: Value, name: str, call: Call) -> Value:
    if name in _FOLDED and (folded := _fold(m, text, name, call)):
        return folded
    first = call.get(0)
    if not text.taints:
        text = text.holding(pieces.content(m, text))
    if name in _SAME:
        return _trimmed(m, text, name, first)
    if name in _SPLITS:
        return _split(m, text, name, call)
    if name in _STRICT:
        return comparisons.outcome(Test(showing(text.taints, FIXED), {}))
    if name in _AFFIXES and first:
        listed = None if first.string is not None else layout.exactly(first)
        options = [each for option in listed or [first] for each in texts(option)]
        test = affixes.starts_with if name == "startswith" else affixes.ends_with
        return test(m, text, options) if text.taints else UNKNOWN
    if name in ("format", "format_map"):
        ledger.reach(m, "format", [taint for taint in text.taints if "'" not in taint.before])
        arguments = Call(call.place, more_named=first) if name == "format_map" else call
        return formatting.format_method(m, text, arguments)
    if name == "join" and first:
        return strings.joined(m, text, first)
    if name == "replace" and first and (new := call.get(1)):
        return strings.replaced(m, text, first, new, everywhere=len(call.positional) == 2)
    if name in _COUNTS or name.startswith("is"):
        return UNKNOWN
    return Value(SOME_TEXT.atoms, pieces.derived(m, held_by([text, *call.values()])))


def _trimmed(m: Machine, text: Value, name: str, characters: Value | None) -> Value:
    is_kept = name in ("encode", "decode", "strip") and all(isinstance(a, Text) for a in text.atoms)
    stripped = (characters.string or "") if characters and name in ("strip", "lstrip") else ""
    facts = NO_FACTS.union(*(_WITHOUT_LEADING.get(each, NO_FACTS) for each in stripped))
    link = Link.PART if name == "lstrip" else Link.SAME
    return Value(
        text.atoms if is_kept else SOME_TEXT.atoms, pieces.derived(m, text.taints, link, facts)
    )


def _split(m: Machine, text: Value, name: str, call: Call) -> Value:
    separator = call.get(0)
    whole = name in ("split", "rsplit") and len(call.positional) == 1
    extension = name.startswith("r") and separator and separator.string in (".", "/")
    removed = [separator.string] if separator and separator.string and (whole or extension) else []
    facts = without(["\n"] if name == "splitlines" or not separator else removed)
    part = Value(SOME_TEXT.atoms, pieces.derived(m, text.taints, facts=facts))
    return containers.new_items(m, [], rest=part)


def _fold(m: Machine, text: Value, name: str, call: Call) -> Value | None:
    known, arguments = text.constant, [each.constant for each in call.positional]
    if not known or text.taints or call.named or not isinstance(known.value, str | bytes):
        return None
    # A codec's name would have Python import the codec, and `replace` can multiply the text.
    if name in ("encode", "decode"):
        return text
    plain = [each.value for each in arguments if each]
    if len(plain) < len(arguments) or len(known.value) * len(str(plain)) > strings.MAX_TEXT * 100:
        return None
    try:
        result = getattr(known.value, name)(*plain)
    except (TypeError, ValueError, AttributeError, OverflowError):
        return None
    if isinstance(result, list | tuple):
        return containers.new_items(m, [const(each) for each in result])
    return const(result)
