"""Comments that suppress a finding."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rave.check.files import Files
from rave.check.outline import Outline
from rave.core.finding import Finding, Step

_IGNORE = re.compile(
    r"(?:#|//|/\*|^[ \t*]*)\s*rave:\s*ignore\b\s*(?:\[([^\]]*)\]|((?:CWE-\d+[\s,]*)*))",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass
class _Comment:
    line: int
    covers: range
    cwes: set[int] | None
    has_reason: bool
    matched: bool = False


class Suppressions:
    def __init__(self, files: Files, require_reason: bool) -> None:
        self._files, self._require_reason = files, require_reason
        self._comments: dict[str, list[_Comment]] = {}

    def cover(self, finding: Finding) -> bool:
        """By a comment on its statement, or on the one in a wrapper where its flow ends."""
        places = [(finding.path, finding.line, max(finding.line, finding.end_line))]
        places += [(step.path, step.line, step.line) for step in finding.flow[-1:]]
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

    def warnings(self, checked_in_full: Iterable[str]) -> Iterator[Step]:
        """Ask once every finding has been through `cover`."""
        whole = set(checked_in_full)
        for path in sorted(whole | self._comments.keys()):
            for comment in self._in(path):
                if comment.matched and self._require_reason and not comment.has_reason:
                    note = "This suppression is not obeyed, since it gives no reason."
                elif not comment.matched and path in whole:
                    note = "This suppression is unused: it matches no finding."
                else:
                    continue
                yield Step(self._files.shown(path), comment.line, note)

    def _in(self, path: str) -> list[_Comment]:
        if path not in self._comments:
            outline = self._files[path]
            self._comments[path] = list(_read(outline)) if "rave:" in outline.text.lower() else []
        return self._comments[path]


def _read(outline: Outline) -> Iterator[_Comment]:
    for comment in outline.comments:
        for found in _IGNORE.finditer(comment.text):
            first, last = outline.line_at(comment.start), outline.line_at(comment.end - 1)
            before = outline.text[outline.text.rfind("\n", 0, comment.start) + 1 : comment.start]
            after = outline.code[comment.end : comment.end + len(outline.lines[last - 1])]
            is_alone = not before.strip(" \t{") and not after.partition("\n")[0].strip()
            is_alone &= outline.language == "" or "{" not in before
            line = last + 1 if is_alone else first if before.strip() else last
            listed = found[1] or found[2]
            yield _Comment(
                line=outline.line_at(comment.start + found.end(0) - len(found[0].lstrip())),
                covers=outline.statement(line),
                cwes=set(map(int, re.findall(r"\d{1,9}", listed))) if listed else None,
                has_reason=bool(re.search(r"\w", comment.text[found.end() :])),
            )
