"""Bandit: which executable, and which command line."""

import functools
import hashlib
import importlib.metadata
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rave.core.errors import RaveError
from rave.tools import system
from rave.tools.process import Execution, Limits, call
from rave.tools.run import Run, Tool

_REPORT = "bandit-report.json"
_kind_of_run = [Run]


@functools.cache
def find() -> Tool:
    try:
        package = importlib.metadata.distribution("bandit")
    except importlib.metadata.PackageNotFoundError:
        raise RaveError("Bandit is not installed. Run `pip install bandit==1.7.5 pbr`.") from None
    # Bandit parses with the interpreter that runs it, so that is part of its identity.
    digest = hashlib.sha256("Python {}.{}".format(*sys.version_info).encode())
    for file in sorted(package.files or ()):
        if file.parts[0] == "bandit" and file.suffix == ".py":
            digest.update(file.read_binary())
    # -P keeps the folder of analysed files off the import path, where they would be executed.
    command = (sys.executable, "-P", "-m", "bandit")
    environment = {"PYTHONPATH": ""}
    return Tool("bandit", package.version, digest.hexdigest(), command, environment=environment)


def scan(files: dict[str, bytes], limits: Limits) -> Run:
    # Bandit's default exclusions match any part of a path, and would drop files in silence.
    options = ("--quiet", "--exclude", "", "--format", "json", "--output", _REPORT)
    return _kind_of_run[-1](find(), (*options, "--", *files), files, limits, report=_REPORT)


@contextmanager
def kept_loaded() -> Iterator[None]:
    """For one small check after another, where starting Bandit takes longer than all the rest."""
    _kind_of_run.append(_Forked if system.can_fork() else Run)
    try:
        yield
    finally:
        _kind_of_run.pop()


class _Forked(Run):
    def start(self, folder: Path) -> Execution:
        main = importlib.import_module("bandit.cli.main").main
        importlib.import_module("bandit.core.extension_loader")  # which loads its plugins

        def run() -> None:
            sys.argv = ["bandit", *self.arguments]
            main()

        return call(run, self.limits, folder)
