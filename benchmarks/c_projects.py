"""`rave check` on Debian 12's source packages, beside clang's analyser and Cppcheck.

    python benchmarks/c_projects.py FOLDER [projects] [patches] [edits]

FOLDER is where `apt-get source` has unpacked the packages named below. None is built or run.
`projects` writes the findings that fail the gate to FOLDER/findings.csv, to be judged.
"""

import contextlib
import csv
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import peers
from measure import finish, measure, tell

from rave.api import Report, Settings, check, shared

PROJECTS = "bzip2 cjson ed figlet giflib hiredis jhead libcsv libyaml tree".split()
PATCHES = {
    "cjson": (
        "0001-add-null-checkings.patch",
        "0002-add-null-check-to-cjson-setvaluestring.patch",
        "0002-Fix-heap-buffer-overflow.patch",
        "CVE-2025-57052.patch",
    ),
    "giflib": ("CVE-2026-23868.patch", "CVE-2026-26740.patch"),
    "hiredis": ("09_CVE-2021-32765.patch",),
    "yajl": ("CVE-2017-16516.patch", "CVE-2022-24795.patch", "CVE-2023-33460.patch"),
}
EDITS = (
    ("cjson", "cJSON.c", "cJSON_Minify"),
    ("cjson", "cJSON.c", "parse_number"),
    ("libyaml", "src/dumper.c", "yaml_emitter_close"),
)
NEAR = 10
_HUNK = re.compile(r"^@@ -(\d+),(\d+)", re.MULTILINE)
_PATCHED_FILE = re.compile(r"^\+\+\+ [^/\s]+/(\S+\.c)\s", re.MULTILINE)


def unpacked(folder: Path, name: str) -> Path:
    found = [each for each in folder.glob(f"{name}-[0-9]*") if each.is_dir()]
    if len(found) != 1:
        raise SystemExit(f"Run `apt-get source {name}` in {folder}, for one version only.")
    return found[0]


def checked(root: Path, paths: list[str]) -> Report:
    with contextlib.chdir(root):
        return check(paths, Settings(cache=False, exclude=["debian", ".pc", "*.py"]))


def projects(folder: Path) -> None:
    failing, entered, functions, lines, seconds, unfinished = [], 0, 0, 0, 0.0, 0
    for name in PROJECTS:
        root, before = unpacked(folder, name), shared.cpu_seconds
        report = checked(root, ["."])
        spent = shared.cpu_seconds - before
        files = [path for path in root.glob("[!.]*/**/*.c") if "debian" not in path.parts]
        files += root.glob("*.c")
        size = sum(path.read_bytes().count(b"\n") for path in files)
        own = [(name, f.path, f.line, f.cwe, f.message) for f in report.findings if f.fails]
        reached = sum(program.functions_entered for program in report.programs)
        total = sum(program.functions for program in report.programs)
        print(f"{name}: {size} lines, exit {report.exit_code}, {reached} of {total} functions")
        print(f"  rave: {len(own)} that fail, of {len(report.findings)}, {spent:.0f} CPU s")
        for program in report.programs:
            if program.problem:
                print(f"  {program.path}: {program.problem}")
        include = sorted({path.parent for path in root.rglob("*.h") if ".pc" not in path.parts})
        for tool in ("clang", "cppcheck"):
            result = peers.run(tool, files, include)
            print(f"  {tool}: {len(result.places)}, {result.cpu_seconds:.0f} CPU s", flush=True)
        failing += own
        entered, functions = entered + reached, functions + total
        lines, seconds = lines + size, seconds + spent
        unfinished += report.exit_code == 2
    with open(folder / "findings.csv", "w", newline="") as stream:
        csv.writer(stream).writerows([("project", "path", "line", "cwe", "message"), *failing])
    tell("Projects that exit 2", unfinished, 0, "")
    tell("Functions entered", 100 * entered / functions, 80, "%", least=True)
    tell(f"CPU time for 10,000 lines, of {lines}", 10_000 * seconds / lines, 60, "s")


def undo(root: Path, patch: str) -> None:
    command = ["patch", "-R", "-p1", "-s", "-i", f"debian/patches/{patch}"]
    subprocess.run(command, cwd=root, check=True)


def patched_lines(patch: str) -> set[tuple[str, int]]:
    """As they are numbered without the patch. Elsewhere, findings differ by the fuzzer's chance."""
    _, *parts = _PATCHED_FILE.split(patch)
    return {
        (path, line)
        for path, hunks in zip(parts[::2], parts[1::2], strict=True)
        for first, count in _HUNK.findall(hunks)
        for line in range(int(first) - NEAR, int(first) + int(count) + NEAR)
    }


def patches(folder: Path) -> None:
    """A fix counts if a finding that passes near the lines that it changes is gone with it."""
    found = 0
    for name, fixes in PATCHES.items():
        for fix in fixes:
            with tempfile.TemporaryDirectory() as scratch:
                root = Path(shutil.copytree(unpacked(folder, name), Path(scratch, name)))
                (root / ".git").mkdir(exist_ok=True)  # marks the top of the project
                patch = root / "debian/patches" / fix
                files = [p for p in _PATCHED_FILE.findall(patch.read_text()) if "test" not in p]
                series = (root / "debian/patches/series").read_text().split()
                for later in reversed(series[series.index(fix) + 1 :]):
                    undo(root, later)
                mended = {each.fingerprint for each in checked(root, files).findings}
                undo(root, fix)
                near = patched_lines(patch.read_text())
                there = [
                    each
                    for each in checked(root, files).findings
                    if any((at.path, at.line) in near for at in (each, *each.flow))
                ]
                gone = [each for each in there if each.fingerprint not in mended]
            found += bool(gone)
            print(f"{name} {fix}: {len(gone)} gone", flush=True)
            for each in gone:
                print(f"  {each.path}:{each.line}: CWE-{each.cwe}, fails: {each.fails}")
    tell("Fixes whose flaw is found", found, 5, "", least=True)


def edits(folder: Path) -> None:
    """`--diff` with an empty cache, after a statement is added at the start of one function."""
    for name, file, function in EDITS:
        with tempfile.TemporaryDirectory() as scratch:
            ignored = shutil.ignore_patterns("debian", ".pc")
            root = shutil.copytree(unpacked(folder, name), Path(scratch, name), ignore=ignored)
            with contextlib.chdir(root):
                git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark"]
                for words in ("init -q", "add .", "commit -qm before"):
                    subprocess.run([*git, *words.split()], check=True)
                head = rf"(\b{function}\([^;{{]*\)\n{{)"
                Path(file).write_text(re.sub(head, r"\1 (void)0;", Path(file).read_text(), count=1))
                cache = str(Path(scratch, "cache"))
                run = measure("rave", "check", "--diff", "HEAD", allowed=(0, 1), RAVE_CACHE=cache)
        tell(f"--diff after an edit of {function}", run.wall, 3, "s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (projects, patches, edits)}
    for part in sys.argv[2:] or parts:
        parts[part](Path(sys.argv[1]).resolve())
    finish()
