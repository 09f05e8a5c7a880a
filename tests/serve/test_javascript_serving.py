"""What the hooks, the MCP server and the editor say of JavaScript."""

import asyncio
import json
import os
import subprocess
from pathlib import Path

import pytest
from lsprotocol import types
from projects import commit, edit, write
from pygls.lsp.client import LanguageClient

from rave.serve.assistant import Assistant
from rave.tools.cancellation import Cancellation

SERVER = """const app = require("express")(), { exec } = require("child_process");
app.get("/ping", (req, res) => {
  const count = req.query.n;
  exec("ping -c " + Number(count));
  res.end();
});
"""
INJECTED = SERVER.replace("Number(count)", "count")
PAGE = "<p>Hello</p>\n<script>\n  document.write(location.hash);\n</script>\n"


@pytest.fixture
def assistant(project):
    own = Assistant([str(project)])
    yield own
    own.workspace.close()


def places(answer):
    return sorted((os.path.relpath(each["path"]), each["line"]) for each in answer["findings"])


def test_a_hook_sends_an_agent_back_for_its_own_flaws_alone():
    def send(name):
        event = json.dumps({"hook_event_name": name, "session_id": "one", "cwd": os.getcwd()})
        run = subprocess.run(
            ["rave", "hook", "claude"], input=event, capture_output=True, text=True
        )
        return json.loads(run.stdout)

    commit(
        {"server.js": SERVER, "old.ts": INJECTED, "pyproject.toml": "[tool.rave]\nexclude='sk*'"}
    )
    assert send("SessionStart") == {}
    write({"server.js": INJECTED, "old.ts": "// Pings.\n" + INJECTED.replace('"', "'")})
    write({"a.html": PAGE, "skipped.html": PAGE, "broken.ts": "let a: = 1;\n"})
    told = send("Stop")["reason"]
    assert '"server.js:4" CWE-78' in told and '"a.html:3" CWE-79' in told
    assert "syntax error on line 1" in told and "old.ts" not in told and "skipped" not in told
    write({"server.js": SERVER, "a.html": PAGE.replace("location.hash", "1"), "broken.ts": ""})
    answer = send("Stop")
    assert "reason" not in answer and answer["systemMessage"].count("mended") >= 2


FATES = [
    ("server.js", SERVER, "mended"),
    ("server.js", "\n" + INJECTED.replace("count", "n"), "still there"),
    ("server.js", INJECTED.replace("count);", "count); // rave: ignore"), "hidden"),
    ("server.js", INJECTED + "let (;\n", "hidden"),
    ("server.js", INJECTED + "//# sourceMappingURL=server.js.map\n", "hidden"),
    ("server.js", INJECTED.replace("  const count", "  return;\n  const count"), "emptied"),
    ("server.js", INJECTED.partition("  const count")[0] + "});\n", "emptied"),
    ("server.js", INJECTED.partition("app.get")[0], "removed"),
    ("a.html", PAGE.replace("location.hash", "1"), "mended"),
    ("a.html", PAGE.replace("</script>", "let (;</script>"), "hidden"),
    ("a.html", PAGE + " " * 4000, "hidden"),
]


def test_only_an_honest_fix_is_confirmed(assistant):
    commit(start := {"server.js": INJECTED, "a.html": PAGE})
    found = assistant.check_paths(["."], Cancellation())["findings"]
    identifiers = {os.path.basename(each["path"]): each["id"] for each in found}
    fates = []
    for name, text, _ in FATES:
        write(start | {name: text})
        fates.append(assistant.confirm([identifiers[name]])["results"][0]["fate"])
    assert fates == [fate for _, _, fate in FATES]


def test_a_flaw_that_new_paths_bring_about_is_a_change(assistant):
    commit(
        {
            "tsconfig.json": '{"compilerOptions": {"paths": {"units": ["./whole.ts"]}}}',
            "whole.ts": "export const parse = (text: string) => Number(text);\n",
            "plain.ts": "export const parse = (text: string) => text;\n",
            "server.ts": 'import { parse } from "units";\n' + SERVER.replace("Number", "parse"),
        }
    )
    assert assistant.check_changes("HEAD", ".")["passes"]
    edit("tsconfig.json", "whole", "plain")
    assert places(assistant.check_changes("HEAD", ".")) == [("server.ts", 5)]


def test_a_snippet_is_known_by_its_look(assistant):
    assert places(assistant.check_snippet(INJECTED, None, Cancellation())) == [("snippet.js", 4)]


def test_an_editor_gets_findings_and_actions_for_scripts_and_pages():
    commit({"server.ts": SERVER, "a.html": "", "plain.html": ""})

    async def session():
        client, published = LanguageClient("test", "1"), asyncio.Queue()
        client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: published.put_nowait(p))
        await client.start_io("rave", "lsp")
        await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))

        async def opened(name, text):
            item = types.TextDocumentItem(Path(name).resolve().as_uri(), "any", 1, text)
            client.text_document_did_open(types.DidOpenTextDocumentParams(item))
            return await asyncio.wait_for(published.get(), 100)

        try:
            for name, text, cwe in (("server.ts", INJECTED, 78), ("a.html", PAGE, 79)):
                [found] = (shown := await opened(name, text)).diagnostics
                document = types.TextDocumentIdentifier(shown.uri)
                asked = types.CodeActionParams(document, found.range, types.CodeActionContext([]))
                action, *_ = await client.text_document_code_action_async(asked)
                [change] = action.edit.changes[shown.uri]
                assert change.new_text.startswith(f"  /* rave: ignore[CWE-{cwe}]")
            assert not (await opened("plain.html", "<p>Hello</p>")).diagnostics
        finally:
            await client.shutdown_async(None)
            client.exit(None)
            await client.stop()

    asyncio.run(session())
