"""Published numbers, from the file that `claims` names."""

from pathlib import Path

import yaml
from pydantic import Field, StrictBool, ValidationError

from rave.core.errors import RaveError
from rave.study.config import validation


class Claim(validation.Model):
    section: str = Field(coerce_numbers_to_str=True)
    claim: str
    published: int | float | None
    """None for a statement without a number, which is then not testable."""
    measure: str = ""
    """Names a function in `rave.study.paper.measures`."""
    where: dict[str, str] = Field(default_factory=dict)
    """That function's arguments."""
    below: StrictBool = False
    """The number is an upper bound, not a value."""
    same_samples: StrictBool = False
    """Ours are the paper's own, so there is no chance of a draw to allow for."""
    not_testable: str = ""
    why: str = ""
    """The cause, if our value differs and one is known."""
    shown_by: tuple[str, ...] = ()
    """Functions in `rave.study.paper.causes`, which add what the run shows of that cause."""


def load_claims(path: Path) -> list[Claim]:
    try:
        entries = yaml.safe_load(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise RaveError(f"Cannot read the claims in {path}: {error}") from error
    if not isinstance(entries, list):
        raise RaveError(f"Cannot read the claims in {path}: it should hold a list.")
    claims, problems = [], []
    for number, entry in enumerate(entries, start=1):
        try:
            claims.append(Claim.model_validate(entry))
        except ValidationError as error:
            problems += [f"claim {number}: {each}" for each in validation.problems(error, Claim)]
    if problems:
        raise RaveError(f"Cannot read the claims in {path}:{validation.indented(problems)}")
    return claims
