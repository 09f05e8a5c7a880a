"""Which files a check may read. The code that it checks may be hostile, as a pull request is."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

_C_SUFFIXES = (".h", ".c")


@dataclass(frozen=True)
class Boundary:
    """Everything that reads a file which the checked code names asks `allows` first."""

    places: tuple[str, ...]
    """Folders and files, by absolute path. A link in one counts as what it leads to."""
    c_only: tuple[str, ...] = ()
    """Folders of which only C files and headers may be read, and not through a link."""
    system: tuple[str, ...] = ()
    """The folders of the system's headers, whose links are trusted."""

    def allows(self, path: str | Path) -> bool:
        spelled, real = os.path.abspath(path), os.path.realpath(path)
        if is_under(spelled, self.system) and os.path.realpath(spelled) == real:
            return True
        for place in self._real_places:
            # The settings in `.git` can hold a token.
            if is_under(real, [place]) and ".git" not in real[len(place) :].split(os.sep):
                return True
        return spelled == real and real.endswith(_C_SUFFIXES) and is_under(real, self.c_only)

    @cached_property
    def _real_places(self) -> list[str]:
        return [os.path.realpath(place) for place in self.places]

    @property
    def outline(self) -> list[str]:
        """Paths that hold all that is allowed, for a tool that cannot ask about each file."""
        return list(dict.fromkeys([*self.system, *self.places, *self._real_places, *self.c_only]))


EVERYWHERE = Boundary((os.sep,))
"""For code that is trusted, such as our own."""


def is_under(path: str, folders: Iterable[str]) -> bool:
    """Whether it is one of the folders or lies in one, going by its name alone."""
    return any(f"{path}{os.sep}".startswith(os.path.join(folder, "")) for folder in folders)
