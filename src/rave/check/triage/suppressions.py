"""Comments that suppress a finding."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rave.check.files import Files
from rave.check.outline import Outline
from rave.core.finding import Finding, Step

_ATTEMPT = re.compile(
    r"(?im)(?:#|//|/\*|<!--|^)[ \t*]*+(?P<words>(?P<exact>rave:\s*ignore)|rave[ :_-]+ignore\b"
    r"|rave\s*:\s*(?:ig\w+|disable|skip|suppress|noqa))"
)
_ITEM = r"(?:CWE[-_ ]?)?\d{1,9}\b"
_LIST = re.compile(
    rf"(?i)\s*\[\s*{_ITEM}(?:[\s,;]+{_ITEM})*[\s,]*\]|\s+CWE-\d{{1,9}}\b(?:[\s,]+CWE-\d{{1,9}}\b)*"
)
_BEFORE_A_REASON = re.compile(r"[:,;.]?(?:\s|\*/|-->|\Z)")
_LIKE_A_LIST = re.compile(
    r"(?i)\W*(?:c[wv]e|[cwe]{2,3}\W?\d|\d{2,4}\b|B\d{3}\b|(?:c|flow|bandit):\w)"
    r"|[^\w\[{<]*[\[{<]|[^\w(]*\(\S*(?:\)|\s*\Z)"
)
_MENTIONED = re.compile(r"(?i)\bCWE\W?(\d{1,9})")
_ALONE = {"": [("", ""), ("{", ""), ("{{", "")], "javascript": [("", ""), ("{", "}")]}
"""What may stand before and after a comment that has a line of its own, as in Jinja and JSX."""
_MISTYPED = (
    "This suppression is mistyped, and suppresses nothing. "
    "Write `rave: ignore[CWE-369] reason`, or `rave: ignore` for every CWE."
)


@dataclass
class _Comment:
    line: int
    covers: range
    cwes: set[int] | None
    """None for every CWE. Empty if the comment is mistyped."""
    has_reason: bool
    matched: bool = False


class Suppressions:
    def __init__(self, files: Files, require_reason: bool) -> None:
        self._files, self._require_reason = files, require_reason
        self._comments: dict[str, list[_Comment]] = {}

    def cover(self, finding: Finding) -> bool:
        """By a comment on its statement, on its cause, or in a wrapper where its flow ends."""
        places = [(finding.path, finding.line, max(finding.line, finding.end_line))]
        steps = (*finding.flow[-1:], finding.cause)
        places += [(step.path, step.line, step.line) for step in steps if step]
        matching = [
            comment
            for path, first, last in places
            for comment in self._in(path)
            if comment.covers.start <= last and first < comment.covers.stop
            if comment.cwes is None or finding.cwe in comment.cwes
        ]
        for comment in matching:
            comment.matched = True
        return any(comment.has_reason or not self._require_reason for comment in matching)

    def warnings(self, checked: Iterable[str], checked_in_full: Iterable[str]) -> Iterator[Step]:
        """Ask once every finding has been through `cover`."""
        whole = set(checked_in_full)
        for path in sorted({*checked, *whole, *self._comments}):
            for comment in self._in(path):
                if comment.cwes == set():
                    note = _MISTYPED
                elif comment.matched and self._require_reason and not comment.has_reason:
                    note = "This suppression is not obeyed, since it gives no reason."
                elif not comment.matched and path in whole:
                    note = "This suppression is unused: it matches no finding."
                else:
                    continue
                yield Step(self._files.shown(path), comment.line, note)

    def _in(self, path: str) -> list[_Comment]:
        if path not in self._comments:
            outline = self._files[path]
            self._comments[path] = list(_read(outline)) if outline.derived(_may_have_one) else []
        return self._comments[path]


def _may_have_one(outline: Outline) -> bool:
    """A word such as `traverse` is no attempt at one."""
    return bool(re.search(r"(?i)(?<![a-z])rave", outline.text))


def _read(outline: Outline) -> Iterator[_Comment]:
    for comment in outline.comments:
        for found in _ATTEMPT.finditer(comment.text):
            first, last = outline.line_at(comment.start), outline.line_at(comment.end - 1)
            before = outline.text[outline.text.rfind("\n", 0, comment.start) + 1 : comment.start]
            after = outline.code[comment.end : comment.end + len(outline.lines[last - 1])]
            beside = before.strip(), after.partition("\n")[0].strip()
            is_alone = beside in _ALONE.get(outline.language, [("", "")])
            line = last + 1 if is_alone else first if before.strip() else last
            rest = comment.text[found.end() :]
            cwes, reason = _cwes_and_reason(rest) if found["exact"] else (set(), "")
            yield _Comment(
                line=outline.line_at(comment.start + found.start("words")),
                covers=outline.statement(line),
                cwes=cwes,
                has_reason=bool(re.search(r"\w", reason)),
            )


def _cwes_and_reason(rest: str) -> tuple[set[int] | None, str]:
    """Of what follows `rave: ignore`. Whatever may be meant as a list never covers every CWE."""
    if listed := _LIST.match(rest):
        return set(map(int, re.findall(r"\d+", listed[0]))), rest[listed.end() :]
    if not _BEFORE_A_REASON.match(rest) or _LIKE_A_LIST.match(rest):
        return set(), ""
    return set(map(int, _MENTIONED.findall(rest))) or None, rest
