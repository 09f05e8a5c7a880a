"""Source code that comes with no file, on standard input or in a request."""

import os
import re

from rave.check import sources
from rave.core.errors import RaveError

_LIKE_C = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]|\)\s*\{|;\s*\}\s*\Z', re.MULTILINE)
_LIKE_PYTHON = re.compile(rb"^(import \w|from [\w.]+ import |(async )?def \w+\()", re.MULTILINE)


def path_for(content: bytes, name: str | None, stem: str) -> str:
    """Where it is checked as lying. Without a `name`, its language is guessed."""
    if name is None:
        is_c = _LIKE_C.search(content) and not _LIKE_PYTHON.search(content)
        name = f"{stem}.c" if is_c else f"{stem}.py"
    if not sources.language_of(name):
        raise RaveError(f"The name must end in .c, .h, .py or .ipynb, unlike {name!r}.")
    return os.path.abspath(name)
