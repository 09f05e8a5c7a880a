"""`rave init`, and pre-commit itself with the settings that it writes."""

import json
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml
from conftest import ROOT
from projects import INJECTED, PING, commit, git, write

from rave.cli import main

ALL = ("claude", "codex", "cursor", "copilot", "pre-commit", "github")


def contents():
    return {
        str(e): e.read_bytes() for e in Path().rglob("*") if e.is_file() and ".git" not in e.parts
    }


def test_it_keeps_what_is_there_and_a_second_run_changes_nothing():
    own_hook = {"hooks": [{"type": "command", "command": "say done"}]}
    commit(
        {
            ".claude/settings.json": json.dumps({"model": "é", "hooks": {"Stop": [own_hook]}}),
            ".mcp.json": '\ufeff{\r\n\t"mcpServers": {"other": {"command": "x"}}\r\n}',
            ".codex/config.toml": '# Mine\nmodel = "m"',
            ".pre-commit-config.yaml": "# Mine\nrepos:\n"
            "- repo: meta  # too\n  hooks: []\nfail_fast: true\n",
        }
    )
    assert main(["init", *ALL, "--action", "a/b@v1"]) == 0
    written = contents()
    claude = json.loads(written[".claude/settings.json"])
    assert claude["model"] == "é" and claude["hooks"]["Stop"][0] == own_hook
    assert claude["hooks"]["Stop"][1]["hooks"][0]["command"] == "rave hook claude"
    assert list(json.loads(written[".mcp.json"])["mcpServers"]) == ["other", "rave"]
    assert written[".mcp.json"].startswith(b'{\r\n\t"')
    assert written[".codex/config.toml"].startswith(b'# Mine\nmodel = "m"\n')
    assert tomllib.loads(written[".codex/config.toml"].decode())["mcp_servers"]["rave"]["args"] == [
        "mcp"
    ]
    assert (
        json.loads(written[".cursor/hooks.json"])["hooks"]["stop"][0]["command"]
        == "rave hook cursor"
    )
    assert written[".pre-commit-config.yaml"].endswith(
        b"meta  # too\n  hooks: []\nfail_fast: true\n"
    )
    [job] = yaml.safe_load(written[".github/workflows/rave.yml"])["jobs"].values()
    assert job["steps"][-1]["uses"] == "a/b@v1"
    assert (
        job["steps"][-1]["with"].keys()
        <= yaml.safe_load((ROOT / "action.yml").read_text())["inputs"].keys()
    )
    assert main(["init", *ALL]) == main(["init"]) == 0 and contents() == written


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".mcp.json", "{ // mine\n}"),
        (".claude/settings.json", '{"hooks": []}'),
        (".codex/config.toml", "mcp_servers = { a = 1 }"),
        (".codex/config.toml", "mcp_servers = 1"),
        (".pre-commit-config.yaml", "repos: [{repo: meta, hooks: []}]"),
        (".pre-commit-config.yaml", "repos: ["),
    ],
)
def test_a_file_that_it_cannot_add_to_is_named_and_nothing_is_written(name, text, capsys):
    commit({name: text})
    assert main(["init", *ALL]) == 2
    assert f"Cannot add to {name}" in capsys.readouterr().err and contents() == {
        name: text.encode()
    }


def test_it_writes_through_no_link_that_leaves_the_project(tmp_path, capsys):
    commit({})
    Path(".claude").symlink_to(tmp_path)
    assert main(["init", "claude"]) == 2 and not (tmp_path / "settings.json").exists()
    Path(".claude").unlink()
    assert main(["init"]) == 2 and "Name what to set up" in capsys.readouterr().err


def test_pre_commit_obeys_exclude_and_sees_the_users_of_a_file(tmp_path, monkeypatch):
    def pre_commit():
        git("add", ".")
        return subprocess.run(["pre-commit", "run"], capture_output=True, text=True)

    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "home"))
    app = PING.replace("str(int(", "(count(").replace(
        "import os", "import os\nfrom units import count"
    )
    commit({"app.py": app, "units.py": "def count(text):\n    return str(int(text))\n"})
    main(["init", "pre-commit"])
    [published] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    [local] = yaml.safe_load(Path(".pre-commit-config.yaml").read_text())["repos"][0]["hooks"]
    assert (local["entry"], local["files"]) == (published["entry"], published["files"])
    write({"pyproject.toml": '[tool.rave]\nexclude = ["vendor"]\n', "vendor/lib/a.py": INJECTED})
    assert (run := pre_commit()).returncode == 0 and "Passed" in run.stdout
    write({"units.py": "def count(text):\n    return text.strip()\n"})
    assert (run := pre_commit()).returncode == 1 and "app.py:8: CWE-78" in run.stdout
