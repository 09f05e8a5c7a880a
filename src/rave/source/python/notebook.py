"""A Jupyter notebook as one Python module."""

import json
import re

from rave.source.python.syntax import ParseError

_MAGIC = re.compile(r"([ \t]*)(?:[\w, ]+=\s*)?(?:!(?!=)|%[a-zA-Z]|\?)|([ \t]*)[\w.]+\?\??$")
_PYTHON_CELL_MAGIC = re.compile(r"%%(time|timeit|capture|prun)\b")


def code_of(document: str) -> str:
    """The code cells, one after the other. Magics and shell escapes become `pass`."""
    try:
        cells = [cell for cell in json.loads(document)["cells"] if cell["cell_type"] == "code"]
        texts = ["".join(cell["source"]) for cell in cells]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ParseError("it is not a notebook of format 4") from error
    return "".join(f"{line}\n" for text in texts for line in _lines(text))


def _lines(cell: str) -> list[str]:
    lines = cell.replace("\r\n", "\n").removesuffix("\n").split("\n")
    if cell.startswith("%%"):
        in_python = _PYTHON_CELL_MAGIC.match(cell)
        lines = [line if n and in_python else f"# {line}" for n, line in enumerate(lines)]
    return [
        f"{magic[1] or magic[2] or ''}pass  # {line.strip()}"
        if (magic := _MAGIC.match(line))
        else line
        for line in lines
    ]
