"""`rave hook`, `rave mcp`, `rave lsp` and `rave init`."""

import argparse
import os
import re
from pathlib import Path
from typing import Any

from rave.core.errors import RaveError
from rave.serve.hooks.agents import AGENTS

_TARGETS = (*AGENTS, "pre-commit", "github")


def describe(commands: Any) -> None:
    init = commands.add_parser(
        "init", help="set up an agent, pre-commit or GitHub to run the check"
    )
    init.add_argument(
        "targets",
        nargs="*",
        metavar="TARGET",
        help=f"{', '.join(_TARGETS)}; by default, those that the project uses already",
    )
    init.add_argument("--action", metavar="OWNER/REPO@REF", help="where GitHub finds the action")
    init.set_defaults(run=_init)

    hook = commands.add_parser("hook", help="answer a coding agent's event, on standard input")
    hook.add_argument("agent", choices=AGENTS)
    hook.set_defaults(run=_hook)

    mcp = commands.add_parser("mcp", help="serve the Model Context Protocol on standard input")
    mcp.add_argument(
        "roots",
        nargs="*",
        metavar="FOLDER",
        help="all that it may read; by default the client's roots, or the current folder",
    )
    mcp.set_defaults(run=_mcp)

    lsp = commands.add_parser("lsp", help="serve the Language Server Protocol on standard input")
    lsp.add_argument("--stdio", action="store_true", help="the default, which some editors pass")
    lsp.set_defaults(run=_lsp)


def _init(options: argparse.Namespace) -> int:
    from rave.check import project
    from rave.serve.init import targets

    root = project.repository_of(os.curdir) or project.root_of(os.curdir) or Path.cwd()
    root = Path.cwd() if project.is_private(root) else root
    named = [each.lower() for each in options.targets] or targets.in_use(root)
    if not named or not set(named).issubset(_TARGETS):
        raise RaveError(f"Name what to set up: {', '.join(_TARGETS)}.")
    if options.action and not re.fullmatch(r"[\w.-]+/[\w./-]+@[\w./-]+", options.action):
        raise RaveError(f"--action needs the form OWNER/REPO@REF, unlike {options.action!r}.")
    for line in targets.write(root, named, options.action or targets.PLACEHOLDER):
        print(line)
    return 0


def _hook(options: argparse.Namespace) -> int:
    from rave.serve.hooks import client

    return client.main(options.agent)


def _mcp(options: argparse.Namespace) -> int:
    from rave.serve.mcp import Server

    Server(options.roots).serve()
    return 0


def _lsp(_: argparse.Namespace) -> int:
    from rave.serve import lsp

    return lsp.main()
