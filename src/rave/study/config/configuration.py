"""One analyser with its flags: as the file states it, and with what it inherits."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StrictBool

from rave.bmc.flags import Flags
from rave.study.config.sarif import Sarif
from rave.study.config.validation import AsList, Count, FilePath, Language, Model, Text

BASELINE = "uniform"
ROUTED = "rave"
CHECK = "rave-check"
"""What a study of `groups` runs, unless it says otherwise."""


class Analyser(StrEnum):
    ESBMC = "esbmc"
    ESBMC_PYTHON = "esbmc-python"
    BANDIT = "bandit"
    RAVE = "rave"
    GCC = "gcc"
    CPPCHECK = "cppcheck"
    SARIF = "sarif"

    @property
    def languages(self) -> set[Language]:
        if self is Analyser.RAVE:
            return set(Language)
        if self in (Analyser.BANDIT, Analyser.ESBMC_PYTHON):
            return {Language.PYTHON}
        return {Language.C}

    @property
    def is_esbmc(self) -> bool:
        return self in (Analyser.ESBMC, Analyser.ESBMC_PYTHON)

    @property
    def needs_esbmc(self) -> bool:
        return self.is_esbmc or self is Analyser.RAVE

    def takes(self, flag: str) -> bool:
        return self.is_esbmc or (self in LINTERS and flag == "extra")


LINTERS = (Analyser.GCC, Analyser.CPPCHECK)
"""Optional: a study leaves out those that are not installed."""


class Origin(StrEnum):
    """In the order in which tables list them."""

    PAPER = "paper"
    OURS = "ours"
    SWEEP = "sweep"
    BEYOND = "beyond"


class FlagChanges(Model):
    """Only the keys that were written count. The defaults are never applied."""

    solver: Literal["z3", "bitwuzla", "boolector", "cvc4", "cvc5", "mathsat", "yices"] | None = None
    unwind: Count = Flags.unwind
    unwinding_assertions: StrictBool = Flags.unwinding_assertions
    bounds_check: StrictBool = Flags.bounds_check
    force_malloc_success: StrictBool = Flags.force_malloc_success
    overflow_check: StrictBool = Flags.overflow_check
    memory_leak_check: StrictBool = Flags.memory_leak_check
    extra: tuple[str, ...] = ()

    def written(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)

    def applied_to(self, flags: Flags) -> Flags:
        return replace(flags, **self.written())


@dataclass(frozen=True)
class Configuration:
    name: str
    tool: Analyser = Analyser.ESBMC
    origin: Origin = Origin.OURS
    flags: Flags = Flags()  # noqa: RUF009 (frozen)
    routed: bool = False
    esbmc: str | None = None
    skip: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    sarif: Sarif | None = None
    models: tuple[Path, ...] = ()
    cpu_seconds: int | None = None
    """Instead of the study's limit."""

    def skips(self, dataset: str) -> bool:
        return dataset in self.skip or (bool(self.only) and dataset not in self.only)

    def applies_to(self, dataset: str, language: Language) -> bool:
        languages = self.sarif.languages if self.sarif else self.tool.languages
        return not self.skips(dataset) and language in languages

    @property
    def files(self) -> tuple[Path, ...]:
        """What its analyser reads besides the samples."""
        if self.sarif:
            return (self.sarif.results,) if self.sarif.results else self.sarif.files
        return self.models


class ConfigurationEntry(Model):
    """None stands for what is inherited."""

    origin: Literal["paper", "ours", "beyond"] = "ours"
    tool: Analyser | None = None
    extends: str | None = None
    flags: FlagChanges = FlagChanges()
    routed: StrictBool | None = None
    esbmc: Text | None = None
    skip: tuple[str, ...] = ()
    only: Annotated[tuple[str, ...], AsList] = ()
    enabled: StrictBool = True
    sarif: Sarif | None = None
    models: Annotated[tuple[FilePath, ...], AsList] = ()
    cpu_seconds: Annotated[Count, Field(le=86_400)] | None = None

    def over(self, base: Configuration, name: str) -> Configuration:
        tool, flags = self.tool or (Analyser.SARIF if self.sarif else base.tool), base.flags
        if tool is not base.tool and not (tool.is_esbmc and base.tool.is_esbmc):
            flags = replace(flags, extra=())  # another program's arguments
        return Configuration(
            name=name,
            tool=tool,
            origin=Origin(self.origin),
            flags=self.flags.applied_to(flags),
            routed=base.routed if self.routed is None else self.routed,
            esbmc=self.esbmc or base.esbmc,
            skip=self.skip,
            only=self.only,
            sarif=(self.sarif or base.sarif) if tool is Analyser.SARIF else None,
            models=(self.models or base.models) if tool is Analyser.RAVE else (),
            cpu_seconds=self.cpu_seconds or base.cpu_seconds,
        )
