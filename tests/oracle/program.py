"""A program under test and its inputs, in memory and in a folder."""

import json
import shlex
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class FailedCall:
    """A system call that fails from its `first` use on."""

    name: str
    error: str
    """The name of an errno, or `short`."""
    first: int = 1


@dataclass(frozen=True)
class Input:
    """All that one run is given. Strings stand for bytes, as Latin-1."""

    stdin: str = ""
    arguments: tuple[str, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    failed_allocations: tuple[int, ...] = ()
    conditions: tuple[str, ...] = ()
    kinds: dict[str, str] = field(default_factory=dict)
    """By name, those of the `files` that are a `folder` or a `fifo`."""
    stdin_kind: str = "file"
    stdout_kind: str = "null"
    failed_call: FailedCall | None = None


@dataclass(frozen=True)
class Program:
    name: str
    source: str
    fault: str
    """The kind of fault that it has; empty if it is meant to be correct."""
    inputs: tuple[Input, ...]
    """The first one triggers the fault."""
    generated: bool = False
    hostile: bool = False
    """Whether it is also run in the hostile world."""


def save(program: Program, folder: Path, notes: list[str]) -> None:
    """Write a program so that `load` reads it back, with notes beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{program.name}.c").write_text(program.source, "latin-1")
    inputs = [asdict(given) for given in program.inputs]
    (folder / f"{program.name}.json").write_text(json.dumps(inputs, indent=2) + "\n")
    (folder / f"{program.name}.txt").write_text("\n".join(notes) + "\n", "utf-8")


def load(path: Path) -> Program:
    """Read NAME.c with NAME.stdin and NAME.args (shell quoting), or with a saved NAME.json."""
    if saved := _read(path.with_suffix(".json")):
        inputs = [_saved_input(**fields) for fields in json.loads(saved)]
    else:
        arguments = tuple(shlex.split(_read(path.with_suffix(".args"))))
        inputs = [Input(_read(path.with_suffix(".stdin")), arguments)]
        if inputs != [Input()]:
            inputs.append(Input())
    fault = "" if path.name.endswith("_ok.c") else "ready-made"
    return Program(path.stem, _read(path), fault, tuple(inputs))


def _saved_input(failed_call: dict[str, Any] | None = None, **fields: Any) -> Input:
    return Input(**fields, failed_call=FailedCall(**failed_call) if failed_call else None)


def _read(path: Path) -> str:
    return path.read_bytes().decode("latin-1") if path.exists() else ""
