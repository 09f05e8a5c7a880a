"""Tables that compare tools on labelled samples: by time, by CWE and by line."""

from rave.core.cwe import parse_cwe
from rave.study.analysis import detection
from rave.study.analysis.results import Results
from rave.study.analysis.scoring import count
from rave.study.present.tables.table import RATES, Row, Table

_RATES = ("flawed", "found", "dr", "safe", "false_alarms", "false_alarm_share")


def _rates(found: detection.Rate, false: detection.Rate) -> Row:
    cells = (found.total, found.hits, found.estimate, false.total, false.hits, false.estimate)
    return dict(zip(_RATES, cells, strict=True))


def detection_and_time(results: Results) -> Table:
    table = []
    for dataset, name, rows in results.each():
        by_line = detection.is_by_line(rows)
        row: Row = {
            "dataset": dataset,
            "configuration": name,
            "told_label": results.told_label(name),
        }
        row |= {"unit": "lines" if by_line else "samples", "not_analysed": count(~rows.analysed)}
        row |= _rates(*detection.found_and_false(rows))
        if (rows.run != "").any():  # imported results have no time
            row["cpu_seconds"] = float(rows.cpu_seconds.sum())
            row["median_seconds"] = float(rows.cpu_seconds.median())
        table.append(row)
    return Table(
        "Detection against CPU time",
        "A finding counts if its CWE is in the family of the sample's, or the sample has no CWE. "
        "Where every sample has marked lines, those are counted instead. A sample that was not "
        f"analysed counts as no finding, so it can flatter the false alarms. {RATES}",
        (
            *("dataset", "configuration", "told_label", "unit", *_RATES),
            *("not_analysed", "cpu_seconds", "median_seconds"),
        ),
        table,
    )


def each_cwe(results: Results) -> Table:
    table = []
    for dataset, name, rows in results.each():
        for cwe in sorted(set(" ".join(rows.cwes).split()), key=parse_cwe):
            own = rows[rows.cwes.str.contains(rf"{cwe}\b")]
            hit, flawed = own.cwes_hit.str.contains(rf"{cwe}\b"), own.vulnerable
            rates = (detection.of_samples(own[part], hit[part]) for part in (flawed, ~flawed))
            where: Row = {"dataset": dataset, "cwe": cwe, "configuration": name}
            table.append(where | _rates(*rates))
    return Table(
        "Detection of each CWE",
        f"A sample counts under each of its CWEs, and needs a finding in that family. {RATES}",
        ("dataset", "cwe", "configuration", *_RATES),
        sorted(table, key=lambda row: (row["dataset"], parse_cwe(row["cwe"]))),
    )


def lines(results: Results) -> Table:
    table = []
    for dataset, name, scored in results.each():
        if len(rows := scored[scored.marks > 0]):
            flawed, safe = rows[rows.vulnerable], rows[~rows.vulnerable]
            table.append(
                {"dataset": dataset, "configuration": name, "samples": count(rows)}
                | _rates(detection.of_marks(flawed), detection.of_marks(safe))
                | {"unmarked_lines": int(rows.unmarked_hits.sum())}
            )
    return Table(
        "Detection by line",
        "A marked line is found if a finding is on it, and in the family of one of the sample's "
        "CWEs if it has any. In a safe sample that is a false alarm. Unmarked lines are the other "
        f"lines of these samples with such a finding. {RATES}",
        ("dataset", "configuration", "samples", *_RATES, "unmarked_lines"),
        table,
    )
