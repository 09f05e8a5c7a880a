"""Analyse Python files as one application."""

import gc
import re
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from rave.core.boundary import EVERYWHERE, Boundary
from rave.core.finding import Finding
from rave.python import secrets, snapshot
from rave.python.facts import Facts
from rave.python.link import Linker
from rave.python.models.library import Library
from rave.python.resolve.module import WHOLE, Module
from rave.python.resolve.project import Project
from rave.python.taint.machine import Machine
from rave.python.web.entries import Entries

_CSRF_DEFENCE = re.compile(r"(?i)[cx]srf(?!.?exempt)|samesite|same_site|FlaskForm|SeaSurf")


@dataclass(frozen=True)
class Analysis:
    findings: Sequence[Finding]
    doubts: Sequence[Finding]
    """Places where data from outside the analysed code reaches a sink."""
    problems: Mapping[str, str]
    """Why a file could not be analysed, by its path."""
    refused: Collection[str]
    """Those of them that are not Python."""
    unchecked: Mapping[str, Sequence[str]]
    """What a limit left out, by the path of the file that it was reached from."""


def analyse(
    texts: Mapping[str, str],
    library: Library,
    cache: Path | None = None,
    stop: threading.Event | None = None,
    save: Callable[[snapshot.Snapshot, Path], None] = snapshot.Snapshot.save,
    boundary: Boundary = EVERYWHERE,
) -> Analysis:
    """`texts` has the code by absolute path. Templates are read from the folders around it."""
    with _without_collection():
        project = Project(texts, library.packages, boundary)
        stored = cache and snapshot.location(cache, [*texts, *project.templates], library)
        state = snapshot.load(stored).brought_up_to(project) if stored else snapshot.Snapshot()
        if _complete(state.facts, Machine(project, library), stop) and stored:
            save(state, stored)
        facts = {path: state.facts[path] for path in sorted(texts)}
        findings, doubts = Linker(list(facts.values()), library).findings()
    return Analysis(
        findings,
        doubts,
        {path: each.problem for path, each in facts.items() if each.problem},
        {path for path, each in facts.items() if each.refused},
        {path: each.unchecked for path, each in facts.items() if each.unchecked},
    )


def _complete(known: dict[str, Facts], machine: Machine, stop: threading.Event | None) -> bool:
    """Analyse until no more functions turn out to return input. False if all was known."""
    started: dict[str, Entries] = {}
    while True:
        machine.providers = {name for facts in known.values() for name in facts.providers}
        providers = {name.rpartition(".")[2] for name in machine.providers}
        stale = [
            module
            for path, module in machine.project.modules.items()
            if path not in known
            or not known[path].heeded >= providers.intersection(known[path].mentions.split())
        ]
        if not stale:
            return bool(started)
        for module in stale:
            if stop and stop.is_set():
                raise InterruptedError
            if is_first := module.path not in started:
                started[module.path] = Entries(machine, module)
            named = providers & module.mentions
            known[module.path] = _facts(module, started[module.path], named, is_first=is_first)


def _facts(module: Module, entries: Entries, providers: set[str], *, is_first: bool) -> Facts:
    try:
        facts = entries.run(providers)
        if is_first and not facts.problem:
            facts.alerts += secrets.alerts(module)
    except Exception as error:  # one odd file must not stop the rest, nor pass for clean
        facts = Facts(problem=f"RAVE-Code could not analyse it ({error!r})")
    for path in {module.path, *_paths_named(facts)}:
        facts.needs.setdefault(path, set()).add(WHOLE)
    return replace(
        facts,
        demonstrated=set(module.mentions - module.uses),
        heeded=providers,
        mentions=" ".join(sorted(module.mentions)),
        guards_csrf=bool(_CSRF_DEFENCE.search(" ".join(module.mentions))),
    )


def _paths_named(facts: Facts) -> Iterator[str]:
    """A line's number changes with any edit above it."""
    alerts = [*facts.alerts, *(grant for route in facts.routes for grant in route.grants)]
    touches = [touch for route in facts.routes for touch in route.touches]
    flows = [each.flow for each in alerts] + [each.flow for each in facts.writes]
    yield from (step.path for flow in flows + [each.key for each in touches] for step in flow)
    yield from (alert.place.path for alert in alerts)
    yield from (touch.place.path for touch in touches)


@contextmanager
def _without_collection() -> Iterator[None]:
    """Nearly all that is allocated lives to the end, and a collection would only walk it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # This moves it all to the oldest generation, to be freed by the next full collection.
        gc.freeze()
        gc.unfreeze()
        if was_enabled:
            gc.enable()
