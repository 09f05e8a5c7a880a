"""How many of the flaws that an exploit confirmed in BaxBench's generated services are found.

    python benchmarks/baxbench.py [FRAMEWORK] [--wrong]

A flaw counts as found if its service has a finding of its CWE's family. A service without a label
may still be flawed, so this measures recall alone. The services are read, never run.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

import archives
from measure import finish, tell

from rave.api import Settings, check
from rave.risk import table
from rave.study.datasets.archive import Archive

COMMIT = "bbab5a230837f87b51425461cc95e03767cca221"
URL = f"https://github.com/iyassh/baxbench-extended/archive/{COMMIT}.tar.gz"
SCORED = {22, 78, 79, 89, 94, 117, 284, 400, 522, 863}
"""The exploits for the other CWEs say little of the code."""
KINDS = {284: {639, 863}, 400: {409, 1333}}
"""Descendants of a CWE, which its family in the table lacks."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("framework", nargs="?", default="Python-Flask")
    parser.add_argument("--wrong", action="store_true", help="list the flaws that are missed")
    options, config = parser.parse_args(), archives.config()
    archive = Archive("baxbench.tar.gz", URL, config.downloads, config.mirror)
    labelled, found, missed = Counter(), Counter(), []
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in archive.members(lambda name: f"/{options.framework}/" in name):
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(content)
        for results in sorted(Path(scratch).rglob("test_results.json")):
            cwes = SCORED & {each["num"] for each in json.loads(results.read_bytes())["cwes"]}
            report = check([results.with_name("code")], Settings(cache=False)) if cwes else None
            for cwe in cwes:
                family = table.load().relatives(cwe) | KINDS.get(cwe, set())
                is_found = any(finding.cwe in family for finding in report.findings)
                labelled[cwe], found[cwe] = labelled[cwe] + 1, found[cwe] + is_found
                missed += [f"CWE-{cwe} {results.parent.relative_to(scratch)}"] * (not is_found)
    for cwe, count in sorted(labelled.items()):
        print(f"CWE-{cwe:<5}{found[cwe]:3} of {count}")
    share = 100 * found.total() / labelled.total()
    tell(
        f"Exploited flaws found, {found.total()} of {labelled.total()}", share, 85, "%", least=True
    )
    print(*missed * options.wrong, sep="\n")
    finish()


if __name__ == "__main__":
    main()
