"""Add to a file of settings, and keep all that it has. Each returns None if nothing is lacking.

They raise `ValueError` for a file that they cannot add to.
"""

import json
import re
import textwrap
import tomllib
from typing import Any

import yaml

_REPOS = re.compile(r"(?m)^repos:[ \t]*(\[\s*\])?[ \t]*(#.*)?$\n?")


def into_json(text: str, wanted: dict[str, Any]) -> str | None:
    document = json.loads(text) if text.strip() else {}
    before = json.dumps(document)
    _merge(document, wanted, "the file")
    if json.dumps(document) == before:
        return None
    indent = re.search(r"\n([ \t]+)", text)
    return json.dumps(document, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"


def _merge(present: Any, wanted: Any, name: str) -> None:
    """What the user has made of our own entries stays as it is."""
    if isinstance(wanted, dict | list) and not isinstance(present, type(wanted)):
        raise ValueError(f"{name} is not {'a list' if isinstance(wanted, list) else 'an object'}")
    if isinstance(wanted, list):
        is_there = any(re.search(r"\brave\W* hook\b", json.dumps(each)) for each in present)
        present += [] if is_there else wanted
    elif isinstance(wanted, dict):
        for key, value in wanted.items():
            if key in present and key != "rave":
                _merge(present[key], value, json.dumps(key))
            present.setdefault(key, value)


def into_toml(text: str, table: tuple[str, str], values: dict[str, Any]) -> str | None:
    if not isinstance(present := tomllib.loads(text).get(table[0], {}), dict):
        raise ValueError(f"{table[0]} is not a table")
    if table[1] in present:
        return None
    lines = [
        f"[{'.'.join(table)}]",
        *(f"{key} = {json.dumps(each)}" for key, each in values.items()),
    ]
    merged = "\n\n".join(filter(None, [text.rstrip("\n"), "\n".join(lines)])) + "\n"
    tomllib.loads(merged)
    return merged


def into_pre_commit(text: str, repository: dict[str, Any]) -> str | None:
    """As text, so that comments are kept. The result is read back, to be sure of its meaning."""
    before = _loaded(text) or {}
    if not isinstance(before, dict) or not isinstance(repos := before.get("repos") or [], list):
        raise ValueError("it has no list of `repos`")
    if re.search(r'"id": "rave"', json.dumps(repos, default=str)):
        return None
    if not (head := _REPOS.search(text)):
        text = "\n".join(filter(None, [text.rstrip("\n"), "repos:\n"]))
        head = _REPOS.search(text)
    assert head
    first = re.compile(r"(?m)^( *)- ").search(text, head.end()) if repos else None
    block = textwrap.indent(
        yaml.safe_dump([repository], sort_keys=False), first[1] if first else "  "
    )
    title = " ".join(filter(None, ["repos:", head[2]]))
    merged = f"{text[: head.start()]}{title}\n{block}{text[head.end() :]}"
    if _loaded(merged) != {**before, "repos": [repository, *repos]}:
        raise ValueError("its `repos` are not written one below the other")
    return merged


def whole(text: str, wanted: str) -> str | None:
    """For a file that is all ours."""
    if text.strip() and "rave" not in text.lower():
        raise ValueError("it is about something else, and needs another name")
    return None if text.strip() else wanted


def _loaded(text: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from error
