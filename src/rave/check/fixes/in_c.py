"""Propose an edit of C: a width for `scanf`, a bound for `sprintf`, a format for `printf`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rave.check.fixes.document import replacement
from rave.check.outcome import Edit, ScoredFinding
from rave.check.outline import Outline

_FORMAT_OF_SCAN = {"scanf": 0, "fscanf": 1, "sscanf": 1}
_FORMAT_OF_PRINT = {
    "printf": 0,
    "fprintf": 1,
    "dprintf": 1,
    "sprintf": 1,
    "snprintf": 2,
    "syslog": 1,
}
_CONVERSION = re.compile(
    r"%(?P<skip>\*?)(?P<width>\d*)(?P<size>[hlLmjzt]*)(?P<kind>\[\^?\]?[^]]*\]|.)"
)
_PLAIN_ARRAY = re.compile(r"&?((?:\w+(?:\[\w+\])*(?:\.|->))*)(\w+)((?:\[\w+\])?)")
_OVERFLOWS = (119, 120, 121, 122, 787)
_FORMAT_FROM_INPUT = 134


class _Call(NamedTuple):
    name: str
    start: int
    arguments: list[range]
    """Their offsets."""


def proposed(finding: ScoredFinding, outline: Outline, headers: Sequence[Outline]) -> list[Edit]:
    edits: list[Edit] = []
    for call in _calls(outline, finding.line):
        if finding.cwe in _OVERFLOWS and call.name in _FORMAT_OF_SCAN:
            edits += _widths(call, outline, headers)
        elif finding.cwe in _OVERFLOWS and call.name == "sprintf":
            edits += _bound(call, outline, headers)
        elif finding.cwe == _FORMAT_FROM_INPUT:
            last = call.arguments[-1]
            has_literal = '"' in outline.code[last.start : last.stop]  # which may hold a `%%`
            if _FORMAT_OF_PRINT.get(call.name) == len(call.arguments) - 1 and not has_literal:
                edits.append(replacement(outline.text, last.start, last.start, '"%s", '))
    return edits


def _calls(outline: Outline, line: int) -> Iterator[_Call]:
    code = outline.code
    first = sum(len(each) + 1 for each in outline.lines[: line - 1])
    for found in re.compile(r"(\w+)\s*\(").finditer(
        code, first, first + len(outline.lines[line - 1])
    ):
        depth, start, arguments = 0, found.end(), []
        for mark in re.compile(r"[][(){},]").finditer(code, found.end()):
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
            if depth < 0 or (mark[0] == "," and not depth):
                piece = code[start : mark.start()]
                blanks = len(piece) - len(piece.lstrip())
                arguments.append(range(start + blanks, start + len(piece.rstrip())))
                start = mark.end()
            if depth < 0:
                yield _Call(found[1], found.start(), arguments)
                break


def _widths(call: _Call, outline: Outline, headers: Sequence[Outline]) -> Iterator[Edit]:
    if len(arguments := call.arguments[_FORMAT_OF_SCAN[call.name] :]) < 2:
        return
    written, targets = arguments[0], iter(arguments[1:])
    if outline.code[written.start : written.stop].strip('"'):  # it is not one literal
        return
    for each in _CONVERSION.finditer(outline.text, written.start, written.stop):
        target = None if each["skip"] or each["kind"] == "%" else next(targets, None)
        if target and each["kind"][0] in "s[" and not each["size"]:
            size = _size(target, outline, headers)
            if size > 1 and int(each["width"] or size) >= size:
                yield replacement(outline.text, *each.span("width"), str(size - 1))


def _bound(call: _Call, outline: Outline, headers: Sequence[Outline]) -> Iterator[Edit]:
    """Not if its result is used, which is the length that the text would have had."""
    target, text = call.arguments[0], outline.text
    name = text[target.start : target.stop]
    is_statement = outline.code[: call.start].rstrip().endswith((";", "{", "}", ")", ":", "else"))
    if is_statement and not name.startswith("&") and _size(target, outline, headers):
        yield replacement(text, call.start + 1, call.start + 1, "n")
        yield replacement(text, target.stop, target.stop, f", sizeof {name}")


def _size(argument: range, outline: Outline, headers: Sequence[Outline]) -> int:
    """Of the array of characters that it names, or 0 if its declaration leaves any doubt."""
    if not (named := _PLAIN_ARRAY.fullmatch(outline.code[argument.start : argument.stop])):
        return 0
    owner, name, index = named.groups()
    if index and named[0].startswith("&"):
        return 0
    rows = r"\s*\[[^]]*\]" * bool(index)
    declared = re.compile(rf"\bchar\b[^;(){{}}]*?(?<![\w*]){name}{rows}\s*\[([^]]+)\](?!\s*\[)")
    codes = [each.code for each in (outline, *headers)]
    function = outline.function(outline.line_at(argument.start))
    if function and not owner:
        start = sum(len(each) + 1 for each in outline.lines[: function.lines.start - 1])
        head, _, body = outline.code[start : argument.start].partition("{")
        if re.search(rf"\b{name}\b", head) or re.search(rf"\*\s*{name}\s*[=;,]", body):
            return 0  # it is a pointer
        codes = [body] if declared.search(body) else codes
    sizes = {_value(each, [outline, *headers]) for code in codes for each in declared.findall(code)}
    return sizes.pop() if len(sizes) == 1 else 0


def _value(expression: str, outlines: Sequence[Outline]) -> int:
    """Of a sum of numbers and of macros that are numbers. Anything else is 0."""
    total = 0
    for term in (each.strip(" \t()") for each in expression.split("+")):
        defined = re.compile(
            rf"#\s*define\s+{re.escape(term)}[ \t]+\(?(\w+)\)?[ \t]*$", re.MULTILINE
        )
        values = {
            each for outline in outlines for each in defined.findall(outline.without_comments)
        } or {term}
        if len(values) > 1 or not re.fullmatch(r"[1-9]\d{0,8}", value := values.pop()):
            return 0
        total += int(value)
    return total
