"""`rave check` on 300 random FormAI programs that gcc accepts: verdicts, time, findings to judge.

    python benchmarks/real_programs.py results/real-programs

The programs are analysed, never run.
"""

import argparse
import statistics
import tempfile
from collections import Counter
from pathlib import Path

import archives
from measure import finish, tell

from rave.api import Report, Settings, check, shared
from rave.study.datasets.manifest import read_rows, write_rows
from rave.study.datasets.seeded import shuffled

RECORDED = Path("results/reference/real-programs/programs.csv")
PROGRAM_COLUMNS = ("sample", "verdict", "analysed", "findings", "cpu_seconds", "reason")
FINDING_COLUMNS = ("sample", "line", "cwe", "status", "rule")
TO_JUDGE = 40


def checked(name: str, source: bytes) -> tuple[Report, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(source)
        before = shared.cpu_seconds
        report = check([path], Settings(jobs=1, cache=False))
    if report.interrupted:
        raise KeyboardInterrupt
    return report, shared.cpu_seconds - before


def record(sources: dict[str, bytes], output: Path, seed: str) -> list[dict[str, str]]:
    programs, findings = [], []
    for name, source in sources.items():
        report, seconds = checked(name, source)
        [program] = report.programs
        outcome = (program.verdict, int(not program.problem), len(report.findings))
        row = (name, *outcome, f"{seconds:.2f}", program.problem[:100])
        programs.append(dict(zip(PROGRAM_COLUMNS, map(str, row), strict=True)))
        for each in report.findings:
            if not each.entry_point:
                found = (name, each.line, f"CWE-{each.cwe}", each.status, each.rules[0])
                findings.append(dict(zip(FINDING_COLUMNS, map(str, found), strict=True)))
    by_name = {":".join(row.values()): row for row in findings}
    drawn = (by_name[name] for name in shuffled(by_name, seed)[:TO_JUDGE])
    write_rows(output / "programs.csv", PROGRAM_COLUMNS, programs)
    write_rows(output / "findings.csv", FINDING_COLUMNS, findings)
    write_rows(output / "draw.csv", FINDING_COLUMNS, drawn)
    print(dict(Counter(row["verdict"] for row in programs)), len(findings), "findings")
    return programs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    names = [row["sample"] for row in read_rows(RECORDED)]
    members = archives.members("formai", {f"DATASET/{n}" for n in names}.__contains__)
    sources = {name: members[f"DATASET/{name}"] for name in names}

    programs = record(sources, options.output, f"real programs {archives.config().seed}")
    bounded = [row["sample"] for row in programs if row["verdict"] == "bounded-safe"]
    tell("FormAI programs not analysed", sum(row["analysed"] == "0" for row in programs), 0, "")
    tell("  bounded-safe", 100 * len(bounded) / len(programs), 20, "%")
    seconds = statistics.median(float(row["cpu_seconds"]) for row in programs)
    tell("  median CPU time", seconds, 0.5, "s")
    finish()


if __name__ == "__main__":
    main()
