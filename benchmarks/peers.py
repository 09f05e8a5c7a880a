"""Other tools on the same files: where they report something, and the CPU time that they take."""

import json
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from rave.api import Settings, check, shared
from rave.bmc import output
from rave.bmc.flags import Flags, esbmc_run
from rave.core.program import with_local_headers
from rave.tools import esbmc, semgrep
from rave.tools.process import Limits

_WARNING = re.compile(r"^(.+?):(\d+):\d+: (?:warning|error): .*\[([\w.]+)\]$", re.MULTILINE)
_NOT_FLAWS = ("deadcode.", "syntaxError", "unknownMacro", "preprocessorErrorDirective")
_ESBMC_LIMITS = Limits(cpu_seconds=10)
_SEMGREP_LIMITS = Limits(cpu_seconds=1200)
Places = set[tuple[str, int]]


@dataclass(frozen=True)
class Result:
    places: Places
    cpu_seconds: float


@dataclass(frozen=True)
class Build:
    include: Sequence[Path] = ()
    define: Sequence[str] = ()


def _rave(files: Sequence[Path], build: Build) -> Places:
    report = check(files, Settings(include=build.include, define=build.define, cache=False))
    return {(str(Path(each.path).resolve()), each.line) for each in report.findings}


def _warnings(command: Sequence[str], files: Sequence[Path], build: Build) -> Places:
    places = set()
    flags = [*(f"-I{folder}" for folder in build.include), *(f"-D{each}" for each in build.define)]
    for file in files:
        words = [*command, *flags, str(file)]
        text = subprocess.run(words, capture_output=True, text=True, errors="replace").stderr
        for path, line, name in _WARNING.findall(text):
            if not name.startswith(_NOT_FLAWS):
                places.add((str(Path(path).resolve()), int(line)))
    return places


def _clang(files: Sequence[Path], build: Build) -> Places:
    command = ["clang", "--analyze", "--analyzer-output", "text", "-Wno-everything", "-o/dev/null"]
    return _warnings([*command, "-xc"], files, build)


def _cppcheck(files: Sequence[Path], build: Build) -> Places:
    """In one configuration of the preprocessor, like the others."""
    template = "--template={file}:{line}:{column}: warning: {message} [{id}]"
    command = ["cppcheck", "--quiet", "--enable=warning", "--max-configs=1", template]
    return _warnings([*command, "--language=c"], files, build)


def _esbmc(files: Sequence[Path], build: Build) -> Places:
    """With its own checks and those of overflow and leaks, at the paper's depth."""
    flags = Flags(unwinding_assertions=False, overflow_check=True, memory_leak_check=True)
    places = set()
    for file in files:
        run = esbmc_run(esbmc.find(), with_local_headers(file), flags, _ESBMC_LIMITS)
        for violation in output.read(run.execute(), run.arguments).violations:
            places.add((str(file.resolve()), violation.stack[-1].line if violation.stack else 0))
    return places


def _semgrep(files: Sequence[Path], _: Build) -> Places:
    """With a dozen taint rules for JavaScript and TypeScript, on one core."""
    rules = yaml.safe_load(Path(__file__).with_name("taint_rules.yaml").read_text())["rules"]
    named = {f"{number}{file.suffix}": file for number, file in enumerate(files)}
    contents = {name: file.read_bytes() for name, file in named.items()}
    report = json.loads(semgrep.scan(rules, contents, _SEMGREP_LIMITS).execute().output)
    return {(str(named[each["path"]]), each["start"]["line"]) for each in report["results"]}


TOOLS: dict[str, Callable[[Sequence[Path], Build], Places]] = {
    "rave": _rave,
    "clang": _clang,
    "cppcheck": _cppcheck,
    "esbmc": _esbmc,
}
"""Those for C."""


def run(
    tool: str, files: Sequence[Path], include: Sequence[Path] = (), define: Sequence[str] = ()
) -> Result:
    if tool in ("clang", "cppcheck") and not shutil.which(tool):
        raise SystemExit(f"This benchmark needs {tool}: apt install {tool}")
    before = shared.cpu_seconds
    places = (TOOLS | {"semgrep": _semgrep})[tool](files, Build(include, define))
    return Result(places, shared.cpu_seconds - before)
