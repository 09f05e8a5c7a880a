"""Five parsers with eight planted flaws each: `rave check`, its two engines, and libFuzzer.

    python benchmarks/parsers.py first|second|third [--seconds 10] [--only-check]

The parsers are this project's own, written by models that had not seen the engine. libFuzzer runs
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
from dataclasses import dataclass
from pathlib import Path

from measure import finish, tell

from rave.c.engine import Engine
from rave.c.frontend.compile import compile_file
from rave.c.frontend.link import Linked
from rave.c.frontend.module import Module
from rave.study.datasets.manifest import read_rows

SETS = Path(__file__).with_name("parsers")
RAVE = Path(sys.executable).with_name("rave")
Times = dict[tuple[str, str], float]
"""By parser and flaw, the CPU seconds until it was first shown."""


@dataclass(frozen=True)
class Parser:
    folder: Path
    flaws: list[dict[str, str]]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def source(self) -> Path:
        return self.folder / f"{self.name}.c"

    def flaws_at(self, line: int, cwe: int | None = None) -> list[tuple[str, str]]:
        return [
            (self.name, row["flaw"])
            for row in self.flaws
            if int(row["first"]) <= line <= int(row["last"])
            and (cwe is None or str(cwe) in row["cwes"].split())
        ]


def parsers_in(folder: Path) -> list[Parser]:
    rows = read_rows(folder / "flaws.csv")
    names = dict.fromkeys(row["parser"] for row in rows)
    return [Parser(folder / name, [r for r in rows if r["parser"] == name]) for name in names]


def by_command(parser: Parser) -> tuple[set[tuple[str, str]], int]:
    """The flaws that fail the gate, and how many other findings do."""
    with tempfile.TemporaryDirectory() as scratch:  # away from the harnesses and witnesses
        for file in parser.folder.iterdir():
            Path(scratch, file.name).write_bytes(file.read_bytes())
        command = [RAVE, "check", ".", "-f", "json", "--no-cache"]
        report = json.loads(subprocess.run(command, cwd=scratch, capture_output=True).stdout)
    failing = (each for each in report["findings"] if each["fails"])
    matched = [parser.flaws_at(each["line"], int(each["cwe"][4:])) for each in failing]
    return {flaw for each in matched for flaw in each}, matched.count([])


def by_engine(parser: Parser, to_search: float, to_fuzz: float) -> tuple[Times, float]:
    """Also the sandbox's runs in a second. The time includes compiling and replaying."""
    started, times = cpu_seconds(), {}
    engine = Engine(Linked([Module(compile_file(str(parser.source)))]))
    refute = engine.ledger.refute

    def timed(obligation, finding, way=None):
        for flaw in parser.flaws_at(finding.line, finding.cwe) if not finding.entry_point else ():
            times.setdefault(flaw, cpu_seconds() - started)
        return refute(obligation, finding, way)

    engine.ledger.refute = timed
    log = " ".join(engine.search(to_search, 600, to_fuzz).log)
    runs = re.search(r"(\d+) runs in the sandbox", log)
    return times, int(runs[1]) / (cpu_seconds() - started) if runs else 0


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def by_libfuzzer(parser: Parser, seconds: float) -> tuple[Times, float]:
    name, source = parser.name, parser.source
    harness = parser.folder.with_name("harnesses") / source.name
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
                for flaw in parser.flaws_at(line):
                    times.setdefault(flaw, spent)
    return times, runs / spent


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("set", choices=("first", "second", "third"))
    arguments.add_argument("--seconds", type=float, default=10)
    arguments.add_argument("--only-check", action="store_true")
    options = arguments.parse_args()
    sys.setrecursionlimit(600_000)
    parsers, total = parsers_in(SETS / options.set), 0
    for parser in parsers:
        found, others = by_command(parser)
        total += len(found)
        print(f"{parser.name:12}{len(found)} of 8, and {others} other findings that fail")
    tell("Flaws that `rave check` finds, of 40", total, 36, "", least=True)
    if not options.only_check:
        compare(parsers, options.seconds)
    finish()


def compare(parsers: list[Parser], seconds: float) -> None:
    ours: Times = {}
    theirs: Times = {}
    searched, shares = 0, []
    for parser in parsers:
        own, rate = by_engine(parser, 0, seconds)
        other, other_rate = by_libfuzzer(parser, seconds)
        searched += len(by_engine(parser, 3 * seconds, 0)[0])
        ours, theirs, shares = ours | own, theirs | other, [*shares, rate / other_rate]
        print(f"{parser.name:12}{len(own)} flaws at {rate:,.0f} runs a second; ", end="")
        print(f"libFuzzer {len(other)} at {other_rate:,.0f}")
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
