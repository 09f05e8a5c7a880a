"""`rave mcp`, through the SDK's own client."""

import json
import os
from pathlib import Path

import anyio
from mcp import ClientSession, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from projects import INJECTED, OVERBOOKED, PING, SEATS, commit, edit, write


def with_client(script, *arguments, roots=None):
    async def listed(_):
        return types.ListRootsResult(
            roots=[types.Root(uri=Path(e).resolve().as_uri()) for e in roots]
        )

    async def run():
        server = StdioServerParameters(
            command="rave", args=["mcp", *arguments], env=dict(os.environ)
        )
        async with (
            stdio_client(server) as streams,
            ClientSession(*streams, list_roots_callback=listed if roots else None) as session,
        ):

            async def call(name, /, **given):
                result = await session.call_tool(name, given)
                text = result.content[0].text
                return {"error": text} if result.isError else json.loads(text)

            await session.initialize()
            await script(session, call)

    anyio.run(run)


def places(answer):
    return [(os.path.relpath(each["path"]), each["line"]) for each in answer["findings"]]


def test_check_explain_and_confirm():
    commit({"seats.c": SEATS, "app.py": PING, "old.py": INJECTED})

    async def script(session, call):
        tools = (await session.list_tools()).tools
        assert len(tools) == 5 and all(each.annotations.readOnlyHint for each in tools)
        assert not any("context" in each.inputSchema["properties"] for each in tools)
        assert (await call("check_changes"))["passes"]
        write({"seats.c": OVERBOOKED, "app.py": INJECTED})
        answer = await call("check_changes")
        assert not answer["passes"] and sorted(places(answer)) == [("app.py", 7), ("seats.c", 5)]
        in_python, in_c = (e["id"] for e in sorted(answer["findings"], key=lambda e: e["path"]))
        assert "reads 12" in (await call("explain_finding", id=in_c))["steps"][0]["note"]

        async def fate(identifier):
            return (await call("confirm_fix", ids=[identifier]))["results"][0]["fate"]

        assert await fate(in_c) == await fate(in_python) == "still there"
        edit("seats.c", "= 1;\n    return 0", "= 1; // rave: ignore\n    return 0")
        write({"pyproject.toml": '[tool.rave]\nexclude = ["app.py"]\n'})
        assert await fate(in_c) == await fate(in_python) == "hidden"
        write({"seats.c": SEATS, "app.py": PING, "pyproject.toml": ""})
        assert (await call("confirm_fix"))["all_mended"]

        [old] = (await call("check_paths", paths=["old.py"]))["findings"]
        write({"old.py": INJECTED.partition("    os.")[0] + "    pass\n"})
        assert await fate(old["id"]) == "emptied"
        os.remove("old.py")
        assert await fate(old["id"]) == "removed"
        assert "No check has reported" in (await call("explain_finding", id="x"))["error"]
        assert "Cannot compare" in (await call("check_changes", since="--output=x"))["error"]

    with_client(script)


def test_a_snippet_is_checked_without_being_written():
    async def script(_, call):
        code = '#include <stdio.h>\nint main(void) { char s[8]; return scanf("%s", s); }\n'
        answer = await call("check_snippet", code=code)
        assert (
            places(answer) == [("snippet.c", 2)]
            and answer["findings"][0]["edits"][0]["text"] == "7"
        )
        assert places(await call("check_snippet", code=INJECTED, name="web/a.py")) == [
            ("web/a.py", 7)
        ]
        assert "empty" in (await call("check_snippet", code=" "))["error"]

    with_client(script)
    assert not os.listdir()


def test_it_reads_only_below_its_roots():
    outside = {"private.h": "#error Kept_private\n", "app.py": INJECTED, "pyproject.toml": "[[["}
    commit(outside | {"open/a.c": '#include "../private.h"\n' + SEATS, "open/b.py": INJECTED})
    Path("open/link.py").symlink_to("../app.py")

    async def script(_, call):
        for path in ("../app.py", os.path.abspath("app.py"), "link.py", ".."):
            assert "outside" in (await call("check_paths", paths=[path]))["error"]
        assert "outside" in (await call("check_snippet", code=PING, name="../x.py"))["error"]
        assert "outside" in (await call("check_changes", folder=".."))["error"]
        answer = await call("check_paths", paths=["."])
        assert places(answer) == [("open/b.py", 7)] and "Kept_private" not in str(answer)
        code = f'#include "{os.path.abspath("private.h")}"\n{SEATS}'
        assert "Kept_private" not in str(await call("check_snippet", code=code))
        write({"new.py": INJECTED, "open/new.py": INJECTED})
        assert places(await call("check_changes")) == [("open/new.py", 7)]
        os.remove("open/new.py")

    with_client(script, roots=["open"])
    with_client(script, "open", roots=["."])
