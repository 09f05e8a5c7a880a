"""Source code from standard input, in a scratch file that the compiler can read."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rave.check import sources
from rave.core.errors import RaveError

_LIKE_C = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]|\)\s*\{|;\s*\}\s*\Z', re.MULTILINE)
_LIKE_PYTHON = re.compile(rb"^(import \w|from [\w.]+ import |(async )?def \w+\()", re.MULTILINE)


@contextmanager
def stand_in(name: str | None) -> Iterator[dict[str, str]]:
    """The scratch file, and the path that it stands for."""
    content = sys.stdin.buffer.read(sources.MAX_FILE_BYTES + 1) if sys.stdin else b""
    if not content.strip():
        raise RaveError("Standard input is empty.")
    if name is None:
        is_c = _LIKE_C.search(content) and not _LIKE_PYTHON.search(content)
        name = "stdin.c" if is_c else "stdin.py"
    if not sources.language_of(name):
        raise RaveError(f"--stdin-name must end in .c, .h, .py or .ipynb, unlike {name!r}.")
    with tempfile.TemporaryDirectory(prefix="rave-") as scratch:
        path = Path(scratch, os.path.basename(name))
        path.write_bytes(content)
        yield {str(path): os.path.abspath(name)}
