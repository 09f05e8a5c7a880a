"""Ask git what is tracked and what has changed."""

import codecs
import os
import re
import subprocess
from pathlib import Path

from rave.check.project import repository_of
from rave.core.errors import RaveError
from rave.tools.process import ProcessGroup

Changes = dict[str, set[int] | None]
"""The changed lines by absolute path, or None for all of a file or a folder."""
_SECONDS = 120
_HUNK = re.compile(rb"@@ -\S+ \+(\d+)(?:,(\d+))? @@")
_DIFF = (
    *("diff", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-color"),
    *("--ignore-submodules=dirty", "--submodule=short"),
)
_PATCH = (
    *("--unified=0", "--inter-hunk-context=0", "--no-prefix"),
    *("--output-indicator-new=>", "--output-indicator-old=<"),
)


def tracked(repository: Path) -> set[str]:
    return _paths(repository, _git(repository, "ls-files", "-z"))


def changes_since(ref: str, start: str) -> Changes:
    """From where HEAD left `ref` to the files as they are now, with those not yet added."""
    repository = repository_of(start)
    if repository is None:
        raise RaveError(f"--diff needs a git repository, and {start} is not in one.")
    try:
        base = _git(repository, "merge-base", "--end-of-options", ref, "HEAD").decode().strip()
    except RaveError as error:
        raise RaveError(
            f"Cannot compare with {ref!r}. {error} Name a commit that shares history with HEAD; "
            "a shallow clone needs `git fetch --unshallow`."
        ) from error
    diff = (*_without_filters(repository), *_DIFF)
    names = _git(repository, *diff, "--name-only", "-z", base, "--")
    names += _git(repository, "ls-files", "--others", "--exclude-standard", "-z")
    changes: Changes = dict.fromkeys(_paths(repository, names))
    lines: set[int] = set()
    for line in _git(repository, *diff, *_PATCH, base, "--").split(b"\n"):
        if line.startswith(b"+++ "):
            path, lines = str(repository / _unquoted(line[4:])), set()
            if path in changes and os.path.isfile(path):
                changes[path] = lines
        elif hunk := _HUNK.match(line):
            first, count = int(hunk[1]), int(hunk[2] or 1)
            lines.update(range(first, first + count) if count else (first, first + 1))
    return changes


def _without_filters(repository: Path) -> list[str]:
    """A repository's settings can name programs for git to pass each file through."""
    keys = os.fsdecode(_git(repository, "config", "--list", "--name-only", "-z")).split("\0")
    return [f"--config-env={key}=RAVE_NOTHING" for key in keys if key.startswith("filter.")]


def _unquoted(name: bytes) -> str:
    name = name.removesuffix(b"\t")
    return os.fsdecode(codecs.escape_decode(name[1:-1])[0] if name.startswith(b'"') else name)


def _paths(repository: Path, listing: bytes) -> set[str]:
    return {str(repository / name) for name in os.fsdecode(listing).split("\0") if name}


def _git(repository: Path, *arguments: str) -> bytes:
    try:
        with ProcessGroup() as group:
            done = subprocess.run(
                ["git", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}", *arguments],
                cwd=repository,
                env={**os.environ, "RAVE_NOTHING": "", "GIT_OPTIONAL_LOCKS": "0"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_SECONDS,
                process_group=group.id,
            )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise RaveError(f"git cannot be run: {error}.") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rstrip(".")
        raise RaveError(f"git says: {said or 'nothing was found'}.")
    return done.stdout
