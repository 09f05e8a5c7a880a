"""Keep `#line` from moving code to another file or line, where a report would look for it."""

import bisect
import itertools
import re
from collections.abc import Iterator

_SPLICES = (
    re.compile(rb"\\[ \t\f\v]*(?:\r\n?|\n\r?)"),
    re.compile(rb"(?:\\|\?\?/)[ \t\f\v]*(?:\r\n?|\n\r?)"),
)
"""Without trigraphs, and with them."""
# clang also takes NUL and Unicode's spaces for blanks, even where they are spelt as `\u00a0`.
_BLANK = rb"[ \t\f\v\0\x80-\xff]|(?:\\|\?\?/)(?:u\w{4}|U\w{8}|[uN](?:\{|\?\?<)[\w -]*(?:\}|\?\?>))"
_BLANKS = re.compile(rb"(?:%s)*+" % _BLANK)
_HASH = re.compile(rb"#|%:|\?\?=")
_LINE = re.compile(rb"line\b|\d")
_MAY_HAVE_ONE = re.compile(rb"(?:#|%:|\?\?=)[ \t]*+(?:line|l(?:in?)?[\\?]|[^a-z])|[%?][\\?]")
_LINE_START = re.compile(rb"\A|[\r\n]")


def without_line_directives(content: bytes) -> bytes:
    """Each becomes an unknown pragma. One in a comment does too, which changes nothing."""
    if not _MAY_HAVE_ONE.search(content):
        return content
    offsets = sorted({offset for offset, _ in _directives(content, _LINE)})
    pieces = (content[a:b] for a, b in itertools.pairwise([0, *offsets, len(content)]))
    return b"pragma ".join(pieces)


def _directives(content: bytes, name: re.Pattern[bytes]) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Where the names of such directives start. It errs towards too many."""
    for splice in _SPLICES if b"??/" in content else _SPLICES[:1]:
        joined = _Joined(content, splice)
        for start in _LINE_START.finditer(joined.text):
            if sign := _HASH.match(joined.text, joined.after_blanks(start.end())):
                if found := name.match(joined.text, joined.after_blanks(sign.end())):
                    yield joined.original(found.start()), found


class _Joined:
    """A text whose lines that end in a backslash are joined to the next."""

    def __init__(self, content: bytes, splice: re.Pattern[bytes]) -> None:
        self.text = splice.sub(b"", content)
        self._joints: list[int] = []
        self._removed = [0]
        for each in splice.finditer(content):
            self._joints.append(each.start() - self._removed[-1])
            self._removed.append(self._removed[-1] + len(each[0]))
        self._comment_ends = [each.start() for each in re.finditer(rb"\*/", self.text)]
        self._skips: dict[int, int] = {}

    def original(self, offset: int) -> int:
        return offset + self._removed[bisect.bisect_right(self._joints, offset)]

    def after_blanks(self, offset: int) -> int:
        """Comments are blanks too. Ends are remembered, since many lines can lead to one."""
        passed = []
        while offset not in self._skips:
            passed.append(offset)
            blanks = _BLANKS.match(self.text, offset)
            offset = blanks.end() if blanks else offset
            end = bisect.bisect_left(self._comment_ends, offset + 2)
            if not self.text.startswith(b"/*", offset) or end == len(self._comment_ends):
                self._skips[offset] = offset
            else:
                offset = self._comment_ends[end] + 2
        self._skips.update(dict.fromkeys(passed, self._skips[offset]))
        return self._skips[offset]
