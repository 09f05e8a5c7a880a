"""Findings that need a hostile caller or data of unknown origin, in the gate and in each format."""

import json
import re
from pathlib import Path

import pytest

from rave.api import Finding, Need, Scan, Settings, check
from rave.report import html, sarif, text
from rave.report import json as json_report

CALLER = {"entry_point": "jobs.start"}
UNTRACED = {"need": Need.UNKNOWN_ORIGIN}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def reported(*kinds, cwe=78, **settings):
    """A file for each of `kinds`, with a finding that has those fields."""

    class Reports:
        def scan(self, sources):
            plain = {"cwe": cwe, "line": 1, "message": "A shell.", "rules": ("mine",)}
            return Scan(
                [Finding(path=s.path, **plain | kinds[int(Path(s.path).stem)]) for s in sources]
            )

    for number in range(len(kinds)):
        Path(f"{number}.py").write_text("x = 1\n")
    return check(["."], Settings(detectors=[Reports()], **settings))


@pytest.mark.parametrize(
    ("condition", "failing"),
    [
        ("suspected", "0"),
        ("low", "0"),
        ("hostile-caller", "01"),
        ("unknown-origin", "02"),
        ("unknown-origin,medium", "02"),
        ("unknown-origin,proved", ""),
        ("hostile-caller,unknown-origin", "012"),
        ("unproved", "012"),
    ],
)
def test_each_fails_only_on_request(condition, failing):
    report = reported({}, CALLER, UNTRACED, fail_on=[condition])
    assert "".join(each.path[0] for each in report.findings if each.fails) == failing


def test_both_have_three_tenths_of_the_priority():
    plain, *others = (each.priority for each in reported({}, CALLER, UNTRACED).findings)
    assert others == pytest.approx([0.3 * plain] * 2, abs=1e-6)


@pytest.mark.parametrize(
    ("kind", "need", "words"),
    [
        (CALLER, "hostile-caller", "needs a hostile caller of jobs.start()"),
        (UNTRACED, "unknown-origin", "needs control of data whose origin could not be traced"),
    ],
)
def test_every_format_shows_it(kind, need, words):
    report = reported(kind)
    assert (report.exit_code, report.programs[0].verdict) == (0, "suspected")
    assert json.loads(json_report.render(report))["findings"][0]["need"] == need
    [result] = json.loads(sarif.render(report))["runs"][0]["results"]
    assert (result["level"], result["properties"]["need"]) == ("note", need)
    page = html.render(report)
    assert f'data-need="{need}"' in page and re.search(f"<option[^>]*>{need}<", page)
    for shown in (text.render(report), result["message"]["text"], page):
        assert f"{words}; does not fail the check" in shown and "precondition" not in shown


def test_the_few_that_fail_stand_at_both_ends_of_a_long_text():
    mild = {"cwe": 614, "message": "A cookie."}
    report = reported(mild, mild, *[CALLER | {"remote": True}, UNTRACED] * 50)
    assert not report.findings[0].fails
    lines = text.render(report).splitlines()
    headlines = [f"{number}.py:1: CWE-614 A cookie." for number in (0, 1)]
    before_others = lines[: lines.index("Not failing the check (100):")]
    assert [line for line in before_others if "CWE" in line] == headlines
    assert [line.strip() for line in lines[-8:] if "CWE" in line] == headlines
    assert sum("A shell." in line for line in lines) == 100
    assert not [line for line in lines if line.endswith(".py: suspected")]
