"""The types that the study's files share, and pydantic's errors in a user's words."""

import difflib
import re
import types
import typing
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
)
from pydantic_core import ErrorDetails

from rave.core.cwe import cwe_id, parse_cwe
from rave.source import javascript


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, serialize_by_alias=True)


class Language(StrEnum):
    C = "c"
    PYTHON = "python"
    JAVASCRIPT = "javascript"

    @property
    def suffixes(self) -> tuple[str, ...]:
        return {Language.C: (".c",), Language.PYTHON: (".py",)}.get(self, javascript.SUFFIXES)

    @classmethod
    def of(cls, path: str) -> "Language":
        return next((each for each in cls if path.lower().endswith(each.suffixes)), cls.C)


SOURCES = tuple(suffix for language in Language for suffix in language.suffixes)


def matching(pattern: str, expected: str) -> AfterValidator:
    """A constraint whose message says what is `expected`, and not the pattern."""
    compiled = re.compile(pattern)

    def check(text: str) -> str:
        if not compiled.fullmatch(text):
            raise ValueError(f"{text!r} is not {expected}")
        return text

    return AfterValidator(check)


def _cwe(written: object) -> int:
    # One spelling only: files are merged by their keys, and two would not replace each other.
    if not isinstance(written, str) or not re.fullmatch("CWE-[1-9][0-9]*", written):
        raise ValueError(f"{written!r} is not a CWE; write it like CWE-190")
    return parse_cwe(written)


def _path(written: object) -> Path:
    if not isinstance(written, str | Path) or not written:
        raise ValueError(f"{written!r} is not a path")
    return Path(written).expanduser()


def _as_list(written: object) -> object:
    return written if isinstance(written, list | tuple) else [written]


AsList = BeforeValidator(_as_list)
"""One item needs no brackets."""
Cwe = Annotated[int, BeforeValidator(_cwe), PlainSerializer(cwe_id)]
FilePath = Annotated[Path, BeforeValidator(_path)]
Count = Annotated[int, Field(strict=True, ge=1)]
Natural = Annotated[int, Field(strict=True, ge=0)]
Share = Annotated[float, Field(strict=True, ge=0, le=1)]
Text = Annotated[str, Field(min_length=1)]
Url = Annotated[str, matching(r"https?://.*", "an http or https URL")]
Name = Annotated[
    str,
    matching(
        r"[A-Za-z][A-Za-z0-9_.-]{0,59}",
        "a name: a letter, then up to 59 letters, digits and any of _ . -",
    ),
]
GroupName = Annotated[
    str, matching(r"\w[\w .+-]{0,79}", "a name of up to 80 letters, digits, spaces and _ . + -")
]

_EXPECTED = {
    "model_type": "a mapping of keys to values",
    "dict_type": "a mapping of keys to values",
    "tuple_type": "a list",
}
"""For the errors in which pydantic speaks of Python's types."""


def did_you_mean(word: object, known: Iterable[str]) -> str:
    near = difflib.get_close_matches(str(word), list(known), n=1)
    return f" (did you mean {near[0]!r}?)" if near else ""


def not_one_of(word: str, known: Iterable[str]) -> str:
    names = list(known)
    return f"{word!r} is not one of {', '.join(names)}{did_you_mean(word, names)}"


def unknown(key: str, names: Iterable[str] | None, known: Collection[str]) -> list[str]:
    """A problem for each of the names under `key` that refers to nothing."""
    return [f"{key}: {not_one_of(name, known)}" for name in names or () if name not in known]


def problems(error: ValidationError, model: type[BaseModel]) -> list[str]:
    """A line for each thing that is wrong, which names the key and the cause."""
    return [_describe(details, model) for details in error.errors()]


def _describe(error: ErrorDetails, model: type[BaseModel]) -> str:
    location, kind, given = error["loc"], error["type"], error["input"]
    if location[-1:] == ("[key]",):
        location = location[:-2]
    if kind in ("extra_forbidden", "invalid_key"):
        location, key = location[:-1], location[-1]
        cause = f"unknown key {key!r}{did_you_mean(key, _keys(_type_at(model, location)))}"
    elif kind == "missing":
        location, key = location[:-1], location[-1]
        cause = f"the key {key!r} is missing"
    elif kind == "value_error":
        cause = str(error["ctx"]["error"])
    elif kind in ("enum", "literal_error"):
        cause = not_one_of(given, re.findall("'([^']*)'", error["ctx"]["expected"]))
    elif kind in _EXPECTED:
        cause = f"should be {_EXPECTED[kind]}, not {given!r}"
    else:
        cause = f"{error['msg'].removeprefix('Input ')}, not {given!r}"
    where = ".".join(map(str, location))
    return f"{where}: {cause}" if where else cause


def _keys(model: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def _type_at(model: type[BaseModel], location: Sequence[str | int]) -> type[BaseModel]:
    for step in location:
        if typing.get_origin(model) in (dict, list):
            model = typing.get_args(model)[-1]
        else:
            model = _keys(model)[str(step)]
        if typing.get_origin(model) in (types.UnionType, typing.Union):
            model = typing.get_args(model)[0]  # the other is None
    return model


def indented(lines: Iterable[str]) -> str:
    return "".join(f"\n  {line}" for line in lines)
