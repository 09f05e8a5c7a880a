"""The whole configuration."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, field_validator

from rave.bmc.flags import Flags
from rave.bmc.routing import Routing
from rave.core.cwe import parse_cwe
from rave.core.errors import RaveError
from rave.risk import table
from rave.risk.score import Tier, Weights
from rave.study.config import validation
from rave.study.config.configuration import (
    BASELINE,
    CHECK,
    ROUTED,
    Analyser,
    Configuration,
    ConfigurationEntry,
)
from rave.study.config.sections import (
    CorpusEntry,
    Draw,
    Learning,
    Route,
    RunLimits,
    SampleUnit,
    Target,
    Thresholds,
    WeightSet,
)
from rave.study.config.validation import (
    AsList,
    Count,
    Cwe,
    FilePath,
    GroupName,
    Model,
    Name,
    Natural,
    Text,
    Url,
)
from rave.tools.cache import Cache
from rave.tools.process import Limits

ALL = "all"
"""The target that is the whole study."""
GROUPS = "groups"
"""The name of the dataset that `groups` make."""
RESERVED_STUDIES = ("reference", "recorded", "draw", "risk", "weights")
"""Folders of results/ that other targets write."""
_RESERVED_TARGETS = (ALL, "tables", "figures", "shards", "logs")
_BASELINE_WEIGHTS = "baseline"
_WEIGHT_TOLERANCE = 0.0101
"""Three weights of 0.33 pass."""
_UNLISTED = Route(tier=Tier.MEDIUM)


def _words(value: object) -> list[str]:
    """A list, or a command line's `a,b`."""
    if value is None:
        return []
    if value == [] or isinstance(value, Mapping | bool):
        raise ValueError(f"should name one or more, or be null for all, not {value!r}")
    words = value if isinstance(value, list) else re.split("[,;]", str(value))
    return [str(word).strip() for word in words if str(word).strip()]


def _cwes(value: object) -> list[int]:
    return sorted({parse_cwe(word) for word in _words(value)})


def _by_name(written: object) -> object:
    """A list of configurations runs each on every dataset."""
    if isinstance(written, str | list):
        return dict.fromkeys(_words(written))
    return written


def _named_in_text(written: object) -> object:
    """YAML reads a group named 2024 or 2025-01-31 as a number or a date."""
    return {str(k): v for k, v in written.items()} if isinstance(written, Mapping) else written


_Names = Annotated[tuple[str, ...], AsList]
_Folders = Annotated[tuple[Text, ...], AsList, Field(min_length=1)]
_TargetName = Annotated[
    str, validation.matching("[a-z][a-z0-9_]*", "a name of lower-case letters, digits and _")
]


class Config(Model):
    """A field has an alias where its key's name is given to what is derived from it."""

    study: Name
    description: str = ""
    datasets: Annotated[tuple[str, ...], BeforeValidator(_words)] = ()
    cwes: Annotated[tuple[int, ...], BeforeValidator(_cwes)] = ()
    limit: Count | None = None
    manifest: FilePath | None = None
    groups: Annotated[dict[GroupName, _Folders], BeforeValidator(_named_in_text)] = Field({})
    sample_is: SampleUnit = SampleUnit.FILE
    run: Annotated[dict[str, _Names | None], BeforeValidator(_by_name)] = Field({})
    """Each configuration's datasets, with None for all."""
    repetitions: Annotated[Count, Field(le=100)] = 1

    fresh: bool = False
    given_mirror: Text | None = Field(None, alias="mirror")
    esbmc: Text | None = None
    cache_folder: FilePath | None = Field(None, alias="cache")
    downloads: FilePath
    records: FilePath | None = None
    run_limits: RunLimits = Field(alias="limits")
    shard_size: Count | None
    seed: Natural

    corpora: dict[Name, CorpusEntry]
    entries: dict[Name, ConfigurationEntry] = Field(alias="configurations")
    routes: dict[Cwe, Route] = Field(alias="routing")
    thresholds: Thresholds
    weights: dict[Name, WeightSet]
    families: dict[Cwe, tuple[Count, ...]]
    claims: FilePath
    claims_cpu_seconds: Count = Limits.cpu_seconds
    to_compare: tuple[str, ...] = Field(alias="compare_with")
    held_out: FilePath
    targets: dict[_TargetName, Target]

    draw: Draw
    formai_labels: FilePath | None = None
    formai_published: FilePath | None = None
    label_agreement: FilePath
    risk_table_path: FilePath | None = Field(None, alias="risk_table")
    risk_data: FilePath | None = None
    risk_gaps: tuple[str, ...] = ()
    learning: Learning = Learning()
    nvd_url: Url
    kev_url: Url
    nvd_pause_seconds: Annotated[float, Field(strict=True, ge=0)] | None = None

    @classmethod
    def parse(cls, written: Mapping[str, Any]) -> Self:
        try:
            config = cls.model_validate(written)
        except ValidationError as error:
            raise invalid(validation.problems(error, cls)) from None
        if problems := [*config._missing(), *config._bad_weights(), *config._bad_names()]:
            raise invalid(problems)
        return config

    def written(self) -> dict[str, Any]:
        """What `parse` reads back, and a results folder records."""
        written = self.model_dump(mode="json", exclude_unset=True)
        return written | {key: None for key in ("datasets", "cwes") if written.get(key) == []}

    @field_validator("study")
    @classmethod
    def _not_reserved(cls, name: str) -> str:
        if name in RESERVED_STUDIES:
            raise ValueError(f"{name!r} is reserved")
        return name

    @cached_property
    def configurations(self) -> dict[str, Configuration]:
        """Those that `run` names or else, for the paper's questions, all that are enabled."""
        if self.asks_as_the_paper:
            return {
                name: self.resolved(name) for name, each in self.entries.items() if each.enabled
            }
        run, chosen = self.run or {CHECK: None}, {}
        if problems := validation.unknown("run", run, self.entries):
            raise invalid(problems)
        for name, datasets in run.items():
            chosen[name] = self.resolved(name)
            if datasets is not None:
                skip = tuple(each for each in self.dataset_names if each not in datasets)
                chosen[name] = replace(chosen[name], skip=skip, only=())
        return chosen

    @property
    def asks_as_the_paper(self) -> bool:
        """With its ablations, sweeps and audit. If not, the study sets its own configurations."""
        return not (self.run or self.groups)

    @property
    def compare_with(self) -> tuple[str, ...]:
        """Where the paper's list is left over, in a study of other configurations: the first."""
        if self.asks_as_the_paper or self.configurations.keys() >= set(self.to_compare):
            return self.to_compare
        return tuple(self.configurations)[:1]

    @property
    def dataset_names(self) -> list[str]:
        return [GROUPS] if self.groups else list(self.corpora)

    def is_skipped_by_all(self, dataset: str) -> bool:
        return all(each.skips(dataset) for each in self.configurations.values())

    def limits_of(self, configuration: Configuration) -> Limits:
        return replace(
            self.limits, cpu_seconds=configuration.cpu_seconds or self.limits.cpu_seconds
        )

    def resolved(self, name: str, descendants: tuple[str, ...] = ()) -> Configuration:
        entry, line = self.entries[name], (*descendants, name)
        if entry.extends is None:
            return entry.over(Configuration(name, esbmc=self.esbmc), name)
        where = f"configurations.{name} extends {entry.extends!r}"
        if entry.extends in line:
            raise invalid([f"{where}, which leads in a circle"])
        if entry.extends not in self.entries:
            hint = validation.did_you_mean(entry.extends, self.entries)
            raise invalid([f"{where}, which is not defined{hint}"])
        return entry.over(self.resolved(entry.extends, line), name)

    @cached_property
    def sweeps(self) -> dict[str, Weights]:
        return {
            sweep_name(name): weights.with_defaults(self.thresholds)
            for name, weights in self.weights.items()
        }

    @property
    def baseline_weights(self) -> Weights:
        return self.sweeps[sweep_name(_BASELINE_WEIGHTS)]

    def route(self, cwe: int | None) -> Route:
        return _UNLISTED if cwe is None else self.routes.get(cwe, _UNLISTED)

    def routed_flags(self, configuration: Configuration, cwe: int | None) -> Flags | None:
        """None if a sample of this CWE is not run."""
        route, changes = self.route(cwe), {}
        if cwe and configuration.tool.is_esbmc:
            changes[cwe] = route.flags.written()
        routing = Routing(configuration.flags, changes, frozenset({Tier.MEDIUM, Tier.HIGH}))
        return routing.flags(cwe, route.tier)

    @cached_property
    def narrowing(self) -> dict[str, list[str] | list[int] | int]:
        """The keys that narrow the study, for its folder's name and its provenance."""
        chosen: dict[str, list[str] | list[int] | int] = {}
        if self.chosen_datasets:
            chosen["datasets"] = self.chosen_datasets
        if self.cwes:
            chosen["cwes"] = list(self.cwes)
        if self.limit:
            chosen["limit"] = self.limit
        return chosen

    @property
    def chosen_datasets(self) -> list[str]:
        """`datasets`, in the letter case of `corpora`. Empty for all."""
        known = {name.lower(): name for name in self.corpora}
        return sorted({known.get(word.lower(), word) for word in self.datasets})

    @cached_property
    def limits(self) -> Limits:
        return Limits(self.run_limits.cpu_seconds, self.run_limits.memory_mib)

    @property
    def mirror(self) -> str | None:
        return self.given_mirror or os.environ.get("RAVE_MIRROR") or None

    @property
    def risk_table(self) -> table.RiskTable:
        return table.load(self.risk_table_path)

    def cache(self) -> Cache:
        return Cache(self.cache_folder, fresh=self.fresh)

    def title(self, dataset: str) -> str:
        if self.groups:
            return "Your groups"
        entry = self.corpora.get(dataset)
        return entry.title if entry and entry.title else dataset

    def _missing(self) -> Iterator[str]:
        for name, each in self.configurations.items():
            if each.tool is Analyser.SARIF and not each.sarif:
                yield f"configurations.{name}: the key 'sarif' is missing"
        if self.groups and self.manifest:
            yield "groups: a study has either `groups` or a `manifest`"
        for name in (BASELINE, ROUTED) if self.asks_as_the_paper else ():
            if name not in self.configurations:
                yield f"configurations.{name}: cannot be disabled: the analysis starts from it"
        if _BASELINE_WEIGHTS not in self.weights:
            yield f"weights: the key {_BASELINE_WEIGHTS!r} is missing"

    def _bad_weights(self) -> Iterator[str]:
        for name in self.weights:
            sweep = sweep_name(name)
            weights = self.sweeps[sweep]
            total = weights.alpha + weights.beta + weights.gamma
            if abs(total - 1) > _WEIGHT_TOLERANCE:
                yield f"weights.{name}: alpha, beta and gamma sum to {total:g}, not 1"
            if weights.medium_from > weights.high_from:
                yield f"weights.{name}: the threshold medium_from is above high_from"
            if sweep in self.configurations:
                yield f"weights.{name}: its sweep would be named {sweep}, like a configuration"

    def _bad_names(self) -> Iterator[str]:
        for name, entry in self.entries.items():
            yield from validation.unknown(f"configurations.{name}.skip", entry.skip, self.corpora)
            yield from validation.unknown(f"configurations.{name}.only", entry.only, self.corpora)
        for name, datasets in self.run.items():
            if datasets and self.manifest:
                yield f"run.{name}: a manifest is the only dataset, so write `run` as a list"
            else:
                yield from validation.unknown(f"run.{name}", datasets, self.dataset_names)
        for name, target in self.targets.items():
            where = f"targets.{name}"
            yield from validation.unknown(f"{where}.datasets", target.datasets, self.corpora)
            yield from validation.unknown(
                f"{where}.configurations", target.configurations, self.entries
            )
        for name in (*self.targets, *self.configurations):
            if name in _RESERVED_TARGETS:
                yield f"targets: the name {name!r} is reserved"


def sweep_name(weight_set: str) -> str:
    return f"{ROUTED}-{weight_set}"


def existing(path: Path | None, key: str, what: str) -> Path:
    """The path under `key`, for a target that cannot do without it."""
    if path is None or not path.exists():
        cause = f"{path} does not exist" if path else f"`{key}` is not set"
        raise RaveError(f"{cause}. Give {what} with --config {key}=PATH.")
    return path


def invalid(problems: list[str]) -> RaveError:
    listed = validation.indented(problems)
    return RaveError(f"Invalid configuration:{listed}\nconfig/README.md explains each key.")
