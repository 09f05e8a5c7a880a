"""Decide, from the paths and the settings of a check, what it may read."""

import os
from collections.abc import Sequence
from pathlib import Path

from rave.check import project
from rave.check.discover import compile_commands
from rave.check.settings import Settings
from rave.core.boundary import Boundary
from rave.core.errors import RaveError


def boundary_for(
    paths: Sequence[str | Path], settings: Settings, roots: Sequence[str] = ()
) -> Boundary:
    """Raises `RaveError` if a file of settings, rules or findings lies beyond it.

    With `roots`, so do any paths outside those folders.
    """
    checked = list(paths)
    if any(Path(path).name == compile_commands.NAME for path in paths):
        checked += filter(None, [project.root_of(os.curdir)])  # the build may be elsewhere
    files = [*settings.rules, *settings.models, *settings.seeds]
    files += filter(None, (settings.baseline, settings.compile_commands))
    named = [
        each
        for each in (*settings.include, *settings.readable, *files)
        if each and each not in settings.distrusted
    ]
    if (database := settings.compile_commands) and database in named and os.path.isfile(database):
        named.append(os.path.dirname(os.path.abspath(database)))  # for what the build generates
    boundary = project.boundary_of(checked, named)
    if roots:
        boundary = _confined(boundary, paths, Boundary(tuple(roots)))
    for place in map(Path, filter(None, files)):
        inside = (
            place.rglob("*.y*ml") if place in map(Path, (*settings.rules, *settings.models)) else ()
        )
        if not boundary.allows(place) or not all(map(boundary.allows, inside)):
            raise RaveError(
                f"{place} is outside the project, or has a link that leads there. "
                "To use it, name its real path on the command line."
            )
    return boundary


def _confined(boundary: Boundary, paths: Sequence[str | Path], roots: Boundary) -> Boundary:
    for path in paths:
        if not roots.allows(path):
            raise RaveError(
                f"{path} is outside the folders that may be read: {', '.join(roots.places)}."
            )
    inner = (*filter(roots.allows, boundary.places), *filter(boundary.allows, roots.places))
    c_only = tuple(filter(roots.allows, boundary.c_only))
    return Boundary(tuple(dict.fromkeys(inner)), c_only, boundary.system)
