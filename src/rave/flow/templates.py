"""The templates of an application. A loader may point anywhere, so all of it is searched."""

import io
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from rave.core.boundary import Boundary, is_under
from rave.core.overlay import Overlay

MAX_TEMPLATE_BYTES = 2 * 2**20
MAX_FOLDERS = 20_000
_TEMPLATE_NAME = re.compile(
    r".*\.(html?|xhtml|xml|svg|txt|jinja2?|j2|tpl|tmpl|ejs|pug|jade|hbs|handlebars|mustache|prisma)"
)
_NOT_SEARCHED = re.compile(r"\..*|node_modules|__pycache__|site-packages|venv")


class TemplateFiles:
    def __init__(self, root: str, boundary: Boundary, overlay: Overlay) -> None:
        self._root, self._boundary, self._overlay = root, boundary, overlay
        self._texts: dict[str, str] = {}

    def named(self, name: str) -> list[str]:
        """Or all with a suffix, if the name starts with a star."""
        if name.startswith("*"):
            return [
                p
                for each in self._by_name
                if each.endswith(name[1:]) and each[0] != "*"
                for p in self.named(each)
            ]
        suffix = os.sep + os.path.normpath(name).lstrip(os.sep)
        paths = self._by_name.get(os.path.basename(name), ())
        return [path for path in paths if path.endswith(suffix) and self._is_readable(path)]

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = ""
            with suppress(OSError):
                if self._is_readable(path):
                    self._texts[path] = _decoded(self._overlay.read(path))
        return self._texts[path]

    def _is_readable(self, path: str) -> bool:
        """One that is not counts as missing, which the report mentions where it is used."""
        overlay = self._overlay
        is_file = self._boundary.allows(path) and overlay.is_file(path)
        is_open = path in overlay or os.access(path, os.R_OK)
        return is_file and is_open and overlay.size(path) <= MAX_TEMPLATE_BYTES

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for _, (folder, inner, names) in zip(range(MAX_FOLDERS), os.walk(self._root), strict=False):
            searched = (name for name in inner if not _NOT_SEARCHED.fullmatch(name))
            inner[:] = sorted(searched, key=lambda name: (name != "templates", name))
            for name in sorted(filter(_TEMPLATE_NAME.fullmatch, names)):
                found[name].append(os.path.join(folder, name))
        for path in self._overlay.contents:
            name = os.path.basename(path)
            if _TEMPLATE_NAME.fullmatch(name) and is_under(path, [self._root]):
                found[name] += [] if os.path.exists(path) else [path]
        return found


def _decoded(content: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", "replace").read()


def nearest(paths: Sequence[str], to: str) -> str | None:
    def closeness(path: str) -> tuple[int, bool, bool, int]:
        shared = os.path.commonpath([os.path.dirname(path), os.path.dirname(to)])
        return len(shared), not to.startswith(path + os.sep), "templates" in path, -len(path)

    return paths[0] if len(paths) == 1 else max(paths, key=closeness, default=None)
