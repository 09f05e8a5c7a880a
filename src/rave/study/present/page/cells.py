"""Tables and sentences as the page shows them: each count a link to its samples."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rave.core.verdict import Verdict
from rave.report.page import link
from rave.study.analysis.results import Results
from rave.study.analysis.scoring import Count, Counted, share
from rave.study.analysis.statistics import Estimate
from rave.study.config.outputs import TableKind
from rave.study.present.page.contents import Exhibit
from rave.study.present.prose import Cited, Prose, cited
from rave.study.present.tables.table import Row, Table

_FILTERED = ("status", "dataset", "language", "configuration", "policy", "cwe", "group", "a")
_NAMING = ("configuration", "a", "b", "policy", "verdict", "tier", "status")
"""Columns whose cells are terms."""
_IN_PROSE = (
    *("tier", "CWE", "ablation", "strict score", "paper's score"),
    *("unwinding assertions", "risk order"),
)
_LONG = 24


@dataclass(frozen=True)
class Part:
    text: str
    href: str = ""
    term: str = ""


@dataclass(frozen=True)
class Cell:
    parts: Sequence[Part]
    interval: str = ""
    style: str = ""


class Typesetter:
    def __init__(self, results: Results, terms: Mapping[str, str]) -> None:
        self._terms = terms
        names = [*results.config.configurations, *results.config.sweeps, *_IN_PROSE]
        known = sorted((name for name in names if name in terms), key=len, reverse=True)
        self._in_prose = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, known))})(?![\w-])")
        self.sets: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
        """By table and cell, the samples behind every link that has been made."""

    def headings(self, name: str, table: Table) -> list[Cell]:
        return [
            Cell([Part(heading, term=self._term_of(heading, name))], style="n" * numeric)
            for heading, numeric in zip(table.headings(), table.numeric(), strict=True)
        ]

    def filters(self, table: Table) -> dict[str, list[str]]:
        """By column, the values to choose from."""
        columns = (column for column in _FILTERED if column in table.columns)
        values = {
            c: list(dict.fromkeys(str(row.get(c, "")) for row in table.rows)) for c in columns
        }
        return {c: list(filter(None, each)) for c, each in values.items() if len(each) > 1}

    def rows(self, exhibit: Exhibit, table: Table) -> Iterator[list[Cell]]:
        headings, numeric, keys = table.headings(), table.numeric(), table.keys()
        explained: set[str] = set()
        for number, (row, shown) in enumerate(zip(table.rows, table.shown(), strict=True)):
            about = [
                f"{h} {s}" if n else s for h, s, n in zip(headings, shown, numeric, strict=True)
            ]
            origin = " · ".join(filter(None, [exhibit.label, *about[:keys]]))
            cells = []
            for place, column in enumerate(table.columns):
                value, text = row.get(column), shown[place]
                if column == "fnr":  # it has no interval of its own
                    value = share(Estimate(), row["fn"], int(row["fn"]) + int(row["tp"]))
                text, bracket, interval = (
                    text.partition(" [") if isinstance(value, Estimate) else (text, "", "")
                )
                key = f"{number + 1}.{column}"
                if isinstance(value, Prose):
                    parts = self.prose(value, exhibit.id, key, origin, explained)
                elif isinstance(value, Count | Counted):
                    meaning = self._terms.get(self._term_of(headings[place], exhibit.id), "")
                    behind = _behind(value, text, headings[place], row)
                    parts = [Part(text, self._link(behind, exhibit.id, key, origin, meaning))]
                else:
                    parts = [self._plain(row, column, text, explained)]
                style = "n" if numeric[place] else "long" * (len(text) > _LONG)
                cells.append(Cell(parts, bracket.strip() + interval, style))
            yield cells

    def prose(
        self, sentence: str, table: str, key: str, origin: str, explained: set[str] | None = None
    ) -> list[Part]:
        """A term opens its definition where it first appears, unless it is in `explained`."""
        parts, explained = [], set() if explained is None else explained
        for number, piece in enumerate(Prose(sentence).parts):
            if isinstance(piece, Cited):
                parts.append(Part(str(piece), self._link(piece, table, f"{key}.{number}", origin)))
                continue
            for place, words in enumerate(self._in_prose.split(piece)):
                is_new = place % 2 and words not in explained
                parts.append(Part(words, term=words if is_new else ""))
                explained.add(words)
        return parts

    def _plain(self, row: Row, column: str, text: str, explained: set[str]) -> Part:
        if column == "sample" and "dataset" in row:
            where = {"dataset": row["dataset"], "name": text, "configuration": _subject(row)}
            return Part(text, link("sample", {key: each for key, each in where.items() if each}))
        term = text.rpartition(", ")[2]
        if column in _NAMING and term in self._terms and text not in explained:
            explained.add(text)
            return Part(text, term=term)
        return Part(text)

    def _term_of(self, heading: str, table: str) -> str:
        # Elsewhere a column that is called safe counts labels, not verdicts.
        if heading in tuple(Verdict):
            return heading if table in (TableKind.VERDICTS, TableKind.GROUPS) else ""
        words = (word for word in reversed(heading.split()) if word not in tuple(Verdict))
        return next((each for each in (heading, *words) if each in self._terms), "")

    def _link(self, behind: Cited, table: str, cell: str, origin: str, meaning: str = "") -> str:
        if not behind.count.samples:
            return ""
        self.sets[table][cell] = {
            "title": behind.title,
            "origin": origin,
            "meaning": meaning,
            "configuration": behind.count.configuration,
            "gaps": np.diff(sorted(behind.count.samples), prepend=0).tolist(),
        }
        return link("samples", {"from": table, "cell": cell})


def _behind(value: Count | Counted, text: str, heading: str, row: Row) -> Cited:
    found = cited(value, text, heading) if isinstance(value, Counted) else Cited(value, heading)
    count = Count(found.count.samples, found.count.configuration or _subject(row))
    return Cited(count, found.title)


def _subject(row: Row) -> str:
    return str(row.get("configuration") or row.get("a") or "")
