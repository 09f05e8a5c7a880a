"""The names that glibc's headers give to library functions, and the ones that people know."""

import functools
import re

_DECORATED = re.compile(r"(?:__isoc\d\d_)?(.+?)(?:_unlocked)?")
_LARGE_FILE = re.compile(
    r"(f?open|freopen|[fl]?stat|lseek|fseeko|ftello|readdir|mmap|tmpfile|mkstemp|creat|"
    r"f?truncate|p(?:read|write)|f[gs]etpos|fcntl)64"
)


@functools.cache
def canonical(name: str) -> str:
    if large := _LARGE_FILE.fullmatch(name):
        return large[1]
    decorated = _DECORATED.fullmatch(name)
    return decorated[1] if decorated else name
