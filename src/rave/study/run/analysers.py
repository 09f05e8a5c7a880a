"""Run one configuration on one sample."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from rave.bmc import output
from rave.bmc.flags import esbmc_run
from rave.bmc.result import CUT_SHORT, Result, Violation
from rave.check.run.flow_programs import read_models
from rave.check.triage.merge import merge
from rave.core.errors import RaveError
from rave.core.finding import Finding, Status
from rave.core.verdict import Verdict
from rave.patterns import bandit as bandit_report
from rave.study.config import Analyser, Configuration
from rave.study.config.configuration import LINTERS
from rave.study.config.outputs import TableKind
from rave.study.datasets.manifest import Sample
from rave.study.run import blind, external, imported, sarif_analyser
from rave.study.run.neutral import neutralise
from rave.study.run.observation import Flaw, Observation, observed, of_findings
from rave.study.run.plan import View
from rave.study.run.provenance import ToolsUsed, ToolUsed
from rave.study.run.task import Task
from rave.tools import bandit, clang, esbmc, esbmc_python, linters
from rave.tools.process import Limits
from rave.tools.run import Run, Tool

_MAX_STEPS = 60


def analyse(tasks: Sequence[Task], samples: Sequence[Sample]) -> list[Observation]:
    """All `tasks` have one configuration."""
    if tasks and (entry := tasks[0].configuration).sarif and entry.sarif.batch and not entry.routed:
        return sarif_analyser.analyse(tasks)
    return [_analyse(task, sample) for task, sample in zip(tasks, samples, strict=True)]


def _analyse(task: Task, sample: Sample) -> Observation:
    configuration = task.configuration
    if not configuration.routed:
        return _ANALYSERS[configuration.tool](task)
    cwe = next((finding.cwe for finding in label_detector(sample)), None)
    tier = task.config.route(cwe).tier
    flags = task.config.routed_flags(configuration, cwe)
    if flags is None:
        return Observation(Verdict.NOT_RUN, reason="Low tier", tier=tier)
    routed = replace(task, configuration=replace(configuration, flags=flags))
    return replace(_ANALYSERS[configuration.tool](routed), tier=tier)


def label_detector(sample: Sample) -> list[Finding]:
    """Layer 1 of a routed configuration: it reports the manifest's CWE."""
    if sample.cwe is None:
        return []
    return [Finding(sample.cwe, sample.path, 1, "Named by the manifest.", ("label",))]


def check_tools(configurations: Iterable[Configuration]) -> ToolsUsed:
    """Test each analyser, and name it, by the configuration that uses it."""
    tested: dict[object, list[ToolUsed]] = {}
    used = {}
    for entry in configurations:
        key = (entry.tool, entry.esbmc, entry.flags.solver, entry.flags.extra, entry.models)
        if key not in tested or entry.sarif:
            tested[key] = list(map(_used, _tested_tools(entry)))
        used[entry.name] = tested[key]
    return ToolsUsed(used)


def check_view(view: View) -> ToolsUsed:
    used = check_tools(view.configurations)
    if TableKind.GROUPS in view.table_kinds:
        used.root["(compiles)"] = [_used(clang.find())]
    return used


def _used(tool: Tool) -> ToolUsed:
    return ToolUsed(name=tool.name, version=tool.version, sha256=tool.sha256)


def _tested_tools(configuration: Configuration) -> list[Tool]:
    if configuration.sarif and configuration.sarif.results:
        return [imported.identify(configuration)]
    if configuration.sarif:
        return [sarif_analyser.self_test(configuration)]
    if configuration.models:
        key = f"configurations.{configuration.name}.models"
        digest = external.digest_of(configuration.models, key)
        read_models(configuration.models)
        tools = _tested_tools(replace(configuration, models=()))
        return [*tools, Tool("models", configuration.models[0].name, digest, ())]
    if configuration.tool is Analyser.RAVE:
        return blind.tools()
    if configuration.tool is Analyser.BANDIT:
        return [bandit.find()]
    if configuration.tool in LINTERS:
        _test_extra_flags(configuration)
        return [linters.find(configuration.tool)]
    tool = esbmc.find(configuration.esbmc)
    esbmc.self_test(tool, configuration.flags.solver)
    return [tool]


def _test_extra_flags(configuration: Configuration) -> None:
    """A linter that rejects its command line would find every sample unsupported."""
    extra = configuration.flags.extra
    if not extra:
        return
    files = {"probe.c": b"int main(void) { return 0; }\n"}
    execution = linters.scan(configuration.tool, (*extra, *files), files, Limits()).execute()
    if execution.status:
        raise RaveError(
            f"configurations.{configuration.name}.flags.extra: {configuration.tool} fails with "
            f"these arguments: {execution.output.strip()[-200:]!r}. Correct them."
        )


def _esbmc(task: Task) -> Observation:
    tool = esbmc.find(task.configuration.esbmc)
    run = esbmc_run(tool, task.program, task.configuration.flags, task.limits)
    execution = task.cache.run(run)
    result = output.read(execution, run.arguments)
    return _of_result(observed(run, execution), result, _own_sources(task))


def _esbmc_python(task: Task) -> Observation:
    if len(task.program.sources) > 1:
        # It would have to import the others, and so execute them.
        return Observation(Verdict.UNSUPPORTED, reason="a sample of several Python files")
    tool = esbmc_python.isolated(esbmc.find(task.configuration.esbmc))
    name, program = esbmc_python.SOURCE_NAME, task.program
    arguments = (name, *task.configuration.flags.arguments())
    run = Run(tool, arguments, {name: program.read()[program.sources[0]]}, task.limits)
    execution = task.cache.run(run)
    result = output.read(execution, arguments)
    if result.verdict is Verdict.ERROR and execution.ending not in CUT_SHORT:
        missing = re.search(r"Module '\S+' not found|(\S+) module-file-not-found", execution.output)
        reason = re.sub(r"\S*/esbmc-python-\S*/", "", result.reason)
        result = Result(Verdict.UNSUPPORTED, f"missing library: {reason}" if missing else reason)
    elif result.verdict in (Verdict.SAFE, Verdict.BOUNDED_SAFE):
        # Only the module's top level is checked, and these programs merely define functions.
        result = Result(Verdict.NO_FINDING, "success, but only code at the top level is checked")
    return _of_result(observed(run, execution), result, [name])


def _own_sources(task: Task) -> list[str]:
    return [name for name in task.program.sources if name not in task.shared]


def _flaw(violation: Violation, sources: Sequence[str]) -> Flaw:
    """At the innermost call that is in the sample."""
    place = next((each for each in violation.stack if each.file in sources), None)
    path = place.file if place and place.file != sources[0] else ""
    return Flaw(violation.cwe, place.line if place else None, path, Status.PROVED, "esbmc")


def _of_result(base: Observation, result: Result, sources: Sequence[str]) -> Observation:
    base = replace(base, verdict=result.verdict, reason=result.reason)
    if not result.violations:
        return base
    first = result.violations[0]
    steps = [
        f"{step.location.file.rpartition('/')[2]}:{step.location.line}  "
        f"{step.variable} = {step.value[:120]}"
        for step in first.counterexample
    ]
    if len(steps) > _MAX_STEPS:
        steps = [*steps[:10], f"[{len(steps) - _MAX_STEPS} steps]", *steps[10 - _MAX_STEPS :]]
    return replace(
        base,
        cwes=tuple(sorted({found.cwe for found in result.violations if found.cwe})),
        line=next((place.line for place in first.stack if place.file == sources[0]), None),
        flaws=tuple(_flaw(found, sources) for found in result.violations),
        property=first.property,
        counterexample="\n".join([*steps, f"violated: {first.property}"]),
    )


def _bandit(task: Task) -> Observation:
    files = task.program.read()
    run = bandit.scan({name: files[name] for name in task.program.sources}, task.limits)
    execution = task.cache.run(run)
    base = observed(run, execution)
    if execution.ending in CUT_SHORT:
        return base
    try:
        scan = bandit_report.read(execution)
    except RaveError as error:
        return replace(base, reason=str(error))
    if scan.unread:
        return replace(base, verdict=Verdict.UNSUPPORTED, reason="; ".join(scan.unread.values()))
    return _of_own_findings(base, merge(scan.findings), task.program.sources[0], task)


def _sarif(task: Task) -> Observation:
    assert task.configuration.sarif
    if task.configuration.sarif.results:
        return imported.analyse(task)
    return sarif_analyser.analyse([task])[0]


def _linter(task: Task) -> Observation:
    name, copy = task.configuration.tool, neutralise(task.program)
    arguments = (*task.configuration.flags.extra, *copy.options(), *copy.sources)
    run = linters.scan(name, arguments, copy.files, task.limits)
    execution = task.cache.run(run)
    base = observed(run, execution)
    if execution.ending in CUT_SHORT:
        return base
    if execution.status:
        return replace(base, verdict=Verdict.UNSUPPORTED, reason=f"exit status {execution.status}")
    findings = linters.findings(name, execution.output)
    inside = [each for each in findings if os.path.normpath(each.path) in copy.files]
    return _of_own_findings(base, inside, copy.sources[0], task)


def _of_own_findings(
    base: Observation, findings: Iterable[Finding], own_file: str, task: Task
) -> Observation:
    """A remark on a shared file would be made of every sample alike, so it does not count."""
    located = (replace(each, path=os.path.normpath(each.path)) for each in findings)
    return of_findings(base, [each for each in located if each.path not in task.shared], own_file)


_ANALYSERS: dict[Analyser, Callable[[Task], Observation]] = {
    Analyser.ESBMC: _esbmc,
    Analyser.ESBMC_PYTHON: _esbmc_python,
    Analyser.BANDIT: _bandit,
    Analyser.RAVE: blind.analyse,
    Analyser.SARIF: _sarif,
    Analyser.GCC: _linter,
    Analyser.CPPCHECK: _linter,
}
