"""Every figure in docs/results.md and in the README's results, against the recorded study.

Each list has a section's figures in the order of its text. A figure that is changed, added or
removed fails, and so does a new recording that moves one.
"""

import re

from conftest import ROOT
from study import recorded as r
from study.recorded import F, J, S

_NOT_A_FIGURE = re.compile(r"`[^`]*`|\]\([^)]*\)|CWE-\d+(?:(?:,| and)\s\d+)*")
_FIGURE = re.compile(r"-?\d+(?:[,.]\d+)*(?:e-\d+)?")

SECTIONS = {
    "Our results beside the paper's": lambda: [
        r.total_hours(),
        r.LIMIT,
        95,
    ],
    "The main claims": lambda: [
        r.claims(),
        r.claims("agrees"),
        r.claims("differs"),
        r.claims("not testable"),
    ],
    "Juliet": lambda: [
        r.pct(r.metrics(J, "uniform"), "published_dr"),
        r.rate(r.metrics(J, "uniform")),
        r.metrics(J, "uniform")["fp"],
        r.pct(r.metrics(J, "rave"), "published_dr"),
        r.rate(r.metrics(J, "rave")),
        r.metrics(J, "rave")["fp"],
        r.pct(r.metrics(J, "ablation-a"), "published_dr"),
        r.rate(r.metrics(J, "ablation-a")),
        r.metrics(J, "ablation-a")["fp"],
        r.pct(r.claim("Juliet DR of the best ablation"), "published"),
        r.rate(r.metrics(J, "ablation-c")),
        r.metrics(J, "ablation-c")["fp"],
        r.rate(r.metrics(J, "uniform-strong")),
        r.metrics(J, "uniform-strong")["fp"],
        r.rate(r.metrics(J, "uniform-asserting")),
        r.metrics(J, "uniform-asserting")["fp"],
        r.rate(r.comparison(J, "rave"), "dr_gain", " points"),
        r.pct(r.claim("Juliet DR gain of rave over uniform"), "published", ""),
        r.comparison(J, "rave")["gained"],
        r.comparison(J, "rave")["lost"],
        r.p_value(r.comparison(J, "rave")),
        r.pct(r.per_cwe(J, "CWE-190", "rave")),
        r.pct(r.per_cwe(J, "CWE-191", "rave")),
        r.seconds(r.tier("High"), "mean_cpu_seconds", 1),
        r.seconds(r.tier("Low"), "mean_cpu_seconds", 1),
    ],
    "Routing adds little": lambda: [
        r.pct(r.claim("Juliet lead of rave"), "published", ""),
        r.pct(r.comparison(J, "rave"), "dr_gain"),
        r.named_lead("uniform", -1),
        r.rate(r.claim("Juliet lead of rave"), "ours"),
        r.named_lead("ablation-c", -1),
        r.rate(r.claim("Juliet DR of uniform-strong less"), "ours"),
        r.named_lead("uniform-strong"),
    ],
    "The published baseline": lambda: [
        r.claim("Juliet false positives of CWE-122")["published"],
        r.per_cwe(J, "CWE-122", "uniform")["fp"],
        r.per_cwe(J, "CWE-122", "uniform-asserting")["fp"],
        r.claim("Juliet false positives of CWE-690")["published"],
        r.per_cwe(J, "CWE-690", "uniform")["fp"],
        r.per_cwe(J, "CWE-690", "uniform-asserting")["fp"],
        r.per_cwe(J, "CWE-400", "uniform")["tp"],
        r.per_cwe(J, "CWE-400", "uniform-asserting")["tp"],
        r.claim("Mean seconds on CWE-400")["published"],
        r.mean_seconds("CWE-400", "uniform"),
        r.mean_seconds("CWE-400", "uniform-asserting"),
        r.claim("Mean seconds on CWE-78")["published"],
        r.mean_seconds("CWE-78", "uniform"),
        r.mean_seconds("CWE-78", "uniform-asserting"),
    ],
    "FormAI": lambda: [
        r.claim("FormAI programs kept")["published"],
        r.pct(r.metrics(F, "uniform"), "published_dr"),
        r.pct(r.metrics(F, "rave"), "published_dr"),
        r.kept("all", "rave")["samples"],
        r.rate(r.kept("all", "uniform")),
        r.rate(r.kept("all", "rave")),
        r.kept("uniform has a verdict", "rave")["samples"],
        r.rate(r.kept("uniform has a verdict", "uniform")),
        r.rate(r.kept("uniform has a verdict", "rave")),
        r.kept("both have a verdict", "rave")["samples"],
        r.rate(r.kept("both have a verdict", "uniform")),
        r.rate(r.kept("both have a verdict", "rave")),
        r.misses(F, "rave", r.AT_A_LIMIT),
        r.misses(F, "rave"),
        r.misses(F, "uniform", r.PASSED),
        r.strict(F, "uniform")["tp"],
        r.metrics(F, "uniform")["tp"],
        r.strict(F, "rave")["tp"],
        r.metrics(F, "rave")["tp"],
        r.pct(r.claim("FormAI DR gain on CWE-122"), "published", "").lstrip("-"),
        r.per_cwe(F, "CWE-122", "uniform")["timeouts"],
        r.per_cwe(F, "CWE-122", "rave")["timeouts"],
        r.rate(r.per_cwe(F, "CWE-122", "rave"), "dr_gain", " points"),
    ],
    "Stronger baselines": lambda: [
        10,
        r.flaws(F),
        *(r.depth("uniform"), r.at_ten_seconds("uniform")),
        *(r.depth("uniform"), r.DEEPEST_ROUTE, r.at_ten_seconds("rave")),
        *(r.depth("ablation-c-10s"), r.at_ten_seconds("ablation-c-10s")),
        *(r.depth("uniform-strong-10s"), r.at_ten_seconds("uniform-strong-10s")),
        *(r.depth("uniform-shallow-10s"), r.at_ten_seconds("uniform-shallow-10s")),
        *(r.depth("recipe-10s"), r.at_ten_seconds("recipe-10s")),
    ],
    "The labels that say safe": lambda: [
        r.cut_off_when_labelled(),
        r.row("datasets", dataset=F)["safe"],
        r.safe_labels()["refuted"],
        r.safe_labels()["proved_safe"],
        r.safe_labels()["open"],
        r.safe_labels()["of_a_labelled_class"],
        r.both_labels("uniform"),
        r.both_labels("rave"),
        r.both_labels("uniform-strong-10s"),
        r.both_labels("recipe-10s"),
        r.both_labels("rave-blind"),
    ],
    "SecurityEval": lambda: [
        r.metrics(S, "bandit")["tp"],
        r.row("datasets", dataset=S)["samples"],
        r.claim("SecurityEval samples that Bandit flags")["published"],
        r.claim("Bandit's false positives")["ours"],
    ],
    "The same time for every policy": lambda: [
        1,
        r.at_limit(1),
        10,
        r.at_limit(10),
        r.LIMIT,
        r.at_limit(r.LIMIT),
        r.seconds(r.row("budget", dataset=J, policy="uniform"), "full_budget_seconds"),
        r.as_run("uniform"),
        r.as_run("rave, risk order"),
        r.budgets(J),
        r.at_best(J, "uniform"),
        r.at_best(J, "ablation-c"),
        r.at_best(J, "uniform-strong"),
        r.at_best(J, "rave, risk order"),
        r.at_best(J, "rave, random order"),
        r.at_best(J, "rave, cost-aware order"),
        r.at_best(J, "rave-baseline, risk order"),
        r.budgets(F, 1),
        r.at_best(F, "rave, risk order", 1),
        r.at_best(F, "ablation-c-10s", 1),
        r.at_best(F, "uniform-shallow-10s", 1),
    ],
    "The risk score": lambda: [
        r.pct(r.sweep(J), "published_dr"),
        r.rate(r.sweep(J)),
        r.rate(r.sweep(J), "medium_too_dr"),
        r.pct(r.sweep(F), "published_dr"),
        r.rate(r.sweep(F)),
        r.rate(r.sweep(F), "medium_too_dr"),
        r.pct(r.simplex(J), "least_dr"),
        r.pct(r.simplex(J), "most_dr"),
        r.pct(r.simplex(F), "least_dr"),
        r.pct(r.simplex(F), "most_dr"),
    ],
    "Checking without labels": lambda: [
        r.flaws(J),
        r.row("datasets", dataset=J)["safe"],
        r.without_labels(J, "rave-blind"),
        r.without_labels(J, "uniform-strong"),
        r.without_labels(J, "rave"),
        r.without_labels(J, "gcc-fanalyzer"),
        r.without_labels(J, "uniform"),
        r.without_labels(J, "cppcheck"),
        r.flaws(F),
        r.row("datasets", dataset=F)["safe"],
        r.without_labels(F, "rave-blind"),
        r.without_labels(F, "uniform-shallow-10s"),
        r.without_labels(F, "rave"),
        r.without_labels(F, "uniform"),
        r.flaws(S),
        r.safe_by_authors(),
        r.without_labels(S, "rave-blind"),
        r.without_labels(S, "bandit"),
        r.misses(F, "rave-blind", ["safe"]),
        r.row("formai_per_cwe_strict", cwe="CWE-590", configuration="rave-blind")["tp"],
        r.class_size("CWE-590"),
        r.labelled_by_an_invalid_pointer(),
    ],
}


def in_the_readme():
    return [
        95,
        r.headline(J, "uniform"),
        r.headline(J, "rave"),
        r.headline(J, "rave-blind"),
        r.headline(F, "uniform"),
        r.headline(F, "rave"),
        r.headline(F, "rave-blind"),
        r.pct(r.metrics(S, "bandit"), "published_dr"),
        r.rate(r.metrics(S, "bandit")),
        r.rate(r.metrics(S, "rave-blind")),
    ]


def figures(text):
    return _FIGURE.findall(_NOT_A_FIGURE.sub("", str(text)))


def test_the_results_page_states_the_recorded_figures():
    parts = re.split(r"^#+ (.*)$", (ROOT / "docs/results.md").read_text(), flags=re.MULTILINE)
    stated = dict(zip(parts[1::2], map(figures, parts[2::2]), strict=True))
    assert stated == {heading: figures(values()) for heading, values in SECTIONS.items()}


def test_the_readme_states_the_recorded_figures():
    paragraphs = (ROOT / "README.md").read_text().split("\n\n")
    [table] = (n for n, text in enumerate(paragraphs) if text.startswith("| By the paper's score"))
    assert figures(" ".join(paragraphs[table : table + 2])) == figures(in_the_readme())
