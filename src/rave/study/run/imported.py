"""Observations from SARIF that was written elsewhere."""

import functools
import os
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from rave.core.errors import RaveError
from rave.core.verdict import Verdict
from rave.study.config import Configuration
from rave.study.config.validation import SOURCES
from rave.study.run import external, sarif_analyser
from rave.study.run.observation import Observation
from rave.study.run.task import Task
from rave.tools import sarif
from rave.tools.run import Tool

_SUFFIXES = (".sarif", ".json")


@dataclass(frozen=True)
class _Index:
    by_file: dict[str, sarif.Log]
    """By whole path, for each file that the results name or list."""
    lists_all: bool
    """It lists files that have no result, so what it does not list was not analysed."""


def identify(configuration: Configuration) -> Tool:
    path, key = _source(configuration)
    digest = external.digest_of([path], key)
    _read(path, key)
    return Tool(configuration.name, f"imported from {path.name}", digest, ())


def require_a_match(configuration: Configuration, root: Path) -> None:
    path, key = _source(configuration)
    results = _read(path, key).results
    if results and not _index(path, key, root).by_file:
        raise RaveError(
            f"{key}: no result in {path} is in a file of this dataset; the first is in "
            f"{results[0].path!r}. A result's path must end with its sample's path below {root}."
        )


def analyse(task: Task) -> Observation:
    entry, program = task.configuration.sarif, task.program
    assert entry
    path, key = _source(task.configuration)
    index = _index(path, key, task.root)
    own = [name for name in program.sources + program.headers if name not in task.shared]
    logs = {name: index.by_file.get(os.path.abspath(program.root / name)) for name in own}
    if not Path(os.path.abspath(program.root)).is_relative_to(os.path.abspath(task.root)):
        return Observation(Verdict.NOT_RUN, reason="it is outside the folder of its manifest")
    if index.lists_all and logs[program.sources[0]] is None:
        return Observation(Verdict.NOT_RUN, reason=f"{path.name} does not list it as analysed")
    log = sarif.Log()
    for name, part in logs.items():
        results = tuple(replace(each, path=name) for each in part.results) if part else ()
        log += sarif.Log(results, part.failures if part else ())
    base = Observation(Verdict.ERROR, log=f"Imported from {path.name}.")
    return sarif_analyser.of_log(base, log, entry, program.sources[0])


def _source(configuration: Configuration) -> tuple[Path, str]:
    assert configuration.sarif and configuration.sarif.results
    return configuration.sarif.results, f"configurations.{configuration.name}.sarif.results"


@functools.cache
def _read(path: Path, key: str) -> sarif.Log:
    files = sorted(f for f in path.rglob("*") if f.suffix in _SUFFIXES) if path.is_dir() else [path]
    if not files:
        raise RaveError(f"{key}: {path} holds no .sarif file.")
    logs = []
    for file in files:
        try:
            logs.append(sarif.read_file(file))
        except (OSError, sarif.BrokenError) as error:
            raise RaveError(f"{key}: cannot read {file} as SARIF: {error}.") from None
        if failed := next((each for each in logs[-1].failures if not each.path), None):
            raise RaveError(f"{key}: the run that wrote {file} failed: {failed.message}.")
    return sarif.Log(
        tuple(each for log in logs for each in log.results),
        tuple(each for log in logs for each in log.failures),
        tuple(each for log in logs for each in log.files),
    )


@functools.cache
def _index(path: Path, key: str, root: Path) -> _Index:
    log = _read(path, key)
    results: dict[str, list[sarif.Result]] = defaultdict(list)
    failures: dict[str, list[sarif.Failure]] = defaultdict(list)
    for result in log.results:
        results[result.path].append(result)
    for failure in log.failures:
        failures[failure.path].append(failure)
    by_file: dict[str, sarif.Log] = {}
    for written in dict.fromkeys([*results, *failures, *log.files]):
        if file := _below(root, written):
            part = sarif.Log(tuple(results.get(written, ())), tuple(failures.get(written, ())))
            by_file[file] = by_file.get(file, sarif.Log()) + part
    clean = (each for each in log.files if each not in results and each not in failures)
    return _Index(by_file, any(each.endswith(SOURCES) for each in clean))


def _below(root: Path, written: str) -> str | None:
    """The longest end of a path on another machine that is a file here."""
    parts = PurePosixPath(written).parts
    ends = (os.path.join(root, *parts[start:]) for start in range(len(parts)))
    inside = os.path.abspath(root)
    files = (os.path.abspath(end) for end in ends if os.path.isfile(end))
    return next((file for file in files if Path(file).is_relative_to(inside)), None)
