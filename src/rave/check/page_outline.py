"""The outline of a page, a template or a component: its lines, and what its scripts add."""

import re
from bisect import bisect_left
from functools import cached_property

from rave.check.outline import Function, Outline, Span
from rave.source.javascript import pages

PAGE, COMPONENT = ".html", ".vue"
_SHOWS_HTML = re.compile(r'<\w[^<]*?\sv-html="[^"]*"')


class PageOutline(Outline):
    def __init__(self, text: str, kind: str) -> None:
        """`kind` is `PAGE` or `COMPONENT`."""
        super().__init__(text, "")
        self._kind = kind

    @cached_property
    def _scripts(self) -> list[range]:
        return pages.scripts(self.text)

    @cached_property
    def _in_scripts(self) -> Outline:
        if not self._scripts:
            return Outline("", "")
        from rave.check.script_outline import ScriptOutline  # not for a check without scripts

        return ScriptOutline(pages.code_of(self.text, self._kind), "javascript")

    @property
    def readings(self) -> list[Outline]:
        return [self, self._in_scripts]

    @cached_property
    def comments(self) -> list[Span]:
        """The scripts' own, HTML's, and those of a template's language, even inside a script."""
        text, code = self.text, self._in_scripts.text
        found = [Span(e.start, e.stop, text[e.start : e.stop]) for e in pages.comments(text)]
        found += self._in_scripts.comments
        taken = {offset for each in found for offset in range(each.start, each.end)}
        guessed = (each for each in Outline(text, "").comments if each.start not in taken)
        found += (each for each in guessed if code[each.start : each.start + 1] != each.text[0])
        return sorted(found, key=lambda span: span.start)

    @cached_property
    def _statements(self) -> list[range]:
        """None reaches from one script into the markup."""
        inner = self._in_scripts.extents
        starts = [each.start for each in inner]
        extents = [range(*each.span()) for each in _SHOWS_HTML.finditer(self.text)]
        for script in self._scripts:
            inside = inner[bisect_left(starts, script.start) : bisect_left(starts, script.stop)]
            extents += (range(each.start, min(each.stop, script.stop)) for each in inside)
        return list(map(self.lines_of, extents))

    @cached_property
    def functions(self) -> list[Function]:
        """None, since baselines know a finding in a template without the function around it."""
        return []

    @cached_property
    def top_level(self) -> list[range]:
        """Its markup and its scripts use each other, so it is one definition."""
        return [range(1, len(self.lines) + 1)]

    def as_comment(self, words: str, line: int) -> str:
        start = sum(len(each) + 1 for each in self.lines[: line - 1])
        is_code = any(start in each for each in self._scripts)
        return f"/* {words} */" if is_code else f"<!-- {words} -->"
