"""How many planted flaws of some applications are found, and how many findings are planted ones.

    python benchmarks/planted.py [FOLDER...] [--wrong]

A flawed line says `flaw: CWE`. A finding counts for it if it has that CWE or one of its family, and
stands within three lines of it or has a step on it. The applications are read, never run.
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from measure import finish, tell

from rave.api import Settings, check
from rave.risk import table

APPLICATIONS = Path(__file__).parents[1] / "tests/javascript/applications/third"
NEAR = 3
FAMILIES = ({285, 306, 639, 862, 863}, {259, 321, 798}, {400, 1333}, {330, 338}, {94, 95, 1336})


def family(cwe: int) -> set[int]:
    return set(table.load().relatives(cwe)).union(*(each for each in FAMILIES if cwe in each))


def planted(folder: Path) -> list[tuple[str, int, int]]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [
        (str(path), number, int(cwe))
        for path in files
        for number, line in enumerate(path.read_text().split("\n"), start=1)
        for cwe in re.findall(r"flaw: (\d+)", line)
    ]


def is_about(finding, path: str, line: int, cwe: int) -> bool:
    is_near = finding.path == path and abs(finding.line - line) <= NEAR
    has_step = any((step.path, step.line) == (path, line) for step in finding.flow)
    return finding.cwe in family(cwe) and (is_near or has_step)


def score(application: Path) -> tuple[list, list, list, list]:
    """Its flaws, the missed ones, the findings, and those of them that are about no flaw."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(application, Path(scratch, application.name))).resolve()
        flaws, findings = planted(folder), check([folder], Settings(cache=False)).findings
    missed = [flaw for flaw in flaws if not any(is_about(each, *flaw) for each in findings)]
    others = [each for each in findings if not any(is_about(each, *flaw) for flaw in flaws)]
    return flaws, missed, list(findings), others


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--wrong", action="store_true", help="list the misses and other findings")
    options = parser.parse_args()
    columns = zip(*map(score, options.folders or sorted(APPLICATIONS.iterdir())), strict=True)
    flaws, missed, findings, others = ([each for part in c for each in part] for c in columns)
    found, right = len(flaws) - len(missed), len(findings) - len(others)
    tell(
        f"Planted flaws found, {found} of {len(flaws)}",
        100 * found / len(flaws),
        80,
        "%",
        least=True,
    )
    share = 100 * right / len(findings)
    tell(f"Findings that are about one, {right} of {len(findings)}", share, 85, "%", least=True)
    if options.wrong:
        print(*(f"missed {path}:{line} CWE-{cwe}" for path, line, cwe in missed), sep="\n")
        print(*(f"other {e.path}:{e.line} {e.rules[0]} fails={e.fails}" for e in others), sep="\n")
    finish()


if __name__ == "__main__":
    main()
