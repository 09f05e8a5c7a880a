"""Evidence that a header was written for another system than x86-64 Linux."""

import os
import re
from collections.abc import Container

from rave.c.frontend.text import Text

_NAME = re.compile(
    r"(?:^|[-_. /])(?:win(?:32|64|ce|nt|dows)?|ms(?:vc|vs|dos|win)\d*|v[cs]\d+"
    r"|visual ?(?:c|studio)\d*"
    r"|mingw\w*|cygwin|borland|watcom|dos|djgpp|os2|os400|zos|vms|amiga\w*|riscos|plan9|symbian"
    r"|netware|vxworks|qnx|haiku|beos|mac|macosx?|osx|darwin|xcode|ios|android|solaris|sunos|aix|hpux"
    r"|(?:free|open|net)bsd|emscripten|wasm|arduino|avr|esp32|stm32\w*)(?=$|[-_. /])",
    re.IGNORECASE,
)
_HEADER = re.compile(
    r"<(?:windows|winsock2?|ws2tcpip|windef|winbase|io|direct|process|conio|tchar|crtdbg|basetsd|dos"
    r"|intrin|TargetConditionals|Availability\w*|vxWorks|os2|descrip|unixio|Arduino"
    r"|(?:mach|mach-o|libkern|Core\w+|Carbon|android|avr|proto|exec|machine)/\w+)\.h>",
    re.IGNORECASE,
)
_MACRO = re.compile(
    r"(?:_?WIN(?:32|64|DOWS)|_WIN32_WINNT|_CRT_\w+|MSDOS|__APPLE__|HAVE_(?:WINDOWS|WINSOCK2?|IO|DIRECT)_H"
    r"|WORDS_BIGENDIAN)\b(?!\s+0)|SIZEOF_(?:LONG|VOID_?P|SIZE_T)\s+[24]\b|(\w+)\s+_\1$"
    r"|.*\b(?:__declspec|__int64|__stdcall|_stricmp|_strnicmp)\b"
)
_WORDS = ("__declspec", "__int64", "__stdcall")
PROJECT_FILES = (".vcxproj", ".vcproj", ".sln", ".dsp", ".dsw")


def is_named_in(path: str) -> bool:
    return _NAME.search(path) is not None


def has_header(name: str) -> bool:
    return _HEADER.match(f"<{name}>") is not None


def is_needed_by(text: Text, own_headers: Container[str]) -> bool:
    """Whether it uses another system's headers, macros or keywords under no condition."""

    def is_unconditional(offset: int) -> bool:
        guard = text.guard
        return all(guard and each.start == guard.start for each in text.conditions_at(offset))

    for each in text.directives:
        is_own = os.path.basename(each.rest[1:-1]) in own_headers
        includes = each.name == "include" and _HEADER.match(each.rest) and not is_own
        defines = each.name == "define" and _MACRO.match(each.rest)
        if (includes or defines) and is_unconditional(each.start - 1):
            return True
    words = (at for word in _WORDS for at in text.occurrences.get(word, ()))
    return any(is_unconditional(text.tokens[at].start) for at in words)
