"""The settings of a check, and reading them from pyproject.toml."""

import difflib
import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic_core import SchemaValidator, core_schema

from rave.check import project
from rave.check.triage.gate import Gate
from rave.core.boundary import Boundary
from rave.core.detector import Detector
from rave.core.errors import RaveError
from rave.core.overlay import DISK, Overlay


@dataclass(frozen=True)
class Settings:
    include: Sequence[str | Path] = ()
    define: Sequence[str] = ()
    compile_commands: str | Path | None = None
    exclude: Sequence[str] = ()
    """Globs for the files and folders that a search of a folder passes over."""
    rules: Sequence[str | Path] = ()
    models: Sequence[str | Path] = ()
    seeds: Sequence[str | Path] = ()
    """Files, and folders of files, for the fuzzer to start from."""
    entry_points: Sequence[str] = ()
    """The C functions to start from, instead of `main` or all that a library exports."""
    preconditions: Sequence[str] = ()
    """What callers guarantee, each like `ring_new: capacity > 0`."""
    baseline: str | Path | None = None
    diff: str | None = None
    """A git commit. Only what the changes since then can affect is checked."""
    staged: bool = False
    """Whether to check what is in git's index, and of that only what the next commit changes."""
    force_exclude: bool = False
    """Whether `exclude` also holds for the files that are named."""
    edits: bool = False
    """Whether to work out the edits that mend findings, which takes a second check."""
    fail_on: Sequence[str] = ("suspected",)
    """The findings that fail the check, each entry like `proved,high`."""
    allow_unfinished: bool = False
    """Whether the check can pass with work that the budget left undone."""
    allow_unanalysed: bool = False
    """Whether the check can pass with files or functions that cannot be analysed."""
    require_reason: bool = False
    """Whether a comment must give a reason to suppress a finding."""
    counterexamples: str | Path | None = None
    """A folder for their inputs. A project's own settings cannot name a place to write."""
    timeout: float = 10
    """CPU seconds for one C program, or for each 3,000 lines of a larger one."""
    budget: float | None = None
    """CPU seconds for all C programs together."""
    jobs: int = os.cpu_count() or 1
    cache: bool = True
    detectors: Sequence[Detector] = ()
    """In addition to the built-in and the installed ones."""
    readable: Sequence[str | Path] = ()
    """Further folders that may be read, though headers are not looked for there."""
    distrusted: Sequence[Path] = field(default=(), compare=False)
    """The paths that a pyproject.toml names outside its own project. They are not read."""

    def __post_init__(self) -> None:
        for name in _LIMITS:
            value = getattr(self, name)
            if not _RULES[name].accepts(value):
                raise RaveError(f"{name} must be {_RULES[name].expected}, not {value!r}.")
        Gate(self.fail_on)
        if self.staged and self.diff is not None:
            raise RaveError("--staged and --diff cannot be used together.")


class _Rule:
    """On pydantic's core, which loads in a sixth of the time that its models take."""

    def __init__(self, schema: core_schema.CoreSchema, expected: str) -> None:
        self._validator = SchemaValidator(schema)
        self.expected = expected

    def accepts(self, value: object) -> bool:
        return self._validator.isinstance_python(value, strict=True)


_POSITIVE = "a positive number"
_STRING = _Rule(core_schema.str_schema(), "a string")
_STRINGS = _Rule(core_schema.list_schema(core_schema.str_schema()), "a list of strings")
_SWITCH = _Rule(core_schema.bool_schema(), "true or false")
_RULES = {
    "include": _STRINGS,
    "define": _STRINGS,
    "compile_commands": _STRING,
    "exclude": _STRINGS,
    "rules": _STRINGS,
    "models": _STRINGS,
    "seeds": _STRINGS,
    "entry_points": _STRINGS,
    "preconditions": _STRINGS,
    "baseline": _STRING,
    "fail_on": _STRINGS,
    "allow_unfinished": _SWITCH,
    "allow_unanalysed": _SWITCH,
    "require_reason": _SWITCH,
    "timeout": _Rule(core_schema.float_schema(gt=0, allow_inf_nan=False), _POSITIVE),
    "budget": _Rule(
        core_schema.nullable_schema(core_schema.float_schema(ge=0, allow_inf_nan=False)), _POSITIVE
    ),
    "jobs": _Rule(core_schema.int_schema(gt=0), _POSITIVE),
    "cache": _SWITCH,
}
"""The settings that pyproject.toml can have."""
_LIMITS = ("timeout", "budget", "jobs")
_PATHS = {"include", "rules", "models", "seeds", "baseline", "compile_commands"}


def from_pyproject(start: Path, overlay: Overlay = DISK, roots: Sequence[str] = ()) -> Settings:
    """`[tool.rave]` of the nearest pyproject.toml that has it. Its paths are relative to it.

    With `roots`, the search ends at those folders.
    """
    start = Path(os.path.abspath(start))
    for folder in (start, *start.parents):
        if roots and not Boundary(tuple(roots)).allows(folder / "pyproject.toml"):
            break
        if overlay.is_file(path := str(folder / "pyproject.toml")):
            try:
                if not (boundary := project.boundary_of([folder])).allows(path):
                    raise RaveError("it is a link that leads outside the project.")
                text = overlay.read(path).decode("utf-8-sig")
                table = tomllib.loads(text).get("tool", {}).get("rave")
                if table is not None:
                    given = dict(_setting(key, value, folder) for key, value in table.items())
                    listed = (
                        each if isinstance(each, tuple) else [each] for each in given.values()
                    )
                    paths = (each for values in listed for each in values if isinstance(each, Path))
                    outside = tuple(each for each in paths if not boundary.allows(each))
                    return Settings(**given, distrusted=outside)
            except (OSError, ValueError, AttributeError, RaveError) as error:
                raise RaveError(f"Invalid settings in {path}: {error}") from error
        if os.path.exists(folder / ".git"):
            break
    return Settings()


def _setting(key: str, value: Any, folder: Path) -> tuple[str, Any]:
    name = key.replace("-", "_")
    if name not in _RULES:
        near = difflib.get_close_matches(name, _RULES, n=1)
        hint = f" Did you mean {near[0]}?" if near else ""
        raise RaveError(f"[tool.rave] has no setting {key}.{hint}")
    if name in _LIMITS:
        return name, value  # for `Settings` to check
    rule = _RULES[name]
    if rule is _STRINGS and isinstance(value, str):
        value = [value]
    if not rule.accepts(value):
        raise RaveError(f"{key} must be {rule.expected}.")
    if rule is _STRINGS:
        return name, tuple(folder / text if name in _PATHS else text for text in value)
    return name, folder / value if name in _PATHS else value
