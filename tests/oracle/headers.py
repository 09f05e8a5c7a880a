"""Which headers a generated program needs, by the names in it."""

import re

NAMES = {
    "alloca.h": r"alloca",
    "assert.h": r"assert",
    "ctype.h": r"is(alnum|alpha|cntrl|digit|graph|lower|print|punct|space|upper|xdigit|blank)"
    r"|to(upper|lower)",
    "dirent.h": r"DIR",
    "errno.h": r"errno",
    "fcntl.h": r"open",
    "limits.h": r"(INT|LONG|LLONG)_(MAX|MIN)",
    "math.h": r"floor|ceil|l?round|trunc|l?rint|sqrt|fabs|fmod|fmin|fmax|pow|ldexp|frexp|modf"
    r"|copysign|sin|cos|exp|log|atan|tanh|cbrt|log10|hypot|isnan|isinf",
    "pthread.h": r"pthread_\w+",
    "setjmp.h": r"jmp_buf",
    "stdarg.h": r"va_list",
    "stdatomic.h": r"atomic_\w+",
    "stddef.h": r"offsetof|NULL|size_t",
    "stdint.h": r"u?int(\d+|ptr)_t",
    "stdio.h": r"v?(f|s|sn)?printf|[fs]?scanf|f?puts|(get|put)char|FILE|stdin|stdout|rename",
    "stdlib.h": r"(m|c|re|aligned_)alloc|free|ato[ilf]|strto(l|ul|ll|d)|qsort|bsearch|getenv"
    r"|l?abs|div|atexit|exit|mbstowcs|wcstombs|s?rand",
    "string.h": r"mem(cpy|move|set|cmp|chr)|str(n?(len|cpy|cat|cmp|dup)|r?chr|str|c?spn|pbrk)"
    r"|strtok(_r)?|stpcpy|strsep",
    "strings.h": r"strn?casecmp|ffs",
    "sys/stat.h": r"stat|mkdir",
    "time.h": r"time_t|tm",
    "unistd.h": r"read|write|pipe|getopt|close|unlink|getcwd",
    "wchar.h": r"wchar_t",
}


def includes(code: str) -> list[str]:
    needed = [header for header, names in NAMES.items() if re.search(rf"\b({names})\b", code)]
    return [f"#include <{header}>" for header in needed]
