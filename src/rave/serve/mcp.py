"""`rave mcp`: the checker as tools for an agent, over the Model Context Protocol."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from anyio import to_thread
from mcp.server.fastmcp import Context, FastMCP
from mcp.types import ClientCapabilities, RootsCapability, ToolAnnotations

from rave.core.boundary import is_under
from rave.core.errors import RaveError
from rave.serve.assistant import Assistant, Json
from rave.tools.cancellation import Cancellation

_INSTRUCTIONS = (
    "RAVE-Code finds security flaws in C, Python, JavaScript and TypeScript, without running "
    "the code. "
    "Call check_changes after editing, mend what it reports, then call confirm_fix."
)
_READS_ONLY = ToolAnnotations(readOnlyHint=True, openWorldHint=False)
if TYPE_CHECKING:
    Call = Context[Any, Any, Any]
else:  # the SDK looks for this very class among the parameters
    Call = Context


class Server:
    def __init__(self, roots: Sequence[str]) -> None:
        """Without `roots`, it takes the client's, or else the current folder."""
        for root in (each for each in roots if not os.path.isdir(each)):
            raise RaveError(f"The root {root} is not a folder.")
        self._given = list(map(os.path.realpath, roots))
        self._assistant: Assistant | None = None
        self._server = FastMCP("rave", _INSTRUCTIONS, log_level="WARNING")
        for tool in (
            self.check_changes,
            self.check_paths,
            self.check_snippet,
            self.explain_finding,
            self.confirm_fix,
        ):
            self._server.add_tool(tool, annotations=_READS_ONLY)

    def serve(self) -> None:
        try:
            self._server.run("stdio")
        finally:
            if self._assistant:
                self._assistant.workspace.close()

    async def check_changes(self, context: Call, since: str = "HEAD", folder: str = ".") -> Json:
        """Report the flaws that are new since a git commit, in tracked and untracked files."""
        return await self._run(context, lambda own, _: own.check_changes(since, folder))

    async def check_paths(self, context: Call, paths: list[str]) -> Json:
        """Report all flaws in these files and folders, old and new."""
        return await self._run(context, lambda own, cancel: own.check_paths(paths, cancel))

    async def check_snippet(self, context: Call, code: str, name: str | None = None) -> Json:
        """Check code that is not saved. `name`, like `src/a.c`, gives its language and place."""
        return await self._run(context, lambda own, cancel: own.check_snippet(code, name, cancel))

    async def explain_finding(self, context: Call, id: str) -> Json:
        """Give every step of a finding's counterexample or flow, with the source around them."""
        return await self._run(context, lambda own, _: own.explain(id))

    async def confirm_fix(self, context: Call, ids: list[str] | None = None) -> Json:
        """Say of earlier findings, or of all: mended, still there, hidden, emptied or removed."""
        return await self._run(context, lambda own, _: own.confirm(ids or []))

    async def _run(self, context: Call, work: Callable[[Assistant, Cancellation], Json]) -> Json:
        roots, cancellation = await self._roots(context), Cancellation()
        if not self._assistant or self._assistant.workspace.roots != roots:
            self._assistant = Assistant(roots)
        try:
            return await to_thread.run_sync(
                work, self._assistant, cancellation, abandon_on_cancel=True
            )
        finally:
            cancellation.cancel()

    async def _roots(self, context: Call) -> tuple[str, ...]:
        """A client can narrow the roots that the server was started with, but not widen them."""
        listed = []
        if context.session.check_client_capability(ClientCapabilities(roots=RootsCapability())):
            uris = (each.uri for each in (await context.session.list_roots()).roots)
            listed = [os.path.realpath(unquote(each.path)) for each in uris if each.path]
        if not (listed and self._given):
            return tuple(listed or self._given or [os.path.realpath(os.curdir)])
        shared = [each for each in listed if is_under(each, self._given)]
        shared += (each for each in self._given if is_under(each, listed))
        if not shared:
            raise RaveError("None of the client's roots is inside those that the server was given.")
        return tuple(dict.fromkeys(shared))
