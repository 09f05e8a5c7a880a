"""The run cache as a check uses it: closed to other users, and without the source's secrets."""

import json
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from rave.check.triage.secrets import Secrets
from rave.tools.cache import Cache, Record

_CLOCK_SLACK_SECONDS = 2


class PrivateCache(Cache):
    """Records wait in memory until the check is over, when its secrets are known."""

    def __init__(self, *, fresh: bool) -> None:
        super().__init__(fresh=fresh)
        self._waiting: dict[str, Record] = {}
        self._started = time.time() - _CLOCK_SLACK_SECONDS
        if not fresh:
            self.make_private("runs", "python")

    def get(self, key: str) -> Record | None:
        return self._waiting.get(key) or super().get(key)

    def put(self, record: Record) -> None:
        self._waiting[record.key] = record

    def store(self, secrets: Secrets) -> None:
        """A result that needs a secret, such as an input with the password, is not kept."""
        if self._in_memory is not None:
            return
        for path in self.folder.glob("python/[!.]*") if secrets.words else ():
            with suppress(OSError):
                if path.stat().st_mtime >= self._started:
                    _drop_secret_words(path, secrets)
        for record in self._waiting.values():
            output = record.execution.output
            if record.tool == "bandit":
                output = _without_code(output, secrets)
            elif _holds_secret(output, secrets):
                continue
            super().put(replace(record, execution=replace(record.execution, output=output)))


def _drop_secret_words(path: Path, secrets: Secrets) -> None:
    """The Python analysis keeps a list of each file's words."""
    from rave.python import snapshot

    stored, changed = snapshot.load(path), False
    for file, facts in stored.facts.items():
        kept = secrets.without_words(facts.mentions, file)
        changed |= kept.split() != facts.mentions.split()
        facts.mentions = kept
        facts.demonstrated.intersection_update(kept.split())
    if changed:
        snapshot.save(path, stored)


def _without_code(output: str, secrets: Secrets) -> str:
    report = json.loads(output)
    for result in report["results"]:
        result.update(code="", issue_text=secrets.prose(result["issue_text"]))
    return json.dumps(report)


def _holds_secret(output: str, secrets: Secrets) -> bool:
    def holds(value: Any) -> bool:
        if isinstance(value, dict):
            return any(map(holds, value.values()))
        if isinstance(value, list):
            return any(map(holds, value))
        return isinstance(value, str) and secrets.data(value) != value

    try:
        return holds(json.loads(output))
    except ValueError:
        return holds(output)
