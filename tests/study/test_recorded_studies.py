"""The other recorded runs: their archives, and the tables of the docs that quote them."""

import csv
import functools
import io
import re
import statistics
import zipfile
from collections import Counter

import pytest
from conftest import ROOT
from study.recorded import pct, rate, seconds

from rave.study import archive
from rave.study.datasets.manifest import read_rows

RECORDED = ROOT / "results/recorded"
SUITES = {"Juliet": "juliet", "ITC": "itc", "OWASP": "owasp", "xAST": "xast"}


@functools.cache
def table(study, name):
    with zipfile.ZipFile(RECORDED / f"{study}.zip") as packed:
        return list(csv.DictReader(io.StringIO(packed.read(f"tables/{name}.csv").decode())))


def row(study, name, **where):
    [only] = (each for each in table(study, name) if where.items() <= each.items())
    return only


def stated(page, header):
    """The cells below the one header that starts so."""
    paragraphs = (ROOT / "docs" / page).read_text().split("\n\n")
    [found] = (text for text in paragraphs if text.startswith(f"| {header}"))
    lines = found.strip().split("\n")[2:]
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines]


def interval(cells, column, digits, scale=1):
    value, low, high = (scale * float(cells[column + end]) for end in ("", "_low", "_high"))
    return f"{value:.{digits}f} [{low:.{digits}f}, {high:.{digits}f}]".replace("-", "−")


def numbers(text):
    return re.findall(r"\d+(?:\.\d+)?", text)


@pytest.mark.parametrize("path", sorted(RECORDED.glob("*.zip")), ids=lambda path: path.stem)
def test_an_archive_gives_its_own_tables_again(path, tmp_path):
    account, differs = archive.unpack(path, tmp_path / "study")
    assert not differs, account


def test_the_table_of_models():
    lines = stated("studies.md", "Model | Year")
    assert {line[0] for line in lines} == {each["group"] for each in table("generators", "groups")}
    for group, _, *cells in lines:
        c, python = (
            row("generators", "groups", dataset=f"generated-{each}", group=group)
            for each in ("c", "python")
        )
        risk = row("generators", "group_risk", dataset="generated-c", group=group)
        assert cells == [
            f"{100 * float(c['compiles_share']):.0f}",
            c["analysed"],
            interval(c, "proved_share", 0, 100),
            interval(risk, "risk_per_1000_lines", 1),
            python["analysed"],
            interval(python, "flagged_share", 0, 100),
        ]


def test_the_table_against_the_sanitiser():
    recorded = [
        [
            *(each["configuration"], each["found"], f"{each['false_alarms']} of {each['safe']}"),
            *(each["not_analysed"], seconds(each)),
        ]
        for each in table("generators", "detection_and_time")
    ]
    assert sorted(stated("studies.md", "Configuration | Flaws found")) == sorted(recorded)


def test_the_table_of_tools():
    lines, suite = stated("studies.md", "Suite, flawed and safe"), ""
    assert len(lines) == len(table("tools", "detection_and_time"))
    for first, name, *cells in lines:
        suite = first or suite
        dataset = SUITES[suite.partition(",")[0]]
        found = row("tools", "detection_and_time", dataset=dataset, configuration=name)
        assert numbers(suite) == [found["flawed"], found["safe"]]
        alarms = pct(found, "false_alarm_share", "")
        assert cells == [rate(found, unit=""), alarms, seconds(found)]


def test_the_table_of_solvers():
    def cells(name):
        flagged, strict, cost = (
            row("solvers", each, configuration=name)
            for each in ("metrics", "metrics_strict", "verdicts")
        )
        assert int(flagged["tp"]) + int(flagged["fn"]) == 84
        return [flagged["tp"], strict["tp"], cost["timeout"], seconds(cost)]

    *depths, routed = stated("studies.md", "Flaws flagged, of 84")
    assert len(depths) == 4 and routed[1:] == cells("rave") + cells("rave-bitwuzla")
    for first, *others in depths:
        [depth] = numbers(first)
        assert others == cells(f"z3-{depth}") + cells(f"bitwuzla-{depth}")
    change = row("solvers", "mcnemar", a="rave", b="rave-bitwuzla")
    assert (change["only_a"], change["only_b"]) == ("0", "18")


def test_the_table_of_learned_weights():
    weights = read_rows(RECORDED / "weights/weights.csv")
    tests = read_rows(RECORDED / "weights/validation.csv")[: len(weights)]
    for line, own, test in zip(stated("risk.md", "Weights | α"), weights, tests, strict=True):
        assert own["weights"] == test["weights"] and own["weights"] in line[0].lower()
        columns = ("alpha", "beta", "gamma", "medium_from", "high_from")
        assert list(map(float, line[1:6])) == [float(own[each]) for each in columns]
        lead = test["lead_of_learned"] and interval(test, "lead_of_learned", 3)
        assert line[6:] == [interval(test, "auc", 3), lead]


def test_the_evaluation_states_the_recorded_programs_and_judgements():
    text, folder = (ROOT / "docs/evaluation.md").read_text(), ROOT / "results/reference"
    programs = read_rows(folder / "real-programs/programs.csv")
    verdicts = Counter(each["verdict"] for each in programs)
    median = statistics.median(float(each["cpu_seconds"]) for each in programs)
    drawn, gated = (
        [each["real"] == "1" for each in read_rows(folder / name / "model-labelled.csv")]
        for name in ("real-programs", "real-flaws")
    )
    text = text.replace("**", "")
    for figure in (
        f"checks {len(programs)} random FormAI programs",
        ", ".join(f"{verdicts[each]} `{each}`" for each in ("violated", "suspected", "safe")),
        f"| {verdicts['bounded-safe']} ({verdicts['bounded-safe'] / len(programs):.1%}) |",
        f"| {median:.2f} s |",
        f"draw of {len(drawn)} findings (model-labelled) | | {sum(drawn)} |",
        f"| {sum(gated)} of {len(gated)} ({sum(gated) / len(gated):.0%}) |",
    ):
        assert figure in text
