"""What C files seem to include, define and use, from their text.

It chooses the files that are worth compiling, and so errs towards too many.
"""

import os
import re
from collections.abc import Sequence

from rave.check.files import Files
from rave.check.outline import Outline

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)', re.MULTILINE)
_TOP_LEVEL = re.compile(r"^(?:(?=[A-Za-z_*(}])|[ \t]+(?=extern\b))[^\n{=]*", re.MULTILINE)
_INDENTED_HEAD = re.compile(r"^[ \t]+\w[\w \t*]*[ \t*](\w+)[ \t]*\(", re.MULTILINE)
_STATEMENT = re.compile(r"\s*(return|else|do)\b")
_QUOTED_NAME = re.compile(r'(?<=["</])[^"<>/\n]+(?=[">])')
_WORD = re.compile(r"\w+")


def is_header(path: str) -> bool:
    return path.lower().endswith(".h")


def is_compiled(path: str) -> bool:
    return path.lower().endswith(".c")


def included(text: str) -> list[str]:
    return _INCLUDE.findall(text)


def declared(outline: Outline) -> set[str]:
    """The names that it declares or defines, among other words."""
    text = outline.text
    heads = (each[1] for each in _INDENTED_HEAD.finditer(text) if not _STATEMENT.match(each[0]))
    return {*_WORD.findall(" ".join(_TOP_LEVEL.findall(text))), *heads}


def words(outline: Outline) -> set[str]:
    return set(_WORD.findall(outline.text))


def includers(paths: Sequence[str], among: Sequence[str], files: Files) -> list[str]:
    """Those of `among` that name a file like one of `paths`, however indirectly.

    A name counts wherever it is quoted, since a macro can hand it to `#include`.
    """
    real = set(map(os.path.realpath, paths))
    links = (path for path in among if os.path.islink(path) and os.path.realpath(path) in real)
    names = set(map(os.path.basename, (*paths, *links)))
    left = {path: files[path].derived(_quoted_names) for path in among}
    while new := [path for path, includes in left.items() if not names.isdisjoint(includes)]:
        names.update(map(os.path.basename, new))
        left = {path: includes for path, includes in left.items() if path not in new}
    return [path for path in among if path not in left]


def _quoted_names(outline: Outline) -> set[str]:
    return set(_QUOTED_NAME.findall(outline.text))
