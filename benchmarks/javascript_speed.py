"""CPU time and memory of `rave check` on JavaScript, beside Semgrep's with a dozen taint rules.

    python benchmarks/javascript_speed.py FOLDER...

Both are given the same files, and the lines of those files are what is counted.
"""

import sys
from pathlib import Path

import peers
from measure import finish, measure, tell

from rave.source.javascript import SUFFIXES, kinds

RAVE = Path(sys.executable).with_name("rave")
SECONDS, MEGABYTES, LINES = 10, 1000, 100_000


def sources(folder: Path) -> list[Path]:
    """Without tests, bundles and other people's packages."""
    found = []
    for path in sorted(folder.rglob("*")):
        is_own = "node_modules" not in path.relative_to(folder).parts
        if path.suffix in SUFFIXES and is_own and path.is_file():
            file = (str(path), path.read_text(errors="replace"), str(folder))
            found += [] if kinds.kind_of_product(*file) or kinds.is_test(*file) else [path]
    return found


def main() -> None:
    for folder in (Path(each).resolve() for each in sys.argv[1:]):
        files = sources(folder)
        lines = sum(path.read_bytes().count(b"\n") for path in files)
        ours = measure(RAVE, "check", folder, "--no-cache", "--jobs=1", allowed=(0, 1, 2, 3))
        theirs = peers.run("semgrep", files).cpu_seconds
        print(f"{folder.name}: {lines:,} lines, {ours.cpu:.1f} s, and Semgrep {theirs:.1f} s")
        tell("  CPU time for 100,000 lines", ours.cpu * LINES / lines, SECONDS, "s")
        tell("  CPU time, against half of Semgrep's", ours.cpu, theirs / 2, "s")
        tell("  memory", ours.megabytes, MEGABYTES * max(1, lines / LINES), "MB")
    finish()


if __name__ == "__main__":
    main()
