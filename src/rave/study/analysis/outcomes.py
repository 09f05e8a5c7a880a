"""outcomes.csv: a row per sample and configuration, scored."""

import functools
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rave.core.cwe import cwe_id
from rave.core.verdict import Verdict
from rave.risk.score import Tier, Weights
from rave.study.config import BASELINE, ROUTED, Config
from rave.study.config.validation import Language
from rave.study.datasets.manifest import write_rows
from rave.study.datasets.sheet import inert
from rave.study.run.evidence import EVIDENCE, Entry, read_entries, write_entries
from rave.study.run.observation import Observation, Repeat

COLUMNS = (
    *("dataset", "sample", "cwe", "vulnerable", "configuration", "verdict", "detected"),
    *("excluded", "cpu_seconds", "wall_seconds", "on_target", "found_cwes", "line", "property"),
    *("reason", "tier", "derived_from", "language", "variant", "authors_label", "run"),
    *("analysed", "findings", "risk", "cwes", "cwes_hit", "marks", "marks_hit", "unmarked_hits"),
    *("group", "task", "repaired", "left_out", "code_lines", "compiles", "compile_seconds"),
    *("repeat_verdicts", "repeat_seconds"),
)
FINISHED = (
    *(Verdict.VIOLATED, Verdict.SUSPECTED),
    *(Verdict.SAFE, Verdict.BOUNDED_SAFE, Verdict.NO_FINDING),
)
NO_CWE = "none"
OUTCOMES = "outcomes.csv"
_NOT_RUN = Observation(Verdict.NOT_RUN, reason="Low tier")


def gather(config: Config, shards: Sequence[Path], folder: Path, *, sweeps: bool) -> None:
    entries = (entry for shard in shards for entry in read_entries(shard))
    write(config, entries, folder, sweeps=sweeps)


def write(config: Config, entries: Iterable[Entry], folder: Path, *, sweeps: bool) -> None:
    write_entries(folder / EVIDENCE, entries)
    scorer = Scorer(config)
    rows = (row for entry in read_entries(folder / EVIDENCE) for row in scorer.rows(entry, sweeps))
    write_rows(folder / OUTCOMES, COLUMNS, rows)


def computed_tier(config: Config, weights: Weights, cwe: int | None) -> Tier:
    route = config.route(cwe)
    if cwe is None or route.override:
        return route.tier
    return weights.tier(config.risk_table.terms(cwe))


def rps(config: Config, cwe: int | None) -> float:
    """A finding without a CWE has the terms of one that no source lists."""
    return config.baseline_weights.rps(config.risk_table.terms(cwe or 0))


def stand_in(config: Config, cwe: int | None, tier: Tier, *, medium_too: bool = False) -> str:
    """The configuration whose run a sweep takes for a sample, or "" if it takes none."""
    if tier is Tier.LOW:
        return ""
    conditioned = tier is Tier.HIGH or medium_too
    return ROUTED if conditioned and config.route(cwe).tier is not Tier.LOW else BASELINE


class Scorer:
    def __init__(self, config: Config) -> None:
        self._config = config
        self.family = functools.cache(self._family)
        self._rps = functools.cache(functools.partial(rps, config))

    def rows(self, entry: Entry, sweeps: bool) -> Iterator[dict[str, Any]]:
        seen = entry.observations
        # Parsing does not depend on flags, and a user's second binary must not move the baseline.
        excluded = BASELINE in seen and seen[BASELINE].verdict is Verdict.UNSUPPORTED
        excluded &= self._config.asks_as_the_paper
        shared: dict[str, Any] = {
            "dataset": entry.dataset,
            "sample": entry.sample,
            "vulnerable": entry.vulnerable,
            "language": entry.language,
            "cwe": cwe_id(entry.cwe),
            "excluded": excluded,
            "variant": inert(entry.variant),
            "authors_label": entry.authors_label,
            "cwes": " ".join(map(cwe_id, entry.cwes)),
            "marks": len(entry.marks) or None,
        }
        if entry.group:
            shared |= {"group": entry.group, "task": inert(entry.task)}
            shared |= {"repaired": entry.repaired, "left_out": bool(entry.left_out)}
        if code := entry.code:
            shared |= {"code_lines": code.lines, "compiles": code.compiles}
            shared["compile_seconds"] = code.cpu_seconds
        for name, observation in seen.items():
            yield {**shared, **self._scored(entry, observation), "configuration": name}
        if not (sweeps and ROUTED in seen and BASELINE in seen):
            return
        for name, weights in self._config.sweeps.items():
            tier = computed_tier(self._config, weights, entry.cwe)
            source = stand_in(self._config, entry.cwe, tier)
            row = self._scored(entry, seen[source] if source else _NOT_RUN)
            yield {**shared, **row, "configuration": name, "tier": tier, "derived_from": source}

    def _scored(self, entry: Entry, observation: Observation) -> dict[str, Any]:
        found = observation.cwes
        # A sample of no class claims to be free of all of them.
        families = {cwe: self.family(cwe, entry.language) for cwe in entry.cwes}
        family = frozenset().union(*families.values()) if families else found
        has_code = not entry.code or entry.code.lines > 0
        return {
            **self._findings(observation),
            **_by_line(entry, observation, family if families else None),
            **_repeats(observation),
            "analysed": observation.verdict in FINISHED and has_code and not observation.partial,
            "cwes_hit": " ".join(cwe_id(c) for c in families if families[c].intersection(found)),
            "verdict": observation.verdict,
            "cpu_seconds": observation.cpu_seconds,
            "wall_seconds": observation.wall_seconds,
            "line": observation.line,
            "tier": observation.tier,
            "run": observation.run,
            "detected": observation.verdict in (Verdict.VIOLATED, Verdict.SUSPECTED),
            "on_target": any(cwe in family for cwe in found),
            "found_cwes": " ".join(map(cwe_id, found)),
            "property": inert(observation.property),
            "reason": inert(observation.reason if has_code else "it has no code"),
        }

    def _findings(self, observation: Observation) -> dict[str, Any]:
        cwes = [flaw.cwe for flaw in observation.flaws]
        return {
            "findings": " ".join(cwe_id(cwe) or NO_CWE for cwe in cwes),
            "risk": round(sum(map(self._rps, cwes)), 6),
        }

    def _family(self, cwe: int, language: Language) -> frozenset[int]:
        if listed := self._config.families.get(cwe):
            return frozenset(listed)
        if language is not Language.C:
            return self._config.risk_table.relatives(cwe)
        return frozenset({cwe})


def _by_line(entry: Entry, seen: Observation, family: Collection[int] | None) -> dict[str, int]:
    """With a `family`, a finding on a marked line must be in it too."""
    if not entry.marks:
        return {}
    places = {
        (flaw.path, flaw.line)
        for flaw in seen.flaws
        if flaw.line and (family is None or flaw.cwe in family)
    }
    return {
        "marks_hit": sum(any(mark.holds(*place) for place in places) for mark in entry.marks),
        "unmarked_hits": sum(not any(m.holds(*place) for m in entry.marks) for place in places),
    }


def _repeats(seen: Observation) -> dict[str, str]:
    """Of all repetitions, the first among them. A verdict comes with the CWEs that it names."""
    if not seen.repeats:
        return {}
    runs: list[Observation | Repeat] = [seen, *seen.repeats]
    return {
        "repeat_verdicts": " ".join(":".join([r.verdict, *map(str, r.cwes)]) for r in runs),
        "repeat_seconds": " ".join(str(run.cpu_seconds) for run in runs),
    }
