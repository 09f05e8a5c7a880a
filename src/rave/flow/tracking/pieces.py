"""Sources of input, and the pieces that keys and attributes take from it."""

from collections.abc import Hashable

from rave.flow import names
from rave.flow.facts import ALTERED, NO_FACTS, NUMBER, Facts, Mark, just
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.summary import Medium, Store, Trait
from rave.flow.values.taint import FRAGILE, INPUT, Link, Taint, Taints, has
from rave.flow.values.values import UNKNOWN, External, Value, held

NOT_SUBMITTED = just(Mark.NOT_SUBMITTED)
_KEPT_WHOLE = frozenset({Label.FILE, Label.RANDOM, Label.DECISION, Label.MEMBER})
_WITHOUT_PATH = frozenset({Label.UNTRACED, Label.DECISION, Label.METHOD})
_LOST_IN_UNKNOWN_CODE = FRAGILE | {Label.UNTRACED, Label.DECLARED_SIZE}
_NOT_COLUMNS = {"items", "object_list", "results", "rows", "_mapping", "__dict__"}
_KEPT_BY_DECODING = NUMBER | {
    Mark.NOT_SUBMITTED,
    Mark.FIXED,
    Mark.EXPORTED,
    Mark.ASSUMED,
    Mark.IN_BROWSER,
}
_RESOLVED = just(Mark.RESOLVED)


def source(m: Machine, label: Label, name: str, facts: Facts = NO_FACTS) -> Taint:
    if label is Label.IDENTITY:
        m.visit.traits.add(Trait.KNOWS_USER)
    key: Hashable = (
        (label, name) if label is Label.REMOTE and "(" not in name else (label, name, m.place)
    )
    if (taint := m.visit.pieces.get(key)) is None:
        is_input = label in (Label.REMOTE, Label.LOCAL)
        note = f"input from `{_shown(name)}`" if is_input else f"`{_shown(name)}` is read"
        taint = m.visit.pieces[key] = Taint(label, m.place, note, facts)
        taint.is_start = is_input
    return taint


def untraced(m: Machine, name: str) -> Taint:
    """For data that is neither the program's own nor known to be input."""
    return Taint(Label.UNTRACED, m.place, f"it comes from `{_shown(name)}`, which is not traced")


def _shown(name: str) -> str:
    return name.removeprefix("web.").replace("?", "").lstrip(".")


def unknown(m: Machine, name: str, given: Taints) -> Value:
    """The result of code that is not followed."""
    return Value(UNKNOWN.atoms, (*altered(m, given), untraced(m, name)))


def content(m: Machine, value: Value) -> Taints:
    """All the data in a value."""
    return held(value) or of_library_variable(m, value)


def of_library_variable(m: Machine, value: Value) -> Taints:
    """Most are modules and functions, so one gets its taint only where it is used as data."""
    for atom in () if value.taints else value.atoms:
        if type(atom) is External and atom.born < 0 and not m.project.is_standard(atom.package):
            return (untraced(m, atom.name),)
    return ()


def has_data(taints: Taints) -> bool:
    return any(taint.label in INPUT for taint in taints)


def stored(m: Machine, store: Store, fields: tuple[str, ...] = ()) -> Taint:
    if (taint := m.visit.pieces.get(key := (store, fields, m.line))) is None:
        note = f"it is read back from the {store.medium}"
        taint = m.visit.pieces[key] = Taint(Label.STORED, m.place, note, NO_FACTS, store, fields)
    return taint


def under_key(m: Machine, taints: Taints, key: object) -> Taints:
    """The input in one part of a value that holds `taints` as a whole."""
    if not isinstance(key, str):
        return tuple([_piece(m, taint, key) for taint in taints]) if taints else ()
    result = [_piece(m, taint, key) for taint in taints if taint.label not in FRAGILE]
    if label := names.sensitivity(key):
        submitted = any(t.label is Label.REMOTE and Mark.INDIRECT not in t.facts for t in taints)
        if label is Label.PASSWORD and not submitted and has(taints, Label.STORED):
            label = Label.SECRET  # it may well be a hash
        result.append(sensitive(m, label, key, submitted=submitted))
    return tuple(result)


def of_related(m: Machine, taints: Taints, name: str) -> Taints:
    """A column that has attributes of its own is a record of another table."""

    def moved(taint: Taint) -> Taint:
        if not taint.store or taint.store.medium is not Medium.DATABASE:
            return taint
        if len(taint.fields) != 1 or name in (*taint.fields, *_NOT_COLUMNS):
            return taint
        relation = taint.fields[0].removesuffix("_set")
        table = "user" if names.PERSON.fullmatch(relation) else names.table(relation)
        return stored(m, Store(Medium.DATABASE, table))

    return tuple(map(moved, taints))


def sensitive(m: Machine, label: Label, name: str, *, submitted: bool) -> Taint:
    if submitted and label is Label.PASSWORD:
        m.visit.traits.add(Trait.PASSWORD)
    return Taint(label, m.place, f"`{name}` is a secret", NO_FACTS if submitted else NOT_SUBMITTED)


def _piece(m: Machine, taint: Taint, key: object) -> Taint:
    if taint.label in _KEPT_WHOLE:
        return taint
    if (piece := m.visit.pieces.get((taint, key))) is None:
        piece = m.visit.pieces[taint, key] = taint.then(m.place)
        piece.origin = object()
        if taint.label is Label.STORED:
            if isinstance(key, str) and key not in _NOT_COLUMNS and len(taint.fields) != 1:
                piece.fields = (key,)
            elif not isinstance(key, str) and (m.special.rows_are_tuples or key != 0):
                piece.facts |= {Mark.PART}
        elif isinstance(key, str):
            # A conditional source is conditional on its parameter, whatever is taken from it.
            piece.fields = taint.fields if taint.store else (key,)
            if taint.is_start and taint.parent is None and not taint.store:
                piece.note, piece.is_start = f"{taint.note}, under `{key}`", True
    return _with_earlier_checks(m, piece, taint, key) if m.heap.checks else piece


def _with_earlier_checks(m: Machine, piece: Taint, whole: Taint, key: object) -> Taint:
    """The same piece may have been checked while the whole had another name."""
    facts = piece.facts
    while whole.link is Link.SAME and whole.parent:
        whole = whole.parent
        if earlier := m.visit.pieces.get((whole, key)):
            facts |= m.heap.checks.get(earlier, NO_FACTS)
    return piece if facts == piece.facts else piece.then(piece.place, link=Link.SAME, facts=facts)


def stepped(m: Machine, value: Value, note: str) -> Value:
    """The same value, with one more stop on its path."""
    for taint in value.taints:
        if taint.label not in _WITHOUT_PATH:
            break
    else:
        return value
    place = m.place
    taints = [
        taint if taint.label in _WITHOUT_PATH else taint.then(place, note, Link.SAME)
        for taint in value.taints
    ]
    return Value(value.atoms, tuple(taints), value.test)


def derived(m: Machine, taints: Taints, link: Link = Link.PART, facts: Facts = NO_FACTS) -> Taints:
    if not taints:
        return ()
    place = m.place
    return tuple([taint.then(place, "", link, taint.facts | facts) for taint in taints])


def altered(m: Machine, taints: Taints, facts: Facts = ALTERED) -> Taints:
    """After code that we do not know: no longer a password, nor a resolved path."""
    if not taints:
        return ()
    place = m.place
    return tuple(
        [
            taint.then(place, facts=taint.facts - _RESOLVED | facts)
            for taint in taints
            if taint.label not in _LOST_IN_UNKNOWN_CODE
        ]
    )


def decoded(m: Machine, given: Taints) -> Taints:
    """Earlier checks and escaping no longer hold."""
    return tuple(
        taint.then(m.place, link=Link.FRESH, facts=m.heap.facts(taint) & _KEPT_BY_DECODING)
        for taint in given
        if taint.label is not Label.TOKEN
    )
