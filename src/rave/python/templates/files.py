"""The templates of an application. A loader may point anywhere, so all of it is searched."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from rave.core.boundary import Boundary

MAX_TEMPLATE_BYTES = 2 * 2**20
MAX_FOLDERS = 20_000
_TEMPLATE_NAME = re.compile(r".*\.(html?|xhtml|xml|svg|txt|jinja2?|j2|tpl|tmpl)")
_NOT_SEARCHED = re.compile(r"\..*|node_modules|__pycache__|site-packages|venv")


class TemplateFiles:
    def __init__(self, root: str, boundary: Boundary) -> None:
        self._root, self._boundary = root, boundary
        self._texts: dict[str, str] = {}

    def named(self, name: str) -> list[str]:
        suffix = os.sep + os.path.normpath(name).lstrip(os.sep)
        paths = self._by_name.get(os.path.basename(name), ())
        return [path for path in paths if path.endswith(suffix) and self._is_readable(path)]

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = ""
            with suppress(OSError):
                if self._is_readable(path):
                    self._texts[path] = Path(path).read_text("utf-8", "replace")
        return self._texts[path]

    def _is_readable(self, path: str) -> bool:
        """One that is not counts as missing, which the report mentions where it is used."""
        is_file = self._boundary.allows(path) and os.path.isfile(path) and os.access(path, os.R_OK)
        return is_file and os.path.getsize(path) <= MAX_TEMPLATE_BYTES

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for _, (folder, inner, names) in zip(range(MAX_FOLDERS), os.walk(self._root), strict=False):
            searched = (name for name in inner if not _NOT_SEARCHED.fullmatch(name))
            inner[:] = sorted(searched, key=lambda name: (name != "templates", name))
            for name in sorted(filter(_TEMPLATE_NAME.fullmatch, names)):
                found[name].append(os.path.join(folder, name))
        return found


def nearest(paths: Sequence[str], to: str) -> str | None:
    def closeness(path: str) -> tuple[int, bool, bool, int]:
        shared = os.path.commonpath([os.path.dirname(path), os.path.dirname(to)])
        return len(shared), not to.startswith(path + os.sep), "templates" in path, -len(path)

    return paths[0] if len(paths) == 1 else max(paths, key=closeness, default=None)
