"""Input that is written to a file, and comes back when the same request reads that path."""

from rave.flow.facts import NO_FACTS
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.values.contexts import HOLE
from rave.flow.values.taint import Link, Taints, having
from rave.flow.values.values import External, Value, held, texts


def write(m: Machine, path: Value, content: Value) -> None:
    if sent := having(held(content), Label.REMOTE):
        note = "it is written to a file"
        m.visit.files.append(
            (path, tuple(t.then(m.place, note, Link.FRESH, NO_FACTS) for t in sent))
        )


def name_of(path: Value) -> str:
    """The last part of the path, with holes for what is not known."""
    joined = path.only
    if isinstance(joined, External) and joined.call and joined.call.positional:
        return name_of(joined.call.positional[-1])
    return texts(path)[0].rpartition("/")[2]


def contents(m: Machine, path: Value) -> Taints:
    return tuple(taint for other, sent in m.visit.files if _is_same(path, other) for taint in sent)


def _is_same(a: Value, b: Value) -> bool:
    """Or one is an object that was made from the other, as an archive is from its path."""
    if not {taint.origin for taint in a.taints}.isdisjoint(taint.origin for taint in b.taints):
        return True
    return any(HOLE not in text for text in set(texts(a)).intersection(texts(b)))
