"""Collect what helps the fuzzer from a project: sample files, and how its tests call it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rave.c.inputs.material import Material
from rave.check.discover.c.auxiliary import is_auxiliary
from rave.check.discover.gitignore import Ignored
from rave.check.discover.scope import Scope
from rave.check.files import Files
from rave.core.errors import RaveError

MAX_SEED_BYTES = 2**18
"""Of a longer file, only the start is taken."""
MAX_NAMED_SEEDS = 5000
_MOST_OF_A_KIND, _MOST_KINDS, _MOST_SOURCES, _MOST_LITERALS = 16, 24, 200, 300
_NO_SAMPLE = re.compile(r"^(readme|licen[sc]e|copying|makefile|cmakelists)|\.(am|in|cmake|o|a|sh)$")
_QUOTED = re.compile(r'"((?:\\.|[^"\\\n])*)"')
_LITERAL = re.compile(rf"(?:{_QUOTED.pattern}\s*)+")
_CALL = re.compile(r"(\w+)\s*\(")
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|(.))")


def of(scope: Scope, named: Sequence[str | Path], texts: Files) -> Material:
    def is_wanted(path: str) -> bool:
        is_hidden = f"{os.sep}." in f"{os.sep}{os.path.relpath(path, scope.top)}"
        return is_auxiliary(path, scope.top) and not is_hidden and not os.path.islink(path)

    sources = [
        texts[path].text
        for path in list(filter(is_wanted, scope.project_files("c")))[:_MOST_SOURCES]
    ]
    samples = _some_of_each_kind(filter(is_wanted, scope.other_files), Ignored(scope.top))
    lists = (path for path in scope.other_files if path.lower().endswith(".dict"))
    words = [word for path in filter(is_wanted, lists) for word in words_of(texts[path].text)]
    seeds = [*_named(named, texts), *samples, *_literals(sources)]
    bodies = (body for text in sources for body in text.split("\n}"))
    examples = [tuple(_CALL.findall(body)) for body in bodies]
    return Material(tuple(dict.fromkeys(filter(None, seeds))), tuple(examples), tuple(words))


def words_of(dictionary: str) -> list[bytes]:
    """Each line of a dictionary for AFL or libFuzzer is a comment, `"word"` or `name="word"`."""
    lines = (line for line in dictionary.splitlines() if not line.lstrip().startswith("#"))
    return [word for line in lines for word in _literals([line])]


def _start_of(path: str | Path) -> bytes:
    with open(path, "rb") as stream:
        return stream.read(MAX_SEED_BYTES)


def _named(places: Sequence[str | Path], texts: Files) -> Iterator[bytes]:
    for name in places:
        if not os.path.exists(name):
            raise RaveError(f"The seeds `{name}` do not exist.")
        place = Path(name)
        files = [each for each in sorted([place, *place.rglob("*")]) if each.is_file()]
        if not files:
            raise RaveError(f"The folder `{place}` has no seeds.")
        if len(files) > MAX_NAMED_SEEDS:
            raise RaveError(f"{place} has more than the limit of {MAX_NAMED_SEEDS:,} seeds.")
        for file in files:
            if not texts.boundary.allows(file):
                raise RaveError(
                    f"The seed {file} is outside the project, or is a link that leads there."
                )
            try:
                yield _start_of(file)
            except OSError as error:
                raise RaveError(f"Cannot read the seed {file}: {error.strerror}.") from error


def _some_of_each_kind(paths: Iterable[str], ignored: Ignored) -> Iterator[bytes]:
    """The smallest ones. What git ignores may be private, and could end up in a counterexample."""
    kinds: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        if os.path.isfile(path) and not _NO_SAMPLE.search(os.path.basename(path).lower()):
            kinds[os.path.splitext(path)[1].lower()].append(path)
    for kind in sorted(kinds.values(), key=len, reverse=True)[:_MOST_KINDS]:
        room = MAX_SEED_BYTES
        for path in sorted(kind, key=os.path.getsize)[:_MOST_OF_A_KIND]:
            with suppress(OSError):  # nobody has asked for this one
                if room > 0 and path not in ignored:
                    yield (seed := _start_of(path))
                    room -= len(seed)


def _literals(sources: Iterable[str]) -> list[bytes]:
    """The longest ones, which are most likely to be whole inputs."""
    found = (each[0] for text in sources for each in _LITERAL.finditer(text))
    joined = dict.fromkeys("".join(_QUOTED.findall(each)) for each in found)
    longest = sorted(joined, key=len, reverse=True)[:_MOST_LITERALS]
    return [_ESCAPE.sub(_unescaped, each.encode()) for each in longest]


def _unescaped(escape: re.Match[bytes]) -> bytes:
    octal, hexadecimal, letter = escape.groups()
    if letter:
        return {b"n": b"\n", b"r": b"\r", b"t": b"\t"}.get(letter, letter)
    return bytes([(int(octal, 8) if octal else int(hexadecimal, 16)) & 255])
