"""Library calls and language features that leave a known value in `result`.

Each recipe has C in `$n`, a random word `$W` and a random number `$K`, and Python for its value.
"""

import calendar
import math
import string
import struct
import time
from collections.abc import Callable
from dataclasses import dataclass

from oracle.expressions import quotient


@dataclass(frozen=True)
class Recipe:
    code: str
    value: Callable[[int, str, int], int]
    """Given n, the word and the number."""


def _call(expression: str, value: Callable[[int, str, int], int]) -> Recipe:
    return Recipe(f'const char *word = "$W";\nlong result = (long)({expression});', value)


def _digest(text: str) -> int:
    return sum(place * ord(letter) for place, letter in enumerate(text, 1))


def _text(code: str, value: Callable[[int, str, int], str]) -> Recipe:
    """The code leaves a string in `out`, and every character of it counts."""
    digest = "long result = 0;\nfor (int i = 0; out[i]; i++) result += (i + 1) * out[i];"
    return Recipe(f'char out[64] = "";\n{code}\n{digest}', lambda *given: _digest(value(*given)))


def _format(c_format: str, argument: str, value: Callable[[int, str, int], object]) -> Recipe:
    code = f'snprintf(out, sizeof out, "{c_format}", {argument});'
    return _text(code, lambda *given: c_format % value(*given))


def _class(name: str, members: str) -> Recipe:
    return _call(f"{name}($K + 9 * $n) != 0", lambda n, w, k: chr(k + 9 * n) in members)


def _real(name: str) -> Recipe:
    """Rounded coarsely, so that the last bit does not matter."""
    function = getattr(math, name)
    return _call(
        f"lrint({name}($n + $K / 67.0) * 100)", lambda n, w, k: round(function(n + k / 67) * 100)
    )


def _sign(a: str, b: str) -> int:
    return (a > b) - (a < b)


def _in_file(steps: str, value: Callable[[int, str, int], int]) -> Recipe:
    opening = 'FILE *file = tmpfile();\nif (!file) return 0;\nint bad = fputs("$W", file) < 0;\n'
    return Recipe(f"{opening}{steps}\nif (fclose(file) != 0 || bad) return 0;", value)


STRINGS = (
    _call("strlen(word + $n)", lambda n, w, k: len(w) - n),
    _call("strnlen(word + 6, $n)", lambda n, w, k: min(n, len(w) - 6)),
    _call("strchr(word, word[$n]) - word", lambda n, w, k: w.find(w[n])),
    _call("strrchr(word, word[$n]) - word", lambda n, w, k: w.rfind(w[n])),
    _call("(char *)memchr(word, word[$n], 8) - word", lambda n, w, k: w.find(w[n])),
    _call("strstr(word, word + $n + 2) - word", lambda n, w, k: w.find(w[n + 2 :])),
    _call('strspn(word + $n, "abc")', lambda n, w, k: len(w[n:]) - len(w[n:].lstrip("abc"))),
    _call('strcspn(word + $n, "b")', lambda n, w, k: (w[n:] + "b").find("b")),
    _call('strpbrk(word + $n, "A1") != NULL', lambda n, w, k: "A" in w[n:] or "1" in w[n:]),
    _call("strcmp(word + $n, word) > 0", lambda n, w, k: _sign(w[n:], w) > 0),
    _call("strncmp(word + $n, word, 2) < 0", lambda n, w, k: w[n : n + 2] < w[:2]),
    _call("memcmp(word + $n, word + 1, 2) <= 0", lambda n, w, k: w[n : n + 2] <= w[1:3]),
    _call('strcasecmp(word + $n, "B") < 0', lambda n, w, k: w[n:].lower() < "b"),
    _text('strncpy(out, "$W", $n);\nstrcat(out, "$K");', lambda n, w, k: f"{w[:n]}{k}"),
    _text('strcpy(out, "$K");\nstrncat(out, "$W", $n);', lambda n, w, k: f"{k}{w[:n]}"),
    _text(
        'strcpy(out, "$W");\nmemmove(out + 1, out, $n);', lambda n, w, k: w[0] + w[:n] + w[n + 1 :]
    ),
    _text(
        'char line[] = "$W", *rest;\n'
        'for (char *at = strtok_r(line + $n, "a,", &rest); at; at = strtok_r(NULL, "a,", &rest))\n'
        '    strcat(strcat(out, at), "/");',
        lambda n, w, k: "".join(f"{part}/" for part in w[n:].replace("a", ",").split(",") if part),
    ),
    _text(
        'char *copy = strndup("$W", $n);\nif (!copy) return 0;\nstrcpy(out, copy);\nfree(copy);',
        lambda n, w, k: w[:n],
    ),
    Recipe(
        'wchar_t wide[16];\nwcscpy(wide, L"$W");\n'
        "long result = (wcschr(wide, wide[$n]) - wide) * 100 + (long)wcslen(wide + $n);",
        lambda n, w, k: w.find(w[n]) * 100 + len(w) - n,
    ),
    _text(
        'wchar_t wide[16];\nmbstowcs(wide, "$W", 16);\nwcstombs(out, wide + $n, sizeof out);',
        lambda n, w, k: w[n:],
    ),
)
CHARACTERS = (
    _class("isalpha", string.ascii_letters),
    _class("isalnum", string.ascii_letters + string.digits),
    _class("isxdigit", string.hexdigits),
    _class("isspace", string.whitespace),
    _class("ispunct", string.punctuation),
    _class("isupper", string.ascii_uppercase),
    _call(
        "toupper(word[$n]) + tolower(word[7])",
        lambda n, w, k: ord(w[n].upper()) + ord(w[7].lower()),
    ),
)
CONVERSIONS = (
    _format("%+05d", "$n * $K - 99", lambda n, w, k: n * k - 99),
    _format("%-6x|", "$n * $K", lambda n, w, k: n * k),
    _format("%o%%", "$n * $K", lambda n, w, k: n * k),
    _format("%.3ld", "$n * -4000000000L", lambda n, w, k: n * -4000000000),
    _format("%7.2f", "$n * $K / 8.0", lambda n, w, k: n * k / 8),
    _format("%g", "$n * 1e5 * $K", lambda n, w, k: n * 1e5 * k),
    _format("%.2e", "$n / $K.0", lambda n, w, k: n / k),
    _format("%6.*s", '$n, "$W"', lambda n, w, k: (n, w)),
    _format("%3c", "'a' + $n", lambda n, w, k: chr(97 + n)),
    _call('snprintf(NULL, 0, "%*d", $n, $K)', lambda n, w, k: max(n, len(str(k)))),
    _text('snprintf(out, $n + 1, "%s", "$W");', lambda n, w, k: w[:n]),
    _call('strtol(" -101", NULL, $n + 2)', lambda n, w, k: -int("101", n + 2)),
    _call(
        'strtoul($n % 2 ? "0x$K" : "017", NULL, 0)',
        lambda n, w, k: int(str(k), 16) if n % 2 else 15,
    ),
    _call('atoi(&"1234567$K"[$n])', lambda n, w, k: int(f"1234567{k}"[n:])),
    _call('strtod("$K.25e1x", NULL) * $n', lambda n, w, k: int((k + 0.25) * 10 * n)),
    Recipe(
        'char *end;\nerrno = 0;\nstrtol(&"9999999999999999999999z"[$n], &end, 10);\n'
        "long result = *end + (errno == ERANGE);",
        lambda n, w, k: ord("z") + (22 - n > 18),
    ),
    Recipe(
        "char line[32];\nint a = 0, used = 0;\nunsigned b = 0;\n"
        'sprintf(line, "%d, 1f!", $n * $K);\n'
        'long result = sscanf(line, "%d,%x%n", &a, &b, &used);\nresult += a + b + 1000 * used;',
        lambda n, w, k: 2 + n * k + 31 + 1000 * (len(str(n * k)) + 4),
    ),
)
NUMBERS = (
    *map(_real, ("sin", "cos", "exp", "log", "log10", "atan", "tanh", "sqrt", "cbrt")),
    _call("abs($n * 9 - $K) + labs(-$n)", lambda n, w, k: abs(n * 9 - k) + n),
    _call("div(-$K, $n + 1).quot", lambda n, w, k: quotient(-k, n + 1)),
    _call("pow(-2, $n) + ldexp($K, $n)", lambda n, w, k: (-2) ** n + k * 2**n),
    _call("fmod(-$K.5, $n + 1) * 2", lambda n, w, k: int(math.fmod(-k - 0.5, n + 1) * 2)),
    _call(
        "lround($n - 3.5) * 10 + lrint($n + 0.5)",
        lambda n, w, k: (n - 3 - (n < 4)) * 10 + round(n + 0.5),
    ),
    _call(
        "fmax($n, 2.5) * copysign(2, 3.5 - $n)",
        lambda n, w, k: int(max(n, 2.5) * (2 if n < 4 else -2)),
    ),
    _call("(0x1p62L + $n) - 0x1p62L", lambda n, w, k: n),
    _call("(16777216.0f + $n) - 16777216.0f", lambda n, w, k: round(n / 2) * 2),
    _call("__builtin_popcount($n * $K)", lambda n, w, k: (n * k).bit_count()),
    _call("__builtin_bswap32($n * 256 + $K)", lambda n, w, k: (k << 24) + (n << 16)),
    Recipe(
        "union { float real; uint32_t bits; } pun = {$n / 4.0f - $K};\nlong result = pun.bits;",
        lambda n, w, k: struct.unpack("I", struct.pack("f", n / 4 - k))[0],
    ),
    Recipe(
        "union { struct { unsigned a : 3, b : 7, c : 22; }; unsigned all; } pun = {{$n, $K, 1}};\n"
        "long result = pun.all;",
        lambda n, w, k: n + (k << 3) + 1024,
    ),
    Recipe(
        "struct __attribute__((packed)) { char a; long b; } rows[$n + 1];\n"
        "long result = (long)sizeof rows;",
        lambda n, w, k: 9 * (n + 1),
    ),
    Recipe(
        "atomic_long cell = 3;\nlong guess = $n;\n"
        "atomic_compare_exchange_strong(&cell, &guess, $K);\nlong result = cell * 10 + guess;",
        lambda n, w, k: (k if n == 3 else 3) * 10 + 3,
    ),
    Recipe(
        "static int order@(const void *a, const void *b) { return *(char *)a - *(char *)b; }\n---\n"
        'char letters[] = "$W";\nqsort(letters, strlen(letters), 1, order@);\n'
        "long result = letters[$n];",
        lambda n, w, k: ord(sorted(w)[n]),
    ),
)
TIME_AND_FILES = (
    _text(
        "time_t moment = $K * 31000000L + $n * 4000000L;\nstruct tm *parts = gmtime(&moment);\n"
        'if (!parts) return 0;\nstrftime(out, sizeof out, "%Y-%m-%d %H:%M:%S %j", parts);',
        lambda n, w, k: time.strftime("%Y-%m-%d %H:%M:%S %j", time.gmtime(k * 31e6 + n * 4e6)),
    ),
    Recipe(
        "struct tm parts = {.tm_year = 70 + $K, .tm_mon = $n, .tm_mday = 31};\n"
        "long result = timegm(&parts);",
        lambda n, w, k: calendar.timegm((1970 + k, n + 1, 31, 0, 0, 0)),
    ),
    _in_file(
        "bad |= fseek(file, $n, SEEK_SET) != 0;\nlong result = fgetc(file);\n"
        "long at = ftell(file);\nbad |= result < 0 || at < 0;\nresult += 1000 * at;",
        lambda n, w, k: ord(w[n]) + 1000 * (n + 1),
    ),
    _in_file(
        'char got[32];\nbad |= fprintf(file, "%*d", $n + 2, $K) < 0;\n'
        "bad |= fseek(file, 0, SEEK_SET) != 0;\n"
        "long result = (long)fread(got, 2, 16, file);\nbad |= ferror(file);",
        lambda n, w, k: (len(w) + n + 2) // 2,
    ),
    Recipe(
        "int ends[2];\nchar got[8];\nif (pipe(ends) != 0) return 0;\n"
        'int whole = write(ends[1], "$W", 8) == 8 && read(ends[0], got, 8) == 8;\n'
        "close(ends[0]);\nclose(ends[1]);\nif (!whole) return 0;\nlong result = got[$n];",
        lambda n, w, k: ord(w[n]),
    ),
)
RECIPES = STRINGS + CHARACTERS + CONVERSIONS + NUMBERS + TIME_AND_FILES
