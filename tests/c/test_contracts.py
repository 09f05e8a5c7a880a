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
VARIABLES = {"optarg", "opterr", "optind", "optopt"}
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
