"""What the page knows of each sample: its outcomes with their causes, and its evidence."""

import base64
import gzip
import itertools
import json
import shlex
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Any

import numpy as np

from rave.core.verdict import Verdict
from rave.study.analysis.results import Results, number
from rave.study.config import Analyser
from rave.study.present.page.terms import checks_off
from rave.study.run.evidence import EVIDENCE, Entry, read_entries

CHUNK = 64
"""Samples whose evidence is compressed together. The page unpacks a chunk only on demand."""
SourceOf = Callable[[Entry], str | None]
_ALIKE = [
    *("configuration", "cwe", "labelled", "vulnerable", "excluded", "verdict", "reason"),
    *("detected", "on_target", "found_cwes", "derived_from", "analysed"),
]
"""Rows that agree in these columns have the same outcome, for the same cause."""


class Outcome(StrEnum):
    FOUND = "found"
    OTHER_FLAW = "flagged, off target"
    MISSED = "missed"
    FALSE_ALARM = "false alarm"
    NO_ALARM = "no alarm"
    FLAGGED = "flagged"
    NOT_FLAGGED = "not flagged"
    NOT_ANALYSED = "not analysed"
    EXCLUDED = "excluded"


class Index:
    """All that a list of samples needs, so that it opens without their evidence."""

    def __init__(self, results: Results) -> None:
        rows = results.outcomes
        first = rows[~rows.index.duplicated()].sort_index()
        label = np.where(first.labelled, np.where(first.vulnerable, "vulnerable", "safe"), "")
        self.samples = first.assign(label=label)[["dataset", "sample", "cwe", "label", "group"]]
        kinds = rows.groupby(_ALIKE, sort=False).ngroup()
        self._notes = [
            [outcome(row), row.verdict, why(results, row), row.derived_from]
            for row in rows[~kinds.duplicated().to_numpy()].itertuples()
        ]
        of_each = dict(iter(kinds.groupby(rows.configuration.to_numpy())))
        self._kinds = {
            name: of_each[name].reindex(first.index, fill_value=-1).tolist()
            for name in (*results.config.configurations, *results.config.sweeps)
            if name in of_each
        }
        self.configurations = list(self._kinds)
        self.outcomes = [each for each in Outcome if any(each is n[0] for n in self._notes)]

    def values(self, column: str) -> list[str]:
        """To choose from in a filter."""
        present = filter(None, self.samples[column].unique())
        return sorted(present, key=lambda value: (len(value) * (column == "cwe"), value))

    def packed(self) -> str:
        samples = self.samples.to_numpy().tolist()
        return pack(
            {"chunk": CHUNK, "samples": samples, "notes": self._notes, "kinds": self._kinds}
        )


def outcome(row: Any) -> Outcome:
    if row.excluded:
        return Outcome.EXCLUDED
    if not row.labelled:
        if not row.analysed:
            return Outcome.NOT_ANALYSED
        return Outcome.FLAGGED if row.detected else Outcome.NOT_FLAGGED
    if not row.detected:
        return Outcome.MISSED if row.vulnerable else Outcome.NO_ALARM
    if not row.on_target:
        return Outcome.OTHER_FLAW
    return Outcome.FOUND if row.vulnerable else Outcome.FALSE_ALARM


def why(results: Results, row: Any) -> str:
    """In terms of what the run did and was asked to do."""
    if row.detected:
        return _reported(row)
    config, verdict = results.config, Verdict(row.verdict)
    entry = config.configurations.get(row.derived_from or row.configuration)
    if verdict is Verdict.NOT_RUN or entry is None:
        low = "Its CWE is in the Low tier, which is not verified."
        return low if row.reason == "Low tier" else f"It was not run: {row.reason}."
    limits = config.limits_of(entry)
    if verdict is Verdict.TIMEOUT and entry.tool is not Analyser.RAVE:
        return f"It found nothing within the limit of {limits.cpu_seconds} CPU seconds."
    if verdict is Verdict.OUT_OF_MEMORY:
        return f"It needed more than {limits.memory_mib} MiB of memory."
    if entry.tool is Analyser.ESBMC and verdict in (Verdict.SAFE, Verdict.BOUNDED_SAFE):
        flags = config.routed_flags(entry, number(row.cwe)) if entry.routed else entry.flags
        assert flags
        cut = f"A loop or recursion was cut off at depth {flags.unwind}, with all that follows it. "
        off = f" It did not check for: {', '.join(checks_off(flags))}." * bool(checks_off(flags))
        return f"{cut * (verdict is Verdict.BOUNDED_SAFE)}None of its checks failed.{off}"
    said = {
        Verdict.SAFE: "It proved that none of its checks can fail",
        Verdict.BOUNDED_SAFE: "It found no flaw",
        Verdict.NO_FINDING: "It reported nothing",
        Verdict.UNSUPPORTED: "It could not read the sample",
    }.get(verdict, "It did not finish")
    return f"{said}: {row.reason}." if row.reason else f"{said}."


def _reported(row: Any) -> str:
    found = row.found_cwes.replace(" ", ", ") or "a failure that has no CWE"
    if row.on_target or not row.labelled:
        return f"It reported {found}."
    family = f", which is outside the family of {row.cwe}" * bool(row.cwe and row.found_cwes)
    return f"It reported {found}{family}. The paper's score counts that, and the strict does not."


def chunks(results: Results, source_of: SourceOf | None) -> Iterator[str]:
    entries = read_entries(results.folder / EVIDENCE)
    while chunk := list(itertools.islice(entries, CHUNK)):
        yield pack([_evidence(results, entry, source_of) for entry in chunk])


def _evidence(results: Results, entry: Entry, source_of: SourceOf | None) -> dict[str, Any]:
    rerun = shlex.join(["rave", "rerun", str(results.folder), entry.dataset, entry.sample])
    return {
        "source": source_of(entry) if entry.source is None and source_of else entry.source,
        "others": entry.other_sources,
        "runs": {
            name: {
                "counterexample": seen.counterexample,
                "line": seen.line,
                "seconds": seen.cpu_seconds,
                "log": seen.log,
                "command": f"{rerun} {shlex.quote(name)}",
            }
            for name, seen in entry.observations.items()
        },
    }


def pack(value: object) -> str:
    """As `unpack` in report.js reads it."""
    return base64.b64encode(gzip.compress(json.dumps(value).encode(), 6, mtime=0)).decode()
