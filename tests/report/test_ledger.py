"""The ledger of sinks, and what is not checked in Python, in each format."""

import json
from pathlib import Path

import pytest

from rave.api import Scan, Settings, check
from rave.report import html, sarif, text
from rave.report import json as json_report

LIMIT = "Crashes and types are not checked in Python."


class Counts:
    def scan(self, sources):
        counts = {"a.py": {"reached": 1, "cleared": 4, "open": 2}, "b.py": {"cleared": 3}}
        return Scan(sinks={str(Path(name).absolute()): each for name, each in counts.items()})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("main.c").write_text("int main(void) { return 0; }\n")


def test_each_program_has_its_counts_and_each_format_the_totals():
    for name in ("a.py", "b.py", "c.py"):
        Path(name).write_text("x = 1\n")
    report = check(["."], Settings(detectors=[Counts(), Counts()]))
    document = json.loads(json_report.render(report))
    assert {each["path"]: each["sinks"] for each in document["programs"]} == {
        "a.py": {"reached": 2, "cleared": 8, "open": 4},
        "b.py": {"reached": 0, "cleared": 6, "open": 0},
        "c.py": {"reached": 0, "cleared": 0, "open": 0},
        "main.c": {},
    }
    properties = json.loads(sarif.render(report))["runs"][0]["properties"]
    assert document["sinks"] == properties["sinks"] == {"reached": 2, "cleared": 14, "open": 4}
    sentence = "has 20 sinks: 2 reached by input, 14 cleared by evidence and 4 open."
    assert sentence in text.render(report) and sentence in html.render(report)
    assert [form.render(report).count(LIMIT) for form in (text, json_report, sarif, html)] == [
        1
    ] * 4


def test_a_check_of_c_says_nothing_of_python():
    report = check(["."])
    assert report.sinks == {}
    assert not [
        form for form in (text, json_report, sarif, html) if "Python" in form.render(report)
    ]
