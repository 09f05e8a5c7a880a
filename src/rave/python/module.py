"""One Python file, parsed when it is first needed."""

import ast
import re
from collections import Counter
from functools import cached_property

from rave.flow import il
from rave.flow.program import OUTLINE, WHOLE, InvalidCodeError, Module, digest
from rave.python.lowering import lower
from rave.python.lowering.tree import Definition, statements
from rave.source.python import syntax

_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
_GLOBAL = re.compile(r"global(?<!\wglobal)[ \t]+([\w, \t]+)")
_MENTION = re.compile(r"(?:def|class) +\w+|\#.*|([A-Za-z_]\w*\(?)")
_NEW_NAME = re.compile(r" as (\w+)")
_OLD_NAME = re.compile(r"\w+\Z")
_ASSIGNED_NAME = re.compile(r"(?m)\n([a-z_]\w*) = (?:[\w.]*partial\()?(?:\w+\.)*+(\w+)(?:,|$)")
_PROSE = re.compile(r'''(?ms)^[ \t]*(?:#[^\n]*|r?""".*?""")''')
_DEMONSTRATION = re.compile(r"\n(?:if __name__ ==|def (?:main|\w*test\w*)\().*(?:\n(?![^\s#]).*)*")
_PLAIN_IMPORT = re.compile(r"\n[ \t]*from [\w.]+ import (?:\([\w\s,]*\)|[\w, ]+)")
_ATTRIBUTE_ASSIGNMENT = re.compile(r"\.(\w+) *(?::[^=\n]+)?\+?=(?!=)")
_BUILT_IN = frozenset({"eval", "exec"})
"""Those that may be passed around without being called."""
_MAX_NAME = 40
_MAX_STATEMENT_LINES = 12


class PythonModule(Module):
    @cached_property
    def tree(self) -> ast.Module:
        try:
            return syntax.parse(self.text)[0]
        except syntax.ParseError as error:
            raise InvalidCodeError(str(error)) from error

    def lowered(self) -> il.Block:
        return lower.block(self.tree.body)

    @cached_property
    def imports(self) -> frozenset[str]:
        listed = (name for pair in _IMPORT.findall(self.text) for name in "".join(pair).split(","))
        return frozenset(re.split(r"[.\s]", name.strip())[0] for name in listed)

    @cached_property
    def _words(self) -> tuple[frozenset[str], frozenset[str]]:
        """Those of the module proper, and the others. One that is called ends in a bracket."""
        others: list[str] = []

        def set_aside(match: re.Match[str]) -> str:
            others.append(match[0])
            return match[0] if " as " in match[0] and "import" in match[0][:200] else ""

        proper = _DEMONSTRATION.sub(set_aside, _PLAIN_IMPORT.sub(set_aside, f"\n{self.text}"))
        return frozenset(_MENTION.findall(proper)), frozenset(_MENTION.findall("".join(others)))

    @cached_property
    def uses(self) -> frozenset[str]:
        return frozenset(word.rstrip("(") for word in self._words[0])

    @cached_property
    def mentions(self) -> frozenset[str]:
        return self.uses.union(word.rstrip("(") for word in self._words[1])

    @cached_property
    def calls(self) -> frozenset[str]:
        return frozenset(word[:-1] for word in self._words[0] if word.endswith("("))

    @cached_property
    def aliases(self) -> dict[str, str]:
        found = dict(_ASSIGNED_NAME.findall(f"\n{self.text}"))
        for new in _NEW_NAME.finditer(self.text):
            if old := _OLD_NAME.search(self.text, max(0, new.start() - _MAX_NAME), new.start()):
                found[new[1]] = old[0]
        return found

    @cached_property
    def imported(self) -> frozenset[str]:
        named = re.findall(r"\w+", "".join(_PLAIN_IMPORT.findall(f"\n{self.text}")))
        return _BUILT_IN.union(named)

    def without_prose(self, text: str) -> str:
        return _PROSE.sub("", text)

    @cached_property
    def reassigned(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", " ".join(_GLOBAL.findall(self.text))))

    @cached_property
    def changed_attributes(self) -> frozenset[str]:
        counts = Counter(_ATTRIBUTE_ASSIGNMENT.findall(self.text))
        return frozenset(name for name, count in counts.items() if count > 1)

    def parts(self) -> dict[str, str]:
        outline = self.lines.copy()
        texts = {WHOLE: self.text}
        for node in statements(self.tree.body, into_functions=False):
            if isinstance(node, Definition):
                own = "\n".join(self.lines[node.lineno - 1 : node.end_lineno])
                texts[node.name] = texts.get(node.name, "") + own
                body = range(max(node.body[0].lineno - 1, node.lineno), node.end_lineno or 0)
                outline[body.start : body.stop] = [""] * len(body)
        # What its functions assign bears on every use of a variable or an attribute.
        changed = sorted(self.reassigned | self.changed_attributes)
        texts[OUTLINE] = "\n".join([*filter(None, outline), *changed])
        return {part: digest(text) for part, text in texts.items()}

    def statement_at(self, line: int) -> tuple[int, int]:
        return self._statements.get(line, (line, line))

    @cached_property
    def _statements(self) -> dict[int, tuple[int, int]]:
        spans: dict[int, tuple[int, int]] = {}
        for node in statements(self.tree.body, into_functions=True):
            body, first = getattr(node, "body", None), node.lineno
            last = max(first, body[0].lineno - 1) if body else node.end_lineno or first
            if first < last < first + _MAX_STATEMENT_LINES:
                spans |= dict.fromkeys(range(first, last + 1), (first, last))
        return spans
