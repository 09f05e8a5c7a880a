"""The checked data of a form or a serialiser, field by field."""

from rave.flow.data import containers
from rave.flow.facts import ALTERED, BOUNDED, NO_FACTS, NUMBER, Harmless, just
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Role
from rave.flow.tracking import pieces
from rave.flow.values.values import SOME_TEXT, UNKNOWN, Class, External, Slot, Value, of


def cleaned(m: Machine, form: Class) -> Value:
    """Only the declared keys are there, and a field's type limits what its value can be."""
    whole = pieces.source(m, Label.REMOTE, f"{form.code.name}()", just(Harmless("fields")))
    entries = containers.new_entries(m)
    for each in reversed(form.lineage):
        for name, declared in each.fields.items():
            for field in declared.atoms:
                if isinstance(field, External) and field.name.endswith("Field()") and field.parent:
                    is_number = Role.NUMBER_TYPE in field.parent.known.roles
                    taints = pieces.under_key(m, (whole,), name)
                    facts = NUMBER | BOUNDED if is_number else NO_FACTS
                    entries.fields[name] = SOME_TEXT.holding(pieces.derived(m, taints, facts=facts))
    if not entries.fields or form.defines("Meta"):
        unlisted = pieces.derived(m, (whole,), facts=ALTERED)
        entries.fields[Slot.UNLISTED] = UNKNOWN.holding(unlisted)
    return of(entries)
