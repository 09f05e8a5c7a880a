"""Read model files, ours and the user's, and say what is wrong with one."""

import functools
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from rave.core.cwe import parse_cwe
from rave.core.errors import RaveError
from rave.flow.facts import Mark
from rave.flow.models.schema import ModelFile, Source, listed
from rave.tools.yaml_file import read_yaml

_WEAKNESSES = Path(__file__).with_name("weaknesses.yaml")
CHOICE = re.compile(r"\{([^{}]*)\}")
_NAME = re.compile(r"[\w.*?()\[\]=$@/-]+")
_MAX_CHOICES = 1000
_COMPOUND_KINDS = {"program", "arguments", "page"}
"""`sinks.payloads` takes these apart into other kinds."""


@functools.cache
def built_in(folder: Path) -> dict[str, ModelFile]:
    """A front end's own models, and the weaknesses that all share."""
    return {path.stem: _read(path) for path in (_WEAKNESSES, *at(folder))}


def at(place: Path) -> list[Path]:
    """A file, or those in a folder and below it."""
    return [place] if place.is_file() else sorted(place.rglob("*.y*ml"))


def of_user(places: Sequence[Path], ours: Iterable[ModelFile]) -> list[ModelFile]:
    models: dict[Path, ModelFile] = {}
    for place in places:
        if not (paths := at(place)):
            raise RaveError(f"There are no .yaml model files in {place}.")
        models |= {path: _read(path) for path in paths}
    known = [*ours, *models.values()]
    for path, model in models.items():
        try:
            validate(model, known)
        except (ValueError, re.error) as error:
            raise _invalid(path, error) from error
    return list(models.values())


def _read(path: Path) -> ModelFile:
    try:
        return msgspec.convert(read_yaml(path, "model"), ModelFile)
    except msgspec.ValidationError as error:
        raise _invalid(path, error) from error


def _invalid(path: Path, error: Exception) -> RaveError:
    return RaveError(f"The model in {path} is not valid: {error}. See docs/extending.md.")


def validate(model: ModelFile, known: Sequence[ModelFile]) -> None:
    weaknesses = [weakness for each in known for weakness in each.weaknesses]
    ids, kinds = [each.id for each in weaknesses], {each.kind for each in weaknesses} - {""}
    for weakness in model.weaknesses:
        parse_cwe(weakness.cwe)
        re.compile(weakness.built_like)
        if ids.count(weakness.id) > 1:
            raise ValueError(f"two weaknesses have the id {weakness.id}")
    for name in (*(misuse.weakness for misuse in model.misuses), *model.advice):
        if name not in ids:
            raise ValueError(f"no weakness has the id {name}")
    used = {kind for sink in model.sinks for kind in listed(sink.kind)}
    ruled_out = {kind for each in model.sanitisers for kind in each.kinds or ()}
    ruled_out |= {kind for each in model.validators for kind in each.kinds}
    if unknown := ((used - _COMPOUND_KINDS) | (ruled_out - set(Mark))) - kinds:
        raise ValueError(f"no weakness has the kind {min(unknown)} ({', '.join(sorted(kinds))})")
    for signature in model.signatures:
        if len(signature.parameters) != len(signature.values):
            raise ValueError("a signature needs as many `values` as `parameters`")
        for expression in (*signature.parameters, signature.returns_html):
            re.compile(expression)
    for program in model.programs:
        for expression in (program.name, program.script_after, program.takes_value):
            re.compile(expression)
    for matcher in model.matchers():
        if not matcher.match and not (
            isinstance(matcher, Source) and (matcher.parameter or matcher.variable)
        ):
            raise ValueError(f"a {type(matcher).__name__.lower()} has no `match`")
        for pattern in listed(matcher.match):
            _validate_pattern(pattern)
        key = matcher.key if isinstance(matcher, Source) else ""
        for expression in (*matcher.when.values(), *matcher.unless.values(), matcher.mentions, key):
            re.compile(expression)


def _validate_pattern(pattern: str) -> None:
    if not _NAME.fullmatch(CHOICE.sub("x", pattern)):
        raise ValueError(f"{pattern!r} is not a dotted name")
    if math.prod(choice.count(",") + 1 for choice in CHOICE.findall(pattern)) > _MAX_CHOICES:
        raise ValueError(f"{pattern!r} stands for more than {_MAX_CHOICES} names")
