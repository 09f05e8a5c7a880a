"""The table of how the library's functions can fail, against their manual pages."""

import errno
import gzip
import re
from pathlib import Path

import pytest

from rave.api import Settings, check
from rave.c.engine import Engine
from rave.c.frontend.compile import compile_file
from rave.c.frontend.link import Linked
from rave.c.frontend.module import Module
from rave.c.libc import library
from rave.c.libc.state import contracts, registry
from rave.c.libc.state.contracts import When

MANUAL = Path("/usr/share/man")
VARIABLES = {"optarg", "opterr", "optind", "optopt", "in6addr_any", "in6addr_loopback"}
# Their pages are those of another call of the same name, or of several calls at once.
OTHER_CALLS = {"syslog", "readdir", "sync", "free"}
SETS = Path(__file__).parents[2] / "benchmarks/contracts"


def documented_errors(name):
    for page in (MANUAL / f"man{section}/{name}.{section}.gz" for section in "23"):
        if page.is_file():
            text = gzip.decompress(page.read_bytes()).decode()
            section = re.search(r"\.SH ERRORS(.*?)\.SH", text, re.DOTALL)
            words = re.findall(
                r"^\.BR? (E[A-Z0-9]+)\b", section[1] if section else "", re.MULTILINE
            )
            return {getattr(errno, word) for word in words if hasattr(errno, word)}
    return set()


def test_every_model_has_an_entry():
    functions = library.modelled() - VARIABLES
    assert [name for name in sorted(functions) if contracts.of(name) is contracts.UNKNOWN] == []


@pytest.mark.skipif(not (MANUAL / "man2/read.2.gz").is_file(), reason="needs manpages-dev")
def test_a_call_that_can_fail_has_every_error_of_its_manual_page():
    lacking, compared = {}, 0
    for name in sorted(library.modelled() - OTHER_CALLS):
        contract = contracts.of(name)
        if contract.when is not When.NEVER and (errors := documented_errors(name)):
            compared += 1
            if missing := errors - {*contract.errors, *contract.listed}:
                lacking[name] = sorted(errno.errorcode[each] for each in missing)
    assert lacking == {}
    assert compared > 80


def test_a_model_that_is_only_an_outline_rules_out_safe(tmp_path):
    (tmp_path / "a.c").write_text("#include <unistd.h>\nint main(void) { return fsync(1) < 0; }")
    [result] = check([tmp_path / "a.c"], Settings(jobs=1)).programs
    assert result.verdict == "bounded-safe"
    assert result.unchecked == ["the rarer results of fsync, which are modelled in outline"]


def test_a_flaw_that_follows_the_result_of_a_sketch_is_only_suspected(tmp_path):
    for name, call in (("sketch", "setsid()"), ("realistic", "dup(1)")):
        (tmp_path / f"{name}.c").write_text(
            f"#include <unistd.h>\nint main(void) {{ int *p = 0; return {call} > 0 ? *p : 0; }}"
        )
    report = check([tmp_path], Settings(jobs=1))
    statuses = {Path(each.path).stem: each.status for each in report.findings}
    assert statuses == {"sketch": "suspected", "realistic": "proved"}


@pytest.mark.parametrize("call", ["__rave_assume(argc < 2)", "__rave_stand_in_stop()"])
def test_checked_code_cannot_use_the_primitives_of_the_models(call, tmp_path):
    (tmp_path / "a.c").write_text(
        "void __rave_assume(long), __rave_stand_in_stop(void);\n"
        f"int main(int argc, char **argv) {{ int a[2] = {{0}}; {call}; return a[argc]; }}"
    )
    [result] = check([tmp_path / "a.c"], Settings(jobs=1)).programs
    assert result.verdict in ("suspected", "bounded-safe")


@pytest.mark.parametrize(
    ("use", "cwe"),
    [
        ('snprintf(text, 99, "sleep %s", argv[1]); system(text);', 78),
        ('snprintf(text, 99, "pages/%s", argv[1]); remove(text);', 22),
    ],
)
def test_atoi_does_not_validate_the_rest_of_a_text(use, cwe, tmp_path):
    (tmp_path / "a.c").write_text(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {\n"
        f"char text[99]; if (argc != 2 || atoi(argv[1]) < 1) return 1;\n{use} }}"
    )
    report = check([tmp_path / "a.c"], Settings(jobs=1))
    assert [(each.cwe, each.status) for each in report.findings] == [(cwe, "proved")]


def test_a_model_without_an_entry_may_fail_with_any_error(tmp_path, monkeypatch):
    monkeypatch.setitem(registry.PRIMITIVES, "brand_new", lambda process: 0)
    (tmp_path / "a.c").write_text(
        "#include <errno.h>\nint brand_new(void);\n"
        "int main(void) { int *p = 0; return brand_new() < 0 && errno == EXDEV ? *p : 0; }"
    )
    analysis = Engine(Linked([Module(compile_file(str(tmp_path / "a.c")))])).search(1, 60)
    assert [(each.cwe, each.status) for each in analysis.findings] == [(476, "suspected")]


@pytest.mark.parametrize(
    "program", sorted(SETS.glob("*/*.c")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_no_false_safe_and_no_false_proof(program, tmp_path):
    label, _, code = program.read_text().partition("\n")
    (tmp_path / "a.c").write_text(f"\n{code}")

    report = check([tmp_path / "a.c"], Settings(jobs=1, timeout=2))

    [result] = report.programs
    assert result.verdict not in ("error", "unsupported"), result
    if label.startswith("// flawed"):
        assert result.verdict != "safe"
    else:
        assert [each.message for each in report.findings if each.status == "proved"] == []


def checked_body(body, tmp_path):
    names = ("errno", "stdio", "stdlib", "string", "wchar")
    headers = "".join(f"#include <{name}.h>\n" for name in names)
    (tmp_path / "a.c").write_text(
        f"{headers}int unknown(void);\nint main(int argc, char **argv) {{\n{body}\nreturn 0; }}"
    )
    return check([tmp_path / "a.c"], Settings(jobs=1, timeout=2))


ALLOCATES = "{ void *p = malloc(1); if (!p) return 0; free(p); }"


@pytest.mark.parametrize("calls", [1, 2, 5])
@pytest.mark.parametrize(
    ("before", "status"),
    [
        ("", "suspected"),
        ("errno = unknown();", "suspected"),
        ('if (fopen("a", "r")) return 0;', "suspected"),
        ("errno = EXDEV;", "proved"),
        ("errno = getchar();", "proved"),
    ],
)
def test_no_proof_needs_a_call_that_succeeds_to_change_errno(before, status, calls, tmp_path):
    body = f"int a[1] = {{0}}; {before} {ALLOCATES * calls} return a[errno == EXDEV];"
    report = checked_body(body, tmp_path)
    assert [each.status for each in report.findings if each.cwe == 125] == [status]


@pytest.mark.parametrize("call", ['system("true") == -1', '!realpath(".", path)'])
def test_errno_is_open_after_system_and_realpath(call, tmp_path):
    body = f"char path[4096], a[1] = {{0}}; if ({call}) return 0; return a[errno == EXDEV];"
    report = checked_body(body, tmp_path)
    assert [(each.cwe, each.status) for each in report.findings] == [(125, "suspected")]


BUFFERS = 'char b[32] = "abcd"; wchar_t w[16] = L"abcd";'


@pytest.mark.parametrize(
    "call",
    [
        'sprintf(b + 4, "%s", b)',
        'snprintf(b + 4, 9, "%s", b)',
        'sprintf(b + 4, "%.5s", b)',
        'sprintf(b + 4, "%.*s", -1, b)',
        'sprintf(b + 4, "%.*s", argc > 1 ? 5 : 4, b)',
        'sprintf(b + 4, "%s", b + 4)',
        'b[3] = getchar(); sprintf(b + 4, "%s", b)',
        "sprintf(b + 4, b, 0)",
        'sprintf((char *)(w + 4), "%ls", w)',
        "strncpy(b + 4, b, 5)",
        "wcsncpy(w + 4, w, 5)",
        "wcscat(w, w)",
    ],
)
def test_writing_over_the_terminator_of_a_source_is_an_overlap(call, tmp_path):
    report = checked_body(f"{BUFFERS} {call};", tmp_path)
    assert [(each.cwe, each.status) for each in report.findings] == [(475, "proved")]


@pytest.mark.parametrize(
    "call",
    [
        'sprintf(b + 5, "%s", b)',
        'sprintf(b + 4, "%.4s", b)',
        'sprintf(b + 4, "%.*s", getchar() & 3, b)',
        'sprintf(b, "ab%.0s", b + 1)',
        'snprintf(b + 4, 0, "%s", b)',
        'snprintf(b, 2, "%s", b + 2)',
        "sprintf(b + 5, b, 0)",
        'sprintf((char *)(w + 4), "%.4ls", w)',
        "strncpy(b + 4, b, 4)",
        "strncpy(b + 5, b, 9)",
        "wcsncpy(w + 4, w, 4)",
        "wcsncat(w, w, 4)",
    ],
)
def test_writing_next_to_a_source_is_no_overlap(call, tmp_path):
    report = checked_body(f"{BUFFERS} {call};", tmp_path)
    assert report.findings == []
    assert report.programs[0].verdict == "safe"
