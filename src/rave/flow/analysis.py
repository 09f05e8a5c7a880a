"""Analyse the files of one language as one application."""

import gc
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from rave.core.finding import Finding
from rave.flow import snapshot
from rave.flow.entries.explorer import TOO_DEEP, Explorer
from rave.flow.link import Linker
from rave.flow.machine import Machine
from rave.flow.program import WHOLE, Module
from rave.flow.summary import Summary


@dataclass(frozen=True)
class Analysis:
    findings: Sequence[Finding]
    sinks: Mapping[str, Mapping[str, int]]
    """By path, how many are reached, cleared and open."""
    problems: Mapping[str, str]
    """Why a file could not be analysed, by its path."""
    refused: Collection[str]
    """Those of them that are not valid in their language."""
    unchecked: Mapping[str, Sequence[str]]
    """What a limit left out, by the path of the file that it was reached from."""
    other_ways: Sequence[Finding] = ()
    """A finding again, with its flow from another input."""


@dataclass(frozen=True)
class FrontEnd:
    machine: Machine
    explorer: Callable[[Module], Explorer]
    inspect: Callable[[Module, Summary], None]
    """Adds what a module's text shows without being run."""
    folder: Path
    """Its code and models, which stored summaries depend on."""


def analyse(front_end: FrontEnd, cache: Path | None, store: snapshot.Store) -> Analysis:
    project, library = front_end.machine.project, front_end.machine.library
    with _without_collection():
        stored = cache and snapshot.location(cache, project, library, front_end.folder)
        state = store.load(stored).brought_up_to(project) if stored else snapshot.Snapshot()
        if _complete(state.summaries, front_end) and stored:
            store.save(state.with_digests(project), stored)
        summaries = {path: state.summaries[path] for path in sorted(project.modules)}
        findings, other_ways, sinks = Linker(list(summaries.values()), library).link()
    return Analysis(
        findings,
        sinks,
        {path: each.problem for path, each in summaries.items() if each.problem},
        {path for path, each in summaries.items() if each.refused},
        {path: each.unchecked for path, each in summaries.items() if each.unchecked},
        other_ways,
    )


def _complete(known: dict[str, Summary], front_end: FrontEnd) -> bool:
    """Analyse until no more functions turn out to be wanted. False if all was known."""
    m = front_end.machine
    started: dict[str, Explorer] = {}
    while True:
        m.wanted = {name for summary in known.values() for name in summary.wanted}
        m.wanted_words = words = {name.rpartition(".")[2] for name in m.wanted}
        stale = [
            module
            for path, module in m.project.modules.items()
            if path not in known
            or not known[path].heeded >= words.intersection(known[path].mentions.split())
        ]
        if not stale:
            return bool(started)
        for module in stale:
            if is_first := module.path not in started:
                started[module.path] = front_end.explorer(module)
            named = words & module.mentions
            try:
                summary = started[module.path].run(named)
                if is_first and not summary.problem:
                    front_end.inspect(module, summary)
            except MemoryError:
                raise
            except RecursionError:
                summary = Summary(problem=TOO_DEEP)
            except Exception as error:  # one odd file must not stop the rest, nor pass for clean
                summary = Summary(problem=f"RAVE-Code could not analyse it ({error!r})")
            known[module.path] = _finished(summary, module, named)


def _finished(summary: Summary, module: Module, heeded: set[str]) -> Summary:
    for path in {module.path, *_paths_named(summary)}:
        summary.needs.setdefault(path, set()).add(WHOLE)
    return replace(
        summary,
        demonstrated=set(module.mentions - module.uses),
        heeded=heeded,
        mentions=" ".join(sorted(module.mentions)),
        calls=" ".join(sorted(module.calls)),
    )


def _paths_named(summary: Summary) -> Iterator[str]:
    """A line's number changes with any edit above it."""
    alerts = [*summary.alerts, *(grant for route in summary.routes for grant in route.grants)]
    touches = [touch for route in summary.routes for touch in route.touches]
    flows = [each.flow for each in alerts] + [each.flow for each in summary.writes]
    yield from (step.path for flow in flows + [each.key for each in touches] for step in flow)
    yield from (alert.place.path for alert in alerts)
    yield from (touch.place.path for touch in touches)
    yield from (route.place.path for route in summary.routes)
    yield from (sink.path for sink in summary.sinks)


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
