"""Reading groups and labels, the statistics of groups, and the shipped studies' inputs."""

import re

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, SHARED, needs_shared
from hypothesis import given
from hypothesis import strategies as st
from study.configs import load

from rave.core.errors import RaveError
from rave.risk.score import Weights
from rave.study.analysis import cost_order, detection, groups, learning, statistics
from rave.study.config.sections import Learning
from rave.study.datasets import own, suites
from rave.study.datasets.changes import Change, can_be_halved
from rave.study.datasets.labels import Mark, parse_cwes, parse_marks
from rave.study.run.plan import Plan

MAIN = "int main(void) { return helper(); }\n"


@pytest.fixture
def code(tmp_path):
    files = {
        "a/t1.c": MAIN,
        "a/t2.c": "int helper(void) { return 0; }\n",
        "a/.hidden/t.c": MAIN,
        "b/t1/main.c": MAIN,
        "b/t1/lib/helper.c": "int helper(void) { return 0; }\n",
        "b/t2/__init__.py": "",
        "b/t2/app.py": "print(1)\n",
        "empty/notes.txt": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def programs(settings):
    [dataset] = Plan(load(settings)).datasets.values()
    return {(s.group, s.task): dataset.corpus.program(s).sources for s in dataset.samples}


def test_the_answer_to_another_task_is_not_linked_in(code):
    assert programs(f"groups: {{2024: {code}/a}}") == {
        ("2024", "t1"): ("t1.c",),
        ("2024", "t2"): ("t2.c",),
    }


def test_a_folder_can_be_a_sample(code):
    assert programs(f"{{groups: {{x: '{code}/[b]'}}, sample_is: folder}}") == {
        ("x", "t1"): ("main.c", "lib/helper.c"),
        ("x", "t2"): ("app.py", "__init__.py"),
    }


def test_a_study_without_a_name_spares_the_papers_results(code):
    assert Plan(load(f"groups: {{x: {code}/a}}")).folder.name == "own"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("groups: {x: CODE/emty}", "emty does not exist (did you mean"),
        ("groups: {x: CODE/a, y: CODE/empty}", "groups.y: CODE/empty has no source file"),
        ("groups: {x: CODE/a/t1.c}", "is a file, not a folder"),
        ("groups: {x: CODE/b, y: CODE/b/t1}", "is in x too"),
        ("groups: {x: CODE/a, y: CODE/a/}", "is in x too"),
        ("groups: {x: []}", "groups.x"),
        ("{groups: {x: CODE/a}, run: [rave]}", "routed by labels"),
        ("{groups: {x: CODE/a}, run: [rave-chek]}", "did you mean 'rave-check'"),
        ("{groups: {x: CODE/a}, run: [bandit]}", "cannot read the language"),
        ("{groups: {x: CODE/a}, configurations: {deep: {}}}", "`run` does not name it"),
        ("{groups: {x: CODE/a}, weights: {w: {high_from: 0.9}}}", "only the paper's study has"),
        ("{groups: {x: CODE/a}, manifest: m.csv}", "either `groups` or a `manifest`"),
        ("sample_is: folder", "would have no effect"),
        ("run: {uniform: [julet]}", "did you mean 'juliet'"),
        ("configurations: {uniform: {models: m.yaml}}", "only the tool rave reads models"),
        ("learning: {fit: [2019, 2021]}", "must come after"),
    ],
)
def test_a_mistake_is_named(code, settings, cause):
    with pytest.raises(RaveError, match=re.escape(cause.replace("CODE", str(code)))):
        Plan(load(settings.replace("CODE", str(code))))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("2", "line 2: the label on line 2 is past the end of a/t1.c, which has 1 lines"),
        ("a/t2.c:1", "`support` does not list"),
        ("0", "is no list of lines"),
        ("first", "is no list of lines"),
    ],
)
def test_a_label_on_no_line_is_refused(code, lines, cause):
    (code / "m.csv").write_text(f"path,cwe,vulnerable,lines\na/t1.c,190,1,{lines}\n")
    with pytest.raises(RaveError, match=cause):
        own.read(code / "m.csv")


@pytest.mark.parametrize("cell", ["190 122", "CWE-190, CWE-122", "cwe 190;cwe 122", "190,122,190"])
def test_several_cwes_as_people_write_them(cell):
    assert parse_cwes(cell) == (190, 122)


_PATHS = st.sampled_from(["", "b.c", "lib/b.c"])
_MARKS = st.builds(
    lambda a, n, p: Mark(a, a + n, p), st.integers(1, 999), st.integers(0, 3), _PATHS
)


@given(st.lists(_MARKS, unique=True), st.sampled_from([" ", ", ", ";", ","]))
def test_marks_are_read_as_they_are_written(marks, separator):
    assert parse_marks(separator.join(map(str, marks))) == tuple(marks)


@given(st.text("\\n'a", max_size=8).map(str.encode))
def test_only_an_exact_repair_is_made(text):
    halved = Change.HALVE_BACKSLASHES.apply(text)
    assert can_be_halved(text) == (halved.replace(b"\\", b"\\\\") == text)


@needs_shared
@pytest.mark.parametrize("study", ["generators", "tools"])
def test_the_pinned_manifests_follow_from_their_sources(study, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    where = f"{{mirror: {SHARED}/data/mirror, draw: {{output: {tmp_path}}}}}"
    config = load((ROOT / f"config/{study}.yaml").read_text(), where)
    said = list(suites.derive(config))
    assert said and not any("NOT" in line for line in said)


def group(flags, tasks):
    columns = {"analysed": True, "detected": np.array(flags, dtype=bool), "task": list(tasks)}
    return pd.DataFrame(columns).assign(sample=lambda rows: rows.index.astype(str))


def test_the_test_fits_how_tasks_are_shared():
    a, none = group([1] * 6, "abcdef"), [0] * 6
    paired = groups.test(groups.FLAGGED, a, group(none, "abcdef"))
    apart = groups.test(groups.FLAGGED, a, group(none, "uvwxyz"))
    twice = groups.test(groups.FLAGGED, a, group(none * 2, "abcdef" * 2))
    assert (paired.name, paired.p, paired.difference.value) == ("McNemar", 2 / 2**6, 1)
    assert (apart.name, apart.p) == ("Fisher", pytest.approx(2 / 924))
    assert (twice.name, twice.p) == ("paired permutation", pytest.approx(2 / 2**6, rel=0.25))


@pytest.mark.parametrize("paired", [True, False])
def test_equal_risk_in_longer_programs_is_seldom_called_a_difference(paired):
    generator = np.random.default_rng(0)

    def p(times):
        lines = generator.uniform(1, 3, (2, 40)) * [[1], [3]]
        found = generator.poisson(lines * [[0.3 * times], [0.3]])
        return statistics.permutation(*np.stack([found, lines], axis=-1), paired=paired)

    assert np.mean([p(1) < 0.05 for _ in range(100)]) <= 0.1
    assert p(5) < 0.01


def test_one_finding_in_each_group_is_no_difference():
    short, long = (np.array([[1, lines], *[[0, lines]] * 17]) for lines in (0.02, 0.04))
    assert statistics.permutation(short, long, paired=True) > 0.2


def test_lines_are_counted_over_all_files():
    rows = pd.DataFrame({"marks": [3, 0, 2], "marks_hit": [1, 0, 2], "cluster": [0, 1, 2]})
    rate = detection.of_marks(rows)
    assert (rate.hits, rate.total, rate.estimate.value) == (3, 5, 0.6)


def test_the_cost_aware_order_prefers_cheap_flaws_and_does_not_peek():
    rows = pd.DataFrame({"cwe": ["a"] * 5 + ["b"] * 5, "cpu_seconds": [9.0] * 5 + [1.0] * 5})
    rows = rows.assign(vulnerable=True, on_target=True, cluster=range(10))
    risk = np.array([0.9] * 5 + [0.5] * 5)
    before = cost_order.priority(rows, risk)
    assert before[5:].min() > before[:5].max()
    rows.loc[0, ["on_target", "cpu_seconds"]] = False, 60.0
    assert cost_order.priority(rows, risk)[0] == pytest.approx(before[0])


def test_weights_go_to_the_term_that_predicts():
    terms = np.array([[0.9, 0.1, 0.5], [0.1, 0.9, 0.5], [0.9, 0.9, 0.1], [0.5, 0.5, 0.6]])
    wild = learning.IN_THE_WILD
    classes = learning.Classes(
        terms, {wild: np.array([0, 0, 0, 4])}, {wild: np.array([3, 3, 3, 0])}
    )
    weights = learning.fitted(classes)
    assert classes.auc(weights, wild) == 1 and weights.gamma > weights.alpha
    assert classes.above(weights, weights.high_from, wild) == (1, 0)
    assert classes.auc(Weights(1, 0, 0), wild) == pytest.approx(1 / 3)


@needs_shared
def test_later_years_do_not_reach_the_fit(tmp_path):
    data, table = SHARED / "data/risk", load().risk_table
    for name in ("exploits.csv.gz", "epss.csv.gz", "known_exploited_vulnerabilities.json"):
        (tmp_path / name).symlink_to((data / name).resolve())
    cves = pd.read_csv(data / "nvd-cvss.csv.gz")[::4]
    fits = []
    for later_score in (1.0, 9.0):
        cves.loc[cves.published >= "2019", "cvss_v3"] = later_score
        cves.to_csv(
            tmp_path / "nvd-cvss.csv.gz", compression={"method": "gzip", "compresslevel": 1}
        )
        fits.append(learning.read(tmp_path, table, Learning()))
    assert (fits[0][0].terms == fits[1][0].terms).all()
    assert (fits[0][1].terms != fits[1][1].terms).any()
