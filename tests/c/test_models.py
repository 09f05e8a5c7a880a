"""The library models against the real C library, on programs of our own."""

import json
import random
import subprocess

import pytest

from rave.api import Settings, check
from rave.c.frontend.compile import compile_model
from rave.c.frontend.module import Module
from rave.c.libc import library
from rave.c.libc.state.registry import PRIMITIVES

PRELUDE = "".join(
    f"#include <{name}.h>\n"
    for name in ("arpa/inet", "assert", "ctype", "stdio", "stdlib", "string", "strings", "wchar")
)
# `b` is a buffer of 24 bytes, which holds "####" at first. The {x} are filled at random.
EXPRESSIONS = {
    "strings": [
        "strlen({s}) + 8 * strnlen({s}, {n})",
        "(strcmp({s}, {t}) > 0) - (strcmp({s}, {t}) < 0)",
        "strncmp({s}, {t}, {n}) == 0",
        "strcasecmp({s}, {t}) < 0",
        "strspn({s}, {t}) + 8 * strcspn({s}, {t})",
        "(strcpy(b, {s}), p = strchr(b, {c}), p ? p - b : -1)",
        "(strcpy(b, {s}), p = strrchr(b, {c}), p ? p - b : -1)",
        "(strcpy(b, {s}), p = strpbrk(b, {t}), p ? p - b : -1)",
        '(strcpy(b, {s}), p = strstr(b, "a "), p ? p - b : -1)',
        "(strcpy(b, {s}), p = memchr(b, {c}, 4), p ? p - b : -1)",
        "(strncpy(b, {s}, {n}), 0)",
        "(strcat(b, {s}), strncat(b, {t}, {n}), 0)",
        '(strcpy(b, {s}), p = strtok(b, " ,"), p = p ? strtok(NULL, " ,") : 0, p ? *p : -1)',
        "(strcpy(b, {s}), memmove(b + 1, b, {n}), memset(b + 9, {c}, {n}), 0)",
        "wcslen(L{s}) + 8 * (wcscmp(L{s}, L{t}) < 0)",
    ],
    "numbers": [
        "atoi({d})",
        "(strcpy(b, {d}), strtol(b, &p, 10) + 100000 * (p - b))",
        'strtol("-fF1z", NULL, 16)',
        "isalpha({c}) + isdigit({c}) + isspace({c}) + ispunct({c}) + isupper({c}) + isalnum({c})",
        "toupper({c}) + 256 * tolower({c})",
        "abs({i}) + htons({i}) + ntohl({i})",
        '(x = y = 0, sscanf({d}, "%d,%d", &x, &y) * 1000000L + 1000 * x + y)',
        'sscanf({s}, "%2s", b)',
    ],
    "formats": [
        'sprintf(b, "%d|%s", {i}, {s})',
        'sprintf(b, "%05d%-3c|%x", {i}, {c}, {n})',
        'snprintf(b, {n}, "%4.2s%lu", {s}, (unsigned long){n})',
    ],
}


def instances(templates, generator):
    def text(alphabet):
        return json.dumps("".join(generator.choices(alphabet, k=generator.randrange(6))))

    for template in templates:
        for _ in range(3):
            yield template.format(
                s=text("abA ,"),
                t=text("abA ,"),
                d=text(" -+0129,"),
                n=generator.randrange(6),
                i=generator.randrange(-999, 9999),
                c=ord(generator.choice("aZ5 ,_\t")),
            )


def program(statements):
    reset = 'memset(b, 0, sizeof b); strcpy(b, "####"); '
    body = "".join(f"    {{ {reset}{statement} }}\n" for statement in statements)
    return f"{PRELUDE}int main(void) {{ char b[24], *p; int x, y;\n{body}}}\n"


def build(source, tmp_path, *flags):
    (tmp_path / "native.c").write_text(source)
    subprocess.run(["cc", "-w", *flags, "native.c", "-o", "native"], cwd=tmp_path, check=True)
    return tmp_path / "native"


@pytest.mark.parametrize("group", EXPRESSIONS)
def test_models_compute_what_glibc_does(group, tmp_path):
    expressions = list(instances(EXPRESSIONS[group], random.Random(group)))
    show = 'long r = {}; printf("%ld", r); for (x = 0; x < 14; x++) printf(" %d", b[x]); puts("");'
    native = build(program(map(show.format, expressions)), tmp_path, "-fno-builtin")
    rows = subprocess.check_output([native], text=True).splitlines()
    claims = []
    for expression, row in zip(expressions, rows, strict=True):
        result, *buffer = row.split()
        same = "".join(f" & (b[{index}] == {byte})" for index, byte in enumerate(buffer))
        claims.append(f"long r = {expression}; assert((r == {result}L){same});")
    source = program([*claims, "assert(0);"])
    (tmp_path / "claims.c").write_text(source)

    report = check([tmp_path / "claims.c"], Settings(timeout=120))

    # The last assertion fails only if the execution got through all the others.
    last = len(source.splitlines()) - 1
    assert [(each.line, each.message) for each in report.findings] == [
        (last, "The assertion `0` fails.")
    ]


READERS = {
    "atoi": "char s[16]; if (fgets(s, 16, stdin)) assert(atoi(s) != -40271);",
    "line": 'char s[8]; if (fgets(s, 8, stdin)) assert(strcmp(s, "ok\\n"));',
    "fields": 'char s[12], w[4] = ""; int n; if (fgets(s, 12, stdin)'
    ' && sscanf(s, "%3s %d", w, &n) == 2) assert(n != 77 || w[2] != 122);',
    "tokens": 'char s[8], *p; if (fgets(s, 8, stdin) && strtok(s, ",") && (p = strtok(NULL, ",")))'
    " assert(*p != 'k');",
    "digits": 'char s[16], t[16]; if (fgets(s, 16, stdin)) { sprintf(t, "%d", atoi(s));'
    ' assert(strcmp(t, "-305")); }',
}


@pytest.mark.parametrize("name", READERS)
def test_a_counterexample_fails_for_real(name, tmp_path):
    native = build(f"{PRELUDE}int main(void) {{ {READERS[name]} }}\n", tmp_path)

    [finding] = check([tmp_path / "native.c"], Settings(timeout=60)).findings

    typed = finding.input.stdin.encode("latin-1")
    replay = subprocess.run([native], input=typed, capture_output=True)
    assert finding.cwe == 617
    assert b"Assertion" in replay.stderr


def test_every_model_compiles_and_is_found():
    for path in sorted(set(library.MODELS.files.values())):
        module = Module(compile_model(str(path)))
        assert module.exports - {"__rave_run_calls"} <= library.modelled(), path
        calls = {name for name in module.needs if not name.startswith("llvm.")}
        assert calls - {"stdin", "stdout", "stderr"} <= library.modelled() | set(PRIMITIVES), path


def test_models_invent_no_input(tmp_path):
    (tmp_path / "facts.c").write_text(
        PRELUDE
        + """int main(void) {
            char line[6] = "", word[4];
            int c = getchar(), n = rand(), digits;
            assert(c >= -1 && c <= 255 && n >= 0);
            if (fgets(line, sizeof line, stdin)) {
                char *end = strchr(line, '\\n');
                assert(strlen(line) <= 5 && (!end || !end[1]));
                assert(line[0] == 'x' ? atoi(line) == 0 : atoi(line) < 100000);
            }
            if (scanf("%3s", word) == 1) assert(!isspace(word[0]) && strlen(word) < 4);
            if (scanf("%2d", &digits) == 1) assert(digits < 100 && digits > -10);
            return 0;
        }"""
    )
    report = check([tmp_path / "facts.c"], Settings(timeout=60))
    assert (report.findings, report.programs[0].verdict) == ([], "safe")
