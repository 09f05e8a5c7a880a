"""The demo study from end to end, and its report in a browser."""

import re
import shlex
import shutil

import numpy as np
import pytest
from browser import go, opened
from playwright.sync_api import expect
from study.clone import DEMO, Clone

from rave.risk.score import Weights
from rave.study.analysis import budget, sweep
from rave.study.analysis.results import Results

OWN_QUESTION = """
configurations:
  deep-bitwuzla: {extends: uniform, flags: {unwind: 64, solver: bitwuzla}}
weights:
  strict: {medium_from: 0.8, high_from: 0.9}
"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    clone = Clone(tmp_path_factory.mktemp("demo"))
    (clone.folder / "mine.yaml").write_text(OWN_QUESTION)
    with (clone.folder / "datasets/demo/pairs/average.c").open("a") as source:
        source.write("// </script><img src=x onerror=\"document.title='run'\">\n")
    clone.snakemake(*DEMO, "mine.yaml")
    return clone


def test_verdicts_are_what_the_programs_were_written_to_show(demo):
    verdicts = demo.verdicts("demo")
    expected = {
        ("invoice_total:bad", "uniform"): "safe",  # of the checks that it has on
        ("invoice_total:bad", "rave"): "violated",
        ("invoice_total:good", "rave"): "safe",
        ("late_read:bad", "rave"): "bounded-safe",
        ("late_read:bad", "uniform-strong"): "violated",
        ("late_read:bad", "deep-bitwuzla"): "violated",
        ("late_read:good", "uniform-asserting"): "violated",
        ("show_file:bad", "rave"): "not-run",
        ("show_file:bad", "rave-blind"): "violated",
        ("average:bad", "rave-baseline"): "not-run",
        ("invoice_total:bad", "rave-strict"): "not-run",
        ("unfinished.c", "uniform"): "unsupported",
        ("ping.py", "bandit"): "suspected",
        ("ping.py", "esbmc-python"): "unsupported",
        ("download.py", "bandit"): "no-finding",
        ("download.py", "rave-blind"): "suspected",
    }
    assert {key: verdicts[key] for key in expected} == expected


def test_tables_follow_from_the_outcomes(demo):
    outcomes = demo.rows("results/demo/outcomes.csv")
    assert {row["sample"] for row in outcomes if row["excluded"] == "True"} == {"unfinished.c"}

    def judged(dataset, name):
        return {
            row["sample"]: (row["vulnerable"] == "True", row["detected"] == "True")
            for row in outcomes
            if (row["dataset"], row["configuration"], row["excluded"]) == (dataset, name, "False")
        }

    cells = {"tp": (True, True), "fn": (True, False), "fp": (False, True), "tn": (False, False)}
    for row in demo.rows("results/demo/tables/metrics.csv"):
        pairs = list(judged(row["dataset"], row["configuration"]).values())
        counts = {name: pairs.count(cell) for name, cell in cells.items()}
        assert {name: int(row[name]) for name in cells} == counts
        assert float(row["dr"]) == pytest.approx(counts["tp"] / (counts["tp"] + counts["fn"]))
    tests = demo.rows("results/demo/tables/mcnemar.csv")
    for row in tests:
        a, b = (judged(row["dataset"], row[side]) for side in "ab")
        assert int(row["only_a"]) == sum(a[s][0] == a[s][1] != b[s][1] for s in a)
    assert {"deep-bitwuzla", "rave-strict"} <= {row["b"] for row in tests if row["a"] == "uniform"}
    strict = demo.rows("results/demo/tables/metrics_strict.csv")
    [asserting] = (row for row in strict if row["configuration"] == "uniform-asserting")
    assert (asserting["fp"], asserting["off_target"]) == ("0", "4")


def test_a_demo_tests_no_claim_about_a_dataset(demo):
    claims = demo.rows("results/demo/tables/claims.csv")
    assert {row["status"] for row in claims if "Juliet" in row["claim"]} == {"not testable"}
    for name in ("report.html", "tables/metrics.md", "tables/metrics.tex"):
        assert "Demo: stand" in (demo.folder / "results/demo" / name).read_text()


def test_the_simplex_and_the_budget_agree_with_the_named_sweeps(demo):
    results = Results(demo.folder / "results/demo")
    grid = sweep.simplex(results, "juliet")
    for point in grid.sample(25, random_state=0).itertuples(index=False):
        rows = sweep.rerouted(results, "juliet", Weights(*point[:5]), medium_too=False)
        assert point.dr == pytest.approx(rows.detected[rows.vulnerable].mean())
    total = results.scored("juliet", "rave").cpu_seconds.sum()
    curves = budget.curves(results, "juliet", total * (np.arange(11) / 10))
    assert all((curves[budget.BEST] >= found).all() for found in curves.values())
    assert curves[budget.RISK_ORDER][0, [0, -1]].tolist() == [0, 4]


def test_tables_do_not_depend_on_how_samples_fall_into_shards(demo):
    folder = demo.folder / "results/demo"
    demo.snakemake(*DEMO, "mine.yaml", "--config", "study=resharded", "shard_size=3")
    other = folder.with_name("resharded")
    rows = [(each / "outcomes.csv").read_text().splitlines() for each in (folder, other)]
    assert rows[0] != rows[1] and sorted(rows[0]) == sorted(rows[1])
    for table in (folder / "tables").glob("*.csv"):
        assert table.read_text() == (other / "tables" / table.name).read_text(), table.name


@pytest.fixture
def page(demo):
    with opened(demo.folder / "results/demo/report.html") as page:
        yield page


def test_a_count_opens_its_samples_and_their_evidence(demo, page):
    page.get_by_role("link", name="All tables and figures").click()
    page.locator("#contents li", has_text="Detection, by the paper's").get_by_role("link").click()
    page.get_by_label("dataset").locator("visible=true").first.select_option("juliet")
    row = page.locator("#metrics tr:visible", has=page.get_by_text("rave", exact=True))
    row.get_by_role("link").first.click()
    expect(page.locator("h1:visible")).to_have_text("4 samples: TP (juliet, rave)")
    expect(page.locator(".origin")).to_contain_text("juliet · rave")
    assert set(page.locator(".item a").all_text_contents()) == {
        each["sample"]
        for each in demo.rows("results/demo/outcomes.csv")
        if (each["dataset"], each["configuration"]) == ("juliet", "rave")
        and each["vulnerable"] == each["detected"] == "True"
    }
    page.get_by_role("link", name="average:bad").click()
    expect(page.locator(".listing .flaw")).to_contain_text("int share = 120 / guests;")
    expect(page.locator(".listing")).to_contain_text("<img src=x")
    expect(page.locator(".steps")).to_contain_text("violated: division by zero")
    page.locator(".steps li", has_text="guests = 0").get_by_role("button").first.click()
    expect(page.locator(".listing .current.step")).to_contain_text("guests")
    source, steps = (page.locator(part).bounding_box() for part in (".listing", ".steps"))
    assert steps["x"] >= source["x"] + source["width"]
    command = page.locator(".command").text_content()
    assert "Now:      violated" in demo.run(*shlex.split(command))

    page.go_back()
    expect(page.locator("h1:visible")).to_have_text("4 samples: TP (juliet, rave)")
    page.go_back()
    expect(row.get_by_role("link").first).to_be_focused()
    page.reload()
    expect(page.locator("#metrics .tally")).to_contain_text(" of ")
    assert "formai" not in page.locator("#metrics tbody").inner_text()
    page.go_back()
    expect(page.locator("#metrics tbody")).to_contain_text("formai", use_inner_text=True)


def test_a_missed_sample_says_why_and_how_to_repeat_it(page):
    for sample, configuration, why, repeated in (
        ("late_read:bad", "rave", "cut off at depth 10", "rave"),
        ("invoice_total:bad", "uniform", "did not check for: array bounds, arithmetic", "uniform"),
        ("average:bad", "rave-baseline", "Low tier", "uniform"),
    ):
        go(page, f"sample?dataset=juliet&name={sample}&configuration={configuration}")
        expect(page.locator(".why")).to_contain_text(re.compile(f"^missed.*{why}.*Found by"))
        expect(page.locator(".command")).to_contain_text(f"juliet {sample} {repeated}")
    go(page, "samples?dataset=juliet&configuration=rave&outcome=missed")
    expect(page.locator(".item a")).to_have_text(["late_read:bad", "show_file:bad"])
    go(page, "samples?from=metrics&cell=999.tp")
    expect(page.locator("h1:visible")).to_have_text("This report has no such count")
    go(page, "no-such-view%")
    expect(page.locator("#summary")).to_contain_text("can test none of the paper's main claims")


def test_compare_tells_timeouts_from_disagreement(demo):
    other = demo.folder / "other"
    shutil.copytree(demo.folder / "results/demo", other)
    assert "Real disagreements: 0" in demo.run("rave", "compare", "results/demo", "other")
    text = (other / "outcomes.csv").read_text()
    text = text.replace("CWE-369,True,uniform,violated", "CWE-369,True,uniform,timeout")
    (other / "outcomes.csv").write_text(
        text.replace("CWE-369,True,rave,violated", "CWE-369,True,rave,safe")
    )
    record = other / "provenance.json"
    record.write_text(record.read_text().replace('"memory_mib": 4096', '"memory_mib": 99'))
    shown = demo.run("rave", "compare", "results/demo", "other", status=1)
    assert (
        "Real disagreements: 1" in shown
        and "on one side: 1" in shown
        and "limits.memory_mib" in shown
    )


def test_a_narrowed_target_prints_its_table_into_a_folder_of_its_own(demo):
    before, runs = (demo.folder / "results/demo/outcomes.csv").read_bytes(), demo.runs()
    narrowing = ("--config", "datasets=juliet", "cwes=190,CWE-690", "limit=3")
    shown = demo.snakemake("ablation_c", *DEMO, *narrowing)
    verdicts = demo.verdicts("demo+datasets-juliet+cwes-190-690+limit-3/ablation_c")
    assert {name for _, name in verdicts} == {"uniform", "ablation-c"} and len(verdicts) == 6
    assert "| ablation-c" in shown
    assert (
        demo.folder / "results/demo/outcomes.csv"
    ).read_bytes() == before and demo.runs() == runs


def test_exported_runs_move_a_study_without_its_source(demo, tmp_path):
    demo.snakemake("export_runs", *DEMO, "--config", f"records={tmp_path / 'runs'}")
    assert "Exported 0 new" in demo.snakemake(
        "export_runs", *DEMO, "--config", f"records={tmp_path / 'runs'}"
    )
    text = "".join(demo.run("xz", "-dc", path) for path in (tmp_path / "runs").iterdir())
    assert (
        "undeclared identifier" in text
        and "return total" not in text
        and "import subprocess" not in text
    )
    (tmp_path / "other").mkdir()
    other = Clone(tmp_path / "other")
    other.snakemake("import_runs", *DEMO, "--config", f"records={tmp_path / 'runs'}")
    imported = other.runs()
    other.snakemake("rq2", *DEMO)
    assert other.runs() == imported
    assert other.verdicts("demo/rq2").items() <= demo.verdicts("demo").items()


def test_snakemakes_own_report(demo):
    demo.snakemake("--report", "snakemake.html", *DEMO, "mine.yaml")
    assert "aggregate_metrics.png" in (demo.folder / "snakemake.html").read_text()
