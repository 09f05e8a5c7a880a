"""`rave check` on small C programs: the right findings on the right lines, and no others."""

import re
from pathlib import Path

import pytest

from rave.api import Settings, check

HEADERS = "assert ctype math pthread stdarg stdio stdlib string time unistd"
PRELUDE = "".join(f"#include <{name}.h>\n" for name in HEADERS.split())
CASES = re.findall(
    r"^=== (.+): (\S+)\n((?:(?!===).*\n)+)",
    (Path(__file__).parent / "programs/flaws.c.txt").read_text(),
    re.MULTILINE,
)


@pytest.mark.parametrize(("name", "verdict", "code"), CASES, ids=[case[0] for case in CASES])
def test_program(name, verdict, code, tmp_path):
    lines = (PRELUDE + code).split("\n")
    marks = (re.search(r"// CWE-(\d+)", line) for line in lines)
    expected = [(number, int(mark[1])) for number, mark in enumerate(marks, start=1) if mark]
    path = tmp_path / "program.c"
    path.write_text("\n".join(line.partition("//")[0] for line in lines))

    # With nothing to find, the search would go on until its time is up.
    report = check([path], Settings(timeout=3 if verdict == "bounded-safe" else 20, jobs=1))

    [program] = report.programs
    assert sorted((each.line, each.cwe) for each in report.findings) == expected, program.log
    assert program.verdict == verdict, (program.reason, program.unchecked, program.log)
    assert all(each.status == "proved" for each in report.findings) or verdict == "suspected"
    assert all(bool(each.entry_point) == ("int main" not in code) for each in report.findings)


@pytest.mark.parametrize(("width", "verdict"), [("", "violated"), ("7", "timeout")])
def test_the_start_of_a_program_that_is_too_hard_can_only_prove_flaws(width, verdict, tmp_path):
    path = tmp_path / "program.c"
    path.write_text(
        f"{PRELUDE}int table[4000000];\n"
        f'int main(void) {{ char name[8]; scanf("%{width}s", name);\n'
        "memset(table, 0, sizeof table); return table[0]; }\n"
    )

    report = check([path], Settings(timeout=5, jobs=1))

    assert report.programs[0].verdict == verdict, report.programs[0].log
    assert report.exit_code == (1 if verdict == "violated" else 2)
