"""The speed of `rave check`, and its noise on mature Python. Run it on an idle machine."""

import importlib.util
import json
import tempfile
from pathlib import Path

from measure import measure, tell

MATURE = [
    Path(importlib.util.find_spec(n).origin).parent for n in ("requests", "jinja2", "snakemake")
]

with tempfile.TemporaryDirectory() as scratch:
    report = Path(scratch, "report.json")

    def check(*paths: Path):
        return measure("rave", "check", *paths, "-o", report, allowed=(0, 1), RAVE_CACHE=scratch)

    program = Path(__file__).with_name("inventory.c")
    tell("A 50-line C program", check(program).wall, 3, "s")
    tell("  again, unchanged", check(program).wall, 1, "s")

    bandit = measure("bandit", "-q", "-r", *MATURE, "-f", "json", "-o", report, allowed=(0, 1))
    ours = check(*MATURE)
    tell(f"Mature Python (Bandit: {bandit.wall:.1f} s)", ours.wall, 3 * bandit.wall, "s")
    tell(f"  CPU time (Bandit: {bandit.cpu:.1f} s)", ours.cpu, 3 * bandit.cpu, "s")
    lines = sum(path.read_bytes().count(b"\n") for root in MATURE for path in root.rglob("*.py"))
    findings = json.loads(report.read_bytes())["findings"]
    new = [each for each in findings if not any("bandit" in rule for rule in each["rules"])]
    tell(f"  findings that are not Bandit's, in {lines} lines", len(new), lines / 5000, "")
    for each in findings:
        if each["rules"][0].startswith("flow"):
            print(f"{each['path']}:{each['line']}: {each['cwe']} {' '.join(each['rules'])}")
