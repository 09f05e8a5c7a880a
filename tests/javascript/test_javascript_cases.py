"""Small projects, whose flawed lines say `flaw: CWE`. Nothing else may be reported for sure."""

import shutil
from pathlib import Path

import pytest
from javascript_checks import planted, sure

from rave.api import check

CASES = sorted(Path(__file__).with_name("cases").iterdir())


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_each_flaw_is_reported_once_at_its_line(folder, tmp_path):
    shutil.copytree(folder, copy := tmp_path / "project")
    report = check([copy])
    found = [(Path(each.path).name, each.line, each.cwe) for each in sure(report.findings)]
    assert sorted(found) == planted(folder)
    assert not [each for each in report.programs if each.unchecked or each.problem]
