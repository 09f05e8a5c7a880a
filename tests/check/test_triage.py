"""Needs, causes, priority, advice, the gate, suppressions and baselines."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from rave.api import Finding, Need, ProgramReport, Scan, Settings, Status, Step, Verdict, check
from rave.check.files import Files
from rave.check.triage.baseline import Baseline
from rave.check.triage.suppressions import _cwes_and_reason
from rave.report import html, sarif, text
from rave.report import json as json_report
from rave.risk.priority import priority, rps
from rave.study.run.blind import _as_scored

STORED = ROOT / "tests/stored"
SAFE = "int main(void) { return 0; }\n"
BOUNDED = "void unknown(int *);\nint main(void) { int n = 1; unknown(&n); return 0; }\n"
FLASK = "import os, requests\nfrom flask import Flask, request\napp = Flask(__name__)\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pyproject.toml").touch()


def run(files, **settings):
    for name, content in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content)
    return check(["."], Settings(**settings))


def save(report, form):
    Path("old").write_text(form.render(report))


class Reports:
    """A detector that reports what it is told to, in `a.h`."""

    def __init__(self, *findings):
        self.findings = findings

    def scan(self, sources):
        return Scan(self.findings)


def use(line, cwe=476, cause=1, **more):
    path = str(Path("a.h").absolute())
    step = Step(path, cause, "`get()` can fail.") if cause else None
    return Finding(cwe, path, line, f"Use {line}.", ("mine",), Status.PROVED, cause=step, **more)


def of_uses(*findings, comments=None, **settings):
    lines = [f"int v{n}; {(comments or {}).get(n, '')}\n" for n in range(1, 9)]
    return run({"a.h": "".join(lines)}, detectors=[Reports(*findings)], **settings)


def places(report):
    return [(each.line, [u.line for u in each.uses]) for each in report.findings]


def test_one_cause_is_one_finding_with_its_uses_in_every_format():
    report = of_uses(use(3), use(5), use(5, cause=2), use(7, cause=None))
    assert places(report) == [(7, []), (1, [3, 5]), (2, [5])]
    finding = report.findings[1]
    assert (finding.need, finding.cwe, finding.cause.path) == (Need.FAILED_CALL, 476, "a.h")
    assert finding.message == "`get()` can fail. Line 3: Use 3."
    for form in (text, html, sarif):
        shown = form.render(report)
        assert "needs a call that fails" in shown and "needs only input" in shown
        assert "Use 5." in shown
    listed = json.loads(json_report.render(report))["findings"][1]
    assert (listed["need"], listed["uses"][1]["cwe"]) == ("failed-call", "CWE-476")


def test_the_gravest_use_speaks_for_its_cause():
    [finding] = of_uses(use(3, 457), use(4, 787), use(5, 78, entry_point="f")).findings
    assert (finding.cwe, finding.need, finding.fails) == (787, Need.FAILED_CALL, True)


@pytest.mark.parametrize(
    ("cwe", "lines", "left"),
    [(476, [1], []), (476, [3], [(1, [5])]), (476, [3, 5], []), (457, [3], []), (457, [3, 5], [])],
)
def test_a_comment_works_on_the_cause_and_on_a_use(cwe, lines, left):
    comments = dict.fromkeys(lines, f"// rave: ignore[CWE-{cwe}]")
    report = of_uses(use(3, cwe), use(5, cwe), comments=comments)
    assert (places(report), report.warnings) == (left, [])


@pytest.mark.parametrize("form", [json_report, sarif])
def test_a_baseline_knows_a_cause_by_its_line_or_by_a_use(form):
    save(of_uses(use(3)), form)
    assert places(of_uses(use(4), use(5), use(6, cause=2), baseline="old")) == [(2, [6])]
    save(of_uses(use(3, 457, None), use(6, cause=None)), form)
    moved = [use(3, 457), use(4, 457), use(6, cause=2), use(6, cause=5), use(8, cause=7)]
    pattern = replace(use(3, 457, None), status=Status.SUSPECTED, rules=("pattern",))
    assert places(of_uses(*moved, pattern, baseline="old")) == [(7, [8])]


@pytest.mark.parametrize("name", ["baseline-2.json", "baseline-2.sarif"])
def test_a_baseline_from_before_causes_still_matches(name):
    shutil.copytree(STORED / "project", ".", dirs_exist_ok=True)
    report = run({"broken.py": "def broken(:\n"}, baseline=STORED / name, fail_on=["advice"])
    assert (report.findings, report.exit_code) == ([], 0)
    assert {each.path for each in report.suppressed} == {"allocation.c", "reading.c", "service.py"}
    assert run({"sub/broken.py": "def broken(:\n"}, baseline=STORED / name).exit_code == 2


@pytest.mark.parametrize("name", ["baseline-2.json", "baseline-2.sarif"])
def test_such_a_baseline_names_the_functions_that_were_dropped(name):
    shutil.copytree(STORED / "project", ".", dirs_exist_ok=True)

    def has(path, *names):
        program = ProgramReport(str(Path(path).absolute()), "c", Verdict.BOUNDED_SAFE)
        return Baseline(STORED / name, Files()).unanalysed.has(replace(program, unanalysed=names))

    assert has("partial.c", "perimeter") and has("lacking.c", "size") and has("lacking.c", "*")
    assert not (has("partial.c", "area", "main") or has("partial.c", "*") or has("reading.c", "f"))


@pytest.mark.parametrize("form", [json_report, sarif])
def test_what_cannot_be_analysed_exits_2_unless_it_is_excused(form, monkeypatch):
    report = run({"a.c": SAFE, "src/b c.c": "int f( {\n"})
    assert report.exit_code == 2
    save(report, form)
    for excuse in ({"exclude": ["src"]}, {"allow_unanalysed": True}, {"baseline": "old"}):
        assert run({}, **excuse).exit_code == 0
    save(renewed := run({}, baseline="old"), form)
    assert "could not be analysed (as in the baseline)" in text.render(renewed)
    assert run({"b c.c": "int f( {\n"}, baseline="old").exit_code == 2
    assert check(["absent.c"], Settings(allow_unanalysed=True)).exit_code == 2
    monkeypatch.chdir("src")
    assert run({}, baseline="../old").exit_code == 0


def test_nothing_excuses_a_detector_that_fails():
    class Fails:
        def scan(self, sources):
            raise ValueError

    assert run({"a.c": SAFE}, detectors=[Fails()], allow_unanalysed=True).exit_code == 2


@pytest.mark.parametrize(
    ("name", "code", "exits"),
    [
        ("a.c", SAFE, (0, 0)),
        ("a.c", BOUNDED, (0, 1)),
        ("a.c", "static int a[2];\nint get(int i) { return a[i]; }\n", (0, 1)),
        ("a.c", "int main(void) { int n = 0; return 1 / n; } // rave: ignore\n", (0, 1)),
        ("a.py", "print(1)\n", (0, 1)),
        ("a.c", "int f( {\n", (2, 2)),
    ],
)
def test_fail_on_unproved(name, code, exits):
    strict = run({name: code}, fail_on=["unproved"])
    assert (run({}).exit_code, strict.exit_code) == exits
    assert ("not proved safe" in text.summary(strict)) == bool(exits[1])


def test_priority_takes_in_need_evidence_and_reach():
    plain = use(1, 787, None)
    ordered = [
        replace(plain, remote=True),
        plain,
        replace(plain, status=Status.SUSPECTED),
        replace(plain, need=Need.FAILED_CALL),
        replace(plain, need=Need.HOSTILE_CALLER),
        replace(plain, advice=True),
    ]
    scores = list(map(priority, ordered))
    assert scores == sorted(set(scores), reverse=True) and scores[1] == rps(787)
    ranked = of_uses(
        use(2), use(3, 369, None), use(4, 787, None), use(5, 125, None, entry_point="f")
    )
    assert [(each.cwe, each.tier) for each in ranked.findings][:2] == [(787, "High"), (369, "Low")]
    assert all(each.rps == rps(each.cwe) for each in ranked.findings)


def test_a_stranger_outranks_the_programs_own_user():
    code = 'os.system("a " + input())\ndef f():\n    os.system("a " + request.args["x"])\n'
    report = run({"a.py": FLASK + code})
    assert [(each.line, each.remote) for each in report.findings] == [(6, True), (4, False)]


def test_no_way_to_become_an_administrator_is_low():
    report = check([ROOT / "tests/python/applications"])
    grave = [each for each in report.findings if each.cwe in (306, 565, 639, 807, 862, 915)]
    assert {915, 639} <= {each.cwe for each in grave}
    assert all(each.remote and each.tier != "Low" for each in grave)


def test_advice_is_reported_and_fails_only_on_request():
    code = 'requests.get("https://example.org")\napp.run(host="0.0.0.0")\n'
    report = run({"a.py": FLASK + code})
    assert [(each.advice, each.tier) for each in report.findings] == [(True, "Low")] * 2
    assert report.exit_code == 0 and "Advice" in text.render(report)
    assert run({}, fail_on=["low"]).exit_code == 0 and run({}, fail_on=["advice"]).exit_code == 1


def test_advice_does_not_soften_a_flaw_on_its_line():
    [finding] = of_uses(use(3, 400, None, advice=True), use(3, 770, None)).findings
    assert (finding.cwe, finding.advice, finding.fails) == (770, False, True)


def left_by(comment):
    report = of_uses(use(3, 369, None), use(3, 787, None), comments={3: comment})
    return sorted(each.cwe for each in report.findings), [w.note[20:28] for w in report.warnings]


@pytest.mark.parametrize(
    "rest",
    [
        *("(CWE-369)", " (CWE-369)", "[cwe369", "[]", "[ ]", ": CWE-1", "-next-line", "_all", "d"),
        *("=369", " 369", " cwe369", " CWE 369", " CWE–369", " CEW-369", "{CWE-369}", " <369>"),
        *(" - CWE-369", "[all]", "[CWE-369 because", "[CWE-369, x]", " (division)", " c:division"),
        *(" CWE-369]x", ' "CWE-369"', "CWE-369", "[CWE-]", " CWE-"),
    ],
)
def test_a_mistyped_suppression_never_silences_everything(rest):
    left, warnings = left_by(f"// rave: ignore{rest}")
    assert 787 in left and (warnings == ["mistyped"] or left == [787])


@pytest.mark.parametrize(
    ("comment", "left"),
    [
        ("// rave: ignore", []),
        ("/* rave: ignore*/", []),
        ("/** RAVE:ignore it cannot be 0 */", []),
        ("// rave: ignore: see SHOP-12", []),
        ("// rave: ignore (checked by the caller)", []),
        ("// rave: ignore[CWE-369, CWE-787] both are tested", []),
        ("// rave: ignore [369]", [787]),
        ("// rave: ignore CWE-369 it is tested", [787]),
        ("// rave: ignore only CWE-369", [787]),
    ],
)
def test_a_well_formed_suppression(comment, left):
    assert left_by(comment) == (left, [])


@given(st.text("([{<:=-_, \"'", max_size=3), st.sampled_from(["CWE-", "cwe", "CWE "]), st.text())
def test_no_comment_that_starts_with_a_cwe_covers_every_cwe(before, name, after):
    assert _cwes_and_reason(f"{before}{name}369{after}")[0] is not None


def test_the_study_scores_each_use_at_its_own_line():
    report = of_uses(use(3, 457), use(5), use(7, 369, None))
    scored = [(each.line, each.cwe) for each in _as_scored(report.findings)]
    assert scored == [(5, 476), (3, 457), (7, 369)]


def test_diff_keeps_a_finding_whose_cause_did_not_change():
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com"]
    Path("get.c").write_text("#include <stdlib.h>\nint *get(void) { return malloc(4); }\n")
    main = "void free(void *);\nint *get();\nint main(void) {\n int *p = get();\n%s free(p);\n}\n"
    Path("main.c").write_text(main % "")
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    [finding] = run({"main.c": main % " *p = 1;\n"}, diff="HEAD").findings
    assert [(each.path, each.line) for each in finding.uses] == [("main.c", 5)]
    assert finding.fails and finding.need is Need.FAILED_CALL
