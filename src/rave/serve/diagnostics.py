"""Findings in an editor's terms: diagnostics, and the actions that go with them."""

import os
from collections.abc import Iterator

from lsprotocol import types
from pygls import uris
from pygls.workspace import PositionCodec

from rave.check.outcome import Edit, ProgramReport, ScoredFinding
from rave.check.outline import Outline
from rave.core.cwe import cwe_id
from rave.core.finding import Step
from rave.report import text

SOURCE = "rave"
REASONS = (
    "the data comes from a trusted source",
    "it is checked elsewhere",
    "the risk is accepted",
)
"""The protocol cannot ask for a text, so these are offered, for the user to make their own."""


def uri_of(path: str) -> str:
    return uris.from_fs_path(os.path.abspath(path)) or ""


def of_finding(finding: ScoredFinding, line: str, codec: PositionCodec) -> types.Diagnostic:
    """`line` is the text of its line."""
    start, end = len(line) - len(line.lstrip()), len(line.rstrip()) + 1
    severity = (
        types.DiagnosticSeverity.Error if finding.fails else types.DiagnosticSeverity.Information
    )
    address = f"https://cwe.mitre.org/data/definitions/{finding.cwe}.html"
    return types.Diagnostic(
        range=_range(Edit(finding.line, min(start + 1, end), end, ""), line, codec),
        message=text.printable(
            f"{finding.message} {text.evidence(finding)}. {finding.fix}".strip()
        ),
        severity=severity,
        code=cwe_id(finding.cwe),
        code_description=types.CodeDescription(address),
        source=SOURCE,
        related_information=list(map(_related, (*finding.flow, *finding.uses))),
    )


def of_problem(program: ProgramReport) -> types.Diagnostic:
    return of_failure(f"{program.path} could not be analysed: {program.problem}")


def of_failure(message: str) -> types.Diagnostic:
    warning = types.DiagnosticSeverity.Warning
    return types.Diagnostic(_whole_line(1), text.printable(message), warning, source=SOURCE)


def actions(
    finding: ScoredFinding, uri: str, outline: Outline, line_end: str, codec: PositionCodec
) -> Iterator[types.CodeAction]:
    """`outline` is of the text that was checked."""
    lines = outline.lines
    diagnostic = of_finding(finding, lines[finding.line - 1], codec)

    def action(title: str, *edits: Edit) -> types.CodeAction:
        changes = [types.TextEdit(_range(e, lines[e.line - 1], codec), e.text) for e in edits]
        return types.CodeAction(
            title,
            types.CodeActionKind.QuickFix,
            [diagnostic],
            is_preferred=edits == tuple(finding.edits),
            edit=types.WorkspaceEdit({uri: changes}),
        )

    name = cwe_id(finding.cwe)
    if finding.edits:
        yield action(f"Fix {name}", *finding.edits)
    first = outline.statement(finding.line).start
    indent = lines[first - 1][: len(lines[first - 1]) - len(lines[first - 1].lstrip())]
    for reason in REASONS:
        comment = outline.as_comment(f"rave: ignore[{name}] {reason}", first)
        yield action(f"Suppress {name}: {reason}", Edit(first, 1, 1, indent + comment + line_end))


def _related(step: Step) -> types.DiagnosticRelatedInformation:
    place = types.Location(uri_of(step.path), _whole_line(step.line))
    return types.DiagnosticRelatedInformation(place, text.printable(step.note))


def _whole_line(line: int) -> types.Range:
    return types.Range(types.Position(max(0, line - 1), 0), types.Position(max(1, line), 0))


def _range(edit: Edit, line: str, codec: PositionCodec) -> types.Range:
    start, end = (
        types.Position(max(0, edit.line - 1), codec.client_num_units(line[: column - 1]))
        for column in (edit.column, edit.end_column)
    )
    return types.Range(start, end)
