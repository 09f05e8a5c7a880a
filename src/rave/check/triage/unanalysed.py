"""The code that an earlier report could not analyse either."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes

from rave.check.files import Files
from rave.check.outcome import WHOLE_FILE, ProgramReport
from rave.core.verdict import Verdict

# Earlier releases named the functions that it dropped only in this sentence.
_DROPPED = re.compile(r"what in [^;]+ needs the missing [^;]+: ([^;]+)")


class Unanalysed:
    def __init__(self, report: Any, folder: Path, files: Files) -> None:
        """`report` is a parsed JSON or SARIF report, which was found in `folder`."""
        self._folder, self._files = folder, files
        self._names: dict[str, set[str]] = defaultdict(set)
        for path, names in _of_sarif(report) if "runs" in report else _of_json(report):
            if names:
                self._names[os.path.normpath(path)].update(names)

    def has(self, program: ProgramReport) -> bool:
        """Whether all that is dropped from `program` now was dropped then."""
        new = set(program.unanalysed)
        for path in {program.path, *program.files}:
            known = self._names_in(path)
            if WHOLE_FILE in known:
                new.difference_update(re.findall(r"\w+", self._files[path].code))
                if path == program.path and len(program.files) <= 1:
                    return True
            new -= known if path == program.path else known - {WHOLE_FILE}
        return not new

    def _names_in(self, path: str) -> set[str]:
        return {name for old in self._names if self._is(old, path) for name in self._names[old]}

    def _is(self, old: str, path: str) -> bool:
        """A report names files from the folder that the check ran in, which it does not record."""
        if not f"{os.sep}{path}".endswith(f"{os.sep}{old}"):
            return False
        likely = [os.path.abspath(start / old) for start in (Path(), self._folder)]
        return path in likely or not any(map(os.path.exists, likely))


def _of_json(report: Any) -> Iterator[tuple[str, list[str]]]:
    for program in report.get("programs", ()):
        yield program["path"], _named(program) + _dropped("; ".join(program.get("unchecked", ())))


def _of_sarif(report: Any) -> Iterator[tuple[str, list[str]]]:
    for run in report["runs"]:
        for artifact in run.get("artifacts", ()):
            yield _path(artifact["location"]), _named(artifact.get("properties", {}))
        for invocation in run.get("invocations", ()):
            for note in invocation.get("toolExecutionNotifications", ()):
                for place in note.get("locations", ()):
                    path = _path(place["physicalLocation"]["artifactLocation"])
                    yield path, _dropped(note["message"]["text"])


def _named(program: Any) -> list[str]:
    is_unsupported = program.get("verdict") == Verdict.UNSUPPORTED
    return list(program.get("unanalysed", [WHOLE_FILE] * is_unsupported))


def _dropped(text: str) -> list[str]:
    return [name for names in _DROPPED.findall(text) for name in names.split(", ")]


def _path(location: Any) -> str:
    return os.fsdecode(unquote_to_bytes(location["uri"].removeprefix("file://")))
