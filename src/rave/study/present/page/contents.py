"""The reader's questions, and which tables and figures answer each."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from rave.study.present.tables.table import Table

FIGURE = "figure-"
"""Before a figure's name, which a table may have too."""
_OTHER = ("other", "What else was measured?")
_QUESTIONS = {
    ("audit", "Which published numbers hold?"): "claims",
    ("groups", "How do the groups differ?"): "figure-groups groups group_*",
    ("detection", "What does each configuration find?"): "figure-detection_and_time "
    "detection_and_time figure-aggregate_metrics metrics metrics_strict *_results esbmc_python "
    "beyond_the_paper lines",
    ("differences", "Are the differences real?"): "comparison mcnemar mcnemar_strict "
    "repetitions changed_verdicts",
    ("routing", "Do the flags help, or the routing?"): "figure-ablations ablation_results "
    "named_classes same_limit",
    ("classes", "Which weaknesses are found?"): "figure-per_cwe_gains *_per_cwe "
    "*_per_cwe_strict each_cwe",
    ("budgets", "Do risk tiers find more in the same time?"): "figure-budget best_limits "
    "time_limits budget",
    ("cost", "Where does the time go?"): "figure-runtime_per_tier runtime_per_tier "
    "figure-runtime_quantiles verdicts",
    ("gaps", "What was not analysed?"): "not_analysed",
    ("weights", "Do the risk weights matter?"): "figure-weight_sensitivity weight_sensitivity "
    "scores_and_tiers figure-simplex simplex",
    ("labels", "Can the samples and labels be trusted?"): "datasets with_a_verdict exclusions "
    "safe_labels settled_labels disputed_labels label_agreement",
    ("flags", "How was ESBMC run?"): "ablation_flags cwe_flags",
}
"""Patterns for the names, in the order in which they are shown. A whole name beats a pattern."""


@dataclass(frozen=True)
class Exhibit:
    id: str
    label: str
    """Like `Table 3`."""
    title: str
    note: str

    @property
    def figure(self) -> str:
        return self.id.removeprefix(FIGURE) if self.label.startswith("Figure") else ""


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    exhibits: Sequence[Exhibit]


def questions(tables: Mapping[str, Table], captions: Mapping[str, str]) -> list[Question]:
    """Those that have something to show. Tables and figures are numbered in this order."""
    described = {name: ("Table", table.title, table.note) for name, table in tables.items()}
    for name, caption in captions.items():
        title, *rest = re.split(r"\.(?: |$)", caption, maxsplit=1)
        described[FIGURE + name] = ("Figure", title, "".join(rest))
    numbers: Counter[str] = Counter()
    exhibits: dict[tuple[str, str], list[Exhibit]] = {}
    order = [*_QUESTIONS, _OTHER]
    for name in sorted(described, key=_place):
        kind, title, note = described[name]
        numbers[kind] += 1
        exhibit = Exhibit(name, f"{kind} {numbers[kind]}", title, note)
        exhibits.setdefault(order[_place(name)[0]], []).append(exhibit)
    return [Question(f"on-{key}", text, shown) for (key, text), shown in exhibits.items()]


def _place(name: str) -> tuple[int, int]:
    matches = [
        (name != pattern, question, position)
        for question, patterns in enumerate(_QUESTIONS.values())
        for position, pattern in enumerate(patterns.split())
        if fnmatchcase(name, pattern)
    ]
    return min(matches)[1:] if matches else (len(_QUESTIONS), 0)
