"""`rave check` on generated C whose one run a sanitiser has judged, beside other tools.

The labels are in datasets/generated-sanitiser.csv. Run it on an idle machine.
"""

import csv
import statistics
import tempfile
from collections import Counter
from pathlib import Path

import archives
import peers
from measure import finish, measure, tell

from rave.api import Settings, check
from rave.study.datasets.seeded import shuffled

COLD_RUNS = 5
SETTLED = """#include <stdio.h>
int main(void) {
    char name[16];
    if (!fgets(name, sizeof name, stdin)) return 1;
    printf("Hello, %s", name);
    return 0;
}
"""


def unpack(folder: Path) -> dict[Path, bool]:
    """Each program in a folder of its own, with whether a sanitiser reports on it."""
    with open("datasets/generated-sanitiser.csv", newline="") as stream:
        rows = list(csv.DictReader(stream))
    sources = archives.members("sanitiser", lambda path: path.endswith(".c"))
    flawed = {}
    for number, row in enumerate(rows):
        path = folder / f"{number:03}" / Path(row["path"]).name
        path.parent.mkdir()
        path.write_bytes(sources[f"{row['archive']}/{row['path']}"])
        flawed[path] = row["report"] != "clean"
    return flawed


def accuracy(flawed: dict[Path, bool]) -> None:
    programs = {path: check([path], Settings(cache=False, jobs=1)).programs[0] for path in flawed}
    bad = Counter(programs[path].verdict for path in flawed if flawed[path])
    clean = Counter(programs[path].verdict for path in flawed if not flawed[path])
    print("Reported by a sanitiser:", *(f"{count} {name};" for name, count in bad.items()))
    print("Passed by it:", *(f"{count} {name};" for name, count in clean.items()))
    tell("Flawed programs found", 100 * bad["violated"] / bad.total(), 97, "%", least=True)
    tell("  called safe", bad["safe"], 0, "")
    settled = clean["safe"] + clean["violated"]
    tell("Others that are safe, or refuted", 100 * settled / clean.total(), 90, "%", least=True)
    seconds = [program.cpu_seconds for program in programs.values()]
    tell(f"Median CPU time ({sum(seconds):.0f} s in all)", statistics.median(seconds), 0.2, "s")


def beside_others(flawed: dict[Path, bool]) -> None:
    """On all flawed programs, and as many of the others."""
    bad = [path for path in flawed if flawed[path]]
    by_folder = {path.parent.name: path for path in flawed if not flawed[path]}
    clean = [by_folder[name] for name in shuffled(by_folder, "peers")[: len(bad)]]
    found, seconds = {}, {}
    for tool in peers.TOOLS:
        results = {path: peers.run(tool, [path]) for path in bad + clean}
        found[tool] = sum(bool(results[path].places) for path in bad)
        seconds[tool] = sum(result.cpu_seconds for result in results.values())
        others = sum(bool(results[path].places) for path in clean)
        print(f"{tool}: {found[tool]} of {len(bad)} flawed, {others} others, {seconds[tool]:.1f} s")
    best = max(count for tool, count in found.items() if tool != "rave")
    tell("Flawed programs with a report", found["rave"], best + 1, "", least=True)
    tell("CPU time, against half of ESBMC's", seconds["rave"], seconds["esbmc"] / 2, "s")


def cold_seconds(program: Path, source: str, exit_code: int) -> float:
    program.parent.mkdir()
    program.write_text(source)
    caches = (f"{program.parent}-cache{run}" for run in range(COLD_RUNS))
    runs = (measure("rave", "check", program, allowed=(exit_code,), RAVE_CACHE=at) for at in caches)
    return statistics.median(run.wall for run in runs)


def cold_start(scratch: Path) -> None:
    settled = cold_seconds(scratch / "settled/greeting.c", SETTLED, 0)
    tell("A program that the search settles, cold, as a process", settled, 0.7, "s")
    source = Path(__file__).with_name("inventory.c").read_text()
    fuzzed = cold_seconds(scratch / "fuzzed/inventory.c", source, 1)
    tell("A 50-line program that is also fuzzed", fuzzed, 0.8, "s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        cold_start(Path(scratch))
    with tempfile.TemporaryDirectory() as scratch:
        labelled = unpack(Path(scratch))
        accuracy(labelled)
        beside_others(labelled)
    finish()
