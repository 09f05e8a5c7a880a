"""Keep a link in the checked code from choosing where a check writes."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from rave.check import project
from rave.core.errors import RaveError

_MOST_LINKS = 40
"""As many as Linux follows in one path."""


def require_no_escape(destination: str | Path, checked: Iterable[str | Path]) -> None:
    """Refuse a path that leaves the checked code, or enters its `.git`, through a link in it."""
    links = list(_links_followed(destination))
    target = Path(os.path.realpath(destination))
    for root in {root for path in checked for root in _untrusted_around(path)} if links else ():
        is_inside = target.is_relative_to(root) and ".git" not in target.relative_to(root).parts
        for link in links:
            if link.is_relative_to(root) and not is_inside:
                raise RaveError(
                    f"Cannot write to {destination}: the link {link} is part of the checked code, "
                    f"and leads to {target}. Remove the link, or name that place itself."
                )


def _untrusted_around(path: str | Path) -> Iterator[Path]:
    """The folders whose links may have come with the code at `path`."""
    path, here = Path(os.path.abspath(path)), Path.cwd()
    repository = project.repository_of(path)
    folders = [repository, project.root_of(path), path if path.is_dir() else path.parent]
    if path.is_relative_to(here):  # an unpacked archive, or a repository around a submodule
        folders.append(project.repository_of(here) or (None if repository else here))
    return (each.resolve() for each in folders if each and each != each.parent)


def _links_followed(path: str | Path) -> Iterator[Path]:
    """Each link that opening `path` would follow, by its real place."""
    folder, parts, followed = Path.cwd(), list(Path(path).parts), 0
    while parts:
        entry = Path(os.path.normpath(folder / parts.pop(0)))
        if not os.path.islink(entry):
            folder = entry
            continue
        if (followed := followed + 1) > _MOST_LINKS:
            raise RaveError(f"Cannot write to {path}: its links form a loop.")
        yield entry
        parts[:0] = entry.readlink().parts
