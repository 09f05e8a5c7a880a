"""A guard is a test that depends on who is asking, and that can refuse the request.

The outcome of such a test holds a decision, which travels with it like any other taint. A guard
takes effect where a branch depends on one.
"""

import re

from rave.flow import names
from rave.flow.facts import Mark, just
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role
from rave.flow.sinks import ledger
from rave.flow.summary import NO_TRAITS, Alert, Medium, Place, Trait, Traits
from rave.flow.tracking import externals
from rave.flow.values.taint import Checks, Taint, Taints, has, having
from rave.flow.values.values import NONE, Call, External, Value, held_by

GUARDS = frozenset(
    {
        *(Trait.LOGIN, Trait.PRIVILEGE, Trait.OWNER_CHECK, Trait.UNSEEN_GUARD),
        *(Trait.VERIFIES, Trait.METHOD_CHECK, Trait.SIGNED),
    }
)
BY_ROLE = {
    Role.LOGIN: frozenset({Trait.LOGIN}),
    Role.PRIVILEGE: frozenset({Trait.LOGIN, Trait.PRIVILEGE}),
    Role.VERIFIES: frozenset({Trait.VERIFIES}),
    Role.PUBLIC: frozenset({Trait.PUBLIC}),
    Role.CSRF_EXEMPT: frozenset({Trait.CSRF_EXEMPT}),
    Role.COOKIE_SESSION: frozenset({Trait.COOKIE_SESSION}),
    Role.OTHER_TYPE: frozenset({Trait.OTHER_TYPE}),
    Role.ACTS: frozenset({Trait.ACTS}),
}
_NOWHERE = Place("", 0)
_DECISIONS = {trait: Taint(Label.DECISION, _NOWHERE, "", fields=(trait,)) for trait in GUARDS}
_REQUEST = Taint(Label.DECISION, _NOWHERE, "")
SIGNATURE_HOLDS: Checks = {_REQUEST: just(Mark.PRESENT)}
"""Unlike a decision, this is known only on the paths where the signature was right."""
_LOGIN, _PRIVILEGE = BY_ROLE[Role.LOGIN], BY_ROLE[Role.PRIVILEGE]
_OWNER = frozenset({Trait.LOGIN, Trait.OWNER_CHECK})
_PEOPLE = re.compile(r"(app|auth|custom)?(user|account|customer|patient|employe|member)(profil)?")
_WHO = re.compile(r"(user_?)?(id|name)|e?mail|user")


def is_people(table: str) -> bool:
    return bool(_PEOPLE.fullmatch(names.table(table.rpartition(".")[2])))


def decisions(traits: Traits) -> Taints:
    return tuple(_DECISIONS[trait] for trait in sorted(traits & GUARDS))


def enforce(m: Machine, traits: Traits) -> None:
    """From here on these hold, also for the function's callers."""
    m.visit.guards |= traits
    m.visit.traits |= traits
    m.frame.enforced |= traits


def refuse(m: Machine) -> None:
    """The request ends here, so whatever led here is a guard that no caller can ignore."""
    if m.visit.guards:
        enforce(m, m.visit.guards & GUARDS)


def carried(taints: Taints) -> Traits:
    return frozenset(Trait(t.fields[0]) for t in taints if t.label is Label.DECISION and t.fields)


def of_condition(m: Machine, value: Value) -> Traits:
    """What a test of whether this value is true tells about the user."""
    if not value.taints or not m.visit.view:
        return NO_TRAITS
    traits = carried(value.taints) | _of_subject(value)
    if Trait.LOGIN in traits:
        sent = having(value.taints, Label.REMOTE) if has(value.taints, Label.IDENTITY) else ()
        if _is_identifier(sent):
            traits |= _OWNER
    _note_role_from_request(m, value, "")
    return traits


def of_comparison(m: Machine, one: Value, other: Value) -> Traits:
    """What comparing the first with the second tells."""
    if not one.taints or not m.visit.view:
        return NO_TRAITS
    traits = carried(one.taints) | _of_subject(one)
    if other.atoms == NONE.atoms:
        return traits
    _note_role_from_request(m, one, other.string or "")
    if has(one.taints, Label.IDENTITY):
        return traits | _of_identity_against(m, one, other)
    if has(one.taints, Label.REMOTE) and not has(other.taints, Label.REMOTE):
        sent = having(one.taints, Label.REMOTE)
        is_proof = any(not t.fields or names.PROOF.search(t.fields[0]) for t in sent)
        if has(other.taints, Label.UNTRACED) and is_proof:  # a key from the settings
            return traits | _PRIVILEGE
        if has(other.taints, Label.STORED) and not _is_identifier(one.taints):
            return traits | {Trait.VERIFIES}
    return traits


def of_unknown_call(m: Machine, callee: External, receiver: Value, call: Call) -> Traits:
    """What the answer of a function that we cannot see may tell, from what it is asked."""
    given = held_by(call.values())
    is_of_user = has(receiver.taints, Label.IDENTITY) and not names.MERE_LOGIN.fullmatch(
        callee.word
    )
    if not (is_of_user or has(given, Label.IDENTITY)):
        return NO_TRAITS
    about = [each for each in call.values() if not has(each.taints, Label.IDENTITY)]
    taints = held_by([*about, *([] if is_of_user else [receiver])])
    if _is_identifier(having(taints, Label.REMOTE)) or any(map(_is_record, taints)):
        return _OWNER
    names_a_right = any(each.string for each in about) and not has(given, Label.REMOTE)
    return _PRIVILEGE if is_of_user or names_a_right else _LOGIN


def note_proof(m: Machine, given: Taints | None, weakness: str) -> None:
    """A proof that was first asked for may be left out, if the request then goes on.

    Without `given` its test raises, and that may be caught.
    """
    sent = having(given or (), Label.REMOTE)
    if given is None or any(Mark.PRESENT in m.heap.facts(taint) for taint in sent):
        first, last = m.module.statement_at(m.line)
        m.visit.if_unsigned = [Alert(weakness, Place(m.module.path, first), last)]


def note_effect(m: Machine) -> None:
    """The request does what it came for."""
    m.visit.traits |= m.visit.guards
    if m.visit.if_unsigned and _REQUEST not in m.heap.checks:
        m.visit.summary.alerts += m.visit.if_unsigned
        m.visit.if_unsigned = []


def by_models(m: Machine, callee: External, call: Call | None) -> Traits:
    roles = (role for role in callee.known.roles if role in BY_ROLE)
    return NO_TRAITS.union(*(BY_ROLE[r] for r in roles if externals.has_role(m, callee, r, call)))


def play(m: Machine, callee: External, call: Call) -> Traits:
    """What the models say of this call holds from here on."""
    enforce(m, traits := by_models(m, callee, call))
    if externals.has_role(m, callee, Role.REFUSES, call):
        refuse(m)
    if Trait.OTHER_TYPE in traits:
        m.visit.if_html = []
    elif externals.has_role(m, callee, Role.HTML_TYPE, call):
        m.visit.guards -= {Trait.OTHER_TYPE}
    if Role.SENDS in callee.known.roles:
        m.visit.send()
    return traits


def of_decorator(m: Machine, decorator: External) -> Traits:
    """By the model of the decorator, or of the function that made it."""
    own = by_models(m, decorator, None)
    return (
        own | by_models(m, decorator.parent, decorator.call)
        if decorator.call and decorator.parent
        else own
    )


def _of_subject(value: Value) -> Traits:
    traits = NO_TRAITS
    for taint in value.taints:
        if taint.label is Label.METHOD:
            traits |= {Trait.METHOD_CHECK}
        elif taint.label is Label.IDENTITY:
            traits |= _PRIVILEGE if _is_standing(taint, value.taints) else _LOGIN
        elif taint.store and taint.store.medium is Medium.SESSION:
            traits |= _LOGIN
    return traits


def _is_standing(identity: Taint, beside: Taints) -> bool:
    """Whether it is an attribute by which one logged-in user differs from another."""
    name = names.words(identity.fields[0]) if identity.fields else ""
    if not name or names.MERE_LOGIN.fullmatch(name):
        return False
    tables = [taint.store.name for taint in beside if taint.store and _is_record(taint)]
    return not tables or any(map(is_people, tables)) or bool(names.PRIVILEGE.fullmatch(name))


def _of_identity_against(m: Machine, one: Value, other: Value) -> Traits:
    if has(other.taints, Label.STORED):
        return _OWNER if m.visit.has_chosen_record else _LOGIN
    if has(other.taints, Label.IDENTITY):
        return _LOGIN
    if has(other.taints, Label.REMOTE):
        return _OWNER
    if not other.constant:  # a key, or a list of names
        return _PRIVILEGE
    fields = [names.words(name) for taint in one.taints for name in taint.fields]
    is_named = other.constant.value and any(map(_WHO.fullmatch, fields))
    return _PRIVILEGE if is_named or names.PRIVILEGED.search(other.string or "") else _LOGIN


def _is_record(taint: Taint) -> bool:
    return bool(taint.store and taint.store.medium is Medium.DATABASE)


def _is_identifier(taints: Taints) -> bool:
    return any(t.fields and names.IDENTIFIER.fullmatch(names.words(t.fields[0])) for t in taints)


def _note_role_from_request(m: Machine, value: Value, wanted: str) -> None:
    for taint in () if has(value.taints, Label.IDENTITY) else having(value.taints, Label.REMOTE):
        if taint.fields and names.PRIVILEGE.fullmatch(name := names.words(taint.fields[0])):
            if "admin" in name or "super" in name or names.PRIVILEGED.search(wanted):
                m.visit.grants += ledger.alerts(m, ledger.Landing("decision", m.place), [taint])
