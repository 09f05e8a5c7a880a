"""How each library function can fail. `contracts.toml` has the table, and explains its keys."""

import errno
import functools
import tomllib
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from rave.c.machine.terms import byte_set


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

    @functools.cached_property
    def real(self) -> int:
        """As a set of bytes, like `allowed`."""
        return byte_set(self.errors)

    @functools.cached_property
    def allowed(self) -> int:
        return self.real | byte_set(self.listed)


NEVER = Contract(when=When.NEVER)
_ANY_ERROR = tuple(number for number in sorted(errno.errorcode) if number < 128)
UNKNOWN = Contract(listed=_ANY_ERROR)
_COMPUTING: set[str] = set()


def only_computes(name: str) -> None:
    """For a family of models that is made by a loop, and so is not listed in the table."""
    _COMPUTING.add(name)


def of(name: str) -> Contract:
    return NEVER if _is_our_own(name) else _table().contracts.get(name, UNKNOWN)


def is_complete(name: str) -> bool:
    """Whether its model gives every result of the real function, or says what it leaves out."""
    return _is_our_own(name) or name in _table().complete


def is_realistic(name: str) -> bool:
    """Whether its model gives only results that can happen, or marks them as guesses."""
    return is_complete(name) or name in _table().realistic


def _is_our_own(name: str) -> bool:
    return name in _COMPUTING or name.startswith(("__rave", "llvm."))


class _Table(NamedTuple):
    contracts: dict[str, Contract]
    complete: set[str]
    realistic: set[str]


@functools.cache
def _table() -> _Table:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
    computing = entries["cannot-fail"]["computing"].split()
    complete, realistic, infallible = (
        set(" ".join(entries.pop(key).values()).split())
        for key in ("complete", "realistic", "cannot-fail")
    )
    contracts = dict.fromkeys(infallible, NEVER)
    for names, entry in entries.items():
        contracts |= dict.fromkeys(names.split(), _contract(entry))
    return _Table(contracts, complete.union(computing), realistic)


def _numbers(names: str) -> tuple[int, ...]:
    return _ANY_ERROR if names == "any" else tuple(getattr(errno, name) for name in names.split())


def _contract(entry: dict[str, Any]) -> Contract:
    errors, listed = (_numbers(entry.pop(key, "")) for key in ("errors", "listed"))
    return Contract(errors, listed, When(entry.pop("when", When.BEFORE)), **entry)
