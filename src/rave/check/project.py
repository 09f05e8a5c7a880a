"""Where a project begins, and so what a check of it may read."""

import functools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from rave.core.boundary import Boundary, is_under
from rave.tools import clang

MARKS = (".git", "pyproject.toml")
_INSTALLED_LIBRARIES = ("/usr/lib", "/usr/lib64", "/usr/local/lib")
"""Some libraries keep a header for their configuration there, as GLib does."""


def root_of(path: str | Path) -> Path | None:
    """A `package.json` counts last, since each package of a workspace has one."""
    if root := nearest(path, MARKS):
        return root
    package = nearest(path, ("package.json",))
    return None if package is None or is_private(package) else package


def nearest(path: str | Path, marks: Sequence[str]) -> Path | None:
    """The nearest folder, from `path` upwards, that holds one of `marks`."""
    start = Path(os.path.abspath(path))
    folders = (start, *start.parents)
    return next((each for each in folders if any(os.path.exists(each / m) for m in marks)), None)


def repository_of(path: str | Path) -> Path | None:
    return nearest(path, (".git",))


def boundary_of(checked: Iterable[str | Path], named: Iterable[str | Path] = ()) -> Boundary:
    """The projects of the `checked` paths, and whatever else the user `named`."""
    projects, c_only = [], list(_INSTALLED_LIBRARIES)
    of_folder = functools.cache(_whole_project_of)
    for path in (Path(os.path.abspath(each)) for each in checked):
        is_plain = os.path.isfile(path) and not os.path.islink(path)
        root = of_folder(path.parent if is_plain else path)
        if root and str(root) in projects:
            continue
        folder = root or (path if os.path.isdir(path) else path.parent)
        if folder != path and is_private(folder):
            projects += [str(path)] * (not path.is_symlink())
            c_only.append(str(folder))
        else:
            projects.append(str(folder))
        # Loose files often include `../common/x.h`, from the folder that the user works in.
        if root is None and path.is_relative_to(Path.cwd()) and not is_private(Path.cwd()):
            c_only.append(os.getcwd())
    # What is named inside a project adds nothing, for it could be the project's link to anywhere.
    outside = (path for path in map(os.path.abspath, named) if not is_under(path, projects))
    places = tuple(dict.fromkeys([*projects, *outside]))
    return Boundary(places, tuple(dict.fromkeys(c_only)), clang.system_folders())


def _whole_project_of(path: Path) -> Path | None:
    """Its repository, or else its project. A link in one does not start another."""
    links = (each.parent for each in (*reversed(path.parents), path) if os.path.islink(each))
    for start in (*links, path):
        for root in filter(None, (repository_of(start), root_of(start))):
            if not is_private(root):
                return root
    return None


def is_private(folder: Path) -> bool:
    """The home folder is no project, even if git tracks its settings."""
    return Path(os.path.expanduser("~")).is_relative_to(folder)
