"""One file of JavaScript or TypeScript, or the scripts of a page, parsed when first needed."""

import re
from collections import Counter
from functools import cached_property

from tree_sitter import Node

from rave.flow import il
from rave.flow.program import OUTLINE, WHOLE, InvalidCodeError, Module, digest
from rave.javascript.lowering.modules import TopLevel
from rave.source.javascript import pages, resolution, syntax

_PROSE = re.compile(r"(?ms)^[ \t]*(?://[^\n]*|/\*.*?\*/)")
_IMPORT_OR_EXPORT = re.compile(
    r"(?m)^(?:import\b[^;'\"]*['\"]|export \{[^{}]*\}|module\.exports = \{[\w\s,]*\}"
    r"|(?:const|let|var) \{[\w\s,]*\} = require\()"
)
_DEFINED = (
    r"(?:function\*?|class|const|let|var) +\w+"
    r"|^[ \t]*(?:(?:async|static|public|private|protected) )+\w+"
)
_MENTION = re.compile(rf"(?m){_DEFINED}|^[ \t]*\w+(?=\(.*\)(?::.*)? \{{$)|([A-Za-z_]\w*\(?)")
_RENAMED = re.compile(r"\b(\w+)(?: as |: )(\w+)\b")
_KEPT_FUNCTION = re.compile(r"(?m)^(?:export )?(?:const|let|var) (\w+) = [\w.()'\"]*?(\w+)\)?;?$")
_MUTABLE = re.compile(r"(?m)^(?:export )?(?:let|var) ([^=;\n]+)")
_ASSIGNED_INSIDE = re.compile(r"[ \t({](\w+)(?<!const )\s*(?:[-+|?]{0,2}=(?![=>])|\+\+|--)")
_ATTRIBUTE_ASSIGNMENT = re.compile(r"\.([\w#]+)\s*(?:[-+|?]{0,2}=(?![=>])|\+\+|--)")
_GLOBALS = {
    "jquery": ("$(", "$.", "jQuery"),
    "jsx": ("/>", "</"),
    **{name: (f"{name}.",) for name in ("location", "document", "window", "Math", "Bun", "Deno")},
    **{name: (f"{name}.",) for name in ("process", "Buffer")},
}
"""What counts as imported wherever one of these texts is."""


class JavaScriptModule(Module):
    def __init__(self, path: str, name: str, text: str) -> None:
        super().__init__(path, name, pages.code_of(text, path))

    @cached_property
    def tree(self) -> Node:
        try:
            return syntax.parse(self.text, self.path)
        except syntax.ParseError as error:
            raise InvalidCodeError(str(error)) from error

    @cached_property
    def top_level(self) -> TopLevel:
        return TopLevel(self.text, self.tree)

    def lowered(self) -> il.Block:
        return self.top_level.emitted

    @cached_property
    def specifiers(self) -> list[str]:
        return resolution.specifiers(self.text)

    @cached_property
    def imports(self) -> frozenset[str]:
        packages = [resolution.package_of(each) for each in self.specifiers]
        used = (
            name for name, signs in _GLOBALS.items() if any(each in self.text for each in signs)
        )
        return frozenset([*packages, *(each.partition(".")[0] for each in packages), *used])

    @cached_property
    def _words(self) -> frozenset[str]:
        """One that is called ends in a bracket."""
        return frozenset(_MENTION.findall(_IMPORT_OR_EXPORT.sub("", self.without_prose(self.text))))

    @cached_property
    def uses(self) -> frozenset[str]:
        return frozenset(word.rstrip("(") for word in self._words)

    @cached_property
    def mentions(self) -> frozenset[str]:
        return self.uses.union(self.aliases.values())

    @cached_property
    def calls(self) -> frozenset[str]:
        return frozenset(word[:-1] for word in self._words if word.endswith("("))

    @cached_property
    def _import_statements(self) -> str:
        return "\n".join(_IMPORT_OR_EXPORT.findall(self.text))

    @cached_property
    def aliases(self) -> dict[str, str]:
        renamed = {new: old for old, new in _RENAMED.findall(self._import_statements)}
        return dict(_KEPT_FUNCTION.findall(self.text)) | renamed

    @cached_property
    def imported(self) -> frozenset[str]:
        return frozenset(["eval", *re.findall(r"\w+", self._import_statements)])

    def without_prose(self, text: str) -> str:
        return _PROSE.sub("", text)

    @cached_property
    def reassigned(self) -> frozenset[str]:
        mutable = set(re.findall(r"\w+", " ".join(_MUTABLE.findall(self.text))))
        inner = _MUTABLE.sub("", self.text) if mutable else ""
        return frozenset(mutable.intersection(_ASSIGNED_INSIDE.findall(inner)))

    @cached_property
    def assignments(self) -> Counter[str]:
        """How often it assigns each attribute."""
        return Counter(_ATTRIBUTE_ASSIGNMENT.findall(self.text))

    @cached_property
    def changed_attributes(self) -> frozenset[str]:
        return frozenset(name for name, count in self.assignments.items() if count > 1)

    def parts(self) -> dict[str, str]:
        """Its functions are not told apart, since most of them have no name of their own."""
        return dict.fromkeys((WHOLE, OUTLINE), digest(self.text))

    def statement_at(self, line: int) -> tuple[int, int]:
        return line, line
