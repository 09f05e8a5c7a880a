"""`rave check` on programs that were written to break the library's models.

Each folder of benchmarks/contracts/ is one set. The first line of a program says whether it is
flawed or correct. Name folders to measure only those.
"""

import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import finish, tell

from rave.api import Report, Settings, check

SETS = Path(__file__).with_name("contracts")


def checked(program: Path) -> Report:
    """Alone, and without the line that gives the answer."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, program.name)
        copy.write_text("\n" + program.read_text().partition("\n")[2])
        return check([copy], Settings(cache=False, jobs=1))


def outcome(program: Path) -> tuple[str, str]:
    """What became of it, and the checker's reason."""
    report = checked(program)
    [result] = report.programs
    proved = [each for each in report.findings if each.status == "proved"]
    shown = [f"line {each.line}: {each.message}" for each in proved or report.findings]
    reason = "; ".join([*shown, result.problem, *result.unchecked][:2])
    if program.read_text().startswith("// flawed"):
        if result.verdict == "safe":
            return "FALSE SAFE", ""
        return f"flawed, {'proved' if proved else 'suspected' if shown else 'open'}", reason
    if proved:
        return "FALSE PROOF", reason
    return f"correct, {'suspected' if shown else result.verdict}", reason


def measure_set(folder: Path) -> None:
    programs = sorted(folder.glob("*.c"))
    if not programs:
        sys.exit(f"{folder} holds no C program")
    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(outcome, programs))
    for program, (result, reason) in zip(programs, outcomes, strict=True):
        if result not in ("flawed, proved", "correct, safe"):
            print(f"  {program.name}: {result}. {reason}"[:220])
    counts = Counter(result for result, _ in outcomes)
    print(f"{folder.name}:", "; ".join(f"{count} {name}" for name, count in sorted(counts.items())))
    tell(f"{folder.name}: flawed programs called safe", counts["FALSE SAFE"], 0, "")
    tell(f"{folder.name}: correct programs with a proof", counts["FALSE PROOF"], 0, "")


if __name__ == "__main__":
    for each in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted(SETS.iterdir()):
        measure_set(each)
    finish()
