"""Seeded order that does not depend on Python's version or on the order of the input."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest


def shuffled(names: Iterable[str], seed: int | str) -> list[str]:
    return sorted(names, key=lambda name: hashlib.sha256(f"{seed}:{name}".encode()).digest())


def interleaved(groups: Iterable[Sequence[str]]) -> list[str]:
    """One from each group in turn, so that every prefix is as even as the groups allow."""
    return [name for name in chain.from_iterable(zip_longest(*groups)) if name is not None]
