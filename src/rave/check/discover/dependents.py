"""Which definitions in other files rest on an edited one, going by the names that they mention."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from rave.check.files import Files
from rave.check.outline import Outline

_NAME = re.compile(r"[^\W\d]\w*")
_PYTHON_IMPORT = re.compile(r"(?:from|import)\s")
_PYTHON_DEFINES = re.compile(
    r"^(?:async +)?(?:def|class) +(\w+)|^(?!(?:if|for|try|with|while)\b)(\w+)", re.MULTILINE
)
_RENAMED = re.compile(r"(\w+)\s+as\s+(\w+)")
_C_DEFINES = re.compile(r"#\s*define\s+(\w+)|(\w+)\s*(?:\[[^]]*\]\s*)*[=;]")


@dataclass(frozen=True)
class _Definition:
    lines: range
    names: frozenset[str]
    mentions: frozenset[str]


class Dependents:
    """It errs towards too many."""

    def __init__(self, edited: Collection[str], users: Iterable[str], files: Files) -> None:
        names = {name for path in edited for name in _offered(path, files[path])}
        left = [(path, each) for path in users for each in _definitions(files[path])]
        self._lines: dict[str, list[range]] = defaultdict(list)
        while new := [(path, each) for path, each in left if not names.isdisjoint(each.mentions)]:
            left = [(path, each) for path, each in left if names.isdisjoint(each.mentions)]
            for path, definition in new:
                self._lines[path].append(definition.lines)
                names |= definition.names

    def include(self, path: str, line: int) -> bool:
        return any(line in lines for lines in self._lines.get(path, ()))


def _offered(path: str, outline: Outline) -> set[str]:
    module = os.path.basename(os.path.splitext(path)[0].removesuffix(f"{os.sep}__init__"))
    if outline.language == "c" and path.lower().endswith(".h"):
        return set(_NAME.findall(outline.code))
    return {module, *(name for each in _definitions(outline) for name in each.names)} - {"main"}


def _definitions(outline: Outline) -> Iterator[_Definition]:
    for lines in outline.top_level:
        text = "\n".join(outline.lines[lines.start - 1 : lines.stop - 1])
        if outline.language == "c":
            function = outline.function(lines.start)
            found = [(function.symbol,)] if function else _C_DEFINES.findall(text)
        elif _PYTHON_IMPORT.match(text):
            for old, new in _RENAMED.findall(text):
                yield _Definition(lines, frozenset([new]), frozenset([old]))
            continue
        else:
            found = _PYTHON_DEFINES.findall(text)
        names = frozenset(name for each in found for name in each if name)
        yield _Definition(lines, names, frozenset(_NAME.findall(text)))
