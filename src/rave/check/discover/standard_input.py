"""Source code that comes with no file, on standard input or in a request."""

import os
import re

from rave.check.discover.languages import language_of_code
from rave.core.errors import RaveError

_LIKE_C = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]|\)\s*\{|;\s*\}\s*\Z', re.MULTILINE)
_LIKE_PYTHON = re.compile(rb"^(import \w|from [\w.]+ import |(async )?def \w+\()", re.MULTILINE)
_LIKE_JAVASCRIPT = re.compile(
    rb"""(?m)^[ \t]*(?:import\b[^\n#]{0,200}["']|\} from ["']"""
    rb"""|export (?:default|const|async|class)\b"""
    rb"""|(?:const|let|var) (?:[{\[]|[\w$]+ ?[=:])|(?:export |async )*function\b[ *]*[\w$]+\("""
    rb"""|module\.exports\b)|\brequire\(["']|\) => """
)
_NOT_JAVASCRIPT = re.compile(
    rb'(?m)^(?:#[ \t]*include[ \t]*["<]|from [\w.]+ import |(?:async )?def )'
)


def path_for(content: bytes, name: str | None, stem: str) -> str:
    """Where it is checked as lying. Without a `name`, its language is guessed."""
    if name is None:
        is_c = _LIKE_C.search(content) and not _LIKE_PYTHON.search(content)
        is_script = _LIKE_JAVASCRIPT.search(content) and not _NOT_JAVASCRIPT.search(content)
        name = stem + (".js" if is_script else ".c" if is_c else ".py")
    if not language_of_code(name):
        raise RaveError(
            "The name must end in a suffix of C, Python, JavaScript or TypeScript, such as "
            f".c, .py, .js or .ts, unlike {name!r}."
        )
    return os.path.abspath(name)
