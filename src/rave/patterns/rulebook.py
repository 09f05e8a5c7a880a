"""The user's own rules, in Semgrep's format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rave.core.cwe import parse_cwe
from rave.core.errors import RaveError
from rave.tools.yaml_file import read_yaml

_LANGUAGES = {
    "c": "c",
    **dict.fromkeys(("python", "python3", "py"), "python"),
    **dict.fromkeys(("javascript", "js", "typescript", "ts"), "javascript"),
}


@dataclass(frozen=True)
class Rule:
    id: str
    language: str
    cwe: int
    message: str
    definition: Mapping[str, Any]
    metadata: Mapping[str, Any]
    near: str
    """A regular expression. A function that does not match it has no source of this rule."""

    @property
    def follows_flow(self) -> bool:
        return self.definition.get("mode") == "taint"


def load(folders: Sequence[Path]) -> list[Rule]:
    rules: list[Rule] = []
    for folder in folders:
        files = [folder] if folder.is_file() else sorted(folder.rglob("*.y*ml"))
        if not files:
            raise RaveError(f"There are no .yaml rule files in {folder}.")
        rules += (rule for path in files for rule in _read(path))
    seen = set()
    for rule in rules:
        if (rule.id, rule.language) in seen:
            raise RaveError(f"Two rules have the id {rule.id}. Rename one.")
        seen.add((rule.id, rule.language))
    return rules


def _read(path: Path) -> Iterator[Rule]:
    document = read_yaml(path, "rules")
    if not isinstance(document, dict) or not isinstance(document.get("rules"), list):
        raise RaveError(f"{path} has no list named `rules`. See docs/extending.md.")
    for number, entry in enumerate(document["rules"], start=1):
        try:
            metadata, listed = entry.get("metadata") or {}, entry["languages"]
            cwe = metadata["cwe"][0] if isinstance(metadata["cwe"], list) else metadata["cwe"]
            languages = {_LANGUAGES[name.lower()] for name in listed if name.lower() in _LANGUAGES}
            if not languages:
                raise ValueError(
                    "its languages include none of c, python, javascript and typescript"
                )
            for language in sorted(languages):
                definition = {
                    "severity": "WARNING",
                    **entry,
                    "languages": ["typescript" if language == "javascript" else language],
                    "metadata": {},
                }
                near = definition.pop("near", "")
                near = re.compile("|".join(near) if isinstance(near, list) else near).pattern
                number_only = parse_cwe(re.split(r":\s", str(cwe))[0])
                yield Rule(
                    entry["id"], language, number_only, entry["message"], definition, metadata, near
                )
        except (KeyError, ValueError, TypeError, AttributeError, IndexError, re.error) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise RaveError(
                f"Rule {number} in {path} is not valid: {cause}. A rule needs an id, languages, a "
                "message and metadata.cwe."
            ) from error
