"""The library models, cut down to those that a program uses."""

import functools
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from rave.tools import cc

MODELS = Path(__file__).with_name("models")
_NAME = re.compile(r"(\w+) *\([^;{}]*\)\s*$")
_WORD = re.compile(r"\w+")
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[{};]""")


@dataclass(frozen=True)
class _Part:
    text: str
    name: str = ""
    """Set for the definition of a function."""


def files(program_text: str) -> dict[str, bytes]:
    """ESBMC converts every function that it is given, used or not, and on every run."""
    parts = _parts()
    header = (MODELS / "rave.h").read_text()
    by_name = {part.name: part for part in parts if part.name}
    needed = list(by_name.keys() & {*_WORD.findall(program_text + header), "__memset_impl"})
    for name in needed:  # grows as calls are found
        needed += (by_name.keys() & _WORD.findall(by_name[name].text)).difference(needed)
    kept = [part for part in parts if not part.name or part.name in needed]
    signatures = (part.text.partition("{")[0].strip() for part in kept if part.name)
    prototypes = "".join(f"{text};\n" for text in signatures if not text.startswith("static"))
    return {
        "rave.h": header.encode(),
        "prototypes.h": prototypes.encode(),
        "models.c": "".join(part.text for part in kept).encode(),
    }


@functools.cache
def _parts() -> list[_Part]:
    """The models' top-level declarations, with every macro expanded but those of settings.h."""
    with tempfile.TemporaryDirectory(prefix="rave-") as scratch:
        for name in ("settings.h", "prototypes.h"):
            Path(scratch, name).touch()
        whole = Path(scratch, "whole.c")
        whole.write_text(
            "".join(f'#include "{path.name}"\n' for path in sorted(MODELS.glob("*.c")))
        )
        text = cc.preprocess(whole, ["-P", "-I", scratch, "-I", str(MODELS)])[0].decode()
    parts = []
    start = depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0 and token[0] in "};":
            piece = text[start : token.end()]
            name_match = _NAME.search(piece.partition("{")[0]) if token[0] == "}" else None
            parts.append(_Part(piece, name_match[1] if name_match else ""))
            start = token.end()
    return parts
