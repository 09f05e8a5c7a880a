"""Ask git what is tracked and what has changed."""

import io
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from rave.check.project import repository_of
from rave.core.errors import RaveError
from rave.core.overlay import Overlay
from rave.tools.process import ProcessGroup

_SECONDS = 120
_REGULAR_FILE = "100"
"""How its mode starts."""
_DIFF = (
    *("diff", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-color"),
    *("--ignore-submodules=dirty", "--name-only", "-z"),
)


def tracked(repository: Path) -> set[str]:
    return _paths(repository, _git(repository, "ls-files", "-z"))


def changes_since(ref: str, start: str) -> set[str]:
    """From where HEAD left `ref` to the files as they are now, with those not yet added."""
    repository = _repository(start, "--diff")
    return differences(repository, merge_base(repository, ref))


def merge_base(repository: Path, ref: str) -> str:
    """The commit at which HEAD left `ref`."""
    try:
        return _git(repository, "merge-base", "--end-of-options", ref, "HEAD").decode().strip()
    except RaveError as error:
        raise RaveError(
            f"Cannot compare with {ref!r}. {error} Name a commit that shares history with HEAD; "
            "a shallow clone needs `git fetch --unshallow`."
        ) from error


def differences(repository: Path, commit: str) -> set[str]:
    """The files that are not as they are in that commit. Another repository counts as a whole."""
    untracked = _git(repository, "ls-files", "--others", "--exclude-standard", "-z")
    return _diff(repository, commit) | _paths(repository, untracked)


def staged(start: str) -> set[str]:
    """The files that the next commit changes."""
    return _diff(_repository(start, "--staged"), "--cached")


def index(start: str) -> Overlay:
    """The staged text of each file that has been edited since it was staged."""
    repository = _repository(start, "--staged")
    return contents(repository, "", sorted(_diff(repository)))


def head(repository: Path) -> str:
    """Empty before the first commit."""
    return (
        _git(repository, "rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--")
        .decode()
        .strip()
    )


def contents(repository: Path, commit: str, paths: Sequence[str]) -> Overlay:
    """These files as a commit has them, or with none as the index has. Links are left out."""
    listing = ("ls-tree", "-r", "-z", commit) if commit else ("ls-files", "--stage", "-z")
    found: dict[str, bytes | None] = dict.fromkeys(paths)
    blobs = {}
    for entry in os.fsdecode(_git(repository, *listing)).split("\0")[:-1] if paths else ():
        about, _, name = entry.partition("\t")
        if (path := str(repository / name)) in found:
            del found[path]
            if about.startswith(_REGULAR_FILE):
                blobs[path] = about.split()[2 if commit else 1]
    names = "".join(f"{name}\n" for name in blobs.values()).encode()
    stream = io.BytesIO(_git(repository, "cat-file", "--batch", given=names) if blobs else b"")
    for path, name in blobs.items():
        if not (size := stream.readline().split()[-1]).isdigit():
            raise RaveError(f"git does not have the object {name}, which holds {path}.")
        found[path] = stream.read(int(size) + 1)[:-1]
    return Overlay(found)


def _repository(start: str, option: str) -> Path:
    if (repository := repository_of(start)) is None:
        raise RaveError(f"{option} needs a git repository, and {start} is not in one.")
    return repository


def _diff(repository: Path, *against: str) -> set[str]:
    diff = (*_without_filters(repository), *_DIFF, *against, "--")
    return _paths(repository, _git(repository, *diff))


def _without_filters(repository: Path) -> list[str]:
    """A repository's settings can name programs for git to pass each file through."""
    keys = os.fsdecode(_git(repository, "config", "--list", "--name-only", "-z")).split("\0")
    return [f"--config-env={key}=RAVE_NOTHING" for key in keys if key.startswith("filter.")]


def _paths(repository: Path, listing: bytes) -> set[str]:
    return {str(repository / name) for name in os.fsdecode(listing).split("\0") if name}


def _git(repository: Path, *arguments: str, given: bytes = b"") -> bytes:
    try:
        with ProcessGroup() as group:
            done = subprocess.run(
                ["git", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}", *arguments],
                cwd=repository,
                env={**os.environ, "RAVE_NOTHING": "", "GIT_OPTIONAL_LOCKS": "0"},
                input=given,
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
