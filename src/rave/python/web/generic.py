"""Classes that declare what a framework should do: generic views, and forms made from a model."""

import re
from dataclasses import replace

from rave.core.finding import Step
from rave.flow import il, names
from rave.flow.entries.views import submitted
from rave.flow.facts import NO_FACTS, NUMBER
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.sinks import ledger
from rave.flow.summary import Action, Place, Route, Store, Touch, Trait
from rave.flow.tracking import externals, pieces, stores
from rave.flow.values import layout
from rave.flow.values.values import NOTHING, Class, External, of
from rave.flow.web import records
from rave.python.templates import rendering
from rave.python.web import traits

_ACTIONS = {
    Action.DELETE: re.compile(r"Delete|Destroy|\.ModelViewSet"),
    Action.UPDATE: re.compile("Update"),
    Action.READ: re.compile("Detail|Retrieve|ReadOnlyModelViewSet"),
}


def examine(m: Machine, declared: Class) -> None:
    roles = {role for base in declared.foreign for role in base.known.roles}
    m.line = declared.code.line
    if Role.MODEL_FORM in roles:
        for meta in declared.fields.get("Meta", NOTHING).atoms:
            if isinstance(meta, Class):
                _form(m, meta, declared)
    if Role.GENERIC_VIEW in roles:
        _view(m, declared)
        if any(re.search("Create|Update", base.name) for base in declared.foreign):
            _form(m, declared, declared)


def _model(m: Machine, holder: Class) -> tuple[Store | None, Class | None]:
    for name in ("model", "queryset"):
        for atom in holder.fields.get(name, NOTHING).atoms:
            if isinstance(atom, Class):
                return atom.table, atom
            if isinstance(atom, External):
                is_user = re.search(r"(User|get_user_model\(\))$", atom.name)
                return externals.USERS if is_user else atom.table or records.unseen_table(
                    m, atom
                ), atom.model
    return None, None


def _listed(holder: Class, name: str) -> list[str]:
    value = holder.fields.get(name, NOTHING)
    return (
        [value.string]
        if value.string
        else [each.string or "" for each in layout.exactly(value) or ()]
    )


def _form(m: Machine, meta: Class, form: Class) -> None:
    """Whatever it lists is written to the model from the request."""
    store, model = _model(m, meta)
    if not store or not meta.fields.keys() & {"fields", "exclude"}:
        return
    fields = _listed(meta, "fields")
    if "fields" not in meta.fields or fields == ["__all__"]:
        is_user = model and any(base.name.endswith("AbstractUser") for base in model.foreign)
        inherited = ["is_staff", "is_superuser"] if is_user or store == externals.USERS else []
        fields = [*(model.columns() if model else ()), *inherited]
    closed = {*_listed(meta, "exclude"), *_listed(meta, "read_only_fields"), *form.fields}
    for statement in meta.code.body:
        target = statement.targets[0] if isinstance(statement, il.Assign) else None
        if isinstance(target, il.Variable) and target.name in ("fields", "exclude"):
            m.line = statement.line
    for name in (each for each in fields if each not in closed):
        column = (model.fields.get(name, NOTHING) if model else NOTHING).atoms
        kinds = [atom.name for atom in column if isinstance(atom, External)]
        is_text = all(re.search("Char|Text|JSON", kind) for kind in kinds)
        if not names.sensitivity(name) and not name.isupper():
            stores.write(m, store, name, submitted(m, name, NO_FACTS if is_text else NUMBER))
    if m.visit.grants and "extra_kwargs" not in meta.fields:
        # Who may send the form is decided by views that this does not show.
        is_listed = "fields" in meta.fields and _listed(meta, "fields") != ["__all__"]
        ledger.misuse(m, "mass-assignment", is_open=is_listed)


def _view(m: Machine, view: Class) -> None:
    store, model = _model(m, view)
    if not store:
        return
    place, bases = Place(m.module.path, view.code.line), " ".join(b.name for b in view.foreign)
    action = next((each for each, name in _ACTIONS.items() if name.search(bases)), None)
    narrowed = any(view.method(name) for name in ("get_queryset", "get_object"))
    if action and not narrowed:
        key = (Step(place.path, place.line, "input from the URL chooses the record"),)
        found = traits.of_class(m, view) | {Trait.CSRF_BY_DEFAULT}
        touch = Touch(store, place, action, key, guards=found)
        route = Route(view.qualified, place, None, frozenset({"POST"}), "", found, (touch,))
        m.visit.summary.routes.append(replace(route, outer_guards=found, class_place=place))
    if model and (template := view.fields.get("template_name", NOTHING).string):
        rows = externals.new(m, "model.objects.all()")
        rows.model, rows.table, rows.touch = model, store, Touch(store, place)
        name = model.code.name.lower()
        words = (
            "object",
            "object_list",
            "page_obj",
            name,
            f"{name}_list",
            *_listed(view, "context_object_name"),
        )
        rendering.show(
            m, template, dict.fromkeys(words, of(rows).holding([pieces.stored(m, store)]))
        )
