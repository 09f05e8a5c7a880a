"""`rave check`."""

import argparse
import functools
import importlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from rave.check import settings, sources
from rave.check.destination import require_no_escape
from rave.check.outcome import Report
from rave.core.cwe import cwe_id
from rave.core.errors import RaveError
from rave.core.overlay import DISK, Overlay
from rave.tools.files import overwrite, write_atomically

_LISTS = (
    "include",
    "define",
    "exclude",
    "rules",
    "models",
    "seeds",
    "entry_points",
    "preconditions",
)
_VALUES = (
    *("compile_commands", "baseline", "diff", "fail_on", "allow_unfinished", "require_reason"),
    *("allow_unanalysed", "counterexamples", "timeout", "budget", "jobs", "cache"),
    *("staged", "force_exclude"),
)
_STANDARD_INPUT = "-"


def describe(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exits 1 if a finding fails the check, and 2 if something could not be analysed. "
        "Defaults come from [tool.rave] in pyproject.toml. "
        "Put -- before a name with a leading dash."
    )
    add = parser.add_argument
    switch = functools.partial(add, action="store_true", default=None)
    add("paths", nargs="*", metavar="PATH", help="files, folders, a compile_commands.json or -")
    add("--diff", metavar="REF", help="check what the changes since this git commit can affect")
    switch("--staged", help="check what the next commit changes, as it is staged")
    add("--stdin-name", metavar="FILE", help="the file that - stands for")
    add(
        "--fail-on",
        action="append",
        metavar="WORDS",
        help="proved, suspected (default), low, medium, high, hostile-caller, unknown-origin, "
        "advice, never, or unproved (any program that is not safe); join with commas, "
        "as in proved,high",
    )
    add(
        "--entry-point",
        dest="entry_points",
        action="append",
        metavar="FUNCTION",
        help="start from this C function",
    )
    add(
        "--precondition",
        dest="preconditions",
        action="append",
        metavar="TEXT",
        help="what callers guarantee, like 'ring_new: capacity > 0'",
    )
    add("-I", dest="include", action="append", metavar="FOLDER", help="look for headers here")
    add("-D", dest="define", action="append", metavar="NAME[=VALUE]", help="define a macro")
    add("-p", "--compile-commands", metavar="FILE", help="take each file's flags from here")
    add("--exclude", action="append", metavar="GLOB", help="pass over these inside folders")
    switch("--force-exclude", help="pass over an excluded file even if it is named")
    add("--seeds", action="append", metavar="PATH", help="sample inputs for the C fuzzer")
    add("--rules", action="append", metavar="FOLDER", help="add rules in Semgrep's format")
    add("--models", action="append", metavar="FOLDER", help="add your own sources and sinks")
    add("-f", "--format", choices=("text", "json", "sarif", "html"), help="default: by -o, or text")
    add("-o", "--output", type=Path, metavar="FILE", help="write the report here")
    switch("--annotate", help="also print the findings, as annotations for GitHub")
    switch("--fix", help="mend the findings that have one right answer, and report the rest")
    add("--baseline", metavar="FILE", help="do not count the findings of this JSON or SARIF report")
    switch("--require-reason", help="obey only the suppressions that give a reason")
    add("--counterexamples", metavar="FOLDER", help="write their inputs and replay scripts here")
    add(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="CPU time for one C program, or for each 3,000 lines of a larger one (default: 10)",
    )
    add("--budget", type=float, metavar="SECONDS", help="CPU time for all, spent in order of risk")
    switch("--allow-unfinished", help="do not exit 2 for work that --budget left undone")
    switch("--allow-unanalysed", help="do not exit 2 for code that cannot be analysed")
    add("-j", "--jobs", type=int, metavar="N", help="default: one for each core")
    add(
        "--no-cache",
        dest="cache",
        action="store_false",
        default=None,
        help="reuse and store nothing",
    )
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    from rave.report import text

    output: Path | None = options.output
    if output:
        _require_writable(output, [*options.paths, *filter(None, [options.stdin_name])])
    suffix = output.suffix.lower().lstrip(".") if output else ""
    kind = options.format or (suffix if suffix in ("json", "sarif", "html") else "text")
    if options.annotate and not output and kind != "text":
        raise RaveError("--annotate takes standard output. Name a file for the report with -o.")
    report = _check(options, wants_edits=kind == "sarif")
    if options.annotate:
        sys.stdout.write(importlib.import_module("rave.report.github").render(report))
        if not output:
            return report.exit_code
    if kind == "text":
        colour = not output and sys.stdout.isatty() and "NO_COLOR" not in os.environ
        rendered = text.render(report, colour=colour)
    else:
        rendered = importlib.import_module(f"rave.report.{kind}").render(report)
    if not output or output == Path("/dev/stdout"):  # which may be a file that is appended to
        sys.stdout.write(rendered)
    elif output.exists() and not output.is_file():  # a pipe or a device
        output.write_text(rendered, errors="replace")
    else:
        write_atomically(output.resolve(), rendered.encode(errors="replace"))
    if output or kind != "text":
        failed = [
            text.printable(f"{p.path}: {text.verdict(p)}")
            for p in report.programs
            if p.problem or p.fails
        ]
        print(*failed, *text.warnings(report), text.summary(report), sep="\n", file=sys.stderr)
    return report.exit_code


def _require_writable(output: Path, checked: list[str]) -> None:
    require_no_escape(output, checked or [os.curdir])
    is_source = any(sources.language_of(each.name) for each in (output, output.resolve()))
    if is_source or output.is_dir() or not output.parent.is_dir():
        raise RaveError(
            f"Cannot write the report to {output}: "
            "name a file that is not source code, in a folder that exists."
        )


def _check(options: argparse.Namespace, *, wants_edits: bool) -> Report:
    from rave.check.discover import git, standard_input
    from rave.check.workspace import Workspace

    paths: list[str] = options.paths or [os.curdir] * bool(
        options.diff is not None or options.staged
    )
    if not paths:
        raise RaveError("Name a file or a folder to check, as in `rave check .`")
    if options.stdin_name and _STANDARD_INPUT not in paths:
        raise RaveError("--stdin-name needs - among the paths.")
    if options.fix and (options.staged or _STANDARD_INPUT in paths):
        raise RaveError(
            "--fix changes files, so it cannot be used with --staged or standard input."
        )
    with Workspace() as workspace, _progress_bar() as progress:
        if _STANDARD_INPUT in paths:
            if options.diff is not None or options.staged:
                raise RaveError("--diff and --staged cannot be used with standard input.")
            content = sys.stdin.buffer.read(sources.MAX_FILE_BYTES + 1) if sys.stdin else b""
            if not content.strip():
                raise RaveError("Standard input is empty.")
            name = standard_input.path_for(content, options.stdin_name, "stdin")
            paths = [name if path == _STANDARD_INPUT else path for path in paths]
            workspace.edit(name, content)
        start = os.path.commonpath(list(map(os.path.abspath, paths)))
        chosen = _settings(options, Path(start), git.index(start) if options.staged else DISK)
        chosen = replace(chosen, edits=bool(wants_edits or options.fix))
        started = time.time_ns()
        report = workspace.check(paths, chosen, progress)
        if options.fix and not report.interrupted and _has_fixed(report, started):
            return workspace.check(paths, replace(chosen, edits=wants_edits), progress)
        return report


def _has_fixed(report: Report, started: int) -> bool:
    """Write the edits, unless a file has changed since the check `started`."""
    from rave.check.fixes.trial import edited_contents
    from rave.report import text

    contents = edited_contents(report.findings, DISK)
    for path in contents:
        if os.stat(path).st_ctime_ns > started:
            raise RaveError(f"{path} has changed during the check, so nothing was fixed.")
    for path, content in contents.items():
        overwrite(Path(path), content)
    for each in (each for each in report.findings if each.edits):
        print(text.printable(f"{each.path}:{each.line}: fixed {cwe_id(each.cwe)}"), file=sys.stderr)
    return bool(contents)


def _settings(options: argparse.Namespace, start: Path, overlay: Overlay) -> settings.Settings:
    base = settings.from_pyproject(start, overlay)
    if base == settings.Settings():
        base = settings.from_pyproject(Path(), overlay)
    given: dict[str, Any] = {
        name: (*getattr(base, name), *(getattr(options, name) or ())) for name in _LISTS
    }
    given |= {name: value for name in _VALUES if (value := getattr(options, name)) is not None}
    return replace(base, **given)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(desc="Checking", unit=" tasks", leave=False, total=1) as bar:

        def show(done: int, total: int) -> None:
            bar.total, bar.n = total, done
            bar.refresh()

        yield show
