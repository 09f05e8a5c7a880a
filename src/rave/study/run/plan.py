"""What a command is to run, fixed before the DAG is built: samples, shards and folders."""

import hashlib
import math
import os
import re
import shutil
import uuid
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from rave.core.errors import RaveError
from rave.study.config import BASELINE, ROUTED, Config, Configuration, invalid, outputs
from rave.study.config.configuration import LINTERS
from rave.study.config.model import ALL, GROUPS, RESERVED_STUDIES
from rave.study.config.outputs import TableKind
from rave.study.config.sarif import search_path
from rave.study.config.sections import Target
from rave.study.config.validation import Language, unknown
from rave.study.datasets import corpus, groups, manifest, own
from rave.study.datasets.corpus import Corpus
from rave.study.datasets.manifest import Sample
from rave.tools.files import digest_of_folders

MAX_SHARDS = 400
"""A dataset's shards grow beyond this many, because Snakemake's scheduler does not."""
_SLOW_SHARD, _QUICK_SHARD = 12, 500
_FEWEST_QUICK_SHARDS = 16
_NEEDS = {tool: tool.value for tool in LINTERS}
"""Programs without which a study goes on, and leaves out the configurations that need them."""
_SHIPPED_STUDIES = ("paper", "quick", "demo", "generators", "tools", "solvers")


@dataclass(frozen=True)
class Dataset:
    corpus: Corpus
    samples: tuple[Sample, ...]
    listed: int
    """The size of its manifest, before any narrowing."""

    @cached_property
    def languages(self) -> list[Language]:
        return sorted({sample.language for sample in self.samples})

    def is_run_by(self, configuration: Configuration) -> bool:
        return any(configuration.applies_to(self.corpus.name, each) for each in self.languages)

    @cached_property
    def table_kinds(self) -> set[TableKind]:
        """Those that its samples call for, in a study that chooses its own configurations."""
        kinds: set[TableKind] = set()
        if any(sample.group for sample in self.samples):
            kinds.update(outputs.OF_GROUPS)
        if any(sample.vulnerable is not None for sample in self.samples):
            kinds.update(outputs.OF_LABELS)
        if any(sample.marks for sample in self.samples):
            kinds.add(TableKind.LINES)
        return kinds


@dataclass(frozen=True)
class Shard:
    corpus: Corpus
    samples: tuple[Sample, ...]
    configurations: tuple[Configuration, ...]


@dataclass(frozen=True)
class View:
    """The whole study, or the part of it that a named target needs."""

    folder: Path
    datasets: Mapping[str, Dataset]
    configurations: tuple[Configuration, ...]
    table_kinds: tuple[TableKind, ...]
    shard_size: int | None

    @property
    def languages(self) -> dict[str, list[Language]]:
        return {name: dataset.languages for name, dataset in self.datasets.items()}

    @property
    def has_sweeps(self) -> bool:
        return TableKind.WEIGHT_SENSITIVITY in self.table_kinds

    def imported(self, name: str) -> list[Configuration]:
        """Those whose results for the dataset were made elsewhere."""
        used = filter(self.datasets[name].is_run_by, self.configurations)
        return [each for each in used if each.sarif and each.sarif.results]

    def shard(self, name: str, index: int) -> Shard:
        dataset = self.datasets[name]
        samples = dataset.samples[index :: self.shard_count(name)]
        return Shard(dataset.corpus, samples, self.configurations)

    def shard_count(self, name: str) -> int:
        """A job takes two seconds to start, which matters where a sample takes less."""
        dataset = self.datasets[name]
        size = len(dataset.samples)
        count = math.ceil(size / (self.shard_size or _SLOW_SHARD))
        slow = (each for each in self.configurations if each.tool.is_esbmc)
        if not self.shard_size and not any(dataset.is_run_by(each) for each in slow):
            rounds = math.ceil(size / (_QUICK_SHARD * _FEWEST_QUICK_SHARDS))
            count = min(math.ceil(count / 4), rounds * _FEWEST_QUICK_SHARDS)
        return min(MAX_SHARDS, count)

    def table_files(self, formats: tuple[str, ...] = outputs.TABLE_FORMATS) -> list[str]:
        names = outputs.tables(self.table_kinds, self.languages)
        return [f"{self.folder}/tables/{name}.{suffix}" for name in names for suffix in formats]


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.datasets = self._datasets()
        self.skipped = [
            name
            for name, entry in config.configurations.items()
            if (needed := _NEEDS.get(entry.tool)) and not shutil.which(needed)
        ]
        self._require_work_for_all()
        self.folder = Path("results", self._name())
        self.views = {name: self._view(name, target) for name, target in self._targets().items()}
        self._nonce = uuid.uuid4().hex if config.fresh else ""

    @property
    def targets(self) -> list[str]:
        return [name for name in self.views if name != ALL]

    def shard_files(self, name: str) -> list[str]:
        view = self.views[name]
        if not view.datasets:
            raise RaveError(
                f"The target {name} has nothing to run on {', '.join(self.datasets)}"
                + (f" (not installed: {', '.join(self.skipped)})" if self.skipped else "")
                + ". Choose another target, or other datasets."
            )
        return [
            f"{self.folder}/shards/{name}/{dataset}/{index}.jsonl.gz"
            for dataset in view.datasets
            for index in range(view.shard_count(dataset))
        ]

    @cached_property
    def tools_fingerprint(self) -> str:
        """Changes with our code and the analysers, neither of which Snakemake tracks."""
        binaries = [os.environ.get("RAVE_ESBMC"), *(tool.value for tool in LINTERS)]
        binaries += [entry.esbmc for entry in self.config.configurations.values()]
        paths = [shutil.which(os.path.expanduser(name)) or name for name in binaries if name]
        for entry in self.config.configurations.values():
            programs = entry.sarif.programs if entry.sarif else ()
            paths += [shutil.which(name, path=search_path()) or name for name in programs]
            paths += [
                str(each) for path in entry.files for each in (path, *sorted(path.rglob("*")))
            ]
        lock = "envs/requirements.txt"
        return _digest(
            digest_of_folders(Path(__file__).parents[2]),
            [(path, _stamp(path)) for path in (*paths, lock)],
        )

    @cached_property
    def analysis_fingerprint(self) -> str:
        """Changes with anything that scoring or the provenance depends on."""
        table = self.config.risk_table_path
        return _digest(self.config.written(), table and _stamp(table))

    def view_fingerprint(self, name: str) -> str:
        return _digest(self.views[name].configurations, self.tools_fingerprint)

    def fingerprint(self, shard: Shard) -> str:
        """Changes whenever the shard's outcomes might."""
        files = []
        if shard.corpus.archive is None:
            files = [_stamps(shard.corpus, sample) for sample in shard.samples]
        settings = (
            self.config.limits,
            self.config.repetitions,
            shard.configurations,
            self._routing,
        )
        return _digest(
            shard.samples, shard.corpus.shared, settings, files, self.tools_fingerprint, self._nonce
        )

    @cached_property
    def _routing(self) -> object:
        return self.config.written()["routing"]

    def minutes(self, shard: Shard, attempt: int) -> int:
        """Enough for every run to reach its limit, and more on each retry."""
        seconds = self.config.repetitions * sum(
            count * self.config.limits_of(configuration).cpu_seconds
            for language, count in Counter(sample.language for sample in shard.samples).items()
            for configuration in shard.configurations
            if configuration.applies_to(shard.corpus.name, language)
        )
        return attempt * (5 + math.ceil(1.25 * seconds / 60))

    def megabytes(self, attempt: int) -> int:
        return attempt * (math.ceil(1.1 * self.config.limits.memory_mib) + 500)

    def _name(self) -> str:
        name = self._own_name(self.config.manifest) if self.config.manifest else self.config.study
        if name == _SHIPPED_STUDIES[0] and not self.config.asks_as_the_paper:
            name = "own"  # it has not named itself, and must not overwrite the paper's results
        for key, value in self.config.narrowing.items():
            words = "-".join(map(str, value)) if isinstance(value, list) else value
            name += f"+{key}-{words}"
        return name if len(name) < 120 else f"{name[:100]}+{_digest(name)[:8]}"

    def _own_name(self, manifest: Path) -> str:
        name = re.sub(r"[^\w.-]+", "_", manifest.stem).strip("._-") or "own"
        taken = {*_SHIPPED_STUDIES, *RESERVED_STUDIES, *map(str.lower, self.config.corpora)}
        return f"own-{name}" if name.lower() in taken else name

    def _listed_datasets(self) -> dict[str, Dataset]:
        if path := self.config.manifest:
            name, samples = self._own_name(path), own.read(path)
            return {
                name: Dataset(Corpus(name, path.parent, own=True), tuple(samples), len(samples))
            }
        if self.config.groups:
            root, samples = groups.read(self.config.groups, self.config.sample_is)
            source = Corpus(GROUPS, root, own=True, separate=True)
            return {GROUPS: Dataset(source, tuple(samples), len(samples))}
        found = {}
        for name, entry in self.config.corpora.items():
            if not self.config.asks_as_the_paper and self.config.is_skipped_by_all(name):
                continue
            samples = manifest.read(entry.manifest)
            if self.config.asks_as_the_paper and any(each.vulnerable is None for each in samples):
                raise invalid([f"corpora.{name}: has samples without a label, so it needs `run`"])
            source = corpus.configured(self.config, name, samples)
            found[name] = Dataset(source, tuple(samples[: entry.first]), len(samples))
        return found

    def _datasets(self) -> dict[str, Dataset]:
        config, found = self.config, self._listed_datasets()
        if problems := unknown("datasets", config.chosen_datasets, found):
            raise invalid(problems)
        if config.chosen_datasets:
            found = {name: found[name] for name in found if name in config.chosen_datasets}
        present = {sample.cwe for dataset in found.values() for sample in dataset.samples}
        if absent := [cwe for cwe in config.cwes if cwe not in present]:
            raise invalid([f"cwes: {', '.join(found)} has no sample of CWE-{absent[0]}"])
        narrowed = {}
        for name, dataset in found.items():
            kept = [each for each in dataset.samples if not config.cwes or each.cwe in config.cwes]
            if kept:
                narrowed[name] = replace(dataset, samples=tuple(kept[: config.limit]))
        return narrowed

    def _targets(self) -> dict[str, Target]:
        config = self.config
        kinds = {kind for dataset in self.datasets.values() for kind in dataset.table_kinds}
        main: tuple[TableKind, ...]
        main = tuple(k for k in (TableKind.GROUPS, TableKind.DETECTION_AND_TIME) if k in kinds)
        if config.asks_as_the_paper:
            several = any(s.other_cwes for each in self.datasets.values() for s in each.samples)
            kinds &= {TableKind.LINES, TableKind.EACH_CWE} if several else {TableKind.LINES}
            kinds, main = kinds.union(outputs.OF_THE_PAPER), (TableKind.COMPARISON,)
        if config.repetitions > 1:
            kinds.update(outputs.OF_REPETITIONS)
        targets = {ALL: Target(tables=tuple(kind for kind in TableKind if kind in kinds))}
        for name in config.configurations:
            targets[re.sub(r"\W", "_", name)] = Target(configurations=(name,), tables=main)
        return targets | config.targets if config.asks_as_the_paper else targets

    def _require_work_for_all(self) -> None:
        """A configuration without a sample in its language, or the reverse, is a mistake."""
        if self.config.asks_as_the_paper or self.config.narrowing:
            return
        problems = []
        for name, entry in self.config.configurations.items():
            named = self.config.run.get(name)
            idle = [key for key, dataset in self.datasets.items() if not dataset.is_run_by(entry)]
            if not named and len(idle) < len(self.datasets):
                continue
            if wrong := [key for key in idle if not named or key in named]:
                why = "skips" if entry.skips(wrong[0]) else "cannot read the language of"
                problems.append(f"run.{name}: would have no effect: it {why} {wrong[0]}")
        if problems:
            raise invalid(problems)

    def _view(self, name: str, target: Target) -> View:
        available = {k: v for k, v in self.config.configurations.items() if k not in self.skipped}
        wanted = list(available.values())
        if target.configurations is not None:
            wanted = [entry for entry in wanted if entry.name in target.configurations]
        language = target.language

        datasets = {}
        for key, dataset in self.datasets.items():
            if language and dataset.languages != [language]:
                kept = tuple(sample for sample in dataset.samples if sample.language == language)
                dataset = replace(dataset, samples=kept)
            named = dataset.corpus.own or target.datasets is None or key in target.datasets
            if named and any(map(dataset.is_run_by, wanted)):
                datasets[key] = (
                    dataset if self.config.asks_as_the_paper else _read_by(dataset, wanted)
                )
        needed = {entry.name for entry in wanted}
        if self.config.asks_as_the_paper:
            needed.add(BASELINE)
        if TableKind.WEIGHT_SENSITIVITY in target.tables:
            needed.add(ROUTED)
        return View(
            folder=self.folder if name == ALL else self.folder / name,
            datasets=datasets,
            configurations=tuple(
                entry
                for entry in available.values()
                if entry.name in needed and any(each.is_run_by(entry) for each in datasets.values())
            ),
            table_kinds=target.tables,
            shard_size=self.config.shard_size,
        )


def _read_by(dataset: Dataset, configurations: list[Configuration]) -> Dataset:
    """Without the samples that would have no outcome."""
    name = dataset.corpus.name
    read = [
        each for each in dataset.languages if any(c.applies_to(name, each) for c in configurations)
    ]
    if read == dataset.languages:
        return dataset
    return replace(
        dataset, samples=tuple(each for each in dataset.samples if each.language in read)
    )


def _stamps(corpus: Corpus, sample: Sample) -> object:
    try:
        program = corpus.program(sample)
    except (OSError, RaveError):
        return None  # preparing the dataset will say why
    return [(name, _stamp(program.root / name)) for name in program.sources + program.headers]


def _stamp(path: str | Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()
