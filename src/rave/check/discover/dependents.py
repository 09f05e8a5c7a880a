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
_SCRIPT_DEFINES = re.compile(
    r"^(?:export |default |async |abstract )*(?:(?:function\*?|class|enum) +(\w+)"
    r"|(?:const|let|var) ([^=]*)|import ([^'\"]*)|(?:module\.)?exports\.(\w+))"
)
_C_DEFINES = re.compile(r"#\s*define\s+(\w+)|(\w+)\s*(?:\[[^]]*\]\s*)*[=;]")


@dataclass(frozen=True)
class _Definition:
    lines: range
    names: frozenset[str]
    mentions: frozenset[str]
    is_import: bool = False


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
    stem = os.path.splitext(path)[0].removesuffix(f"{os.sep}__init__")
    module = os.path.basename(
        stem.removesuffix(f"{os.sep}index") if outline.language == "javascript" else stem
    )
    if outline.language == "c" and path.lower().endswith(".h"):
        return set(_NAME.findall(outline.code))
    own = (name for each in _definitions(outline) if not each.is_import for name in each.names)
    return {*_NAME.findall(module)[:1], *own} - {"main"}


def _definitions(outline: Outline) -> Iterator[_Definition]:
    for lines in outline.top_level:
        text = "\n".join(outline.lines[lines.start - 1 : lines.stop - 1])
        if outline.language == "c":
            function = outline.function(lines.start)
            found = [(function.symbol,)] if function else _C_DEFINES.findall(text)
        elif outline.language != "python":
            named = _NAME.findall(" ".join(map(" ".join, _SCRIPT_DEFINES.findall(text))))
            is_import = text.startswith("import") or "require(" in text.partition("\n")[0]
            names = frozenset(named) - {"from", "as", "type"}
            yield _Definition(lines, names, frozenset(_NAME.findall(text)), is_import)
            continue
        elif _PYTHON_IMPORT.match(text):
            for old, new in _RENAMED.findall(text):
                yield _Definition(lines, frozenset([new]), frozenset([old]))
            continue
        else:
            found = _PYTHON_DEFINES.findall(text)
        names = frozenset(name for each in found for name in each if name)
        yield _Definition(lines, names, frozenset(_NAME.findall(text)))
