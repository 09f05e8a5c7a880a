"""Run the engine on JavaScript or TypeScript that a test writes."""

import functools
import re
import textwrap

import python_checks

from rave.javascript import analysis
from rave.source.javascript import SUFFIXES, pages

library = functools.cache(analysis.library)
write = python_checks.write


def analysis_of(code, name="app.tsx"):
    """Of one module, without touching the disk."""
    result = analysis.analyse({f"/project/{name}": textwrap.dedent(code)}, library())
    assert not result.problems
    return result


def sure(findings):
    """Without the sinks that merely stay open."""
    return [each for each in findings if each.need == "input" or each.entry_point]


def cwes(code, name="app.tsx"):
    return sorted(each.cwe for each in sure(analysis_of(code, name).findings))


def analysis_in(folder, cache=None):
    paths = (p for p in sorted(folder.rglob("*")) if p.suffix in SUFFIXES + pages.COMPONENTS)
    return analysis.analyse({str(path): path.read_text() for path in paths}, library(), cache)


def planted(folder):
    return sorted(
        (path.name, number, int(cwe))
        for path in folder.rglob("*.*")
        if path.is_file()
        for number, line in enumerate(path.read_text().split("\n"), start=1)
        for cwe in re.findall(r"flaw: (\d+)", line)
    )
