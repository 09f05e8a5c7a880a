"""Read a file that is to be checked."""

import importlib.util
import os

from rave.check.discover.languages import language_of as language_of
from rave.check.discover.languages import language_of_code
from rave.core.boundary import Boundary
from rave.core.detector import Source
from rave.core.overlay import DISK, Overlay

MAX_FILE_BYTES = 2 * 2**20


class UnreadableError(Exception):
    """The message says why a file cannot be analysed."""


def read(path: str, boundary: Boundary, overlay: Overlay = DISK) -> Source:
    try:
        size = overlay.size(path)
        if not boundary.allows(path):
            raise UnreadableError("it lies outside the project. To check it, name its real path")
        if not overlay.is_file(path):
            if os.path.isdir(path):
                os.listdir(path)
            raise UnreadableError("it is not a regular file")
        if not (language := language_of_code(path)):
            raise UnreadableError("it is not C, Python, JavaScript or TypeScript")
        if size > MAX_FILE_BYTES:
            raise UnreadableError("it is larger than the limit of 2 MiB")
        content = overlay.read(path)
    except OSError as error:
        raise UnreadableError(error.strerror) from error
    # JavaScript allows a NUL in a string or a pattern.
    if content.count(b"\0") > (len(content) // 100 if language == "javascript" else 0):
        raise UnreadableError("it is binary, or UTF-16; save it as UTF-8 text")
    if language != "python":
        return Source(path, language, decoded(content))
    return _python_source(path, content)


def decoded(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


def _python_source(path: str, content: bytes) -> Source:
    from rave.source.python import notebook, syntax  # not for a check of C alone

    try:
        text = importlib.util.decode_source(content)
        if not path.lower().endswith(".ipynb"):
            return Source(path, "python", text)
        cells = notebook.read(text)
        return Source(path, "python", cells.code, left_out=cells.left_out)
    except syntax.ParseError as error:
        raise UnreadableError(str(error)) from error
    except (SyntaxError, ValueError, LookupError) as error:
        raise UnreadableError("it is not UTF-8, and has no coding comment that fits") from error
