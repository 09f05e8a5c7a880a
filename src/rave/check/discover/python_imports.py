"""Which Python files import which, from their text: enough to choose the files to analyse."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

_IMPORT = re.compile(
    r"^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]*(\([^)]*|(?:\\\n|[^\n;#])*)",
    re.MULTILINE,
)
_BY_NAME = re.compile(r"""(?:import_module|__import__|include|from_object)\(\s*["']([\w.]+)""")
_SEARCH_PATH = re.compile(r"sys\.path\b.*|addsitedir\(.*")
_FOLDERS = re.compile(r"""["'](?:\./)?(\w[\w/-]*)["']""")
Text = Callable[[str], str]
"""Gives a file's text."""
_NAME = re.compile(r"(?:^|[,(])[\s\\]*([\w.]+)", re.MULTILINE)


def with_imports(paths: Sequence[str], root: str, text: Text) -> list[str]:
    """`paths`, and what they import from under `root`, however indirectly."""
    found = list(dict.fromkeys(paths))
    seen = set(found)
    for path in found:  # grows as modules are found
        new = sorted(set(_imported(path, root, text)) - seen)
        seen.update(new)
        found += new
    return found


def importers(paths: Sequence[str], among: Sequence[str], root: str, text: Text) -> list[str]:
    """Those that import one of `paths`, however indirectly."""
    found = list(paths)
    for path in map(Path, found):  # grows as modules are found
        name = path.parent.name if path.stem == "__init__" else path.stem
        for other in among:
            may_import = name in text(other) or other.startswith(f"{path.parent}{os.sep}")
            if may_import and other not in found and str(path) in _imported(other, root, text):
                found.append(other)
    return found[len(paths) :]


def _imported(path: str, root: str, text: Text) -> Iterator[str]:
    parents = Path(path).parents
    tops = [*(each for each in parents if each.is_relative_to(root)), Path(root, "src")]
    added = (name for line in _SEARCH_PATH.findall(text(path)) for name in _FOLDERS.findall(line))
    tops += [Path(os.path.normpath(top / name)) for name in added for top in tops]
    by_name = [("", "", name) for name in _BY_NAME.findall(text(path))]
    for dots, package, listed in (*_IMPORT.findall(text(path)), *by_name):
        folders = parents[len(dots) - 1 : len(dots)] if dots else tops
        for name in (package, *(f"{package}.{each}" for each in _NAME.findall(listed))):
            for folder in folders if name or dots else ():
                parts = list(filter(None, name.split(".")))
                module = os.path.join(folder, *parts)
                found = list(filter(os.path.isfile, (f"{module}.py", f"{module}/__init__.py")))
                # The packages around a module are run with it.
                around = (
                    os.path.join(folder, *parts[:n], "__init__.py") for n in range(1, len(parts))
                )
                yield from (*found, *filter(os.path.isfile, around if found else ()))
