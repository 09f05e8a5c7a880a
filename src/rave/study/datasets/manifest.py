"""Samples, and the manifests that pin them."""

import csv
import hashlib
import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, ValidationError, model_validator

from rave.core.errors import RaveError
from rave.core.program import Program
from rave.study.config import validation
from rave.study.config.validation import SOURCES, Cwe, GroupName, Language, matching
from rave.study.datasets.changes import Change
from rave.study.datasets.labels import Mark, parse_marks
from rave.tools.files import write_atomically

_BEYOND = "cells beyond the last column"


@dataclass(frozen=True, slots=True)
class Sample:
    name: str
    path: str
    cwe: int | None
    vulnerable: bool | None
    """None if it has no label."""
    authors_label: bool | None = None
    variant: str = ""
    defines: tuple[str, ...] = ()
    support: tuple[str, ...] = ()
    sha256: str = ""
    other_cwes: tuple[int, ...] = ()
    marks: tuple[Mark, ...] = ()
    group: str = ""
    task: str = ""
    change: Change = Change.NONE
    left_out: str = ""
    """Why it is counted but not analysed."""

    @property
    def language(self) -> Language:
        return Language.of(self.path)

    def program(self, root: Path) -> Program:
        """As the manifest lists it."""
        linked = tuple(path for path in self.support if path.endswith(self.language.suffixes))
        headers = tuple(path for path in self.support if path not in linked)
        return Program(
            root=root,
            sources=(self.path, *linked),
            headers=headers,
            include_dirs=tuple(dict.fromkeys(str(PurePosixPath(path).parent) for path in headers)),
            defines=self.defines,
        )


def sample_name(path: str) -> str:
    """With ./ before it, a spreadsheet does not take a name like =x.c for a formula."""
    return f"./{path}" if path[0] in "=+-@" else path


def foreign_support(sample: Sample) -> list[str]:
    """A problem for each source that no analyser of the sample's language would read."""
    foreign = tuple(s for each in Language if each is not sample.language for s in each.suffixes)
    return [
        f"{path} is not in the language of {sample.path}; make it a sample of its own"
        for path in sample.support
        if path.endswith(foreign)
    ]


_INSIDE = r"(?!/)(?!.*\.\./)"
_SOURCE = f"({'|'.join(map(re.escape, SOURCES))})"
_OrEmpty = BeforeValidator(lambda cell: cell or None)
_Words = BeforeValidator(lambda cell: (cell or "").split())
_SupportPath = Annotated[str, matching(f"{_INSIDE}.+", "a path inside the dataset")]


class _Row(validation.Model):
    """Of a manifest that `corpora` names. docs/datasets.md describes the columns."""

    sample: Annotated[str, matching(r"\w.*", "a name that starts with a letter or a digit")]
    path: Annotated[str, matching(rf"{_INSIDE}.+{_SOURCE}", "a source file inside the dataset")]
    cwe: Annotated[tuple[Cwe, ...], _Words] = ()
    vulnerable: Annotated[Literal["0", "1"] | None, _OrEmpty] = None
    authors_label: Annotated[Literal["0", "1"] | None, _OrEmpty] = None
    variant: str = ""
    defines: Annotated[tuple[str, ...], _Words] = ()
    support: Annotated[tuple[_SupportPath, ...], _Words] = ()
    sha256: Annotated[str, matching("([0-9a-f]{64})?", "a SHA-256 hash in lower case")] = ""
    lines: Annotated[tuple[Mark, ...], BeforeValidator(lambda cell: parse_marks(cell or ""))] = ()
    group: Annotated[GroupName | None, _OrEmpty] = None
    task: str = ""
    change: Change = Change.NONE
    left_out: str = ""

    @model_validator(mode="after")
    def _is_labelled_or_grouped(self) -> Self:
        if self.vulnerable is None and (self.cwe or self.lines or not self.group):
            raise ValueError(
                "vulnerable is missing; only a sample with a group and no label can do without"
            )
        return self

    def as_sample(self) -> Sample:
        return Sample(
            name=self.sample,
            path=self.path,
            cwe=self.cwe[0] if self.cwe else None,
            vulnerable=None if self.vulnerable is None else self.vulnerable == "1",
            authors_label=None if self.authors_label is None else self.authors_label == "1",
            variant=self.variant,
            defines=self.defines,
            support=self.support,
            sha256=self.sha256,
            other_cwes=self.cwe[1:],
            marks=self.lines,
            group=self.group or "",
            task=self.task,
            change=self.change,
            left_out=self.left_out,
        )


def with_lf(content: bytes) -> bytes:
    """The form in which samples are hashed and stored, whatever line ends their archive has."""
    return content.replace(b"\r\n", b"\n")


def digest(content: bytes) -> str:
    return hashlib.sha256(with_lf(content)).hexdigest()


def read(path: Path) -> list[Sample]:
    samples, problems = [], []
    for line, row in enumerate(read_rows(path), start=2):
        if beyond := row.pop(_BEYOND, None):
            problems.append(f"line {line}: {beyond[0]!r} is beyond the last column")
        try:
            sample = _Row.model_validate(row).as_sample()
        except ValidationError as error:
            faults = validation.problems(error, _Row)
        else:
            faults = foreign_support(sample)
            samples.append(sample)
        problems += [f"line {line}: {fault}" for fault in faults]
    names = Counter(sample.name for sample in samples)
    problems += [f"{name} is listed {count} times" for name, count in names.items() if count > 1]
    if problems:
        listed = validation.indented(problems)
        raise RaveError(
            f"Invalid manifest {path}:{listed}\ndocs/datasets.md describes its columns."
        )
    return samples


def read_rows(path: Path) -> list[dict[str, str]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream, restkey=_BEYOND))
    except (OSError, UnicodeError) as error:
        raise RaveError(f"Cannot read {path}: {error}. Check the configuration.") from error


def write_rows(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_atomically(path, text.getvalue().encode())
