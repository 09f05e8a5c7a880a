"""Mask secrets by their values. Every report, error and cached result passes through here."""

import dataclasses
import functools
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cached_property
from typing import Any, TypeVar, cast

from rave.check.files import Files
from rave.check.outline import Outline
from rave.check.secrets import names, search
from rave.check.secrets.literals import Signatures, unescaped, utf8
from rave.core.finding import Finding, Input

MASK = "****"
_CWES = frozenset({259, 321, 798})
_SHORTEST = 4
"""Fewer bytes than these say nothing of a secret, and occur everywhere."""
_NOT_FROM_THE_SOURCE = frozenset(
    {"path", "files", "unreached", "skipped", "rules", "fingerprint", "routes", "name"}
    | {
        "language",
        "obligations",
        "lines",
        "suppressed",
        "excused",
        "counterexample",
        "replay",
        "unanalysed",
    }
)
_MASKED_AS_LINES = frozenset({"excerpt", "listing"})
_EVERYDAY = frozenset(
    {"admin", "default", "demo", "example", "guest", "mysql", "pass", "password", "postgres"}
    | {"root", "secret", "test", "token", "user"}
)
_QUOTED = re.compile(
    r"""`(?P<code>[^`]*)`|(?:(?P<byte>\b\d{1,3}), )?"(?P<data>(?:\\.|[^"\\])*)"|'[^']*'"""
    r"|(?P<number>(?<=reads )\d+|(?<=returns )\d+|(?<=comes up with )\d+)\b(?!, \")"
)
_ONE_BYTE = re.compile(r"(?s)\\x[\da-f]{2}|\\.|.")
_LEADING_QUOTE = re.compile(r"""["']([^"'`]{2,}?)\.\.\.""")
_BANDITS_QUOTE = re.compile(r"(?s)(?<=hardcoded password: ').*(?=')")
_UNDECODED = utf8("\ufffd")
_Place = tuple[int, int]
_T = TypeVar("_T")


class Secrets:
    def __init__(
        self,
        findings: Iterable[Finding],
        paths: Iterable[str],
        files: Files,
        defines: Iterable[str] = (),
    ) -> None:
        """Those that `findings` point at, and those that a name or a form betrays in `paths`.

        `defines` are the macros that are given with -D, as NAME=VALUE.
        """
        self._files = files
        flagged: dict[str, set[int]] = {path: set() for path in paths}
        for finding in findings:
            steps = (*finding.flow, *filter(None, [finding.cause]))
            for path in (finding.path, *(step.path for step in steps)):
                flagged.setdefault(path, set())
            if finding.cwe in _CWES:
                flagged[finding.path].add(finding.line)
                for step in finding.flow[:1]:
                    flagged[step.path].add(step.line)
        self._paths = list(flagged)
        known = search.signatures(files[path] for path in flagged)
        frozen = json.dumps({name: list(each.items()) for name, each in known.items()})
        self._places: dict[str, list[_Place]] = defaultdict(list)
        macros = "".join(
            f"#define {each.replace('=', ' ', 1)}\n" for each in dict.fromkeys(defines)
        )
        found = search.secrets_in(Outline(macros, "c"), (), known)
        self.are_in_c = bool(found)
        for path, lines in flagged.items():
            for secret in files[path].derived(_secrets_in, frozenset(lines), frozen):
                self.are_in_c |= files[path].language == "c"
                self._places[path] += ((span.start, span.end) for span in secret.spans)
                found.append(secret)
        self._values = {secret.value for secret in found}
        self._spellings = {each for secret in found for each in _spellings(secret)}
        self._lines: dict[str, list[str]] = {}

    def masked(self, value: _T) -> _T:
        """A report, or any part of one, with every text in it masked."""
        return cast("_T", self._masked(value, in_pieces=False))

    def lines(self, path: str) -> list[str]:
        """A file's lines, masked."""
        if path not in self._lines:
            places = tuple(self._places.get(path, ()))
            self._lines[path] = self._files[path].derived(_masked_lines, places, self._rare)
        return self._lines[path]

    def occur_in(self, text: str) -> bool:
        """Whether any is there, even one that is an everyday word."""
        return any(each in text for each in self._spellings)

    def without_words(self, listed: str, path: str) -> str:
        """`listed` has the words of the file. A word that its code has too is no secret."""
        hidden = self._words.intersection(listed.split())
        if hidden:
            hidden.difference_update(re.findall(r"\w+", self._files[path].code))
        return " ".join(word for word in listed.split() if word not in hidden)

    def _masked(self, value: Any, in_pieces: bool) -> Any:
        """With `in_pieces`, the text is about an input that has a secret, maybe byte by byte."""
        if not value:
            return value
        if isinstance(value, str) and not isinstance(value, Enum):
            return self._prose(value, in_pieces)
        if isinstance(value, list | tuple):
            return type(value)(self._masked(each, in_pieces) for each in value)
        if isinstance(value, Mapping):
            return {key: self._masked(each, in_pieces) for key, each in value.items()}
        if not dataclasses.is_dataclass(value) or isinstance(value, type):
            return value
        if isinstance(value, Input):
            return self._input(value, in_pieces)
        in_pieces = in_pieces or (isinstance(value, Finding) and self._is_given_one(value))
        texts = {each.name for each in dataclasses.fields(value)}
        texts -= _NOT_FROM_THE_SOURCE | _MASKED_AS_LINES
        changes = {name: self._masked(getattr(value, name), in_pieces) for name in texts}
        is_same = all(new == getattr(value, name) for name, new in changes.items())
        return value if is_same else dataclasses.replace(value, **changes)

    def _input(self, given: Input, in_pieces: bool) -> Input:
        def data(text: str) -> str:
            return _hide(text, self._in_data(text, in_pieces))

        return dataclasses.replace(
            given,
            stdin=data(given.stdin),
            arguments=tuple(map(data, given.arguments)),
            environment={data(name): data(value) for name, value in given.environment.items()},
            files={data(name): data(content) for name, content in given.files.items()},
            kinds={data(name): kind for name, kind in given.kinds.items()},
            conditions=self._masked(given.conditions, in_pieces),
        )

    def _is_given_one(self, finding: Finding) -> bool:
        """Whether its counterexample has a secret, in one piece or over several reads."""
        if not self._values:
            return False
        given = finding.input or Input()
        texts = [given.stdin, "".join(given.arguments), *given.environment.values()]
        texts += given.files.values()
        for notes in ([step.note for step in finding.flow], given.conditions):
            quotes = (each for note in notes for each in _QUOTED.finditer(note))
            texts.append("".join(map(_bytes_told, quotes)))
        return any(self._in_data(text, in_pieces=False) for text in texts)

    def _prose(self, text: str, in_pieces: bool) -> str:
        text = _BANDITS_QUOTE.sub(MASK, text)
        if not self._values:
            return text
        places = [each.span() for each in self._rare.finditer(text)]
        for quote in _QUOTED.finditer(text):
            if quote["code"]:
                places += _shifted(self._in_code(quote["code"]), quote.start("code"))
            elif quote["data"]:
                inside = self._in_escaped(quote["data"], in_pieces)
                whole = [quote.span()] if quote["byte"] and inside else []
                places += whole or _shifted(inside, quote.start("data"))
            elif quote["number"] and in_pieces:
                if quote[0] in self._values or self._in_data(_bytes_told(quote), in_pieces):
                    places.append(quote.span())
        for start in _LEADING_QUOTE.finditer(text):
            if any(each.startswith(start[1]) for each in self._spellings):
                places.append(start.span(1))
        return _hide(text, places)

    def _in_code(self, code: str) -> Iterator[_Place]:
        """Code is quoted from the source, maybe cut short, so its place there says what to mask."""
        code = code.removesuffix("...")
        for path, places in self._places.items():
            text = self._files[path].text
            for start, end in places:
                at = text.find(code, max(0, start - len(code) + 1), start + len(code))
                if 0 <= at < start or (at == start and len(code) >= max(end - start, 2)):
                    yield start - at, min(end - at, len(code))

    def _in_escaped(self, text: str, in_pieces: bool) -> list[_Place]:
        units = list(_ONE_BYTE.finditer(text))
        data = "".join(unescaped(unit[0])[:1] for unit in units)
        found = self._in_data(data, in_pieces) if len(data) == len(units) else []
        return [(units[start].start(), units[end - 1].end()) for start, end in found]

    def _in_data(self, data: str, in_pieces: bool) -> list[_Place]:
        """Where an input has a secret, or a part of one that the source does not show anyway."""
        if in_pieces and (piece := data.strip("\n")) and any(piece in v for v in self._values):
            is_open = piece not in self._values and self._is_shown(piece)
            return [] if is_open else [(data.index(piece), data.index(piece) + len(piece))]
        places = [
            found.span()
            for part in self._parts
            if part in data
            for found in re.finditer(f"(?:{re.escape(part)})+", data)
        ]
        hidden = [
            (start, end)
            for start, end in _joined(places)
            if data[start:end] in self._values or not self._is_shown(data[start:end])
        ]
        return hidden + [each.span() for each in self._without_parts.finditer(data)]

    @cached_property
    def _without_parts(self) -> re.Pattern[str]:
        """The secrets that `_parts` do not cover: short ones, and those that are not UTF-8."""
        short = (rf"\b{re.escape(v)}\b" for v in self._values if 0 < len(v) < _SHORTEST)
        undecoded = (re.escape(v) for v in self._values if _UNDECODED in v)
        patterns = [*short, *(each.replace(_UNDECODED, "[\x80-\xff]+") for each in undecoded)]
        return re.compile("|".join(patterns) or "(?!)")

    def _is_shown(self, piece: str) -> bool:
        """Whether it is a string of its own in the source, as `admin` is beside `admin123`."""
        return len(piece) >= _SHORTEST and piece.strip() in self._other_literals

    @cached_property
    def _other_literals(self) -> set[str]:
        written = {span.text for path in self._places for span in self._files[path].literals}
        return written - self._spellings

    @cached_property
    def _parts(self) -> set[str]:
        """Every run of `_SHORTEST` bytes in a secret."""
        values = self._values
        return {v[n : n + _SHORTEST] for v in values for n in range(len(v) - _SHORTEST + 1)}

    @cached_property
    def _rare(self) -> re.Pattern[str]:
        """The secrets that are masked wherever they occur.

        One such as `password` or `admin` is masked only where it is written and in inputs.
        Elsewhere it is an ordinary word, and a mask in its place would give it away.
        """
        patterns = []
        for spelling in sorted(self._spellings, key=lambda each: (-len(each), each)):
            if spelling.isdigit():
                patterns.append(rf"(?<!\d){spelling}(?!\d)")
            elif not names.is_plain_word(spelling):
                patterns.append(re.escape(spelling))
            elif spelling.lower() not in _EVERYDAY and not self._is_in_code(spelling):
                patterns.append(rf"(?:(?<![A-Za-z])|(?<=[\\%-][a-z])){spelling}(?![a-z])")
        return re.compile("|".join(patterns) or "(?!)")

    def _is_in_code(self, word: str) -> bool:
        codes = (self._files[path].code for path in self._paths)
        return any(word in code and re.search(rf"\b{word}\b", code) for code in codes)

    @cached_property
    def _words(self) -> set[str]:
        return {word for each in self._spellings for word in re.findall(r"[^\W\d]\w{3,}", each)}


def _masked_lines(outline: Outline, own: Iterable[_Place], rare: re.Pattern[str]) -> list[str]:
    places = list(own)
    texts = [(span.start, span.end) for span in (*outline.literals, *outline.comments)]
    for start, end in texts if outline.language else [(0, len(outline.text))]:
        places += (each.span() for each in rare.finditer(outline.text, start, end))
    return Outline(_hide(outline.text, places), "").lines


def _secrets_in(outline: Outline, flagged: frozenset[int], known: str) -> list[search.Secret]:
    signatures = _thawed(known)
    return [s for each in outline.readings for s in search.secrets_in(each, flagged, signatures)]


@functools.lru_cache(1)
def _thawed(known: str) -> Signatures:
    """They are passed as JSON, so that they can be part of a key."""
    return {name: dict(pairs) for name, pairs in json.loads(known).items()}


def _spellings(secret: search.Secret) -> set[str]:
    """As it is written, as it is meant, and as JSON and Python would quote it."""
    texts = {secret.value, *(span.text for span in secret.spans if len(span.text) > len("0xff"))}
    with suppress(UnicodeError):
        texts.add(secret.value.encode("latin-1").decode())
    texts = {line.strip() for text in texts for line in text.split("\n")}
    texts = {text for text in texts if len(text) >= _SHORTEST and not text.startswith("-----")}
    return {each for text in texts for each in (text, json.dumps(text)[1:-1], repr(text)[1:-1])}


def _bytes_told(quote: re.Match[str]) -> str:
    """What a step says was read, as `"ab"` or as the number of one byte."""
    if number := quote["number"]:
        return chr(int(number)) if len(number) <= 3 and int(number) < 256 else number
    return unescaped(quote["data"] or "")


def _shifted(places: Iterable[_Place], by: int) -> list[_Place]:
    return [(start + by, end + by) for start, end in places]


def _joined(places: Iterable[_Place]) -> list[_Place]:
    joined: list[_Place] = []
    for start, end in sorted(places):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _hide(text: str, places: Iterable[_Place]) -> str:
    """Line ends are kept, so that lines keep their numbers."""
    pieces, position = [], 0
    for start, end in _joined(places):
        pieces += [text[position:start], re.sub(".+", MASK, text[start:end])]
        position = end
    return "".join(pieces) + text[position:]
