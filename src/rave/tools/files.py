"""Hashing, atomic writing, and dataclasses as JSON."""

import hashlib
import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

_T = TypeVar("_T")


def to_json(value: object) -> str:
    """msgspec's own encoder refuses the name of a file that is not UTF-8."""
    return json.dumps(msgspec.to_builtins(value))


def from_json(text: str | bytes, kind: type[_T]) -> _T:
    """Raises `ValueError` for anything but a whole value of that kind."""
    try:
        return msgspec.convert(json.loads(text), kind)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from error


def sha256_file(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest_of_folders(*folders: Path) -> str:
    """Of code and data, so that results are never reused across versions of them."""
    digest = hashlib.sha256()
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that is renamed to `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    with atomic(path) as scratch:
        scratch.touch(mode)
        scratch.write_bytes(content)


def overwrite(path: Path, content: bytes) -> None:
    """Write a user's file atomically. A link to it stays a link, and its permissions stay."""
    with atomic(real := path.resolve()) as scratch:
        scratch.touch()
        if real.exists():
            shutil.copymode(real, scratch)
        scratch.write_bytes(content)
