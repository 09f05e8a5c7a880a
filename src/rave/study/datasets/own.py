"""The user's own manifest: `path`, `cwe`, `vulnerable` and, if need be, more."""

import os
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from rave.core.errors import RaveError
from rave.study.config.validation import SOURCES, indented
from rave.study.datasets import labels, sheet
from rave.study.datasets.manifest import Sample, foreign_support, sample_name

MAX_MANIFEST_BYTES = 256 * 2**20
MAX_SOURCE_BYTES = 5 * 2**20
_YES = {"1", "1.0", "1,0", "true", "t", "yes", "y", "vulnerable"}
_NO = {"0", "0.0", "0,0", "false", "f", "no", "n", "safe"}


def read(manifest: Path) -> list[Sample]:
    """Samples with paths relative to the manifest. Every bad row is reported at once."""
    samples: dict[str, tuple[int, Sample]] = {}
    problems = []
    try:
        if manifest.stat().st_size > MAX_MANIFEST_BYTES:
            raise RaveError(f"{manifest} is larger than the limit of 256 MiB. Split it.")
        with manifest.open(encoding="utf-8-sig", newline="") as stream:
            for line, row in sheet.rows(stream, str(manifest), ("path", "cwe", "vulnerable")):
                sample, faults = _sample(row, str(manifest.parent))
                first, _ = samples.setdefault(sample.path, (line, sample))
                if first != line and row["path"]:
                    faults.append(f"{sample.path} is already on line {first}")
                problems += [f"line {line}: {fault}" for fault in faults]
    except OSError as error:
        raise RaveError(f"Cannot read the manifest {manifest}: {error.strerror}.") from error
    if problems:
        listed = indented(problems)
        raise RaveError(f"The manifest {manifest} has bad rows:{listed}\nNothing was run.")
    if not samples:
        raise RaveError(f"The manifest {manifest} lists no samples under its header.")
    return [sample for _, sample in samples.values()]


def _sample(row: dict[str, str], folder: str) -> tuple[Sample, list[str]]:
    faults = []
    path, size = _locate(row["path"], folder)
    if not row["path"]:
        faults.append("the path is empty")
    elif not path.endswith(SOURCES):
        faults.append(f"{row['path']} is not a file of C, Python, JavaScript or TypeScript")
    else:
        faults += _unreadable(row["path"], size)
    support = []
    for written in _paths(row.get("support", ""), folder):
        other, size = _locate(written, folder)
        faults += _unreadable(written, size)
        if other != path and other not in support:
            support.append(other)
    if row[""]:
        faults.append(f"{row['']!r} is beyond the last column; quote a cell that has a separator")
    label = row["vulnerable"].lower()
    if label not in _YES | _NO:
        faults.append(f"vulnerable is {row['vulnerable']!r}; write 1 or 0, TRUE or FALSE, yes or no")
    cwes: tuple[int, ...] = ()
    marks: tuple[labels.Mark, ...] = ()
    if row["cwe"]:
        try:
            cwes = labels.parse_cwes(row["cwe"])
        except ValueError as error:
            faults.append(str(error))
    elif label in _YES:
        faults.append("a vulnerable sample needs a cwe")
    if lines := row.get("lines") or row.get("line"):
        try:
            marks = labels.parse_marks(lines)
        except ValueError as error:
            faults.append(str(error))
        marks = tuple(replace(each, path="") if each.path == path else each for each in marks)
        if not faults:
            faults += labels.misplaced(marks, Path(folder), path, support)
    sample = Sample(
        sample_name(path),
        path,
        cwes[0] if cwes else None,
        label in _YES,
        support=tuple(support),
        other_cwes=cwes[1:],
        marks=marks,
    )
    return sample, faults + foreign_support(sample)


def _paths(cell: str, folder: str) -> list[str]:
    """Separated by spaces. One that has a space needs quotes, unless it stands alone."""
    if not cell:
        return []
    if _locate(cell, folder)[1] is not None:
        return [cell]
    return [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|(\S+)', cell)]


def _unreadable(written: str, size: int | None) -> list[str]:
    if size is None:
        return [f"{written} does not exist (paths are relative to the manifest)"]
    if size > MAX_SOURCE_BYTES:
        return [f"{written} is larger than the limit of 5 MiB"]
    return []


def _locate(written: str, folder: str) -> tuple[str, int | None]:
    """Windows writes backslashes, and macOS stores accents apart from their letters."""
    slashed = written.replace("\\", "/")
    for spelling in (written, *(unicodedata.normalize(form, slashed) for form in ("NFC", "NFD"))):
        path = os.path.normpath(spelling)
        if os.path.isfile(full := os.path.join(folder, path)):
            return path, os.path.getsize(full)
    return os.path.normpath(written), None
