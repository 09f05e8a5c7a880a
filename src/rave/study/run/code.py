"""What is known of a sample before any analyser sees it: its length, and whether it compiles."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from rave.core.program import Program
from rave.source.javascript import SUFFIXES
from rave.source.javascript import syntax as script_syntax
from rave.source.javascript.resolution import is_settings
from rave.source.python import syntax
from rave.study.run.neutral import Copy, neutralise
from rave.tools import clang
from rave.tools.cache import Cache
from rave.tools.process import Ending, Limits
from rave.tools.run import Run

_LIMITS = Limits()
_NO_HEADER = re.compile(r"fatal error: ('[^']+' file not found)")
_ERROR = re.compile(r":(\d+):\d+: (?:fatal )?error: (.*)")
_EMPTIED_DOCSTRING = (b'"""', b'""""""')


class Compiles(StrEnum):
    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"
    """It includes a header that neither it nor the C library has."""


@dataclass(frozen=True)
class Code:
    lines: int
    """Without comments, docstrings and empty lines."""
    compiles: Compiles
    why_not: str = ""
    cpu_seconds: float = 0.0


def measure(program: Program, shared: Collection[str], cache: Cache) -> Code:
    copy = neutralise(program)
    names = (name for name in copy.files if name not in shared and not is_settings(name))
    own = [copy.files[name] for name in names]
    stripped = (line.strip() for content in own for line in content.splitlines())
    lines = sum(bool(line) and line not in _EMPTIED_DOCSTRING for line in stripped)
    if not lines:
        return Code(0, Compiles.NO, "it has no code")
    if program.sources[0].endswith(".py"):
        return _python(lines, [(program.root / name).read_bytes() for name in program.sources])
    if program.sources[0].endswith(SUFFIXES):
        return _javascript(lines, {name: program.root / name for name in program.sources})
    return _c(lines, copy, cache)


def _javascript(lines: int, sources: Mapping[str, Path]) -> Code:
    try:
        for name, path in sources.items():
            script_syntax.parse(path.read_text("utf-8-sig", "replace"), name)
    except script_syntax.ParseError as error:
        return Code(lines, Compiles.NO, str(error))
    return Code(lines, Compiles.YES)


def _python(lines: int, sources: list[bytes]) -> Code:
    try:
        for content in sources:
            syntax.parse(content.decode("utf-8-sig", "replace"))
    except syntax.ParseError as error:
        return Code(lines, Compiles.NO, str(error))
    return Code(lines, Compiles.YES)


def _c(lines: int, copy: Copy, cache: Cache) -> Code:
    """Against the packaged headers alone, so that it is the same on every machine."""
    sources = (f"./{name}" for name in copy.sources)
    arguments = ("-fsyntax-only", "-fno-caret-diagnostics", *copy.options(), "-x", "c", *sources)
    done = cache.run(Run(clang.find(), arguments, copy.files, _LIMITS))
    if done.ending is not Ending.EXITED:
        return Code(lines, Compiles.UNKNOWN, f"the compiler ended: {done.ending}", done.cpu_seconds)
    if not done.status:
        return Code(lines, Compiles.YES, "", done.cpu_seconds)
    first = _ERROR.search(done.output)
    if first and (missing := _NO_HEADER.search(first[0])):
        return Code(lines, Compiles.UNKNOWN, missing[1], done.cpu_seconds)
    why = f"line {first[1]}: {first[2][:200]}" if first else "the compiler refuses it"
    return Code(lines, Compiles.NO, why, done.cpu_seconds)
