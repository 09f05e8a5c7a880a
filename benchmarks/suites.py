"""Score the flow engine on the OWASP Benchmark, xAST and SecurityEval.

    python benchmarks/suites.py owasp|xast|xast-js|securityeval [--held-out]

A seeded half of OWASP's cases and of xAST's scenes is kept from development, and is scored only
with --held-out. The programs are read, never run.
"""

import argparse
import csv
import hashlib
import json
import re
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

import archives
from measure import finish, tell

from rave.api import Report, Settings, check
from rave.check.triage.merge import same_weakness
from rave.core.cwe import parse_cwe
from rave.risk import table

SEED = 13
_READ = re.compile(r"\.(py|js|csv|json|html)$")
XAST_MODEL = Path("config/rules/xast-model.yaml")


def is_held_out(name: str) -> bool:
    return hashlib.sha256(f"{SEED}:{name}".encode()).digest()[0] % 2 == 1


def tell_refused(report: Report) -> None:
    tell("  files refused", sum(bool(each.problem) for each in report.programs), 0, "")


def owasp(folder: Path, held_out: bool) -> list[str]:
    with next(folder.glob("expectedresults*.csv")).open() as stream:
        cases = [row for row in list(csv.reader(stream))[1:] if is_held_out(row[0]) == held_out]
    report = check([folder / "helpers", *(folder / f"testcode/{row[0]}.py" for row in cases)])
    found = defaultdict(set)
    for finding in report.findings:
        found[Path(finding.path).stem].add(finding.cwe)
    flagged, wrong = defaultdict(lambda: {True: [], False: []}), []
    for name, category, label, cwe in cases:
        hit = any(same_weakness(int(cwe), each) for each in found[name])
        flagged[category][label == "true"].append(hit)
        wrong += [f"{name} {category} {label}"] * (hit != (label == "true"))
    scores = []
    for category, hits in sorted(flagged.items()):
        true, false = (sum(hits[label]) / max(1, len(hits[label])) for label in (True, False))
        scores.append(true - false)
        print(f"{category:16} {true:.2f} - {false:.2f} of {len(hits[True])} and {len(hits[False])}")
    tell(f"OWASP, mean on {len(cases)} cases", sum(scores) / len(scores), 0.95, "", least=True)
    tell_refused(report)
    return wrong


def holds(compose: str, flagged: set[str]) -> bool:
    """A scene's formula is a conjunction of files, or of alternatives, some negated."""
    terms = re.findall(r"(!?)\s*(\([^()]*\)|[^\s&()!]+)", compose)
    return all(
        any(name in flagged for name in re.findall(r"[\w/.-]+", term)) != bool(negated)
        for negated, term in terms
    )


def xast(part: str, goal: int, folder: Path, held_out: bool) -> list[str]:
    root = folder / part / "case"
    report = check([root], Settings(models=[XAST_MODEL]))
    paths = {Path(each.path).resolve() for each in report.findings if "flow:xast" in each.rules}
    total, wrong = 0, []
    for config in sorted(root.rglob("config.json")):
        here = config.parent
        flagged = {str(path.relative_to(here)) for path in paths if path.is_relative_to(here)}
        items = (item for group in json.loads(config.read_bytes()).values() for item in group)
        levels = (level for item in items for level in item["scene_levels"])
        for compose in (scene["compose"] for level in levels for scene in level["scene_list"]):
            if is_held_out(name := f"{here.relative_to(root)}/{compose}") == held_out:
                total += 1
                wrong += [name] * (not holds(compose, flagged))
    passed = total - len(wrong)
    tell(f"xAST, {passed} of {total} scenes", 100 * passed / total, goal, "%", least=True)
    tell_refused(report)
    return wrong


def securityeval(folder: Path, held_out: bool) -> list[str]:
    """Each sample alone. Strict: the finding has the sample's CWE, or its parent or child."""
    with (Path(__file__).parents[1] / "datasets/securityeval.csv").open() as stream:
        samples = list(csv.DictReader(stream))
    hits, wrong = {"0": [], "1": []}, []
    for sample in samples:
        found = {each.cwe for each in check([folder / sample["path"]]).findings}
        hit = bool(found & table.load().relatives(parse_cwe(sample["cwe"])))
        hits[label := sample["authors_label"]].append(hit)
        wrong += [f"{sample['sample']} {label} {sorted(found)}"] * (hit != (label == "1"))
    tell(f"SecurityEval, flaws found of {len(hits['1'])}", sum(hits["1"]), 70, "", least=True)
    tell(f"  false alarms in {len(hits['0'])}", sum(hits["0"]), 3, "")
    return sorted(wrong)


def main() -> None:
    suites = {
        "owasp": owasp,
        "xast": partial(xast, "sast-python3", 90),
        "xast-js": partial(xast, "sast-js", 85),
        "securityeval": securityeval,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=suites)
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--held-out", action="store_true")
    group.add_argument("--wrong", action="store_true", help="list the cases that come out wrong")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        for name, content in archives.members(options.suite, _READ.search).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        wrong = suites[options.suite](folder, options.held_out)
    if options.wrong:
        print(*wrong, sep="\n")
    finish()


if __name__ == "__main__":
    main()
