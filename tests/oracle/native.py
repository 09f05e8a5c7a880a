"""Builds a program with gcc's sanitisers and runs it under caps."""

import re
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from oracle import world
from oracle.program import Input

# No -g: it changes no code, and nothing here turns addresses into lines.
FLAGS = ("-O0", "-pipe", "-fsanitize=address,undefined,float-cast-overflow")
FLAGS += ("-fno-sanitize-recover=all",)
WRAPPED = ("main", "malloc", "calloc", "realloc", "strdup", "strndup", "aligned_alloc")
SANITISER_OPTIONS = {
    "ASAN_OPTIONS": "detect_stack_use_after_return=1:detect_leaks=1:symbolize=0:print_legend=0"
    ":allocator_may_return_null=1:max_allocation_size_mb=256:hard_rss_limit_mb=512"
    ":max_uar_stack_size_log=16",
    "UBSAN_OPTIONS": "symbolize=0",
}
REPORT = re.compile(r"ERROR: \w+Sanitizer: [\w -]+|runtime error: .*|Assertion .* failed")
CRASHES = (signal.SIGABRT, signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)
CRASHES += (signal.SIGTRAP,)


class BuildError(Exception):
    pass


@dataclass(frozen=True)
class Run:
    failure: str = ""
    """The sanitiser's report, the failed assertion or the crash."""
    capped: bool = False
    """It was stopped from outside, so it shows nothing."""


class Toolchain:
    """Holds what all builds share. Several processes may use one."""

    def __init__(self, folder: Path):
        sources = (Path(__file__).with_name("harness.c"), world.FAILURES)
        self.harness = folder / "harness.o"
        self.linker = ["-fuse-ld=gold"] if shutil.which("ld.gold") else []
        gcc("-O1", "-r", *sources, "-o", self.harness)

    def build(self, source: Path) -> Path:
        binary = source.with_suffix("")
        wraps = "-Wl," + ",".join(f"--wrap={name}" for name in WRAPPED)
        gcc(*FLAGS, source, self.harness, *self.linker, wraps, "-lm", "-o", binary)
        return binary


def gcc(*arguments: str | Path) -> None:
    done = subprocess.run(
        ["gcc", *arguments], capture_output=True, text=True, errors="replace", timeout=120
    )
    if done.returncode:
        raise BuildError(done.stderr[:1000])


def run(binary: Path, given: Input) -> Run:
    """Run it in an empty folder. Raises ValueError for an input that no process can be given."""
    failed = {"ORACLE_FAILED_ALLOCATIONS": " ".join(map(str, given.failed_allocations))}
    with tempfile.TemporaryDirectory(dir=binary.parent) as scratch:
        return _outcome(*world.execute(binary, given, Path(scratch), SANITISER_OPTIONS | failed))


def _outcome(status: int, errors: str) -> Run:
    if "LeakSanitizer has encountered a fatal error" in errors:
        raise RuntimeError(f"the leak detector does not work here:\n{errors}")
    if report := REPORT.search(errors):
        return Run(failure=report[0])
    if "hard rss limit exhausted" in errors:
        return Run(capped=True)
    if -status in CRASHES:
        return Run(failure=signal.Signals(-status).name)
    return Run(capped=status < 0)
