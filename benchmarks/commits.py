"""The files of a repository at one commit, from GitHub or from a local clone. Nothing is run."""

import subprocess
from pathlib import Path

_REGULAR_FILES = ("100644", "100755")
_MAX_BYTES = 2**21


def git(repository: Path, *arguments: str, given: bytes = b"") -> bytes:
    command = ["git", "--git-dir", str(repository), *arguments]
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def local_clone(name: str, clones: Path) -> Path:
    """The git directory of `owner/name`, in any of the usual layouts."""
    owner, project = name.split("/")
    for folder in (name, f"{owner}+{project}", project, f"{project}.git"):
        for inner in (".git", "repo", "repo/.git", "."):
            if (clones / folder / inner / "HEAD").is_file():
                return clones / folder / inner
    raise SystemExit(f"{clones} has no clone of {name}.")


def downloaded(name: str, commit: str, folder: Path, host: str) -> Path:
    repository = folder / f"{name.replace('/', '+')}.git"
    subprocess.run(["git", "init", "--quiet", "--bare", str(repository)], check=True)
    try:
        git(repository, "fetch", "--quiet", "--depth", "1", f"{host}/{name}", commit)
    except subprocess.CalledProcessError as error:
        reason = error.stderr.decode(errors="replace").strip()
        raise SystemExit(
            f"Cannot fetch {name}: {reason}\nName local clones with --clones."
        ) from None
    return repository


def export(repository: Path, commit: str, target: Path) -> None:
    """Write the regular files of up to 2 MiB. A clone may lack the larger ones."""
    paths: dict[str, list[str]] = {}
    for entry in git(repository, "ls-tree", "-r", "-z", "-l", commit).split(b"\0")[:-1]:
        description, path = entry.decode(errors="surrogateescape").split("\t", 1)
        mode, _, blob, size = description.split()
        if mode in _REGULAR_FILES and size.isdecimal() and int(size) <= _MAX_BYTES:
            paths.setdefault(blob, []).append(path)
    stream, position = git(repository, "cat-file", "--batch", given="\n".join(paths).encode()), 0
    for names in paths.values():
        start = stream.index(b"\n", position) + 1
        end = start + int(stream[position:start].split()[2])
        for name in names:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(stream[start:end])
        position = end + 1
    (target / ".git").mkdir()  # marks the top of the project, and that the export is whole
