"""Tables: functions from a results folder to a `Table`."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from rave.study.analysis.results import Results
from rave.study.config import outputs
from rave.study.config.outputs import TableKind
from rave.study.present.prose import MADE_LABELS
from rave.study.present.tables import (
    cost,
    detection,
    groups,
    labels,
    repetitions,
    samples,
    significance,
)
from rave.study.present.tables.table import Table

Builders = Mapping[TableKind, Callable[..., Table]]
"""Each takes the results, and the dataset too if each dataset has such a table."""

BUILDERS: Builders = {
    TableKind.METRICS: detection.metrics,
    TableKind.METRICS_STRICT: detection.metrics_strict,
    TableKind.COMPARISON: detection.comparison,
    TableKind.MCNEMAR: significance.mcnemar,
    TableKind.MCNEMAR_STRICT: significance.mcnemar_strict,
    TableKind.VERDICTS: cost.verdicts,
    TableKind.EXCLUSIONS: samples.exclusions,
    TableKind.DISPUTED_LABELS: samples.disputed_labels,
    TableKind.BUDGET: cost.budgets,
    TableKind.TIME_LIMITS: cost.time_limits,
    TableKind.BEST_LIMITS: cost.best_limits,
    TableKind.SIMPLEX: cost.simplex,
    TableKind.GROUPS: groups.shares,
    TableKind.GROUP_RISK: groups.risk,
    TableKind.GROUP_TESTS: groups.tests,
    TableKind.GROUP_CWES: groups.cwes,
    TableKind.NOT_ANALYSED: samples.not_analysed,
    TableKind.DETECTION_AND_TIME: labels.detection_and_time,
    TableKind.EACH_CWE: labels.each_cwe,
    TableKind.LINES: labels.lines,
    TableKind.REPETITIONS: repetitions.spread,
    TableKind.CHANGED_VERDICTS: repetitions.changed,
}


def write(results: Results, builders: Builders) -> dict[str, Table]:
    """Write the tables that the folder's provenance names."""
    tables = {}
    names = outputs.tables(results.provenance.tables, results.languages)
    for name, (kind, dataset) in names.items():
        build = builders[kind]
        table = build(results, dataset) if dataset else build(results)
        tables[name] = _naming_labellers(results, table)
        tables[name].write(results.folder / "tables" / name, results.notice)
    return tables


def _naming_labellers(results: Results, table: Table) -> Table:
    names = {cell for row in table.rows for cell in row.values() if isinstance(cell, str)}
    caveats = [f"{name} {MADE_LABELS}" for name in results.labellers if name in names]
    return replace(table, note=" ".join([table.note, *caveats]))
