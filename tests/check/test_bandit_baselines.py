"""Baselines that have what only Bandit reported, and the engine now does."""

import shutil
from json import dumps, loads
from pathlib import Path

import pytest
from conftest import ROOT

from rave.api import Finding, Scan, Settings, Step, check
from rave.report import json, sarif

RELEASED = ROOT / "tests/stored/bandit"
"""Reports of commit c3f06ef. It wrote `baselined.sarif` with `baseline.json` as its baseline."""
VIEWS = """import sqlite3
import jobs
from flask import request

def view():
    jobs.launch(request.args["a"])
    jobs.find(sqlite3.connect("parts"), request.args["b"])
    jobs.compute(request.args["c"])
    jobs.read(request.args["d"])
"""
CODE = """def first(a):
    b = build(a)
    use(
        b,
    )

def second(a):
    b = build(a)
    keep(b)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pyproject.toml").touch()


@pytest.mark.parametrize("name", ["baseline.json", "baseline.sarif", "baselined.sarif"])
def test_a_released_baseline_matches_the_engines_findings(name):
    shutil.copy(RELEASED / "jobs.py", ".")
    Path("views.py").write_text(VIEWS + '    eval(request.args["e"])\n')
    report = check(["."], Settings(baseline=RELEASED / name))
    assert [(each.path, each.line) for each in report.findings] == [("views.py", 10)]
    assert len(report.suppressed) == 4
    assert all(rule.startswith("flow:") for each in report.suppressed for rule in each.rules)


def at(line, cwe, *rules, via=(), **more):
    path = str(Path("a.py").absolute())
    flow = tuple(Step(path, each, "a step") for each in via)
    return Finding(cwe, path, line, "A flaw.", rules or ("flow:flaw",), flow=flow, **more)


def report_of(findings, **settings):
    class Reports:
        def scan(self, sources):
            return Scan(findings)

    Path("a.py").write_text(CODE)
    return check(["."], Settings(detectors=[Reports()], **settings))


@pytest.fixture(params=["json", "sarif", "sarif, then sarif"])
def new_lines(request):
    """The lines of those `findings` that a baseline of `old` does not have."""

    def compare(old, *findings):
        form = json if request.param == "json" else sarif
        Path("old").write_text(form.render(report_of(old)))
        if "then" in request.param:
            Path("old").write_text(form.render(report_of(old, baseline="old")))
        return sorted(each.line for each in report_of(findings, baseline="old").findings)

    return compare


def test_it_matches_a_kindred_cwe_on_its_statement_or_on_a_flow(new_lines):
    assert new_lines([at(4, 95, "bandit:B307")], at(3, 94, via=[9, 3], entry_point="f")) == []
    assert new_lines([at(2, 89, "bandit:B608")], at(3, 89, via=[1, 2, 3])) == []
    assert new_lines([at(4, 78, "bandit:B602")], at(9, 78, via=[9, 3])) == []


def test_it_matches_no_other_weakness_or_place(new_lines):
    assert new_lines([at(4, 95, "bandit:B307")], at(3, 78), at(9, 94, via=[8, 9])) == [3, 9]


def test_what_the_engine_reported_too_must_match_as_it_is(new_lines):
    assert new_lines([at(3, 78, "flow:flaw", "bandit:B602")], at(3, 78, via=[9, 3])) == [3]


def test_advice_does_not_stand_for_a_flaw(new_lines):
    old = [at(3, 78, "bandit:B601", advice=True)]
    assert new_lines(old, at(3, 78, via=[9, 3])) == [3]
    assert new_lines(old, at(3, 78, via=[9, 3], advice=True)) == []


def test_an_entry_serves_once_and_for_the_finding_that_it_fits_best(new_lines):
    assert new_lines([at(9, 95, "bandit:B307")], at(3, 94, via=[9, 3]), at(9, 94, via=[9])) == [3]
    assert new_lines([at(8, 95, "bandit:B307")], at(2, 94), at(8, 94)) == [2]


@pytest.mark.parametrize(("has_ledger", "new"), [(True, 1), (False, 0)])
def test_another_route_is_new_only_to_a_baseline_that_has_a_ledger(has_ledger, new):
    Path("a.py").write_text("import os\nos.system(input())\n")
    report = loads(json.render(check(["a.py"])))
    report["findings"][0]["routes"] = ["0" * 16]
    if not has_ledger:
        del report["sinks"]
    Path("old.json").write_text(dumps(report))
    assert len(check(["a.py"], Settings(baseline="old.json")).findings) == new
