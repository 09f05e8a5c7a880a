"""A Jupyter notebook as one Python module."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from rave.source.python.syntax import ParseError, parse

_MAGIC = re.compile(r"([ \t]*)(?:[\w, ]+=\s*)?(?:!(?!=)|%[a-zA-Z]|\?)|([ \t]*)[\w.]+\?\??$")
_CELL_MAGIC = re.compile(r"\s*(%%\w*)")
_PYTHON_CELL_MAGICS = ("%%time", "%%timeit", "%%capture", "%%prun")
_LINE_END = re.compile(r"\r\n?")


@dataclass(frozen=True)
class Notebook:
    code: str
    """The code cells, one after the other. Magics and shell escapes become `pass`."""
    left_out: Sequence[str]
    """Names each cell that is not Python. Its lines are blank in `code`."""


def read(document: str) -> Notebook:
    lines: list[str] = []
    left_out = []
    for number, cell in _code_cells(document).items():
        own = _LINE_END.sub("\n", cell).removesuffix("\n").split("\n")
        try:
            lines += _as_python(own, len(lines))
        except ParseError as error:
            first, last = len(lines) + 1, len(lines) + len(own)
            place = f"line {first}" if first == last else f"lines {first}-{last}"
            left_out.append(f"cell {number} ({place}), which is not Python: {error}")
            lines += [""] * len(own)  # not comments, in which a secret would not be recognised
    return Notebook("".join(f"{line}\n" for line in lines), left_out)


def _code_cells(document: str) -> dict[int, str]:
    """By their place among all cells, counted from 1."""
    try:
        cells = enumerate(json.loads(document)["cells"], start=1)
        return {n: "".join(cell["source"]) for n, cell in cells if cell["cell_type"] == "code"}
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ParseError("it is not a notebook of format 4") from error


def _as_python(lines: list[str], lines_before: int) -> list[str]:
    """As many lines, which parse. Raises `ParseError` if there are none."""
    if magic := _CELL_MAGIC.match("\n".join(lines)):
        if magic[1] not in _PYTHON_CELL_MAGICS:
            raise ParseError(f"it starts with {magic[1]}")
        head = magic[0].count("\n") + 1
        rest = _as_python(lines[head:], lines_before + head)
        return [*[""] * (head - 1), f"# {magic[1]}", *rest]
    first = next(filter(str.strip, lines), "")
    indent = first[: len(first) - len(first.lstrip())]  # which IPython takes off every line
    lines = [line.removeprefix(indent) for line in lines]
    with suppress(ParseError):  # a line inside a string or brackets may only look like a magic
        parse("".join(f"{line}\n" for line in lines))
        return lines
    lines = list(map(_without_magic, lines))
    parse("\n" * lines_before + "".join(f"{line}\n" for line in lines))
    return lines


def _without_magic(line: str) -> str:
    magic = _MAGIC.match(line)
    return f"{magic[1] or magic[2] or ''}pass  # {line.strip()}" if magic else line
