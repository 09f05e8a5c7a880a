"""Paths and URLs, whose functions depend on more than a model file can say."""

from rave.flow.data import affixes
from rave.flow.facts import NO_FACTS, Lacks, Mark, just
from rave.flow.interpret import propagation
from rave.flow.machine import Machine
from rave.flow.tracking import externals, pieces
from rave.flow.values.taint import Link, Taints
from rave.flow.values.values import UNKNOWN, Call, Entries, Value, held, held_by

_RESOLVED = just(Mark.RESOLVED)
_BELOW = {
    "join": _RESOLVED | {Mark.JOINED, Mark.PREFIXED},  # which an absolute path does not undo
    "resolve": _RESOLVED | {Mark.JOINED},
}


def _made(m: Machine, name: str, call: Call, taints: Taints) -> Value:
    made = externals.new(m, f"{name}()")
    made.call = call
    return Value((made,)).holding(taints)


def joined(name: str, m: Machine, call: Call) -> Value:
    first, *others = call.values() or [UNKNOWN]
    below = _BELOW[name] | ({Lacks("..")} if first.string == "/" else NO_FACTS)
    start = pieces.derived(m, held(first), Link.PART if others else Link.SAME, _RESOLVED)
    return _made(m, f"path.{name}", call, start + propagation.joined(m, held_by(others), below))


def normalized(m: Machine, call: Call) -> Value:
    path = call.get(0) or UNKNOWN
    return Value(path.atoms, pieces.derived(m, path.taints, Link.SAME, _RESOLVED))


def relative(m: Machine, call: Call) -> Value:
    taints = held(call.get(1) or UNKNOWN)
    steps = (
        t.then(m.place, facts=t.facts - {Mark.JOINED} | {Mark.RESOLVED, Mark.RELATIVE})
        for t in taints
    )
    return _made(m, "path.relative", call, tuple(steps))


def is_absolute(m: Machine, call: Call) -> Value:
    return affixes.starts_with(m, call.get(0) or UNKNOWN, ["/"])


def parameters(m: Machine, call: Call) -> Value:
    """It decodes a query, and encodes what an object gives it."""
    given = call.get(0) or UNKNOWN
    taints = held(given) if isinstance(given.only, Entries) else pieces.decoded(m, held(given))
    return _made(m, "URLSearchParams", call, taints)


def url(m: Machine, call: Call) -> Value:
    """The address of the request itself, as a base, names the application's own host."""
    own = pieces.derived(m, held(call.get(0) or UNKNOWN), Link.SAME)
    base = tuple(t for t in held(call.get(1) or UNKNOWN) if Mark.ROOTED not in t.facts)
    return _made(m, "URL", call, own + pieces.derived(m, base))
