"""`rave lsp`, in a headless Neovim and through pygls's client."""

import asyncio
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from lsprotocol import types
from projects import INJECTED, PING, commit
from pygls.lsp.client import LanguageClient

needs_neovim = pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim")


def in_neovim(name, action):
    result, script = Path("../result.json").resolve(), Path(__file__).with_name("editor.lua")
    home = {f"XDG_{kind}_HOME": str(result.parent) for kind in ("CACHE", "DATA", "STATE")}
    environment = os.environ | home | {"ACTION": action, "RESULT": str(result)}
    command = ["nvim", "--headless", "--clean", "-n", name, "-S", script]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    return json.loads(result.read_text())


@needs_neovim
def test_a_fix_lands_in_its_place_after_wide_characters():
    code = "#include <stdio.h>\nint main(void) {\n  char s[8];\n"
    code += '  /* é😀 */ return scanf("%s", s);\n}\n'
    commit({"a.c": code})
    [shown] = in_neovim("a.c", "Fix")
    assert (shown["code"], shown["range"]["start"], shown["severity"]) == (
        "CWE-787",
        {"line": 3, "character": 2},
        1,
    )
    assert Path("a.c").read_text() == code.replace("%s", "%7s")


@needs_neovim
def test_a_suppression_has_a_reason_and_the_steps_are_related_locations():
    commit({"app.py": INJECTED, "pyproject.toml": "[tool.rave]\nrequire-reason = true\n"})
    [shown] = in_neovim("app.py", "Suppress")
    assert "input from `request.args`" in shown["relatedInformation"][0]["message"]
    assert "\n    # rave: ignore[CWE-78] the data comes" in Path("app.py").read_text()


def test_buffers_count_instead_of_the_disk_and_a_stale_action_is_not_offered():
    commit(
        {"app.py": PING, "skipped.py": INJECTED, "pyproject.toml": "[tool.rave]\nexclude = 'sk*'"}
    )

    async def session():
        client, published = LanguageClient("test", "1"), asyncio.Queue()
        client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: published.put_nowait(p))
        await client.start_io("rave", "lsp")
        await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))

        async def shown():
            return (await asyncio.wait_for(published.get(), 100)).diagnostics

        def opened(name, text):
            item = types.TextDocumentItem(Path(name).resolve().as_uri(), "python", 1, text)
            client.text_document_did_open(types.DidOpenTextDocumentParams(item))
            return types.TextDocumentIdentifier(item.uri)

        document = opened("app.py", INJECTED)
        [found] = await shown()
        asked = types.CodeActionParams(document, found.range, types.CodeActionContext([found]))
        assert len(await client.text_document_code_action_async(asked)) == 3
        change = types.TextDocumentContentChangeWholeDocument(INJECTED + "def (\n")
        version = types.VersionedTextDocumentIdentifier(2, document.uri)
        client.text_document_did_change(types.DidChangeTextDocumentParams(version, [change]))
        assert not await client.text_document_code_action_async(asked)
        client.text_document_did_save(types.DidSaveTextDocumentParams(document))
        assert "could not be analysed: syntax error" in (await shown())[0].message
        client.text_document_did_close(types.DidCloseTextDocumentParams(document))
        assert not await shown()
        opened("skipped.py", INJECTED)
        assert not await shown()
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()

    asyncio.run(session())
