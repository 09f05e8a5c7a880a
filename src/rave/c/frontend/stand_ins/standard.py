"""Which standard header declares a name. A header that is missing has often included it."""

import functools
import re
import tempfile
from pathlib import Path

from rave.tools import clang
from rave.tools.process import Limits, execute

_HEADERS = """
stddef stdarg stdbool stdint limits float errno stdio string strings stdlib ctype assert inttypes
time sys/types sys/time signal setjmp locale unistd fcntl sys/stat dirent sys/wait sys/mman
sys/uio sys/socket netinet/in netinet/tcp arpa/inet netdb sys/un sys/ioctl poll pthread syslog
getopt termios pwd grp wchar wctype sys/resource dlfcn libgen math
""".split()
_SEPARATOR = "#pragma rave_header "
_DECLARED = re.compile(
    r"^#define (\w+)|\b(?:struct|union|enum) \w+(?=\s*\{)|^typedef [^;{(]*?(\w+)(?:\[\w+\])?;"
    r"|^ ?\} (\w+);|^ *extern [^;(]*?(\w+) ?[(;\[]",
    re.MULTILINE,
)


def header_of(name: str) -> str | None:
    """For a macro, a type, a function, a variable, or a tag as in `struct stat`."""
    return _declared().get(name)


@functools.cache
def _declared() -> dict[str, str]:
    source = "".join(f"{_SEPARATOR}{name}.h\n#include <{name}.h>\n" for name in _HEADERS)
    with tempfile.TemporaryDirectory(prefix="rave-") as scratch:
        Path(scratch, "all.c").write_text(source)
        command = [*clang.find().command, "-E", "-dD", "-P", "-D_GNU_SOURCE", "all.c"]
        output = execute(command, Limits(), Path(scratch), brief=True).output
    headers: dict[str, str] = {}
    for part in output.split(_SEPARATOR)[1:]:
        header, _, text = part.partition("\n")
        for match in _DECLARED.finditer(text):
            headers.setdefault(match[match.lastindex or 0], header)
    return headers
