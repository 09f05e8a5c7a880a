"""Unlabelled code in folders, one or more for each group."""

import glob
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rave.core.errors import RaveError
from rave.source.javascript import kinds, resolution
from rave.study.config.sections import SampleUnit
from rave.study.config.validation import SOURCES, Language, did_you_mean, indented
from rave.study.datasets import linking
from rave.study.datasets.manifest import Sample, sample_name

_NOT_THEIR_CODE = ("__pycache__", "__MACOSX", "node_modules", "site-packages")


def read(groups: Mapping[str, Sequence[str]], unit: SampleUnit) -> tuple[Path, list[Sample]]:
    """The folder that holds all groups, and the samples below it, task by task."""
    folders = _folders(groups)
    root = os.path.commonpath([os.path.dirname(folder) for folder in folders])
    samples: list[Sample] = []
    for folder, group in folders.items():
        prefix = os.path.relpath(folder, root)
        if unit is SampleUnit.FILE:
            samples += (_of_file(prefix, path, group) for path in _files(folder, SOURCES))
        else:
            samples += _of_folders(root, prefix, group)
    filled = {sample.group for sample in samples}
    if empty := [group for group in groups if group not in filled]:
        problems = (f"groups.{g}: {', '.join(groups[g])} has no source file" for g in empty)
        raise RaveError(f"A group is empty:{indented(problems)}\nNothing was run.")
    samples.sort(key=lambda sample: sample.task)
    return Path(root), samples


def _folders(groups: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Each folder's group."""
    folders: dict[str, str] = {}
    problems = []
    for group, patterns in groups.items():
        for written in patterns:
            pattern = os.path.expanduser(written)
            matches = [pattern] if os.path.isdir(pattern) else sorted(glob.glob(pattern))
            if not (found := [os.path.abspath(each) for each in matches if os.path.isdir(each)]):
                problems.append(f"groups.{group}: {written} {_why_not(pattern)}")
            for folder in found:
                if folders.setdefault(folder, group) != group:
                    problems.append(f"groups.{group}: {written} is in {folders[folder]} too")
    for folder, group in folders.items():
        for outer in map(str, Path(folder).parents):
            if outer in folders:
                problems.append(f"groups.{group}: {folder} is in {folders[outer]} too")
    if problems:
        raise RaveError(f"Cannot read the groups:{indented(problems)}\nNothing was run.")
    return folders


def _why_not(pattern: str) -> str:
    if os.path.exists(pattern):
        return "is a file, not a folder"
    beside = glob.glob(os.path.join(glob.escape(os.path.dirname(pattern.rstrip("/"))), "*"))
    where = "" if os.path.isabs(pattern) else f"; paths are relative to {os.getcwd()}"
    return f"does not exist{did_you_mean(pattern, beside)}{where}"


def _files(folder: str, suffixes: tuple[str, ...]) -> Iterator[str]:
    """Relative to `folder`, without hidden files, installed packages and what a build has made."""

    def refuse(error: OSError) -> None:
        raise RaveError(f"Cannot read {error.filename}: {error.strerror}.")

    for parent, children, names in os.walk(folder, onerror=refuse):
        children[:] = sorted(c for c in children if c[0] != "." and c not in _NOT_THEIR_CODE)
        prefix = f"{parent[len(folder) + 1 :]}/" if parent != folder else ""
        paths = (prefix + n for n in sorted(names) if n.endswith(suffixes) and n[0] != ".")
        yield from (path for path in paths if not kinds.kind_of_product(path, "", ""))


def _of_file(prefix: str, inside: str, group: str) -> Sample:
    path = f"{prefix}/{inside}"
    return Sample(sample_name(path), path, None, None, group=group, task=inside.rpartition(".")[0])


def _of_folders(root: str, prefix: str, group: str) -> Iterator[Sample]:
    """A sample for each language of each folder, and for each file that stands beside those."""
    by_task: dict[str, list[str]] = {}
    settings: dict[str, list[str]] = {}
    for inside in _files(os.path.join(root, prefix), (*SOURCES, ".h", ".json")):
        task, slash, _ = inside.partition("/")
        if inside.endswith(".json"):
            if resolution.is_settings(inside):
                settings.setdefault(task, []).append(f"{prefix}/{inside}")
        elif slash:
            by_task.setdefault(task, []).append(f"{prefix}/{inside}")
        elif inside.endswith(SOURCES):
            yield _of_file(prefix, inside, group)
    for task, paths in by_task.items():
        for language in (Language.PYTHON, Language.JAVASCRIPT):
            if not (same := [path for path in paths if path.endswith(language.suffixes)]):
                continue
            own, *others = sorted(same, key=lambda path: path.endswith("/__init__.py"))
            if language is Language.JAVASCRIPT:  # these say what its imports mean
                others += settings.get(task, ())
            yield Sample(
                sample_name(own), own, None, None, support=tuple(others), group=group, task=task
            )
        in_c = [path for path in paths if path.endswith(".c")]
        mains = [path for path in in_c if linking.has_main(os.path.join(root, path))]
        # Two programs cannot be linked together. Each gets all that has no `main`.
        for own in mains or in_c[:1]:
            rest = (
                p for p in paths if p != own and p not in mains and Language.of(p) is Language.C
            )
            yield Sample(
                sample_name(own), own, None, None, support=tuple(rest), group=group, task=task
            )
