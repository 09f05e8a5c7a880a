"""Five parsers with eight planted flaws each: `rave check`, its two engines, and libFuzzer.

    python benchmarks/parsers.py [--seconds 10] [--only-check]

The parsers are this project's own, written by a model that had not seen the engine. libFuzzer runs
them natively, through the harnesses beside them and with the address sanitiser. It stops at each
crash, so it is started again on its corpus, and only the time that it fuzzes counts.
"""

import argparse
import functools
import json
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import finish, tell

from rave.c.engine import Engine
from rave.c.frontend.compile import compile_file
from rave.c.frontend.link import Linked
from rave.c.frontend.module import Module
from rave.study.datasets.manifest import read_rows

FOLDER = Path(__file__).with_name("parsers") / "development"
RAVE = Path(sys.executable).with_name("rave")
FLAWS = read_rows(FOLDER / "flaws.csv")
NAMES = list(dict.fromkeys(row["parser"] for row in FLAWS))
Times = dict[tuple[str, str], float]
"""By parser and flaw, the CPU seconds until it was first shown."""


def flaws_at(name: str, line: int, cwe: int | None = None) -> list[tuple[str, str]]:
    return [
        (name, row["flaw"])
        for row in FLAWS
        if row["parser"] == name
        and int(row["first"]) <= line <= int(row["last"])
        and (cwe is None or str(cwe) in row["cwes"].split())
    ]


def by_command(name: str) -> tuple[set[tuple[str, str]], int]:
    """The flaws that fail the gate, and how many other findings do."""
    with tempfile.TemporaryDirectory() as scratch:  # away from the harnesses and witnesses
        for file in (FOLDER / name).iterdir():
            Path(scratch, file.name).write_bytes(file.read_bytes())
        command = [RAVE, "check", ".", "-f", "json", "--no-cache"]
        report = json.loads(subprocess.run(command, cwd=scratch, capture_output=True).stdout)
    failing = (each for each in report["findings"] if each["fails"])
    matched = [flaws_at(name, each["line"], int(each["cwe"][4:])) for each in failing]
    return {flaw for each in matched for flaw in each}, matched.count([])


def by_engine(name: str, to_search: float, to_fuzz: float) -> tuple[Times, float]:
    """Also the sandbox's runs in a second. The time includes compiling and replaying."""
    started, times = cpu_seconds(), {}
    engine = Engine(Linked([Module(compile_file(str(FOLDER / name / f"{name}.c")))]))
    refute = engine.ledger.refute

    def timed(obligation, finding, way=None):
        for flaw in flaws_at(name, finding.line, finding.cwe) if not finding.entry_point else ():
            times.setdefault(flaw, cpu_seconds() - started)
        return refute(obligation, finding, way)

    engine.ledger.refute = timed
    log = " ".join(engine.search(to_search, 600, to_fuzz).log)
    runs = re.search(r"(\d+) runs in the sandbox", log)
    return times, int(runs[1]) / (cpu_seconds() - started) if runs else 0


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def by_libfuzzer(name: str, seconds: float) -> tuple[Times, float]:
    harness, source = FOLDER / "harnesses" / f"{name}.c", FOLDER / name / f"{name}.c"
    sources = [harness] if f"{name}.c" in harness.read_text() else [harness, source]
    with tempfile.TemporaryDirectory() as scratch:
        program, corpus = Path(scratch, name), Path(scratch, "corpus")
        build = ["clang", "-gdwarf-4", "-O1", "-fsanitize=fuzzer,address", f"-I{source.parent}"]
        subprocess.run([*build, *sources, "-o", program], check=True)
        corpus.mkdir()

        @functools.cache
        def lines_at(offset: str) -> list[int]:
            told = subprocess.check_output(["addr2line", "-i", "-e", program, offset], text=True)
            return [int(each) for each in re.findall(rf"{name}/{name}\.c:(\d+)", told)]

        def run(*options: str) -> tuple[str, float]:
            before = cpu_seconds()
            command = [program, corpus, "-print_final_stats=1", "-close_fd_mask=1", *options]
            environment = {"ASAN_OPTIONS": "symbolize=0:detect_leaks=0"}
            done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True)
            return done.stderr.decode(errors="replace"), cpu_seconds() - before

        starting = min(run("-runs=0")[1] for _ in range(3))
        times, spent, runs, seed = {}, 0.0, 0, 0
        while spent < seconds:
            seed += 1
            output, used = run(f"-seed={seed}", f"-max_total_time={round(seconds - spent) + 1}")
            spent += max(used - starting, 0.001)
            runs += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", output)))
            frames = re.findall(rf"#\d+ \S+ +\(\S+/{name}\+(0x\w+)\)", output)[:8]
            for line in [line for each in frames for line in lines_at(each)][:1]:
                for flaw in flaws_at(name, line):
                    times.setdefault(flaw, spent)
    return times, runs / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--only-check", action="store_true")
    options = parser.parse_args()
    sys.setrecursionlimit(600_000)
    checked = {name: by_command(name) for name in NAMES}
    for name, (found, others) in checked.items():
        print(f"{name:12}{len(found)} of 8, and {others} other findings that fail")
    total = sum(len(found) for found, _ in checked.values())
    tell(f"Flaws that `rave check` finds, of {len(FLAWS)}", total, 36, "", least=True)
    if not options.only_check:
        compare(options.seconds)
    finish()


def compare(seconds: float) -> None:
    ours: Times = {}
    theirs: Times = {}
    searched, shares = 0, []
    for name in NAMES:
        (own, rate), (other, other_rate) = by_engine(name, 0, seconds), by_libfuzzer(name, seconds)
        searched += len(by_engine(name, 3 * seconds, 0)[0])
        ours, theirs, shares = ours | own, theirs | other, [*shares, rate / other_rate]
        print(
            f"{name:12}{len(own)} at {rate:,.0f} runs/s; libFuzzer {len(other)} at {other_rate:,.0f}"
        )
    print(f"The fuzzer finds {len(ours)}, libFuzzer {len(theirs)}, the search alone {searched}")
    tell(
        "Runs a second, of libFuzzer's, at the median",
        statistics.median(shares),
        0.5,
        "",
        least=True,
    )
    both = ours.keys() & theirs.keys()
    own, other = (statistics.median(each[flaw] for flaw in both) for each in (ours, theirs))
    print(f"Median time to the {len(both)} flaws that both find: {own:.2f} s and {other:.2f} s")
    tell("  of libFuzzer's", own / other, 0.5, "")


if __name__ == "__main__":
    main()
