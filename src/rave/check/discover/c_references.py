"""What C files seem to include, define and use, from their text.

It chooses the files that are worth compiling, and so errs towards too many.
"""

import os
import re
from collections.abc import Iterable, Sequence

from rave.check.files import Files

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)', re.MULTILINE)
_TOP_LEVEL = re.compile(r"^(?:(?=[A-Za-z_*(}])|[ \t]+(?=extern\b))[^\n{=]*", re.MULTILINE)
_INDENTED_HEAD = re.compile(r"^[ \t]+\w[\w \t*]*[ \t*](\w+)[ \t]*\(", re.MULTILINE)
_STATEMENT = re.compile(r"\s*(return|else|do)\b")
_WORD = re.compile(r"\w+")


def is_header(path: str) -> bool:
    return path.lower().endswith(".h")


def included(text: str) -> list[str]:
    return _INCLUDE.findall(text)


def declared(text: str) -> set[str]:
    """The names that it declares or defines, among other words."""
    heads = (each[1] for each in _INDENTED_HEAD.finditer(text) if not _STATEMENT.match(each[0]))
    return {*_WORD.findall(" ".join(_TOP_LEVEL.findall(text))), *heads}


def words(text: str) -> set[str]:
    return set(_WORD.findall(text))


def includers(paths: Iterable[str], among: Sequence[str], files: Files) -> list[str]:
    """Those of `among`, but for headers, that include a file named like one of `paths`."""
    names = set(map(os.path.basename, paths))
    left = {path: set(map(os.path.basename, included(files[path].text))) for path in among}
    while new := [path for path, includes in left.items() if not names.isdisjoint(includes)]:
        names.update(map(os.path.basename, new))
        left = {path: includes for path, includes in left.items() if path not in new}
    return [path for path in among if path not in left and not is_header(path)]


def headers_of(path: str, among: Sequence[str], files: Files) -> list[str]:
    """Those of `among` that are named like something that it includes, however indirectly."""
    found = [path]
    for each in found:  # grows as headers are found
        names = set(map(os.path.basename, included(files[each].text)))
        found += [one for one in among if os.path.basename(one) in names and one not in found]
    return found[1:]
