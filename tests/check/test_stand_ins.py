"""Code that needs a missing header. A comment `flaw: CWE [status]` marks each finding."""

import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rave.api import Settings, Verdict, check
from rave.c.frontend.stand_ins import usage
from rave.c.frontend.stand_ins.edits import Edits
from rave.c.frontend.text import Text

CASES = Path(__file__).parent / "cases/stand_ins"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return check([shutil.copytree(CASES, tmp_path_factory.mktemp("p") / "c")], Settings(timeout=2))


@pytest.mark.parametrize("name", sorted(each.name for each in CASES.iterdir()))
def test_only_the_flaws_that_rest_on_no_stand_in_are_found(report, name):
    [program] = (each for each in report.programs if Path(each.path).name == name)
    assert not program.problem and program.verdict is not Verdict.SAFE
    found = {(f.line, f.cwe): f.status for f in report.findings if Path(f.path).name == name}
    lines = enumerate((CASES / name).read_text().splitlines(), start=1)
    marks = ((n, re.search(r"// flaw: (\d+) ?(\w*)", line)) for n, line in lines)
    expected = {(n, int(mark[1])): mark[2] for n, mark in marks if mark}
    assert found.keys() == expected.keys()
    assert all(found[place] == status for place, status in expected.items() if status)


def test_a_statement_that_hides_a_call_is_named_and_exits_2(tmp_path):
    (tmp_path / "a.c").write_text(
        "#include <absent.h>\n#include <stdlib.h>\n"
        "int main(int argc, char **argv) {\n  system(argv[1], 2, 3);\n  return 0;\n}\n"
    )
    report = check([tmp_path])
    [program] = report.programs
    assert (report.exit_code, program.unanalysed, program.functions) == (2, ["main"], 1)
    assert "part of main in a.c" in program.problem


@pytest.mark.parametrize("directive", ["include", "embed"])
def test_nothing_is_proved_of_a_table_whose_content_is_missing(tmp_path, directive):
    (tmp_path / "a.c").write_text(
        f'int main(void) {{\n  static const char table[] = {{ 0,\n#{directive} "generated"\n  }};\n'
        "  int at = 1;\n  return table[at];\n}\n"
    )
    report = check([tmp_path])
    assert report.programs[0].verdict in (Verdict.SUSPECTED, Verdict.BOUNDED_SAFE)


def test_a_main_that_a_missing_macro_hides_exits_2(tmp_path):
    (tmp_path / "a.c").write_text('#include "absent.h"\n#if WITH_TOOL\nint main(void) {}\n#endif\n')
    report = check([tmp_path])
    assert (report.exit_code, report.programs[0].unanalysed) == (2, ["main"])


def test_a_dropped_function_is_named_counted_and_exits_2(tmp_path):
    dropped = "int odd(int a, int a) { return a; }\n"
    (tmp_path / "a.c").write_text(f"#include <absent.h>\n{dropped}int main(void) {{}}\n")
    (tmp_path / "b.c").write_text(f"#include <absent.h>\n{dropped}")
    report = check([tmp_path])
    assert report.exit_code == 2
    assert [(each.unanalysed, each.functions) for each in report.programs] == [
        (["odd"], 2),
        (["odd"], 1),
    ]
    assert report.programs[1].verdict is Verdict.UNSUPPORTED
    assert all("odd in" in each.problem and "absent.h" in each.problem for each in report.programs)


def test_a_function_that_only_a_missing_header_declares_is_linked(tmp_path):
    (tmp_path / "a.c").write_text('#include "made.h"\nint main(void) { return share(0); }\n')
    (tmp_path / "b.c").write_text('#include "made.h"\nint share(int n) {\n return 9 / n; }\n')
    [finding] = check([tmp_path]).findings
    assert (finding.cwe, finding.line, finding.fails) == (369, 3, True)


PIECES = [*"(){}[];,=*.:?", "->", "if", "case", "int", "x", "A", "\n", '"', "/*", "\n#if A\n"]


@given(st.lists(st.sampled_from([*PIECES, "\n#else\n", "\n#endif\n", "int f(void) {"])), st.data())
def test_edits_of_any_text_keep_its_lines(pieces, data):
    text = Text(" ".join(pieces).encode())
    edits = Edits(text)
    usage.of_identifier("A", [text])
    for at in data.draw(st.permutations(range(len(text.tokens))))[:4]:
        usage.decorations(text, at, str.isupper)
        edits.replace_access(at)
        edits.give_up_on(at)
    assert edits.applied([]).count(b"\n") == text.content.count(b"\n")
