"""A notebook's cells as one module."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rave.api import check
from rave.report import text
from rave.source.python import notebook, syntax


def document(*cells):
    code = [{"cell_type": "code", "source": each} for each in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Title"}, *code]})


def test_a_cell_that_is_not_python_costs_only_that_cell(tmp_path):
    cells = "import os", "%%bash\nls", "pip install x\npassword = 'tulip-42'", "os.system(input())"
    (tmp_path / "a.ipynb").write_text(document(*cells))
    report = check([tmp_path])
    assert ([(each.line, each.cwe) for each in report.findings], report.exit_code) == ([(6, 78)], 1)
    shell, broken = report.programs[0].unchecked
    assert shell == "cell 3 (lines 2-3), which is not Python: it starts with %%bash"
    assert broken.startswith("cell 4 (lines 4-5), which is not Python: syntax error on line 4")
    assert f"Not checked: {shell}" in text.render(report) and "tulip" not in text.render(report)


def test_an_open_string_does_not_swallow_later_cells():
    read = notebook.read(document('a = """', "run()", 'b = """'))
    assert (read.code, len(read.left_out)) == ("\nrun()\n\n", 2)


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        ("%%time\nrun()", "# %%time\nrun()\n"),
        ("  a = 1\n  run()", "a = 1\nrun()\n"),
        ("a = (b\n  %c)", "a = (b\n  %c)\n"),
        ("if a:\n  !ls", "if a:\n  pass  # !ls\n"),
        ("await run()", "await run()\n"),
        ("type A = int", "type A = int\n"),
    ],
)
def test_what_ipython_accepts_is_kept(cell, code):
    assert notebook.read(document(cell)) == notebook.Notebook(code, [])


PIECES = [*"()\n\\# a:!\0\ud800\x0c", '"""', "%%time", "%%sh", "if a:", "\r\n", "type A = a"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=4))
def test_any_cells_give_a_module_with_as_many_lines(cells):
    code = notebook.read(document(*cells)).code
    syntax.parse(code)
    lines = (each.replace("\r\n", "\n").removesuffix("\n").count("\n") + 1 for each in cells)
    assert code.count("\n") == sum(lines)
