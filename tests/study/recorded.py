"""Figures of the recorded study, written as the docs write them."""

import functools
import json
import lzma

from conftest import ROOT

from rave.bmc import output
from rave.study.datasets.manifest import read_rows
from rave.tools.cache import Record

FOLDER = ROOT / "results/reference"
J, F, S = "juliet", "formai", "securityeval"
_CONFIG = json.loads((FOLDER / "provenance.json").read_text())["config"]
LIMIT = _CONFIG["limits"]["cpu_seconds"]
DEEPEST_ROUTE = _CONFIG["routing"]["CWE-122"]["flags"]["unwind"]
AT_A_LIMIT, PASSED = ("timeout", "out-of-memory"), ("safe", "bounded-safe")


@functools.cache
def _file(name):
    return read_rows(FOLDER / f"{name}.csv")


def rows(table, **where):
    return [each for each in _file(f"tables/{table}") if where.items() <= each.items()]


def row(table, **where):
    [only] = rows(table, **where)
    return only


def outcomes(**where):
    wanted = (where | {"excluded": "False"}).items()
    return [each for each in _file("outcomes") if wanted <= each.items()]


def pct(cells, column="dr", unit="%"):
    return f"{100 * float(cells[column]):.1f}{unit}" if cells[column] else ""


def rate(cells, column="dr", unit="%"):
    low, high = (pct(cells, f"{column}_{end}", "") for end in ("low", "high"))
    return f"{pct(cells, column, unit)} [{low}, {high}]"


def seconds(cells, column="cpu_seconds", digits=0):
    return f"{float(cells[column]):,.{digits}f}"


def p_value(cells):
    return f"{float(cells['p']):.0e}"


def metrics(dataset, name):
    return row("metrics", dataset=dataset, configuration=name)


def strict(dataset, name):
    return row("metrics_strict", dataset=dataset, configuration=name)


def comparison(dataset, name):
    return row("comparison", dataset=dataset, configuration=name)


def per_cwe(dataset, cwe, name):
    return row(f"{dataset}_per_cwe", cwe=cwe, configuration=name)


def tier(name):
    return row("runtime_per_tier", dataset=J, tier=name, cwe="all")


def kept(which, name):
    return row("with_a_verdict", dataset=F, kept=which, configuration=name)


def sweep(dataset):
    return row("weight_sensitivity", dataset=dataset, configuration="rave-baseline")


def simplex(dataset):
    return row("simplex", dataset=dataset, medium_from="0.4", high_from="0.7")


def safe_labels():
    return row("safe_labels", dataset=F)


def claim(start):
    [only] = (each for each in rows("claims") if each["claim"].startswith(start))
    return only


def claims(status=None):
    return len(rows("claims", status=status) if status else rows("claims"))


def total_hours():
    runs = {each["run"]: float(each["cpu_seconds"]) for each in _file("outcomes")}
    return f"{sum(runs.values()) / 3600:.1f}"


def mean_seconds(cwe, name):
    times = [float(e["cpu_seconds"]) for e in outcomes(dataset=J, cwe=cwe, configuration=name)]
    return f"{sum(times) / len(times):.1f}"


def misses(dataset, name, verdicts=None):
    missed = outcomes(dataset=dataset, configuration=name, vulnerable="True", detected="False")
    return sum(not verdicts or each["verdict"] in verdicts for each in missed)


def class_size(cwe):
    return len(outcomes(dataset=F, configuration="uniform", cwe=cwe))


def cut_off_when_labelled():
    return len(outcomes(configuration="recipe-10s", vulnerable="False", verdict="bounded-safe"))


def labelled_by_an_invalid_pointer():
    runs = {each["run"] for each in outcomes(configuration="recipe-10s", cwe="CWE-590")}
    printed = []
    for path in FOLDER.glob("runs/*.xz"):
        with lzma.open(path) as lines:
            records = (Record.from_json(line) for line in lines if b"--multi-property" in line)
            printed += [each.execution for each in records if each.key in runs]
    failed = [" ".join(found.property for found in output.read(e).violations) for e in printed]
    return sum("non-dynamic" not in each and "zero pointer offset" not in each for each in failed)


def named_lead(name, sign=1):
    cells = row("named_classes", classes="named", configuration=name)
    value, *ends = (100 * sign * float(cells[f"dr_gain{end}"]) for end in ("", "_low", "_high"))
    return f"{value:.1f} [{min(ends):.1f}, {max(ends):.1f}]"


def depth(name):
    return row("ablation_flags", configuration=name)["unwind"]


def at_ten_seconds(name):
    cells = row("same_limit", configuration=name)
    own = row("time_limits", dataset=F, limit_seconds="10", configuration=name)
    gain = rate(cells, "dr_gain", "") if cells["dr_gain"] else ""
    return _cells([cells["tp"], gain, own["tp"], cells["timeouts"], seconds(cells)])


def as_run(policy):
    return f"{float(row('budget', dataset=J, policy=policy)['at_100%']):.0f}"


def _cells(values):
    return " | ".join(values)


def headline(dataset, name):
    cells = metrics(dataset, name)
    return _cells([pct(cells, "published_dr"), rate(cells), pct(cells, "precision")])


def both_labels(name):
    return _cells(
        pct(row("settled_labels", dataset=F, configuration=name, labels=labels), column)
        for column in ("dr", "precision")
        for labels in ("as drawn", "settled")
    )


def at_limit(limit):
    names = ("uniform", "rave", "ablation-c", "uniform-strong")
    where = {"dataset": J, "limit_seconds": str(limit)}
    found = (row("time_limits", **where, configuration=name) for name in names)
    return _cells(f"{each['tp']} in {seconds(each)}" for each in found)


def budgets(dataset, first=None):
    found = rows("best_limits", dataset=dataset, policy="uniform")[:first]
    return _cells(seconds(each, "budget_seconds") for each in found)


def at_best(dataset, policy, first=None):
    found = rows("best_limits", dataset=dataset, policy=policy)[:first]
    return _cells(f"{float(each['flaws_found']):.0f}" for each in found)


def _beyond(dataset, name):
    return rows("beyond_the_paper", dataset=dataset, configuration=name)[0]


def flaws(dataset):
    cells = _beyond(dataset, "rave-blind")
    return int(cells["tp"]) + int(cells["fn"])


def safe_by_authors():
    return len(outcomes(dataset=S, configuration="bandit", authors_label="False"))


def without_labels(dataset, name):
    cells = _beyond(dataset, name)
    return _cells(
        [f"{cells['tp']} ({pct(cells)})", cells["exact_cwe"], cells["fp"], seconds(cells)]
    )
