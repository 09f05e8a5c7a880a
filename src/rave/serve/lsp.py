"""`rave lsp`: a language server that checks a file when it is opened or saved."""

import asyncio
import functools
import os
from dataclasses import dataclass, field, replace
from importlib.metadata import version

from lsprotocol import types
from pygls import uris
from pygls.lsp.server import LanguageServer

from rave.check import sources
from rave.check.discover.languages import language_of_code
from rave.check.files import Files
from rave.check.outcome import Report, ScoredFinding
from rave.check.run.requests import Focus
from rave.check.workspace import Workspace
from rave.core.errors import RaveError
from rave.serve import diagnostics
from rave.tools.cancellation import Cancellation


@dataclass
class _Checked:
    """The latest check of an open file, which can also find flaws in the files that use it."""

    files: Files
    """As that check saw them."""
    findings: list[ScoredFinding] = field(default_factory=list)
    problems: list[types.Diagnostic] = field(default_factory=list)

    def paths(self) -> set[str]:
        return {os.path.abspath(each.path) for each in self.findings}


class Server:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._server = server = LanguageServer("rave", version("rave-code"))
        self._checked: dict[str, _Checked] = {}
        """By path, the latest last."""
        self._running: dict[str, Cancellation] = {}
        self._uris: dict[str, str] = {}
        """As the editor spells them."""
        self._tasks: set[asyncio.Task[None]] = set()
        quick_fixes = types.CodeActionOptions([types.CodeActionKind.QuickFix])
        for name, options, handler in (
            (types.TEXT_DOCUMENT_DID_OPEN, None, self._opened_or_saved),
            (types.TEXT_DOCUMENT_DID_SAVE, None, self._opened_or_saved),
            (types.TEXT_DOCUMENT_DID_CHANGE, None, self._changed),
            (types.TEXT_DOCUMENT_DID_CLOSE, None, self._closed),
            (types.TEXT_DOCUMENT_CODE_ACTION, quick_fixes, self._actions),
        ):
            server.feature(name, options)(functools.partial(handler))  # it sets attributes on them
        server.feature(types.SHUTDOWN)(lambda _: workspace.close())

    def serve(self) -> None:
        self._server.start_io()

    def _changed(
        self,
        params: types.DidChangeTextDocumentParams
        | types.DidOpenTextDocumentParams
        | types.DidSaveTextDocumentParams,
    ) -> None:
        if path := _path_of(uri := params.text_document.uri):
            self._uris[path] = uri
            content = self._server.workspace.get_text_document(uri).source
            self._workspace.edit(path, content.encode(errors="replace"))

    def _opened_or_saved(
        self, params: types.DidOpenTextDocumentParams | types.DidSaveTextDocumentParams
    ) -> None:
        self._changed(params)
        if path := _path_of(params.text_document.uri):
            self._cancel(path)
            self._running[path] = cancellation = Cancellation()
            self._tasks.add(task := asyncio.create_task(self._check(path, cancellation)))
            task.add_done_callback(self._tasks.discard)

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        if path := _path_of(params.text_document.uri):
            self._cancel(path)
            self._workspace.discard(path)
            self._show(path, None)

    def _cancel(self, path: str) -> None:
        if running := self._running.pop(path, None):
            running.cancel()

    async def _check(self, path: str, cancellation: Cancellation) -> None:
        """C gets a quick check first, since the full one of a large program takes a minute."""
        workspace, buffers = self._workspace, self._workspace.buffers
        for focus in (Focus(), None) if sources.language_of(path) == "c" else (None,):
            checked = _Checked(Files(overlay=buffers, memory=workspace.memory))
            try:
                settings = replace(
                    workspace.settings_for(path), force_exclude=True, edits=not focus
                )
                check = functools.partial(workspace.check, cancellation=cancellation, focus=focus)
                report: Report = await asyncio.to_thread(check, [path], settings, overlay=buffers)
            except Exception as error:
                why = error if isinstance(error, RaveError | OSError) else type(error).__name__
                checked.problems = [
                    diagnostics.of_failure(f"RAVE-Code could not check this: {why}")
                ]
            else:
                checked.findings = list(report.findings)
                failed = (each for each in report.programs if each.problem and not each.excused)
                checked.problems = list(map(diagnostics.of_problem, failed))
            if self._running.get(path) is not cancellation:
                return
            if not focus or self._has_news(path, checked):
                self._show(path, checked)

    def _has_news(self, path: str, checked: _Checked) -> bool:
        """What a quick check misses may still be there, so it does not clear anything by itself."""
        earlier = self._checked.get(path)
        shown = {each.fingerprint for each in earlier.findings} if earlier else set()
        return bool(checked.problems) or any(e.fingerprint not in shown for e in checked.findings)

    def _show(self, path: str, checked: _Checked | None) -> None:
        earlier = self._checked.pop(path, None)
        if checked:
            self._checked[path] = checked
        paths = {path}.union(*(each.paths() for each in (earlier, checked) if each))
        codec = self._server.workspace.position_codec
        for each in sorted(paths):
            shown = list(self._checked[each].problems) if each in self._checked else []
            for finding, files in self._findings_in(each):
                line = "".join(files[each].lines[finding.line - 1 : finding.line])
                shown.append(diagnostics.of_finding(finding, line, codec))
            uri = self._uris.get(each) or diagnostics.uri_of(each)
            self._server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, shown)
            )

    def _findings_in(self, path: str) -> list[tuple[ScoredFinding, Files]]:
        """A later check of any file that a finding passes through outdates that finding."""
        found: dict[tuple[int, int], tuple[ScoredFinding, Files]] = {}
        for checked_path, checked in self._checked.items():
            found = {
                key: each for key, each in found.items() if checked_path not in _paths_of(each[0])
            }
            own = (each for each in checked.findings if os.path.abspath(each.path) == path)
            found |= {(each.line, each.cwe): (each, checked.files) for each in own}
        return list(found.values())

    def _actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        """None once the text differs from what was checked, since they would miss their places."""
        uri, codec = params.text_document.uri, self._server.workspace.position_codec
        path, source = _path_of(uri), self._server.workspace.get_text_document(uri).source
        lines = range(params.range.start.line + 1, params.range.end.line + 2)
        line_end = "\r\n" if "\r\n" in source else "\n"
        return [
            action
            for finding, files in self._findings_in(path)
            if finding.line in lines
            and files[path].text == sources.decoded(source.encode(errors="replace"))
            for action in diagnostics.actions(finding, uri, files[path], line_end, codec)
        ]


def _path_of(uri: str) -> str:
    """Empty unless it is a file that can be checked. A notebook's lines are not the editor's."""
    path = (uris.to_fs_path(uri) or "") if uris.uri_scheme(uri) == "file" else ""
    return path if language_of_code(path) and not path.lower().endswith(".ipynb") else ""


def _paths_of(finding: ScoredFinding) -> set[str]:
    return {os.path.abspath(path) for path in (finding.path, *(step.path for step in finding.flow))}


def main() -> int:
    with Workspace() as workspace:
        Server(workspace).serve()
    return 0
