"""A results folder, as the analysis sees it. Nothing from here on starts a tool."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from rave.bmc.flags import Flags
from rave.core.cwe import parse_cwe
from rave.core.errors import RaveError
from rave.study.analysis.outcomes import FINISHED, OUTCOMES
from rave.study.config import Analyser, Origin, inputs
from rave.study.config.claims import Claim, load_claims
from rave.study.config.validation import Language
from rave.study.run import provenance

_LABELLED_BY_US = "formai"
_NUMBERS = ("cpu_seconds", "wall_seconds")
_BOOLEANS = ("vulnerable", "detected", "excluded", "on_target", "analysed", "repaired", "left_out")
_COUNTS = ("marks", "marks_hit", "unmarked_hits", "code_lines")
_LATER = {
    **dict.fromkeys(("findings", "cwes", "cwes_hit", "group", "task", "compiles"), ""),
    **dict.fromkeys(("repeat_verdicts", "repeat_seconds"), ""),
    **dict.fromkeys((*_COUNTS, "risk", "compile_seconds"), "0"),
    **dict.fromkeys(("repaired", "left_out"), "False"),
}
"""The columns that older folders lack, and what an empty cell in them means."""


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.provenance = provenance.read(folder)
        self.config = inputs.as_packed(self.provenance.config, folder)
        self.outcomes = _read(folder / OUTCOMES)
        """Indexed by the sample's number, which is its line in the evidence file."""
        kept = self.outcomes[self.outcomes.labelled & ~self.outcomes.excluded]
        self._scored = dict(iter(kept.groupby(["dataset", "configuration"], sort=False)))

    @cached_property
    def languages(self) -> dict[str, list[Language]]:
        used = self.outcomes.groupby("dataset", sort=False).language.unique()
        return {dataset: sorted(map(Language, languages)) for dataset, languages in used.items()}

    @cached_property
    def claims(self) -> list[Claim]:
        return load_claims(self.config.claims)

    def datasets(self, language: Language | None = None) -> list[str]:
        return [name for name, used in self.languages.items() if language in (None, *used)]

    def configurations(self, dataset: str) -> list[str]:
        names = [*self.config.configurations, *self.config.sweeps]
        present = (name for name in names if (dataset, name) in self._scored)
        return sorted(present, key=lambda name: list(Origin).index(self.origin(name)))

    def scored(
        self, dataset: str, configuration: str, language: Language | None = None
    ) -> pd.DataFrame:
        """The rows that count: all that have a label, but the excluded."""
        rows = self._scored.get((dataset, configuration), self.outcomes[:0])
        return rows[rows.language == language] if language else rows

    def each(self, language: Language | None = None) -> Iterator[tuple[str, str, pd.DataFrame]]:
        for dataset in self.datasets(language):
            for configuration in self.configurations(dataset):
                if len(rows := self.scored(dataset, configuration, language)):
                    yield dataset, configuration, rows

    def origin(self, configuration: str) -> Origin:
        entry = self.config.configurations.get(configuration)
        return entry.origin if entry else Origin.SWEEP

    def told_label(self, configuration: str) -> bool:
        entry = self.config.configurations.get(configuration)
        return entry.routed if entry else True

    def limit(self, configuration: str) -> int:
        """In CPU seconds."""
        entry = self.config.configurations.get(configuration)
        return (self.config.limits_of(entry) if entry else self.config.limits).cpu_seconds

    def made_labels(self, dataset: str, configuration: str) -> bool:
        """If so, it finds every flaw by construction, and is no rival to the others."""
        return dataset == _LABELLED_BY_US and configuration in self.labellers

    @cached_property
    def labellers(self) -> list[str]:
        """The configurations that repeat the runs by which FormAI was labelled."""
        recipe = self.config.draw.formai.flags.applied_to(Flags())
        return [
            name
            for name, each in self.config.configurations.items()
            if (each.tool, each.flags, each.routed) == (Analyser.ESBMC, recipe, False)
            and (_LABELLED_BY_US, name) in self._scored
        ]

    def published(self, measure: str, **where: str) -> float | None:
        if not self.config.asks_as_the_paper:
            return None
        if self.origin(where.get("configuration", "")) is Origin.OURS:
            return None  # the audit may set it against a figure that is not its own
        matching = (claim for claim in self.claims if claim.measure == measure and not claim.below)
        return next((claim.published for claim in matching if claim.where == where), None)

    def why_not_comparable(self, dataset: str, configuration: str = "") -> str:
        """Empty if this run can test the published claims about the dataset."""
        about = self.provenance.datasets.get(dataset)
        if about is None or dataset not in self.languages:
            return "the dataset is not part of this run"
        if not about.published:
            return "run on stand-in programs"
        if about.samples < about.listed:
            return f"run on {about.samples} of {about.listed} samples"
        if done := self.unfinished(dataset).get(configuration):
            return f"{configuration} has run on {done} of {about.listed} samples"
        if self.config.limits.cpu_seconds != self.config.claims_cpu_seconds:
            return f"run with a limit of {self.config.limits.cpu_seconds} s"
        return ""

    def unfinished(self, dataset: str) -> dict[str, int]:
        """The configurations of a recorded study that have run on its first samples only."""
        sizes = self._sizes[dataset]
        mixed = len(self.languages[dataset]) > 1
        return {} if mixed else dict(sizes[sizes < sizes.max()])

    @cached_property
    def _sizes(self) -> "pd.Series[int]":
        return self.outcomes.groupby(["dataset", "configuration"]).size()

    @cached_property
    def notice(self) -> str:
        """Why this is not the full study, for every table and figure. Empty if it is."""
        if not self.config.asks_as_the_paper:
            return "Narrowed run, not the full study." if self.provenance.narrowing else ""
        if self.config.manifest:
            return "Your own data, narrowed." if self.provenance.narrowing else "Your own data."
        reasons = {name: self.why_not_comparable(name) for name in self.provenance.datasets}
        if not any(about.published for about in self.provenance.datasets.values()):
            return "Demo: stand-in programs, not the paper's datasets."
        parts = [f"{self.config.title(name)} {why}" for name, why in reasons.items() if why]
        for name in self.datasets():
            unfinished, total = self.unfinished(name), self.provenance.datasets[name].listed
            for done in sorted(set(unfinished.values())):
                names = ", ".join(each for each in unfinished if unfinished[each] == done)
                parts.append(
                    f"{names} on the first {done} of {total} {self.config.title(name)} samples"
                )
        listed = "; ".join(parts)
        heading = "Narrowed run, not" if self.provenance.narrowing else "Not"
        if listed:
            return f"{heading} the full study: {listed}."
        return f"{heading} the full study." if self.provenance.narrowing else ""


def by_cwe(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """In numerical order, with the samples of no class last."""
    return sorted(rows.groupby("cwe"), key=lambda group: number(group[0]) or 10**6)


def number(cwe: str) -> int | None:
    return parse_cwe(cwe) if cwe else None


def _read(path: Path) -> pd.DataFrame:
    try:
        rows = pd.read_csv(path, dtype=str, keep_default_na=False)
        for column, empty in _LATER.items():
            rows[column] = rows[column].replace("", empty) if column in rows else empty
        if "analysed" not in rows:
            rows["analysed"] = rows.verdict.isin(FINISHED).astype(str)
        rows["labelled"] = rows.vulnerable != ""
        rows["vulnerable"] = rows.vulnerable.replace("", "False")
        rows = rows.astype(dict.fromkeys((*_NUMBERS, "risk", "compile_seconds"), float))
        rows = rows.astype(dict.fromkeys(_COUNTS, int))
        for column in _BOOLEANS:
            text = rows[column].str.lower()
            if not text.isin(["true", "false"]).all():
                raise ValueError(f"{column} must be True or False")
            rows[column] = (text == "true").astype(bool)
        rows.index = rows.groupby(["dataset", "sample"], sort=False).ngroup().to_numpy()
        # Samples without a variant are clusters of one.
        cluster = rows.variant.where(rows.variant != "", "sample " + rows["sample"])
    except (OSError, ValueError, KeyError, AttributeError) as error:
        raise RaveError(
            f"Cannot read {path}: {type(error).__name__}: {error}. "
            "Use the file as the study wrote it."
        ) from error
    rows = rows.assign(cluster=pd.factorize(cluster, sort=True)[0])
    # The file's order depends on the shards, and seeded draws must not.
    return rows.iloc[np.lexsort((rows["sample"], pd.factorize(rows.dataset)[0]))]
