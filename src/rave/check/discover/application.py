"""The files of one language that are analysed together with those that were asked for."""

from collections.abc import Collection, Sequence
from functools import cached_property

from rave.check.discover.dependents import Dependents
from rave.check.discover.imports import Imports
from rave.check.files import Files


class Application:
    def __init__(
        self, asked: Sequence[str], edited: Collection[str], imports: Imports, files: Files
    ) -> None:
        """`edited` are those of the asked ones that can have broken their users."""
        self.asked, self._edited, self._imports, self._files = asked, edited, imports, files

    def context(self, *, names_files: bool) -> list[str]:
        """The rest of the application."""
        asked = set(self.asked)
        if not asked or len(asked) == len(self._imports.paths):
            return []
        if names_files and not any(map(self._imports.is_tied, asked)):
            return []  # scripts that stand alone, perhaps beside other applications
        return [path for path in self._imports.application_of(asked) if path not in asked]

    @cached_property
    def needed(self) -> set[str]:
        """The files without which the answer about the edited ones is incomplete."""
        return set(self._imports.with_imports(self._users))

    @cached_property
    def dependents(self) -> Dependents:
        return Dependents(self.asked, self._users, self._files)

    @cached_property
    def _users(self) -> list[str]:
        return self._imports.with_importers(self._edited)
