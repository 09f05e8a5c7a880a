"""Replays, comparisons and the audit, on the recorded study and on made-up rows."""

import re

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from rave.study.analysis import budget, statistics
from rave.study.analysis.results import Results
from rave.study.analysis.scoring import Count, Pair, Score
from rave.study.analysis.statistics import Estimate
from rave.study.config.claims import Claim
from rave.study.datasets.manifest import read_rows
from rave.study.paper import audit, conclusions, relabelling
from rave.study.present.prose import MADE_LABELS, Cited, joined, say
from rave.study.present.tables.table import Table

REFERENCE = ROOT / "results/reference"


@pytest.fixture
def recorded(monkeypatch):
    monkeypatch.chdir(ROOT)
    return Results(REFERENCE)


@given(
    st.lists(st.tuples(st.floats(0.1, 6), st.booleans()), min_size=1, max_size=8),
    st.floats(0, 30),
    st.integers(1, 7),
)
def test_no_limit_beats_the_best_one(runs, seconds, longest):
    rows = pd.DataFrame(runs, columns=["cpu_seconds", "on_target"])
    rows = rows.assign(vulnerable=True, detected=rows.on_target, verdict="violated")

    def found(limit):
        spent = np.cumsum([min(cost, limit) for cost, _ in runs])
        paid = (run for run, total in zip(runs, spent, strict=True) if total <= seconds + 1e-6)
        return sum(hit and cost <= limit for cost, hit in paid)

    in_order = budget.Policy("", "", rows, -np.arange(len(runs), dtype=float))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(budget, "ORDERS", 1)
        best = budget.tuned(in_order, np.array([seconds]), longest)
    assert best.found[0, 0] == found(best.limits[0]) == max(map(found, range(1, longest + 1)))


def test_a_p_value_follows_from_the_counts_beside_it():
    for name, counts in (
        ("comparison", ("gained", "lost")),
        ("ablation_results", ("gained", "lost")),
        ("named_classes", ("gained", "lost")),
        ("same_limit", ("gained", "lost")),
        ("mcnemar", ("only_a", "only_b")),
    ):
        tested = [row for row in read_rows(REFERENCE / f"tables/{name}.csv") if row["p"]]
        assert tested
        for row in tested:
            expected = statistics.mcnemar(*(int(row[each]) for each in counts))
            assert float(row["p"]) == pytest.approx(expected, rel=1e-6, abs=0)


def test_every_claim_that_does_not_agree_says_why():
    claims = read_rows(REFERENCE / "tables/claims.csv")
    assert {(row["status"] == "agrees", row["why"] == "") for row in claims} == {
        (True, True),
        (False, False),
    }


def test_no_change_is_no_regression():
    regression = Claim(section="1", claim="It falls", published=0, below=True)
    assert audit.status(regression, Estimate(0, 0, 0)) == "differs"
    assert audit.status(regression, Estimate(-0.1, -0.2, 0)) == "agrees"


def test_a_rate_on_the_papers_own_samples_gets_no_interval():
    claim, ours = {"section": "1", "claim": "It is so", "published": 0.3}, Estimate(0.33, 0.2, 0.4)
    assert audit.status(Claim(**claim), ours) == "agrees"
    assert audit.status(Claim(**claim, same_samples=True), ours) == "differs"


def test_the_answers_follow_the_data(recorded):
    def routing():
        [answer] = (each for each in conclusions.answers(recorded) if "routing" in each.claim)
        return answer.standing

    assert routing() == "does not hold"
    for name in ("ablation-a", "ablation-b", "ablation-c"):
        recorded.scored("juliet", name)["detected"] = False
    assert routing() == "holds in part"
    # The recipe still finds everything, but it made the labels.
    for name in set(budget.rivals(recorded, "formai")) - {"uniform"}:
        recorded.scored("formai", name)["detected"] = False
    assert routing() == "holds"


def test_the_recipe_is_marked_and_is_no_rival(recorded):
    assert recorded.labellers == ["recipe-10s"]
    assert budget.rivals(recorded, "formai") == [
        *("uniform", "ablation-c-10s"),
        *("uniform-strong-10s", "uniform-shallow-10s"),
    ]
    for path in REFERENCE.glob("tables/*.md"):
        text = path.read_text()
        assert ("| recipe-10s " in text) == (f"recipe-10s {MADE_LABELS}" in text)


def test_no_configuration_is_shown_under_a_limit_that_it_did_not_have(recorded):
    shown = read_rows(REFERENCE / "tables/time_limits.csv")
    limits = {row["limit_seconds"] for row in shown if row["configuration"] == "ablation-c-10s"}
    assert limits == {"1", "2", "5", "10"}
    best = read_rows(REFERENCE / "tables/best_limits.csv")
    assert max(int(row["best_limit_seconds"]) for row in best if row["dataset"] == "formai") == 10
    replayed = budget.at_limit(recorded, "formai", 10)["rave"]
    slow = recorded.scored("formai", "rave").cpu_seconds > 10
    assert recorded.scored("formai", "rave").detected[slow].any()
    assert set(replayed.verdict[slow]) == {"timeout"} and not replayed.detected[slow].any()


def test_a_derived_number_follows_from_the_samples_behind_it(recorded):
    a, b = (recorded.scored("juliet", name) for name in ("uniform-strong", "rave"))
    gain, f1 = Pair(a, b).dr_gain, Score(a).f1
    differing = a.loc[list(gain.hits.samples)].detected
    assert 0 < differing.sum() < len(differing)
    assert gain.value == pytest.approx((differing.sum() - (~differing).sum()) / a.vulnerable.sum())
    counted = a.loc[list(f1.hits.samples)]
    found = (counted.vulnerable & counted.detected).sum()
    assert f1.value == pytest.approx(2 * found / (found + len(counted)))


def test_only_a_counterexample_or_a_proof_settles_a_label(recorded):
    judged = recorded.scored("formai", "rave-blind")
    verdicts = judged.verdict[~judged.vulnerable]
    settled = relabelling.settlement(recorded, "formai").applied_to(judged)
    kept = settled.vulnerable[settled.index.isin(verdicts.index)]
    assert dict(kept) == {
        sample: verdict == "violated"
        for sample, verdict in verdicts.items()
        if verdict in ("violated", "safe")
    }
    assert (
        0 < len(kept) < len(verdicts) and settled.vulnerable[judged.index[judged.vulnerable]].all()
    )


def test_a_sentence_keeps_its_counts_and_takes_values_as_text():
    sentence = joined(["First.", say("{} has {:misses}.", "{a}", Count((4, 7)))])
    assert sentence == "First. {a} has 2."
    assert Cited(Count((4, 7)), "misses") in sentence.parts


@pytest.mark.parametrize("rows", [2, 90])
def test_a_wide_table_continues_in_parts_that_fit_the_page(tmp_path, rows):
    rates = {f"dr_{number}": Estimate(0.5, 0.25, 0.75) for number in range(14)}
    lines = [{"sample": "a_b & " + "c" * 40, **rates}] * rows
    Table("50% wide", "A note.", ("sample", *rates), lines).write(tmp_path / "my_table", "")
    written = (tmp_path / "my_table.tex").read_text()
    assert r"\caption{50\% wide}\label{tab:my-table}" in written and written.count(r"\label") == 1
    assert ("begin{longtable}" in written) == (rows > 2)
    layouts = re.findall(r"\\begin\{(?:tabular|longtable)\}.*", written)
    widths = [list(map(float, re.findall(r"dimexpr([\d.]+)", each))) for each in layouts]
    assert len(widths) > 1 and all(sum(each) <= 1 for each in widths)
    assert written.count("25.0, 75.0") == 14 * rows
    assert written.count(r"a\_b \&") == len(widths) * rows
