"""A process that analyses one application after another, in the language that it is told."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

from rave.check.run.requests import FLOW_MEMORY_BYTES, FlowRequest
from rave.check.run.serving import serve
from rave.core.detector import Scan
from rave.core.errors import RaveError
from rave.flow import snapshot
from rave.flow.models.library import Library
from rave.tools import system

_RECURSION_LIMIT = 10_000  # a long chain of `elif` is a deep tree


class _Snapshots(snapshot.Store):
    """The latest stays in memory. Saving one must wait until the check's secrets are known."""

    def __init__(self) -> None:
        self._latest: dict[Path, snapshot.Snapshot] = {}
        self.unsaved: dict[Path, snapshot.Snapshot] = {}

    def load(self, path: Path) -> snapshot.Snapshot:
        if path not in self._latest:
            self._latest, self.unsaved = {path: super().load(path)}, {}
        return self._latest[path]

    def save(self, state: snapshot.Snapshot, path: Path) -> None:
        self._latest[path] = self.unsaved[path] = state


def scan(
    request: FlowRequest, front_end: ModuleType, built_in: Library, snapshots: _Snapshots
) -> tuple[Scan, dict[Path, snapshot.Snapshot]]:
    """With the snapshots that are to be saved."""
    try:
        analysis = front_end.analyse(
            request.texts,
            front_end.library(request.models) if request.models else built_in,
            request.cache,
            snapshots,
            request.boundary,
            request.templates,
        )
    except (MemoryError, RaveError):
        raise
    except Exception as error:  # a traceback would not be masked
        raise RaveError(f"the engine failed ({error!r})") from None
    # Python's parser raises `MemoryError` for deep nesting too, so a file may have got the blame.
    if analysis.problems and system.has_reached_memory_limit():
        raise MemoryError
    found = Scan(
        [*analysis.findings, *analysis.other_ways],
        dict(analysis.problems),
        unchecked=analysis.unchecked,
        unsupported=analysis.refused,
        sinks=analysis.sinks,
    )
    if not (request.stores and request.cache):
        return found, {}
    unsaved, snapshots.unsaved = snapshots.unsaved, {}
    return found, unsaved


def main() -> None:
    front_end = importlib.import_module(f"rave.{sys.argv[1]}.analysis")
    built_in = front_end.library()  # before the first request, while the files are still being read
    snapshots = _Snapshots()
    serve(
        lambda request: scan(request, front_end, built_in, snapshots),
        FLOW_MEMORY_BYTES,
        _RECURSION_LIMIT,
    )


if __name__ == "__main__":
    main()
