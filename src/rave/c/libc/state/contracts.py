"""How each library function can fail. `contracts.toml` has the table, and explains its keys."""

import errno
import functools
import tomllib
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from rave.c.machine.terms import byte_set

_CANNOT_FAIL = "cannot-fail"


class When(StrEnum):
    NEVER = "never"
    BEFORE = "before"
    AFTER = "after"
    INSIDE = "inside"


@dataclass(frozen=True)
class Contract:
    errors: tuple[int, ...] = ()
    listed: tuple[int, ...] = ()
    when: When = When.BEFORE
    gives: int | str | None = None
    checked: bool = False
    clobbers: bool = False

    @functools.cached_property
    def real(self) -> int:
        """As a set of bytes, like `allowed`."""
        return byte_set(self.errors)

    @functools.cached_property
    def allowed(self) -> int:
        return self.real | byte_set(self.listed)


NEVER = Contract(when=When.NEVER)
UNKNOWN = Contract(listed=tuple(number for number in sorted(errno.errorcode) if number < 128))
_STATED_IN_CODE: dict[str, Contract] = {}


def cannot_fail(name: str) -> None:
    """For a family of models that is made by a loop, and so is not listed in the table."""
    _STATED_IN_CODE[name] = NEVER


def of(name: str) -> Contract:
    if name.startswith(("__rave", "llvm.")):
        return NEVER
    return _table().get(name) or _STATED_IN_CODE.get(name, UNKNOWN)


@functools.cache
def _table() -> dict[str, Contract]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
    table = dict.fromkeys(" ".join(entries.pop(_CANNOT_FAIL).values()).split(), NEVER)
    for names, entry in entries.items():
        table |= dict.fromkeys(names.split(), _contract(entry))
    return table


def _contract(entry: dict[str, Any]) -> Contract:
    errors, listed = (
        tuple(getattr(errno, name) for name in entry.pop(key, "").split())
        for key in ("errors", "listed")
    )
    return Contract(errors, listed, When(entry.pop("when", When.BEFORE)), **entry)
