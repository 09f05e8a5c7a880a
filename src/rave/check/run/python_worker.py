"""A process that analyses one Python application after another. `workers.py` starts it."""

import re
import resource
from pathlib import Path

from rave.check.run.requests import PYTHON_MEMORY_BYTES, PythonRequest
from rave.check.run.serving import serve
from rave.core.detector import Scan
from rave.core.errors import RaveError
from rave.flow.models.library import Library
from rave.python.analysis import analyse, library

_RECURSION_LIMIT = 10_000  # a long chain of `elif` is a deep tree
_LAST_BYTES = 8 * 2**20


def scan(request: PythonRequest, built_in: Library) -> tuple[Scan, dict[Path, object]]:
    """With the snapshots to be stored, which must wait until the check's secrets are known."""
    snapshots: dict[Path, object] = {}
    try:
        analysis = analyse(
            request.texts,
            library(request.models) if request.models else built_in,
            request.cache,
            save=lambda snapshot, path: snapshots.update({path: snapshot}),
            boundary=request.boundary,
        )
    except (MemoryError, RaveError):
        raise
    except Exception as error:  # a traceback would not be masked
        raise RaveError(f"the engine failed ({error!r})") from None
    if analysis.problems and _has_used_all_memory():
        raise MemoryError
    found = Scan(
        analysis.findings,
        dict(analysis.problems),
        unchecked=analysis.unchecked,
        unsupported=analysis.refused,
        sinks=analysis.sinks,
    )
    return found, snapshots


def _has_used_all_memory() -> bool:
    """Python's parser raises `MemoryError` for deep nesting too, so a file may get the blame."""
    peak = re.search(rb"VmPeak:\s*(\d+) kB", Path("/proc/self/status").read_bytes())
    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    return peak is not None and int(peak[1]) * 1024 > limit - _LAST_BYTES


def main() -> None:
    built_in = library()  # before the first request, while the files are still being read
    serve(lambda request: scan(request, built_in), PYTHON_MEMORY_BYTES, _RECURSION_LIMIT)


if __name__ == "__main__":
    main()
