"""Observations from an analyser that writes SARIF, for one sample or a batch."""

import os
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from rave.bmc.result import CUT_SHORT
from rave.core.errors import RaveError
from rave.core.finding import Finding
from rave.core.verdict import Verdict
from rave.study.config import Configuration
from rave.study.config.sarif import OPTIONS, NoFlaw, Sarif
from rave.study.config.validation import Language
from rave.study.run import external
from rave.study.run.neutral import neutralise, with_defines_applied
from rave.study.run.observation import NO_CWE, Observation, observed, of_findings
from rave.study.run.task import Task
from rave.tools import sarif
from rave.tools.process import Limits
from rave.tools.run import Tool

_PROBES = {
    Language.C: ("probe.c", b"int main(void) { return 0; }\n"),
    Language.PYTHON: ("probe.py", b"print(1)\n"),
    Language.JAVASCRIPT: ("probe.js", b"console.log(1);\n"),
}


def self_test(configuration: Configuration) -> Tool:
    """A mistake in the command would otherwise show only as an error on every sample."""
    entry = configuration.sarif
    assert entry
    tool = external.find(configuration.name, entry)
    name, content = _PROBES[entry.languages[0]]
    execution = external.scan(tool, entry, {name: content}, [name], (), Limits()).execute()
    outcome = external.Outcome.of(execution)
    problem = outcome.problem or next((each.message for each in outcome.log.failures), "")
    if execution.ending in CUT_SHORT:
        problem = f"{CUT_SHORT[execution.ending][1]} (status {execution.status})"
    if problem:
        printed = outcome.printed.strip()[-300:]
        raise RaveError(
            f"configurations.{configuration.name}.sarif.command fails on a one-line program: "
            f"{problem}. {f'It printed {printed!r}. ' if printed else ''}The version is "
            f"{tool.version!r}. docs/analysers.md explains each key."
        )
    return tool


def analyse(tasks: Sequence[Task]) -> list[Observation]:
    """One run for all `tasks`, which share its time evenly."""
    first, count = tasks[0], len(tasks)
    configuration, entry = first.configuration, first.configuration.sarif
    assert entry
    copies = [neutralise(task.program) for task in tasks]
    if OPTIONS not in " ".join(entry.command):
        copies = [with_defines_applied(copy) for copy in copies]
    folders = [f"{number}/" if entry.batch else "" for number in range(count)]
    files: dict[str, bytes] = {}
    sources = []
    for folder, copy, task in zip(folders, copies, tasks, strict=True):
        files |= {folder + name: content for name, content in copy.files.items()}
        sources += [folder + name for name in copy.sources if name not in task.shared]
    tool = external.find(configuration.name, entry)
    limits = replace(first.limits, cpu_seconds=first.limits.cpu_seconds * count)
    run = external.scan(tool, entry, files, sources, copies[0].options(), limits)
    execution = first.cache.run(run)
    outcome = external.Outcome.of(execution)
    problem = outcome.problem or next((f.message for f in outcome.log.failures if not f.path), "")
    unplaced = any(not result.path for result in outcome.log.results)
    if count > 1 and (problem or unplaced or execution.ending in CUT_SHORT):
        # So that one sample does not take the others with it.
        return analyse(tasks[: count // 2]) + analyse(tasks[count // 2 :])
    base = observed(run, replace(execution, output=outcome.printed))
    command = f"(one of {count} samples in this run)" if count > 1 else shlex.join(run.arguments)
    base = replace(
        base,
        cpu_seconds=round(base.cpu_seconds / count, 4),
        wall_seconds=round(base.wall_seconds / count, 4),
        log=f"$ {command}\n" + ("" if count > 1 else base.log.partition("\n")[2]),
    )
    if execution.ending in CUT_SHORT:
        return [base]
    if problem:
        return [replace(base, reason=problem)]
    if stray := _stray(outcome.log, files):
        reason = f"its SARIF names {stray!r}, which is no file that it was given"
        return [replace(base, reason=reason)] * count
    observations = []
    for folder, copy, task in zip(folders, copies, tasks, strict=True):
        names = {os.path.normpath(folder + name): name for name in copy.files.keys() - task.shared}
        if count == 1:
            names["."] = copy.sources[0]  # a result without a place
        observations.append(of_log(base, _about(outcome.log, names), entry, copy.sources[0]))
    return observations


def _stray(log: sarif.Log, files: Collection[str]) -> str:
    """Results that belong to no sample must not turn into `no-finding`. System headers aside."""
    known = set(map(os.path.normpath, files))
    paths = (os.path.normpath(each.path) for each in log.results if each.path)
    return next((path for path in paths if path not in known and not os.path.isfile(path)), "")


def _about(log: sarif.Log, names: Mapping[str, str]) -> sarif.Log:
    """What concerns one sample, with the names that its files have in it."""

    def name_of(path: str) -> str | None:
        return names.get(os.path.normpath(path))

    return sarif.Log(
        tuple(replace(each, path=name) for each in log.results if (name := name_of(each.path))),
        tuple(each for each in log.failures if name_of(each.path)),
    )


def of_log(base: Observation, log: sarif.Log, entry: Sarif, own_file: str) -> Observation:
    findings, unread = [], [each.message for each in log.failures]
    for result in log.results:
        meaning = entry.meaning(result.rule, result.message) or result.cwe or NO_CWE
        if meaning is NoFlaw.UNSUPPORTED:
            unread.append(f"{result.rule}: {result.message}")
        elif isinstance(meaning, int):
            findings.append(
                Finding(meaning, result.path, result.line, result.message, (result.rule,))
            )
    if unread and not findings:
        return replace(base, verdict=Verdict.UNSUPPORTED, reason=unread[0])
    seen = of_findings(base, list(dict.fromkeys(findings)), own_file)
    return replace(seen, partial=True, reason=unread[0]) if unread else seen
