"""What each target needs, and writing it. No file is touched unless all of them can be."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from rave.check.destination import require_no_escape
from rave.core.errors import RaveError
from rave.serve.hooks import agents
from rave.serve.init import merge
from rave.tools.files import overwrite

PLACEHOLDER = "OWNER/rave-code@COMMIT"
_WORKFLOW, _PRE_COMMIT = ".github/workflows/rave.yml", ".pre-commit-config.yaml"
_CHECKED_FILES = (
    r"\.(c|h|py|pyw|wsgi|ipynb|[cm]?[jt]s|[jt]sx|vue|svelte|ejs|pug|hbs|handlebars"
    r"|html?|j2|jinja2?)$"
)
_SIGNS = {
    "claude": (".claude", "CLAUDE.md"),
    "codex": (".codex",),
    "cursor": (".cursor",),
    "copilot": (".github/copilot-instructions.md", ".github/hooks"),
    "pre-commit": (_PRE_COMMIT,),
}
_NEXT_STEPS = {
    "codex": "Codex runs new hooks once you have trusted them: type /hooks in it.",
    "pre-commit": "Run `pre-commit install`, if you have not yet.",
}
Change = Callable[[str], str | None]


def in_use(root: Path) -> list[str]:
    return [name for name, signs in _SIGNS.items() if any((root / e).exists() for e in signs)]


def write(root: Path, targets: Sequence[str], action: str) -> Iterator[str]:
    """Yields what it has done, and what is left to the user."""
    program = "rave" if shutil.which("rave") else str(Path(sys.executable).with_name("rave"))
    changes = {
        name: e for target in targets for name, e in _changes(target, program, action).items()
    }
    contents = {name: _changed(root, name, change) for name, change in changes.items()}
    for name, content in contents.items():
        if content is not None:
            overwrite(root / name, content)
        yield f"Left {name} as it is: it has the settings." if content is None else f"Wrote {name}."
    yield from filter(None, map(_NEXT_STEPS.get, dict.fromkeys(targets)))
    if contents.get(_WORKFLOW) and action == PLACEHOLDER:
        yield f"In {_WORKFLOW}, put the address of RAVE-Code's repository in place of {action}."
    if set(targets) != {"github"}:
        yield f"These settings run `{program}`, which has to be found where they are used."


def _changes(target: str, program: str, action: str) -> dict[str, Change]:
    if target == "github":
        workflow = Path(__file__).with_name("workflow.yml").read_text().replace(PLACEHOLDER, action)
        return {_WORKFLOW: partial(merge.whole, wanted=workflow)}
    if target == "pre-commit":
        hook = {
            "id": "rave",
            "name": "rave check",
            "entry": f"{shlex.quote(program)} check --force-exclude",
            "language": "system",
            "files": _CHECKED_FILES,
            "require_serial": True,
        }
        return {
            _PRE_COMMIT: partial(
                merge.into_pre_commit, repository={"repo": "local", "hooks": [hook]}
            )
        }
    agent, server = agents.AGENTS[target], {"command": program, "args": ["mcp"]}
    hooks = agents.hooks(target, f"{shlex.quote(program)} hook {target}")
    servers = {
        "servers" if target == "copilot" else "mcpServers": {"rave": {"type": "stdio", **server}}
    }
    return {
        agent.hooks_file: partial(merge.into_json, wanted=hooks),
        agent.mcp_file: partial(merge.into_toml, table=("mcp_servers", "rave"), values=server)
        if target == "codex"
        else partial(merge.into_json, wanted=servers),
    }


def _changed(root: Path, name: str, change: Change) -> bytes | None:
    """With the line ends that it has."""
    require_no_escape(path := root / name, [root])
    content = path.read_bytes() if os.path.exists(path) else b""
    try:
        text = change(content.decode("utf-8-sig").replace("\r\n", "\n"))
    except (ValueError, RecursionError) as error:
        raise RaveError(
            f"Cannot add to {name}: {error}. Nothing was changed. "
            "Correct it, or take its comments out if it is JSON, and try again."
        ) from error
    line_end = "\r\n" if b"\r\n" in content else "\n"
    return None if text is None else text.replace("\n", line_end).encode()
