"""Values that must be unguessable or must not be shown, as their names suggest."""

import re

from rave.flow import names
from rave.flow.facts import NO_FACTS, Mark
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.sinks import ledger
from rave.flow.summary import Medium, Trait
from rave.flow.values.taint import Taints, having
from rave.flow.values.values import Value

_TOKEN = re.compile(r"\w*(token|session_?id|(reset|verif\w*)_code|api_key)")
_ENTROPY = re.compile(r"(?i)urandom|uuid4|hmac|system_?random|random_?bytes|secret|sign")
PERSONAL = re.compile(r"e?mail|phone\w*|address|ssn|salary|birth\w*|dob|balance|passw\w*")
_TAKES_FIELDS_OUT = re.compile(
    r"""\.pop\(|\bdel(ete)? |exclude|\bomit\b|(!=|not in).{0,20}["']pass"""
)


def check_name(m: Machine, name: str, value: Value) -> None:
    """The value is being given this name, as a variable, a key, a column or a function's result."""
    predictable = having(value.taints, Label.RANDOM) if value.taints else ()
    if predictable and names.UNGUESSABLE.search(name):
        # The time, or a digest, is a poor token but has many other uses under similar names.
        if _TOKEN.fullmatch(names.words(name)) and not _has_entropy(m):
            predictable = tuple(each.then(each.place, facts=NO_FACTS) for each in predictable)
        ledger.reach(m, "unguessable", predictable)


def _has_entropy(m: Machine) -> bool:
    return bool(_ENTROPY.search(m.frame.function.text if m.frame.function else m.module.text))


def check_response(m: Machine, taints: Taints) -> None:
    """A whole record is shown with all its columns. The table's definition says which they are."""
    ledger.reach(m, "response", taints)
    records = [t for t in taints if t.store and t.store.medium is Medium.DATABASE]
    whole = [
        taint
        for taint in records
        if len(taint.fields) != 1 and taint.facts.isdisjoint((Mark.PART, Mark.ALTERED))
    ]
    shown = [field for taint in records for field in taint.fields]
    if any(not taint.fields for taint in whole) or any(map(PERSONAL.fullmatch, shown)):
        m.visit.traits.add(Trait.SHOWS_PERSONAL_DATA)
    if whole and not any(_TAKES_FIELDS_OUT.search(each.text) for each in m.visit.called):
        ledger.reach(m, "record", whole, m.place_in_route)


def note_logged(m: Machine, taints: Taints) -> None:
    """A whole form is a secret if the route turns out to read a password from one."""
    ledger.reach(m, "logged", taints)
    for taint in having(taints, Label.REMOTE):
        if not taint.fields and Mark.FORM in taint.facts and Mark.ALTERED not in taint.facts:
            password = taint.then(taint.place, facts=NO_FACTS)
            password.label = Label.PASSWORD
            m.visit.if_password += ledger.alerts(m, ledger.Landing("logged", m.place), [password])
