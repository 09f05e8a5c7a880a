"""`rave check` on real flaws that have been published and fixed, before and after each fix.

    python benchmarks/fixes.py python|c|javascript [--clones FOLDER] [--work FOLDER] [--peers]

fixes/LANGUAGE.csv lists the commits. They come from GitHub, or with --clones or RAVE_CLONES from
local clones. The projects are read, never built or run. A flaw is found if a finding has one of its
CWEs in one of its places, and gone if those places have no such finding at the fix. Since a place
can hold other flaws, it also counts those of which one finding is not reported again at its line.
"""

import argparse
import csv
import difflib
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import commits
import javascript_speed
import peers
from measure import finish, tell

from rave.study.datasets.manifest import read_rows
from rave.study.datasets.seeded import shuffled

RAVE = Path(sys.executable).with_name("rave")
GITHUB = "https://github.com"
SUFFIXES = {
    "c": (".c", ".h"),
    "python": (".py",),
    "javascript": (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"),
}
GOALS = {"c": (22, 80), "python": (40, 75), "javascript": (32, 66.7)}
"""How many flaws are to be found, and what percentage of those is to be gone at the fix."""
PEERS = {"c": ("clang", "cppcheck"), "python": (), "javascript": ("semgrep",)}
MAX_SECONDS, TIMED_OUT = 1200, 124
TO_JUDGE = 60

Row = dict[str, str]


@dataclass(frozen=True)
class Place:
    path: str
    first: int
    last: int


@dataclass(frozen=True)
class Checked:
    tree: Path
    findings: list[dict]
    """Their paths start at the top of the repository."""
    cpu_seconds: float = 0
    refused: tuple[str, ...] = ()
    """The files that could not be read, each with the reason."""


class Checker:
    def __init__(self, options: argparse.Namespace, work: Path) -> None:
        self._options, self._work = options, work

    def tree(self, row: Row, commit: str) -> Path:
        tree = self._work / f"{row['repo'].split('/')[1]}-{commit[:8]}"
        if not (tree / ".git").exists():
            if self._options.clones:
                repository = commits.local_clone(row["repo"], self._options.clones)
            else:
                repository = commits.downloaded(row["repo"], commit, self._work, self._options.host)
            commits.export(repository, commit, tree)
        return tree

    def check(self, tree: Path, arguments: tuple[str, ...]) -> Checked:
        command = [RAVE, "check", *arguments, "-f", "json", "--no-cache"]
        report = tree.with_name(f"{tree.name}.json")
        with open(report, "wb") as output, tempfile.TemporaryFile() as errors:
            limited = ["timeout", str(MAX_SECONDS), *command]
            process = subprocess.Popen(limited, cwd=tree, stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode == TIMED_OUT:
                print(f"{tree.name}: no report in {MAX_SECONDS} s", flush=True)
                return Checked(tree, [], usage.ru_utime + usage.ru_stime)
            if not report.stat().st_size:
                errors.seek(0)
                raise SystemExit(f"{tree.name}: {errors.read().decode(errors='replace')}")
        read = json.loads(report.read_bytes())
        refused = tuple(f"{p['path']}: {p['problem']}" for p in read["programs"] if p["problem"])
        return Checked(tree, read["findings"], usage.ru_utime + usage.ru_stime, refused)


def arguments(row: Row) -> tuple[str, ...]:
    includes = (f"-I{folder}" for folder in row["include"].split())
    return (row["root"], *includes, *(f"-D{macro}" for macro in row["define"].split()))


def places(row: Row) -> list[Place]:
    parts = (each.rpartition(":") for each in row["places"].split())
    return [Place(path, *map(int, lines.split("-"))) for path, _, lines in parts]


def moved(place: Place, before: Path, after: Path) -> Place:
    """The lines that have come to stand for this place, with those that replace any of its own."""
    if not (after / place.path).exists():
        return place
    old, new = ((tree / place.path).read_bytes().splitlines() for tree in (before, after))
    lines = []
    for tag, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            lines += [n - i + k + 1 for n in range(max(i, place.first - 1), min(j, place.last))]
        elif i <= place.last and j >= place.first:
            lines += range(k + 1, m + 1)
    return Place(place.path, min(lines, default=0), max(lines, default=0))


def is_within(path: str, line: int, within: list[Place]) -> bool:
    return any(path == at.path and at.first <= line <= at.last for at in within)


def matching(findings: list[dict], row: Row, within: list[Place]) -> list[dict]:
    cwes = {f"CWE-{number}" for number in row["cwes"].split()}
    return [
        each
        for each in findings
        if each["cwe"] in cwes and is_within(each["path"], each["line"], within)
    ]


def is_mended(finding: dict, flawed: Checked, fixed: Checked) -> bool:
    at = moved(Place(finding["path"], finding["line"], finding["line"]), flawed.tree, fixed.tree)
    return not matching(fixed.findings, {"cwes": finding["cwe"].removeprefix("CWE-")}, [at])


def score(rows: list[Row], checked: dict[tuple, Checked], language: str) -> None:
    found = gone = mended = failing = 0
    for row in rows:
        flawed, fixed = (checked[row[key], arguments(row)] for key in ("flawed", "fixed"))
        before = matching(flawed.findings, row, places(row))
        if language == "c":
            before = [each for each in before if each["status"] == "proved" and each["fails"]]
        later = [moved(place, flawed.tree, fixed.tree) for place in places(row)]
        after = matching(fixed.findings, row, later)
        found, gone = found + bool(before), gone + bool(before and not after)
        mended += any(is_mended(each, flawed, fixed) for each in before)
        failing += any(each["fails"] for each in before)
        outcome = "missed" if not before else "found, still there" if after else "found, gone"
        print(f"{row['id']:22}{flawed.tree.name:32}{outcome}")
    least_found, least_gone = GOALS[language]
    tell(
        f"Flaws found, of {len(rows)} ({failing} fail the gate)", found, least_found, "", least=True
    )
    tell(f"  gone at the fix ({gone})", 100 * gone / max(found, 1), least_gone, "%", least=True)
    print(f"  with a finding that is not reported again at its line: {mended}")


def noise(rows: list[Row], checked: dict[tuple, Checked], language: str, work: Path) -> None:
    """Each project counts once, at the flawed commit of its first row."""
    firsts = {row["repo"]: row for row in reversed(rows)}
    lines, total, seconds, failing = 0, 0, 0.0, {}
    for row in firsts.values():
        each = checked[row["flawed"], arguments(row)]
        root, seconds = each.tree / row["root"], seconds + each.cpu_seconds
        files = (root, *root.rglob("*"))
        files = (path for path in files if path.suffix in SUFFIXES[language] and path.is_file())
        lines += sum(path.read_bytes().count(b"\n") for path in files)
        own = [finding for finding in each.findings if is_in(language, finding)]
        total += len(own)
        for finding in (f for f in own if f["fails"]):
            key = (each.tree.name, finding["path"], finding["line"], finding["cwe"])
            failing[str(key)] = key
    with open(work / "draw.csv", "w", newline="") as stream:
        csv.writer(stream).writerows(failing[key] for key in shuffled(failing, "fixes")[:TO_JUDGE])
    if language == "c":
        print(f"{len(failing)} findings fail the gate, of {total} in {lines:,} lines")
        tell("CPU time for 10,000 lines", 1e4 * seconds / lines, 45, " s")
        return
    tell(
        f"Findings that fail the gate, in 10,000 of {lines:,} lines",
        1e4 * len(failing) / lines,
        4,
        "",
    )
    tell("  all findings", 1e4 * total / lines, 15, "")
    refused = sorted({file for each in checked.values() for file in each.refused})
    print(f"Files that were refused, at any of the commits: {len(refused)}", *refused, sep="\n  ")


def beside_peers(rows: list[Row], checked: dict[tuple, Checked], language: str) -> None:
    """On the flawed commits. A peer's report counts in a flaw's places, whatever it says."""
    own = sum(checked[row["flawed"], arguments(row)].cpu_seconds for row in rows)
    print(f"rave check: {own:.0f} CPU s")
    for tool in PEERS[language]:
        found, seconds = [], 0.0
        for row in rows:
            tree, within = checked[row["flawed"], arguments(row)].tree, places(row)
            files = {*programs(tree / row["root"], language), *(tree / at.path for at in within)}
            include = [tree / folder for folder in row["include"].split()]
            result = peers.run(tool, sorted(files), include, row["define"].split())
            seconds += result.cpu_seconds
            reported = ((os.path.relpath(path, tree), line) for path, line in result.places)
            if any(is_within(path, line, within) for path, line in reported):
                found.append(row["id"])
        print(f"{tool}: {seconds:.0f} CPU s, reports at {len(found)} flaws: {' '.join(found)}")


def programs(folder: Path, language: str) -> list[Path]:
    """A peer is not given the tests and bundles that `rave check` passes over."""
    return list(folder.rglob("*.c")) if language == "c" else javascript_speed.sources(folder)


def is_in(language: str, finding: dict) -> bool:
    """One in a page is Python's if Python has a step in it. Otherwise it is about a script."""
    paths = [finding["path"], *(step["path"] for step in finding["flow"])]
    named = (name for path in paths for name, some in SUFFIXES.items() if path.endswith(some))
    is_script = finding["path"].endswith((".html", ".htm", ".vue", ".svelte"))
    return next(named, "javascript" if is_script else language) == language


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=SUFFIXES)
    parser.add_argument("--clones", type=Path, default=os.environ.get("RAVE_CLONES"))
    parser.add_argument("--host", default=GITHUB, help="where to fetch from without --clones")
    parser.add_argument("--manifest", type=Path, help="default: fixes/LANGUAGE.csv")
    parser.add_argument("--work", type=Path, help="keep the code, the reports and a draw to judge")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument(
        "--peers", action="store_true", help="also run clang and Cppcheck, or Semgrep"
    )
    options = parser.parse_args()
    rows = read_rows(options.manifest or Path(__file__).parent / f"fixes/{options.language}.csv")
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.work or Path(scratch)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        checker = Checker(options, work)
        trees = {
            (row[key], arguments(row)): checker.tree(row, row[key])
            for row in rows
            for key in ("flawed", "fixed")
        }
        with ThreadPoolExecutor(options.jobs) as pool:
            reports = pool.map(checker.check, trees.values(), (key[1] for key in trees))
            checked = dict(zip(trees, reports, strict=True))
        score(rows, checked, options.language)
        noise(rows, checked, options.language, work)
        if options.peers:
            beside_peers(rows, checked, options.language)
    finish()


if __name__ == "__main__":
    main()
