"""The run cache: one file per run, safe to share between processes and machines."""

import fcntl
import gzip
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import platformdirs

from rave.core.errors import RaveError
from rave.tools.files import write_atomically
from rave.tools.process import Ending, Execution
from rave.tools.run import Run

FORMAT = 1
_PRIVATE_FILE, _PRIVATE_FOLDER = 0o600, 0o700


@dataclass(frozen=True)
class Record:
    key: str
    tool: str
    version: str
    arguments: tuple[str, ...]
    execution: Execution

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)})

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Raises `ValueError` for anything but a whole record."""
        fields: dict[str, Any] = json.loads(text)
        try:
            if fields["format"] != FORMAT:
                raise ValueError(f"run record format {fields['format']} is not known")
            ran = fields["execution"]
            execution = Execution(**{**ran, "ending": Ending(ran["ending"])})
            arguments = tuple(fields["arguments"])
            return cls(fields["key"], fields["tool"], fields["version"], arguments, execution)
        except (KeyError, TypeError) as error:
            raise ValueError(f"incomplete run record: {error}") from error


def default_folder() -> Path:
    return Path(os.environ.get("RAVE_CACHE") or platformdirs.user_cache_path("rave"))


class Cache:
    def __init__(self, folder: Path | None = None, *, fresh: bool = False) -> None:
        """With `fresh`, nothing on disk is read or written; equal runs still happen once."""
        self.folder = (folder or default_folder()).expanduser()
        self._in_memory: dict[str, Record] | None = {} if fresh else None

    def make_private(self, *parts: str) -> None:
        """Close these folders inside it. The folder itself may be one with other uses."""
        with suppress(OSError):  # storing a result will say why
            self.folder.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
            is_all_ours = set(os.listdir(self.folder)) <= set(parts)
            if is_all_ours and self.folder.stat().st_uid == os.geteuid():
                self.folder.chmod(_PRIVATE_FOLDER)
            for folder in (self.folder / part for part in parts):
                folder.mkdir(_PRIVATE_FOLDER, exist_ok=True)
                if folder.stat().st_uid != os.geteuid():
                    raise RaveError(
                        f"The cache in {self.folder} belongs to another user, who could change "
                        "its results. Set RAVE_CACHE to a folder of your own, or use --no-cache."
                    )
                folder.chmod(_PRIVATE_FOLDER)

    def run(self, run: Run) -> Execution:
        """The stored result of `run`, which is carried out first if there is none."""
        if record := self.get(run.key):
            return record.execution
        with self._turn(run.key):
            if record := self.get(run.key):
                return record.execution
            execution = run.execute()
            if execution.ending.repeatable:
                self.put(Record(run.key, run.tool.name, run.tool.version, run.arguments, execution))
            return execution

    def get(self, key: str) -> Record | None:
        """A damaged entry counts as missing: gzip's checksum and the key inside both must hold."""
        if self._in_memory is not None:
            return self._in_memory.get(key)
        try:
            record = Record.from_json(gzip.decompress(self._path(key).read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error):
            return None
        return record if record.key == key else None

    def put(self, record: Record) -> None:
        if self._in_memory is not None:
            self._in_memory[record.key] = record
            return
        try:
            content = gzip.compress(record.to_json().encode())
            write_atomically(self._path(record.key), content, _PRIVATE_FILE)
        except OSError as error:
            raise RaveError(
                f"Cannot write to the run cache in {self.folder}: {error.strerror}. Make room "
                "there or set RAVE_CACHE to another folder."
            ) from error

    @contextmanager
    def _turn(self, key: str) -> Iterator[None]:
        """Wait for whoever is doing the same run. Without locks, it merely happens twice."""
        with ExitStack() as stack:
            if self._in_memory is None:
                with suppress(OSError):
                    path = self._path(key).with_suffix(".lock")
                    path.parent.mkdir(parents=True, exist_ok=True)
                    lock = stack.enter_context(path.open("w"))
                    stack.callback(path.unlink, missing_ok=True)
                    fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _path(self, key: str) -> Path:
        return self.folder / "runs" / key[:2] / f"{key}.json.gz"
