"""A results folder's tables, figures and page: those of any study, and the paper's."""

from rave.study.analysis.results import Results
from rave.study.config.outputs import TableKind
from rave.study.paper import audit, conclusions
from rave.study.paper.figures import ablations, per_cwe_gains, runtime_per_tier, weight_sensitivity
from rave.study.paper.tables import cost, detection, labels, setup
from rave.study.present import figures, page, tables
from rave.study.present.page.samples import SourceOf
from rave.study.present.tables.table import Table

_BUILDERS: tables.Builders = {
    **tables.BUILDERS,
    TableKind.CLAIMS: audit.claims,
    TableKind.SCORES_AND_TIERS: setup.scores_and_tiers,
    TableKind.WEIGHT_SENSITIVITY: cost.weight_sensitivity,
    TableKind.CWE_FLAGS: setup.cwe_flags,
    TableKind.DATASETS: setup.datasets,
    TableKind.ABLATION_FLAGS: setup.ablation_flags,
    TableKind.PER_CWE: detection.per_cwe,
    TableKind.PER_CWE_STRICT: detection.per_cwe_strict,
    TableKind.ABLATION_RESULTS: detection.ablation_results,
    TableKind.NAMED_CLASSES: detection.named_classes,
    TableKind.SAME_LIMIT: detection.same_limit,
    TableKind.RUNTIME_PER_TIER: cost.runtime_per_tier,
    TableKind.RESULTS: detection.python_results,
    TableKind.ESBMC_PYTHON: detection.esbmc_python,
    TableKind.WITH_A_VERDICT: labels.with_a_verdict,
    TableKind.SAFE_LABELS: labels.safe_labels,
    TableKind.SETTLED_LABELS: labels.settled_labels,
    TableKind.LABEL_AGREEMENT: setup.label_agreement,
    TableKind.BEYOND_THE_PAPER: detection.beyond_the_paper,
}
_DRAWERS = (*figures.DRAWERS, per_cwe_gains, ablations, weight_sensitivity, runtime_per_tier)


def write_figures(results: Results) -> None:
    figures.write(results, _DRAWERS)


def write_tables(results: Results) -> dict[str, Table]:
    return tables.write(results, _BUILDERS)


def write_tables_and_page(results: Results, source_of: SourceOf | None = None) -> None:
    captions, answers = figures.captions(results, _DRAWERS), conclusions.answers(results)
    page.write(results, write_tables(results), captions, answers, source_of)
