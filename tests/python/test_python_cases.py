"""The programs in cases/, each checked alone as a user would."""

import csv
from pathlib import Path

import pytest

from rave.api import check

CASES = Path(__file__).with_name("cases")
EXPECTED = [row[:2] for row in csv.reader((CASES / "expected.csv").read_text().splitlines())][1:]


@pytest.mark.parametrize(("case", "expected"), EXPECTED)
def test_case(case, expected):
    report = check([CASES / case])
    found = {finding.cwe for finding in report.findings}
    if expected in ("clean", "passes"):
        assert report.exit_code == 0 and (expected == "passes" or not found)
    else:
        assert int(expected.split()[0]) in found
        assert found <= set(map(int, expected.split()))
