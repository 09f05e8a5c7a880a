"""A preprocessed file, and the way back from its lines to the user's."""

import bisect
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rave.tools import cc

_MARKER = re.compile(r'# (\d+) "(.*)"((?: \d)*)$')
_PROTOTYPE = re.compile(
    r"^(?:__extension__\s+)?extern [^;{}()]*?\b(\w+) *\((?!\*)[^;{}]*;", re.MULTILINE
)
_WORD = re.compile(r"[A-Za-z_]\w*")


@dataclass(frozen=True)
class Unit:
    path: str
    text: str
    """Latin-1, so that clang's byte offsets are indices. It has no directive left."""
    origins: tuple[tuple[str, int], ...]
    """The file and line that each line comes from. The file is "" for a system header."""
    cpu_seconds: float

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    @cached_property
    def own_files(self) -> list[str]:
        return list(dict.fromkeys(file for file, _ in self.origins if file))

    def origin(self, offset: int) -> tuple[str, int]:
        return self.origins[bisect.bisect_right(self._line_starts, offset) - 1]


def load(source: Path, options: Sequence[str] = ()) -> Unit:
    content, cpu_seconds = cc.preprocess(source, options)
    blocks: list[tuple[str, int, list[str]]] = []
    is_system: dict[str, bool] = {}
    for line in content.decode("latin-1").split("\n"):
        if marker := _MARKER.match(line):
            name = os.fsdecode(
                marker[2].encode("latin-1").decode("unicode_escape").encode("latin-1")
            )
            # A system macro's expansion is flagged as well, so only a file's first marker tells.
            system = is_system.setdefault(name, "3" in marker[3] or name.startswith("<"))
            blocks.append(("" if system else os.path.normpath(name), int(marker[1]), []))
        elif blocks:
            blocks[-1][2].append("" if line.startswith("#") and "pack" not in line else line)
    texts = ["\n".join(lines) for _, _, lines in blocks]
    # Most of a unit is prototypes that it never uses, and ESBMC would read them on every run.
    used = {
        word
        for (file, _, _), text in zip(blocks, texts, strict=True)
        for word in _WORD.findall(text if file else _PROTOTYPE.sub("", text))
    }
    kept: list[str] = []
    origins: list[tuple[str, int]] = []
    for (file, first, _), text in zip(blocks, texts, strict=True):
        if not file:
            text = _PROTOTYPE.sub(lambda match: match[0] if match[1] in used else "", text)
        for number, line in enumerate(text.split("\n"), start=first):
            if line.strip():
                kept.append(line)
                origins.append((file, number))
    return Unit(os.path.abspath(source), "\n".join(kept) + "\n", (*origins, ("", 0)), cpu_seconds)
