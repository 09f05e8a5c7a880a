"""The text of the user's files, each read once, and the names that reports give them."""

import os
from collections.abc import Mapping
from pathlib import Path

from rave.check import sources
from rave.check.outline import Outline
from rave.core.boundary import EVERYWHERE, Boundary


class Files:
    def __init__(self, stand_ins: Mapping[str, str], boundary: Boundary = EVERYWHERE) -> None:
        """`stand_ins` has, for a scratch file, the path that its text is meant to have."""
        self.stand_ins, self.boundary = stand_ins, boundary
        self._outlines: dict[str, Outline] = {}

    def __getitem__(self, path: str) -> Outline:
        """Empty if it cannot or may not be read."""
        if path not in self._outlines:
            self._outlines[path] = self._outline(path)
        return self._outlines[path]

    def meant(self, path: str) -> str:
        return self.stand_ins.get(path, path)

    def shown(self, path: str) -> str:
        """Relative to the current folder, if it is inside it."""
        relative = os.path.relpath(self.meant(path))
        return self.meant(path) if relative.startswith(os.pardir + os.sep) else relative

    def _outline(self, path: str) -> Outline:
        try:
            if not self.boundary.allows(path):
                return Outline("", "")
            if language := sources.language_of(path):
                return Outline(sources.read(path, self.boundary).text, language)
            is_readable = os.path.isfile(path) and os.path.getsize(path) <= sources.MAX_FILE_BYTES
            return Outline(Path(path).read_text("utf-8", "replace") if is_readable else "", "")
        except (sources.UnreadableError, OSError, ValueError):
            return Outline("", "")
