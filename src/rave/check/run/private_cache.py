"""The run cache as a check uses it: closed to other users, and without the source's secrets."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from rave.check.memory import Memory
from rave.check.outcome import Verified
from rave.check.secrets.mask import Secrets
from rave.core.errors import RaveError
from rave.core.finding import Step
from rave.tools.cache import Cache, Record
from rave.tools.files import from_json

if TYPE_CHECKING:
    from rave.flow.snapshot import Snapshot


class PrivateCache(Cache):
    """Results wait in memory until the check is over, when its secrets are known.

    A cache that cannot be used costs time and earns a warning, but never stops a check.
    """

    def __init__(self, memory: Memory, *, fresh: bool) -> None:
        super().__init__(fresh=fresh)
        self._remembered = memory.records
        self.warnings: list[Step] = []
        self._waiting: dict[str, Record] = {}
        self._snapshots: dict[Path, Snapshot] = {}
        try:
            if not fresh:
                self.make_private("runs", "python", "javascript")
        except RaveError as error:
            self._in_memory = {}
            self._warn(str(error))

    @property
    def is_on_disk(self) -> bool:
        return self._in_memory is None

    def get(self, key: str) -> Record | None:
        record = self._remembered.get((self.folder, key)) or self._waiting.get(key)
        if not record and (record := super().get(key)):
            self._remember(record)
        return record

    def put(self, record: Record) -> None:
        self._waiting[record.key] = record
        self._remember(record)

    def _remember(self, record: Record) -> None:
        """At once, for the other checks of the workspace."""
        self._remembered.put((self.folder, record.key), record, len(record.execution.output))

    def put_snapshot(self, snapshot: "Snapshot", path: Path) -> None:
        self._snapshots[path] = snapshot

    def store(self, secrets: Secrets) -> None:
        """A result that needs a secret, such as an input with the password, is not kept."""
        if not self.is_on_disk:
            return
        for path, snapshot in self._snapshots.items():
            _without_secrets(snapshot, secrets).save(path)
        try:
            for record in self._waiting.values():
                if (output := _storable(record, secrets)) is not None:
                    super().put(replace(record, execution=replace(record.execution, output=output)))
        except RaveError as error:
            self._warn(str(error))

    def _warn(self, note: str) -> None:
        self.warnings.append(Step(str(self.folder), 0, note))


def _without_secrets(snapshot: "Snapshot", secrets: Secrets) -> "Snapshot":
    """A file whose facts quote a secret is left out, and so is analysed again next time."""
    kept = {}
    for path, each in snapshot.summaries.items():
        quoting = [each.alerts, each.writes, each.routes, each.registrations, each.gates]
        questions = list(each.needs.values())
        quoting_too = [each.tables, each.unchecked, each.problem, questions]
        texts = set(_texts(msgspec.to_builtins([*quoting, *quoting_too])))
        if all(secrets.masked(text) == text for text in texts - snapshot.parts.keys()):
            mentions = secrets.without_words(each.mentions, path)
            words = set(mentions.split())
            calls = " ".join(sorted(words.intersection(each.calls.split())))
            demonstrated = each.demonstrated & words
            kept[path] = replace(each, mentions=mentions, demonstrated=demonstrated, calls=calls)
    return replace(snapshot, summaries=kept)


def _storable(record: Record, secrets: Secrets) -> str | None:
    output = record.execution.output
    if record.tool == "rave":
        verified = from_json(output, Verified)
        # Equality would pass over the findings' inputs.
        return output if repr(secrets.masked(verified)) == repr(verified) else None
    if record.tool == "experience":  # the fuzzer learns a secret in pieces of any size and form
        return None if secrets.are_in_c else output
    try:
        report = json.loads(output)
    except ValueError:
        report = output
    if record.tool != "bandit":
        return None if any(map(secrets.occur_in, _texts(report))) else output
    for result in report["results"]:
        result.update(code="", issue_text=secrets.masked(result["issue_text"]))
    return json.dumps(report)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
