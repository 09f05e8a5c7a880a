"""Keep the passwords and keys that are written in the source out of what a check writes."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from rave.check.files import Files
from rave.check.outline import Outline, Span
from rave.core.finding import Finding, Input

MASK = "****"
_CWES = frozenset({259, 321, 798})
_SHORTEST = 4
_NAMED = re.compile(
    r"(?i)(pass(word|wd|phrase)|pwd|secret|token|(api|access|private|signing)_?key)\w*"
    r"""["']?\]?(\[\w*\])?\s*([:=]=?|!=|(?<=\w)\s)\s*[bur]?["']{1,3}\Z"""
)
_KNOWN_FORM = re.compile(
    r"\bAKIA[0-9A-Z]{16}|\bgh[pousr]_\w{36}|\bsk_live_\w{16,}|\bxox[bp]-[\w-]{20,}"
    r"|(?<=PRIVATE KEY-----)[^-]{40,}|(?<=://)[^\s:/@\"']{1,99}:([^\s/@\"'{%$]{1,999})(?=@)"
)
_VARIABLES_NAME = re.compile(r"""(getenv\(|environ(\.get\(|\[))\s*["']\Z""")
_QUOTED = re.compile(r"""`[^`]*`|"(?:\\.|[^"\\])*"?|'[^']*'""")
_CUT_SHORT = re.compile(r"""(?<=["'])[^"'`]{2,}?(?=\.\.\.)""")
_BANDITS_QUOTE = re.compile(r"(?s)(?<=hardcoded password: ').*(?=')")


class Secrets:
    def __init__(self, findings: Iterable[Finding], paths: Iterable[str], files: Files) -> None:
        """Those that `findings` point at, and those that go by such a name in `paths`."""
        self._files = files
        self._flagged: dict[str, set[int]] = {path: set() for path in paths}
        for finding in findings:
            for path in (finding.path, *(step.path for step in finding.flow)):
                self._flagged.setdefault(path, set())
            if finding.cwe in _CWES:
                places = [(step.path, step.line) for step in finding.flow[:1]]
                for path, line in (*places, (finding.path, finding.line)):
                    self._flagged[path].update(files[path].statement(line))
        values = {span.text for path in self._flagged for span in self._spans(path)}
        values = {line.strip() for value in values for line in value.split("\n")}
        self._values = sorted((v for v in values if len(v) >= _SHORTEST), key=len, reverse=True)
        spellings = (each for v in self._values for each in (v, json.dumps(v)[1:-1]))
        self._pattern = re.compile("|".join(map(re.escape, dict.fromkeys(spellings))) or "(?!)")
        self._lines: dict[str, list[str]] = {}

    def lines(self, path: str) -> list[str]:
        """A file's lines, masked."""
        if path not in self._lines:
            outline, spans = self._files[path], self._spans(path)
            for span in (*outline.literals, *outline.comments):
                for found in self._pattern.finditer(outline.text, span.start, span.end):
                    spans.append(Span(*found.span(), found[0]))
            pieces, position = [], 0
            for span in sorted(spans, key=lambda span: (span.start, -span.end)):
                if span.end > position:
                    hidden = outline.text[max(position, span.start) : span.end]
                    pieces += [outline.text[position : span.start], re.sub(".+", MASK, hidden)]
                    position = span.end
            self._lines[path] = Outline("".join(pieces) + outline.text[position:], "").lines
        return self._lines[path]

    def prose(self, text: str) -> str:
        """Only what it quotes is masked, or a password such as "password" would garble it."""
        text = _BANDITS_QUOTE.sub(MASK, text)
        return _QUOTED.sub(lambda quoted: self.data(quoted[0]), text)

    def data(self, text: str) -> str:
        def cut_short(start: re.Match[str]) -> str:
            return MASK if any(value.startswith(start[0]) for value in self._values) else start[0]

        text = self._pattern.sub(MASK, text)
        return _CUT_SHORT.sub(cut_short, text) if self._values and "..." in text else text

    @cached_property
    def words(self) -> set[str]:
        return {word for value in self._values for word in re.findall(r"[A-Za-z_]\w{3,}", value)}

    def without_words(self, listed: str, path: str) -> str:
        """`listed` has the words of the file. A word that its code has too is no secret."""
        hidden = self.words.intersection(listed.split())
        if hidden:
            hidden.difference_update(re.findall(r"\w+", self._files[path].code))
        return " ".join(word for word in listed.split() if word not in hidden)

    def input(self, given: Input) -> Input:
        return replace(
            given,
            stdin=self.data(given.stdin),
            arguments=tuple(map(self.data, given.arguments)),
            environment={name: self.data(value) for name, value in given.environment.items()},
            files={self.data(name): self.data(content) for name, content in given.files.items()},
            conditions=tuple(map(self.prose, given.conditions)),
        )

    def _spans(self, path: str) -> list[Span]:
        outline, flagged = self._files[path], self._flagged.get(path, ())
        spans = [
            span
            for span in outline.literals
            if outline.line_at(span.start) in flagged or _is_named(span, outline.text)
            if not _VARIABLES_NAME.search(outline.text[max(0, span.start - 20) : span.start])
        ]
        for found in _KNOWN_FORM.finditer(outline.text):
            spans.append(Span(*found.span(found.lastindex or 0), found[found.lastindex or 0]))
        return [span for span in spans if span.text]


def _is_named(span: Span, text: str) -> bool:
    is_one_word = len(span.text) >= _SHORTEST and " " not in span.text
    return is_one_word and bool(_NAMED.search(text[max(0, span.start - 60) : span.start]))
