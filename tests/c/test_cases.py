"""`rave check` on small C programs whose right answers are known."""

import csv
import re
import shutil
from pathlib import Path

import pytest

from rave.api import Settings, check

CASES = Path(__file__).with_name("cases")
ROWS = list(csv.DictReader((CASES / "expected.csv").read_text().splitlines()))
# No single run can show a race for a file (CWE-367), that nothing ends a growth (CWE-770), or
# what SQLite makes of a statement.
ONLY_SUSPECTED = {"contracts/sqlite_constraint.c"}
# The sandbox shows these, but their runs are too long to replay within the default limit.
ONLY_SUSPECTED |= {
    f"reach/{name}.c" for name in ("chunk_recursion", "late_in_long_run", "recursion_that_prints")
}


def alone(case, folder):
    """A copy outside this project, whose other files it would be linked with."""
    (shutil.copytree if case.is_dir() else shutil.copy)(case, folder / case.name)
    return folder / case.name


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["case"])
def test_a_listed_case(row, tmp_path):
    report = check([alone(CASES / row["case"], tmp_path)], Settings(jobs=1))

    if row["expected"] == "passes":
        assert report.exit_code == 0, report.findings
    elif row["expected"] in ("safe", "clean"):
        assert (report.exit_code, report.findings) == (0, [])
        verdicts = {program.verdict for program in report.programs}
        assert verdicts == {"safe"} or row["expected"] == "clean", report.programs
    else:
        shown = [
            each
            for each in report.findings
            if each.status == "proved" or each.cwe in (367, 770) or row["case"] in ONLY_SUSPECTED
        ]
        assert {str(each.cwe) for each in shown} & set(row["expected"].split()), report.findings
        assert report.exit_code == 1


@pytest.mark.parametrize("path", sorted(CASES.glob("kinds/*.c")), ids=lambda path: path.stem)
def test_exactly_the_marked_lines_are_reported(path, tmp_path):
    """The first line gives the verdict, and `// CWE-n` marks each line that must be reported."""
    lines = path.read_text().splitlines()
    verdict = lines[0].removeprefix("// verdict: ")
    marks = (re.search(r"// CWE-(\d+)", line) for line in lines)
    expected = [(number, int(mark[1])) for number, mark in enumerate(marks, start=1) if mark]

    # With nothing to find, the search goes on until its steps are used up.
    settings = Settings(timeout=3 if verdict == "bounded-safe" else 10, jobs=1)
    report = check([alone(path, tmp_path)], settings)

    [program] = report.programs
    assert sorted((each.line, each.cwe) for each in report.findings) == expected, program.log
    assert program.verdict == verdict, (program.reason, program.unchecked, program.log)
    assert all(each.status == "proved" for each in report.findings) or verdict == "suspected"
    hostile = [number for number, line in enumerate(lines, start=1) if "hostile caller" in line]
    assert [each.line for each in report.findings if each.entry_point] == hostile
    standings = program.obligations
    assert (standings["refuted"] > 0) == (verdict == "violated")
    assert not standings["open"] or verdict != "safe"
