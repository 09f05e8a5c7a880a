"""The text of the user's files, each read once, and the names that reports give them."""

import functools
import os
from collections.abc import Container

from rave.check import sources
from rave.check.discover.languages import is_page
from rave.check.memory import Memory
from rave.check.outline import Outline
from rave.check.page_outline import COMPONENT, PAGE, PageOutline
from rave.core.boundary import EVERYWHERE, Boundary
from rave.core.detector import Source
from rave.core.overlay import DISK, Overlay
from rave.source.javascript.pages import COMPONENTS


class Files:
    def __init__(
        self,
        boundary: Boundary = EVERYWHERE,
        overlay: Overlay = DISK,
        memory: Memory | None = None,
        obeyed_ignores: Container[str] | None = None,
    ) -> None:
        """With `obeyed_ignores`, any other .gitignore counts as empty."""
        self.obeyed_ignores = obeyed_ignores
        self.boundary, self.overlay, self.memory = boundary, overlay, memory or Memory()
        self._sources: dict[str, Source] = {}
        self._outlines: dict[str, Outline] = {}
        self.shown = functools.cache(shown)

    def __getitem__(self, path: str) -> Outline:
        """Empty if it cannot or may not be read."""
        if path not in self._outlines:
            self._outlines[path] = self.outline(*self._text(path))
        return self._outlines[path]

    def outline(self, text: str, language: str) -> Outline:
        """The same one as in earlier checks, with all that has been derived from it."""
        if not (outline := self.memory.outlines.get((text, language))):
            outline = _outline(text, language)
            self.memory.outlines.put((text, language), outline, len(text))
        return outline

    def source(self, path: str) -> Source:
        """Raises `sources.UnreadableError`."""
        if path not in self._sources:
            self._sources[path] = sources.read(path, self.boundary, self.overlay)
        return self._sources[path]

    def _text(self, path: str) -> tuple[str, str]:
        """With its language, or the kind of page that it is."""
        overlay = self.overlay
        try:
            if path not in self._sources and not self.boundary.allows(path):
                return "", ""
            if language := sources.language_of(path):
                is_markup = path.lower().endswith(COMPONENTS)
                return self.source(path).text, COMPONENT if is_markup else language
            if overlay.is_file(path) and overlay.size(path) <= sources.MAX_FILE_BYTES:
                return sources.decoded(overlay.read(path)), PAGE if is_page(path) else ""
        except (sources.UnreadableError, OSError, ValueError):
            pass
        return "", ""


def _outline(text: str, language: str) -> Outline:
    if language in (PAGE, COMPONENT):
        return PageOutline(text, language)
    if language != "javascript":
        return Outline(text, language)
    from rave.check.script_outline import ScriptOutline  # not for a check without such files

    return ScriptOutline(text, language)


def shown(path: str) -> str:
    """Relative to the current folder, if it is inside it."""
    relative = os.path.relpath(path)
    return path if relative.startswith(os.pardir + os.sep) else relative
