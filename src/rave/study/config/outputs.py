"""The names of a study's tables and figures. The workflow needs them before it has any data."""

from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum, auto

from rave.study.config.validation import Language

TABLE_FORMATS = ("csv", "md", "tex")
FIGURE_FORMATS = ("pdf", "png")


class TableKind(StrEnum):
    """In the order of the report."""

    GROUPS = auto()
    GROUP_RISK = auto()
    GROUP_TESTS = auto()
    GROUP_CWES = auto()
    DETECTION_AND_TIME = auto()
    NOT_ANALYSED = auto()
    CLAIMS = auto()
    METRICS = auto()
    METRICS_STRICT = auto()
    COMPARISON = auto()
    MCNEMAR = auto()
    MCNEMAR_STRICT = auto()
    SCORES_AND_TIERS = auto()
    WEIGHT_SENSITIVITY = auto()
    CWE_FLAGS = auto()
    DATASETS = auto()
    ABLATION_FLAGS = auto()
    PER_CWE = auto()
    PER_CWE_STRICT = auto()
    ABLATION_RESULTS = auto()
    NAMED_CLASSES = auto()
    SAME_LIMIT = auto()
    RUNTIME_PER_TIER = auto()
    RESULTS = auto()
    ESBMC_PYTHON = auto()
    VERDICTS = auto()
    EXCLUSIONS = auto()
    WITH_A_VERDICT = auto()
    SAFE_LABELS = auto()
    SETTLED_LABELS = auto()
    DISPUTED_LABELS = auto()
    LABEL_AGREEMENT = auto()
    BUDGET = auto()
    TIME_LIMITS = auto()
    BEST_LIMITS = auto()
    SIMPLEX = auto()
    BEYOND_THE_PAPER = auto()
    EACH_CWE = auto()
    LINES = auto()
    REPETITIONS = auto()
    CHANGED_VERDICTS = auto()


OF_GROUPS = (
    TableKind.GROUPS,
    TableKind.GROUP_RISK,
    TableKind.GROUP_TESTS,
    TableKind.GROUP_CWES,
    TableKind.NOT_ANALYSED,
)
OF_REPETITIONS = (TableKind.REPETITIONS, TableKind.CHANGED_VERDICTS)
_NOT_THE_PAPERS = (
    *OF_GROUPS,
    *OF_REPETITIONS,
    TableKind.DETECTION_AND_TIME,
    TableKind.EACH_CWE,
    TableKind.LINES,
)
OF_THE_PAPER = tuple(kind for kind in TableKind if kind not in _NOT_THE_PAPERS)
OF_LABELS = (
    TableKind.DETECTION_AND_TIME,
    TableKind.METRICS,
    TableKind.METRICS_STRICT,
    TableKind.MCNEMAR,
    TableKind.MCNEMAR_STRICT,
    TableKind.VERDICTS,
    TableKind.EACH_CWE,
    TableKind.NOT_ANALYSED,
)
"""For labelled samples in a study that chooses its own configurations."""

PER_DATASET = {
    TableKind.PER_CWE: Language.C,
    TableKind.PER_CWE_STRICT: Language.C,
    TableKind.RESULTS: Language.PYTHON,
}
"""Tables that each dataset in that language has for itself, like `juliet_per_cwe`."""
_C_FIGURES = (
    "per_cwe_gains",
    "ablations",
    "weight_sensitivity",
    "runtime_per_tier",
    "budget",
    "simplex",
    "runtime_quantiles",
)


def tables(
    kinds: Iterable[TableKind], languages: Mapping[str, Iterable[Language]]
) -> dict[str, tuple[TableKind, str | None]]:
    """Each table's kind and dataset, by its name. `languages` is by dataset."""
    names: dict[str, tuple[TableKind, str | None]] = {}
    for kind in kinds:
        if kind in PER_DATASET:
            own = (dataset for dataset in languages if PER_DATASET[kind] in languages[dataset])
            names |= {f"{dataset}_{kind}": (kind, dataset) for dataset in own}
        else:
            names[kind.value] = (kind, None)
    return names


def figures(
    languages: Mapping[str, Iterable[Language]], kinds: Collection[TableKind]
) -> tuple[str, ...]:
    if TableKind.CLAIMS not in kinds:
        drawn = (TableKind.GROUPS, TableKind.DETECTION_AND_TIME)
        return tuple(kind.value for kind in drawn if kind in kinds)
    has_c = any(Language.C in used for used in languages.values())
    return ("aggregate_metrics", *(_C_FIGURES if has_c else ()))
