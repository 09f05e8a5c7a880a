"""Objects of libraries, known by the names through which they were reached."""

import re

from rave.flow import facts, names
from rave.flow.facts import INDIRECT, Facts, Mark
from rave.flow.machine import Machine
from rave.flow.models.schema import Label, Passes, Role, Sanitiser, listed
from rave.flow.sinks import ledger, payloads
from rave.flow.summary import Medium, Store, Touch, Trait
from rave.flow.tracking import conditions, files, pieces
from rave.flow.values.contexts import HOLE
from rave.flow.values.heap import both, showing
from rave.flow.values.taint import Checks, Link, Taint, Taints
from rave.flow.values.values import Call, External, Test, Value, const, held_by, texts

USERS = Store(Medium.DATABASE, "user")
_MAX_NAME = 120
_NOTED = {Role.FORM_INPUT: Trait.FORM_INPUT, Role.COOKIE_SESSION: Trait.COOKIE_SESSION}
_MEMBERS = Store(Medium.DATABASE, "member")
_READS_FILES = ("deserialisation", "decompression", "archive")


def root(m: Machine, name: str) -> External:
    """What an import or a built-in names. There is one for each name."""
    if (found := m.roots.get(name)) is None:
        first, dot, last = name.rpartition(".")
        if dot:
            found = member(m, root(m, first), last)
        else:
            found = new(m, name)
            found.born = -1
        m.roots[name] = found
    return found


def new(m: Machine, name: str, parent: External | None = None) -> External:
    if len(name) > _MAX_NAME:
        name = f"{name.partition('.')[0]}.?.{name[-_MAX_NAME // 2 :].partition('.')[2]}"
    known = m.library.external[name]
    for alias in known.aliases:
        if not alias.imports or conditions.applies(m, alias):
            name, known = alias.name, m.library.external[alias.name]
            break
    external = External(m.heap.time, name=name, known=known, parent=parent)
    if parent:
        external.model, external.table, external.touch = parent.model, parent.table, parent.touch
        if known.roles and Role.MANAGER in known.roles and not external.table:
            if Role.MODEL in parent.known.roles and Role.USER in parent.known.roles:
                external.table = USERS
            elif parent.word[:1].isupper() and "(" not in parent.word:
                external.table = Store(Medium.DATABASE, names.table(parent.word))
    return external


def member(m: Machine, holder: External, name: str) -> External:
    if holder.members is None:
        holder.members = {}
    if (found := holder.members.get(name)) is None:
        found = holder.members[name] = new(m, f"{holder.name}.{name}", holder)
        found.born = holder.born
    return found


def has_role(m: Machine, external: External, role: Role, call: Call | None = None) -> bool:
    return role in external.known.roles and any(
        each.role is role and conditions.applies(m, each, external, call)
        for each in external.known.meanings
    )


def arguments(m: Machine, external: External, role: Role, call: Call) -> list[Value]:
    for each in external.known.meanings:
        if each.role is role and conditions.applies(m, each, external, call):
            return conditions.select(each.argument, external, call)
    return []


def produced(m: Machine, external: External, key: str | None = None) -> Value:
    """Its value, with the input that the models say it gives."""
    known = external.known
    if not known.sources and not known.roles:
        return Value((external,))
    if Role.ROUTE_PATH in known.roles and (url := m.visit.url) and not re.search("[<{:*]", url):
        return const(url)
    m.visit.traits.update(_NOTED[role] for role in known.roles if role in _NOTED)
    if Role.USER in known.roles and Role.MODEL not in known.roles:
        user = new(m, external.name, external.parent)
        table = _MEMBERS if external.word == "member" else USERS
        user.table, user.touch = table, Touch(table, m.place, scoped=True)
        identity = pieces.source(m, Label.IDENTITY, external.name)
        record: Taints = (pieces.stored(m, table),)
        if Role.PROJECTION in known.roles:
            record = pieces.derived(m, record, facts=facts.just(Mark.PART))
        return Value((user,), (identity, *record))
    taints = [
        pieces.source(m, source.label, external.name, facts.parse(source.safe))
        for source in known.sources
        if (not source.key or (key and re.fullmatch(source.key, key)))
        and conditions.applies(m, source, external, external.call)
    ]
    if any(Mark.FORM in taint.facts for taint in taints):
        m.visit.traits.add(Trait.BODY_INPUT)
    return Value((external,), tuple(taints))


def check_sinks(m: Machine, callee: External, call: Call, receiver: Value | None = None) -> None:
    for misuse in callee.known.misuses:
        if conditions.applies(m, misuse, callee, call):
            tested = (v for each in misuse.when for v in conditions.select(each, callee, call))
            literal = "".join(max(texts(value), key=lambda text: text != HOLE) for value in tested)
            needs = _unless_it_matters(m) if misuse.if_it_matters else None
            is_open = misuse.doubt or bool(needs)
            ledger.misuse(
                m, misuse.weakness, call.place, is_open=is_open, literal=literal, store=needs
            )
    for sink in callee.known.sinks:
        if conditions.applies(m, sink, callee, call):
            selected = conditions.select(sink.argument, callee, call, receiver)
            values = [each.holding(pieces.of_library_variable(m, each)) for each in selected]
            marks = facts.FIXED if sink.unless_seen in m.visit.traits else facts.parse(sink.marks)
            for kind in listed(sink.kind):
                if kind in _READS_FILES:
                    values = [each.holding(files.contents(m, each)) for each in values]
                payloads.reach(m, ledger.Landing(kind, call.place, marks, sink.fix), values)


def _unless_it_matters(m: Machine) -> Store | None:
    function = m.frame.function
    if not function or function is m.visit.view or names.ABOUT_SECURITY.search(function.text):
        return None
    return Store(Medium.CALLER, function.qualified)


def validation(m: Machine, callee: External, call: Call, receiver: Value) -> Test | None:
    holds: Checks = {}
    for validator in callee.known.validators:
        if conditions.applies(m, validator, callee, call):
            taints = held_by(conditions.select(validator.argument, callee, call, receiver))
            given = facts.parse(filter(None, [validator.given]))
            fit = [taint for taint in taints if given <= taint.facts]
            if validator.flaw:
                ledger.reach(m, validator.flaw, fit)
            checks = showing(fit, facts.parse(validator.kinds))
            note_checks(m, checks)
            if checks and "path" in validator.kinds:
                checks = both(checks, as_folder(held_by(call.values())))
            if validator.raises:
                m.heap.assume(checks)
            else:
                holds = both(holds, checks)
    return Test(holds, {}) if holds else None


def note_upload_checked(m: Machine, taints: Taints) -> None:
    if any(t.label is Label.UPLOAD and Mark.DECLARED_TYPE not in t.facts for t in taints):
        m.visit.traits.add(Trait.CHECKS_TYPE)


def as_folder(taints: Taints) -> Checks:
    settings = [
        each for each in taints if each.label in (Label.PARAMETER, Label.LOCAL, Label.UNTRACED)
    ]
    return dict.fromkeys(settings, facts.just(Mark.FOLDER))


def note_checks(m: Machine, checks: Checks) -> None:
    """An archive counts as checked once the name of any of its files is."""
    for taint, shown in checks.items():
        if taint.label is Label.MEMBER and (shown >= facts.CONFINED or facts.Lacks("..") in shown):
            m.visit.traits.add(Trait.CHECKS_MEMBERS)


def sanitised(m: Machine, callee: External, call: Call, taints: Taints) -> Taints:
    for sanitiser in callee.known.sanitisers:
        if taints and conditions.applies(m, sanitiser, callee, call):
            taints = pieces.derived(m, taints, facts=_effect(sanitiser))
            for taint in taints if sanitiser.removes or sanitiser.marks else ():
                taint.before = HOLE if taint.before else ""  # those pieces are encoded too
    return taints


def _effect(sanitiser: Sanitiser) -> Facts:
    if sanitiser.kinds is None and not (sanitiser.removes or sanitiser.marks):
        return facts.FIXED
    named = facts.parse([*(sanitiser.kinds or ()), *sanitiser.marks])
    return named | facts.without(sanitiser.removes)


def through(m: Machine, external: External, taints: Taints, key: Value) -> Value:
    """What an attribute or a key of a library's object gives, if the object holds `taints`."""
    known, value = external.known, produced(m, external, key.string)
    name = key.constant.value if key.constant else None
    is_item = external.name.endswith("[]")
    if not is_item and any(Mark.ALTERED in t.facts and not t.facts >= INDIRECT for t in taints):
        taints = tuple(
            t.then(m.place, facts=t.facts | INDIRECT) if Mark.ALTERED in t.facts else t
            for t in taints
        )
    if not (taints or value.taints or external.born < 0 or value.constant):
        taints = (pieces.untraced(m, external.name),)
    if not (known.propagators or known.sanitisers or known.validators or known.misuses):
        return value.holding(pieces.under_key(m, taints, name))
    call = Call(m.place, [key])
    if is_item or external.name.startswith("web.request.cookies."):
        check_sinks(m, external, call)
    test = validation(m, external, call, Value((), taints))
    passes = {each.passes for each in known.propagators}
    if Passes.HOST in passes or Passes.SAME in passes:
        link = Link.HOST if Passes.HOST in passes else Link.SAME
        taints = tuple(_once(m, taint, link) for taint in taints)
    elif Passes.DECODED in passes:
        pairs = ((taint, each) for taint in taints for each in pieces.decoded(m, (taint,)))
        taints = tuple(m.visit.pieces.setdefault((t, Passes.DECODED), new) for t, new in pairs)
    else:
        taints = pieces.under_key(m, () if Passes.NOTHING in passes else taints, name)
    return Value(value.atoms, (*value.taints, *sanitised(m, external, call, taints)), test)


def _once(m: Machine, taint: Taint, link: Link) -> Taint:
    return m.visit.pieces.setdefault((taint, link), taint.then(m.place, link=link))
