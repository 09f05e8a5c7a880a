"""Run the engine on code that a test writes."""

import functools
import sys
import textwrap

from rave.check.run.flow_worker import _RECURSION_LIMIT
from rave.python import analysis
from rave.python.analysis import analyse

sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))  # as the worker does
library = functools.cache(analysis.library)


def analysis_of(code):
    """Of one module, without touching the disk."""
    result = analyse({"/project/app.py": textwrap.dedent(code)}, library())
    assert not result.problems
    return result


def cwes(code):
    """Without the sinks that merely stay open."""
    findings = analysis_of(code).findings
    return sorted(each.cwe for each in findings if each.need == "input" or each.entry_point)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))


def analysis_in(folder, cache=None):
    texts = {str(path): path.read_text() for path in sorted(folder.rglob("*.py"))}
    return analyse(texts, library(), cache)
